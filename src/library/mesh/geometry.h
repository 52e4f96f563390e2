// What a geometry holds: the values that define it, and a hull or a BVH built from them.
#pragma once

#include "mesh/bvh.h"
#include "mesh/polytope.h"

#include <overlap/geometry.h>

struct ovl_geometry {
    ovl_geometry_info info;
    void *numbers;     // three for each point, or one for each height, of info.number_type
    uint32_t *indices; // three for each triangle of a mesh
    bool has_holes;
    union {
        ovl_hull hull;
        ovl_bvh bvh;
    };

    // Two blocks are held: this struct with the defining values after it, and what was built.
    ovl_allocator allocator;
    void *built;
    size_t own_size, built_size;

    // Apart from the fields that queries read, so that taking a hold does not evict them.
    _Alignas(OVL_CACHE_LINE) atomic_size_t holds;
};

static inline size_t ovl_number_size(ovl_number_type type)
{
    return type == OVL_FLOAT ? sizeof(float) : sizeof(double);
}

static inline double ovl_number_of(const ovl_geometry *geometry, size_t index)
{
    return geometry->info.number_type == OVL_FLOAT ? (double)((const float *)geometry->numbers)[index]
                                                   : ((const double *)geometry->numbers)[index];
}

static inline ovl_vec3 ovl_point_of(const ovl_geometry *geometry, uint32_t index)
{
    const ovl_geometry_info *info = &geometry->info;
    if (info->kind == OVL_GEOMETRY_HEIGHT_FIELD) {
        uint32_t row = index / info->columns;
        uint32_t column = index % info->columns;
        return (ovl_vec3){column * info->cell_x, row * info->cell_y, ovl_number_of(geometry, index)};
    }
    size_t x = (size_t)index * 3;
    return (ovl_vec3){ovl_number_of(geometry, x), ovl_number_of(geometry, x + 1),
                      ovl_number_of(geometry, x + 2)};
}

// The points of one triangle of a mesh or height field.
static inline void ovl_indices_of(const ovl_geometry *geometry, uint32_t triangle, uint32_t indices[3])
{
    if (geometry->info.kind == OVL_GEOMETRY_MESH) {
        memcpy(indices, geometry->indices + (size_t)triangle * 3, 3 * sizeof *indices);
        return;
    }
    uint32_t columns = geometry->info.columns;
    uint32_t cell = triangle / 2;
    uint32_t first = cell + cell / (columns - 1);
    indices[0] = first;
    indices[1] = triangle % 2 ? first + columns + 1 : first + 1;
    indices[2] = triangle % 2 ? first + columns : first + columns + 1;
}

// Whether a triangle is not there. Its corners must then be left alone, since NaNs trap.
static inline bool ovl_is_hole(const ovl_geometry *geometry, uint32_t triangle)
{
    if (!geometry->has_holes)
        return false;
    uint32_t indices[3];
    ovl_indices_of(geometry, triangle, indices);
    return isnan(ovl_number_of(geometry, indices[0])) || isnan(ovl_number_of(geometry, indices[1])) ||
           isnan(ovl_number_of(geometry, indices[2]));
}

static inline void ovl_corners_of(const ovl_geometry *geometry, uint32_t triangle, ovl_vec3 corners[3])
{
    uint32_t indices[3];
    ovl_indices_of(geometry, triangle, indices);
    for (int i = 0; i < 3; i++) {
        corners[i] = ovl_point_of(geometry, indices[i]);
    }
}

// A geometry's bounds in its own frame, once scaled.
static inline ovl_extent ovl_own_extent(const ovl_geometry *geometry, ovl_vec3 scale)
{
    const ovl_geometry_info *info = &geometry->info;
    return (ovl_extent){ovl_mul(ovl_scale(ovl_add(info->low, info->high), 0.5), scale),
                        ovl_mul(ovl_scale(ovl_sub(info->high, info->low), 0.5), ovl_abs(scale))};
}
