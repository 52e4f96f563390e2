// Comparing by state: follows each dispute through the scene, and picks the one to show.
#pragma once

#include "compare/comparison.h"

// Call it before each frame that has events.
bool measure_disputes(comparison *compared, int64_t next_frame, problem *why);

// Call it after that frame. `opened` is the first dispute that the frame opened, or null.
void judge_disputes(comparison *compared, const dispute *opened);

// Call it when both traces have ended.
bool finish_disputes(comparison *compared, problem *why);
