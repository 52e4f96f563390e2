// Which field of a trajectory table plays which role.
#pragma once

#include "formats/csv/table_file.h"
#include "formats/input/input.h"

// Those with axes come in threes, so ROLE_MIN_X + 1 is min_y.
typedef enum table_role {
    ROLE_FRAME,
    ROLE_TIME,
    ROLE_ID,
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_MIN_X,
    ROLE_MIN_Y,
    ROLE_MIN_Z,
    ROLE_MAX_X,
    ROLE_MAX_Y,
    ROLE_MAX_Z,
    ROLE_SIZE_X, // lengths from here
    ROLE_SIZE_Y,
    ROLE_SIZE_Z,
    ROLE_HALF_X,
    ROLE_HALF_Y,
    ROLE_HALF_Z,
    ROLE_RADIUS,
    ROLE_HALF_HEIGHT,
    ROLE_YAW, // angles from here
    ROLE_YAW_RADIANS,
    ROLE_COUNT,
    NO_ROLE = ROLE_COUNT
} table_role;

enum {
    AXIS_X,
    AXIS_Y,
    AXIS_Z,
    AXIS_COUNT
};

extern const char *const role_names[ROLE_COUNT];

typedef struct table_columns {
    table_file file;
    mapping asked;
    double radius;             // --radius, or negative
    size_t fields[ROLE_COUNT]; // from 0, or NO_FIELD

    // The roles that the table has of each kind, or NO_ROLE.
    table_role clock;              // frame or time
    table_role places[AXIS_COUNT]; // the centre, or else a corner
    table_role spans[AXIS_COUNT];  // a box's half, its size, or its high corner
    table_role turn;

    // With --repeat, `fields` are the first object's.
    ARRAY(size_t) shifts; // how many fields on from those each object's are
    id_table names;       // of the objects, in order, if they have no id column
    bool *is_repeated;    // by field: whether a later object takes it
    size_t shift;         // of the object that is being read
} table_columns;

void close_columns(table_columns *columns);

// Whether any role has the field.
bool is_used(const table_columns *columns, size_t field);

static inline bool has_role(const table_columns *columns, table_role role)
{
    return role != NO_ROLE && columns->fields[role] != NO_FIELD;
}

static inline bool has_boxes(const table_columns *columns)
{
    return columns->spans[AXIS_X] != NO_ROLE;
}

// The field that holds a role, which the table must have, for the object that is being read.
static inline size_t role_field(const table_columns *columns, table_role role)
{
    return columns->fields[role] + (role == columns->clock ? 0 : columns->shift);
}

// What the latest row holds there, which is empty if the table lacks the role.
static inline const char *role_text(const table_columns *columns, table_role role)
{
    return has_role(columns, role) ? field_text(&columns->file.row, role_field(columns, role)) : "";
}
