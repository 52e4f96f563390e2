// Changing shapes, filters and flags, and starting actors.
#include "api/world.h"

ovl_status ovl_change_component(ovl_world *world, ovl_component component, const ovl_change_def *given)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_component(world, component));
    ovl_change_def def = ovl_default_change_def();
    OVL_TRY(ovl_read_def(&world->why, &def, given));
    ovl_shape shape = def.shape ? *def.shape : (ovl_shape){0};
    OVL_TRY(ovl_accept_component_shape(&world->why, &shape, def.geometry));
    if (def.filter)
        OVL_TRY(ovl_check_filter(&world->why, def.filter));
    if (def.set_ignores)
        OVL_TRY(ovl_check_ignores(&world->why, def.ignores, def.ignore_count));

    OVL_RECORD(world, change_component, component, &def);
    ovl_scene *scene = &world->scene;
    if (def.shape || def.geometry)
        ovl_store_shape(scene, component.index, &shape, def.geometry);
    if (def.filter)
        ovl_store_filter(scene, component.index, ovl_pack_filter(def.filter));
    if (def.set_ignores)
        ovl_store_ignores(scene, component.index, def.ignores, def.ignore_count);
    ovl_collision_changed(scene, component.index);
    ovl_settle(&world->tracker, component.index, NULL);
    return ovl_leave(world);
}

ovl_status ovl_set_component(ovl_world *world, ovl_component component, const ovl_shape *shape,
                             const ovl_filter *filter)
{
    ovl_change_def def = {.size = sizeof def, .shape = shape, .filter = filter};
    return ovl_change_component(world, component, &def);
}

ovl_status ovl_set_kinematic(ovl_world *world, ovl_component component, bool kinematic)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_component(world, component));
    OVL_RECORD(world, set_kinematic, component, kinematic);
    if (!kinematic || ovl_ensure_node(&world->scene, component.index))
        ovl_set_flag(&world->scene, component.index, OVL_KINEMATIC, kinematic);
    ovl_settle(&world->tracker, component.index, NULL);
    return ovl_leave(world);
}

ovl_status ovl_set_user_data(ovl_world *world, ovl_component component, uint64_t user_data)
{
    OVL_TRY(ovl_enter_component(world, component));
    OVL_RECORD(world, set_user_data, component, user_data);
    ovl_edit_list(&world->scene, component.index)->self.user_data = user_data;
    return OVL_OK;
}

ovl_status ovl_set_actor_user_data(ovl_world *world, ovl_actor actor, uint64_t user_data)
{
    OVL_TRY(ovl_enter_actor(world, actor));
    OVL_RECORD(world, set_actor_user_data, actor, user_data);
    ovl_scene *scene = &world->scene;
    ovl_edit_actor(scene, actor.index)->user_data = user_data;
    for (uint32_t at = scene->actors.items[actor.index].first; at != OVL_NONE;
         at = ovl_next_in_actor(scene, at))
        ovl_edit_list(scene, at)->owner.user_data = user_data;
    // Those being destroyed may still have ends to post.
    for (size_t i = 0; i < scene->dead_components.count; i++)
        if (ovl_actor_of(scene, scene->dead_components.items[i]) == actor.index)
            ovl_edit_list(scene, scene->dead_components.items[i])->owner.user_data = user_data;
    return OVL_OK;
}

ovl_status ovl_set_actor_sync(ovl_world *world, ovl_actor actor, bool sync)
{
    OVL_TRY(ovl_enter_actor(world, actor));
    OVL_RECORD(world, set_actor_sync, actor, sync);
    ovl_edit_actor(&world->scene, actor.index)->sync = sync;
    return OVL_OK;
}

// After a flag of the actor has changed.
static void update_tops(ovl_world *world, uint32_t actor)
{
    ovl_scene *scene = &world->scene;
    size_t first = world->tracker.stack.count;
    for (uint32_t at = scene->actors.items[actor].first; at != OVL_NONE; at = ovl_next_in_actor(scene, at)) {
        ovl_collision_changed(scene, at);
        if (ovl_is_top(scene, at))
            OVL_PUSH(scene->memory, world->tracker.stack, at);
    }
    ovl_update_stacked(&world->tracker, first);
}

ovl_status ovl_set_actor_collision(ovl_world *world, ovl_actor actor, bool collision)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_actor(world, actor));
    OVL_RECORD(world, set_actor_collision, actor, collision);
    ovl_edit_actor(&world->scene, actor.index)->collision = collision;
    update_tops(world, actor.index);
    return ovl_leave(world);
}

ovl_status ovl_play(ovl_world *world, ovl_actor actor, ovl_play_mode mode)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_actor(world, actor));
    if ((unsigned)mode > OVL_PLAY_QUEUED)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "the play mode is unknown");
    OVL_RECORD(world, play, actor, mode);
    ovl_actor_record *record = ovl_edit_actor(&world->scene, actor.index);
    if (record->playing || (mode == OVL_PLAY_QUEUED && record->play_queued))
        return OVL_OK;

    if (mode == OVL_PLAY_QUEUED) {
        ovl_queue_play(&world->scene, actor.index);
    } else {
        record->playing = true;
        world->tracker.silent = mode == OVL_PLAY_SILENT; // no handler runs meanwhile to notice
        update_tops(world, actor.index);
        world->tracker.silent = false;
    }
    return ovl_leave(world);
}
