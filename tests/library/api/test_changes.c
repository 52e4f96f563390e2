// ovl_change_component, ignored actors, and the length of a world's unit.
#include "fixture.h"

static ovl_status set_ignores(ovl_world *world, ovl_component component, const ovl_actor *actors,
                              size_t count)
{
    ovl_change_def def = ovl_default_change_def();
    def.set_ignores = true;
    def.ignores = actors;
    def.ignore_count = count;
    return ovl_change_component(world, component, &def);
}

static size_t count_ignores(const ovl_world *world, ovl_component component)
{
    size_t count = 0;
    assert_ok(ovl_get_ignores(world, component, NULL, 0, &count));
    return count;
}

static void several_changes_make_one_update(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_actor ignored = actor_of(world, add_box(world, 'b', 4));
    add_box(world, 'c', -4);
    ovl_shape larger = ovl_sphere(5);
    ovl_change_def def = ovl_default_change_def();
    def.shape = &larger;
    def.set_ignores = true;
    def.ignores = &ignored;
    def.ignore_count = 1;
    assert_ok(ovl_change_component(world, a, &def));
    assert_posted(world, "begin a c, actor_begin a c");

    def = ovl_default_change_def();
    ovl_filter filter = ovl_default_filter();
    assert_ok(ovl_change_component(world, a, &def));
    assert_ok(ovl_set_component(world, a, NULL, &filter));
    assert_posted(world, "");
    assert_int_equal(count_ignores(world, a), 1);
}

static void one_bad_part_refuses_the_whole_change(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_shape shape = ovl_sphere(5);
    ovl_change_def def = ovl_default_change_def();
    def.shape = &shape;
    def.set_ignores = true;
    def.ignore_count = 1;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_change_component(world, a, &def));
    def.ignores = &(ovl_actor){0, 0};
    def.ignore_count = OVL_MAX_IGNORES + 1;
    assert_refused(world, OVL_ERROR_LIMIT, ovl_change_component(world, a, &def));
    assert_error_mentions(world, "OVL_MAX_IGNORES");
    def.ignore_count = 1;
    shape.kind = OVL_SHAPE_GEOMETRY;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_change_component(world, a, &def));
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_change_component(world, a, NULL));
}

static void either_side_may_ignore_the_other(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0), b = add_box(world, 'b', 1);
    ovl_actor ignored = actor_of(world, b);
    assert_ok(ovl_clear_pending_events(world));
    assert_ok(set_ignores(world, a, &ignored, 1));
    assert_posted(world, "end a b, actor_end a b");
    add_child(world, 'c', b, -2.5);
    assert_ok(ovl_queue_move_to(world, b, ovl_vec(0.75, 0, 0)));
    assert_stepped(world, "");
    assert_ok(set_ignores(world, a, NULL, 0));
    assert_posted(world, "begin a b, actor_begin a b, begin a c");
}

static void a_shot_passes_through_its_owner_and_the_owner_through_it(void **state)
{
    ovl_world *world = *state;
    ovl_component owner = add_blocker(world, 'o', 5);
    add_blocker(world, 'w', 20);
    ovl_actor ignored = actor_of(world, owner);
    ovl_component_def def = box_def('s', 0);
    def.filter = info_of(world, owner).filter;
    def.ignores = &ignored;
    def.ignore_count = 1;
    ovl_component shot = add(world, &def);
    ovl_move_def sweep = sweep_def(30);
    assert_ok(ovl_move(world, shot, &sweep, NULL));
    assert_posted(world, "hit s w");
    assert_ok(ovl_queue_move(world, owner, &sweep));
    assert_stepped(world, "hit o w");
}

static void the_list_reads_back_as_given_and_a_dead_actors_slot_is_not_meant(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_actor dead = actor_of(world, add_box(world, 'b', 10));
    const ovl_actor given[] = {dead, {0, 0}, dead};
    assert_ok(set_ignores(world, a, given, COUNT_OF(given)));
    assert_ok(ovl_destroy_actor(world, dead));
    assert_int_equal(actor_of(world, add_box(world, 'c', 0)).index, dead.index);
    assert_overlaps(world, a, "c");

    ovl_actor read[2];
    size_t count = 0;
    assert_ok(ovl_get_ignores(world, a, read, COUNT_OF(read), &count));
    assert_int_equal(count, COUNT_OF(given));
    assert_memory_equal(read, given, sizeof read);
    assert_ok(ovl_destroy_component(world, a));
    assert_int_equal(ovl_get_ignores(world, a, NULL, 0, &count), OVL_ERROR_STALE_HANDLE);
    assert_int_equal(count_ignores(world, add_box(world, 'd', 10)), 0);
}

// Of a sweep 100 units long.
static double pull_back_of(ovl_world *world)
{
    ovl_component wall = add_blocker(world, 'w', 52), mover = add_blocker(world, 'm', 0);
    ovl_move_def sweep = sweep_def(100);
    assert_ok(ovl_move(world, mover, &sweep, NULL));
    double short_by = 50 - position_of(world, mover).x;
    assert_ok(ovl_destroy_component(world, wall));
    assert_ok(ovl_destroy_component(world, mover));
    return short_by;
}

static void the_unit_scales_the_pull_back_and_is_part_of_the_state(void **state)
{
    assert_near(pull_back_of(*state), 1 + 0.1);
    ovl_world_def def = ovl_default_world_def();
    def.centimetres_per_unit = 100;
    ovl_world *world = reopen_world(state, &def);
    assert_near(pull_back_of(world), 0.01 + 0.1);

    ovl_snapshot *snapshot = NULL;
    uint64_t hash = ovl_state_hash(world);
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_save(world, snapshot));
    assert_ok(ovl_set_centimetres_per_unit(world, 0.005));
    assert_int_not_equal(ovl_state_hash(world), hash);
    assert_near(pull_back_of(world), 20 + 0.1);
    assert_ok(ovl_restore(world, snapshot));
    assert_near(pull_back_of(world), 0.01 + 0.1);
    ovl_destroy_snapshot(snapshot);
}

static void a_unit_with_no_length_is_refused(void **state)
{
    const double bad[] = {0, -1, 1e-16, 2e15, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_refused(*state, OVL_ERROR_INVALID_NUMBER, ovl_set_centimetres_per_unit(*state, bad[i]));
}

// Lists of every length, on both sides of where they are hashed, with handles that are repeated or stale.
static void a_long_list_ignores_just_the_actors_in_it(void **state)
{
    enum {
        OTHERS = 140
    };
    ovl_world *world = *state;
    ovl_actor listed[OTHERS];
    ovl_component others[OTHERS];
    for (size_t i = 0; i < OTHERS; i++) {
        others[i] = add_box(world, 'o', 3 * (double)i);
        listed[i] = i % 7 == 6 ? listed[i - 1] : actor_of(world, others[i]);
        if (i % 7 == 3) { // its successor has the same slot
            assert_ok(ovl_destroy_actor(world, listed[i]));
            others[i] = add_box(world, 'o', 3 * (double)i);
        }
    }
    ovl_component_def def = box_def('z', 0);
    def.shape = ovl_box(1000, 1, 1);
    ovl_component zone = add(world, &def);
    ovl_change_def change = ovl_default_change_def();
    change.set_ignores = true;
    change.ignores = listed;
    for (size_t round = 0; round < OTHERS; round++) {
        change.ignore_count = round * 37 % OTHERS;
        assert_ok(ovl_change_component(world, zone, &change));
        for (size_t i = 0; i < OTHERS; i++)
            assert_overlaps(world, others[i], i < change.ignore_count && i % 7 != 3 && i % 7 != 6 ? "" : "z");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_long_list_ignores_just_the_actors_in_it),
        WORLD_TEST(several_changes_make_one_update),
        WORLD_TEST(one_bad_part_refuses_the_whole_change),
        WORLD_TEST(either_side_may_ignore_the_other),
        WORLD_TEST(a_shot_passes_through_its_owner_and_the_owner_through_it),
        WORLD_TEST(the_list_reads_back_as_given_and_a_dead_actors_slot_is_not_meant),
        WORLD_TEST(the_unit_scales_the_pull_back_and_is_part_of_the_state),
        WORLD_TEST(a_unit_with_no_length_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
