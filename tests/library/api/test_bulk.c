// Queued moves read straight from a caller's arrays.
#include "fixture.h"

#include <stdio.h>

enum {
    MANY = 3000
};

typedef struct entity {
    char unrelated;
    ovl_component component;
    float position[3];
    float rotation[4];
} entity;

static ovl_bulk_move_def packed(const ovl_component *components, const ovl_vec3 *positions, size_t count)
{
    ovl_bulk_move_def def = ovl_default_bulk_move_def();
    def.components = components;
    def.positions = positions;
    def.count = count;
    return def;
}

// A grain this fine splits even a short call between the threads.
static ovl_world *reopen_with_threads(void **state)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = 3;
    def.parallel_grain = 8;
    return reopen_world(state, &def);
}

static void packed_doubles_wait_for_the_step(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component components[] = {add_box(world, 'b', 10), a};
    ovl_vec3 positions[] = {{5, 6, 7}, {4, 5, 6}};
    ovl_bulk_move_def def = packed(components, positions, 2);
    assert_ok(ovl_queue_moves(world, &def, NULL));
    memset(positions, 0, sizeof positions);
    assert_vec(position_of(world, a), 0, 0, 0);
    assert_stepped(world, "begin a b, actor_begin a b");
    assert_vec(position_of(world, a), 4, 5, 6);
}

static void floats_are_read_from_an_array_of_structs(void **state)
{
    ovl_world *world = *state;
    entity entities[3];
    for (int i = 0; i < 3; i++) {
        entities[i] = (entity){0, add_box(world, 'a', 10 * i), {0.1F, 10.0F * (float)i, 3}, {0, 0, 3, 4}};
    }
    ovl_bulk_move_def def = ovl_default_bulk_move_def();
    def.number_type = OVL_FLOAT;
    def.count = 3;
    def.components = &entities[0].component;
    def.positions = entities[0].position;
    def.rotations = entities[0].rotation;
    def.component_stride = def.position_stride = def.rotation_stride = sizeof(entity);
    assert_ok(ovl_queue_moves(world, &def, NULL));
    assert_ok(ovl_step(world));
    for (int i = 0; i < 3; i++) {
        ovl_transform pose = transform_of(world, entities[i].component, OVL_POSE);
        assert_vec(pose.position, (double)0.1F, 10 * i, 3);
        assert_near(pose.rotation.z, 0.6);
        assert_near(pose.rotation.w, 0.8);
    }
}

static void rotations_alone_keep_a_queued_position(void **state)
{
    ovl_world *world = *state;
    ovl_component components[] = {add_box(world, 'a', 0), add_box(world, 'b', 10)};
    const float rotations[] = {1, 0, 0, 0, 0, 1, 0, 0};
    assert_ok(ovl_queue_move_to(world, components[1], ovl_vec(20, 0, 0)));
    ovl_bulk_move_def def = packed(components, NULL, 2);
    def.number_type = OVL_FLOAT;
    def.rotations = rotations;
    assert_ok(ovl_queue_moves(world, &def, NULL));
    assert_ok(ovl_step(world));
    assert_vec(position_of(world, components[1]), 20, 0, 0);
    assert_near(transform_of(world, components[1], OVL_POSE).rotation.y, 1);
}

static void moves_may_be_relative_or_swept(void **state)
{
    ovl_world *world = *state;
    ovl_component child = add_child(world, 'c', add_box(world, 'p', 100), 5);
    ovl_component mover = add_blocker(world, 'm', 0);
    add_blocker(world, 'w', 12);
    ovl_vec3 goal = {20, 0, 0};
    ovl_bulk_move_def def = packed(&child, &goal, 1);
    def.relative = true;
    assert_ok(ovl_queue_moves(world, &def, NULL));
    def.components = &mover;
    def.sweep = true;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_queue_moves(world, &def, NULL));
    def.relative = false;
    assert_ok(ovl_queue_moves(world, &def, NULL));
    assert_stepped(world, "hit m w");
    assert_vec(position_of(world, child), 120, 0, 0);
}

static void a_plain_move_replaces_a_queued_sweep(void **state)
{
    ovl_world *world = *state;
    ovl_component mover = add_blocker(world, 'm', 0);
    add_blocker(world, 'w', 12);
    ovl_move_def sweep = sweep_def(20);
    assert_ok(ovl_queue_move(world, mover, &sweep));
    ovl_bulk_move_def def = packed(&mover, &sweep.transform.position, 1);
    assert_ok(ovl_queue_moves(world, &def, NULL));
    assert_stepped(world, "");
    assert_vec(position_of(world, mover), 20, 0, 0);
}

static void the_last_of_repeated_entries_wins_on_any_thread(void **state)
{
    ovl_world *world = reopen_with_threads(state);
    static ovl_component components[MANY];
    static ovl_vec3 positions[MANY];
    for (int i = 0; i < MANY; i++) {
        components[i] = i < 100 ? add_box(world, 'a', 10 * i) : components[i % 100];
    }
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < MANY; i++) {
            positions[i] = ovl_vec(10 * i, round, 0);
        }
        ovl_bulk_move_def def = packed(components, positions, MANY);
        assert_ok(ovl_queue_moves(world, &def, NULL));
        assert_ok(ovl_step(world));
        for (int i = MANY - 100; i < MANY; i++) {
            assert_vec(position_of(world, components[i]), 10 * i, round, 0);
        }
    }
}

static void assert_bad_entry(ovl_world *world, const ovl_bulk_move_def *def, ovl_status status, size_t entry)
{
    size_t named = SIZE_MAX;
    char number[32];
    snprintf(number, sizeof number, "%zu", entry);
    assert_refused(world, status, ovl_queue_moves(world, def, &named));
    assert_int_equal(named, entry);
    assert_error_mentions(world, number);
    assert_refused(world, status, ovl_queue_moves(world, def, NULL));
}

static void the_first_bad_entry_is_named_and_refuses_them_all(void **state)
{
    ovl_world *world = reopen_with_threads(state);
    static ovl_component components[MANY];
    static ovl_vec3 positions[MANY];
    static ovl_quat rotations[MANY];
    for (int i = 0; i < MANY; i++) {
        components[i] = add_box(world, 'a', 10 * i);
        positions[i] = ovl_vec(10 * i, 50, 0);
        rotations[i] = (ovl_quat){0, 0, 0, 1};
    }
    assert_ok(ovl_queue_move_to(world, components[1], ovl_vec(10, 7, 0)));

    ovl_bulk_move_def def = packed(components, positions, MANY);
    positions[MANY - 1].z = NAN;
    assert_bad_entry(world, &def, OVL_ERROR_INVALID_NUMBER, MANY - 1);
    positions[2500].y = -INFINITY;
    assert_bad_entry(world, &def, OVL_ERROR_INVALID_NUMBER, 2500);
    positions[1717].x = 2 * OVL_MAX_COORDINATE;
    assert_bad_entry(world, &def, OVL_ERROR_LIMIT, 1717);
    assert_ok(ovl_destroy_component(world, components[901]));
    assert_bad_entry(world, &def, OVL_ERROR_STALE_HANDLE, 901);
    def.rotations = rotations;
    rotations[333].w = 0;
    assert_bad_entry(world, &def, OVL_ERROR_INVALID_NUMBER, 333);

    assert_stepped(world, "");
    assert_vec(position_of(world, components[0]), 0, 0, 0);
    assert_vec(position_of(world, components[1]), 10, 7, 0);
}

static void no_entries_need_no_arrays(void **state)
{
    ovl_world *world = *state;
    ovl_bulk_move_def def = ovl_default_bulk_move_def();
    assert_ok(ovl_queue_moves(world, &def, NULL));
    def.count = 1;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_queue_moves(world, &def, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(packed_doubles_wait_for_the_step),
        WORLD_TEST(floats_are_read_from_an_array_of_structs),
        WORLD_TEST(rotations_alone_keep_a_queued_position),
        WORLD_TEST(moves_may_be_relative_or_swept),
        WORLD_TEST(a_plain_move_replaces_a_queued_sweep),
        WORLD_TEST(the_last_of_repeated_entries_wins_on_any_thread),
        WORLD_TEST(the_first_bad_entry_is_named_and_refuses_them_all),
        WORLD_TEST(no_entries_need_no_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
