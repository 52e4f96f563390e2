#include "step/turn_order.h"

#include "scene/lookahead.h"
#include "scene/order.h"

enum {
    TURN_GRAIN = 4096,
    NODES_AHEAD = 24 // in slots, as hierarchies are usually made one after another
};

typedef struct ordering {
    ovl_turn_order *order;
    ovl_scene *scene;
} ordering;

// In `last_turns`, for a component whose turn, or whose ancestor's, is yet to be numbered.
#define UNNUMBERED (OVL_NONE - 1)

// Marks a sweeper's subtree, and lists the plain moves in it.
static void mark_subtree(ovl_turn_order *self, const ovl_scene *scene, uint32_t top)
{
    for (uint32_t at = top; at != OVL_NONE;) {
        if (self->last_turns.items[at] != OVL_NONE) {
            at = ovl_skip_subtree(scene, top, at);
            continue;
        }
        if (ovl_node_or_null(scene, at + NODES_AHEAD))
            ovl_prefetch_scattered(ovl_node_or_null(scene, at + NODES_AHEAD));
        unsigned queued = scene->states.items[at].queued;
        self->last_turns.items[at] = UNNUMBERED;
        OVL_PUSH(scene->memory, self->moved, at);
        if (queued && !(queued & OVL_QUEUED_SWEEP))
            OVL_PUSH(scene->memory, self->takers, at);
        at = ovl_next_in_subtree(scene, top, at);
    }
}

// Returns whether all are solid, have no node, and are only swept towards their queued positions. `takers`
// has room for all that are due.
static bool list_takers(ovl_turn_order *self, const ovl_scene *scene, ovl_indices *due)
{
    const ovl_state *states = scene->states.items;
    const size_t ahead = 4 * ovl_slot_lookahead(scene) * sizeof *states;
    uint32_t *kept = due->items, *taker = self->takers.items;
    bool are_straight = true;
    for (const uint32_t *at = due->items, *end = at + due->count; at < end; at++) {
        const uint32_t component = *at;
        const ovl_state state = states[component];
        ovl_prefetch_ahead(&states[component], ahead);
        bool sweeps = state.queued & OVL_QUEUED_SWEEP, has_node = state.flags & OVL_HAS_NODE;
        if (sweeps) {
            *taker++ = component;
            are_straight &= (state.flags & (OVL_HAS_NODE | OVL_SOLID)) == OVL_SOLID &&
                            (state.queued & (OVL_POSITION | OVL_ROTATION)) == OVL_POSITION;
        }
        if (!sweeps || has_node) // one with a node may also be due by catching up
            *kept++ = component;
    }
    due->count = (size_t)(kept - due->items);
    self->takers.count = (size_t)(taker - self->takers.items);
    for (size_t i = 0, count = are_straight ? 0 : self->takers.count; i < count; i++)
        if (ovl_has(scene, self->takers.items[i], OVL_HAS_NODE))
            mark_subtree(self, scene, self->takers.items[i]);
    return are_straight;
}

// A walk has work to do even if it has no candidates. What starts where an earlier turn takes it gets none.
static inline uint8_t first_state(const ovl_turn_order *self, const ovl_scene *scene, const ovl_turn *turn)
{
    if (turn->walks)
        return OVL_TURN_WAITING;
    if (!(turn->queued & OVL_QUEUED_SWEEP && ovl_has(scene, turn->component, OVL_SOLID)))
        return OVL_TURN_CLEAR;
    bool carried =
        ovl_has(scene, turn->component, OVL_HAS_NODE) && ovl_is_carried(self, scene, turn->component);
    return carried ? OVL_TURN_WAITING : OVL_TURN_UNSEARCHED;
}

void ovl_reopen_turns(ovl_turn_order *self, const ovl_scene *scene)
{
    for (size_t i = 0; i < self->turns.count; i++)
        atomic_init(&self->turns.items[i].state, first_state(self, scene, &self->turns.items[i]));
}

static inline void add_turn(ovl_turn_order *self, const ovl_scene *scene, uint32_t component)
{
    const ovl_state *state = &scene->states.items[component];
    bool walks = ovl_is_queued_walk(state->queued);
    if (walks)
        self->walks.items[self->walks.count++] = (uint32_t)self->turns.count;
    self->last_turns.items[component] = (uint32_t)self->turns.count;
    ovl_turn *turn = &self->turns.items[self->turns.count++];
    turn->component = component;
    turn->queued = (uint8_t)(state->queued | (walks ? OVL_POSITION : 0));
    turn->walks = walks;
    atomic_init(&turn->state, first_state(self, scene, turn));
    self->sweep_count += state->queued & OVL_QUEUED_SWEEP && state->flags & OVL_SOLID && !walks;
}

// Numbers a component with a node, its ancestors first. One with no move of its own gets its parent's turn.
static void number(ovl_turn_order *self, ovl_scene *scene, uint32_t component)
{
    uint32_t *last_turns = self->last_turns.items, parent = ovl_parent_of(scene, component);
    if (last_turns[component] != UNNUMBERED)
        return;
    if (parent != OVL_NONE)
        number(self, scene, parent);
    if (scene->states.items[component].queued) {
        add_turn(self, scene, component);
        ovl_edit_state(scene, component)->queued = 0;
    } else {
        last_turns[component] = last_turns[parent];
    }
}

// As add_turn, where every taker is straight and so has the turn of its own place.
static void number_straight(void *context, ovl_range range)
{
    const ordering *job = context;
    const uint32_t *takers = job->order->takers.items;
    const ovl_state *states = job->scene->states.items;
    uint32_t *last_turns = job->order->last_turns.items;
    ovl_turn *turns = job->order->turns.items;
    for (size_t i = range.begin; i < range.end; i++) {
        uint32_t component = takers[i];
        last_turns[component] = (uint32_t)i;
        turns[i] = (ovl_turn){component, states[component].queued, false, OVL_TURN_UNSEARCHED};
    }
}

// A body that is only carried, and that ignores every mover, as a hitbox does, is nothing to any turn.
static bool needs_region(const ovl_turn_order *self, const ovl_scene *scene, uint32_t component,
                         uint32_t moving_channels)
{
    return ovl_has(scene, component, OVL_SOLID) &&
           (scene->pairings.items[component].meets & moving_channels ||
            self->turns.items[self->last_turns.items[component]].component == component);
}

void ovl_order_turns(ovl_turn_order *self, ovl_scene *scene, ovl_workers *workers, ovl_sorter *sorter,
                     ovl_indices *due)
{
    ovl_memory *memory = scene->memory;
    self->bodies.count = self->takers.count = self->moved.count = self->walks.count = self->sweep_count = 0;
    while (self->last_turns.count < scene->states.count && !ovl_failed(memory))
        OVL_PUSH(memory, self->last_turns, OVL_NONE);
    if (ovl_failed(memory) || !OVL_RESERVE(memory, self->takers, due->count))
        return;
    bool are_straight = list_takers(self, scene, due);
    ovl_sort_by_creation(scene, workers, sorter, self->takers.items, self->takers.count);
    if (ovl_failed(memory) || !OVL_RESERVE(memory, self->turns, self->takers.count) ||
        !OVL_RESERVE(memory, self->ends, self->takers.count) ||
        !OVL_RESERVE(memory, self->walks, scene->characters.count) ||
        !OVL_RESERVE(memory, self->bodies, self->takers.count + self->moved.count))
        return;
    if (are_straight) {
        ovl_for_ranges(workers, self->takers.count, TURN_GRAIN, number_straight, &(ordering){self, scene});
        self->turns.count = self->straight_count = self->sweep_count = self->takers.count;
        ovl_array_swap(&self->takers.raw, &self->bodies.raw);
        return;
    }
    uint32_t moving_channels = 0;
    for (size_t i = 0; i < self->takers.count; i++) {
        uint32_t component = self->takers.items[i];
        ovl_state state = scene->states.items[component];
        moving_channels |= 1U << scene->pairings.items[component].channel;
        if (state.flags & OVL_HAS_NODE) {
            number(self, scene, component);
            continue;
        }
        add_turn(self, scene, component);
        if (state.queued & OVL_ROTATION || ovl_is_queued_walk(state.queued))
            OVL_PUSH(memory, self->moved, component);
        else if (state.flags & OVL_SOLID)
            self->bodies.items[self->bodies.count++] = component;
    }
    self->straight_count = self->bodies.count;
    for (size_t i = 0; i < self->moved.count; i++) {
        number(self, scene, self->moved.items[i]);
        if (needs_region(self, scene, self->moved.items[i], moving_channels))
            self->bodies.items[self->bodies.count++] = self->moved.items[i];
    }
    OVL_ASSERT(self->turns.count == self->takers.count);
}

typedef struct requeuing {
    const ovl_turn_order *order;
    ovl_scene *scene;
    uint32_t *due;
} requeuing;

static void requeue_range(void *context, ovl_range range)
{
    const requeuing job = *(const requeuing *)context;
    const ovl_turn *turns = job.order->turns.items;
    uint32_t *last_turns = job.order->last_turns.items;
    const bool were_unqueued = job.order->moved.count > 0;
    for (size_t i = range.begin; i < range.end; i++) {
        uint32_t component = turns[i].component;
        if (were_unqueued)
            ovl_edit_state(job.scene, component)->queued = turns[i].queued;
        if (atomic_load_explicit(&turns[i].state, memory_order_relaxed) >= OVL_TURN_STOPPED) {
            ovl_edit_state(job.scene, component);
            job.scene->goals.items[component] = job.order->ends.items[i];
        }
        last_turns[component] = OVL_NONE;
        job.due[i] = component;
    }
}

void ovl_requeue_turns(ovl_turn_order *self, ovl_scene *scene, ovl_workers *workers, ovl_indices *due)
{
    if (!OVL_RESERVE_MORE(scene->memory, *due, self->turns.count))
        return;
    ovl_for_ranges(workers, self->turns.count, TURN_GRAIN, requeue_range,
                   &(requeuing){self, scene, due->items + due->count});
    due->count += self->turns.count;
    for (size_t i = 0; i < self->moved.count; i++)
        self->last_turns.items[self->moved.items[i]] = OVL_NONE;
    self->turns.count = 0;
}

static ovl_transform guess_body(const ovl_turn_order *self, const ovl_scene *scene, uint32_t component,
                                uint32_t turn)
{
    ovl_turn_view view = {self->turns.items, NULL, self->last_turns.items, turn, .guesses = true};
    ovl_transform body;
    return ovl_find_moved_body(&view, scene, component, &body) ? body : ovl_body_transform(scene, component);
}

// A body in a hierarchy has a place after each turn at or above it, which is known if none is stopped. The
// topmost sweep can pull all those places back along its own line, any other by as much as its length, and
// a walk by its leeway.
static ovl_search region_in_hierarchy(const ovl_turn_order *self, const ovl_scene *scene, uint32_t component)
{
    uint32_t top = component;
    while (ovl_is_carried(self, scene, top))
        top = ovl_parent_of(scene, top);
    ovl_vec3 travel = ovl_sub(scene->goals.items[top], scene->bodies.items[top].position);
    ovl_volume start = ovl_volume_of(scene, component);
    ovl_extent extent = ovl_extent_of(&start);
    ovl_vec3 centre = ovl_add(start.position, extent.centre);
    ovl_vec3 leeway = {0, 0, 0};
    double slack = 0, magnitude = 0;
    bool flattened = false; // a scale of 0 above it keeps it from going where it is sent
    for (uint32_t at = component; at != OVL_NONE; at = ovl_parent_of(scene, at)) {
        uint32_t index = self->last_turns.items[at];
        magnitude += ovl_taxicab_length(scene->bodies.items[at].position);
        if (index == OVL_NONE || self->turns.items[index].component != at)
            continue;
        ovl_transform after = guess_body(self, scene, component, index + 1);
        ovl_volume volume = ovl_volume_at(scene, component, &after);
        ovl_extent later = ovl_extent_of(&volume);
        ovl_vec3 offset = ovl_sub(ovl_sub(ovl_add(after.position, later.centre), travel), centre);
        extent.reach = ovl_upper(extent.reach, ovl_add(later.reach, ovl_abs(offset)));
        magnitude += ovl_taxicab_length(after.position);
        flattened |= ovl_smallest(ovl_abs(after.scale)) == 0;
        if (self->turns.items[index].walks)
            leeway = ovl_add(leeway, self->leeways.items[scene->character_indices.items[at]]);
        else if (at != top && self->turns.items[index].queued & OVL_QUEUED_SWEEP)
            slack += ovl_length(ovl_sub(scene->goals.items[at], guess_body(self, scene, at, index).position));
    }
    slack += (flattened ? 2 * (slack + ovl_length(travel) + ovl_length(leeway)) : 0) + 0x1p-44 * magnitude;
    return (ovl_search){centre, ovl_grow(ovl_add(extent.reach, leeway), slack), travel, 0, 0};
}

ovl_search ovl_region_of(const ovl_turn_order *self, const ovl_scene *scene, uint32_t component)
{
    const ovl_state *state = &scene->states.items[component];
    const ovl_body *body = &scene->bodies.items[component];
    ovl_search region = {body->position, body->size, ovl_sub(scene->goals.items[component], body->position),
                         0, 0};
    if (state->flags & OVL_HAS_NODE) {
        region = region_in_hierarchy(self, scene, component);
        if (ovl_is_carried(self, scene, component))
            return region;
    } else if (state->flags & OVL_TURNED || state->queued & OVL_ROTATION) {
        ovl_volume volume = ovl_volume_of(scene, component);
        region.reach = ovl_reach(&volume);
        volume.rotation =
            state->queued & OVL_ROTATION ? scene->queued_rotations.items[component] : volume.rotation;
        region.reach = ovl_upper(region.reach, ovl_reach(&volume));
    }
    if (self->turns.items[self->last_turns.items[component]].walks && !(state->flags & OVL_HAS_NODE))
        region.reach = ovl_add(region.reach, self->leeways.items[scene->character_indices.items[component]]);
    region.channels = UINT32_MAX;
    return region;
}

void ovl_free_turn_order(ovl_turn_order *self, ovl_memory *memory)
{
    ovl_array *arrays[] = {&self->turns.raw,  &self->ends.raw,   &self->last_turns.raw, &self->moved.raw,
                           &self->bodies.raw, &self->takers.raw, &self->walks.raw,      &self->leeways.raw};
    for (size_t i = 0; i < sizeof arrays / sizeof(ovl_array *); i++)
        ovl_array_free(memory, arrays[i]);
    *self = (ovl_turn_order){0};
}
