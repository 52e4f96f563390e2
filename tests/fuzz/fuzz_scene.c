// Any bytes, as a scene. Their number picks the options.
#include "formats/scene/scene.h"
#include "tests/fuzz/fuzz_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    problem why;
    input_options options = {.moves = (move_mode)(size % 3), .batch_limit = size % 7};
    run_input(open_scene(open_lines_in_memory("fuzz", bytes, size), &options, &why), size % 5 == 0);
    return 0;
}
