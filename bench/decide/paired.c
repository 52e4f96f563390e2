#include "bench/decide/paired.h"

#include "bench/results/statistics.h"
#include "bench/workloads/hashing.h"
#include "support/machine.h"

#include <math.h>

enum {
    FEWEST_ROUNDS = 3,
    RESAMPLES = 1000
};

// The ratio of the means, with Student's interval on the rounds' residuals, new - ratio * old. Noise that
// slowed both sides of a round alike cancels in its residual.
static time_change change_in_mean(const result_row *now, const result_row *before)
{
    size_t rounds = now->repetition_count;
    double *new_ms = means_of(now);
    double *old_ms = means_of(before);
    time_change found = change_between(mean_of(old_ms, rounds), mean_of(new_ms, rounds));
    for (size_t i = 0; i < rounds; i++)
        new_ms[i] = (new_ms[i] - (1 + found.change) * old_ms[i]) / found.before_ms;
    double margin = interval_of(new_ms, rounds, CONFIDENCE_99);
    found.low = fmax(-1, found.change - margin);
    found.high = found.change + margin;
    free(new_ms);
    free(old_ms);
    return found;
}

typedef struct ranked_frame {
    double ms;
    size_t round;
} ranked_frame;

static int slowest_first(const void *first, const void *second)
{
    double a = ((const ranked_frame *)first)->ms;
    double b = ((const ranked_frame *)second)->ms;
    return (a < b) - (a > b);
}

static ranked_frame *rank_frames(const result_row *row)
{
    ARRAY(ranked_frame) frames = {0};
    for (size_t round = 0; round < row->repetition_count; round++)
        for (size_t i = 0; i < row->repetitions[round].frame_count; i++)
            array_push(&frames, (ranked_frame){row->repetitions[round].frame_ms[i], round});
    if (frames.items)
        qsort(frames.items, frames.count, sizeof *frames.items, slowest_first);
    return frames.items;
}

// The p99 of `count` frames, in which those of round i appear `copies[i]` times.
static double resampled_p99(const ranked_frame *frames, size_t count, const uint32_t *copies)
{
    for (size_t passed = 0;; frames++) {
        passed += copies[frames->round];
        if (passed > count / 100)
            return frames->ms;
    }
}

// Efron's percentile bootstrap. Whole rounds are drawn, and the same ones for both sides.
static time_change change_in_p99(const result_row *now, const result_row *before)
{
    size_t rounds = now->repetition_count;
    size_t frames = rounds * now->repetitions->frame_count;
    ranked_frame *new_frames = rank_frames(now);
    ranked_frame *old_frames = rank_frames(before);
    uint32_t *copies = allocate(rounds, sizeof *copies);
    double changes[RESAMPLES];
    uint64_t random = 0;
    for (size_t i = 0; i < RESAMPLES; i++) {
        memset(copies, 0, rounds * sizeof *copies);
        for (size_t drawn = 0; drawn < rounds; drawn++)
            copies[splitmix(random += SPLITMIX_GAMMA) % rounds]++;
        changes[i] =
            resampled_p99(new_frames, frames, copies) / resampled_p99(old_frames, frames, copies) - 1;
    }
    free(copies);
    free(new_frames);
    free(old_frames);

    sort_values(changes, RESAMPLES);
    size_t outside = (size_t)lround(RESAMPLES * (1 - PAIRED_CONFIDENCE) / 2);
    time_change found = change_between(before->summary.p99_ms, now->summary.p99_ms);
    found.low = changes[outside];
    found.high = changes[RESAMPLES - 1 - outside];
    return found;
}

static bool is_gain_past(double fraction, double limit)
{
    return (1 + fraction) * (1 + limit) < 1;
}

static verdict verdict_on(time_change mean, double limit)
{
    if (mean.low > limit)
        return VERDICT_SLOWER;
    if (mean.high > limit)
        return VERDICT_INCONCLUSIVE;
    return mean.high < 0 && is_gain_past(mean.change, limit) ? VERDICT_FASTER : VERDICT_UNCHANGED;
}

// It is not slower, but the interval holds both no change and a gain past the limit.
static bool may_hide_gain(time_change mean, double limit)
{
    return mean.high >= 0 && mean.high <= limit && is_gain_past(mean.low, limit);
}

judgement judge_pair(const result_row *now, const result_row *before, double limit)
{
    judgement found = blank_judgement();
    found.events_agree = same_events(&now->events, &before->events);
    found.rounds = (uint32_t)now->repetition_count;
    found.mean = change_in_mean(now, before);
    found.p99 = change_in_p99(now, before);
    found.detectable = limit + found.mean.high - found.mean.change;
    found.verdict = verdict_on(found.mean, limit);
    if (found.verdict == VERDICT_INCONCLUSIVE)
        set_remark(&found, "the interval spans the limit");
    else if (may_hide_gain(found.mean, limit))
        set_remark(&found, "not slower, and may be faster");
    return found;
}

static bool has_enough_rounds(const result_row *now, const result_row *before, uint32_t wanted, bool late,
                              double limit)
{
    size_t rounds = now->repetition_count;
    if (rounds < FEWEST_ROUNDS || (rounds < wanted && !late))
        return false;
    time_change mean = change_in_mean(now, before);
    return late || rounds == MAX_REPETITIONS ||
           (verdict_on(mean, limit) != VERDICT_INCONCLUSIVE && !may_hide_gain(mean, limit));
}

static bool compare_row(session *run, size_t index, double seconds_allowed, problem *why)
{
    result_row *now = &run->results.rows[index];
    result_row *before = now + 1;
    double limit = run->results.comparison.max_regression;
    double deadline = seconds_now() + seconds_allowed;
    while (!has_enough_rounds(now, before, run->trials.items[index].repetitions, seconds_now() > deadline,
                              limit))
        if (!measure_round(run, index, why))
            return false;
    summarise_row(now);
    summarise_row(before);
    now->judgement = judge_pair(now, before, limit);
    now->judgement.events_agree &= !run->trials.items[index].disagrees;
    now->judged = true;
    return true;
}

bool compare_builds(session *run, double seconds_allowed, problem *why)
{
    for (size_t i = 0; i < run->trials.count; i++)
        if (run->trials.items[i].side == SIDE_NEW && !compare_row(run, i, seconds_allowed, why))
            return false;
    log_progress(run, "", "");
    return true;
}
