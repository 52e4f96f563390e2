// A component's scopes. They gather into one pair of lists, and each knows where its own share begins, so
// handing that to the next scope out takes no work.
#pragma once

#include "scene/contacts.h"

// Null if it has none. Valid until the scene's pool next grows.
const ovl_scope *ovl_innermost_scope(const ovl_scene *scene, uint32_t component);
ovl_scope *ovl_edit_innermost_scope(ovl_scene *scene, uint32_t component);

void ovl_set_deferring(ovl_scene *scene, uint32_t component, bool deferring);

// Keeps a deferring component's first so many touches, its hit and teleport flag for when its scopes end.
void ovl_gather(ovl_scene *scene, uint32_t component, const ovl_contacts *contacts, size_t touch_count,
                bool teleport);
