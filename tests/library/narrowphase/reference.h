// Slow answers to check the geometry against. They share only basic arithmetic with it.
#pragma once

#include "narrowphase/shapes.h"

// The least distance between the shapes as `mover` goes by `travel`. It is at most 0 if they meet.
double reference_gap(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target);

// The first time at which the gap is at most `gap`, by bisection. They must get that near.
double reference_time(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target, double gap);

// How far a shape reaches from its position in a unit direction.
double reference_support(const ovl_volume *volume, ovl_vec3 direction);

// How far `mover` must go in a unit direction before a plane square to it separates the shapes.
double reference_depth(const ovl_volume *mover, const ovl_volume *target, ovl_vec3 direction);
