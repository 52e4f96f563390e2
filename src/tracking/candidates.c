// The parallel queries of a step: retesting cached pairs, and finding those of refreshed components.
#include "tracking/plan.h"

enum {
    PAIR_GRAIN = 2048,
    PAIRS_PER_QUERY = 32, // a query costs about as much as retesting this many
    SLICE = 1024,
    RUNS_PER_LANE = 8 // so that no lane is left with all the large or crowded components
};

typedef struct finder {
    ovl_plan *plan;
    const ovl_scene *scene;
    const ovl_links *links;
    ovl_lane *lane;
    uint32_t asking[OVL_QUERY_BATCH];
} finder;

// OVL_NONE if no update of this step reaches it.
static inline uint32_t lead_of(const ovl_scene *scene, uint32_t component)
{
    if (!ovl_was_visited(&scene->broadphase, component))
        return OVL_NONE;
    bool rigged = scene->rigs.count > 0 && ovl_has(scene, component, OVL_RIGGED);
    return rigged ? ovl_rig_of(scene, component)->lead : component;
}

static inline uint64_t turn_of(const ovl_scene *scene, uint32_t lead)
{
    return lead == OVL_NONE ? UINT64_MAX : scene->orders.items[lead];
}

// The side that the merge reaches first makes the change. Under one lead, that is left to the merge.
static inline void plan_change(const finder *self, uint32_t a, uint32_t b, bool begin)
{
    const ovl_scene *scene = self->scene;
    uint32_t lead_a = lead_of(scene, a), lead_b = lead_of(scene, b);
    ovl_change sides[2] = {{.lead = lead_a, a, b, begin, 0}, {.lead = lead_b, b, a, begin, 0}};
    OVL_PUSH(scene->memory, self->lane->changes, sides[turn_of(scene, lead_b) < turn_of(scene, lead_a)]);
    if (lead_a == lead_b)
        OVL_PUSH(scene->memory, self->lane->changes, sides[1]);
}

static inline void resolve(const finder *self, ovl_pair *pair)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    uint32_t a = pair->first, b = ovl_pair_second(*pair);
    if (!ovl_was_visited(broadphase, a) && !ovl_was_visited(broadphase, b))
        return;
    // The kernel could not confirm the state, so if the bounds decide at all, they reverse it.
    const ovl_bounds *first = &broadphase->bounds.items[a], *second = &broadphase->bounds.items[b];
    uint32_t linked = ovl_pair_state(*pair);
    float depths[2] = {ovl_maxf(first->doubt, second->doubt), 0};
    if (ovl_bounds_share(first, second, depths[linked]) == linked) {
        self->lane->exact_tests++;
        if (ovl_test_exactly(self->scene, a, b) == linked)
            return;
    }
    pair->second_and_state ^= 1;
    plan_change(self, a, b, !linked);
}

// Retests the lane's pairs from `first` on, dropping those whose stamps are outside the window.
static void retest_from(const finder *self, size_t first, uint32_t oldest_stamp, uint32_t stamp_span)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    ovl_lane *lane = self->lane;
    if (!OVL_RESERVE_MORE(self->scene->memory, lane->pairs, OVL_RETEST_LOOKAHEAD))
        return;
    ovl_pair *pairs = lane->pairs.items;
    memset(pairs + lane->pairs.count, 0, OVL_RETEST_LOOKAHEAD * sizeof *pairs);

    uint32_t doubted[SLICE];
    ovl_retest retest = {broadphase->bounds.items, oldest_stamp, stamp_span, pairs + first, 0, doubted, 0};
    for (size_t at = first; at < lane->pairs.count; at += SLICE) {
        broadphase->tree.kernel.retest(&retest, pairs + at, ovl_smaller(SLICE, lane->pairs.count - at));
        for (size_t i = 0; i < retest.doubted_count; i++)
            resolve(self, &retest.kept[doubted[i]]);
        retest.kept += retest.kept_count;
    }
    lane->pairs.count = (size_t)(retest.kept - pairs);
}

// When both sides are refreshed, each finds the pair, and the lower slot keeps it.
static inline bool keeps_pair(const ovl_broadphase *broadphase, uint32_t asker, uint32_t other)
{
    return (other > asker) | !ovl_was_refreshed(broadphase, other);
}

static void cache_candidates(void *context, const uint32_t *visits, size_t count)
{
    const finder *self = context;
    const ovl_scene *scene = self->scene;
    ovl_lane *lane = self->lane;
    if (!OVL_RESERVE_MORE(scene->memory, lane->pairs, count))
        return;
    ovl_pair *pairs = lane->pairs.items + lane->pairs.count;
    size_t others = 0, kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t asker = self->asking[ovl_visit_query(visits[i])], other = ovl_visit_target(visits[i]);
        ovl_prefetch(&scene->broadphase.bounds.items[other]);
        ovl_prefetch(&scene->pairings.items[other]);
        pairs[others] = ovl_make_pair(asker, other, false);
        others += other != asker;
    }
    for (size_t i = 0; i < others; i++) {
        ovl_pair pair = pairs[i];
        pairs[kept] = pair;
        kept += keeps_pair(&scene->broadphase, pair.first, ovl_pair_second(pair));
    }
    others = kept;
    kept = 0;
    for (size_t i = 0; i < others; i++) {
        ovl_pair pair = pairs[i];
        pairs[kept] = pair;
        kept += ovl_may_overlap(scene, pair.first, ovl_pair_second(pair)) &
                !ovl_are_linked(self->links, pair.first, ovl_pair_second(pair));
    }
    lane->pairs.count += kept;
}

// A linked pair is cached wherever its sides now are, so that its end is found.
static void cache_links(const finder *self, size_t asker_count)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    ovl_lane *lane = self->lane;
    size_t first = lane->pairs.count, kept = first;
    for (size_t i = 0; i < asker_count; i++) {
        ovl_party *party = &self->links->parties.items[self->asking[i]];
        if (!OVL_RESERVE_MORE(self->scene->memory, lane->pairs, party->count + OVL_NEAR_LINKS))
            return;
        const uint32_t *list = ovl_list_of(self->links, party);
        ovl_pair *pairs = lane->pairs.items + lane->pairs.count;
        for (uint32_t at = 0; at < OVL_NEAR_LINKS; at++) // a fixed count, for the usual short list
            pairs[at] = ovl_make_pair(self->asking[i], list[at], true);
        for (uint32_t at = OVL_NEAR_LINKS; at < party->count; at++)
            pairs[at] = ovl_make_pair(self->asking[i], list[at], true);
        lane->pairs.count += party->count;
    }
    ovl_pair *pairs = lane->pairs.items;
    for (size_t i = first, end = lane->pairs.count; i < end; i++) {
        ovl_pair pair = pairs[i];
        pairs[kept] = pair;
        kept += keeps_pair(broadphase, pair.first, ovl_pair_second(pair));
    }
    lane->pairs.count = kept;
}

static void prefetch_askers(const finder *self, const uint64_t *refreshed, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t component = ovl_value_of(refreshed[i]);
        ovl_prefetch(&self->scene->pairings.items[component]);
        ovl_prefetch(&self->scene->broadphase.tree.proxies.items[component]);
        ovl_prefetch(&self->links->parties.items[component]);
    }
}

static void refresh_batch(finder *self, const uint64_t *refreshed, size_t count)
{
    const ovl_tree *tree = &self->scene->broadphase.tree;
    ovl_aabb boxes[OVL_QUERY_BATCH];
    size_t askers = 0, first = self->lane->pairs.count;
    prefetch_askers(self, refreshed, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t component = ovl_value_of(refreshed[i]);
        self->asking[askers] = component;
        boxes[askers] = tree->proxies.items[component].box;
        askers += self->scene->pairings.items[component].tracked;
    }
    ovl_tree_query(tree, boxes, askers, cache_candidates, self);
    cache_links(self, askers);
    retest_from(self, first, 0, UINT32_MAX);
}

static void find_in_lane(void *context, ovl_share share)
{
    finder self = *(const finder *)context;
    self.lane = &self.plan->lanes.items[share.lane];
    const ovl_broadphase *broadphase = &self.scene->broadphase;
    uint32_t oldest = ovl_oldest_cached_stamp(broadphase);
    retest_from(&self, 0, oldest, broadphase->now + OVL_STAMP_REFRESHED - oldest);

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
