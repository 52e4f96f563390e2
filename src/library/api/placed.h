// The shapes that queries are given.
#pragma once

#include "api/arguments.h"
#include "narrowphase/shapes.h"

// Checks a caller's shape, and gives its volume.
static inline ovl_status ovl_accept_placed(const ovl_placed_shape *given, ovl_volume *volume)
{
    if (!given)
        return OVL_ERROR_INVALID_ARGUMENT;
    ovl_placed_shape placed = *given;
    if (placed.geometry)
        placed.shape.kind = OVL_SHAPE_GEOMETRY;
    else if (placed.shape.kind == OVL_SHAPE_NONE || placed.shape.kind == OVL_SHAPE_GEOMETRY)
        return OVL_ERROR_INVALID_ARGUMENT;
    else
        OVL_TRY(ovl_accept_shape(NULL, &placed.shape));
    OVL_TRY(ovl_accept_transform(NULL, &placed.transform, OVL_ALL_PARTS));
    *volume = ovl_make_volume(&placed.shape, &placed.transform);
    volume->geometry = placed.geometry;
    return OVL_OK;
}

// For the calls that take the two apart. If either is null, ovl_accept_placed refuses the result.
static inline ovl_placed_shape ovl_placed_from(const ovl_shape *shape, const ovl_transform *transform)
{
    return shape && transform ? (ovl_placed_shape){*shape, NULL, *transform} : (ovl_placed_shape){0};
}

static inline ovl_status ovl_check_results(const void *results, size_t capacity, const size_t *count)
{
    return count ? ovl_check_list(NULL, results, capacity, "the results") : OVL_ERROR_INVALID_ARGUMENT;
}
