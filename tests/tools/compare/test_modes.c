#include "comparing.h"

// The strictest mode that passes: every looser one must pass too, and every stricter one fail.
static void check_strictest(int strictest, const char *expected, const char *actual)
{
    for (int mode = 0; mode < COMPARE_MODE_COUNT; mode++) {
        verdict wanted = mode >= strictest ? TRACES_MATCH : TRACES_DIFFER;
        assert_int_equal(compare_texts(by(mode), expected, actual), wanted);
        assert_int_equal(compare_texts(by(mode), actual, expected), wanted);
    }
}

static void each_mode_forgives_only_its_own(void **state)
{
    (void)state;
    const char *base = BEGIN(0, "a", "b") BEGIN(0, "c", "d") END(3, "a", "b");
    check_strictest(BY_ORDER, base, base);
    check_strictest(BY_FRAME, base, BEGIN(0, "c", "d") BEGIN(0, "a", "b") END(3, "a", "b"));
    check_strictest(BY_FRAME, base, BEGIN(0, "a", "b") BEGIN(0, "c", "d") END(3, "b", "a"));
    check_strictest(BY_STATE, base,
                    BEGIN(0, "a", "b") BEGIN(0, "c", "d") END(1, "c", "d") BEGIN(1, "d", "c")
                        END(3, "a", "b"));
    check_strictest(BY_STATE, BEGIN(0, "a", "b"), EVENT(0, "begin", "a", "b", ",\"swept\":true"));
    check_strictest(COMPARE_MODE_COUNT, base, BEGIN(0, "a", "b") BEGIN(0, "c", "d") END(4, "a", "b"));
    check_strictest(COMPARE_MODE_COUNT, base, BEGIN(0, "a", "b") BEGIN(0, "c", "d"));
    check_strictest(COMPARE_MODE_COUNT, base, BEGIN(0, "a", "b") BEGIN(0, "c", "e") END(3, "a", "b"));
    check_strictest(COMPARE_MODE_COUNT, base, "");
}

static void hits_and_probes_are_compared_by_value(void **state)
{
    (void)state;
    const char *base = BEGIN(0, "a", "b") HIT(0, "a", "w", 0.3, -1);
    check_strictest(BY_ORDER, base, BEGIN(0, "a", "b") HIT(0, "a", "w", 0.301, -1));
    check_strictest(BY_STATE, base, BEGIN(0, "a", "b") HIT(0, "a", "w", 0.3011, -1));
    check_strictest(BY_FRAME, base, BEGIN(0, "a", "b") HIT(0, "w", "a", 0.3, 1));
    check_strictest(BY_STATE, base, BEGIN(0, "a", "b") HIT(0, "w", "a", 0.3, -1));
    check_strictest(BY_STATE, base, BEGIN(0, "a", "b") HIT(0, "a", "w", 0.3, -1) HIT(0, "a", "w", 0.3, -1));

    const char *probed = BEGIN(0, "a", "b") PROBE(0, "a", "\"b\",\"c\"");
    check_strictest(BY_FRAME, probed, BEGIN(0, "a", "b") PROBE(0, "a", "\"c\",\"b\""));
    check_strictest(BY_STATE, probed, BEGIN(0, "a", "b") PROBE(0, "a", "\"bc\""));
}

#define PROBED(keys) "{\"frame\":0,\"event\":\"probe\",\"self\":\"a\"" keys "}\n"
#define FOOTING(ground, crushed) PROBED(",\"ground\":" ground ",\"crushed\":" #crushed)

static void a_characters_ground_and_crushing_are_compared(void **state)
{
    (void)state;
    static const char *const differing[][3] = {
        {FOOTING("\"lift\"", false), FOOTING("\"floor\"", false), "\"ground\""},
        {FOOTING("null", false), FOOTING("\"\"", false), "\"ground\""},
        {FOOTING("null", false), PROBED(""), "\"ground\""},
        {FOOTING("null", false), FOOTING("null", true), "\"crushed\""}};
    for (size_t i = 0; i < COUNT_OF(differing); i++) {
        assert_int_equal(compare_texts(by(BY_FRAME), differing[i][0], differing[i][1]), TRACES_DIFFER);
        assert_int_equal(compare_files(by(BY_ORDER)), TRACES_DIFFER);
        assert_contains(must_have(strstr(said(), "They differ in ")), differing[i][2]);
    }
    assert_int_equal(compare_texts(by(BY_ORDER), FOOTING("7", true), FOOTING("\"7\"", true)), TRACES_MATCH);
    assert_int_equal(compare_texts(by(BY_ORDER), PROBED(""), FOOTING("\"lift\"", true)), TRACES_MATCH);
    compare_texts(by(BY_ORDER), FOOTING("false", true), FOOTING("null", true));
    assert_contains(said(), "expected.log:1: \"ground\" must be a string or null");
}

static void the_tolerance_can_be_set(void **state)
{
    (void)state;
    compare_options options = by(BY_ORDER);
    assert_int_equal(compare_texts(options, HIT(0, "a", "w", 0.25, 1), HIT(0, "a", "w", 0.5, 1)),
                     TRACES_DIFFER);
    assert_contains(said(), "They differ in \"time\".");
    assert_contains(said(), "only numbers differ, by up to 0.25;");
    options.tolerance = 0.25;
    assert_int_equal(compare_files(options), TRACES_MATCH);
    options.tolerance = 0;
    assert_int_equal(compare_texts(options, HIT(0, "a", "w", 1, 1), HIT(0, "a", "w", 1.0000000000000002, 1)),
                     TRACES_DIFFER);
}

static void the_first_difference_is_shown_among_its_neighbours(void **state)
{
    (void)state;
    const char *expected =
        BEGIN(1, "a", "b") BEGIN(2, "a", "c") BEGIN(7, "a", "d") BEGIN(7, "a", "e") END(9, "a", "b");
    const char *actual = BEGIN(1, "a", "b") BEGIN(2, "a", "c") BEGIN(7, "a", "e") END(9, "a", "c");
    assert_int_equal(compare_texts(by(BY_ORDER), expected, actual), TRACES_DIFFER);
    assert_string_equal(
        said(), "The traces differ by order, first in frame 7:\n"
                "  expected  begin of \"a\" and \"d\" (missing)\n"
                "  actual    begin of \"a\" and \"e\"\n"
                "\n"
                "expected.log:3 (expected)\n"
                // clang-format off
                                "       1  " BEGIN(1, "a", "b")
                                "       2  " BEGIN(2, "a", "c")
                                ">      3  " BEGIN(7, "a", "d")
                                "       4  " BEGIN(7, "a", "e")
                                "       5  " END(9, "a", "b")
                                "\n"
                                "actual.jsonl:3 (actual)\n"
                                "       1  " BEGIN(1, "a", "b")
                                "       2  " BEGIN(2, "a", "c")
                                ">      3  " BEGIN(7, "a", "e")
                                "       4  " END(9, "a", "c")
        // clang-format on
        "\n"
        "Totals             expected      actual     missing       extra     changed\n"
        "  begin                   4           3           1           0           0\n"
        "  end                     1           1           1           1           0\n"
        "  differences in 2 of 4 frames with events\n");

    assert_int_equal(compare_files(by(BY_FRAME)), TRACES_DIFFER);
    assert_contains(said(), "begin of \"a\" and \"d\" (missing)\n  actual    no such event in this frame");
    assert_int_equal(compare_files(by(BY_STATE)), TRACES_DIFFER);
    assert_contains(said(), "frame 7:\n  \"a\" and \"d\" are linked in the expected trace, but not");
    assert_contains(said(), ">      3  " BEGIN(7, "a", "d"));
}

static void a_failure_names_the_mode_that_would_pass(void **state)
{
    (void)state;
    compare_texts(by(BY_ORDER), BEGIN(0, "a", "b") BEGIN(0, "c", "d"), BEGIN(0, "c", "d") BEGIN(0, "a", "b"));
    assert_contains(said(), "in another order");
    assert_contains(said(), "--by frame passes");
    compare_texts(by(BY_FRAME), BEGIN(0, "a", "b"), BEGIN(0, "a", "b") END(0, "a", "b") BEGIN(0, "a", "b"));
    assert_contains(said(), "--by state");
    compare_texts(by(BY_ORDER), BEGIN(0, "a", "b") END(1, "a", "b"), BEGIN(0, "a", "b"));
    assert_contains(said(), "actual.jsonl stops before the first difference");
    assert_null(strstr(said(), "--by"));
}

static void empty_and_wrong_files_never_pass(void **state)
{
    (void)state;
    const char *scene = "{\"op\":\"step\"}\n";
    for (int mode = 0; mode < COMPARE_MODE_COUNT; mode++) {
        assert_int_equal(compare_texts(by(mode), "", "\n"), COMPARE_FAILED);
        assert_contains(said(), "nothing to compare");
        assert_int_equal(compare_texts(by(mode), scene, scene), COMPARE_FAILED);
        assert_contains(said(), "expected.log is not a trace");
        assert_int_equal(compare_texts(by(mode), BEGIN(0, "a", "b"), BEGIN(0, "a", "b") "{\"frame\":1,\"ev"),
                         COMPARE_FAILED);
        assert_contains(said(), "actual.jsonl:2:");
    }
    assert_int_equal(compare_texts(by(BY_STATE), HIT(0, "a", "w", 0, 1), HIT(0, "b", "w", 0, 1)),
                     COMPARE_FAILED);
    assert_contains(said(), "of the kinds compared");

    compare_options options = by(BY_ORDER);
    options.allow_empty = true;
    assert_int_equal(compare_texts(options, "", ""), TRACES_MATCH);
    assert_int_equal(compare_texts(options, "", BEGIN(0, "a", "b")), TRACES_DIFFER);
    assert_contains(said(), "expected.log has no events");
}

static void state_compares_actors_only_when_asked(void **state)
{
    (void)state;
    compare_options options = by(BY_STATE);
    assert_int_equal(
        compare_texts(options, BEGIN(0, "a", "b"), BEGIN(0, "a", "b") EVENT(0, "actor_begin", "a", "b", "")),
        TRACES_MATCH);
    options.kinds = ALL_KINDS;
    assert_int_equal(compare_files(options), TRACES_DIFFER);
    assert_contains(said(), "The actors \"a\" and \"b\" are linked in the actual trace");
    options.kinds = 1 << TRACE_BEGIN;
    assert_int_equal(compare_files(options), COMPARE_FAILED);
}

static void ids_cannot_steer_a_terminal(void **state)
{
    (void)state;
    // An escape, a newline, a quote, then raw CSI, DEL and right-to-left override.
    const char *odd =
        BEGIN(0, "\\u001b[2J\\n\\\"\xc2\x9b\x7f\xe2\x80\xae 門", "b"); // NOLINT(misc-misleading-*)
    assert_int_equal(compare_texts(by(BY_ORDER), odd, BEGIN(0, "a", "b")), TRACES_DIFFER);
    assert_contains(said(), "begin of \"\\u001b[2J\\u000a\\\"\\u009b\\u007f\\u202e 門\" and \"b\"");
    assert_null(strpbrk(said(), "\033\x9b\x7f\xe2"));
}

enum {
    MANY = 40000 // past every threshold at which the comparison drops what it no longer needs
};

// Each pair begins, and ends 100 events later. With no frames, they all happen in frame 0.
static void write_many(const char *path, int per_frame, int lost)
{
    FILE *file = fopen(path, "w");
    for (int i = 0; i < MANY; i++) {
        const char *format = "{\"frame\":%d,\"event\":\"%s\",\"self\":\"%d\",\"other\":\"x\"}\n";
        if (i != lost)
            fprintf(file, format, i / per_frame, "begin", i);
        if (i >= 100)
            fprintf(file, format, i / per_frame, "end", i - 100);
    }
    assert_int_equal(fclose(file), 0);
}

static void one_lost_line_in_a_long_trace_is_one_difference(void **state)
{
    (void)state;
    write_many("expected.log", MANY, -1);
    write_many("actual.jsonl", MANY, 7);
    assert_int_equal(compare_files(by(BY_FRAME)), TRACES_DIFFER);
    assert_contains(said(), "begin of \"7\" and \"x\" (missing)");
    assert_contains(said(), "expected.log:8 ");
    assert_contains(said(), "40,000      39,999           1           0           0\n");
    assert_contains(said(), "39,900      39,900           0           0           0\n");

    write_many("expected.log", 10, -1);
    write_many("actual.jsonl", 10, 30005);
    assert_int_equal(compare_files(by(BY_STATE)), TRACES_DIFFER);
    assert_contains(said(), "frame 3000:\n  \"x\" and \"30005\" are linked in the expected");
    assert_contains(said(), "  1 link only in the expected trace\n  differences in 10 of 4,000 frames");
}

static void queries_are_compared_and_have_no_other_side(void **state)
{
    (void)state;
#define NEAR(self, other, gap) EVENT(0, "near", self, other, ",\"gap\":" #gap ",\"normal\":[0,0,1]")
#define CAST(time) EVENT(0, "cast", "shot", "b", ",\"time\":" #time)
    assert_int_equal(
        compare_texts(by(BY_ORDER), NEAR("a", "b", 1) CAST(0.5), NEAR("a", "b", 1.0005) CAST(0.5)),
        TRACES_MATCH);
    assert_int_equal(compare_texts(by(BY_ORDER), NEAR("a", "b", 1), NEAR("a", "b", 1.5)), TRACES_DIFFER);
    assert_contains(said(), "They differ in \"gap\"");
    assert_contains(said(), "only numbers differ, by up to 0.5;");
    assert_int_equal(compare_texts(by(BY_FRAME), CAST(0.5), CAST(0.6)), TRACES_DIFFER);
    assert_contains(said(), "They differ in \"time\"");
    assert_int_equal(compare_texts(by(BY_FRAME), EVENT(0, "near", "a", "b", ""), NEAR("b", "a", 1)),
                     TRACES_DIFFER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_are_compared_and_have_no_other_side),
        cmocka_unit_test(each_mode_forgives_only_its_own),
        cmocka_unit_test(hits_and_probes_are_compared_by_value),
        cmocka_unit_test(a_characters_ground_and_crushing_are_compared),
        cmocka_unit_test(the_tolerance_can_be_set),
        cmocka_unit_test(the_first_difference_is_shown_among_its_neighbours),
        cmocka_unit_test(a_failure_names_the_mode_that_would_pass),
        cmocka_unit_test(empty_and_wrong_files_never_pass),
        cmocka_unit_test(state_compares_actors_only_when_asked),
        cmocka_unit_test(ids_cannot_steer_a_terminal),
        cmocka_unit_test(one_lost_line_in_a_long_trace_is_one_difference),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
