// What the command that converts a recording needs of it, beyond what every input gives.
#pragma once

#include "formats/input/input.h"

// Whether an input is a recording.
bool is_recording(const input *source);

// A recording's replay, to watch. From now on each thing keeps its first id, as it must in a scene.
ovl_replay *watch_recording(input *source);
