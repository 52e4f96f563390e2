// What a move has met.
#pragma once

#include "scene/scene.h"

typedef OVL_ARRAY(ovl_hit) ovl_hits;

// The touches, then the hits, that a settle is given. They are found by index, since a handler's own sweeps
// may move the array.
typedef struct ovl_contacts {
    const ovl_hits *array;
    size_t first, touch_count, hit_count;
    bool has_lost_touches; // there was no room for them
} ovl_contacts;

static inline ovl_hit ovl_make_hit(const ovl_scene *scene, uint32_t component, const ovl_contact *contact)
{
    return (ovl_hit){ovl_component_handle(scene, component), ovl_user_data_of(scene, component), *contact};
}
