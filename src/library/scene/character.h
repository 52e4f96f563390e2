// What the scene holds of a character.
#pragma once

#include <math.h>
#include <overlap/characters.h>

// Only scales upon scales make a place or size that is not, and walks leave those alone. False for NaN.
static inline bool ovl_is_tame(ovl_vec3 v)
{
    return isless(fabs(v.x), 1e40) & isless(fabs(v.y), 1e40) & isless(fabs(v.z), 1e40);
}

// Each is as it was given, or OVL_UNCHANGED for the default.
typedef struct ovl_character_settings {
    double step_height, slope, gravity, fall_speed;
} ovl_character_settings;

// What a character stands on. All zeros is nothing.
typedef struct ovl_ground {
    ovl_component component;
    uint32_t triangle;
    uint32_t jumps;     // the component's count, and
    ovl_transform body; // its body, when the character last stood on it
    ovl_vec3 normal;
    double foothold; // how far above the feet is the level that steps are measured from
    bool scrambling; // it is on the steep face of a step, half way up
    bool on_face;    // and not on an edge, a corner or a curve
} ovl_ground;

// How a walk has left a character. Vectors are in world space.
typedef struct ovl_gait {
    ovl_vec3 position; // if it is found elsewhere, something else has moved it
    ovl_vec3 flight;   // the velocity that it has from jumping, falling and sliding
    ovl_ground ground;
    ovl_component crusher; // what left it no room, or null
    ovl_vec3 crush_normal; // the way that the crusher was pushing
    bool has_walked;

    // These only report.
    bool crushed, met_wall, met_ceiling;
    ovl_vec3 velocity, ground_velocity;
    ovl_quat ground_turn;

    // These only save work, so saves and hashes leave them out.
    bool is_near_mover; // so the next walk may be pushed far
    uint64_t rest;      // unless 0, a hash of surroundings in which standing still is known to change nothing
} ovl_gait;

typedef struct ovl_character {
    ovl_character_settings settings;
    double least_up; // the cosine of its slope
    ovl_walk_def queued;
    ovl_gait gait;
    uint32_t next_spare;
} ovl_character;
