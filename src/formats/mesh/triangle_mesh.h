// A mesh as a file gives it.
#pragma once

#include "support/memory.h"

#include <overlap/overlap.h>

typedef struct triangle {
    uint32_t corners[3];
} triangle;

// All zeros is empty.
typedef struct triangle_mesh {
    ARRAY(ovl_vec3) points;
    ARRAY(triangle) triangles;
    char *warning; // about what was passed over in the file, or null
} triangle_mesh;

static inline void free_mesh(triangle_mesh *mesh)
{
    array_free(&mesh->points);
    array_free(&mesh->triangles);
    free(mesh->warning);
    mesh->warning = NULL;
}
