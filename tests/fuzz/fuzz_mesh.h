// What the OBJ and glTF targets share: a file gives a sound mesh, or fails with a message that names it.
#pragma once

#include "formats/mesh/mesh_file.h"

#include <math.h>

static inline void check_mesh(bool read, triangle_mesh *mesh, const problem *why)
{
    bool sound = read ? mesh->triangles.count > 0 : strncmp(why->text, "fuzz", 4) == 0;
    for (size_t i = 0; read && i < mesh->points.count; i++) {
        ovl_vec3 point = mesh->points.items[i];
        sound = sound && isfinite(point.x + point.y + point.z);
    }
    for (size_t i = 0; read && i < 3 * mesh->triangles.count; i++)
        sound = sound && mesh->triangles.items[i / 3].corners[i % 3] < mesh->points.count;
    if (!sound)
        abort();
    free_mesh(mesh);
}
