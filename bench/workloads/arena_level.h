// The arena's level: hills, buildings and triggers, with lifts and sliding doors that never stop.
#pragma once

#include "bench/workloads/walkers.h"

enum {
    // It has a lift and a door for each this many characters.
    CHARACTERS_A_SITE = 40
};

// A lift or a door. It waits at each end of its travel.
typedef struct mechanism {
    ovl_vec3 home, travel;
    ovl_quat facing; // a door is passed through this way
    int32_t phase;   // in frames
} mechanism;

typedef struct arena_level {
    int32_t side;
    uint64_t terrain_seed, next_id;
    int32_t site_count;
    // These three have each site's lift, and then its door.
    mechanism *mechanisms;
    ovl_component *components;
    ovl_vec3 *positions;
} arena_level;

// Its ids follow those of the workload's characters.
void create_arena_level(workload *self, arena_level *level, int32_t side);
void free_arena_level(arena_level *level);

ovl_status build_arena_level(workload *self, arena_level *level, ovl_world *world);

// Works out where the lifts and doors are in the workload's frame.
void advance_mechanisms(const workload *self, arena_level *level);
ovl_status submit_mechanisms(const workload *self, const arena_level *level, ovl_world *world);

static inline const mechanism *lift_at(const arena_level *level, int32_t site)
{
    return &level->mechanisms[2 * (size_t)site];
}

static inline const mechanism *door_at(const arena_level *level, int32_t site)
{
    return lift_at(level, site) + 1;
}
