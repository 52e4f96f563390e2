// Where the world's doubles lie among the broadphase's floats.
//
// Floats 1e12 from their origin are 65,536 apart, which would make every body of a crowd there a candidate
// for every other. So each axis is cut into occupied intervals, which are laid end to end around zero, and
// the gaps between them shrink to points. Nothing is ever further apart in float space than in the world, so
// bounds that are apart still prove that the bodies are. Bounds within one interval have their true sizes and
// offsets.
#pragma once

#include "broadphase/bounds.h"
#include "scene/scene.h"
#include "threads/sort.h"

typedef struct ovl_interval {
    double low, high; // the first has no low end, and the last no high one
    double origin;
    float float_low, float_high;
} ovl_interval;

typedef OVL_ARRAY(ovl_interval) ovl_intervals;

// All zeros has no gaps.
typedef struct ovl_float_space {
    bool has_gaps;
    ovl_vec3 origin; // all there is to it without gaps
    ovl_intervals axes[3];
} ovl_float_space;

// The interval that holds a coordinate, or that the gap with it follows.
static inline const ovl_interval *ovl_interval_at(const ovl_float_space *space, int axis, double coordinate)
{
    const ovl_interval *interval = space->axes[axis].items;
    for (size_t count = space->axes[axis].count; count > 1; count -= count / 2)
        interval = coordinate >= interval[count / 2].low ? interval + count / 2 : interval;
    return interval;
}

// Also gives the box, in float space, of the three intervals that it used.
static inline ovl_vec3 ovl_map_across_gaps(const ovl_float_space *space, ovl_vec3 point, ovl_aabb *cell)
{
    const ovl_interval *x = ovl_interval_at(space, 0, point.x), *y = ovl_interval_at(space, 1, point.y),
                       *z = ovl_interval_at(space, 2, point.z);
    *cell =
        (ovl_aabb){{x->float_low, y->float_low, z->float_low}, {x->float_high, y->float_high, z->float_high}};
    return (ovl_vec3){ovl_min(point.x, x->high) - x->origin, ovl_min(point.y, y->high) - y->origin,
                      ovl_min(point.z, z->high) - z->origin};
}

static inline ovl_vec3 ovl_map_point(const ovl_float_space *space, ovl_vec3 point)
{
    ovl_aabb cell;
    return space->has_gaps ? ovl_map_across_gaps(space, point, &cell) : ovl_sub(point, space->origin);
}

static inline bool ovl_is_inside_cell(ovl_aabb cell, ovl_aabb box)
{
    return ovl_all_three((cell.low < box.low) & (box.high < cell.high));
}

// ovl_measure, for a centre in the world. Bounds that touch a gap prove nothing but separation.
static inline ovl_bounds ovl_measure_in_space(const ovl_float_space *space, ovl_vec3 centre, ovl_quad reach,
                                              float inset)
{
    if (!space->has_gaps)
        return ovl_measure(ovl_narrow_vector(ovl_sub(centre, space->origin)), reach, inset);
    ovl_aabb cell;
    ovl_bounds bounds =
        ovl_measure(ovl_narrow_vector(ovl_map_across_gaps(space, centre, &cell)), reach, inset);
    if (!ovl_is_inside_cell(cell, bounds.box))
        bounds.inset = OVL_IN_GAP;
    return bounds;
}

// Whether a box in float space lies within one interval of each axis.
bool ovl_is_clear_of_gaps(const ovl_float_space *space, ovl_aabb box);

// Whether floats can hold it. Only chains of scales drive a body further, or to NaN.
static inline bool ovl_is_measurable(ovl_vec3 centre, ovl_vec3 reach)
{
    return isless(ovl_taxicab_length(centre) + ovl_taxicab_length(reach), 0.25 * OVL_FARTHEST);
}

// The fraction of `travel` at which a point next enters or leaves a gap after `after`, or 1.
double ovl_next_crossing(const ovl_float_space *space, ovl_vec3 start, ovl_vec3 travel, double after);

// Lays the space out anew around the scene's solid bodies. `sorter` is only borrowed.
void ovl_fit_float_space(ovl_float_space *space, const ovl_scene *scene, ovl_workers *workers,
                         ovl_sorter *sorter);

void ovl_free_float_space(ovl_memory *memory, ovl_float_space *space);
