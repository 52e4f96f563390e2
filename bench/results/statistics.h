// Statistics of small samples. Each function needs at least one value.
#pragma once

#include <stddef.h>

double mean_of(const double *values, size_t count);

// Of a sample, so NaN for one value.
double stddev_of(const double *values, size_t count);

// How far Student's t strays from zero, either way, with no more than the chance `risk`.
double critical_t(size_t freedom, double risk);

// Half the width of the mean's 95% confidence interval, for a count that was fixed beforehand. NaN for one
// value.
double interval_of(const double *values, size_t count);

// In place of critical_t, for a mean that is looked at after every value: the chance that it ever strays so
// far is at most `risk`. It is infinite for the first few values.
double critical_t_at_any_look(size_t count, double risk);

void sort_values(double *values, size_t count);

// These two want sorted values. A percentile is always one of them, by nearest rank.
double median_of(const double *sorted, size_t count);
double percentile_of(const double *sorted, size_t count, unsigned percent);

// The one-sided U test of Mann and Whitney (1947): the chance that `values` would exceed `others`,
// each times `scale`, as often as they do, if both came from one distribution.
double chance_of_exceeding(const double *values, size_t count, const double *others, size_t other_count,
                           double scale);

// The least that chance can be with samples of these sizes.
double least_chance(size_t count, size_t other_count);
