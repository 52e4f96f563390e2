// Sums and products with no rounding error.
#pragma once

// A result and its rounding error, which together are exact.
typedef struct ovl_exact {
    double value, error;
} ovl_exact;

// Knuth's two-sum.
static inline ovl_exact ovl_exact_sum(double a, double b)
{
    double sum = a + b;
    double from_b = sum - a;
    return (ovl_exact){sum, (a - (sum - from_b)) + (b - from_b)};
}

static inline double ovl_upper_bits(double value)
{
    double spread = value * (0x1p27 + 1);
    return spread - (spread - value);
}

// Dekker's product, which needs no fused multiply-add.
static inline ovl_exact ovl_exact_product(double a, double b)
{
    double a_high = ovl_upper_bits(a);
    double b_high = ovl_upper_bits(b);
    double a_low = a - a_high;
    double b_low = b - b_high;
    double product = a * b;
    return (ovl_exact){product,
                       ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low};
}
