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
// Returns the end of what it wrote.
static inline ovl_change *plan_change(const ovl_scene *scene, uint32_t a, uint32_t b, const bool visited[2],
                                      bool begin, ovl_change *out)
{
    uint32_t lead_a = lead_of(scene, a), lead_b = lead_of(scene, b);
    uint32_t turn_a = scene->orders.items[lead_a] | (visited[0] - 1U),
             turn_b = scene->orders.items[lead_b] | (visited[1] - 1U);
    uint32_t swap = 0 - (uint32_t)(turn_b < turn_a); // as a branch, it would be a coin toss
    *out++ = (ovl_change){
        .lead = lead_a ^ ((lead_a ^ lead_b) & swap), a ^ ((a ^ b) & swap), b ^ ((a ^ b) & swap), begin, 0};
    if (turn_a == turn_b)
        *out++ = (ovl_change){.lead = lead_b, b, a, begin, 0};
    return out;
}

// Decides the pairs that a retest doubted. Those that have not changed go back to `unchanged`, whose
// new end it returns.
static ovl_pair *resolve(const finder *self, const ovl_pair *doubted, size_t count, bool linked,
                         ovl_pair *unchanged)
{
    const ovl_scene *scene = self->scene;
    ovl_lane *lane = self->lane;
    if (count == 0 || !OVL_RESERVE_MORE(scene->memory, lane->pairs[!linked], count) ||
        !OVL_RESERVE_MORE(scene->memory, lane->changes, 2 * count))
        return unchanged;
    for (size_t i = 0; i < count; i++) {
        ovl_prefetch(&scene->orders.items[ovl_proxy_at(doubted[i].first)]);
        ovl_prefetch(&scene->orders.items[ovl_proxy_at(doubted[i].second)]);
    }
    const ovl_bounds *bounds = scene->broadphase.bounds.items;
    const uint32_t now = scene->broadphase.now;
    ovl_pair *changed = lane->pairs[!linked].items + lane->pairs[!linked].count;
    ovl_change *changes = lane->changes.items + lane->changes.count;
    for (size_t i = 0; i < count; i++) {
        const ovl_pair pair = doubted[i];
        const ovl_bounds *first = ovl_bounds_at(bounds, pair.first),
                         *second = ovl_bounds_at(bounds, pair.second);
        uint32_t a = ovl_proxy_at(pair.first), b = ovl_proxy_at(pair.second);
        bool visited[2] = {ovl_is_visit(first->stamp, now), ovl_is_visit(second->stamp, now)};
        bool changes_now = visited[0] | visited[1];
        if (changes_now && !ovl_bounds_confirm(first, second, !linked)) {
            lane->exact_tests++;
            changes_now = ovl_test_exactly(scene, a, b) != linked;
        }
        if (changes_now) {
            *changed++ = pair;
            changes = plan_change(scene, a, b, visited, !linked, changes);
        } else {
            *unchanged++ = pair;
        }
    }
    lane->pairs[!linked].count = (size_t)(changed - lane->pairs[!linked].items);
    lane->changes.count = (size_t)(changes - lane->changes.items);
    return unchanged;
}

// Retests one of the lane's lists from `first` on, keeping the pairs with a stamp in the window.
static void retest_from(const finder *self, bool linked, size_t first, uint32_t oldest_stamp,
                        uint32_t stamp_limit)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    ovl_pairs *list = &self->lane->pairs[linked];
    if (first == list->count || !OVL_RESERVE_MORE(self->scene->memory, *list, OVL_RETEST_PADDING))
        return;
    memset(list->items + list->count, 0, OVL_RETEST_PADDING * sizeof(ovl_pair));

    ovl_pair doubted[SLICE + OVL_RETEST_BLOCK];
    ovl_retest retest = {broadphase->bounds.items, linked, oldest_stamp, stamp_limit,
                         list->items + first,      NULL};
    for (size_t at = first; at < list->count; at += SLICE) {
        retest.doubted = doubted;
        broadphase->tree.kernel.retest(&retest, list->items + at, ovl_smaller(SLICE, list->count - at));
        retest.confirmed =
            resolve(self, doubted, (size_t)(retest.doubted - doubted), linked, retest.confirmed);
    }
    list->count = (size_t)(retest.confirmed - list->items);
}

// When both sides look for a pair, each finds it, and the lower slot keeps it. `looking` is the
// least stamp of a side that does.
static inline bool keeps_pair(const ovl_bounds *bounds, ovl_pair pair, uint32_t looking)
{
    return (pair.second > pair.first) | (ovl_bounds_at(bounds, pair.second)->stamp < looking);
}

// An asker finds itself too, but does not keep that pair.
static void add_candidates(void *context, const uint32_t *visits, size_t count)
{
    const finder *self = context;
    const ovl_bounds *bounds = self->scene->broadphase.bounds.items;
    ovl_pairs *list = &self->lane->pairs[false];
    if (!OVL_RESERVE_MORE(self->scene->memory, *list, count))
        return;
    ovl_pair *out = list->items + list->count;
    for (size_t i = 0; i < count; i++) {
        ovl_pair pair = ovl_make_pair(self->asking[ovl_visit_query(visits[i])], ovl_visit_target(visits[i]));
        *out = pair;
        out += pair.first != pair.second;
    }
    for (const ovl_pair *pair = list->items + list->count; pair < out; pair++)
        ovl_prefetch(ovl_bounds_at(bounds, pair->second));
    list->count = (size_t)(out - list->items);
}

// Of the candidates from `first` on, keeps those that are this side's, may overlap and are not
// linked: linked pairs are cached already.
static void sift_candidates(const finder *self, size_t first)
{
    const ovl_bounds *bounds = self->scene->broadphase.bounds.items;
    const ovl_pairing *pairings = self->scene->pairings.items;
    const ovl_links links = *self->links;
    const uint32_t looking = self->scene->broadphase.now | OVL_STAMP_REFRESHED;
    ovl_pairs *list = &self->lane->pairs[false];
    if (first == list->count)
        return;
    ovl_pair *begin = list->items + first, *end = list->items + list->count, *kept = begin;
    for (const ovl_pair *at = begin; at < end; at++) {
        ovl_pair pair = *kept = *at;
        kept += keeps_pair(bounds, pair, looking);
    }
    end = kept;
    for (const ovl_pair *at = begin; at < end; at++) {
        ovl_prefetch(&pairings[ovl_proxy_at(at->first)]);
        ovl_prefetch(&pairings[ovl_proxy_at(at->second)]);
        ovl_prefetch(&links.parties.items[ovl_proxy_at(at->first)]);
    }
    kept = begin;
    for (const ovl_pair *at = begin; at < end; at++) {
        uint32_t asker = ovl_proxy_at(at->first), other = ovl_proxy_at(at->second);
        size_t may_overlap = ovl_pairings_overlap(&pairings[asker], &pairings[other]);
        size_t linked = ovl_are_linked(&links, asker, other);
        *kept = *at;
        kept += may_overlap & ~linked;
    }
    list->count = (size_t)(kept - list->items);
}

// A linked pair is cached wherever its sides now are, so that its end is found.
static void cache_links(const finder *self, const ovl_indices *relinked)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    ovl_pairs *list = &self->lane->pairs[true];
    size_t first = list->count;
    for (size_t i = 0; i < relinked->count; i++) {
        ovl_party *party = &self->links->parties.items[relinked->items[i]];
        if (i + LOOKAHEAD < relinked->count)
            ovl_prefetch(&self->links->parties.items[relinked->items[i + LOOKAHEAD]]);
        if (!OVL_RESERVE_MORE(self->scene->memory, *list, party->count))
            return;
        const uint32_t *others = ovl_list_of(self->links, party);
        for (uint32_t at = 0; at < party->count; at++) {
            ovl_pair pair = ovl_make_pair(relinked->items[i], others[at]);
            list->items[list->count] = pair;
            list->count += keeps_pair(broadphase->bounds.items, pair, broadphase->now | OVL_STAMP_RELINKED);
        }
    }
    retest_from(self, true, first, 0, INT32_MAX);
}

// Each box is read from its leaf, which the query is about to need in any case.
static void refresh_batch(finder *self, const uint64_t *refreshed, size_t count)
{
    const ovl_tree *tree = &self->scene->broadphase.tree;
    ovl_aabb boxes[OVL_QUERY_BATCH];
    size_t first = self->lane->pairs[false].count;
    for (size_t i = 0; i < count; i++) {
        uint32_t place = ovl_key_of(refreshed[i]);
        self->asking[i] = ovl_value_of(refreshed[i]);
        boxes[i] = ovl_child_box(&tree->nodes.items[place / OVL_FAN], place % OVL_FAN);
    }
    ovl_tree_query(tree, boxes, count, add_candidates, self);
    sift_candidates(self, first);
    retest_from(self, false, first, 0, INT32_MAX);
}

static void find_in_lane(void *context, ovl_share share)
{
    finder self = *(const finder *)context;
    self.lane = &self.plan->lanes.items[share.lane];
    const ovl_broadphase *broadphase = &self.scene->broadphase;
    // Unlinked pairs first: one that ends now must outlast this round, as no query will add it again.
    uint32_t oldest = ovl_oldest_cached_stamp(broadphase);
    retest_from(&self, false, 0, oldest, broadphase->now | OVL_STAMP_REFRESHED);
    retest_from(&self, true, 0, oldest, broadphase->now | OVL_STAMP_RELINKED);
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
