// The phases of a step that come before its plan.
#pragma once

#include "step/step.h"

// Writes and publishes the moves of `plan.due` from `first` on, and lets lagging bodies catch up. It records
// every visit in the plan, and gives the bodies that moved to the broadphase's batch, but for those that
// still wait for a turn. `after_turns` says that these are the turns' own moves.
void ovl_publish_due(ovl_stepper *step, size_t first, bool after_turns);

// Finds where each of `order.turns` ends, and gives its touches and hits to the plan.
void ovl_take_turns(ovl_stepper *step);

// Before each step.
void ovl_trim_after_burst(ovl_stepper *self);
