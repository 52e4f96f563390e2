// Upright pawns that wander about a square, facing the way that they go.
#pragma once

#include "bench/workloads/workload.h"

enum {
    WALKER_HEADINGS = 72
};

// The arrays are packed for ovl_queue_moves.
typedef struct walkers {
    int32_t count, side;
    ovl_vec3 corner; // the square's lowest
    ovl_component *components;
    ovl_vec3 *positions;
    ovl_quat *rotations;
    uint8_t *headings;
    ovl_quat facing[WALKER_HEADINGS];
} walkers;

// The point a distance ahead of one that faces the way of `yaw`. The double-angle formulae give the
// cosine and sine without the C library, whose rounding differs from one machine to the next.
static inline ovl_vec3 ahead(ovl_vec3 point, ovl_quat yaw, double distance)
{
    return ovl_vec(point.x + distance * (yaw.w * yaw.w - yaw.z * yaw.z),
                   point.y + distance * 2 * yaw.w * yaw.z, point.z);
}

// The point a distance to the left of one that faces the way of `yaw`.
static inline ovl_vec3 beside(ovl_vec3 point, ovl_quat yaw, double distance)
{
    ovl_vec3 forward = ahead(ovl_vec(0, 0, 0), yaw, distance);
    return ovl_vec(point.x - forward.y, point.y + forward.x, point.z);
}

void create_walkers(workload *self, walkers *group, int32_t count, int32_t side);
void advance_walkers(workload *self, walkers *group, double speed);
void free_walkers(walkers *group);

ovl_component_def walker_def(const walkers *group, int32_t index, int32_t id);

// Makes one walker's capsule, as the root of a new actor. `actor` may be null.
ovl_status spawn_walker(walkers *group, ovl_world *world, int32_t index, int32_t id, ovl_actor *actor);

ovl_status submit_walkers(const workload *self, const walkers *group, ovl_world *world);
