// What every changing call does first and last.
#include "api/world.h"

const char *ovl_last_error(const ovl_world *world)
{
    return world ? world->why.message : "the world is null";
}

ovl_status ovl_world_status(const ovl_world *world)
{
    if (!world)
        return OVL_ERROR_INVALID_ARGUMENT;
    return ovl_failed(&world->memory) ? OVL_ERROR_WORLD_FAILED : OVL_OK;
}

ovl_status ovl_enter(ovl_world *world)
{
    ovl_status status = ovl_world_status(world);
    if (status != OVL_OK)
        return ovl_refuse_plainly(ovl_why(world), status);
    const ovl_delivery *delivery = &world->tracker.delivery;
    if (delivery->depth >= delivery->max_depth)
        return OVL_REFUSE(&world->why, OVL_ERROR_CASCADE_LIMIT,
                          "handlers have reached the cascade limit of depth %u", delivery->max_depth);
    if (delivery->depth > 0 && delivery->taken >= delivery->max_notifications)
        return OVL_REFUSE(&world->why, OVL_ERROR_CASCADE_LIMIT,
                          "handlers have reached the cascade limit of %u notifications",
                          delivery->max_notifications);
    return OVL_OK;
}

ovl_status ovl_enter_from_outside(ovl_world *world)
{
    if (world && ovl_in_callback(world))
        return ovl_refuse_plainly(&world->why, OVL_ERROR_IN_CALLBACK);
    return ovl_enter(world);
}

ovl_status ovl_enter_component(ovl_world *world, ovl_component component)
{
    OVL_TRY(ovl_enter(world));
    if (!ovl_is_component(&world->scene, component))
        return OVL_REFUSE(&world->why, OVL_ERROR_STALE_HANDLE, "the component is null or destroyed");
    return OVL_OK;
}

ovl_status ovl_enter_actor(ovl_world *world, ovl_actor actor)
{
    OVL_TRY(ovl_enter(world));
    if (!ovl_is_actor(&world->scene, actor))
        return OVL_REFUSE(&world->why, OVL_ERROR_STALE_HANDLE, "the actor is null or destroyed");
    return OVL_OK;
}

static ovl_status refuse_failed_call(ovl_world *world)
{
    const ovl_scene *scene = &world->scene;
    unsigned long long links = scene->counts.links;
    if (world->recorder)
        ovl_abandon_recording(world->recorder);
    if (world->tracker.piled_up == OVL_NONE)
        return OVL_REFUSE(&world->why, OVL_ERROR_OUT_OF_MEMORY, "%s, with %llu links among %u components",
                          ovl_status_message(OVL_ERROR_OUT_OF_MEMORY), links, scene->counts.components);
    ovl_vec3 place = scene->bodies.items[world->tracker.piled_up].position;
    return OVL_REFUSE(&world->why, OVL_ERROR_LIMIT,
                      "more links than the limit of %llu (max_links): bodies have piled up near (%g, %g, %g)",
                      (unsigned long long)ovl_link_limit(&world->tracker), place.x, place.y, place.z);
}

// Calls in progress hold bare slots and unfinished updates, so only the outermost may let the slots
// be reused, or say that linked means overlapping again.
ovl_status ovl_leave(ovl_world *world)
{
    ovl_scene *scene = &world->scene;
    ovl_catch_up_with_scene(&world->tracker);
    if (!ovl_in_callback(world)) {
        if (scene->dead_components.count + scene->dead_actors.count > 0)
            ovl_reclaim(scene);
        world->tracker.settled |= ovl_links_are_exact(scene);
    }
    return ovl_failed(&world->memory) ? refuse_failed_call(world) : OVL_OK;
}

// A failed call may have left scratch behind.
void ovl_start_afresh(ovl_world *world)
{
    ovl_tracker *tracker = &world->tracker;
    tracker->piled_up = OVL_NONE;
    tracker->stack.count = tracker->hits.count = 0;
    tracker->settled = false;
    tracker->delivery.delivered = tracker->delivery.pending.events.count;
    ovl_clear_log(&world->stepper.events);
    world->stepper.frame = world->scene.settings.frame;
}
