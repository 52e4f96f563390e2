// The world, and the frame that every public call shares.
#pragma once

#include "scene/transforms.h"
#include "tracking/plan.h"

#include <overlap/overlap.h>

struct ovl_world {
    ovl_memory memory;
    ovl_workers workers;
    ovl_scene scene;
    ovl_tracker tracker;
    ovl_plan plan;

    int64_t frame;
    bool pull_back;
    ovl_event_log finished; // the last step's frame
    int64_t finished_frame;

    uint32_t hook_depth; // attach hooks in progress

    // The most components due in any recent step, and how many steps ago that was.
    size_t busiest_step;
    uint32_t steps_since_busiest;

    ovl_stats stats;       // of the last step
    double submit_seconds; // since then
    double submit_parallel_seconds;

    char error[192];
};

// Passes a refusal on.
#define OVL_TRY(call)              \
    do {                           \
        ovl_status tried = (call); \
        if (tried != OVL_OK)       \
            return tried;          \
    } while (0)

// Records why for ovl_last_error, and returns `status`. A null world records nothing, which is how
// read-only calls share the checks.
__attribute__((cold, format(printf, 3, 4))) ovl_status ovl_refuse(ovl_world *world, ovl_status status,
                                                                  const char *format, ...);

// The same, with the status's own message.
__attribute__((cold)) ovl_status ovl_refuse_plainly(ovl_world *world, ovl_status status);

// Whether the world may be changed now.
ovl_status ovl_enter(ovl_world *world);

// The same for calls that callbacks may not make.
ovl_status ovl_enter_from_outside(ovl_world *world);

// The same, for a call on something that must exist.
ovl_status ovl_enter_component(ovl_world *world, ovl_component component);
ovl_status ovl_enter_actor(ovl_world *world, ovl_actor actor);

// Ends a call that has changed the world, and gives its status.
ovl_status ovl_leave(ovl_world *world);

static inline bool ovl_in_callback(const ovl_world *world)
{
    return world->tracker.delivery.depth > 0 || world->hook_depth > 0;
}

// Suits the lanes to the threads and the world's size. Not during a step.
void ovl_fit_lanes(ovl_world *world);

// Frees the arrays that a snapshot saves.
void ovl_free_state(ovl_world *world);
