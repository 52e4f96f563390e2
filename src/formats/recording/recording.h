// A recording as an input.
#pragma once

#include "formats/input/input.h"
#include "support/line_reader.h"

static inline bool starts_recording(const char *bytes, size_t count)
{
    return count >= 7 && memcmp(bytes, "\x89OVLREC", 7) == 0;
}

// Takes over `file`, even if it fails, and reads it as the recording plays. Returns null on failure.
input *open_recording(line_reader *file, const input_options *options, problem *why);

// Whether an input is a recording.
bool is_recording(const input *source);

// A recording's replay, to watch. From now on each thing keeps its first id, as it must in a scene.
ovl_replay *watch_recording(input *source);
