// Updates outside a step's plan: they ask the broadphase, or trust the caller.
#include "scene/hierarchy.h"
#include "tracking/diff.h"

typedef struct query {
    ovl_tracker *tracker;
    ovl_diff diff;
} query;

static void consider(void *context, uint32_t other)
{
    query *self = context;
    if (other != self->diff.component && ovl_overlapping(self->tracker->scene, self->diff.component, other))
        ovl_note(self->tracker, &self->diff, other, true);
}

// Cached pairs remember whether they are linked, so a change that they did not plan outdates them.
static void close_unplanned(ovl_tracker *self, const ovl_diff *diff, uint64_t edits)
{
    if (ovl_close_diff(self, diff, edits))
        ovl_broadphase_mark_stale(&self->scene->broadphase, diff->component);
}

void ovl_diff_by_query(ovl_tracker *self, uint32_t component, void *unused)
{
    (void)unused;
    const ovl_scene *scene = self->scene;
    query asked = {self, {0}};
    if (ovl_failed(self->memory) || !ovl_open_diff(self, component, OVL_GONE, &asked.diff))
        return;
    if (scene->pairings.items[component].tracked) {
        self->live_queries++;
        ovl_prefetch_leaf(&scene->broadphase.tree, component);
        ovl_broadphase_query(&scene->broadphase, scene->broadphase.bounds.items[component].box, consider,
                             &asked);
    }
    close_unplanned(self, &asked.diff, scene->counts.edits);
}

static bool can_update(const ovl_tracker *self, uint32_t component)
{
    return (self->scene->states.items[component].flags & (OVL_ALIVE | OVL_DEFERRING)) == OVL_ALIVE &&
           !ovl_failed(self->memory);
}

// Last first, so that they come off the stack in attachment order.
static void push_children(ovl_tracker *self, uint32_t component)
{
    if (!ovl_has(self->scene, component, OVL_RIGGED))
        return;
    for (uint32_t child = ovl_rig_of(self->scene, component)->last_child; child != OVL_NONE;
         child = ovl_rig_of(self->scene, child)->siblings.previous)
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
    if (can_update(self, component)) {
        if (contacts)
            ovl_begin_touches(self, component, contacts);
        // Otherwise every diff would be empty, as after a flip that leaves all bodies lagging.
        if (self->scene->counts.disturbed) {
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
        if (ovl_edited_since(self->scene, edits, component, other))
            ovl_note(self, &diff, other, ovl_overlapping(self->scene, component, other));
    }
    for (size_t i = first; i < end; i++) {
        uint32_t other = self->stack.items[i];
        if (other == component || (i > first && other == self->stack.items[i - 1]))
            continue;
        bool trusted = !ovl_edited_since(self->scene, edits, component, other);
        if (trusted ? ovl_may_overlap(self->scene, component, other)
                    : ovl_overlapping(self->scene, component, other))
            ovl_note(self, &diff, other, true);
    }
    close_unplanned(self, &diff, edits);
}

void ovl_settle_trusting(ovl_tracker *self, uint32_t component, const ovl_contacts *contacts, size_t first)
{
    if (can_update(self, component)) {
        uint64_t edits = self->scene->counts.edits;
        self->unsettled = self->scene->counts.disturbed = self->scene->counts.trusted = true;
        if (self->stack.count > first)
            ovl_sort_by_creation(self->scene, &self->sorter, self->stack.items + first,
                                 self->stack.count - first);
        ovl_begin_touches(self, component, contacts);
        diff_by_list(self, component, first, edits);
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
