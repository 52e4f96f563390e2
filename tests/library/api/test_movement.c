// What a move returns, and the three world transforms.
#include "fixture.h"

static bool is_at(const ovl_world *world, ovl_component component, double pose, double published, double body)
{
    return is_near(transform_of(world, component, OVL_POSE).position, ovl_vec(pose, 0, 0)) &&
           is_near(transform_of(world, component, OVL_PUBLISHED).position, ovl_vec(published, 0, 0)) &&
           is_near(transform_of(world, component, OVL_BODY).position, ovl_vec(body, 0, 0));
}

static void pose_published_and_body_can_all_differ(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component child = add_child(world, 'c', a, 5);
    assert_ok(ovl_set_kinematic(world, a, true));
    assert_ok(ovl_move_to(world, a, ovl_vec(10, 0, 0)));
    assert_ok(ovl_begin_scope(world, a, NULL));
    assert_ok(ovl_move_to(world, a, ovl_vec(20, 0, 0)));
    assert_true(is_at(world, a, 20, 10, 0));
    assert_true(is_at(world, child, 15, 15, 15));
    assert_true(info_of(world, a).lagging && info_of(world, a).deferring);

    assert_ok(ovl_end_scope(world, a));
    assert_true(is_at(world, a, 20, 20, 0));
    assert_ok(ovl_step(world));
    assert_true(is_at(world, a, 20, 20, 20));
    assert_false(info_of(world, a).lagging);
    assert_vec(transform_of(world, child, OVL_RELATIVE).position, 5, 0, 0);
}

static void a_teleport_takes_the_body_along_unless_it_is_queued(void **state)
{
    ovl_world *world = *state;
    ovl_component_def def = box_def('a', 0);
    def.kinematic = true;
    ovl_component a = add(world, &def);
    ovl_move_def move = move_def(10);
    move.teleport = true;
    assert_ok(ovl_move(world, a, &move, NULL));
    assert_true(is_at(world, a, 10, 10, 10));
    move.offset = true;
    assert_ok(ovl_queue_move(world, a, &move));
    assert_ok(ovl_queue_move(world, a, &move));
    assert_true(is_at(world, a, 10, 10, 10));
    assert_ok(ovl_step(world));
    assert_true(is_at(world, a, 30, 30, 30));
}

static void a_bone_is_posed_then_flipped_and_its_body_follows_in_the_step(void **state)
{
    ovl_world *world = *state;
    ovl_transform bones[] = {ovl_identity(), ovl_identity()};
    ovl_component_def mesh = box_def('m', 100);
    mesh.bones = bones;
    mesh.bone_count = 2;
    ovl_component_def hand_def = box_def('h', 3);
    hand_def.parent = add(world, &mesh);
    hand_def.socket = 1;
    hand_def.kinematic = true;
    ovl_component hand = add(world, &hand_def);

    bones[0].position.x = 7;
    bones[0].scale.x = 9;
    assert_ok(ovl_pose_bones(world, hand_def.parent, 1, 1, bones, OVL_POSITION));
    assert_true(is_at(world, hand, 103, 103, 103));
    assert_ok(ovl_flip_bones(world, hand_def.parent, false));
    assert_true(is_at(world, hand, 110, 110, 103));
    ovl_transform socket;
    assert_ok(ovl_get_socket(world, hand_def.parent, 1, &socket));
    assert_vec(socket.position, 107, 0, 0);
    assert_ok(ovl_step(world));
    assert_true(is_at(world, hand, 110, 110, 110));
}

static void rotations_of_any_length_are_normalised(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component child = add_child(world, 'c', a, 5);
    ovl_move_def move = ovl_default_move_def();
    move.parts = OVL_ROTATION;
    const double lengths[] = {1e-200, -3, 1e200};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        move.transform.rotation = (ovl_quat){0, 0, lengths[i], fabs(lengths[i])};
        assert_ok(ovl_move(world, a, &move, NULL));
        assert_vec(position_of(world, child), 0, copysign(5, lengths[i]), 0);
    }
}

static void a_move_returns_its_hit(void **state)
{
    ovl_world *world = *state;
    ovl_component mover = add_blocker(world, 'm', 0);
    ovl_component wall = add_blocker(world, 'w', 52);
    ovl_move_def sweep = sweep_def(100);
    ovl_hit hit;
    assert_ok(ovl_move(world, mover, &sweep, &hit));
    assert_same_handle(hit.component, wall);
    assert_int_equal(hit.user_data, 'w');
    assert_near(hit.contact.time, 0.489);
    assert_vec(position_of(world, mover), 48.9, 0, 0);

    assert_ok(ovl_set_pull_back(world, false));
    assert_ok(ovl_move(world, mover, &sweep, &hit));
    assert_vec(position_of(world, mover), 50, 0, 0);
    sweep = sweep_def(0);
    assert_ok(ovl_move(world, mover, &sweep, &hit));
    assert_null_handle(hit.component);
}

static void a_deferred_move_returns_its_hit_before_posting_it(void **state)
{
    ovl_world *world = *state;
    ovl_component mover = add_blocker(world, 'm', 0);
    ovl_component wall = add_blocker(world, 'w', 52);
    ovl_move_def sweep = sweep_def(100);
    ovl_hit hit;
    assert_ok(ovl_begin_scope(world, mover, NULL));
    assert_ok(ovl_move(world, mover, &sweep, &hit));
    assert_same_handle(hit.component, wall);
    assert_posted(world, "");
    assert_ok(ovl_end_scope(world, mover));
    assert_posted(world, "hit m w");
}

static void a_queued_sweep_keeps_its_own_copy_of_what_to_ignore(void **state)
{
    ovl_world *world = *state;
    ovl_component mover = add_blocker(world, 'm', 0);
    ovl_actor ignore[2];
    ignore[0] = actor_of(world, add_blocker(world, 'x', 10));
    ignore[1] = actor_of(world, add_blocker(world, 'y', 20));
    assert_ok(ovl_destroy_actor(world, ignore[0]));
    add_blocker(world, 'w', 30);
    ovl_move_def sweep = sweep_def(100);
    sweep.ignore = ignore;
    sweep.ignore_count = 2;
    assert_ok(ovl_queue_move(world, mover, &sweep));
    memset(ignore, 0, sizeof ignore);
    assert_stepped(world, "hit m w");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(pose_published_and_body_can_all_differ),
        WORLD_TEST(a_teleport_takes_the_body_along_unless_it_is_queued),
        WORLD_TEST(a_bone_is_posed_then_flipped_and_its_body_follows_in_the_step),
        WORLD_TEST(rotations_of_any_length_are_normalised),
        WORLD_TEST(a_move_returns_its_hit),
        WORLD_TEST(a_deferred_move_returns_its_hit_before_posting_it),
        WORLD_TEST(a_queued_sweep_keeps_its_own_copy_of_what_to_ignore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
