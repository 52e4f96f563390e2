// Rotations, and transforms placed in one another.
#pragma once

#include "math/vector.h"

#include <float.h>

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

// A rotation as three axes.
typedef struct ovl_basis {
    ovl_vec3 x, y, z;
} ovl_basis;

// Dividing by the quaternion's squared length, in place of taking it as 1, makes quarter turns exact
// and forgives the drift of a long chain of compositions.
static inline ovl_basis ovl_make_basis(ovl_quat q)
{
    if (ovl_is_unrotated(q)) {
        return (ovl_basis){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    }
    double xx = q.x * q.x;
    double yy = q.y * q.y;
    double zz = q.z * q.z;
    double ww = q.w * q.w;
    double once = 1 / ((ww + zz) + (xx + yy));
    double twice = 2 * once;
    return (ovl_basis){
        {((ww + xx) - (yy + zz)) * once, (q.x * q.y + q.w * q.z) * twice, (q.x * q.z - q.w * q.y) * twice},
        {(q.x * q.y - q.w * q.z) * twice, ((ww + yy) - (xx + zz)) * once, (q.y * q.z + q.w * q.x) * twice},
        {(q.x * q.z + q.w * q.y) * twice, (q.y * q.z - q.w * q.x) * twice, ((ww + zz) - (xx + yy)) * once}};
}

static inline ovl_vec3 ovl_into_basis(const ovl_basis *basis, ovl_vec3 v)
{
    return (ovl_vec3){ovl_dot(basis->x, v), ovl_dot(basis->y, v), ovl_dot(basis->z, v)};
}

static inline ovl_vec3 ovl_out_of_basis(const ovl_basis *basis, ovl_vec3 v)
{
    return ovl_advance(ovl_advance(ovl_scale(basis->x, v.x), basis->y, v.y), basis->z, v.z);
}

static inline ovl_basis ovl_transposed(const ovl_basis *b)
{
    return (ovl_basis){{b->x.x, b->y.x, b->z.x}, {b->x.y, b->y.y, b->z.y}, {b->x.z, b->y.z, b->z.z}};
}

static inline ovl_vec3 ovl_rotate(ovl_quat q, ovl_vec3 v)
{
    if (ovl_is_unrotated(q)) {
        return v;
    }
    ovl_basis basis = ovl_make_basis(q);
    return ovl_out_of_basis(&basis, v);
}

// A rotation seen in the mirrors that the signs of `scale` stand for. Twice gives it back.
static inline ovl_quat ovl_mirror(ovl_quat q, ovl_vec3 scale)
{
    bool x = scale.x < 0, y = scale.y < 0, z = scale.z < 0;
    // Subtracting from zero, unlike negating, makes no -0.
    return (ovl_quat){y != z ? 0 - q.x : q.x, x != z ? 0 - q.y : q.y, x != y ? 0 - q.z : q.z, q.w};
}

// `local`, placed in `frame`.
static inline ovl_transform ovl_place(const ovl_transform *frame, const ovl_transform *local)
{
    ovl_vec3 offset = ovl_rotate(frame->rotation, ovl_mul(frame->scale, local->position));
    ovl_quat rotation = ovl_compose(frame->rotation, ovl_mirror(local->rotation, frame->scale));
    return (ovl_transform){ovl_add(frame->position, offset), rotation, ovl_mul(frame->scale, local->scale)};
}

// The inverse of ovl_place, part by part. Dividing by a zero scale gives 0.
ovl_transform ovl_localise(const ovl_transform *frame, const ovl_transform *world);

// Whether `q` is of unit length to within rounding. It reads the exponents first, so it traps on nothing.
static inline bool ovl_is_unit(ovl_quat q)
{
    bool all_below_2 =
        !((ovl_bits_of(q.x) | ovl_bits_of(q.y) | ovl_bits_of(q.z) | ovl_bits_of(q.w)) >> 62 & 1);
    return all_below_2 && fabs((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w) - 1) <= 4 * DBL_EPSILON;
}

// `q` at unit length. It must be finite and not zero, but may be of any magnitude.
ovl_quat ovl_scale_to_unit(ovl_quat q);

// The same, but a rotation that is read and written back keeps its bits.
static inline ovl_quat ovl_normalise(ovl_quat q)
{
    return ovl_is_unit(q) ? q : ovl_scale_to_unit(q);
}
