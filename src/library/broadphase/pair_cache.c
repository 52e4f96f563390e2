// The pair cache: each shard retests the pairs that it has, and finds those of its share of the renewed
// proxies.
//
// Slots have no spatial order, so a pair's bounds are two cache misses unless its neighbours were tested just
// before. The renewed proxies are shared out in the order of the tree, so each shard keeps to one region.
#include "broadphase/cull.h"
#include "broadphase/pair_tests.h"
#include "scene/links.h"

enum {
    PROXIES_PER_SHARD = 512,
    SHARDS_PER_THREAD = 16,
    MOST_SHARDS = 256,
    TILES_PER_SHARD = 4,
    PAIR_GRAIN = 2048,
    PAIRS_PER_QUERY = 32, // a query costs about as much as retesting this many
    PAIRS_TESTED_TOGETHER = 512
};

void ovl_forget_pairs(ovl_broadphase *self)
{
    for (size_t i = 0; i < self->shards_in_use; i++)
        self->shards.items[i].linked.count = self->shards.items[i].unlinked.count = 0;
    for (size_t i = 0; i < self->stale.count; i++)
        ovl_proxy_of(self, self->stale.items[i])->flags &= (uint8_t)~OVL_PROXY_STALE;
    self->shards_in_use = self->cached_pairs = self->stale.count = self->small_work = 0;
    self->now += (OVL_RESTING_BATCHES + 1) * OVL_STAMP_BATCH;
}

// When both sides look for a pair, each finds it, and the lower slot keeps it. `looking` is the least stamp
// of a side that does.
static inline bool keeps_pair(const ovl_bounds *bounds, ovl_cached_pair pair, uint32_t looking)
{
    return (pair.second > pair.first) | (ovl_bounds_at(bounds, pair.second)->stamp < looking);
}

// A shard's share of the queries or tiles, which is none for one past the last of `all`.
typedef struct share {
    size_t index, all;
} share;

static ovl_range part_of(size_t count, share own)
{
    return (ovl_range){0, count * ovl_smaller(own.index, own.all) / own.all,
                       count * ovl_smaller(own.index + 1, own.all) / own.all};
}

// A shard's queries, on their way to being tested.
typedef struct finder {
    ovl_pair_tester tester;
    ovl_tree_query queries[OVL_QUERY_BATCH];
    ovl_query_shapes margins;
    size_t first_untested; // of the unlinked pairs
} finder;

static void test_candidates(finder *self)
{
    const ovl_broadphase *broadphase = self->tester.broadphase;
    const ovl_bounds *bounds = broadphase->bounds.items;
    ovl_cached_pairs *list = &self->tester.shard->unlinked;
    if (self->first_untested == list->count || !ovl_pad_pairs(broadphase->forest.memory, list))
        return;
    ovl_cached_pair *end = list->items + list->count,
                    *kept = broadphase->is_tiled ? end : list->items + self->first_untested;
    for (const ovl_cached_pair *at = kept; at < end; at++) {
        ovl_prefetch_pairs(bounds, at, 1);
        ovl_cached_pair pair = *kept = *at;
        kept += keeps_pair(bounds, pair, broadphase->now | OVL_STAMP_REQUERY);
    }
    list->count = (size_t)(kept - list->items);
    ovl_test_pairs(&self->tester, OVL_FROM_QUERY, self->first_untested);
    self->first_untested = list->count;
}

// Returns whether to go on.
static bool test_if_enough(finder *self)
{
    if (self->tester.shard->unlinked.count >= self->first_untested + PAIRS_TESTED_TOGETHER)
        test_candidates(self);
    return !ovl_is_stopped(&self->tester);
}

static bool add_candidates(void *context, const uint32_t *visits, size_t count)
{
    finder *self = context;
    const ovl_broadphase *broadphase = self->tester.broadphase;
    ovl_cached_pairs *list = &self->tester.shard->unlinked;
    if (count == 0)
        return true;
    if (!OVL_RESERVE_MORE(broadphase->forest.memory, *list, count))
        return false;
    ovl_cached_pair *out = list->items + list->count;
    for (size_t i = 0; i < count; i++) {
        ovl_cached_pair pair =
            ovl_pair_of_proxies(self->queries[ovl_visit_query(visits[i])].asker, ovl_visit_target(visits[i]));
        *out = pair;
        out += pair.first != pair.second;
    }
    list->count = (size_t)(out - list->items);

    // Whatever a new margin meets has a new neighbour.
    for (size_t i = 0; broadphase->keeps_neighbours && i < count; i++)
        ovl_drop_neighbours(broadphase, ovl_visit_target(visits[i]));
    return test_if_enough(self);
}

static bool add_unculled(void *context, const uint32_t *visits, size_t count)
{
    finder *self = context;
    return ovl_cull_visits(self->tester.broadphase, self->queries, &self->margins, visits, count,
                           add_candidates, self);
}

// A turned wall fills little of its bounds. While it rests, only the margins that meet the wall itself
// matter.
static void search_resting_tree(finder *self, size_t count, uint32_t groups)
{
    const ovl_broadphase *broadphase = self->tester.broadphase;
    if (!(groups & broadphase->groups.occupied[OVL_RESTING_TREE]))
        return;
    bool culls = broadphase->uses_shapes && !broadphase->is_tiled && !broadphase->keeps_neighbours;
    for (size_t i = 0; culls && i < count; i++) {
        ovl_aabb box =
            ovl_bare((ovl_aabb){ovl_load_quad(self->queries[i].low), ovl_load_quad(self->queries[i].high)});
        self->margins.shapes[i] = (ovl_float_shape){{0, 0, 0, 1}, (box.high - box.low) * 0.5F};
        box.high[3] = !broadphase->space.has_gaps || ovl_is_clear_of_gaps(&broadphase->space, box)
                          ? OVL_SHAPE_DECIDES
                          : OVL_IN_GAP;
        self->margins.bounds[i].box = box;
    }
    ovl_tree_search(&broadphase->trees[OVL_RESTING_TREE], self->queries, count,
                    culls ? add_unculled : add_candidates, self);
}

// The box is read from the leaf, which the query is about to need in any case, if the key still leads there.
static ovl_tree_query query_for(const ovl_broadphase *broadphase, uint32_t index, uint32_t place)
{
    const ovl_tree *moving = &broadphase->trees[OVL_MOVING_TREE];
    if (place / OVL_FAN < moving->built_leaves) {
        const ovl_tree_node *leaf = &moving->nodes.items[place / OVL_FAN];
        uint32_t child = place % OVL_FAN;
        if (leaf->children[child] == index)
            return ovl_partner_query(broadphase, index, ovl_trailing_zeros(leaf->groups[child]),
                                     ovl_child_box(leaf, child));
    }
    const ovl_proxy *proxy = ovl_proxy_of(broadphase, index);
    return ovl_partner_query(broadphase, index, proxy->group, proxy->box);
}

static void prefetch_leaves(const ovl_broadphase *broadphase, const uint64_t *renewed, size_t count)
{
    const ovl_tree *moving = &broadphase->trees[OVL_MOVING_TREE];
    for (size_t i = 0; i < count; i++) {
        uint32_t leaf = ovl_key_of(renewed[i]) / OVL_FAN;
        if (leaf < moving->built_leaves)
            ovl_prefetch_node(&moving->nodes.items[leaf]);
        else
            ovl_prefetch_scattered(ovl_proxy_of(broadphase, ovl_value_of(renewed[i]) & OVL_RENEWED_PROXY));
    }
}

static void find_candidates(finder *self, const uint64_t *renewed, size_t count)
{
    const ovl_broadphase *broadphase = self->tester.broadphase;
    for (size_t at = 0; at < count && !ovl_is_stopped(&self->tester);) {
        size_t batch = 0;
        prefetch_leaves(broadphase, renewed + at, ovl_smaller(count - at, OVL_QUERY_BATCH));
        uint32_t groups = 0;
        for (; at < count && batch < OVL_QUERY_BATCH; at++) {
            uint32_t entry = ovl_value_of(renewed[at]);
            if (entry & OVL_RENEWED_UNTRACKED)
                continue;
            if (broadphase->keeps_neighbours)
                ovl_drop_neighbours(broadphase, entry & OVL_RENEWED_PROXY);
            self->queries[batch] = query_for(broadphase, entry & OVL_RENEWED_PROXY, ovl_key_of(renewed[at]));
            groups |= self->queries[batch++].groups;
        }
        if (groups & broadphase->groups.occupied[OVL_MOVING_TREE])
            ovl_tree_search(&broadphase->trees[OVL_MOVING_TREE], self->queries, batch, add_candidates, self);
        search_resting_tree(self, batch, groups);
    }
    test_candidates(self);
}

static bool add_pairs(void *context, const ovl_matching *found)
{
    finder *self = context;
    ovl_cached_pairs *list = &self->tester.shard->unlinked;
    if (!OVL_RESERVE_MORE(self->tester.broadphase->forest.memory, *list, found->pair_count))
        return false;
    for (size_t i = 0; i < found->pair_count; i++)
        list->items[list->count + i] =
            (ovl_cached_pair){found->lowers[i] & ~(uint32_t)OVL_FILED_FLAGS, found->uppers[i]};
    list->count += found->pair_count;
    return test_if_enough(self);
}

static void search_resting_tree_for_leaves(finder *self, uint32_t leaf, uint32_t end)
{
    const ovl_broadphase *broadphase = self->tester.broadphase;
    while (leaf < end && !ovl_is_stopped(&self->tester)) {
        uint32_t count = 0, groups = 0;
        for (; leaf < end && count + OVL_FAN <= OVL_QUERY_BATCH; leaf++) {
            const ovl_tree_node *node = &broadphase->trees[OVL_MOVING_TREE].nodes.items[leaf];
            for (uint32_t child = 0; child < OVL_FAN && node->groups[child]; child++) {
                self->queries[count] =
                    ovl_partner_query(broadphase, node->children[child],
                                      ovl_trailing_zeros(node->groups[child]), ovl_child_box(node, child));
                groups |= self->queries[count++].groups;
            }
        }
        search_resting_tree(self, count, groups);
    }
}

// Tiles of margins leave out the resting tree. None of that is renewed, so no pair is found twice.
static void match_margins(finder *self, const ovl_tile_partners *partners, share own)
{
    const ovl_broadphase *broadphase = self->tester.broadphase;
    ovl_range tiles = part_of(broadphase->tiles.grid.count, own),
              leaves = part_of(broadphase->trees[OVL_MOVING_TREE].built_leaves, own);
    uint32_t wanted = ovl_partners_of_moving(broadphase);
    if (wanted & broadphase->groups.occupied[OVL_MOVING_TREE])
        ovl_match_tiles(&broadphase->tiles, tiles.begin, tiles.end,
                        &(ovl_tile_matcher){&broadphase->forest.kernel, broadphase->forest.memory,
                                            self->tester.worker, partners, add_pairs, self});
    if (wanted & broadphase->groups.occupied[OVL_RESTING_TREE])
        search_resting_tree_for_leaves(self, (uint32_t)leaves.begin, (uint32_t)leaves.end);
    test_candidates(self);
}

static inline bool relinks(uint64_t renewed)
{
    return (ovl_value_of(renewed) & (OVL_RENEWED_RELINKS | OVL_RENEWED_UNTRACKED)) == OVL_RENEWED_RELINKS;
}

// A linked pair is cached wherever its sides now are, so that its end is found.
static void cache_links(const ovl_pair_tester *self, const uint64_t *renewed, size_t count)
{
    const ovl_broadphase *broadphase = self->broadphase;
    const ovl_scene *scene = broadphase->scene;
    ovl_cached_pairs *linked = &self->shard->linked;
    size_t first = linked->count, relinking = 0;
    for (size_t i = 0; i < count; i++) {
        if (relinks(renewed[i])) {
            ovl_prefetch_scattered(&scene->lists.items[ovl_value_of(renewed[i]) & OVL_RENEWED_PROXY]);
            relinking++;
        }
    }
    for (size_t i = 0; relinking > 0 && i < count; i++) {
        uint32_t index = ovl_value_of(renewed[i]) & OVL_RENEWED_PROXY;
        const ovl_overlap_list *list = &scene->lists.items[index];
        if (!relinks(renewed[i]) || !OVL_RESERVE_MORE(scene->memory, *linked, list->count))
            continue;
        const uint32_t *others = ovl_list_items(scene, list);
        for (uint32_t at = 0; at < list->count; at++) {
            ovl_cached_pair pair = linked->items[linked->count] = ovl_pair_of_proxies(index, others[at]);
            linked->count += keeps_pair(broadphase->bounds.items, pair, broadphase->now | OVL_STAMP_RELINK);
        }
    }
    ovl_test_pairs(self, OVL_FROM_LIST, first);
}

typedef struct finding {
    ovl_pair_tester tester; // but for what is each task's own
    size_t querying_shards;
    ovl_tile_partners partners;
} finding;

// Pairs that end are added to the unlinked ones before those are tested, which drops any that a query will
// find.
static void find_by_margins(const finding *job, const ovl_pair_tester *tester, share own,
                            const uint64_t *renewed, size_t count)
{
    ovl_test_pairs(tester, OVL_CACHED_LINKED, 0);
    ovl_test_pairs(tester, OVL_CACHED_UNLINKED, 0);
    finder self;
    self.tester = *tester;
    self.first_untested = tester->shard->unlinked.count;
    cache_links(tester, renewed, count);
    if (tester->broadphase->is_tiled)
        match_margins(&self, &job->partners, own);
    else
        find_candidates(&self, renewed, count);
}

// No unlinked pair is kept, so the worker lends the shard its room for them.
static void find_by_bounds(const finding *job, const ovl_pair_tester *tester, share own,
                           const uint64_t *renewed, size_t count)
{
    const ovl_broadphase *broadphase = tester->broadphase;
    ovl_cached_pairs *unlinked = &tester->shard->unlinked,
                     *room = &broadphase->lists.items[tester->worker].unlinked;
    unlinked->count = room->count = 0;
    ovl_array_swap(&unlinked->raw, &room->raw);
    ovl_range tiles = part_of(broadphase->tiles.grid.count, own);
    ovl_recall_links(tester, &job->partners, tiles.begin, tiles.end);
    size_t kept = tester->shard->linked.count;
    cache_links(tester, renewed, count);
    tester->shard->linked.count = kept;
    ovl_array_swap(&unlinked->raw, &room->raw);
}

static void find_in_shard(void *context, ovl_range task)
{
    const finding *job = context;
    const ovl_broadphase *broadphase = job->tester.broadphase;
    ovl_unreported unreported;
    memset(unreported.counts, 0, sizeof unreported.counts);
    ovl_pair_tester tester = job->tester;
    tester.unreported = &unreported;
    tester.shard = &broadphase->shards.items[task.begin];
    tester.worker = task.worker;
    share own = {task.begin, job->querying_shards};
    ovl_range listed = part_of(broadphase->renewed.keyed.count, own);
    const uint64_t none = 0, *renewed = listed.end > listed.begin
                                            ? broadphase->renewed.keyed.items + listed.begin
                                            : &none;
    (broadphase->has_lapsed ? find_by_bounds : find_by_margins)(job, &tester, own, renewed,
                                                                listed.end - listed.begin);
    for (ovl_change_list list = 0; list < OVL_CHANGE_LISTS; list++)
        ovl_report_changes(&tester, list);
}

static size_t count_queries(const ovl_broadphase *self)
{
    return self->is_tiled ? ovl_tile_source_of(self, self->has_lapsed).count : self->renewed.keyed.count;
}

// Larger shards are quicker, and more of them share out better. Their number is a power of two, so that the
// regions seldom change as the world does.
static size_t count_querying_shards(const ovl_broadphase *self)
{
    if (self->has_lapsed)
        return (self->tiles.grid.count + TILES_PER_SHARD - 1) / TILES_PER_SHARD;
    size_t size = self->placed > count_queries(self) ? self->placed : count_queries(self);
    size_t shards = size / ovl_grain(self->forest.workers, PROXIES_PER_SHARD);
    size_t enough = shards / 4 + (size_t)SHARDS_PER_THREAD * (self->forest.workers->threads - 1);
    return ovl_smaller((size_t)1 << ovl_bit_width(ovl_smaller(shards, enough) / 2), MOST_SHARDS);
}

static void tally(ovl_broadphase *self)
{
    size_t in_use = 0;
    self->cached_pairs = 0;
    for (size_t i = 0; i < self->shards_in_use; i++) {
        size_t count = self->shards.items[i].linked.count + self->shards.items[i].unlinked.count;
        self->cached_pairs += count;
        in_use = count > 0 ? i + 1 : in_use;
    }
    self->shards_in_use = in_use;
    float moving = (float)self->placed + 1;
    self->margin_bonus = moving / (moving + 0.25F * (float)self->cached_pairs) - 0.35F;
    self->queries += count_queries(self);
    for (size_t i = 0; i < self->lists.count; i++)
        self->exact_tests += self->lists.items[i].exact_tests;
}

void ovl_broadphase_skip_changes(ovl_broadphase *self)
{
    ovl_forget_pairs(self);
    ovl_forget_neighbours(self);
}

bool ovl_broadphase_find_changes(ovl_broadphase *self, ovl_pair_sink *sink, void *context)
{
    if (self->only_listing)
        return false;
    ovl_memory *memory = self->forest.memory;
    atomic_bool stopped = false;
    finding job = {{self, NULL, 0, sink, context, NULL, &stopped},
                   count_querying_shards(self),
                   {self->groups.count, {0}}};
    for (uint32_t group = 0; group < self->groups.count; group++)
        job.partners.of_group[group] = self->groups.items[group].partners;
    while (self->shards.count < job.querying_shards && !ovl_failed(memory))
        OVL_PUSH(memory, self->shards, (ovl_shard){.linked = {.count = 0}});
    if (ovl_failed(memory))
        return true;
    self->shards_in_use =
        self->shards_in_use > job.querying_shards ? self->shards_in_use : job.querying_shards;

    size_t work = self->cached_pairs + PAIRS_PER_QUERY * count_queries(self);
    ovl_for_tasks(self->forest.workers, self->shards_in_use,
                  ovl_worth_splitting(self->forest.workers, work, PAIR_GRAIN), find_in_shard, &job);
    tally(self);
    if (self->is_loading) {
        ovl_free_tiles(&self->tiles, memory);
        ovl_sorter_free(memory, &self->renewed);
    }
    if (stopped)
        ovl_broadphase_skip_changes(self);
    return !stopped;
}
