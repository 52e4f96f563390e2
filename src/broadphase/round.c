// Placing many proxies at once, in a step's round.
#include "broadphase/margin.h"

enum {
    REFIT_GRAIN = 256,
    LIST_GRAIN = 2048,
    LOOKAHEAD = 8,
    // Skipping this far ahead makes every earlier stamp too old.
    FORGETTING = (OVL_RESTING_ROUNDS + 1) * OVL_STAMP_ROUND
};

bool ovl_begin_round(ovl_broadphase *self, bool forget)
{
    if (self->now == 0 || self->now > OVL_LAST_ROUND) {
        for (size_t i = 0; i < self->bounds.count; i++)
            self->bounds.items[i].stamp = 0;
        self->now = OVL_FIRST_ROUND;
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

// Out of line, so that the usual refresh makes no calls and saves no registers.
__attribute__((noinline)) static void list_slowly(ovl_broadphase *self, ovl_round_lists *lists,
                                                  uint32_t proxy, bool relinked)
{
    bool asks = self->tree.proxies.items[proxy].asks;
    OVL_PUSH(self->tree.memory, lists->refreshed, asks ? proxy : proxy | OVL_NOT_ASKING);
    if (asks && relinked)
        OVL_PUSH(self->tree.memory, lists->relinked, proxy);
}

void ovl_round_refresh(ovl_broadphase *self, ovl_round_lists *lists, uint32_t proxy, ovl_quad low,
                       ovl_quad high)
{
    bool asks = self->tree.proxies.items[proxy].asks;
    bool forgotten = self->bounds.items[proxy].stamp < ovl_oldest_cached_stamp(self);
    uint32_t stamp = self->now | OVL_STAMP_VISITED | (forgotten ? OVL_STAMP_RELINKED : OVL_STAMP_REFRESHED);
    lists->escapes += ovl_renew_margin(self, proxy, (ovl_aabb){low, high});
    ovl_store_bounds(self, proxy, (ovl_aabb){low, high}, stamp);
    if (asks && !forgotten && lists->refreshed.count < lists->refreshed.capacity)
        lists->refreshed.items[lists->refreshed.count++] = proxy;
    else
        list_slowly(self, lists, proxy, forgotten);
}

typedef struct round_job {
    ovl_broadphase *broadphase;
    ovl_round_lists *lists;
    size_t first_refreshed[OVL_MAX_THREADS];
    size_t refreshed, escapes;
} round_job;

static void refresh_stale_share(void *context, ovl_share share)
{
    const round_job *job = context;
    ovl_broadphase *self = job->broadphase;
    for (size_t i = share.begin; i < share.end; i++) {
        uint32_t proxy = self->stale.items[i], *stamp = &self->bounds.items[proxy].stamp;
        bool asks = self->tree.proxies.items[proxy].asks;
        self->tree.proxies.items[proxy].stale = false;
        if (asks && *stamp < (self->now | OVL_STAMP_REFRESHED))
            OVL_PUSH(self->tree.memory, job->lists[share.lane].refreshed, proxy);
        if (asks && *stamp < (self->now | OVL_STAMP_RELINKED))
            OVL_PUSH(self->tree.memory, job->lists[share.lane].relinked, proxy);
        *stamp = self->now | OVL_STAMP_RELINKED | ovl_is_visit(*stamp, self->now);
    }
}

static void key_by_place_lane(void *context, ovl_share share)
{
    const round_job *job = context;
    const ovl_tree *tree = &job->broadphase->tree;
    const ovl_indices *refreshed = &job->lists[share.lane].refreshed;
    uint64_t *keyed = tree->sorter.keyed.items + job->first_refreshed[share.lane];
    for (size_t i = 0, count = refreshed->count; i < count; i++) {
        uint32_t place = tree->proxies.items[refreshed->items[i] & ~OVL_NOT_ASKING].place;
        keyed[i] = ovl_keyed(place < OVL_UNPLACED ? place : 0, refreshed->items[i]);
    }
}

// Leaves lie along the curve, so in the order of places, refits and queries share their nodes.
static bool sort_by_place(round_job *job)
{
    ovl_tree *tree = &job->broadphase->tree;
    if (ovl_failed(tree->memory) ||
        !ovl_sorter_reset(tree->memory, tree->workers, &tree->sorter, job->refreshed))
        return false;
    if (job->refreshed > 0)
        ovl_for_each_lane(tree->workers, job->refreshed, LIST_GRAIN, key_by_place_lane, job);
    ovl_sort(tree->workers, &tree->sorter, 0, job->refreshed, ovl_bit_width(tree->nodes.count * OVL_FAN));
    return true;
}

// A leaf names its parent, so it is fetched further ahead.
static inline void prefetch_refit(const ovl_tree *tree, const uint64_t *next)
{
    uint64_t far = next[2 * (size_t)LOOKAHEAD];
    ovl_prefetch(&tree->proxies.items[ovl_value_of(far) & ~OVL_NOT_ASKING]);
    ovl_prefetch_node(&tree->nodes.items[ovl_key_of(far) / OVL_FAN]);
    uint32_t above = tree->nodes.items[ovl_key_of(next[LOOKAHEAD]) / OVL_FAN].place;
    if (above != OVL_NONE)
        ovl_prefetch_node(&tree->nodes.items[above / OVL_FAN]);
}

static void refit_share(void *context, ovl_share share)
{
    const round_job *job = context;
    ovl_tree *tree = &job->broadphase->tree;
    const uint64_t *refreshed = tree->sorter.keyed.items;
    for (size_t i = share.begin; i < share.end; i++) {
        if (i + 2 * (size_t)LOOKAHEAD < share.end && tree->nodes.count > 0)
            prefetch_refit(tree, refreshed + i);
        uint32_t proxy = ovl_value_of(refreshed[i]) & ~OVL_NOT_ASKING;
        if (!ovl_tree_refit(tree, proxy))
            OVL_PUSH(tree->memory, job->lists[share.lane].strays, proxy);
    }
}

static void edit_tree(round_job *job)
{
    ovl_tree *tree = &job->broadphase->tree;
    if (!sort_by_place(job) || job->escapes == 0)
        return;
    ovl_parallel_for(tree->workers, job->refreshed, REFIT_GRAIN, refit_share, job);
    ovl_indices *strays = &job->lists[0].strays;
    for (uint32_t lane = 1; lane < tree->workers->lanes; lane++)
        OVL_APPEND(tree->memory, *strays, job->lists[lane].strays.items, job->lists[lane].strays.count);
    ovl_tree_rehouse(tree, strays->items, strays->count, job->escapes);
}

void ovl_end_round(ovl_broadphase *self, ovl_round_lists *lists)
{
    ovl_tree *tree = &self->tree;
    round_job job;
    job.broadphase = self;
    job.lists = lists;
    job.refreshed = job.escapes = 0;
    ovl_parallel_for(tree->workers, self->stale.count, LIST_GRAIN, refresh_stale_share, &job);
    self->stale.count = 0;
    for (uint32_t lane = 0; lane < tree->workers->lanes; lane++) {
        job.first_refreshed[lane] = job.refreshed;
        job.refreshed += lists[lane].refreshed.count;
        job.escapes += lists[lane].escapes;
    }

    uint64_t rebuilds = tree->rebuilds;
    if (2 * job.escapes > tree->proxies.count + OVL_QUERY_BATCH || ovl_tree_is_due(tree, 0, job.escapes))
        ovl_tree_rebuild(tree);
    else
        edit_tree(&job);
    // A rebuild leaves every proxy in order, which will do if all are refreshed.
    if (tree->rebuilds != rebuilds && job.refreshed != tree->sorter.keyed.count)
        sort_by_place(&job);
}
