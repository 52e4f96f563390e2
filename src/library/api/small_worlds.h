// A host with many small worlds finds each one out of the cache, and a call would wait for its arrays one
// after another. These ask for them all at once. In a larger world they do nothing, as its loops look ahead.
#pragma once

#include "api/world.h"

// `def` has been accepted.
void ovl_prefetch_for_moves(const ovl_world *world, const ovl_bulk_move_def *def);

void ovl_prefetch_for_step(const ovl_world *world);
