// What the library's tests of saves and recordings share.
#pragma once

#include "tests/library/api/fixture.h"
#include "tests/library/serial/sample.h"

#include <stdio.h>

// All that a replay gave.
typedef struct playback {
    ovl_status status;
    char error[320];
    size_t frames; // that were played to their step
    uint64_t hash; // of the world at the end
    tape events;   // as log_events writes them
} playback;

static inline void log_step(tape *log, const ovl_world *world)
{
    ovl_events events = ovl_step_events(world);
    log_events(log, &events);
}

static inline void assert_same_tape(const tape *a, const tape *b)
{
    assert_int_equal(a->size, b->size);
    assert_memory_equal(a->bytes, b->bytes, a->size);
}

// The allocator, which may be all zeros, is the replay's and the world's. Free `events.bytes` afterwards.
static inline playback play_back(const void *bytes, size_t size, ovl_allocator allocator)
{
    playback result = {0};
    ovl_replay_def def = ovl_default_replay_def();
    def.bytes = bytes;
    def.byte_count = size;
    def.on_events = log_events;
    def.context = &result.events;
    def.allocator = allocator;
    ovl_world_def world_def = ovl_default_world_def();
    world_def.allocator = allocator;
    ovl_world *world = NULL;
    ovl_replay *replay = NULL;
    result.status = ovl_create_world(&world_def, &world);
    if (result.status == OVL_OK)
        result.status = ovl_create_replay(&def, &replay);
    while (result.status == OVL_OK && !ovl_replay_finished(replay)) {
        ovl_replay_preview preview;
        ovl_preview_replay(replay, &preview, sizeof preview);
        result.status = ovl_replay_frame(replay, world);
        result.frames += result.status == OVL_OK && preview.frame_steps;
    }
    snprintf(result.error, sizeof result.error, "%s", ovl_replay_error(replay));
    result.hash = ovl_state_hash(world);
    ovl_destroy_replay(replay);
    ovl_destroy_world(world);
    return result;
}

static inline void record_to(ovl_world *world, tape *recording)
{
    ovl_recording_def def = ovl_default_recording_def();
    def.write = write_to_tape;
    def.context = recording;
    assert_ok(ovl_start_recording(world, &def));
}
