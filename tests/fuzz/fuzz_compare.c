// Any bytes, as a log and then, after a form feed, a trace of a small scene. Their number picks the options.
#include "compare/compare.h"
#include "formats/trajectory/trajectory.h"
#include "support/memory.h"

#include <sys/mman.h>
#include <unistd.h>

static input *open_small_scene(const char *name, const input_options *options, problem *why)
{
    static const char table[] =
        "frame,id,x,y,radius\n0,a,0,0,1\n0,b,2.01,0,1\n1,a,0,0,1\n1,b,1,0,1\n3,b,9,0,1\n";
    return open_trajectory(open_lines_in_memory(name, table, sizeof table - 1), options, why);
}

static int file_of(const uint8_t *bytes, size_t size, char path[32])
{
    int descriptor = memfd_create("fuzz", 0);
    if (write(descriptor, bytes, size) != (ssize_t)size)
        abort();
    snprintf(path, 32, "/proc/self/fd/%d", descriptor);
    return descriptor;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const uint8_t *feed = memchr(bytes, '\f', size);
    size_t first_size = feed ? (size_t)(feed - bytes) : size, skipped = first_size + (feed != NULL);
    char expected[32], actual[32];
    int first = file_of(bytes, first_size, expected),
        second = file_of(bytes + skipped, size - skipped, actual);

    compare_options options = default_compare_options();
    options.expected = expected;
    options.actual = actual;
    options.mode = (compare_mode)(size % COMPARE_MODE_COUNT);
    options.both_sides = size % 5 == 0;
    options.find_offset = size % 7 == 0;
    options.margin = options.mode == BY_STATE && size % 2 ? 0.04 : -1;
    options.scene_name = "small scene";
    options.open_scene = open_small_scene;
    FILE *out = must_have(fopen("/dev/null", "w"));
    problem why = {""};
    if (compare_traces(&options, out, &why) == COMPARE_FAILED && !why.text[0])
        abort();
    fclose(out);
    close(first);
    close(second);
    return 0;
}
