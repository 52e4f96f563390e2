// Carrying a component's shape along a line: what it touches, what blocks it, and where it stops.
#pragma once

#include "query/view.h"
#include "scene/contacts.h"
#include "scene/transforms.h"

typedef struct ovl_sweep {
    uint32_t mover;
    ovl_vec3 goal; // becomes where it stops
    const ovl_actor *ignore;
    size_t ignore_count;
    bool ignore_events_flags;
    bool blockers_only; // it gathers no touches
    bool any_touch;     // one touch, whichever is found first, will do for all
} ovl_sweep;

// Appends the touches in order, then the hit if there is one, to `found`. It only reads the scene.
ovl_contacts ovl_cast_sweep(const ovl_view *all, ovl_sweep *sweep, ovl_hits *found);
