// A step's plan: every link that must change, found in parallel and sorted for the serial merge.
//
// Each lane keeps a cache of candidate pairs. Between them they hold, for every component visited
// in the last few rounds, each pair that is linked or whose margins meet and that may overlap. They
// may hold others too. A pair is in the linked or the unlinked list as it truly is, unless one side is stale.
#pragma once

#include "tracking/tracker.h"

typedef enum ovl_change_kind {
    OVL_CHANGE_END,
    OVL_CHANGE_BEGIN,
    OVL_CHANGE_SWEEP // the lead has touches or a hit
} ovl_change_kind;

typedef struct ovl_change {
    union {
        uint32_t lead; // the due component whose update reaches `component` first
        uint32_t next; // once the merge has taken it up: another change for the same component
    };
    uint32_t component;
    uint32_t other; // for a sweep, an index into its lane's sweeps
    uint16_t kind;
    uint16_t lane;
} ovl_change;

typedef OVL_ARRAY(ovl_pair) ovl_pairs;

typedef struct ovl_lane {
    _Alignas(OVL_CACHE_LINE) ovl_pairs pairs[2]; // the cache: unlinked, then linked
    ovl_pairs previous_pairs[2];                 // the last round's, while this one rewrites them
    ovl_indices region_ends[2]; // in `pairs`; only a hint, as any division of them is correct
    OVL_ARRAY(ovl_change) changes;
    OVL_ARRAY(ovl_contacts) sweeps;
    ovl_hits hits;
    ovl_indices heads;    // due rigs with no due ancestor
    ovl_indices due_rigs; // all of them
    size_t first_change;  // among those of all lanes
    uint64_t visited, exact_tests;
} ovl_lane;

typedef struct ovl_plan {
    OVL_ARRAY(ovl_lane) lanes;              // at least as many as the workers use
    OVL_ARRAY(ovl_round_lists) round_lists; // likewise
    ovl_indices due;                        // plain components only; OVL_NONE is a gap
    ovl_indices heads;
    OVL_ARRAY(ovl_change) gathered, changes; // the second by creation order, then one with no lead
    ovl_sorter sorter;
} ovl_plan;

// Makes sure of `count` lanes, and spreads the cached pairs over just those.
bool ovl_plan_set_lanes(ovl_plan *plan, ovl_memory *memory, uint32_t count);

// Deals `pairs` out evenly to the first `count` lanes, in place of any lane's linked or unlinked ones.
void ovl_plan_deal_pairs(ovl_plan *plan, ovl_memory *memory, uint32_t count, bool linked,
                         const ovl_pair *pairs, size_t pair_count);

// Appends every lane's linked or unlinked pairs to an array of bytes.
void ovl_plan_collect_pairs(const ovl_plan *plan, ovl_memory *memory, bool linked, ovl_array *bytes);

void ovl_plan_forget_pairs(ovl_plan *plan);
size_t ovl_count_pairs(const ovl_plan *plan, bool linked);

static inline size_t ovl_cached_pair_count(const ovl_plan *plan)
{
    return ovl_count_pairs(plan, false) + ovl_count_pairs(plan, true);
}

void ovl_plan_free(ovl_plan *plan, ovl_memory *memory);

// After ovl_end_round: brings the cache up to date, and adds to each lane the changes that it finds.
void ovl_find_changes(ovl_plan *plan, const ovl_tracker *tracker);

// Gathers the lanes' changes into `changes`.
void ovl_sort_changes(ovl_plan *plan, const ovl_scene *scene);

// Settles the due components in creation order, skipping all that has nothing to do.
void ovl_merge(ovl_plan *plan, ovl_tracker *tracker);

// For after a step that had to allocate.
void ovl_keep_headroom(ovl_plan *plan, ovl_tracker *tracker);
