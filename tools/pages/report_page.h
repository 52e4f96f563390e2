// The page that charts benchmark and tuning results.
#pragma once

#include "bench/results/results.h"

#include <stdio.h>

// `paths[i]` is where `files[i]` was read from.
void write_report_page(const results *files, const char *const *paths, size_t count, FILE *out);
