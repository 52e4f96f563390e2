// Each stated limit can be reached, and one more is refused by name.
#include "fixture.h"

static ovl_component add_chain(ovl_world *world, ovl_component top, int length)
{
    ovl_component last = top;
    for (int i = 1; i < length; i++) {
        last = add_child(world, 'c', last, 3);
    }
    return last;
}

static void shapes_work_at_the_largest_coordinate(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', OVL_MAX_COORDINATE);
    ovl_component b = add_box(world, 'b', OVL_MAX_COORDINATE - 2.125);
    assert_posted(world, "");
    assert_ok(ovl_queue_move_to(world, b, ovl_vec(OVL_MAX_COORDINATE - 2, 0, 0)));
    assert_stepped(world, "begin b a, actor_begin b a");

    ovl_shape everything = ovl_box(OVL_MAX_COORDINATE, OVL_MAX_COORDINATE, OVL_MAX_COORDINATE);
    ovl_component c = add_box(world, 'c', 0);
    assert_ok(ovl_set_component(world, c, &everything, NULL));
    assert_overlaps(world, c, "ab");
    assert_refused(world, OVL_ERROR_LIMIT, ovl_move_to(world, a, ovl_vec(2 * OVL_MAX_COORDINATE, 0, 0)));
    assert_error_mentions(world, "OVL_MAX_COORDINATE");
}

static void the_deepest_hierarchy_moves_and_grows_no_further(void **state)
{
    ovl_world *world = *state;
    ovl_component top = add_box(world, 't', 0);
    ovl_component_def def = box_def('x', 0);
    def.parent = add_chain(world, top, OVL_MAX_HIERARCHY_DEPTH);
    assert_refused(world, OVL_ERROR_LIMIT, ovl_create_component(world, &def, NULL));
    assert_error_mentions(world, "OVL_MAX_HIERARCHY_DEPTH");

    assert_ok(ovl_move_to(world, top, ovl_vec(0, 5, 0)));
    assert_vec(position_of(world, def.parent), 3 * (OVL_MAX_HIERARCHY_DEPTH - 1), 5, 0);
    assert_ok(ovl_queue_move_to(world, top, ovl_vec(0, 9, 0)));
    assert_ok(ovl_step(world));
    assert_near(position_of(world, def.parent).y, 9);
    assert_ok(ovl_destroy_component(world, top));
    assert_int_equal(ovl_get_stats(world).components, 0);
}

static void joining_two_chains_counts_both(void **state)
{
    ovl_world *world = *state;
    ovl_component upper_end = add_chain(world, add_box(world, 't', 0), OVL_MAX_HIERARCHY_DEPTH - 9);
    ovl_component lower = add_box(world, 'u', -100);
    ovl_component lower_end = add_chain(world, lower, 10);
    ovl_replicate_def def = ovl_default_replicate_def();
    def.parent = upper_end;
    assert_refused(world, OVL_ERROR_LIMIT,
                   ovl_attach(world, lower, upper_end, OVL_NO_SOCKET, OVL_KEEP_WORLD));
    assert_refused(world, OVL_ERROR_LIMIT, ovl_replicate(world, actor_of(world, lower), &def));
    assert_ok(ovl_destroy_component(world, lower_end));
    assert_ok(ovl_attach(world, lower, upper_end, OVL_NO_SOCKET, OVL_KEEP_WORLD));
}

static void scopes_nest_to_their_limit(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    for (int i = 0; i < OVL_MAX_SCOPE_DEPTH; i++) {
        assert_ok(ovl_begin_scope(world, a, NULL));
    }
    assert_refused(world, OVL_ERROR_LIMIT, ovl_begin_scope(world, a, NULL));
    assert_error_mentions(world, "OVL_MAX_SCOPE_DEPTH");
    for (int i = OVL_MAX_SCOPE_DEPTH; i > 0; i--) {
        assert_int_equal(info_of(world, a).scope_depth, i);
        assert_ok(ovl_end_scope(world, a));
    }
    assert_ok(ovl_step(world));
}

static void the_last_bone_is_a_socket(void **state)
{
    ovl_world *world = *state;
    ovl_transform *bones = test_malloc((OVL_MAX_BONES + 1) * sizeof *bones);
    for (int i = 0; i <= OVL_MAX_BONES; i++) {
        bones[i] = ovl_identity();
        bones[i].position.y = i;
    }
    ovl_component_def def = box_def('a', 0);
    def.bones = bones;
    def.bone_count = OVL_MAX_BONES + 1;
    assert_refused(world, OVL_ERROR_LIMIT, ovl_create_component(world, &def, NULL));
    assert_error_mentions(world, "OVL_MAX_BONES");
    def.bone_count = OVL_MAX_BONES;

    ovl_component_def finger = box_def('f', 0);
    finger.parent = add(world, &def);
    finger.socket = OVL_MAX_BONES - 1;
    test_free(bones);
    assert_vec(position_of(world, add(world, &finger)), 0, OVL_MAX_BONES - 1, 0);
}

static void thread_counts_run_from_one_to_the_limit(void **state)
{
    ovl_world *world = *state;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_set_threads(world, 0));
    assert_refused(world, OVL_ERROR_LIMIT, ovl_set_threads(world, OVL_MAX_THREADS + 1));
    assert_error_mentions(world, "OVL_MAX_THREADS");
    assert_ok(ovl_set_threads(world, OVL_MAX_THREADS));
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'b', 9);
    assert_ok(ovl_queue_move_to(world, a, ovl_vec(8, 0, 0)));
    assert_stepped(world, "begin a b, actor_begin a b");

    ovl_world_def def = ovl_default_world_def();
    def.threads = OVL_MAX_THREADS + 1;
    ovl_world *refused = NULL;
    assert_int_equal(ovl_create_world(&def, &refused), OVL_ERROR_LIMIT);
    assert_null(refused);
}

static void the_last_channel_is_like_any_other(void **state)
{
    ovl_world *world = *state;
    ovl_component_def def = box_def('a', 0);
    def.filter.channel = OVL_CHANNEL_COUNT - 1;
    ovl_component a = add(world, &def);
    add_box(world, 'b', 1.5);
    def = box_def('c', -1.5);
    def.filter.responses[OVL_CHANNEL_COUNT - 1] = OVL_IGNORE;
    add(world, &def);
    assert_overlaps(world, a, "b");
    def.filter.channel = OVL_CHANNEL_COUNT;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_create_component(world, &def, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(shapes_work_at_the_largest_coordinate),
        WORLD_TEST(the_deepest_hierarchy_moves_and_grows_no_further),
        WORLD_TEST(joining_two_chains_counts_both),
        WORLD_TEST(scopes_nest_to_their_limit),
        WORLD_TEST(the_last_bone_is_a_socket),
        WORLD_TEST(thread_counts_run_from_one_to_the_limit),
        WORLD_TEST(the_last_channel_is_like_any_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
