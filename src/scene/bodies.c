#include "scene/bodies.h"

ovl_bounds ovl_bounds_of(const ovl_scene *scene, uint32_t component)
{
    unsigned flags = scene->states.items[component].flags;
    if (!(flags & OVL_RIGGED))
        return ovl_plain_bounds(scene->broadphase.origin, &scene->bodies.items[component], flags);
    ovl_volume volume = ovl_volume_of(scene, component);
    return ovl_measure_safely(&scene->broadphase, volume.position, ovl_reach(&volume),
                              volume.kind == OVL_SHAPE_BOX && ovl_is_unrotated(volume.rotation));
}

bool ovl_test_exactly(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    ovl_volume first = ovl_volume_of(scene, a), second = ovl_volume_of(scene, b);
    return ovl_created_before(scene, a, b) ? ovl_intersect(&first, &second) : ovl_intersect(&second, &first);
}

ovl_filter ovl_filter_of(const ovl_scene *scene, uint32_t component)
{
    const ovl_pairing *pairing = &scene->pairings.items[component];
    ovl_filter filter = {pairing->channel,
                         ovl_has(scene, component, OVL_COLLISION),
                         ovl_has(scene, component, OVL_EVENTS),
                         {0}};
    for (unsigned channel = 0; channel < OVL_CHANNEL_COUNT; channel++)
        filter.responses[channel] = (uint8_t)ovl_response_to(pairing, channel);
    return filter;
}

void ovl_store_shape(ovl_scene *scene, uint32_t component, const ovl_shape *shape)
{
    // A capsule wider than it is tall must remember its radius, in case it is stretched later.
    bool squat = shape->kind == OVL_SHAPE_CAPSULE && shape->size.x > shape->size.z;
    ovl_set_flag(scene, component, OVL_SHAPE_BITS, false);
    ovl_set_flag(scene, component, shape->kind, true);
    if (!squat && !ovl_has(scene, component, OVL_RIGGED)) {
        scene->bodies.items[component].size = shape->size;
        return;
    }
    ovl_rig *rig = ovl_ensure_rig(scene, component);
    if (!rig)
        return;
    rig->shape_size = shape->size;
    scene->bodies.items[component].size = ovl_scaled_size(shape, rig->body_scale);
}

void ovl_store_filter(ovl_scene *scene, uint32_t component, const ovl_filter *filter)
{
    uint32_t meets = 0, blocks = 0;
    for (unsigned channel = 0; channel < OVL_CHANNEL_COUNT; channel++) {
        meets |= (uint32_t)(filter->responses[channel] != OVL_IGNORE) << channel;
        blocks |= (uint32_t)(filter->responses[channel] == OVL_BLOCK) << channel;
    }
    ovl_pairing *pairing = &scene->pairings.items[component];
    pairing->meets = meets;
    pairing->blocks = blocks;
    pairing->channel = filter->channel % OVL_CHANNEL_COUNT;
    ovl_set_flag(scene, component, OVL_COLLISION, filter->collision);
    ovl_set_flag(scene, component, OVL_EVENTS, filter->events);
}

void ovl_derive_solidity(ovl_scene *scene, uint32_t component)
{
    const ovl_actor_record *actor = &scene->actors.items[ovl_actor_of(scene, component)];
    bool solid = ovl_kind_of(scene, component) != OVL_SHAPE_NONE &&
                 ovl_has(scene, component, OVL_COLLISION) && actor->collision && actor->playing;
    ovl_set_flag(scene, component, OVL_SOLID, solid);
    bool tracked = solid && ovl_has(scene, component, OVL_EVENTS);
    scene->pairings.items[component].tracked = (uint32_t)tracked << scene->pairings.items[component].channel;
    scene->broadphase.tree.proxies.items[component].asks = tracked;
}

void ovl_body_changed(ovl_scene *scene, uint32_t component)
{
    scene->edited.items[component] = ++scene->counts.edits;
    if (!ovl_has(scene, component, OVL_SOLID) || ovl_failed(scene->memory))
        return;
    scene->counts.disturbed = true;
    if (scene->merging) // its cached pairs may expect changes that this move makes needless
        ovl_broadphase_mark_stale(&scene->broadphase, component);
    uint64_t rebuilds = scene->broadphase.tree.rebuilds;
    ovl_broadphase_place(&scene->broadphase, component, ovl_bounds_of(scene, component));
    if (scene->broadphase.tree.rebuilds != rebuilds)
        ovl_follow_crowd(scene);
}

void ovl_collision_changed(ovl_scene *scene, uint32_t component)
{
    scene->counts.disturbed = true;
    ovl_derive_solidity(scene, component);
    if (ovl_has(scene, component, OVL_SOLID))
        ovl_broadphase_mark_stale(&scene->broadphase, component);
    else
        ovl_broadphase_remove(&scene->broadphase, component);
    ovl_body_changed(scene, component);
}
