// What `overlap bench` and `overlap tune` measured. docs/formats.md describes the file.
//
// Times are milliseconds. A figure that was not measured is NaN, and missing text is empty.
#pragma once

#include "support/memory.h"
#include "support/problem.h"

#include <stdio.h>

struct json_t;

#define RESULTS_FORMAT "overlap-results"

enum {
    RESULTS_VERSION = 1,
    WORD_ROOM = 64,
    LABEL_ROOM = 320,
    RUN_NAME_ROOM = 512,
    MAX_REPETITIONS = 10000,
    MAX_PROJECTIONS = 16,
    MAX_CACHES = 8,
    MAX_LISTED_CALLS = 8
};

typedef enum phase {
    PHASE_SUBMIT,
    PHASE_SWEEP,
    PHASE_PUBLISH,
    PHASE_INDEX,
    PHASE_QUERY,
    PHASE_MERGE,
    PHASE_OTHER, // the rest of the frame: single calls, such as immediate moves and spawns
    PHASE_COUNT
} phase;

// "submit", "sweep" and so on.
extern const char *const phase_names[PHASE_COUNT];

// Component events and answers over a whole replay, frame 0 included.
typedef struct event_tally {
    uint64_t begins, ends, hits;
    uint64_t checksum;
    uint64_t answers, answer_checksum; // the components that queries found
} event_tally;

// The figures of one replay, or their means over several.
typedef struct figures {
    double mean_ms, cpu_ms; // a frame
    double build_ms;        // creation and frame 0
    double phase_ms[PHASE_COUNT];
    double serial_fraction;
    double events_per_frame;
    double allocations_per_frame; // over the later half of the frames
    double memory_bytes;
    double missed_ticks; // of paced frames, the share that ended after the next tick
} figures;

// How a results file names one of the figures.
typedef struct figure_key {
    const char *key;
    size_t offset; // in `figures`
    bool is_time;  // so in the entry's `time_unit`
} figure_key;

enum {
    FIGURE_COUNT = sizeof(figures) / sizeof(double)
};

extern const figure_key figure_keys[FIGURE_COUNT];

static inline double *figure_in(figures *all, size_t index)
{
    return (double *)((char *)all + figure_keys[index].offset);
}

typedef struct repetition {
    struct figures figures;
    double *frame_ms; // may be null in a file that another tool wrote
    size_t frame_count;
    bool knows_worst_frame;
    int64_t worst_frame; // its own number
} repetition;

// Derived from a row's repetitions by summarise_row.
typedef struct row_summary {
    struct figures figures;
    double interval_ms;              // half the width of the mean's 95% confidence interval
    double median_ms, stddev_ms;     // of the repetitions' means
    double p50_ms, p99_ms, worst_ms; // of all frames
    double worst_frame;              // its number
    double events_per_second;
} row_summary;

typedef enum verdict {
    VERDICT_UNMATCHED,
    VERDICT_INCONCLUSIVE,
    VERDICT_UNCHANGED,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_COUNT
} verdict;

extern const char *const verdict_names[VERDICT_COUNT];

// The last three are fractions: 0.1 is 10% slower. Only a paired run has the interval.
typedef struct time_change {
    double before_ms, now_ms;
    double change, low, high;
} time_change;

// A row beside its counterpart in the old build, or beside its namesake in a baseline.
typedef struct judgement {
    enum verdict verdict;
    char remark[LABEL_ROOM];
    bool events_agree;
    uint32_t rounds;   // in a paired run
    double detectable; // the least slowdown that would have been called slower, in this much noise
    time_change mean;  // against a baseline, of the medians of the repetitions' means
    time_change usual; // in a paired run, the median of the frames' own changes; it has no times
    time_change p99;   // in a paired run, of the rounds' own
} judgement;

// The lengths of all characters' paths, in the input's units.
typedef struct walk_tally {
    uint64_t characters;
    double across, up_and_down;
} walk_tally;

// The time in one phase or kind of call, less that in the phases and calls within it.
typedef struct expense {
    char name[WORD_ROOM];
    double count, ms;
    double serial_ms; // outside loops that threads can share
} expense;

typedef ARRAY(expense) expense_list;

// In place of a name, for the time between calls.
#define UNNAMED "unnamed"

// One input on one engine with one set of options.
typedef struct result_row {
    char name[RUN_NAME_ROOM]; // "crowd:10000/overlap/threads:2", then any options
    char options[LABEL_ROOM]; // those, as "simd:scalar/moves:immediate"
    char input[LABEL_ROOM];   // "crowd:10000", or a file's base name
    char workload[WORD_ROOM]; // "crowd"; empty for a file
    char engine[WORD_ROOM];   // "overlap", "old" for the build it is compared with, or a module's name
    char kernel[WORD_ROOM];   // Overlap's SIMD kernel, or the set-up that a peer did best with
    char moves[WORD_ROOM];    // "as-written", "immediate" or "queued"
    char task[WORD_ROOM];     // what is timed in each frame, such as "step" or "save"
    uint32_t threads, threads_used;
    uint64_t components; // the most at the end of any frame
    uint64_t seed, input_digest;
    event_tally events;
    uint64_t differing_answers; // of a peer's rays, those whose nearest hit was not Overlap's
    walk_tally walked;          // a peer's, to be checked; files do not keep it
    bool disagrees;             // a repetition failed the check against the first replay
    repetition *repetitions;
    size_t repetition_count, repetition_capacity;
    double stated_mean_ms; // in a file that was read, what its `mean` aggregate says
    row_summary summary;
    expense calls[MAX_LISTED_CALLS]; // the costliest, for a frame
    size_t call_count;
    bool judged;
    struct judgement judgement;
} result_row;

typedef struct cpu_cache {
    char type[WORD_ROOM];
    int level, bytes, sharing;
} cpu_cache;

typedef struct machine {
    char date[WORD_ROOM], host[LABEL_ROOM], cpu[LABEL_ROOM], system[LABEL_ROOM];
    char version[WORD_ROOM], compiler[LABEL_ROOM], build_type[WORD_ROOM], allocator[LABEL_ROOM];
    uint32_t cpus, usable_cpus; // the second is within affinity and quota
    double mhz, load[3];
    double other_load; // the cores that other processes used during the run
    bool frequency_scaling;
    cpu_cache caches[MAX_CACHES];
    size_t cache_count;
} machine;

// What Amdahl's law predicts. It is not a measurement.
typedef struct projection {
    uint32_t threads;
    double speedup;
} projection;

// The outcome of `overlap tune`. The rows are its thread counts, ascending.
typedef struct tuning {
    uint32_t recommended_threads, instances;
    double budget_ms;
    bool meets_budget; // true if there is none
    bool confirmed;    // fresh runs bore the recommendation out
    double confirmed_mean_ms, confirmed_p99_ms;
    double serial_fraction;
    char reason[LABEL_ROOM];
    projection projections[MAX_PROJECTIONS];
    size_t projection_count;
} tuning;

// What the rows were judged against.
typedef struct comparison {
    bool paired;
    char library[LABEL_ROOM], against[LABEL_ROOM]; // two builds' paths, or the baseline's in the second
    double max_regression, confidence;             // fractions
    char baseline_cpu[LABEL_ROOM];
    double baseline_load; // its `other_load`
} comparison;

typedef struct results {
    struct machine machine;
    result_row *rows;
    size_t row_count, row_capacity;
    ARRAY(result_row) absent; // the rows that only the baseline has: what each is, and its judgement
    bool tuned, compared;
    struct tuning tuning;
    struct comparison comparison;
} results;

// Reads a file, with at least one row, each with at least one repetition and summarised.
// On failure there is nothing to free.
bool read_results(const char *path, results *read, problem *why);

// The same from memory. `name` is for messages.
bool parse_results(const char *name, const char *text, size_t length, results *read, problem *why);

// The same from a document, which it takes over, and which is null if it could not be read.
bool results_from_json(const char *name, struct json_t *root, results *read, problem *why);

// Write errors are left on the stream.
void write_results(FILE *out, const results *measured);

void free_results(results *owned);

// Appends a row with nothing in it. Earlier rows may move.
result_row *add_row(results *all);

// Every figure NaN.
figures unmeasured_figures(void);

// Takes over the repetition's frame times.
void add_repetition(result_row *row, repetition added);

void clear_repetitions(result_row *row);

// Each repetition's mean frame, in order or ascending. The caller frees it.
double *means_of(const result_row *row);
double *sorted_means(const result_row *row);

// The repetition needs its frame times.
double p99_of(const repetition *timed);

// The row needs at least one repetition.
void summarise_row(result_row *row);

// Whether the phases leave enough of its frame unexplained that its calls are worth showing.
bool has_much_outside_phases(const result_row *row);

// Whether its engine is a build of Overlap, new or old.
bool is_own_build(const result_row *row);

bool same_events(const event_tally *first, const event_tally *second);

// Whether two rows that ran the same frames show that one of them is wrong. A peer's answers need only come
// close, and it may give no events, so of a peer only a checksum that it has given counts.
bool events_differ(const result_row *first, const result_row *second);

// Whether other processes took enough of the machine to disturb the timings.
bool was_busy(double other_load);

// With no interval.
time_change change_between(double before_ms, double now_ms);

// Unmatched, with every figure NaN.
judgement blank_judgement(void);

// The judgement of a row that only the earlier run has.
judgement absence_of(double before_ms);

void set_remark(judgement *found, const char *remark);

// Copies text that may have come from anywhere, so that it is valid in JSON and harmless on a terminal.
void set_label(char room[LABEL_ROOM], const char *text);
