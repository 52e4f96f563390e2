// The page that replays an input.
#pragma once

#include "formats/input/input.h"

#include <stdio.h>

enum {
    VIEW_MAX_COMPONENTS = 50000, // at once; a canvas cannot draw more at any useful rate
    VIEW_DEFAULT_MEGABYTES = 32,
    VIEW_MAX_MEGABYTES = 256 // browsers cannot hold a string of much more
};

typedef struct view_options {
    const char *name;    // the input's path
    int64_t first_frame; // earlier ones are run, but not shown
    size_t most_bytes;
    const problem *(*shortfall)(void); // if set, asked at the end why the run was not whole; null if it was
} view_options;

static inline view_options default_view_options(void)
{
    return (view_options){.first_frame = INT64_MIN, .most_bytes = VIEW_DEFAULT_MEGABYTES * 1000000};
}

typedef struct view_summary {
    int64_t frames, events;
    size_t most_components;
    bool trimmed;
    problem advice; // if so: where, why, and how to see the rest
} view_summary;

// Runs the input, and writes as much of it as fits. Fails if not even the first moment does.
// A scene shows each operation if it was opened with a `batch_limit` of 1.
bool write_view_page(input *source, const view_options *options, FILE *out, view_summary *summary,
                     problem *why);
