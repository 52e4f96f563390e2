// Angles, rotations, placing and scaling.
#include "samples.h"

static void assert_quat_near(ovl_quat actual, ovl_quat expected, double tolerance)
{
    assert_vec_near(ovl_vec(actual.x, actual.y, actual.z), ovl_vec(expected.x, expected.y, expected.z),
                    tolerance);
    assert_near(actual.w, expected.w, tolerance);
}

static void each_angle_turns_the_stated_way(void **state)
{
    (void)state;
    assert_vec_near(ovl_rotate(ovl_quat_from_angles(0, 90, 0), ovl_vec(1, 0, 0)), ovl_vec(0, 1, 0), 1e-15);
    assert_vec_near(ovl_rotate(ovl_quat_from_angles(90, 0, 0), ovl_vec(1, 0, 0)), ovl_vec(0, 0, 1), 1e-15);
    assert_vec_near(ovl_rotate(ovl_quat_from_angles(0, 0, 90), ovl_vec(0, 0, 1)), ovl_vec(0, 1, 0), 1e-15);
}

static void angles_agree_with_the_c_library(void **state)
{
    (void)state;
    dice random = {1};
    for (int i = 0; i < 20000; i++) {
        ovl_vec3 angles = roll_vector(&random, 720);
        ovl_vec3 half = ovl_scale(angles, M_PI / 360);
        ovl_quat pitch = {0, -sin(half.x), 0, cos(half.x)};
        ovl_quat yaw = {0, 0, sin(half.y), cos(half.y)};
        ovl_quat roll = {-sin(half.z), 0, 0, cos(half.z)};
        assert_quat_near(ovl_quat_from_angles(angles.x, angles.y, angles.z),
                         ovl_compose(yaw, ovl_compose(pitch, roll)), 3e-15);
    }
}

static void quarter_turns_are_correctly_rounded(void **state)
{
    (void)state;
    for (int i = 0; i < 9 * 9 * 9; i++) {
        int quarters[] = {i % 9 - 4, i / 9 % 9 - 4, i / 81 - 4};
        ovl_quat q = ovl_quat_from_angles(90 * quarters[0], 90 * quarters[1], 90 * quarters[2]);
        const double parts[] = {fabs(q.x), fabs(q.y), fabs(q.z), fabs(q.w)};
        for (int j = 0; j < 4; j++) {
            assert_true(parts[j] == 0 || parts[j] == 0.5 || parts[j] == M_SQRT1_2 || parts[j] == 1);
        }

        // The reach of a box is then its own half extents, in some order.
        ovl_volume box = placed(ovl_box(3, 5, 7), 0, 0, 0);
        box.rotation = q;
        ovl_vec3 reach = ovl_reach(&box);
        assert_near(reach.x * reach.y * reach.z, 105, 0);
    }
    assert_true(ovl_is_unrotated(ovl_quat_from_angles(360, -720, 1080)));
}

static void children_of_quarter_turns_land_on_whole_numbers(void **state)
{
    (void)state;
    ovl_transform step = {{100, 20, 3}, {0, 0, 0, 1}, {1, 1, 1}};
    ovl_transform frame = ovl_identity();
    dice random = {3};
    for (int depth = 0; depth < 1000; depth++) {
        double angles[3] = {0, 0, 0};
        angles[roll_below(&random, 3)] = 90;
        step.rotation = ovl_quat_from_angles(angles[0], angles[1], angles[2]);
        ovl_transform child = ovl_place(&frame, &step);
        ovl_vec3 at = child.position;
        assert_vec_near(at, ovl_vec(round(at.x), round(at.y), round(at.z)), 0);
        assert_vec_near(ovl_localise(&frame, &child).position, step.position, 0);
        frame = depth % 4 == 3 ? ovl_identity() : child;
    }
}

static void huge_angles_are_reduced_exactly(void **state)
{
    (void)state;
    assert_quat_near(ovl_quat_from_angles(0, 720e12 + 30, 0), ovl_quat_from_angles(0, 30, 0), 0);
    assert_quat_near(ovl_quat_from_angles(-720 * 0x1p1000, 0, 0), (ovl_quat){0, 0, 0, 1}, 0);
}

static void angles_that_are_not_finite_give_no_rotation(void **state)
{
    (void)state;
    assert_true(isnan(ovl_quat_from_angles(INFINITY, 0, 0).w));
    assert_true(isnan(ovl_quat_from_angles(0, 0, NAN).w));
}

static void any_magnitude_normalises(void **state)
{
    (void)state;
    const double magnitudes[] = {5e-324, 1e-200, 1, 2, 1e200, 1.7e308};
    for (size_t i = 0; i < sizeof magnitudes / sizeof *magnitudes; i++) {
        ovl_quat q = ovl_normalise((ovl_quat){0, 0, -magnitudes[i], magnitudes[i]});
        assert_quat_near(q, (ovl_quat){0, 0, -M_SQRT1_2, M_SQRT1_2}, 0);
    }
}

static void normalising_twice_changes_nothing(void **state)
{
    (void)state;
    dice random = {2};
    for (int i = 0; i < 20000; i++) {
        ovl_vec3 v = roll_vector(&random, 9);
        ovl_quat once = ovl_normalise((ovl_quat){v.x, v.y, v.z, roll_between(&random, 0.1, 9)});
        assert_quat_near(ovl_normalise(once), once, 0);
    }
}

static void placing_scales_then_rotates_then_translates(void **state)
{
    (void)state;
    ovl_transform frame = {{10, 20, 30}, ovl_quat_from_angles(0, 90, 0), {2, 3, -4}};
    ovl_transform local = {{1, 1, 1}, ovl_quat_from_angles(30, 0, 0), {5, 6, 7}};
    ovl_transform world = ovl_place(&frame, &local);
    assert_vec_near(world.position, ovl_vec(7, 22, 26), 1e-14);
    assert_quat_near(world.rotation, ovl_quat_from_angles(-30, 90, 0), 1e-15); // up is down in the mirror
    assert_vec_near(world.scale, ovl_vec(10, 18, -28), 0);

    ovl_transform back = ovl_localise(&frame, &world);
    assert_vec_near(back.position, local.position, 1e-14);
    assert_quat_near(back.rotation, local.rotation, 1e-15);
    assert_vec_near(back.scale, local.scale, 0);
}

static void dividing_by_a_zero_scale_gives_zero(void **state)
{
    (void)state;
    ovl_transform frame = {{1, 1, 1}, {0, 0, 0, 1}, {0, 2, 0}};
    ovl_transform world = {{5, 5, 1}, {0, 0, 0, 1}, {3, 3, 0}};
    ovl_transform local = ovl_localise(&frame, &world);
    assert_vec_near(local.position, ovl_vec(0, 2, 0), 0);
    assert_vec_near(local.scale, ovl_vec(0, 1.5, 0), 0);
}

static ovl_vec3 size_under(ovl_shape shape, double x, double y, double z)
{
    return ovl_scaled_size(&shape, ovl_vec(x, y, z));
}

static void each_kind_scales_by_its_own_rule(void **state)
{
    (void)state;
    assert_vec_near(size_under(ovl_box(1, 2, 3), -2, 3, 0), ovl_vec(2, 6, 0), 0);
    assert_vec_near(size_under(ovl_sphere(10), 3, -2, 4), ovl_vec(20, 20, 20), 0);
    assert_vec_near(size_under(ovl_capsule(10, 50), 2, -3, -4), ovl_vec(30, 30, 200), 0);
    assert_vec_near(size_under(ovl_capsule(10, 50), 9, 1, 1), ovl_vec(50, 50, 50), 0);
    assert_vec_near(size_under((ovl_shape){OVL_SHAPE_NONE, {1, 2, 3}}, 1, 1, 1), STILL, 0);
    ovl_vec3 flat = size_under((ovl_shape){OVL_SHAPE_GEOMETRY, {0, 0, 0}}, -2, 3, -0.0);
    assert_true(flat.x == -2 && flat.y == 3 && flat.z == 0 && !signbit(flat.z));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_angle_turns_the_stated_way),
        cmocka_unit_test(angles_agree_with_the_c_library),
        cmocka_unit_test(quarter_turns_are_correctly_rounded),
        cmocka_unit_test(children_of_quarter_turns_land_on_whole_numbers),
        cmocka_unit_test(huge_angles_are_reduced_exactly),
        cmocka_unit_test(angles_that_are_not_finite_give_no_rotation),
        cmocka_unit_test(any_magnitude_normalises),
        cmocka_unit_test(normalising_twice_changes_nothing),
        cmocka_unit_test(placing_scales_then_rotates_then_translates),
        cmocka_unit_test(dividing_by_a_zero_scale_gives_zero),
        cmocka_unit_test(each_kind_scales_by_its_own_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
