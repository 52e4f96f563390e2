// Watches a scene as it is read for what is allowed, but is seldom meant.
#pragma once

#include "formats/scene/operation.h"

// All zeros is a scene with no lines.
typedef struct scene_warnings {
    ARRAY(problem) list;
    uint32_t channels_seen;
    bool has_components;
    int64_t queued_line;        // the first to queue something since the last step, or 0
    ARRAY(int64_t) scope_lines; // of scopes that have not been ended
} scene_warnings;

void warn_of_operation(scene_warnings *found, const char *file, const scene_names *names,
                       const operation *op);

// For a scene that has been read to its end.
void warn_of_ending(scene_warnings *found, const char *file);

void free_scene_warnings(scene_warnings *found);
