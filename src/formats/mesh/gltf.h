// glTF 2.0, as JSON or as a GLB.
#pragma once

#include "formats/mesh/triangle_mesh.h"
#include "support/line_reader.h"

// Fills an empty mesh, which must be freed even if this fails. Buffers that are files of their own are found
// from the reader's name.
bool read_gltf(line_reader *file, triangle_mesh *mesh, problem *why);
