// Wavefront OBJ. Only vertices and faces bear on collision, so the other statements are passed over.
#pragma once

#include "formats/mesh/triangle_mesh.h"
#include "support/line_reader.h"

// Fills an empty mesh, which must be freed even if this fails.
bool read_obj(line_reader *lines, triangle_mesh *mesh, problem *why);
