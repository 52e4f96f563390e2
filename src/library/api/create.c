// Creating actors and components.
#include "api/world.h"

static ovl_status check_room(ovl_world *world, bool for_actor, size_t count)
{
    const ovl_scene *scene = &world->scene;
    size_t alive = for_actor ? scene->counts.actors : scene->counts.components;
    size_t taken = for_actor ? scene->actors.count - scene->counts.spare_actors.count
                             : scene->states.count - scene->counts.spare_components.count;
    if (count <= OVL_MAX_COMPONENTS - alive && count <= OVL_MOST_SLOTS - taken)
        return OVL_OK;
    return OVL_REFUSE(&world->why, OVL_ERROR_LIMIT, "more %s than the limit of %d (OVL_MAX_COMPONENTS)",
                      for_actor ? "actors" : "components", OVL_MAX_COMPONENTS);
}

ovl_status ovl_create_actor(ovl_world *world, const ovl_actor_def *given, ovl_actor *out)
{
    OVL_TRY(ovl_enter(world));
    ovl_actor_def def = ovl_default_actor_def();
    if (given)
        OVL_TRY(ovl_read_def(&world->why, &def, given));
    OVL_TRY(ovl_check_list(&world->why, out, 1, "the place for the handle"));
    OVL_TRY(check_room(world, true, 1));
    uint32_t actor = ovl_add_actor(&world->scene, &def);
    if (actor != OVL_NONE) {
        OVL_RECORD(world, create_actor, ovl_actor_handle(&world->scene, actor), &def);
        *out = ovl_actor_handle(&world->scene, actor);
    }
    return ovl_leave(world);
}

static ovl_status check_bones(ovl_world *world, const ovl_component_def *def)
{
    if (def->bone_count > OVL_MAX_BONES)
        return OVL_REFUSE(&world->why, OVL_ERROR_LIMIT, "more bones than the limit of %d (OVL_MAX_BONES)",
                          OVL_MAX_BONES);
    OVL_TRY(ovl_check_list(&world->why, def->bones, def->bone_count, "bones"));
    for (uint32_t bone = 0; bone < def->bone_count; bone++)
        OVL_TRY(ovl_check_transform(&world->why, &def->bones[bone], OVL_ALL_PARTS));
    return OVL_OK;
}

// OVL_NONE for no parent.
static uint32_t find_parent(const ovl_scene *scene, const ovl_component_def *def)
{
    if (!ovl_is_null(def->parent.index, def->parent.generation))
        return def->parent.index;
    return def->unattached || ovl_is_null(def->actor.index, def->actor.generation)
               ? OVL_NONE
               : scene->actors.items[def->actor.index].first;
}

static ovl_status check_place(ovl_world *world, const ovl_component_def *def, size_t count)
{
    const ovl_scene *scene = &world->scene;
    OVL_TRY(ovl_is_null(def->actor.index, def->actor.generation) ? check_room(world, true, count)
                                                                 : ovl_enter_actor(world, def->actor));
    if (!ovl_is_null(def->parent.index, def->parent.generation)) {
        if (def->unattached)
            return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT,
                              "an unattached component cannot have a parent");
        if (!ovl_is_component(scene, def->parent))
            return OVL_REFUSE(&world->why, OVL_ERROR_STALE_HANDLE, "the parent is destroyed");
    }
    return ovl_check_attachment(&world->why, scene, OVL_NONE, find_parent(scene, def), def->socket);
}

ovl_status ovl_accept_component(ovl_world *world, ovl_component_def *def, size_t count)
{
    OVL_TRY(check_room(world, false, count));
    OVL_TRY(check_place(world, def, count));
    OVL_TRY(ovl_accept_transform(&world->why, &def->transform, OVL_ALL_PARTS));
    OVL_TRY(ovl_accept_component_shape(&world->why, &def->shape, def->geometry));
    OVL_TRY(ovl_check_ignores(&world->why, def->ignores, def->ignore_count));
    OVL_TRY(ovl_check_filter(&world->why, &def->filter));
    return check_bones(world, def);
}

static void store_bones(ovl_scene *scene, uint32_t component, const ovl_transform *given, uint32_t count)
{
    ovl_extras *extras = ovl_ensure_extras(scene, component);
    if (!extras ||
        !ovl_block_reserve(scene->memory, &scene->pool, &extras->bones, 2 * (size_t)count, sizeof *given))
        return;
    ovl_transform *bones = ovl_edit_block(&scene->pool, &extras->bones);
    extras->bones.count = 2 * count;
    for (uint32_t bone = 0; bone < count; bone++) {
        bones[bone] = given[bone];
        bones[bone].rotation = ovl_normalise(given[bone].rotation);
        bones[count + bone] = bones[bone];
    }
}

uint32_t ovl_build_component(ovl_scene *scene, const ovl_component_def *def, ovl_packed_filter filter)
{
    uint32_t actor = def->actor.index, parent = find_parent(scene, def);
    if (ovl_is_null(def->actor.index, def->actor.generation)) {
        ovl_actor_def own = ovl_default_actor_def();
        own.user_data = def->user_data;
        actor = ovl_add_actor(scene, &own);
    }
    uint32_t component =
        ovl_failed(scene->memory) ? OVL_NONE : ovl_add_component(scene, actor, def->user_data);
    if (component == OVL_NONE)
        return OVL_NONE;
    ovl_store_shape(scene, component, &def->shape, def->geometry);
    ovl_store_filter(scene, component, filter);
    ovl_store_ignores(scene, component, def->ignores, def->ignore_count);
    ovl_collision_changed(scene, component);
    if (def->kinematic && ovl_ensure_node(scene, component))
        ovl_set_flag(scene, component, OVL_KINEMATIC, true);
    if (def->bone_count > 0)
        store_bones(scene, component, def->bones, def->bone_count);
    ovl_set_parent(scene, component, parent, def->socket);
    ovl_write_parts(scene, component, &def->transform, OVL_ALL_PARTS, OVL_ALL_PARTS);
    return ovl_failed(scene->memory) ? OVL_NONE : component;
}

ovl_status ovl_create_component(ovl_world *world, const ovl_component_def *given, ovl_component *out)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter(world));
    ovl_component_def def = ovl_default_component_def();
    OVL_TRY(ovl_read_def(&world->why, &def, given));
    OVL_TRY(ovl_accept_component(world, &def, 1));

    uint32_t component = ovl_build_component(&world->scene, &def, ovl_pack_filter(&def.filter));
    if (component != OVL_NONE) {
        OVL_RECORD(world, create_component, ovl_component_handle(&world->scene, component), given);
        if (out) // in a bulk call's array, it may be unaligned
            memcpy(out, (ovl_component[]){ovl_component_handle(&world->scene, component)}, sizeof *out);
        ovl_publish(&world->scene, component, OVL_PUBLISH_TELEPORT);
        ovl_settle(&world->tracker, component, NULL);
    }
    return ovl_leave(world);
}

// Has the next component and the next actor leave so many spare slots for later.
ovl_status ovl_pass_over_slots(ovl_world *world, uint32_t components, uint32_t actors)
{
    OVL_TRY(ovl_enter(world));
    ovl_scene *scene = &world->scene;
    if (components > scene->counts.spare_components.count || actors > scene->counts.spare_actors.count ||
        scene->states.count == OVL_MOST_SLOTS || scene->actors.count == OVL_MOST_SLOTS)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "there are too few slots to pass over");
    OVL_RECORD(world, pass_over_slots, components, actors);
    ovl_bring_spare_forward(scene, components, false);
    ovl_bring_spare_forward(scene, actors, true);
    return ovl_leave(world);
}
