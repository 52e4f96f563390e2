// Built-in inputs, spelt NAME:COUNT. Each is generated from a seed, the same on every machine.
#pragma once

#include "formats/input/input.h"

#include <stdio.h>

enum {
    WORKLOAD_DEFAULT_FRAMES = 71
};

// Whether `spec` is a workload's name, alone or before a colon. open_workload judges the count.
bool is_workload(const char *spec);

// Null on failure. A component's or actor's id is its user data in decimal.
input *open_workload(const char *spec, const input_options *options, problem *why);

// Null past the last one.
const char *workload_name(size_t index);

// Each cliff and then its twin, as NAME:COUNT at its usual count, to be freed. Null past the last one.
char *cliffs_suite_spec(size_t index);

// An indented line for each workload, for help text.
void list_workloads(FILE *out);
