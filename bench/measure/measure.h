// Replays with a purpose: to learn about an input, to warm up, and to time.
#pragma once

#include "bench/measure/replay.h"

// What one untimed replay through Overlap shows.
typedef struct survey {
    int64_t frames; // frame 0 included
    uint64_t components, digest;
    event_tally events;
    walk_tally walked;    // if its walks were followed
    double frame_seconds; // roughly
    problem warning;      // the input's first, or empty
} survey;

bool survey_input(const recipe *how, survey *found, problem *why);

// Sets `id_limit` and `features`, or says why no peer can take the input.
bool survey_flat_input(recipe *how, problem *why);

// Replays the first few frames. For a peer it does so with each strategy, and keeps the fastest.
bool warm_up(recipe *how, problem *why);

// Adds a repetition to a row, and sets its events, kernel and threads used. With several instances,
// that many worlds replay at once and their frames are pooled.
bool measure_repetition(const recipe *how, int64_t frames, uint32_t instances, result_row *row, problem *why);

// Adds a repetition to each of two rows. Both get a fresh world, and they take turns at the frames.
// `round` counts from 0, and varies the order.
bool measure_pair(const recipe *const how[2], const survey *input, size_t round, result_row rows[2],
                  problem *why);
