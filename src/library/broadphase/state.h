// What the files of this folder share.
//
// A solid body has *bounds*, and a *proxy* that holds them with a margin. Bodies that do not move are in
// the resting tree, with no margin, and the rest in the moving tree. While a body stays within its margin it
// keeps the same candidates, so they are cached: as pairs for steps, and as neighbours for immediate moves.
#pragma once

#include "broadphase/broadphase.h"
#include "broadphase/float_space.h"
#include "broadphase/groups.h"
#include "broadphase/stamps.h"
#include "broadphase/tiles.h"
#include "broadphase/tree.h"

enum {
    OVL_RESTING_TREE,
    OVL_MOVING_TREE,
    OVL_REGION_TREE, // only during a step's turns: see regions.c
    OVL_TREE_COUNT
};

// Bits of ovl_proxy.flags.
enum {
    OVL_PROXY_MOVING = OVL_MOVING_TREE, // which tree it is in
    OVL_PROXY_PRESENT = 2,              // its component is solid
    OVL_PROXY_TRACKED = 4,              // and has events
    OVL_PROXY_STALE = 8,                // listed as one whose cached pairs no longer hold
    OVL_PROXY_DRIFTED = 16              // its last change outside a step was a move
};

// A proxy's role repeats its group and these flags, for the passes that need no more of it. An absent one has
// 0.
enum {
    OVL_ROLE_MOVING = OVL_ROLE_GROUP + 1,
    OVL_ROLE_TRACKED = 2 * OVL_ROLE_MOVING
};

// An entry in a batch's list of renewed proxies is one of them with these bits.
#define OVL_RENEWED_PROXY 0x00FFFFFFU
#define OVL_RENEWED_RELINKS 0x40000000U
#define OVL_RENEWED_UNTRACKED 0x80000000U // so it only needs its leaf refitted

typedef OVL_ARRAY(uint64_t) ovl_keyed_items;

typedef OVL_ARRAY(ovl_cached_pair) ovl_cached_pairs;

// What one worker gathers during a batch.
typedef struct ovl_batch_lists {
    _Alignas(OVL_CACHE_LINE) ovl_indices moved; // while the batch is only listing
    ovl_keyed_items renewed;                    // those with a new margin, or whose pairs must be found again
    ovl_indices woken;                          // of them, those that are still in the resting tree
    ovl_indices reinserts;                      // and those that their leaves could not keep
    size_t placed, escapes, blurred, exact_tests;
    bool uses_shapes;
    bool resting_renewed; // one that stays in the resting tree

    // Room for recall.c.
    OVL_ARRAY(uint16_t) cells;
    OVL_ARRAY(uint8_t) found;
    ovl_cached_pairs unlinked, unseen;

    // During turns.
    ovl_keyed_items
        loose; // bodies whose margins do not hold their regions, each keyed by its place among them
    uint32_t loose_groups, searching_groups;
    size_t covered; // regions that the pair cache covers
} ovl_batch_lists;

// A share of the pair cache, which one worker has to itself for a while. Between them the shards hold, for
// every body with a recent stamp, each pair that is linked, or that may overlap and whose margins meet. A
// resting body's margin is its very shape. A pair is in the list that says whether it is linked, unless one
// of its sides is stale.
typedef struct ovl_shard {
    _Alignas(OVL_CACHE_LINE) ovl_cached_pairs unlinked;
    ovl_cached_pairs linked;
} ovl_shard;

enum {
    OVL_MOST_NEIGHBOURS = 14
};

// At least the proxies that meet one proxy's margin and are in its group's partners.
typedef struct ovl_neighbours {
    _Atomic uint32_t epoch; // it holds only if this is the broadphase's
    uint32_t count;         // OVL_NONE if there are too many
    uint32_t proxies[OVL_MOST_NEIGHBOURS];
} ovl_neighbours;

// A region that the pair cache does not cover, and the capsule around it.
typedef struct ovl_region {
    ovl_bounds bounds;
    ovl_quad rotation;
    float half_length, radius;
    bool is_long; // too long for a box to be a good query
} ovl_region;

// What a proxy needs of the search for the turns' candidates.
typedef enum ovl_search_need {
    OVL_HAS_NO_REGION,
    OVL_NEEDS_NOTHING,
    OVL_NEEDS_BLOCKERS,   // the pair cache covers its region, and nothing that it could touch is near so far
    OVL_NEEDS_ONE_TOUCH,  // likewise, but for its sole touch
    OVL_NEEDS_TOUCHES,    // likewise, but more is near
    OVL_NEEDS_ALL,        // the cache cannot tell
    OVL_NEEDS_TO_ANNOUNCE // and others count on the cache to know of it, so its search must tell them
} ovl_search_need;

struct ovl_broadphase {
    const ovl_scene *scene;
    ovl_forest forest;
    OVL_ARRAY(ovl_bounds) bounds;
    OVL_ARRAY(ovl_float_shape) shapes; // it has room for all, but is empty until any could be read
    OVL_ARRAY(uint8_t) roles;
    size_t tracked_count;
    ovl_tree trees[OVL_TREE_COUNT];
    ovl_indices reinserts[2]; // members of each that an update has yet to place
    float reinsert_share;     // of the escapes that could not be refitted, when that was last tried
    size_t blurred;           // bodies placed where floats blur them, since the space was fitted
    size_t blur_patience;     // grows when fitting does not help

    uint32_t now;      // the present batch, as a stamp
    ovl_indices stale; // proxies to relink in the next batch
    bool
        is_tiled; // the present batch finds its pairs in the tiles, and not by a query for each renewed proxy
    bool only_listing; // the present batch is small so far, and has not touched the pair cache
    size_t placed;     // bodies in the present batch
    size_t small_work; // bodies in small batches since the last large one
    OVL_ARRAY(ovl_batch_lists) lists;
    ovl_sorter renewed;  // of all workers, keyed by their places in the moving tree and then the resting one
    unsigned place_bits; // in those keys
    OVL_ARRAY(ovl_shard) shards;
    size_t shards_in_use, cached_pairs;
    float margin_bonus; // added to the usual share of margin: the more pairs there are to retest, the less

    ovl_tiles tiles;
    bool is_loading;
    bool has_lapsed; // the cache holds only links, though a search may since have restored a tree
    atomic_bool is_searched[2], is_restoring; // each tree has been, of late, and so is not lapsed
    uint32_t calm_batches,
        patience; // in a row that could have done without the moving tree, and those awaited

    OVL_ARRAY(ovl_neighbours) neighbours; // for the first so many proxies
    ovl_indices unannounced;              // proxies that an update has yet to tell their neighbours of
    uint32_t neighbour_epoch;
    bool keeps_neighbours;
    size_t immediate_moves; // since the last batch

    const ovl_turn_bodies *turn_bodies; // null but during turns
    OVL_ARRAY(ovl_region) regions;      // of those
    OVL_ARRAY(uint8_t) needs;           // an ovl_search_need for each proxy
    ovl_indices sole_touches;           // likewise
    ovl_indices displaced;              // the members of the region tree
    ovl_indices displaced_items;        // their places among the turns' bodies, or OVL_NONE
    ovl_forest region_forest;

    bool uses_shapes; // some body has been more than an unrotated box
    uint64_t queries, exact_tests;
    ovl_groups groups;
    ovl_float_space space;
};

static inline ovl_proxy *ovl_proxy_of(const ovl_broadphase *self, uint32_t component)
{
    OVL_ASSERT(component < self->forest.proxies.count);
    return &self->forest.proxies.items[component];
}

static inline uint8_t ovl_role_of(const ovl_proxy *proxy)
{
    return (uint8_t)(proxy->flags & OVL_PROXY_PRESENT
                         ? proxy->group | (proxy->flags & OVL_PROXY_MOVING ? OVL_ROLE_MOVING : 0) |
                               (proxy->flags & OVL_PROXY_TRACKED ? OVL_ROLE_TRACKED : 0)
                         : 0);
}

static inline ovl_float_bodies ovl_float_bodies_of(const ovl_broadphase *self)
{
    return (ovl_float_bodies){self->bounds.items, self->shapes.items};
}

// Pairs with a resting body may have been culled by its shape, so its margin does not cover it once it moves.
static inline bool ovl_margin_holds(const ovl_proxy *proxy, ovl_aabb box, bool may_be_culled)
{
    return ovl_aabb_contains(proxy->box, box) && (!may_be_culled || proxy->flags & OVL_PROXY_MOVING);
}

// A query for the proxies that may overlap one and meet `box`.
static inline ovl_tree_query ovl_partner_query(const ovl_broadphase *self, uint32_t proxy, unsigned group,
                                               ovl_aabb box)
{
    return ovl_make_query(box, self->groups.items[group].partners, proxy);
}

// ovl_tree_search, in each tree that has any of `groups`.
static inline bool ovl_search_trees(const ovl_broadphase *self, const ovl_tree_query *queries, size_t count,
                                    uint32_t groups, ovl_visits_sink *sink, void *context)
{
    for (int tree = 0; tree < OVL_TREE_COUNT; tree++)
        if (self->groups.occupied[tree] & groups &&
            !ovl_tree_search(&self->trees[tree], queries, count, sink, context))
            return false;
    return true;
}

// The tracked bodies' bounds, or else the margins of those that move.
static inline ovl_tile_source ovl_tile_source_of(const ovl_broadphase *self, bool of_bounds)
{
    ovl_tile_source source = {self->bounds.items,  self->roles.items, self->roles.count,
                              self->tracked_count, OVL_ROLE_TRACKED,  self->now | OVL_STAMP_RELINK};
    if (!of_bounds) {
        source.boxes = (const ovl_bounds *)self->forest.proxies.items;
        source.count = ovl_smaller(source.count, self->trees[OVL_MOVING_TREE].count);
        source.wanted |= OVL_ROLE_MOVING;
    }
    return source;
}

// The groups that any member of the moving tree may overlap.
static inline uint32_t ovl_partners_of_moving(const ovl_broadphase *self)
{
    uint32_t partners = 0;
    for (uint32_t moving = self->groups.occupied[OVL_MOVING_TREE]; moving; moving &= moving - 1)
        partners |= self->groups.items[ovl_trailing_zeros(moving)].partners;
    return partners;
}

// ---- lapse.c ----

// For a batch with no turns, before it has made any of its moves.
void ovl_consider_lapse(ovl_broadphase *self, const ovl_indices *due);

// For an update, before it places the resting tree's `reinserts`.
void ovl_consider_resting_lapse(ovl_broadphase *self);

// Restores the trees, and forgets the cache if it lacks the pairs that are not linked.
void ovl_end_lapse(ovl_broadphase *self);

// ---- restore.c ----

void ovl_restore_trees(ovl_broadphase *self);
void ovl_note_search(const ovl_broadphase *shared, unsigned tree);

// Call it before searching a tree outside a batch. Threads may do so at once.
static inline void ovl_will_search(const ovl_broadphase *self, unsigned tree)
{
    if (!atomic_load_explicit(&self->is_searched[tree], memory_order_acquire))
        ovl_note_search(self, tree);
}

// ---- proxies.c ----

// Has the next batch find a proxy's pairs again.
void ovl_mark_stale(ovl_broadphase *self, uint32_t index);

// Call it before any body could be more than an unrotated box.
void ovl_keep_shapes(ovl_broadphase *self);

// Moves a proxy from the resting tree to the moving one, where it is as yet unplaced.
void ovl_wake_proxy(ovl_broadphase *self, uint32_t index);

// Moves to the resting tree the proxies that have long been still, if they are more than `least`. The moving
// tree must then be rebuilt.
void ovl_rest_proxies(ovl_broadphase *self, size_t least);

// Where no margins are renewed, which is when blurring is noticed, a sample must stand in.
void ovl_sample_blurring(ovl_broadphase *self);

// Fits float space anew and measures every body in it, if enough have been blurred. Returns whether it did.
bool ovl_refit_float_space(ovl_broadphase *self);

// ---- batch.c ----

// For a batch that has only listed its bodies: takes them in, one by one if they are few.
void ovl_move_listed(ovl_broadphase *self);

// ---- candidates.c ----

void ovl_find_turn_candidates(ovl_broadphase *self);

// ---- batch_move.c ----

// Has the present batch read a proxy's links again, and query for it.
void ovl_list_to_relink(const ovl_broadphase *self, ovl_batch_lists *lists, uint32_t index);

// ---- pair_cache.c ----

// Drops every cached pair, and makes every stamp too old to have any.
void ovl_forget_pairs(ovl_broadphase *self);

// ---- neighbours.c ----

void ovl_forget_neighbours(ovl_broadphase *self);

// Null if the proxy has none that still holds.
static inline ovl_neighbours *ovl_neighbours_of(const ovl_broadphase *self, uint32_t proxy)
{
    if (proxy >= self->neighbours.count)
        return NULL;
    ovl_neighbours *list = &self->neighbours.items[proxy];
    return atomic_load_explicit(&list->epoch, memory_order_relaxed) == self->neighbour_epoch ? list : NULL;
}

// Forgets one proxy's. Workers may do so at once.
static inline void ovl_drop_neighbours(const ovl_broadphase *self, uint32_t proxy)
{
    if (proxy < self->neighbours.count)
        atomic_store_explicit(&self->neighbours.items[proxy].epoch, 0, memory_order_relaxed);
}

// Brings the neighbours up to date after a proxy has got a new margin or group, outside a batch.
void ovl_announce_proxy(ovl_broadphase *self, uint32_t proxy);
