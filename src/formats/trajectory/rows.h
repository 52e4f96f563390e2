// A whole trajectory table in memory, checked and in the order of its frames.
#pragma once

#include "support/id_table.h"
#include "support/problem.h"

#include <overlap/overlap.h>

enum {
    MAX_TABLE_LINES = 2000000000
};

typedef struct table_row {
    ovl_vec3 position;
    double yaw;      // in degrees
    uint32_t object; // its id's number
    uint32_t shape;  // an index into `shapes`; equal shapes of one object need not share it
    uint32_t frame;  // frames are numbered as they are first seen
    uint32_t line;
} table_row;

typedef struct table_frame {
    int64_t number;
    uint32_t seen_as;      // its rows' `frame`
    uint32_t first, count; // its part of `order`
} table_frame;

typedef struct table_object {
    uint32_t shape; // in its last row
    bool resizes;   // its rows differ in size
    bool turns;     // a row has a yaw
} table_object;

// All zeros is empty.
typedef struct table_rows {
    id_table ids;
    ARRAY(table_object) objects; // by id
    ARRAY(ovl_shape) shapes;
    ARRAY(table_row) rows;     // as in the file
    ARRAY(table_frame) frames; // ascending
    ARRAY(uint32_t) order;     // indices of rows: by frame, and then as in the file

    char *summary; // how it was read
    ARRAY(problem) warnings;
} table_rows;

static inline const table_row *ordered_row(const table_rows *table, uint32_t place)
{
    return &table->rows.items[table->order.items[place]];
}
