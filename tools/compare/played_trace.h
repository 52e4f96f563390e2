// The trace of a recording, made a batch at a time as it is read.
#pragma once

#include "support/line_reader.h"

#include <stdio.h>

typedef struct played_trace played_trace;

// The lines of a file or, if it is a recording, those of its trace. In that case it sets `played`, which must
// be closed after the lines, even if this fails. Returns null on failure.
line_reader *open_trace_or_recording(const char *path, played_trace **played, problem *why);

// Null is harmless in these two.
void print_played_warnings(const played_trace *played, FILE *out);
void close_played_trace(played_trace *played);
