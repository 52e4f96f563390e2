// The verdict on two builds, from made-up rounds.
#include "samples.h"

#include "bench/decide/paired.h"
#include "bench/present/verdicts.h"
#include "bench/workloads/hashing.h"

enum {
    ROUNDS = 9,
    TRIALS = 400
};

static uint64_t random_state;

// From -1 to 1.
static double noise(void)
{
    return (double)(splitmix(random_state += SPLITMIX_GAMMA) >> 11) * 0x1p-52 - 1;
}

static void scale_round(result_row *row, size_t round, double factor)
{
    repetition *each = &row->repetitions[round];
    each->figures.mean_ms *= factor;
    for (size_t i = 0; i < each->frame_count; i++)
        each->frame_ms[i] *= factor;
    summarise_row(row);
}

// The machine's speed changes by up to half from round to round, and each side has `own_noise` besides.
static results play_rounds(double ratio, double own_noise, double new_spike)
{
    results all = {.compared = true, .comparison = {.paired = true}};
    add_sample_row(&all, "overlap", 1, ROUNDS, 10 * ratio, 0, new_spike);
    add_sample_row(&all, "old", 1, ROUNDS, 10, 0, 1);
    for (size_t round = 0; round < ROUNDS; round++) {
        double machine = 1 + noise() / 2;
        for (size_t side = 0; side < 2; side++)
            scale_round(&all.rows[side], round, machine * (1 + own_noise * noise()));
    }
    all.rows->judged = true;
    all.rows->judgement = judge_pair(&all.rows[0], &all.rows[1], 0.05);
    return all;
}

static judgement judge_rounds(double ratio, double own_noise, double new_spike)
{
    results all = play_rounds(ratio, own_noise, new_spike);
    judgement found = all.rows->judgement;
    free_results(&all);
    return found;
}

static void shared_noise_cancels(void **state)
{
    (void)state;
    assert_int_equal(judge_rounds(1.00, 0.005, 1).verdict, VERDICT_UNCHANGED);
    assert_int_equal(judge_rounds(1.03, 0.005, 1).verdict, VERDICT_UNCHANGED);
    assert_int_equal(judge_rounds(1.07, 0.005, 1).verdict, VERDICT_SLOWER);
    assert_int_equal(judge_rounds(0.90, 0.005, 1).verdict, VERDICT_FASTER);
}

static void the_interval_holds_the_truth(void **state)
{
    (void)state;
    int outside = 0;
    for (int i = 0; i < TRIALS; i++) {
        time_change mean = judge_rounds(1.05, 0.1, 1).mean;
        outside += mean.low > 0.05 || mean.high < 0.05;
    }
    assert_in_range(outside, 1, TRIALS * 3 / 100);
}

static void a_longer_tail_shows_in_p99_alone(void **state)
{
    (void)state;
    judgement found = judge_rounds(1, 0.005, 4);
    assert_int_equal(found.verdict, VERDICT_UNCHANGED);
    assert_true(found.p99.low > 0.25 && found.p99.low <= found.p99.change &&
                found.p99.change <= found.p99.high);
}

static void an_inconclusive_row_says_what_it_could_detect(void **state)
{
    (void)state;
    results all = play_rounds(1.05, 0.3, 1);
    assert_true(all.rows->judgement.detectable > 0.15);
    capture report;
    assert_int_equal(report_verdicts(begin_capture(&report), &all, NULL), 1U << VERDICT_INCONCLUSIVE);
    assert_contains(end_capture(&report), "could have detected a slowdown of about");
    assert_contains(report.text, "--time-limit");
    free(report.text);
    free_results(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_noise_cancels),
        cmocka_unit_test(the_interval_holds_the_truth),
        cmocka_unit_test(a_longer_tail_shows_in_p99_alone),
        cmocka_unit_test(an_inconclusive_row_says_what_it_could_detect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
