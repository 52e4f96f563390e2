// A character's walk, as docs/behaviour.md gives it. It only reads the scene.
#pragma once

#include "character/surroundings.h"
#include "scene/characters.h"

// The thinnest capsule that can walk.
#define OVL_LEAST_RADIUS (1 / OVL_MAX_COORDINATE)

typedef struct ovl_walking {
    uint32_t walker;
    const ovl_walk_def *def;
    bool ignore_events_flags, blockers_only; // as in ovl_sweep
    ovl_walk_room *room;
    ovl_extent foreseen; // the box that the view's candidates are for, if it has any

    // The result.
    ovl_gait gait;
    double half_height; // for its shape, or 0 if that stays as it is
    double radius;      // for its shape, with a new half height
} ovl_walking;

// Appends the touches in order, then the hits, to `found`. What is no longer a capsule stays where it is.
ovl_contacts ovl_take_walk(const ovl_view *all, ovl_walking *walking, ovl_hits *found);

// Where a walk will very likely leave the character's centre, in the world, with room for it to grow.
ovl_extent ovl_guess_walk(const ovl_view *all, uint32_t walker, const ovl_walk_def *def);

// Whether a walk asks for no more than OVL_MAX_WALK_RADII.
bool ovl_is_walk_in_reach(const ovl_scene *scene, uint32_t walker, const ovl_walk_def *def);

// Stores all of the result but the position. Threads may do different characters at once.
static inline void ovl_store_walk(ovl_scene *scene, const ovl_walking *walking)
{
    ovl_edit_character(scene, walking->walker)->gait = walking->gait;
    if (walking->half_height > 0) {
        ovl_shape shape = ovl_capsule(walking->radius, walking->half_height);
        ovl_store_shape(scene, walking->walker, &shape, NULL);
    }
}
