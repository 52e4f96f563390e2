// Streams the records of a trace, or of a game's log that holds one.
//
// A record is a JSON object with an "event" key, after any prefix. Keys that are not known are ignored.
#pragma once

#include "support/line_reader.h"

#include <overlap/overlap.h>

// The first seven equal ovl_event_kind.
typedef enum trace_kind {
    TRACE_BEGIN,
    TRACE_END,
    TRACE_ACTOR_BEGIN,
    TRACE_ACTOR_END,
    TRACE_HIT,
    TRACE_BEFORE_ATTACH,
    TRACE_AFTER_ATTACH,
    TRACE_PROBE,
    TRACE_CAST,
    TRACE_NEAR,
    TRACE_KIND_COUNT
} trace_kind;

// "begin", "probe" and so on.
extern const char *const trace_kind_names[TRACE_KIND_COUNT];

// Bits of trace_record.given: a game's log may leave these keys out.
enum {
    TRACE_HAS_TIME = 1,
    TRACE_HAS_LOCATION = 2,
    TRACE_HAS_NORMAL = 4,
    TRACE_HAS_PENETRATING = 8,
    TRACE_HAS_POSITION = 16,
    TRACE_HAS_BODY = 32,
    TRACE_HAS_OVERLAPS = 64
};

// Its strings are valid until the next read. What a line does not give is zero.
typedef struct trace_record {
    const char *file;
    int64_t line;
    const char *text; // the JSON object as written, without its prefix

    int64_t frame;
    trace_kind kind;
    const char *self;
    const char *other; // null in probes and attachment hooks
    bool swept;
    unsigned given;

    double time; // a hit's
    ovl_vec3 location, normal;
    bool penetrating;

    ovl_vec3 position, body; // a probe's
    const char *const *overlaps;
    size_t overlap_count;
} trace_record;

typedef struct trace_reader trace_reader;

// "-" is standard input. Returns null on failure.
trace_reader *open_trace(const char *path, problem *why);

// Takes over `lines`.
trace_reader *open_trace_lines(line_reader *lines);

// Passes over a log's other lines, but fails on a damaged record, and at the end of a file that
// has such lines and no record at all.
read_state read_trace(trace_reader *reader, trace_record *record, problem *why);

// How many lines so far were neither blank, the header nor a record.
int64_t trace_skipped_lines(const trace_reader *reader);

// Null is harmless.
void close_trace(trace_reader *reader);
