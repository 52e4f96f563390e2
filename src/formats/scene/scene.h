// A scene as an input. Each function returns null on failure.
#pragma once

#include "formats/input/input.h"
#include "support/line_reader.h"

// Takes over `lines`, even if it fails, and reads them as the scene runs.
input *open_scene(line_reader *lines, const input_options *options, problem *why);

// A scene of one component, which has the file's mesh and name, and blocks everything.
input *open_mesh_as_scene(const char *path, const input_options *options, problem *why);
