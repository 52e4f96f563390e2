// Takes a step's turns on all threads, with the serial program's result.
//
// A turn depends only on the earlier turns whose bodies it looks at. Each is tried as soon as its candidates
// are found. Those that must wait are then shared out, and a worker that needs an unfinished turn takes that
// one first. So no worker ever waits for another. Two may take the same turn, and the first to finish stores
// its result, which is the same as the other's.
#include "query/sweep.h"
#include "scene/links.h"
#include "step/phases.h"

enum {
    WAITING_GRAIN = 64,
    LOOKAHEAD = 4,
    FEW_CANDIDATES = 5,
    COUNTED_TOGETHER = 256
};

typedef struct taking {
    ovl_stepper *step;
    const ovl_scene *scene;
    bool searched;
    atomic_bool any_waits;
    uint64_t most_touches;
    _Atomic uint64_t contacts; // nearly all that the workers hold
    atomic_bool is_full;       // so many touches have been gathered that turns gather no more
} taking;

static ovl_turn *turn_at(const taking *self, uint32_t index)
{
    return &self->step->order.turns.items[index];
}

static ovl_turn_view view_from(const taking *self, uint32_t index)
{
    ovl_turn_view view;
    view.turns = self->step->order.turns.items;
    view.ends = self->step->order.ends.items;
    view.last_turns = self->step->order.last_turns.items;
    view.turn = index;
    view.searched = self->searched;
    view.guesses = false;
    view.shapes = self->step->walks.shapes.items;
    view.awaited_count = 0;
    return view;
}

// Appends its touches and hit to `found`. The goal of `made` is then where it ends.
OVL_NOINLINE static ovl_contacts sweep(const taking *self, ovl_turn_view *turn,
                                       const ovl_candidates *candidates, ovl_hits *found, ovl_sweep *made)
{
    const ovl_scene *scene = self->scene;
    uint32_t mover = turn_at(self, turn->turn)->component;
    ovl_view all = ovl_view_of_all(scene, self->step->tracker->broadphase);
    all.turn = turn;
    all.candidates = candidates;
    const ovl_block *ignored = &ovl_extras_of(scene, mover)->sweep_ignores;
    *made = (ovl_sweep){.mover = mover,
                        .goal = scene->goals.items[mover],
                        .ignore = ovl_block_items(&scene->pool, ignored),
                        .ignore_count = ignored->count,
                        .blockers_only = atomic_load_explicit(&self->is_full, memory_order_relaxed)};
    return ovl_cast_sweep(&all, made, found);
}

// The same for a walk, which gives where it ends.
static ovl_contacts walk(const taking *self, uint32_t worker, ovl_turn_view *turn,
                         const ovl_candidates *candidates, ovl_vec3 *end)
{
    const ovl_scene *scene = self->scene;
    ovl_hits *found = &self->step->plan.lists.items[worker].hits;
    ovl_walking *walking = ovl_draft_walk(&self->step->walks, scene->memory, worker);
    if (!walking)
        return (ovl_contacts){.array = found, .first = found->count};
    ovl_view all = ovl_view_of_all(scene, self->step->tracker->broadphase);
    all.turn = turn;
    all.candidates = candidates;
    walking->walker = turn_at(self, turn->turn)->component;
    walking->def = &ovl_character_of(scene, walking->walker)->queued;
    walking->ignore_events_flags = false;
    walking->blockers_only = atomic_load_explicit(&self->is_full, memory_order_relaxed);
    if (candidates)
        walking->foreseen = ovl_region_at_goal(&self->step->order, scene, walking->walker);
    ovl_contacts contacts = ovl_take_walk(&all, walking, found);
    *end = walking->gait.position;
    return contacts;
}

static void plan_contacts(taking *self, uint32_t worker, uint32_t mover, const ovl_contacts *contacts)
{
    ovl_plan_lists *lists = &self->step->plan.lists.items[worker];
    if (contacts->touch_count + contacts->hit_count == 0 && !contacts->has_lost_touches)
        return;
    OVL_PUSH(self->scene->memory, lists->changes,
             (ovl_change){self->scene->orders.items[mover], mover, (uint32_t)lists->sweeps.count,
                          OVL_CHANGE_SWEEP, OVL_UNFORESEEN, (uint16_t)worker});
    OVL_PUSH(self->scene->memory, lists->sweeps, *contacts);
}

// For a worker whose contacts have gone from `before` to `after`. Each turn has at most one that is no touch.
static void count_contacts(taking *self, size_t before, size_t after)
{
    uint64_t more = (after / COUNTED_TOGETHER - before / COUNTED_TOGETHER) * COUNTED_TOGETHER;
    if (more > 0 &&
        atomic_fetch_add(&self->contacts, more) + more > self->most_touches + self->step->order.turns.count)
        self->is_full = true;
}

// Whether this worker is the one to store a turn's result. Only one ever makes the first try.
static inline bool claim(const taking *self, ovl_turn *turn, uint8_t state)
{
    return state == OVL_TURN_UNSEARCHED || self->step->tracker->workers->threads == 1 ||
           atomic_compare_exchange_strong(&turn->state, &state, OVL_TURN_CLOSING);
}

// Finishes the view's turn, which was last seen in `state`, unless the view comes to await earlier ones.
static void try_turn(taking *self, uint32_t worker, ovl_turn_view *view, const ovl_candidates *candidates,
                     uint8_t state)
{
    ovl_turn *turn = turn_at(self, view->turn);
    if (ovl_has(self->scene, turn->component, OVL_HAS_NODE))
        ovl_await_body(view, self->scene, turn->component);
    // A first try is given up as soon as can be. A waiting sweep is seldom early, as they are taken in order.
    uint32_t most_awaited = turn->walks ? OVL_MOST_AWAITED : state == OVL_TURN_UNSEARCHED;
    for (uint32_t i = 0; candidates && i < candidates->count && view->awaited_count < most_awaited; i++)
        ovl_await_body(view, self->scene, candidates->components[i]);
    if (view->awaited_count > 0)
        return;
    ovl_hits *found = &self->step->plan.lists.items[worker].hits;
    ovl_sweep made;
    ovl_contacts contacts = turn->walks ? walk(self, worker, view, candidates, &made.goal)
                                        : sweep(self, view, candidates, found, &made);
    if (view->awaited_count > 0 || ovl_failed(self->scene->memory) || !claim(self, turn, state)) {
        found->count = contacts.first;
        return;
    }
    ovl_turn_state outcome = contacts.hit_count > 0 ? OVL_TURN_STOPPED : OVL_TURN_CLEAR;
    if (turn->walks)
        outcome = ovl_keep_walk(&self->step->walks, &self->step->order, self->scene, worker);
    if (outcome != OVL_TURN_CLEAR)
        self->step->order.ends.items[view->turn] = made.goal;
    atomic_store_explicit(&turn->state, (uint8_t)outcome, memory_order_release);
    plan_contacts(self, worker, turn->component, &contacts);
    count_contacts(self, contacts.first, found->count);
}

static const ovl_candidates *unless_too_many(const ovl_candidates *candidates)
{
    return candidates->count == OVL_NONE ? NULL : candidates;
}

static void prefetch_component(const ovl_scene *scene, uint32_t component)
{
    ovl_prefetch_body(scene, component);
    ovl_prefetch_scattered(&scene->pairings.items[component]);
}

// A sweep that starts in a trigger is usually linked to it already, which rules out a touch before any cast.
static void drop_linked(const taking *self, ovl_candidates *candidates)
{
    const ovl_scene *scene = self->scene;
    const uint32_t *last_turns = self->step->order.last_turns.items;
    if (candidates->count == OVL_NONE)
        return;
    uint32_t count = scene->lists.items[candidates->mover].count > 0 ? candidates->count : 0;
    candidates->count -= count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = candidates->components[i];
        candidates->components[candidates->count] = other;
        candidates->count += !ovl_are_linked(scene, candidates->mover, other);
    }
    if (candidates->count > FEW_CANDIDATES)
        return;
    for (uint32_t i = 0; i < candidates->count; i++) {
        uint32_t other = candidates->components[i];
        prefetch_component(scene, other);
        ovl_prefetch_scattered(&scene->lists.items[other]);
        ovl_prefetch_scattered(&last_turns[other]);
        ovl_prefetch_scattered(&scene->goals.items[other]);
    }
    if (candidates->count > 0) {
        prefetch_component(scene, candidates->mover);
        ovl_prefetch_scattered(&scene->goals.items[candidates->mover]);
        ovl_prefetch_scattered(&scene->orders.items[candidates->mover]);
        ovl_prefetch_scattered(turn_at(self, last_turns[candidates->mover]));
    }
}

static void try_first(taking *self, uint32_t worker, const ovl_candidates *candidates)
{
    ovl_turn_view view = view_from(self, self->step->order.last_turns.items[candidates->mover]);
    bool walks = turn_at(self, view.turn)->walks;
    if (walks)
        OVL_PUSH(self->scene->memory, self->step->plan.lists.items[worker].walks, view.turn);
    // One with many candidates will very likely have to wait.
    bool is_tried = !walks && candidates->count <= FEW_CANDIDATES;
    if (is_tried)
        try_turn(self, worker, &view, candidates, OVL_TURN_UNSEARCHED);
    if (!is_tried || view.awaited_count > 0) {
        self->step->candidates.items[view.turn] = *candidates;
        atomic_store_explicit(&turn_at(self, view.turn)->state, OVL_TURN_WAITING, memory_order_relaxed);
        if (!atomic_load_explicit(&self->any_waits, memory_order_relaxed))
            self->any_waits = true;
    }
}

// Each stage fetches what the next will read, and they run some way apart.
static void try_found(void *context, uint32_t worker, ovl_candidates *candidates, size_t count)
{
    taking *self = context;
    for (size_t i = 0; i < count + 2 * (size_t)LOOKAHEAD; i++) {
        size_t dropping = i - LOOKAHEAD, trying = dropping - LOOKAHEAD; // these wrap round at first
        if (i < count) {
            ovl_prefetch_scattered(&self->scene->lists.items[candidates[i].mover]);
            ovl_prefetch_scattered(&self->step->order.last_turns.items[candidates[i].mover]);
        }
        if (dropping < count)
            drop_linked(self, &candidates[dropping]);
        if (trying < count && candidates[trying].count > 0)
            try_first(self, worker, &candidates[trying]);
    }
}

static ovl_search describe(void *context, uint32_t component)
{
    const taking *self = context;
    return ovl_region_of(&self->step->order, self->scene, component);
}

static bool is_waiting(const taking *self, uint32_t index)
{
    return atomic_load_explicit(&turn_at(self, index)->state, memory_order_relaxed) == OVL_TURN_WAITING;
}

static void prefetch_walk(const taking *self, uint32_t index)
{
    const ovl_turn_order *order = &self->step->order;
    const ovl_candidates *candidates = &self->step->candidates.items[index];
    uint32_t character = self->scene->character_indices.items[turn_at(self, index)->component];
    ovl_prefetch_bytes(&self->scene->characters.items[character], sizeof(ovl_character));
    ovl_prefetch(&order->leeways.items[character]);
    ovl_prefetch(&order->ends.items[index]);
    for (uint32_t i = 0; unless_too_many(candidates) && i < candidates->count; i++)
        if (order->last_turns.items[candidates->components[i]] < index)
            ovl_prefetch(&order->ends.items[order->last_turns.items[candidates->components[i]]]);
}

// Takes a waiting turn, after those that it needs. They are all earlier, so this ends.
static void take_waiting(taking *self, uint32_t worker, uint32_t first)
{
    ovl_indices *stack = &self->step->plan.lists.items[worker].awaited;
    stack->count = 0;
    OVL_PUSH(self->scene->memory, *stack, first);
    while (stack->count > 0 && !ovl_failed(self->scene->memory)) {
        ovl_turn_view view = view_from(self, stack->items[stack->count - 1]);
        if (is_waiting(self, view.turn)) {
            const ovl_turn *turn = turn_at(self, view.turn);
            bool searches = ovl_is_carried(&self->step->order, self->scene, turn->component);
            try_turn(self, worker, &view,
                     searches ? NULL : unless_too_many(&self->step->candidates.items[view.turn]),
                     OVL_TURN_WAITING);
        }
        for (uint32_t i = 0; i < view.awaited_count; i++)
            if (turn_at(self, view.awaited[i])->walks)
                prefetch_walk(self, view.awaited[i]);
        if (view.awaited_count > 0)
            OVL_APPEND(self->scene->memory, *stack, view.awaited, view.awaited_count);
        else
            stack->count--;
    }
}

// Each stage fetches what the next will read.
static void prefetch_walks(const taking *self, const uint32_t *turns, size_t at, size_t count)
{
    const ovl_scene *scene = self->scene;
    if (at + 3 < count) {
        ovl_prefetch(turn_at(self, turns[at + 3]));
        ovl_prefetch(&self->step->candidates.items[turns[at + 3]]);
    }
    if (at + 2 < count) {
        uint32_t walker = turn_at(self, turns[at + 2])->component;
        const ovl_candidates *candidates = &self->step->candidates.items[turns[at + 2]];
        ovl_prefetch(&scene->character_indices.items[walker]);
        ovl_prefetch(&scene->goals.items[walker]);
        ovl_prefetch(&scene->orders.items[walker]);
        prefetch_component(scene, walker);
        for (uint32_t i = 0; unless_too_many(candidates) && i < candidates->count; i++) {
            prefetch_component(scene, candidates->components[i]);
            ovl_prefetch(&self->step->order.last_turns.items[candidates->components[i]]);
        }
    }
    if (at + 1 < count)
        prefetch_walk(self, turns[at + 1]);
}

static void take_walk_range(void *context, ovl_range range)
{
    taking *self = context;
    for (size_t i = range.begin; i < range.end; i++) {
        prefetch_walks(self, self->step->waiting.items, i, range.end);
        if (is_waiting(self, self->step->waiting.items[i]))
            take_waiting(self, range.worker, self->step->waiting.items[i]);
    }
}

// Neighbours read the same part of the level, so walks are taken in order of place where they can be.
static void take_walks(taking *self)
{
    ovl_stepper *step = self->step;
    step->waiting.count = 0;
    for (ovl_plan_lists *lists = step->plan.lists.items;
         lists < step->plan.lists.items + step->plan.lists.count; lists++) {
        OVL_APPEND(self->scene->memory, step->waiting, lists->walks.items, lists->walks.count);
        lists->walks.count = 0;
    }
    ovl_for_ranges(step->tracker->workers, step->waiting.count, WAITING_GRAIN, take_walk_range, self);
}

static void take_waiting_range(void *context, ovl_range range)
{
    taking *self = context;
    for (size_t i = range.begin; i < range.end; i++)
        if (is_waiting(self, self->step->waiting.items[i]))
            take_waiting(self, range.worker, self->step->waiting.items[i]);
}

static void take_those_waiting(taking *self)
{
    ovl_indices *waiting = &self->step->waiting;
    self->searched = true;
    if (self->step->order.walks.count > 0)
        take_walks(self);
    size_t count = self->any_waits ? self->step->order.turns.count : 0;
    waiting->count = 0;
    for (uint32_t index = 0; index < count; index++)
        if (is_waiting(self, index))
            waiting->items[waiting->count++] = index;
    ovl_for_ranges(self->step->tracker->workers, waiting->count, WAITING_GRAIN, take_waiting_range, self);
}

static void forget_contacts(const ovl_plan *plan)
{
    for (size_t i = 0; i < plan->lists.count; i++)
        plan->lists.items[i].changes.count = plan->lists.items[i].sweeps.count =
            plan->lists.items[i].hits.count = 0;
}

// Which turns ran out of room for their touches depended on the workers' timing. Where each ends did not, so
// the contacts are gathered again in order.
static void gather_in_order(taking *self)
{
    const ovl_plan *plan = &self->step->plan;
    forget_contacts(plan);
    ovl_hits *found = &plan->lists.items[0].hits;
    uint64_t touches = 0;
    self->is_full = false;
    for (uint32_t index = 0; index < self->step->order.turns.count && !ovl_failed(self->scene->memory);
         index++) {
        if (!(turn_at(self, index)->queued & OVL_QUEUED_SWEEP))
            continue;
        ovl_turn_view view = view_from(self, index);
        ovl_sweep made;
        ovl_contacts contacts = turn_at(self, index)->walks ? walk(self, 0, &view, NULL, &made.goal)
                                                            : sweep(self, &view, NULL, found, &made);
        OVL_ASSERT(view.awaited_count == 0);
        touches += contacts.touch_count;
        if (touches > self->most_touches) {
            self->is_full = contacts.has_lost_touches = true;
            contacts.first += contacts.touch_count;
            contacts.touch_count = 0;
        }
        plan_contacts(self, 0, turn_at(self, index)->component, &contacts);
    }
}

static void take_all(ovl_stepper *step)
{
    ovl_tracker *tracker = step->tracker;
    const ovl_turn_order *order = &step->order;
    taking self = {.step = step,
                   .scene = tracker->scene,
                   .any_waits = order->moved.count > 0,
                   .most_touches = ovl_smaller(ovl_link_limit(tracker), UINT32_MAX) + OVL_SPARE_TOUCHES};
    for (size_t i = 0; i < order->walks.count; i++)
        step->candidates.items[order->walks.items[i]].count = 0;
    ovl_turn_bodies bodies = {
        order->bodies.items, order->bodies.count, order->straight_count, describe, try_found, &self};
    ovl_broadphase_begin_turns(tracker->broadphase, &bodies);
    if (!ovl_failed(tracker->memory))
        take_those_waiting(&self);
    if (ovl_count_contacts(&step->plan) > self.most_touches)
        gather_in_order(&self);
    ovl_broadphase_end_turns(tracker->broadphase);
}

void ovl_take_turns(ovl_stepper *step)
{
    ovl_tracker *tracker = step->tracker;
    ovl_turn_order *order = &step->order;
    if (!OVL_RESERVE(tracker->memory, step->candidates, order->turns.count) ||
        !OVL_RESERVE(tracker->memory, step->waiting, order->turns.count) ||
        !ovl_guess_walks(&step->walks, order, tracker->scene, tracker->workers))
        return;
    take_all(step);
    for (unsigned times = 1; step->walks.has_strayed && !ovl_failed(tracker->memory); times++) {
        ovl_widen_leeways(&step->walks, order, tracker->scene, times);
        ovl_reopen_turns(order, tracker->scene);
        forget_contacts(&step->plan);
        take_all(step);
    }
    if (!ovl_failed(tracker->memory))
        ovl_store_walks(&step->walks, order, tracker->scene, tracker->workers);
    step->stats.sweeps = order->sweep_count;
}
