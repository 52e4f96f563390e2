// Any bytes, as an OBJ file.
#include "formats/mesh/obj.h"
#include "tests/fuzz/fuzz_mesh.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    problem why;
    triangle_mesh mesh = {0};
    line_reader *lines = open_lines_in_memory("fuzz", bytes, size);
    check_mesh(read_obj(lines, &mesh, &why), &mesh, &why);
    close_lines(lines);
    return 0;
}
