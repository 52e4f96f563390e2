// The world, and what every public call does first and last.
#pragma once

#include "query/view.h"
#include "scene/checks.h"
#include "scene/transforms.h"
#include "serial/recorder.h"
#include "step/step.h"

#include <overlap/overlap.h>

struct ovl_world {
    ovl_recorder *recorder; // null unless a recording has been started
    ovl_memory memory;
    ovl_workers workers;
    ovl_scene scene;
    ovl_tracker tracker;
    ovl_stepper stepper;
    ovl_walk_room walk_room; // for immediate walks
    uint32_t hook_depth;     // hooks in progress
    uint64_t limited_calls;
    double born;         // tells it from an earlier world at the same address
    bool replaying;      // it drops pending events only where the recording says
    bool carried_out;    // for ovl_was_carried_out
    ovl_refusal why;     // for ovl_last_error
    uint64_t load_limit; // or 0 for the default
};

static inline ovl_refusal *ovl_why(ovl_world *world)
{
    return world ? &world->why : NULL;
}

static inline bool ovl_in_callback(const ovl_world *world)
{
    return world->tracker.delivery.depth > 0 || world->hook_depth > 0;
}

// The first line of a call that may change the world, unless it only stores what it is given.
#define OVL_USE_DEFAULT_MODE_IN(world) \
    OVL_USE_DEFAULT_MODE_NOTING((world) ? &(world)->workers.hosts_mode : NULL)

// Whether the world may be changed now.
ovl_status ovl_enter(ovl_world *world);

// The same for calls that callbacks may not make.
ovl_status ovl_enter_from_outside(ovl_world *world);

// The same, for a call on something that must exist.
ovl_status ovl_enter_component(ovl_world *world, ovl_component component);
ovl_status ovl_enter_actor(ovl_world *world, ovl_actor actor);

// Whether the world may be asked anything. If so, it gives a view of all that is solid.
static inline ovl_status ovl_enter_query(const ovl_world *world, ovl_view *all)
{
    if (!world)
        return OVL_ERROR_INVALID_ARGUMENT;
    *all = ovl_view_of_all(&world->scene, world->tracker.broadphase);
    return ovl_failed(&world->memory) ? OVL_ERROR_WORLD_FAILED : OVL_OK;
}

// Records a call, given its name and arguments as its row of serial/call_table.h has them. The line goes
// after the last refusal and before the first effect: the arguments are then sound, and nothing that they
// point to has moved.
#define OVL_RECORD(world, name, ...)                             \
    do {                                                         \
        if (OVL_UNLIKELY((world)->recorder))                     \
            OVL_RECORD_BY(ovl_record, world, name, __VA_ARGS__); \
    } while (0)

// The same for a query, on any thread, once it has been answered.
#define OVL_RECORD_QUERY(world, name, ...)                                             \
    do {                                                                               \
        if (OVL_UNLIKELY((world)->recorder) && ovl_records_queries((world)->recorder)) \
            OVL_RECORD_BY(ovl_record_query, world, name, __VA_ARGS__);                 \
    } while (0)

// An initialiser would clear the whole union, which takes as long as coding a small call.
#define OVL_RECORD_BY(function, world, name, ...)                          \
    do {                                                                   \
        ovl_call recorded;                                                 \
        recorded.name = (ovl_##name##_call){OVL_CALL_##name, __VA_ARGS__}; \
        function((world)->recorder, &recorded);                            \
    } while (0)

// Ends a call that has changed the world, and gives its status.
ovl_status ovl_leave(ovl_world *world);

// The first half of that, for a call that has more to do.
void ovl_tidy_up(ovl_world *world);

// Between calls: raises the limit on pending events to suit the world as it is. Nothing lowers it while any
// are pending, so a call that shrinks the world has room for the ends.
static inline void ovl_allow_for_events(ovl_world *world)
{
    const ovl_scene_counts *counts = &world->scene.counts;
    ovl_event_log *log = &world->tracker.delivery.pending;
    uint64_t allowance = (uint64_t)OVL_PENDING_EVENTS_PER_COMPONENT * counts->components +
                         OVL_PENDING_EVENTS_PER_LINK * counts->links;
    log->allowance = allowance > log->allowance ? allowance : log->allowance;
}

// Refuses an immediate sweep or walk once the mover's scopes hold all the hits that they may.
ovl_status ovl_check_room_for_hits(ovl_world *world, uint32_t mover);

// Ends an immediate move or walk, whose goal and contacts are known but not yet written.
ovl_status ovl_finish_move(ovl_world *world, uint32_t mover, const ovl_move_def *def,
                           const ovl_contacts *contacts);

// For the bulk calls: lowers `first`, on any thread; and counts the time since the given readings of the
// clocks.
OVL_COLD void ovl_note_bad_entry(_Atomic size_t *first, size_t entry);
void ovl_count_submission(ovl_world *world, double start, double parallel_start);

// Each refuses a bulk call for one of its entries.
OVL_COLD ovl_status ovl_refuse_entry(ovl_world *world, ovl_status status, const ovl_refusal *why,
                                     size_t entry, size_t *bad_entry);
OVL_COLD ovl_status ovl_refuse_stale_entry(ovl_world *world, size_t entry, size_t *bad_entry);

// Whether a bulk call has to be made as the single calls that it stands for.
static inline bool ovl_can_be_interrupted(const ovl_world *world)
{
    return world->tracker.delivery.callbacks.handler || ovl_in_callback(world);
}

// For those: the status so far, given that of one more. A refusal is then a handler's doing, and is passed
// over.
ovl_status ovl_join_statuses(ovl_world *world, ovl_status so_far, ovl_status latest);

// Checks that `count` components can be made from `def`, and normalises it.
ovl_status ovl_accept_component(ovl_world *world, ovl_component_def *def, size_t count);

// Adds one to the scene, but does not publish it. OVL_NONE if memory ran out.
uint32_t ovl_build_component(ovl_scene *scene, const ovl_component_def *def, ovl_packed_filter filter);

// After the scene and the pending events have been replaced.
void ovl_start_afresh(ovl_world *world);

// Changes that a replay makes, and that no public call makes in just this form.
ovl_status ovl_set_limits(ovl_world *world, ovl_limits limits);
ovl_status ovl_pass_over_slots(ovl_world *world, uint32_t components, uint32_t actors);
ovl_status ovl_load_state(ovl_world *world, ovl_coder *coder);
void ovl_drop_events(ovl_world *world, size_t kept);
