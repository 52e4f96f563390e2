// The parallel loop. Workers claim ranges as they become free, so which worker gets a range differs from
// run to run: a body writes only to its range's items and to its worker's own buffers.
#pragma once

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/zones.h"

typedef struct ovl_team ovl_team;

typedef struct ovl_workers {
    uint32_t threads;
    uint32_t grain; // overrides every loop's own, unless 0
    ovl_scheduler scheduler;
    uint32_t largest_team;
    double parallel_seconds;
    ovl_float_mode hosts_mode; // of the calling thread, while a call has it in the default one

    ovl_memory *memory;
    ovl_team *team;        // null until a loop needs it, and if no helper could be had
    uint32_t team_threads; // what `threads` was when the team was last asked for
    double credit;         // in seconds
    bool resting;          // the caller works alone until the credit is made up

    ovl_profiler profiler;
} ovl_workers;

// Threads are started by the first loop that needs them. `threads` may be changed between loops.
void ovl_workers_init(ovl_workers *workers, ovl_memory *memory, const ovl_world_def *def);
void ovl_workers_free(ovl_workers *workers);

// Part of a loop. `worker` is below workers->threads, and no two bodies run at once with the same one.
typedef struct ovl_range {
    uint32_t worker;
    size_t begin, end;
} ovl_range;

typedef void ovl_range_body(void *job, ovl_range range);

// The fewest items worth a range: a loop's own `grain`, unless the host has set one for all.
static inline size_t ovl_grain(const ovl_workers *workers, size_t grain)
{
    return workers->grain ? workers->grain : grain;
}

static inline bool ovl_worth_splitting(const ovl_workers *workers, size_t count, size_t grain)
{
    return count >= 2 * ovl_grain(workers, grain);
}

// Calls `body` for consecutive ranges that cover [0, count), in any order. Each starts at a multiple of the
// grain and may hold many grains. A loop that is not split makes one call, and an empty one makes none.
void ovl_for_ranges(ovl_workers *workers, size_t count, size_t grain, ovl_range_body *body, void *job);

// The same with one call for each index, whatever workers->grain is. Unless `split`, the caller makes them
// all, in order.
void ovl_for_tasks(ovl_workers *workers, size_t count, bool split, ovl_range_body *body, void *job);
