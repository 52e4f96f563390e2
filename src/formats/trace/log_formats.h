// What the two ways to write a trace or a log share: lines of JSON, and tables.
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

struct trace_reader {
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
};

// Whether the first bytes of a file are a table's.
bool starts_log_table(const trace_reader *reader, const char *bytes, size_t count);
bool open_log_table(trace_reader *reader, problem *why);

// Where a key of a JSON object starts in some text, or null.
const char *find_json_key(const char *text, const char *key);

// Each reads one line or row. READ_END means that it holds no record of ours. Messages give no place.
read_state read_json_record(trace_reader *reader, char *line, trace_record *record, problem *why);
read_state read_table_record(trace_reader *reader, trace_record *record, problem *why);

// Sets the record's kind from its event's name, given how many of `self` and `other` it has.
// READ_END means one of the game's own events, which is counted.
read_state identify_event(trace_reader *reader, const char *name, int sides, trace_record *record,
                          problem *why);
