// Updates outside a step's plan: they ask the broadphase, or trust the caller.
#include "scene/hierarchy.h"
#include "scene/order.h"
#include "tracking/diff.h"

static void begin_unplanned_touches(ovl_tracker *self, uint32_t component, const ovl_contacts *contacts)
{
    for (size_t i = 0; contacts && i < contacts->touch_count; i++)
        if (ovl_begin_touch(self, component, contacts->array->items[contacts->first + i]))
            ovl_broadphase_relink(self->broadphase, component);
}

static bool is_list_right(const ovl_scene *scene, uint32_t component, const ovl_indices *found)
{
    bool right = found->count == scene->lists.items[component].count;
    for (size_t i = 0; right && i < found->count; i++)
        right = ovl_are_linked(scene, component, found->items[i]);
    return right;
}

void ovl_diff_by_query(ovl_tracker *self, uint32_t component, void *unused)
{
    (void)unused;
    if (ovl_failed(self->memory))
        return;
    ovl_prefetch(&self->scene->lists.items[component]);
    ovl_set_trusted(self->scene, component, false);
    if (OVL_UNLIKELY(ovl_room_for_links(self) == 0) && ovl_diff_without_room(self, component))
        return;
    self->found.count = 0;
    self->live_queries += ovl_broadphase_find_overlaps(self->broadphase, component, SIZE_MAX, &self->found);
    ovl_diff diff;
    if (is_list_right(self->scene, component, &self->found) ||
        !ovl_open_diff(self, component, OVL_GONE, &diff))
        return;
    for (size_t i = 0; i < self->found.count; i++)
        ovl_note(self, &diff, self->found.items[i], true);
    ovl_close_unplanned_diff(self, &diff, self->edits);
}

static bool can_update(const ovl_tracker *self, uint32_t component)
{
    return (self->scene->states.items[component].flags & (OVL_ALIVE | OVL_DEFERRING)) == OVL_ALIVE &&
           !ovl_failed(self->memory);
}

// Last first, so that they come off the stack in attachment order.
static void push_children(ovl_tracker *self, uint32_t component)
{
    if (!ovl_has(self->scene, component, OVL_HAS_NODE))
        return;
    for (uint32_t child = ovl_node_of(self->scene, component)->last_child; child != OVL_NONE;
         child = ovl_node_of(self->scene, child)->siblings.previous)
        OVL_PUSH(self->memory, self->stack, child);
}

void ovl_update_children(ovl_tracker *self, uint32_t component, ovl_differ *differ, void *context)
{
    size_t floor = self->stack.count;
    push_children(self, component);
    while (self->stack.count > floor) {
        uint32_t next = self->stack.items[--self->stack.count];
        if (can_update(self, next)) {
            differ(self, next, context);
            push_children(self, next);
        }
    }
}

void ovl_settle(ovl_tracker *self, uint32_t component, const ovl_contacts *contacts)
{
    ovl_catch_up_with_scene(self);
    if (can_update(self, component)) {
        begin_unplanned_touches(self, component, contacts);
        // Otherwise every diff would be empty, as after a flip that leaves all bodies lagging.
        if (!self->settled) {
            ovl_diff_by_query(self, component, NULL);
            ovl_update_children(self, component, ovl_diff_by_query, NULL);
        }
    }
    if (contacts)
        ovl_post_hits(self, component, contacts);
}

static void diff_by_list(ovl_tracker *self, uint32_t component, size_t first, uint64_t edits)
{
    size_t end = self->stack.count;
    ovl_diff diff;
    if (!ovl_open_diff(self, component, OVL_GONE, &diff))
        return;
    // A handler of a touch may have changed a linked pair that the list leaves out.
    for (uint32_t at = 0; at < diff.old_count; at++) {
        uint32_t other = self->stack.items[diff.first + at] & ~OVL_GONE;
        if (ovl_edited_since(self, edits, component, other))
            ovl_note(self, &diff, other, ovl_overlapping(self->scene, component, other));
    }
    for (size_t i = first; i < end; i++) {
        uint32_t other = self->stack.items[i];
        if (other == component || (i > first && other == self->stack.items[i - 1]))
            continue;
        bool trusted = !ovl_edited_since(self, edits, component, other);
        if (trusted ? ovl_may_overlap(self->scene, component, other)
                    : ovl_overlapping(self->scene, component, other))
            ovl_note(self, &diff, other, true);
    }
    ovl_close_unplanned_diff(self, &diff, edits);
}

void ovl_settle_trusting(ovl_tracker *self, uint32_t component, const ovl_contacts *contacts, size_t first)
{
    if (can_update(self, component)) {
        uint64_t edits = self->edits;
        self->plan_broken = true;
        self->settled = false;
        ovl_sort_stacked(self, first);
        begin_unplanned_touches(self, component, contacts);
        if (self->past_limit)
            ovl_hold_back(self, component);
        diff_by_list(self, component, first, edits);
        ovl_set_trusted(self->scene, component, ovl_has(self->scene, component, OVL_ALIVE));
        ovl_update_children(self, component, ovl_diff_by_query, NULL);
    }
    self->stack.count = first;
}

void ovl_update_stacked(ovl_tracker *self, size_t first)
{
    for (size_t i = first; i < self->stack.count; i++)
        ovl_settle(self, self->stack.items[i], NULL);
    self->stack.count = first;
}

void ovl_sort_stacked(ovl_tracker *self, size_t first)
{
    if (self->stack.count > first)
        ovl_sort_by_creation(self->scene, self->workers, &self->sorter, self->stack.items + first,
                             self->stack.count - first);
}
