#include "comparing.h"
#include "formats/trace/trace_reader.h"

#include <math.h>

#define LOGGED(record) "[12.03.44:120][ 20]LogOverlap: " record

static const char trace[] = BEGIN(0, "a", "b") EVENT(0, "actor_begin", "a", "b", "") END(2, "a", "b")
    EVENT(2, "actor_end", "a", "b", "");

static const char game_log[] = "Log file open\n" LOGGED(BEGIN(500, "a", "b")) LOGGED(BEGIN(500, "b", "a"))
    LOGGED(END(502, "a", "b")) LOGGED(END(502, "b", "a"));

static compare_options for_game_log(compare_mode mode)
{
    compare_options options = by(mode);
    options.both_sides = true;
    options.frame_offset = 500;
    options.kinds = COMPONENT_LINK_KINDS;
    return options;
}

static void a_log_passes_in_every_mode(void **state)
{
    (void)state;
    for (int mode = 0; mode < COMPARE_MODE_COUNT; mode++) {
        assert_int_equal(compare_texts(for_game_log(mode), game_log, trace), TRACES_MATCH);
        assert_contains(said(), "expected.log has 1 line with no event");
    }
    compare_options options = for_game_log(BY_ORDER);
    options.find_offset = true;
    options.frame_offset = 0;
    assert_int_equal(compare_files(options), TRACES_MATCH);
    assert_contains(said(), "--frame-offset 500.");
}

static void check_only_hint(compare_options options, const char *hint)
{
    assert_int_equal(compare_files(options), TRACES_DIFFER);
    assert_contains(said(), hint);
    assert_null(strstr(strstr(said(), "Hint: ") + 1, "Hint: "));
}

static void each_missing_option_is_hinted_at(void **state)
{
    (void)state;
    assert_int_equal(compare_texts(by(BY_ORDER), game_log, trace), TRACES_DIFFER);
    assert_contains(said(), "add --both-sides");
    assert_contains(said(), "try --frame-offset 500.");
    assert_contains(said(), "add --events begin,end.");

    compare_options options = for_game_log(BY_FRAME);
    options.both_sides = false;
    check_only_hint(options, "add --both-sides");
    options = for_game_log(BY_FRAME);
    options.kinds = 0;
    check_only_hint(options, "add --events begin,end.");
    options = for_game_log(BY_STATE);
    options.frame_offset = -500;
    check_only_hint(options, "try --frame-offset 500.");
    options.frame_offset = 501;
    check_only_hint(options, "try --frame-offset 500.");

    options.frame_offset = 0;
    compare_texts(options, game_log, BEGIN(1, "a", "b") END(2, "a", "b"));
    check_only_hint(options, "try --frame-offset 499 (or 500, ");

    compare_texts(options, trace, trace);
    check_only_hint(options, "leave out --both-sides");
    compare_texts(options, trace, game_log);
    assert_contains(said(), "name it first, with --both-sides");
}

static void only_a_begin_must_reach_both_sides(void **state)
{
    (void)state;
    const char *lone_end = BEGIN(500, "a", "b") BEGIN(500, "b", "a") END(502, "a", "b");
    const char *lone_begin = BEGIN(500, "a", "b") END(502, "a", "b") END(502, "b", "a");
    const char *nested = BEGIN(500, "a", "b") END(500, "a", "b") END(500, "b", "a") BEGIN(500, "b", "a");
    for (int mode = 0; mode < COMPARE_MODE_COUNT; mode++) {
        assert_int_equal(compare_texts(for_game_log(mode), lone_end, trace), TRACES_MATCH);
        assert_int_equal(compare_texts(for_game_log(mode), nested, BEGIN(0, "a", "b") END(0, "a", "b")),
                         TRACES_MATCH);
        assert_int_equal(compare_texts(for_game_log(mode), lone_begin, trace), TRACES_DIFFER);
        assert_contains(said(),
                        "frame 0 (500 in the expected trace):\n  \"a\" and \"b\" begin in the expected");
    }
}

static void keys_that_a_log_leaves_out_are_not_compared(void **state)
{
    (void)state;
    const char *bare = EVENT(0, "hit", "a", "w", "");
    assert_int_equal(compare_texts(by(BY_ORDER), bare, HIT(0, "a", "w", 0.5, 1)), TRACES_MATCH);
    assert_contains(said(), "leaves keys out of 1 event");
    assert_int_equal(compare_texts(by(BY_ORDER), HIT(0, "a", "w", 0, 0), bare), TRACES_DIFFER);
}

static void an_end_with_no_begin_is_pointed_out(void **state)
{
    (void)state;
    assert_int_equal(compare_texts(by(BY_STATE), END(0, "c", "d") BEGIN(0, "a", "b"), BEGIN(0, "a", "b")),
                     TRACES_MATCH);
    assert_contains(said(), "expected.log:1 ends \"c\" and \"d\", which were not linked");
}

static void an_offset_cannot_overflow(void **state)
{
    (void)state;
    compare_options options = by(BY_ORDER);
    options.frame_offset = INT64_MIN;
    assert_int_equal(compare_texts(options, trace, trace), COMPARE_FAILED);
    assert_contains(said(), "expected.log:1: the frame offset");
}

// Two streams of walkers that pass through each other.
static void write_crowd(void)
{
    FILE *table = fopen("crowd.csv", "w");
    fputs("frame,id,x,y\n", table);
    for (int frame = 0; frame < 60; frame++)
        for (int id = 0; id < 80; id++)
            fprintf(table, "%d,w%d,%.3f,%.3f\n", 10 * frame, id,
                    id % 2 ? 0.4 * (frame - id / 2.0) : 20 - 0.3 * frame - id / 8.0,
                    3 * sin(id * 1.7 + frame * 0.05));
    assert_int_equal(fclose(table), 0);
}

// Writes the components' events of immediate.jsonl as a game would log them. Returns the pair, if any,
// whose begin it lost.
static char *write_game_log(bool loses_first_begin)
{
    problem why;
    trace_reader *reader = open_trace_lines(must_have(open_lines("immediate.jsonl", &why)));
    FILE *log = fopen("expected.log", "w");
    char *lost = NULL;
    trace_record told;
    while (read_trace(reader, &told, &why) == READ_OK) {
        if (told.kind > TRACE_END)
            continue;
        if (loses_first_begin && !lost) {
            lost = format_text("\"%s\" and \"%s\"", told.self, told.other);
            continue;
        }
        for (int side = 0; side < 2; side++)
            fprintf(log, LOGGED("{\"frame\":%ld,\"event\":\"%s\",\"self\":\"%s\",\"other\":\"%s\"}\n"),
                    (long)told.frame + 184220, trace_kind_names[told.kind], side ? told.other : told.self,
                    side ? told.self : told.other);
    }
    assert_int_equal(fclose(log), 0);
    close_trace(reader);
    return lost;
}

static int overlap(const char *arguments)
{
    char *command = format_text("'%s' %s >said.txt 2>&1", OVERLAP_CLI, arguments);
    int status = system(command); // NOLINT(cert-env33-c): the command line is what is being tested
    free(command);
    return WEXITSTATUS(status);
}

#define COMPARE_CROWD \
    "compare expected.log actual.jsonl --both-sides --frame-offset 184220 --events begin,end"

static void a_game_that_moves_at_once_has_the_state_of_a_queued_run(void **state)
{
    (void)state;
    write_crowd();
    assert_int_equal(overlap("run crowd.csv --radius 0.4 -o actual.jsonl"), 0);
    assert_int_equal(overlap("run crowd.csv --radius 0.4 --moves immediate -o immediate.jsonl"), 0);
    assert_null(write_game_log(false));
    assert_int_equal(overlap(COMPARE_CROWD " --by state"), 0);
    assert_int_equal(overlap(COMPARE_CROWD " --by frame"), 1);
    assert_contains(said(), "all that --by state asks");

    char *pair = write_game_log(true);
    assert_int_equal(overlap(COMPARE_CROWD " --by state --scene crowd.csv --radius 0.4"), 1);
    assert_contains(said(), pair);
    assert_contains(said(), "at the end of frame 0: intersecting by ");
    free(pair);
}

static void mistakes_on_the_command_line_are_named(void **state)
{
    (void)state;
    write_file("t.jsonl", trace);
    const char *const mistakes[][2] = {
        {"compare t.jsonl", "two traces"},
        {"compare - - <t.jsonl", "only one file can be standard input"},
        {"compare t.jsonl absent.jsonl", "absent.jsonl"},
        {"compare t.jsonl t.jsonl --by frames", "--by"},
        {"compare t.jsonl t.jsonl --events begin,", "--events"},
        {"compare t.jsonl t.jsonl --tolerance -1", "--tolerance"},
        {"compare t.jsonl t.jsonl --by state --margin 1", "--margin needs"},
        {"compare t.jsonl t.jsonl --scene crowd:9 --margin 1", "--margin needs"},
        {"compare t.jsonl t.jsonl --radius 1", "--scene"},
        {"compare t.jsonl t.jsonl --scene absent.csv", "absent.csv"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_int_equal(overlap(mistakes[i][0]), 2);
        assert_contains(said(), mistakes[i][1]);
    }
    assert_int_equal(overlap("compare t.jsonl - <t.jsonl"), 0);
    assert_string_equal(said(), "The traces match by order: 4 events in 2 frames.\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_passes_in_every_mode),
        cmocka_unit_test(each_missing_option_is_hinted_at),
        cmocka_unit_test(only_a_begin_must_reach_both_sides),
        cmocka_unit_test(keys_that_a_log_leaves_out_are_not_compared),
        cmocka_unit_test(an_end_with_no_begin_is_pointed_out),
        cmocka_unit_test(an_offset_cannot_overflow),
        cmocka_unit_test(a_game_that_moves_at_once_has_the_state_of_a_queued_run),
        cmocka_unit_test(mistakes_on_the_command_line_are_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
