// A level that is one mesh: a walled square of yards. Each has an uneven floor, and turned any way on that
// are stairs to a platform, a ramp, a bank too steep to climb, a kerb, walls and a pillar.
#pragma once

#include "bench/workloads/workload.h"

enum {
    YARD_SIDE = 1600,
    YARD_BUMP_HEIGHT = 20, // the floor is from 0 to this
    YARD_PLATFORM_HEIGHT = 164,
    YARD_WALL_HEIGHT = 400
};

typedef struct yards {
    int32_t across;
    ovl_quat *turns; // of each yard's furniture, row by row
    ARRAY(float) points;
    ARRAY(uint32_t) triangles;
} yards;

void create_yards(workload *self, yards *level, int32_t across);
void free_yards(yards *level);

// A height at which the foot of an upright capsule is just clear of the level.
double clear_height(const yards *level, double x, double y, double radius);
