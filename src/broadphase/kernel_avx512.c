// Compiled for any x86-64; only these functions use AVX-512, and only once the processor has said so.
#include "broadphase/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,avx512vl,avx512dq,popcnt")))

AVX512 static size_t descend(const ovl_node *nodes, const ovl_aabb *queries, const uint32_t *visits,
                             size_t count, uint32_t *next)
{
    uint32_t *out = next;
    for (const uint32_t *visit = visits; visit < visits + count; visit++) {
        const ovl_node *node = &nodes[ovl_visit_target(*visit)];
        const float *low = (const float *)&queries[ovl_visit_query(*visit)], *high = low + 4;
        __mmask8 meets = 0xFF;
        for (int axis = 0; axis < 3; axis++) {
            meets = _mm256_mask_cmp_ps_mask(meets, _mm256_load_ps(node->low[axis]),
                                            _mm256_set1_ps(high[axis]), _CMP_LE_OQ);
            meets = _mm256_mask_cmp_ps_mask(meets, _mm256_load_ps(node->high[axis]),
                                            _mm256_set1_ps(low[axis]), _CMP_GE_OQ);
        }
        __m256i children =
            _mm256_slli_epi32(_mm256_load_si256((const __m256i *)node->children), OVL_QUERY_BITS);
        children = _mm256_or_si256(children, _mm256_set1_epi32((int)ovl_visit_query(*visit)));
        // Merging into itself: the zeroing form waits on its destination on some processors.
        _mm256_storeu_si256((__m256i *)out, _mm256_mask_compress_epi32(children, meets, children));
        out += __builtin_popcount(meets);
    }
    return (size_t)(out - next);
}

AVX512 static inline __m512 load_two(const ovl_bounds *bounds, uint32_t first, uint32_t second)
{
    return _mm512_insertf32x8(
        _mm512_castps256_ps512(_mm256_load_ps((const float *)ovl_bounds_at(bounds, first))),
        _mm256_load_ps((const float *)ovl_bounds_at(bounds, second)), 1);
}

// The intersections of sixteen pairs, a lane each, with one field of ovl_bounds in each row.
AVX512 static inline void intersect_sixteen(const ovl_bounds *bounds, const ovl_pair *pairs, __m512 rows[8])
{
    for (size_t i = 0; i < 8; i++) {
        __m512 a = load_two(bounds, pairs[2 * i].first, pairs[2 * i + 1].first);
        __m512 b = load_two(bounds, pairs[2 * i].second, pairs[2 * i + 1].second);
        rows[i] = _mm512_mask_min_ps(_mm512_max_ps(a, b), 0xF0F0, a, b);
    }
    // Three rounds of parting even lanes from odd ones transpose records of eight fields.
    const __m512i even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    const __m512i odd = _mm512_add_epi32(even, _mm512_set1_epi32(1));
    for (int round = 0; round < 3; round++) {
        __m512 parted[8];
        for (size_t i = 0; i < 4; i++) {
            parted[i] = _mm512_permutex2var_ps(rows[2 * i], even, rows[2 * i + 1]);
            parted[4 + i] = _mm512_permutex2var_ps(rows[2 * i], odd, rows[2 * i + 1]);
        }
        for (size_t i = 0; i < 8; i++)
            rows[i] = parted[i];
    }
}

AVX512 static inline ovl_pair *append_some(ovl_pair *list, const __m512i pairs[2], unsigned set)
{
    for (int half = 0; half < 2; half++, set >>= 8) {
        _mm512_storeu_si512(list, _mm512_mask_compress_epi64(pairs[half], (__mmask8)set, pairs[half]));
        list += __builtin_popcount(set & 255);
    }
    return list;
}

AVX512 static void retest(ovl_retest *pass, const ovl_pair *pairs, size_t count)
{
    ovl_retest in = *pass;
    const __m512i oldest = _mm512_set1_epi32((int)in.oldest_stamp),
                  limit = _mm512_set1_epi32((int)in.stamp_limit);
    const __mmask16 state = in.intersecting ? 0xFFFF : 0;
    for (size_t at = 0; at < count; at += 16) {
        ovl_prefetch_pairs(in.bounds, pairs + at, 16);
        __m512 shared[8];
        intersect_sixteen(in.bounds, pairs + at, shared);
        __mmask16 share = 0xFFFF, keep = (__mmask16)((1U << ovl_smaller(count - at, 16)) - 1);
        for (int axis = 0; axis < 3; axis++) {
            __m512 high = _mm512_mask_add_ps(shared[4 + axis], state, shared[4 + axis], shared[7]);
            share = _mm512_mask_cmp_ps_mask(share, shared[axis], high, _CMP_LE_OQ);
        }
        keep = _mm512_mask_cmpge_epi32_mask(keep, _mm512_castps_si512(shared[3]), oldest);
        keep = _mm512_mask_cmplt_epi32_mask(keep, _mm512_castps_si512(shared[3]), limit);

        const __m512i sixteen[2] = {_mm512_loadu_si512(pairs + at), _mm512_loadu_si512(pairs + at + 8)};
        unsigned doubt = share ^ state;
        in.confirmed = append_some(in.confirmed, sixteen, keep & ~doubt);
        in.doubted = append_some(in.doubted, sixteen, keep & doubt);
    }
    *pass = in;
}

// VBMI2 is not used, but the processors that lack it slow their clock for wide vectors.
bool ovl_avx512_kernel(ovl_kernel *kernel)
{
    __builtin_cpu_init();
    *kernel = (ovl_kernel){OVL_SIMD_AVX512, descend, retest};
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vbmi2");
}

#else

bool ovl_avx512_kernel(ovl_kernel *kernel)
{
    (void)kernel;
    return false;
}

#endif
