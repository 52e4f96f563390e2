// What `overlap profile` found. docs/formats.md describes the file.
#pragma once

#include "bench/results/results.h"

#define PROFILE_FORMAT "overlap-profile"

enum {
    PROFILE_VERSION = 1,
    SENTENCE_ROOM = 640
};

typedef struct frame_time {
    int64_t frame;
    double ms;
} frame_time;

typedef struct slow_frame {
    frame_time time;
    char cause[WORD_ROOM]; // a phase or a call
    char explanation[SENTENCE_ROOM];
} slow_frame;

typedef enum cost_kind {
    COST_CANDIDATES,
    COST_IGNORED,
    COST_EXACT_TESTS,
    COST_CASTS,
    COST_EVENTS,
    COST_KIND_COUNT
} cost_kind;

typedef struct component_cost {
    char id[LABEL_ROOM];
    uint64_t counts[COST_KIND_COUNT];
} component_cost;

typedef struct component_costs {
    ARRAY(component_cost) costliest; // the few with the most of each kind
    uint64_t totals[COST_KIND_COUNT];
} component_costs;

// The first frame builds the world, and is in none of the other figures unless it is the only one.
typedef struct profile {
    struct machine machine;
    char input[LABEL_ROOM];
    uint32_t threads, replays;
    slow_frame first;
    ARRAY(frame_time) frames;
    double usual_ms; // their median
    expense total;
    expense_list expenses; // costliest first
    ARRAY(slow_frame) slowest;
    component_costs costs;
    ARRAY(char *) advice;
} profile;

// Write errors are left on the stream.
void write_profile(FILE *out, const profile *found);

// Whether a document, which may be null, says that it is a profile.
bool is_profile(const struct json_t *root);

// Whether it has all that write_profile writes, each of the right type.
bool check_profile(struct json_t *root, problem *why);

void free_profile(profile *owned);
