#include "api/replay.h"
#include "tests/faults/failing_allocator.h"
#include "tests/library/serial/helpers.h"

static const ovl_allocator libc = {0};

// The sample's frames from `first` on: the recording, the live events, and the size of each after each frame.
typedef struct capture {
    tape recording, events;
    size_t recording_sizes[SAMPLE_FRAMES], event_sizes[SAMPLE_FRAMES];
    uint64_t hash;
} capture;

static capture capture_sample(int first)
{
    capture made = {0};
    sample live;
    open_sample(&live, NULL);
    live.cleared = &made.events;
    for (int frame = 0; frame < SAMPLE_FRAMES; frame++) {
        if (frame == first) {
            record_to(live.world, &made.recording);
            made.events.size = 0;
        }
        play_sample_frame(&live, frame);
        log_step(&made.events, live.world);
        made.recording_sizes[frame] = made.recording.size;
        made.event_sizes[frame] = made.events.size;
    }
    made.hash = ovl_state_hash(live.world);
    assert_int_equal(live.refusals, 0);
    close_sample(&live); // which ends the recording
    return made;
}

static void free_capture(capture *made)
{
    free(made->recording.bytes);
    free(made->events.bytes);
}

static void assert_replays_to(const tape *recording, const ovl_world *live)
{
    playback played = play_back(recording->bytes, recording->size, libc);
    assert_string_equal(played.error, "");
    assert_int_equal(played.hash, ovl_state_hash(live));
    free(played.events.bytes);
}

static void a_recording_from_any_frame_gives_the_live_events(void **state)
{
    (void)state;
    for (int first = 0; first < SAMPLE_FRAMES; first++) {
        capture live = capture_sample(first);
        playback played = play_back(live.recording.bytes, live.recording.size, libc);
        assert_string_equal(played.error, "");
        assert_int_equal(played.frames, SAMPLE_FRAMES - first);
        assert_int_equal(played.hash, live.hash);
        assert_same_tape(&played.events, &live.events);
        free(played.events.bytes);
        free_capture(&live);
    }
}

static void note_call(void *context, const ovl_call *call)
{
    ((bool *)context)[call->opcode] = true;
}

static void note_enter(void *context, const ovl_event *event)
{
    (void)event;
    ((bool *)context)[OVL_RECORD_CALLBACK] = true;
}

static void note_leave(void *context, ovl_opcode how)
{
    ((bool *)context)[how] = true;
}

static void the_sample_has_every_kind_of_record(void **state)
{
    capture live = capture_sample(0);
    ovl_replay_def def = ovl_default_replay_def();
    def.bytes = live.recording.bytes;
    def.byte_count = live.recording.size;
    ovl_replay *replay;
    bool seen[OVL_OPCODE_COUNT] = {false};
    assert_ok(ovl_create_replay(&def, &replay));
    replay->observer = (ovl_replay_observer){note_call, note_enter, note_leave, seen, NULL};
    while (!ovl_replay_finished(replay))
        assert_ok(ovl_replay_call(replay, *state));
    seen[OVL_CALL_drop_events] = true; // it takes half a million events, so test_stepless.c replays that one
    for (int kind = 0; kind < OVL_OPCODE_COUNT; kind++)
        if (!seen[kind] && kind != OVL_CALL_pass_over_slots) // which only an old recording's replay makes
            fail_msg("the sample makes no call of kind %d", kind);
    assert_int_equal(ovl_state_hash(*state), live.hash);
    ovl_destroy_replay(replay);
    free_capture(&live);
}

static void a_cut_recording_plays_its_whole_frames(void **state)
{
    (void)state;
    capture live = capture_sample(0);
    size_t whole = 0;
    for (size_t size = 0; size < live.recording.size; size += size % 64 < 2 ? 1 : 7) {
        while (whole < SAMPLE_FRAMES && live.recording_sizes[whole] <= size)
            whole++;
        playback played = play_back(live.recording.bytes, size, libc);
        assert_int_equal(played.status, OVL_ERROR_CUT_SHORT);
        assert_int_equal(played.frames, whole);
        assert_int_equal(played.events.size, whole ? live.event_sizes[whole - 1] : 0);
        if (whole == 3)
            assert_string_equal(played.error, "the recording cannot be played past frame 2: it is cut short");
        free(played.events.bytes);
    }
    free_capture(&live);
}

static void a_damaged_frame_is_not_played(void **state)
{
    (void)state;
    capture live = capture_sample(0);
    for (size_t at = 0, whole = 0; at < live.recording.size; at += 5) {
        whole += whole < SAMPLE_FRAMES && live.recording_sizes[whole] <= at;
        live.recording.bytes[at] ^= 1 << at % 8;
        playback played = play_back(live.recording.bytes, live.recording.size, libc);
        live.recording.bytes[at] ^= 1 << at % 8;
        assert_int_equal(played.status, OVL_ERROR_DAMAGED);
        assert_int_equal(played.frames, whole);
        free(played.events.bytes);
    }
    free_capture(&live);
}

static void a_replay_that_departs_names_the_frame(void **state)
{
    ovl_world *world = *state;
    tape recording = {0};
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'b', 10);
    record_to(world, &recording);
    for (int frame = 0; frame < 10; frame++) {
        assert_ok(ovl_queue_move_to(world, a, ovl_vec(frame + 0.5, 0, 0)));
        assert_ok(ovl_step(world));
    }
    assert_ok(ovl_stop_recording(world));

    // Somebody moves the second box out of the way, which matters only in frame 8.
    ovl_replay_def def = ovl_default_replay_def();
    def.bytes = recording.bytes;
    def.byte_count = recording.size;
    ovl_replay *replay;
    assert_ok(ovl_create_replay(&def, &replay));
    assert_ok(ovl_replay_frame(replay, world));
    assert_ok(ovl_move_to(world, (ovl_component){1, 1}, ovl_vec(50, 0, 0)));
    while (ovl_replay_frame(replay, world) == OVL_OK)
        assert_false(ovl_replay_finished(replay));
    assert_int_equal(ovl_replay_frame(replay, world), OVL_ERROR_DEPARTED);
    assert_string_equal(ovl_replay_error(replay), "the replay departs from the recorded run in frame 8: its "
                                                  "events are not the recorded ones");
    ovl_destroy_replay(replay);
    free(recording.bytes);
}

static void a_failed_write_stops_the_recording_but_not_the_world(void **state)
{
    (void)state;
    capture whole = capture_sample(0);
    tape recording = {.limit = 10};
    sample live;
    open_sample(&live, NULL);
    ovl_recording_def def = {sizeof def, true, write_to_tape, NULL, &recording};
    assert_refused(live.world, OVL_ERROR_WRITE_FAILED, ovl_start_recording(live.world, &def));
    recording.limit = whole.recording_sizes[4] + 1;
    assert_ok(ovl_start_recording(live.world, &def));
    assert_refused(live.world, OVL_ERROR_INVALID_ARGUMENT, ovl_start_recording(live.world, &def));
    for (int frame = 0; frame < SAMPLE_FRAMES; frame++) {
        play_sample_frame(&live, frame);
        assert_int_equal(ovl_is_recording(live.world), frame <= 4);
        assert_int_equal(ovl_recording_status(live.world), frame <= 4 ? OVL_OK : OVL_ERROR_WRITE_FAILED);
        recording.limit = frame <= 4 ? recording.limit : 0;
    }
    assert_int_equal(live.refusals, 0);
    assert_int_equal(ovl_state_hash(live.world), whole.hash);
    assert_int_equal(ovl_stop_recording(live.world), OVL_ERROR_WRITE_FAILED);
    assert_error_mentions(live.world, "a write failed");
    assert_ok(ovl_recording_status(live.world));
    assert_int_equal(recording.size, whole.recording_sizes[4]);
    close_sample(&live);
    free(recording.bytes);
    free_capture(&whole);
}

static void refused_calls_are_left_out(void **state)
{
    ovl_world *world = *state;
    tape recording = {0};
    ovl_component a = add_box(world, 'a', 0);
    record_to(world, &recording);
    ovl_component_def def = box_def('b', 0);
    def.bone_count = UINT32_MAX; // which must not be read
    def.bones = &def.transform;
    assert_refused(world, OVL_ERROR_LIMIT, ovl_create_component(world, &def, NULL));
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_create_actor(world, NULL, NULL));
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_move(world, a, NULL, NULL));
    assert_refused(world, OVL_ERROR_INVALID_NUMBER, ovl_move_to(world, a, ovl_vec(NAN, 0, 0)));
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_restore(world, NULL));
    assert_ok(ovl_stop_recording(world));
    assert_replays_to(&recording, world);
    free(recording.bytes);
}

static void a_new_handle_may_be_stored_in_its_own_def(void **state)
{
    ovl_world *world = *state;
    tape recording = {0};
    record_to(world, &recording);
    ovl_component_def link = box_def('a', 1);
    for (int i = 0; i < 3; i++)
        assert_ok(ovl_create_component(world, &link, &link.parent));
    assert_vec(position_of(world, link.parent), 3, 0, 0);
    assert_ok(ovl_stop_recording(world));
    assert_replays_to(&recording, world);
    free(recording.bytes);
}

// Blocks are spoilt when they are released, and freed only by the test.
static void *allocate_to_keep(void *blocks, size_t size, size_t alignment)
{
    void *block = aligned_alloc(alignment, size);
    write_to_tape(blocks, &block, sizeof block);
    return block;
}

static void spoil(void *blocks, void *block, size_t size)
{
    (void)blocks;
    memset(block, 0xEE, size);
}

static void arguments_may_lie_in_the_events_that_the_call_moves(void **state)
{
    (void)state;
    for (int call = 0; call < 3; call++) {
        tape blocks = {0}, recording = {0};
        ovl_world_def def = ovl_default_world_def();
        def.allocator = (ovl_allocator){allocate_to_keep, spoil, &blocks};
        ovl_world *world;
        assert_ok(ovl_create_world(&def, &world));
        for (int i = 0; i < 100; i++)
            add_box(world, 'a', 10 * i);
        ovl_component mover = add_box(world, 'b', -50);
        record_to(world, &recording);
        add_box(world, 'c', 990);
        const ovl_event *events = ovl_pending_events(world).items;
        const ovl_actor *ignored = &events[1].other.actor;
        ovl_component_def beam = box_def('d', 0);
        beam.shape = ovl_box(5000, 1, 1);
        beam.ignores = ignored;
        beam.ignore_count = 1;
        ovl_change_def change = {sizeof change, .shape = &beam.shape, .set_ignores = true, .ignores = ignored,
                                 .ignore_count = 1};
        ovl_move_def move = sweep_def(5000);
        move.ignore = ignored;
        move.ignore_count = 1;
        assert_ok(call == 0   ? ovl_create_component(world, &beam, NULL)
                  : call == 1 ? ovl_change_component(world, mover, &change)
                              : ovl_move(world, mover, &move, NULL));
        assert_ptr_not_equal(ovl_pending_events(world).items, events);
        assert_ok(ovl_stop_recording(world));
        assert_replays_to(&recording, world);
        ovl_destroy_world(world);
        for (size_t i = 0; i < blocks.size / sizeof(void *); i++)
            free(((void **)blocks.bytes)[i]);
        free(blocks.bytes);
        free(recording.bytes);
    }
}

static void a_restore_needs_a_save_only_if_the_snapshot_is_from_elsewhere(void **state)
{
    ovl_world *world = *state, *other;
    tape recording = {0};
    ovl_snapshot *snapshot;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_create_world(NULL, &other));
    for (int i = 0; i < 100; i++) {
        add_box(world, 'a', 3 * i);
        add_box(other, 'b', 4 * i);
    }
    assert_ok(ovl_save(world, snapshot));
    record_to(world, &recording);
    ovl_world *fillers[] = {NULL, world, other};
    for (size_t i = 0; i < 3; i++) {
        size_t before = recording.size;
        if (fillers[i])
            assert_ok(ovl_save(fillers[i], snapshot));
        add_box(world, 'c', 0);
        assert_ok(ovl_restore(world, snapshot));
        assert_ok(ovl_step(world));
        assert_int_equal(recording.size - before < 200, fillers[i] == world);
    }
    assert_ok(ovl_stop_recording(world));
    assert_replays_to(&recording, world);
    ovl_destroy_world(other);
    ovl_destroy_snapshot(snapshot);
    free(recording.bytes);
}

static void a_move_takes_at_most_thirty_bytes(void **state)
{
    enum {
        COUNT = 20000
    };
    static ovl_component components[COUNT];
    static ovl_vec3 positions[COUNT];
    ovl_world *world = *state;
    tape recording = {0};
    for (size_t i = 0; i < COUNT; i++) {
        positions[i * 7919 % COUNT] = ovl_vec(3.1 * (double)i, 0.1, 0.1);
        components[i * 7919 % COUNT] = add_box(world, 'a', 3.0 * (double)i);
    }
    record_to(world, &recording);
    ovl_bulk_move_def moves = {sizeof moves, .count = COUNT, .components = components,
                               .positions = positions};
    for (int way = 0; way < 3; way++) {
        size_t before = recording.size;
        for (size_t i = 0; way > 0 && i < COUNT; i++) {
            ovl_move_def move = ovl_default_move_def();
            move.transform.position = positions[i];
            assert_ok(way == 1 ? ovl_queue_move(world, components[i], &move)
                               : ovl_move_to(world, components[i], positions[i]));
        }
        if (way == 0)
            assert_ok(ovl_queue_moves(world, &moves, NULL));
        assert_ok(ovl_step(world));
        assert_in_range(recording.size - before, 12 * COUNT, 30 * COUNT);
    }
    assert_ok(ovl_stop_recording(world));
    assert_replays_to(&recording, world);
    free(recording.bytes);
}

// Half of the bodies stay put and half jump, so that the pieces of a frame's motion differ in size.
static tape record_bulk_moves(uint32_t threads, size_t count)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = threads;
    def.parallel_grain = 1;
    ovl_world *world = NULL;
    assert_ok(ovl_create_world(&def, &world));
    ovl_component *components = calloc(count, sizeof *components);
    ovl_vec3 *positions = calloc(count, sizeof *positions);
    assert_true(components && positions);
    for (size_t i = 0; i < count; i++)
        components[i] = add_box(world, 'a', 3.0 * (double)i);
    tape recording = {0};
    record_to(world, &recording);
    ovl_bulk_move_def moves = {sizeof moves, .count = count, .components = components,
                               .positions = positions};
    for (size_t frame = 0; frame < 4; frame++) {
        for (size_t i = 0; i < count; i++)
            positions[i].x = i < count / 2 ? 3.0 * (double)i : 0.7 * (double)(i * frame * frame % 997);
        assert_ok(ovl_queue_moves(world, &moves, NULL));
        assert_ok(ovl_step(world));
    }
    assert_ok(ovl_stop_recording(world));
    assert_replays_to(&recording, world);
    ovl_destroy_world(world);
    free(components);
    free(positions);
    return recording;
}

static void a_recording_has_the_same_bytes_on_any_thread_count(void **state)
{
    (void)state;
    const size_t counts[] = {1, 16, 85, 86, 256, 1001};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        tape alone = record_bulk_moves(1, counts[i]), shared = record_bulk_moves(3, counts[i]);
        assert_same_tape(&alone, &shared);
        free(alone.bytes);
        free(shared.bytes);
    }
}

static void a_long_recording_lets_go_of_geometry(void **state)
{
    ovl_world *world = *state;
    tape recording = {0};
    ledger books = {0};
    record_to(world, &recording);
    for (int frame = 0; frame < 20; frame++) {
        ovl_geometry_def point = ovl_default_geometry_def();
        point.points = (double[]){frame, 0, 0};
        point.point_count = 1;
        point.allocator = counting_allocator(&books);
        ovl_geometry *geometry;
        assert_ok(ovl_create_geometry(&point, &geometry, NULL));
        ovl_component_def def = ovl_default_component_def();
        def.geometry = geometry;
        ovl_component made = add(world, &def);
        ovl_release_geometry(geometry);
        if (frame < 19)
            assert_ok(ovl_destroy_component(world, made));
        assert_ok(ovl_step(world));
        assert_int_equal(books.blocks == 0, frame < 19);
    }
    assert_ok(ovl_stop_recording(world));
    assert_replays_to(&recording, world);
    reopen_world(state, NULL);
    free(recording.bytes);
}

static void a_replay_survives_each_failed_allocation(void **state)
{
    (void)state;
    capture live = capture_sample(0);
    size_t request = 0;
    for (bool refused = true; refused;) {
        request++;
        failing_allocator allocator = {.fail_at = request, .persistent = request % 2};
        playback played = play_back(live.recording.bytes, live.recording.size, allocator_hooks(&allocator));
        refused = allocator.refusals > 0;
        if (played.status == OVL_OK)
            assert_int_equal(played.hash, live.hash);
        else
            assert_int_equal(played.status, OVL_ERROR_OUT_OF_MEMORY);
        assert_int_equal(allocator.blocks_lent, 0);
        assert_false(allocator.misused);
        free(played.events.bytes);
    }
    assert_true(request > 20);
    free_capture(&live);
}

// Whether it is the world's allocation or the recorder's, what was written plays.
static void a_recorder_survives_each_failed_allocation(void **state)
{
    (void)state;
    size_t stopped_alone = 0;
    for (size_t request = 1, refusals = 1; refusals > 0; request++) {
        failing_allocator allocator = {0};
        ovl_world_def world_def = ovl_default_world_def();
        world_def.allocator = allocator_hooks(&allocator);
        sample live;
        tape recording = {0};
        open_sample(&live, &world_def);
        allocator.fail_at = allocator.requests + request;
        ovl_recording_def def = {sizeof def, true, write_to_tape, NULL, &recording};
        ovl_status started = ovl_start_recording(live.world, &def);
        for (int frame = 0; frame < SAMPLE_FRAMES && ovl_world_status(live.world) == OVL_OK; frame++)
            play_sample_frame(&live, frame);
        bool whole = ovl_stop_recording(live.world) == OVL_OK && started == OVL_OK;
        stopped_alone += !whole && live.refusals == 0;
        playback played = play_back(recording.bytes, recording.size, libc);
        assert_int_equal(played.status, whole ? OVL_OK : OVL_ERROR_CUT_SHORT);
        close_sample(&live);
        assert_int_equal(allocator.blocks_lent, 0);
        refusals = allocator.refusals;
        free(played.events.bytes);
        free(recording.bytes);
    }
    assert_true(stopped_alone > 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_from_any_frame_gives_the_live_events),
        WORLD_TEST(the_sample_has_every_kind_of_record),
        cmocka_unit_test(a_cut_recording_plays_its_whole_frames),
        cmocka_unit_test(a_damaged_frame_is_not_played),
        WORLD_TEST(a_replay_that_departs_names_the_frame),
        cmocka_unit_test(a_failed_write_stops_the_recording_but_not_the_world),
        WORLD_TEST(refused_calls_are_left_out),
        WORLD_TEST(a_new_handle_may_be_stored_in_its_own_def),
        cmocka_unit_test(arguments_may_lie_in_the_events_that_the_call_moves),
        WORLD_TEST(a_restore_needs_a_save_only_if_the_snapshot_is_from_elsewhere),
        WORLD_TEST(a_move_takes_at_most_thirty_bytes),
        cmocka_unit_test(a_recording_has_the_same_bytes_on_any_thread_count),
        WORLD_TEST(a_long_recording_lets_go_of_geometry),
        cmocka_unit_test(a_replay_survives_each_failed_allocation),
        cmocka_unit_test(a_recorder_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
