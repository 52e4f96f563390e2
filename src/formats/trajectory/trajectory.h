// A trajectory table as an input: each of its frames is one step.
#pragma once

#include "formats/input/input.h"
#include "support/line_reader.h"

// Takes over `lines`, even if it fails, and reads them all at once. Returns null on failure.
input *open_trajectory(line_reader *lines, const input_options *options, problem *why);
