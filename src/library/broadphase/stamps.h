// A body's stamp says which batch last concerned it, and what that batch had to do for it.
//
// Stamps are the bits of ordinary positive floats, so the kernels find the later of two in the same
// instruction that intersects their bounds. 0 is never.
#pragma once

#include <stdint.h>

enum {
    OVL_STAMP_REQUERY = 1, // it has left its margin: its unlinked pairs are dropped, and found again
    OVL_STAMP_RELINK = 2,  // its linked pairs go as well, and are read again from its list
    OVL_STAMP_BATCH = 4,
    OVL_FIRST_STAMP = 0x01000000,
    OVL_LAST_STAMP = 0x70000000,

    // A pair is dropped once both sides have rested for longer, so that cost follows what moves.
    OVL_RESTING_BATCHES = 8
};

static inline uint32_t ovl_oldest_cached_stamp(uint32_t now)
{
    return now - OVL_RESTING_BATCHES * OVL_STAMP_BATCH;
}
