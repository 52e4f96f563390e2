// Writes an input's events as a trace, counting and hashing them on the way.
#pragma once

#include "formats/input/input.h"
#include "formats/trace/record.h"
#include "support/output_file.h"

typedef struct trace_totals {
    uint64_t counts[TRACE_KIND_COUNT];
    uint64_t digest; // XXH3 of the trace's bytes
} trace_totals;

typedef struct trace_writer trace_writer;

// `source` gives the ids. With a null `file`, the trace is only counted and hashed.
trace_writer *new_trace_writer(const input *source, output_file *file);

event_sink trace_sink(trace_writer *writer);

// Passes on what is buffered. Needed at the end, before the totals are read.
bool flush_trace(trace_writer *writer, problem *why);

trace_totals trace_writer_totals(const trace_writer *writer);

void free_trace_writer(trace_writer *writer);
