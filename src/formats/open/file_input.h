// Scenes, trajectory tables and recordings as inputs. Each function returns null on failure.
#pragma once

#include "formats/input/input.h"
#include "support/line_reader.h"

// Knows a recording by its first bytes, and tells a scene from a table by its extension, or else by its first
// line. "-" is standard input.
input *open_file_input(const char *path, const input_options *options, problem *why);

// A scene of one component, which has the file's mesh and name, and blocks everything.
input *open_mesh_as_scene(const char *path, const input_options *options, problem *why);

// These take over `lines`, even when they fail. A table is read at once; the others, as they run.
input *open_scene(line_reader *lines, const input_options *options, problem *why);
input *open_table(line_reader *lines, const input_options *options, problem *why);
input *open_recording(line_reader *file, const input_options *options, problem *why);
