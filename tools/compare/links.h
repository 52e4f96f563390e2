// Which pairs each trace has linked.
#pragma once

#include "compare/disputes.h"

typedef struct pair_key {
    uint32_t of_actors, lower, higher;
} pair_key;

typedef struct pair_state {
    pair_key key;
    bool linked[TRACE_COUNT];
    bool was_linked[TRACE_COUNT]; // when the last frame ended
    bool touched;                 // in this frame
    int64_t line[TRACE_COUNT];    // of its latest event in this frame, or 0
    int64_t place[TRACE_COUNT];   // of that event, or else of where one would have been
    dispute *dispute;             // or null. Most pairs never have one, so it is kept apart
} pair_state;

// All zeros is empty.
typedef struct links {
    id_table keys;
    ARRAY(pair_state) pairs;
    ARRAY(uint32_t) touched;
    size_t last_count; // after unlinked pairs were last forgotten

    int64_t disputes[TRACE_COUNT]; // times that a pair came to be linked in that trace alone
    int64_t open_disputes;
    ARRAY(dispute) closed;          // by the latest frame
    int64_t redundant[TRACE_COUNT]; // begins of linked pairs, and ends of unlinked ones
    event first_redundant[TRACE_COUNT];
} links;

// Takes a begin or an end, of components or of actors.
void track_link(links *known, int trace, const event *told);

// Ends a frame. If that opened disputes, stores the first and returns true.
bool settle_links(links *known, int64_t frame, dispute *first_opened);

// For the end of the traces: makes those that are still open the `closed` ones.
void close_open_disputes(links *known);

void free_links(links *known);
