// An input's zones, in the Trace Event format that Perfetto opens.
#pragma once

#include "bench/measure/replay.h"

// Replays it once. Write errors are left on the stream.
bool write_timeline(FILE *out, recipe how, problem *why);
