// Finds a table's separator, its header if it has one, and which field holds what.
#pragma once

#include "input/table/splitter.h"

// The first four are required.
typedef enum column {
    COLUMN_FRAME,
    COLUMN_ID,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_Z,
    COLUMN_RADIUS,
    COLUMN_HALF_X,
    COLUMN_HALF_Y,
    COLUMN_HALF_Z,
    COLUMN_COUNT
} column;

extern const char *const column_names[COLUMN_COUNT];

#define NO_FIELD SIZE_MAX

typedef struct layout {
    char separator;
    size_t fields[COLUMN_COUNT]; // from 0, or NO_FIELD
    size_t width;                // the fields in the header, or else in the first row
    int64_t line;                // of that header or row
    char frame_heading[64];      // empty if there is no header
} layout;

// `mapping` is the value of --columns, or null. Leaves `text` at the first row of data.
bool find_layout(splitter *text, const char *file, const char *mapping, layout *found, problem *why);
