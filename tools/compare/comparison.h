// What a comparison has found: compare.c fills it in, and the files that explain it read it.
#pragma once

#include "compare/event_stream.h"
#include "compare/leftovers.h"
#include "compare/links.h"
#include "compare/options.h"
#include "compare/scene_replay.h"

typedef enum difference_kind {
    NO_DIFFERENCE,
    EVENTS_DIFFER,
    LINKS_DIFFER,
    BEGIN_IS_ONE_SIDED
} difference_kind;

typedef struct difference {
    difference_kind kind;
    event subject; // its frame, the pair to look for in the scene, and a place in each trace

    event events[TRACE_COUNT];   // a line of 0 means that the trace has none
    bool unmatched[TRACE_COUNT]; // the other trace has no such event anywhere in the frame
    int linked_in;               // with LINKS_DIFFER, the trace that has the link
    bool minor;                  // by state, it is only a frame early or late
} difference;

typedef struct comparison {
    const compare_options *options;
    unsigned kinds;
    id_table ids;
    event_stream traces[TRACE_COUNT];

    // Every mode's answer is worked out, so that a failure can name a mode that would pass.
    leftovers leftovers;
    frame_totals totals;
    links links;
    dispute_totals disputes; // only by state

    // The scene is played twice at most: to measure disputes, and to show the first difference.
    scene_replay measuring, showing;

    difference first;
    int64_t frames, differing_frames; // of those with events
} comparison;

// Keeps the difference if it is the one to lead with: the first or, by state, the first that is not minor.
void keep_first(comparison *compared, const difference *found);
