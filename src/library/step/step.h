// The step, as docs/behaviour.md gives it.
#pragma once

#include "step/walks.h"
#include "tracking/plan.h"

// When to give back the memory of a burst: see trim.c.
typedef struct ovl_trimming {
    uint64_t highest_load; // since it last did
    uint32_t quiet_steps;
} ovl_trimming;

// What a world keeps from one step to the next.
typedef struct ovl_stepper {
    ovl_tracker *tracker;
    ovl_plan plan;
    ovl_turn_order order;
    ovl_step_walks walks;
    ovl_indices waiting;                  // turns that need earlier ones
    OVL_ARRAY(ovl_candidates) candidates; // of those, by turn

    ovl_sheet_room sheet_room;

    ovl_trimming trimming;

    // Of the last step.
    ovl_event_log events;
    int64_t frame;
    ovl_stats stats;

    // Spent queuing moves for the next.
    double submit_seconds, submit_parallel_seconds;
    double parallel_cast_seconds; // since the last
} ovl_stepper;

// No scope may be open, and no handler running.
void ovl_run_step(ovl_stepper *self);

// It may step again afterwards.
void ovl_free_stepper(ovl_stepper *self);

// A host with many small worlds finds each one out of the cache, and a call would wait for its arrays one
// after another. So a call that moves much of a small world asks for them all at once.
static inline bool ovl_is_worth_prefetching(const ovl_scene *scene, size_t moves)
{
    const size_t most_slots = 256, slots_per_move = 8;
    return scene->states.count <= most_slots && moves <= most_slots &&
           moves * slots_per_move >= scene->states.count;
}
