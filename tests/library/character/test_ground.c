// A character on still ground: floors, steps, slopes, corners, jumps and tunnels.
#include "tests/library/character/course.h"

enum {
    NAMED = 1
};

static void add_flat_field(course *self)
{
    static const float heights[40 * 40];
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = OVL_GEOMETRY_HEIGHT_FIELD;
    def.number_type = OVL_FLOAT;
    def.heights = heights;
    def.columns = def.rows = 40;
    def.cell_x = 67;
    def.cell_y = 59;
    add_geometry(self, &def);
}

static void seams_in_a_floor_do_not_slow_it(void **state)
{
    course *self = *state;
    add_flat_field(self);
    add_hero(self, 100, 100, 5);
    stand(self, 20);
    assert_int_equal(self->counts[0][OVL_EVENT_HIT], 1);
    for (int tick = 0; tick < 120; tick++) {
        go(self, 1, heading(17, SPEED));
        assert_within(self->last_move, SPEED * TICK, 1e-3);
        assert_true(is_grounded(self) && self->feet.z > 0 && self->feet.z < SKIN);
    }
    assert_int_equal(self->counts[0][OVL_EVENT_HIT], 1);
}

static void sunk_in_a_floor_it_is_lifted_straight_up(void **state)
{
    course *self = *state;
    add_flat_field(self);
    for (int i = 1; i <= 8; i++) {
        add_hero(self, 211 * i, 190 * i, -11 * i);
        stand(self, 2);
        assert_true(ovl_length(ovl_sub(self->feet, ovl_vec(211 * i, 190 * i, 0))) < SKIN);
    }
}

static void it_keeps_to_stairs_up_and_down(void **state)
{
    course *self = *state;
    add_floor(self);
    for (int i = 0; i < 5; i++)
        add_block(self, ovl_vec(600, 0, 21 + 42 * i), ovl_vec(400 - 50 * i, 500, 21), yawed(0), 0);
    add_hero(self, 0, 0, 0);
    stand(self, 5);
    double top = 0;
    for (int tick = 0; tick < 130; tick++) {
        go(self, 1, heading(5, SPEED));
        assert_true(is_grounded(self));
        top = fmax(top, self->feet.z);
    }
    assert_within(top, 210, SKIN);
    assert_within(self->feet.x, heading(5, SPEED).x * 130 * TICK, 1);
    assert_within(self->feet.z, 0, SKIN);
}

static void try_step(course *self, double height, double bevel, double speed)
{
    restart(self);
    ADD_STRIP(self, {-500, 0}, {100, 0}, {100, height - bevel}, {100 + bevel / 2, height}, {2000, height});
    add_hero(self, 0, 0, 0);
    stand(self, 5);
    go(self, (int)(250 / speed / TICK), heading(0, speed));
}

static void a_step_is_climbed_at_any_speed_unless_it_is_too_high(void **state)
{
    course *self = *state;
    const double speeds[] = {25, SPEED, 3000}, bevels[] = {0, 6, 30};
    for (size_t i = 0; i < COUNT_OF(speeds) * COUNT_OF(bevels); i++) {
        try_step(self, 44, bevels[i % 3], speeds[i / 3]);
        assert_within(self->feet.z, 44, SKIN);
        try_step(self, 47, bevels[i % 3], speeds[i / 3]);
        assert_within(self->feet.z, 0, SKIN);
        assert_true(self->info.met_wall && self->last_move < 1e-6);
    }
}

static void it_keeps_its_pace_up_gentle_slopes_and_is_turned_by_steep_ones(void **state)
{
    course *self = *state;
    const double angles[] = {15, 44, 47, 75};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        restart(self);
        ADD_STRIP(self, {-500, 0}, {100, 0}, {2100, 2000 * tan(angles[i] * DEGREE)});
        add_hero(self, 0, 0, 0);
        stand(self, 5);
        go(self, 60, heading(25, SPEED));
        assert_within(self->feet.y, heading(25, SPEED).y, 1);
        if (angles[i] < 45)
            assert_within(self->feet.x, heading(25, SPEED).x, 1);
        else
            assert_within(self->feet.z, 0, SKIN);
    }
}

static void it_slides_down_what_is_steep_with_no_friction(void **state)
{
    course *self = *state;
    for (int degrees = 50; degrees < 90; degrees += 15) {
        double angle = degrees * DEGREE, start = (RADIUS + SKIN) / cos(angle) - RADIUS;
        restart(self);
        ADD_STRIP(self, {-2000, -2000 * tan(angle)}, {500, 500 * tan(angle)});
        add_hero(self, 0, 0, start);
        stand(self, 120);
        assert_within((start - self->feet.z) / (980 * 2 * sin(angle) * sin(angle)), 1, 0.05);
        assert_false(is_grounded(self));
    }
}

static void it_comes_to_rest_in_any_corner(void **state)
{
    course *self = *state;
    for (int degrees = 10; degrees <= 80; degrees += 7) {
        double sine = sin(degrees * DEGREE), cosine = cos(degrees * DEGREE);
        restart(self);
        add_floor(self);
        for (int side = -1; side <= 1; side += 2)
            add_block(self, ovl_vec(10 * sine, side * 10 * cosine, 400), ovl_vec(1500, 10, 400),
                      yawed(-side * degrees), 0);
        add_hero(self, -600, 0, 0);
        go(self, 200, heading(4, SPEED));
        assert_within(self->feet.x, -RADIUS / sine, SKIN / sine);
        go(self, 1, heading(4, SPEED));
        assert_true(self->last_move < 1e-6);
    }
}

static void a_crease_is_ground_to_jump_from(void **state)
{
    course *self = *state;
    ADD_STRIP(self, {-2000, 60}, {-40, 60}, {0, 0}, {40, 60}, {2000, 60});
    add_hero(self, 3, 0, 80);
    stand(self, 90);
    assert_true(is_grounded(self) && self->last_move == 0);
    self->walk.jump = 420;
    go(self, 60, heading(0, SPEED));
    assert_true(self->feet.x > 300);
}

// Each of the wall's triangles touches it as closely as the slope does.
static void a_crease_is_found_beside_a_finely_cut_wall(void **state)
{
    course *self = *state;
    double wall[60][2];
    for (size_t i = 0; i < COUNT_OF(wall); i++) {
        wall[i][0] = 0;
        wall[i][1] = 5.0 * (double)i;
    }
    add_strip(self, (const double(*)[2])wall, COUNT_OF(wall));
    ADD_STRIP(self, {0, 0}, {-300, 600});
    add_hero(self, -50, 0, 200);
    go(self, 90, heading(0, SPEED));
    assert_true(is_grounded(self) && self->last_move < 1e-6);
}

static void it_stays_half_way_up_a_step_that_a_ceiling_blocks(void **state)
{
    course *self = *state;
    ADD_STRIP(self, {-500, 0}, {100, 0}, {125, 40}, {2000, 40});
    add_block(self, ovl_vec(0, 0, 245), ovl_vec(2000, 2000, 50), yawed(0), 0);
    add_hero(self, 0, 0, 0);
    go(self, 30, heading(0, SPEED));
    for (int tick = 0; tick < 30; tick++) {
        go(self, 1, heading(0, SPEED));
        assert_true(is_grounded(self) && self->last_move < 1e-6 && self->feet.z < 15);
    }
}

static double jump_height(course *self)
{
    self->walk.jump = 420;
    stand(self, 1);
    self->walk.jump = 0;
    double top = 0;
    for (int tick = 0; tick < 60; tick++) {
        stand(self, 1);
        top = fmax(top, self->feet.z);
    }
    assert_true(is_grounded(self));
    return top;
}

static void a_ceiling_ends_a_jump(void **state)
{
    course *self = *state;
    add_floor(self);
    add_block(self, ovl_vec(600, 0, 2 * HALF_HEIGHT + 35), ovl_vec(200, 200, 10), yawed(0), NAMED);
    add_hero(self, 0, 0, 0);
    stand(self, 5);
    assert_within(jump_height(self), 420 * 420 / (2 * 980.0), SKIN);
    go(self, 60, heading(0, SPEED));
    assert_within(jump_height(self), 25, SKIN);
    assert_int_equal(self->counts[NAMED][OVL_EVENT_HIT], 1);
}

static void it_stands_up_only_as_far_as_there_is_room(void **state)
{
    course *self = *state;
    add_floor(self);
    add_block(self, ovl_vec(400, 0, 220), ovl_vec(200, 300, 100), yawed(0), 0);
    add_hero(self, 0, 0, 0);
    go(self, 30, heading(0, SPEED));
    assert_within(self->feet.x, 200 - RADIUS, SKIN);
    self->walk.half_height = 50;
    go(self, 20, heading(0, SPEED));
    assert_within(self->feet.z + HALF_HEIGHT, 50, SKIN);
    self->walk.half_height = HALF_HEIGHT;
    stand(self, 3);
    assert_within(self->feet.z + HALF_HEIGHT, 60, SKIN);
    go(self, 40, heading(0, SPEED));
    assert_within(self->feet.z, 0, SKIN);
}

static void a_fall_touches_every_thin_trigger(void **state)
{
    course *self = *state;
    for (int i = 0; i < 10; i++) {
        ovl_component_def def = part_def(self, ovl_vec(0, 0, -9000 - 1013 * i), yawed(0));
        assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_TRIGGER));
        def.shape = ovl_box(300, 300, 0.5);
        def.user_data = NAMED;
        add(self->world, &def);
    }
    add_hero(self, 0, 0, 0);
    self->walk.seconds = 0.25;
    stand(self, 32);
    assert_within(self->last_move, 1000, 1e-3);
    assert_int_equal(self->counts[NAMED][OVL_EVENT_BEGIN], 10);
    assert_int_equal(self->counts[NAMED][OVL_EVENT_END], 10);
}

static void it_falls_through_a_hole_in_a_height_field(void **state)
{
    course *self = *state;
    double heights[3][6] = {[1][4] = NAN};
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = OVL_GEOMETRY_HEIGHT_FIELD;
    def.heights = heights;
    def.rows = 3;
    def.columns = 6;
    def.cell_x = def.cell_y = 300;
    add_geometry(self, &def);
    add_hero(self, 100, 300, 0);
    go(self, 70, heading(0, SPEED));
    assert_within(self->feet.z, 0, SKIN);
    go(self, 35, heading(0, SPEED));
    stand(self, 60);
    assert_true(self->feet.z < -300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COURSE_TEST(seams_in_a_floor_do_not_slow_it),
        COURSE_TEST(sunk_in_a_floor_it_is_lifted_straight_up),
        COURSE_TEST(it_keeps_to_stairs_up_and_down),
        COURSE_TEST(a_step_is_climbed_at_any_speed_unless_it_is_too_high),
        COURSE_TEST(it_keeps_its_pace_up_gentle_slopes_and_is_turned_by_steep_ones),
        COURSE_TEST(it_slides_down_what_is_steep_with_no_friction),
        COURSE_TEST(it_comes_to_rest_in_any_corner),
        COURSE_TEST(a_crease_is_ground_to_jump_from),
        COURSE_TEST(a_crease_is_found_beside_a_finely_cut_wall),
        COURSE_TEST(it_stays_half_way_up_a_step_that_a_ceiling_blocks),
        COURSE_TEST(a_ceiling_ends_a_jump),
        COURSE_TEST(it_stands_up_only_as_far_as_there_is_room),
        COURSE_TEST(a_fall_touches_every_thin_trigger),
        COURSE_TEST(it_falls_through_a_hole_in_a_height_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
