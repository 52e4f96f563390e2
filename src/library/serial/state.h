// A world's logical state as a save holds it, and its hash. docs/binary-formats.md gives the layout.
#pragma once

#include "scene/scene.h"
#include "serial/coder.h"
#include "tracking/delivery.h"

void ovl_write_state(ovl_coder *coder, const ovl_scene *scene, const ovl_event_log *pending);

// Fills an empty scene and log, or else sets the coder's fault and returns false. The caller frees them.
bool ovl_read_state(ovl_coder *coder, ovl_scene *scene, ovl_event_log *pending);

// Of all that a save holds but user data and pending events. It allocates nothing, and is never 0.
uint64_t ovl_hash_state(const ovl_scene *scene);
