// The rows that --where keeps.
#pragma once

#include "formats/trajectory/columns.h"

typedef struct condition {
    size_t field;
    bool wants_equal;
    char *value;
    uint64_t matches; // rows that have the value
} condition;

// All zeros is none.
typedef ARRAY(condition) conditions;

// The list needs freeing even after a failure.
bool parse_conditions(conditions *list, const table_columns *columns, const input_options *options,
                      problem *why);

// Of the latest row or, in a wide table, the object that is being read.
bool keeps_row(conditions *list, const table_columns *columns);

// Says that no row has a condition's value, and what the first rows have. It ends the reading of the file.
void describe_unmatched(problem *message, const condition *unmatched, const table_file *file);

void free_conditions(conditions *list);
