// From a body in the scene to its bounds, float shape and margin.
#pragma once

#include "broadphase/margin.h"
#include "broadphase/state.h"
#include "scene/bodies.h"

// For what the inline functions below do not cover: geometries, and whatever is vast or not finite.
ovl_bounds ovl_measure_any_body(const ovl_broadphase *self, uint32_t component);

static inline ovl_quad ovl_narrow_rotation(ovl_quat q)
{
    return (ovl_quad){(float)q.x, (float)q.y, (float)q.z, (float)q.w};
}

// The `size` of a primitive's float shape.
static inline ovl_quad ovl_float_size(unsigned kind, ovl_vec3 size)
{
    return kind == OVL_SHAPE_BOX ? ovl_narrow_vector(size)
                                 : (ovl_quad){0, 0, (float)(size.z - size.x), (float)size.x};
}

static inline ovl_quad ovl_yzx(ovl_quad quad)
{
    return (ovl_quad){quad[1], quad[2], quad[0], quad[3]};
}

static inline ovl_quad ovl_zxy(ovl_quad quad)
{
    return (ovl_quad){quad[2], quad[0], quad[1], quad[3]};
}

// At least ovl_reach. The three terms are the diagonals of the rotation's matrix.
static inline ovl_quad ovl_turned_reach(ovl_float_shape shape)
{
    ovl_quad q = shape.rotation, twice = q + q, squares = q * twice, half = ovl_with_payload(shape.size, 0);
    ovl_quad products = q * ovl_yzx(twice), turns = q[3] * ovl_zxy(twice);
    ovl_quad reach = ovl_quad_abs(1 - ovl_yzx(squares) - ovl_zxy(squares)) * half +
                     ovl_quad_abs(products - turns) * ovl_yzx(half) +
                     ovl_zxy(ovl_quad_abs(products + turns) * half);
    return ovl_with_payload(reach + shape.size[3] + ovl_spread_largest(shape.size) * 0x1p-18F, 0);
}

// For a primitive that is not turned.
static inline float ovl_inset_of(unsigned flags)
{
    static const float insets[4] = {
        [OVL_SHAPE_SPHERE] = OVL_SHAPE_DECIDES, [OVL_SHAPE_CAPSULE] = OVL_SHAPE_DECIDES};
    return insets[flags % 4]; // not a branch, as boxes and the rest may come in any order
}

// How far a primitive reaches from its position, as ovl_measure takes that.
typedef struct ovl_float_reach {
    ovl_quad reach;
    float inset;
} ovl_float_reach;

// False if only ovl_measure_any_body will do. It also writes `shape` if the body may have turned or changed
// size.
OVL_SPECIALISED bool ovl_find_float_reach(const ovl_scene *scene, uint32_t component, unsigned flags,
                                          ovl_float_shape *shape, ovl_float_reach *found)
{
    const ovl_body *body = &scene->bodies.items[component];
    unsigned kind = flags & OVL_SHAPE_BITS;
    if (flags & OVL_HAS_NODE &&
        (kind == OVL_SHAPE_GEOMETRY || !ovl_is_measurable(body->position, body->size)))
        return false;
    found->reach = ovl_narrow_vector(body->size);
    found->inset = ovl_inset_of(flags);
    if (!(flags & (OVL_TURNED | OVL_SCALED)))
        return true;

    // Only a very long chain of compositions drifts from unit length.
    ovl_quat q = ovl_body_rotation(scene, component);
    if (!isless(fabs((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w) - 1), 1e-9))
        return false;
    // A capsule that only faces another way, as most do, is the same shape.
    if (kind != OVL_SHAPE_BOX && q.x == 0 && q.y == 0) {
        *shape = (ovl_float_shape){{0, 0, 0, 1}, ovl_float_size(kind, body->size)};
        return true;
    }
    ovl_float_shape turned = *shape =
        (ovl_float_shape){ovl_narrow_rotation(q), ovl_float_size(kind, body->size)};
    if (!ovl_is_unrotated(q)) {
        found->reach = ovl_turned_reach(turned);
        found->inset = OVL_SHAPE_DECIDES;
    }
    return true;
}

// The bounds of a solid body, and its `shape` likewise.
static inline ovl_bounds ovl_measure_body(const ovl_broadphase *self, uint32_t component, unsigned flags,
                                          ovl_float_shape *shape)
{
    ovl_float_reach found;
    return ovl_find_float_reach(self->scene, component, flags, shape, &found)
               ? ovl_measure_in_space(&self->space, self->scene->bodies.items[component].position,
                                      found.reach, found.inset)
               : ovl_measure_any_body(self, component);
}

static inline void ovl_store_bounds(ovl_bounds *held, ovl_aabb box, uint32_t stamp)
{
    held->box = (ovl_aabb){ovl_with_payload(box.low, stamp), box.high};
}

// Whether floats blur a body by a good part of its size. A point is only ever as sharp as what it is among.
static inline bool ovl_is_blurred(const ovl_broadphase *self, uint32_t component, ovl_aabb box)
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
    ovl_last_move move = ovl_move_between(ovl_bare(self->bounds.items[index].box), ovl_bare(box),
                                          self->trees[OVL_MOVING_TREE].typical_size);
    uint32_t batch = self->now / OVL_STAMP_BATCH;
    float moves = 0;
    if (!ovl_is_too_fast(&move)) {
        // A crowd that sets off together must not come back together, so first margins vary more.
        bool was_resting = !(proxy->flags & OVL_PROXY_MOVING);
        float scatter = ovl_scatter(index + self->now * 0x10001U);
        float share = was_resting ? 0.1F + 1.3F * scatter : 0.6F + 0.8F * scatter;
        bool steady = !was_resting && (uint16_t)(batch - proxy->expiry - 1) < UINT16_MAX / 2;
        box = ovl_margin_ahead(ovl_bare(box), &move, steady, share * (1 + self->margin_bonus), &moves);
    }
    ovl_store_box(&proxy->box, box);
    proxy->expiry = (uint16_t)(batch + (uint32_t)(int)moves);
}
