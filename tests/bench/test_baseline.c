#include "samples.h"

#include "bench/decide/baseline.h"

typedef struct side {
    size_t repetitions;
    double mean_ms, spread;
} side;

static uint32_t to_confirm;

static judgement judge_sides(side before, side now, double limit)
{
    results all = {0};
    add_sample_row(&all, "overlap", 1, before.repetitions, before.mean_ms, before.spread, 1);
    add_sample_row(&all, "overlap", 1, now.repetitions, now.mean_ms, now.spread, 1);
    judgement found = judge_row(&all.rows[1], &all.rows[0], limit);
    to_confirm = repetitions_to_confirm(&all.rows[1], &all.rows[0], limit);
    free_results(&all);
    return found;
}

static void verdicts_follow_change_and_noise(void **state)
{
    (void)state;
    static const struct {
        side now;
        verdict expected;
        const char *remark;
    } cases[] = {
        {{9, 10.0, 0.01}, VERDICT_UNCHANGED, ""},
        {{9, 10.4, 0.01}, VERDICT_UNCHANGED, ""},
        {{9, 10.8, 0.01}, VERDICT_SLOWER, ""},
        {{9, 9.2, 0.01}, VERDICT_FASTER, ""},
        {{9, 11.0, 0.30}, VERDICT_INCONCLUSIVE, "within the noise"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        judgement found = judge_sides((side){9, 10, 0.01}, cases[i].now, 0.05);
        assert_string_equal(verdict_names[found.verdict], verdict_names[cases[i].expected]);
        assert_string_equal(found.remark, cases[i].remark);
        assert_int_equal(to_confirm, found.verdict == VERDICT_SLOWER ? 9 : 0);
        assert_int_equal(found.detectable > 0.15, found.verdict == VERDICT_INCONCLUSIVE);
    }
}

static void time_lost_to_other_processes_is_no_slowdown(void **state)
{
    (void)state;
    results all = {0};
    add_sample_row(&all, "overlap", 1, 9, 10, 0.01, 1);
    result_row *now = add_sample_row(&all, "overlap", 1, 9, 20, 0.01, 1);
    for (size_t i = 0; i < 9; i++)
        now->repetitions[i].figures.cpu_ms /= 2;
    assert_int_equal(judge_row(now, &all.rows[0], 0.05).verdict, VERDICT_INCONCLUSIVE);
    for (size_t i = 0; i < 9; i++)
        now->repetitions[i].figures.cpu_ms *= 1.25;
    assert_int_equal(judge_row(now, &all.rows[0], 0.05).verdict, VERDICT_SLOWER);
    free_results(&all);
}

static void the_limit_is_the_users(void **state)
{
    (void)state;
    const side before = {9, 10, 0.001};
    assert_int_equal(judge_sides(before, (side){9, 14, 0.001}, 0.5).verdict, VERDICT_UNCHANGED);
    assert_int_equal(judge_sides(before, (side){9, 10.2, 0.001}, 0.01).verdict, VERDICT_SLOWER);
}

static void too_few_repetitions_decide_nothing_but_ask_for_more(void **state)
{
    (void)state;
    static const size_t needed[] = {0, 0, 8, 5};
    for (size_t count = 1; count <= 3; count++) {
        const side before = {count, 10, 0.01};
        judgement found = judge_sides(before, (side){count, 50, 0.01}, 0.05);
        assert_int_equal(found.verdict, VERDICT_INCONCLUSIVE);
        assert_contains(found.remark, "too few repetitions");
        assert_int_equal(to_confirm, needed[count]);
        if (needed[count] > 0)
            assert_int_equal(judge_sides(before, (side){needed[count], 50, 0.01}, 0.05).verdict,
                             VERDICT_SLOWER);
        assert_int_equal(judge_sides(before, before, 0.05).verdict, VERDICT_INCONCLUSIVE);
    }
}

static void slower_must_happen_twice(void **state)
{
    (void)state;
    results all = {0};
    add_sample_row(&all, "overlap", 1, 9, 10, 0.01, 1);
    add_sample_row(&all, "overlap", 1, 9, 20, 0.01, 1);
    assert_int_equal(judge_again(&all.rows[1], &all.rows[0], 0.05).verdict, VERDICT_SLOWER);
    assert_int_equal(judge_again(&all.rows[0], &all.rows[0], 0.05).verdict, VERDICT_INCONCLUSIVE);
    free_results(&all);
}

static void an_edited_mean_sets_a_target(void **state)
{
    (void)state;
    results all = {0};
    add_sample_row(&all, "overlap", 1, 9, 10, 0.01, 1)->stated_mean_ms = 2;
    add_sample_row(&all, "overlap", 1, 9, 10, 0.01, 1);
    judgement found = judge_row(&all.rows[1], &all.rows[0], 0.05);
    assert_int_equal(found.verdict, VERDICT_SLOWER);
    assert_close(found.mean.before_ms, 2, 1e-9);
    free_results(&all);
}

static void rows_match_by_name_and_contents(void **state)
{
    (void)state;
    results all = {0};
    add_sample_row(&all, "overlap", 1, 9, 10, 0.01, 1);
    add_sample_row(&all, "overlap", 2, 9, 50, 0.01, 1)->input_digest++;
    assert_ptr_equal(find_row(&all, "crowd:1000/overlap/threads:2"), &all.rows[1]);
    assert_null(find_row(&all, "crowd:1000/overlap/threads:20"));
    assert_int_equal(judge_row(&all.rows[1], &all.rows[0], 0.05).verdict, VERDICT_UNMATCHED);
    assert_int_equal(judge_row(&all.rows[1], NULL, 0.05).verdict, VERDICT_UNMATCHED);
    free_results(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_follow_change_and_noise),
        cmocka_unit_test(time_lost_to_other_processes_is_no_slowdown),
        cmocka_unit_test(the_limit_is_the_users),
        cmocka_unit_test(too_few_repetitions_decide_nothing_but_ask_for_more),
        cmocka_unit_test(slower_must_happen_twice),
        cmocka_unit_test(an_edited_mean_sets_a_target),
        cmocka_unit_test(rows_match_by_name_and_contents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
