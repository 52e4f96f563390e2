// The trees during a step's turns, when a body that a turn moves may be anywhere in its region.
//
// The region stands in for the body's bounds. Most regions lie within their margins, and so are in the trees
// already. The other bodies are *displaced*, as are those that have left their margins earlier in the batch.
// If any turn could meet them, they are hidden in their own trees and put in a third, which lasts one step.
#include "broadphase/measure.h"
#include "broadphase/search.h"

enum {
    REGION_GRAIN = 1024,
    LONGEST_WAY = 4 // in typical sizes
};

typedef struct measuring {
    ovl_broadphase *broadphase;
    uint32_t wanted; // the groups that some turn searches
    double typical_size;
} measuring;

// The rotation takes z to the travel or its reverse, whichever is the nearer, by turning about their cross
// product.
static void set_capsule(ovl_region *region, const ovl_search *search)
{
    ovl_vec3 axis = search->travel.z < 0 ? ovl_negate(search->travel) : search->travel;
    double length = sqrt(ovl_dot(axis, axis));
    region->half_length = (float)(length / 2);
    region->radius = (float)(sqrt(ovl_dot(search->reach, search->reach)) + ovl_search_slack(search) + 1e-9);
    region->rotation = (ovl_quad){0, 0, 0, 1};
    if (length > 1e-9) {
        double scale = 1 / sqrt(2 * length * (length + axis.z));
        region->rotation =
            ovl_narrow_rotation((ovl_quat){-axis.y * scale, axis.x * scale, 0, (length + axis.z) * scale});
    }
}

static inline ovl_aabb measure_region(const measuring *job, const ovl_search *search, ovl_region *region)
{
    const ovl_broadphase *self = job->broadphase;
    region->groups = ovl_wanted_groups(&self->groups, search->channels, search->meeting);
    region->is_long = true;
    if (!ovl_is_search_measurable(search))
        return ovl_everywhere().box;
    region->is_long =
        ovl_largest(ovl_abs(search->travel)) > LONGEST_WAY * (job->typical_size + ovl_largest(search->reach));
    if (self->uses_shapes)
        set_capsule(region, search);
    ovl_extent box = ovl_swept_box(search);
    return ovl_measure_in_space(&self->space, box.centre, ovl_narrow_vector(box.reach), OVL_ONLY_EXACT).box;
}

static void measure_range(void *context, ovl_range range)
{
    const measuring *job = context;
    ovl_broadphase *self = job->broadphase;
    const ovl_turn_bodies *bodies = self->turn_bodies;
    ovl_batch_lists *lists = &self->lists.items[range.worker];
    for (size_t i = range.begin; i < range.end; i++) {
        uint32_t index = bodies->components[i];
        ovl_region *region = &self->regions.items[i];
        ovl_proxy *proxy = ovl_proxy_of(self, index);
        ovl_bounds *held = &self->bounds.items[index];
        OVL_ASSERT((proxy->flags & (OVL_PROXY_PRESENT | OVL_PROXY_REGION)) == OVL_PROXY_PRESENT);
        ovl_search search = bodies->describe(bodies->context, index);
        ovl_aabb box = measure_region(job, &search, region);
        bool holds = ovl_margin_holds(proxy, box, self->uses_shapes);
        bool covered = holds && (proxy->flags & (OVL_PROXY_TRACKED | OVL_PROXY_STALE)) == OVL_PROXY_TRACKED &&
                       held->stamp >= ovl_oldest_cached_stamp(self->now);
        bool displaced = !holds && job->wanted >> proxy->group & 1;
        bool announces = displaced && region->groups && !region->is_long;
        region->own_bounds = *held;
        ovl_store_bounds(held, box, held->stamp);
        proxy->flags |= OVL_PROXY_REGION;
        self->needs.items[index] = covered     ? OVL_NEEDS_BLOCKERS
                                   : announces ? OVL_NEEDS_TO_ANNOUNCE
                                               : OVL_NEEDS_ALL;
        lists->covered += covered;
        if (displaced)
            OVL_PUSH(self->forest.memory, lists->displaced, index);
    }
}

// Gathers them all in the first worker's list.
static ovl_indices *list_displaced(ovl_broadphase *self, uint32_t wanted)
{
    ovl_memory *memory = self->forest.memory;
    ovl_indices *displaced = &self->lists.items[0].displaced;
    for (size_t i = 0; i < self->lists.count; i++) {
        const ovl_batch_lists *lists = &self->lists.items[i];
        if (i > 0)
            OVL_APPEND(memory, *displaced, lists->displaced.items, lists->displaced.count);
        for (size_t at = 0; at < lists->renewed.count; at++) {
            uint32_t index = ovl_value_of(lists->renewed.items[at]) & OVL_RENEWED_PROXY;
            if (wanted >> ovl_proxy_of(self, index)->group & 1)
                OVL_PUSH(memory, *displaced, index);
        }
    }
    return displaced;
}

static void show_in_own_tree(const ovl_broadphase *self, uint32_t index, bool shown)
{
    ovl_tree_show(&self->trees[ovl_proxy_of(self, index)->flags & OVL_PROXY_MOVING], index, shown);
}

static void displace_range(void *context, ovl_range range)
{
    const ovl_broadphase *self = context;
    for (size_t i = range.begin; i < range.end; i++) {
        uint32_t index = self->lists.items[0].displaced.items[i];
        ovl_proxy *copy = &self->region_forest.proxies.items[index];
        *copy = *ovl_proxy_of(self, index);
        ovl_store_box(&copy->box, self->bounds.items[index].box);
        show_in_own_tree(self, index, false);
    }
}

static void build_region_tree(ovl_broadphase *self, const ovl_indices *displaced)
{
    ovl_tree *tree = &self->trees[OVL_REGION_TREE];
    ovl_memory *memory = self->forest.memory;
    while (tree->members.count < self->trees[OVL_MOVING_TREE].members.count && !ovl_failed(memory))
        OVL_PUSH(memory, tree->members, 0);
    if (ovl_failed(memory) || !OVL_RESERVE(memory, self->region_forest.proxies, self->bounds.count))
        return;
    ovl_for_ranges(self->forest.workers, displaced->count, REGION_GRAIN, displace_range, self);
    for (size_t i = 0; i < displaced->count; i++) {
        ovl_tree_add(tree, displaced->items[i]);
        self->groups.occupied[OVL_REGION_TREE] |=
            1U << self->region_forest.proxies.items[displaced->items[i]].group;
    }
    ovl_tree_rebuild(tree);
}

void ovl_broadphase_begin_turns(ovl_broadphase *self, const ovl_turn_bodies *bodies)
{
    OVL_ASSERT(self->scene->changed.count == 0 && !self->turn_bodies);
    ovl_memory *memory = self->forest.memory;
    if (self->only_listing)
        ovl_move_listed(self);
    while (self->needs.count < self->bounds.count && !ovl_failed(memory))
        OVL_PUSH(memory, self->needs, OVL_NEEDS_ALL);
    if (ovl_failed(memory) || !OVL_RESERVE(memory, self->regions, bodies->count))
        return;
    self->turn_bodies = bodies;
    measuring job = {
        self, ovl_wanted_groups(&self->groups, bodies->channels, bodies->meeting),
        ovl_maxf(self->trees[OVL_RESTING_TREE].typical_size, self->trees[OVL_MOVING_TREE].typical_size)};
    ovl_for_ranges(self->forest.workers, bodies->count, REGION_GRAIN, measure_range, &job);
    const ovl_indices *displaced = list_displaced(self, job.wanted);
    if (displaced->count > 0)
        build_region_tree(self, displaced);
    if (!ovl_failed(memory))
        ovl_find_turn_candidates(self, displaced);
}

static void restore_range(void *context, ovl_range range)
{
    const ovl_broadphase *self = context;
    for (size_t i = range.begin; i < range.end; i++) {
        uint32_t index = self->turn_bodies->components[i];
        self->bounds.items[index] = self->regions.items[i].own_bounds;
        ovl_proxy_of(self, index)->flags &= (uint8_t)~OVL_PROXY_REGION;
    }
}

// A broadphase whose memory has run out is only ever thrown away.
void ovl_broadphase_end_turns(ovl_broadphase *self)
{
    if (ovl_failed(self->forest.memory))
        return;
    ovl_for_ranges(self->forest.workers, self->turn_bodies->count, REGION_GRAIN, restore_range, self);
    ovl_tree *tree = &self->trees[OVL_REGION_TREE];
    const ovl_indices *displaced = &self->lists.items[0].displaced;
    for (size_t i = 0; i < displaced->count; i++) {
        show_in_own_tree(self, displaced->items[i], true);
        tree->members.items[displaced->items[i] / 64] = 0;
    }
    tree->count = self->groups.occupied[OVL_REGION_TREE] = 0;
    self->turn_bodies = NULL;
}
