// The parallel queries of a step: each refreshed component finds the pairs that its lane will cache.
//
// Slots have no spatial order, so a pair's bounds are two cache misses unless its neighbours were
// tested just before. The leaves are therefore cut into regions, dealt out to the lanes, and each
// lane keeps its pairs by region.
#include "tracking/retest.h"

enum {
    PAIR_GRAIN = 2048,
    PAIRS_PER_QUERY = 32, // a query costs about as much as retesting this many
    PAIRS_TESTED_TOGETHER = 512,
    LOOKAHEAD = 8,
    LEAVES_PER_REGION = 768, // about what keeps its bounds in a core's own cache
    REGIONS_PER_LANE = 4     // at least, so that none is left with all the large or crowded components
};

typedef struct batch {
    const ovl_finder *finder;
    uint32_t asking[OVL_QUERY_BATCH];
} batch;

// When both sides look for a pair, each finds it, and the lower slot keeps it. `looking` is the
// least stamp of a side that does.
static inline bool keeps_pair(const ovl_bounds *bounds, ovl_pair pair, uint32_t looking)
{
    return (pair.second > pair.first) | (ovl_bounds_at(bounds, pair.second)->stamp < looking);
}

// A linked pair is cached wherever its sides now are, so that its end is found.
static void cache_links(const ovl_finder *self, const ovl_indices *relinked)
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
    ovl_test_new(self, true, first);
}

static void add_candidates(void *context, const uint32_t *visits, size_t count)
{
    const batch *self = context;
    const ovl_scene *scene = self->finder->scene;
    ovl_pairs *list = &self->finder->lane->pairs[false];
    if (!OVL_RESERVE_MORE(scene->memory, *list, count))
        return;
    ovl_pair *out = list->items + list->count;
    for (size_t i = 0; i < count; i++) {
        ovl_pair pair = ovl_make_pair(self->asking[ovl_visit_query(visits[i])], ovl_visit_target(visits[i]));
        *out = pair;
        out += pair.first != pair.second;
    }
    list->count = (size_t)(out - list->items);
}

// Each box is read from its leaf, which the query is about to need in any case.
static void query_batch(const ovl_finder *finder, const uint64_t *refreshed, size_t count)
{
    const ovl_tree *tree = &finder->scene->broadphase.tree;
    ovl_aabb boxes[OVL_QUERY_BATCH];
    batch self;
    self.finder = finder;
    size_t askers = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t asker = ovl_value_of(refreshed[i]), place = ovl_key_of(refreshed[i]);
        const ovl_node *leaf = &tree->nodes.items[place / OVL_FAN];
        if (asker & OVL_NOT_ASKING)
            continue;
        bool still_there = leaf->children[place % OVL_FAN] == asker;
        self.asking[askers] = asker;
        boxes[askers++] = still_there ? ovl_child_box(leaf, place % OVL_FAN) : tree->proxies.items[asker].box;
    }
    ovl_tree_query(tree, boxes, askers, add_candidates, &self);
}

// A relinked asker may never move again, so its pairs are filtered now and not if they intersect.
// And the test of a pair that is not visited would not tell that it is linked and cached already.
static bool is_worth_caching(const ovl_finder *self, ovl_pair pair)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    uint32_t a = ovl_proxy_at(pair.first), b = ovl_proxy_at(pair.second);
    bool visited = ovl_is_visit(broadphase->bounds.items[a].stamp, broadphase->now) ||
                   ovl_is_visit(broadphase->bounds.items[b].stamp, broadphase->now);
    return ovl_may_overlap(self->scene, a, b) && (visited || !ovl_are_linked(self->links, a, b));
}

static void test_candidates(const ovl_finder *self, size_t first)
{
    const ovl_bounds *bounds = self->scene->broadphase.bounds.items;
    const uint32_t now = self->scene->broadphase.now;
    ovl_pairs *list = &self->lane->pairs[false];
    if (first == list->count || !ovl_pad_pairs(self->scene->memory, list))
        return;
    ovl_pair *kept = list->items + first, *end = list->items + list->count;

    for (const ovl_pair *at = kept; at < end; at++) {
        ovl_prefetch_pairs(bounds, at, 1);
        ovl_pair pair = *kept = *at;
        bool keep = keeps_pair(bounds, pair, now | OVL_STAMP_REFRESHED);
        if (ovl_bounds_at(bounds, pair.first)->stamp >= (now | OVL_STAMP_RELINKED))
            keep = keep && is_worth_caching(self, pair);
        kept += keep;
    }
    list->count = (size_t)(kept - list->items);
    ovl_test_new(self, false, first);
}

static void query_run(const ovl_finder *self, const uint64_t *refreshed, size_t count)
{
    const ovl_pairs *list = &self->lane->pairs[false];
    size_t untested = list->count;
    for (size_t at = 0; at < count; at += OVL_QUERY_BATCH) {
        query_batch(self, refreshed + at, ovl_smaller(OVL_QUERY_BATCH, count - at));
        if (list->count >= untested + PAIRS_TESTED_TOGETHER || at + OVL_QUERY_BATCH >= count) {
            test_candidates(self, untested);
            untested = list->count;
        }
    }
}

typedef struct finding {
    ovl_plan *plan;
    const ovl_tracker *tracker;
} finding;

// The first of the refreshed that belongs to `region` or a later one. Leaves added since the last
// rebuild go with the last.
static size_t first_in_region(const ovl_tree *tree, size_t region, size_t regions)
{
    size_t low = 0, high = tree->sorter.keyed.count, place = tree->built_leaves * region / regions * OVL_FAN;
    while (region < regions && low < high) {
        size_t middle = (low + high) / 2;
        if (ovl_key_of(tree->sorter.keyed.items[middle]) < place)
            low = middle + 1;
        else
            high = middle;
    }
    return high;
}

// Sets the pairs aside to be read, with an end for each of the lane's regions.
static bool turn_over(ovl_memory *memory, ovl_lane *lane, bool linked, size_t regions)
{
    ovl_indices *ends = &lane->region_ends[linked];
    size_t count = lane->pairs[linked].count;
    if (ends->count != regions || ends->items[regions - 1] != count) {
        if (!OVL_RESIZE(memory, *ends, regions))
            return false;
        for (size_t region = 0; region < regions; region++)
            ends->items[region] = (uint32_t)(count * (region + 1) / regions);
    }
    ovl_array_swap(&lane->pairs[linked].raw, &lane->previous_pairs[linked].raw);
    lane->pairs[linked].count = 0;
    return ovl_pad_pairs(memory, &lane->previous_pairs[linked]);
}

static void find_in_lane(void *context, ovl_share share)
{
    const finding *job = context;
    const ovl_tree *tree = &job->tracker->scene->broadphase.tree;
    ovl_lane *lane = &job->plan->lanes.items[share.lane];
    ovl_finder self = {job->tracker->scene, &job->tracker->links, lane};
    size_t lanes = tree->workers->lanes, begins[2] = {0, 0};
    // A power of two, so that the regions seldom change as the tree does.
    size_t regions = (size_t)1 << ovl_bit_width((tree->built_leaves / (LEAVES_PER_REGION * lanes)) |
                                                (lanes > 1 ? REGIONS_PER_LANE - 1 : 0));
    if (!turn_over(tree->memory, lane, false, regions) || !turn_over(tree->memory, lane, true, regions))
        return;

    cache_links(&self, &job->plan->round_lists.items[share.lane].relinked);
    for (size_t own = 0; own < regions; own++) {
        for (int linked = 0; linked < 2; linked++) {
            size_t end =
                own + 1 < regions ? lane->region_ends[linked].items[own] : lane->previous_pairs[linked].count;
            ovl_retest_cached(&self, linked, begins[linked], end);
            begins[linked] = end;
        }
        size_t first = first_in_region(tree, own * lanes + share.lane, regions * lanes);
        size_t end = first_in_region(tree, own * lanes + share.lane + 1, regions * lanes);
        if (first < end)
            query_run(&self, tree->sorter.keyed.items + first, end - first);
        for (int linked = 0; linked < 2; linked++)
            lane->region_ends[linked].items[own] = (uint32_t)lane->pairs[linked].count;
    }
}

void ovl_find_changes(ovl_plan *plan, const ovl_tracker *tracker)
{
    const ovl_tree *tree = &tracker->scene->broadphase.tree;
    size_t work = ovl_cached_pair_count(plan) + PAIRS_PER_QUERY * tree->sorter.keyed.count;
    ovl_for_each_lane(tree->workers, work, PAIR_GRAIN, find_in_lane, &(finding){plan, tracker});
}
