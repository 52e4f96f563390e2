// The serial merge: settle, for each due component in creation order, from the plan.
//
// A handler's call brings the links of whatever it changes up to date. So it cannot add to what the plan must
// do, but it can make a planned change needless, and the pairs that it has edited are tested again. There are
// two exceptions, which set ovl_tracker.plan_broken, as passing the link limit does. The rest of the step
// then queries.
#include "scene/hierarchy.h"
#include "scene/order.h"
#include "tracking/diff.h"
#include "tracking/plan.h"

enum {
    LOOKAHEAD = 16,
    STRETCH = 4,          // changes fetched at once
    FEW_POOLED_LISTS = 16 // under one line of the pool to this many lists, it is not worth fetching
};

typedef struct merge {
    ovl_plan *plan;
    ovl_change *changes;
    uint64_t edits, live_queries; // when the plan was made
    bool has_sweeps, has_handler;
    bool may_break; // by a handler, or by passing the link limit
    size_t fetched;
} merge;

// What the plan holds for one lead. Its ends and begins are in the order of the walk, the lead's own first.
typedef struct group {
    const merge *merge;
    uint32_t lead;
    ovl_change *begin, *end;
    ovl_contacts contacts;
} group;

static bool is_overlapping(const merge *self, const ovl_tracker *tracker, uint32_t component, uint32_t other,
                           bool as_planned)
{
    return ovl_edited_since(tracker, self->edits, component, other)
               ? ovl_overlapping(tracker->scene, component, other)
               : as_planned;
}

// Diffs one component by the changes from `first` that are its own, and returns their end. Its touches, if it
// has any, are on the tracker's stack from `first_touch`: the links that they have just made.
static ovl_change *diff_planned(const group *self, ovl_tracker *tracker, uint32_t component,
                                ovl_change *first, size_t first_touch)
{
    ovl_change *end = first;
    for (; end < self->end && end->component == component; end++)
        OVL_ASSERT(end->kind != OVL_CHANGE_SWEEP && end->other != component);
    ovl_diff diff;
    if (tracker->plan_broken) {
        ovl_diff_by_query(tracker, component, NULL);
    } else if ((first < end || first_touch < tracker->stack.count) &&
               ovl_open_diff(tracker, component, 0, &diff)) {
        // A touch that is still overlapping at the end of its move is also a planned begin.
        for (size_t at = first_touch; at < diff.first; at++) {
            uint32_t other = tracker->stack.items[at];
            if (!is_overlapping(self->merge, tracker, component, other, false))
                ovl_note(tracker, &diff, other, false);
        }
        for (const ovl_change *change = first; change < end; change++)
            ovl_note(tracker, &diff, change->other,
                     is_overlapping(self->merge, tracker, component, change->other,
                                    change->kind == OVL_CHANGE_BEGIN));
        ovl_close_diff(tracker, &diff, tracker->edits);
    }
    return end;
}

static inline uint32_t rank_of(const ovl_plan *plan, uint32_t component)
{
    return plan->lineages.items[component].rank;
}

// A handler may have changed the hierarchy, so this walk is the live one, and looks each descendant up.
static void diff_descendant(ovl_tracker *tracker, uint32_t component, void *context)
{
    const group *self = context;
    const ovl_plan *plan = self->merge->plan;
    bool visited = component < plan->visits.count && ovl_has_lineage(plan, component);
    ovl_change *low = self->begin, *high = visited ? self->end : low;
    while (low < high) {
        ovl_change *middle = low + (high - low) / 2;
        if (rank_of(plan, middle->component) < rank_of(plan, component))
            low = middle + 1;
        else
            high = middle;
    }
    diff_planned(self, tracker, component, low, SIZE_MAX);
}

static void sort_by_rank(const merge *self, const ovl_tracker *tracker, const group *taken)
{
    ovl_plan *plan = self->plan;
    size_t count = (size_t)(taken->end - taken->begin);
    if (!ovl_sorter_reset(tracker->memory, tracker->workers, &plan->sorter, count))
        return;
    for (uint32_t i = 0; i < count; i++) {
        plan->spare.items[i] = taken->begin[i];
        plan->sorter.keyed.items[i] = ovl_keyed(rank_of(plan, taken->begin[i].component), i);
    }
    ovl_sort(tracker->workers, &plan->sorter, 0, count, ovl_bit_width(plan->visits.count));
    for (size_t i = 0; i < count; i++)
        taken->begin[i] = plan->spare.items[ovl_value_of(plan->sorter.keyed.items[i])];
}

static ovl_contacts contacts_of(const ovl_plan *plan, const ovl_change *sweep)
{
    return plan->lists.items[sweep->worker].sweeps.items[sweep->other];
}

static void take_group(const merge *self, const ovl_tracker *tracker, ovl_change *first, group *taken)
{
    const ovl_plan *plan = self->plan;
    bool own = first->kind == OVL_CHANGE_SWEEP || !ovl_has_lineage(plan, first->component);
    *taken =
        (group){.merge = self, .lead = own ? first->component : plan->lineages.items[first->component].lead};
    ovl_change *begin = first, *end = first;
    bool several = false;
    for (uint32_t order = first->order; end->order == order; end++) {
        if (end->kind == OVL_CHANGE_SWEEP) {
            ovl_change sweep = *end;
            taken->contacts = contacts_of(plan, &sweep);
            *end = *begin;
            *begin++ = sweep;
        } else {
            several |= end->component != begin->component;
        }
    }
    OVL_ASSERT(end > first && tracker->scene->orders.items[taken->lead] == first->order);
    taken->begin = begin;
    taken->end = end;
    if (several)
        sort_by_rank(self, tracker, taken);
}

static void settle_group(ovl_tracker *tracker, group *taken)
{
    size_t first_touch = tracker->stack.count;
    if (taken->contacts.has_lost_touches)
        ovl_hold_back(tracker, taken->lead);
    for (size_t i = 0; i < taken->contacts.touch_count; i++) {
        const ovl_hit *touch = &taken->contacts.array->items[taken->contacts.first + i];
        if (ovl_begin_touch(tracker, taken->lead, *touch))
            OVL_PUSH(tracker->memory, tracker->stack, touch->component.index);
    }
    ovl_change *next = diff_planned(taken, tracker, taken->lead, taken->begin, first_touch);
    tracker->stack.count = first_touch;
    if (tracker->plan_broken || (next < taken->end && taken->merge->may_break))
        ovl_update_children(tracker, taken->lead, diff_descendant, taken);
    else
        while (next < taken->end)
            next = diff_planned(taken, tracker, next->component, next, SIZE_MAX);
    if (taken->contacts.hit_count > 0)
        ovl_post_hits(tracker, taken->lead, &taken->contacts);
}

// A handler changes a list only by changing a body, or by asking for an update.
static inline bool is_foreseen(const merge *self, const ovl_tracker *tracker, ovl_foresight foresight)
{
    bool is_undisturbed = (tracker->edits == self->edits) & (tracker->live_queries == self->live_queries);
    return foresight + is_undisturbed >= OVL_ALWAYS_IN_ORDER;
}

// For a lead whose changes are in the order of its diff. Returns their end.
static inline ovl_change *settle_as_foreseen(const merge *self, ovl_tracker *tracker, ovl_change *change)
{
    uint32_t order = change->order, lead = change->component;
    for (; change->order == order; change++) {
        bool begin = change->kind == OVL_CHANGE_BEGIN;
        if (is_overlapping(self, tracker, lead, change->other, begin) != begin)
            continue;
        if (begin)
            ovl_begin(tracker, lead, change->other, NULL);
        else
            ovl_end(tracker, lead, change->other);
    }
    if (tracker->plan_broken)
        ovl_update_children(tracker, lead, ovl_diff_by_query, NULL);
    return change;
}

// Settles by query every due component from creation order `first_order` on. The plan gives only the touches
// and hits, from `next`.
static void finish_by_query(ovl_plan *plan, ovl_tracker *tracker, uint32_t first_order,
                            const ovl_change *next)
{
    const ovl_scene *scene = tracker->scene;
    for (size_t i = 0; i < plan->changes.count; i++) // the broadphase expects each change to be made
        ovl_broadphase_relink(tracker->broadphase, plan->changes.items[i].component);
    for (size_t i = 0; i < plan->lists.count; i++)
        OVL_APPEND(scene->memory, plan->due, plan->lists.items[i].due_nodes.items,
                   plan->lists.items[i].due_nodes.count);
    size_t count = 0;
    for (size_t i = 0; i < plan->due.count; i++)
        if (plan->due.items[i] != OVL_NONE && scene->orders.items[plan->due.items[i]] >= first_order)
            plan->due.items[count++] = plan->due.items[i];
    ovl_sort_by_creation(scene, tracker->workers, &plan->sorter, plan->due.items, count);

    for (size_t i = 0; i < count && !ovl_failed(scene->memory); i++) {
        if (i > 0 &&
            plan->due.items[i] == plan->due.items[i - 1]) // it was due both before the turns and by one
            continue;
        ovl_contacts contacts = {0};
        for (; next->order == scene->orders.items[plan->due.items[i]]; next++)
            if (next->kind == OVL_CHANGE_SWEEP)
                contacts = contacts_of(plan, next);
        if (contacts.has_lost_touches)
            ovl_hold_back(tracker, plan->due.items[i]);
        ovl_settle(tracker, plan->due.items[i], &contacts);
    }
}

// A sweep's record says where its contacts are, and those name the other sides.
static void prefetch_sweeps(const ovl_plan *plan, const ovl_scene *scene, const ovl_change *next)
{
    const ovl_change *near = next + LOOKAHEAD / 2, *middle = next + LOOKAHEAD, *far = middle + LOOKAHEAD;
    if (far->kind == OVL_CHANGE_SWEEP)
        ovl_prefetch_scattered(&plan->lists.items[far->worker].sweeps.items[far->other]);
    if (middle->kind == OVL_CHANGE_SWEEP) {
        ovl_contacts contacts = contacts_of(plan, middle);
        ovl_prefetch_scattered_bytes(contacts.array->items + contacts.first,
                                     sizeof(ovl_hit) + OVL_CACHE_LINE);
        ovl_prefetch_scattered(&scene->states.items[middle->component]);
        ovl_prefetch_scattered(&scene->pairings.items[middle->component]);
    }
    if (near->kind == OVL_CHANGE_SWEEP) {
        ovl_contacts contacts = contacts_of(plan, near);
        if (contacts.touch_count + contacts.hit_count == 0)
            return;
        uint32_t other = contacts.array->items[contacts.first].component.index;
        ovl_prefetch_scattered(&scene->states.items[other]);
        ovl_prefetch_scattered(&scene->pairings.items[other]);
        ovl_prefetch_scattered(&scene->lists.items[other]);
    }
}

// A list's record says where its items are, so it is fetched further ahead than they are.
static void prefetch_stretch(const merge *self, const ovl_scene *scene, size_t first)
{
    if (first + 2 * (size_t)LOOKAHEAD + STRETCH > self->plan->changes.count)
        return;
    const ovl_change *near = self->changes + first + LOOKAHEAD, *far = near + LOOKAHEAD;
    ovl_prefetch_ahead(far, 4 * LOOKAHEAD * sizeof *far);
    for (int i = 0; i < STRETCH; i++) {
        ovl_prefetch_scattered(&scene->lists.items[far[i].component]);
        ovl_prefetch_scattered(&scene->lists.items[far[i].other]);
    }
    for (int i = 0; i < STRETCH && self->has_handler; i++) { // which will probably name them
        ovl_prefetch_scattered(&scene->states.items[near[i].component]);
        ovl_prefetch_scattered(&scene->states.items[near[i].other]);
        ovl_prefetch_scattered(&scene->pairings.items[near[i].other]);
    }
    for (size_t i = 0; i < STRETCH && self->has_sweeps; i++)
        prefetch_sweeps(self->plan, scene, self->changes + first + i);
    for (int i = 0; i < STRETCH && scene->link_pool.lines.count >= scene->lists.count / FEW_POOLED_LISTS;
         i++) {
        if (near[i].kind != OVL_CHANGE_SWEEP) {
            ovl_prefetch_list_items(scene, near[i].component);
            ovl_prefetch_list_part(scene, near[i].other, near[i].kind == OVL_CHANGE_END);
        }
    }
}

static inline void prefetch_for(merge *self, const ovl_scene *scene, size_t at)
{
    for (; self->fetched <= at; self->fetched += STRETCH)
        prefetch_stretch(self, scene, self->fetched);
}

// Where nothing can upset the plan, it makes no difference where one foreseen turn ends and the next begins.
// Returns the end of their run.
static size_t change_links(merge *self, ovl_tracker *tracker, size_t at)
{
    for (bool goes_on = true; goes_on; at++) {
        const ovl_change *change = &self->changes[at];
        prefetch_for(self, tracker->scene, at);
        ovl_change_link(tracker, change->component, change->other, change->kind == OVL_CHANGE_BEGIN);
        goes_on = (change[1].order == change->order) | (change[1].foresight != OVL_UNFORESEEN);
    }
    return at;
}

// Room for the events that the plan foresees, so that the log grows at most once.
static bool reserve_events(const ovl_plan *plan, ovl_tracker *tracker)
{
    ovl_event_log *log = &tracker->delivery.pending;
    size_t contacts = ovl_count_contacts(plan);
    return OVL_RESERVE_MORE(tracker->memory, log->events, 2 * (plan->changes.count + contacts)) &&
           OVL_RESERVE_MORE(tracker->memory, log->contacts, contacts);
}

static void follow_plan(ovl_plan *plan, ovl_tracker *tracker)
{
    size_t contacts = ovl_count_contacts(plan);
    merge self = {plan,
                  plan->changes.items,
                  tracker->edits,
                  tracker->live_queries,
                  contacts > 0,
                  tracker->delivery.callbacks.handler != NULL,
                  tracker->delivery.callbacks.handler ||
                      plan->changes.count + contacts > ovl_room_for_links(tracker),
                  0};
    for (size_t at = 0; at < plan->changes.count && !ovl_failed(tracker->memory);) {
        uint32_t order = self.changes[at].order;
        OVL_ASSERT(order != OVL_NONE && (at == 0 || self.changes[at - 1].order < order));
        OVL_ASSERT(tracker->stack.count == 0 && tracker->scene->changed.count == 0);
        prefetch_for(&self, tracker->scene, at);
        if (self.changes[at].foresight != OVL_UNFORESEEN && !self.may_break && !self.has_sweeps) {
            at = change_links(&self, tracker, at);
        } else if (is_foreseen(&self, tracker, self.changes[at].foresight)) {
            at = (size_t)(settle_as_foreseen(&self, tracker, self.changes + at) - self.changes);
        } else {
            group taken;
            take_group(&self, tracker, self.changes + at, &taken);
            settle_group(tracker, &taken);
            at = (size_t)(taken.end - self.changes);
        }
        if (tracker->plan_broken) {
            finish_by_query(plan, tracker, order + 1, self.changes + at);
            return;
        }
    }
}

// Every planned change has been made, unless a handler has stepped in.
static bool is_carried_out(const ovl_plan *plan, const ovl_tracker *tracker, uint64_t edits)
{
    for (size_t i = 0; i < plan->changes.count && !tracker->plan_broken && tracker->edits == edits; i++) {
        const ovl_change *change = &plan->changes.items[i];
        if (change->kind != OVL_CHANGE_SWEEP &&
            ovl_are_linked(tracker->scene, change->component, change->other) !=
                (change->kind == OVL_CHANGE_BEGIN))
            return false;
    }
    return true;
}

void ovl_merge(ovl_plan *plan, ovl_tracker *tracker)
{
    OVL_ASSERT(!tracker->merging && !tracker->silent && tracker->scene->counts.deferring == 0);
    OVL_ASSERT(plan->changes.items[plan->changes.count].order == OVL_NONE);
    if (!reserve_events(plan, tracker))
        return;
    uint64_t edits = tracker->edits;
    (void)edits; // only an assertion reads it
    tracker->merging = true;
    tracker->plan_broken = tracker->settled = false;
    OVL_ASSERT(!plan->complete || !tracker->past_limit);
    if (plan->complete)
        follow_plan(plan, tracker);
    else
        finish_by_query(plan, tracker, 0, plan->changes.items);
    tracker->merging = false;
    OVL_ASSERT(ovl_failed(tracker->memory) || tracker->stack.count + tracker->hits.count == 0);
    OVL_ASSERT(ovl_failed(tracker->memory) || is_carried_out(plan, tracker, edits));
}
