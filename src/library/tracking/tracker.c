// Keeping the broadphase, and the diffs in progress, informed of changes to the scene.
#include "tracking/tracker.h"

static void note_edits(ovl_tracker *self)
{
    const ovl_scene *scene = self->scene;
    while (self->edited.count < scene->states.count && !ovl_failed(self->memory))
        OVL_PUSH(self->memory, self->edited, 0);
    if (ovl_failed(self->memory))
        return;
    self->edits++;
    for (size_t i = 0; i < scene->changed.count; i++) {
        uint32_t component = scene->changed.items[i] & ~OVL_ALTERED;
        self->edited.items[component] = self->edits;
        if (self->merging) // the edit may make needless a change that the broadphase has reported
            ovl_broadphase_relink(self->broadphase, component);
    }
}

void ovl_take_changes(ovl_tracker *self)
{
    ovl_indices *changed = &self->scene->changed;
    self->settled = false;
    ovl_broadphase_update(self->broadphase, changed->items, changed->count, false);
    if (self->delivery.depth > 0)
        note_edits(self);
    changed->count = 0;
}

static void free_working_room(ovl_tracker *self)
{
    ovl_array_free(self->memory, &self->edited.raw);
    ovl_array_free(self->memory, &self->stack.raw);
    ovl_array_free(self->memory, &self->hits.raw);
    ovl_array_free(self->memory, &self->found.raw);
    ovl_sorter_free(self->memory, &self->sorter);
}

void ovl_trim_tracker(ovl_tracker *self)
{
    ovl_array_trim(self->memory, &self->delivery.pending.events.raw);
    ovl_array_trim(self->memory, &self->delivery.pending.contacts.raw);
    free_working_room(self);
}

void ovl_free_tracker(ovl_tracker *self)
{
    ovl_destroy_broadphase(self->broadphase);
    ovl_free_log(self->memory, &self->delivery.pending);
    free_working_room(self);
}
