// The updates of many new components, in a world with no handler.
#pragma once

#include "tracking/tracker.h"

// `made` are the newest components, in creation order, and the broadphase has yet to hear of them. The result
// is as if each had been created and updated by a call of its own, before the next existed.
void ovl_settle_arrivals(ovl_tracker *tracker, const ovl_indices *made);
