// Up to four corners of a Minkowski difference, and the nearest point of their hull. Private to this folder.
#pragma once

#include "math/vector.h"

typedef struct ovl_simplex_corner {
    ovl_vec3 point;
    ovl_vec3 on_target; // the corner of the target that it came from
    double weight;      // its share of the nearest point
} ovl_simplex_corner;

typedef struct ovl_simplex {
    ovl_simplex_corner corners[4];
    int count;
    double distance;
    ovl_vec3 normal; // unit, from the nearest point; it keeps its value if the distance is 0
} ovl_simplex;

// Finds the point nearest to `place`, and drops the corners that have no share in it. Lengths below `noise`
// are taken for rounding.
void ovl_reduce_simplex(ovl_simplex *simplex, ovl_vec3 place, double noise);

// The point of the target's core that the nearest point stands for.
ovl_vec3 ovl_simplex_witness(const ovl_simplex *simplex);
