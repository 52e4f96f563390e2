// A small world that has every kind of state and makes every kind of call. It needs only the C library.
#pragma once

#include "tests/model/tape.h"

#include <overlap/overlap.h>

enum {
    SAMPLE_WALKERS = 8,
    SAMPLE_FRAMES = 12
};

// A thing's user data is its place in this list; a walker's is SAMPLE_FIRST_WALKER and up.
enum {
    SAMPLE_GROUND = 1,
    SAMPLE_ROCK,
    SAMPLE_RAMP,
    SAMPLE_ZONE,
    SAMPLE_RIDER,
    SAMPLE_ARM,
    SAMPLE_CART,
    SAMPLE_SPARK,
    SAMPLE_FIRST_WALKER
};

typedef struct sample {
    ovl_world *world;
    ovl_component things[SAMPLE_FIRST_WALKER + SAMPLE_WALKERS];
    ovl_snapshot *snapshot;
    tape *cleared;   // unless null, logs the events that it clears
    size_t refusals; // of its calls, which should be none
} sample;

// Fills a new world, and leaves it with pending events, queued moves, a lagging body and an open scope.
void open_sample(sample *self, const ovl_world_def *def);

// The calls of one frame, and its step. They are right for a world that is loaded from the sample's, too.
void play_sample_frame(sample *self, int frame);

void close_sample(sample *self);

// An ovl_name_function.
const char *sample_name(void *context, uint64_t user_data, bool is_actor);

// Opens a sample, saves it, and records all its frames with names and queries. False if anything is refused.
bool write_samples(tape *save, tape *recording);
