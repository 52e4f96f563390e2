// A source of frames: a scene, a trajectory table or a workload.
//
// Reading and applying are apart so that a benchmark can time the second alone:
//
//     while (input->prepare(input, &problem) == INPUT_READY)
//         if (!input->apply(input, world, &sink, &problem)) ...
#pragma once

#include "formats/input/flat.h"
#include "support/id_table.h"
#include "support/problem.h"

#include <overlap/overlap.h>

typedef enum move_mode {
    MOVES_AS_WRITTEN,
    MOVES_IMMEDIATE,
    MOVES_QUEUED
} move_mode;

enum {
    MAX_CONDITIONS = 32
};

typedef struct input_options {
    int64_t frames; // the most steps, frame 0 included; 0 means all of a file, or a workload's default
    uint64_t seed;
    move_mode moves;
    const char *columns; // --columns, or null
    size_t repeat;       // --repeat, or 0
    double radius;       // --radius, or negative
    bool keep_absent;    // --absent keep
    size_t batch_limit;  // the most operations in a scene's batch; 0 means the default

    bool lost_is_absent;               // --lost absent
    const char *where[MAX_CONDITIONS]; // each --where
    size_t where_count;

    // If set, a recording that is cut short ends quietly at its last whole frame, and says why here.
    problem *cut_short;

    // If set, a scene or table goes on past the link limit, and says here where it first did.
    problem *held_back;
} input_options;

static inline input_options default_input_options(void)
{
    return (input_options){.seed = 1, .radius = -1};
}

typedef struct probe {
    int64_t frame;
    uint64_t self; // user data
    ovl_vec3 position, body;
    const uint64_t *overlaps; // user data
    size_t overlap_count;
    bool is_character, has_ground, crushed;
    uint64_t ground; // user data
} probe;

typedef enum query_kind {
    QUERY_CAST,
    QUERY_NEAR
} query_kind;

// A component that a query found.
typedef struct query_answer {
    uint64_t other;      // user data
    ovl_contact contact; // of this, `near` gives the normal, the point and the triangle
    double gap;          // for `near`
} query_answer;

// A `cast` or `near` that has been asked, with what it found, which may be nothing.
typedef struct query {
    int64_t frame;
    query_kind kind;
    const char *label;
    ovl_shape shape;                     // of no kind for a point
    const struct ovl_geometry *geometry; // in place of the shape, or null
    ovl_transform transform;
    ovl_vec3 goal;         // a cast's
    double within;         // for `near`
    const ovl_instant *at; // null for the present
    const query_answer *answers;
    size_t answer_count;
} query;

// Receives each event, probe and query once, in trace order. Returning false stops the input.
typedef struct event_sink {
    bool (*on_events)(void *context, const ovl_events *events, problem *why);
    bool (*on_probe)(void *context, const probe *seen, problem *why);  // may be null
    bool (*on_query)(void *context, const query *asked, problem *why); // may be null
    void *context;
} event_sink;

typedef enum input_state {
    INPUT_READY,
    INPUT_DONE,
    INPUT_FAILED
} input_state;

enum {
    INPUT_NAME_ROOM = 32
};

// An input is read once, into one world. To repeat it, open it again.
typedef struct input input;
struct input {
    // Parses or generates the next batch: everything up to and including a step. A scene's batch
    // lacks the step if the file ends first, or if it is cut short to bound memory.
    input_state (*prepare)(input *self, problem *why);

    // Makes the prepared batch's calls. The step, if there was one, shows in ovl_frame and `steps`.
    // Every event has reached the sink when it returns, even if it fails.
    bool (*apply)(input *self, ovl_world *world, const event_sink *sink, problem *why);

    // In place of `apply`: the prepared batch as boxes, valid until the next `prepare`.
    // Fails, saying what stands in the way, unless an engine module could play the input.
    bool (*flatten)(input *self, flat_frame *frame, problem *why);

    // The id, in UTF-8, behind the user data of a component or an actor. It is written in `room`
    // or owned by the input, and is valid until the next `prepare` at least.
    const char *(*name)(const input *self, uint64_t user_data, bool is_actor, char room[INPUT_NAME_ROOM]);

    void (*close)(input *self);

    int64_t steps;   // prepared so far
    int64_t line;    // of the last operation prepared, in a scene; otherwise 0
    double progress; // from 0 to 1, or negative if unknown
    uint64_t digest; // identifies the contents and options, once `prepare` has given INPUT_DONE

    // The prepared batch's frame, if the batch itself sets the counter. Otherwise it is the world's.
    bool knows_frame;
    int64_t frame;

    // What looks like a mistake but stops nothing. The input owns them; all are there by INPUT_DONE.
    const problem *warnings;
    size_t warning_count;

    const char *summary;      // whole lines that say how a table was read, or null
    const id_table *channels; // their names, if they have any; otherwise null
};
