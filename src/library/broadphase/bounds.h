// Axis-aligned boxes in floats. They round outwards, so they may cull but never decide wrongly.
// No value is infinite, since hosts may trap the invalid operations that infinities lead to.
#pragma once

#include "base/memory.h"
#include "base/quad.h"
#include "math/vector.h"

// Beyond every coordinate, and small enough that its square is finite.
#define OVL_FARTHEST 1e18F

// The fourth lanes are spare. Records that keep something there are unions with this.
typedef struct ovl_aabb {
    ovl_quad low, high;
} ovl_aabb;

// A body's own bounds. Intersecting two, lane by lane, also gives the later stamp and the weaker inset.
typedef union ovl_bounds {
    ovl_aabb box;
    struct {
        float low[3];
        uint32_t stamp; // see stamps.h
        float high[3];
        // Negative. Two unrotated boxes intersect if their bounds still do with this added to the high faces.
        // Any other body has one of the three values below.
        float inset;
    };
} ovl_bounds;

#define OVL_SHAPE_DECIDES (-4 * OVL_FARTHEST) // its float shape may settle what its bounds cannot
#define OVL_ONLY_EXACT (-8 * OVL_FARTHEST)    // it has no float shape
#define OVL_IN_GAP (-16 * OVL_FARTHEST)       // float space has not kept its true offsets from others
#define OVL_NO_SHAPE_BELOW ((OVL_SHAPE_DECIDES + OVL_ONLY_EXACT) / 2)

static inline bool ovl_is_unrotated_box(float inset)
{
    return inset > OVL_SHAPE_DECIDES / 2;
}

static inline bool ovl_has_float_shape(float inset)
{
    return inset > OVL_NO_SHAPE_BELOW;
}

static inline float ovl_minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float ovl_maxf(float a, float b)
{
    return a > b ? a : b;
}

// Meets nothing, and adds nothing to a union.
static inline ovl_aabb ovl_empty_aabb(void)
{
    return (ovl_aabb){ovl_splat(8 * OVL_FARTHEST), ovl_splat(-8 * OVL_FARTHEST)};
}

// For a body that floats cannot hold. It is a candidate for everything.
static inline ovl_bounds ovl_everywhere(void)
{
    return (ovl_bounds){.box = {{-OVL_FARTHEST, -OVL_FARTHEST, -OVL_FARTHEST, 0},
                                {OVL_FARTHEST, OVL_FARTHEST, OVL_FARTHEST, OVL_ONLY_EXACT}}};
}

// Clears the spare lanes, which arithmetic must not see: as floats they may be slow denormals.
static inline ovl_aabb ovl_bare(ovl_aabb box)
{
    return (ovl_aabb){ovl_with_payload(box.low, 0), ovl_with_payload(box.high, 0)};
}

// Replaces a record's box, leaving its spare lanes.
static inline void ovl_store_box(ovl_aabb *record, ovl_aabb box)
{
    const ovl_int_quad xyz = {-1, -1, -1, 0};
    *record = (ovl_aabb){ovl_select(xyz, box.low, record->low), ovl_select(xyz, box.high, record->high)};
}

static inline ovl_aabb ovl_aabb_union(ovl_aabb a, ovl_aabb b)
{
    return (ovl_aabb){ovl_quad_min(a.low, b.low), ovl_quad_max(a.high, b.high)};
}

static inline ovl_aabb ovl_aabb_intersection(ovl_aabb a, ovl_aabb b)
{
    return (ovl_aabb){ovl_quad_max(a.low, b.low), ovl_quad_min(a.high, b.high)};
}

static inline ovl_aabb ovl_aabb_inflate(ovl_aabb box, float margin)
{
    return (ovl_aabb){box.low - margin, box.high + margin};
}

static inline bool ovl_aabb_meets(ovl_aabb a, ovl_aabb b)
{
    return ovl_all_three((a.low <= b.high) & (b.low <= a.high));
}

static inline bool ovl_aabb_contains(ovl_aabb outer, ovl_aabb inner)
{
    return ovl_all_three((outer.low <= inner.low) & (inner.high <= outer.high));
}

// The mean length of the three sides.
static inline float ovl_aabb_size(ovl_aabb box)
{
    ovl_quad sides = box.high - box.low;
    return (sides[0] + sides[1] + sides[2]) * (1.0F / 3);
}

static inline bool ovl_surely_apart(const ovl_bounds *a, const ovl_bounds *b)
{
    return !ovl_aabb_meets(a->box, b->box);
}

static inline bool ovl_surely_intersect(const ovl_bounds *a, const ovl_bounds *b)
{
    ovl_aabb shared = ovl_aabb_intersection(a->box, b->box);
    return ovl_all_three(shared.low <= shared.high + shared.high[3]);
}

static inline bool ovl_bounds_confirm(const ovl_bounds *a, const ovl_bounds *b, bool intersecting)
{
    return intersecting ? ovl_surely_intersect(a, b) : ovl_surely_apart(a, b);
}

static inline ovl_quad ovl_narrow_vector(ovl_vec3 vector)
{
    return ovl_narrow(vector.x, vector.y, vector.z);
}

// Bounds with a stamp of 0 around `at`, which is already in float space. The padding covers the rounding
// here and in the exact tests. `inset` is 0 for an unrotated box, which gets its own.
static inline ovl_bounds ovl_measure(ovl_quad at, ovl_quad reach, float inset)
{
    ovl_quad magnitude = ovl_spread_largest(ovl_quad_abs(at) + (reach + 1e-20F));
    reach = (reach + (ovl_quad){0, 0, 0, inset}) +
            magnitude * (ovl_quad){0x1p-21F, 0x1p-21F, 0x1p-21F, -0x1p-19F};
    return (ovl_bounds){.box = {ovl_with_payload(at - reach, 0), at + reach}};
}
