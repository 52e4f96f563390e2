// Many short searches at once, as a step's queued sweeps are. Each goes down the trees as the box around its
// whole way. A turned or round body fills little of its bounds, so it must also meet a capsule around that
// way.
#include "broadphase/measure.h"
#include "broadphase/search.h"

enum {
    LONGEST_WAY = 4, // in typical sizes
    SHAPES_TESTED_TOGETHER = 128
};

_Static_assert((int)OVL_SEARCH_BATCH == (int)OVL_QUERY_BATCH, "the searches go down a tree as one batch");

typedef struct gathering {
    const ovl_broadphase *broadphase;
    const ovl_search *searches;
    ovl_candidates *candidates;
    ovl_tree_query queries[OVL_SEARCH_BATCH];
    ovl_bounds ways[OVL_SEARCH_BATCH];
    ovl_float_shape capsules[OVL_SEARCH_BATCH];
    uint64_t has_capsule; // a bit for each search

    // Pairs of a proxy and a search.
    size_t untested;
    ovl_cached_pair pairs[SHAPES_TESTED_TOGETHER + OVL_BLOCK_PAIRS];
} gathering;

static void add_candidate(gathering *self, uint32_t target, uint32_t query)
{
    ovl_candidates *found = &self->candidates[query];
    if (found->count < OVL_MOST_CANDIDATES)
        found->components[found->count++] = target;
    else
        found->count = OVL_NONE;
}

static void test_shapes(gathering *self)
{
    ovl_verdicts verdicts[SHAPES_TESTED_TOGETHER / OVL_BLOCK_PAIRS];
    ovl_fill_block(self->pairs, self->untested);
    self->broadphase->forest.kernel.classify(ovl_float_bodies_of(self->broadphase),
                                             (ovl_float_bodies){self->ways, self->capsules}, self->pairs,
                                             self->untested, verdicts);
    for (size_t i = 0; i < self->untested; i++)
        if (!(verdicts[i / OVL_BLOCK_PAIRS].apart >> i % OVL_BLOCK_PAIRS & 1))
            add_candidate(self, ovl_proxy_at(self->pairs[i].first), ovl_proxy_at(self->pairs[i].second));
    self->untested = 0;
}

// The rotation takes z to the travel or its reverse, whichever is the nearer, by turning about their cross
// product.
static ovl_float_shape capsule_around(const ovl_search *search)
{
    ovl_vec3 way = search->travel.z < 0 ? ovl_negate(search->travel) : search->travel;
    double length = sqrt(ovl_dot(way, way));
    float radius = (float)(sqrt(ovl_dot(search->reach, search->reach)) + ovl_search_slack(search) + 1e-9);
    if (length < 1e-9)
        return (ovl_float_shape){{0, 0, 0, 1}, {0, 0, 0, radius}};
    double scale = 1 / sqrt(2 * length * (length + way.z));
    return (ovl_float_shape){
        ovl_narrow_rotation((ovl_quat){-way.y * scale, way.x * scale, 0, (length + way.z) * scale}),
        {0, 0, (float)(length / 2), radius}};
}

static void queue_shape_test(gathering *self, uint32_t target, uint32_t query)
{
    ovl_prefetch(&self->broadphase->shapes.items[target]);
    if (!(self->has_capsule >> query & 1))
        self->capsules[query] = capsule_around(&self->searches[query]);
    self->has_capsule |= (uint64_t)1 << query;
    self->pairs[self->untested++] = ovl_pair_of_proxies(target, query);
    if (self->untested == SHAPES_TESTED_TOGETHER)
        test_shapes(self);
}

static bool gather(void *context, const uint32_t *visits, size_t count)
{
    gathering *self = context;
    const ovl_bounds *bounds = self->broadphase->bounds.items;
    for (size_t i = 0; i < count; i++)
        ovl_prefetch(&bounds[ovl_visit_target(visits[i])]);
    for (size_t i = 0; i < count; i++) {
        uint32_t query = ovl_visit_query(visits[i]), target = ovl_visit_target(visits[i]);
        const ovl_bounds *way = &self->ways[query];
        if ((target == self->queries[query].asker) | ovl_surely_apart(way, &bounds[target]))
            continue;
        if (!ovl_is_unrotated_box(bounds[target].inset) &&
            ovl_has_float_shape(ovl_minf(bounds[target].inset, way->inset)))
            queue_shape_test(self, target, query);
        else
            add_candidate(self, target, query);
    }
    return true;
}

void ovl_broadphase_search_together(const ovl_broadphase *self, const ovl_search *searches,
                                    const uint32_t *movers, size_t count, ovl_candidates *candidates)
{
    OVL_ASSERT(count <= OVL_SEARCH_BATCH && self->scene->changed.count == 0);
    gathering job;
    job.broadphase = self;
    job.searches = searches;
    job.candidates = candidates;
    job.has_capsule = job.untested = 0;
    double typical =
        ovl_maxf(self->trees[OVL_RESTING_TREE].typical_size, self->trees[OVL_MOVING_TREE].typical_size);
    uint32_t all_groups = 0;
    for (size_t i = 0; i < count; i++) {
        const ovl_search *search = &searches[i];
        ovl_vec3 half_way = ovl_scale(search->travel, 0.5), reach = ovl_add(search->reach, ovl_abs(half_way));
        bool is_short =
            ovl_is_search_measurable(search) &&
            ovl_largest(ovl_abs(search->travel)) < LONGEST_WAY * (typical + ovl_largest(search->reach));
        candidates[i].count = is_short ? 0 : OVL_NONE;
        job.ways[i].box = ovl_empty_aabb();
        if (is_short)
            job.ways[i] = ovl_measure_in_space(&self->space, ovl_add(search->centre, half_way),
                                               ovl_narrow_vector(ovl_grown(reach, ovl_search_slack(search))),
                                               OVL_SHAPE_DECIDES);
        uint32_t groups = is_short ? ovl_wanted_groups(&self->groups, search->channels, search->meeting) : 0;
        job.queries[i] = ovl_make_query(job.ways[i].box, groups, movers[i]);
        all_groups |= groups;
    }
    ovl_search_trees(self, job.queries, count, all_groups, gather, &job);
    test_shapes(&job);
}
