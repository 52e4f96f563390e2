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
    union {
        ovl_aabb home; // a leaf keeps a moving proxy while it stays in here
        struct {
            float home_low[3];
            uint32_t place; // in its parent, as node * OVL_FAN + child; OVL_NONE for the root
        };
    };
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

// Two proxies that may intersect, as the byte offsets of their bounds, and whether they last did.
typedef struct ovl_pair {
    uint32_t first;
    uint32_t second; // its lowest bit is the state
} ovl_pair;

static inline ovl_pair ovl_make_pair(uint32_t first, uint32_t second, bool intersecting)
{
    return (ovl_pair){first * (uint32_t)sizeof(ovl_bounds),
                      second * (uint32_t)sizeof(ovl_bounds) | intersecting};
}

static inline uint32_t ovl_pair_first(ovl_pair pair)
{
    return pair.first / sizeof(ovl_bounds);
}

static inline uint32_t ovl_pair_second(ovl_pair pair)
{
    return pair.second / sizeof(ovl_bounds);
}

static inline uint32_t ovl_pair_state(ovl_pair pair)
{
    return pair.second & 1;
}

// One pass over some pairs. A pair is kept if the later of its stamps is at least `oldest_stamp`
// and below `stamp_limits[state]`.
typedef struct ovl_retest {
    const ovl_bounds *bounds;
    uint32_t oldest_stamp, stamp_limits[2];
    ovl_pair *kept; // receives the kept pairs; may be the input itself, or lie before it
    size_t kept_count;
    // Receives the index in `kept` of each whose bounds do not confirm its state: surely apart for
    // 0, surely intersecting for 1. It has room for OVL_FAN more than there are pairs.
    uint32_t *doubted;
    size_t doubted_count;
} ovl_retest;

// How far ahead a retest asks for bounds. That many pairs past its input must be readable.
enum {
    OVL_RETEST_LOOKAHEAD = 32
};

static inline const ovl_bounds *ovl_bounds_at(const ovl_bounds *bounds, uint32_t offset)
{
    return (const ovl_bounds *)((const char *)bounds + offset);
}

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

// Retests pairs one at a time, adding to the counts. `agrees` says whether two bounds confirm a state.
__attribute__((always_inline)) static inline void
ovl_retest_singly(ovl_retest *retest, const ovl_pair *pairs, size_t count,
                  bool (*agrees)(const ovl_bounds *a, const ovl_bounds *b, uint32_t state))
{
    const ovl_retest in = *retest;
    size_t kept = in.kept_count, doubted = in.doubted_count;
    for (size_t i = 0; i < count; i++) {
        ovl_pair pair = pairs[i], later = pairs[i + OVL_RETEST_LOOKAHEAD];
        ovl_prefetch(ovl_bounds_at(in.bounds, later.first));
        ovl_prefetch(ovl_bounds_at(in.bounds, later.second));

        uint32_t state = ovl_pair_state(pair);
        const ovl_bounds *a = ovl_bounds_at(in.bounds, pair.first),
                         *b = ovl_bounds_at(in.bounds, pair.second - state);
        uint32_t stamp = a->stamp > b->stamp ? a->stamp : b->stamp;
        size_t keep = (stamp >= in.oldest_stamp) & (stamp < in.stamp_limits[state]);
        in.kept[kept] = pair;
        in.doubted[doubted] = (uint32_t)kept;
        doubted += keep & !agrees(a, b, state);
        kept += keep;
    }
    retest->kept_count = kept;
    retest->doubted_count = doubted;
}

static inline bool ovl_bounds_agree(const ovl_bounds *a, const ovl_bounds *b, uint32_t state)
{
    ovl_aabb shared = ovl_aabb_intersection(a->box, b->box);
    ovl_quad shrinking = (ovl_quad)((ovl_int_quad)ovl_splat(shared.high[3]) & -(int32_t)state);
    return (uint32_t)ovl_all_three(shared.low <= shared.high + shrinking) == state;
}
