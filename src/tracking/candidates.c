// The parallel queries of a step: retesting cached pairs, and finding those of refreshed components.
#include "tracking/plan.h"

enum {
    PAIR_GRAIN = 2048,
    PAIRS_PER_QUERY = 32, // a query costs about as much as retesting this many
    SLICE = 1024,
    LOOKAHEAD = 8,
    RUNS_PER_LANE = 8 // so that no lane is left with all the large or crowded components
};

typedef struct finder {
    ovl_plan *plan;
    const ovl_scene *scene;
    const ovl_links *links;
    ovl_lane *lane;
    uint32_t asking[OVL_QUERY_BATCH];
} finder;

// The due component whose update reaches a visited one first.
static inline uint32_t lead_of(const ovl_scene *scene, uint32_t component)
{
    bool rigged = scene->rigs.count > 0 && ovl_has(scene, component, OVL_RIGGED);
    return rigged ? ovl_rig_of(scene, component)->lead : component;
}

// The side that the merge reaches first makes the change. Under one lead, that is left to the merge.
static inline void plan_change(const finder *self, const uint32_t sides[2], bool begin)
{
    const ovl_scene *scene = self->scene;
    uint32_t leads[2], turns[2];
    for (int side = 0; side < 2; side++) {
        leads[side] = lead_of(scene, sides[side]);
        turns[side] = scene->orders.items[leads[side]] |
                      ((uint32_t)ovl_was_visited(&scene->broadphase, sides[side]) - 1);
    }
    size_t first = turns[1] < turns[0];
    OVL_PUSH(scene->memory, self->lane->changes,
             (ovl_change){.lead = leads[first], sides[first], sides[!first], begin, 0});
    if (turns[0] == turns[1])
        OVL_PUSH(scene->memory, self->lane->changes,
                 (ovl_change){.lead = leads[1], sides[1], sides[0], begin, 0});
}

static inline void resolve(const finder *self, ovl_pair *pair)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    uint32_t a = ovl_pair_first(*pair), b = ovl_pair_second(*pair), linked = ovl_pair_state(*pair);
    if (!(ovl_was_visited(broadphase, a) | ovl_was_visited(broadphase, b)))
        return;
    if (!ovl_bounds_agree(&broadphase->bounds.items[a], &broadphase->bounds.items[b], !linked)) {
        self->lane->exact_tests++;
        if (ovl_test_exactly(self->scene, a, b) == linked)
            return;
    }
    pair->second ^= 1;
    plan_change(self, (uint32_t[]){a, b}, !linked);
}

// Retests the lane's pairs from `first` on, keeping those that the stamps of `retest` allow.
static void retest_from(const finder *self, size_t first, ovl_retest retest)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    const uint32_t *orders = self->scene->orders.items;
    ovl_lane *lane = self->lane;
    if (!OVL_RESERVE_MORE(self->scene->memory, lane->pairs, OVL_RETEST_LOOKAHEAD))
        return;
    ovl_pair *pairs = lane->pairs.items;
    memset(pairs + lane->pairs.count, 0, OVL_RETEST_LOOKAHEAD * sizeof *pairs);

    uint32_t doubted[SLICE + OVL_FAN];
    retest.bounds = broadphase->bounds.items;
    retest.kept = pairs + first;
    retest.doubted = doubted;
    for (size_t at = first; at < lane->pairs.count; at += SLICE) {
        retest.kept_count = retest.doubted_count = 0;
        broadphase->tree.kernel.retest(&retest, pairs + at, ovl_smaller(SLICE, lane->pairs.count - at));
        for (size_t i = 0; i < retest.doubted_count; i++) {
            ovl_prefetch(&orders[ovl_pair_first(retest.kept[doubted[i]])]);
            ovl_prefetch(&orders[ovl_pair_second(retest.kept[doubted[i]])]);
        }
        for (size_t i = 0; i < retest.doubted_count; i++)
            resolve(self, &retest.kept[doubted[i]]);
        retest.kept += retest.kept_count;
    }
    lane->pairs.count = (size_t)(retest.kept - pairs);
}

// When both sides look for a pair, each finds it, and the lower slot keeps it.
static inline bool keeps_pair(const ovl_broadphase *broadphase, ovl_pair pair, uint32_t how)
{
    return (ovl_pair_second(pair) > ovl_pair_first(pair)) |
           !ovl_was_at_least(broadphase, ovl_pair_second(pair), how);
}

static void add_candidates(void *context, const uint32_t *visits, size_t count)
{
    const finder *self = context;
    const ovl_bounds *bounds = self->scene->broadphase.bounds.items;
    ovl_lane *lane = self->lane;
    if (!OVL_RESERVE_MORE(self->scene->memory, lane->pairs, count))
        return;
    ovl_pair *pairs = lane->pairs.items + lane->pairs.count;
    size_t others = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t asker = self->asking[ovl_visit_query(visits[i])], other = ovl_visit_target(visits[i]);
        pairs[others] = ovl_make_pair(asker, other, false);
        others += other != asker;
    }
    for (size_t i = 0; i < others; i++)
        ovl_prefetch(ovl_bounds_at(bounds, pairs[i].second));
    lane->pairs.count += others;
}

// Of the candidates from `first` on, keeps those that are this side's, may overlap and are not
// linked: linked pairs are cached already. Each pass fetches what the next one reads.
static void sift_candidates(const finder *self, size_t first)
{
    const ovl_scene *scene = self->scene;
    ovl_pair *pairs = self->lane->pairs.items;
    size_t end = self->lane->pairs.count, kept = first;
    for (size_t i = first; i < end; i++) {
        pairs[kept] = pairs[i];
        kept += keeps_pair(&scene->broadphase, pairs[i], OVL_STAMP_REFRESHED);
    }
    end = kept;
    kept = first;
    for (size_t i = first; i < end; i++) {
        ovl_prefetch(&scene->pairings.items[ovl_pair_first(pairs[i])]);
        ovl_prefetch(&scene->pairings.items[ovl_pair_second(pairs[i])]);
        ovl_prefetch(&self->links->parties.items[ovl_pair_first(pairs[i])]);
    }
    for (size_t i = first; i < end; i++) {
        uint32_t asker = ovl_pair_first(pairs[i]), other = ovl_pair_second(pairs[i]);
        pairs[kept] = pairs[i];
        kept += ovl_may_overlap(scene, asker, other) & !ovl_are_linked(self->links, asker, other);
    }
    self->lane->pairs.count = kept;
}

static const ovl_retest keep_all = {.stamp_limits = {INT32_MAX, INT32_MAX}};

// A linked pair is cached wherever its sides now are, so that its end is found.
static void cache_links(const finder *self, const ovl_indices *relinked)
{
    ovl_lane *lane = self->lane;
    size_t first = lane->pairs.count;
    for (size_t i = 0; i < relinked->count; i++) {
        ovl_party *party = &self->links->parties.items[relinked->items[i]];
        if (i + LOOKAHEAD < relinked->count)
            ovl_prefetch(&self->links->parties.items[relinked->items[i + LOOKAHEAD]]);
        if (!OVL_RESERVE_MORE(self->scene->memory, lane->pairs, party->count))
            return;
        const uint32_t *list = ovl_list_of(self->links, party);
        for (uint32_t at = 0; at < party->count; at++) {
            ovl_pair pair = ovl_make_pair(relinked->items[i], list[at], true);
            lane->pairs.items[lane->pairs.count] = pair;
            lane->pairs.count += keeps_pair(&self->scene->broadphase, pair, OVL_STAMP_RELINKED);
        }
    }
    retest_from(self, first, keep_all);
}

// Each box is read from its leaf, which the query is about to need in any case.
static void refresh_batch(finder *self, const uint64_t *refreshed, size_t count)
{
    const ovl_tree *tree = &self->scene->broadphase.tree;
    ovl_aabb boxes[OVL_QUERY_BATCH];
    size_t first = self->lane->pairs.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t place = ovl_key_of(refreshed[i]);
        self->asking[i] = ovl_value_of(refreshed[i]);
        boxes[i] = ovl_child_box(&tree->nodes.items[place / OVL_FAN], place % OVL_FAN);
    }
    ovl_tree_query(tree, boxes, count, add_candidates, self);
    sift_candidates(self, first);
    retest_from(self, first, keep_all);
}

static void find_in_lane(void *context, ovl_share share)
{
    finder self = *(const finder *)context;
    self.lane = &self.plan->lanes.items[share.lane];
    const ovl_broadphase *broadphase = &self.scene->broadphase;
    ovl_retest keep_unchanged = {
        .oldest_stamp = ovl_oldest_cached_stamp(broadphase),
        .stamp_limits = {broadphase->now | OVL_STAMP_REFRESHED, broadphase->now | OVL_STAMP_RELINKED}};
    retest_from(&self, 0, keep_unchanged);
    cache_links(&self, &self.plan->round_lists.items[share.lane].relinked);

    // Lanes take turns to go first, so that their caches stay even when there are few runs.
    const uint64_t *refreshed = broadphase->tree.sorter.keyed.items;
    size_t count = broadphase->tree.sorter.keyed.count, lanes = broadphase->tree.workers->threads;
    size_t run = count / (lanes * RUNS_PER_LANE) + 1;
    if (run < OVL_QUERY_BATCH / 2 && !broadphase->tree.workers->grain)
        run = OVL_QUERY_BATCH / 2;
    size_t turn = (share.lane + broadphase->now / OVL_STAMP_ROUND) % lanes;
    for (size_t begin = turn * run; begin < count; begin += lanes * run)
        for (size_t at = begin, end = ovl_smaller(begin + run, count); at < end; at += OVL_QUERY_BATCH)
            refresh_batch(&self, refreshed + at, ovl_smaller(OVL_QUERY_BATCH, end - at));
}

void ovl_find_changes(ovl_plan *plan, const ovl_tracker *tracker)
{
    const ovl_tree *tree = &tracker->scene->broadphase.tree;
    size_t work = ovl_cached_pair_count(plan) + PAIRS_PER_QUERY * tree->sorter.keyed.count;
    ovl_for_each_lane(tree->workers, work, PAIR_GRAIN, find_in_lane,
                      &(finder){.plan = plan, .scene = tracker->scene, .links = &tracker->links});
}
