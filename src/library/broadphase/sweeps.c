// A step's queued sweeps, searched for together.
//
// A sweep that stays within its mover's margin can only touch what the mover has a cached pair with, so one
// pass over those pairs spares most such sweeps from searching for anything but blockers. The rest go down
// the trees in batches, each as the box around its whole way. A turned or round body fills little of its
// bounds, so it must also meet a capsule around that way.
#include "broadphase/cull.h"
#include "broadphase/measure.h"
#include "broadphase/search.h"

enum {
    WAY_GRAIN = 1024,
    LOCALITY_BITS = 11,    // of the key that the searches are sorted by: one pass of the sort
    LONGEST_WAY = 4,       // in typical sizes
    PAIRS_PER_SEARCH = 16, // searching for one sweep costs more than looking at this many cached pairs
};

// Values of ovl_broadphase.crowded.
enum {
    CLEAR,
    CROWDED
};

typedef struct sweeping {
    ovl_broadphase *broadphase;
    const uint32_t *movers;
    const ovl_sweeper *sweeper;
    bool sifts;
    ovl_quad longest_way;
} sweeping;

// The rotation takes z to the travel or its reverse, whichever is the nearer, by turning about their cross
// product.
static void set_capsule(ovl_way *way, const ovl_search *search)
{
    ovl_vec3 axis = search->travel.z < 0 ? ovl_negate(search->travel) : search->travel;
    double length = sqrt(ovl_dot(axis, axis));
    way->half_length = (float)(length / 2);
    way->radius = (float)(sqrt(ovl_dot(search->reach, search->reach)) + ovl_search_slack(search) + 1e-9);
    way->rotation = (ovl_quad){0, 0, 0, 1};
    if (length > 1e-9) {
        double scale = 1 / sqrt(2 * length * (length + axis.z));
        way->rotation =
            ovl_narrow_rotation((ovl_quat){-axis.y * scale, axis.x * scale, 0, (length + axis.z) * scale});
    }
}

// A way that is too long to search for here gets empty bounds.
static void measure_way(const ovl_broadphase *self, const ovl_search *search, ovl_way *way)
{
    double typical =
        ovl_maxf(self->trees[OVL_RESTING_TREE].typical_size, self->trees[OVL_MOVING_TREE].typical_size);
    way->groups = ovl_wanted_groups(&self->groups, search->channels, search->meeting);
    if (!ovl_is_search_measurable(search) ||
        ovl_largest(ovl_abs(search->travel)) > LONGEST_WAY * (typical + ovl_largest(search->reach))) {
        way->bounds.box = ovl_empty_aabb();
        return;
    }
    ovl_vec3 half_way = ovl_scale(search->travel, 0.5);
    ovl_vec3 reach = ovl_grown(ovl_add(search->reach, ovl_abs(half_way)), ovl_search_slack(search));
    way->bounds =
        ovl_measure_in_space(&self->space, ovl_add(search->centre, half_way), ovl_narrow_vector(reach),
                             self->uses_shapes ? OVL_SHAPE_DECIDES : OVL_ONLY_EXACT);
    if (self->uses_shapes)
        set_capsule(way, search);
}

static bool is_too_long(const ovl_way *way)
{
    return way->bounds.low[0] > way->bounds.high[0];
}

static bool is_covered_by_cache(const ovl_broadphase *self, const ovl_way *way)
{
    const ovl_proxy *proxy = ovl_proxy_of(self, way->mover);
    return (proxy->flags & (OVL_PROXY_TRACKED | OVL_PROXY_STALE)) == OVL_PROXY_TRACKED && !is_too_long(way) &&
           ovl_margin_holds(proxy, way->bounds.box, self->uses_shapes) &&
           self->bounds.items[way->mover].stamp >= ovl_oldest_cached_stamp(self->now);
}

static void measure_range(void *context, ovl_range range)
{
    const sweeping *job = context;
    const ovl_broadphase *self = job->broadphase;
    ovl_batch_lists *lists = &self->lists.items[range.worker];
    for (size_t i = range.begin; i < range.end; i++) {
        ovl_way *way = &self->ways.items[i];
        ovl_search search = job->sweeper->describe(job->sweeper->context, way->mover = job->movers[i]);
        measure_way(self, &search, way);
        bool covered = job->sifts && is_covered_by_cache(self, way);
        self->crowded.items[way->mover] = covered ? CLEAR : CROWDED;
        if (covered) {
            ovl_aabb from = ovl_bare(self->bounds.items[way->mover].box), to = ovl_bare(way->bounds.box);
            lists->longest_way =
                ovl_quad_max(lists->longest_way, ovl_quad_max(from.low - to.low, to.high - from.high));
            lists->placed++;
        }
    }
}

static inline void mark_crowded(const ovl_broadphase *self, uint32_t proxy)
{
    atomic_store_explicit((_Atomic uint8_t *)&self->crowded.items[proxy], CROWDED, memory_order_relaxed);
}

static void sift_shard(void *context, ovl_range task)
{
    const sweeping *job = context;
    const ovl_broadphase *self = job->broadphase;
    const ovl_cached_pairs *pairs = &self->shards.items[task.begin].unlinked;
    for (size_t i = 0; i < pairs->count; i++) {
        if (i + OVL_RETEST_LOOKAHEAD < pairs->count)
            ovl_prefetch_pairs(self->bounds.items, pairs->items + i, 1);
        ovl_aabb shared =
            ovl_aabb_intersection(ovl_bounds_at(self->bounds.items, pairs->items[i].first)->box,
                                  ovl_bounds_at(self->bounds.items, pairs->items[i].second)->box);
        if (ovl_all_three(shared.low - shared.high <= job->longest_way)) {
            mark_crowded(self, ovl_proxy_at(pairs->items[i].first));
            mark_crowded(self, ovl_proxy_at(pairs->items[i].second));
        }
    }
}

static bool mark_visits(void *context, const uint32_t *visits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mark_crowded(context, ovl_visit_target(visits[i]));
    return true;
}

// Leaves CLEAR only the covered movers that can touch nothing. A stale body has no cached pairs, so it
// searches.
static void sift(sweeping *job)
{
    ovl_broadphase *self = job->broadphase;
    size_t covered = 0;
    for (size_t i = 0; i < self->lists.count; i++) {
        covered += self->lists.items[i].placed;
        job->longest_way = ovl_quad_max(job->longest_way, self->lists.items[i].longest_way * (1 + 0x1p-20F));
    }
    job->sifts = covered * PAIRS_PER_SEARCH > self->cached_pairs + self->stale.count * PAIRS_PER_SEARCH;
    if (!job->sifts)
        return;
    ovl_workers *workers = self->forest.workers;
    ovl_for_tasks(workers, self->shards_in_use,
                  ovl_worth_splitting(workers, self->cached_pairs, 4 * (size_t)WAY_GRAIN), sift_shard, job);
    for (size_t i = 0; i < self->stale.count; i++) {
        uint32_t index = self->stale.items[i];
        if (!(ovl_proxy_of(self, index)->flags & OVL_PROXY_TRACKED))
            continue;
        ovl_tree_query query =
            ovl_partner_query(self, index, ovl_proxy_of(self, index)->group, self->bounds.items[index].box);
        ovl_search_trees(self, &query, 1, query.groups, mark_visits, self);
    }
}

// Keys the ways that have anything to search for by where their movers are in the trees. Returns how many.
static size_t key_ways(const sweeping *job, size_t count)
{
    ovl_broadphase *self = job->broadphase;
    uint32_t occupied = self->groups.occupied[OVL_RESTING_TREE] | self->groups.occupied[OVL_MOVING_TREE];
    const unsigned place_bits[2] = {ovl_bit_width(self->trees[0].nodes.count * OVL_FAN),
                                    ovl_bit_width(self->trees[1].nodes.count * OVL_FAN)};
    size_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t mover = job->movers[i];
        if (job->sifts && self->crowded.items[mover] == CLEAR) {
            uint32_t blocking =
                occupied & ovl_blocking_groups(&self->groups, &self->scene->pairings.items[mover]);
            if (!blocking)
                continue;
            self->ways.items[i].groups = blocking;
        }
        const ovl_proxy *proxy = ovl_proxy_of(self, mover);
        uint64_t key = (uint64_t)proxy->place << LOCALITY_BITS >> place_bits[proxy->flags & OVL_PROXY_MOVING];
        self->renewed.keyed.items[kept++] = ovl_keyed((uint32_t)key, i);
    }
    return kept;
}

// One batch of ways on its way down the trees.
typedef struct gathering {
    const ovl_broadphase *broadphase;
    ovl_tree_query queries[OVL_QUERY_BATCH];
    ovl_query_shapes capsules;
    ovl_candidates candidates[OVL_QUERY_BATCH];
} gathering;

static bool add_candidates(void *context, const uint32_t *visits, size_t count)
{
    gathering *self = context;
    for (size_t i = 0; i < count; i++) {
        ovl_candidates *found = &self->candidates[ovl_visit_query(visits[i])];
        if (found->count < OVL_MOST_CANDIDATES)
            found->components[found->count++] = ovl_visit_target(visits[i]);
        else
            found->count = OVL_NONE;
    }
    return true;
}

static bool gather(void *context, const uint32_t *visits, size_t count)
{
    gathering *self = context;
    return ovl_cull_visits(self->broadphase, self->queries, &self->capsules, visits, count, add_candidates,
                           self);
}

static void search_batch(const sweeping *job, uint32_t worker, const uint64_t *keyed, size_t count)
{
    const ovl_broadphase *broadphase = job->broadphase;
    gathering self;
    self.broadphase = broadphase;
    uint32_t groups = 0;
    for (size_t i = 0; i < count; i++)
        ovl_prefetch_scattered(&broadphase->ways.items[ovl_value_of(keyed[i])]);
    for (size_t i = 0; i < count; i++) {
        const ovl_way *way = &broadphase->ways.items[ovl_value_of(keyed[i])];
        self.queries[i] = ovl_make_query(way->bounds.box, is_too_long(way) ? 0 : way->groups, way->mover);
        self.capsules.bounds[i] = way->bounds;
        self.capsules.shapes[i] = (ovl_float_shape){way->rotation, {0, 0, way->half_length, way->radius}};
        self.candidates[i].mover = way->mover;
        self.candidates[i].count = is_too_long(way) ? OVL_NONE : 0;
        groups |= self.queries[i].groups;
    }
    ovl_search_trees(broadphase, self.queries, count, groups, gather, &self);

    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (self.candidates[i].count > 0)
            self.candidates[kept++] = self.candidates[i];
    job->sweeper->found(job->sweeper->context, worker, self.candidates, kept);
}

static void search_range(void *context, ovl_range range)
{
    const sweeping *job = context;
    const ovl_broadphase *self = job->broadphase;
    for (size_t at = range.begin; at < range.end && !ovl_failed(self->forest.memory); at += OVL_QUERY_BATCH)
        search_batch(job, range.worker, self->renewed.keyed.items + at,
                     ovl_smaller(OVL_QUERY_BATCH, range.end - at));
}

void ovl_broadphase_search_sweeps(ovl_broadphase *self, const uint32_t *movers, size_t count,
                                  const ovl_sweeper *sweeper)
{
    OVL_ASSERT(self->scene->changed.count == 0);
    ovl_memory *memory = self->forest.memory;
    ovl_workers *workers = self->forest.workers;
    if (!ovl_clear_lists(self) || !OVL_RESERVE(memory, self->ways, count) ||
        !OVL_RESERVE(memory, self->crowded, self->bounds.count) ||
        !ovl_sorter_reset(memory, workers, &self->renewed, count))
        return;
    sweeping job = {self, movers, sweeper, count * PAIRS_PER_SEARCH > self->cached_pairs, ovl_splat(0)};
    ovl_for_ranges(workers, count, WAY_GRAIN, measure_range, &job);
    sift(&job);
    count = self->renewed.keyed.count = key_ways(&job, count);
    ovl_sort(workers, &self->renewed, 0, count, LOCALITY_BITS);
    ovl_for_ranges(workers, count, OVL_QUERY_BATCH, search_range, &job);
}
