#include "geometry/shapes.h"

ovl_vec3 ovl_scaled_size(const ovl_shape *shape, ovl_vec3 scale)
{
    ovl_vec3 factor = ovl_abs(scale);
    switch (shape->kind) {
    case OVL_SHAPE_BOX:
        return ovl_mul(shape->size, factor);
    case OVL_SHAPE_SPHERE: {
        double radius = shape->size.x * ovl_min(ovl_min(factor.x, factor.y), factor.z);
        return (ovl_vec3){radius, radius, radius};
    }
    case OVL_SHAPE_CAPSULE: {
        double half_height = shape->size.z * factor.z;
        double radius = ovl_min(shape->size.x * ovl_max(factor.x, factor.y), half_height);
        return (ovl_vec3){radius, radius, half_height};
    }
    default:
        return (ovl_vec3){0, 0, 0};
    }
}

ovl_vec3 ovl_reach(const ovl_volume *volume)
{
    ovl_vec3 size = volume->size;
    if (volume->kind == OVL_SHAPE_SPHERE || ovl_is_unrotated(volume->rotation)) {
        return size;
    }
    ovl_basis basis = ovl_make_basis(volume->rotation);
    if (volume->kind == OVL_SHAPE_CAPSULE) {
        return ovl_advance((ovl_vec3){size.x, size.x, size.x}, ovl_abs(basis.z), size.z - size.x);
    }
    ovl_basis spread = {ovl_abs(basis.x), ovl_abs(basis.y), ovl_abs(basis.z)};
    return ovl_out_of_basis(&spread, size);
}
