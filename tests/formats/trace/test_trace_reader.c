#include "formats/trace/trace_reader.h"
#include "tests/support/files.h"

static trace_reader *reader_of(const char *text)
{
    return open_trace_lines(open_lines_in_memory("t", text, strlen(text)));
}

static trace_record next(trace_reader *reader)
{
    trace_record record;
    problem why;
    assert_int_equal(read_trace(reader, &record, &why), READ_OK);
    return record;
}

static void every_key_is_read(void **state)
{
    (void)state;
    trace_reader *reader = reader_of(
        "{\"format\":\"overlap-trace\",\"version\":1,\"by\":\"anyone\"}\n"
        "{\"frame\":3,\"event\":\"begin\",\"self\":\"a\",\"other\":\"b\",\"swept\":true,\"hash\":"
        "18446744073709551615}\n"
        "{\"frame\":3,\"event\":\"hit\",\"self\":\"a\",\"other\":\"b\",\"time\":0.5,\"normal\":[0,-1,0]}\n\n"
        "{\"frame\":4,\"event\":\"probe\",\"self\":\"a\",\"position\":[1,2,3],\"body\":[4,5,6],\"overlaps\":["
        "\"b\",\"c\"]}\n"
        "{\"frame\":4,\"event\":\"after_attach\",\"self\":\"a\"}");
    trace_record record = next(reader);
    assert_true(record.kind == TRACE_BEGIN && record.frame == 3 && record.swept && record.line == 2);
    assert_string_equal(record.other, "b");
    record = next(reader);
    assert_true(record.time == 0.5 && record.normal.y == -1);
    assert_int_equal(record.given, TRACE_HAS_TIME | TRACE_HAS_NORMAL);
    record = next(reader);
    assert_true(record.line == 5 && record.position.z == 3 && record.body.x == 4 &&
                record.overlap_count == 2);
    assert_string_equal(record.overlaps[1], "c");
    assert_null(next(reader).other);

    problem why;
    assert_int_equal(read_trace(reader, &record, &why), READ_END);
    assert_int_equal(trace_passed_over(reader)->lines, 0);
    close_trace(reader);
}

static void a_game_log_is_a_trace(void **state)
{
    (void)state;
    trace_reader *reader =
        reader_of("LogInit: loading {Main}\r\n"
                  "LogNet: {\"ping\":30}\r\n"
                  "[12:00]{game} {\"thread\":1}: "
                  "{\"frame\":184220,\"event\":\"end\",\"self\":7,\"other\":\"{door}\"}\r\n");
    trace_record record = next(reader);
    assert_string_equal(record.text, "{\"frame\":184220,\"event\":\"end\",\"self\":7,\"other\":\"{door}\"}");
    assert_string_equal(record.self, "7");
    assert_int_equal(record.line, 3);
    assert_int_equal(trace_passed_over(reader)->lines, 2);
    close_trace(reader);
}

static void damage_is_never_skipped(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"log: {\"frame\":1,\"event\":\"end\",\"self\":\"a\"", "t:1: the line ends in the middle"},
        {"log: {\"frame\":1,\"ev", "t:1: the line ends in the middle"},
        {"{\"frame\":1,\"event\":\"end\",\"extra\":{\"a\":1}", "t:1: the line ends in the middle"},
        {"{\"frame\":1,\"event\":\"end\"}{\"frame\":1,\"event\":\"end\"}",
         "t:1: the line has a second record"},
        {"\"event\":\"end\",\"self\":\"a\",\"other\":\"b\"}", "t:1: the record has no opening brace"},
        {"{\"frame\":1,\"event\":\"begun\",\"self\":\"a\"}", "did you mean \"begin\"?"},
        {"{\"frame\":1,\"evnt\":\"end\",\"self\":\"a\"}", "t:1: the record needs \"event\""},
        {"{\"frame\":1.5,\"event\":\"end\",\"self\":\"a\",\"other\":\"b\"}", "needs \"frame\""},
        {"{\"frame\":1,\"event\":\"end\",\"self\":\"a\"}", "needs \"other\""},
        {"{\"frame\":1,\"event\":\"hit\",\"self\":\"a\",\"other\":\"b\",\"normal\":[1]}",
         "list of 3 numbers"},
        {"{\"frame\":1,\"event\":\"probe\",\"self\":\"a\",\"overlaps\":[null]}", "list of strings"},
        {"{\"format\":\"overlap-trace\",\"version\":2}", "t:1: overlap-trace version 2 is not supported"},
        {"{\"format\":\"overlap-scene\",\"version\":1}", "the format is \"overlap-scene\""},
        {"frame,id,x,y", "t is not a trace"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trace_reader *reader = reader_of(cases[i][0]);
        trace_record record;
        problem why;
        assert_int_equal(read_trace(reader, &record, &why), READ_FAILED);
        assert_contains(why.text, cases[i][1]);
        close_trace(reader);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_is_read),
        cmocka_unit_test(a_game_log_is_a_trace),
        cmocka_unit_test(damage_is_never_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
