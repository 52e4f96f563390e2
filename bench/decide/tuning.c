#include "bench/decide/tuning.h"

#include "bench/results/statistics.h"

#include <math.h>

// A row is as good as the best if it is within the first factor of it, or within the second and the
// U test cannot tell them apart. The second keeps a noisy run from excusing a plain loss.
#define NEGLIGIBLE_LOSS 1.03
#define MOST_HIDDEN_LOSS 1.15
#define SIGNIFICANCE 0.05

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

static double median_ms(const result_row *row)
{
    return row->repetition_count > 0 ? row->summary.median_ms : INFINITY;
}

static double p99_ms(const result_row *row)
{
    return row->summary.p99_ms;
}

static size_t least_by(const result_row *rows, size_t count, double (*figure)(const result_row *))
{
    size_t least = 0;
    for (size_t i = 1; i < count; i++)
        if (figure(&rows[i]) < figure(&rows[least]))
            least = i;
    return least;
}

static bool within_noise(const result_row *row, const result_row *best)
{
    double loss = median_ms(row) / median_ms(best);
    if (loss <= NEGLIGIBLE_LOSS || loss > MOST_HIDDEN_LOSS)
        return loss <= NEGLIGIBLE_LOSS;
    double *means = sorted_means(row);
    double *best_means = sorted_means(best);
    double chance = chance_of_exceeding(means, row->repetition_count, best_means, best->repetition_count, 1);
    free(means);
    free(best_means);
    return chance >= SIGNIFICANCE;
}

size_t choose_threads(const result_row *rows, size_t count, double budget_ms)
{
    const result_row *best = &rows[least_by(rows, count, median_ms)];
    for (size_t i = 0; i < count; i++)
        if (isnan(budget_ms) ? within_noise(&rows[i], best) : p99_ms(&rows[i]) <= budget_ms)
            return i;
    return least_by(rows, count, p99_ms);
}

bool is_rival(const result_row *rows, size_t count, size_t chosen, size_t index)
{
    return (index + 1 >= chosen && index <= chosen + 1) || index == least_by(rows, count, median_ms);
}

bool is_confirmed(const result_row *rows, const result_row *fresh, size_t count, size_t chosen,
                  double budget_ms)
{
    if (isnan(budget_ms))
        return within_noise(&fresh[chosen], &fresh[least_by(fresh, count, median_ms)]);
    return (p99_ms(&fresh[chosen]) <= budget_ms) == (p99_ms(&rows[chosen]) <= budget_ms);
}

double amdahl_speedup(double serial_fraction, uint32_t threads)
{
    return 1 / (serial_fraction + (1 - serial_fraction) / threads);
}

static void explain(tuning *choice, const result_row *rows, size_t count, size_t chosen)
{
    const result_row *best = &rows[least_by(rows, count, median_ms)];
    char *reason = choice->reason;
    double p99 = p99_ms(&rows[chosen]);
    if (!choice->meets_budget)
        snprintf(reason, LABEL_ROOM, "No count meets the budget of %g ms; this has the lowest p99, %.3g ms.",
                 choice->budget_ms, p99);
    else if (!isnan(choice->budget_ms))
        snprintf(reason, LABEL_ROOM, "It is the fewest whose p99, %.3g ms, meets the budget of %g ms.", p99,
                 choice->budget_ms);
    else if (count == 1)
        snprintf(reason, LABEL_ROOM, "It is the only count that was tried.");
    else if (best == &rows[chosen])
        snprintf(reason, LABEL_ROOM, "It is the fastest%s.",
                 chosen > 0 ? ", and fewer are clearly slower" : "");
    else
        snprintf(reason, LABEL_ROOM, "It is the fewest within noise of the fastest, which is %u.",
                 best->threads);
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
