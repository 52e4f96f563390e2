#include "tests/faults/failing_allocator.h"
#include "tests/library/serial/helpers.h"

static tape save_of(ovl_world *world)
{
    tape save = {0};
    assert_ok(ovl_write_world(world, write_to_tape, &save));
    return save;
}

static tape sample_save(void)
{
    sample made;
    open_sample(&made, NULL);
    tape save = save_of(made.world);
    close_sample(&made);
    return save;
}

static void a_loaded_world_has_the_same_future(void **state)
{
    (void)state;
    for (int first = 0; first < SAMPLE_FRAMES; first++) {
        sample live, loaded;
        tape logs[2] = {{0}};
        open_sample(&live, NULL);
        open_sample(&loaded, NULL);
        for (int frame = 0; frame < first; frame++)
            play_sample_frame(&live, frame);
        tape save = save_of(live.world);
        assert_ok(ovl_load_world(loaded.world, save.bytes, save.size));
        memcpy(loaded.things, live.things, sizeof live.things);
        for (int frame = first; frame < SAMPLE_FRAMES; frame++) {
            assert_int_equal(ovl_state_hash(loaded.world), ovl_state_hash(live.world));
            assert_ok(ovl_validate(loaded.world));
            play_sample_frame(&live, frame);
            play_sample_frame(&loaded, frame);
            log_step(&logs[0], live.world);
            log_step(&logs[1], loaded.world);
        }
        assert_int_equal(live.refusals + loaded.refusals, 0);
        assert_true(logs[0].size > 0);
        assert_same_tape(&logs[0], &logs[1]);
        close_sample(&live);
        close_sample(&loaded);
        free(save.bytes);
        free(logs[0].bytes);
        free(logs[1].bytes);
    }
}

static void a_buffer_gets_the_same_bytes(void **state)
{
    ovl_world *world = *state;
    add_box(world, 'a', 0);
    tape save = save_of(world), buffer = {.bytes = malloc(save.size)};
    assert_ok(ovl_write_world_to_buffer(world, NULL, 0, &buffer.size));
    assert_int_equal(buffer.size, save.size);
    assert_refused(world, OVL_ERROR_WRITE_FAILED,
                   ovl_write_world_to_buffer(world, buffer.bytes, save.size - 1, &buffer.size));
    assert_int_equal(buffer.size, save.size);
    assert_ok(ovl_write_world_to_buffer(world, buffer.bytes, save.size, &buffer.size));
    assert_same_tape(&buffer, &save);

    buffer.size = 0;
    buffer.limit = 20;
    assert_refused(world, OVL_ERROR_WRITE_FAILED, ovl_write_world(world, write_to_tape, &buffer));
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_write_world(world, NULL, NULL));
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_load_world(world, NULL, 1));
    free(save.bytes);
    free(buffer.bytes);
}

static void shared_geometry_is_stored_once(void **state)
{
    ovl_world *world = *state;
    static float heights[100 * 100];
    ovl_geometry_def field = ovl_default_geometry_def();
    field.kind = OVL_GEOMETRY_HEIGHT_FIELD;
    field.number_type = OVL_FLOAT;
    field.heights = heights;
    field.columns = field.rows = 100;
    ovl_geometry *geometry;
    assert_ok(ovl_create_geometry(&field, &geometry, NULL));
    ovl_component_def def = ovl_default_component_def();
    def.geometry = geometry;
    def.filter.events = false;
    ovl_component first = add(world, &def), second = add(world, &def);
    ovl_release_geometry(geometry);

    tape save = save_of(world);
    assert_in_range(save.size, sizeof heights, sizeof heights + 200);
    assert_ok(ovl_load_world(world, save.bytes, save.size));
    assert_non_null(info_of(world, first).geometry);
    assert_ptr_equal(info_of(world, first).geometry, info_of(world, second).geometry);
    free(save.bytes);
}

// A save of several blocks.
static tape large_save(ovl_world *world)
{
    for (int i = 0; i < 12000; i++)
        add_box(world, 'a', 1.5 * i + 0.1);
    return save_of(world);
}

static void a_save_of_many_blocks_loads(void **state)
{
    tape save = large_save(*state);
    uint64_t hash = ovl_state_hash(*state);
    assert_true(save.size > 2 << 18);
    ovl_world *world = reopen_world(state, NULL);
    assert_ok(ovl_load_world(world, save.bytes, save.size));
    assert_int_equal(ovl_state_hash(world), hash);
    free(save.bytes);
}

static void every_cut_and_every_changed_bit_is_refused(void **state)
{
    ovl_world *world = *state;
    add_box(world, 'a', 0);
    tape save = sample_save();
    for (size_t size = 0; size < save.size; size++)
        assert_refused(world, OVL_ERROR_CUT_SHORT, ovl_load_world(world, save.bytes, size));
    assert_error_mentions(world, "cut short");
    for (size_t bit = 0; bit < 8 * save.size; bit++) {
        save.bytes[bit / 8] ^= 1 << bit % 8;
        assert_refused(world, OVL_ERROR_DAMAGED, ovl_load_world(world, save.bytes, save.size));
        save.bytes[bit / 8] ^= 1 << bit % 8;
    }
    assert_error_mentions(world, "checksum");
    write_to_tape(&save, "\n", 1);
    assert_refused(world, OVL_ERROR_DAMAGED, ovl_load_world(world, save.bytes, save.size));
    free(save.bytes);
}

static void a_host_sets_how_much_a_save_may_ask_for(void **state)
{
    static ovl_transform bones[10000]; // a byte each in a save, and 80 in a world, in each of two buffers
    ovl_world *world = *state;
    for (size_t i = 0; i < COUNT_OF(bones); i++)
        bones[i] = ovl_identity();
    ovl_component_def def = box_def('a', 0);
    def.bones = bones;
    def.bone_count = COUNT_OF(bones);
    add(world, &def);
    tape save = save_of(world), recording = {0};
    assert_ok(ovl_set_load_limit(world, 1500000));
    assert_refused(world, OVL_ERROR_LIMIT, ovl_load_world(world, save.bytes, save.size));
    assert_ok(ovl_set_load_limit(world, 1700000));
    assert_ok(ovl_load_world(world, save.bytes, save.size));

    record_to(world, &recording);
    assert_ok(ovl_stop_recording(world));
    for (uint64_t limit = 1500000; limit <= 1700000; limit += 200000) {
        ovl_replay_def played = {sizeof played, recording.bytes, recording.size, .load_limit = limit};
        ovl_replay *replay;
        assert_ok(ovl_create_replay(&played, &replay));
        assert_int_equal(ovl_replay_frame(replay, world), limit < 1600000 ? OVL_ERROR_LIMIT : OVL_OK);
        ovl_destroy_replay(replay);
    }
    free(save.bytes);
    free(recording.bytes);
}

static void a_newer_format_and_a_recording_are_named(void **state)
{
    ovl_world *world = *state;
    tape save = {0}, recording = {0};
    assert_true(write_samples(&save, &recording));
    memcpy(save.bytes + 8, "\x03\0\0\0\xfc\xff\xff\xff", 8);
    assert_refused(world, OVL_ERROR_UNSUPPORTED, ovl_load_world(world, save.bytes, save.size));
    assert_error_mentions(world, "later release");
    assert_refused(world, OVL_ERROR_DAMAGED, ovl_load_world(world, recording.bytes, recording.size));
    assert_error_mentions(world, "a recording, not a save");
    free(save.bytes);
    free(recording.bytes);
}

static void a_deferred_scope_keeps_the_links_of_a_body_that_is_no_longer_solid(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0), b = add_box(world, 'b', 0);
    assert_ok(ovl_begin_scope(world, a, NULL));
    assert_ok(ovl_set_actor_collision(world, info_of(world, a).actor, false));
    tape save = save_of(world);
    assert_ok(ovl_load_world(world, save.bytes, save.size));
    assert_true(ovl_linked(world, a, b));
    assert_ok(ovl_end_scope(world, a));
    assert_false(ovl_linked(world, a, b));
    free(save.bytes);
}

static void a_body_that_scales_have_carried_out_of_range_keeps_its_links(void **state)
{
    ovl_world *world = *state;
    const double huge = 0x1p49;
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_box(OVL_MAX_COORDINATE, 1, 1);
    def.transform.scale = ovl_vec(huge, huge, huge);
    ovl_component vast = add(world, &def), far = add_box(world, 'f', huge);
    ovl_move_def shrink = ovl_default_move_def();
    shrink.parts = OVL_SCALE;
    shrink.transform.scale = ovl_vec(1 / huge, 1 / huge, 1 / huge);
    assert_ok(ovl_move(world, far, &shrink, NULL));
    assert_ok(ovl_attach(world, far, vast, OVL_NO_SOCKET, OVL_KEEP_RELATIVE));
    assert_ok(ovl_detach(world, far, OVL_KEEP_WORLD));
    assert_true(ovl_linked(world, vast, far));

    tape save = save_of(world);
    assert_ok(ovl_load_world(world, save.bytes, save.size));
    assert_ok(ovl_move_to(world, vast, ovl_vec(1, 0, 0)));
    assert_true(ovl_linked(world, vast, far));
    free(save.bytes);
}

static void damage_is_found_before_anything_is_allocated(void **state)
{
    tape save = large_save(*state);
    ledger books = {0};
    ovl_world_def def = ovl_default_world_def();
    def.allocator = counting_allocator(&books);
    ovl_world *world;
    assert_ok(ovl_create_world(&def, &world));
    size_t calls = books.calls;
    assert_int_equal(ovl_load_world(world, save.bytes, save.size - 1), OVL_ERROR_CUT_SHORT);
    save.bytes[save.size - 20] ^= 1;
    assert_int_equal(ovl_load_world(world, save.bytes, save.size), OVL_ERROR_DAMAGED);
    assert_int_equal(books.calls, calls);
    ovl_destroy_world(world);
    free(save.bytes);
}

static void try_files(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)event;
    (void)contact;
    tape *save = context;
    ovl_recording_def def = {sizeof def, false, write_to_tape, NULL, save};
    assert_int_equal(ovl_load_world(world, save->bytes, save->size), OVL_ERROR_IN_CALLBACK);
    assert_int_equal(ovl_write_world(world, write_to_tape, save), OVL_ERROR_IN_CALLBACK);
    assert_int_equal(ovl_start_recording(world, &def), OVL_ERROR_IN_CALLBACK);
    assert_int_equal(ovl_stop_recording(world), OVL_ERROR_IN_CALLBACK);
    save->limit++;
}

static void handlers_may_not_save_load_or_record(void **state)
{
    ovl_world *world = *state;
    tape save = save_of(world);
    set_handler(world, try_files, 1 << OVL_EVENT_BEGIN, &save);
    add_box(world, 'a', 0);
    add_box(world, 'b', 0);
    assert_int_equal(save.limit, 2);
    free(save.bytes);
}

static void a_snapshot_from_before_a_load_still_restores(void **state)
{
    ovl_world *world = *state;
    tape save = sample_save();
    for (int i = 0; i < 40; i++)
        add_box(world, 'a', i);
    ovl_snapshot *snapshot;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_save(world, snapshot));
    uint64_t before = ovl_state_hash(world);
    assert_ok(ovl_load_world(world, save.bytes, save.size));
    assert_ok(ovl_restore(world, snapshot));
    assert_int_equal(ovl_state_hash(world), before);
    assert_ok(ovl_validate(world));

    assert_ok(ovl_load_world(world, save.bytes, save.size));
    uint64_t loaded = ovl_state_hash(world);
    assert_ok(ovl_save(world, snapshot));
    assert_ok(ovl_restore(world, snapshot));
    assert_int_equal(ovl_state_hash(world), loaded);
    ovl_destroy_snapshot(snapshot);
    free(save.bytes);
}

// Each allocation of `call` fails in turn, alone or with all that follow, until it has no more.
static void fail_each_allocation(ovl_status (*call)(ovl_world *, tape *), tape *save, bool persistent)
{
    size_t failures = 0;
    for (bool refused = true; refused; failures++) {
        failing_allocator allocator = {.persistent = persistent};
        ovl_world_def def = ovl_default_world_def();
        def.allocator = allocator_hooks(&allocator);
        sample target;
        open_sample(&target, &def);
        play_sample_frame(&target, 0);
        uint64_t before = fingerprint(target.world);
        allocator.fail_at = allocator.requests + failures + 1;
        ovl_status status = call(target.world, save);
        refused = allocator.refusals > 0;
        allocator.fail_at = allocator.persistent = false;
        assert_ok(ovl_validate(target.world));
        if (status != OVL_OK) {
            assert_int_equal(status, OVL_ERROR_OUT_OF_MEMORY);
            assert_int_equal(fingerprint(target.world), before);
            play_sample_frame(&target, 1);
        }
        assert_int_equal(target.refusals, 0);
        close_sample(&target);
        assert_int_equal(allocator.blocks_lent, 0);
        assert_false(allocator.misused);
    }
    assert_true(failures > 3);
}

static ovl_status load(ovl_world *world, tape *save)
{
    return ovl_load_world(world, save->bytes, save->size);
}

static ovl_status measure(ovl_world *world, tape *unused)
{
    (void)unused;
    return ovl_write_world_to_buffer(world, NULL, 0, &(size_t){0});
}

static void running_out_of_memory_leaves_the_world_as_it_was(void **state)
{
    (void)state;
    tape save = sample_save();
    for (int persistent = 0; persistent < 2; persistent++) {
        fail_each_allocation(load, &save, persistent);
        fail_each_allocation(measure, NULL, persistent);
    }
    free(save.bytes);
}

static void a_load_mends_a_failed_world(void **state)
{
    (void)state;
    tape save = sample_save();
    ledger books = {0};
    ovl_world_def def = ovl_default_world_def();
    def.allocator = counting_allocator(&books);
    ovl_world *world;
    assert_ok(ovl_create_world(&def, &world));
    books.exhausted = true;
    ovl_component_def box = box_def('a', 0);
    ovl_create_component(world, &box, NULL);
    books.exhausted = false;
    assert_int_equal(ovl_load_world(world, save.bytes, 30), OVL_ERROR_CUT_SHORT);
    assert_int_equal(ovl_world_status(world), OVL_ERROR_WORLD_FAILED);
    assert_ok(ovl_load_world(world, save.bytes, save.size));
    assert_ok(ovl_validate(world));
    ovl_destroy_world(world);
    assert_int_equal(books.blocks, 0);
    free(save.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_world_has_the_same_future),
        WORLD_TEST(a_buffer_gets_the_same_bytes),
        WORLD_TEST(shared_geometry_is_stored_once),
        WORLD_TEST(a_save_of_many_blocks_loads),
        WORLD_TEST(every_cut_and_every_changed_bit_is_refused),
        WORLD_TEST(a_host_sets_how_much_a_save_may_ask_for),
        WORLD_TEST(a_newer_format_and_a_recording_are_named),
        WORLD_TEST(a_deferred_scope_keeps_the_links_of_a_body_that_is_no_longer_solid),
        WORLD_TEST(a_body_that_scales_have_carried_out_of_range_keeps_its_links),
        WORLD_TEST(damage_is_found_before_anything_is_allocated),
        WORLD_TEST(handlers_may_not_save_load_or_record),
        WORLD_TEST(a_snapshot_from_before_a_load_still_restores),
        cmocka_unit_test(running_out_of_memory_leaves_the_world_as_it_was),
        cmocka_unit_test(a_load_mends_a_failed_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
