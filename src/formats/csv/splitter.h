// Splits a table's rows into fields. The first lines are kept, so that they can be tried with each
// separator until the layout is known.
#pragma once

#include "support/line_reader.h"

enum {
    HEAD_LINES = 100, // a header or the first row must come within this many that are not blank
    MAX_FIELDS = 65536
};

// Valid until the next row is read.
typedef struct split_row {
    char **fields; // unquoted and trimmed
    size_t count;
    size_t filled; // the count without blank fields at the end
    int64_t line;
    bool is_comment; // it starts with '#'
} split_row;

// The text in a field of a row, which is empty if there is none.
static inline const char *field_text(const split_row *row, size_t field)
{
    return field < row->filled ? row->fields[field] : "";
}

typedef struct splitter splitter;

// `lines` stays the caller's. Returns null on failure.
splitter *open_splitter(line_reader *lines, problem *why);

size_t head_line_count(const splitter *text);

// Splits the row that starts at one of the first lines, less any '#' before it, or fails quietly.
// A separator of ' ' means runs of spaces and tabs.
bool try_row(splitter *text, size_t head_line, char separator, split_row *row);

// The line after the row that was tried last.
size_t line_after_row(const splitter *text);

// Makes next_row go on from one of the first lines, for good.
void start_rows(splitter *text, size_t head_line, char separator);

// A comment is a line that starts with '#'.
read_state next_row(splitter *text, bool skip_comments, split_row *row, problem *why);

void close_splitter(splitter *text);
