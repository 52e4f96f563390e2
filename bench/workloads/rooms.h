// An indoor level as one mesh: storeys of square rooms with doorways, pillars, crates and stairs.
#pragma once

#include "bench/workloads/workload.h"

typedef struct rooms {
    ovl_vec3 size; // from the origin
    float *points; // the caller frees both
    uint32_t *triangles;
    size_t point_count, triangle_count;
} rooms;

// It has about as many triangles as the workload's count, and at least one room.
rooms build_rooms(workload *self);
