// The inner loops of the broadphase, once for each instruction set. All give the same output.
#pragma once

#include "broadphase/tile_format.h"

enum {
    OVL_FAN = 8, // children of a node
    OVL_QUERY_BITS = 6,
    OVL_QUERY_BATCH = 1 << OVL_QUERY_BITS // boxes that go down a tree together
};

// Four cache lines. A vacant place holds an empty box and no groups.
typedef struct ovl_tree_node {
    _Alignas(OVL_CACHE_LINE) float low[3][OVL_FAN];
    float high[3][OVL_FAN];
    uint32_t children[OVL_FAN]; // nodes, or proxies in a leaf; OVL_NONE where vacant
    uint32_t groups[OVL_FAN];   // at least those at or below each child
} ovl_tree_node;

typedef struct ovl_tree_query {
    float low[3];
    uint32_t groups; // that it wants
    float high[3];
    uint32_t asker; // for the caller
} ovl_tree_query;

static inline ovl_tree_query ovl_make_query(ovl_aabb box, uint32_t groups, uint32_t asker)
{
    ovl_aabb lanes = {ovl_with_payload(box.low, groups), ovl_with_payload(box.high, asker)};
    ovl_tree_query query;
    memcpy(&query, &lanes, sizeof query);
    return query;
}

// A visit is a node or a proxy, with the query of the batch that has reached it.
static inline uint32_t ovl_visit(uint32_t target, uint32_t query)
{
    return target << OVL_QUERY_BITS | query;
}

static inline uint32_t ovl_visit_target(uint32_t visit)
{
    return visit >> OVL_QUERY_BITS;
}

static inline uint32_t ovl_visit_query(uint32_t visit)
{
    return visit & (OVL_QUERY_BATCH - 1);
}

// Two proxies that may intersect, as the byte offsets of their bounds.
typedef struct ovl_cached_pair {
    uint32_t first, second;
} ovl_cached_pair;

static inline ovl_cached_pair ovl_pair_of_proxies(uint32_t first, uint32_t second)
{
    return (ovl_cached_pair){first * (uint32_t)sizeof(ovl_bounds), second * (uint32_t)sizeof(ovl_bounds)};
}

static inline uint32_t ovl_proxy_at(uint32_t offset)
{
    return offset / sizeof(ovl_bounds);
}

static inline const ovl_bounds *ovl_bounds_at(const ovl_bounds *bounds, uint32_t offset)
{
    return (const ovl_bounds *)((const char *)bounds + offset);
}

// One pass over pairs that were all last known to intersect, or all not to. It drops those whose later stamp
// is outside [oldest_stamp, stamp_limit), and appends each of the rest to one of two lists.
typedef struct ovl_retest {
    const ovl_bounds *bounds;
    bool intersecting;
    uint32_t oldest_stamp, now, stamp_limit;
    // Neither side has moved, or the bounds prove it still so. This may be the input, or lie before it.
    ovl_cached_pair *unchanged;
    ovl_cached_pair *undecided;
} ovl_retest;

// Kernels take pairs in blocks. They read up to OVL_RETEST_PADDING valid pairs past the input, and write up
// to a block past the end of each output.
enum {
    OVL_BLOCK_PAIRS = 8,
    OVL_RETEST_LOOKAHEAD = 32,
    OVL_RETEST_PADDING = OVL_BLOCK_PAIRS + OVL_RETEST_LOOKAHEAD
};

static inline void ovl_prefetch_pairs(const ovl_bounds *bounds, const ovl_cached_pair *pairs, size_t count)
{
    for (size_t i = OVL_RETEST_LOOKAHEAD; i < OVL_RETEST_LOOKAHEAD + count; i++) {
        ovl_prefetch_scattered(ovl_bounds_at(bounds, pairs[i].first));
        ovl_prefetch_scattered(ovl_bounds_at(bounds, pairs[i].second));
    }
}

// Fills the rest of the last block with valid pairs.
static inline void ovl_fill_block(ovl_cached_pair *pairs, size_t count)
{
    for (size_t i = 0; count > 0 && i < OVL_BLOCK_PAIRS - 1; i++)
        pairs[count + i] = pairs[count - 1];
}

// A primitive in floats, about the centre of its bounds: a turned box, grown by a radius. A sphere's box is a
// point, and a capsule's a segment along z.
typedef struct ovl_float_shape {
    ovl_quad rotation; // a unit quaternion
    ovl_quad size;     // the box's half extents, then the radius
} ovl_float_shape;

// Bodies by number. A pair's offsets serve for both arrays.
typedef struct ovl_float_bodies {
    const ovl_bounds *bounds;
    const ovl_float_shape *shapes;
} ovl_float_bodies;

_Static_assert(sizeof(ovl_float_shape) == sizeof(ovl_bounds), "a pair's offsets must serve for both");

static inline const ovl_float_shape *ovl_shape_at_offset(const ovl_float_shape *shapes, uint32_t offset)
{
    return (const ovl_float_shape *)((const char *)shapes + offset);
}

// For a block of pairs, a bit for each that is surely apart, and for each that surely intersects. A pair that
// floats cannot tell has neither.
typedef struct ovl_verdicts {
    uint8_t apart, intersecting;
} ovl_verdicts;

typedef struct ovl_kernel {
    ovl_simd simd;
    float cost_of_tiles; // beside the pair cache, which waits more for memory and so gains less from wide
                         // vectors

    // Turns visits to nodes into visits to those of their children that meet the query. `next` has room for
    // OVL_FAN times `count`.
    size_t (*descend)(const ovl_tree_node *nodes, const ovl_tree_query *queries, const uint32_t *visits,
                      size_t count, uint32_t *next);

    // For OVL_CUT_TOGETHER boxes and their roles, which are those of the slots from `first`.
    void (*cut)(const ovl_tile_grid *grid, const ovl_tile_source *source, uint32_t first, ovl_cut_boxes *cut);

    // It reads the block up to a multiple of 32 boxes. Those past `count` are in the sets, and are never
    // asked for.
    void (*tabulate)(ovl_tile_table *table, const ovl_filed_box *block, size_t count,
                     const ovl_tile_partners *partners);

    // Gives the words of `count` askers' candidates among the boxes of the block that come before them.
    void (*look_up)(ovl_matching *matching, size_t count);

    // Takes the lowest bit from every word, and adds its pair if that meets and this is the first tile that
    // both reach.
    void (*take_candidates)(ovl_matching *matching);

    void (*retest)(ovl_retest *retest, const ovl_cached_pair *pairs, size_t count);

    // Decides what it can of pairs whose sides are in `firsts` and `seconds`, by their bounds and then by
    // their shapes. It reads whole blocks, so the pairs past `count` must be valid too.
    void (*classify)(ovl_float_bodies firsts, ovl_float_bodies seconds, const ovl_cached_pair *pairs,
                     size_t count, ovl_verdicts *verdicts);
} ovl_kernel;

// Each is false if this build or processor cannot run the kernel.
bool ovl_scalar_kernel(ovl_kernel *kernel);
bool ovl_avx2_kernel(ovl_kernel *kernel);
bool ovl_neon_kernel(ovl_kernel *kernel);
bool ovl_choose_kernel(ovl_simd simd, ovl_kernel *kernel);
