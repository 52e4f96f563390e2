// What reading a trace gives: its records, and counts of what was passed over.
#pragma once

#include "support/id_table.h"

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

// Its `self` is a label, and not a component.
static inline bool is_query(trace_kind kind)
{
    return kind == TRACE_CAST || kind == TRACE_NEAR;
}

static inline bool has_other(trace_kind kind)
{
    return kind <= TRACE_HIT || is_query(kind);
}

// Bits of trace_record.given: a game's log may leave these keys out.
enum {
    TRACE_HAS_TIME = 1,
    TRACE_HAS_LOCATION = 2,
    TRACE_HAS_NORMAL = 4,
    TRACE_HAS_PENETRATING = 8,
    TRACE_HAS_POSITION = 16,
    TRACE_HAS_BODY = 32,
    TRACE_HAS_OVERLAPS = 64,
    TRACE_HAS_GAP = 128,
    TRACE_HAS_GROUND = 256,
    TRACE_HAS_CRUSHED = 512
};

// Its strings are valid until the next read. What a line does not give is zero.
typedef struct trace_record {
    const char *file;
    int64_t line;
    const char *text; // the JSON object as written, or the row

    int64_t frame;
    trace_kind kind;
    const char *self;
    const char *other; // null in probes and attachment hooks
    bool swept;
    unsigned given;

    double time; // a hit's or a cast's
    double gap;  // for `near`, which has a normal too
    ovl_vec3 location, normal;
    bool penetrating;

    ovl_vec3 position, body; // a probe's
    const char *const *overlaps;
    size_t overlap_count;
    const char *ground; // null if it has none
    bool crushed;
} trace_record;

typedef struct passed_over {
    int64_t lines;        // that were neither blank, the header nor a record
    int64_t suffixes;     // records with text after them
    int64_t other_events; // records of the game's own events,
    id_table other_names; // and the first few of their names
} passed_over;
