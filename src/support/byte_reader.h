// The bytes of a file, unpacked if it is gzipped. zlib tells which.
#pragma once

#include "support/problem.h"

#include <stddef.h>

typedef struct byte_reader byte_reader;

// "-" is standard input. Returns null on failure.
byte_reader *open_bytes(const char *path, problem *why);

// Waits for one byte at least, and gives what has come. A count of 0 is the end.
bool read_bytes(byte_reader *reader, char *bytes, size_t room, size_t *count, problem *why);

// Whether a read has failed only because gzipped data ends too soon. All that came before is sound.
bool bytes_are_cut_short(const byte_reader *reader);

// From 0 to 1, or negative if the size is unknown. `unused` bytes were read but still lie ahead.
double bytes_progress(const byte_reader *reader, size_t unused);

// Null is harmless.
void close_bytes(byte_reader *reader);

// The name for messages: the path, or "<stdin>".
const char *file_label(const char *path);

// All of a file, with a terminator after it, to be freed. Returns null on failure.
char *read_whole_file(const char *path, size_t most_bytes, size_t *size, problem *why);
