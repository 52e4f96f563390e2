// Ordinary uses of a world that a careless design makes many times slower than they need be. Each has
// a plain twin that does the same useful work without the awkward feature, so their ratio is the figure.
#pragma once

#include "bench/workloads/workload.h"

typedef struct cliff {
    const char *name;
    int32_t usual_count;
    void (*plan)(workload *self);                         // adds the groups
    ovl_status (*play)(workload *self, ovl_world *world); // null if the groups only wander
    double setting;                                       // tells apart the cliffs that share a plan
    const char *summary;
} cliff;

// Null past the last one.
const cliff *cliff_at(size_t index);

// Plays `workload.cliff`.
extern const workload_kind cliff_workload;
