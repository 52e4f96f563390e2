// Upright pawns that wander about a square, facing the way that they go.
#pragma once

#include "bench/workloads/workload.h"

enum {
    WALKER_HEADINGS = 72
};

// The arrays are packed for ovl_queue_moves.
typedef struct walkers {
    int32_t count, side;
    ovl_component *components;
    ovl_vec3 *positions;
    ovl_quat *rotations;
    uint8_t *headings;
    ovl_quat facing[WALKER_HEADINGS];
} walkers;

void create_walkers(workload *self, walkers *group, int32_t count, int32_t side);
void advance_walkers(workload *self, walkers *group, double speed);
void free_walkers(walkers *group);

// Makes one walker's capsule, as the root of a new actor. `actor` may be null.
ovl_status spawn_walker(walkers *group, ovl_world *world, int32_t index, int32_t id, ovl_actor *actor);

ovl_status submit_walkers(const workload *self, const walkers *group, ovl_world *world);
