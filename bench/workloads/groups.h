// The state that the cliffs share: groups of like components, each wandering about a square.
#pragma once

#include "bench/workloads/walkers.h"

enum {
    MOST_FRAMES_ROLLED_BACK = 8
};

typedef struct component_group {
    walkers walkers;
    ovl_component_def def; // of each member, but for its position and id
    int32_t first_id;
    int32_t moving, sent; // how many of the first members wander, and how many have their moves sent
    double speed;
    double drift;       // how far the whole square is carried along x in a frame
    bool turns, sweeps; // in the moves that are sent
    bool assorted;      // its boxes are from a sixth of the size in `def` to all of it

    // What was sent in the frames that may be played again, as a ring.
    ovl_vec3 *past_positions;
    ovl_quat *past_rotations;
} component_group;

typedef struct cliff_state {
    ARRAY(component_group *) groups;
    int32_t next_id;
    int32_t frames_rolled_back; // in each frame
    ovl_snapshot *snapshots[MOST_FRAMES_ROLLED_BACK + 1];
    ARRAY(ovl_world *) worlds; // other than the one that the workload is given
    ovl_component lone;        // a component in no group
} cliff_state;

static inline cliff_state *cliff_state_of(const workload *self)
{
    return self->state;
}

// Scatters a group over a square at the origin. All of it moves and is sent, unless `speed` is 0.
component_group *add_group(workload *self, int32_t count, int32_t side, double speed, ovl_component_def def);

static inline component_group *group_at(const workload *self, size_t index)
{
    return cliff_state_of(self)->groups.items[index];
}

// Moves a group and its square.
void shift_group(component_group *group, double x, double y);

void advance_groups(workload *self);
void free_cliff_state(void *state);

ovl_status create_member(component_group *group, ovl_world *world, int32_t index, ovl_vec3 position);
ovl_status create_lone(workload *self, ovl_world *world, ovl_component_def def);
ovl_status submit_move(const workload *self, ovl_world *world, ovl_component component, ovl_vec3 position);

// Where a group was sent in a frame that may be played again.
ovl_vec3 *sent_positions(const workload *self, const component_group *group, int64_t frame);

// Makes a group in frame 0, and sends its moves in later frames.
ovl_status play_group(const workload *self, ovl_world *world, component_group *group, int64_t frame);
ovl_status play_groups(workload *self, ovl_world *world, int64_t frame);

// Goes back `frames_rolled_back` frames and calls `play` for each of them and for the present one,
// saving before each as a predicting client would. The last step is left to the caller.
ovl_status roll_back(workload *self, ovl_world *world, ovl_status (*play)(workload *, ovl_world *, int64_t));
