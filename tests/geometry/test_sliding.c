// With no pull-back, a shape that a sweep has stopped can slide on or leave, however the scene is turned.
#include "samples.h"

// The engine's rule for a blocker.
static bool blocks(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target, ovl_contact *contact)
{
    return ovl_cast(mover, travel, target, contact) &&
           ovl_dot(ovl_direction(travel), contact->normal) < -1e-6;
}

// Moves as far as the blockers allow, and returns the time reached.
static double sweep(ovl_volume *mover, ovl_vec3 by, const ovl_volume *targets, int count)
{
    ovl_vec3 travel = ovl_sub(ovl_add(mover->position, by), mover->position);
    double time = 1;
    for (int i = 0; i < count; i++) {
        ovl_contact contact;
        if (blocks(mover, travel, &targets[i], &contact)) {
            time = ovl_min(time, contact.time);
        }
    }
    mover->position = ovl_advance(mover->position, travel, time);
    return time;
}

static ovl_volume roll_mover(dice *random)
{
    double size = roll_between(random, 0.5, 40);
    const ovl_shape shapes[] = {ovl_box(size, 20, 30), ovl_sphere(size), ovl_capsule(size, 90),
                                ovl_sphere(0)};
    ovl_volume mover = placed(shapes[roll_below(random, 4)], 0, 0, 150);
    uint32_t pose = roll_below(random, 3);
    if (pose == 1) {
        mover = turned(mover, 90, roll_between(random, 0, 360), 0);
    } else if (pose == 2) {
        mover.rotation = roll_rotation(random);
    }
    return mover;
}

static void cross_a_tiled_floor(dice *random, ovl_quat tilt, ovl_vec3 origin)
{
    ovl_volume tiles[25];
    for (int i = 0; i < 25; i++) {
        int row = i / 5;
        ovl_volume tile = placed(ovl_box(100, 100, 10), 200 * (i % 5 - 2) + 13.5, 200 * (row - 2) + 7.5, -10);
        tiles[i] = shifted(swung(turned(tile, 0, 90 * i, 0), tilt), origin);
    }
    ovl_volume mover = shifted(swung(roll_mover(random), tilt), origin);
    ovl_vec3 up = ovl_rotate(tilt, ovl_vec(0, 0, 300));
    assert_true(sweep(&mover, ovl_negate(up), tiles, 25) < 0.6);

    ovl_vec3 here = STILL;
    for (int move = 0; move < 20; move++) {
        ovl_vec3 there = roll_vector(random, 380);
        there.z = 0;
        assert_near(sweep(&mover, ovl_rotate(tilt, ovl_sub(there, here)), tiles, 25), 1, 0);
        here = there;
    }
    assert_near(sweep(&mover, ovl_negate(up), tiles, 25), 0, 1e-8);
    assert_near(sweep(&mover, up, tiles, 25), 1, 0);
}

static void shapes_cross_the_seams_of_a_level_floor(void **state)
{
    (void)state;
    dice random = {1};
    for (int i = 0; i < 1000; i++) {
        cross_a_tiled_floor(&random, ovl_quat_from_angles(0, i % 2 ? 0 : i, 0), ovl_vec(0.1, 0.2, 0.3 * i));
    }
}

static void shapes_cross_the_seams_of_a_tilted_floor(void **state)
{
    (void)state;
    dice random = {2};
    for (int i = 0; i < 3000; i++) {
        ovl_vec3 origin = ovl_scale(roll_direction(&random), i % 2 ? 1e3 : 1e8);
        cross_a_tiled_floor(&random, roll_rotation(&random), origin);
    }
}

static void a_low_step_still_blocks(void **state)
{
    (void)state;
    const ovl_shape shapes[] = {ovl_box(40, 40, 40), ovl_sphere(40), ovl_capsule(20, 40)};
    ovl_volume step = placed(ovl_box(100, 100, 10), 200, 0, -10 + 1e-6);
    for (int i = 0; i < 3; i++) {
        ovl_volume mover = placed(shapes[i], 0, 0, 40);
        assert_true(sweep(&mover, ovl_vec(200, 0, 0), &step, 1) < 0.5);
    }
}

static void a_ball_runs_along_capsules_laid_end_to_end(void **state)
{
    (void)state;
    dice random = {3};
    for (int i = 0; i < 2000; i++) {
        ovl_quat tilt = roll_rotation(&random);
        ovl_vec3 origin = ovl_scale(roll_direction(&random), 1e6);
        ovl_volume rail[4];
        for (int j = 0; j < 4; j++) {
            rail[j] = shifted(swung(placed(ovl_capsule(2, 52), 0, 0, 100 * j), tilt), origin);
        }
        ovl_volume ball = shifted(swung(placed(ovl_sphere(3), 20, 1, 0), tilt), origin);
        assert_true(sweep(&ball, ovl_rotate(tilt, ovl_vec(-20, 0, 0)), rail, 4) < 1);
        assert_near(sweep(&ball, ovl_rotate(tilt, ovl_vec(0, 0, 300)), rail, 4), 1, 0);
    }
}

static void any_shape_can_slide_on_or_leave_what_stopped_it(void **state)
{
    (void)state;
    dice random = {4};
    for (int checked = 0; checked < 50000;) {
        ovl_volume target = roll_volume(&random);
        ovl_volume mover = shifted(roll_volume(&random), ovl_vec(20, 0, 0));
        ovl_vec3 travel = ovl_advance(ovl_vec(-40, 0, 0), roll_vector(&random, 4), 1);
        ovl_contact stop;
        if (!blocks(&mover, travel, &target, &stop)) {
            continue;
        }
        mover.position = stop.location;
        ovl_vec3 along = ovl_cross(stop.normal, roll_direction(&random));
        ovl_contact contact;
        assert_false(blocks(&mover, along, &target, &contact));
        assert_false(blocks(&mover, ovl_add(along, stop.normal), &target, &contact));
        assert_false(blocks(&mover, ovl_negate(travel), &target, &contact));

        // Pressing on gets no further into anything that has an inside.
        if (has_inside(&mover) || has_inside(&target)) {
            assert_true(blocks(&mover, travel, &target, &contact));
            assert_near(contact.time, 0, 1e-8);
        }
        checked++;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cross_the_seams_of_a_level_floor),
        cmocka_unit_test(shapes_cross_the_seams_of_a_tilted_floor),
        cmocka_unit_test(a_low_step_still_blocks),
        cmocka_unit_test(a_ball_runs_along_capsules_laid_end_to_end),
        cmocka_unit_test(any_shape_can_slide_on_or_leave_what_stopped_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
