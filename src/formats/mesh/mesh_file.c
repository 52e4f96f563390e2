#include "formats/mesh/mesh_file.h"

#include "formats/mesh/gltf.h"
#include "formats/mesh/obj.h"
#include "support/text.h"

bool is_mesh_file(const char *path)
{
    return has_extension(path, ".obj") || has_extension(path, ".gltf") || has_extension(path, ".glb");
}

bool read_mesh_file(const char *path, triangle_mesh *mesh, problem *why)
{
    if (!is_mesh_file(path))
        return fail(why, "%s: a mesh file's name must end in .obj, .gltf or .glb", path);
    line_reader *file = open_lines(path, why);
    bool read = file && (has_extension(path, ".obj") ? read_obj : read_gltf)(file, mesh, why);
    close_lines(file);
    return read;
}
