// Walks a character at random through a level, and checks each of its moves.
#pragma once

#include "docs/examples/character.h"
#include "formats/input/input.h"

typedef ovl_status character_mover(ovl_world *world, character *self, double x, double y);

// How many moves were of each kind, which shows that the checks had something to judge.
typedef struct walk_totals {
    int64_t on_ground, in_the_open, along_walls, climbs, falls;
} walk_totals;

// Plays a scene, a mesh file or the first frame of a workload in a new world. Null on failure.
ovl_world *load_level(const char *spec, problem *why);

// A capsule with a person's proportions, which blocks everything. It is not yet on the ground.
character add_character(ovl_world *world, double radius, ovl_vec3 position);

ovl_vec3 position_of(const ovl_world *world, const character *walker);

// Fails at the first move that passes through a surface, ends inside one, or sticks on a flat one.
bool walk_at_random(ovl_world *world, character_mover *move, double radius, int64_t moves, uint64_t seed,
                    walk_totals *totals, problem *why);
