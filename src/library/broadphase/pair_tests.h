// Testing a shard's pairs, and reporting those that have changed.
//
// Each pair goes only as far as it must: its bounds, then its shapes in floats, then the exact test.
#pragma once

#include "broadphase/state.h"

enum {
    OVL_REPORTED_TOGETHER = 512
};

typedef enum ovl_change_list {
    OVL_ENDS,
    OVL_BEGINS,
    OVL_BEGINS_UNLESS_LINKED, // a query also finds the pairs that were linked already and still intersect
    OVL_CHANGE_LISTS
} ovl_change_list;

// Changes wait here until there are enough for the sink to overlap its cache misses.
typedef struct ovl_unreported {
    size_t counts[OVL_CHANGE_LISTS];
    ovl_cached_pair pairs[OVL_CHANGE_LISTS][OVL_REPORTED_TOGETHER];
} ovl_unreported;

// One worker's view of a batch. It writes only to its shard and its own lists.
typedef struct ovl_pair_tester {
    ovl_broadphase *broadphase;
    ovl_shard *shard;
    uint32_t worker;
    ovl_pair_sink *sink;
    void *context;
    ovl_unreported *unreported;
    atomic_bool *stopped; // by the sink, or for lack of memory
} ovl_pair_tester;

typedef enum ovl_pair_origin {
    OVL_CACHED_LINKED,
    OVL_CACHED_UNLINKED,
    OVL_FROM_LIST,  // a link of a proxy that is relinking
    OVL_FROM_QUERY, // may in truth be linked, and so cached already, or be a pair that may not overlap
    OVL_FROM_TILE   // likewise, but this shard is to cache it if it intersects, whichever did before
} ovl_pair_origin;

// Follows a list with the pairs that the kernels read past its end. False if memory ran out.
bool ovl_pad_pairs(ovl_memory *memory, ovl_cached_pairs *list);

// Tests the pairs from `first` on in the shard's list for that origin. Each stays, goes to the end of the
// other list, or is dropped because it is too old or will be found again.
void ovl_test_pairs(const ovl_pair_tester *self, ovl_pair_origin origin, size_t first);

// A shard's work while the margins have lapsed, with the tiles [first, end). It leaves changes unreported.
void ovl_recall_links(const ovl_pair_tester *self, const ovl_tile_partners *partners, size_t first,
                      size_t end);

// Gives the sink the changes that are waiting in a list.
void ovl_report_changes(const ovl_pair_tester *self, ovl_change_list list);

static inline bool ovl_is_stopped(const ovl_pair_tester *self)
{
    return atomic_load_explicit(self->stopped, memory_order_relaxed) ||
           ovl_failed(self->broadphase->forest.memory);
}
