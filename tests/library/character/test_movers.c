// A character among things that move: lifts, doors, presses and other characters.
#include "tests/library/character/course.h"
#include "tests/model/dice.h"

#include <stdlib.h>

static void it_rides_a_floor_that_turns(void **state)
{
    course *self = *state;
    ovl_component table = add_block(self, ovl_vec(0, 0, -10), ovl_vec(400, 400, 10), yawed(0), 0);
    add_hero(self, 150, 0, 0);
    stand(self, 5);
    for (int tick = 1; tick <= 60; tick++) {
        queue_part(self, table, ovl_vec(3 * tick, 0, -10), yawed(1.5 * tick));
        stand(self, 1);
    }
    assert_true(ovl_length(ovl_sub(self->feet, ovl_vec(180, 150, 0))) < SKIN);
    assert_same_handle(self->info.ground, table);
}

static void it_keeps_to_a_thin_lift_at_any_speed(void **state)
{
    course *self = *state;
    ovl_component cabin = ADD_STRIP(self, {-300, 0}, {300, 0});
    add_hero(self, 0, 0, 0);
    stand(self, 5);
    for (int tick = 1; tick < 60; tick++) {
        double height = 2500 * sin(tick / 8.0);
        queue_part(self, cabin, ovl_vec(0, 0, height), yawed(0));
        go(self, 1, heading(90, 100));
        assert_within(self->feet.z, height, SKIN);
        assert_true(is_grounded(self));
    }
}

static void a_door_pushes_it_to_a_wall_and_never_through(void **state)
{
    course *self = *state;
    add_floor(self);
    ovl_component door = add_block(self, ovl_vec(-300, 0, 400), ovl_vec(200, 500, 400), yawed(0), 0);
    ADD_STRIP(self, {200, 0}, {200, 900});
    add_hero(self, 0, 0, 0);
    for (int tick = 0; tick < 200; tick++) {
        double face = 197 - 3 * abs(tick - 100);
        queue_part(self, door, ovl_vec(face - 200, 0, 400), yawed(0));
        stand(self, 1);
        assert_within(self->feet.z, 0, SKIN);
        assert_within(self->feet.x, tick > 100 ? 200 - RADIUS : fmin(fmax(face + RADIUS, 0), 200 - RADIUS),
                      SKIN);
        assert_int_equal(self->info.crushed, face > 200 - 2 * RADIUS);
    }
}

static void a_press_leaves_it_on_its_own_side_of_the_floor(void **state)
{
    course *self = *state;
    ovl_component press = add_block(self, ovl_vec(0, 0, 400), ovl_vec(3000, 3000, 200), yawed(0), 0);
    ADD_STRIP(self, {-900, 0}, {900, 0});
    add_hero(self, 0, 0, 0);
    for (int tick = 0; tick < 120; tick++) {
        double underside = 25 + 3 * abs(tick - 60);
        queue_part(self, press, ovl_vec(0, 0, underside + 200), yawed(0));
        stand(self, 1);
        assert_true(ovl_length(self->feet) < SKIN);
        assert_int_equal(self->info.crushed, underside < 2 * HALF_HEIGHT);
    }
}

static void a_lift_that_crushes_it_brings_it_down_again(void **state)
{
    course *self = *state;
    for (int top = 150; top <= 290; top += 35) {
        restart(self);
        ovl_component cabin = add_block(self, ovl_vec(0, 0, -5), ovl_vec(200, 200, 5), yawed(0), 0);
        ADD_STRIP(self, {-500, 302}, {500, 302});
        add_hero(self, 0, 0, 0);
        stand(self, 5);
        for (int rise = 0; rise <= 2 * top; rise += 5) {
            double floor = top - abs(rise - top);
            queue_part(self, cabin, ovl_vec(0, 0, floor - 5), yawed(0));
            stand(self, 1);
            assert_true(ovl_length(ovl_sub(self->feet, ovl_vec(0, 0, fmin(floor, 302 - 2 * HALF_HEIGHT)))) <
                        SKIN);
            assert_int_equal(self->info.crushed, floor > 302 - 2 * HALF_HEIGHT);
        }
    }
}

static void a_fast_ram_pushes_it_ahead(void **state)
{
    course *self = *state;
    add_floor(self);
    ovl_component ram = add_block(self, ovl_vec(-400, 0, 300), ovl_vec(300, 400, 300), yawed(0), 0);
    add_hero(self, 0, 0, 0);
    for (int tick = 1; tick < 20; tick++) {
        queue_part(self, ram, ovl_vec(120 * tick - 400, 0, 300), yawed(0));
        stand(self, 1);
        assert_within(self->feet.x, 120 * tick - 100 + RADIUS, SKIN);
        assert_false(self->info.crushed);
    }
}

static void it_slides_off_a_head(void **state)
{
    course *self = *state;
    add_floor(self);
    add_person(self, ovl_vec(0, 0, 0));
    add_hero(self, 0, 0, 300);
    stand(self, 180);
    assert_within(self->feet.z, 0, SKIN);
}

static void a_huddle_at_a_spawn_point_parts(void **state)
{
    course *self = *state;
    add_floor(self);
    ovl_component people[20];
    for (size_t i = 0; i < COUNT_OF(people); i++)
        people[i] = add_person(self, heading(50.0 * (double)i, 9.0 * (double)(i % 3)));
    for (size_t i = 0; i < 2 * COUNT_OF(people); i++)
        assert_ok(ovl_walk(self->world, people[i % COUNT_OF(people)], &self->walk));
    for (size_t i = 0; i < COUNT_OF(people); i++)
        for (size_t j = 0; j < i; j++)
            assert_true(ovl_length(ovl_sub(feet_of(self, people[i]), feet_of(self, people[j]))) >=
                        2 * RADIUS);
}

// ---- Random walks ----

enum {
    CROWD = 40,
    ROCKS = 40,
    DOORS = 8,
    SIDE = 1600
};

typedef struct rough_level {
    ovl_component people[CROWD], doors[DOORS];
    ovl_vec3 homes[DOORS], velocities[CROWD];
} rough_level;

static ovl_vec3 random_point(dice *d, ovl_vec3 low, ovl_vec3 high)
{
    double x = between(d, low.x, high.x), y = between(d, low.y, high.y);
    return ovl_vec(x, y, between(d, low.z, high.z));
}

// Hulls, single triangles, balls and boxes.
static void add_rock(course *self, uint64_t seed)
{
    dice d = {.state = seed};
    const ovl_vec3 at = random_point(&d, ovl_vec(0, 0, 0), ovl_vec(SIDE, SIDE, 150));
    ovl_vec3 points[8];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = random_point(&d, ovl_grow(at, -120), ovl_grow(at, 120));
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = seed % 4 == 0 ? OVL_GEOMETRY_HULL : OVL_GEOMETRY_MESH;
    def.number_type = OVL_DOUBLE;
    def.points = points;
    def.point_count = COUNT_OF(points);
    def.triangles = (const uint32_t[]){0, 1, 2};
    def.triangle_count = 1;
    ovl_component_def round = part_def(self, at, yawed(0));
    round.shape = ovl_sphere(70);
    if (seed % 4 < 2)
        add_geometry(self, &def);
    else if (seed % 4 == 2)
        add(self->world, &round);
    else
        add_block(self, at, ovl_vec(90, 60, 30), ovl_quat_from_angles(at.z / 4, at.x, 0), 0);
}

static void build_rough_level(course *self, rough_level *level, dice *d, bool in_reverse)
{
    float heights[20 * 20];
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        bool is_rim = i % 20 == 0 || i % 20 == 19 || i / 20 == 0 || i / 20 == 19;
        heights[i] = is_rim ? 900 : (float)between(d, 0, 90);
    }
    ovl_geometry_def field = ovl_default_geometry_def();
    field.kind = OVL_GEOMETRY_HEIGHT_FIELD;
    field.number_type = OVL_FLOAT;
    field.heights = heights;
    field.columns = field.rows = 20;
    field.cell_x = field.cell_y = SIDE / 19.0;
    for (int i = 0; i <= ROCKS; i++) {
        int part = in_reverse ? ROCKS - i : i;
        if (part == ROCKS)
            add_geometry(self, &field);
        else
            add_rock(self, d->state + (uint64_t)part);
    }
    for (int i = 0; i < DOORS; i++) {
        level->homes[i] = random_point(d, ovl_vec(0, 0, 80), ovl_vec(SIDE, SIDE, 120));
        level->doors[i] = add_block(self, level->homes[i],
                                    i % 2 ? ovl_vec(120, 120, 8) : ovl_vec(4, 120, 120), yawed(0), 1);
    }
    for (int i = 0; i < CROWD; i++) {
        int row = i / 7;
        level->people[i] = add_person(self, ovl_vec(200 + 190 * (i % 7), 200 + 190 * row, 350));
        level->velocities[i] = heading(50 * i, SPEED);
    }
}

static void play_tick(course *self, rough_level *level, dice *d, int tick)
{
    for (int i = 0; i < DOORS; i++) {
        ovl_vec3 way = i % 2 ? ovl_vec(0, 0, 100) : ovl_vec(200, 0, 0);
        queue_part(self, level->doors[i], ovl_advance(level->homes[i], way, sin(tick / 25.0)),
                   yawed(i % 3 * tick));
    }
    for (int i = 0; i < CROWD; i++) {
        if (chance(d, 4))
            level->velocities[i] = ovl_scale(heading(between(d, 0, 360), SPEED), (double)(i + tick % 2 > 9));
        ovl_walk_def def = self->walk;
        def.velocity = level->velocities[i];
        def.jump = chance(d, 2) ? 420 : 0;
        def.half_height = (tick + 7 * i) % 100 < 25 ? 55 : HALF_HEIGHT;
        def = walk_in_world(self, def);
        assert_ok(ovl_queue_walk(self->world, level->people[i], &def));
    }
    assert_ok(ovl_step(self->world));
}

// Returns whether it is crushed. It is judged by the exact queries, which share no code with a walk.
static bool check_walk(const course *self, ovl_component person, ovl_vec3 from)
{
    ovl_query_filter blockers = ovl_default_query_filter();
    blockers.blockers_of = person;
    ovl_near_def inside = ovl_default_near_def();
    inside.asking.shape = info_of(self->world, person).shape;
    inside.asking.transform = transform_of(self->world, person, OVL_POSE);
    inside.within = -1e-5 * inside.asking.shape.size.x;
    inside.filter = &blockers;
    ovl_near_hit deep_in[16];
    size_t count;
    assert_ok(ovl_find_near(self->world, &inside, deep_in, COUNT_OF(deep_in), &count));
    ovl_character_info info;
    assert_ok(ovl_get_character(self->world, person, &info));
    for (size_t i = 0; i < count; i++)
        assert_true(info.crushed && deep_in[i].user_data == 1); // only a door ever gets into it

    ovl_hit crossed[16];
    blockers.channels = 1U << OVL_CHANNEL_WORLD_STATIC;
    assert_ok(ovl_cast_ray(self->world, from, inside.asking.transform.position, &blockers, crossed,
                           COUNT_OF(crossed), &count));
    for (size_t i = 0; i < count; i++)
        assert_int_equal(info_of(self->world, crossed[i].component).user_data, 1);
    return info.crushed;
}

static void random_walks_never_pass_through_or_end_inside(void **state)
{
    course *self = *state;
    size_t crushed = 0;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        dice d = {.state = seed};
        rough_level level;
        restart(self);
        build_rough_level(self, &level, &d, false);
        for (int tick = 0; tick < 300; tick++) {
            ovl_vec3 starts[CROWD];
            for (int i = 0; i < CROWD; i++)
                starts[i] = position_of(self->world, level.people[i]);
            play_tick(self, &level, &d, tick);
            for (int i = 0; i < CROWD; i++)
                crushed += check_walk(self, level.people[i], starts[i]);
        }
    }
    assert_true(crushed > 0);
}

static void the_order_in_which_a_level_is_made_changes_no_bit(void **state)
{
    course *self = *state;
    ovl_vec3 ends[2][CROWD];
    for (int in_reverse = 0; in_reverse < 2; in_reverse++) {
        dice d = {.state = 7};
        rough_level level;
        restart(self);
        build_rough_level(self, &level, &d, in_reverse);
        for (int tick = 0; tick < 300; tick++)
            play_tick(self, &level, &d, tick);
        for (int i = 0; i < CROWD; i++)
            ends[in_reverse][i] = position_of(self->world, level.people[i]);
    }
    assert_memory_equal(ends[0], ends[1], sizeof *ends);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COURSE_TEST(it_rides_a_floor_that_turns),
        COURSE_TEST(it_keeps_to_a_thin_lift_at_any_speed),
        COURSE_TEST(a_door_pushes_it_to_a_wall_and_never_through),
        COURSE_TEST(a_press_leaves_it_on_its_own_side_of_the_floor),
        COURSE_TEST(a_lift_that_crushes_it_brings_it_down_again),
        COURSE_TEST(a_fast_ram_pushes_it_ahead),
        COURSE_TEST(it_slides_off_a_head),
        COURSE_TEST(a_huddle_at_a_spawn_point_parts),
        COURSE_TEST(random_walks_never_pass_through_or_end_inside),
        COURSE_TEST(the_order_in_which_a_level_is_made_changes_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
