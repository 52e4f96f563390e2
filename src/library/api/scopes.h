// What a move needs of its component's scopes.
#pragma once

#include "api/world.h"

// Null if it has none. Valid until the scene's pool next grows.
const ovl_scope *ovl_innermost_scope(const ovl_scene *scene, uint32_t component);

// Keeps a deferring component's touches, hit and teleport flag for when its scopes end.
void ovl_gather(ovl_scene *scene, uint32_t component, const ovl_contacts *contacts, bool teleport);
