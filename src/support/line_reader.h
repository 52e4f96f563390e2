// Streams the lines of a text file, gzipped or not, dropping a byte-order mark and LF, CRLF or CR line ends.
#pragma once

#include "support/problem.h"

#include <stddef.h>

enum {
    MAX_LINE_BYTES = 16 << 20
};

typedef enum read_state {
    READ_OK,
    READ_END,
    READ_FAILED
} read_state;

// Terminated, free of other zero bytes, and the caller's to edit until the next read.
typedef struct text_line {
    char *text;
    size_t length;
    int64_t number; // from 1
} text_line;

typedef struct line_reader line_reader;

// "-" is standard input. Returns null on failure.
line_reader *open_lines(const char *path, problem *why);

// Reads a copy of bytes in memory, as if from a file called `name`.
line_reader *open_lines_in_memory(const char *name, const void *bytes, size_t size);

// Bytes that are made as they are wanted. A count of 0 is the end.
typedef struct byte_source {
    bool (*read)(void *context, char *bytes, size_t room, size_t *count, problem *why);
    void *context;
} byte_source;

line_reader *open_lines_from(const char *name, byte_source source);

read_state read_line(line_reader *reader, text_line *line, problem *why);

// Skips lines of nothing but spaces and tabs.
read_state read_filled_line(line_reader *reader, text_line *line, problem *why);

// Makes the next read give the latest line again.
void unread_line(line_reader *reader);

// For a file that may not be text: the bytes ahead, `wanted` of them or more unless it ends first.
// They are valid until the next read. Returns null on failure.
const char *peek_bytes(line_reader *reader, size_t wanted, size_t *count, problem *why);

// Moves past some of the bytes that peek_bytes gave.
void skip_bytes(line_reader *reader, size_t count);

// The name for messages: the path, or "<stdin>".
const char *lines_name(const line_reader *reader);

// Whether a read has failed only because gzipped data ends too soon.
bool lines_are_cut_short(const line_reader *reader);

// From 0 to 1, or negative if the size is unknown.
double lines_progress(const line_reader *reader);

// A hash of the lines read so far, whatever their line ends.
uint64_t lines_digest(const line_reader *reader);

// Null is harmless.
void close_lines(line_reader *reader);
