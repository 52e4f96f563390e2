// Option handling that the commands share.
//
//     static const struct option known[] = {INPUT_LONG_OPTIONS, {"help", no_argument, NULL, 'h'}, {0}};
//     for (int option; (option = next_option(argc, argv, "h", known, &why)) != OPTION_END;)
//         if (option == OPTION_BAD) return report_usage("run", &why); ...
//
// Afterwards the operands are argv[optind] onwards.
#pragma once

#include "formats/input/input.h"

#include <getopt.h>

enum {
    OPTION_END = -1,
    OPTION_BAD = '?',
    OPTION_FRAMES = 256,
    OPTION_SEED,
    OPTION_MOVES,
    OPTION_COLUMNS,
    OPTION_REPEAT,
    OPTION_RADIUS,
    OPTION_ABSENT,
    OPTION_WHERE,
    OPTION_LOST,
    OPTION_FIRST_FREE // for a command's own long options
};

// clang-format off
#define INPUT_LONG_OPTIONS                                \
    {"frames", required_argument, NULL, OPTION_FRAMES},   \
    {"seed", required_argument, NULL, OPTION_SEED},       \
    {"moves", required_argument, NULL, OPTION_MOVES},     \
    {"columns", required_argument, NULL, OPTION_COLUMNS}, \
    {"repeat", required_argument, NULL, OPTION_REPEAT},   \
    {"radius", required_argument, NULL, OPTION_RADIUS},   \
    {"where", required_argument, NULL, OPTION_WHERE},     \
    {"lost", required_argument, NULL, OPTION_LOST},       \
    {"absent", required_argument, NULL, OPTION_ABSENT}
// clang-format on

// Help text, with descriptions from column 25. The first is a whole section with its heading.
#define INPUT_OPTIONS_HELP                                                                              \
    "Input options:\n"                                                                                  \
    "      --frames N        stop after N steps, frame 0 included\n"                                    \
    "      --seed N          a workload's random seed (default 1)\n"                                    \
    "      --moves MODE      as-written (default), immediate or queued\n"                               \
    "      --columns MAP     a table's columns, by heading or position: id=player,x=3,z=none\n"         \
    "                        roles: frame or time; id; the centre x y z, or corners min_x max_x ...;\n" \
    "                        size_x ... or half_x ...; radius, half_height; yaw or yaw_radians\n"       \
    "      --repeat N        each row has many objects: --columns places the first, the next is N on\n" \
    "      --where TEST      keep a table's rows with COLUMN=VALUE or COLUMN!=VALUE; may be repeated\n" \
    "      --radius R        the size of objects, where a table gives none\n"                           \
    "      --absent MODE     objects missing from a table's frame: destroy (default) or keep\n"         \
    "      --lost MODE       a table's rows with a blank, NaN or NA position: refuse (default) or absent\n"
#define THREADS_OPTION_HELP "      --threads N       threads to use (default: all available cores)\n"
#define SIMD_OPTION_HELP "      --simd KERNEL     auto (default), scalar, avx2 or neon\n"

// getopt_long, but a mistake gives OPTION_BAD and a message. The value is in `optarg`.
int next_option(int argc, char **argv, const char *letters, const struct option *known, problem *why);

static inline bool is_input_option(int option)
{
    return option >= OPTION_FRAMES && option < OPTION_FIRST_FREE;
}

// Start from default_input_options(). `value` must outlive `options`.
bool parse_input_option(int option, const char *value, input_options *options, problem *why);

// One value of --threads, or of --simd. A kernel that this machine cannot run is refused.
bool parse_threads(const char *value, uint32_t *threads, problem *why);
bool parse_simd(const char *value, ovl_simd *simd, problem *why);

// The default for --threads.
uint32_t default_threads(void);

// The value of any option, which is named for the message: "--frames". Bounds are inclusive.
bool parse_integer_option(const char *name, const char *value, int64_t least, int64_t most, int64_t *result,
                          problem *why);
bool parse_number_option(const char *name, const char *value, double least, double most, double *result,
                         problem *why);
bool parse_choice_option(const char *name, const char *value, const char *const *choices, size_t count,
                         int *index, problem *why);

// Each prints the message on standard error and returns STATUS_FAILED. The second points to --help.
int report_problem(const problem *why);
int report_usage(const char *command, const problem *why);
