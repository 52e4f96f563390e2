// Detects the format of a file, and opens it as an input.
#pragma once

#include "formats/input/input.h"

// Knows a recording by its first bytes, and tells a scene from a table by its extension, or else by its first
// line. "-" is standard input. Returns null on failure.
input *open_file_input(const char *path, const input_options *options, problem *why);
