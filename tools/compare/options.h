// What to compare, and how.
#pragma once

#include "formats/input/input.h"
#include "formats/trace/record.h"

typedef enum compare_mode {
    BY_ORDER, // the same lines in the same order
    BY_FRAME, // the same events in each frame, in any order and from either side
    BY_STATE, // the same pairs linked at the end of each frame
    COMPARE_MODE_COUNT
} compare_mode;

// "order", "frame" and "state".
extern const char *const compare_mode_names[COMPARE_MODE_COUNT];

// Sets of kinds have bit `1 << kind` for each trace_kind.
enum {
    COMPONENT_LINK_KINDS = 1 << TRACE_BEGIN | 1 << TRACE_END,
    ACTOR_LINK_KINDS = 1 << TRACE_ACTOR_BEGIN | 1 << TRACE_ACTOR_END,
    ALL_KINDS = (1 << TRACE_KIND_COUNT) - 1
};

typedef struct compare_options {
    const char *expected, *actual; // paths
    compare_mode mode;
    double tolerance;
    unsigned kinds; // 0 is the mode's own choice
    bool allow_empty;
    bool colour;
    double margin; // by state, the gap or depth within which a disagreement is forgiven; or negative

    // These describe the expected trace, which may be a game's log.
    const char *log_columns, *event_names; // or null
    bool both_sides;
    bool find_offset;     // line up the first events, in place of `frame_offset`
    int64_t frame_offset; // its number for the actual trace's frame 0

    // What the traces are of, or null. It is replayed only if they differ.
    const char *scene_name;
    input_options scene_options;
    input *(*open_scene)(const char *name, const input_options *options, problem *why);
} compare_options;

static inline compare_options default_compare_options(void)
{
    return (compare_options){.tolerance = 0.001, .margin = -1, .scene_options = default_input_options()};
}
