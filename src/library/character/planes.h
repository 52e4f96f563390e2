// Half-spaces, solved together.
#pragma once

#include "math/vector.h"

// The points x with `normal · x >= offset`.
typedef struct ovl_plane {
    ovl_vec3 normal; // unit
    double offset;
} ovl_plane;

enum {
    OVL_MOST_PLANES = 16
};

typedef struct ovl_planes {
    int count;
    ovl_plane items[OVL_MOST_PLANES];
} ovl_planes;

// Replaces `point` with the nearest that is in all the half-spaces. False if they have none in common.
bool ovl_solve_planes(const ovl_planes *planes, ovl_vec3 *point);

// What is left of a motion, given planes through the origin.
static inline ovl_vec3 ovl_clip_motion(const ovl_planes *planes, ovl_vec3 motion)
{
    return planes->count == 0 || ovl_solve_planes(planes, &motion) ? motion : (ovl_vec3){0, 0, 0};
}
