#include "bench/decide/paired.h"

#include "bench/results/statistics.h"
#include "support/machine.h"

#include <assert.h>
#include <float.h>
#include <math.h>

// The risk of a wrong interval is shared between all the early looks together and the last. The last gets
// most, since a run that goes on so long needs its sharpness.
#define EARLY_RISK 0.002
#define LAST_RISK (1 - PAIRED_CONFIDENCE - EARLY_RISK)

// Only the lower end of the usual frame's interval decides anything, so that end has most of the risk.
#define USUAL_LOW_SHARE 0.9

// An interval this wide says nothing, and a results file can still hold it.
#define WIDEST_MARGIN 20.0

enum {
    FEWEST_ROUNDS = 3
};

paired_round summarise_round(const repetition *now, const repetition *before)
{
    assert(now->frame_count == before->frame_count);
    size_t count = now->frame_count;
    double *changes = allocate(count, sizeof *changes);
    for (size_t i = 0; i < count; i++)
        changes[i] = log(now->frame_ms[i] / before->frame_ms[i]);
    sort_values(changes, count);
    paired_round round = {{log(now->figures.mean_ms), median_of(changes, count), log(p99_of(now))},
                          {log(before->figures.mean_ms), 0, log(p99_of(before))}};
    free(changes);
    return round;
}

void add_round(paired_rounds *rounds, const paired_round *added)
{
    rounds->count++;
    for (paired_figure figure = 0; figure < PAIRED_FIGURE_COUNT; figure++) {
        struct paired_sums *sums = &rounds->sums[figure];
        double change = added->now[figure] - added->before[figure];
        sums->before += added->before[figure];
        sums->change += change;
        sums->change_squared += change * change;
    }
}

// For one end of an interval, which at the last look has `share` of the risk.
static double critical_t_at(uint32_t rounds, bool is_last, double share)
{
    return is_last ? critical_t(rounds - 1, 2 * share * LAST_RISK)
                   : critical_t_at_any_look(rounds, EARLY_RISK);
}

time_change change_over(const paired_rounds *rounds, paired_figure figure, bool is_last)
{
    assert(rounds->count >= 2);
    const struct paired_sums *sums = &rounds->sums[figure];
    double count = rounds->count, change = sums->change / count;
    double variance = fmax(sums->change_squared - count * change * change, DBL_EPSILON) / (count - 1);
    double error = sqrt(variance / count);
    double low_share = figure == PAIRED_USUAL ? USUAL_LOW_SHARE : 0.5;
    double below = fmin(error * critical_t_at(rounds->count, is_last, low_share), WIDEST_MARGIN);
    double above = fmin(error * critical_t_at(rounds->count, is_last, 1 - low_share), WIDEST_MARGIN);
    double before_ms = figure == PAIRED_USUAL ? NAN : exp(sums->before / count);
    return (time_change){before_ms, before_ms * exp(change), expm1(change), expm1(change - below),
                         expm1(change + above)};
}

static bool is_gain_past(double fraction, double limit)
{
    return (1 + fraction) * (1 + limit) < 1;
}

// The usual frame is sharper than the mean, but blind to what happens in a few frames. So it can show that a
// build is slower, if the mean points the same way, and only the mean can show that it is not.
static verdict verdict_on(time_change mean, time_change usual, double limit)
{
    if (mean.low > limit || (usual.low > limit && mean.change > limit))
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

// How far past the limit a change must be for an interval as wide as this one to clear it.
static double gap_to_clear(time_change found, double limit)
{
    return (1 + limit) * ((1 + found.change) / (1 + found.low) - 1);
}

judgement judge_rounds(const paired_rounds *rounds, double limit, bool is_last)
{
    judgement found = blank_judgement();
    found.rounds = rounds->count;
    found.mean = change_over(rounds, PAIRED_MEAN, is_last);
    found.usual = change_over(rounds, PAIRED_USUAL, is_last);
    found.p99 = change_over(rounds, PAIRED_P99, is_last);
    found.detectable = limit + fmin(gap_to_clear(found.mean, limit), gap_to_clear(found.usual, limit));
    found.verdict = verdict_on(found.mean, found.usual, limit);
    if (found.verdict == VERDICT_INCONCLUSIVE)
        set_remark(&found, "the interval spans the limit");
    else if (found.verdict == VERDICT_SLOWER && found.mean.low <= limit)
        set_remark(&found, "by the usual frame");
    else if (may_hide_gain(found.mean, limit))
        set_remark(&found, "not slower, and may be faster");
    return found;
}

static bool compare_row(session *run, size_t index, double seconds_allowed, problem *why)
{
    result_row *now = &run->results.rows[index];
    result_row *before = now + 1;
    double limit = run->results.comparison.max_regression;
    double deadline = seconds_now() + seconds_allowed;
    paired_rounds rounds = {0};
    for (bool done = false; !done;) {
        if (!measure_round(run, index, why))
            return false;
        paired_round played =
            summarise_round(&now->repetitions[rounds.count], &before->repetitions[rounds.count]);
        add_round(&rounds, &played);
        if (rounds.count < FEWEST_ROUNDS)
            continue;
        bool is_last = seconds_now() > deadline || rounds.count == MAX_REPETITIONS;
        now->judgement = judge_rounds(&rounds, limit, is_last);
        bool is_plain =
            now->judgement.verdict != VERDICT_INCONCLUSIVE && !may_hide_gain(now->judgement.mean, limit);
        done = is_last || (is_plain && rounds.count >= run->trials.items[index].repetitions);
    }
    summarise_row(now);
    summarise_row(before);
    now->judgement.events_agree = !events_differ(now, before) && !now->disagrees;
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
