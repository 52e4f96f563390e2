// The phases of a step that come before its plan.
#pragma once

#include "world/world.h"

// Casts each queued sweep against the world as it stands, and shortens the blocked ones' goals.
void ovl_cast_queued_sweeps(ovl_world *world);

// Writes and publishes the moves of `plan.due`, lets lagging bodies catch up, and gives every
// visited body its bounds. Each rig learns its lead.
void ovl_publish_due(ovl_world *world);
