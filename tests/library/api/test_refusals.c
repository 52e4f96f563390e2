// Bad input is refused at every call that could take it, and the world stays as it was.
#include "fixture.h"

// A component with a bone, a queued move and a neighbour, so that a half-done change would show.
static ovl_component furnish(ovl_world *world)
{
    ovl_transform bone = ovl_identity();
    ovl_component_def def = box_def('a', 0);
    def.bones = &bone;
    def.bone_count = 1;
    ovl_component a = add(world, &def);
    add_box(world, 'b', 1);
    assert_ok(ovl_queue_move_to(world, a, ovl_vec(0, 1, 0)));
    return a;
}

static void assert_queries_refuse(const ovl_world *world, ovl_shape shape, ovl_transform at,
                                  ovl_status status)
{
    size_t count = 0;
    assert_int_equal(ovl_overlap_shape(world, &shape, &at, NULL, NULL, 0, &count), status);
    assert_int_equal(ovl_cast_shape(world, &shape, &at, ovl_vec(0, 0, 0), NULL, NULL, 0, &count), status);
}

static void assert_transform_refused(ovl_world *world, ovl_component a, ovl_transform bad, ovl_status status)
{
    ovl_component_def def = box_def('c', 0);
    def.transform = bad;
    assert_refused(world, status, ovl_create_component(world, &def, NULL));
    ovl_transform bones[] = {ovl_identity(), bad};
    def.transform = ovl_identity();
    def.bones = bones;
    def.bone_count = 2;
    assert_refused(world, status, ovl_create_component(world, &def, NULL));
    assert_refused(world, status, ovl_pose_bones(world, a, 0, 1, &bad, OVL_ALL_PARTS));

    ovl_move_def move = ovl_default_move_def();
    move.parts = OVL_ALL_PARTS;
    move.transform = bad;
    assert_refused(world, status, ovl_move(world, a, &move, NULL));
    assert_refused(world, status, ovl_queue_move(world, a, &move));

    ovl_replicate_def replicate = ovl_default_replicate_def();
    replicate.parent = add_box(world, 'p', 50);
    replicate.transform = bad;
    assert_refused(world, status, ovl_replicate(world, actor_of(world, a), &replicate));
    assert_ok(ovl_destroy_component(world, replicate.parent));
    assert_queries_refuse(world, ovl_sphere(1), bad, status);
}

static void assert_position_refused(ovl_world *world, ovl_component a, ovl_vec3 bad, ovl_status status)
{
    ovl_transform transform = ovl_identity();
    ovl_shape ball = ovl_sphere(1);
    size_t count = 0;
    assert_refused(world, status, ovl_move_to(world, a, bad));
    assert_refused(world, status, ovl_queue_move_to(world, a, bad));
    assert_int_equal(ovl_cast_ray(world, bad, transform.position, NULL, NULL, 0, &count), status);
    assert_int_equal(ovl_cast_ray(world, transform.position, bad, NULL, NULL, 0, &count), status);
    assert_int_equal(ovl_cast_shape(world, &ball, &transform, bad, NULL, NULL, 0, &count), status);
    transform.position = bad;
    assert_transform_refused(world, a, transform, status);
}

static void assert_shape_refused(ovl_world *world, ovl_component a, ovl_shape bad, ovl_status status)
{
    ovl_component_def def = box_def('c', 0);
    def.shape = bad;
    assert_refused(world, status, ovl_create_component(world, &def, NULL));
    def.filter.events = false;
    assert_refused(world, status, ovl_set_component(world, a, &bad, &def.filter));
    assert_queries_refuse(world, bad, ovl_identity(), status);
}

static void assert_size_refused(ovl_world *world, ovl_component a, double bad, ovl_status status)
{
    const ovl_shape shapes[] = {ovl_box(bad, 1, 1), ovl_box(1, bad, 1),  ovl_box(1, 1, bad),
                                ovl_sphere(bad),    ovl_capsule(bad, 1), ovl_capsule(1, bad)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_shape_refused(world, a, shapes[i], status);
    }
}

static void assert_number_refused(ovl_world *world, ovl_component a, double bad, ovl_status status)
{
    const ovl_vec3 vectors[] = {{bad, 1, 1}, {1, bad, 1}, {1, 1, bad}};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        assert_position_refused(world, a, vectors[i], status);
        assert_transform_refused(world, a, (ovl_transform){{0, 0, 0}, {0, 0, 0, 1}, vectors[i]}, status);
    }
}

static void numbers_must_be_finite(void **state)
{
    ovl_world *world = *state;
    ovl_component a = furnish(world);
    const double numbers[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        assert_number_refused(world, a, numbers[i], OVL_ERROR_INVALID_NUMBER);
        assert_size_refused(world, a, numbers[i], OVL_ERROR_INVALID_NUMBER);
    }
}

static void numbers_must_be_within_the_coordinate_limit(void **state)
{
    ovl_world *world = *state;
    ovl_component a = furnish(world);
    double beyond = nextafter(OVL_MAX_COORDINATE, INFINITY);
    assert_number_refused(world, a, beyond, OVL_ERROR_LIMIT);
    assert_number_refused(world, a, -beyond, OVL_ERROR_LIMIT);
    assert_size_refused(world, a, beyond, OVL_ERROR_LIMIT);
}

static void sizes_must_not_be_negative(void **state)
{
    assert_size_refused(*state, furnish(*state), -1e-300, OVL_ERROR_INVALID_NUMBER);
}

static void quaternions_must_be_finite_and_not_zero(void **state)
{
    ovl_world *world = *state;
    ovl_component a = furnish(world);
    const ovl_quat rotations[] = {{0, 0, 0, 0},   {NAN, 0, 0, 1}, {0, INFINITY, 0, 1},
                                  {0, 0, NAN, 1}, {1, 0, 0, NAN}, ovl_quat_from_angles(0, INFINITY, 0)};
    for (size_t i = 0; i < COUNT_OF(rotations); i++) {
        ovl_transform bad = {{0, 0, 0}, rotations[i], {1, 1, 1}};
        assert_transform_refused(world, a, bad, OVL_ERROR_INVALID_NUMBER);
    }
}

static void parts_that_a_move_does_not_give_are_not_read(void **state)
{
    ovl_world *world = *state;
    ovl_component a = furnish(world);
    ovl_move_def move = ovl_default_move_def();
    move.transform = (ovl_transform){{3, 0, 0}, {0, 0, 0, 0}, {NAN, NAN, NAN}};
    assert_ok(ovl_move(world, a, &move, NULL));
    assert_ok(ovl_pose_bones(world, a, 0, 1, &move.transform, OVL_POSITION));
    assert_vec(transform_of(world, a, OVL_BODY).scale, 1, 1, 1);
}

static void assert_changes_refuse_component(ovl_world *world, ovl_component live, ovl_component stale)
{
    const ovl_status status = OVL_ERROR_STALE_HANDLE;
    ovl_move_def move = move_def(1);
    ovl_shape shape = ovl_sphere(1);
    assert_refused(world, status, ovl_destroy_component(world, stale));
    assert_refused(world, status, ovl_set_component(world, stale, &shape, NULL));
    assert_refused(world, status, ovl_set_kinematic(world, stale, true));
    assert_refused(world, status, ovl_set_user_data(world, stale, 1));
    assert_refused(world, status, ovl_move(world, stale, &move, NULL));
    assert_refused(world, status, ovl_queue_move(world, stale, &move));
    assert_refused(world, status, ovl_move_to(world, stale, ovl_vec(1, 1, 1)));
    assert_refused(world, status, ovl_queue_move_to(world, stale, ovl_vec(1, 1, 1)));
    assert_refused(world, status, ovl_update(world, stale, NULL));
    assert_refused(world, status, ovl_begin_scope(world, stale, NULL));
    assert_refused(world, status, ovl_revert_scope(world, stale));
    assert_refused(world, status, ovl_end_scope(world, stale));
    assert_refused(world, status, ovl_attach(world, stale, live, OVL_NO_SOCKET, OVL_SNAP));
    assert_refused(world, status, ovl_attach(world, live, stale, OVL_NO_SOCKET, OVL_SNAP));
    assert_refused(world, status, ovl_detach(world, stale, OVL_KEEP_WORLD));
    assert_refused(world, status, ovl_pose_bones(world, stale, 0, 1, &move.transform, OVL_ALL_PARTS));
    assert_refused(world, status, ovl_flip_bones(world, stale, false));
}

static void assert_reads_refuse(const ovl_world *world, ovl_component component, ovl_actor actor)
{
    const ovl_status status = OVL_ERROR_STALE_HANDLE;
    ovl_component_info component_info;
    ovl_actor_info actor_info;
    ovl_transform transform;
    size_t count = 0;
    assert_int_equal(ovl_get_component(world, component, &component_info), status);
    assert_int_equal(ovl_get_transform(world, component, OVL_POSE, &transform), status);
    assert_int_equal(ovl_get_socket(world, component, 0, &transform), status);
    assert_int_equal(ovl_get_overlaps(world, component, NULL, 0, &count), status);
    assert_int_equal(ovl_get_children(world, component, NULL, 0, &count), status);
    assert_int_equal(ovl_get_actor(world, actor, &actor_info), status);
    assert_int_equal(ovl_get_actor_components(world, actor, NULL, 0, &count), status);
}

static void assert_changes_refuse_actor(ovl_world *world, ovl_actor stale)
{
    const ovl_status status = OVL_ERROR_STALE_HANDLE;
    ovl_replicate_def replicate = ovl_default_replicate_def();
    assert_refused(world, status, ovl_destroy_actor(world, stale));
    assert_refused(world, status, ovl_play(world, stale, OVL_PLAY_NOW));
    assert_refused(world, status, ovl_set_actor_collision(world, stale, false));
    assert_refused(world, status, ovl_set_actor_sync(world, stale, false));
    assert_refused(world, status, ovl_set_actor_user_data(world, stale, 1));
    assert_refused(world, status, ovl_replicate(world, stale, &replicate));
}

static void handles_must_name_something_that_exists(void **state)
{
    ovl_world *world = *state;
    ovl_component a = furnish(world);
    ovl_component gone = add_box(world, 'x', 50);
    const ovl_component components[] = {gone, {0, 0}, {UINT32_MAX, 1}};
    const ovl_actor actors[] = {actor_of(world, gone), {0, 0}, {UINT32_MAX, 1}};
    assert_ok(ovl_destroy_component(world, gone));
    add_box(world, 'y', 50);
    for (size_t i = 0; i < COUNT_OF(components); i++) {
        assert_changes_refuse_component(world, a, components[i]);
        assert_changes_refuse_actor(world, actors[i]);
        assert_reads_refuse(world, components[i], actors[i]);
    }
}

static void optional_handles_must_be_null_or_exist(void **state)
{
    ovl_world *world = *state;
    ovl_actor live = actor_of(world, furnish(world));
    ovl_component gone = add_box(world, 'x', 50);
    ovl_component_def orphan = box_def('c', 0);
    ovl_component_def homeless = box_def('c', 0);
    ovl_replicate_def onto_component = ovl_default_replicate_def();
    ovl_replicate_def onto_actor = ovl_default_replicate_def();
    orphan.parent = onto_component.parent = gone;
    homeless.actor = onto_actor.parent_actor = actor_of(world, gone);
    assert_ok(ovl_destroy_component(world, gone));
    assert_refused(world, OVL_ERROR_STALE_HANDLE, ovl_create_component(world, &orphan, NULL));
    assert_refused(world, OVL_ERROR_STALE_HANDLE, ovl_create_component(world, &homeless, NULL));
    assert_refused(world, OVL_ERROR_STALE_HANDLE, ovl_replicate(world, live, &onto_component));
    assert_refused(world, OVL_ERROR_STALE_HANDLE, ovl_replicate(world, live, &onto_actor));
}

static void enumerators_must_be_known(void **state)
{
    const ovl_status status = OVL_ERROR_INVALID_ARGUMENT;
    ovl_world *world = *state;
    ovl_component a = furnish(world);
    ovl_component parent = add_box(world, 'p', 50);
    assert_shape_refused(world, a, (ovl_shape){(ovl_shape_kind)99, {1, 1, 1}}, status);
    assert_refused(world, status, ovl_play(world, actor_of(world, a), (ovl_play_mode)99));
    assert_refused(world, status, ovl_attach(world, a, parent, OVL_NO_SOCKET, (ovl_attach_rule)99));
    assert_refused(world, status, ovl_detach(world, a, OVL_SNAP));
    ovl_filter filter = ovl_default_filter();
    filter.responses[31] = OVL_BLOCK + 1;
    assert_refused(world, status, ovl_set_component(world, a, NULL, &filter));
    ovl_move_def move = move_def(1);
    move.parts = OVL_ALL_PARTS + 1;
    assert_refused(world, status, ovl_move(world, a, &move, NULL));
    assert_int_equal(ovl_get_transform(world, a, (ovl_transform_kind)99, &move.transform), status);
    ovl_bulk_move_def bulk = ovl_default_bulk_move_def();
    bulk.number_type = (ovl_number_type)99;
    assert_refused(world, status, ovl_queue_moves(world, &bulk, NULL));
}

static void required_pointers_must_be_given(void **state)
{
    const ovl_status status = OVL_ERROR_INVALID_ARGUMENT;
    ovl_world *world = *state;
    ovl_component a = furnish(world);
    assert_int_equal(ovl_create_world(NULL, NULL), status);
    assert_refused(world, status, ovl_create_component(world, NULL, NULL));
    assert_refused(world, status, ovl_move(world, a, NULL, NULL));
    assert_refused(world, status, ovl_queue_move(world, a, NULL));
    assert_refused(world, status, ovl_queue_moves(world, NULL, NULL));
    assert_refused(world, status, ovl_pose_bones(world, a, 0, 1, NULL, OVL_ALL_PARTS));
    assert_refused(world, status, ovl_replicate(world, actor_of(world, a), NULL));
    assert_refused(world, status, ovl_restore(world, NULL));
    assert_int_equal(ovl_save(world, NULL), status);
    assert_int_equal(ovl_get_transform(world, a, OVL_POSE, NULL), status);
    size_t count = 0;
    assert_int_equal(ovl_get_overlaps(world, a, NULL, 1, &count), status);
    assert_int_equal(ovl_cast_ray(world, ovl_vec(0, 0, 0), ovl_vec(1, 0, 0), NULL, NULL, 1, &count), status);
    ovl_move_def sweep = sweep_def(1);
    sweep.ignore_count = 1;
    assert_refused(world, status, ovl_move(world, a, &sweep, NULL));
    ovl_destroy_world(NULL);
    ovl_destroy_snapshot(NULL);
}

static void a_sweep_cannot_be_relative(void **state)
{
    ovl_world *world = *state;
    ovl_component a = furnish(world);
    ovl_move_def move = sweep_def(1);
    move.relative = true;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_move(world, a, &move, NULL));
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_queue_move(world, a, &move));
}

static void bones_must_exist(void **state)
{
    const ovl_status status = OVL_ERROR_UNKNOWN_BONE;
    ovl_world *world = *state;
    ovl_component a = furnish(world);
    ovl_component c = add_box(world, 'c', 50);
    ovl_transform bones[] = {ovl_identity(), ovl_identity()};
    bones[0].position.x = 5;
    assert_refused(world, status, ovl_pose_bones(world, a, 0, 2, bones, OVL_ALL_PARTS));
    assert_refused(world, status, ovl_pose_bones(world, a, UINT32_MAX, 2, bones, OVL_ALL_PARTS));
    assert_refused(world, status, ovl_attach(world, c, a, 1, OVL_SNAP));
    assert_refused(world, status, ovl_attach(world, c, a, -2, OVL_SNAP));
    assert_int_equal(ovl_get_socket(world, c, 0, bones), status);
    ovl_component_def def = box_def('d', 0);
    def.parent = c;
    def.socket = 0;
    assert_refused(world, status, ovl_create_component(world, &def, NULL));
}

static void attachments_must_not_loop(void **state)
{
    ovl_world *world = *state;
    ovl_component a = furnish(world);
    ovl_component grandchild = add_child(world, 'g', add_child(world, 'c', a, 5), 5);
    assert_refused(world, OVL_ERROR_CYCLE, ovl_attach(world, a, a, OVL_NO_SOCKET, OVL_SNAP));
    assert_refused(world, OVL_ERROR_CYCLE, ovl_attach(world, a, grandchild, OVL_NO_SOCKET, OVL_SNAP));
    ovl_replicate_def def = ovl_default_replicate_def();
    def.parent = grandchild;
    def.transform.position.x = 9;
    assert_refused(world, OVL_ERROR_CYCLE, ovl_replicate(world, actor_of(world, a), &def));
}

static void scopes_must_be_balanced(void **state)
{
    ovl_world *world = *state;
    ovl_component a = furnish(world);
    ovl_replicate_def def = ovl_default_replicate_def();
    def.parent = add_box(world, 'p', 50);
    assert_refused(world, OVL_ERROR_NO_SCOPE, ovl_end_scope(world, a));
    assert_refused(world, OVL_ERROR_NO_SCOPE, ovl_revert_scope(world, a));
    assert_ok(ovl_begin_scope(world, a, NULL));
    assert_refused(world, OVL_ERROR_SCOPE_OPEN, ovl_step(world));
    assert_refused(world, OVL_ERROR_SCOPE_OPEN, ovl_attach(world, a, def.parent, OVL_NO_SOCKET, OVL_SNAP));
    assert_refused(world, OVL_ERROR_SCOPE_OPEN, ovl_replicate(world, actor_of(world, a), &def));

    // Destruction takes a component's scopes with it.
    assert_ok(ovl_destroy_component(world, a));
    assert_ok(ovl_step(world));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(numbers_must_be_finite),
        WORLD_TEST(numbers_must_be_within_the_coordinate_limit),
        WORLD_TEST(sizes_must_not_be_negative),
        WORLD_TEST(quaternions_must_be_finite_and_not_zero),
        WORLD_TEST(parts_that_a_move_does_not_give_are_not_read),
        WORLD_TEST(handles_must_name_something_that_exists),
        WORLD_TEST(optional_handles_must_be_null_or_exist),
        WORLD_TEST(enumerators_must_be_known),
        WORLD_TEST(required_pointers_must_be_given),
        WORLD_TEST(a_sweep_cannot_be_relative),
        WORLD_TEST(bones_must_exist),
        WORLD_TEST(attachments_must_not_loop),
        WORLD_TEST(scopes_must_be_balanced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
