#include "bench/decide/baseline.h"

#include "bench/results/statistics.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

#define SIGNIFICANCE 0.05

// Enough for the U test against a baseline of two repetitions. A baseline of one would need forty.
enum {
    MOST_EXTRA_REPETITIONS = 8
};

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

// A row's repetitions' means, ascending.
typedef struct sample {
    double *ms;
    size_t count;
} sample;

// A baseline edited to set a target may give it in the repetitions or in their mean. The stricter holds.
static sample sample_baseline(const result_row *row)
{
    sample taken = {sorted_means(row), row->repetition_count};
    for (size_t i = 0; i < taken.count; i++)
        taken.ms[i] *= fmin(1, row->stated_mean_ms / row->summary.figures.mean_ms);
    return taken;
}

// On one thread, wall time beyond the CPU time went to other processes.
static sample sample_undisturbed(const result_row *row)
{
    sample taken = {means_of(row), row->repetition_count};
    for (size_t i = 0; row->threads_used == 1 && i < taken.count; i++)
        if (row->repetitions[i].figures.cpu_ms > 0)
            taken.ms[i] = fmin(taken.ms[i], row->repetitions[i].figures.cpu_ms);
    sort_values(taken.ms, taken.count);
    return taken;
}

static bool clearly_exceeds(sample larger, sample smaller, double limit)
{
    return 2 * chance_of_exceeding(larger.ms, larger.count, smaller.ms, smaller.count, 1 + limit) <
           SIGNIFICANCE;
}

// Whether the U test could tell any two runs with these numbers of repetitions apart.
static bool can_be_significant(size_t count, size_t other_count)
{
    return 2 * least_chance(count, other_count) < SIGNIFICANCE;
}

// Null if the verdict is plain.
static const char *find_caveat(const result_row *row, sample now, sample before, double ratio, double limit)
{
    if (!can_be_significant(now.count, before.count))
        return "too few repetitions: give both runs 4 or more";
    if (ratio <= 1 + limit)
        return ratio * (1 + limit) >= 1 || clearly_exceeds(before, now, limit) ? NULL : "within the noise";
    if (!clearly_exceeds(now, before, limit))
        return "within the noise";
    sample undisturbed = sample_undisturbed(row);
    bool still_slower = clearly_exceeds(undisturbed, before, limit);
    free(undisturbed.ms);
    return still_slower ? NULL : "other processes took the time";
}

judgement judge_row(const result_row *now, const result_row *before, double limit)
{
    judgement found = blank_judgement();
    found.mean.now_ms = now->summary.median_ms;
    if (!rows_match(now, before)) {
        set_remark(&found, before ? "other contents, frames or seed" : "not in the baseline");
        return found;
    }
    sample new_means = {sorted_means(now), now->repetition_count};
    sample old_means = sample_baseline(before);
    found.events_agree = before->input_digest == 0 || before->events.checksum == now->events.checksum;
    found.mean = change_between(median_of(old_means.ms, old_means.count), now->summary.median_ms);
    found.p99 = change_between(before->summary.p99_ms, now->summary.p99_ms);
    if (can_be_significant(new_means.count, old_means.count))
        found.detectable = limit + hypot(now->summary.interval_ms / now->summary.figures.mean_ms,
                                         before->summary.interval_ms / before->summary.figures.mean_ms);

    double ratio = 1 + found.mean.change;
    const char *caveat = find_caveat(now, new_means, old_means, ratio, limit);
    set_remark(&found, caveat ? caveat : "");
    if (caveat)
        found.verdict = VERDICT_INCONCLUSIVE;
    else if (ratio > 1 + limit)
        found.verdict = VERDICT_SLOWER;
    else
        found.verdict = ratio * (1 + limit) < 1 ? VERDICT_FASTER : VERDICT_UNCHANGED;
    free(new_means.ms);
    free(old_means.ms);
    return found;
}

uint32_t repetitions_to_confirm(const result_row *now, const result_row *before, double limit)
{
    judgement found = judge_row(now, before, limit);
    size_t count = now->repetition_count;
    if (found.verdict == VERDICT_SLOWER)
        return (uint32_t)count;
    if (!(found.mean.change > limit) || can_be_significant(count, before->repetition_count))
        return 0;
    while (!can_be_significant(count, before->repetition_count))
        if (++count > MOST_EXTRA_REPETITIONS)
            return 0;
    return (uint32_t)count;
}

judgement judge_again(const result_row *fresh, const result_row *before, double limit)
{
    judgement found = judge_row(fresh, before, limit);
    if (found.verdict == VERDICT_SLOWER) {
        set_remark(&found, "confirmed on fresh runs");
    } else {
        found.verdict = VERDICT_INCONCLUSIVE;
        set_remark(&found, "slower at first, but not on fresh runs");
    }
    return found;
}

// A burst of noise can make any row look slower once, so such rows are measured a second time.
bool compare_with_baseline(session *run, const results *baseline, problem *why)
{
    results *all = &run->results;
    double limit = all->comparison.max_regression;
    uint32_t *again = allocate(all->row_count, sizeof *again);
    for (size_t i = 0; i < all->row_count; i++)
        again[i] = repetitions_to_confirm(&all->rows[i], find_row(baseline, all->rows[i].name), limit);
    results fresh;
    bool ok = measure_again(run, again, &fresh, why);
    for (size_t i = 0; ok && i < all->row_count; i++) {
        result_row *row = &all->rows[i];
        const result_row *before = find_row(baseline, row->name);
        row->judged = true;
        row->judgement =
            again[i] ? judge_again(&fresh.rows[i], before, limit) : judge_row(row, before, limit);
    }
    free_results(&fresh);
    free(again);
    return ok;
}
