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

// Two proxies that may intersect, as the byte offsets of their bounds.
typedef struct ovl_pair {
    uint32_t first, second;
} ovl_pair;

static inline ovl_pair ovl_make_pair(uint32_t first, uint32_t second)
{
    return (ovl_pair){first * (uint32_t)sizeof(ovl_bounds), second * (uint32_t)sizeof(ovl_bounds)};
}

static inline uint32_t ovl_proxy_at(uint32_t offset)
{
    return offset / sizeof(ovl_bounds);
}

static inline const ovl_bounds *ovl_bounds_at(const ovl_bounds *bounds, uint32_t offset)
{
    return (const ovl_bounds *)((const char *)bounds + offset);
}

// One pass over pairs that were all last known to intersect, or all not to. It drops those whose
// later stamp is outside [oldest_stamp, stamp_limit), and appends each of the rest to one of two lists.
typedef struct ovl_retest {
    const ovl_bounds *bounds;
    bool intersecting;
    uint32_t oldest_stamp, stamp_limit;
    ovl_pair *confirmed; // the bounds prove it still so; this may be the input, or lie before it
    ovl_pair *doubted;
} ovl_retest;

// Kernels take pairs in blocks. They read up to OVL_RETEST_PADDING valid pairs past the input, and
// write up to a block past the end of each output.
enum {
    OVL_RETEST_BLOCK = 8,
    OVL_RETEST_LOOKAHEAD = 32,
    OVL_RETEST_PADDING = OVL_RETEST_BLOCK + OVL_RETEST_LOOKAHEAD
};

static inline void ovl_prefetch_pairs(const ovl_bounds *bounds, const ovl_pair *pairs, size_t count)
{
    for (size_t i = OVL_RETEST_LOOKAHEAD; i < OVL_RETEST_LOOKAHEAD + count; i++) {
        ovl_prefetch(ovl_bounds_at(bounds, pairs[i].first));
        ovl_prefetch(ovl_bounds_at(bounds, pairs[i].second));
    }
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

// The retest for kernels that take one pair at a time, around their own ovl_bounds_confirm.
OVL_SPECIALISED void ovl_retest_singly(ovl_retest *retest, const ovl_pair *pairs, size_t count,
                                       bool (*confirm)(const ovl_bounds *a, const ovl_bounds *b,
                                                       bool intersecting))
{
    ovl_retest in = *retest;
    for (size_t i = 0; i < count; i++) {
        ovl_prefetch_pairs(in.bounds, pairs + i, 1);
        ovl_pair pair = pairs[i];
        const ovl_bounds *a = ovl_bounds_at(in.bounds, pair.first),
                         *b = ovl_bounds_at(in.bounds, pair.second);
        uint32_t stamp = a->stamp > b->stamp ? a->stamp : b->stamp;
        size_t keep = stamp - in.oldest_stamp < in.stamp_limit - in.oldest_stamp;
        size_t confirmed = confirm(a, b, in.intersecting);
        *in.confirmed = *in.doubted = pair;
        in.confirmed += keep & confirmed;
        in.doubted += keep & ~confirmed;
    }
    *retest = in;
}
