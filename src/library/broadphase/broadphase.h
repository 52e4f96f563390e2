// All that makes the engine fast: the trees, the margins and the cached pairs. It hears which bodies have
// changed, and answers with the pairs that have, or with what lies near a place.
//
// It holds nothing that cannot be worked out from the scene, which it only reads, so it can be thrown away at
// any moment without a change in events. This is the only header of this folder that others include.
#pragma once

#include "scene/scene.h"
#include "threads/workers.h"

typedef struct ovl_broadphase ovl_broadphase;

// `simd` must be available. Null if memory ran out.
ovl_broadphase *ovl_create_broadphase(const ovl_scene *scene, ovl_workers *workers, ovl_simd simd);
void ovl_destroy_broadphase(ovl_broadphase *self);

// Forgets everything, and starts again from the scene. Not between the calls of a batch.
void ovl_broadphase_reset(ovl_broadphase *self);

// Gives back all the memory that it can do without, and empties its caches. Not between those calls either.
void ovl_broadphase_trim(ovl_broadphase *self);

// Takes in the entries of ovl_scene.changed. `rewound` says that the bodies have gone back to where they were
// some steps ago, and so will probably come the same way again.
void ovl_broadphase_update(ovl_broadphase *self, const uint32_t *changed, size_t count, bool rewound);

// Says that a component's links have changed other than as ovl_broadphase_find_changes reported.
void ovl_broadphase_relink(ovl_broadphase *self, uint32_t component);

// Appends to `found`, in any order, every component that is overlapping a tracked one, but may stop once it
// holds `enough`. Returns false, having done nothing, if it is not tracked.
bool ovl_broadphase_find_overlaps(ovl_broadphase *self, uint32_t component, size_t enough,
                                  ovl_indices *found);

// Stops keeping neighbours for a while: each body that joined a pile would have to tell all the rest.
void ovl_broadphase_expect_pile(ovl_broadphase *self);

// Asks the processor for all that a step reads of a small broadphase.
void ovl_broadphase_prefetch(const ovl_broadphase *self);

// Likewise, for what it will read of a component that is about to be destroyed.
void ovl_broadphase_expect_edit(const ovl_broadphase *self, uint32_t component);

// Finishes what the edits since the last step have put off. A batch does this itself.
void ovl_broadphase_tidy(ovl_broadphase *self);

// A *load* brings at least this many bodies, and more than half of the world. It needs far more room than
// later steps will. To give that back leaves the next step to fill the pair cache, which a smaller world does
// not repay.
enum {
    OVL_FEWEST_LOADED = 1 << 17
};

// Around the batch of one. The trees then wait until it has given back its room.
void ovl_broadphase_begin_load(ovl_broadphase *self);
void ovl_broadphase_end_load(ovl_broadphase *self);

// ---- A step's batch of moves. The four calls come in this order. ----

// `due` are the components that may be, with their moves still queued. Only a batch that `has_turns` may
// begin them.
void ovl_broadphase_begin_batch(ovl_broadphase *self, const ovl_indices *due, bool has_turns);

// Takes in bodies that have moved, or whose links may be wrong. Workers may give different ones at once.
void ovl_broadphase_move(ovl_broadphase *self, uint32_t worker, const uint32_t *components, size_t count);

// Before that, for a body whose shape may have changed in the batch.
void ovl_broadphase_reshape(ovl_broadphase *self, uint32_t component);

void ovl_broadphase_end_batch(ovl_broadphase *self);

typedef struct ovl_component_pair {
    uint32_t first, second;
} ovl_component_pair;

// Receives, on any worker, pairs whose link must begin or end. Returns false to stop the search.
typedef bool ovl_pair_sink(void *context, uint32_t worker, const ovl_component_pair *pairs, size_t count,
                           bool begin);

// Reports, once each, every pair with a side in the batch that is linked but not overlapping, or the reverse.
// It may report other such pairs too. The caller must make each change, or relink one of the pair's sides.
// Returns false, having reported none, if the batch is so small that asking for each body's overlaps is
// quicker. It also returns false if the sink stopped it, and is then as if skipped.
bool ovl_broadphase_find_changes(ovl_broadphase *self, ovl_pair_sink *sink, void *context);

// In place of that, for a caller that will ask for each body's overlaps. It empties the caches.
void ovl_broadphase_skip_changes(ovl_broadphase *self);

// ---- Searches. They allocate nothing, and any number of threads may make them at once. ----

// An axis-aligned box on its way along a line, which may have no length.
typedef struct ovl_search {
    ovl_vec3 centre, reach, travel;
    uint32_t channels; // a bit for each channel whose bodies are wanted
    uint32_t meeting;  // if not 0, bodies that ignore all of these channels are not
} ovl_search;

// Returns the fraction of the travel that is still of interest: 1 for all of it, and less than 0 to stop.
typedef double ovl_visitor(void *context, uint32_t component);

// Visits, once each and the nearer ones first as a rule, every wanted solid component that the box meets
// within the fraction of interest. It may visit others too, so the visitor applies the filter again.
void ovl_broadphase_search(const ovl_broadphase *self, const ovl_search *search, ovl_visitor *visit,
                           void *context);

// ---- A step's turns. They come within a batch, between the moves that go first and those of the turns. ----

enum {
    OVL_MOST_CANDIDATES = 14
};

// What a turn may touch or be blocked by. A count of OVL_NONE means too many, or too long a way: that turn
// must search for itself.
typedef struct ovl_candidates {
    uint32_t mover;
    uint32_t count;
    uint32_t components[OVL_MOST_CANDIDATES];
} ovl_candidates;

// The solid bodies that turns will move, but for any that no turn can meet. Each has a *region*: a box on a
// line that covers wherever the turns may put it. The batch is given them all afterwards, and none before.
typedef struct ovl_turn_bodies {
    const uint32_t *components;
    size_t count;
    size_t
        straight_count; // the first so many have no node, and are only swept towards their queued positions

    // Gives a body's region. If that also covers all that the body's own turn can meet, and so it wants
    // candidates, `channels` is not 0.
    ovl_search (*describe)(void *context, uint32_t component);

    // Gets only the movers that have candidates, some at a time. It may search. Both are called on any
    // worker.
    void (*found)(void *context, uint32_t worker, ovl_candidates *candidates, size_t count);
    void *context;
} ovl_turn_bodies;

// Until the turns end, searches find these bodies anywhere in their regions, and the batch's bodies where
// they now are. It also finds the turns' candidates, which is several times quicker than searching for each.
// Those may leave out what a mover is linked to. `bodies` must last until the turns end.
void ovl_broadphase_begin_turns(ovl_broadphase *self, const ovl_turn_bodies *bodies);
void ovl_broadphase_end_turns(ovl_broadphase *self);

// ---- Inspection ----

// Fills in `simd` and `cached_pairs`, and the totals so far of `queries`, `exact_tests` and `rebuilds`.
void ovl_broadphase_read_stats(const ovl_broadphase *self, ovl_stats *stats);

// Whether a solid body has lately been moving. That depends on more than the scene, so it is only a hint.
bool ovl_broadphase_is_moving(const ovl_broadphase *self, uint32_t component);

// Checks every invariant, slowly. Returns null, or what is wrong.
const char *ovl_broadphase_check(const ovl_broadphase *self);
