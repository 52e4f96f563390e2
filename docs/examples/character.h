// A character controller on the public API alone. Copy it into a game and change it.
//
// The character is an upright capsule, unscaled and with no parent, in a world whose up is +Z.
//
//     character hero = {.component = capsule, .step_height = 45, .least_ground_z = 0.7, .gravity = 0.27};
//     if (jump_pressed && hero.grounded)
//         hero.rise = 7;
//     move_character(world, &hero, 10 * stick_x, 10 * stick_y);
#ifndef CHARACTER_H
#define CHARACTER_H

#include <overlap/overlap.h>

// Speeds are distances in one move.
typedef struct character {
    ovl_component component;
    double step_height;    // the most that it steps up or down; at least half its radius
    double least_ground_z; // the cosine of the steepest slope that it stands on
    double gravity;        // what `rise` loses in each move

    double rise; // its upward speed; set it to jump
    bool grounded;
} character;

// Walks the character by x and y as far as it can go, lets it fall, and moves its component there.
ovl_status move_character(ovl_world *world, character *self, double x, double y);

#endif
