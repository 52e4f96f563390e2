// Follows a scene of flat unrotated boxes without a world, for engines that see one state a frame.
#pragma once

#include "formats/input/input.h"
#include "formats/scene/operation.h"

typedef struct flattener flattener;

// `names` must outlive it. Immediate moves can cause events that no frame's state shows, so they
// are refused unless `allow_immediate`.
flattener *new_flattener(const scene_names *names, bool allow_immediate);

// The message has no file or line yet.
bool flatten_operation(flattener *flat, const operation *op, problem *why);

// What changed since it was last asked; or, if the frame is not `complete`, nothing yet.
flat_frame take_flat_frame(flattener *flat, bool complete);

void free_flattener(flattener *flat);
