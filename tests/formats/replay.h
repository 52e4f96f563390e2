// Runs an input through a world and the trace writer.
#pragma once

#include "formats/input/input.h"

// Writes the trace to `path`, even if the input fails part of the way. Closes `source`.
bool replay(input *source, const ovl_world_def *def, const char *path, problem *why);
