// The choice of thread count, on made-up timings of a machine with 64 cores.
#include "samples.h"

#include "bench/decide/tuning.h"

typedef struct model {
    double serial_fraction; // of 100 ms
    double ms_per_thread;   // what each costs to wake and join
    uint32_t useful_threads;
    double spread, spike;
} model;

static results time_model(model machine)
{
    results all = {0};
    axis counts = thread_counts_to_try(64, 1);
    for (size_t i = 0; i < counts.count; i++) {
        uint32_t threads = counts.values[i];
        uint32_t useful = threads < machine.useful_threads ? threads : machine.useful_threads;
        double ms = 100 * (machine.serial_fraction + (1 - machine.serial_fraction) / useful) +
                    machine.ms_per_thread * threads;
        result_row *row = add_sample_row(&all, "overlap", threads, 9, ms, machine.spread, machine.spike);
        row->summary.figures.serial_fraction = machine.serial_fraction;
    }
    return all;
}

static tuning recommend(model machine, double budget_ms)
{
    results all = time_model(machine);
    tuning choice = describe_choice(all.rows, all.row_count,
                                    choose_threads(all.rows, all.row_count, budget_ms), budget_ms, 1);
    free_results(&all);
    return choice;
}

static void expect_counts(uint32_t cores, uint32_t instances, const char *expected)
{
    axis counts = thread_counts_to_try(cores, instances);
    capture spelt;
    begin_capture(&spelt);
    for (size_t i = 0; i < counts.count; i++)
        fprintf(spelt.stream, "%s%u", i ? " " : "", counts.values[i]);
    assert_string_equal(end_capture(&spelt), expected);
    free(spelt.text);
}

static void counts_stay_within_the_cores(void **state)
{
    (void)state;
    expect_counts(1, 1, "1");
    expect_counts(7, 1, "1 2 3 4 5 6 7");
    expect_counts(20, 1, "1 2 3 4 6 8 12 16 20");
    expect_counts(64, 1, "1 2 3 4 6 8 12 16 24 32 48 64");
    expect_counts(64, 6, "1 2 3 4 6 8 10 12 16 22");
    expect_counts(2, 100, "1 2");
}

static void the_fewest_within_noise_is_chosen(void **state)
{
    (void)state;
    static const struct {
        model machine;
        uint32_t expected;
    } cases[] = {
        {{0, 0, 64, 0.01, 1}, 64},      // perfect scaling
        {{1, 0.01, 64, 0.01, 1}, 1},    // none
        {{0.05, 0, 16, 0.01, 1}, 16},   // memory runs out of bandwidth
        {{0.1, 0.1, 64, 0.005, 1}, 24}, // 16.15 ms against 16.01 on 32; 16 threads take 17.2
        {{0.1, 0.1, 64, 0.2, 1}, 16},   // in this much noise, 17.2 cannot be told apart
        {{0, 0, 64, 0.9, 1}, 64},       // but no noise hides a third
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(recommend(cases[i].machine, NAN).recommended_threads, cases[i].expected);
}

static void reasons_follow_from_the_figures(void **state)
{
    (void)state;
    static const struct {
        double two_ms, spread, two_spike; // one thread takes 10 ms
        uint32_t expected;
        const char *reason;
    } cases[] = {
        {6, 0.01, 1, 2, "67% slower, and their intervals are apart"},
        {6, 0.01, 3, 2, "a p99 of 17.3 ms"},
        {6, 0.01, 5, 1, "is over twice one thread's"},
        {9, 0.3, 1, 1, "cannot be told apart from the lowest"},
        {9.8, 0.001, 1, 1, "is within 3% of the lowest"},
        {8, 0.5, 1, 2, "it is not proved"},
        {11, 0.3, 1, 1, "cannot be told apart from the best of more"},
        {20, 0.01, 1, 1, "more threads are slower"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        results all = {0};
        add_sample_row(&all, "overlap", 1, 9, 10, cases[i].spread, 1);
        add_sample_row(&all, "overlap", 2, 9, cases[i].two_ms, cases[i].spread, cases[i].two_spike);
        tuning choice = describe_choice(all.rows, 2, choose_threads(all.rows, 2, NAN), NAN, 1);
        assert_int_equal(choice.recommended_threads, cases[i].expected);
        assert_contains(choice.reason, cases[i].reason);
        free_results(&all);
    }
}

// Most repetitions on two threads are fast, so the median would choose them.
static void a_few_stalled_repetitions_count(void **state)
{
    (void)state;
    results all = {0};
    add_sample_row(&all, "overlap", 1, 9, 10, 0.01, 1);
    result_row *two = add_sample_row(&all, "overlap", 2, 9, 6, 0.01, 1);
    two->repetitions[0].figures.mean_ms = two->repetitions[1].figures.mean_ms = 40;
    summarise_row(two);
    assert_int_equal(choose_threads(all.rows, 2, NAN), 0);
    free_results(&all);
}

static void a_budget_is_judged_by_p99(void **state)
{
    (void)state;
    assert_int_equal(recommend((model){0, 0, 64, 0.01, 1}, 16.6).recommended_threads, 8);
    tuning spiky = recommend((model){0, 0, 64, 0.01, 3}, 16.6);
    assert_int_equal(spiky.recommended_threads, 24);
    assert_true(spiky.meets_budget);

    tuning hopeless = recommend((model){0.1, 0.1, 64, 0.005, 1}, 5);
    assert_int_equal(hopeless.recommended_threads, 24); // 32 are under 1% faster
    assert_false(hopeless.meets_budget);
    assert_contains(hopeless.reason, "No count meets");
}

static results time_two_counts(double two_ms, double one_spike, double two_spike)
{
    results all = {0};
    add_sample_row(&all, "overlap", 1, 9, 10, 0.01, one_spike);
    add_sample_row(&all, "overlap", 2, 9, two_ms, 0.01, two_spike);
    return all;
}

static void threads_that_gain_nothing_do_not_meet_a_budget_by_luck(void **state)
{
    (void)state;
    results all = time_two_counts(10, 1, 1);
    for (size_t i = 0; i < 10; i++)
        all.rows->repetitions->frame_ms[i] = 15;
    summarise_row(all.rows);
    assert_int_equal(choose_threads(all.rows, 2, 1), 0);
    assert_int_equal(choose_threads(all.rows, 2, 12), 0);
    tuning choice = describe_choice(all.rows, 2, 0, 12, 1);
    assert_false(choice.meets_budget);
    assert_contains(choice.reason, "No count reliably meets");
    free_results(&all);

    all = time_two_counts(10, 2, 1); // here one thread's tail is long in every run
    assert_int_equal(choose_threads(all.rows, 2, 12), 1);
    free_results(&all);
}

static void a_tail_worse_than_one_threads_confirms_nothing(void **state)
{
    (void)state;
    results first = time_two_counts(6, 1, 1);
    results fresh = time_two_counts(6, 1, 2);
    assert_int_equal(choose_threads(first.rows, 2, 1), 1);
    assert_true(is_confirmed(first.rows, first.rows, 2, 1, 1));
    assert_false(is_confirmed(first.rows, fresh.rows, 2, 1, 1));
    free_results(&first);
    free_results(&fresh);
}

static void fresh_runs_can_overturn_a_choice(void **state)
{
    (void)state;
    results first = time_model((model){0.05, 0, 16, 0.01, 1});
    results scaling = time_model((model){0.05, 0, 64, 0.01, 1});
    results spiky = time_model((model){0.05, 0, 16, 0.01, 3});
    size_t count = first.row_count;
    size_t chosen = choose_threads(first.rows, count, NAN);
    for (size_t i = 0; i < count; i++) {
        uint32_t threads = first.rows[i].threads;
        assert_int_equal(is_rival(first.rows, count, chosen, i),
                         threads == 1 || (threads >= 12 && threads <= 24));
        if (!is_rival(first.rows, count, chosen, i))
            clear_repetitions(&scaling.rows[i]);
    }
    assert_true(is_confirmed(first.rows, first.rows, count, chosen, NAN));
    assert_false(is_confirmed(first.rows, scaling.rows, count, chosen, NAN));
    assert_true(is_confirmed(first.rows, first.rows, count, chosen, 12));
    assert_false(is_confirmed(first.rows, spiky.rows, count, chosen, 12));
    free_results(&first);
    free_results(&scaling);
    free_results(&spiky);
}

static void the_projection_starts_past_what_was_measured(void **state)
{
    (void)state;
    tuning choice = recommend((model){0.1, 0, 64, 0.01, 1}, NAN);
    assert_int_equal(choice.projection_count, 2);
    assert_int_equal(choice.projections[0].threads, 128);
    assert_close(choice.projections[0].speedup, 9.343, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_stay_within_the_cores),
        cmocka_unit_test(the_fewest_within_noise_is_chosen),
        cmocka_unit_test(reasons_follow_from_the_figures),
        cmocka_unit_test(a_few_stalled_repetitions_count),
        cmocka_unit_test(a_budget_is_judged_by_p99),
        cmocka_unit_test(threads_that_gain_nothing_do_not_meet_a_budget_by_luck),
        cmocka_unit_test(a_tail_worse_than_one_threads_confirms_nothing),
        cmocka_unit_test(fresh_runs_can_overturn_a_choice),
        cmocka_unit_test(the_projection_starts_past_what_was_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
