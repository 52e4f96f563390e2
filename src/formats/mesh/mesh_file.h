// Reads the triangles of OBJ and glTF files, in the file's own axes and units.
#pragma once

#include "support/line_reader.h"
#include "support/memory.h"

#include <overlap/overlap.h>

typedef struct triangle {
    uint32_t corners[3];
} triangle;

// All zeros is empty.
typedef struct triangle_mesh {
    ARRAY(ovl_vec3) points;
    ARRAY(triangle) triangles;
} triangle_mesh;

// Whether the path ends in .obj, .gltf or .glb.
bool is_mesh_file(const char *path);

// Each fills an empty mesh, which must be freed even if it fails.
bool read_mesh_file(const char *path, triangle_mesh *mesh, problem *why);
bool read_obj(line_reader *lines, triangle_mesh *mesh, problem *why);

// Either form of glTF. `path` is for messages, and for finding the buffers that are files of their own.
bool read_gltf(const char *path, const char *bytes, size_t size, triangle_mesh *mesh, problem *why);

void free_mesh(triangle_mesh *mesh);

// Where a path that is written in `file` leads, to be freed.
char *path_from(const char *file, const char *written);
