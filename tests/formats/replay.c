#include "tests/formats/replay.h"

#include "formats/trace/trace_writer.h"
#include "tests/support/files.h"

bool replay(input *source, const ovl_world_def *def, const char *path, problem *why)
{
    problem writing;
    ovl_world *world;
    assert_int_equal(ovl_create_world(def, &world), OVL_OK);
    output_file *file = must_have(open_output(path, &writing));
    trace_writer *writer = new_trace_writer(source, file);
    event_sink sink = trace_sink(writer);

    input_state state;
    do
        state = source->prepare(source, why);
    while (state == INPUT_READY && source->apply(source, world, &sink, why));

    assert_int_equal(ovl_validate(world), OVL_OK);
    assert_true(flush_trace(writer, &writing) && commit_output(file, &writing));
    free_trace_writer(writer);
    source->close(source);
    ovl_destroy_world(world);
    return state == INPUT_DONE;
}
