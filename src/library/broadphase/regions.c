// The trees during a step's turns, when a body that a turn moves may be anywhere in its region.
//
// Most regions lie within their margins, and so are in the trees already: they only stand in for the bodies'
// bounds. The other bodies are *loose*, as are those that have left their margins earlier in the batch. A
// loose body that some turn could meet is *displaced*: hidden in its own tree, and put in a third for this
// one step.
#include "broadphase/measure.h"
#include "broadphase/search.h"

enum {
    REGION_GRAIN = 1024,
    LOOKAHEAD = 8,
    LONGEST_WAY = 4 // in typical sizes
};

// A region in floats.
typedef struct way {
    ovl_aabb box;
    ovl_quad reach, travel;
    bool searches;
} way;

// The padding covers the rounding here, and what the exact tests allow for the travel.
static inline way extend_bounds(const ovl_bounds *bounds, const ovl_body *body, const ovl_vec3 *goal)
{
    ovl_aabb start = ovl_bare(bounds->box);
    ovl_quad travel = ovl_narrow_vector(ovl_sub(*goal, body->position));
    ovl_quad padding =
        ovl_spread_largest(ovl_quad_max(start.high, -start.low) + ovl_quad_abs(travel)) * 0x1p-21F;
    ovl_aabb box = {start.low + (ovl_quad_min(travel, ovl_splat(0)) - padding),
                    start.high + (ovl_quad_max(travel, ovl_splat(0)) + padding)};
    box.high = ovl_with_payload(box.high, 0) + (ovl_quad){0, 0, 0, OVL_ONLY_EXACT};
    return (way){box, (start.high - start.low) * 0.5F + padding, travel, true};
}

static way measure_described(const ovl_broadphase *self, uint32_t index)
{
    ovl_search search = self->turn_bodies->describe(self->turn_bodies->context, index);
    if (!ovl_is_search_measurable(&search))
        return (way){ovl_everywhere().box, ovl_splat(0), {OVL_FARTHEST, 0, 0, 0}, search.channels != 0};
    ovl_extent box = ovl_swept_box(&search);
    return (way){
        ovl_measure_in_space(&self->space, box.centre, ovl_narrow_vector(box.reach), OVL_ONLY_EXACT).box,
        ovl_narrow_vector(ovl_grow(search.reach, ovl_search_slack(&search))),
        ovl_narrow_vector(search.travel), search.channels != 0};
}

static inline float length_of(ovl_quad v)
{
    ovl_quad squares = v * v;
    return sqrtf(squares[0] + squares[1] + squares[2]);
}

// The rotation takes z to the travel or its reverse, whichever is the nearer, by turning about their cross
// product.
static inline void set_capsule(ovl_region *region, const way *measured)
{
    ovl_quad axis = measured->travel[2] < 0 ? -measured->travel : measured->travel;
    float length = length_of(axis), radius = length_of(measured->reach);
    region->half_length = length / 2;
    region->radius = radius + 0x1p-18F * (radius + length) + 1e-9F;
    region->rotation = (ovl_quad){0, 0, 0, 1};
    if (length > 1e-9F)
        region->rotation =
            (ovl_quad){-axis[1], axis[0], 0, length + axis[2]} * (1 / sqrtf(2 * length * (length + axis[2])));
}

static inline void keep_region(const ovl_broadphase *self, ovl_region *region, const way *measured)
{
    float typical =
        ovl_maxf(self->trees[OVL_RESTING_TREE].typical_size, self->trees[OVL_MOVING_TREE].typical_size);
    region->bounds.box = measured->box;
    region->is_long = ovl_spread_largest(ovl_with_payload(ovl_quad_abs(measured->travel), 0))[0] >
                      LONGEST_WAY * (typical + ovl_spread_largest(ovl_with_payload(measured->reach, 0))[0]);
    if (self->uses_shapes && !region->is_long)
        set_capsule(region, measured);
}

static inline bool is_cached(const ovl_proxy *proxy, const ovl_bounds *held, uint32_t oldest_stamp)
{
    return (proxy->flags & (OVL_PROXY_TRACKED | OVL_PROXY_STALE)) == OVL_PROXY_TRACKED &&
           held->stamp >= oldest_stamp;
}

static inline void place_region(ovl_broadphase *self, ovl_batch_lists *lists, size_t item,
                                const way *measured)
{
    uint32_t index = self->turn_bodies->components[item];
    const ovl_proxy *proxy = ovl_proxy_of(self, index);
    ovl_bounds *held = &self->bounds.items[index];
    bool holds = ovl_margin_holds(proxy, measured->box, self->uses_shapes);
    bool covered = holds && is_cached(proxy, held, ovl_oldest_cached_stamp(self->now));
    if (holds) {
        ovl_store_bounds(held, measured->box, held->stamp);
    } else {
        OVL_PUSH(self->forest.memory, lists->loose, ovl_keyed((uint32_t)item, index));
        lists->loose_groups |= 1U << proxy->group;
    }
    if (!covered)
        keep_region(self, &self->regions.items[item], measured);
    self->needs.items[index] = !measured->searches ? OVL_NEEDS_NOTHING
                               : covered           ? OVL_NEEDS_BLOCKERS
                                                   : OVL_NEEDS_ALL;
    lists->searching_groups |= 1U << proxy->group;
    lists->covered += covered;
}

// Places those of up to 64 straight regions that the cache covers, and returns a bit for each of the rest. It
// makes no calls and few branches, so that several bodies are in flight at once.
static uint64_t place_covered(const ovl_broadphase *self, ovl_batch_lists *lists, const uint32_t *components,
                              size_t count)
{
    const ovl_proxy *proxies = self->forest.proxies.items;
    const ovl_body *bodies = self->scene->bodies.items;
    const ovl_vec3 *goals = self->scene->goals.items;
    ovl_bounds *bounds = self->bounds.items;
    uint8_t *needs = self->needs.items;
    const size_t ahead = ovl_slot_lookahead(self->scene);
    const uint32_t oldest = ovl_oldest_cached_stamp(self->now);
    const bool uses_shapes = self->uses_shapes;
    uint64_t rest = 0;
    uint32_t groups = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = components[i];
        ovl_prefetch_ahead(&proxies[index], ahead * sizeof *proxies);
        ovl_prefetch_ahead(&bounds[index], ahead * sizeof *bounds);
        ovl_prefetch_ahead(&bodies[index], ahead * sizeof *bodies);
        ovl_prefetch_ahead(&goals[index], ahead * sizeof *goals);
        ovl_aabb box = extend_bounds(&bounds[index], &bodies[index], &goals[index]).box;
        groups |= 1U << proxies[index].group;
        if (ovl_margin_holds(&proxies[index], box, uses_shapes) &&
            is_cached(&proxies[index], &bounds[index], oldest)) {
            ovl_store_bounds(&bounds[index], box, bounds[index].stamp);
            needs[index] = OVL_NEEDS_BLOCKERS;
        } else {
            rest |= (uint64_t)1 << i;
        }
    }
    lists->searching_groups |= groups;
    lists->covered += count - ovl_popcount(rest);
    return rest;
}

static void measure_range(void *context, ovl_range range)
{
    ovl_broadphase *self = context;
    const uint32_t *components = self->turn_bodies->components;
    ovl_batch_lists *lists = &self->lists.items[range.worker];
    size_t at = range.begin, straight_end = self->space.has_gaps
                                                ? 0
                                                : ovl_smaller(self->turn_bodies->straight_count, range.end);
    for (size_t count; at < straight_end; at += count) {
        count = ovl_smaller(straight_end - at, 64);
        for (uint64_t rest = place_covered(self, lists, components + at, count); rest; rest &= rest - 1) {
            size_t item = at + ovl_trailing_zeros(rest), index = components[item];
            way measured = extend_bounds(&self->bounds.items[index], &self->scene->bodies.items[index],
                                         &self->scene->goals.items[index]);
            place_region(self, lists, item, &measured);
        }
    }
    for (; at < range.end; at++) {
        way measured = measure_described(self, components[at]);
        place_region(self, lists, at, &measured);
    }
}

// `item` is OVL_NONE for a body that has moved already.
static void displace(ovl_broadphase *self, uint32_t wanted, uint32_t index, uint32_t item)
{
    if (wanted >> ovl_proxy_of(self, index)->group & 1) {
        OVL_PUSH(self->forest.memory, self->displaced, index);
        OVL_PUSH(self->forest.memory, self->displaced_items, item);
    }
}

static void list_displaced(ovl_broadphase *self)
{
    uint32_t searching = 0, wanted = 0;
    for (size_t i = 0; i < self->lists.count; i++)
        searching |= self->lists.items[i].searching_groups;
    for (; searching; searching &= searching - 1)
        wanted |= ovl_groups_met(&self->groups, ovl_trailing_zeros(searching), false);
    self->displaced.count = self->displaced_items.count = 0;
    for (size_t i = 0; i < self->lists.count; i++) {
        const ovl_batch_lists *lists = &self->lists.items[i];
        for (size_t at = 0; wanted & lists->loose_groups && at < lists->loose.count; at++)
            displace(self, wanted, ovl_value_of(lists->loose.items[at]), ovl_key_of(lists->loose.items[at]));
        for (size_t at = 0; at < lists->renewed.count; at++)
            displace(self, wanted, ovl_value_of(lists->renewed.items[at]) & OVL_RENEWED_PROXY, OVL_NONE);
    }
}

static void show_in_own_tree(const ovl_broadphase *self, uint32_t index, bool shown)
{
    ovl_tree_show(&self->trees[ovl_proxy_of(self, index)->flags & OVL_PROXY_MOVING], index, shown);
}

static void prefetch_leaf(const ovl_broadphase *self, size_t at, size_t end)
{
    if (at + 2 * (size_t)LOOKAHEAD >= end)
        return;
    const ovl_proxy *near = ovl_proxy_of(self, self->displaced.items[at + LOOKAHEAD]);
    ovl_prefetch(ovl_proxy_of(self, self->displaced.items[at + 2 * (size_t)LOOKAHEAD]));
    ovl_prefetch(self->trees[near->flags & OVL_PROXY_MOVING].nodes.items[near->place / OVL_FAN].groups);
    ovl_prefetch(&self->bounds.items[self->displaced.items[at + LOOKAHEAD]]);
    if (self->displaced_items.items[at + LOOKAHEAD] != OVL_NONE)
        ovl_prefetch(&self->regions.items[self->displaced_items.items[at + LOOKAHEAD]]);
}

// The body's own bounds wait in its region's place.
static void swap_bounds(const ovl_broadphase *self, uint32_t index, uint32_t item)
{
    ovl_bounds *held = &self->bounds.items[index], own = *held;
    ovl_store_bounds(held, self->regions.items[item].bounds.box, own.stamp);
    self->regions.items[item].bounds.box = ovl_bare(own.box);
    self->regions.items[item].bounds.inset = own.inset;
}

static void hide_range(void *context, ovl_range range)
{
    const ovl_broadphase *self = context;
    for (size_t i = range.begin; i < range.end; i++) {
        uint32_t index = self->displaced.items[i], item = self->displaced_items.items[i];
        prefetch_leaf(self, i, range.end);
        if (i + LOOKAHEAD < range.end)
            ovl_prefetch(&self->region_forest.proxies.items[self->displaced.items[i + LOOKAHEAD]]);
        ovl_proxy *copy = &self->region_forest.proxies.items[index];
        *copy = *ovl_proxy_of(self, index);
        ovl_store_box(
            &copy->box,
            (item == OVL_NONE ? &self->bounds.items[index] : &self->regions.items[item].bounds)->box);
        if (item != OVL_NONE) {
            swap_bounds(self, index, item);
            if (self->needs.items[index] == OVL_NEEDS_ALL && !self->regions.items[item].is_long)
                self->needs.items[index] = OVL_NEEDS_TO_ANNOUNCE;
        }
        show_in_own_tree(self, index, false);
    }
}

static void show_range(void *context, ovl_range range)
{
    const ovl_broadphase *self = context;
    for (size_t i = range.begin; i < range.end; i++) {
        prefetch_leaf(self, i, range.end);
        if (self->displaced_items.items[i] != OVL_NONE)
            swap_bounds(self, self->displaced.items[i], self->displaced_items.items[i]);
        show_in_own_tree(self, self->displaced.items[i], true);
    }
}

static void build_region_tree(ovl_broadphase *self)
{
    ovl_tree *tree = &self->trees[OVL_REGION_TREE];
    ovl_memory *memory = self->forest.memory;
    while (tree->members.count < self->trees[OVL_MOVING_TREE].members.count && !ovl_failed(memory))
        OVL_PUSH(memory, tree->members, 0);
    if (ovl_failed(memory) || !OVL_RESERVE(memory, self->region_forest.proxies, self->bounds.count))
        return;
    ovl_for_ranges(self->forest.workers, self->displaced.count, REGION_GRAIN, hide_range, self);
    for (size_t i = 0; i < self->displaced.count; i++)
        ovl_tree_add(tree, self->displaced.items[i]);
    ovl_tree_rebuild(tree);
    if (!ovl_failed(memory))
        self->groups.occupied[OVL_REGION_TREE] = ovl_node_groups(&tree->nodes.items[tree->root]);
}

void ovl_broadphase_begin_turns(ovl_broadphase *self, const ovl_turn_bodies *bodies)
{
    OVL_ASSERT(self->scene->changed.count == 0 && !self->turn_bodies);
    ovl_memory *memory = self->forest.memory;
    if (self->only_listing)
        ovl_move_listed(self);
    while (self->needs.count < self->bounds.count && !ovl_failed(memory))
        OVL_PUSH(memory, self->needs, OVL_HAS_NO_REGION);
    if (ovl_failed(memory) || !OVL_RESERVE(memory, self->regions, bodies->count) ||
        !OVL_RESERVE(memory, self->sole_touches, self->needs.count))
        return;
    self->turn_bodies = bodies;
    for (ovl_batch_lists *lists = self->lists.items; lists < self->lists.items + self->lists.count; lists++)
        lists->loose.count = lists->covered = lists->loose_groups = lists->searching_groups = 0;
    ovl_for_ranges(self->forest.workers, bodies->count, REGION_GRAIN, measure_range, self);
    list_displaced(self);
    if (self->displaced.count > 0)
        build_region_tree(self);
    if (!ovl_failed(memory))
        ovl_find_turn_candidates(self);
}

// Regions within their margins stay until the batch is given their bodies. The displaced need their own
// bounds back, since a new margin goes by how far a body has come.
void ovl_broadphase_end_turns(ovl_broadphase *self)
{
    if (ovl_failed(self->forest.memory)) // it is then only ever thrown away
        return;
    ovl_tree *tree = &self->trees[OVL_REGION_TREE];
    ovl_for_ranges(self->forest.workers, self->displaced.count, REGION_GRAIN, show_range, self);
    for (size_t i = 0; i < self->displaced.count; i++)
        tree->members.items[self->displaced.items[i] / 64] = 0;
    tree->count = self->groups.occupied[OVL_REGION_TREE] = 0;
    uint8_t *needs = self->needs.items;
    const uint32_t *components = self->turn_bodies->components;
    for (size_t i = 0, count = self->turn_bodies->count; i < count; i++)
        needs[components[i]] = OVL_HAS_NO_REGION;
    self->turn_bodies = NULL;
}
