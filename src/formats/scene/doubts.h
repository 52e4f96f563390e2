// Watches a scene as it is read for what is allowed, but is seldom meant.
#pragma once

#include "formats/scene/operation.h"

// All zeros is a scene with no lines.
typedef struct doubts {
    ARRAY(problem) warnings;
    uint32_t channels_seen;
    bool has_components;
    int64_t queued_line;        // the first to queue something since the last step, or 0
    ARRAY(int64_t) scope_lines; // of scopes that have not been ended
} doubts;

void doubt_operation(doubts *found, const char *file, const scene_names *names, const operation *op);

// For a scene that has been read to its end.
void doubt_ending(doubts *found, const char *file);

void free_doubts(doubts *found);
