// Compiled for any x86-64; only these functions use AVX2, and only once the processor has said so.
#include "broadphase/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt")))

// For each set of children, their numbers packed to the front, four bits each.
#define PACK_1(set, child) \
    (((set) >> (child)&1U) * (child) << 4 * __builtin_popcount((set) & ((1U << (child)) - 1)))
#define PACK(set)                                                                              \
    (PACK_1(set, 1U) | PACK_1(set, 2U) | PACK_1(set, 3U) | PACK_1(set, 4U) | PACK_1(set, 5U) | \
     PACK_1(set, 6U) | PACK_1(set, 7U))
#define PACK_4(set) PACK(set), PACK((set) + 1), PACK((set) + 2), PACK((set) + 3)
#define PACK_16(set) PACK_4(set), PACK_4((set) + 4), PACK_4((set) + 8), PACK_4((set) + 12)
#define PACK_64(set) PACK_16(set), PACK_16((set) + 16), PACK_16((set) + 32), PACK_16((set) + 48)
static const uint32_t packed_children[256] = {PACK_64(0U), PACK_64(64U), PACK_64(128U), PACK_64(192U)};

AVX2 static inline __m256 meet_on_axis(const ovl_node *node, const ovl_aabb *box, int axis)
{
    __m256 low = _mm256_cmp_ps(_mm256_set1_ps(box->high[axis]), _mm256_load_ps(node->low[axis]), _CMP_GE_OQ);
    __m256 high = _mm256_cmp_ps(_mm256_set1_ps(box->low[axis]), _mm256_load_ps(node->high[axis]), _CMP_LE_OQ);
    return _mm256_and_ps(low, high);
}

AVX2 static size_t descend(const ovl_node *nodes, const ovl_aabb *queries, const uint32_t *visits,
                           size_t count, uint32_t *next)
{
    const __m256i nibbles = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const ovl_node *node = &nodes[ovl_visit_target(visits[i])];
        uint32_t query = ovl_visit_query(visits[i]);
        const ovl_aabb *box = &queries[query];
        __m256 meets = _mm256_and_ps(_mm256_and_ps(meet_on_axis(node, box, 0), meet_on_axis(node, box, 1)),
                                     meet_on_axis(node, box, 2));
        unsigned set = (unsigned)_mm256_movemask_ps(meets);

        __m256i children = _mm256_load_si256((const __m256i *)node->children);
        children =
            _mm256_or_si256(_mm256_slli_epi32(children, OVL_QUERY_BITS), _mm256_set1_epi32((int)query));
        __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32((int)packed_children[set]), nibbles);
        _mm256_storeu_si256((__m256i *)(next + found), _mm256_permutevar8x32_epi32(children, order));
        found += (size_t)__builtin_popcount(set);
    }
    return found;
}

AVX2 static inline bool agrees(const ovl_bounds *a, const ovl_bounds *b, uint32_t state)
{
    static const int32_t masks[2] = {0, -1};
    __m128 low = _mm_max_ps(_mm_load_ps((const float *)a), _mm_load_ps((const float *)b));
    __m128 high = _mm_min_ps(_mm_load_ps((const float *)a + 4), _mm_load_ps((const float *)b + 4));
    __m128 depth = _mm_and_ps(_mm_permute_ps(low, 0xFF), _mm_castsi128_ps(_mm_set1_epi32(masks[state])));
    return ((_mm_movemask_ps(_mm_cmple_ps(_mm_add_ps(low, depth), high)) & 7) == 7) == state;
}

AVX2 static void retest(ovl_retest *pass, const ovl_pair *pairs, size_t count)
{
    ovl_retest_with(pass, pairs, count, agrees);
}

bool ovl_avx2_kernel(ovl_kernel *kernel)
{
    __builtin_cpu_init();
    *kernel = (ovl_kernel){OVL_SIMD_AVX2, descend, retest};
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
}

#else

bool ovl_avx2_kernel(ovl_kernel *kernel)
{
    (void)kernel;
    return false;
}

#endif
