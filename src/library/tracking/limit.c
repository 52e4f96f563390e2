// What an update can skip at the link limit.
//
// A pile of n bodies has n overlaps for each of them. So a call that can make no begin must not list them.
#include "tracking/diff.h"

static bool has_link_to_end(const ovl_scene *scene, uint32_t component)
{
    const ovl_overlap_list *list = &scene->lists.items[component];
    for (uint32_t at = 0; at < list->count; at++)
        if (!ovl_overlapping(scene, component, ovl_list_items(scene, list)[at]))
            return true;
    return false;
}

// With no end to make room first, any one newcomer passes the limit.
static bool must_pass_limit(ovl_tracker *self, uint32_t component)
{
    const ovl_scene *scene = self->scene;
    if (has_link_to_end(scene, component))
        return false;
    self->found.count = 0;
    self->live_queries += ovl_broadphase_find_overlaps(self->broadphase, component,
                                                       scene->lists.items[component].count + 1, &self->found);
    uint32_t actor = ovl_actor_of(scene, component);
    bool is_root = scene->actors.items[actor].first == component; // it may leave its own actor's pairs alone
    for (size_t i = 0; i < self->found.count; i++) {
        uint32_t other = self->found.items[i];
        if (!ovl_are_linked(scene, component, other) && !(is_root && ovl_actor_of(scene, other) == actor))
            return true;
    }
    return false;
}

bool ovl_diff_without_room(ovl_tracker *self, uint32_t component)
{
    OVL_ASSERT(ovl_room_for_links(self) == 0);
    if (!self->past_limit) {
        if (!must_pass_limit(self, component))
            return false;
        ovl_hold_back(self, component);
        return true;
    }
    ovl_hold_back(self, component);
    ovl_diff diff;
    if (!ovl_open_diff(self, component, 0, &diff))
        return true;
    for (uint32_t *old = self->stack.items + diff.first, at = 0; at < diff.old_count; at++)
        old[at] |= ovl_overlapping(self->scene, component, old[at]) ? 0 : OVL_GONE;
    ovl_close_unplanned_diff(self, &diff, self->edits);
    return true;
}
