// What the workloads' own files share.
#pragma once

#include "bench/workloads/hashing.h"
#include "formats/input/input.h"
#include "support/memory.h"

typedef struct workload workload;

typedef struct workload_kind {
    void (*create)(workload *self);                         // sets `state` to frame 0
    void (*advance)(workload *self);                        // to each later frame
    ovl_status (*submit)(workload *self, ovl_world *world); // the frame's calls, up to the step
    void (*flatten)(workload *self, flat_frame *frame);     // null unless it is flat boxes
    void (*destroy)(void *state);
} workload_kind;

struct workload {
    input base;
    const workload_kind *kind;
    const char *name;
    int32_t count;
    int64_t frame, frames;
    uint64_t random;
    bool immediate;
    bool stepless; // its frames are numbered by hand, and it makes no step
    void *state;

    const struct cliff *cliff; // or null
    bool plain;                // this is the cliff's twin

    // While a frame is applied. Once the sink has failed, it is null.
    const event_sink *sink;
    problem *why;

    ovl_refusal refusal; // for ovl_create_geometry, which has no world to leave its reason in
};

#define TRY(call)                   \
    do {                            \
        ovl_status status = (call); \
        if (status != OVL_OK)       \
            return status;          \
    } while (0)

// Draw one number a statement: C leaves the order of arguments and initialisers open.
static inline int32_t random_below(workload *self, int32_t limit)
{
    return (int32_t)(((splitmix(self->random += SPLITMIX_GAMMA) >> 32) * (uint64_t)limit) >> 32);
}

// Both ends included.
static inline int32_t random_between(workload *self, int32_t least, int32_t most)
{
    return least + random_below(self, most - least + 1);
}

// A point with whole coordinates below `side`, `side` and `height`.
ovl_vec3 random_point(workload *self, int32_t side, int32_t height);

// A trigger or wall on the ground, turned and slightly tilted. The sizes are half extents.
ovl_component_def random_scenery(workload *self, ovl_profile profile, int32_t side, int32_t thickness,
                                 int32_t length);

// The side of a square or cube, by `dimensions`, that gives each of `count` things `spacing` to itself.
int32_t side_for(int32_t count, int dimensions, int32_t spacing);

// Makes a component as the root of a new actor, which starts in the next step. `actor` may be null.
ovl_status spawn(ovl_world *world, ovl_component_def def, ovl_component *component, ovl_actor *actor);

// The same, for a component that is the mesh in `shape`.
ovl_status spawn_mesh(workload *self, ovl_world *world, const ovl_engine_shape *shape, ovl_component_def def);

// Steps, and gives the sink the events.
ovl_status step_world(workload *self, ovl_world *world);

// Gives the sink a ray and its nearest hit, which may be null.
void report_ray(workload *self, const char *label, ovl_vec3 start, ovl_vec3 goal, const query_answer *hit);

// Queues packed moves, or makes them one by one if the workload is immediate.
ovl_status submit_moves(const workload *self, ovl_world *world, const ovl_bulk_move_def *moves);

// The time that a frame stands for, where characters walk.
#define TICK_SECONDS (1.0 / 60)

// Queues packed walks in doubles, or makes them one by one if the workload is immediate.
ovl_status submit_walks(const workload *self, ovl_world *world, const ovl_bulk_walk_def *walks);

ovl_status read_positions(const ovl_world *world, const ovl_component *components, int32_t count,
                          ovl_vec3 *positions);
