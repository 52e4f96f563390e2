// The distance between two parts, and when they first meet. Private to this folder.
#pragma once

#include "narrowphase/part.h"
#include "narrowphase/simplex.h"

// A search in progress. Its simplex gives the distance between the cores, and the normal towards the mover.
typedef struct ovl_gjk {
    ovl_simplex simplex;
    double time;
    ovl_vec3 offset;    // of the mover at that time
    ovl_vec3 separator; // the last direction along which the parts were apart
    int stalls;         // steps in a row that got no nearer
} ovl_gjk;

void ovl_start_gjk(ovl_gjk *search, const ovl_part_pair *pair);

// Carries the mover on until the parts touch. False if they do not by the time `limit`.
bool ovl_advance_to_contact(ovl_gjk *search, const ovl_part_pair *pair, double limit);

// Makes the distance exact, with the mover where it is. False if it proves to be more than `limit`.
bool ovl_settle_distance(ovl_gjk *search, const ovl_part_pair *pair, double limit);

static inline bool ovl_parts_touch(const ovl_part_pair *pair)
{
    ovl_gjk search;
    ovl_start_gjk(&search, pair);
    return ovl_advance_to_contact(&search, pair, 0);
}
