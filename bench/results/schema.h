// What the reader and the writer of results files share.
#pragma once

#include "bench/results/results.h"

#define RESULTS_FORMAT "overlap-results"

typedef struct figure_key {
    const char *key;
    size_t offset; // in `figures`
    bool is_time;  // so in the entry's `time_unit`
} figure_key;

enum {
    FIGURE_COUNT = sizeof(figures) / sizeof(double)
};

extern const figure_key figure_keys[FIGURE_COUNT];

static inline double *figure_in(figures *all, size_t index)
{
    return (double *)((char *)all + figure_keys[index].offset);
}
