// The phases of a step that come before its plan.
#pragma once

#include "step/step.h"

// Casts each queued sweep against the world as it stands, and shortens the blocked ones' goals.
void ovl_cast_queued_sweeps(ovl_stepper *step);

// Writes and publishes the moves of `plan.due`, and lets lagging bodies catch up. It records every visit in
// the plan, and gives the bodies that moved to the broadphase's batch.
void ovl_publish_due(ovl_stepper *step);
