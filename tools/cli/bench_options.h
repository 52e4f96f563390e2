// The options that say how an input is timed. Suites hold the same ones, and `tune` takes some.
#pragma once

#include "bench/measure/session.h"
#include "bench/measure/suite.h"
#include "cli/options.h"

enum {
    OPTION_ENGINES = OPTION_FIRST_FREE,
    OPTION_THREADS,
    OPTION_SIMD,
    OPTION_SIZES,
    OPTION_TASKS,
    OPTION_REPETITIONS,
    OPTION_TICK_HZ,
    OPTION_AFTER_PLAN // for a command's own
};

// clang-format off
#define PLAN_LONG_OPTIONS                                 \
    INPUT_LONG_OPTIONS,                                   \
    {"engines", required_argument, NULL, OPTION_ENGINES}, \
    {"threads", required_argument, NULL, OPTION_THREADS}, \
    {"simd", required_argument, NULL, OPTION_SIMD},       \
    {"sizes", required_argument, NULL, OPTION_SIZES},     \
    {"tasks", required_argument, NULL, OPTION_TASKS},     \
    {"tick-hz", required_argument, NULL, OPTION_TICK_HZ}, \
    {"repetitions", required_argument, NULL, OPTION_REPETITIONS}
// clang-format on

#define TICK_OPTION_HELP \
    "      --tick-hz N       pace the frames as a server does, and report the ticks missed\n"

static inline bool is_plan_option(int option)
{
    return option >= OPTION_FRAMES && option < OPTION_AFTER_PLAN;
}

// Replaces what the plan had. `value` must outlive the plan.
bool parse_plan_option(int option, const char *value, input_plan *plan, problem *why);

// The same for an option that a suite names.
bool parse_plan_setting(const setting *given, input_plan *plan, problem *why);

// A list of verdicts, as a bit for each.
bool parse_fail_on(const char *value, unsigned *verdicts, problem *why);
