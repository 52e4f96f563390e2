// A table while it is read: read_rows.c fills it in, and the files that judge the result read it.
#pragma once

#include "formats/csv/cells.h"
#include "formats/trajectory/conditions.h"
#include "formats/trajectory/rows.h"

// A field's value in the first row. A field that keeps it for long may be what tells the file's runs apart.
typedef struct first_value {
    char *value;
    int64_t changed_line; // 0 while it has not
    size_t rows;          // that had the value before then
} first_value;

typedef struct reading {
    const input_options *options;
    table_rows *table;
    table_columns columns;
    conditions conditions;
    decimal_marks marks;
    id_table frame_keys; // keyed by their bytes
    ARRAY(first_value) first_values;
    ARRAY(char) number;      // what number_text gave last
    ARRAY(split_row) totals; // copies of rows that are totals if no other row follows
    bool in_labels;          // no row has come since the header
    problem *why;

    // For each place in the table's `order`: the place of the same object's previous row, plus 1. 0 if none.
    uint32_t *after_earlier;

    // Rows that were passed over.
    uint64_t label_rows, unwanted_rows, lost_rows;
    uint64_t stunted_capsules; // rows whose half height is less than their radius
} reading;

// The latest row's centre, shape and yaw.
bool read_pose(reading *reader, table_row *row, ovl_shape *shape);

// The role for which the latest row has no position, or NO_ROLE.
table_role find_lost_role(const table_columns *columns);

// The cell with its decimal mark made a point, or null on failure. It is valid until the next call.
const char *number_text(reading *reader, table_role role);

// Fails if an id is in a frame twice. The rows must be in order.
bool check_repeats(const reading *reader);

// These fill in the table's `summary` and `warnings`.
void summarise(const reading *reader);
void review(const reading *reader);
