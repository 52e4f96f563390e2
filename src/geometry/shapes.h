// Shapes in world space, and the exact tests between them. Pure functions.
#pragma once

#include "geometry/transform.h"

// A shape with its scale applied. A sphere's size is (r, r, r) and a capsule's (r, r, half height),
// with r at most the half height, so `size` is also the reach of any unrotated shape.
// A geometry's `size` is its scale, with the signs.
typedef struct ovl_volume {
    ovl_shape_kind kind;
    ovl_vec3 position;
    ovl_quat rotation;
    ovl_vec3 size;
    const ovl_geometry *geometry; // read only if the kind is OVL_SHAPE_GEOMETRY
} ovl_volume;

// The size of `shape` under `scale`, as ovl_volume holds it. Zero for no shape.
ovl_vec3 ovl_scaled_size(const ovl_shape *shape, ovl_vec3 scale);

// For a geometry, the caller then sets `geometry`.
static inline ovl_volume ovl_make_volume(const ovl_shape *shape, const ovl_transform *transform)
{
    return (ovl_volume){shape->kind, transform->position, transform->rotation,
                        ovl_scaled_size(shape, transform->scale), NULL};
}

static inline bool ovl_is_aligned_box(const ovl_volume *volume)
{
    return volume->kind == OVL_SHAPE_BOX && ovl_is_unrotated(volume->rotation);
}

// Half extents of a primitive's axis-aligned bounds about its position.
ovl_vec3 ovl_reach(const ovl_volume *volume);

// Axis-aligned bounds.
typedef struct ovl_extent {
    ovl_vec3 centre; // from the volume's position; zero for a primitive
    ovl_vec3 reach;
} ovl_extent;

// Takes constant time. No test reports a contact further outside two extents than 1e-8 of their largest
// reaches (and of a cast's travel). A cast of a point may add 2^-51 of the target's largest coordinate.
ovl_extent ovl_extent_of(const ovl_volume *volume);

// The one test that decides overlap. Callers pass the earlier-created shape first.
bool ovl_intersect(const ovl_volume *first, const ovl_volume *second);

// The first contact as `mover` goes from its position by `travel`, which may be zero. It is
// penetrating exactly when ovl_intersect(mover, target) holds. Of several equally valid normals it
// gives the one least against the travel.
bool ovl_cast(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target, ovl_contact *contact);
