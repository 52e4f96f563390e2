// One trace as the comparison sees it: the wanted kinds, in the same frame numbers, each event once.
#pragma once

#include "compare/event.h"
#include "compare/excerpt.h"
#include "compare/played_trace.h"
#include "formats/trace/trace_reader.h"

// Lines of one kind, with one `self` and one `other`, that the other side has yet to repeat.
typedef struct unanswered {
    int64_t count;
    event latest;
} unanswered;

// Fill in the first group, leave the rest zero, and call advance_stream for the first event.
typedef struct event_stream {
    trace_reader *reader;
    played_trace *played; // null unless the file is a recording
    const char *name;
    id_table *ids;
    unsigned kinds;
    bool both_sides;
    int64_t frame_offset;

    event head; // the next event, unless `ended`
    bool ended;
    int64_t place; // how many records come before the head
    excerpt excerpt;

    // What has been read, for totals and hints.
    int64_t counts[TRACE_KIND_COUNT], total;
    int64_t mirrored;       // lines that repeat an event from its other side
    int64_t partial;        // hits, probes and queries that leave keys out
    int64_t backwards_line; // the first whose frame is before its predecessor's, or 0
    event first;

    // With `both_sides`.
    id_table waiting_keys;
    ARRAY(unanswered) waiting;
    int64_t one_sided; // begins whose frame ended without the other side's line
    event first_one_sided;
} event_stream;

bool advance_stream(event_stream *stream, problem *why);

void close_stream(event_stream *stream);
