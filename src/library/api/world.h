// The world, and the frame that every public call shares.
#pragma once

#include "api/unrecorded.h"
#include "scene/copy.h"
#include "scene/transforms.h"
#include "tracking/plan.h"

typedef struct ovl_recorder ovl_recorder;

struct ovl_world {
    ovl_recorder *recorder; // null unless a recording has been started
    ovl_memory memory;
    ovl_workers workers;
    ovl_scene scene;
    ovl_tracker tracker;
    ovl_plan plan;

    int64_t frame;
    bool pull_back;
    double centimetres_per_unit;
    ovl_event_log finished; // the last step's frame
    int64_t finished_frame;

    uint32_t hook_depth; // hooks in progress

    double born; // tells it from an earlier world at the same address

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
OVL_COLD OVL_PRINTF(3, 4) ovl_status ovl_refuse(ovl_world *world, ovl_status status, const char *format, ...);

// The same, with the status's own message.
OVL_COLD ovl_status ovl_refuse_plainly(ovl_world *world, ovl_status status);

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

// What a snapshot holds besides the scene and the pending events.
typedef struct ovl_settings {
    int64_t frame;
    bool pull_back;
    double centimetres_per_unit;
} ovl_settings;

// Exchanges all the logical state of a world with these, which use its memory. False, with nothing exchanged,
// if that ran out.
bool ovl_exchange_state(ovl_world *world, ovl_scene *scene, ovl_event_log *pending,
                        const ovl_settings *settings);
