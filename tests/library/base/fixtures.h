// What white-box tests of the library share: cmocka, seeded numbers, and loops that always split.
#pragma once

#include "threads/workers.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static inline uint32_t next_below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * limit >> 32);
}

static inline double next_between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * next_below(seed, 1 << 30) / (1 << 30);
}

static inline void run_backwards(void *context, ovl_task *task, void *job, uint32_t count)
{
    (void)context;
    while (count-- > 0)
        task(job, count);
}

// Splits every loop, and runs its tasks last first.
static inline ovl_workers eager_workers(uint32_t threads)
{
    return (ovl_workers){.threads = threads, .grain = 1, .scheduler = {run_backwards, NULL}};
}
