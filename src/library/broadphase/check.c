// The invariants that the fast paths rely on, checked slowly.
#include "broadphase/measure.h"
#include "scene/links.h"

static bool is_stale(const ovl_broadphase *self, uint32_t proxy)
{
    return ovl_proxy_of(self, proxy)->flags & OVL_PROXY_STALE;
}

static const char *check_proxy(const ovl_broadphase *self, uint32_t index)
{
    const ovl_scene *scene = self->scene;
    const ovl_proxy *proxy = ovl_proxy_of(self, index);
    bool solid = index < scene->states.count && ovl_has(scene, index, OVL_SOLID);
    if (solid != !!(proxy->flags & OVL_PROXY_PRESENT) ||
        (solid && scene->pairings.items[index].tracked) != !!(proxy->flags & OVL_PROXY_TRACKED))
        return "a proxy disagrees with its component's flags";
    if (self->roles.items[index] != ovl_role_of(proxy))
        return "a proxy's role is out of date";
    if (!solid)
        return NULL;
    const ovl_pairing *pairing = &scene->pairings.items[index];
    const ovl_group *group = &self->groups.items[proxy->group];
    if (!(group->channels >> pairing->channel & 1) || pairing->meets & ~group->meets ||
        group->all_block & ~pairing->blocks || pairing->blocks & ~group->blocks ||
        (pairing->tracked && !group->tracked))
        return "a proxy's group does not stand for its filter";

    ovl_float_shape shape = {{0, 0, 0, 1}, {0, 0, 0, 0}};
    ovl_bounds right = ovl_measure_body(self, index, scene->states.items[index].flags | OVL_TURNED, &shape);
    const ovl_bounds *held = &self->bounds.items[index];
    const ovl_float_shape *held_shape = &self->shapes.items[index];
    float padding = 0x1p-21F * ovl_spread_largest(ovl_with_payload(ovl_quad_abs(right.box.high), 0))[0];
    if (!ovl_aabb_contains(ovl_aabb_inflate(ovl_bare(right.box), padding), held->box) ||
        !ovl_aabb_contains(ovl_aabb_inflate(ovl_bare(held->box), padding), right.box) ||
        !(ovl_aabb_contains(proxy->box, held->box) ||
          (proxy->flags & OVL_PROXY_MOVING && self->trees[OVL_MOVING_TREE].is_lapsed)))
        return "a body's bounds are out of date";
    if (ovl_has_float_shape(held->inset) && self->shapes.count > 0 &&
        ovl_mask_bits((shape.rotation != held_shape->rotation) | (shape.size != held_shape->size)))
        return "a body's float shape is out of date";
    return NULL;
}

static const char *check_cached_pairs(const ovl_broadphase *self, const ovl_cached_pairs *pairs, bool linked,
                                      ovl_table *cached)
{
    for (size_t i = 0; i < pairs->count; i++) {
        uint32_t a = ovl_proxy_at(pairs->items[i].first), b = ovl_proxy_at(pairs->items[i].second);
        if (is_stale(self, a) || is_stale(self, b) ||
            !(ovl_proxy_of(self, a)->flags & ovl_proxy_of(self, b)->flags & OVL_PROXY_TRACKED))
            continue;
        if (linked != ovl_are_linked(self->scene, a, b))
            return "a cached pair is in the wrong list";
        ovl_table_entry *entry = ovl_table_add(self->forest.memory, cached, ovl_unordered_key(a, b));
        if (entry && entry->value++ > 0)
            return "a pair is cached twice";
    }
    return NULL;
}

// Looks for a pair or a neighbour that one proxy should have, and lacks.
typedef struct audit {
    const ovl_broadphase *broadphase;
    uint32_t proxy;
    const ovl_table *cached;          // null if its pairs need not be
    const ovl_neighbours *neighbours; // null if it keeps none
} audit;

static bool has_pair(const audit *self, uint32_t other)
{
    const ovl_broadphase *broadphase = self->broadphase;
    bool both_move = ovl_proxy_of(broadphase, self->proxy)->flags & ovl_proxy_of(broadphase, other)->flags &
                     OVL_PROXY_MOVING;
    bool may_be_culled = !both_move && broadphase->uses_shapes &&
                         !ovl_are_linked(broadphase->scene, self->proxy, other) &&
                         !ovl_bodies_intersect(broadphase->scene, self->proxy, other);
    return !self->cached || is_stale(broadphase, other) || may_be_culled ||
           ovl_table_find(self->cached, ovl_unordered_key(self->proxy, other));
}

static bool has_all_visits(void *context, const uint32_t *visits, size_t count)
{
    const audit *self = context;
    for (size_t i = 0; i < count; i++) {
        uint32_t other = ovl_visit_target(visits[i]);
        bool listed = !self->neighbours;
        for (uint32_t at = 0; self->neighbours && at < self->neighbours->count; at++)
            listed |= self->neighbours->proxies[at] == other;
        if (other != self->proxy && ovl_may_overlap(self->broadphase->scene, self->proxy, other) &&
            !(listed && has_pair(self, other)))
            return false;
    }
    return true;
}

static bool has_all_candidates(const ovl_broadphase *self, uint32_t index, const ovl_table *cached)
{
    const ovl_scene *scene = self->scene;
    bool recent =
        !is_stale(self, index) && self->bounds.items[index].stamp >= ovl_oldest_cached_stamp(self->now);
    const ovl_neighbours *neighbours = ovl_neighbours_of(self, index);
    audit job = {self, index, recent ? cached : NULL,
                 neighbours && neighbours->count != OVL_NONE ? neighbours : NULL};
    const ovl_overlap_list *list = &scene->lists.items[index];
    for (uint32_t at = 0; at < list->count; at++) {
        uint32_t other = ovl_list_items(scene, list)[at];
        if (scene->pairings.items[other].tracked && !has_pair(&job, other))
            return false;
    }
    if (self->trees[OVL_RESTING_TREE].is_lapsed || self->trees[OVL_MOVING_TREE].is_lapsed)
        return !self->keeps_neighbours;
    job.cached = self->has_lapsed ? NULL : job.cached;
    ovl_tree_query query = ovl_make_query(ovl_proxy_of(self, index)->box, UINT32_MAX, index);
    return ovl_search_trees(self, &query, 1, UINT32_MAX, has_all_visits, &job);
}

static const char *check_caches(const ovl_broadphase *self, ovl_table *cached)
{
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < self->shards_in_use; i++) {
        fault = check_cached_pairs(self, &self->shards.items[i].unlinked, false, cached);
        fault = fault ? fault : check_cached_pairs(self, &self->shards.items[i].linked, true, cached);
    }
    for (uint32_t index = 0; !fault && !ovl_failed(self->forest.memory) && index < self->bounds.count;
         index++)
        if (ovl_proxy_of(self, index)->flags & OVL_PROXY_TRACKED && !has_all_candidates(self, index, cached))
            fault = "a candidate pair is not cached";
    return fault;
}

const char *ovl_broadphase_check(const ovl_broadphase *self)
{
    size_t stale = 0, tracked = 0, members[2] = {0, 0};
    for (uint32_t index = 0; index < self->bounds.count; index++) {
        const char *fault = check_proxy(self, index);
        if (fault)
            return fault;
        unsigned flags = ovl_proxy_of(self, index)->flags;
        stale += is_stale(self, index);
        tracked += (flags & OVL_PROXY_TRACKED) != 0;
        members[flags & OVL_PROXY_MOVING] += (flags & OVL_PROXY_PRESENT) != 0;
    }
    if (stale != self->stale.count || tracked != self->tracked_count ||
        self->bounds.count < self->scene->states.count)
        return "the proxies are miscounted";
    for (int tree = 0; tree < 2; tree++)
        if (members[tree] != self->trees[tree].count || !ovl_tree_is_sound(&self->trees[tree]))
            return "a tree is unsound";

    ovl_table cached = {0};
    const char *fault = check_caches(self, &cached);
    ovl_array_free(self->forest.memory, &cached.entries.raw);
    return fault;
}
