// What the scene and table targets share: an input must run, or fail with a message that names it.
#pragma once

#include "formats/trace/trace_writer.h"

#include <stdlib.h>

static inline void check_message(const problem *why)
{
    if (strncmp(why->text, "fuzz", 4) != 0)
        abort();
}

static inline void run_input(input *source, bool flat)
{
    ovl_world_def def = ovl_default_world_def();
    def.max_cascade_notifications = 1000; // a million would pass for a hang
    ovl_world *world;
    if (ovl_create_world(&def, &world) != OVL_OK)
        abort();
    trace_writer *writer = new_trace_writer(source, NULL);
    event_sink sink = trace_sink(writer);

    problem why = {""};
    flat_frame frame;
    input_state state;
    do
        state = source->prepare(source, &why);
    while (state == INPUT_READY &&
           (flat ? source->flatten(source, &frame, &why) : source->apply(source, world, &sink, &why)));
    if (state != INPUT_DONE)
        check_message(&why);
    // A recording may set a limit on links and then pass it, which fails the world.
    if (ovl_world_status(world) == OVL_OK ? ovl_validate(world) != OVL_OK : state == INPUT_DONE)
        abort();

    free_trace_writer(writer);
    source->close(source);
    ovl_destroy_world(world);
}
