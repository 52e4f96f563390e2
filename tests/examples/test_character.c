#include "tests/examples/walk.h"
#include "tests/support/files.h"

#include <math.h>

// The character has a radius of 40, a half height of 70 and a step of 45. The floor's top is at 0.
#define RADIUS 40
#define BOX(id, position, size)                                                               \
    "{\"op\":\"component\",\"id\":\"" id "\",\"profile\":\"BlockAll\",\"position\":" position \
    ",\"box\":" size "}\n"
#define FLOOR BOX("floor", "[0,0,-10]", "[5000,5000,10]")
#define RAMP(height)                                                                                       \
    "{\"op\":\"geometry\",\"id\":\"g\",\"hull\":[[100,-500,0],[100,500,0],[500,-500,0],[500,500,0],[500,-" \
    "500," height "],[500,500," height                                                                     \
    "]]}\n{\"op\":\"component\",\"id\":\"ramp\",\"geometry\":\"g\",\"profile\":\"BlockAll\"}\n"

#define assert_at(point, wanted_x, wanted_y, wanted_z) \
    check_at(point, ovl_vec(wanted_x, wanted_y, wanted_z), __LINE__)

static void check_at(ovl_vec3 found, ovl_vec3 wanted, int line)
{
    if (!(fabs(found.x - wanted.x) + fabs(found.y - wanted.y) + fabs(found.z - wanted.z) < 0.01))
        fail_test("line %d: it is at [%g,%g,%g]", line, found.x, found.y, found.z);
}

static ovl_world *level_of(const char *spec)
{
    problem why;
    ovl_world *world = load_level(spec, &why);
    if (!world)
        fail_test("%s", why.text);
    return world;
}

// Where it is after some moves, all of which must end on the ground.
static ovl_vec3 after_walking(const char *scene, ovl_vec3 start, int moves, double x, double y)
{
    write_file("level.jsonl", scene);
    ovl_world *world = level_of("level.jsonl");
    character walker = add_character(world, RADIUS, start);
    walker.grounded = true;
    for (int i = 0; i < moves; i++) {
        assert_int_equal(move_character(world, &walker, x, y), OVL_OK);
        assert_true(walker.grounded);
    }
    ovl_vec3 end = position_of(world, &walker);
    ovl_destroy_world(world);
    return end;
}

static const ovl_vec3 origin = {0, 0, 70};

static void it_slides_along_walls_and_stops_in_corners(void **state)
{
    (void)state;
    const char *scene =
        FLOOR BOX("east", "[150,0,0]", "[10,900,200]") BOX("north", "[0,550,0]", "[900,10,200]");
    assert_at(after_walking(scene, origin, 30, 10, 10), 100, 300, 70);
    assert_at(after_walking(scene, origin, 90, 10, 10), 100, 500, 70);
}

static void it_steps_up_and_down_but_only_so_far(void **state)
{
    (void)state;
    const char *stair = FLOOR BOX("stair", "[300,0,0]", "[200,900,45]");
    assert_at(after_walking(stair, origin, 300, 1, 0), 300, 0, 115);
    assert_at(after_walking(stair, origin, 20, 30, 0), 600, 0, 70);
    assert_at(after_walking(FLOOR BOX("ledge", "[300,0,0]", "[200,900,46]"), origin, 20, 30, 0), 60, 0, 70);
    assert_at(after_walking(FLOOR BOX("lintel", "[300,0,241]", "[50,900,100]"), origin, 60, 10, 0), 600, 0,
              70);
}

// On a slope of 3 in 4 its lower sphere's centre is 50 above the ground. One of 4 in 3 meets it 20 short.
static void it_keeps_to_gentle_slopes_and_cannot_climb_steep_ones(void **state)
{
    (void)state;
    assert_at(after_walking(FLOOR RAMP("300"), origin, 30, 10, 0), 300, 0, 150 + 80);
    assert_at(after_walking(FLOOR RAMP("300"), ovl_vec(300, 0, 230), 30, -10, 0), 0, 0, 70);
    assert_at(after_walking(FLOOR RAMP("533.3333333"), origin, 30, 10, 0), 80, 0, 70);
}

static void it_is_pushed_out_of_what_it_is_in(void **state)
{
    (void)state;
    assert_at(after_walking(FLOOR BOX("wall", "[40,0,0]", "[10,900,200]"), ovl_vec(0, 0, 65), 1, 0, 0), -10,
              0, 70);
}

static void it_jumps_and_lands(void **state)
{
    (void)state;
    write_file("level.jsonl", FLOOR);
    ovl_world *world = level_of("level.jsonl");
    character walker = add_character(world, RADIUS, origin);
    walker.rise = 10;
    double highest = 0;
    for (int i = 0; i < 20; i++) {
        assert_int_equal(move_character(world, &walker, 1, 0), OVL_OK);
        highest = fmax(highest, position_of(world, &walker).z);
    }
    assert_true(walker.grounded && highest == 70 + 8 + 6 + 4 + 2);
    assert_at(position_of(world, &walker), 20, 0, 70);
    assert_int_equal(move_character(world, &walker, NAN, 0), OVL_ERROR_INVALID_NUMBER);
    ovl_destroy_world(world);
}

static const char *walk_arena(character_mover *move, walk_totals *totals)
{
    static problem why;
    ovl_world *world = level_of("arena:200");
    bool sound = walk_at_random(world, move, RADIUS, 20000, 1, totals, &why);
    ovl_destroy_world(world);
    return sound ? "" : why.text;
}

static void it_walks_a_generated_level(void **state)
{
    (void)state;
    walk_totals totals;
    assert_string_equal(walk_arena(move_character, &totals), "");
    assert_true(totals.in_the_open > 1000 && totals.along_walls > 20 && totals.climbs > 1000 &&
                totals.falls > 5);
}

static ovl_status move_and_sink(ovl_world *world, character *self, double x, double y, double depth)
{
    move_character(world, self, x, y);
    ovl_vec3 at = position_of(world, self);
    return ovl_move_to(world, self->component, ovl_vec(at.x, at.y, at.z - (self->grounded ? depth : 0)));
}

static ovl_status sink_a_little(ovl_world *world, character *self, double x, double y)
{
    return move_and_sink(world, self, x, y, 0.1);
}

static ovl_status fall_through(ovl_world *world, character *self, double x, double y)
{
    return move_and_sink(world, self, x, y, 200);
}

static ovl_status dawdle(ovl_world *world, character *self, double x, double y)
{
    return move_character(world, self, 0.9 * x, 0.9 * y);
}

// It moves as it should until a wall turns it aside.
static ovl_status cling_to_walls(ovl_world *world, character *self, double x, double y)
{
    ovl_vec3 from = position_of(world, self);
    move_character(world, self, x, y);
    ovl_vec3 to = position_of(world, self);
    bool turned = to.z == from.z && fabs((to.x - from.x) * y - (to.y - from.y) * x) > 1;
    bool was_touching =
        fabs((to.x - from.x) * (to.x - from.x - x) + (to.y - from.y) * (to.y - from.y - y)) < 1e-6;
    return ovl_move_to(world, self->component, turned && was_touching ? from : to);
}

static void the_walks_checks_can_fail(void **state)
{
    (void)state;
    walk_totals totals;
    assert_contains(walk_arena(sink_a_little, &totals), "ended inside a surface");
    assert_contains(walk_arena(fall_through, &totals), "passed through a surface");
    assert_contains(walk_arena(dawdle, &totals), "stuck on a flat surface");
    assert_contains(walk_arena(cling_to_walls, &totals), "stuck on a flat surface");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_slides_along_walls_and_stops_in_corners),
        cmocka_unit_test(it_steps_up_and_down_but_only_so_far),
        cmocka_unit_test(it_keeps_to_gentle_slopes_and_cannot_climb_steep_ones),
        cmocka_unit_test(it_is_pushed_out_of_what_it_is_in),
        cmocka_unit_test(it_jumps_and_lands),
        cmocka_unit_test(it_walks_a_generated_level),
        cmocka_unit_test(the_walks_checks_can_fail),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
