// The triangles of a convex hull, found with exact arithmetic. Private to this folder.
#pragma once

#include "base/memory.h"
#include "math/vector.h"

// Points must be whole numbers of at most this many bits, and a sign, so that their differences are exact.
#define OVL_GRID_BITS 52

typedef struct ovl_facet {
    uint32_t points[3];     // anticlockwise from outside; the first is OVL_NONE if the slot is free
    uint32_t neighbours[3]; // across the edge that starts at each point
    uint32_t outside;       // a list of points above it, the highest first; or the next free slot
    double height;          // of that point
} ovl_facet;

typedef OVL_ARRAY(ovl_facet) ovl_facets;

// (b - a) x (c - a), to the last bit or two, and zero only if it is exactly so.
ovl_vec3 ovl_grid_normal(ovl_vec3 a, ovl_vec3 b, ovl_vec3 c);

// A measure of how far `point` is above the plane of three others. Its sign is exact.
double ovl_grid_height(const ovl_vec3 *points, const uint32_t plane[3], uint32_t point);

// Grows the hull from four points that are not in one plane. Fails for want of memory, or with
// OVL_ERROR_LIMIT as soon as it has more than `most` facets.
ovl_status ovl_quickhull(ovl_memory *memory, const ovl_vec3 *points, uint32_t count, const uint32_t seeds[4],
                         size_t most, ovl_facets *facets);
