// A trace's record, in a form that outlives the read.
#pragma once

#include "formats/trace/record.h"
#include "support/id_table.h"

// Indexes everything that there is one of for each trace.
enum {
    EXPECTED,
    ACTUAL,
    TRACE_COUNT
};

// "expected" and "actual".
extern const char *const trace_roles[TRACE_COUNT];

typedef struct event {
    int64_t frame; // in the actual trace's numbering
    int64_t line;
    int64_t place[TRACE_COUNT]; // how many records of each trace came before it
    trace_kind kind;
    uint32_t self, other; // in an id_table that the traces share; `other` may be ID_NONE
    unsigned given;       // TRACE_HAS_ bits
    bool swept, penetrating, crushed;
    double time, gap;
    ovl_vec3 location, normal, position, body;
    uint64_t list_hash, set_hash; // of a probe's overlaps: in their order, and in any
    uint64_t ground_hash;         // or 0 for none
} event;

event event_from_record(const trace_record *record, id_table *ids);

// The same event, told from the side with the lower id and without the order of its overlaps.
event without_order(event told);

// Orders by kind, then by the two ids.
int compare_subjects(const event *first, const event *second);

// The same kind and the same ids, either way round unless it is a query.
bool same_subjects(const event *first, const event *second);

// The first key whose values disagree, or null. What `expected` leaves out is not compared.
const char *differing_key(const event *expected, const event *actual, double tolerance);

// The widest disagreement between their numbers.
double numeric_distance(const event *expected, const event *actual);

static inline bool names_actors(trace_kind kind)
{
    return kind == TRACE_ACTOR_BEGIN || kind == TRACE_ACTOR_END || kind == TRACE_BEFORE_ATTACH ||
           kind == TRACE_AFTER_ATTACH;
}

static inline bool is_begin(trace_kind kind)
{
    return kind == TRACE_BEGIN || kind == TRACE_ACTOR_BEGIN;
}
