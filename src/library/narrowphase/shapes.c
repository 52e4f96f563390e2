#include "narrowphase/shapes.h"

#include "mesh/geometry.h"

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
    case OVL_SHAPE_GEOMETRY:
        return ovl_grow(scale, 0); // which turns -0 into 0, so that the sign of a zero mirrors nothing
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

ovl_extent ovl_extent_of(const ovl_volume *volume)
{
    if (volume->kind != OVL_SHAPE_GEOMETRY) {
        return (ovl_extent){{0, 0, 0}, ovl_reach(volume)};
    }
    ovl_extent bounds = ovl_own_extent(volume->geometry, volume->size);
    ovl_volume box = {OVL_SHAPE_BOX, volume->position, volume->rotation, bounds.reach, NULL};

    // Points far from the geometry's own origin are tested, and turned, no more finely than they are given.
    double blur = 0x1p-40 * ovl_taxicab_length(bounds.centre);
    return (ovl_extent){ovl_rotate(volume->rotation, bounds.centre), ovl_grow(ovl_reach(&box), blur)};
}
