// The rules of a small shooter. The server and its clients run the same ticks on the same inputs.
#pragma once

#include <overlap/overlap.h>

enum {
    TICK_RATE = 60,
    HISTORY = 16, // ticks that a shot may look back
    BONES = 12,
    YARD_PLAYERS = 20, // the level is square yards side by side, each with a lift, a door and a capture zone
    YARD_SIDE = 4000,
    YARD_CRATES = 116
};

// Places in a yard.
enum {
    LIFT_X = 600,
    DOOR_X = 2000,
    LANE_Y = 500 // of both
};

// User data is one of these in its upper half, and a number in its lower.
typedef enum role {
    PLAYER,
    HITBOX,  // BONES for each player
    GRENADE, // its thrower's number
    ZONE,
    LIFT,
    DOOR,
    SCENERY
} role;

static inline uint64_t tag(role kind, size_t number)
{
    return (uint64_t)kind << 32 | number;
}

static inline role role_of(uint64_t user_data)
{
    return (role)(user_data >> 32);
}

static inline uint32_t number_of(uint64_t user_data)
{
    return (uint32_t)user_data;
}

// What a player does in one tick, with the pose that the game's animation has given it.
typedef struct command {
    float velocity[3], jump, facing[4];
    struct {
        float position[3], rotation[4];
    } bones[BONES];
    bool shoots, throws;
    ovl_vec3 aim;     // a unit vector
    ovl_instant seen; // the time that its screen showed
} command;

typedef struct player {
    ovl_component body, grenade; // the second is null unless one is in the air
    ovl_actor actor;
    ovl_vec3 position, grenade_position, grenade_step;
    uint32_t wounds, blasts;
} player;

typedef struct yard {
    ovl_component lift, door, zone;
    int32_t occupants, points; // of the zone: the even players are one team, and score upwards
    int32_t advantage;
} yard;

typedef struct shot {
    ovl_vec3 start, goal;
    ovl_actor shooter;
    ovl_instant seen;
    ovl_cast_hit hit;
} shot;

// A row of the arrays that move, create or destroy grenades and machines.
typedef struct errand {
    ovl_component component;
    ovl_vec3 position;
    uint64_t user_data;
} errand;

typedef struct game {
    ovl_world *world;
    size_t yard_count, player_count;

    // With the world, these two are the whole state. They hold no pointers, so a copy is a save.
    player *players;
    yard *yards;

    shot *shots; // of the latest tick
    size_t shot_count;
    errand *errands;
} game;

static inline ovl_vec3 in_yard(size_t number, double x, double y, double z)
{
    size_t column = number % 16, row = number / 16;
    return ovl_vec((double)column * YARD_SIDE + x, (double)row * YARD_SIDE + y, z);
}

// Makes room for a game in an empty world. False if memory ran out; close it either way.
bool open_game(game *self, ovl_world *world, size_t yard_count);
void close_game(game *self);

// For the server. A client loads a save instead.
ovl_status build_level(game *self);

// A tick is the first of these, ovl_step, and the second. There is a command for each player.
ovl_status begin_tick(game *self, const command *commands);
ovl_status end_tick(game *self, const command *commands);
