// A trace's lines, and a log's: a JSON object, with any text before and after it.
#pragma once

#include "formats/trace/reader_state.h"

// Where a key of a JSON object starts in some text, or null.
const char *find_json_key(const char *text, const char *key);

// READ_END means that the line holds no record of ours. Messages give no place.
read_state read_json_record(trace_reader *reader, char *line, trace_record *record, problem *why);
