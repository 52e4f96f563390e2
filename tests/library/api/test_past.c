// Queries into the past. The random worlds check what they find; these check what is refused, kept and
// copied.
#include "fixture.h"

// What a ray down through `x` first meets, or '-'.
static char seen_at(const ovl_world *world, double x, int64_t frame, double fraction)
{
    ovl_query_filter filter = ovl_default_query_filter();
    filter.at = &(ovl_instant){frame, fraction};
    ovl_hit hit = {.user_data = '-'};
    size_t count;
    assert_ok(ovl_cast_ray(world, ovl_vec(x, 0, 10), ovl_vec(x, 0, -10), &filter, &hit, 1, &count));
    return (char)hit.user_data;
}

// It is at 10 * frame when each step ends.
static void run(ovl_world *world, ovl_component runner, int steps)
{
    for (int i = 0; i < steps; i++) {
        assert_ok(ovl_queue_move_to(world, runner, ovl_vec(10.0 * (double)ovl_frame(world), 0, 0)));
        assert_ok(ovl_step(world));
    }
}

static void assert_not_asked(const ovl_world *world, ovl_instant at, ovl_status status, const char *reason)
{
    ovl_refusal refusal = {""};
    ovl_query_filter filter = ovl_default_query_filter();
    filter.at = &at;
    filter.refusal = &refusal;
    ovl_near_def def = ovl_default_near_def();
    def.filter = &filter;
    size_t count;
    assert_int_equal(ovl_find_near(world, &def, NULL, 0, &count), status);
    assert_non_null(strstr(refusal.message, reason));
}

static void a_time_that_is_not_remembered_is_refused_with_the_range(void **state)
{
    ovl_world *world = *state;
    ovl_component runner = add_box(world, 'r', 0);
    assert_not_asked(world, (ovl_instant){0, 0}, OVL_ERROR_NOT_REMEMBERED, "history is 0");
    assert_refused(world, OVL_ERROR_LIMIT, ovl_set_history(world, OVL_MAX_HISTORY + 1));
    assert_ok(ovl_set_history(world, 4));
    run(world, runner, 10);
    assert_int_equal(seen_at(world, 60, 6, 0), 'r');
    assert_int_equal(seen_at(world, 85, 8, 0.5), 'r');
    assert_not_asked(world, (ovl_instant){5, 0.5}, OVL_ERROR_NOT_REMEMBERED, "6 to 9");
    assert_not_asked(world, (ovl_instant){9, 0.5}, OVL_ERROR_NOT_REMEMBERED, "6 to 9");
    assert_not_asked(world, (ovl_instant){INT64_MIN, 0}, OVL_ERROR_NOT_REMEMBERED, "6 to 9");
    assert_not_asked(world, (ovl_instant){7, 1}, OVL_ERROR_INVALID_NUMBER, "fraction");
    assert_not_asked(world, (ovl_instant){7, NAN}, OVL_ERROR_INVALID_NUMBER, "fraction");
    assert_ok(ovl_set_history(world, 2));
    assert_not_asked(world, (ovl_instant){7, 0}, OVL_ERROR_NOT_REMEMBERED, "8 to 9");
    assert_ok(ovl_set_frame(world, 10));
    assert_int_equal(ovl_remembered_frames(world), 0);
}

static void a_body_is_read_as_a_query_sees_it(void **state)
{
    ovl_world *world = *state;
    assert_ok(ovl_set_history(world, 4));
    ovl_component runner = add_box(world, 'r', 0);
    run(world, runner, 3);
    ovl_component late = add_box(world, 'l', 0);
    assert_ok(ovl_set_component(world, runner, &(ovl_shape){OVL_SHAPE_SPHERE, {5, 5, 5}}, NULL));
    ovl_placed_shape body;
    assert_ok(ovl_get_past_body(world, runner, (ovl_instant){1, 0.25}, &body));
    assert_int_equal(body.shape.kind, OVL_SHAPE_BOX);
    assert_vec(body.transform.position, 12.5, 0, 0);
    assert_ok(ovl_get_past_body(world, late, (ovl_instant){2, 0}, &body));
    assert_int_equal(body.shape.kind, OVL_SHAPE_NONE);
    assert_int_equal(ovl_get_past_body(world, runner, (ovl_instant){3, 0}, &body), OVL_ERROR_NOT_REMEMBERED);
}

static void a_body_is_found_through_rests_of_every_length(void **state)
{
    ovl_world *world = *state;
    assert_ok(ovl_set_history(world, 40));
    ovl_component mover = add_box(world, 'm', 0);
    double places[210] = {0}, x = 0;
    for (int rest = 1; rest <= 20; rest++) {
        assert_ok(ovl_move_to(world, mover, ovl_vec(x += 10, 0, 0)));
        for (int i = 0; i < rest; i++) {
            places[ovl_frame(world)] = x;
            assert_ok(ovl_step(world));
            for (int64_t then = ovl_frame(world) - ovl_remembered_frames(world); then + 1 < ovl_frame(world);
                 then++) {
                assert_int_equal(seen_at(world, places[then], then, 0), 'm');
                assert_int_equal(seen_at(world, (places[then] + places[then + 1]) / 2, then, 0.5), 'm');
                assert_int_equal(seen_at(world, places[then] + 10, then, 0), '-');
            }
        }
    }
}

static uint64_t bytes_for_history(void **state, int walls)
{
    ovl_world *world = reopen_world(state, NULL);
    ovl_component runner = add_box(world, 'r', 0);
    for (int i = 0; i < walls; i++)
        add_box(world, 'w', -10.0 - 3 * i);
    run(world, runner, 20);
    uint64_t before = ovl_get_stats(world).bytes;
    assert_ok(ovl_set_history(world, 16));
    run(world, runner, 20);
    assert_int_equal(seen_at(world, -10, 30, 0.5), 'w');
    return ovl_get_stats(world).bytes - before;
}

// One copy of a body would take 88 bytes.
static void a_still_level_is_never_copied(void **state)
{
    assert_true(bytes_for_history(state, 10001) - bytes_for_history(state, 1) < UINT64_C(10000) * 20);
}

static void a_snapshot_with_another_allocator_outlives_the_world(void **state)
{
    ledger books = {0};
    ovl_world_def def = ovl_default_world_def();
    def.allocator = counting_allocator(&books);
    def.history = 4;
    ovl_world *world = reopen_world(state, &def);
    ovl_component runner = add_box(world, 'r', 0);
    ovl_snapshot *snapshot;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    for (int i = 0; i < 5; i++) {
        run(world, runner, 2);
        assert_ok(ovl_save(world, snapshot));
        uint64_t hash = ovl_state_hash(world);
        assert_ok(ovl_move_to(world, runner, ovl_vec(-50, 0, 0)));
        run(world, runner, i);
        assert_ok(ovl_restore(world, snapshot));
        assert_int_equal(ovl_state_hash(world), hash);
        assert_int_equal(ovl_get_stats(world).bytes, books.bytes);
    }
    world = reopen_world(state, NULL);
    assert_int_equal(books.bytes, 0);
    assert_ok(ovl_restore(world, snapshot));
    ovl_destroy_snapshot(snapshot);
    assert_int_equal(seen_at(world, 65, 6, 0.5), 'r');
}

static void the_hash_and_a_save_hold_the_past(void **state)
{
    uint64_t hashes[2];
    ovl_world *world = NULL;
    for (int i = 0; i < 2; i++) {
        world = reopen_world(state, NULL);
        assert_ok(ovl_set_history(world, 3));
        ovl_component runner = add_box(world, 'r', -20 * i);
        assert_ok(ovl_step(world));
        run(world, runner, 2);
        hashes[i] = ovl_state_hash(world);
    }
    assert_int_not_equal(hashes[0], hashes[1]);
    char bytes[1024];
    size_t size;
    assert_ok(ovl_write_world_to_buffer(world, bytes, sizeof bytes, &size));
    world = reopen_world(state, NULL);
    assert_ok(ovl_load_world(world, bytes, size));
    assert_int_equal(ovl_state_hash(world), hashes[1]);
    assert_int_equal(seen_at(world, -5, 0, 0.5), 'r');
}

static void running_out_of_memory_leaves_a_world_that_can_be_restored(void **state)
{
    ledger books = {0};
    ovl_world_def def = ovl_default_world_def();
    def.allocator = counting_allocator(&books);
    def.history = 8;
    ovl_world *world = reopen_world(state, &def);
    ovl_component runner = add_box(world, 'r', 0);
    run(world, runner, 4);
    ovl_snapshot *snapshot;
    assert_ok(ovl_create_snapshot(&def.allocator, &snapshot));
    assert_ok(ovl_save(world, snapshot));
    books.exhausted = true;
    assert_int_equal(ovl_step(world), OVL_ERROR_OUT_OF_MEMORY);
    books.exhausted = false;
    assert_ok(ovl_restore(world, snapshot));
    ovl_destroy_snapshot(snapshot);
    assert_int_equal(seen_at(world, 15, 1, 0.5), 'r');
    reopen_world(state, NULL);
    assert_int_equal(books.bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_time_that_is_not_remembered_is_refused_with_the_range),
        WORLD_TEST(a_body_is_read_as_a_query_sees_it),
        WORLD_TEST(a_body_is_found_through_rests_of_every_length),
        WORLD_TEST(a_still_level_is_never_copied),
        WORLD_TEST(a_snapshot_with_another_allocator_outlives_the_world),
        WORLD_TEST(the_hash_and_a_save_hold_the_past),
        WORLD_TEST(running_out_of_memory_leaves_a_world_that_can_be_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
