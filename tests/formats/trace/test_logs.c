// Other engines' logs: tables, their own names, and what else a game prints.
#include "formats/trace/trace_reader.h"
#include "tests/support/files.h"

typedef struct sample {
    const char *columns, *names, *text;
    const char *expected;
} sample;

// "frame kind self other|" for each record and then what was passed over; or the error.
static const char *describe(const sample *log)
{
    static problem result;
    problem why;
    trace_reader *reader = open_trace_lines(open_lines_in_memory("t", log->text, strlen(log->text)));
    trace_record record;
    read_state state = describe_log(reader, log->columns, log->names, &why) ? READ_OK : READ_FAILED;
    result.text[0] = '\0';
    while (state == READ_OK && (state = read_trace(reader, &record, &why)) == READ_OK)
        append(&result, "%d %s %s %s|", (int)record.frame, trace_kind_names[record.kind], record.self,
               record.other);
    const passed_over *passed = trace_passed_over(reader);
    append(&result, "%d %d %d", (int)passed->lines, (int)passed->suffixes, (int)passed->other_events);
    if (state == READ_FAILED)
        result = why;
    close_trace(reader);
    return result.text;
}

#define RECORD(frame, event) "{\"frame\":" #frame ",\"event\":\"" event "\",\"self\":7,\"other\":\"b\"}"
#define BOTH "1 begin 7 b|2 end 7 b|"

static void every_form_gives_the_same_records(void **state)
{
    (void)state;
    static const sample logs[] = {
        {NULL, NULL, "frame,event,self,other\n1,begin,7,b\n2,end,7,b\n", BOTH "0 0 0"},
        {NULL, NULL, "Other;Self;Event;Frame\r\nb;7,0;BEGIN;1,0\r\n;;;\r\nb;7;End;2\r\n", BOTH "0 0 0"},
        {"event=signal,self=area", "begin=entered,end=exited,end=freed",
         "Engine v3.2\nframe,signal,area,other\n1,entered,7.0,b\nWARNING: slow\n1,stayed,7,b\n2,freed,7,b\n",
         BOTH "1 0 1"},
        {"frame=4,event=1,self=2,other=3", "begin=+,end=-", "+ 7 b 1\n- 7 b 2\n", BOTH "0 0 0"},
        {NULL, NULL, "\033[32m" RECORD(1, "begin") "\033[0m\n" RECORD(2, "end") " (game.cs:12) {}\n",
         BOTH "0 2 0"},
        {NULL, NULL,
         RECORD(1, "begin") "\n" RECORD(
             1, "login") "\n{\"event\":\"send\",\"self\":7}\n"
                         "{\"frame\":1,\"event\":\"cast\",\"self\":7,\"spell\":\"fire\"}\n" RECORD(2, "end"),
         BOTH "0 0 3"},
        {NULL, "ignore=send,ignore=hit",
         RECORD(1, "begin") "\n" RECORD(1, "send") "\n" RECORD(1, "hit") "\n" RECORD(2, "end"), BOTH "0 0 2"},
        {"frame=tick,event=type,self=a,other=b", "begin=1,end=0",
         "{\"tick\": 1, \"type\": 1, \"a\": 7, \"b\": "
         "\"b\"}\n{\"tick\":\"2\",\"type\":0,\"a\":7,\"b\":\"b\"}",
         BOTH "0 0 0"},
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        assert_string_equal(describe(&logs[i]), logs[i].expected);
}

static void refusals_say_what_to_type(void **state)
{
    (void)state;
    static const sample logs[] = {
        {NULL, NULL, "frame,signal,area,other\n1,entered,a,b\n",
         "t:1: no column is called \"event\" or \"self\"; give the log first, and use --log-columns "
         "event=signal,self=area"},
        {NULL, NULL,
         "frame,event,self,other\n1,OnTriggerEnter,a,b\n2,OnTriggerStay,a,b\n3,OnTriggerExit,a,b\n",
         "use --event-names begin=OnTriggerEnter,end=OnTriggerExit"},
        {NULL, NULL, RECORD(1, "touch"), "use --event-names begin=NAME,end=NAME"},
        {NULL, NULL, RECORD(1, "ended"), "did you mean \"end\"? If so, use --event-names end=ended;"},
        {NULL, NULL, RECORD(1, " begin "), "did you mean \"begin\"?"},
        {NULL, NULL, RECORD(1, "Begin"), "did you mean \"begin\"?"},
        {NULL, NULL, RECORD(1, "actorbegn"), "did you mean \"actor_begin\"?"},
        {NULL, "begin=entered", "frame,event,self,other\n1,enterd,a,b\n", "t:2: unknown event \"enterd\""},
        {NULL, NULL, "frame,event,self,other\n1,begin,a,b\n2,end,a\n", "t:3: other is missing"},
        {NULL, NULL, "frame,event,self,other\n1,begin,a,b\nl,end,a,b\n", "t:3: frame is \"l\""},
        {NULL, NULL, "frame,event,self,other\n0.5,begin,a,b\n", "t:2: frame is \"0.5\""},
        {NULL, NULL, "frame,event,self,other\n1,begin,a,b\n1,end,a,b,c\n", "t:3: the row has 5 fields"},
        {"self=other", NULL, "frame,event,self,other\n", "column 4 would be both self and other"},
        {"self=none", NULL, "", "cannot leave out self"},
        {NULL, "entered=begin", "", "--event-names cannot map \"entered\""},
        {NULL, "begin=a,end=a", "", "gives \"a\" twice"},
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        assert_contains(describe(&logs[i]), logs[i].expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_records),
        cmocka_unit_test(refusals_say_what_to_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
