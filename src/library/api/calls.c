// What every changing call does first and last.
#include "api/world.h"
#include "scene/order.h"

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

bool ovl_was_carried_out(const ovl_world *world)
{
    return world && world->carried_out;
}

ovl_status ovl_enter(ovl_world *world)
{
    ovl_status status = ovl_world_status(world);
    if (world)
        world->carried_out = false;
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
    return OVL_REFUSE(&world->why, OVL_ERROR_OUT_OF_MEMORY, "%s, with %llu links among %u components",
                      ovl_status_message(OVL_ERROR_OUT_OF_MEMORY), links, scene->counts.components);
}

static ovl_status report_pile(ovl_world *world)
{
    ovl_tracker *tracker = &world->tracker;
    tracker->past_limit = false;
    world->carried_out = true;
    world->limited_calls++;
    return OVL_REFUSE(
        &world->why, OVL_ERROR_LIMIT,
        "begins are held back at the limit of %llu links (max_links), the first near (%g, %g, %g)",
        (unsigned long long)ovl_link_limit(tracker), tracker->pile.x, tracker->pile.y, tracker->pile.z);
}

void ovl_drop_events(ovl_world *world, size_t kept)
{
    if (world->recorder)
        ovl_record_dropping(world->recorder, kept);
    ovl_shorten_log(&world->tracker.delivery, kept);
    ovl_allow_for_events(world);
}

// For pending events that have passed their limit. Those that were never heard stay for as long as that
// leaves a useful share of the room.
OVL_COLD static ovl_status drop_surplus_events(ovl_world *world)
{
    const ovl_event_log *log = &world->tracker.delivery.pending;
    unsigned long long limit = ovl_pending_limit(log);
    bool loses = log->unheard > limit / 2;
    ovl_drop_events(world, loses ? 0 : log->unheard);
    if (!loses)
        return OVL_OK;
    world->carried_out = true;
    return OVL_REFUSE(&world->why, OVL_ERROR_LIMIT,
                      "pending events that no handler heard were dropped at the limit of %llu "
                      "(OVL_PENDING_EVENTS): step or clear sooner",
                      limit);
}

// Calls in progress hold bare slots, creation orders and unfinished updates, so only the outermost may let
// the slots be reused, number the components anew, or say that linked means overlapping again. Until then no
// slot is used twice, which bounds the orders that a call can take.
void ovl_tidy_up(ovl_world *world)
{
    ovl_scene *scene = &world->scene;
    ovl_catch_up_with_scene(&world->tracker);
    if (ovl_in_callback(world))
        return;
    if (scene->dead_components.count + scene->dead_actors.count > 0)
        ovl_reclaim(scene);
    if (OVL_UNLIKELY(scene->counts.next_order > UINT32_MAX - OVL_MOST_SLOTS))
        ovl_renumber(scene);
    world->tracker.settled |= ovl_links_are_exact(scene) && !world->tracker.past_limit;
}

ovl_status ovl_leave(ovl_world *world)
{
    ovl_tidy_up(world);
    if (ovl_failed(&world->memory))
        return refuse_failed_call(world);
    if (ovl_in_callback(world))
        return OVL_OK;
    ovl_delivery *delivery = &world->tracker.delivery;
    ovl_status status = OVL_UNLIKELY(world->tracker.past_limit) ? report_pile(world) : OVL_OK;
    ovl_allow_for_events(world);
    if (delivery->delivered == delivery->pending.events.count && delivery->delivered <= OVL_PENDING_EVENTS)
        return status;
    ovl_pass_over_queue(delivery);
    if (delivery->pending.events.count > ovl_pending_limit(&delivery->pending) && !world->replaying)
        OVL_TRY(drop_surplus_events(world));
    return status;
}

void ovl_note_bad_entry(_Atomic size_t *first, size_t entry)
{
    size_t least = atomic_load(first);
    while (entry < least && !atomic_compare_exchange_weak(first, &least, entry))
        continue;
}

ovl_status ovl_refuse_entry(ovl_world *world, ovl_status status, const ovl_refusal *why, size_t entry,
                            size_t *bad_entry)
{
    if (bad_entry)
        *bad_entry = entry;
    return OVL_REFUSE(&world->why, status, "entry %zu: %s", entry, why->message);
}

ovl_status ovl_refuse_stale_entry(ovl_world *world, size_t entry, size_t *bad_entry)
{
    return ovl_refuse_entry(world, OVL_ERROR_STALE_HANDLE,
                            &(ovl_refusal){.message = "the component is null or destroyed"}, entry,
                            bad_entry);
}

ovl_status ovl_join_statuses(ovl_world *world, ovl_status so_far, ovl_status latest)
{
    bool has_acted = latest == OVL_ERROR_OUT_OF_MEMORY || (latest == OVL_ERROR_LIMIT && world->carried_out);
    ovl_status status = has_acted ? latest : so_far;
    world->carried_out = status == OVL_ERROR_LIMIT;
    return status;
}

void ovl_count_submission(ovl_world *world, double start, double parallel_start)
{
    if (world->tracker.merging) // the merge's time has it
        return;
    world->stepper.submit_seconds += ovl_seconds() - start;
    world->stepper.submit_parallel_seconds += world->workers.parallel_seconds - parallel_start;
}

// A failed call may have left scratch behind.
void ovl_start_afresh(ovl_world *world)
{
    ovl_tracker *tracker = &world->tracker;
    tracker->past_limit = false;
    tracker->stack.count = tracker->hits.count = 0;
    tracker->settled = false;
    tracker->delivery.delivered = tracker->delivery.pending.events.count;
    ovl_clear_log(&world->stepper.events);
    world->stepper.frame = world->scene.settings.frame;
}
