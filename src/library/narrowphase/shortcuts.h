// Quick answers for the pairs that games use most. Private to this folder.
//
// Each speaks only when the case is plain by a margin far wider than the rounding of the general test, and
// then gives that test's very answer.
#pragma once

#include "narrowphase/pair.h"

// Whether two primitives intersect, if each is a sphere or is turned only about Z.
ovl_verdict ovl_try_upright(const ovl_volume *first, const ovl_volume *second);

// The cast of a point against a box, or of one unturned box against another, where the guest plainly misses
// or enters one face from outside. Then `time` and `normal` are set.
ovl_verdict ovl_try_slabs(const ovl_pair *pair, ovl_vec3 travel, double slop, double *time, ovl_vec3 *normal);
