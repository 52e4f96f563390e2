#include "formats/mesh/mesh_file.h"

#include "formats/mesh/gltf.h"
#include "formats/mesh/obj.h"
#include "support/byte_reader.h"
#include "support/text.h"

bool is_mesh_file(const char *path)
{
    return has_extension(path, ".obj") || has_extension(path, ".gltf") || has_extension(path, ".glb");
}

bool read_mesh_file(const char *path, triangle_mesh *mesh, problem *why)
{
    if (!is_mesh_file(path))
        return fail(why, "%s: a mesh file's name must end in .obj, .gltf or .glb", path);
    if (has_extension(path, ".obj")) {
        line_reader *lines = open_lines(path, why);
        bool read = lines && read_obj(lines, mesh, why);
        close_lines(lines);
        return read;
    }
    size_t size;
    char *bytes = read_whole_file(path, UINT32_MAX, &size, why);
    bool read = bytes && read_gltf(path, bytes, size, mesh, why);
    free(bytes);
    return read;
}
