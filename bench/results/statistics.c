#include "bench/results/statistics.h"

#include "support/memory.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

// Of the effect, in standard deviations. Any value is correct; this one is sharpest at about ten values.
#define PRIOR_VARIANCE 10.0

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

// The chance that t is within tan(angle) times the root of `freedom`: Abramowitz and Stegun, 26.7.3 and 4.
static double chance_within(double angle, size_t freedom)
{
    bool odd = freedom % 2;
    double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;
    for (size_t power = odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double critical_t(size_t freedom, double risk)
{
    double low = 0, high = M_PI_2;
    for (int i = 0; i < DBL_MANT_DIG; i++) {
        double middle = (low + high) / 2;
        *(chance_within(middle, freedom) < 1 - risk ? &low : &high) = middle;
    }
    return tan(high) * sqrt((double)freedom);
}

double interval_of(const double *values, size_t count)
{
    return count < 2 ? NAN : critical_t(count - 1, 0.05) * stddev_of(values, count) / sqrt((double)count);
}

// The t-test's likelihood ratio, mixed over a normal prior on the effect, is a martingale, so by Ville's
// inequality it seldom passes 1 / risk. This is the t at which it does.
double critical_t_at_any_look(size_t count, double risk)
{
    double n = (double)count;
    double gain = 1 + n * PRIOR_VARIANCE;
    double root = pow(risk * risk / gain, 1 / n);
    return root * gain > 1 ? sqrt((n - 1) * gain * (1 - root) / (root * gain - 1)) : INFINITY;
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
