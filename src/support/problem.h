// Failures, as messages ready to show.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Why something failed, as a full message: "crowd.csv:12: x is not a number".
typedef struct problem {
    char text[2048];
} problem;

// Formats the message, and returns false so that callers can `return fail(...)`.
// The arguments may include `why->text`. Control characters become '?', to keep terminals safe.
bool fail(problem *why, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Adds to the end of the message, and returns false too.
bool append(problem *why, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Adds an option and its value, quoted if a shell would not leave it alone.
void append_option(problem *why, const char *option, const char *value);

// Puts "file:line: " before the message that `why` holds, and returns false.
bool locate(problem *why, const char *file, int64_t line);

// `fail`, then `locate`.
#define fail_at(why, file, line, ...) (fail(why, __VA_ARGS__), locate(why, file, line))
