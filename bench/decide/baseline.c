#include "bench/decide/baseline.h"

#include "bench/results/statistics.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

#define SIGNIFICANCE (1 - BASELINE_CONFIDENCE)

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

// A row's repetitions' means.
typedef struct sample {
    double *ms;
    size_t count;
} sample;

// A baseline edited to set a target may give it in the repetitions or in their mean. The stricter holds.
static sample sample_wall_times(const result_row *row)
{
    sample taken = {means_of(row), row->repetition_count};
    for (size_t i = 0; i < taken.count; i++)
        taken.ms[i] *= fmin(1, row->stated_mean_ms / row->summary.figures.mean_ms);
    return taken;
}

// On one thread, wall time beyond the CPU time went to other processes.
static sample sample_own_times(const result_row *row)
{
    sample taken = sample_wall_times(row);
    for (size_t i = 0; i < taken.count; i++)
        if (row->repetitions[i].figures.cpu_ms > 0)
            taken.ms[i] = fmin(taken.ms[i], row->repetitions[i].figures.cpu_ms);
    return taken;
}

static bool clearly_exceeds(sample larger, sample smaller, double scale)
{
    return 2 * chance_of_exceeding(larger.ms, larger.count, smaller.ms, smaller.count, scale) < SIGNIFICANCE;
}

// Whether the U test could tell any two runs with these numbers of repetitions apart.
static bool can_be_significant(size_t count, size_t other_count)
{
    return 2 * least_chance(count, other_count) < SIGNIFICANCE;
}

// Each verdict but one needs a test to pass. To be unchanged, a row must be shown to be within the limit.
static verdict verdict_on(sample now, sample before, double limit)
{
    if (clearly_exceeds(now, before, 1 + limit))
        return VERDICT_SLOWER;
    if (clearly_exceeds(before, now, 1 + limit))
        return VERDICT_FASTER;
    return clearly_exceeds(before, now, 1 / (1 + limit)) ? VERDICT_UNCHANGED : VERDICT_INCONCLUSIVE;
}

// Frees the samples.
static judgement judge_samples(sample now, sample before, double limit)
{
    judgement found = blank_judgement();
    sort_values(now.ms, now.count);
    sort_values(before.ms, before.count);
    found.mean = change_between(median_of(before.ms, before.count), median_of(now.ms, now.count));
    found.verdict = verdict_on(now, before, limit);
    if (!can_be_significant(now.count, before.count))
        set_remark(&found, "too few repetitions: give both runs 4 or more");
    else if (found.verdict == VERDICT_INCONCLUSIVE)
        set_remark(&found, "within the noise");
    else if (found.verdict == VERDICT_UNCHANGED && (1 + found.mean.change) * (1 + limit) < 1)
        set_remark(&found, "not slower, and may be faster");
    free(now.ms);
    free(before.ms);
    return found;
}

// Wall time is what a user waits for, but a change in it may be another process's doing. A baseline whose
// wall time is longer than its own is taken for a target, unless its machine was busy.
static judgement weigh_own_times(judgement wall, judgement own, bool baseline_was_busy)
{
    if (own.verdict == wall.verdict)
        return wall;
    if (own.verdict == VERDICT_SLOWER && (wall.verdict == VERDICT_INCONCLUSIVE || baseline_was_busy)) {
        set_remark(&own, "by CPU time");
        return own;
    }
    if (wall.verdict == VERDICT_SLOWER || (wall.verdict == VERDICT_FASTER && baseline_was_busy)) {
        wall.verdict = VERDICT_INCONCLUSIVE;
        set_remark(&wall, "other processes took the time");
    }
    return wall;
}

judgement judge_row(const result_row *now, const result_row *before, const comparison *terms)
{
    if (!rows_match(now, before)) {
        judgement unmatched = blank_judgement();
        unmatched.mean.now_ms = now->summary.median_ms;
        set_remark(&unmatched, before ? "other contents, frames or seed" : "not in the baseline");
        return unmatched;
    }
    double limit = terms->max_regression;
    judgement found = judge_samples(sample_wall_times(now), sample_wall_times(before), limit);
    if (now->threads_used == 1 && before->threads_used <= 1)
        found = weigh_own_times(found, judge_samples(sample_own_times(now), sample_own_times(before), limit),
                                was_busy(terms->baseline_load));
    found.events_agree = !events_differ(now, before);
    found.p99 = change_between(before->summary.p99_ms, now->summary.p99_ms);
    if (can_be_significant(now->repetition_count, before->repetition_count))
        found.detectable = limit + hypot(now->summary.interval_ms / now->summary.figures.mean_ms,
                                         before->summary.interval_ms / before->summary.figures.mean_ms);
    return found;
}

uint32_t repetitions_to_confirm(const result_row *now, const result_row *before, const comparison *terms)
{
    judgement found = judge_row(now, before, terms);
    size_t count = now->repetition_count;
    if (found.verdict == VERDICT_SLOWER)
        return (uint32_t)count;
    if (!(found.mean.change > terms->max_regression) || can_be_significant(count, before->repetition_count))
        return 0;
    while (!can_be_significant(count, before->repetition_count))
        if (++count > MOST_EXTRA_REPETITIONS)
            return 0;
    return (uint32_t)count;
}

judgement judge_again(const result_row *fresh, const result_row *before, const comparison *terms)
{
    judgement found = judge_row(fresh, before, terms);
    if (found.verdict == VERDICT_SLOWER) {
        set_remark(&found, "confirmed on fresh runs");
    } else {
        found.verdict = VERDICT_INCONCLUSIVE;
        set_remark(&found, "slower at first, but not on fresh runs");
    }
    return found;
}

comparison baseline_terms(const results *baseline, const char *name, double limit)
{
    comparison terms = {.max_regression = limit,
                        .confidence = BASELINE_CONFIDENCE,
                        .baseline_load = baseline->machine.other_load};
    set_label(terms.against, name);
    set_label(terms.baseline_cpu, baseline->machine.cpu);
    return terms;
}

static void add_absent_row(results *now, const result_row *before)
{
    result_row absent = *before;
    absent.repetitions = NULL;
    absent.repetition_count = absent.repetition_capacity = 0;
    absent.judged = true;
    absent.judgement = absence_of(before->summary.median_ms);
    array_push(&now->absent, absent);
}

// The baseline's one row that differs from this in its options alone, and that no row has the name of. Null
// if there is none, or more.
static const result_row *find_variant(const results *now, const results *baseline, const result_row *row)
{
    const result_row *found = NULL;
    for (const result_row *other = baseline->rows; other < baseline->rows + baseline->row_count; other++) {
        if (other->threads != row->threads || strcmp(other->input, row->input) != 0 ||
            strcmp(other->engine, row->engine) != 0 || strcmp(other->task, row->task) != 0 ||
            strcmp(other->moves, row->moves) != 0 || find_row(now, other->name))
            continue;
        if (found)
            return NULL;
        found = other;
    }
    return found;
}

static void remark_on_options(judgement *found, const result_row *before)
{
    char *remark = format_text("against %s%s%s", *before->options ? before->options : "the default options",
                               *found->remark ? "; " : "", found->remark);
    set_remark(found, remark);
    free(remark);
}

bool judge_stored_rows(results *now, const results *baseline)
{
    bool *is_met = allocate(baseline->row_count, sizeof *is_met);
    for (result_row *row = now->rows; row < now->rows + now->row_count; row++) {
        const result_row *namesake = find_row(baseline, row->name);
        const result_row *before = namesake ? namesake : find_variant(now, baseline, row);
        row->judged = true;
        row->judgement = judge_row(row, before, &now->comparison);
        if (before && !namesake)
            remark_on_options(&row->judgement, before);
        if (before)
            is_met[before - baseline->rows] = true;
    }
    for (size_t i = 0; i < baseline->row_count; i++)
        if (!is_met[i])
            add_absent_row(now, &baseline->rows[i]);
    free(is_met);
    return now->absent.count < baseline->row_count;
}

// A burst of noise can make any row look slower once, so such rows are measured a second time.
bool compare_with_baseline(session *run, const results *baseline, problem *why)
{
    results *all = &run->results;
    const comparison *terms = &all->comparison;
    uint32_t *again = allocate(all->row_count, sizeof *again);
    for (size_t i = 0; i < all->row_count; i++)
        again[i] = repetitions_to_confirm(&all->rows[i], find_row(baseline, all->rows[i].name), terms);
    results fresh;
    bool ok = measure_again(run, again, &fresh, why);
    for (size_t i = 0; ok && i < all->row_count; i++) {
        result_row *row = &all->rows[i];
        const result_row *before = find_row(baseline, row->name);
        row->judged = true;
        row->judgement =
            again[i] ? judge_again(&fresh.rows[i], before, terms) : judge_row(row, before, terms);
    }
    for (size_t i = 0; i < baseline->row_count; i++)
        if (!find_row(all, baseline->rows[i].name))
            add_absent_row(all, &baseline->rows[i]);
    free_results(&fresh);
    free(again);
    return ok;
}
