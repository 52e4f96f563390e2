// The calls of snapshots.h. A snapshot is a copy of the scene, which remembers the world and the moment that
// it was taken from. Used with that world again, it copies only the pages that have been written since.
#include "api/world.h"
#include "scene/copy.h"
#include "serial/state.h"

struct ovl_snapshot {
    ovl_memory memory;
    bool filled;
    ovl_scene scene;
    ovl_event_log pending;

    const ovl_world *world; // only compared, as it may be gone
    double world_born;
    ovl_moment moment;
    ovl_roster_entry recorded; // if a recording that still runs has seen it filled
};

ovl_status ovl_create_snapshot(const ovl_allocator *allocator, ovl_snapshot **out)
{
    ovl_memory memory;
    if (!out || !ovl_memory_init(&memory, allocator))
        return OVL_ERROR_INVALID_ARGUMENT;
    *out = ovl_allocate(&memory, sizeof **out);
    if (!*out)
        return OVL_ERROR_OUT_OF_MEMORY;
    **out = (ovl_snapshot){.memory = memory, .scene = {.memory = &(*out)->memory}};
    return OVL_OK;
}

void ovl_destroy_snapshot(ovl_snapshot *snapshot)
{
    if (!snapshot)
        return;
    ovl_leave_roster(&snapshot->recorded);
    ovl_free_scene(&snapshot->scene);
    ovl_free_log(&snapshot->memory, &snapshot->pending);
    ovl_memory memory = snapshot->memory;
    ovl_release(&memory, snapshot, sizeof *snapshot);
}

size_t ovl_snapshot_size(const ovl_snapshot *snapshot)
{
    if (!snapshot || !snapshot->filled)
        return 0;
    return ovl_scene_size(&snapshot->scene) + snapshot->pending.events.count * sizeof(ovl_event) +
           snapshot->pending.contacts.count * sizeof(ovl_contact);
}

// When the two were last equal, or all zeros if the snapshot is of another world.
static ovl_moment shared_moment(const ovl_world *world, const ovl_snapshot *snapshot)
{
    return snapshot->world == world && snapshot->world_born == world->born ? snapshot->moment
                                                                           : (ovl_moment){{0}};
}

static void copy_log(ovl_memory *memory, ovl_event_log *to, const ovl_event_log *from)
{
    ovl_clear_log(to);
    to->unheard = from->unheard;
    to->allowance = from->allowance;
    OVL_APPEND(memory, to->events, from->events.items, from->events.count);
    OVL_APPEND(memory, to->contacts, from->contacts.items, from->contacts.count);
}

ovl_status ovl_save(const ovl_world *world, ovl_snapshot *snapshot)
{
    OVL_TRY(snapshot ? ovl_world_status(world) : OVL_ERROR_INVALID_ARGUMENT);
    if (ovl_in_callback(world))
        return OVL_ERROR_IN_CALLBACK;
    OVL_ASSERT(world->tracker.stack.count + world->tracker.hits.count == 0);
    const ovl_event_log *pending = &world->tracker.delivery.pending;
    ovl_moment moment = shared_moment(world, snapshot);
    snapshot->memory.failed = false;
    if (!OVL_RESERVE(&snapshot->memory, snapshot->pending.events, pending->events.count) ||
        !OVL_RESERVE(&snapshot->memory, snapshot->pending.contacts, pending->contacts.count) ||
        !ovl_update_copy(&snapshot->scene, &world->scene, &moment))
        return OVL_ERROR_OUT_OF_MEMORY;
    copy_log(&snapshot->memory, &snapshot->pending, pending);
    snapshot->filled = true;

    // A later world at the same address is born later, provided that the clock has ticked since this one was.
    snapshot->world = ovl_seconds() > world->born ? world : NULL;
    snapshot->world_born = world->born;
    snapshot->moment = moment;
    if (world->recorder)
        ovl_record_save(world->recorder, &snapshot->recorded);
    else
        ovl_leave_roster(&snapshot->recorded);
    return OVL_OK;
}

ovl_status ovl_restore(ovl_world *world, const ovl_snapshot *snapshot)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    if (!world || !snapshot || !snapshot->filled)
        return OVL_REFUSE(ovl_why(world), OVL_ERROR_INVALID_ARGUMENT,
                          "the snapshot is null or holds nothing");
    if (ovl_in_callback(world))
        return ovl_refuse_plainly(&world->why, OVL_ERROR_IN_CALLBACK);
    // A failed call may have left anything half done, so nothing that the world holds is kept.
    ovl_moment moment = ovl_failed(&world->memory) ? (ovl_moment){{0}} : shared_moment(world, snapshot);
    ovl_tracker *tracker = &world->tracker;
    world->memory.failed = false;
    tracker->found.count = 0;

    ovl_revert_to_copy(&world->scene, &snapshot->scene, &moment, &tracker->found);
    if (moment.times[0] > 0)
        ovl_broadphase_update(tracker->broadphase, world->scene.changed.items, world->scene.changed.count,
                              true);
    else if (!ovl_failed(&world->memory))
        ovl_broadphase_reset(tracker->broadphase);
    world->scene.changed.count = 0;
    for (size_t i = 0; i < tracker->found.count; i++)
        ovl_broadphase_relink(tracker->broadphase, tracker->found.items[i]);
    copy_log(&world->memory, &tracker->delivery.pending, &snapshot->pending);
    ovl_start_afresh(world);
    OVL_TRY(ovl_leave(world));
    if (world->recorder)
        ovl_record_restore(world->recorder, &snapshot->recorded);
    return OVL_OK;
}

uint64_t ovl_state_hash(const ovl_world *world)
{
    OVL_USE_DEFAULT_MODE();
    return ovl_world_status(world) == OVL_OK ? ovl_hash_state(&world->scene) : 0;
}
