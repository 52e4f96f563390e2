// Casts with answers worked out on paper.
#include "samples.h"

#include <fenv.h>

static ovl_contact hit(ovl_volume mover, ovl_vec3 travel, ovl_volume target)
{
    ovl_contact contact;
    assert_true(first_contact(&mover, travel, &target, &contact));
    return contact;
}

static bool misses(ovl_volume mover, ovl_vec3 travel, ovl_volume target)
{
    ovl_contact contact;
    return !first_contact(&mover, travel, &target, &contact);
}

// Each reaches 10 along X.
static ovl_volume sample(int kind, double x, double y)
{
    const ovl_shape shapes[] = {ovl_box(10, 10, 30), ovl_sphere(10), ovl_capsule(10, 30)};
    return placed(shapes[kind], x, y, 0);
}

// Ties go by creation order, so equal times must have equal bits.
static void head_on_contacts_are_exact_in_every_pairing(void **state)
{
    (void)state;
    for (int i = 0; i < 9; i++) {
        ovl_contact contact = hit(sample(i / 3, 0, 0), ovl_vec(300, 0, 0), sample(i % 3, 120, 0));
        assert_false(contact.penetrating);
        assert_near(contact.time, 1.0 / 3, 0);
        assert_vec_near(contact.location, ovl_vec(100, 0, 0), 0);
        assert_vec_near(contact.normal, ovl_vec(-1, 0, 0), 0);
        assert_vec_near(contact.point, ovl_vec(110, 0, 0), 0);
    }
}

static void a_touch_at_the_very_end_counts(void **state)
{
    (void)state;
    for (int i = 0; i < 9; i++) {
        assert_near(hit(sample(i / 3, 0, 0), ovl_vec(49, 0, 0), sample(i % 3, 69, 0)).time, 1, 0);
        assert_true(misses(sample(i / 3, 0, 0), ovl_vec(49 - 1e-7, 0, 0), sample(i % 3, 69, 0)));
    }
}

static void a_graze_counts_and_does_not_oppose_the_move(void **state)
{
    (void)state;
    for (int i = 0; i < 9; i++) {
        ovl_contact contact = hit(sample(i / 3, 0, 20), ovl_vec(300, 0, 0), sample(i % 3, 100, 0));
        assert_vec_near(contact.normal, ovl_vec(0, 1, 0), 1e-15);
        assert_true(misses(sample(i / 3, 0, 20 + 1e-9), ovl_vec(300, 0, 0), sample(i % 3, 100, 0)));
    }
}

static void moving_away_or_not_at_all_misses(void **state)
{
    (void)state;
    for (int i = 0; i < 9; i++) {
        assert_true(misses(sample(i / 3, 0, 0), ovl_vec(-300, 0, 0), sample(i % 3, 20.001, 0)));
        assert_true(misses(sample(i / 3, 0, 0), STILL, sample(i % 3, 20.001, 0)));
    }
}

static void a_sphere_meets_edges_and_corners(void **state)
{
    (void)state;
    ovl_volume box = placed(ovl_box(1, 1, 1), 0, 0, 0);
    ovl_contact edge = hit(placed(ovl_sphere(5), 15, 4, 0), ovl_vec(-20, 0, 0), box);
    assert_near(edge.time, 0.5, 0);
    assert_vec_near(edge.normal, ovl_vec(0.8, 0.6, 0), 1e-15);
    assert_vec_near(edge.point, ovl_vec(1, 1, 0), 0);

    ovl_contact corner = hit(placed(ovl_sphere(7), 17, 3, 4), ovl_vec(-40, 0, 0), box);
    assert_near(corner.time, 0.25, 0);
    assert_vec_near(corner.normal, ovl_vec(6.0 / 7, 2.0 / 7, 3.0 / 7), 1e-15);
    assert_vec_near(corner.point, ovl_vec(1, 1, 1), 0);
    assert_true(misses(placed(ovl_sphere(7), 17, 6, 6), ovl_vec(-40, 0, 0), box));
}

static void crossed_edges_meet_at_their_crossing(void **state)
{
    (void)state;
    ovl_volume lower = turned(placed(ovl_box(10, 1, 1), 0, 0, 0), 0, 0, 45);
    ovl_volume upper = turned(placed(ovl_box(1, 10, 1), 3, 4, 10), 45, 0, 0);
    ovl_contact contact = hit(upper, ovl_vec(0, 0, -10), lower);
    assert_near(contact.location.z, 2 * M_SQRT2, 1e-14);
    assert_vec_near(contact.normal, ovl_vec(0, 0, 1), 1e-15);
    assert_vec_near(contact.point, ovl_vec(3, 0, M_SQRT2), 1e-9);
}

static void at_a_corner_the_normal_is_least_against_the_move(void **state)
{
    (void)state;
    ovl_volume box = placed(ovl_box(1, 1, 1), 0, 0, 0);
    assert_vec_near(hit(shifted(box, ovl_vec(3, 5, 0)), ovl_vec(-2, -6, 0), box).normal, ovl_vec(1, 0, 0), 0);
    assert_vec_near(hit(shifted(box, ovl_vec(5, 3, 0)), ovl_vec(-6, -2, 0), box).normal, ovl_vec(0, 1, 0), 0);
}

static void penetration_gives_the_shortest_way_out(void **state)
{
    (void)state;
    ovl_volume floor = placed(ovl_box(1000, 1000, 500), 0, 0, -500);
    for (int kind = 0; kind < 3; kind++) {
        ovl_volume sunk = shifted(sample(kind, 300, 200), ovl_vec(0, 0, -100));
        ovl_contact contact = hit(sunk, ovl_vec(5, 0, -5), floor);
        assert_true(contact.penetrating);
        assert_near(contact.time, 0, 0);
        assert_vec_near(contact.normal, ovl_vec(0, 0, 1), 0);
        assert_vec_near(hit(floor, STILL, sunk).normal, ovl_vec(0, 0, -1), 0);
    }
}

static void a_shared_centre_lets_the_mover_leave(void **state)
{
    (void)state;
    ovl_vec3 travel = {3, -4, 12};
    assert_vec_near(hit(sample(1, 0, 0), travel, sample(1, 0, 0)).normal, ovl_scale(travel, 1.0 / 13), 1e-15);
    assert_vec_near(hit(sample(1, 0, 0), travel, sample(2, 0, 0)).normal, ovl_vec(0.6, -0.8, 0), 1e-15);
    assert_vec_near(hit(sample(2, 0, 0), travel, sample(2, 0, 0)).normal, ovl_vec(0.6, -0.8, 0), 1e-15);
    assert_near(hit(sample(2, 0, 0), ovl_vec(0, 0, 5), sample(2, 0, 0)).normal.z, 0, 0);
    for (int kind = 0; kind < 3; kind++) {
        assert_vec_near(hit(sample(kind, 0, 0), travel, sample(0, 0, 0)).normal, ovl_vec(0, -1, 0), 0);
        assert_near(ovl_length(hit(sample(kind, 0, 0), STILL, sample(kind, 0, 0)).normal), 1, 0);
    }
}

static void a_sheet_with_no_thickness_faces_what_hits_it(void **state)
{
    (void)state;
    ovl_volume sheet = turned(placed(ovl_box(0, 50, 50), 0, 0, 0), 0, 30, 0);
    const ovl_shape shapes[] = {ovl_sphere(0), ovl_box(0, 0, 0), ovl_capsule(0, 5), ovl_sphere(1e-13)};
    for (int i = 0; i < 8; i++) {
        double side = i % 2 ? 1 : -1;
        ovl_contact contact = hit(placed(shapes[i / 2], 70 * side, 1, 2), ovl_vec(-170 * side, 0, 0), sheet);
        assert_vec_near(contact.normal, ovl_vec(side * sqrt(0.75), side * 0.5, 0), 1e-14);
    }
}

static void a_ray_from_afar_tells_a_small_hit_from_a_miss(void **state)
{
    (void)state;
    // The line passes through the origin, at a time that no double holds.
    ovl_volume ray = placed(ovl_sphere(0), -3e14, -4e14, 0);
    ovl_vec3 travel = {9e14, 12e14, 0};
    ovl_volume ball = placed(ovl_sphere(0.005), 0.004 * 0.6, -0.003 * 0.6, 0);
    ovl_contact contact = hit(ray, travel, ball);
    assert_near(contact.time, 1.0 / 3, 1e-16);
    assert_vec_near(contact.point, ovl_vec(-0.0024, -0.0032, 0), 1e-10);
    assert_vec_near(contact.normal, ovl_vec(-0.96, -0.28, 0), 1e-7);

    assert_false(misses(ray, travel, placed(ovl_sphere(0.005 + 1e-9), 0.004, -0.003, 0)));
    assert_true(misses(ray, travel, placed(ovl_sphere(0.005 - 1e-9), 0.004, -0.003, 0)));
}

static void a_move_too_short_to_square_raises_nothing(void **state)
{
    (void)state;
    ovl_volume ball = placed(ovl_sphere(1), 3, 0, 0);
    ovl_volume post = placed(ovl_capsule(1, 2), 0, 0, 0);
    ovl_contact contact;
    feclearexcept(FE_ALL_EXCEPT);
    assert_false(first_contact(&ball, ovl_vec(1e-300, 0, 0), &post, &contact));
    assert_false(fetestexcept(FE_INVALID | FE_DIVBYZERO));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_move_too_short_to_square_raises_nothing),
        cmocka_unit_test(head_on_contacts_are_exact_in_every_pairing),
        cmocka_unit_test(a_touch_at_the_very_end_counts),
        cmocka_unit_test(a_graze_counts_and_does_not_oppose_the_move),
        cmocka_unit_test(moving_away_or_not_at_all_misses),
        cmocka_unit_test(a_sphere_meets_edges_and_corners),
        cmocka_unit_test(crossed_edges_meet_at_their_crossing),
        cmocka_unit_test(at_a_corner_the_normal_is_least_against_the_move),
        cmocka_unit_test(penetration_gives_the_shortest_way_out),
        cmocka_unit_test(a_shared_centre_lets_the_mover_leave),
        cmocka_unit_test(a_sheet_with_no_thickness_faces_what_hits_it),
        cmocka_unit_test(a_ray_from_afar_tells_a_small_hit_from_a_miss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
