// A table being read: its separator, its header if it has one, and its latest row.
#pragma once

#include "formats/csv/mapping.h"
#include "formats/csv/splitter.h"
#include "support/id_table.h"

typedef struct table_file {
    const char *name;
    splitter *text;
    char separator;
    size_t width;           // the fields of a row
    int64_t line;           // of the header, or else of the first row
    ARRAY(char *) headings; // one for each field, or none
    size_t first_row;       // among the splitter's first lines

    // R writes a name before each row, and no heading for it.
    bool has_row_names;
    id_table row_names;

    split_row row;
} table_file;

// Leaves the file at its first row. It needs closing even after a failure; `lines` stays the caller's.
bool open_table_file(table_file *file, line_reader *lines, const mapping *map, const key_role keys[KEY_COUNT],
                     problem *why);

// Goes back to the first row, after a look at the first lines. No row may have been read.
void rewind_table_file(table_file *file);

void close_table_file(table_file *file);

// The field that a source means, or NO_FIELD. A heading with a unit will do if none is without.
// `duplicate` is set to a second field that fits as well, or NO_FIELD.
size_t find_field(const table_file *file, const source *from, size_t *duplicate);

// Gives each role that is `wanted` its field, and each other NO_FIELD. A heading that is not there
// gives NO_FIELD too, which is for the caller to explain.
bool place_roles(const table_file *file, const mapping *map, const key_role keys[KEY_COUNT],
                 const bool *wanted, size_t *fields, problem *why);

// Fails if one of the first `lone_roles` shares its field with any other.
bool check_shared_fields(const table_file *file, const mapping *map, const size_t *fields, size_t lone_roles,
                         problem *why);

// Reads `row`, passing over empty ones.
read_state read_row(table_file *file, bool skip_comments, problem *why);

// Files that were joined end to end repeat their header. `field` is one that should hold a number.
bool repeats_header(table_file *file, size_t field);

// Fails if the row's values may be in the wrong columns.
bool check_width(table_file *file, problem *why);

// One of the first rows that has a number in it, for `*cursor` from 0. It ends the reading of the file.
bool next_sample(const table_file *file, size_t *cursor, split_row *row);

// How an option would name the field: by its heading if that is clear, or else by position.
source source_of(const table_file *file, size_t field);

// Of the fields that are not `taken`, the one whose heading best fits the patterns; or NO_FIELD.
size_t find_lookalike(const table_file *file, const char *patterns, const size_t *taken, size_t taken_count);

// These add to a message: `"x (m)"` or `column 3`; and a sentence that lists the headings or the first row.
void append_field(problem *message, const table_file *file, size_t field);
void append_fields(problem *message, const table_file *file);
