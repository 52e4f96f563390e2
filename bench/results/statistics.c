#include "bench/results/statistics.h"

#include "support/memory.h"
#include "support/text.h"

#include <math.h>

// Past this many pairs the normal approximation to U is as good as counting.
enum {
    MOST_EXACT_PAIRS = 2500
};

double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

double stddev_of(const double *values, size_t count)
{
    if (count < 2)
        return NAN;
    double mean = mean_of(values, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return sqrt(squares / (double)(count - 1));
}

// The two-sided critical value of Student's t: a table, then Fisher's expansion about the normal's.
static double critical_t(size_t freedom, confidence level)
{
    static const double tables[][10] = {
        [CONFIDENCE_95] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228},
        [CONFIDENCE_99] = {63.657, 9.925, 5.841, 4.604, 4.032, 3.707, 3.499, 3.355, 3.250, 3.169}};
    static const double expansions[][4] = {[CONFIDENCE_95] = {1.95996, 2.3723, 2.8225, 2.556},
                                           [CONFIDENCE_99] = {2.57583, 4.9165, 8.8348, 12.144}};
    if (freedom <= COUNT_OF(*tables))
        return tables[level][freedom - 1];
    const double *terms = expansions[level];
    double n = (double)freedom;
    return terms[0] + (terms[1] + (terms[2] + terms[3] / n) / n) / n;
}

double interval_of(const double *values, size_t count, confidence level)
{
    return count < 2 ? NAN : critical_t(count - 1, level) * stddev_of(values, count) / sqrt((double)count);
}

static int compare_values(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

void sort_values(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
}

double median_of(const double *sorted, size_t count)
{
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

double percentile_of(const double *sorted, size_t count, unsigned percent)
{
    size_t rank = (count * percent + 99) / 100;
    return sorted[rank > 0 ? rank - 1 : 0];
}

double least_chance(size_t count, size_t other_count)
{
    double chance = 1;
    for (size_t i = 1; i <= count; i++)
        chance *= (double)i / (double)(other_count + i);
    return chance;
}

// The orderings with each U are counted by the coefficients of a Gaussian binomial.
static double exact_chance_of_at_most(size_t u, size_t count, size_t other_count)
{
    double *orderings = allocate(u + 1, sizeof *orderings);
    orderings[0] = 1;
    for (size_t i = 1; i <= count; i++) {
        for (size_t k = u; k >= other_count + i; k--)
            orderings[k] -= orderings[k - other_count - i];
        for (size_t k = i; k <= u; k++)
            orderings[k] += orderings[k - i];
    }
    double total = 0;
    for (size_t k = 0; k <= u; k++)
        total += orderings[k];
    free(orderings);
    return fmin(1, total * least_chance(count, other_count));
}

double chance_of_exceeding(const double *values, size_t count, const double *others, size_t other_count,
                           double scale)
{
    // A tie counts half against, rounded up, so that ties never make a difference look real.
    size_t halves_against = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < other_count; k++)
            halves_against += (size_t)(values[i] <= scale * others[k]) + (values[i] < scale * others[k]);
    size_t against = (halves_against + 1) / 2;
    if (count * other_count <= MOST_EXACT_PAIRS)
        return exact_chance_of_at_most(against, count, other_count);

    double pairs = (double)count * (double)other_count;
    double spread = sqrt(pairs * (double)(count + other_count + 1) / 12);
    return erfc((pairs / 2 - (double)against - 0.5) / spread / sqrt(2)) / 2;
}
