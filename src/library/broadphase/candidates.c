// The candidates of a step's turns, searched for together.
//
// A turn whose region is within its margin can only touch what it has a cached pair with, or what the cache
// does not know of. So one pass over the cached pairs, and a search from each of those others, spare most
// such turns from searching for anything but blockers. The rest go down the trees in batches. A turned or
// round body fills little of its bounds, so it must also meet a capsule around the region.
#include "broadphase/cull.h"

enum {
    SIFT_GRAIN = 4096,
    ANNOUNCE_GRAIN = 64,
    LOOKAHEAD = 16,
    LOCALITY_BITS = 11,    // of the key that the searches are sorted by: one pass of the sort
    PAIRS_PER_SEARCH = 16, // searching for one turn costs more than looking at this many cached pairs
    MOST_ANNOUNCED = 256   // a body that is near more ends the sifting, so that a pile takes linear time
};

// A search to make is the place of its body among the turns', and above that these.
#define ITEM_MASK 0x00FFFFFFU
#define GROUP_SHIFT 24
#define IS_COVERED 0x40000000U
#define IS_IN_BOUNDS 0x20000000U // its region stands in for its bounds
#define ONLY_BLOCKERS 0x80000000U

typedef struct finding {
    ovl_broadphase *broadphase;
    atomic_bool sifts; // so OVL_NEEDS_BLOCKERS can be trusted
    bool announcing;   // the present searches are those that must
    const ovl_indices *announcers;
    uint32_t met[OVL_MOST_GROUPS], blocking[OVL_MOST_GROUPS]; // the groups that each must search
} finding;

static inline _Atomic uint8_t *need_of(const ovl_broadphase *self, uint32_t proxy)
{
    return (_Atomic uint8_t *)&self->needs.items[proxy];
}

static inline bool is_sifting(const finding *job)
{
    return atomic_load_explicit(&job->sifts, memory_order_relaxed);
}

// Tells a proxy that it may touch another. Most hear of only one, and so need not search for it.
static inline void warn(const ovl_broadphase *self, uint32_t proxy, uint32_t other)
{
    _Atomic uint8_t *need = need_of(self, proxy);
    uint8_t was = atomic_load_explicit(need, memory_order_relaxed);
    if (was == OVL_NEEDS_BLOCKERS &&
        atomic_compare_exchange_strong_explicit(need, &was, OVL_NEEDS_ONE_TOUCH, memory_order_relaxed,
                                                memory_order_relaxed))
        self->sole_touches.items[proxy] = other;
    else if (was == OVL_NEEDS_ONE_TOUCH)
        atomic_store_explicit(need, OVL_NEEDS_TOUCHES, memory_order_relaxed);
}

static void sift_shard(void *context, ovl_range task)
{
    const ovl_broadphase *self = context;
    const ovl_bounds *bounds = self->bounds.items;
    const ovl_cached_pairs *pairs = &self->shards.items[task.begin].unlinked;
    for (size_t i = 0; i < pairs->count; i++) {
        ovl_cached_pair pair = pairs->items[i];
        if (i + OVL_RETEST_LOOKAHEAD < pairs->count)
            ovl_prefetch_pairs(bounds, pairs->items + i, 1);
        if (!ovl_surely_apart(ovl_bounds_at(bounds, pair.first), ovl_bounds_at(bounds, pair.second))) {
            warn(self, ovl_proxy_at(pair.first), ovl_proxy_at(pair.second));
            warn(self, ovl_proxy_at(pair.second), ovl_proxy_at(pair.first));
        }
    }
}

typedef struct announcement {
    finding *job;
    uint32_t proxy;
    size_t count;
} announcement;

static bool warn_visits(void *context, const uint32_t *visits, size_t count)
{
    announcement *self = context;
    const ovl_broadphase *broadphase = self->job->broadphase;
    for (size_t i = 0; i < count; i++) {
        uint32_t other = ovl_visit_target(visits[i]);
        if (!ovl_surely_apart(&broadphase->bounds.items[self->proxy], &broadphase->bounds.items[other]))
            warn(broadphase, other, self->proxy);
    }
    self->count += count;
    if (self->count > MOST_ANNOUNCED)
        self->job->sifts = false;
    return is_sifting(self->job);
}

// For the bodies that the cache does not know of, and that make no search of their own.
static void announce_range(void *context, ovl_range range)
{
    finding *job = context;
    const ovl_broadphase *self = job->broadphase;
    for (size_t i = range.begin; i < range.end && is_sifting(job); i++) {
        uint32_t index = job->announcers->items[i];
        const ovl_proxy *proxy = ovl_proxy_of(self, index);
        if (!(proxy->flags & OVL_PROXY_TRACKED) || *need_of(self, index) == OVL_NEEDS_TO_ANNOUNCE)
            continue;
        ovl_tree_query query = ovl_partner_query(self, index, proxy->group, self->bounds.items[index].box);
        ovl_search_trees(self, &query, 1, query.groups, warn_visits, &(announcement){job, index, 0});
    }
}

static void sift(finding *job)
{
    ovl_broadphase *self = job->broadphase;
    ovl_workers *workers = self->forest.workers;
    size_t covered = 0;
    for (size_t i = 0; i < self->lists.count; i++)
        covered += self->lists.items[i].covered;
    job->sifts = covered > self->cached_pairs / PAIRS_PER_SEARCH + self->stale.count + self->displaced.count;
    if (!job->sifts)
        return;
    ovl_for_tasks(workers, self->shards_in_use, ovl_worth_splitting(workers, self->cached_pairs, SIFT_GRAIN),
                  sift_shard, self);
    job->announcers = &self->stale;
    ovl_for_ranges(workers, self->stale.count, ANNOUNCE_GRAIN, announce_range, job);
    job->announcers = &self->displaced;
    ovl_for_ranges(workers, self->displaced.count, ANNOUNCE_GRAIN, announce_range, job);
}

// One batch of regions on its way down the trees.
typedef struct gathering {
    finding *job;
    ovl_tree_query queries[OVL_QUERY_BATCH];
    ovl_query_shapes shapes;
    ovl_candidates candidates[OVL_QUERY_BATCH];
} gathering;

static bool add_candidates(void *context, const uint32_t *visits, size_t count)
{
    gathering *self = context;
    for (size_t i = 0; i < count; i++) {
        uint32_t query = ovl_visit_query(visits[i]), other = ovl_visit_target(visits[i]);
        ovl_candidates *found = &self->candidates[query];
        if (found->count > 0 && found->components[0] == other) // its sole touch, in a group that may block
            continue;
        if (found->count < OVL_MOST_CANDIDATES)
            found->components[found->count] = other;
        found->count++;
        if (self->job->announcing)
            warn(self->job->broadphase, other, found->mover);
        if (found->count > (self->job->announcing ? MOST_ANNOUNCED : OVL_MOST_CANDIDATES))
            self->queries[query].groups = 0; // which stops its search
    }
    return true;
}

static bool gather(void *context, const uint32_t *visits, size_t count)
{
    gathering *self = context;
    return ovl_cull_visits(self->job->broadphase, self->queries, &self->shapes, visits, count, add_candidates,
                           self);
}

// Returns the groups that it wants.
static uint32_t start_search(gathering *self, size_t at, uint32_t entry)
{
    const ovl_broadphase *broadphase = self->job->broadphase;
    const ovl_region *region = &broadphase->regions.items[entry & ITEM_MASK];
    uint32_t mover = broadphase->turn_bodies->components[entry & ITEM_MASK];
    uint32_t groups = (entry & ONLY_BLOCKERS ? self->job->blocking
                                             : self->job->met)[(entry >> GROUP_SHIFT) % OVL_MOST_GROUPS];
    bool is_long = !(entry & IS_COVERED) && region->is_long;
    ovl_bounds bounds = entry & IS_IN_BOUNDS ? broadphase->bounds.items[mover] : region->bounds;
    ovl_aabb box = ovl_bare(bounds.box);
    self->shapes.shapes[at] = (ovl_float_shape){{0, 0, 0, 1}, (box.high - box.low) * 0.5F};
    if (broadphase->uses_shapes && bounds.inset > OVL_IN_GAP && !is_long) {
        bounds.inset = OVL_SHAPE_DECIDES;
        if (!(entry & IS_COVERED))
            self->shapes.shapes[at] =
                (ovl_float_shape){region->rotation, {0, 0, region->half_length, region->radius}};
    }
    self->shapes.bounds[at] = bounds;
    self->queries[at] = ovl_make_query(box, is_long ? 0 : groups, mover);
    self->candidates[at].mover = mover;
    self->candidates[at].count = is_long ? OVL_NONE : 0;
    if (entry & ONLY_BLOCKERS && broadphase->needs.items[mover] == OVL_NEEDS_ONE_TOUCH) {
        uint32_t other = self->candidates[at].components[0] = broadphase->sole_touches.items[mover];
        self->candidates[at].count = ovl_has(broadphase->scene, other, OVL_SOLID);
    }
    return self->queries[at].groups;
}

static void search_batch(finding *job, uint32_t worker, const uint64_t *keyed, size_t count)
{
    const ovl_broadphase *broadphase = job->broadphase;
    const ovl_turn_bodies *bodies = broadphase->turn_bodies;
    gathering self;
    self.job = job;
    uint32_t groups = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t item = ovl_value_of(keyed[i]) & ITEM_MASK;
        if (ovl_value_of(keyed[i]) & IS_IN_BOUNDS)
            ovl_prefetch_scattered(&broadphase->bounds.items[bodies->components[item]]);
        if (!(ovl_value_of(keyed[i]) & IS_COVERED))
            ovl_prefetch_scattered(&broadphase->regions.items[item]);
        ovl_prefetch_scattered(&bodies->components[item]);
    }
    for (size_t i = 0; i < count; i++)
        groups |= start_search(&self, i, ovl_value_of(keyed[i]));
    ovl_search_trees(broadphase, self.queries, count, groups, gather, &self);

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        ovl_candidates *found = &self.candidates[i];
        if (job->announcing && found->count > MOST_ANNOUNCED)
            job->sifts = false;
        if (found->count > OVL_MOST_CANDIDATES)
            found->count = OVL_NONE;
        if (found->count > 0)
            self.candidates[kept++] = *found;
    }
    bodies->found(bodies->context, worker, self.candidates, kept);
}

static void search_range(void *context, ovl_range range)
{
    finding *job = context;
    const ovl_broadphase *self = job->broadphase;
    for (size_t at = range.begin; at < range.end && !ovl_failed(self->forest.memory); at += OVL_QUERY_BATCH)
        search_batch(job, range.worker, self->renewed.keyed.items + at,
                     ovl_smaller(OVL_QUERY_BATCH, range.end - at));
}

// Makes the searches of the turns whose needs have a bit in `needs`, in the order of their places in the
// trees.
static void search(finding *job, unsigned needs)
{
    ovl_broadphase *self = job->broadphase;
    const ovl_turn_bodies bodies = *self->turn_bodies;
    const unsigned place_bits[2] = {ovl_bit_width(self->trees[0].nodes.count * OVL_FAN),
                                    ovl_bit_width(self->trees[1].nodes.count * OVL_FAN)};
    const bool sifts = job->sifts;
    uint64_t *keyed = self->renewed.keyed.items;
    size_t listed = 0, count = 0;
    const uint8_t *need_by_slot = self->needs.items;
    for (size_t i = 0; i < bodies.count; i++) {
        keyed[listed] = i;
        listed += needs >> need_by_slot[bodies.components[i]] & 1;
    }
    for (size_t i = 0; i < listed; i++) {
        if (i + LOOKAHEAD < listed)
            ovl_prefetch(ovl_proxy_of(self, bodies.components[keyed[i + LOOKAHEAD]]));
        uint32_t mover = bodies.components[keyed[i]], need = self->needs.items[mover];
        const ovl_proxy *proxy = ovl_proxy_of(self, mover);
        bool only_blockers = sifts && need <= OVL_NEEDS_ONE_TOUCH;
        bool descends = (only_blockers ? job->blocking : job->met)[proxy->group] != 0;
        uint64_t key = (uint64_t)proxy->place << LOCALITY_BITS >> place_bits[proxy->flags & OVL_PROXY_MOVING];
        keyed[count] =
            ovl_keyed(descends ? (uint32_t)key : 0,
                      (uint32_t)keyed[i] | (uint32_t)proxy->group << GROUP_SHIFT |
                          (need <= OVL_NEEDS_TOUCHES ? IS_COVERED : 0) |
                          (need != OVL_NEEDS_ALL ? IS_IN_BOUNDS : 0) | (only_blockers ? ONLY_BLOCKERS : 0));
        count += descends || need == OVL_NEEDS_ONE_TOUCH;
    }
    self->renewed.keyed.count = count;
    ovl_sort(self->forest.workers, &self->renewed, 0, count, LOCALITY_BITS);
    ovl_for_ranges(self->forest.workers, count, OVL_QUERY_BATCH, search_range, job);
}

void ovl_find_turn_candidates(ovl_broadphase *self)
{
    if (!ovl_sorter_reset(self->forest.memory, self->forest.workers, &self->renewed,
                          self->turn_bodies->count))
        return;
    finding job = {.broadphase = self};
    bool blocks = false;
    for (unsigned group = 0; group < self->groups.count; group++) {
        job.met[group] = ovl_groups_met(&self->groups, group, false);
        job.blocking[group] = ovl_groups_met(&self->groups, group, true);
        blocks |= job.blocking[group] != 0;
    }
    sift(&job);
    unsigned needs = 1 << OVL_NEEDS_TO_ANNOUNCE;
    job.announcing = job.sifts;
    if (job.announcing && self->displaced.count > 0) {
        search(&job, needs);
        needs = 0;
    }
    job.announcing = false;
    search(&job, needs | 1 << OVL_NEEDS_ALL | 1 << OVL_NEEDS_TOUCHES | 1 << OVL_NEEDS_ONE_TOUCH |
                     (unsigned)(blocks || !job.sifts) << OVL_NEEDS_BLOCKERS);
}
