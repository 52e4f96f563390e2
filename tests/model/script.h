// What the model did, recorded so that the engine can be made to do the same.
#pragma once

#include "operation.h"

typedef enum cue_kind {
    CUE_CALL,
    CUE_ENTER, // a callback begins: the calls up to the matching leave are its own
    CUE_LEAVE
} cue_kind;

typedef struct call {
    operation op;
    outcome expected;
    ident new_component, new_actor; // the next unused numbers
} call;

typedef struct cue {
    cue_kind kind;
    union {
        const call *call;
        const model_event *event;
    };
} cue;

// One call from outside any callback, and all that it caused.
typedef struct turn {
    size_t first_cue, end_cue;
    size_t first_pending, first_event, end_event; // in the script's events
    bool stepped, cleared;
    uint64_t max_links;
    int64_t frame; // afterwards
    uint64_t hash; // the engine's, the first time that it got here; 0 if not taken
} turn;

typedef struct script {
    world_rules rules;
    LIST_OF(cue) cues;
    LIST_OF(turn) turns;
    event_list events;
} script;

void print_turn(FILE *out, const script *s, size_t index);
