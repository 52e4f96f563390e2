// Scenes and trajectory tables as inputs. Each function returns null on failure.
#pragma once

#include "input/input.h"
#include "support/line_reader.h"

// Tells a scene from a table by its extension, or else by its first line. "-" is standard input.
input *open_file_input(const char *path, const input_options *options, problem *why);

// A scene of one component, which has the file's mesh and name, and blocks everything.
input *open_mesh_as_scene(const char *path, const input_options *options, problem *why);

// These take over `lines`, even when they fail. A scene is read as it runs; a table, at once.
input *open_scene(line_reader *lines, const input_options *options, problem *why);
input *open_table(line_reader *lines, const input_options *options, problem *why);
