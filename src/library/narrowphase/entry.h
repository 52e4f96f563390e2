// When a moving guest first meets the base. Private to this folder.
#pragma once

#include "narrowphase/pair.h"

// The guest starts clear of the base, and goes by `travel`, in the pair's frame, in each unit of time.
// Whether they meet by the time `limit`, and if so when.
bool ovl_first_entry(const ovl_pair *pair, ovl_vec3 travel, double limit, double *time);
