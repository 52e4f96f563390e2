// Axis-aligned boxes in floats. They round outwards, so they may cull but never decide wrongly.
#pragma once

#include "base/memory.h"

#include <math.h>

typedef struct ovl_aabb {
    float low[3], high[3];
} ovl_aabb;

// A body's own bounds, laid out as two vectors for the kernels.
typedef struct ovl_bounds {
    float low[3];
    float doubt; // bounds that overlap by more than this prove that the shapes do; infinite if nothing does
    float high[3];
    uint32_t stamp; // see OVL_STAMP_ROUND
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
    return (ovl_aabb){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline ovl_aabb ovl_aabb_of(const ovl_bounds *bounds)
{
    return (ovl_aabb){{bounds->low[0], bounds->low[1], bounds->low[2]},
                      {bounds->high[0], bounds->high[1], bounds->high[2]}};
}

static inline ovl_aabb ovl_aabb_union(ovl_aabb a, ovl_aabb b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = ovl_minf(a.low[axis], b.low[axis]);
        a.high[axis] = ovl_maxf(a.high[axis], b.high[axis]);
    }
    return a;
}

static inline ovl_aabb ovl_aabb_inflate(ovl_aabb box, float margin)
{
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] -= margin;
        box.high[axis] += margin;
    }
    return box;
}

static inline bool ovl_aabb_meets(ovl_aabb a, ovl_aabb b)
{
    int meets = 1;
    for (int axis = 0; axis < 3; axis++)
        meets &= (a.low[axis] <= b.high[axis]) & (b.low[axis] <= a.high[axis]);
    return meets;
}

static inline bool ovl_aabb_contains(ovl_aabb outer, ovl_aabb inner)
{
    int contains = 1;
    for (int axis = 0; axis < 3; axis++)
        contains &= (outer.low[axis] <= inner.low[axis]) & (inner.high[axis] <= outer.high[axis]);
    return contains;
}

// The mean length of the three sides.
static inline float ovl_aabb_size(ovl_aabb box)
{
    return ((box.high[0] - box.low[0]) + (box.high[1] - box.low[1]) + (box.high[2] - box.low[2])) *
           (1.0F / 3);
}

// Whether what two bounds share is at least `depth` thick on every axis.
static inline bool ovl_bounds_share(const ovl_bounds *a, const ovl_bounds *b, float depth)
{
    int share = 1;
    for (int axis = 0; axis < 3; axis++)
        share &= ovl_maxf(a->low[axis], b->low[axis]) + depth <= ovl_minf(a->high[axis], b->high[axis]);
    return share;
}

static inline bool ovl_surely_apart(const ovl_bounds *a, const ovl_bounds *b)
{
    return !ovl_bounds_share(a, b, 0);
}

static inline bool ovl_surely_intersect(const ovl_bounds *a, const ovl_bounds *b)
{
    return ovl_bounds_share(a, b, ovl_maxf(a->doubt, b->doubt));
}
