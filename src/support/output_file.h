// Output that appears whole or not at all.
//
// A regular file is written beside its destination and renamed on commit, so a failure or a signal
// leaves the earlier file intact. Links are followed; pipes and devices are written directly.
#pragma once

#include "support/problem.h"

#include <stdio.h>

typedef struct output_file output_file;

// A null path or "-" is standard output, and a name that ends in ".gz" is gzipped. Returns null on failure.
output_file *open_output(const char *path, problem *why);

// As open_memstream: each flush sets `bytes` and `size`. Free `bytes` after the file.
output_file *open_output_in_memory(char **bytes, size_t *size);

// Takes over a stream that was just opened for `path`, and returns the one to write to.
FILE *gzip_if_named(FILE *stream, const char *path);

// For stdio and jansson. Writes need no checking: commit_output reports any that failed.
FILE *output_stream(const output_file *file);

// A write that reports failure at once, so that long jobs can stop early.
bool write_output(output_file *file, const void *bytes, size_t size, problem *why);

// Passes on what stdio holds, for a reader that is waiting.
bool flush_output(output_file *file, problem *why);

// Puts the file in place. Frees `file` whether or not that works.
bool commit_output(output_file *file, problem *why);

// Frees `file`, leaving the destination as it was. Null is harmless.
void discard_output(output_file *file);

// Whether open_output would put its file in the place of another.
bool would_replace(const char *path);

// Fails if writing `output_path`, which may be null, would replace the file at `input_path`.
bool check_not_input(const char *output_path, const char *input_path, problem *why);
