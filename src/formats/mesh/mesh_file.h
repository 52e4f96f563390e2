// Reads the triangles of OBJ and glTF files, in the file's own axes and units.
#pragma once

#include "formats/mesh/triangle_mesh.h"
#include "support/problem.h"

// Whether the path ends in .obj, .gltf or .glb.
bool is_mesh_file(const char *path);

// Fills an empty mesh, which must be freed even if this fails.
bool read_mesh_file(const char *path, triangle_mesh *mesh, problem *why);
