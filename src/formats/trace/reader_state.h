// A trace while it is read: what the readers of JSON lines and of tables share.
#pragma once

#include "formats/csv/table_file.h"
#include "formats/trace/event_names.h"

#include <jansson.h>

typedef enum log_role {
    LOG_FRAME,
    LOG_EVENT,
    LOG_SELF,
    LOG_OTHER,
    LOG_ROLE_COUNT
} log_role;

typedef struct trace_reader {
    line_reader *lines;
    mapping roles; // a table's columns, or the keys of JSON records
    event_names names;
    bool started, is_table;

    bool is_trace;   // a header or a record of any event has been seen
    bool has_events; // of ours
    passed_over passed;
    id_table pair_names; // of the other events, those with two sides

    // JSON.
    json_t *object; // owns the latest record's strings
    ARRAY(const char *) overlaps;

    // Tables.
    table_file table;
    size_t fields[LOG_ROLE_COUNT];
    ARRAY(char) row_text;
} trace_reader;

// Sets the record's kind from its event's name, given how many of `self` and `other` it has.
// READ_END means one of the game's own events, which is counted.
read_state identify_event(trace_reader *reader, const char *name, int sides, trace_record *record,
                          problem *why);
