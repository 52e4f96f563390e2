// What `overlap bench` and `overlap tune` measured. docs/results.md describes the file.
//
// Times are milliseconds. A figure that was not measured is NaN, and missing text is empty.
#pragma once

#include "support/problem.h"

#include <stdio.h>

enum {
    RESULTS_VERSION = 1,
    WORD_ROOM = 64,
    LABEL_ROOM = 320,
    RUN_NAME_ROOM = 512,
    MAX_REPETITIONS = 10000,
    MAX_PROJECTIONS = 16,
    MAX_CACHES = 8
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

// Component events over a whole replay, frame 0 included.
typedef struct event_tally {
    uint64_t begins, ends, hits;
    uint64_t checksum;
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
    double machine_speed; // calibration loads a second, just after, on the threads used
} figures;

typedef struct repetition {
    struct figures figures;
    double *frame_ms; // may be null in a file that another tool wrote
    size_t frame_count;
} repetition;

// Derived from a row's repetitions by summarise_row.
typedef struct row_summary {
    struct figures figures;
    double interval_ms;              // half the width of the mean's 95% confidence interval
    double median_ms, stddev_ms;     // of the repetitions' means
    double p50_ms, p99_ms, worst_ms; // of all frames
    double events_per_second;
} row_summary;

// One input on one engine with one set of options.
typedef struct result_row {
    char name[RUN_NAME_ROOM]; // "crowd:10000/overlap/threads:2", then any options
    char options[LABEL_ROOM]; // those, as "simd:scalar/moves:immediate"
    char input[LABEL_ROOM];   // "crowd:10000", or a file's base name
    char workload[WORD_ROOM]; // "crowd"; empty for a file
    char engine[WORD_ROOM];   // "overlap", "jolt" or "bullet"
    char kernel[WORD_ROOM];   // Overlap's SIMD kernel, or the set-up that a peer did best with
    char moves[WORD_ROOM];    // "as-written", "immediate" or "queued"
    char task[WORD_ROOM];     // what is timed in each frame: "step", "save", "restore" or "hash"
    uint32_t threads, threads_used;
    uint64_t components; // the most at the end of any frame
    uint64_t seed, input_digest;
    event_tally events;
    repetition *repetitions;
    size_t repetition_count, repetition_capacity;
    double stated_mean_ms; // in a file that was read, what its `mean` aggregate says
    row_summary summary;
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

typedef struct results {
    struct machine machine;
    result_row *rows;
    size_t row_count, row_capacity;
    bool tuned;
    struct tuning tuning;
} results;

// Reads a file, with at least one row, each with at least one repetition and summarised.
// On failure there is nothing to free.
bool read_results(const char *path, results *read, problem *why);

// The same from memory. `name` is for messages.
bool parse_results(const char *name, const char *text, size_t length, results *read, problem *why);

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

// Each repetition's mean frame, ascending. The caller frees it.
double *sorted_means(const result_row *row);

// The row needs at least one repetition.
void summarise_row(result_row *row);

// The row in which `engine` stepped through the same input on as many threads, or null.
const result_row *find_peer_row(const results *all, const result_row *row, const char *engine);
