// Numbers to and from text.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The parsers want the whole text to be one decimal number in range: no spaces, hexadecimal,
// octal, "nan" or "inf". They leave `value` alone when they fail.
bool parse_double(const char *text, double *value);
bool parse_integer(const char *text, int64_t *value);
bool parse_unsigned(const char *text, uint64_t *value);

enum {
    NUMBER_ROOM = 32 // enough for any of the writers below
};

// Each writes at `out`, adds no terminator, and returns the end of what it wrote.
char *write_unsigned(char *out, uint64_t value);
char *write_integer(char *out, int64_t value);
// As JSON, rounded to nine decimal places with no trailing zeros. Never "-0"; "null" if not finite.
char *write_double(char *out, double value);

// "1,234,567", in `room`.
const char *with_commas(uint64_t value, char room[NUMBER_ROOM]);
