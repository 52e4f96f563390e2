// The broadphase's life, and keeping its proxies in step with the scene between batches.
#include "base/mix.h"
#include "broadphase/measure.h"

enum {
    MEASURE_GRAIN = 2048,
    LOOKAHEAD = 8
};

ovl_bounds ovl_measure_any_body(const ovl_broadphase *self, uint32_t component)
{
    ovl_volume volume = ovl_volume_of(self->scene, component);
    if (ovl_is_measurable(volume.position, ovl_abs(volume.size))) {
        ovl_extent extent = ovl_extent_of(&volume);
        // Adding the two centres rounds, by an amount that goes with the position.
        double rounding = 0x1p-50 * (ovl_taxicab_length(volume.position) + ovl_taxicab_length(extent.centre));
        ovl_vec3 centre = ovl_add(volume.position, extent.centre);
        ovl_vec3 reach = ovl_add(extent.reach, (ovl_vec3){rounding, rounding, rounding});
        if (ovl_is_measurable(centre, reach))
            return ovl_measure_in_space(&self->space, centre, ovl_narrow_vector(reach), OVL_ONLY_EXACT);
    }
    return ovl_everywhere();
}

static ovl_bounds measure(const ovl_broadphase *self, uint32_t component)
{
    return ovl_measure_body(self, component, self->scene->states.items[component].flags,
                            &self->shapes.items[component]);
}

void ovl_mark_stale(ovl_broadphase *self, uint32_t index)
{
    ovl_proxy *proxy = ovl_proxy_of(self, index);
    if (proxy->flags & OVL_PROXY_STALE)
        return;
    proxy->flags |= OVL_PROXY_STALE;
    OVL_PUSH(self->forest.memory, self->stale, index);
}

void ovl_broadphase_relink(ovl_broadphase *self, uint32_t component)
{
    if (!ovl_failed(self->forest.memory))
        ovl_mark_stale(self, component);
}

// Call it after changing a proxy's group or flags.
static void note_role(ovl_broadphase *self, uint32_t index)
{
    uint8_t *held = &self->roles.items[index], role = ovl_role_of(ovl_proxy_of(self, index));
    self->tracked_count += (size_t) !!(role & OVL_ROLE_TRACKED) - !!(*held & OVL_ROLE_TRACKED);
    *held = role;
}

static void enter_tree(ovl_broadphase *self, uint32_t index, unsigned tree)
{
    ovl_proxy *proxy = ovl_proxy_of(self, index);
    proxy->flags = (uint8_t)((proxy->flags & ~OVL_PROXY_MOVING) | OVL_PROXY_PRESENT | (int)tree);
    ovl_count_member(&self->groups, proxy->group, tree);
    ovl_tree_add(&self->trees[tree], index);
    note_role(self, index);
}

static void leave_tree(ovl_broadphase *self, uint32_t index)
{
    const ovl_proxy *proxy = ovl_proxy_of(self, index);
    ovl_uncount_member(&self->groups, proxy->group, proxy->flags & OVL_PROXY_MOVING);
    ovl_tree_remove(&self->trees[proxy->flags & OVL_PROXY_MOVING], index);
}

void ovl_wake_proxy(ovl_broadphase *self, uint32_t index)
{
    OVL_ASSERT(!(ovl_proxy_of(self, index)->flags & OVL_PROXY_MOVING));
    leave_tree(self, index);
    enter_tree(self, index, OVL_MOVING_TREE);
}

// A margin may shrink at any time, as the cached candidates then only include more than they must.
void ovl_rest_proxies(ovl_broadphase *self, size_t least)
{
    const ovl_tree *moving = &self->trees[OVL_MOVING_TREE];
    ovl_indices *still = &self->reinserts[OVL_RESTING_TREE];
    OVL_ASSERT(still->count == 0);
    for (uint32_t index = ovl_next_member(moving, 0); index != OVL_NONE;
         index = ovl_next_member(moving, index + 1)) {
        ovl_proxy *proxy = ovl_proxy_of(self, index);
        if (!(proxy->flags & OVL_PROXY_DRIFTED) &&
            self->bounds.items[index].stamp < ovl_oldest_cached_stamp(self->now))
            OVL_PUSH(self->forest.memory, *still, index);
        proxy->flags &= (uint8_t)~OVL_PROXY_DRIFTED;
    }
    size_t count = still->count > least ? still->count : 0;
    for (size_t i = 0; i < count; i++) {
        leave_tree(self, still->items[i]);
        ovl_store_box(&ovl_proxy_of(self, still->items[i])->box, self->bounds.items[still->items[i]].box);
        enter_tree(self, still->items[i], OVL_RESTING_TREE);
    }
    ovl_tree_insert(&self->trees[OVL_RESTING_TREE], still->items, count, 0);
    still->count = 0;
}

static void remove_proxy(ovl_broadphase *self, uint32_t index)
{
    ovl_proxy *proxy = ovl_proxy_of(self, index);
    if (proxy->flags & OVL_PROXY_TRACKED)
        ovl_mark_stale(self, index);
    if (proxy->flags & OVL_PROXY_PRESENT)
        leave_tree(self, index);
    proxy->flags &= OVL_PROXY_STALE;
    note_role(self, index);
    ovl_store_box(&proxy->box, ovl_empty_aabb());
}

// A new body goes where most of its group are. Bodies that overlap their own kind usually move, and walls do
// not.
static unsigned likely_tree(const ovl_groups *groups, unsigned index)
{
    const ovl_group *group = &groups->items[index];
    uint32_t moving = group->members[OVL_MOVING_TREE], resting = group->members[OVL_RESTING_TREE];
    return moving == resting ? group->partners >> index & 1 : moving > resting;
}

static bool is_solid(const ovl_scene *scene, size_t slot)
{
    return slot < scene->states.count && ovl_has(scene, (uint32_t)slot, OVL_SOLID);
}

// As if it were not turned, which measuring it then mends.
static void describe_shape(const ovl_broadphase *self, uint32_t index)
{
    ovl_vec3 size = self->scene->bodies.items[index].size;
    if (ovl_is_measurable((ovl_vec3){0, 0, 0}, size))
        self->shapes.items[index] =
            (ovl_float_shape){{0, 0, 0, 1}, ovl_float_size(ovl_kind_of(self->scene, index), size)};
}

static void describe_shapes(void *context, ovl_range range)
{
    const ovl_broadphase *self = context;
    for (uint32_t index = (uint32_t)range.begin; index < range.end; index++) {
        self->shapes.items[index] = (ovl_float_shape){{0, 0, 0, 1}, {0, 0, 0, 0}};
        if (is_solid(self->scene, index)) {
            describe_shape(self, index);
            measure(self, index);
        }
    }
}

void ovl_keep_shapes(ovl_broadphase *self)
{
    if (self->shapes.count > 0)
        return;
    self->shapes.count = self->bounds.count;
    ovl_for_ranges(self->forest.workers, self->shapes.count, MEASURE_GRAIN, describe_shapes, self);
}

// Takes in a solid body's shape and filter.
static void describe(ovl_broadphase *self, uint32_t index)
{
    const ovl_scene *scene = self->scene;
    const ovl_pairing *pairing = &scene->pairings.items[index];
    ovl_proxy *proxy = ovl_proxy_of(self, index);
    if (pairing->tracked || proxy->flags & OVL_PROXY_TRACKED)
        ovl_mark_stale(self, index);
    proxy->flags = (uint8_t)((proxy->flags & ~(OVL_PROXY_TRACKED | OVL_PROXY_DRIFTED)) |
                             (pairing->tracked ? OVL_PROXY_TRACKED : 0));

    self->groups.imprecise |=
        pairing->has_ignores || (!pairing->self_overlap && scene->lists.items[index].compound);
    uint8_t group = ovl_group_for(&self->groups, pairing);
    bool present = proxy->flags & OVL_PROXY_PRESENT;
    if (!present || group != proxy->group) {
        unsigned tree = present ? proxy->flags & OVL_PROXY_MOVING : likely_tree(&self->groups, group);
        if (present)
            leave_tree(self, index);
        proxy->group = group;
        enter_tree(self, index, tree);
    }
    note_role(self, index);
    if (self->shapes.count > 0)
        describe_shape(self, index);
}

static void refit_or_list(ovl_broadphase *self, uint32_t index)
{
    unsigned tree = ovl_proxy_of(self, index)->flags & OVL_PROXY_MOVING;
    if (ovl_tree_refit(&self->trees[tree], index))
        self->trees[tree].wear++;
    else
        OVL_PUSH(self->forest.memory, self->reinserts[tree], index);
}

// Returns whether its margin or its group is new.
static bool update_proxy(ovl_broadphase *self, uint32_t index, bool altered, bool rewound)
{
    ovl_proxy *proxy = ovl_proxy_of(self, index);
    bool is_new = !(proxy->flags & OVL_PROXY_PRESENT);
    if (altered || is_new)
        describe(self, index);
    else
        proxy->flags |= OVL_PROXY_DRIFTED;

    ovl_bounds *held = &self->bounds.items[index], bounds = measure(self, index);
    bool escaped = !ovl_aabb_contains(proxy->box, bounds.box);
    if (escaped) {
        if (rewound && !is_new)
            ovl_store_box(&proxy->box, ovl_margin_back(ovl_bare(proxy->box), ovl_bare(bounds.box)));
        else if (altered || is_new)
            ovl_store_box(&proxy->box, proxy->flags & OVL_PROXY_MOVING
                                           ? ovl_first_margin(ovl_bare(bounds.box), index)
                                           : bounds.box);
        else
            ovl_renew_margin(self, index, bounds.box);
        if (!altered && !is_new && !(proxy->flags & OVL_PROXY_MOVING))
            ovl_wake_proxy(self, index);
        self->blurred += ovl_is_blurred(self, index, bounds.box);
    }
    // The cached pairs of a resting body may have been culled by its shape, where it then was.
    if (proxy->flags & OVL_PROXY_TRACKED && (escaped || !(proxy->flags & OVL_PROXY_MOVING)))
        ovl_mark_stale(self, index);
    ovl_store_bounds(held, bounds.box, held->stamp);
    self->uses_shapes |= !ovl_is_unrotated_box(bounds.inset);
    if (self->uses_shapes)
        ovl_keep_shapes(self);
    if (escaped || (altered && proxy->place == OVL_UNPLACED))
        refit_or_list(self, index);
    return escaped || altered;
}

// Gives every slot of the scene a proxy, absent at first.
static bool extend(ovl_broadphase *self)
{
    ovl_memory *memory = self->forest.memory;
    ovl_proxy absent = {.place = OVL_UNPLACED};
    ovl_store_box(&absent.box, ovl_empty_aabb());
    size_t count = self->scene->states.count, words = (count + 63) / 64;
    if (!OVL_RESERVE(memory, self->bounds, count) || !OVL_RESERVE(memory, self->shapes, count) ||
        !OVL_RESERVE(memory, self->forest.proxies, count) || !OVL_RESERVE(memory, self->roles, count))
        return false;
    for (size_t index = self->bounds.count; index < count; index++) {
        self->bounds.items[self->bounds.count++] = (ovl_bounds){.stamp = 0};
        self->forest.proxies.items[self->forest.proxies.count++] = absent;
        self->roles.items[self->roles.count++] = 0;
        if (self->shapes.count > 0)
            self->shapes.items[self->shapes.count++] = (ovl_float_shape){{0, 0, 0, 1}, {0, 0, 0, 0}};
    }
    for (int tree = 0; tree < 2; tree++)
        while (self->trees[tree].members.count < words && !ovl_failed(memory))
            OVL_PUSH(memory, self->trees[tree].members, 0);
    return !ovl_failed(memory);
}

static void rebuild_trees(ovl_broadphase *self)
{
    for (int tree = 0; tree < 2; tree++) {
        self->reinserts[tree].count = 0;
        ovl_tree_rebuild(&self->trees[tree]);
    }
    ovl_forget_neighbours(self);
}

static void place_reinserts(ovl_broadphase *self)
{
    if (ovl_groups_are_outgrown(&self->groups, self->trees[0].count + self->trees[1].count)) {
        ovl_deal_groups(&self->groups, self->scene, self->trees);
        for (uint32_t index = 0; index < self->roles.count; index++)
            note_role(self, index);
        rebuild_trees(self);
    }
    if (ovl_refit_float_space(self))
        return;
    ovl_consider_resting_lapse(self);
    for (int tree = 0; tree < 2; tree++) {
        ovl_tree_insert(&self->trees[tree], self->reinserts[tree].items, self->reinserts[tree].count, 0);
        self->reinserts[tree].count = 0;
    }
}

static void prefetch_proxy(const ovl_broadphase *self, uint32_t index)
{
    if (index >= self->scene->states.count)
        return;
    ovl_prefetch(ovl_proxy_of(self, index));
    ovl_prefetch(&self->bounds.items[index]);
    ovl_prefetch(&self->roles.items[index]);
    ovl_prefetch(&self->scene->pairings.items[index]);
    ovl_prefetch_body(self->scene, index);
    if (self->shapes.count > 0)
        ovl_prefetch(&self->shapes.items[index]);
}

void ovl_broadphase_expect_edit(const ovl_broadphase *self, uint32_t component)
{
    ovl_prefetch(ovl_proxy_of(self, component));
    ovl_prefetch(&self->roles.items[component]);
}

void ovl_broadphase_update(ovl_broadphase *self, const uint32_t *changed, size_t count, bool rewound)
{
    if (ovl_failed(self->forest.memory) || (self->bounds.count < self->scene->states.count && !extend(self)))
        return;
    if (rewound)
        ovl_forget_neighbours(self);
    bool edited = false;
    for (size_t i = 0; i < count; i++) {
        uint32_t index = changed[i] & ~OVL_ALTERED;
        if (i + LOOKAHEAD < count)
            prefetch_proxy(self, changed[i + LOOKAHEAD] & ~OVL_ALTERED);
        if (!is_solid(self->scene, index)) {
            edited |= changed[i] & OVL_ALTERED;
            remove_proxy(self, index);
        } else if (update_proxy(self, index, changed[i] & OVL_ALTERED, rewound)) {
            edited = true;
            if (self->keeps_neighbours)
                OVL_PUSH(self->forest.memory, self->unannounced, index);
        }
    }
    if (!edited || ovl_failed(self->forest.memory))
        return;
    place_reinserts(self);
    for (size_t i = 0; i < self->unannounced.count; i++)
        ovl_announce_proxy(self, self->unannounced.items[i]);
    self->unannounced.count = 0;
}

static void remeasure_range(void *context, ovl_range range)
{
    ovl_broadphase *self = context;
    for (uint32_t index = (uint32_t)range.begin; index < range.end; index++) {
        ovl_proxy *proxy = ovl_proxy_of(self, index);
        if (!(proxy->flags & OVL_PROXY_PRESENT))
            continue;
        ovl_bounds *held = &self->bounds.items[index], bounds = measure(self, index);
        ovl_store_bounds(held, bounds.box, held->stamp);
        ovl_store_box(&proxy->box, bounds.box);
    }
}

static size_t count_blurred(const ovl_broadphase *self, size_t stride)
{
    size_t blurred = 0;
    for (size_t run = 0, index; (index = ovl_pick_in_run(run, stride)) < self->bounds.count; run++)
        if (ovl_proxy_of(self, (uint32_t)index)->flags & OVL_PROXY_PRESENT)
            blurred += ovl_is_blurred(self, (uint32_t)index, self->bounds.items[index].box);
    return blurred * stride;
}

void ovl_sample_blurring(ovl_broadphase *self)
{
    self->blurred = count_blurred(self, (size_t)sqrt((double)self->bounds.count) + 1);
}

// Blurred bodies may all be candidates for each other, so it pays once their square passes the whole count.
bool ovl_refit_float_space(ovl_broadphase *self)
{
    enum {
        COST_PER_BODY = 16,
        FEWEST_BLURRED = 32,
        SAMPLE_STRIDE = 7
    };
    if (self->blurred < FEWEST_BLURRED + self->blur_patience ||
        (uint64_t)self->blurred * self->blurred < (uint64_t)COST_PER_BODY * self->bounds.count)
        return false;
    ovl_fit_float_space(&self->space, self->scene, self->forest.workers, &self->forest.sorter);
    ovl_for_ranges(self->forest.workers, self->bounds.count, MEASURE_GRAIN, remeasure_range, self);
    self->blur_patience = count_blurred(self, SAMPLE_STRIDE) > 0 ? 2 * self->blurred : 0;
    self->blurred = 0;
    rebuild_trees(self);
    ovl_forget_pairs(self);
    return true;
}

// All that is only a cache, or room to work in.
static void free_spare_arrays(ovl_broadphase *self)
{
    ovl_memory *memory = self->forest.memory;
    for (size_t i = 0; i < self->lists.count; i++) {
        ovl_array_free(memory, &self->lists.items[i].moved.raw);
        ovl_array_free(memory, &self->lists.items[i].renewed.raw);
        ovl_array_free(memory, &self->lists.items[i].woken.raw);
        ovl_array_free(memory, &self->lists.items[i].loose.raw);
        ovl_array_free(memory, &self->lists.items[i].reinserts.raw);
        ovl_array_free(memory, &self->lists.items[i].cells.raw);
        ovl_array_free(memory, &self->lists.items[i].found.raw);
        ovl_array_free(memory, &self->lists.items[i].unlinked.raw);
        ovl_array_free(memory, &self->lists.items[i].unseen.raw);
    }
    for (size_t i = 0; i < self->shards.count; i++) {
        ovl_array_free(memory, &self->shards.items[i].unlinked.raw);
        ovl_array_free(memory, &self->shards.items[i].linked.raw);
    }
    ovl_array *arrays[] = {&self->reinserts[0].raw, &self->reinserts[1].raw, &self->stale.raw,
                           &self->lists.raw,        &self->shards.raw,       &self->neighbours.raw,
                           &self->unannounced.raw,  &self->regions.raw,      &self->needs.raw,
                           &self->sole_touches.raw, &self->displaced.raw,    &self->displaced_items.raw};
    for (size_t i = 0; i < sizeof arrays / sizeof(ovl_array *); i++)
        ovl_array_free(memory, arrays[i]);
    ovl_sorter_free(memory, &self->renewed);
    ovl_free_tiles(&self->tiles, memory);
    ovl_tree_free(&self->trees[OVL_REGION_TREE]);
    ovl_forest_free(&self->region_forest);
}

static void free_arrays(ovl_broadphase *self)
{
    free_spare_arrays(self);
    ovl_array_free(self->forest.memory, &self->bounds.raw);
    ovl_array_free(self->forest.memory, &self->shapes.raw);
    ovl_array_free(self->forest.memory, &self->roles.raw);
    ovl_free_float_space(self->forest.memory, &self->space);
    for (int tree = 0; tree < 2; tree++)
        ovl_tree_free(&self->trees[tree]);
    ovl_forest_free(&self->forest);
}

void ovl_broadphase_trim(ovl_broadphase *self)
{
    ovl_forget_pairs(self);
    ovl_forget_neighbours(self);
    free_spare_arrays(self);
    ovl_array_trim(self->forest.memory, &self->bounds.raw);
    size_t kept_shapes = self->shapes.count; // even with none, it needs the room
    self->shapes.count = self->bounds.count;
    ovl_array_trim(self->forest.memory, &self->shapes.raw);
    self->shapes.count = kept_shapes;
    ovl_array_trim(self->forest.memory, &self->roles.raw);
    ovl_forest_trim(&self->forest);
    for (int tree = 0; tree < 2; tree++)
        ovl_tree_trim(&self->trees[tree]);
}

static void start_empty(ovl_broadphase *self, const ovl_scene *scene, ovl_workers *workers, ovl_kernel kernel)
{
    *self = (ovl_broadphase){.scene = scene,
                             .forest = {.memory = scene->memory, .workers = workers, .kernel = kernel},
                             .trees = {{.forest = &self->forest, .is_lasting = true},
                                       {.forest = &self->forest},
                                       {.forest = &self->region_forest}},
                             .now = OVL_FIRST_STAMP,
                             .neighbour_epoch = 1};
    self->region_forest = self->forest;
}

ovl_broadphase *ovl_create_broadphase(const ovl_scene *scene, ovl_workers *workers, ovl_simd simd)
{
    ovl_kernel kernel;
    bool available = ovl_choose_kernel(simd, &kernel);
    OVL_ASSERT(available && scene->states.count == 0);
    ovl_broadphase *self = ovl_allocate(scene->memory, sizeof *self);
    if (self)
        start_empty(self, scene, workers, kernel);
    return self;
}

void ovl_destroy_broadphase(ovl_broadphase *self)
{
    if (!self)
        return;
    free_arrays(self);
    ovl_release(self->forest.memory, self, sizeof *self);
}

void ovl_broadphase_reset(ovl_broadphase *self)
{
    free_arrays(self);
    start_empty(self, self->scene, self->forest.workers, self->forest.kernel);
    if (!extend(self))
        return;
    for (uint32_t slot = 0; slot < self->scene->states.count; slot++)
        if (ovl_has(self->scene, slot, OVL_SOLID))
            update_proxy(self, slot, true, false);
    if (!ovl_failed(self->forest.memory))
        place_reinserts(self);
}

void ovl_broadphase_read_stats(const ovl_broadphase *self, ovl_stats *stats)
{
    stats->simd = self->forest.kernel.simd;
    stats->cached_pairs = self->cached_pairs;
    stats->queries = self->queries;
    stats->exact_tests = self->exact_tests;
    stats->rebuilds = self->forest.rebuilds;
}

bool ovl_broadphase_is_moving(const ovl_broadphase *self, uint32_t component)
{
    return ovl_proxy_of(self, component)->flags & OVL_PROXY_MOVING;
}
