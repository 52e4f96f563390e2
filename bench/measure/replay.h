// One pass of an input through one engine, with a clock on the engine's work alone.
#pragma once

#include "bench/builds/loader.h"
#include "bench/measure/frame_timer.h"
#include "bench/measure/stopwatch.h"
#include "bench/measure/trails.h"
#include "bench/peers/peers.h"
#include "formats/input/input.h"
#include "support/memory.h"

// What is timed in each frame. All but the first two follow an untimed step.
typedef enum timed_task {
    TASK_STEP,
    TASK_RECORD,
    TASK_SAVE,
    TASK_RESTORE,
    TASK_HASH,
    TASK_WRITE,
    TASK_LOAD,
    TASK_COUNT
} timed_task;

static inline bool times_step(timed_task task)
{
    return task == TASK_STEP || task == TASK_RECORD;
}

typedef input *input_opener(const char *spec, const input_options *options, problem *why);

// The nearest hit of each of an input's rays, in order.
typedef ARRAY(ovl_engine_hit) ray_answers;

// Zones that a replay adds to the library's: all that it times, and within that, its own checking, which it
// does not.
#define TIMED_ZONE "timed"
#define CHECKING_ZONE "checking"

// All that decides how a row is replayed.
typedef struct recipe {
    input_opener *open;
    char *spec;
    input_options options;
    uint32_t threads;
    ovl_simd simd;
    timed_task task;
    double tick_hz;            // 0 to time the frames back to back
    bool discounts_preemption; // see stopwatch
    library *library;          // null for the linked build
    const struct peer *peer;   // null for Overlap
    uint32_t id_limit, features, strategy;
    bool has_solids;              // or anything else but resting meshes
    ray_answers *answers;         // Overlap fills it in and a peer is checked against it; may be null
    bool follows_walks;           // in Overlap's world; a peer's always are followed
    const ovl_profiler *profiler; // with both hooks for zones; may be null
} recipe;

// Sums over the frames so far.
typedef struct replay_totals {
    event_tally events;
    double phase_seconds[PHASE_COUNT];
    double untimed_seconds; // in checksums, while the timer ran
    uint64_t allocations, queries;
    uint64_t differing_answers; // a peer's
} replay_totals;

typedef struct replay {
    const recipe *recipe;
    input *input;
    ovl_world *world;
    ovl_snapshot *snapshot, *earlier; // the second is of the frame before, for going back to
    ARRAY(char) written;              // a save file, or this frame's part of a recording
    uint64_t written_count;           // the size of that file, or of the whole recording
    peer_world *peer;
    double seconds_allowed; // a frame, after which a peer may give up
    stopwatch clock;        // of the current frame
    int64_t frame;          // its number, as a trace has it
    double creation_seconds;
    replay_totals totals;
    trails trails;
    uint64_t components;
    uint32_t threads_used;
    const char *kernel; // or a peer's set-up
} replay;

// Finish the replay even if this fails.
bool start_replay(replay *run, const recipe *how, problem *why);

// A frame runs up to a step, or to the end of a scene. `timer` may be null.
input_state replay_frame(replay *run, frame_timer *timer, double *seconds, problem *why);

// Returns the bytes that the engine held, or those of the snapshot or file that was timed; NaN if unknown.
double finish_replay(replay *run);
