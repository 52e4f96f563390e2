// Bounds in, candidates out. Proxies are numbered by the caller; nothing here knows what they are.
//
// The tree holds each body's bounds with a margin, so a body that stays inside its margin keeps the
// same candidates. Steps use that to cache candidate pairs: a *round* is one step's batch of moves,
// and a proxy is *refreshed* in a round if its pairs must be dropped and found again.
#pragma once

#include "broadphase/tree.h"
#include "geometry/vector.h"

// A proxy's stamp is the last round that concerned it, and how.
enum {
    OVL_STAMP_VISITED = 1,
    OVL_STAMP_REFRESHED = 2,
    OVL_STAMP_ROUND = 4
};

// A pair is forgotten once both sides have rested for longer, so that cost follows what moves.
enum {
    OVL_RESTING_ROUNDS = 8
};

typedef struct ovl_broadphase {
    ovl_tree tree;
    OVL_ARRAY(ovl_bounds) bounds;
    ovl_vec3 origin;   // of the floats
    uint32_t now;      // the present round, as a stamp
    ovl_indices stale; // proxies to refresh in the next round
} ovl_broadphase;

// What one lane gathers during a round.
typedef struct ovl_round_lists {
    _Alignas(OVL_CACHE_LINE) ovl_indices refreshed;
    ovl_indices escaped; // those of them that have a new margin
    ovl_indices strays;  // those of them that their leaf could not keep
} ovl_round_lists;

// Bounds around `centre`. The padding covers the rounding here and in the exact tests. If the shape
// fills its bounds, those that overlap by more than the padding can hide prove an intersection.
static inline ovl_bounds ovl_measure(const ovl_broadphase *self, ovl_vec3 centre, ovl_vec3 reach, bool filled)
{
    ovl_vec3 at = ovl_sub(centre, self->origin);
    double padding = (ovl_largest(ovl_add(ovl_abs(at), reach)) + 1e-20) * 0x1p-22;
    reach = ovl_add(reach, (ovl_vec3){padding, padding, padding});
    return (ovl_bounds){{(float)(at.x - reach.x), (float)(at.y - reach.y), (float)(at.z - reach.z)},
                        filled ? (float)(4 * padding) : INFINITY,
                        {(float)(at.x + reach.x), (float)(at.y + reach.y), (float)(at.z + reach.z)},
                        0};
}

// The same for values that chains of scales may have driven out of range, or to NaN.
ovl_bounds ovl_measure_safely(const ovl_broadphase *self, ovl_vec3 centre, ovl_vec3 reach, bool filled);

// Adds one more proxy, absent.
bool ovl_broadphase_extend(ovl_broadphase *self);
void ovl_broadphase_free(ovl_broadphase *self);

// Edits between rounds.
void ovl_broadphase_place(ovl_broadphase *self, uint32_t proxy, ovl_bounds bounds);
void ovl_broadphase_remove(ovl_broadphase *self, uint32_t proxy);
void ovl_broadphase_mark_stale(ovl_broadphase *self, uint32_t proxy);

// Gives a proxy bounds measured from a new origin. Rebuild the tree once all have theirs.
void ovl_broadphase_replace(ovl_broadphase *self, uint32_t proxy, ovl_bounds bounds);

// Starts a round. With `forget`, the caller drops every pair, so every visited proxy is refreshed.
// Returns whether the caller must drop them: stamps also start again when they run out.
bool ovl_begin_round(ovl_broadphase *self, bool forget);

// The slow half of ovl_round_place.
void ovl_round_refresh(ovl_broadphase *self, ovl_round_lists *lists, uint32_t proxy,
                       const ovl_bounds *bounds);

static inline uint32_t ovl_oldest_cached_stamp(const ovl_broadphase *self)
{
    return self->now - OVL_RESTING_ROUNDS * OVL_STAMP_ROUND;
}

// Visits a proxy, giving it new bounds. Threads may place different proxies at once.
static inline void ovl_round_place(ovl_broadphase *self, ovl_round_lists *lists, uint32_t proxy,
                                   ovl_bounds bounds)
{
    ovl_bounds *held = &self->bounds.items[proxy];
    bounds.stamp = self->now | OVL_STAMP_VISITED;
    if (ovl_aabb_contains(self->tree.proxies.items[proxy].box, ovl_aabb_of(&bounds)) &&
        held->stamp >= ovl_oldest_cached_stamp(self))
        *held = bounds;
    else
        ovl_round_refresh(self, lists, proxy, &bounds);
}

static inline bool ovl_was_visited(const ovl_broadphase *self, uint32_t proxy)
{
    return (self->bounds.items[proxy].stamp | OVL_STAMP_REFRESHED) ==
           (self->now | OVL_STAMP_REFRESHED | OVL_STAMP_VISITED);
}

static inline bool ovl_was_refreshed(const ovl_broadphase *self, uint32_t proxy)
{
    return self->bounds.items[proxy].stamp >= (self->now | OVL_STAMP_REFRESHED);
}

// Brings the tree up to date with what `lists`, one for each lane, have gathered. Leaves every
// refreshed proxy, the stale ones too, as the values of `tree.sorter`, neighbours together.
void ovl_end_round(ovl_broadphase *self, ovl_round_lists *lists);

// Receives a proxy whose own bounds meet the query.
typedef void ovl_candidate(void *context, uint32_t proxy);

// Finds, once each, the proxies whose bounds a box may meet as it goes from `centre` by `travel`.
void ovl_broadphase_sweep(const ovl_broadphase *self, ovl_vec3 centre, ovl_vec3 reach, ovl_vec3 travel,
                          ovl_candidate *candidate, void *context);

// Finds the proxies whose bounds meet `box`.
void ovl_broadphase_query(const ovl_broadphase *self, ovl_aabb box, ovl_candidate *candidate, void *context);
