// A new component has no links and no children, so all that its update does is begin with each older one that
// it overlaps, in creation order. Those pairs are found together, and each is given to its younger side.
#include "step/arrivals.h"

#include "query/view.h"
#include "scene/order.h"

enum {
    SEARCH_GRAIN = 128,
    MOVE_GRAIN = 512,
    FEWEST_BATCHED = 2048,
    LOOKAHEAD = 16
};

// Each is an entry of `made`, and the slot of an older component.
typedef struct found_pairs {
    _Alignas(OVL_CACHE_LINE) OVL_ARRAY(ovl_component_pair) pairs;
} found_pairs;

typedef struct arrivals {
    ovl_tracker *tracker;
    const ovl_indices *made;
    uint32_t first_order;
    uint64_t room;                // for links, before the first was made
    OVL_ARRAY(found_pairs) found; // by worker
    _Atomic uint64_t total;
} arrivals;

static bool fits(const arrivals *self)
{
    return atomic_load_explicit(&self->total, memory_order_relaxed) <= self->room;
}

static bool is_most_of_world(const arrivals *self, size_t fewest)
{
    return self->made->count >
           ovl_grain(self->tracker->workers, fewest) + self->tracker->scene->counts.components / 2;
}

static bool take_pairs(void *context, uint32_t worker, const ovl_component_pair *pairs, size_t count,
                       bool begin)
{
    arrivals *self = context;
    const uint32_t *orders = self->tracker->scene->orders.items;
    found_pairs *found = &self->found.items[worker];
    if (!OVL_RESERVE_MORE(self->tracker->memory, found->pairs, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t a = pairs[i].first, b = pairs[i].second;
        uint32_t older = orders[a] < orders[b] ? a : b, order = orders[a ^ b ^ older];
        OVL_ASSERT(begin && order >= self->first_order);
        found->pairs.items[found->pairs.count++] = (ovl_component_pair){order - self->first_order, older};
    }
    atomic_fetch_add_explicit(&self->total, count, memory_order_relaxed);
    return fits(self);
}

static void move_range(void *context, ovl_range range)
{
    const arrivals *self = context;
    ovl_broadphase_move(self->tracker->broadphase, range.worker, self->made->items + range.begin,
                        range.end - range.begin);
}

// As a step that started them would, which also readies the caches for the next. Returns false if the
// broadphase would rather be searched.
static bool find_in_batch(arrivals *self)
{
    ovl_tracker *tracker = self->tracker;
    bool is_load = is_most_of_world(self, OVL_FEWEST_LOADED);
    if (is_load)
        ovl_broadphase_begin_load(tracker->broadphase);
    ovl_catch_up_with_scene(tracker);
    ovl_array_trim(tracker->memory, &tracker->scene->changed.raw);
    if (!ovl_failed(tracker->memory))
        ovl_broadphase_begin_batch(tracker->broadphase, self->made, false);
    if (!ovl_failed(tracker->memory))
        ovl_for_ranges(tracker->workers, self->made->count, MOVE_GRAIN, move_range, self);
    if (!ovl_failed(tracker->memory))
        ovl_broadphase_end_batch(tracker->broadphase);
    bool is_done = ovl_failed(tracker->memory) ||
                   ovl_broadphase_find_changes(tracker->broadphase, take_pairs, self) || !fits(self);
    if (is_load && !ovl_failed(tracker->memory))
        ovl_broadphase_end_load(tracker->broadphase);
    return is_done;
}

typedef struct searcher {
    arrivals *all;
    uint32_t worker, component;
} searcher;

static double try_older(void *context, uint32_t other)
{
    const searcher *self = context;
    const ovl_scene *scene = self->all->tracker->scene;
    if (!ovl_created_before(scene, other, self->component) || !ovl_overlapping(scene, self->component, other))
        return 1;
    return take_pairs(self->all, self->worker, &(ovl_component_pair){self->component, other}, 1, true) ? 1
                                                                                                       : -1;
}

// The youngest go first, since in a pile they show soonest that there is no room.
static void search_range(void *context, ovl_range range)
{
    arrivals *self = context;
    const ovl_scene *scene = self->tracker->scene;
    ovl_view view = ovl_view_of_all(scene, self->tracker->broadphase);
    for (size_t i = range.begin; i < range.end && fits(self); i++) {
        uint32_t component = self->made->items[self->made->count - 1 - i];
        ovl_volume volume = ovl_volume_of(scene, component);
        view.channels = scene->pairings.items[component].meets;
        view.meeting = scene->pairings.items[component].tracked;
        ovl_search_view(&view, &volume, (ovl_vec3){0, 0, 0}, 0, try_older,
                        &(searcher){self, range.worker, component});
    }
}

static void find_pairs(arrivals *self)
{
    ovl_tracker *tracker = self->tracker;
    // Unless links are exact, a batch could report older pairs too.
    if (is_most_of_world(self, FEWEST_BATCHED) && ovl_links_are_exact(tracker->scene) && find_in_batch(self))
        return;
    ovl_catch_up_with_scene(tracker);
    if (!ovl_failed(tracker->memory))
        ovl_for_ranges(tracker->workers, self->made->count, SEARCH_GRAIN, search_range, self);
}

// A counting sort. It leaves `ends` with where each entry's older sides end.
static void group_by_entry(const arrivals *self, uint32_t *ends, uint32_t *older)
{
    memset(ends, 0, (self->made->count + 1) * sizeof *ends);
    for (size_t worker = 0; worker < self->found.count; worker++)
        for (size_t i = 0; i < self->found.items[worker].pairs.count; i++)
            ends[self->found.items[worker].pairs.items[i].first + 1]++;
    for (size_t entry = 0; entry < self->made->count; entry++)
        ends[entry + 1] += ends[entry];
    for (size_t worker = 0; worker < self->found.count; worker++) {
        const found_pairs *found = &self->found.items[worker];
        for (size_t i = 0; i < found->pairs.count; i++)
            older[ends[found->pairs.items[i].first]++] = found->pairs.items[i].second;
    }
}

static void begin_pairs(const arrivals *self)
{
    ovl_tracker *tracker = self->tracker;
    const ovl_scene *scene = tracker->scene;
    const size_t total = (size_t)self->total;
    ovl_indices room = {0};
    if (!OVL_RESERVE_MORE(tracker->memory, tracker->delivery.pending.events, 2 * total) ||
        !OVL_RESERVE(tracker->memory, room, self->made->count + 1 + total))
        return;
    uint32_t *ends = room.items, *older = ends + self->made->count + 1;
    group_by_entry(self, ends, older);
    for (size_t entry = 0, at = 0; entry < self->made->count && !ovl_failed(tracker->memory); entry++) {
        if (ends[entry] - at > 1)
            ovl_sort_by_creation(scene, tracker->workers, &tracker->sorter, older + at, ends[entry] - at);
        for (; at < ends[entry]; at++) {
            uint32_t later = older[ovl_smaller(at + LOOKAHEAD, total - 1)];
            ovl_prefetch_scattered(&scene->lists.items[later]);
            ovl_change_link(tracker, self->made->items[entry], older[at], true);
        }
    }
    ovl_array_free(tracker->memory, &room.raw);
}

// The default link limit goes by the number of components, so one that is hidden does not count.
static void set_hidden(ovl_scene *scene, uint32_t component, bool hidden)
{
    scene->counts.components += hidden ? UINT32_MAX : 1;
    ovl_set_flag(scene, component, OVL_COLLISION, !hidden);
    ovl_collision_changed(scene, component);
}

// Near the link limit. No update may see the later components, or each would have to look through a pile.
static void settle_in_turn(const arrivals *self)
{
    ovl_tracker *tracker = self->tracker;
    bool passed_limit = false;
    for (size_t entry = 0; entry < self->made->count; entry++)
        set_hidden(tracker->scene, self->made->items[entry], true);
    ovl_catch_up_with_scene(tracker);
    for (size_t entry = 0; entry < self->made->count; entry++) {
        set_hidden(tracker->scene, self->made->items[entry], false);
        tracker->past_limit = false;
        ovl_settle(tracker, self->made->items[entry], NULL);
        passed_limit |= tracker->past_limit;
    }
    tracker->past_limit = passed_limit;
}

void ovl_settle_arrivals(ovl_tracker *tracker, const ovl_indices *made)
{
    const uint32_t count = (uint32_t)made->count;
    ovl_scene *scene = tracker->scene;
    OVL_ASSERT(!tracker->delivery.callbacks.handler && !tracker->past_limit && count > 0);
    if (!scene->pairings.items[made->items[0]].tracked) // they share a filter, and their actors' flags
        return;
    arrivals self = {tracker, made, scene->orders.items[made->items[0]], .total = 0};
    scene->counts.components -= count - 1;
    self.room = ovl_smaller(ovl_room_for_links(tracker), UINT32_MAX);
    scene->counts.components += count - 1;

    while (self.found.count < tracker->workers->threads && !ovl_failed(tracker->memory))
        OVL_PUSH(tracker->memory, self.found, (found_pairs){.pairs = {{0}}});
    if (!ovl_failed(tracker->memory))
        find_pairs(&self);
    if (!ovl_failed(tracker->memory))
        (fits(&self) ? begin_pairs : settle_in_turn)(&self);
    for (size_t worker = 0; worker < self.found.count; worker++)
        ovl_array_free(tracker->memory, &self.found.items[worker].pairs.raw);
    ovl_array_free(tracker->memory, &self.found.raw);
}
