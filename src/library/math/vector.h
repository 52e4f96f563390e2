// Vector arithmetic. The build forbids fused multiply-add, so every machine rounds alike.
#pragma once

#include <math.h>
#include <overlap/types.h>
#include <string.h>

static inline uint64_t ovl_bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline ovl_vec3 ovl_add(ovl_vec3 a, ovl_vec3 b)
{
    return (ovl_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline ovl_vec3 ovl_sub(ovl_vec3 a, ovl_vec3 b)
{
    return (ovl_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline ovl_vec3 ovl_mul(ovl_vec3 a, ovl_vec3 b)
{
    return (ovl_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline ovl_vec3 ovl_scale(ovl_vec3 v, double factor)
{
    return (ovl_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline ovl_vec3 ovl_grow(ovl_vec3 v, double by)
{
    return (ovl_vec3){v.x + by, v.y + by, v.z + by};
}

static inline ovl_vec3 ovl_negate(ovl_vec3 v)
{
    return (ovl_vec3){-v.x, -v.y, -v.z};
}

static inline ovl_vec3 ovl_abs(ovl_vec3 v)
{
    return (ovl_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline double ovl_dot(ovl_vec3 a, ovl_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ovl_vec3 ovl_cross(ovl_vec3 a, ovl_vec3 b)
{
    return (ovl_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double ovl_length(ovl_vec3 v)
{
    return sqrt(ovl_dot(v, v));
}

// Unlike fmin and fmax, these compile to one instruction.
static inline double ovl_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double ovl_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double ovl_largest(ovl_vec3 v)
{
    return ovl_max(ovl_max(v.x, v.y), v.z);
}

static inline double ovl_smallest(ovl_vec3 v)
{
    return ovl_min(ovl_min(v.x, v.y), v.z);
}

static inline ovl_vec3 ovl_lower(ovl_vec3 a, ovl_vec3 b)
{
    return (ovl_vec3){ovl_min(a.x, b.x), ovl_min(a.y, b.y), ovl_min(a.z, b.z)};
}

static inline ovl_vec3 ovl_upper(ovl_vec3 a, ovl_vec3 b)
{
    return (ovl_vec3){ovl_max(a.x, b.x), ovl_max(a.y, b.y), ovl_max(a.z, b.z)};
}

static inline bool ovl_is_zero(ovl_vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// The sum of the magnitudes: at least the length, with no square root.
static inline double ovl_taxicab_length(ovl_vec3 v)
{
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

static inline ovl_vec3 ovl_advance(ovl_vec3 from, ovl_vec3 step, double count)
{
    return ovl_add(from, ovl_scale(step, count));
}

static inline double ovl_clamp(double value, double low, double high)
{
    return ovl_min(ovl_max(value, low), high);
}

// The nearest point of the box about the origin with these half extents.
static inline ovl_vec3 ovl_clamp_to_box(ovl_vec3 v, ovl_vec3 half)
{
    return (ovl_vec3){ovl_clamp(v.x, -half.x, half.x), ovl_clamp(v.y, -half.y, half.y),
                      ovl_clamp(v.z, -half.z, half.z)};
}

// `v` at unit length, however short it is. Zero stays zero.
static inline ovl_vec3 ovl_direction(ovl_vec3 v)
{
    double largest = ovl_largest(ovl_abs(v));
    if (largest == 0) {
        return v;
    }
    ovl_vec3 scaled = {v.x / largest, v.y / largest, v.z / largest};
    return ovl_scale(scaled, 1 / ovl_length(scaled));
}

// The same in fewer steps, where the last bit does not matter.
static inline ovl_vec3 ovl_unit(ovl_vec3 v)
{
    double squared = ovl_dot(v, v);
    if (!(squared > 1e-290 && squared < 1e290)) {
        return ovl_direction(v);
    }
    double length = sqrt(squared);
    return (ovl_vec3){v.x / length, v.y / length, v.z / length};
}

// A cross product that is square to both vectors even when they are nearly parallel, where the plain one
// is mostly rounding error.
static inline ovl_vec3 ovl_true_cross(ovl_vec3 a, ovl_vec3 b)
{
    ovl_vec3 plain = ovl_cross(a, b);
    double along = ovl_dot(a, b);
    double squared = ovl_dot(a, a);
    if (along * along <= 16 * ovl_dot(plain, plain) || squared == 0) {
        return plain;
    }
    return ovl_cross(a, ovl_advance(b, a, -along / squared));
}

// Axis-aligned bounds.
typedef struct ovl_extent {
    ovl_vec3 centre; // from the position of what it bounds
    ovl_vec3 reach;
} ovl_extent;
