// Any bytes, as a trajectory table. Their number picks the options.
#include "support/text.h"
#include "tests/fuzz/fuzz_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const mappings[] = {
        NULL, NULL, NULL, "id=player", "y=z", "frame=2,id=1,x=3,y=4", "half_x=5,half_y=5"};
    problem why = {""};
    input_options options = {.moves = (move_mode)(size % 3),
                             .columns = mappings[size % COUNT_OF(mappings)],
                             .radius = size % 11 ? 1 : -1,
                             .keep_absent = size % 2};
    input *source = open_table(open_lines_in_memory("fuzz", bytes, size), &options, &why);
    if (source)
        run_input(source, size % 5 == 0);
    else
        check_message(&why);
    return 0;
}
