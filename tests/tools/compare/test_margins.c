// Sorting the differences by state: within a margin, a frame apart, or neither.
#include "comparing.h"

#include <stdio.h>

// Two unit spheres, with these gaps in frames 0 to 7.
static void write_scene(void)
{
    static const double gaps[] = {5, 0.01, 0.03, -0.5, -0.02, 0.3, 5, 5};
    FILE *table = fopen("scene.csv", "w");
    for (size_t frame = 0; frame < COUNT_OF(gaps); frame++)
        fprintf(table, "%zu,a,0,0\n%zu,b,%g,0\n%zu,c,-9,0\n", frame, frame, 2 + gaps[frame], frame);
    assert_int_equal(fclose(table), 0);
}

static verdict compare_within(double margin, const char *log)
{
    write_scene();
    compare_options options = in_scene(by(BY_STATE), "scene.csv");
    options.scene_options.radius = 1;
    options.margin = margin;
    return compare_texts(options, log, BEGIN(3, "a", "b") END(5, "a", "b"));
}

static void a_margin_forgives_gaps_and_depths_in_every_frame(void **state)
{
    (void)state;
    const char *log = BEGIN(1, "b", "a") END(4, "b", "a");
    assert_int_equal(compare_within(0.04, log), TRACES_MATCH);
    assert_contains(said(), "2 explained by the margin of 0.04 (the least for those is 0.03)");

    // Frame 2 has no event in either trace.
    assert_int_equal(compare_within(0.025, log), TRACES_DIFFER);
    assert_contains(said(), "first in frame 2:");
    assert_contains(said(), "--margin 0.03 is the least");
    assert_int_equal(compare_within(-1, log), TRACES_DIFFER);
    assert_contains(said(), "--margin 0.03 is the least");
    assert_int_equal(compare_within(0.03, log), TRACES_MATCH);
}

static void a_margin_forgives_nothing_else(void **state)
{
    (void)state;
    static const char *const logs[][2] = {
        {"", "in frames 3 to 4: \"a\" and \"b\", linked only in the actual trace, up to 0.5 deep"},
        {BEGIN(3, "a", "b"),
         "from frame 5 on: \"a\" and \"b\", linked only in the expected trace, up to 5 apart"},
        {BEGIN(3, "a", "b") END(5, "a", "b") BEGIN(6, "a", "ghost"), "while the scene lacks one's shape"},
        {BEGIN(3, "a", "b") END(5, "a", "b") BEGIN(99, "a", "b"), "from frame 99 on"},
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        assert_int_equal(compare_within(0.04, logs[i][0]), TRACES_DIFFER);
        assert_contains(said(), "  1 unexplained\n");
        assert_contains(said(), logs[i][1]);
    }
}

static void the_unexplained_lead(void **state)
{
    (void)state;
    const char *log = BEGIN(1, "a", "b") END(6, "a", "b") BEGIN(6, "a", "c") END(7, "a", "c");
    assert_int_equal(compare_within(0.04, log), TRACES_DIFFER);
    assert_contains(said(), "first unexplained in frame 6:\n  \"a\" and \"c\" are linked");
    assert_contains(said(),
                    "  1 unexplained\n"
                    "      in frame 6: \"a\" and \"c\", linked only in the expected trace, up to 7 apart\n"
                    "  1 a frame early or late (the expected trace is early in 0 and late in 1)\n"
                    "  1 explained by the margin");
    assert_contains(said(), ">      3  {\"frame\":6,\"event\":\"begin\"");
    assert_contains(said(), "at the end of frame 6: a gap of 7, not linked");
}

static void timing_is_told_without_a_scene(void **state)
{
    (void)state;
    const char *trace = BEGIN(3, "a", "b") END(5, "a", "b");
    assert_int_equal(compare_texts(by(BY_STATE), BEGIN(2, "a", "b") END(4, "a", "b"), trace), TRACES_DIFFER);
    assert_contains(said(), "  0 unexplained\n  2 a frame early or late (the expected trace is early in 2 ");
    assert_int_equal(compare_texts(by(BY_STATE), BEGIN(1, "a", "b") END(2, "a", "b"), trace), TRACES_DIFFER);
    assert_contains(said(), "  2 unexplained\n");

    compare_texts(by(BY_STATE), BEGIN(1, "a", "b") END(4, "a", "b") BEGIN(7, "a", "b") END(9, "a", "b"),
                  BEGIN(0, "a", "b") END(3, "a", "b") BEGIN(6, "a", "b") END(9, "a", "b"));
    assert_contains(said(), "is mostly a frame late: try --frame-offset 1.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_margin_forgives_gaps_and_depths_in_every_frame),
        cmocka_unit_test(a_margin_forgives_nothing_else),
        cmocka_unit_test(the_unexplained_lead),
        cmocka_unit_test(timing_is_told_without_a_scene),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
