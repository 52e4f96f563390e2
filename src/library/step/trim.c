// Gives memory back once a world has long been much smaller than it was.
//
// The slots of destroyed components and actors stay, since handles name them. All else goes: the room that
// arrays keep for growing, the trees' nodes, the caches, and what steps work in.
#include "scene/copy.h"
#include "step/phases.h"

enum {
    SMALLEST_BURST = 4096, // components and links
    QUIET_STEPS = 600      // so that a load that comes in waves keeps its memory
};

void ovl_free_stepper(ovl_stepper *self)
{
    ovl_free_plan(&self->plan, self->tracker->memory);
    ovl_free_turn_order(&self->order, self->tracker->memory);
    ovl_free_step_walks(&self->walks, self->tracker->memory);
    ovl_array_free(self->tracker->memory, &self->waiting.raw);
    ovl_array_free(self->tracker->memory, &self->candidates.raw);
    ovl_free_sheet_room(self->tracker->memory, &self->sheet_room);
    ovl_free_log(self->tracker->memory, &self->events);
}

void ovl_trim_after_burst(ovl_stepper *self)
{
    ovl_trimming *trimming = &self->trimming;
    ovl_scene *scene = self->tracker->scene;
    uint64_t load = scene->counts.components + scene->counts.links;
    trimming->highest_load = load > trimming->highest_load ? load : trimming->highest_load;
    bool is_quiet = 2 * load + SMALLEST_BURST < trimming->highest_load;
    trimming->quiet_steps = is_quiet ? trimming->quiet_steps + 1 : 0;

    // Trimming an array copies it, so a step takes only one.
    if (trimming->quiet_steps < QUIET_STEPS || ovl_trim_scene(scene, trimming->quiet_steps - QUIET_STEPS))
        return;
    ovl_free_stepper(self);
    ovl_trim_tracker(self->tracker);
    ovl_broadphase_trim(self->tracker->broadphase);
    *trimming = (ovl_trimming){load, 0};
}
