// With no pull-back, a shape that a sweep has stopped can slide on or leave, however the scene is turned.
#include "solids.h"

// Whether one of the targets blocks, given the others.
static bool blocks_among(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target,
                         const ovl_volume *all, int count, ovl_meeting *met)
{
    if (!ovl_meet(&(ovl_path){mover, travel, 1, true, false}, target, met)) {
        return false;
    }
    if (met->edge_blur > 0) {
        ovl_junction junction;
        ovl_begin_junction(&junction, travel, target, met);
        for (int i = 0; i < count; i++) {
            ovl_join(&junction, &all[i]);
        }
        met->contact.normal = ovl_junction_normal(&junction);
    }
    return ovl_heads_into(travel, met->contact.normal);
}

static bool blocks(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target, ovl_meeting *met)
{
    return blocks_among(mover, travel, target, target, 1, met);
}

// Moves as far as the blockers allow, and returns the time reached.
static double sweep(ovl_volume *mover, ovl_vec3 by, const ovl_volume *targets, int count)
{
    ovl_vec3 travel = ovl_sub(ovl_add(mover->position, by), mover->position);
    double time = 1;
    for (int i = 0; i < count; i++) {
        ovl_meeting met;
        if (blocks_among(mover, travel, &targets[i], targets, count, &met)) {
            time = ovl_min(time, met.contact.time);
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

static void a_step_blocks_once_it_is_more_than_a_graze(void **state)
{
    (void)state;
    const ovl_shape shapes[] = {ovl_box(40, 40, 40), ovl_sphere(40), ovl_capsule(20, 40)};
    for (int i = 0; i < 6; i++) {
        double height = OVL_GRAZE * shapes[i / 2].size.x * (i % 2 ? 1.001 : 0.999);
        ovl_volume step = placed(ovl_box(100, 100, 10), 200, 0, height - 10);
        ovl_volume mover = placed(shapes[i / 2], 0, 0, 40);
        assert_int_equal(sweep(&mover, ovl_vec(200, 0, 0), &step, 1) < 0.5, i % 2);
    }
}

// Boxes of all sizes down to none are dropped on the seam, at any slant, and then pressed on.
static void nothing_falls_between_tiles(void **state)
{
    (void)state;
    dice random = {5};
    for (int i = 0; i < 40000; i++) {
        ovl_quat tilt = i % 2 ? roll_rotation(&random) : (ovl_quat){0, 0, 0, 1};
        ovl_vec3 origin = ovl_scale(roll_direction(&random), ldexp(1, (int)roll_below(&random, 30)));
        double width = roll_between(&random, 10, 100);
        ovl_vec3 corners[8];
        for (int j = 0; j < 8; j++) {
            corners[j] = ovl_vec(j & 1 ? width : -width, j & 2 ? 50 : -50, j & 4 ? 0 : -10);
        }
        ovl_geometry *slab = i % 5 == 0 ? make_hull(corners, 8) : NULL;
        ovl_volume tiles[2];
        for (int j = 0; j < 2; j++) {
            ovl_volume tile = slab ? volume_of(slab) : placed(ovl_box(width, 50, 5), 0, 0, -5);
            tiles[j] = shifted(swung(shifted(tile, ovl_vec(j ? width : -width, 0, 0)), tilt), origin);
        }
        double size = i % 3 ? ldexp(1, -(int)roll_below(&random, 60)) : 0;
        ovl_vec3 from = ovl_vec(i % 7 < 2 ? roll_between(&random, -9, 9) : 0, 0, 8);
        ovl_shape shape = roll_below(&random, 2) ? ovl_box(size, size, size) : ovl_sphere(size);
        ovl_volume mover = shifted(swung(placed(shape, from.x, from.y, from.z), tilt), origin);
        assert_near(sweep(&mover, ovl_rotate(tilt, ovl_scale(from, -2)), tiles, 2), 0.5, size + 1e-6);
        assert_near(sweep(&mover, ovl_rotate(tilt, ovl_vec(0, 0, -8)), tiles, 2), 0, 1e-6);
        ovl_release_geometry(slab);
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
        ovl_meeting stop;
        if (!blocks(&mover, travel, &target, &stop)) {
            continue;
        }
        mover.position = stop.contact.location;
        ovl_vec3 along = ovl_cross(stop.contact.normal, roll_direction(&random));
        ovl_meeting next;
        assert_false(blocks(&mover, along, &target, &next));
        assert_false(blocks(&mover, ovl_add(along, stop.contact.normal), &target, &next));
        assert_false(blocks(&mover, ovl_negate(travel), &target, &next));

        // Pressing on gets no further into anything that has an inside. A point may leave an edge.
        if ((has_inside(&mover) || has_inside(&target)) && stop.edge_blur == 0) {
            assert_true(blocks(&mover, travel, &target, &next));
            assert_near(next.contact.time, 0, 1e-8);
        }
        checked++;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cross_the_seams_of_a_level_floor),
        cmocka_unit_test(shapes_cross_the_seams_of_a_tilted_floor),
        cmocka_unit_test(a_step_blocks_once_it_is_more_than_a_graze),
        cmocka_unit_test(nothing_falls_between_tiles),
        cmocka_unit_test(a_ball_runs_along_capsules_laid_end_to_end),
        cmocka_unit_test(any_shape_can_slide_on_or_leave_what_stopped_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
