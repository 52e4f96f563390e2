// What scenes and traces share: one JSON object a line, and an optional line that names the format.
#pragma once

#include "support/problem.h"

#include <jansson.h>

// Parses a whole text as one object with no repeated keys. Returns null on failure.
// A whole number that does not fit in an int64_t becomes a string of its digits.
json_t *parse_json_line(const char *text, problem *why);

// The same for an object that any text may follow. Success sets `length` to the object's.
json_t *parse_json_start(const char *text, size_t *length, problem *why);

// One object with no repeated keys, on any number of lines. The message has the name and the line.
json_t *parse_json_document(const char *name, const char *text, size_t length, problem *why);

// Fails, naming what it found, unless the object is {"format":FORMAT,"version":1}.
bool check_format_line(const json_t *object, const char *format, problem *why);

// Whether the value is a whole number that fits, however it is written: 7, 7.0 or 7e0.
bool read_json_integer(const json_t *value, int64_t *integer);

// Whether the value is a list of exactly `count` numbers.
bool read_json_numbers(const json_t *value, double *numbers, size_t count);
