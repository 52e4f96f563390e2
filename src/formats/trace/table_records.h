// A log that is a table, with a row for each event.
#pragma once

#include "formats/trace/reader_state.h"

// Whether the first bytes of a file are a table's.
bool starts_log_table(const trace_reader *reader, const char *bytes, size_t count);
bool open_log_table(trace_reader *reader, problem *why);

// READ_END means that the latest row holds no record of ours. Messages give no place.
read_state read_table_record(trace_reader *reader, trace_record *record, problem *why);
