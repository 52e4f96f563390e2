// Every contact names the triangle that was met.
#include "fixture.h"

enum {
    PLANKS = 8,
    WALL = 2 * PLANKS
};

// A floor from x = 0 to 8 of planks 1 wide, each of two triangles with the even one at negative y, and then a
// wall of one triangle at its end.
static ovl_component add_deck(ovl_world *world, ovl_profile profile)
{
    ovl_vec3 points[WALL + 3] = {[WALL + 2] = {PLANKS, 0, 6}};
    uint32_t triangles[WALL + 1][3] = {[WALL] = {WALL, WALL + 1, WALL + 2}};
    for (uint32_t i = 0; i < WALL + 2; i++)
        points[i] = ovl_vec(floor(i / 2.0), i % 2 ? 4 : -4, 0);
    for (uint32_t i = 0; i < WALL; i++)
        memcpy(triangles[i], (uint32_t[]){i, i + 1, i + 2}, sizeof *triangles);
    ovl_geometry_def mesh = ovl_default_geometry_def();
    mesh.kind = OVL_GEOMETRY_MESH;
    mesh.points = points;
    mesh.point_count = COUNT_OF(points);
    mesh.triangles = triangles;
    mesh.triangle_count = COUNT_OF(triangles);
    ovl_geometry *geometry;
    assert_ok(ovl_create_geometry(&mesh, &geometry, NULL));

    ovl_component_def def = ovl_default_component_def();
    def.geometry = geometry;
    def.user_data = 'd';
    assert_ok(ovl_apply_profile(&def.filter, profile));
    ovl_component deck = add(world, &def);
    ovl_release_geometry(geometry);
    return deck;
}

// Over the even triangle of a plank.
static ovl_component add_pebble(ovl_world *world, int plank)
{
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_sphere(0.1);
    def.transform.position = ovl_vec(plank + 0.3, -2, 3);
    def.user_data = 'p';
    assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL_DYNAMIC));
    return add(world, &def);
}

static ovl_move_def fall(void)
{
    ovl_move_def def = ovl_default_move_def();
    def.sweep = def.offset = true;
    def.transform.position.z = -6;
    return def;
}

static uint32_t first_triangle(ovl_events events)
{
    assert_true(events.count > 0 &&
                (events.items[0].kind == OVL_EVENT_HIT || events.items[0].flags & OVL_EVENT_SWEPT));
    return events.contacts[events.items[0].contact].triangle;
}

static void a_move_and_its_event_name_the_wall_and_not_the_floor(void **state)
{
    ovl_world *world = *state;
    add_deck(world, OVL_PROFILE_BLOCK_ALL);
    ovl_component crate = add_blocker(world, 'c', 2);
    assert_ok(ovl_move_to(world, crate, ovl_vec(2, 0, 1)));
    ovl_move_def move = sweep_def(20);
    move.transform.position.z = 1;
    ovl_hit hit;
    assert_ok(ovl_move(world, crate, &move, &hit));
    assert_int_equal(hit.contact.triangle, WALL);
    assert_int_equal(first_triangle(ovl_pending_events(world)), WALL);
}

static void a_primitive_and_a_miss_have_no_triangle(void **state)
{
    ovl_world *world = *state;
    ovl_component mover = add_blocker(world, 'a', 0);
    add_blocker(world, 'b', 10);
    for (int blocked = 0; blocked < 2; blocked++) {
        ovl_move_def move = sweep_def(blocked ? 20 : 1);
        ovl_hit hit;
        assert_ok(ovl_move(world, mover, &move, &hit));
        assert_int_equal(hit.user_data, blocked ? 'b' : 0);
        assert_int_equal(hit.contact.triangle, OVL_NO_TRIANGLE);
    }
    ovl_cast_def far = ovl_default_cast_def();
    ovl_cast_hit miss;
    assert_ok(ovl_cast_nearest(world, &far, &miss));
    assert_null_handle(miss.component);
    assert_int_equal(miss.contact.triangle, OVL_NO_TRIANGLE);
}

// The platform takes its turn after the pebble's, so by the time of the event that plank is elsewhere.
static void a_platform_that_moves_on_leaves_the_triangle_that_was_met(void **state)
{
    for (int plank = 0; plank < PLANKS; plank++) {
        ovl_world_def def = ovl_default_world_def();
        ovl_world *world = reopen_world(state, &def);
        ovl_component pebble = add_pebble(world, plank), deck = add_deck(world, OVL_PROFILE_BLOCK_ALL);
        ovl_move_def down = fall(), along = sweep_def(2);
        assert_ok(ovl_queue_move(world, pebble, &down));
        assert_ok(ovl_queue_move(world, deck, &along));
        assert_stepped(world, "hit p d");
        assert_vec(position_of(world, deck), 2, 0, 0);
        assert_int_equal(first_triangle(ovl_step_events(world)), 2 * plank);
    }
}

static void note_triangle(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)world;
    ((uint32_t *)context)[event->other.user_data == 'd' ? 0 : 1] = contact->triangle;
}

static void a_handler_is_given_only_a_triangle_of_the_other_side(void **state)
{
    ovl_world *world = *state;
    add_deck(world, OVL_PROFILE_OVERLAP_ALL);
    uint32_t heard[2] = {0};
    set_handler(world, note_triangle, 1U << OVL_EVENT_BEGIN, heard);
    ovl_move_def down = fall();
    assert_ok(ovl_move(world, add_pebble(world, 3), &down, NULL));
    assert_int_equal(heard[0], 6);
    assert_int_equal(heard[1], OVL_NO_TRIANGLE);
}

static ovl_world *saved_and_loaded(ovl_world *world)
{
    char bytes[8192];
    size_t size;
    ovl_world_def def = ovl_default_world_def();
    ovl_world *copy;
    assert_ok(ovl_write_world_to_buffer(world, bytes, sizeof bytes, &size));
    assert_ok(ovl_create_world(&def, &copy));
    assert_ok(ovl_load_world(copy, bytes, size));
    return copy;
}

static void a_gathered_touch_and_a_pending_event_keep_their_triangle_in_a_save(void **state)
{
    ovl_world *world = *state;
    ovl_component deck = add_deck(world, OVL_PROFILE_OVERLAP_ALL), pebble = add_pebble(world, 5);
    ovl_move_def down = fall();
    assert_ok(ovl_begin_scope(world, pebble, NULL));
    assert_ok(ovl_move(world, pebble, &down, NULL));
    assert_ok(ovl_move_to(world, deck, ovl_vec(2, 0, 0)));

    ovl_world *gathering = saved_and_loaded(world);
    assert_ok(ovl_end_scope(gathering, pebble));
    ovl_world *pending = saved_and_loaded(gathering);
    assert_int_equal(first_triangle(ovl_pending_events(pending)), 10);
    ovl_destroy_world(gathering);
    ovl_destroy_world(pending);
}

static uint32_t triangle_of_given_touch(ovl_world *world, ovl_component mover, ovl_component other,
                                        uint32_t given)
{
    ovl_update_def def = ovl_default_update_def();
    def.touches = &(ovl_hit){.component = other, .contact.triangle = given};
    def.touch_count = 1;
    assert_ok(ovl_clear_pending_events(world));
    assert_ok(ovl_update(world, mover, &def));
    return first_triangle(ovl_pending_events(world));
}

static void a_given_touch_keeps_only_a_triangle_that_is_there(void **state)
{
    ovl_world *world = *state;
    ovl_component deck = add_deck(world, OVL_PROFILE_OVERLAP_ALL), pebble = add_pebble(world, 0);
    assert_int_equal(triangle_of_given_touch(world, pebble, deck, WALL), WALL);
    assert_int_equal(triangle_of_given_touch(world, pebble, deck, WALL + 1), OVL_NO_TRIANGLE);
    assert_int_equal(triangle_of_given_touch(world, pebble, add_box(world, 'b', 50), 0), OVL_NO_TRIANGLE);
}

// Level at 0 over `side` by `side` cells of 1, but for a hole at each point that is listed.
static ovl_status make_field(size_t side, const size_t *holes, size_t count, ovl_geometry **field)
{
    float heights[81] = {0};
    for (size_t i = 0; i < count; i++)
        heights[holes[i]] = i % 2 ? NAN : -NAN;
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = OVL_GEOMETRY_HEIGHT_FIELD;
    def.number_type = OVL_FLOAT;
    def.heights = heights;
    def.columns = def.rows = side + 1;
    return ovl_create_geometry(&def, field, NULL);
}

static void a_hole_takes_its_triangles_and_the_others_keep_their_numbers(void **state)
{
    ovl_world *world = *state;
    ovl_geometry *field;
    assert_int_equal(make_field(1, (size_t[]){0}, 1, &field), OVL_ERROR_INVALID_NUMBER);
    assert_ok(make_field(8, (size_t[]){0, 40, 17}, 3, &field));
    ovl_component_def def = ovl_default_component_def();
    def.geometry = field;
    add(world, &def);
    char bytes[1024];
    size_t size, missing = 0;
    uint64_t hash = ovl_state_hash(world);
    assert_ok(ovl_write_world_to_buffer(world, bytes, sizeof bytes, &size));
    assert_ok(ovl_load_world(world, bytes, size));
    assert_int_equal(ovl_state_hash(world), hash);
    for (uint32_t triangle = 0; triangle < 128; triangle++) {
        uint32_t row = triangle / 16, column = triangle % 16 / 2;
        double x = column + (triangle % 2 ? 0.3 : 0.7), y = row + (triangle % 2 ? 0.7 : 0.3);
        ovl_hit hit;
        size_t count;
        assert_ok(ovl_cast_ray(world, ovl_vec(x, y, 1), ovl_vec(x, y, -1), NULL, &hit, 1, &count));
        assert_int_equal(3 * count, ovl_get_geometry_face(field, triangle, NULL, 0));
        assert_true(count == 0 || hit.contact.triangle == triangle);
        missing += count == 0;
    }
    assert_int_equal(missing, 2 + 6 + 3);
    assert_true(isnan(ovl_get_geometry_point(field, 40).z));
    ovl_release_geometry(field);
}

static void a_query_can_give_each_triangle(void **state)
{
    ovl_world *world = *state;
    add_deck(world, OVL_PROFILE_BLOCK_ALL);
    ovl_query_filter filter = ovl_default_query_filter();
    filter.each_triangle = true;
    ovl_hit hits[4];
    size_t count;

    // Up through the floor, and out through the wall.
    assert_ok(ovl_cast_ray(world, ovl_vec(6.3, -2, -1), ovl_vec(10.3, -2, 3), &filter, hits, 4, &count));
    assert_int_equal(count, 2);
    assert_int_equal(hits[0].contact.triangle, WALL - 2);
    assert_near(hits[0].contact.time, 0.25);
    assert_int_equal(hits[1].contact.triangle, WALL);
    assert_vec(hits[1].contact.point, PLANKS, -2, 0.7);
    assert_ok(ovl_cast_ray(world, ovl_vec(6.3, -2, -1), ovl_vec(10.3, -2, 3), NULL, hits, 4, &count));
    assert_int_equal(count, 1);

    ovl_near_def def = ovl_default_near_def();
    def.asking = ovl_shape_at(ovl_box(1.4, 5, 1), ovl_vec(3.5, 0, 1.5));
    def.within = 0.505;
    def.filter = &filter;
    ovl_near_hit near[4];
    assert_ok(ovl_find_near(world, &def, near, COUNT_OF(near), &count));
    assert_int_equal(count, 6);
    for (uint32_t i = 0; i < COUNT_OF(near); i++) {
        assert_int_equal(near[i].gap.triangle, 4 + i);
        assert_near(near[i].gap.distance, 0.5);
    }
}

static void a_cast_against_one_shape_finds_what_a_world_of_it_would(void **state)
{
    ovl_world *world = *state;
    ovl_placed_shape deck = {.geometry = info_of(world, add_deck(world, OVL_PROFILE_BLOCK_ALL)).geometry,
                             .transform = ovl_identity()};
    ovl_refusal refusal;
    ovl_query_filter filter = ovl_default_query_filter();
    filter.refusal = &refusal;
    ovl_cast_def def = ovl_default_cast_def();
    def.filter = &filter;
    def.goal = ovl_vec(9, -2, 2);
    ovl_cast_hit alone[64], among[64];
    size_t count, expected;
    for (unsigned way = 0; way < 12; way++) {
        filter.each_triangle = way & 1;
        def.entering = way & 2;
        def.start = ovl_shape_at(way < 4 ? ovl_sphere(0) : ovl_capsule(0.4, 0.6),
                                 ovl_vec(3, -2, -1)); // the ray meets an edge
        def.start.geometry = way < 8 ? NULL : deck.geometry;
        assert_ok(ovl_cast_against(&def, &deck, alone, COUNT_OF(alone), &count));
        assert_ok(ovl_cast_all(world, &def, among, COUNT_OF(among), &expected));
        assert_int_equal(count, expected);
        assert_true(filter.each_triangle ? count > 1 : count == 1);
        for (size_t i = 0; i < count && i < COUNT_OF(alone); i++) {
            assert_null_handle(alone[i].component);
            assert_true(alone[i].contact.time == among[i].contact.time &&
                        is_near(alone[i].contact.normal, among[i].contact.normal));
            assert_true(alone[i].triangle == among[i].triangle &&
                        alone[i].own_triangle == among[i].own_triangle);
        }
    }
    def.goal.x = NAN;
    assert_int_equal(ovl_cast_against(&def, &deck, alone, 1, &count), OVL_ERROR_INVALID_NUMBER);
    assert_string_equal(refusal.message, "the goal is not finite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_hole_takes_its_triangles_and_the_others_keep_their_numbers),
        WORLD_TEST(a_query_can_give_each_triangle),
        WORLD_TEST(a_cast_against_one_shape_finds_what_a_world_of_it_would),
        WORLD_TEST(a_move_and_its_event_name_the_wall_and_not_the_floor),
        WORLD_TEST(a_primitive_and_a_miss_have_no_triangle),
        WORLD_TEST(a_platform_that_moves_on_leaves_the_triangle_that_was_met),
        WORLD_TEST(a_handler_is_given_only_a_triangle_of_the_other_side),
        WORLD_TEST(a_gathered_touch_and_a_pending_event_keep_their_triangle_in_a_save),
        WORLD_TEST(a_given_touch_keeps_only_a_triangle_that_is_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
