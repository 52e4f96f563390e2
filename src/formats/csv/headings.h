// The names of columns, as people write them.
#pragma once

#include <stdbool.h>

enum {
    HEADING_ROOM = 64
};

// "Half X" is "half_x".
bool same_heading(const char *a, const char *b);

// "x (m)", "x [m]", "x/m" and "x_m" are each the name "x" with the unit "m". The unit may be empty.
typedef struct heading_parts {
    char name[HEADING_ROOM], unit[HEADING_ROOM];
} heading_parts;

heading_parts split_heading(const char *heading);

// The place of the first pattern that the heading's name fits, or -1. `patterns` are shell patterns with
// spaces between, and are matched against the name's letters and digits in lower case.
int resemblance(const char *heading, const char *patterns);
