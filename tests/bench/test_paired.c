// The verdict on two builds, from made-up rounds.
#include "samples.h"

#include "bench/decide/paired.h"
#include "bench/present/verdicts.h"
#include "bench/results/statistics.h"
#include "bench/workloads/hashing.h"

enum {
    FRAMES = 100,
    POOLED_ROUNDS = 2000,
    MOST_LOOKS = 1000,
    TRIALS = 2000
};

#define LIMIT 0.05

static uint64_t random_state;

// Above 0, and at most 1.
static double uniform(void)
{
    return (double)((splitmix(random_state += SPLITMIX_GAMMA) >> 11) + 1) * 0x1p-53;
}

static double normal(void)
{
    double radius = sqrt(-2 * log(uniform()));
    return radius * cos(2 * M_PI * uniform());
}

// What disturbs one side alone. The first two are standard deviations, as fractions.
typedef struct noise {
    double of_world, of_frame;
    double stalls; // the share of frames that take up to thirty times as long
} noise;

typedef struct made_up_side {
    double frame_ms[FRAMES];
} made_up_side;

// `machine` is how long an undisturbed frame takes just now.
static made_up_side play_side(double machine, noise own)
{
    made_up_side side;
    double world = exp(own.of_world * normal());
    for (size_t i = 0; i < FRAMES; i++) {
        side.frame_ms[i] = machine * world * exp(own.of_frame * normal());
        if (uniform() <= own.stalls)
            side.frame_ms[i] *= 1 + 30 * uniform();
    }
    return side;
}

// The new build takes `ratio` times as long, and `spike` times that in its first two frames.
static paired_round round_of(made_up_side now, made_up_side before, double ratio, double spike)
{
    for (size_t i = 0; i < FRAMES; i++)
        now.frame_ms[i] *= i < 2 ? ratio * spike : ratio;
    repetition sides[] = {{.frame_ms = now.frame_ms, .frame_count = FRAMES},
                          {.frame_ms = before.frame_ms, .frame_count = FRAMES}};
    for (size_t i = 0; i < 2; i++)
        sides[i].figures.mean_ms = mean_of(sides[i].frame_ms, FRAMES);
    return summarise_round(&sides[0], &sides[1]);
}

// The machine's speed changes by up to half from round to round.
static judgement judge_nine_rounds(double ratio, double spike, noise own)
{
    paired_rounds rounds = {0};
    while (rounds.count < 9) {
        double machine = 0.5 + uniform();
        made_up_side now = play_side(machine, own);
        paired_round played = round_of(now, play_side(machine, own), ratio, spike);
        add_round(&rounds, &played);
    }
    return judge_rounds(&rounds, LIMIT, false);
}

static const noise slight = {.of_world = 0.002};

static void shared_noise_cancels(void **state)
{
    (void)state;
    assert_int_equal(judge_nine_rounds(1.00, 1, slight).verdict, VERDICT_UNCHANGED);
    assert_int_equal(judge_nine_rounds(1.03, 1, slight).verdict, VERDICT_UNCHANGED);
    assert_int_equal(judge_nine_rounds(1.07, 1, slight).verdict, VERDICT_SLOWER);
    assert_int_equal(judge_nine_rounds(0.90, 1, slight).verdict, VERDICT_FASTER);
}

static bool misses(const paired_rounds *rounds, paired_figure figure, bool is_last)
{
    time_change found = change_over(rounds, figure, is_last);
    return found.low > LIMIT || found.high < LIMIT;
}

// Each round of the pool has a twin with the sides' luck swapped, so its true change is exactly the limit. A
// trial misses if any look does, up to a last one.
static void expect_coverage(noise own)
{
    static const uint32_t last_looks[] = {3, 10, 30, 100, MOST_LOOKS};
    static paired_round pool[POOLED_ROUNDS];
    for (size_t i = 0; i < POOLED_ROUNDS; i += 2) {
        double machine = 0.5 + uniform();
        made_up_side first = play_side(machine, own);
        made_up_side second = play_side(machine, own);
        pool[i] = round_of(first, second, 1 + LIMIT, 1);
        pool[i + 1] = round_of(second, first, 1 + LIMIT, 1);
    }
    for (paired_figure figure = 0; figure < PAIRED_FIGURE_COUNT; figure++) {
        int missed[COUNT_OF(last_looks)] = {0};
        for (int attempt = 0; attempt < TRIALS; attempt++) {
            paired_rounds rounds = {0};
            bool has_missed = false;
            for (size_t last = 0; last < COUNT_OF(last_looks);) {
                add_round(&rounds, &pool[splitmix(random_state += SPLITMIX_GAMMA) % POOLED_ROUNDS]);
                if (rounds.count == last_looks[last])
                    missed[last++] += has_missed || misses(&rounds, figure, true);
                has_missed |= rounds.count >= 3 && misses(&rounds, figure, false);
            }
        }
        for (size_t last = 0; last < COUNT_OF(last_looks); last++)
            assert_in_range(missed[last], 0, TRIALS * 15 / 1000);
        // Intervals that never miss would be too wide to be of use.
        assert_true(missed[COUNT_OF(last_looks) - 1] > 0);
    }
}

static void intervals_hold_however_often_they_are_looked_at(void **state)
{
    (void)state;
    expect_coverage((noise){.of_world = 0.03, .of_frame = 0.1});
    expect_coverage((noise){.of_world = 0.01, .of_frame = 0.1, .stalls = 0.005});
}

static void the_usual_frame_sees_through_stalls(void **state)
{
    (void)state;
    int by_usual_frame = 0;
    for (int i = 0; i < 100; i++) {
        judgement found = judge_nine_rounds(1.3, 1, (noise){.of_frame = 0.05, .stalls = 0.02});
        by_usual_frame += found.verdict == VERDICT_SLOWER && strcmp(found.remark, "by the usual frame") == 0;
    }
    assert_in_range(by_usual_frame, 80, 100);
}

static void a_change_in_a_few_frames_counts(void **state)
{
    (void)state;
    judgement found = judge_nine_rounds(1, 6, slight);
    assert_int_equal(found.verdict, VERDICT_SLOWER);
    assert_true(found.usual.high < LIMIT);

    found = judge_nine_rounds(1, 2, slight);
    assert_int_equal(found.verdict, VERDICT_UNCHANGED);
    assert_true(found.p99.low > 0.9 && found.p99.high < 1.1);
}

static void spreading_a_spike_over_every_frame_is_no_slowdown(void **state)
{
    (void)state;
    paired_rounds rounds = {0};
    while (rounds.count < 9) {
        made_up_side before = play_side(1, slight);
        before.frame_ms[50] *= 40;
        paired_round played = round_of(play_side(1, slight), before, 1.1, 1);
        add_round(&rounds, &played);
    }
    judgement found = judge_rounds(&rounds, LIMIT, false);
    assert_true(found.usual.low > LIMIT);
    assert_int_equal(found.verdict, VERDICT_FASTER);
}

static void an_inconclusive_row_says_what_it_could_detect(void **state)
{
    (void)state;
    results all = {.compared = true, .comparison = {.paired = true}};
    result_row *row = add_sample_row(&all, "overlap", 1, 9, 10, 0, 1);
    row->judged = true;
    row->judgement = judge_nine_rounds(1.05, 1, (noise){.of_world = 0.1});
    assert_true(row->judgement.detectable > 0.15);
    capture report;
    assert_int_equal(report_verdicts(begin_capture(&report), &all), 1U << VERDICT_INCONCLUSIVE);
    assert_contains(end_capture(&report), "could have detected a slowdown of about");
    assert_contains(report.text, "--time-limit");
    free(report.text);
    free_results(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_noise_cancels),
        cmocka_unit_test(intervals_hold_however_often_they_are_looked_at),
        cmocka_unit_test(the_usual_frame_sees_through_stalls),
        cmocka_unit_test(a_change_in_a_few_frames_counts),
        cmocka_unit_test(spreading_a_spike_over_every_frame_is_no_slowdown),
        cmocka_unit_test(an_inconclusive_row_says_what_it_could_detect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
