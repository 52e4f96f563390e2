// Any bytes, as a glTF or GLB file. Its folder does not exist, so that it can name no other file.
#include "formats/mesh/gltf.h"
#include "tests/fuzz/fuzz_mesh.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    problem why;
    triangle_mesh mesh = {0};
    line_reader *file = open_lines_in_memory("fuzz/nowhere/mesh", bytes, size);
    check_mesh(read_gltf(file, &mesh, &why), &mesh, &why);
    close_lines(file);
    return 0;
}
