// Any bytes, as a trajectory table. Their number picks the options.
#include "formats/trajectory/trajectory.h"
#include "support/text.h"
#include "tests/fuzz/fuzz_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const mappings[] = {NULL,
                                           NULL,
                                           NULL,
                                           "id=player",
                                           "y=z",
                                           "frame=2,id=1,x=3,y=4",
                                           "half_x=5,half_y=5",
                                           "time=t,id=player,size_x=length,size_y=width,yaw_radians=psi_rad",
                                           "min_x=3,min_y=4,max_x=5,max_y=6",
                                           "half_height=5,z=none",
                                           "min_x=3,min_y=4,size_x=5,size_y=6,yaw=7",
                                           "time=1",
                                           "frame=1,x=2,y=3",
                                           "max_z=5,half_z=6"};
    problem why = {""};
    input_options options = {.moves = (move_mode)(size % 3),
                             .columns = mappings[size % COUNT_OF(mappings)],
                             .repeat = size % 19 < 5 ? size % 19 : 0,
                             .radius = size % 11 ? 1 : -1,
                             .keep_absent = size % 2,
                             .lost_is_absent = size % 7 < 3,
                             .where = {"2!=-1"},
                             .where_count = size % 17 < 4};
    input *source = open_trajectory(open_lines_in_memory("fuzz", bytes, size), &options, &why);
    if (source)
        run_input(source, size % 5 == 0);
    else
        check_message(&why);
    return 0;
}
