#include "samples.h"

#include "bench/results/statistics.h"

static void summaries_match_worked_values(void **state)
{
    (void)state;
    double values[] = {9, 2, 4, 4, 7, 4, 5, 5};
    assert_close(mean_of(values, 8), 5, 1e-12);
    assert_close(stddev_of(values, 8), sqrt(32.0 / 7), 1e-12);
    assert_close(interval_of(values, 8), 2.3646242516 * sqrt(32.0 / 7 / 8), 1e-9);
    sort_values(values, 8);
    assert_close(median_of(values, 8), 4.5, 0);
    assert_close(median_of(values, 7), 4, 0);
    assert_true(isnan(stddev_of(values, 1)) && isnan(interval_of(values, 1)));
}

static void critical_values_match_the_t_table(void **state)
{
    (void)state;
    static const double table[][3] = {{1, 12.706, 63.657}, {2, 4.303, 9.925},  {3, 3.182, 5.841},
                                      {11, 2.201, 3.106},  {20, 2.086, 2.845}, {120, 1.980, 2.617}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        assert_close(critical_t((size_t)table[i][0], 0.05), table[i][1], 0.001);
        assert_close(critical_t((size_t)table[i][0], 0.01), table[i][2], 0.001);
    }
}

static void percentiles_are_by_nearest_rank(void **state)
{
    (void)state;
    double values[200];
    for (int i = 0; i < 200; i++)
        values[i] = i + 1;
    assert_close(percentile_of(values, 200, 99), 198, 0);
    assert_close(percentile_of(values, 200, 50), 100, 0);
    assert_close(percentile_of(values, 70, 99), 70, 0);
    assert_close(percentile_of(values, 1, 50), 1, 0);
}

enum {
    RANKS = 11,
    CHOSEN = 4
};

// Deals the ranks by the bits of `mask`, and counts the pairs in which a chosen one is greater.
static int deal(unsigned mask, double *chosen, double *others)
{
    int wins = 0;
    for (int rank = 0, passed = 0; rank < RANKS; rank++) {
        if (mask >> rank & 1) {
            *chosen++ = rank;
            wins += passed;
        } else {
            others[passed++] = rank;
        }
    }
    return wins;
}

static void the_u_test_equals_a_count_of_every_ordering(void **state)
{
    (void)state;
    double chosen[CHOSEN] = {0};
    double others[RANKS - CHOSEN] = {0};
    int at_least[CHOSEN * (RANKS - CHOSEN) + 1] = {0};
    for (unsigned mask = 0; mask < 1U << RANKS; mask++)
        if (__builtin_popcount(mask) == CHOSEN)
            for (int wins = deal(mask, chosen, others); wins >= 0; wins--)
                at_least[wins]++;
    for (unsigned mask = 0; mask < 1U << RANKS; mask++) {
        if (__builtin_popcount(mask) != CHOSEN)
            continue;
        double expected = (double)at_least[deal(mask, chosen, others)] / at_least[0];
        assert_close(chance_of_exceeding(chosen, CHOSEN, others, RANKS - CHOSEN, 1), expected, 1e-12);
    }
    assert_close(least_chance(3, 3), 0.05, 1e-15);
}

static void the_approximation_carries_on_from_the_count(void **state)
{
    (void)state;
    double low[51];
    double high[51];
    for (int i = 0; i < 51; i++) {
        low[i] = i;
        high[i] = i + 5.5;
    }
    // Counted at 50 a side, and approximated at 51.
    assert_close(chance_of_exceeding(high, 50, low, 50, 1), 0.037, 0.003);
    assert_close(chance_of_exceeding(high, 51, low, 51, 1), 0.037, 0.003);
}

static void ties_are_no_evidence(void **state)
{
    (void)state;
    const double same[] = {2, 2, 2, 2, 2};
    assert_true(chance_of_exceeding(same, 5, same, 5, 1) >= 0.5);
    assert_close(chance_of_exceeding(same, 5, same, 5, 0.99), 1.0 / 252, 1e-15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(summaries_match_worked_values),
        cmocka_unit_test(critical_values_match_the_t_table),
        cmocka_unit_test(percentiles_are_by_nearest_rank),
        cmocka_unit_test(the_u_test_equals_a_count_of_every_ordering),
        cmocka_unit_test(the_approximation_carries_on_from_the_count),
        cmocka_unit_test(ties_are_no_evidence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
