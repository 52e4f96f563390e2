// How far an engine's characters walk. No two controllers end in the same places, so these sums are what
// a peer's walks are checked by.
#pragma once

#include "bench/results/results.h"
#include "formats/input/flat.h"

typedef struct trails {
    ovl_vec3 *centres; // by id
    walk_tally tally;
} trails;

// Each follows a frame that has been played: by a module, which gave the centres, or in a world.
void follow_module(trails *self, const flat_frame *frame, const double *centres);
void follow_world(trails *self, const flat_frame *frame, const ovl_world *world);

void free_trails(trails *self);

bool walked_alike(const walk_tally *found, const walk_tally *expected);
