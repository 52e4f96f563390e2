// Save, restore and the state hash.
#include "crowd.h"

static ovl_snapshot *save(const ovl_world *world)
{
    ovl_snapshot *snapshot = NULL;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_save(world, snapshot));
    return snapshot;
}

static void the_future_repeats_after_a_restore(void **state)
{
    static crowd people;
    ovl_world *world = *state;
    gather_crowd(world, &people);
    run_crowd(world, &people, 3);
    ovl_snapshot *snapshot = save(world);
    uint64_t saved = ovl_state_hash(world);
    uint64_t future = run_crowd(world, &people, 6);
    for (int round = 0; round < 2; round++) {
        assert_ok(ovl_destroy_component(world, people.members[5]));
        assert_ok(ovl_restore(world, snapshot));
        assert_int_equal(ovl_state_hash(world), saved);
        assert_int_equal(ovl_step_events(world).count + ovl_pending_events(world).count, 0);
        assert_int_equal(run_crowd(world, &people, 6), future);
    }
    ovl_destroy_snapshot(snapshot);
}

static void a_snapshot_outlives_its_world_and_fits_any_other(void **state)
{
    static crowd people;
    ovl_world *world = *state;
    gather_crowd(world, &people);
    run_crowd(world, &people, 3);
    ovl_snapshot *snapshot = save(world);
    uint64_t future = run_crowd(world, &people, 6);

    ovl_world_def def = ovl_default_world_def();
    def.threads = 3;
    def.parallel_grain = 16;
    def.simd = OVL_SIMD_SCALAR;
    world = reopen_world(state, &def);
    add_box(world, 'x', 50);
    assert_ok(ovl_restore(world, snapshot));
    ovl_destroy_snapshot(snapshot);
    assert_int_equal(run_crowd(world, &people, 6), future);
    assert_int_equal(ovl_get_stats(world).simd, OVL_SIMD_SCALAR);
}

static void unfinished_business_survives(void **state)
{
    ovl_world *world = *state;
    ovl_component scoped = add_blocker(world, 's', 0);
    add_box(world, 't', 10);
    add_blocker(world, 'w', 20);
    ovl_component queued = add_blocker(world, 'q', 40);
    ovl_component lagging = add_box(world, 'l', 60);
    add_box(world, 'z', 70);
    add_box(world, 'y', 72);
    ovl_move_def sweep = sweep_def(18.5);
    assert_ok(ovl_set_kinematic(world, lagging, true));
    assert_ok(ovl_move_to(world, lagging, ovl_vec(69, 0, 0)));
    assert_ok(ovl_queue_move(world, queued, &sweep));
    assert_ok(ovl_begin_scope(world, scoped, NULL));
    assert_ok(ovl_move(world, scoped, &sweep, NULL));

    ovl_snapshot *snapshot = save(world);
    world = reopen_world(state, NULL);
    assert_ok(ovl_restore(world, snapshot));
    ovl_destroy_snapshot(snapshot);
    assert_int_equal(ovl_step(world), OVL_ERROR_SCOPE_OPEN);
    assert_ok(ovl_end_scope(world, scoped));
    assert_stepped(world,
                   "begin y z, actor_begin y z, begin s t swept, actor_begin s t, end s t, actor_end s t, "
                   "hit s w, hit q w, begin l z, actor_begin l z");
}

static void handles_are_issued_again_after_a_restore(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    assert_ok(ovl_destroy_component(world, add_box(world, 'x', 10)));
    ovl_snapshot *snapshot = save(world);
    ovl_component first = add_box(world, 'b', 10);
    assert_ok(ovl_destroy_component(world, a));
    assert_ok(ovl_restore(world, snapshot));
    assert_true(ovl_component_exists(world, a));
    assert_false(ovl_component_exists(world, first));
    ovl_component second = add_box(world, 'b', 10);
    assert_same_handle(second, first);
    ovl_destroy_snapshot(snapshot);
}

static void count_calls(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)world;
    (void)event;
    (void)contact;
    ++*(int *)context;
}

static void a_restore_keeps_the_callbacks_and_calls_none(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'b', 1);
    ovl_snapshot *snapshot = save(world);
    assert_ok(ovl_destroy_component(world, a));
    int calls = 0;
    set_handler(world, count_calls, UINT32_MAX, &calls);
    assert_ok(ovl_restore(world, snapshot));
    assert_int_equal(calls, 0);
    assert_ok(ovl_destroy_component(world, a));
    assert_int_equal(calls, 4);
    ovl_destroy_snapshot(snapshot);
}

static void a_snapshot_that_holds_nothing_is_refused(void **state)
{
    ovl_world *world = *state;
    add_box(world, 'a', 0);
    ovl_snapshot *snapshot = NULL;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_int_equal(ovl_snapshot_size(snapshot), 0);
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_restore(world, snapshot));
    assert_ok(ovl_save(world, snapshot));
    assert_true(ovl_snapshot_size(snapshot) > 0);
    ovl_destroy_snapshot(snapshot);
}

// Each change is made to the same saved world, and must give a hash that no other has.
typedef struct survey {
    ovl_world *world;
    ovl_snapshot *start;
    uint64_t hashes[32];
    size_t count;
} survey;

#define assert_distinct(seen, change)   \
    do {                                \
        assert_ok(change);              \
        assert_true(record_hash(seen)); \
    } while (0)

static bool record_hash(survey *seen)
{
    uint64_t hash = ovl_state_hash(seen->world);
    bool fresh = true;
    for (size_t i = 0; i < seen->count; i++) {
        fresh = fresh && seen->hashes[i] != hash;
    }
    seen->hashes[seen->count++] = hash;
    assert_ok(ovl_restore(seen->world, seen->start));
    return fresh;
}

static void the_hash_tells_different_futures_apart(void **state)
{
    ovl_world *world = *state;
    ovl_transform bone = ovl_identity();
    ovl_component_def def = box_def('a', 0);
    def.bones = &bone;
    def.bone_count = 1;
    ovl_component a = add(world, &def);
    ovl_component b = add_box(world, 'b', 10);
    ovl_actor actor = actor_of(world, b);
    ovl_shape ball = ovl_sphere(1);
    ovl_move_def sweep = sweep_def(1);
    def.filter.responses[9] = OVL_BLOCK;
    bone.position.z = 1;

    survey seen = {world, save(world), {ovl_state_hash(world)}, 1};
    assert_distinct(&seen, ovl_step(world));
    assert_distinct(&seen, ovl_set_pull_back(world, false));
    assert_distinct(&seen, ovl_move_to(world, a, ovl_vec(1e-300, 0, 0)));
    assert_distinct(&seen, ovl_move_to(world, a, ovl_vec(1, 0, 0)));
    assert_distinct(&seen, ovl_move_to(world, a, ovl_vec(0, 1, 0)));
    assert_distinct(&seen, ovl_queue_move_to(world, a, ovl_vec(1, 0, 0)));
    assert_distinct(&seen, ovl_queue_move_to(world, a, ovl_vec(2, 0, 0)));
    assert_distinct(&seen, ovl_queue_move(world, a, &sweep));
    sweep.ignore = &actor;
    sweep.ignore_count = 1;
    assert_distinct(&seen, ovl_queue_move(world, a, &sweep));
    assert_distinct(&seen, ovl_set_component(world, a, &ball, NULL));
    assert_distinct(&seen, ovl_set_component(world, a, NULL, &def.filter));
    assert_distinct(&seen, ovl_set_kinematic(world, a, true));
    assert_distinct(&seen, ovl_set_actor_collision(world, actor, false));
    assert_distinct(&seen, ovl_set_actor_sync(world, actor, false));
    assert_distinct(&seen, ovl_attach(world, b, a, OVL_NO_SOCKET, OVL_KEEP_WORLD));
    assert_distinct(&seen, ovl_attach(world, b, a, 0, OVL_KEEP_WORLD));
    assert_distinct(&seen, ovl_pose_bones(world, a, 0, 1, &bone, OVL_POSITION));
    assert_distinct(&seen, ovl_begin_scope(world, a, NULL));
    assert_distinct(&seen, ovl_destroy_component(world, b));
    assert_distinct(&seen, ovl_create_actor(world, NULL, &actor));
    ovl_destroy_snapshot(seen.start);
}

static void the_hash_sees_the_order_of_a_list(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component b = add_box(world, 'b', 1.5);
    add_box(world, 'c', -1.5);
    assert_ok(ovl_clear_pending_events(world));
    uint64_t before = ovl_state_hash(world);
    assert_ok(ovl_move_to(world, b, ovl_vec(9, 0, 0)));
    assert_ok(ovl_move_to(world, b, ovl_vec(1.5, 0, 0)));
    assert_ok(ovl_clear_pending_events(world));
    assert_overlaps(world, a, "cb");
    assert_int_not_equal(ovl_state_hash(world), before);
}

static void the_hash_ignores_what_does_not_decide_events(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    uint64_t before = ovl_state_hash(world);
    assert_ok(ovl_set_user_data(world, a, 1));
    assert_ok(ovl_set_actor_user_data(world, actor_of(world, a), 2));
    assert_ok(ovl_set_threads(world, 2));
    assert_ok(ovl_move_to(world, a, ovl_vec(500, 0, 0)));
    assert_ok(ovl_move_to(world, a, ovl_vec(-0.0, 0, 0)));
    assert_int_equal(ovl_state_hash(world), before);
}

static void note_hash(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)event;
    (void)contact;
    *(uint64_t *)context = ovl_state_hash(world);
}

static void a_handler_may_hash_a_world_that_is_destroying_an_actor(void **state)
{
    uint64_t hashes[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        ovl_world *world = reopen_world(state, NULL);
        ovl_component doomed = add_box(world, 'a', 0);
        add_box(world, 'b', 1);
        set_handler(world, note_hash, 1U << OVL_EVENT_END, &hashes[i]);
        assert_ok(ovl_destroy_actor(world, actor_of(world, doomed)));
    }
    assert_true(hashes[0] != 0 && hashes[0] == hashes[1]);
}

// Each detour gives the component a node or extras, which it may keep when it no longer needs them.
static void the_hash_does_not_see_how_a_component_is_stored(void **state)
{
    ovl_world *world = *state;
    ovl_component parent = add_box(world, 'p', 100), a = add_box(world, 'a', 0);
    uint64_t before = ovl_state_hash(world);

    assert_ok(ovl_set_kinematic(world, a, true));
    assert_ok(ovl_set_kinematic(world, a, false));
    assert_int_equal(ovl_state_hash(world), before);

    assert_ok(ovl_attach(world, a, parent, OVL_NO_SOCKET, OVL_KEEP_WORLD));
    assert_ok(ovl_detach(world, a, OVL_KEEP_WORLD));
    assert_int_equal(ovl_state_hash(world), before);

    assert_ok(ovl_begin_scope(world, a, NULL));
    assert_ok(ovl_end_scope(world, a));
    assert_int_equal(ovl_state_hash(world), before);

    ovl_move_def move = move_def(0);
    move.parts = OVL_ALL_PARTS;
    move.transform.rotation = ovl_quat_from_angles(0, 30, 0);
    move.transform.scale = ovl_vec(2, 2, 2);
    assert_ok(ovl_move(world, a, &move, NULL));
    assert_int_not_equal(ovl_state_hash(world), before);
    move.transform = ovl_identity();
    assert_ok(ovl_move(world, a, &move, NULL));
    assert_int_equal(ovl_state_hash(world), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_future_repeats_after_a_restore),
        WORLD_TEST(a_snapshot_outlives_its_world_and_fits_any_other),
        WORLD_TEST(unfinished_business_survives),
        WORLD_TEST(handles_are_issued_again_after_a_restore),
        WORLD_TEST(a_restore_keeps_the_callbacks_and_calls_none),
        WORLD_TEST(a_snapshot_that_holds_nothing_is_refused),
        WORLD_TEST(the_hash_tells_different_futures_apart),
        WORLD_TEST(the_hash_sees_the_order_of_a_list),
        WORLD_TEST(the_hash_ignores_what_does_not_decide_events),
        WORLD_TEST(a_handler_may_hash_a_world_that_is_destroying_an_actor),
        WORLD_TEST(the_hash_does_not_see_how_a_component_is_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
