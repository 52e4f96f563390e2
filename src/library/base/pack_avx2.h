// Packing some of eight lanes together, with no branches. Only for x86-64.
#pragma once

#include "base/platform.h"

#include <immintrin.h>

// For each set of lanes, their numbers packed to the front, four bits each.
#define COUNT_BITS(byte) ((unsigned)(((byte)*0x08040201ULL >> 3 & 0x11111111U) % 15))
#define PACK_1(set, lane) (((set) >> (lane)&1U) * (lane) << 4 * COUNT_BITS((set) & ((1U << (lane)) - 1)))
#define PACK(set)                                                                              \
    (PACK_1(set, 1U) | PACK_1(set, 2U) | PACK_1(set, 3U) | PACK_1(set, 4U) | PACK_1(set, 5U) | \
     PACK_1(set, 6U) | PACK_1(set, 7U))
#define PACK_4(set) PACK(set), PACK((set) + 1), PACK((set) + 2), PACK((set) + 3)
#define PACK_16(set) PACK_4(set), PACK_4((set) + 4), PACK_4((set) + 8), PACK_4((set) + 12)
#define PACK_64(set) PACK_16(set), PACK_16((set) + 16), PACK_16((set) + 32), PACK_16((set) + 48)
static const uint32_t ovl_packed_lanes[256] = {PACK_64(0U), PACK_64(64U), PACK_64(128U), PACK_64(192U)};

// Moves the lanes in `set` to the front.
OVL_TARGET_AVX2 static inline __m256i ovl_pack_lanes(__m256i lanes, unsigned set)
{
    const __m256i nibbles = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    return _mm256_permutevar8x32_epi32(
        lanes, _mm256_srlv_epi32(_mm256_set1_epi32((int)ovl_packed_lanes[set]), nibbles));
}
