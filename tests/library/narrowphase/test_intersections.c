// Intersection at its boundaries, with answers worked out on paper.
#include "samples.h"

static bool meet(ovl_volume a, ovl_volume b)
{
    bool answer = ovl_intersect(&a, &b);
    assert_int_equal(ovl_intersect(&b, &a), answer);
    return answer;
}

// They touch, here and far from the origin, and part when `b` moves a hair's breadth along `away`.
static void assert_just_touching(ovl_volume a, ovl_volume b, ovl_vec3 away)
{
    const ovl_vec3 far = {1e15, -1e15, 1e15};
    assert_true(meet(a, b));
    assert_false(meet(a, shifted(b, ovl_scale(away, 1e-11))));
    assert_true(meet(shifted(a, far), shifted(b, far)));
    assert_false(meet(shifted(a, far), shifted(shifted(b, far), ovl_scale(away, 0.125))));
}

static void touching_counts_in_every_pairing(void **state)
{
    (void)state;
    ovl_volume box = placed(ovl_box(1, 2, 3), 0, 0, 0);
    ovl_volume capsule = placed(ovl_capsule(2, 10), 0, 0, 0);
    ovl_vec3 x = {1, 0, 0};
    assert_just_touching(box, placed(ovl_box(4, 4, 4), 5, 6, 7), x);
    assert_just_touching(box, placed(ovl_sphere(7), 3, 5, 9), x);
    assert_just_touching(box, placed(ovl_capsule(5, 20), 4, 6, 11), x);
    assert_just_touching(placed(ovl_sphere(2), 0, 0, 0), placed(ovl_sphere(5), 2, 3, 6), x);
    assert_just_touching(capsule, placed(ovl_sphere(5), 2, 3, 14), x);
    assert_just_touching(capsule, placed(ovl_capsule(3, 30), 3, 4, 17), x);
}

static void touching_counts_after_quarter_turns(void **state)
{
    (void)state;
    ovl_volume plank = turned(placed(ovl_box(100, 5, 7), 0, 0, 0), 0, 90, 0);
    ovl_vec3 y = {0, 1, 0};
    assert_just_touching(plank, placed(ovl_box(1, 1, 1), 6, 101, 8), y);
    assert_just_touching(plank, turned(placed(ovl_box(1, 2, 3), 0, 103, 0), 0, 0, 90), y);
    assert_just_touching(plank, placed(ovl_sphere(5), 8, 104, 0), y);
    assert_just_touching(plank, turned(placed(ovl_capsule(2, 30), 0, 130, 0), 90, 90, 0), y);
}

// The nearest points are at no representable place, but the distance is a whole number.
static void touching_counts_whatever_the_yaw(void **state)
{
    (void)state;
    for (int yaw = 0; yaw < 360; yaw += 7) {
        ovl_volume slab = turned(placed(ovl_box(30, 20, 3), 0, 0, 0), 0, yaw, 0);
        ovl_volume log = turned(placed(ovl_capsule(2, 40), 1, 2, 5), 90, 11 * yaw + 30, 0);
        assert_just_touching(slab, turned(placed(ovl_box(9, 9, 2), 7, 1, 5), 0, 3 * yaw, 0),
                             ovl_vec(0, 0, 1));
        assert_just_touching(slab, log, ovl_vec(0, 0, 1));
        assert_just_touching(turned(placed(ovl_capsule(3, 50), 0, 0, 0), 90, 11 * yaw, 0), log,
                             ovl_vec(0, 0, 1));
    }
}

static void touching_counts_when_squares_are_rounded(void **state)
{
    (void)state;
    for (int i = 0; i < 1000; i++) {
        double k = 123456789012.0 + i;
        assert_true(meet(placed(ovl_sphere(3 * k), 0, 0, 0), placed(ovl_sphere(4 * k), 2 * k, 3 * k, 6 * k)));
    }
}

static void unrotated_boxes_follow_the_plain_formula(void **state)
{
    (void)state;
    dice random = {1};
    for (int i = 0; i < 10000; i++) {
        ovl_volume a = placed(ovl_box(roll_between(&random, 0, 9), 1, 1), 0.1 * i, 0, 0);
        ovl_volume b = placed(ovl_box(roll_between(&random, 0, 9), 1, 1), 0, 0, 0);
        b.position.x = nextafter(a.position.x + a.size.x + b.size.x, i % 2 ? 0 : INFINITY);
        b.rotation.w = -1;
        bool expected = fabs(b.position.x - a.position.x) <= a.size.x + b.size.x;
        ovl_contact contact;
        assert_int_equal(meet(a, b), expected);
        assert_int_equal(first_contact(&a, STILL, &b, &contact), expected);
    }
}

static void boxes_parted_only_by_crossed_edges_are_apart(void **state)
{
    (void)state;
    ovl_volume lower = turned(placed(ovl_box(10, 1, 1), 0, 0, 0), 0, 0, 45);
    ovl_volume upper = turned(placed(ovl_box(1, 10, 1), 0, 0, 2 * M_SQRT2), 45, 0, 0);
    assert_true(meet(lower, shifted(upper, ovl_vec(0, 0, -1e-12))));
    assert_false(meet(lower, shifted(upper, ovl_vec(0, 0, 1e-12))));
}

static void shapes_with_no_size_are_ordinary(void **state)
{
    (void)state;
    ovl_volume point = placed(ovl_sphere(0), 1, 0, 0);
    ovl_volume segment = turned(placed(ovl_capsule(0, 5), 0, 0, 0), 90, 0, 0);
    ovl_volume sheet = placed(ovl_box(5, 0, 5), 0, 0, 0);
    ovl_vec3 y = {0, 1, 0};
    assert_just_touching(point, point, y);
    assert_just_touching(point, turned(placed(ovl_box(0, 0, 0), 1, 0, 0), 10, 20, 30), y);
    assert_just_touching(segment, point, y);
    assert_just_touching(segment, placed(ovl_capsule(0, 5), 2, 0, 1), y);
    assert_just_touching(segment, shifted(segment, ovl_vec(10, 0, 0)), ovl_vec(1, 0, 0));
    assert_just_touching(sheet, segment, y);
    assert_just_touching(sheet, turned(sheet, 30, 0, 0), y);
    assert_false(meet(placed(ovl_sphere(0), 0, 0, 0), placed(ovl_sphere(0), 1e-200, 0, 0)));
}

static void a_vast_floor_costs_no_accuracy(void **state)
{
    (void)state;
    ovl_volume floor = turned(placed(ovl_box(1e15, 1e15, 1), 0, 0, -1), 0, 30, 0);
    const ovl_shape shapes[] = {ovl_box(1, 1, 1), ovl_sphere(1), ovl_capsule(0.5, 1)};
    for (int i = 0; i < 3; i++) {
        assert_just_touching(floor, placed(shapes[i], 40, 50, 1), ovl_vec(0, 0, 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(touching_counts_in_every_pairing),
        cmocka_unit_test(touching_counts_after_quarter_turns),
        cmocka_unit_test(touching_counts_whatever_the_yaw),
        cmocka_unit_test(touching_counts_when_squares_are_rounded),
        cmocka_unit_test(unrotated_boxes_follow_the_plain_formula),
        cmocka_unit_test(boxes_parted_only_by_crossed_edges_are_apart),
        cmocka_unit_test(shapes_with_no_size_are_ordinary),
        cmocka_unit_test(a_vast_floor_costs_no_accuracy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
