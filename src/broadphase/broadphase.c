// Placing proxies, one at a time or in rounds.
#include "broadphase/broadphase.h"

#include "broadphase/margin.h"

enum {
    REFIT_GRAIN = 256,
    LIST_GRAIN = 2048,
    LOOKAHEAD = 8,
    FIRST_ROUND = 0x01000000,
    LAST_ROUND = 0x7E000000,
    // Skipping this far ahead makes every earlier stamp too old.
    FORGETTING = (OVL_RESTING_ROUNDS + 1) * OVL_STAMP_ROUND
};

// Small enough that sums and margins of bounds stay finite.
static const float farthest = 1e30F;

// Such a body is a candidate for everything, and the exact test decides.
ovl_bounds ovl_measure_safely(const ovl_broadphase *self, ovl_vec3 centre, ovl_vec3 reach, bool filled)
{
    ovl_vec3 extent = ovl_add(ovl_abs(centre), reach);
    if (extent.x + extent.y + extent.z < farthest)
        return ovl_measure(ovl_sub(centre, self->origin), reach, filled);
    return (ovl_bounds){
        .box = {{-farthest, -farthest, -farthest, 0}, {farthest, farthest, farthest, -INFINITY}}};
}

bool ovl_broadphase_extend(ovl_broadphase *self)
{
    ovl_memory *memory = self->tree.memory;
    OVL_PUSH(memory, self->bounds, (ovl_bounds){.stamp = 0});
    ovl_proxy absent = {.place = OVL_ABSENT};
    ovl_store_box(&absent.box, ovl_empty_aabb());
    OVL_PUSH(memory, self->tree.proxies, absent);
    return !ovl_failed(memory);
}

void ovl_broadphase_free(ovl_broadphase *self)
{
    ovl_array_free(self->tree.memory, &self->bounds.raw);
    ovl_array_free(self->tree.memory, &self->stale.raw);
    ovl_tree_free(&self->tree);
}

void ovl_broadphase_mark_stale(ovl_broadphase *self, uint32_t proxy)
{
    if (self->tree.proxies.items[proxy].stale)
        return;
    self->tree.proxies.items[proxy].stale = true;
    OVL_PUSH(self->tree.memory, self->stale, proxy);
}

// Gives a proxy a new margin if `box` has left its old one, and returns whether it did. Its bounds
// must still be the old ones.
static inline bool renew_margin(ovl_broadphase *self, uint32_t index, ovl_aabb box)
{
    ovl_proxy *proxy = &self->tree.proxies.items[index];
    if (ovl_aabb_contains(proxy->box, box))
        return false;
    uint32_t seed = index + self->now * 0x10001U;
    if (proxy->place == OVL_ABSENT) {
        ovl_store_box(&proxy->box, ovl_first_margin(ovl_bare(box), seed));
        proxy->place = OVL_UNPLACED;
    } else {
        ovl_aabb before = ovl_bare(self->bounds.items[index].box);
        ovl_store_box(&proxy->box, ovl_moving_margin(before, ovl_bare(box), self->tree.typical_size, seed));
    }
    return true;
}

static inline void store_bounds(ovl_broadphase *self, uint32_t proxy, ovl_aabb box, uint32_t stamp)
{
    self->bounds.items[proxy].box = (ovl_aabb){ovl_with_payload(box.low, stamp), box.high};
}

void ovl_broadphase_place(ovl_broadphase *self, uint32_t proxy, ovl_bounds bounds)
{
    bool escaped = renew_margin(self, proxy, bounds.box);
    store_bounds(self, proxy, bounds.box, self->bounds.items[proxy].stamp);
    if (!escaped)
        return;
    ovl_broadphase_mark_stale(self, proxy);
    if (ovl_failed(self->tree.memory))
        return;
    bool refitted = ovl_tree_refit(&self->tree, proxy);
    ovl_tree_rehouse(&self->tree, &proxy, !refitted, refitted);
}

void ovl_broadphase_remove(ovl_broadphase *self, uint32_t proxy)
{
    if (self->tree.proxies.items[proxy].place == OVL_ABSENT || ovl_failed(self->tree.memory))
        return;
    ovl_tree_remove(&self->tree, proxy);
    ovl_store_box(&self->tree.proxies.items[proxy].box, ovl_empty_aabb());
    ovl_broadphase_mark_stale(self, proxy);
}

void ovl_broadphase_replace(ovl_broadphase *self, uint32_t proxy, ovl_bounds bounds)
{
    ovl_broadphase_remove(self, proxy);
    renew_margin(self, proxy, bounds.box);
    store_bounds(self, proxy, bounds.box, 0);
}

bool ovl_begin_round(ovl_broadphase *self, bool forget)
{
    if (self->now == 0 || self->now > LAST_ROUND) {
        for (size_t i = 0; i < self->bounds.count; i++)
            self->bounds.items[i].stamp = 0;
        self->now = FIRST_ROUND;
        forget = true;
    }
    self->now += forget ? FORGETTING : OVL_STAMP_ROUND;
    if (forget) {
        for (size_t i = 0; i < self->stale.count; i++)
            self->tree.proxies.items[self->stale.items[i]].stale = false;
        self->stale.count = 0;
    }
    return forget;
}

void ovl_round_refresh(ovl_broadphase *self, ovl_round_lists *lists, uint32_t proxy, ovl_quad low,
                       ovl_quad high)
{
    ovl_memory *memory = self->tree.memory;
    bool asks = self->tree.proxies.items[proxy].asks;
    bool forgotten = self->bounds.items[proxy].stamp < ovl_oldest_cached_stamp(self);
    if (renew_margin(self, proxy, (ovl_aabb){low, high}))
        OVL_PUSH(memory, lists->escaped, proxy);
    store_bounds(self, proxy, (ovl_aabb){low, high},
                 self->now | OVL_STAMP_VISITED | (forgotten ? OVL_STAMP_RELINKED : OVL_STAMP_REFRESHED));
    if (asks)
        OVL_PUSH(memory, lists->refreshed, proxy);
    if (asks && forgotten)
        OVL_PUSH(memory, lists->relinked, proxy);
}

typedef struct round_job {
    ovl_broadphase *broadphase;
    ovl_round_lists *lists;
    size_t first_refreshed[OVL_MAX_THREADS];
} round_job;

static void refresh_stale_share(void *context, ovl_share share)
{
    const round_job *job = context;
    ovl_broadphase *self = job->broadphase;
    for (size_t i = share.begin; i < share.end; i++) {
        uint32_t proxy = self->stale.items[i];
        bool asks = self->tree.proxies.items[proxy].asks;
        uint32_t *stamp = &self->bounds.items[proxy].stamp;
        self->tree.proxies.items[proxy].stale = false;
        if (asks && *stamp < (self->now | OVL_STAMP_REFRESHED))
            OVL_PUSH(self->tree.memory, job->lists[share.lane].refreshed, proxy);
        if (asks && *stamp < (self->now | OVL_STAMP_RELINKED))
            OVL_PUSH(self->tree.memory, job->lists[share.lane].relinked, proxy);
        *stamp = self->now | OVL_STAMP_RELINKED | ovl_is_visit(*stamp, self->now);
    }
}

static void prefetch_node(const ovl_tree *tree, uint32_t place)
{
    if (place < OVL_UNPLACED)
        ovl_prefetch_node(&tree->nodes.items[place / OVL_FAN]);
}

static void refit_lane(void *context, ovl_share share)
{
    const round_job *job = context;
    ovl_tree *tree = &job->broadphase->tree;
    ovl_round_lists *lists = &job->lists[share.lane];
    const uint32_t *escaped = lists->escaped.items;
    const ovl_proxy *proxies = tree->proxies.items;
    for (size_t i = 0, count = lists->escaped.count; i < count; i++) {
        // A proxy names its leaf, which names its parent: each is fetched a little after the last.
        if (i + 3 * (size_t)LOOKAHEAD < count) {
            ovl_prefetch(&proxies[escaped[i + 3 * (size_t)LOOKAHEAD]]);
            prefetch_node(tree, proxies[escaped[i + 2 * (size_t)LOOKAHEAD]].place);
            uint32_t place = proxies[escaped[i + LOOKAHEAD]].place;
            if (place < OVL_UNPLACED)
                prefetch_node(tree, tree->nodes.items[place / OVL_FAN].place);
        }
        if (!ovl_tree_refit(tree, escaped[i]))
            OVL_PUSH(tree->memory, lists->strays, escaped[i]);
    }
}

static void update_tree(round_job *job)
{
    ovl_tree *tree = &job->broadphase->tree;
    size_t escaped = 0;
    for (uint32_t lane = 0; lane < tree->workers->threads; lane++)
        escaped += job->lists[lane].escaped.count;
    if (2 * escaped > tree->proxies.count + OVL_QUERY_BATCH) {
        ovl_tree_rebuild(tree);
        return;
    }
    ovl_for_each_lane(tree->workers, escaped, REFIT_GRAIN, refit_lane, job);
    ovl_indices *strays = &job->lists[0].strays;
    for (uint32_t lane = 1; lane < tree->workers->threads; lane++)
        OVL_APPEND(tree->memory, *strays, job->lists[lane].strays.items, job->lists[lane].strays.count);
    ovl_tree_rehouse(tree, strays->items, strays->count, escaped - strays->count);
}

// Leaves lie along the curve, so the order of places is one in which queries share their nodes.
static void key_by_place_lane(void *context, ovl_share share)
{
    const round_job *job = context;
    const ovl_tree *tree = &job->broadphase->tree;
    ovl_round_lists *lists = &job->lists[share.lane];
    for (size_t i = 0; i < lists->refreshed.count; i++) {
        uint32_t proxy = lists->refreshed.items[i];
        tree->sorter.keyed.items[job->first_refreshed[share.lane] + i] =
            ovl_keyed(tree->proxies.items[proxy].place, proxy);
    }
}

void ovl_end_round(ovl_broadphase *self, ovl_round_lists *lists)
{
    ovl_tree *tree = &self->tree;
    round_job job;
    job.broadphase = self;
    job.lists = lists;
    ovl_parallel_for(tree->workers, self->stale.count, LIST_GRAIN, refresh_stale_share, &job);
    self->stale.count = 0;
    uint64_t rebuilds = tree->rebuilds;
    update_tree(&job);

    size_t count = 0;
    for (uint32_t lane = 0; lane < tree->workers->threads; lane++) {
        job.first_refreshed[lane] = count;
        count += lists[lane].refreshed.count;
    }
    if (tree->rebuilds != rebuilds && count == tree->sorter.keyed.count)
        return; // all are refreshed, and the rebuild has left them in order
    if (ovl_failed(tree->memory) || !ovl_sorter_reset(tree->memory, tree->workers, &tree->sorter, count))
        return;
    ovl_for_each_lane(tree->workers, count, LIST_GRAIN, key_by_place_lane, &job);
    ovl_sort(tree->workers, &tree->sorter, 0, count, ovl_bit_width(tree->nodes.count * OVL_FAN));
}
