// Snapshots in recordings.
#include "tests/library/serial/helpers.h"

#include <pthread.h>

static ovl_snapshot *snapshot_of(const ovl_world *world)
{
    ovl_snapshot *snapshot;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_save(world, snapshot));
    return snapshot;
}

static void cast(const ovl_world *world)
{
    ovl_cast_def ray = ovl_default_cast_def();
    assert_ok(ovl_cast_nearest(world, &ray, &(ovl_cast_hit){0}));
}

static void ignore_cast(void *context, const ovl_cast_def *def, const ovl_cast_hit *hits, size_t count)
{
    (void)context;
    (void)def;
    (void)hits;
    (void)count;
}

static void assert_gives_events(const tape *recording, const tape *live)
{
    for (int by_call = 0; by_call < 2; by_call++) {
        tape events = {0};
        ovl_replay_def def = {sizeof def,
                              recording->bytes,
                              recording->size,
                              .on_events = log_events,
                              .on_cast = ignore_cast,
                              .context = &events};
        ovl_replay *replay;
        ovl_world *world;
        assert_ok(ovl_create_world(NULL, &world));
        assert_ok(ovl_create_replay(&def, &replay));
        while (!ovl_replay_finished(replay))
            assert_ok((by_call ? ovl_replay_call : ovl_replay_frame)(replay, world));
        assert_same_tape(&events, live);
        ovl_destroy_replay(replay);
        ovl_destroy_world(world);
        free(events.bytes);
    }
}

// A server goes back to judge shots: to a snapshot, to one from before the recording, or by moving a body.
static void a_replay_has_only_the_events_that_the_steps_gave(void **state)
{
    ovl_world *world = *state;
    tape recording = {0}, live = {0};
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'b', 1);
    ovl_snapshot *pasts[2] = {snapshot_of(world)};
    record_to(world, &recording);
    pasts[1] = snapshot_of(world);
    for (int frame = 0; frame < 4; frame++) {
        assert_ok(ovl_move_to(world, a, ovl_vec(frame % 2 * 50, 0, 0)));
        cast(world);
        ovl_snapshot *present = snapshot_of(world);
        for (int shot = 0; shot < 3; shot++) {
            assert_ok(shot < 2 ? ovl_restore(world, pasts[shot])
                               : ovl_move_to(world, a, ovl_vec(50 - frame % 2 * 50, 0, 0)));
            cast(world);
            assert_ok(ovl_restore(world, present));
            cast(world);
        }
        ovl_destroy_snapshot(present);
        assert_ok(ovl_step(world));
        assert_int_equal(ovl_step_events(world).count, 2);
        log_step(&live, world);
    }
    assert_ok(ovl_stop_recording(world));
    assert_gives_events(&recording, &live);
    ovl_destroy_snapshot(pasts[0]);
    ovl_destroy_snapshot(pasts[1]);
    free(recording.bytes);
    free(live.bytes);
}

// The blocks that a replay holds at its end, after a host that keeps the latest `kept` snapshots. Each has an
// address of its own, as none is reused while the spacers live.
static size_t blocks_after(ovl_world *world, size_t frames, size_t kept)
{
    tape recording = {0};
    ovl_snapshot *snapshots[600] = {0}, *spacers[600] = {0};
    record_to(world, &recording);
    for (size_t frame = 0; frame < frames; frame++) {
        if (frame >= kept) {
            assert_ok(ovl_restore(world, snapshots[frame - kept]));
            ovl_destroy_snapshot(snapshots[frame - kept]);
            snapshots[frame - kept] = NULL;
        }
        assert_ok(ovl_create_snapshot(NULL, &spacers[frame]));
        assert_ok(ovl_move_to(world, (ovl_component){0, 1}, ovl_vec((double)frame, 0, 0)));
        snapshots[frame] = snapshot_of(world);
        assert_ok(ovl_step(world));
    }
    assert_ok(ovl_stop_recording(world));
    uint64_t hash = ovl_state_hash(world);
    ledger books = {0};
    ovl_replay_def def = {sizeof def, recording.bytes, recording.size,
                          .allocator = counting_allocator(&books)};
    ovl_replay *replay;
    assert_ok(ovl_create_replay(&def, &replay));
    while (!ovl_replay_finished(replay))
        assert_ok(ovl_replay_frame(replay, world));
    assert_int_equal(ovl_state_hash(world), hash);
    size_t blocks = (size_t)books.blocks;
    ovl_destroy_replay(replay);
    for (size_t frame = 0; frame < frames; frame++) {
        ovl_destroy_snapshot(snapshots[frame]);
        ovl_destroy_snapshot(spacers[frame]);
    }
    free(recording.bytes);
    return blocks;
}

static void a_replay_holds_no_more_snapshots_than_the_host_did(void **state)
{
    add_box(*state, 'a', 0);
    size_t early = blocks_after(*state, 6, 3);
    assert_int_equal(blocks_after(*state, 300, 3), early);
    assert_true(blocks_after(*state, 600, 300) > 10 * early); // more than have numbers
}

enum {
    SNAPSHOTS = 50
};

static void *destroy_snapshots(void *snapshots)
{
    for (size_t i = 0; i < SNAPSHOTS; i++)
        ovl_destroy_snapshot(((ovl_snapshot **)snapshots)[i]);
    return NULL;
}

static void snapshots_may_end_on_another_thread_as_the_recording_does(void **state)
{
    for (int round = 0; round < 200; round++) {
        tape recording = {0};
        ovl_snapshot *snapshots[SNAPSHOTS];
        record_to(*state, &recording);
        for (size_t i = 0; i < SNAPSHOTS; i++)
            snapshots[i] = snapshot_of(*state);
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, destroy_snapshots, snapshots), 0);
        assert_ok(ovl_stop_recording(*state));
        pthread_join(thread, NULL);
        free(recording.bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_replay_has_only_the_events_that_the_steps_gave),
        WORLD_TEST(a_replay_holds_no_more_snapshots_than_the_host_did),
        WORLD_TEST(snapshots_may_end_on_another_thread_as_the_recording_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
