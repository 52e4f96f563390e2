// What a table's unused headings look like. A guess is only ever offered to the user, never acted on.
// These read the file's first rows again, so they are for when its reading is over.
#pragma once

#include "formats/trajectory/columns.h"

// A full turn, and a little for rounding.
#define MOST_RADIANS 6.3

// The field that looks most like the role among those with no other, or NO_FIELD.
size_t guess_field(const table_columns *columns, table_role role);

// Gives the role its guess, in columns that are a copy made for a suggestion. Returns whether it had one.
bool adopt_guess(table_columns *proposal, table_role role);

void adopt_field(table_columns *proposal, table_role role, size_t field);
void drop_role(table_columns *proposal, table_role role);

// Adopts whichever of frame and time the table seems to have.
bool adopt_clock(table_columns *proposal);

// Adopts a centre or a corner for x and y.
bool adopt_place(table_columns *proposal);

// What a guess at a shape leaves for the user to decide.
typedef struct ambiguities {
    bool corner;  // x and y may be the low corner, and not the centre
    bool degrees; // the yaw may be in degrees, and not radians
} ambiguities;

// Adopts a size, if the headings say which lies along which axis, and a yaw with it.
bool adopt_shape(table_columns *proposal, ambiguities *unsure);

bool adopt_turn(table_columns *proposal, ambiguities *unsure);

// Whether a heading looks like a size or a direction of any kind, even one that no role can take.
bool looks_like_size(const char *heading);
bool looks_like_turn(const char *heading);
bool looks_like_id(const char *heading);

// Whether the first rows have more than one number in this field.
bool varies(const table_file *file, size_t field);
