// Holding a geometry, and reading it back.
#include "mesh/geometry.h"

#include "base/float_mode.h"
#include "base/refusal.h"

// The count of holds is the one thing in a geometry that changes, so holders may be given it as const.
void ovl_retain_geometry(const ovl_geometry *geometry)
{
    if (geometry)
        atomic_fetch_add_explicit(&((ovl_geometry *)geometry)->holds, 1, memory_order_relaxed);
}

void ovl_release_geometry(const ovl_geometry *geometry)
{
    ovl_geometry *held = (ovl_geometry *)geometry;
    if (!held || atomic_fetch_sub_explicit(&held->holds, 1, memory_order_acq_rel) > 1)
        return;
    ovl_memory memory;
    ovl_memory_init(&memory, &held->allocator);
    ovl_release(&memory, held->built, held->built_size);
    ovl_release(&memory, held, held->own_size);
}

void ovl_read_geometry_info(const ovl_geometry *geometry, ovl_geometry_info *info, size_t size)
{
    const ovl_geometry_info none = {0};
    if (info)
        ovl_write_sized(info, size, geometry ? &geometry->info : &none, sizeof none);
}

ovl_vec3 ovl_get_geometry_point(const ovl_geometry *geometry, uint32_t index)
{
    OVL_USE_DEFAULT_MODE();
    if (!geometry || index >= geometry->info.point_count)
        return ovl_vec(0, 0, 0);
    OVL_BEFORE_MODE_ENDS ovl_vec3 point = ovl_point_of(geometry, index);
    return point;
}

size_t ovl_get_geometry_face(const ovl_geometry *geometry, uint32_t index, uint32_t *corners, size_t capacity)
{
    OVL_USE_DEFAULT_MODE();
    if (!geometry || index >= geometry->info.face_count || ovl_is_hole(geometry, index))
        return 0;
    capacity = corners ? capacity : 0;
    if (geometry->info.kind != OVL_GEOMETRY_HULL) {
        uint32_t indices[3];
        ovl_indices_of(geometry, index, indices);
        for (size_t i = 0; i < ovl_smaller(3, capacity); i++)
            corners[i] = indices[i];
        return 3;
    }
    const ovl_polytope *polytope = &geometry->hull.polytope;
    const ovl_face *face = polytope->face_count > 0 ? &polytope->faces[index] : NULL;
    size_t count = face ? face->count : polytope->corner_count;
    for (size_t i = 0; i < ovl_smaller(count, capacity); i++)
        corners[i] = geometry->hull.sources[face ? polytope->rings[face->first + i] : i];
    return count;
}
