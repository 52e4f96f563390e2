// A batch as an engine module sees it, and the way between its shapes and the library's.
// A box's id is the user data that its component has under `apply`.
#pragma once

#include <overlap/engine_module.h>
#include <overlap/overlap.h>

typedef ovl_engine_box flat_box;
typedef ovl_engine_frame flat_frame;

// Writes a primitive's entry in `shapes`, and returns its box. The transform is in world space, unscaled.
static inline flat_box flatten_part(const ovl_component_def *def, uint32_t actor, bool resting,
                                    ovl_engine_shape *shapes)
{
    static const ovl_engine_shape_kind kinds[] = {[OVL_SHAPE_BOX] = OVL_ENGINE_BOX,
                                                  [OVL_SHAPE_SPHERE] = OVL_ENGINE_SPHERE,
                                                  [OVL_SHAPE_CAPSULE] = OVL_ENGINE_CAPSULE};
    ovl_vec3 at = def->transform.position, size = def->shape.size;
    ovl_quat turn = def->transform.rotation;
    shapes[def->user_data] = (ovl_engine_shape){.kind = kinds[def->shape.kind],
                                                .actor = actor,
                                                .channel = def->filter.channel,
                                                .rotation = {turn.x, turn.y, turn.z, turn.w}};
    return (flat_box){(uint32_t)def->user_data, resting, {at.x, at.y, at.z}, {size.x, size.y, size.z}};
}

// For any shape but a mesh.
static inline ovl_placed_shape unflatten(const flat_box *box, const ovl_engine_shape *shape)
{
    static const ovl_shape_kind kinds[] = {[OVL_ENGINE_BOX] = OVL_SHAPE_BOX,
                                           [OVL_ENGINE_SPHERE] = OVL_SHAPE_SPHERE,
                                           [OVL_ENGINE_CAPSULE] = OVL_SHAPE_CAPSULE};
    const double *at = box->centre, *size = box->half, *turn = shape->rotation;
    ovl_placed_shape placed = ovl_shape_at((ovl_shape){kinds[shape->kind], {size[0], size[1], size[2]}},
                                           ovl_vec(at[0], at[1], at[2]));
    placed.transform.rotation = (ovl_quat){turn[0], turn[1], turn[2], turn[3]};
    return placed;
}
