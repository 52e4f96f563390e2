// The two inner loops of the broadphase, once for each instruction set. All give the same output.
#pragma once

#include "broadphase/bounds.h"

enum {
    OVL_FAN = 8, // children of a node
    OVL_QUERY_BITS = 6,
    OVL_QUERY_BATCH = 1 << OVL_QUERY_BITS // boxes that go down the tree together
};

// Four cache lines. A vacant place holds an empty box.
typedef struct ovl_node {
    float low[3][OVL_FAN], high[3][OVL_FAN];
    uint32_t children[OVL_FAN]; // nodes, or proxies in a leaf; OVL_NONE where vacant
    uint32_t place;             // in its parent, as node * OVL_FAN + child; OVL_NONE for the root
    ovl_aabb home;              // a leaf keeps a moving proxy while it stays in here
    uint32_t unused;
} ovl_node;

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

// Two proxies that may intersect, and whether they were last known to.
typedef struct ovl_pair {
    uint32_t first;
    uint32_t second_and_state; // second * 2 + intersecting
} ovl_pair;

static inline ovl_pair ovl_make_pair(uint32_t first, uint32_t second, bool intersecting)
{
    return (ovl_pair){first, second << 1 | intersecting};
}

static inline uint32_t ovl_pair_second(ovl_pair pair)
{
    return pair.second_and_state >> 1;
}

static inline uint32_t ovl_pair_state(ovl_pair pair)
{
    return pair.second_and_state & 1;
}

// One pass over some pairs. A pair is kept if the newer of its stamps is within the window.
typedef struct ovl_retest {
    const ovl_bounds *bounds;
    uint32_t oldest_stamp, stamp_span;
    ovl_pair *kept; // receives the kept pairs; may be the input itself, or lie before it
    size_t kept_count;
    uint32_t *doubted; // receives the index in `kept` of each whose state the bounds do not confirm
    size_t doubted_count;
} ovl_retest;

// How far ahead a retest asks for bounds. That many pairs past its input must be readable.
enum {
    OVL_RETEST_LOOKAHEAD = 24
};

typedef struct ovl_kernel {
    ovl_simd simd;

    // Turns visits to nodes into visits to those of their children that meet the query. `next` has
    // room for OVL_FAN times `count`.
    size_t (*descend)(const ovl_node *nodes, const ovl_aabb *queries, const uint32_t *visits, size_t count,
                      uint32_t *next);

    void (*retest)(ovl_retest *retest, const ovl_pair *pairs, size_t count);
} ovl_kernel;

// Each is false if this build or processor cannot run the kernel.
bool ovl_scalar_kernel(ovl_kernel *kernel);
bool ovl_avx2_kernel(ovl_kernel *kernel);
bool ovl_neon_kernel(ovl_kernel *kernel);
bool ovl_choose_kernel(ovl_simd simd, ovl_kernel *kernel);

// The loop that every retest shares, around its own way to compare two bounds. `agrees` says
// whether they confirm the state: surely apart for 0, surely intersecting for 1.
__attribute__((always_inline)) static inline void
ovl_retest_with(ovl_retest *retest, const ovl_pair *pairs, size_t count,
                bool (*agrees)(const ovl_bounds *a, const ovl_bounds *b, uint32_t state))
{
    const ovl_retest in = *retest;
    size_t kept = 0, doubted = 0;
    for (size_t i = 0; i < count; i++) {
        ovl_pair pair = pairs[i], later = pairs[i + OVL_RETEST_LOOKAHEAD];
        ovl_prefetch(&in.bounds[later.first]);
        ovl_prefetch(&in.bounds[ovl_pair_second(later)]);

        const ovl_bounds *a = &in.bounds[pair.first], *b = &in.bounds[ovl_pair_second(pair)];
        uint32_t stamp = a->stamp > b->stamp ? a->stamp : b->stamp;
        size_t keep = stamp - in.oldest_stamp < in.stamp_span;
        in.kept[kept] = pair;
        in.doubted[doubted] = (uint32_t)kept;
        doubted += keep & !agrees(a, b, ovl_pair_state(pair));
        kept += keep;
    }
    retest->kept_count = kept;
    retest->doubted_count = doubted;
}
