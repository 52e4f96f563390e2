#include "bench/decide/baseline.h"

#include "bench/results/statistics.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

#define SIGNIFICANCE 0.05

// The calibration load is only a stand-in for an engine, so it may excuse no more than this factor.
#define MOST_DRIFT 2.0

// The repetitions that a baseline of two needs beside it. One of one would need forty.
enum {
    MOST_EXTRA_REPETITIONS = 8
};

const char *const verdict_names[VERDICT_SLOWER + 1] = {"no match", "inconclusive", "unchanged", "faster",
                                                       "slower"};

const result_row *find_row(const results *baseline, const char *name)
{
    for (size_t i = 0; i < baseline->row_count; i++)
        if (strcmp(baseline->rows[i].name, name) == 0)
            return &baseline->rows[i];
    return NULL;
}

bool rows_match(const result_row *now, const result_row *before)
{
    return before && (before->input_digest == 0 || before->input_digest == now->input_digest);
}

static double median_speed(const result_row *row)
{
    if (!(row->summary.figures.machine_speed > 0))
        return NAN;
    double *speeds = allocate(row->repetition_count, sizeof *speeds);
    for (size_t i = 0; i < row->repetition_count; i++)
        speeds[i] = row->repetitions[i].figures.machine_speed;
    sort_values(speeds, row->repetition_count);
    double median = median_of(speeds, row->repetition_count);
    free(speeds);
    return median;
}

static double drift_between(const result_row *now, const result_row *before)
{
    double drift = median_speed(before) / median_speed(now);
    return isnan(drift) ? 1 : fmin(fmax(drift, 1 / MOST_DRIFT), MOST_DRIFT);
}

// A baseline edited to set a target may give it in the repetitions or in their mean. The stricter holds.
static double *baseline_means(const result_row *before)
{
    double *means = sorted_means(before);
    double stated = before->stated_mean_ms / before->summary.figures.mean_ms;
    for (size_t i = 0; stated < 0.999 && i < before->repetition_count; i++)
        means[i] *= stated;
    return means;
}

bool can_be_significant(size_t count, size_t other_count)
{
    return 2 * least_chance(count, other_count) < SIGNIFICANCE;
}

static uint32_t repetitions_to_confirm(size_t count, size_t baseline_count)
{
    while (!can_be_significant(count, baseline_count))
        if (++count > MOST_EXTRA_REPETITIONS)
            return 0;
    return (uint32_t)count;
}

// A change must pass the limit both as measured and with the drift taken out.
static void test_change(judgement *found, const double *now, size_t count, const double *before,
                        size_t before_count, double limit)
{
    double ratio = found->now_ms / found->before_ms;
    double slow_from = (1 + limit) * fmax(1, found->drift);
    double fast_from = fmin(1, found->drift) / (1 + limit);
    if (ratio > slow_from)
        found->p = fmin(1, 2 * chance_of_exceeding(now, count, before, before_count, slow_from));
    else if (ratio < fast_from)
        found->p = fmin(1, 2 * chance_of_exceeding(before, before_count, now, count, 1 / fast_from));

    bool enough = can_be_significant(count, before_count);
    double adjusted = ratio / found->drift;
    if (!enough)
        found->remark = "too few repetitions";
    else if (found->p < SIGNIFICANCE)
        found->verdict = ratio > 1 ? VERDICT_SLOWER : VERDICT_FASTER;
    else if (!isnan(found->p))
        found->remark = "within the noise";
    else if (adjusted > 1 + limit || adjusted < 1 / (1 + limit))
        found->remark = "the machine drifted";
    else
        found->verdict = VERDICT_UNCHANGED;

    if (found->verdict == VERDICT_SLOWER || (!enough && ratio > slow_from))
        found->repetitions_to_confirm = repetitions_to_confirm(count, before_count);
}

judgement judge_row(const result_row *now, const result_row *before, double limit)
{
    judgement found = {VERDICT_UNMATCHED, "", NAN, now->summary.median_ms, NAN, NAN, 0};
    if (!rows_match(now, before)) {
        found.remark = before ? "other contents, frames or seed" : "not in the baseline";
        return found;
    }
    double *now_means = sorted_means(now);
    double *before_means = baseline_means(before);
    found.verdict = VERDICT_INCONCLUSIVE;
    found.before_ms = median_of(before_means, before->repetition_count);
    found.drift = drift_between(now, before);
    test_change(&found, now_means, now->repetition_count, before_means, before->repetition_count, limit);
    free(now_means);
    free(before_means);
    return found;
}

judgement judge_again(const result_row *fresh, const result_row *before, double limit)
{
    judgement found = judge_row(fresh, before, limit);
    if (found.verdict == VERDICT_SLOWER) {
        found.remark = "confirmed on fresh runs";
    } else {
        found.verdict = VERDICT_INCONCLUSIVE;
        found.remark = "slower at first, but not on fresh runs";
    }
    return found;
}
