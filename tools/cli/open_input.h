#pragma once

#include "formats/input/input.h"

// Whether `spec` is to be a workload rather than a file.
bool names_workload(const char *spec);

// Opens a workload such as "crowd:1000", a scene or a table; "-" is standard input.
// Returns null on failure.
input *open_input(const char *spec, const input_options *options, problem *why);

// A command does its job for the whole frames of a recording that is cut short, and for a scene or table that
// passes the link limit. This then says so, or is null.
const problem *input_shortfall(void);
