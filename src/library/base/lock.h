// A lock for short or rare waits, which needs no thread library. All zeros is unlocked.
#pragma once

#include "base/platform.h"

#include <stdatomic.h>

// A holder that takes long may have lost its core, and can have this one.
static inline void ovl_lock(atomic_bool *locked)
{
    const unsigned patience = 4096;
    for (unsigned tries = 0; atomic_exchange_explicit(locked, true, memory_order_acquire); tries++) {
        if (tries < patience)
            ovl_spin_pause();
        else
            ovl_nap();
    }
}

static inline void ovl_unlock(atomic_bool *locked)
{
    atomic_store_explicit(locked, false, memory_order_release);
}
