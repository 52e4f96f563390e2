// The mixing of bits behind the workloads' random numbers and checksums.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SPLITMIX_GAMMA UINT64_C(0x9E3779B97F4A7C15)

// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
static inline uint64_t splitmix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

// Summed over component begins and ends, a checksum that ignores their order within a frame and
// which side is `self`, so that engines with no order of their own can be compared.
static inline uint64_t event_hash(int64_t frame, bool begin, uint32_t first, uint32_t second)
{
    uint64_t pair = first < second ? (uint64_t)first << 32 | second : (uint64_t)second << 32 | first;
    return splitmix(pair + SPLITMIX_GAMMA * (2 * (uint64_t)frame + (begin ? 2 : 1)));
}
