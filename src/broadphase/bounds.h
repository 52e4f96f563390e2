// Axis-aligned boxes in floats. They round outwards, so they may cull but never decide wrongly.
#pragma once

#include "base/memory.h"
#include "base/quad.h"

#include <math.h>

// The fourth lanes are spare. Records that keep something there are unions with this.
typedef struct ovl_aabb {
    ovl_quad low, high;
} ovl_aabb;

// A body's own bounds. Intersecting two also gives the later stamp and the larger doubt, since the
// stamp's bits are ordered as a float's and the doubt is kept negated.
typedef union ovl_bounds {
    ovl_aabb box;
    struct {
        float low[3];
        uint32_t stamp; // see OVL_STAMP_ROUND
        float high[3];
        // Bounds that overlap by more than the doubt prove that the shapes do. Infinite if nothing does.
        float negated_doubt;
    };
} ovl_bounds;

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
    return (ovl_aabb){ovl_splat(INFINITY), ovl_splat(-INFINITY)};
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
