// A search of a mesh's BVH, in floats.
//
// The floats only cull. The block is padded by far more than they can round, so what is found never
// depends on them.
#pragma once

#include "base/quad.h"
#include "mesh/geometry.h"

// As a fraction of the coordinates involved; a float's rounding is a sixteenth of it.
#define PADDING 0x1p-20

// Along each axis, the block reaches a plane that a node holds as p at `p * rate + enter`, and is past it at
// `p * rate + leave`. In a cast these are times, and in a search by distance they are lengths.
typedef struct probe {
    ovl_quad rate, enter, leave;
    unsigned near_planes[3], far_planes[3]; // rows of a node's planes
    double start, per_unit;                 // a limit becomes `(limit - start) * per_unit`
} probe;

typedef struct stretch {
    double low, high;
} stretch;

// Narrows `times` to when a point that starts at `place` is within `reach` of zero.
static inline bool clip_axis(stretch *times, double place, double travel, double reach)
{
    reach += PADDING * reach + 0x1p-48 * fabs(place);
    double ahead = travel < 0 ? place : -place;
    double speed = fabs(travel);
    if (ahead + reach < speed * times->low || ahead - reach > speed * times->high) {
        return false;
    }
    if (ahead - reach > speed * times->low) {
        times->low = (ahead - reach) / speed;
    }
    if (ahead + reach < speed * times->high) {
        times->high = (ahead + reach) / speed;
    }
    return true;
}

// Starting and ending at the mesh's bounds keeps a long cast as precise as a short one.
static inline bool clip_to_bounds(const ovl_bvh_search *search, stretch *times)
{
    ovl_extent bounds = ovl_own_extent(search->mesh, search->scale);
    ovl_vec3 apart = ovl_sub(search->block.centre, bounds.centre);
    ovl_vec3 reach = ovl_add(bounds.reach, search->block.reach);
    return clip_axis(times, apart.x, search->travel.x, reach.x) &&
           clip_axis(times, apart.y, search->travel.y, reach.y) &&
           clip_axis(times, apart.z, search->travel.z, reach.z);
}

// `size` is the length that a node's 1 stands for, and `pace` is the length that the probe's 1 does. All
// are at most 1, so that floats hold them.
OVL_SPECIALISED void aim(probe *made, ovl_quad size, ovl_quad place, ovl_quad reach, ovl_quad pace)
{
    ovl_quad per_pace = ovl_splat(1) / pace;
    ovl_quad padded =
        (reach + ovl_splat((float)PADDING) * (ovl_quad_abs(place) + reach)) * ovl_quad_abs(per_pace);
    made->rate = size * per_pace;
    made->enter = -place * per_pace - padded;
    made->leave = -place * per_pace + padded;
    uint32_t backward = ovl_mask_bits(((ovl_int_quad)size ^ (ovl_int_quad)pace) < 0);
    for (unsigned axis = 0; axis < 3; axis++) {
        made->near_planes[axis] = 2 * axis + (backward >> axis & 1);
        made->far_planes[axis] = made->near_planes[axis] ^ 1;
    }
}

static inline ovl_quad narrowed(ovl_vec3 v, double factor)
{
    return ovl_narrow(v.x * factor, v.y * factor, v.z * factor);
}

// False if the block plainly never comes within the mesh's bounds.
OVL_SPECIALISED bool make_probe(const ovl_bvh_search *search, bool by_distance, probe *made)
{
    const ovl_geometry *mesh = search->mesh;
    ovl_vec3 size = ovl_scale(search->scale, mesh->bvh.unit);
    ovl_vec3 place = ovl_sub(search->block.centre, ovl_mul(mesh->bvh.anchor, search->scale));
    ovl_vec3 half = search->block.reach;
    if (by_distance) {
        double factor =
            1 / (ovl_taxicab_length(size) + ovl_taxicab_length(place) + ovl_largest(half) + 1e-200);
        aim(made, narrowed(size, factor), narrowed(place, factor), narrowed(half, factor), ovl_splat(1));
        made->start = 0;
        made->per_unit = (1 + PADDING) * factor;
        return true;
    }

    ovl_vec3 travel = search->travel;
    double length = ovl_taxicab_length(size) + ovl_largest(half);
    stretch times = {0, ovl_min(*search->limit, 1)};
    if (ovl_taxicab_length(place) + ovl_taxicab_length(travel) > 4 * length &&
        !clip_to_bounds(search, &times)) {
        return false;
    }
    double span = ovl_max(times.high - times.low, 1e-100);
    place = ovl_advance(place, travel, times.low);
    travel = ovl_scale(travel, span);
    double factor = 1 / (length + ovl_taxicab_length(place) + ovl_taxicab_length(travel) + 1e-200);
    ovl_quad pace = narrowed(travel, factor);

    // A block that hardly moves along an axis is taken to move a little, which keeps times finite.
    ovl_quad least = ovl_splat(0x1p-40F);
    ovl_quad speed = ovl_quad_abs(pace);
    aim(made, narrowed(size, factor), narrowed(place, factor),
        narrowed(half, factor) + least + ovl_splat((float)PADDING) * speed,
        ovl_select(speed > least, pace, least));
    made->start = times.low;
    made->per_unit = 1 / span;
    return true;
}

// The largest key that is still of interest; negative if none is.
static inline float largest_key(const ovl_bvh_search *search, const probe *aimed, bool by_distance)
{
    if (*search->limit < aimed->start) {
        return -1;
    }
    double key = (ovl_min(*search->limit, 1e100) - aimed->start) * aimed->per_unit;
    if (!by_distance) {
        return (float)ovl_min(key, 1);
    }
    float distance = (float)ovl_min(key, 4);
    return distance * distance + 1e-30F;
}

static inline ovl_extent child_bounds(const ovl_bvh_search *search, const ovl_mesh_node *node, unsigned child)
{
    double centre[3], half[3];
    for (size_t i = 0; i < 3; i++) {
        double step = node->step[i] / 2.0;
        centre[i] = node->origin[i] + step * (node->planes[2 * i + 1][child] + node->planes[2 * i][child]);
        half[i] = step * (node->planes[2 * i + 1][child] - node->planes[2 * i][child]);
        half[i] += PADDING * (fabs(centre[i]) + half[i]);
    }
    const ovl_bvh *bvh = &search->mesh->bvh;
    ovl_vec3 middle = ovl_advance(bvh->anchor, (ovl_vec3){centre[0], centre[1], centre[2]}, bvh->unit);
    ovl_vec3 reach = ovl_scale((ovl_vec3){half[0], half[1], half[2]}, bvh->unit);
    return (ovl_extent){ovl_mul(middle, search->scale), ovl_mul(reach, ovl_abs(search->scale))};
}
