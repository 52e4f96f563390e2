// Shapes in world space, and the exact tests between them. Pure functions.
#pragma once

#include "geometry/transform.h"

// A shape with its scale applied. A sphere's size is (r, r, r) and a capsule's (r, r, half height),
// with r at most the half height, so `size` is also the reach of any unrotated shape.
typedef struct ovl_volume {
    ovl_shape_kind kind;
    ovl_vec3 position;
    ovl_quat rotation;
    ovl_vec3 size;
} ovl_volume;

// The size of `shape` under `scale`, as ovl_volume holds it. Zero for no shape.
ovl_vec3 ovl_scaled_size(const ovl_shape *shape, ovl_vec3 scale);

static inline ovl_volume ovl_make_volume(const ovl_shape *shape, const ovl_transform *transform)
{
    return (ovl_volume){shape->kind, transform->position, transform->rotation,
                        ovl_scaled_size(shape, transform->scale)};
}

static inline bool ovl_is_aligned_box(const ovl_volume *volume)
{
    return volume->kind == OVL_SHAPE_BOX && ovl_is_unrotated(volume->rotation);
}

// Half extents of the axis-aligned bounds about the position. Neither test below reports a contact
// more than 1e-8 of the two reaches (and of a cast's travel) outside them.
ovl_vec3 ovl_reach(const ovl_volume *volume);

// The one test that decides overlap. Callers pass the earlier-created shape first.
bool ovl_intersect(const ovl_volume *first, const ovl_volume *second);

// The first contact as `mover` goes from its position by `travel`, which may be zero. It is
// penetrating exactly when ovl_intersect(mover, target) holds. Of several equally valid normals it
// gives the one least against the travel.
bool ovl_cast(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target, ovl_contact *contact);
