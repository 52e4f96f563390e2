// The lines around one record of a trace. A frame's differences show only when it ends, and a pipe
// cannot be read twice, so the latest lines are kept.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    EXCERPT_REACH = 2, // lines on each side
    EXCERPT_LINES = 2 * EXCERPT_REACH + 1,
    KEPT_LINE_ROOM = 368
};

typedef struct kept_line {
    int64_t number; // 0 if there is no line here
    bool cut_short;
    char text[KEPT_LINE_ROOM];
} kept_line;

// All zeros is empty.
typedef struct excerpt {
    kept_line lines[EXCERPT_LINES]; // the chosen one is in the middle
    kept_line *latest;              // a ring
    int64_t seen;
    int64_t first_place; // of lines[0]
    bool chosen;
} excerpt;

// Takes every record's line, in order.
void offer_line(excerpt *kept, int64_t number, const char *text);

// Centres the excerpt on the record that has `place` before it. Lines not yet read are added as they come.
void choose_excerpt(excerpt *kept, int64_t place);

void free_excerpt(excerpt *kept);
