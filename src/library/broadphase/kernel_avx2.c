// Compiled for any x86-64; only these functions use AVX2, and only once the processor has said so.
#include "broadphase/kernel.h"

#ifdef OVL_X86_64
#include "base/pack_avx2.h"

#define AVX2 OVL_TARGET_AVX2

// The children that meet a box, whose faces on one axis lie `stride` floats from those on the next.
AVX2 static inline __m256 children_meeting(const ovl_tree_node *node, const float *low, const float *high,
                                           size_t stride)
{
    __m256 meets[3];
    for (size_t axis = 0; axis < 3; axis++)
        meets[axis] = _mm256_and_ps(_mm256_cmp_ps(_mm256_broadcast_ss(high + axis * stride),
                                                  _mm256_load_ps(node->low[axis]), _CMP_GE_OQ),
                                    _mm256_cmp_ps(_mm256_broadcast_ss(low + axis * stride),
                                                  _mm256_load_ps(node->high[axis]), _CMP_LE_OQ));
    return _mm256_and_ps(_mm256_and_ps(meets[0], meets[1]), meets[2]);
}

AVX2 static size_t descend(const ovl_tree_node *nodes, const ovl_tree_query *queries, const uint32_t *visits,
                           size_t count, uint32_t *next)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const ovl_tree_node *node = &nodes[ovl_visit_target(visits[i])];
        uint32_t query = ovl_visit_query(visits[i]);
        const ovl_tree_query *box = &queries[query];
        __m256 meets = children_meeting(node, box->low, box->high, 1);
        __m256i wanted = _mm256_and_si256(_mm256_load_si256((const __m256i *)node->groups),
                                          _mm256_set1_epi32((int)box->groups));
        __m256 unwanted = _mm256_castsi256_ps(_mm256_cmpeq_epi32(wanted, _mm256_setzero_si256()));
        unsigned set = (unsigned)_mm256_movemask_ps(_mm256_andnot_ps(unwanted, meets));

        __m256i children = _mm256_load_si256((const __m256i *)node->children);
        children =
            _mm256_or_si256(_mm256_slli_epi32(children, OVL_QUERY_BITS), _mm256_set1_epi32((int)query));
        _mm256_storeu_si256((__m256i *)(next + found), ovl_pack_lanes(children, set));
        found += ovl_popcount(set);
    }
    return found;
}

// The intersections of eight pairs, a lane each.
typedef struct shared {
    __m256 low[4], high[4]; // x, y, z, then the stamps and the insets
} shared;

AVX2 static inline void transpose_halves(__m256 rows[4])
{
    __m256 xy01 = _mm256_unpacklo_ps(rows[0], rows[1]), zw01 = _mm256_unpackhi_ps(rows[0], rows[1]);
    __m256 xy23 = _mm256_unpacklo_ps(rows[2], rows[3]), zw23 = _mm256_unpackhi_ps(rows[2], rows[3]);
    rows[0] = _mm256_shuffle_ps(xy01, xy23, 0x44);
    rows[1] = _mm256_shuffle_ps(xy01, xy23, 0xEE);
    rows[2] = _mm256_shuffle_ps(zw01, zw23, 0x44);
    rows[3] = _mm256_shuffle_ps(zw01, zw23, 0xEE);
}

AVX2 static inline __m256 load_bounds(const ovl_bounds *bounds, uint32_t offset)
{
    return _mm256_loadu_ps((const float *)ovl_bounds_at(bounds, offset));
}

AVX2 static inline shared intersect_eight(const ovl_bounds *bounds, const ovl_cached_pair *pairs)
{
    shared out;
    for (size_t i = 0; i < 4; i++) {
        __m256 a = load_bounds(bounds, pairs[i].first), b = load_bounds(bounds, pairs[i].second);
        __m256 c = load_bounds(bounds, pairs[i + 4].first), d = load_bounds(bounds, pairs[i + 4].second);
        out.low[i] = _mm256_permute2f128_ps(_mm256_max_ps(a, b), _mm256_max_ps(c, d), 0x20);
        out.high[i] = _mm256_permute2f128_ps(_mm256_min_ps(a, b), _mm256_min_ps(c, d), 0x31);
    }
    transpose_halves(out.low);
    transpose_halves(out.high);
    return out;
}

// For each set of four pairs, their lanes packed to the front.
#define PAIR(index) 2 * (index), 2 * (index) + 1
static const _Alignas(32) uint32_t packed_pairs[16][8] = {
    {0},
    {PAIR(0)},
    {PAIR(1)},
    {PAIR(0), PAIR(1)},
    {PAIR(2)},
    {PAIR(0), PAIR(2)},
    {PAIR(1), PAIR(2)},
    {PAIR(0), PAIR(1), PAIR(2)},
    {PAIR(3)},
    {PAIR(0), PAIR(3)},
    {PAIR(1), PAIR(3)},
    {PAIR(0), PAIR(1), PAIR(3)},
    {PAIR(2), PAIR(3)},
    {PAIR(0), PAIR(2), PAIR(3)},
    {PAIR(1), PAIR(2), PAIR(3)},
    {PAIR(0), PAIR(1), PAIR(2), PAIR(3)},
};

AVX2 static inline ovl_cached_pair *append_some(ovl_cached_pair *list, const __m256i pairs[2], unsigned set)
{
    for (int half = 0; half < 2; half++, set >>= 4) {
        __m256i order = _mm256_load_si256((const __m256i *)packed_pairs[set & 15]);
        _mm256_storeu_si256((__m256i *)list, _mm256_permutevar8x32_epi32(pairs[half], order));
        list += ovl_popcount(set & 15);
    }
    return list;
}

AVX2 static void retest(ovl_retest *pass, const ovl_cached_pair *pairs, size_t count)
{
    ovl_retest in = *pass;
    const __m256i oldest = _mm256_set1_epi32((int)in.oldest_stamp), now = _mm256_set1_epi32((int)in.now),
                  limit = _mm256_set1_epi32((int)in.stamp_limit);
    const __m256 state = _mm256_castsi256_ps(_mm256_set1_epi32(-(int)in.intersecting));
    for (size_t at = 0; at < count; at += 8) {
        ovl_prefetch_pairs(in.bounds, pairs + at, 8);
        shared boxes = intersect_eight(in.bounds, pairs + at);
        __m256 shrinking = _mm256_and_ps(boxes.high[3], state), share[3];
        for (int axis = 0; axis < 3; axis++)
            share[axis] =
                _mm256_cmp_ps(boxes.low[axis], _mm256_add_ps(boxes.high[axis], shrinking), _CMP_LE_OQ);
        __m256 unproved = _mm256_xor_ps(_mm256_and_ps(_mm256_and_ps(share[0], share[1]), share[2]), state);
        __m256i stamps = _mm256_castps_si256(boxes.low[3]);
        __m256i keeps =
            _mm256_andnot_si256(_mm256_cmpgt_epi32(oldest, stamps), _mm256_cmpgt_epi32(limit, stamps));

        __m256 resting = _mm256_castsi256_ps(_mm256_cmpgt_epi32(now, stamps));
        unsigned undecided = (unsigned)_mm256_movemask_ps(_mm256_andnot_ps(resting, unproved));
        unsigned keep = (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(keeps)) &
                        ((1U << ovl_smaller(count - at, 8)) - 1);
        const __m256i eight[2] = {_mm256_loadu_si256((const __m256i *)(pairs + at)),
                                  _mm256_loadu_si256((const __m256i *)(pairs + at + 4))};
        in.unchanged = append_some(in.unchanged, eight, keep & ~undecided);
        in.undecided = append_some(in.undecided, eight, keep & undecided);
    }
    *pass = in;
}

typedef __m256 wide;
typedef __v8si wide_mask;
typedef __v8su wide_bits;

#define LANES 8
#define KERNEL_FUNCTION AVX2 OVL_SPECIALISED
#define wide_min _mm256_min_ps
#define wide_max _mm256_max_ps
#define wide_sqrt _mm256_sqrt_ps
#define wide_select(mask, chosen, otherwise) _mm256_blendv_ps(otherwise, chosen, (wide)(mask))

KERNEL_FUNCTION unsigned lane_bits(wide_mask mask)
{
    return (unsigned)_mm256_movemask_ps((wide)mask);
}

KERNEL_FUNCTION void load_lanes(const ovl_quad *const quads[LANES], wide rows[4])
{
    for (int row = 0; row < 4; row++)
        rows[row] = _mm256_set_m128(*quads[row + 4], *quads[row]);
    transpose_halves(rows);
}

#include "broadphase/kernel_shapes.h"

AVX2 static void classify(ovl_float_bodies firsts, ovl_float_bodies seconds, const ovl_cached_pair *pairs,
                          size_t count, ovl_verdicts *verdicts)
{
    classify_blocks(firsts, seconds, pairs, count, verdicts);
}

KERNEL_FUNCTION void store_lanes(wide rows[4], void *quads)
{
    transpose_halves(rows);
    for (int row = 0; row < 4; row++)
        _mm256_storeu2_m128((float *)quads + 4 * (row + 4), (float *)quads + 4 * row, rows[row]);
}

KERNEL_FUNCTION size_t pack_lanes(uint32_t *to, wide_bits lanes, unsigned set)
{
    _mm256_storeu_si256((__m256i *)to, ovl_pack_lanes((__m256i)lanes, set));
    return ovl_popcount(set);
}

// The high byte of each field is a level, or has the group. Those of a field are brought into one vector.
KERNEL_FUNCTION void slice_bits(const ovl_filed_box boxes[32], ovl_box_set bits[8][OVL_LEVEL_BITS],
                                size_t word)
{
    const __m128i *from = (const __m128i *)boxes;
    __m256i rows[8], mixed[8];
    for (size_t i = 0; i < 8; i++)
        rows[i] = _mm256_srli_epi16(_mm256_loadu2_m128i(from + 2 * i + 16, from + 2 * i), 8) |
                  (_mm256_loadu2_m128i(from + 2 * i + 17, from + 2 * i + 1) & _mm256_set1_epi16(-256));
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < 4; i++) {
            mixed[2 * i] = _mm256_unpacklo_epi16(rows[i], rows[i + 4]);
            mixed[2 * i + 1] = _mm256_unpackhi_epi16(rows[i], rows[i + 4]);
        }
        for (size_t i = 0; i < 8; i++)
            rows[i] = mixed[i];
    }
    for (size_t field = 0; field < 8; field++)
        for (int bit = 0; field != 3 && bit < OVL_LEVEL_BITS; bit++)
            bits[field][bit][word] = (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(rows[field], 7 - bit));
}

#include "broadphase/kernel_tiles.h"

AVX2 static void cut(const ovl_tile_grid *grid, const ovl_tile_source *source, uint32_t first,
                     ovl_cut_boxes *cut)
{
    cut_blocks(*grid, *source, first, cut);
}

AVX2 static void tabulate(ovl_tile_table *table, const ovl_filed_box *block, size_t count,
                          const ovl_tile_partners *partners)
{
    make_table(table, block, count, partners);
}

AVX2 static void take_candidates(ovl_matching *matching)
{
    take_blocks(matching);
}

AVX2 static inline __m256i set_at(const ovl_box_set *sets, uint16_t offset)
{
    return *(const __m256i *)((const char *)sets + offset);
}

AVX2 static void look_up(ovl_matching *matching, size_t count)
{
    const ovl_tile_table *table = &matching->table;
    // Each field becomes the offset of its level's set, or its group's.
    _Alignas(32) uint16_t offsets[OVL_MATCHED_TOGETHER][8];
    const __m256i kept =
        _mm256_set_epi64x(0x03E007E007E007E0, 0x07E007E007E0, 0x03E007E007E007E0, 0x07E007E007E0);
    for (size_t i = 0; i < count; i += 2)
        *(__m256i *)offsets[i] =
            _mm256_srli_epi16(_mm256_loadu_si256((const __m256i *)&matching->askers[i]), 3) & kept;

    const __m256i zero = _mm256_setzero_si256(), ones = _mm256_set1_epi32(-1);
    wide_bits tag = {0, 32, 64, 96, 128, 160, 192, 224},
              earlier = (uint32_t)(matching->askers - matching->block) - tag;
    __m256i sets[OVL_MATCHED_TOGETHER];
    uint8_t used[OVL_MATCHED_TOGETHER];
    for (size_t i = 0; i < count; i++, earlier += 1) {
        __m256i set = _mm256_andnot_si256(_mm256_sllv_epi32(ones, _mm256_max_epi32((__m256i)earlier, zero)),
                                          set_at(table->partners, offsets[i][7]));
        for (size_t axis = 0; axis < 3; axis++)
            set &= set_at(table->axes[axis].begun, offsets[i][4 + axis]) &
                   set_at(table->axes[axis].lasting, offsets[i][axis]);
        sets[i] = set;
        used[i] = (uint8_t)~lane_bits((wide_mask)_mm256_cmpeq_epi32(set, zero));
    }

    // A store whose address waited for those look-ups could hold up the next ones, depending on where the
    // lists happen to lie. So packing has a loop of its own.
    size_t found = 0;
    for (size_t i = 0; i < count; i++, tag += OVL_SET_BITS) {
        unsigned lanes = used[i];
        pack_lanes(matching->tags + found, tag, lanes);
        found += pack_lanes(matching->words + found, (wide_bits)sets[i], lanes);
    }
    matching->word_count = found;
}

bool ovl_avx2_kernel(ovl_kernel *kernel)
{
    *kernel =
        (ovl_kernel){OVL_SIMD_AVX2, 1, descend, cut, tabulate, look_up, take_candidates, retest, classify};
    return ovl_cpu_has_avx2();
}

#else

bool ovl_avx2_kernel(ovl_kernel *kernel)
{
    (void)kernel;
    return false;
}

#endif
