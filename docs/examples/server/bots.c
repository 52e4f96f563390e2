#include "bots.h"

#include <math.h>
#include <stdlib.h>

enum {
    SPEED = 450,
    STRIDE_TICKS = 32
};

static ovl_vec3 towards(ovl_vec3 from, ovl_vec3 to)
{
    ovl_vec3 way = ovl_vec(to.x - from.x, to.y - from.y, to.z - from.z);
    double length = sqrt(way.x * way.x + way.y * way.y + way.z * way.z);
    return length > 0 ? ovl_vec(way.x / length, way.y / length, way.z / length) : ovl_vec(1, 0, 0);
}

// The second in each yard goes back and forth through the door, and the later ones roam.
static ovl_vec3 destination(size_t i, int64_t frame)
{
    uint64_t leg = (uint64_t)frame / (2 * (uint64_t)TICK_RATE),
             dice = (i + 7919 * leg + 1) * 0x9E3779B97F4A7C15U;
    if (i % YARD_PLAYERS == 1)
        return in_yard(i / YARD_PLAYERS, leg % 2 ? DOOR_X - 300 : DOOR_X + 300, LANE_Y, 90);
    return in_yard(i / YARD_PLAYERS, (double)(200 + (dice >> 20) % 3600),
                   (double)(1000 + (dice >> 40) % 2800), 90);
}

// Three bones at each of four heights. The outer ones swing against each other.
static void animate(command *own, int phase)
{
    for (int bone = 0; bone < BONES; bone++) {
        int side = bone % 3 - 1, level = bone / 3,
            swing = side * (abs(phase - STRIDE_TICKS / 2) - STRIDE_TICKS / 4);
        const float position[] = {(float)(2 * swing), (float)(20 * side), (float)(44 * level - 66)};
        const float rotation[] = {0, (float)swing / 32, 0, 1}; // the library normalises
        memcpy(own->bones[bone].position, position, sizeof position);
        memcpy(own->bones[bone].rotation, rotation, sizeof rotation);
    }
}

void play_bots(const game *now, const player *seen, int64_t frame, command *commands)
{
    for (size_t i = 0; i < now->player_count; i++) {
        size_t seat = i % YARD_PLAYERS, beat = (size_t)frame + 7 * i,
               target = i - seat + (seat + 1) % YARD_PLAYERS;
        ovl_vec3 position = now->players[i].position, way = towards(position, destination(i, frame));
        double speed = seat == 0 ? 0 : SPEED; // the first rides the lift
        commands[i] = (command){.velocity = {(float)(speed * way.x), (float)(speed * way.y), 0},
                                .jump = seat > 1 && beat % 150 == 0 ? 420 : 0,
                                .facing = {0, 0, way.x > -1 ? (float)way.y : 1, (float)(1 + way.x)},
                                .shoots = beat % 4 == 0,
                                .throws = beat % 90 == 0,
                                .aim = towards(position, seen[target].position),
                                .seen = {frame - LAG, 0.125}};
        animate(&commands[i], (int)(beat % STRIDE_TICKS));
    }
}
