// From a body in the scene to its bounds, float shape and margin.
#pragma once

#include "broadphase/margin.h"
#include "broadphase/state.h"
#include "scene/bodies.h"

// For what the inline functions below do not cover: geometries, and whatever is vast or not finite.
ovl_bounds ovl_measure_any_body(const ovl_broadphase *self, uint32_t component);

// A primitive as a box grown by a radius.
typedef struct ovl_core {
    ovl_vec3 half;
    double radius;
} ovl_core;

static inline ovl_core ovl_core_of(unsigned kind, ovl_vec3 size)
{
    return kind == OVL_SHAPE_BOX ? (ovl_core){size, 0} : (ovl_core){{0, 0, size.z - size.x}, size.x};
}

static inline ovl_quad ovl_narrow_four(double x, double y, double z, double w)
{
    return (ovl_quad){(float)x, (float)y, (float)z, (float)w};
}

static inline ovl_float_shape ovl_make_float_shape(ovl_core core, ovl_quat q)
{
    return (ovl_float_shape){ovl_narrow_four(q.x, q.y, q.z, q.w),
                             ovl_narrow_four(core.half.x, core.half.y, core.half.z, core.radius)};
}

// ovl_reach to within the padding of bounds, for a rotation of unit length.
static inline ovl_vec3 ovl_turned_reach(ovl_core core, ovl_quat q)
{
    double x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    double xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    double wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    ovl_vec3 rows[3] = {{1 - (yy + zz), xy - wz, xz + wy},
                        {xy + wz, 1 - (xx + zz), yz - wx},
                        {xz - wy, yz + wx, 1 - (xx + yy)}};
    return (ovl_vec3){ovl_dot(ovl_abs(rows[0]), core.half) + core.radius,
                      ovl_dot(ovl_abs(rows[1]), core.half) + core.radius,
                      ovl_dot(ovl_abs(rows[2]), core.half) + core.radius};
}

// The bounds of a solid body. It also writes `shape` if the body may have turned or changed size.
OVL_SPECIALISED ovl_bounds ovl_measure_body(const ovl_broadphase *self, uint32_t component, unsigned flags,
                                            ovl_float_shape *shape)
{
    const ovl_body *body = &self->scene->bodies.items[component];
    unsigned kind = flags & OVL_SHAPE_BITS;
    float inset = kind == OVL_SHAPE_BOX ? 0 : OVL_SHAPE_DECIDES;
    ovl_vec3 reach = body->size;
    if (kind == OVL_SHAPE_GEOMETRY || (flags & OVL_HAS_NODE && !ovl_is_measurable(body->position, reach)))
        return ovl_measure_any_body(self, component);
    if (flags & (OVL_TURNED | OVL_SCALED)) {
        ovl_quat q = ovl_body_rotation(self->scene, component);
        if (!isless(fabs((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w) - 1), 1e-9))
            return ovl_measure_any_body(self, component);
        ovl_core core = ovl_core_of(kind, reach);
        *shape = ovl_make_float_shape(core, q);
        reach = ovl_turned_reach(core, q);
        inset = ovl_is_unrotated(q) ? inset : OVL_SHAPE_DECIDES;
    }
    return ovl_measure_in_space(&self->space, body->position, reach, inset);
}

static inline void ovl_store_bounds(ovl_bounds *held, ovl_aabb box, uint32_t stamp)
{
    held->box = (ovl_aabb){ovl_with_payload(box.low, stamp), box.high};
}

// Whether floats blur a body by a good part of its size. A point is only ever as sharp as what it is among.
static inline bool ovl_is_misfit(const ovl_broadphase *self, uint32_t component, ovl_aabb box)
{
    ovl_aabb bare = ovl_bare(box);
    float distance = ovl_spread_largest(ovl_quad_abs(bare.low))[0];
    return box.high[3] <= OVL_IN_GAP || (distance * 0x1p-17F > ovl_aabb_size(bare) &&
                                         ovl_taxicab_length(self->scene->bodies.items[component].size) != 0);
}

// Gives a new margin to a proxy whose body has moved out of its last. Its bounds must still be the old ones.
static inline void ovl_renew_margin(const ovl_broadphase *self, uint32_t index, ovl_aabb box)
{
    ovl_proxy *proxy = ovl_proxy_of(self, index);
    uint32_t batch = self->now / OVL_STAMP_BATCH;
    float scatter = ovl_scatter(index + self->now * 0x10001U), moves;
    // A crowd that sets off together must not come back together, so first margins vary more.
    bool was_resting = !(proxy->flags & OVL_PROXY_MOVING);
    float share = was_resting ? 0.1F + 1.3F * scatter : 0.6F + 0.8F * scatter;
    bool steady = !was_resting && (uint16_t)(batch - proxy->expiry - 1) < UINT16_MAX / 2;
    ovl_store_box(&proxy->box,
                  ovl_margin_ahead(ovl_bare(self->bounds.items[index].box), ovl_bare(box),
                                   self->trees[OVL_MOVING_TREE].typical_size, steady, share, &moves));
    proxy->expiry = (uint16_t)(batch + (uint32_t)(int)moves);
}

// For two bodies with float shapes, in the order that ovl_shape_pair asks for.
static inline ovl_shape_pair ovl_pair_shapes(const ovl_bounds *first, const ovl_float_shape *first_shape,
                                             const ovl_bounds *second, const ovl_float_shape *second_shape)
{
    ovl_quad from = first->box.low + first->box.high, to = second->box.low + second->box.high; // doubled
    ovl_quad magnitude = ovl_with_payload(ovl_quad_abs(from) + ovl_quad_abs(to), 0);
    ovl_quad error = ovl_spread_largest(magnitude) * 0x1p-21F + 1e-6F;
    return (ovl_shape_pair){ovl_select((ovl_int_quad){-1, -1, -1, 0}, (to - from) * 0.5F, error), first_shape,
                            second_shape};
}
