// Searches a mesh's BVH eight children at a time. Only these functions use AVX2, and only once the processor
// has said so.
#include "mesh/bvh.h"

#ifdef OVL_X86_64
#include "base/pack_avx2.h"
#include "base/quad.h"

typedef float wide __attribute__((vector_size(32)));
typedef int32_t wide_ints __attribute__((vector_size(32)));

#define LANES 8
#define WIDE_FUNCTION OVL_TARGET_AVX2

WIDE_FUNCTION static inline wide wide_splat(float value)
{
    return _mm256_set1_ps(value);
}

WIDE_FUNCTION static inline wide load_splat(const float *value)
{
    return _mm256_broadcast_ss(value);
}

WIDE_FUNCTION static inline wide multiply_add(wide a, wide b, wide c)
{
    return _mm256_fmadd_ps(a, b, c);
}

WIDE_FUNCTION static inline wide widen_bytes(const uint8_t *bytes)
{
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes)));
}

WIDE_FUNCTION static inline uint32_t lane_bits(wide_ints mask)
{
    return (uint32_t)_mm256_movemask_ps((wide)mask);
}

WIDE_FUNCTION static inline wide_ints lower_ints(wide_ints a, wide_ints b)
{
    return (wide_ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

// Integers are compared in a quarter of the time that floats take.
WIDE_FUNCTION static inline wide later(wide a, wide b)
{
    return (wide)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

WIDE_FUNCTION static inline wide earlier(wide a, wide b)
{
    return (wide)lower_ints((wide_ints)a, (wide_ints)b);
}

WIDE_FUNCTION static inline wide_ints spread_lowest(wide_ints ints)
{
    ints = lower_ints(ints, (wide_ints)_mm256_shuffle_epi32((__m256i)ints, _MM_SHUFFLE(2, 3, 0, 1)));
    ints = lower_ints(ints, (wide_ints)_mm256_shuffle_epi32((__m256i)ints, _MM_SHUFFLE(1, 0, 3, 2)));
    return lower_ints(ints, (wide_ints)_mm256_permute2x128_si256((__m256i)ints, (__m256i)ints, 1));
}

WIDE_FUNCTION static inline wide next_corners(wide corners)
{
    return _mm256_permute_ps(corners, _MM_SHUFFLE(1, 0, 2, 1));
}

WIDE_FUNCTION static inline void load_corners(ovl_quad (*triangles)[3], wide axes[3])
{
    wide a = _mm256_set_m128(triangles[1][0], triangles[0][0]);
    wide b = _mm256_set_m128(triangles[1][1], triangles[0][1]);
    wide c = _mm256_set_m128(triangles[1][2], triangles[0][2]);
    wide first_two = _mm256_unpacklo_ps(a, b), last_two = _mm256_unpacklo_ps(c, a);
    axes[0] = _mm256_shuffle_ps(first_two, last_two, _MM_SHUFFLE(1, 0, 1, 0));
    axes[1] = _mm256_shuffle_ps(first_two, last_two, _MM_SHUFFLE(3, 2, 3, 2));
    axes[2] = _mm256_shuffle_ps(_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, a), _MM_SHUFFLE(1, 0, 1, 0));
}

WIDE_FUNCTION static inline size_t pack_eight(const void *eight, uint32_t set, uint32_t *packed)
{
    _mm256_storeu_si256((__m256i *)packed, ovl_pack_lanes(_mm256_loadu_si256(eight), set));
    return ovl_popcount(set);
}

#include "mesh/bvh_trace.h"

WIDE_FUNCTION void ovl_search_bvh_avx2(const ovl_bvh_search *search)
{
    search_nearest_first(search);
}

WIDE_FUNCTION void ovl_gather_from_bvh_avx2(const ovl_bvh_search *search, ovl_triangle_sink *sink)
{
    gather_in_any_order(search, sink);
}

WIDE_FUNCTION bool ovl_trace_bvh_avx2(const ovl_bvh_search *search)
{
    return trace(search);
}
#endif
