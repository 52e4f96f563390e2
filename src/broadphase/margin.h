// How much room a body gets to move in before its candidates are looked up again.
#pragma once

#include "broadphase/bounds.h"

// `seed` varies the room, so that bodies that start together do not all run out of it together.

// For a body whose motion is not known yet.
ovl_aabb ovl_first_margin(ovl_aabb box, uint32_t seed);

// For a body that has just gone from `before` to `box`, among others of about `typical_size`.
ovl_aabb ovl_moving_margin(ovl_aabb before, ovl_aabb box, float typical_size, uint32_t seed);
