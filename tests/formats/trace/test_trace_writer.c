#include "formats/trace/trace_reader.h"
#include "formats/trace/trace_writer.h"
#include "support/numbers.h"
#include "tests/support/files.h"

#include <xxhash.h>

static char long_id[300001];
static const char *const ids[] = {"hero", "", "q\"\\\n\x01/é", long_id};

// Past those above, a component's id is its number and an actor's has a letter before it.
static const char *name(const input *self, uint64_t user_data, bool is_actor, char room[INPUT_NAME_ROOM])
{
    (void)self;
    room[0] = 'A';
    *write_unsigned(room + is_actor, user_data) = '\0';
    return user_data < COUNT_OF(ids) ? ids[user_data] : room;
}

static ovl_event event(ovl_event_kind kind, uint16_t flags, uint64_t self, uint64_t other)
{
    return (ovl_event){.kind = kind, .flags = flags, .self.user_data = self, .other.user_data = other};
}

static const char *written(ovl_events events, const probe *seen)
{
    problem why;
    input source = {.name = name};
    output_file *file = open_output("trace", &why);
    trace_writer *writer = new_trace_writer(&source, file);
    event_sink sink = trace_sink(writer);
    assert_true(sink.on_events(sink.context, &events, &why));
    assert_true(!seen || sink.on_probe(sink.context, seen, &why));
    assert_true(flush_trace(writer, &why) && commit_output(file, &why));

    const char *text = file_text("trace");
    assert_int_equal(trace_writer_totals(writer).digest, XXH3_64bits(text, strlen(text)));
    free_trace_writer(writer);
    return text;
}

static void each_kind_has_its_line(void **state)
{
    (void)state;
    ovl_contact contact = {.time = 0.398, .location = {400, 0, 0}, .normal = {-1, -0.0, 0}};
    ovl_event events[] = {
        event(OVL_EVENT_BEGIN, OVL_EVENT_SWEPT, 0, 9),
        event(OVL_EVENT_ACTOR_END, OVL_EVENT_DESTROYED, 9, 1),
        event(OVL_EVENT_HIT, 0, 0, 2),
        event(OVL_EVENT_BEFORE_ATTACH, 0, 9, 0),
    };
    probe seen = {7, 0, {1.5, 0, 0}, {0, 0, 2}, (uint64_t[]){9, 1}, 2, .is_character = false};
    assert_string_equal(
        written((ovl_events){events, COUNT_OF(events), &contact, -2}, &seen),
        "{\"frame\":-2,\"event\":\"begin\",\"self\":\"hero\",\"other\":\"9\",\"swept\":true}\n"
        "{\"frame\":-2,\"event\":\"actor_end\",\"self\":\"A9\",\"other\":\"\"}\n"
        "{\"frame\":-2,\"event\":\"hit\",\"self\":\"hero\",\"other\":\"q\\\"\\\\\\n\\u0001/é\","
        "\"time\":0.398,\"location\":[400,0,0],\"normal\":[-1,0,0],\"penetrating\":false}\n"
        "{\"frame\":-2,\"event\":\"before_attach\",\"self\":\"A9\"}\n"
        "{\"frame\":7,\"event\":\"probe\",\"self\":\"hero\",\"position\":[1.5,0,0],\"body\":[0,0,2],"
        "\"overlaps\":[\"9\",\"\"]}\n");
}

// Many buffers' worth of lines, with an id and a probe that are each longer than one.
static void large_traces_read_back(void **state)
{
    (void)state;
    enum {
        COUNT = 50000
    };
    memset(long_id, '\x02', sizeof long_id - 1);
    static ovl_event events[COUNT];
    static uint64_t overlaps[COUNT];
    for (uint64_t i = 0; i < COUNT; i++) {
        events[i] = event(i % 3 ? OVL_EVENT_END : OVL_EVENT_ACTOR_BEGIN, 0, i, (i % 5 << 20) + 4);
        overlaps[i] = i;
    }
    written((ovl_events){events, COUNT, NULL, 0}, &(probe){.overlaps = overlaps, .overlap_count = COUNT});

    problem why;
    trace_record record;
    char room[INPUT_NAME_ROOM];
    trace_reader *reader = open_trace_lines(must_have(open_lines("trace", &why)));
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(read_trace(reader, &record, &why), READ_OK);
        assert_string_equal(record.self, name(NULL, i, i % 3 == 0, room));
        assert_string_equal(record.other, name(NULL, events[i].other.user_data, i % 3 == 0, room));
    }
    assert_int_equal(read_trace(reader, &record, &why), READ_OK);
    assert_int_equal(record.overlap_count, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        assert_string_equal(record.overlaps[i], name(NULL, i, false, room));
    close_trace(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_has_its_line),
        cmocka_unit_test(large_traces_read_back),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
