// The parallel loop. Work is cut into lanes, and each lane writes only to buffers of its own, so
// nothing depends on which thread runs a lane or on how many threads really came.
#pragma once

#include "base/memory.h"

typedef struct ovl_workers {
    uint32_t threads;
    uint32_t lanes; // at most as many
    uint32_t grain; // overrides every loop's own, unless 0
    ovl_scheduler scheduler;
    uint32_t largest_team;
    double parallel_seconds;
} ovl_workers;

// One lane's part of a loop.
typedef struct ovl_share {
    uint32_t lane;
    size_t begin, end;
} ovl_share;

typedef void ovl_loop_body(void *job, ovl_share share);

// One lane for each thread, or fewer in a world of few `slots`, so that spare threads cost it nothing.
uint32_t ovl_lanes_for_world(const ovl_workers *workers, size_t slots);

// How many lanes ovl_parallel_for uses: at least one, and none with fewer than `grain` items.
uint32_t ovl_lane_count(const ovl_workers *workers, size_t count, size_t grain);

// Cuts [0, count) into equal consecutive shares.
void ovl_parallel_for(ovl_workers *workers, size_t count, size_t grain, ovl_loop_body *body, void *job);

// Runs all the lanes, as each may hold work from earlier; on one thread if `work` is little.
void ovl_for_each_lane(ovl_workers *workers, size_t work, size_t grain, ovl_loop_body *body, void *job);

// A monotonic clock.
double ovl_seconds(void);
