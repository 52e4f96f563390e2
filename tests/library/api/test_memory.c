// The allocator hook, what does not allocate, and the failed state.
#include "crowd.h"

// Static, since the test's world is destroyed after the test has returned.
static ledger books;
static crowd people;

static ovl_world *reopen_counted(void **state)
{
    books = (ledger){0};
    ovl_world_def def = ovl_default_world_def();
    def.allocator = counting_allocator(&books);
    ovl_world *world = reopen_world(state, &def);
    gather_crowd(world, &people);
    return world;
}

static void every_block_is_counted_and_given_back_with_its_size(void **state)
{
    ovl_world *world = reopen_counted(state);
    run_crowd(world, &people, 3);
    assert_int_equal(ovl_get_stats(world).bytes, books.bytes);
    assert_in_range(ovl_get_stats(world).allocations, books.blocks, books.calls);
    reopen_world(state, NULL);
    assert_true(books.calls > 0);
    assert_int_equal(books.blocks, 0);
    assert_int_equal(books.bytes, 0);
    assert_int_equal(books.bad_requests, 0);
}

static void an_allocator_needs_both_functions(void **state)
{
    (void)state;
    ovl_world_def def = ovl_default_world_def();
    def.allocator = counting_allocator(&books);
    def.allocator.release = NULL;
    ovl_world *world = NULL;
    ovl_snapshot *snapshot = NULL;
    assert_int_equal(ovl_create_world(&def, &world), OVL_ERROR_INVALID_ARGUMENT);
    assert_int_equal(ovl_create_snapshot(&def.allocator, &snapshot), OVL_ERROR_INVALID_ARGUMENT);
}

static void a_steady_frame_makes_no_allocator_calls(void **state)
{
    ovl_world *world = reopen_counted(state);
    run_crowd(world, &people, 4 * CROWD_PERIOD);
    size_t calls = books.calls;
    run_crowd(world, &people, 4 * CROWD_PERIOD);
    assert_int_equal(books.calls, calls);
}

static void steady_spawning_makes_no_allocator_calls(void **state)
{
    ovl_world *world = reopen_counted(state);
    size_t calls = 0;
    for (int frame = 0; frame < 2000; frame++) {
        calls = frame == 1000 ? books.calls : calls;
        ovl_component visitor = add_box(world, 'v', frame % 100);
        assert_ok(ovl_step(world));
        assert_ok(ovl_destroy_component(world, visitor));
    }
    assert_int_equal(books.calls, calls);
}

static void questions_make_no_allocator_calls(void **state)
{
    ovl_world *world = reopen_counted(state);
    size_t calls = books.calls;
    ovl_shape everything = ovl_sphere(1000);
    ovl_transform at = ovl_identity();
    static ovl_hit hits[CROWD_SIZE];
    static ovl_component found[CROWD_SIZE];
    size_t count = 0;
    assert_ok(ovl_overlap_shape(world, &everything, &at, NULL, found, CROWD_SIZE, &count));
    assert_ok(ovl_cast_shape(world, &everything, &at, ovl_vec(1, 1, 1), NULL, hits, CROWD_SIZE, &count));
    assert_int_equal(count, CROWD_SIZE);
    assert_int_not_equal(ovl_state_hash(world), 0);
    assert_int_equal(books.calls, calls);
}

static void rolling_back_again_makes_no_allocator_calls(void **state)
{
    ovl_world *world = reopen_counted(state);
    ovl_allocator allocator = counting_allocator(&books);
    ovl_snapshot *snapshot = NULL;
    assert_ok(ovl_create_snapshot(&allocator, &snapshot));
    run_crowd(world, &people, 2);
    size_t calls = 0;
    for (int round = 0; round < 8; round++) {
        calls = round == 4 ? books.calls : calls;
        assert_ok(ovl_save(world, snapshot));
        run_crowd(world, &people, 3);
        assert_ok(ovl_restore(world, snapshot));
    }
    assert_int_equal(books.calls, calls);
    ovl_destroy_snapshot(snapshot);
}

static void a_save_that_cannot_grow_keeps_the_earlier_state(void **state)
{
    ovl_world *world = *state;
    ledger own = {0};
    ovl_allocator allocator = counting_allocator(&own);
    ovl_snapshot *snapshot = NULL;
    assert_ok(ovl_create_snapshot(&allocator, &snapshot));
    add_box(world, 'a', 0);
    assert_ok(ovl_save(world, snapshot));
    uint64_t saved = ovl_state_hash(world);
    gather_crowd(world, &people);
    own.exhausted = true;
    assert_int_equal(ovl_save(world, snapshot), OVL_ERROR_OUT_OF_MEMORY);
    assert_ok(ovl_world_status(world));
    assert_ok(ovl_restore(world, snapshot));
    assert_int_equal(ovl_state_hash(world), saved);
    ovl_destroy_snapshot(snapshot);
    assert_int_equal(own.bytes, 0);
}

static void a_failed_world_refuses_everything_until_it_is_restored(void **state)
{
    ovl_world *world = reopen_counted(state);
    ovl_snapshot *snapshot = NULL;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_save(world, snapshot));
    uint64_t saved = ovl_state_hash(world);

    // A heap of everyone needs far more links than the world has room for.
    for (size_t i = 0; i < CROWD_SIZE; i++) {
        assert_ok(ovl_queue_move_to(world, people.members[i], ovl_vec(0, 0, 0)));
    }
    books.exhausted = true;
    assert_int_equal(ovl_step(world), OVL_ERROR_OUT_OF_MEMORY);
    books.exhausted = false;

    const ovl_status failed = OVL_ERROR_WORLD_FAILED;
    size_t count = 0;
    assert_int_equal(ovl_world_status(world), failed);
    assert_int_equal(ovl_step(world), failed);
    assert_int_equal(ovl_move_to(world, people.members[0], ovl_vec(1, 1, 1)), failed);
    assert_int_equal(ovl_cast_ray(world, ovl_vec(0, 0, 0), ovl_vec(1, 1, 1), NULL, NULL, 0, &count), failed);
    assert_int_equal(ovl_save(world, snapshot), failed);
    assert_int_equal(ovl_state_hash(world), 0);

    assert_ok(ovl_restore(world, snapshot));
    assert_int_equal(ovl_state_hash(world), saved);
    run_crowd(world, &people, 1);
    ovl_destroy_snapshot(snapshot);
}

enum {
    BURST = 20000,
    LONG_AFTER = 700 // steps
};

// Out of the crowd's way.
static void come_and_go(ovl_world *world)
{
    static ovl_component visitors[BURST];
    for (size_t i = 0; i < BURST; i++)
        visitors[i] = add_box(world, 'v', 1e4 + 1.5 * (double)i);
    assert_ok(ovl_step(world));
    for (size_t i = 0; i < BURST; i++)
        assert_ok(ovl_destroy_component(world, visitors[i]));
}

static void wait_for(ovl_world *world, int steps)
{
    for (int step = 0; step < steps; step++)
        assert_ok(ovl_step(world));
}

static void the_memory_of_a_burst_is_given_back_once_and_changes_nothing(void **state)
{
    ovl_world *world = reopen_counted(state);
    come_and_go(world);
    ovl_snapshot *snapshot = NULL;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    wait_for(world, 100);
    size_t peak = books.bytes;
    assert_ok(ovl_save(world, snapshot));
    crowd before = people;
    uint64_t expected = run_crowd(world, &people, 4);

    wait_for(world, LONG_AFTER);
    assert_in_range(books.bytes, 0, peak / 2);
    assert_ok(ovl_validate(world));
    assert_ok(ovl_restore(world, snapshot));
    people = before;
    assert_int_equal(run_crowd(world, &people, 4), expected);
    size_t calls = books.calls;
    wait_for(world, 2 * LONG_AFTER);
    assert_int_equal(books.calls, calls);
    ovl_destroy_snapshot(snapshot);
}

static void queue_turn(ovl_world *world, ovl_component component, ovl_quat rotation)
{
    ovl_move_def turn = ovl_default_move_def();
    turn.parts = OVL_ROTATION;
    turn.transform.rotation = rotation;
    assert_ok(ovl_queue_move(world, component, &turn));
}

static void assert_turns_to(ovl_world *world, ovl_component component, ovl_quat rotation)
{
    assert_ok(ovl_step(world));
    ovl_quat found = transform_of(world, component, OVL_BODY).rotation;
    assert_memory_equal(&found, &rotation, sizeof found);
}

// The room for queued rotations goes too, while there are none.
static void rotations_are_queued_and_restored_across_a_trimming(void **state)
{
    const ovl_quat turns[] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    ovl_world *world = *state;
    ovl_snapshot *queued = NULL, *trimmed = NULL;
    assert_ok(ovl_create_snapshot(NULL, &queued));
    assert_ok(ovl_create_snapshot(NULL, &trimmed));
    ovl_component box = add_box(world, 'a', 0);
    come_and_go(world);
    queue_turn(world, box, turns[0]);
    assert_ok(ovl_save(world, queued));
    wait_for(world, LONG_AFTER);
    assert_ok(ovl_save(world, trimmed));
    assert_true(ovl_snapshot_size(trimmed) + BURST * sizeof(ovl_quat) <= ovl_snapshot_size(queued));

    queue_turn(world, box, turns[1]);
    assert_turns_to(world, box, turns[1]);
    assert_ok(ovl_restore(world, trimmed));
    assert_ok(ovl_restore(world, queued));
    assert_turns_to(world, box, turns[0]);

    assert_ok(ovl_restore(world, trimmed));
    come_and_go(world);
    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.count = 1;
    moves.components = &box;
    moves.rotations = &turns[2];
    assert_ok(ovl_queue_moves(world, &moves, NULL));
    assert_ok(ovl_save(world, trimmed));
    assert_ok(ovl_restore(world, queued));
    assert_ok(ovl_restore(world, trimmed));
    assert_turns_to(world, box, turns[2]);
    ovl_destroy_snapshot(queued);
    ovl_destroy_snapshot(trimmed);
}

static void a_burst_that_keeps_coming_keeps_its_memory(void **state)
{
    ovl_world *world = reopen_counted(state);
    size_t calls = 0;
    for (int wave = 0; wave < 6; wave++) {
        calls = wave == 3 ? books.calls : calls;
        come_and_go(world);
        wait_for(world, LONG_AFTER / 2);
    }
    assert_int_equal(books.calls, calls);
}

static void running_out_of_memory_while_giving_it_back_is_survived(void **state)
{
    ovl_world *world = reopen_counted(state);
    come_and_go(world);
    wait_for(world, 2);
    ovl_snapshot *snapshot = NULL;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_save(world, snapshot));
    uint64_t saved = ovl_state_hash(world);
    books.exhausted = true;
    ovl_status status = OVL_OK;
    for (int step = 0; step < LONG_AFTER && status == OVL_OK; step++)
        status = ovl_step(world);
    books.exhausted = false;
    assert_int_equal(status, OVL_ERROR_OUT_OF_MEMORY);
    assert_ok(ovl_restore(world, snapshot));
    assert_int_equal(ovl_state_hash(world), saved);
    ovl_destroy_snapshot(snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_block_is_counted_and_given_back_with_its_size),
        WORLD_TEST(an_allocator_needs_both_functions),
        WORLD_TEST(a_steady_frame_makes_no_allocator_calls),
        WORLD_TEST(steady_spawning_makes_no_allocator_calls),
        WORLD_TEST(questions_make_no_allocator_calls),
        WORLD_TEST(rolling_back_again_makes_no_allocator_calls),
        WORLD_TEST(a_save_that_cannot_grow_keeps_the_earlier_state),
        WORLD_TEST(a_failed_world_refuses_everything_until_it_is_restored),
        WORLD_TEST(the_memory_of_a_burst_is_given_back_once_and_changes_nothing),
        WORLD_TEST(rotations_are_queued_and_restored_across_a_trimming),
        WORLD_TEST(a_burst_that_keeps_coming_keeps_its_memory),
        WORLD_TEST(running_out_of_memory_while_giving_it_back_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
