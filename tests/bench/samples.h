// Made-up timings, and checks on them.
#pragma once

#include "bench/results/results.h"
#include "tests/support/files.h"

#include <overlap/engine_module.h>

#include <math.h>
#include <string.h>

// Written so that NaN fails.
#define assert_close(actual, expected, tolerance) assert_true(fabs((actual) - (expected)) <= (tolerance))

enum {
    SAMPLE_FRAMES = 50
};

// Appends a summarised row of `crowd:1000`. Its repetitions' means are evenly spread over `mean_ms`
// give or take the fraction `spread`. In each, one frame takes `spike` times as long as the others.
result_row *add_sample_row(results *all, const char *engine, uint32_t threads, size_t repetitions,
                           double mean_ms, double spread, double spike);

// Captures what is written to `stream`, until end_capture. The caller frees the text.
typedef struct capture {
    FILE *stream;
    char *text;
    size_t length;
} capture;

FILE *begin_capture(capture *into);
char *end_capture(capture *into);

// Times a workload on two threads, with another module in the place of peer `number`. False if the
// benchmark's check refuses what that gave. `events` gets its tally, unless it is null.
bool passes_the_check(const char *spec, int64_t frames, uint32_t number, const ovl_engine *in_its_place,
                      event_tally *events);

// A results file that must be sound. The caller frees it.
results read_back(const char *path);
