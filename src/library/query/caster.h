// One shape cast through the world: what sweeps and the public casts have in common.
#pragma once

#include "query/view.h"
#include "scene/contacts.h"

typedef struct ovl_caster {
    ovl_view view;
    ovl_path path;
    uint32_t nearest; // the component met first so far, or OVL_NONE
    ovl_meeting first;
} ovl_caster;

// Notes a meeting with a seen component if it is the nearest so far. False if the path does not want it.
bool ovl_take_meeting(ovl_caster *caster, uint32_t component, ovl_meeting *meeting);

// Casts at one for a caller that wants only the nearest. It shortens the path, and returns its new limit.
double ovl_cast_for_nearest(ovl_caster *caster, uint32_t component);

// Completes `first` once all have been tried. False if nothing was met.
bool ovl_finish_cast(ovl_caster *caster);

// Orders two ovl_hit by time, then by creation, then by triangle. The context is the scene.
bool ovl_hit_comes_before(const void *scene, const void *a, const void *b);
