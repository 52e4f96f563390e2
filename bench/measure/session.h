// A benchmark run: its rows, how each is replayed, and the interleaving of their repetitions.
#pragma once

#include "bench/measure/host.h"
#include "bench/measure/ledger.h"
#include "bench/measure/measure.h"
#include "support/id_table.h"

enum {
    ENGINE_OVERLAP = 0, // on the axis of engines, where the others are peers' numbers
    DEFAULT_REPETITIONS = 9,
    MAX_AXIS_VALUES = 64,
    MAX_INSTANCES = 1024
};

extern const char *const task_names[TASK_COUNT];
extern const char *const move_names[MOVES_QUEUED + 1];

// Distinct values, in the order given.
typedef struct axis {
    uint32_t values[MAX_AXIS_VALUES];
    size_t count;
} axis;

// Ignores a repeat. False if the axis is full.
bool add_to_axis(axis *list, uint32_t value);

// How to time one input. There is a row for each combination of the axes.
typedef struct input_plan {
    const char *spec;
    const char *label;     // null for the workload's name, or the file's base name
    input_options options; // but for `moves`
    axis sizes;            // a workload's counts; empty to use its own
    axis moves, threads, engines, kernels, tasks;
    uint32_t repetitions, instances;
    double tick_hz;
} input_plan;

// Overlap's step, on every available core.
input_plan default_input_plan(const char *spec);

// In a paired run, each row of the new build is followed by its counterpart in the old one.
typedef enum pair_side {
    SIDE_ALONE,
    SIDE_NEW,
    SIDE_OLD
} pair_side;

typedef struct trial {
    pair_side side;
    recipe recipe;
    survey expected;
    uint32_t repetitions, instances;
    event_tally wrong_events; // of a repetition that disagreed with the survey
    walk_tally wrong_walks;
    expense accounted; // the whole of the replay that its ledger is of, or zeros
    expense_list expenses;
    size_t accounted_frames;
} trial;

// Notes and progress go to `log`, unless it is null.
typedef struct session {
    input_opener *open;
    FILE *log;
    library *new_build, *old_build; // for a paired run; the session frees them
    results results;
    load_reading load_at_start;
    bool workers_spin;   // and never sleep
    ARRAY(trial) trials; // one for each row
    ARRAY(char *) labels;
    ARRAY(ray_answers *) answers; // that the recipes point to
    id_table notes;
} session;

session start_session(input_opener *open, FILE *log);

// Replays the input once to check it, and adds its rows. A peer that cannot take it gets a note instead.
bool plan_input(session *run, const input_plan *plan, problem *why);

// Warms up every row. Then gives each that is not paired its repetitions, one a round, and summarises it.
bool measure_session(session *run, problem *why);

// Measures some rows afresh, `repetitions[i]` times for row i, into rows of `fresh` in the same order.
// The caller frees `fresh` even on failure.
bool measure_again(session *run, const uint32_t *repetitions, results *fresh, problem *why);

// Adds a repetition to a row of the new build and to its counterpart.
bool measure_round(session *run, size_t index, problem *why);

// Names each row whose events differed from those of the input's first replay. True if there is none.
bool report_disagreements(const session *run, FILE *out);

void free_session(session *run);

// Prints a line on the log, in place of any progress line, unless it has been said already.
void log_note(session *run, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Replaces the progress line, if the log is a terminal. An empty one clears it.
void log_progress(const session *run, const char *doing, const char *subject);
