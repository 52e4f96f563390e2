// Whether one build is slower than another, from rounds in which both stepped through the same frames.
#pragma once

#include "bench/measure/session.h"

#define PAIRED_CONFIDENCE 0.99

typedef enum paired_figure {
    PAIRED_MEAN,
    PAIRED_USUAL, // the median of the frames' own changes, which a few disturbed frames cannot move
    PAIRED_P99,
    PAIRED_FIGURE_COUNT
} paired_figure;

// The logarithm of each figure on each side. In their difference, what slowed both sides cancels, and what
// slowed one at random is as likely to go either way, so the intervals hold even where times have long tails.
// The frames of a round share its worlds and its moment, so only whole rounds count as separate evidence.
typedef struct paired_round {
    double now[PAIRED_FIGURE_COUNT], before[PAIRED_FIGURE_COUNT];
} paired_round;

// Start from zeros.
typedef struct paired_rounds {
    uint32_t count;
    struct paired_sums {
        double before, change, change_squared;
    } sums[PAIRED_FIGURE_COUNT];
} paired_rounds;

paired_round summarise_round(const repetition *now, const repetition *before);
void add_round(paired_rounds *rounds, const paired_round *added);

// The intervals of all looks hold together with PAIRED_CONFIDENCE, so any of them may end the run. `is_last`
// gives a narrower one, and is for the one look at which the run would have ended whatever it had found.
// There must be two rounds.
time_change change_over(const paired_rounds *rounds, paired_figure figure, bool is_last);

// `limit` is the fraction by which the time may change and still be unchanged.
judgement judge_rounds(const paired_rounds *rounds, double limit, bool is_last);

// Times each row of the new build with its counterpart, until the verdict is plain or `seconds_allowed` have
// passed, and gives the row its judgement.
bool compare_builds(session *run, double seconds_allowed, problem *why);
