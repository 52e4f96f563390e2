// Creating, destroying, posing and reading whole arrays. The random worlds compare these with the model.
#include "fixture.h"

#include <float.h>

enum {
    CROWD = 6000 // enough to be taken as one batch
};

static ovl_bulk_component_def boxes_at(const ovl_component_def *shared, const ovl_vec3 *positions,
                                       size_t count, ovl_component *made)
{
    ovl_bulk_component_def def = ovl_default_bulk_component_def();
    def.shared = shared;
    def.count = count;
    def.positions = positions;
    def.components = made;
    return def;
}

static void each_begins_with_the_older_ones_in_order(void **state)
{
    ovl_world *world = *state;
    add_box(world, 'a', 1);
    ovl_component_def shared = box_def('?', 0);
    ovl_component made[3];
    ovl_bulk_component_def def = boxes_at(&shared, (ovl_vec3[]){{9, 0, 0}, {2, 0, 0}, {5, 0, 0}}, 3, made);
    def.sizes = (double[]){1, 1, 1, 1, 1, 1, 3, 1, 1};
    def.user_data = (uint64_t[]){'b', 'c', 'd'};
    assert_ok(ovl_create_components(world, &def, NULL));
    assert_overlaps(world, made[2], "abc");
    assert_overlaps(world, made[1], "ad");
    assert_ok(ovl_clear_pending_events(world));

    assert_ok(ovl_destroy_components(world, (ovl_component[]){made[0], made[0]}, 2, 0, NULL));
    assert_int_equal(ovl_pending_events(world).count, 2);
    assert_overlaps(world, made[2], "ac");
}

static void assert_same_worlds(const ovl_world *a, const ovl_world *b)
{
    ovl_events first = ovl_pending_events(a), second = ovl_pending_events(b);
    assert_true(first.count > 0);
    assert_int_equal(first.count, second.count);
    assert_memory_equal(first.items, second.items, first.count * sizeof *first.items);
    assert_int_equal(ovl_state_hash(a), ovl_state_hash(b));
}

// A level, and then a part of one among what the first has left.
static void stream(void **state, uint32_t threads, uint64_t max_links, double side)
{
    static ovl_vec3 positions[CROWD];
    static ovl_component made[CROWD];
    ovl_world_def settings = ovl_default_world_def();
    settings.threads = threads;
    settings.max_links = max_links;
    settings.history = 2;
    ovl_world *world = reopen_world(state, &settings), *twin;
    assert_ok(ovl_create_world(&settings, &twin));
    for (size_t count = CROWD; count > 100; count /= 5) {
        ovl_component_def shared = box_def('a', 0), single = shared;
        ovl_status expected = OVL_OK;
        for (size_t i = 0; i < count; i++) {
            single.transform.position = positions[i] =
                ovl_vec(side * (double)(i * 7919 % 1009), side * (double)(i * i % 997), 0);
            expected = ovl_create_component(twin, &single, NULL) == OVL_OK ? expected : OVL_ERROR_LIMIT;
        }
        ovl_bulk_component_def def = boxes_at(&shared, positions, count, made);
        assert_int_equal(ovl_create_components(world, &def, NULL), expected);
        assert_int_equal(ovl_was_carried_out(world), max_links > 0);
        assert_same_worlds(world, twin);
        assert_int_equal(ovl_step(world), ovl_step(twin));

        for (size_t i = 0; i < count; i += 2)
            assert_ok(ovl_destroy_component(twin, made[i]));
        assert_ok(ovl_destroy_components(world, made, count / 2, 2 * sizeof *made, NULL));
        assert_same_worlds(world, twin);
        assert_ok(ovl_validate(world));
    }
    ovl_destroy_world(twin);
}

static void a_level_streams_in_and_out_as_by_single_calls(void **state)
{
    stream(state, 1, 0, 0.2);
    stream(state, 3, 0, 0.2);
}

static void a_pile_is_held_back_as_by_single_calls(void **state)
{
    stream(state, 2, 5000, 0);
}

static void destroy_self(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)context;
    (void)contact;
    if (event->self.user_data == 'b')
        ovl_destroy_component(world, event->self.component);
}

static void a_handler_may_make_the_rest_impossible(void **state)
{
    ovl_world *world = *state;
    add_box(world, 'a', 10);
    ovl_component_def shared = box_def('b', 0);
    assert_ok(ovl_create_actor(world, NULL, &shared.actor));
    set_handler(world, destroy_self, 1U << OVL_EVENT_BEGIN, NULL);
    ovl_component made[2] = {{7, 7}, {7, 7}};
    ovl_bulk_component_def def = boxes_at(&shared, (ovl_vec3[]){{10, 0, 0}, {0, 0, 0}}, 2, made);
    assert_ok(ovl_create_components(world, &def, NULL));
    assert_int_equal(made[0].generation, 1);
    assert_null_handle(made[1]);
    assert_int_equal(ovl_get_stats(world).components, 1);
}

static void one_bad_entry_refuses_them_all(void **state)
{
    ovl_world *world = *state;
    size_t bad = 0;
    ovl_component_def shared = box_def('a', NAN); // a part that the arrays replace is not read
    ovl_vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {NAN, 0, 0}};
    ovl_component made[3] = {{0}};
    ovl_bulk_component_def def = boxes_at(&shared, positions, 3, made);
    assert_refused(world, OVL_ERROR_INVALID_NUMBER, ovl_create_components(world, &def, &bad));
    assert_int_equal(bad, 2);
    assert_error_mentions(world, "entry 2: the position");
    def.count = OVL_MAX_COMPONENTS + 1;
    assert_refused(world, OVL_ERROR_LIMIT, ovl_create_components(world, &def, NULL));
    def.count = 2;
    shared.shape = ovl_sphere(1);
    def.sizes = (double[]){1, -1};
    assert_refused(world, OVL_ERROR_INVALID_NUMBER, ovl_create_components(world, &def, &bad));
    assert_int_equal(bad, 1);
    shared.shape.kind = OVL_SHAPE_NONE;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_create_components(world, &def, NULL));
    def.sizes = NULL;
    assert_ok(ovl_create_components(world, &def, NULL));
    def.shared = NULL;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_create_components(world, &def, NULL));

    assert_refused(world, OVL_ERROR_STALE_HANDLE, ovl_destroy_components(world, made, 3, 0, &bad));
    assert_int_equal(bad, 2);
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_destroy_components(world, NULL, 1, 0, NULL));

    ovl_bulk_transform_def read = ovl_default_bulk_transform_def();
    read.count = 2;
    read.components = made + 1;
    assert_refused(world, OVL_ERROR_STALE_HANDLE, ovl_get_transforms(world, &read, &bad));
    assert_int_equal(bad, 1);
    assert_refused(world, OVL_ERROR_UNKNOWN_BONE, ovl_queue_flip(world, made[0]));

    ovl_component boneless[12];
    for (size_t i = 0; i < COUNT_OF(boneless); i++)
        boneless[i] = made[0];
    ovl_bulk_pose_def poses = {sizeof poses,       OVL_DOUBLE,
                               COUNT_OF(boneless), boneless,
                               .bone_count = 1,    .positions = (ovl_vec3[COUNT_OF(boneless)]){{0}}};
    assert_refused(world, OVL_ERROR_UNKNOWN_BONE, ovl_queue_poses(world, &poses, NULL));
}

static void queued_poses_wait_for_the_step(void **state)
{
    ovl_world *world = *state;
    ovl_component_def skeleton = ovl_default_component_def(), hand = box_def('h', 0);
    skeleton.bones = (ovl_transform[]){ovl_identity(), ovl_identity()};
    skeleton.bone_count = 2;
    hand.parent = add(world, &skeleton);
    hand.socket = 1;
    ovl_component held = add(world, &hand);
    add_box(world, 'a', 10);

    size_t bad = 0;
    ovl_bulk_pose_def def = ovl_default_bulk_pose_def();
    def.number_type = OVL_FLOAT;
    def.count = 2;
    def.components = (ovl_component[]){hand.parent, held};
    def.first_bone = def.bone_count = 1;
    def.positions = (float[]){5, 0, 0, 10, 0, 0};
    assert_refused(world, OVL_ERROR_UNKNOWN_BONE, ovl_queue_poses(world, &def, &bad));
    assert_int_equal(bad, 1);
    def.components = (ovl_component[]){hand.parent, hand.parent};
    assert_ok(ovl_queue_poses(world, &def, NULL));
    assert_vec(position_of(world, held), 0, 0, 0);
    assert_stepped(world, "begin h a, actor_begin h a");
    assert_vec(position_of(world, held), 10, 0, 0);

    assert_ok(ovl_pose_bones(world, hand.parent, 1, 1, skeleton.bones, OVL_POSITION));
    assert_stepped(world, "");
    assert_ok(ovl_queue_flip(world, hand.parent));
    assert_stepped(world, "end h a, actor_end h a");
}

static void transforms_are_read_as_floats(void **state)
{
    ovl_world *world = *state;
    ovl_component_def def = ovl_default_component_def();
    def.transform.scale.y = 1e15;
    def.transform.position.x = 0.5;
    for (int i = 0; i < 3; i++)
        def.parent = add(world, &def);
    float position[3], scale[3];
    ovl_bulk_transform_def read = ovl_default_bulk_transform_def();
    read.number_type = OVL_FLOAT;
    read.count = 1;
    read.components = &def.parent;
    read.positions = position;
    read.scales = scale;
    assert_ok(ovl_get_transforms(world, &read, NULL));
    assert_true(position[0] == 1.5F && scale[0] == 1 && scale[1] == FLT_MAX);
}

static void links_are_counted_and_stored_as_far_as_they_fit(void **state)
{
    ovl_world *world = *state;
    for (int name = 'a'; name <= 'z'; name++)
        add_box(world, (char)name, 0);
    uint64_t rows[27][2] = {{0}};
    size_t count = 0;
    ovl_bulk_link_def def = ovl_default_bulk_link_def();
    def.capacity = 26;
    def.user_data = *rows;
    assert_ok(ovl_get_links(world, &def, &count));
    assert_int_equal(count, 26 * 25 / 2);
    assert_memory_equal(rows[24], ((uint64_t[]){'a', 'z', 'b', 'c', 0, 0}), 3 * sizeof *rows);
    assert_int_equal(ovl_get_links(world, &def, NULL), OVL_ERROR_INVALID_ARGUMENT);
    assert_int_equal(ovl_get_links(world, NULL, &count), OVL_ERROR_INVALID_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(each_begins_with_the_older_ones_in_order),
        WORLD_TEST(a_level_streams_in_and_out_as_by_single_calls),
        WORLD_TEST(a_pile_is_held_back_as_by_single_calls),
        WORLD_TEST(a_handler_may_make_the_rest_impossible),
        WORLD_TEST(one_bad_entry_refuses_them_all),
        WORLD_TEST(queued_poses_wait_for_the_step),
        WORLD_TEST(transforms_are_read_as_floats),
        WORLD_TEST(links_are_counted_and_stored_as_far_as_they_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
