// One random world, run on the model and the engine side by side.
#pragma once

#include "generator.h"
#include "player.h"
#include "promises.h"

typedef struct trial_options {
    uint64_t seed;
    const uint8_t *bytes; // a fuzzer's, to decide in place of the seed
    size_t byte_count;
    const style *style;  // null: the seed decides
    bool mutating;       // always give the world handlers that change it
    bool openmp;         // always run on real threads
    bool limited;        // always give it a low link limit
    bool without_arrays; // no calls on whole arrays, as when tests first named its seed
    FILE *report, *log;  // either may be null
} trial_options;

// How often the broadphase took each of its short cuts.
typedef struct fast_paths {
    size_t turned, attached, filtered, ignoring, geometries; // bodies that a step left to the pair cache
    size_t tiled_steps, lapsed_steps, foreseen_turns;
    size_t small_steps;   // that left the cache alone
    size_t shared_groups; // steps with too many filters for a group each
    size_t steps_with_gaps, casts_across_gaps;
    size_t neighbour_moves, steps_keeping_neighbours;
} fast_paths;

// What trials have exercised, to show that agreeing with the model meant something.
typedef struct tally {
    uint64_t digest; // of every event and state hash
    size_t worlds, mutating_worlds, openmp_worlds;
    size_t calls[OPERATION_KINDS], callback_calls[OPERATION_KINDS]; // those that succeeded
    size_t refusals[OVL_ERROR_CORRUPT + 1];
    size_t events[OVL_EVENT_AFTER_ATTACH + 1], swept_begins;
    size_t parallel_steps, cached_steps, live_steps, rebuilding_steps, sweeping_steps;
    size_t longest_list, reused_slots, promise_checks, rollbacks, migrations, loads, recordings;
    size_t past_finds, past_finds_replayed; // by queries into the past; the second are after a restore
    size_t unchanged_moves, geometry_hits, geometry_begins;
    size_t limited_calls, limited_steps, recoveries; // that passed the link limit; steps that then did not
    size_t resets[2];                                // of the broadphase, outside and inside callbacks
    fast_paths reached;
    walk_counts walks;
} tally;

typedef struct trial {
    trial_options options;
    tally *tally;
    arena memory;
    model model;
    generator generator;
    script script;
    player player;
    promises promises;
    unsigned meddling_percent; // of callbacks, how many make calls
    bool held_back;            // since the last step that gave OVL_OK
    size_t meddling_left;      // calls, in this turn

    dice limit_dice;
    dice host_dice; // apart from the generator's, so that a host's choices never alter a world
    bool openmp;
    ovl_snapshot *snapshot;
    ovl_world *spare;
    size_t saved_turns, checks_until_restore;
    uint64_t saved_hash;
} trial;

// Whether the engine matched the model. The script stays readable until close_trial.
bool run_trial(trial *t, const trial_options *options, tally *total);
void close_trial(trial *t);

// Trials from one seed up, stopping at the first to fail.
bool run_trials(trial_options options, size_t count, tally *total);

// fast_paths.c: after an operation that succeeded.
void count_fast_paths(fast_paths *reached, const player *p, const operation *op);

// rollback.c
host random_host(trial *t);
// Now and then saves; some turns later restores, here or in another world, and plays them again.
void consider_rollback(trial *t);

// recording.c
// Plays the finished script again while recording it and going through saves, and replays the recording.
bool record_and_replay(trial *t);

// tally.c
void tally_call(tally *total, const call *made, bool in_callback);
void tally_turn(trial *t, const turn *taken);
void print_tally(FILE *out, const tally *total);
