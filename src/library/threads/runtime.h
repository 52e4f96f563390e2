// What OpenMP's runtime will do when it is asked for threads, which it has no calls to tell.
#pragma once

#include "base/platform.h"

// At least as large as the stack that it will give each of them.
size_t ovl_helper_stack_bytes(void);

// The cores that a thread's helpers are to share with it.
typedef struct ovl_cores {
    uint32_t count;
    bool listed; // if not, where they run is left to the runtime
    uint64_t bits[16];
} ovl_cores;

// Those of this thread. libomp moves any thread that calls it, so call this first, and on none of the host's.
ovl_cores ovl_own_cores(void);

// Keeps this thread to those cores, wherever the runtime has put it.
void ovl_keep_to_cores(const ovl_cores *cores);
