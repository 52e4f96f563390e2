// Rotations, and transforms placed in one another.
#pragma once

#include "geometry/vector.h"

static inline bool ovl_is_unrotated(ovl_quat q)
{
    return q.x == 0 && q.y == 0 && q.z == 0;
}

static inline ovl_quat ovl_conjugate(ovl_quat q)
{
    return (ovl_quat){-q.x, -q.y, -q.z, q.w};
}

static inline ovl_quat ovl_compose(ovl_quat outer, ovl_quat inner)
{
    return (ovl_quat){outer.w * inner.x + outer.x * inner.w + outer.y * inner.z - outer.z * inner.y,
                      outer.w * inner.y + outer.y * inner.w + outer.z * inner.x - outer.x * inner.z,
                      outer.w * inner.z + outer.z * inner.w + outer.x * inner.y - outer.y * inner.x,
                      outer.w * inner.w - outer.x * inner.x - outer.y * inner.y - outer.z * inner.z};
}

static inline ovl_vec3 ovl_rotate(ovl_quat q, ovl_vec3 v)
{
    ovl_vec3 axis = {q.x, q.y, q.z};
    ovl_vec3 twice = ovl_scale(ovl_cross(axis, v), 2);
    return ovl_add(ovl_add(v, ovl_scale(twice, q.w)), ovl_cross(axis, twice));
}

// `local`, placed in `frame`.
static inline ovl_transform ovl_place(const ovl_transform *frame, const ovl_transform *local)
{
    ovl_vec3 offset = ovl_rotate(frame->rotation, ovl_mul(frame->scale, local->position));
    return (ovl_transform){ovl_add(frame->position, offset), ovl_compose(frame->rotation, local->rotation),
                           ovl_mul(frame->scale, local->scale)};
}

// The inverse of ovl_place, part by part. Dividing by a zero scale gives 0.
ovl_transform ovl_localise(const ovl_transform *frame, const ovl_transform *world);

// `q` at unit length. It must be finite and not zero, but may be of any magnitude.
ovl_quat ovl_normalise(ovl_quat q);
