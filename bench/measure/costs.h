// Which components cause an input's work.
#pragma once

#include "bench/measure/replay.h"
#include "bench/results/profile.h"

// Replays it, untimed. As in a ledger, the first frame counts only if there is no other. The caller frees the
// list, even on failure.
bool count_costs(const recipe *how, component_costs *found, problem *why);
