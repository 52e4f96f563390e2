// Hashing, with the same result on every machine.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A step of SplitMix64's mixer; each is a bijection, so one differing word always shows.
static inline void ovl_mix(uint64_t *hash, uint64_t word)
{
    uint64_t mixed = (*hash ^ word) * 0xBF58476D1CE4E5B9U;
    *hash = mixed ^ mixed >> 29;
}

// One index of the `run`th `stride` of them, for a sample. It is as if by chance, since any regular choice
// would miss some kinds of body whose slots are interleaved.
static inline size_t ovl_pick_in_run(size_t run, size_t stride)
{
    uint64_t hash = 1;
    ovl_mix(&hash, run);
    ovl_mix(&hash, stride);
    return run * stride + (size_t)((hash >> 32) * stride >> 32);
}
