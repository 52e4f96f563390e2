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
    const ovl_candidates *candidates; // all that it may meet, or null for it to search
} ovl_sweep;

// What a solid component's sweep to `goal` asks of the broadphase.
static inline ovl_search ovl_search_for_sweep(const ovl_scene *scene, uint32_t mover, ovl_vec3 goal)
{
    ovl_volume volume =
        ovl_has(scene, mover, OVL_HAS_NODE) ? ovl_volume_at_pose(scene, mover) : ovl_volume_of(scene, mover);
    bool plain = !ovl_has(scene, mover, OVL_HAS_NODE | OVL_TURNED);
    ovl_extent extent = plain ? (ovl_extent){{0, 0, 0}, volume.size} : ovl_extent_of(&volume);
    const ovl_pairing *pairing = &scene->pairings.items[mover];
    return (ovl_search){ovl_add(volume.position, extent.centre), extent.reach, ovl_sub(goal, volume.position),
                        pairing->meets, 1U << pairing->channel};
}

// Appends the touches in order, then the hit if there is one, to `found`. It only reads the scene.
ovl_contacts ovl_cast_sweep(const ovl_view *all, ovl_sweep *sweep, ovl_hits *found);
