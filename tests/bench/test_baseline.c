#include "samples.h"

#include "bench/decide/baseline.h"
#include "bench/workloads/hashing.h"

typedef struct side {
    size_t repetitions;
    double mean_ms, spread;
} side;

static const comparison usual_terms = {.max_regression = 0.05};
static uint32_t to_confirm;

static judgement judge_sides(side before, side now, double limit)
{
    results all = {0};
    add_sample_row(&all, "overlap", 1, before.repetitions, before.mean_ms, before.spread, 1);
    add_sample_row(&all, "overlap", 1, now.repetitions, now.mean_ms, now.spread, 1);
    const comparison terms = {.max_regression = limit};
    judgement found = judge_row(&all.rows[1], &all.rows[0], &terms);
    to_confirm = repetitions_to_confirm(&all.rows[1], &all.rows[0], &terms);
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
        {{9, 10.0, 0.30}, VERDICT_INCONCLUSIVE, "within the noise"},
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
    assert_int_equal(judge_row(now, &all.rows[0], &usual_terms).verdict, VERDICT_INCONCLUSIVE);
    for (size_t i = 0; i < 9; i++)
        now->repetitions[i].figures.cpu_ms *= 1.25;
    assert_int_equal(judge_row(now, &all.rows[0], &usual_terms).verdict, VERDICT_SLOWER);
    free_results(&all);
}

static void set_cpu_share(result_row *row, double share)
{
    for (size_t i = 0; i < row->repetition_count; i++)
        row->repetitions[i].figures.cpu_ms = share * row->repetitions[i].figures.mean_ms;
}

static void cpu_time_is_set_against_cpu_time(void **state)
{
    (void)state;
    static const struct {
        double now_ms, cpu_share; // the baseline took 20 ms, and half of that on its core
        verdict expected;
    } cases[] = {{38, 0.5, VERDICT_SLOWER},
                 {19, 1, VERDICT_SLOWER},
                 {10, 1, VERDICT_INCONCLUSIVE},
                 {5, 1, VERDICT_FASTER}};
    const comparison busy = {.max_regression = 0.05, .baseline_load = 2};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        results all = {0};
        set_cpu_share(add_sample_row(&all, "overlap", 1, 9, 20, 0.01, 1), 0.5);
        set_cpu_share(add_sample_row(&all, "overlap", 1, 9, cases[i].now_ms, 0.01, 1), cases[i].cpu_share);
        assert_int_equal(judge_row(&all.rows[1], &all.rows[0], &busy).verdict, cases[i].expected);
        free_results(&all);
    }
}

// The noise is even, with a standard deviation of 10%.
static void a_slowdown_in_noise_seldom_passes_for_unchanged(void **state)
{
    (void)state;
    uint64_t random = 0;
    int passed = 0;
    for (int attempt = 0; attempt < 1000; attempt++) {
        results all = {0};
        for (int later = 0; later < 2; later++) {
            result_row *row = add_sample_row(&all, "overlap", 2, 9, later ? 11 : 10, 0, 1);
            for (size_t i = 0; i < 9; i++)
                row->repetitions[i].figures.mean_ms *=
                    0.827 + 0.346e-6 * (double)(splitmix(random += SPLITMIX_GAMMA) % 1000000);
        }
        passed += judge_row(&all.rows[1], &all.rows[0], &usual_terms).verdict == VERDICT_UNCHANGED;
        free_results(&all);
    }
    assert_in_range(passed, 0, 10);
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
    assert_int_equal(judge_again(&all.rows[1], &all.rows[0], &usual_terms).verdict, VERDICT_SLOWER);
    assert_int_equal(judge_again(&all.rows[0], &all.rows[0], &usual_terms).verdict, VERDICT_INCONCLUSIVE);
    free_results(&all);
}

static void an_edited_mean_sets_a_target(void **state)
{
    (void)state;
    results all = {0};
    add_sample_row(&all, "overlap", 1, 9, 10, 0.01, 1)->stated_mean_ms = 2;
    add_sample_row(&all, "overlap", 1, 9, 10, 0.01, 1);
    judgement found = judge_row(&all.rows[1], &all.rows[0], &usual_terms);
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
    assert_int_equal(judge_row(&all.rows[1], &all.rows[0], &usual_terms).verdict, VERDICT_UNMATCHED);
    assert_int_equal(judge_row(&all.rows[1], NULL, &usual_terms).verdict, VERDICT_UNMATCHED);
    free_results(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_follow_change_and_noise),
        cmocka_unit_test(time_lost_to_other_processes_is_no_slowdown),
        cmocka_unit_test(cpu_time_is_set_against_cpu_time),
        cmocka_unit_test(a_slowdown_in_noise_seldom_passes_for_unchanged),
        cmocka_unit_test(the_limit_is_the_users),
        cmocka_unit_test(too_few_repetitions_decide_nothing_but_ask_for_more),
        cmocka_unit_test(slower_must_happen_twice),
        cmocka_unit_test(an_edited_mean_sets_a_target),
        cmocka_unit_test(rows_match_by_name_and_contents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
