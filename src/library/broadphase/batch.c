// A step's batch of moves: whether the pair cache is worth keeping, and what the new margins do to the trees.
#include "broadphase/state.h"

enum {
    MOVE_GRAIN = 512,
    LIST_GRAIN = 2048,
    REFIT_GRAIN = 64,
    LOOKAHEAD = 8,
    PAIRS_PER_LOOKUP = 256,       // asking for one body's overlaps costs about as much as retesting this many
    SMALL_BATCHES_PER_CACHE = 4,  // in units of the cache's own cost, after which it is taken to be disused
    MOVES_PER_IMMEDIATE_MOVE = 8, // past this, keeping the neighbours right costs a batch more than they save
    LOADED_SHARE = 16,
    THINNED_SHARE = 4
};

// A level that has been loaded one body at a time gets a better tree, which costs little beside the loading.
// So does one that has just lost much of what it was built with.
void ovl_broadphase_tidy(ovl_broadphase *self)
{
    ovl_tree *resting = &self->trees[OVL_RESTING_TREE];
    if (resting->count > resting->settled_count + resting->count / LOADED_SHARE ||
        resting->thinned.count * THINNED_SHARE > resting->count)
        ovl_tree_rebuild(resting);
    else if (resting->thinned.count > 0)
        ovl_tree_mend(resting);
    resting->settled_count = resting->count;
}

static void restart_stamps(ovl_broadphase *self)
{
    ovl_forget_pairs(self);
    for (size_t i = 0; i < self->bounds.count; i++)
        self->bounds.items[i].stamp = 0;
    self->now = OVL_FIRST_STAMP;
}

static bool clear_lists(ovl_broadphase *self)
{
    while (self->lists.count < self->forest.workers->threads && !ovl_failed(self->forest.memory))
        OVL_PUSH(self->forest.memory, self->lists, (ovl_batch_lists){.escapes = 0});
    for (size_t i = 0; i < self->lists.count; i++) {
        ovl_batch_lists *lists = &self->lists.items[i];
        lists->moved.count = lists->renewed.count = lists->woken.count = lists->reinserts.count = 0;
        lists->resting_renewed = false;
        lists->placed = lists->escapes = lists->blurred = lists->exact_tests = 0;
    }
    return !ovl_failed(self->forest.memory);
}

static bool is_small(const ovl_broadphase *self, size_t count)
{
    return count * PAIRS_PER_LOOKUP < self->cached_pairs;
}

// Keeping the cache costs in proportion to all that has moved lately. Dropping it costs a query for each body
// in this batch.
static bool is_cache_a_burden(const ovl_broadphase *self, size_t count)
{
    return is_small(self, count) || self->stale.count > 2 * count;
}

static unsigned count_place_bits(const ovl_broadphase *self)
{
    return ovl_bit_width(
        (self->trees[OVL_MOVING_TREE].nodes.count + self->trees[OVL_RESTING_TREE].nodes.count) * OVL_FAN);
}

static void start_stamping(ovl_broadphase *self, size_t count)
{
    if (!self->has_lapsed && is_cache_a_burden(self, count))
        ovl_forget_pairs(self);
    if (self->now > OVL_LAST_STAMP)
        restart_stamps(self);
    self->now += OVL_STAMP_BATCH;
    self->only_listing = false;
    self->place_bits = count_place_bits(self);
    self->small_work = 0;
    if (self->immediate_moves * MOVES_PER_IMMEDIATE_MOVE < count)
        ovl_forget_neighbours(self);
    self->immediate_moves = 0;
}

static void prefetch_cached_pairs(const ovl_cached_pairs *pairs)
{
    ovl_prefetch_scattered_bytes(pairs->items,
                                 ovl_smaller(pairs->count + OVL_RETEST_PADDING, pairs->capacity) *
                                     sizeof(ovl_cached_pair));
}

void ovl_broadphase_prefetch(const ovl_broadphase *self)
{
    ovl_prefetch_scattered_bytes(self, offsetof(ovl_broadphase, groups.items[1]));
    ovl_prefetch_scattered(&self->space.has_gaps);
    ovl_prefetch_scattered(&self->space.origin.z);
    const ovl_tree *moving = &self->trees[OVL_MOVING_TREE];
    const ovl_array *arrays[] = {
        &self->lists.raw,         &self->shards.raw,        &self->bounds.raw,  &self->forest.proxies.raw,
        &self->renewed.keyed.raw, &self->renewed.spare.raw, &moving->homes.raw, &moving->nodes.raw};
    for (size_t i = 0; i < sizeof arrays / sizeof(ovl_array *); i++)
        ovl_prefetch_array(arrays[i]);
    if (self->shards_in_use > 0 && self->lists.count > 0) {
        ovl_prefetch_array(&self->lists.items[0].renewed.raw);
        prefetch_cached_pairs(&self->shards.items[0].linked);
        prefetch_cached_pairs(&self->shards.items[0].unlinked);
    }
}

// One due component may bring thousands of descendants, so a batch that looks small is counted before it is
// judged.
void ovl_broadphase_begin_batch(ovl_broadphase *self, const ovl_indices *due, bool has_turns)
{
    if (!clear_lists(self))
        return;
    if (self->scene->rotations.count > 0)
        ovl_keep_shapes(self);
    if (has_turns)
        ovl_end_lapse(self);
    else
        ovl_consider_lapse(self, due);
    ovl_broadphase_tidy(self);
    self->only_listing = true;
    if (self->has_lapsed || !is_cache_a_burden(self, due->count))
        start_stamping(self, due->count);
}

static void renew_stale_range(void *context, ovl_range range)
{
    ovl_broadphase *self = context;
    for (size_t i = range.begin; i < range.end; i++) {
        uint32_t index = self->stale.items[i], *stamp = &self->bounds.items[index].stamp;
        ovl_proxy *proxy = ovl_proxy_of(self, index);
        proxy->flags &= (uint8_t)~OVL_PROXY_STALE;
        if (proxy->flags & OVL_PROXY_TRACKED && *stamp <= self->now)
            ovl_list_to_relink(self, &self->lists.items[range.worker], index);
        *stamp = self->now | OVL_STAMP_RELINK;
    }
}

static size_t count_renewed(const ovl_broadphase *self)
{
    size_t count = 0;
    for (size_t i = 0; i < self->lists.count; i++)
        count += self->lists.items[i].renewed.count;
    return count;
}

// Leaves lie along the curve, so in the order of places, refits and queries share their nodes.
static bool sort_renewed(ovl_broadphase *self)
{
    ovl_workers *workers = self->forest.workers;
    size_t count = count_renewed(self);
    if (ovl_failed(self->forest.memory) ||
        !ovl_sorter_reset(self->forest.memory, workers, &self->renewed, count))
        return false;
    self->renewed.keyed.count = 0;
    for (size_t i = 0; i < self->lists.count; i++)
        OVL_APPEND(self->forest.memory, self->renewed.keyed, self->lists.items[i].renewed.items,
                   self->lists.items[i].renewed.count);
    if (!self->is_tiled)
        ovl_sort(workers, &self->renewed, 0, count, self->place_bits);
    return true;
}

// A leaf's home names its parent, so it is fetched further ahead.
static inline void prefetch_refit(const ovl_tree *tree, const uint64_t *next)
{
    uint64_t far = next[2 * (size_t)LOOKAHEAD];
    uint32_t far_leaf = ovl_key_of(far) / OVL_FAN, near_leaf = ovl_key_of(next[LOOKAHEAD]) / OVL_FAN;
    if (far_leaf >= tree->nodes.count)
        return;
    ovl_prefetch_scattered(&tree->forest->proxies.items[ovl_value_of(far) & OVL_RENEWED_PROXY]);
    ovl_prefetch_scattered(&tree->homes.items[far_leaf]);
    ovl_prefetch_node(&tree->nodes.items[far_leaf]);
    uint32_t above = tree->homes.items[near_leaf].place;
    if (above != OVL_UNPLACED)
        ovl_prefetch_node(&tree->nodes.items[above / OVL_FAN]);
}

static void refit_range(void *context, ovl_range range)
{
    ovl_broadphase *self = context;
    ovl_tree *tree = &self->trees[OVL_MOVING_TREE];
    const uint64_t *renewed = self->renewed.keyed.items;
    for (size_t i = range.begin; i < range.end; i++) {
        if (i + 2 * (size_t)LOOKAHEAD < range.end)
            prefetch_refit(tree, renewed + i);
        uint32_t index = ovl_value_of(renewed[i]) & OVL_RENEWED_PROXY;
        if (ovl_proxy_of(self, index)->flags & OVL_PROXY_MOVING && !ovl_tree_refit(tree, index))
            OVL_PUSH(self->forest.memory, self->lists.items[range.worker].reinserts, index);
    }
}

// With tiles, no others need to be listed. Returns how many of those that were are surely in the moving tree.
static size_t keep_those_that_relink(ovl_broadphase *self)
{
    size_t surely_moving = 0; // one without events may be listed though it rests
    for (size_t i = 0; i < self->lists.count; i++) {
        ovl_keyed_items *renewed = &self->lists.items[i].renewed;
        size_t kept = 0;
        for (size_t at = 0; at < renewed->count; at++) {
            surely_moving += !(renewed->items[at] & OVL_RENEWED_UNTRACKED);
            if (renewed->items[at] & OVL_RENEWED_RELINKS)
                renewed->items[kept++] = renewed->items[at];
        }
        renewed->count = kept;
    }
    return surely_moving;
}

// The tiles will find the pairs of every margin in the moving tree.
static void renew_moving_tree(ovl_broadphase *self)
{
    const ovl_tree *tree = &self->trees[OVL_MOVING_TREE];
    size_t surely_moving = keep_those_that_relink(self);
    for (uint32_t index = ovl_next_member(tree, 0); surely_moving < tree->count && index != OVL_NONE;
         index = ovl_next_member(tree, index + 1)) {
        uint32_t *stamp = &self->bounds.items[index].stamp;
        bool forgotten = *stamp < ovl_oldest_cached_stamp(self->now);
        if (*stamp <= self->now)
            *stamp = self->now | (forgotten ? OVL_STAMP_RELINK : OVL_STAMP_REQUERY);
        if (forgotten)
            ovl_list_to_relink(self, &self->lists.items[0], index);
    }
    ovl_forget_neighbours(self);
}

// A tree that has to be built again might as well lose the proxies that have stopped.
static void rebuild_moving_tree(ovl_broadphase *self)
{
    ovl_tree *tree = &self->trees[OVL_MOVING_TREE];
    // Each that goes into a much larger tree misses the cache, so there they go in smaller lots.
    size_t least = tree->count / (self->trees[OVL_RESTING_TREE].count > 16 * tree->count ? 16 : 4);
    if (self->placed + least < tree->count)
        ovl_rest_proxies(self, least);
    ovl_tree_rebuild(tree);
}

static void refit_renewed(ovl_broadphase *self, size_t escapes, size_t woken)
{
    ovl_tree *tree = &self->trees[OVL_MOVING_TREE];
    ovl_for_ranges(self->forest.workers, self->renewed.keyed.count, REFIT_GRAIN, refit_range, self);
    ovl_indices *reinserts = &self->lists.items[0].reinserts;
    for (size_t i = 1; i < self->lists.count; i++)
        OVL_APPEND(self->forest.memory, *reinserts, self->lists.items[i].reinserts.items,
                   self->lists.items[i].reinserts.count);
    self->reinsert_share = (float)(reinserts->count - ovl_smaller(woken, reinserts->count)) / (float)escapes;
    if (ovl_tree_is_due(tree, reinserts->count, escapes))
        rebuild_moving_tree(self);
    else
        ovl_tree_insert(tree, reinserts->items, reinserts->count, escapes);
}

// Tiles find the pairs of bodies that have not moved as well. That is dear if one is a zone over a whole
// level.
static bool has_idle_zones(const ovl_broadphase *self)
{
    const ovl_tree *tree = &self->trees[OVL_MOVING_TREE];
    size_t links = 0, allowed = 2 * tree->count;
    if (self->scene->counts.links <= allowed || count_renewed(self) >= tree->count)
        return false;
    for (uint32_t index = ovl_next_member(tree, 0); index != OVL_NONE;
         index = ovl_next_member(tree, index + 1))
        if (self->bounds.items[index].stamp < self->now && self->scene->lists.items[index].is_indexed)
            links += self->scene->lists.items[index].count;
    return links > allowed;
}

// Margins that all ignore each other need none.
static bool lay_tiles(ovl_broadphase *self)
{
    if (!self->has_lapsed && !(ovl_partners_of_moving(self) & self->groups.occupied[OVL_MOVING_TREE]))
        return true;
    ovl_tile_source source = ovl_tile_source_of(self, self->has_lapsed);
    if (!ovl_lay_tiles(&self->tiles.grid, &source, self->forest.workers))
        return false;
    ovl_fill_tiles(&self->tiles, &source, &self->forest.kernel, self->forest.workers);
    return true;
}

static void edit_moving_tree(ovl_broadphase *self, size_t escapes, size_t woken)
{
    const float forgetting = 0.875F; // so that refitting is tried again
    ovl_tree *tree = &self->trees[OVL_MOVING_TREE];
    bool mostly_renewed = 3 * count_renewed(self) > 2 * tree->count + OVL_QUERY_BATCH;
    size_t likely_reinserts = woken + (size_t)(self->reinsert_share * (float)escapes);
    bool rebuilds = escapes > 0 ? mostly_renewed || 2 * escapes > tree->count + OVL_QUERY_BATCH ||
                                      ovl_tree_is_due(tree, likely_reinserts, escapes)
                                : mostly_renewed && tree->wear > 0;
    if (rebuilds) {
        self->reinsert_share = self->reinsert_share > 1e-3F ? self->reinsert_share * forgetting : 0;
        rebuild_moving_tree(self);
    }

    bool resting_renewed = false;
    for (size_t i = 0; i < self->lists.count; i++)
        resting_renewed |= self->lists.items[i].resting_renewed;
    self->is_tiled = mostly_renewed && !resting_renewed && !has_idle_zones(self) && lay_tiles(self);
    if (self->is_tiled)
        renew_moving_tree(self);
    if (sort_renewed(self) && !rebuilds && escapes > 0)
        refit_renewed(self, escapes, woken);
}

// After the cache has been forgotten, every body of the batch, whose stamp was `now`, starts afresh.
static void renew_all(ovl_broadphase *self, uint32_t now)
{
    self->place_bits = count_place_bits(self);
    clear_lists(self);
    for (uint32_t index = 0; index < self->bounds.count; index++) {
        uint32_t *stamp = &self->bounds.items[index].stamp;
        if (*stamp < now)
            continue;
        *stamp = self->now | OVL_STAMP_RELINK;
        ovl_list_to_relink(self, &self->lists.items[0], index);
    }
}

static void move_listed_range(void *context, ovl_range range)
{
    ovl_broadphase *self = context;
    ovl_broadphase_move(self, range.worker, self->lists.items[0].moved.items + range.begin,
                        range.end - range.begin);
}

// A small batch leaves the cache alone, unless there have been so many that the cache seems to be disused.
void ovl_move_listed(ovl_broadphase *self)
{
    ovl_indices *moved = &self->lists.items[0].moved;
    for (size_t i = 1; i < self->lists.count; i++) {
        OVL_APPEND(self->forest.memory, *moved, self->lists.items[i].moved.items,
                   self->lists.items[i].moved.count);
        self->lists.items[i].moved.count = 0;
    }
    self->small_work += moved->count;
    if (is_small(self, moved->count) && is_small(self, self->small_work / SMALL_BATCHES_PER_CACHE)) {
        ovl_broadphase_update(self, moved->items, moved->count, false);
        return;
    }
    start_stamping(self, moved->count);
    ovl_for_ranges(self->forest.workers, moved->count, MOVE_GRAIN, move_listed_range, self);
}

void ovl_broadphase_end_batch(ovl_broadphase *self)
{
    if (self->only_listing)
        ovl_move_listed(self);
    if (self->only_listing)
        return;
    ovl_for_ranges(self->forest.workers, self->stale.count, LIST_GRAIN, renew_stale_range, self);
    self->stale.count = 0;

    size_t escapes = 0, woken = 0;
    self->placed = 0;
    for (size_t i = 0; i < self->lists.count; i++) {
        const ovl_batch_lists *lists = &self->lists.items[i];
        for (size_t at = 0; at < lists->woken.count; at++)
            ovl_wake_proxy(self, lists->woken.items[at]);
        woken += lists->woken.count;
        self->uses_shapes |= lists->uses_shapes;
        self->placed += lists->placed;
        escapes += lists->escapes;
        self->blurred += lists->blurred;
    }
    uint32_t now = self->now;
    if (self->has_lapsed)
        ovl_sample_blurring(self);
    if (!ovl_refit_float_space(self) && woken > 0)
        for (int tree = 0; tree <= self->has_lapsed; tree++)
            ovl_tree_insert(&self->trees[tree], NULL, 0, 0);
    if (self->has_lapsed && !lay_tiles(self))
        ovl_end_lapse(self);
    if (self->now != now) {
        renew_all(self, now);
        escapes = 0;
    }
    if (self->has_lapsed) {
        self->is_tiled = true;
        keep_those_that_relink(self);
        sort_renewed(self);
    } else {
        edit_moving_tree(self, escapes, woken);
    }
}
