// What overlaps one body, for an update outside a step.
//
// Where many bodies are moved one at a time, each keeps a list of the proxies that meet its margin, and so
// needs no tree until it leaves that. A proxy with a new margin adds itself to the lists of those that it now
// meets. It stays in the others, which is harmless, until they are next made.
#include "broadphase/state.h"
#include "scene/bodies.h"

enum {
    MOVING_PER_IMMEDIATE_MOVE = 32, // lists are kept once this share of the moving bodies has moved at once
    FEWEST_IMMEDIATE_MOVES = 16
};

void ovl_forget_neighbours(ovl_broadphase *self)
{
    if (!self->keeps_neighbours)
        return;
    self->keeps_neighbours = false;
    if (++self->neighbour_epoch == 0) {
        self->neighbours.count = 0;
        self->neighbour_epoch = 1;
    }
}

void ovl_broadphase_expect_pile(ovl_broadphase *self)
{
    ovl_forget_neighbours(self);
    self->immediate_moves = 0;
}

// Lists are only a help, so it does not matter if there is no memory for them.
static ovl_neighbours *start_list(ovl_broadphase *self, uint32_t proxy)
{
    if (!OVL_TRY_RESERVE(self->forest.memory, self->neighbours, self->bounds.count) ||
        !self->neighbours.items)
        return NULL;
    for (; self->neighbours.count <= proxy; self->neighbours.count++)
        atomic_init(&self->neighbours.items[self->neighbours.count].epoch, 0);
    ovl_neighbours *list = &self->neighbours.items[proxy];
    atomic_store_explicit(&list->epoch, self->neighbour_epoch, memory_order_relaxed);
    list->count = 0;
    return list;
}

static void add_to_others_list(const ovl_broadphase *self, uint32_t other, uint32_t proxy)
{
    ovl_neighbours *list = ovl_neighbours_of(self, other);
    if (!list || list->count == OVL_NONE)
        return;
    bool listed = false;
    for (uint32_t i = 0; i < list->count; i++)
        listed |= list->proxies[i] == proxy;
    if (!listed && list->count == OVL_MOST_NEIGHBOURS)
        ovl_drop_neighbours(self, other);
    else if (!listed)
        list->proxies[list->count++] = proxy;
}

typedef struct listing {
    const ovl_broadphase *broadphase;
    uint32_t proxy;
    ovl_neighbours *list; // or null
    bool announces;
} listing;

static bool list_visits(void *context, const uint32_t *visits, size_t count)
{
    const listing *self = context;
    ovl_neighbours *list = self->list;
    for (size_t i = 0; i < count; i++) {
        uint32_t other = ovl_visit_target(visits[i]);
        ovl_prefetch(&self->broadphase->bounds.items[other]);
        if (other == self->proxy)
            continue;
        if (list && list->count < OVL_MOST_NEIGHBOURS)
            list->proxies[list->count++] = other;
        else if (list)
            list->count = OVL_NONE;
        if (self->announces)
            add_to_others_list(self->broadphase, other, self->proxy);
    }
    return self->announces || (list && list->count != OVL_NONE);
}

static void search_margin(listing *job)
{
    const ovl_proxy *proxy = ovl_proxy_of(job->broadphase, job->proxy);
    ovl_tree_query query = ovl_partner_query(job->broadphase, job->proxy, proxy->group, proxy->box);
    ovl_search_trees(job->broadphase, &query, 1, query.groups, list_visits, job);
}

void ovl_announce_proxy(ovl_broadphase *self, uint32_t proxy)
{
    if (self->keeps_neighbours && ovl_proxy_of(self, proxy)->flags & OVL_PROXY_TRACKED)
        search_margin(&(listing){self, proxy, start_list(self, proxy), true});
}

static const ovl_neighbours *find_neighbours(ovl_broadphase *self, uint32_t proxy)
{
    bool drifted = ovl_proxy_of(self, proxy)->flags & OVL_PROXY_DRIFTED;
    self->immediate_moves += drifted;
    self->keeps_neighbours |=
        self->immediate_moves >
        FEWEST_IMMEDIATE_MOVES + self->trees[OVL_MOVING_TREE].count / MOVING_PER_IMMEDIATE_MOVE;
    if (!self->keeps_neighbours)
        return NULL;
    ovl_neighbours *list = ovl_neighbours_of(self, proxy);
    if (list || !drifted)
        return list;
    list = start_list(self, proxy);
    if (list)
        search_margin(&(listing){self, proxy, list, false});
    return list;
}

typedef struct asking {
    const ovl_broadphase *broadphase;
    uint32_t component;
    size_t enough;
    ovl_indices *found;
} asking;

static inline void consider(const asking *self, uint32_t other)
{
    const ovl_scene *scene = self->broadphase->scene;
    const ovl_bounds *own = &self->broadphase->bounds.items[self->component],
                     *theirs = &self->broadphase->bounds.items[other];
    if (other != self->component && !ovl_surely_apart(own, theirs) &&
        ovl_may_overlap(scene, self->component, other) &&
        (ovl_surely_intersect(own, theirs) || ovl_bodies_intersect(scene, self->component, other)))
        OVL_PUSH(scene->memory, *self->found, other);
}

static inline void prefetch_candidate(const ovl_broadphase *self, uint32_t other)
{
    ovl_prefetch(&self->bounds.items[other]);
    ovl_prefetch(&self->scene->pairings.items[other]);
}

// A game usually moves its bodies in the order that it made them, so it soon comes to those in the next
// slots.
static void prefetch_later_neighbours(const ovl_broadphase *self, uint32_t component)
{
    const ovl_neighbours *later = ovl_neighbours_of(self, component + 2);
    for (uint32_t i = 0; later && later->count != OVL_NONE && i < later->count; i++)
        prefetch_candidate(self, later->proxies[i]);
    if (component + 8 < self->neighbours.count)
        ovl_prefetch(&self->neighbours.items[component + 8]);
}

static bool consider_visits(void *context, const uint32_t *visits, size_t count)
{
    const asking *self = context;
    for (size_t i = 0; i < count; i++)
        prefetch_candidate(self->broadphase, ovl_visit_target(visits[i]));
    for (size_t i = 0; i < count && self->found->count < self->enough; i++)
        consider(self, ovl_visit_target(visits[i]));
    return self->found->count < self->enough && !ovl_failed(self->broadphase->forest.memory);
}

bool ovl_broadphase_find_overlaps(ovl_broadphase *self, uint32_t component, size_t enough, ovl_indices *found)
{
    const ovl_proxy *proxy = ovl_proxy_of(self, component);
    OVL_ASSERT(self->scene->changed.count == 0);
    if (!(proxy->flags & OVL_PROXY_TRACKED))
        return false;
    ovl_restore_trees(self);
    ovl_will_search(self, OVL_MOVING_TREE);
    asking job = {self, component, enough, found};
    const ovl_neighbours *list = find_neighbours(self, component);
    if (list && list->count != OVL_NONE) {
        prefetch_later_neighbours(self, component);
        for (uint32_t i = 0; i < list->count; i++)
            ovl_prefetch(&self->bounds.items[list->proxies[i]]);
        for (uint32_t i = 0; i < list->count; i++)
            consider(&job, list->proxies[i]);
        return true;
    }
    // The search will reach the proxy's own leaf, which can be on its way meanwhile.
    ovl_prefetch_node(&self->trees[proxy->flags & OVL_PROXY_MOVING].nodes.items[proxy->place / OVL_FAN]);
    ovl_tree_query query =
        ovl_partner_query(self, component, proxy->group, self->bounds.items[component].box);
    ovl_search_trees(self, &query, 1, query.groups, consider_visits, &job);
    return true;
}
