// A dispute is a run of frames in which only one trace has a pair linked. Each is sorted by what explains it.
#pragma once

#include "compare/event.h"

typedef struct dispute {
    event subject;             // the pair, in the first of those frames
    int64_t line[TRACE_COUNT]; // of the pair's latest event in that frame, or 0
    int linked_in;
    int late; // the trace that did not change first

    // Known when it is over.
    bool closed, caught_up; // the late trace did the same in the end
    int64_t last_frame;

    // From the scene, at the end of each of those frames.
    int64_t measured, beyond_margin; // counts of frames
    int64_t first_beyond;            // the first such frame,
    bool beyond_at_edge;             // and whether it is the dispute's first or latest
    double widest;                   // the gap farthest from 0; infinite if a shape was missing
} dispute;

// The most telling first.
typedef enum explanation {
    UNEXPLAINED,
    A_FRAME_APART,
    WITHIN_MARGIN,
    EXPLANATION_COUNT
} explanation;

enum {
    MOST_DISPUTES_LISTED = 10
};

// All zeros is none.
typedef struct dispute_totals {
    int64_t counts[EXPLANATION_COUNT];
    double least_margins[EXPLANATION_COUNT]; // that would forgive all of those that one can
    int64_t unforgivable;                    // by any margin
    int64_t late[TRACE_COUNT];               // of those a frame apart
    dispute listed[MOST_DISPUTES_LISTED];    // the earliest unexplained, in order
} dispute_totals;

// Takes the gap at the end of one frame. A negative margin forgives nothing.
void measure_dispute(dispute *open, int64_t frame, double gap, double margin);

explanation count_dispute(dispute_totals *totals, const dispute *over);

// The first frame that the margin does not forgive.
static inline int64_t telling_frame(const dispute *over)
{
    return over->beyond_margin ? over->first_beyond : over->subject.frame;
}
