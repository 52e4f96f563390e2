// A rotation as three axes, which is cheaper than a quaternion to apply more than once.
#pragma once

#include "geometry/transform.h"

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
