// Streams the records of a trace, or of a game's log that holds one.
//
// A record is a JSON object with an "event" key, amid any text, or a row of a table. Keys and columns
// that are not known are ignored.
#pragma once

#include "formats/trace/record.h"
#include "support/line_reader.h"

typedef struct trace_reader trace_reader;

// Takes over `lines`.
trace_reader *open_trace_lines(line_reader *lines);

// Before the first read: the values of --log-columns and --event-names. Either may be null.
bool describe_log(trace_reader *reader, const char *columns, const char *names, problem *why);

// Passes over a log's other lines and events, but fails on a damaged record or a misspelt event, and
// at the end of a file in which nothing was understood.
read_state read_trace(trace_reader *reader, trace_record *record, problem *why);

const passed_over *trace_passed_over(const trace_reader *reader);

// If some of those events seem to be begins or ends, adds an --event-names that says so.
bool suggest_event_names(const trace_reader *reader, problem *message);

// Null is harmless.
void close_trace(trace_reader *reader);
