// Bounds in, candidates out. Proxies are numbered by the caller; nothing here knows what they are.
//
// The tree holds each body's bounds with a margin, so a body that stays inside its margin keeps the
// same candidates. Steps use that to cache candidate pairs: a *round* is one step's batch of moves,
// and a proxy is *refreshed* in a round if its candidates must be looked up again.
#pragma once

#include "broadphase/tree.h"
#include "geometry/vector.h"

// A proxy's stamp is the last round that concerned it, and how. Rounds are numbered so that the
// stamps are the bits of ordinary floats; 0 is never.
enum {
    OVL_STAMP_VISITED = 1,
    OVL_STAMP_REFRESHED = 2, // its pairs are found again, but for those that intersect: they stay
    OVL_STAMP_RELINKED = 4,  // those go as well, as their state may be wrong
    OVL_STAMP_ROUND = 8,
    OVL_FIRST_ROUND = 0x01000000,
    OVL_LAST_ROUND = 0x7E000000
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

// Marks a refreshed proxy that only needs its leaf refitted.
#define OVL_NOT_ASKING 0x80000000U

// What one lane gathers during a round.
typedef struct ovl_round_lists {
    _Alignas(OVL_CACHE_LINE) ovl_indices refreshed; // with OVL_NOT_ASKING
    ovl_indices relinked;                           // those that ask
    ovl_indices strays;                             // those that their leaves could not keep
    size_t escapes;                                 // how many have a new margin
} ovl_round_lists;

// Bounds around a point at `offset` from the origin. The padding covers the rounding here and in the
// exact tests. If the shape fills its bounds, those that overlap by more than the padding can hide
// prove an intersection.
static inline ovl_bounds ovl_measure(ovl_vec3 offset, ovl_vec3 reach, bool filled)
{
    // The fourth lanes come out as a stamp of 0 and the negated doubt.
    static const ovl_quad weights[2] = {{1, 1, 1, -INFINITY}, {1, 1, 1, -4}};
    ovl_quad at = ovl_narrow(offset.x, offset.y, offset.z), half = ovl_narrow(reach.x, reach.y, reach.z);
    ovl_quad padding = (ovl_spread_largest(ovl_quad_abs(at) + half) + 1e-20F) * 0x1p-21F;
    half += padding * weights[filled];
    return (ovl_bounds){.box = {ovl_with_payload(at - half, 0), at + half}};
}

// The same around `centre`, for values that chains of scales may have driven out of range, or to NaN.
ovl_bounds ovl_measure_safely(const ovl_broadphase *self, ovl_vec3 centre, ovl_vec3 reach, bool filled);

static inline void ovl_store_bounds(ovl_broadphase *self, uint32_t proxy, ovl_aabb box, uint32_t stamp)
{
    self->bounds.items[proxy].box = (ovl_aabb){ovl_with_payload(box.low, stamp), box.high};
}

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

static inline uint32_t ovl_oldest_cached_stamp(const ovl_broadphase *self)
{
    return self->now - OVL_RESTING_ROUNDS * OVL_STAMP_ROUND;
}

// The slow half of ovl_round_place.
void ovl_round_refresh(ovl_broadphase *self, ovl_round_lists *lists, uint32_t proxy, ovl_quad low,
                       ovl_quad high);

// What a loop over many proxies needs of the round, copied so that it stays in registers.
typedef struct ovl_round {
    ovl_broadphase *broadphase;
    ovl_round_lists *lists;
    ovl_bounds *bounds;
    const ovl_proxy *proxies;
    uint32_t oldest_stamp;
    ovl_int_quad visit; // the stamp, in its lane
} ovl_round;

static inline ovl_round ovl_join_round(ovl_broadphase *self, ovl_round_lists *lists)
{
    return (ovl_round){self,
                       lists,
                       self->bounds.items,
                       self->tree.proxies.items,
                       ovl_oldest_cached_stamp(self),
                       {0, 0, 0, (int32_t)(self->now | OVL_STAMP_VISITED)}};
}

// Visits a proxy, giving it bounds from ovl_measure. Threads may place different proxies at once.
static inline void ovl_round_place(const ovl_round *round, size_t proxy, ovl_bounds bounds)
{
    ovl_bounds *held = &round->bounds[proxy];
    if (ovl_aabb_contains(round->proxies[proxy].box, bounds.box) && held->stamp >= round->oldest_stamp)
        held->box = (ovl_aabb){(ovl_quad)((ovl_int_quad)bounds.box.low | round->visit), bounds.box.high};
    else
        ovl_round_refresh(round->broadphase, round->lists, (uint32_t)proxy, bounds.box.low, bounds.box.high);
}

static inline bool ovl_is_visit(uint32_t stamp, uint32_t now)
{
    return (stamp & ~(uint32_t)(OVL_STAMP_REFRESHED | OVL_STAMP_RELINKED)) == (now | OVL_STAMP_VISITED);
}

// Brings the tree up to date with what `lists`, one for each lane, have gathered. Leaves the
// refreshed proxies, the stale ones too, in `tree.sorter`. Each is keyed by a place in the tree,
// which is nearly always still its own.
void ovl_end_round(ovl_broadphase *self, ovl_round_lists *lists);

// Receives a proxy whose own bounds meet the query.
typedef void ovl_candidate(void *context, uint32_t proxy);

// Finds, once each, the proxies whose bounds a box may meet as it goes from `centre` by `travel`.
void ovl_broadphase_sweep(const ovl_broadphase *self, ovl_vec3 centre, ovl_vec3 reach, ovl_vec3 travel,
                          ovl_candidate *candidate, void *context);

// Finds the proxies whose bounds meet `box`.
void ovl_broadphase_query(const ovl_broadphase *self, ovl_aabb box, ovl_candidate *candidate, void *context);
