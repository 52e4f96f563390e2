// Whether what a save says is something that calls could have left. A save may be hostile.
#pragma once

#include "scene/queued_moves.h"

// A deep hierarchy can multiply positions and scales past any limit, so only the rotation is checked.
bool ovl_is_possible_transform(const ovl_transform *transform);

// For transforms that a caller gave, which do have limits.
bool ovl_are_given_transforms(const ovl_transform *transforms, size_t count);

bool ovl_is_possible_move(const ovl_queued_move *move);
bool ovl_is_possible_gait(const ovl_gait *gait);

// For all of one component's scopes, given how much they have gathered.
bool ovl_are_possible_scopes(const ovl_scope *scopes, size_t count, size_t touch_count, size_t hit_count);

static inline bool ovl_is_living_slot(const ovl_scene *scene, uint32_t slot)
{
    return slot < scene->states.count && ovl_has(scene, slot, OVL_ALIVE);
}

bool ovl_is_possible_child(const ovl_scene *scene, uint32_t child, uint32_t parent, int32_t socket);
