// The old/new swap-removal diff of one component's list.
//
// Whoever knows what overlaps the component (a query, a step's plan or the caller) only says which
// links are gone and which are new. The order of the ends and begins is decided here alone.
#pragma once

#include "tracking/tracker.h"

// Marks an entry of the old list that is not in the new one.
#define OVL_GONE 0x80000000U

// A copy of the old list, and after it in the same array the newcomers, in any order.
typedef struct ovl_diff_lists {
    uint32_t *old, *newcomers;
    uint32_t old_count, newcomer_count;
} ovl_diff_lists;

// Leaves only what must end and what must begin, each in the behaviour's order.
void ovl_order_diff(const ovl_scene *scene, ovl_workers *workers, ovl_sorter *sorter, uint32_t component,
                    ovl_diff_lists *both);

// On the tracker's stack from `first`: a copy of the list, then the newcomers in any order.
typedef struct ovl_diff {
    uint32_t component;
    uint32_t old_count;
    size_t first;
} ovl_diff;

// Starts with every link marked as `mark`, which is 0 or OVL_GONE. False if memory ran out.
static inline bool ovl_open_diff(ovl_tracker *self, uint32_t component, uint32_t mark, ovl_diff *diff)
{
    const ovl_overlap_list *list = &self->scene->lists.items[component];
    if (!OVL_RESERVE_MORE(self->memory, self->stack, list->count + OVL_INLINE_LINKS))
        return false;
    *diff = (ovl_diff){component, list->count, self->stack.count};
    const uint32_t *items = ovl_list_items(self->scene, list);
    uint32_t *copy = self->stack.items + diff->first;
    for (uint32_t at = 0; at < OVL_INLINE_LINKS; at++) // a fixed count, for the usual short list
        copy[at] = items[at] | mark;
    for (uint32_t at = OVL_INLINE_LINKS; at < diff->old_count; at++)
        copy[at] = items[at] | mark;
    self->stack.count += diff->old_count;
    return true;
}

// Says whether `other` is in the new list. A newcomer must be given only once.
static inline void ovl_note(ovl_tracker *self, const ovl_diff *diff, uint32_t other, bool overlapping)
{
    uint32_t at = ovl_find_link(self->scene, diff->component, other);
    if (at != OVL_NONE)
        self->stack.items[diff->first + at] = overlapping ? other : other | OVL_GONE;
    else if (overlapping)
        OVL_PUSH(self->memory, self->stack, other);
}

// Whether a handler has changed either side since `edits`, so that what was known then is not.
static inline bool ovl_edited_since(const ovl_tracker *self, uint64_t edits, uint32_t a, uint32_t b)
{
    return self->edits != edits && (self->edited.items[a] > edits || self->edited.items[b] > edits);
}

// Ends and begins in the behaviour's order, and gives the stack back. What was noted is trusted
// for pairs not edited since `edits`. Returns whether there was anything to do.
bool ovl_close_diff(ovl_tracker *self, const ovl_diff *diff, uint64_t edits);

// The broadphase remembers which pairs are linked, so it must hear of changes that it did not report.
static inline void ovl_close_unplanned_diff(ovl_tracker *self, const ovl_diff *diff, uint64_t edits)
{
    if (ovl_close_diff(self, diff, edits))
        ovl_broadphase_relink(self->broadphase, diff->component);
}

// The whole diff of a component, when there is no room for links. Returns false, having done nothing, if it
// may yet make a begin, and so needs the full query.
bool ovl_diff_without_room(ovl_tracker *self, uint32_t component);
