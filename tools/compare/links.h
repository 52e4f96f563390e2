// Which pairs each trace has linked.
#pragma once

#include "compare/event.h"

typedef struct pair_key {
    uint32_t of_actors, lower, higher;
} pair_key;

typedef struct pair_state {
    pair_key key;
    bool linked[TRACE_COUNT];
    bool touched;               // in this frame
    bool disputed;              // when the last frame ended
    int64_t line[TRACE_COUNT];  // of its latest event in this frame, or 0
    int64_t place[TRACE_COUNT]; // of that event, or else of where one would have been
} pair_state;

// All zeros is empty.
typedef struct links {
    id_table keys;
    ARRAY(pair_state) pairs;
    ARRAY(uint32_t) touched;
    size_t last_count; // after unlinked pairs were last forgotten

    int64_t disputes[TRACE_COUNT]; // times that a pair came to be linked in that trace alone
    int64_t open_disputes;
    int64_t strays[TRACE_COUNT]; // begins of linked pairs, and ends of unlinked ones
    event first_stray[TRACE_COUNT];
} links;

// Takes a begin or an end, of components or of actors.
void track_link(links *known, int trace, const event *told);

// Ends a frame. If that opened disputes, stores the first and returns true.
bool settle_links(links *known, pair_state *first_dispute);

void free_links(links *known);
