// What makes timings doubtful, and what to do about it, for the terminal and the report page alike.
#pragma once

#include "bench/results/results.h"

// Whole sentences.
typedef ARRAY(char *) warnings;

// Of each file, and of setting them side by side. `names` is needed only for several.
warnings find_warnings(const results *files, const char *const *names, size_t count);

void free_warnings(warnings *owned);

void write_warnings(FILE *out, const results *measured);
