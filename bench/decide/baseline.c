#include "bench/decide/baseline.h"

#include "bench/results/statistics.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

#define SIGNIFICANCE 0.05

// The calibration load is only a stand-in for an engine, so it may excuse no more than this factor.
#define MOST_DRIFT 3.0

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

// A row's repetitions' means, ascending.
typedef struct sample {
    double *ms;
    size_t count;
} sample;

// Each mean is times `scale`, and as it would have been on a machine of that speed, unless that is NaN.
static sample take_sample(const result_row *row, double scale, double speed)
{
    sample taken = {allocate(row->repetition_count, sizeof(double)), row->repetition_count};
    for (size_t i = 0; i < taken.count; i++) {
        const figures *measured = &row->repetitions[i].figures;
        double drift = speed / measured->machine_speed;
        drift = isnan(drift) ? 1 : fmin(fmax(drift, 1 / MOST_DRIFT), MOST_DRIFT);
        taken.ms[i] = scale * measured->mean_ms / drift;
    }
    sort_values(taken.ms, taken.count);
    return taken;
}

typedef struct change {
    double before_ms, ratio; // of medians
    double p;                // NaN if the ratio is within the limit
} change;

static change measure_change(const result_row *now_row, const result_row *before_row, double speed,
                             double limit)
{
    // A baseline edited to set a target may give it in the repetitions or in their mean. The stricter holds.
    double target = fmin(1, before_row->stated_mean_ms / before_row->summary.figures.mean_ms);
    sample now = take_sample(now_row, 1, speed);
    sample before = take_sample(before_row, target, speed);
    change found = {.before_ms = median_of(before.ms, before.count), .p = NAN};
    found.ratio = median_of(now.ms, now.count) / found.before_ms;
    if (found.ratio > 1 + limit)
        found.p = fmin(1, 2 * chance_of_exceeding(now.ms, now.count, before.ms, before.count, 1 + limit));
    else if (1 / found.ratio > 1 + limit)
        found.p = fmin(1, 2 * chance_of_exceeding(before.ms, before.count, now.ms, now.count, 1 + limit));
    free(now.ms);
    free(before.ms);
    return found;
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

judgement judge_row(const result_row *now, const result_row *before, double limit)
{
    judgement found = {VERDICT_UNMATCHED, "", NAN, now->summary.median_ms, NAN, NAN, 0};
    if (!rows_match(now, before)) {
        found.remark = before ? "other contents, frames or seed" : "not in the baseline";
        return found;
    }
    // A change must pass the limit both as measured and with the drift taken out.
    change raw = measure_change(now, before, NAN, limit);
    bool same_load = now->threads_used == before->threads_used;
    change steady = measure_change(now, before, same_load ? median_speed(before) : NAN, limit);
    bool within_limit = isnan(raw.p) || isnan(steady.p);
    bool both_changed = !within_limit && (raw.ratio > 1) == (steady.ratio > 1);
    bool enough = can_be_significant(now->repetition_count, before->repetition_count);
    found.verdict = VERDICT_INCONCLUSIVE;
    found.before_ms = raw.before_ms;
    found.drift = raw.ratio / steady.ratio;
    found.p = both_changed ? fmax(raw.p, steady.p) : NAN;

    if (!enough)
        found.remark = "too few repetitions";
    else if (found.p < SIGNIFICANCE)
        found.verdict = raw.ratio > 1 ? VERDICT_SLOWER : VERDICT_FASTER;
    else if (within_limit && !(steady.p < SIGNIFICANCE))
        found.verdict = VERDICT_UNCHANGED;
    else
        found.remark = fmin(raw.p, steady.p) < SIGNIFICANCE ? "the machine drifted" : "within the noise";

    if (found.verdict == VERDICT_SLOWER || (!enough && both_changed && raw.ratio > 1))
        found.repetitions_to_confirm =
            repetitions_to_confirm(now->repetition_count, before->repetition_count);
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
