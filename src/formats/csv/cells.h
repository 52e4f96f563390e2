// The values in a table's fields.
#pragma once

#include "formats/csv/splitter.h"

// Which decimal mark a table uses. "1,234" and "1.234" can each mean two things, so a table must
// keep to one mark and show that it is a decimal one. All zeros is a table not yet read.
typedef struct decimal_marks {
    int64_t point_line, comma_line; // where each was first seen, or 0
    bool comma_is_decimal;          // some value could not be grouping thousands
    char first_with_comma[16];
} decimal_marks;

// Rewrites a decimal comma as a point, in place. `column` names the value in the message.
bool settle_decimal_mark(decimal_marks *marks, char *text, const char *column, int64_t line, problem *why);

// For the end of the table: whether its commas, if any, are known to be decimal ones.
// The message is about `comma_line`.
bool check_decimal_marks(const decimal_marks *marks, char separator, problem *why);

// Whether the text is a number with either mark.
bool parse_number(const char *text, double *value);
bool looks_like_number(const char *text);

size_t count_numbers(const split_row *row);

// Whether the text is blank, or a word for no value such as "NaN" or "NA".
bool is_missing(const char *text);

enum {
    WHOLE_NUMBER_ROOM = 48
};

// If the text is a whole number, however it is written, its plain digits; otherwise null.
// No digit is lost to floating point. The result is `text` itself or is in `room`.
const char *as_whole_number(const char *text, char decimal_mark, char room[WHOLE_NUMBER_ROOM]);

// Whether a comma in the text could be grouping thousands, as in "12,500".
bool may_group_thousands(const char *text);
