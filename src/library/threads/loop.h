// How workers share a loop. Each is dealt a slice of it, and claims ranges from the front of that slice
// and then from the back of the others. So the same data meets the same core in loop after loop, and yet
// nothing waits for a worker that is late.
#pragma once

#include "threads/workers.h"

typedef struct ovl_loop {
    ovl_range_body *body;
    void *job;
    size_t count, grain;
    bool singly; // one call for each grain
} ovl_loop;

// The grains of one slice that nobody has claimed. All zeros is empty.
typedef struct ovl_slice {
    _Alignas(OVL_CACHE_LINE) _Atomic uint64_t unclaimed;
} ovl_slice;

// One worker's way through the slices.
typedef struct ovl_claimant {
    ovl_slice *slices;
    uint32_t slice_count, worker;
    uint32_t emptied;     // slices that it has finished with, counting from its own
    size_t first, grains; // its latest claim
} ovl_claimant;

static inline size_t ovl_grain_count(const ovl_loop *loop)
{
    return (loop->count + loop->grain - 1) / loop->grain;
}

// Fills the first slices, and returns how many: `most`, unless there are fewer grains.
uint32_t ovl_deal_slices(const ovl_loop *loop, ovl_slice *slices, uint32_t most);

// False when nothing is left. It reads only the slices, so a worker may try while one loop gives way to the
// next: what it gets belongs to the loop dealt last, which cannot end until the claim has been run.
bool ovl_claim(ovl_claimant *claimant);

void ovl_run_claim(const ovl_loop *loop, const ovl_claimant *claimant);

// Runs the whole loop, in order, as worker 0.
void ovl_run_alone(const ovl_loop *loop);
