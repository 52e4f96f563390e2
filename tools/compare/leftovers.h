// The events of one frame that have not yet found their equal in the other trace.
#pragma once

#include "compare/event.h"

typedef ARRAY(event) event_list;

// All zeros, with a tolerance, is empty.
typedef struct leftovers {
    double tolerance;
    event_list events[TRACE_COUNT];
    size_t last_count; // after the latest cancelling
} leftovers;

typedef struct kind_totals {
    int64_t missing; // only in the expected trace
    int64_t extra;   // only in the actual one
    int64_t changed; // in both, with other values
} kind_totals;

typedef struct frame_totals {
    kind_totals kinds[TRACE_KIND_COUNT];
    int64_t differences;    // all of those
    int64_t numeric;        // changes that a wider tolerance would forgive,
    double widest_distance; // and how wide it would have to be
} frame_totals;

void add_leftover(leftovers *left, int trace, const event *told);

// Drops each two that are equal, in whatever order and from whichever side.
void cancel_leftovers(leftovers *left);

// A leftover of that trace with the same kind and pair, or null.
const event *find_leftover(const leftovers *left, int trace, const event *like);

// The leftover that was read first, or null.
const event *earliest_leftover(const leftovers *left, int *trace);

// Adds what cancelling has left to the totals, and empties the lists.
void count_leftovers(leftovers *left, frame_totals *totals);

void free_leftovers(leftovers *left);
