#include "bench/decide/tuning.h"

#include "bench/results/statistics.h"

#include <math.h>

// A mean is as good as the lowest if it is within the first factor of it, or within the second and their
// intervals overlap. The second keeps a noisy run from excusing a plain loss.
#define NEGLIGIBLE_LOSS 1.03
#define MOST_HIDDEN_LOSS 1.15

// A count loses if its p99 is more than this many times another's, however good its mean.
#define LONGEST_TAIL 2.0

// Of the test that one tail is longer than another.
#define SIGNIFICANCE 0.025

enum {
    USUAL_LARGEST_PROJECTION = 64
};

axis thread_counts_to_try(uint32_t cores, uint32_t instances)
{
    // Twice an instance's share of the cores is far enough to show what crowding them costs.
    uint32_t most = instances > 1 ? 2 * ((cores + instances - 1) / instances) : cores;
    most = most < cores ? most : cores;
    most = most < OVL_MAX_THREADS ? most : OVL_MAX_THREADS;
    uint32_t share = cores / instances;
    axis counts = {0};
    for (uint32_t threads = 1; threads <= most; threads++) {
        uint32_t odd_part = threads / (threads & -threads);
        if (most <= 8 || odd_part <= 3 || threads == share || threads == most)
            add_to_axis(&counts, threads);
    }
    return counts;
}

// A row that was not measured again is never the least.
static double mean_ms(const result_row *row)
{
    return row->repetition_count > 0 ? row->summary.figures.mean_ms : INFINITY;
}

static double p99_ms(const result_row *row)
{
    return row->repetition_count > 0 ? row->summary.p99_ms : INFINITY;
}

static size_t least_by(const result_row *rows, size_t count, double (*figure)(const result_row *))
{
    size_t least = 0;
    for (size_t i = 1; i < count; i++)
        if (figure(&rows[i]) < figure(&rows[least]))
            least = i;
    return least;
}

// With one repetition there is no interval, and so no telling.
static bool clearly_slower(const result_row *row, const result_row *other)
{
    return mean_ms(row) - row->summary.interval_ms > mean_ms(other) + other->summary.interval_ms;
}

static bool has_long_tail(const result_row *row, const result_row *other)
{
    return p99_ms(row) > LONGEST_TAIL * p99_ms(other);
}

// The lowest mean among the counts whose tail is not long beside one thread's.
static size_t best_steady(const result_row *rows, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (mean_ms(&rows[i]) < mean_ms(&rows[best]) && !has_long_tail(&rows[i], rows))
            best = i;
    return best;
}

static bool is_as_fast(const result_row *row, const result_row *other)
{
    double loss = mean_ms(row) / mean_ms(other);
    return loss <= NEGLIGIBLE_LOSS || (loss <= MOST_HIDDEN_LOSS && !clearly_slower(row, other));
}

static bool is_good_enough(const result_row *rows, size_t count, size_t index)
{
    const result_row *row = &rows[index];
    const result_row *best = &rows[best_steady(rows, count)];
    return row == best || (!has_long_tail(row, rows) && !has_long_tail(row, best) &&
                           is_as_fast(row, &rows[least_by(rows, count, mean_ms)]));
}

static double *p99_of_each_repetition(const result_row *row)
{
    double *each = allocate(row->repetition_count, sizeof *each);
    for (size_t i = 0; i < row->repetition_count; i++)
        each[i] = p99_of(&row->repetitions[i]);
    return each;
}

// A p99 rests on a few frames, so one stall can set it. A tail is longer only if it is so run after run.
static bool has_clearly_longer_tail(const result_row *row, const result_row *other)
{
    double *own = p99_of_each_repetition(row), *others = p99_of_each_repetition(other);
    double chance =
        chance_of_exceeding(own, row->repetition_count, others, other->repetition_count, NEGLIGIBLE_LOSS);
    free(own);
    free(others);
    return chance < SIGNIFICANCE;
}

// The first whose p99 meets the budget or, if none does, the lowest.
static size_t best_for_budget(const result_row *rows, size_t count, double budget_ms)
{
    for (size_t i = 0; i < count; i++)
        if (p99_ms(&rows[i]) <= budget_ms)
            return i;
    return least_by(rows, count, p99_ms);
}

size_t choose_threads(const result_row *rows, size_t count, double budget_ms)
{
    size_t chosen = 0;
    if (isnan(budget_ms)) {
        while (!is_good_enough(rows, count, chosen))
            chosen++;
        return chosen;
    }
    // More threads must earn their place, by a lower mean or a tail that is really shorter.
    const result_row *best = &rows[best_for_budget(rows, count, budget_ms)];
    while (&rows[chosen] != best &&
           (!is_as_fast(&rows[chosen], best) || has_clearly_longer_tail(&rows[chosen], best)))
        chosen++;
    return chosen;
}

bool is_rival(const result_row *rows, size_t count, size_t chosen, size_t index)
{
    return index == 0 || (index + 1 >= chosen && index <= chosen + 1) ||
           index == least_by(rows, count, mean_ms);
}

bool is_confirmed(const result_row *rows, const result_row *fresh, size_t count, size_t chosen,
                  double budget_ms)
{
    if (isnan(budget_ms))
        return is_good_enough(fresh, count, chosen);
    return choose_threads(fresh, count, budget_ms) == chosen &&
           (p99_ms(&fresh[chosen]) <= budget_ms) == (p99_ms(&rows[chosen]) <= budget_ms);
}

double amdahl_speedup(double serial_fraction, uint32_t threads)
{
    return 1 / (serial_fraction + (1 - serial_fraction) / threads);
}

static double percent_slower(const result_row *row, const result_row *other)
{
    return 100 * (mean_ms(row) / mean_ms(other) - 1);
}

// Says why the fastest count was chosen over every smaller one.
static void explain_fastest(char *reason, const result_row *rows, size_t chosen)
{
    const result_row *row = &rows[chosen];
    const result_row *next = &rows[least_by(rows, chosen, mean_ms)];
    int used = snprintf(reason, LABEL_ROOM, "It has the lowest mean, %.3g ms, and a p99 of %.3g ms. ",
                        mean_ms(row), p99_ms(row));
    char *rest = reason + used;
    size_t room = LABEL_ROOM - (size_t)used;
    if (has_long_tail(next, row) || has_long_tail(next, rows))
        snprintf(rest, room, "The best of fewer, %u, has a p99 of %.3g ms.", next->threads, p99_ms(next));
    else
        snprintf(rest, room, "The best of fewer, %u, is %.0f%% slower, %s.", next->threads,
                 percent_slower(next, row),
                 clearly_slower(next, row)
                     ? "and their intervals are apart"
                     : "which is too much to put down to noise, though it is not proved");
}

static void explain_without_budget(char *reason, const result_row *rows, size_t count, size_t chosen)
{
    const result_row *row = &rows[chosen];
    const result_row *fastest = &rows[least_by(rows, count, mean_ms)];
    if (count == 1)
        snprintf(reason, LABEL_ROOM, "It is the only count that was tried.");
    else if (has_long_tail(fastest, rows))
        snprintf(
            reason, LABEL_ROOM,
            "The lowest mean is on %u threads, but their p99, %.3g ms, is over twice one thread's, %.3g ms.",
            fastest->threads, p99_ms(fastest), p99_ms(rows));
    else if (row != fastest)
        snprintf(reason, LABEL_ROOM,
                 "Its mean, %.3g ms, %s the lowest, %.3g ms on %u threads, so the fewest will do.",
                 mean_ms(row), clearly_slower(row, fastest) ? "is within 3% of" : "cannot be told apart from",
                 mean_ms(fastest), fastest->threads);
    else if (chosen > 0)
        explain_fastest(reason, rows, chosen);
    else
        snprintf(reason, LABEL_ROOM, "It has the lowest mean, %.3g ms, %s.", mean_ms(row),
                 clearly_slower(&rows[1 + least_by(rows + 1, count - 1, mean_ms)], row)
                     ? "and more threads are slower"
                     : "but cannot be told apart from the best of more threads, so the fewest will do");
}

static void explain(tuning *choice, const result_row *rows, size_t count, size_t chosen)
{
    char *reason = choice->reason;
    double p99 = p99_ms(&rows[chosen]);
    const result_row *best = &rows[best_for_budget(rows, count, choice->budget_ms)];
    if (isnan(choice->budget_ms))
        explain_without_budget(reason, rows, count, chosen);
    else if (choice->meets_budget)
        snprintf(reason, LABEL_ROOM, "It is the fewest whose p99, %.3g ms, meets the budget of %g ms.", p99,
                 choice->budget_ms);
    else if (best == &rows[chosen])
        snprintf(reason, LABEL_ROOM, "No count meets the budget of %g ms; this has the lowest p99, %.3g ms.",
                 choice->budget_ms, p99);
    else
        snprintf(
            reason, LABEL_ROOM,
            "No count %smeets the budget of %g ms. This one's p99 is %.3g ms; %u threads gave %.3g ms, but "
            "neither their mean nor their tail is clearly better.",
            p99_ms(best) <= choice->budget_ms ? "reliably " : "", choice->budget_ms, p99, best->threads,
            p99_ms(best));
}

tuning describe_choice(const result_row *rows, size_t count, size_t chosen, double budget_ms,
                       uint32_t instances)
{
    tuning choice = {.recommended_threads = rows[chosen].threads,
                     .instances = instances,
                     .budget_ms = budget_ms,
                     .meets_budget = isnan(budget_ms) || p99_ms(&rows[chosen]) <= budget_ms,
                     .confirmed_mean_ms = NAN,
                     .confirmed_p99_ms = NAN,
                     .serial_fraction = rows[0].summary.figures.serial_fraction};
    explain(&choice, rows, count, chosen);
    uint32_t tried = rows[count - 1].threads;
    for (uint32_t threads = 2; threads <= OVL_MAX_THREADS; threads *= 2)
        if (threads > tried && (threads <= USUAL_LARGEST_PROJECTION || threads <= 4 * tried))
            choice.projections[choice.projection_count++] =
                (projection){threads, amdahl_speedup(choice.serial_fraction, threads)};
    return choice;
}
