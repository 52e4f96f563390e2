// glTF 2.0, as JSON or as a GLB.
#pragma once

#include "formats/mesh/triangle_mesh.h"
#include "support/problem.h"

// Fills an empty mesh, which must be freed even if this fails. `path` is for messages, and for finding the
// buffers that are files of their own.
bool read_gltf(const char *path, const char *bytes, size_t size, triangle_mesh *mesh, problem *why);
