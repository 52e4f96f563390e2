// What makes a run's timings doubtful, and what to do about it.
#pragma once

#include "bench/results/results.h"

enum {
    MOST_WARNINGS = 4
};

// Whole sentences.
typedef struct warnings {
    char text[MOST_WARNINGS][LABEL_ROOM];
    size_t count;
} warnings;

warnings find_warnings(const results *measured);

void write_warnings(FILE *out, const results *measured);
