// Cuts a mesh file's faces into triangles.
#pragma once

#include "formats/mesh/triangle_mesh.h"

enum {
    MAX_CONCAVE_CORNERS = 10000 // cutting such a face takes time in the square of this
};

// Adds `count - 2` triangles that cover a face, whose corners are points of the mesh. A convex face
// becomes a fan from its first corner. Fails only if a concave one has too many corners.
bool add_polygon(triangle_mesh *mesh, const uint32_t *corners, size_t count);
