// Hashing, with the same result on every machine.
#pragma once

#include <stdint.h>

// A step of SplitMix64's mixer; each is a bijection, so one differing word always shows.
static inline void ovl_mix(uint64_t *hash, uint64_t word)
{
    uint64_t mixed = (*hash ^ word) * 0xBF58476D1CE4E5B9U;
    *hash = mixed ^ mixed >> 29;
}
