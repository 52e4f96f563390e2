// Seeded pairs of convex shapes of every kind, against the slow answers. An argument multiplies their number.
#include "solids.h"

#include <fenv.h>
#include <stdlib.h>

#define CLOSE 1e-7

static int rounds = 1;

typedef void pair_check(dice *random, const ovl_volume *mover, const ovl_volume *target);

static void check_pairs(uint64_t seed, int count, pair_check *check)
{
    dice random = {seed};
    for (int i = 0; i < count * rounds; i++) {
        ovl_volume mover = roll_convex(&random);
        ovl_volume target = roll_convex(&random);
        feclearexcept(FE_ALL_EXCEPT);
        check(&random, &mover, &target);
        assert_false(fetestexcept(FE_INVALID | FE_DIVBYZERO));
        ovl_release_geometry(mover.geometry);
        ovl_release_geometry(target.geometry);
    }
}

static void assert_contains(const ovl_volume *volume, ovl_vec3 point)
{
    ovl_volume dot = placed(ovl_sphere(0), point.x, point.y, point.z);
    assert_true(slow_gap(&dot, STILL, volume) <= CLOSE);
}

// It is aimed near the target, so that most meet.
static ovl_vec3 roll_travel(dice *random, const ovl_volume *mover, const ovl_volume *target)
{
    ovl_vec3 travel = ovl_add(ovl_sub(target->position, mover->position), roll_vector(random, 2));
    return roll_below(random, 4) ? ovl_scale(travel, 2) : roll_vector(random, 8);
}

static void check_gap(dice *random, const ovl_volume *mover, const ovl_volume *target)
{
    (void)random;
    ovl_gap gap;
    assert_true(ovl_find_gap(mover, target, INFINITY, &gap));
    assert_near(gap.distance, slow_gap(mover, STILL, target), CLOSE);
    assert_near(ovl_length(gap.normal), 1, 1e-14);
    assert_near(slow_separation(mover, target, gap.normal), gap.distance, CLOSE);
    assert_int_equal(ovl_intersect(mover, target), gap.distance <= 0);
    assert_contains(target, gap.point);
    assert_contains(mover, ovl_advance(gap.point, gap.normal, ovl_max(gap.distance, 0)));

    ovl_gap again;
    assert_true(ovl_find_gap(mover, target, gap.distance, &again));
    assert_false(ovl_find_gap(mover, target, gap.distance - CLOSE, &again));
}

static void gaps_are_distances_or_depths(void **state)
{
    (void)state;
    check_pairs(1, 6000, check_gap);
}

static void check_cast(dice *random, const ovl_volume *mover, const ovl_volume *target)
{
    ovl_vec3 travel = roll_travel(random, mover, target);
    ovl_contact contact;
    if (!first_contact(mover, travel, target, &contact)) {
        assert_true(slow_gap(mover, travel, target) > 0);
        return;
    }
    assert_int_equal(contact.penetrating, ovl_intersect(mover, target));
    ovl_volume arrived = shifted(*mover, ovl_scale(travel, contact.time));
    double gap = slow_gap(&arrived, STILL, target);
    assert_near(gap, contact.penetrating ? ovl_min(gap, 0) : 0, CLOSE);
    assert_near(slow_separation(&arrived, target, contact.normal), gap, CLOSE);
    assert_contains(target, contact.point);
    assert_contains(&arrived, contact.point);
    if (!contact.penetrating && contact.time > 1e-5) {
        assert_true(slow_gap(mover, ovl_scale(travel, contact.time - 1e-5), target) > -1e-13);
    }
}

static void casts_find_the_first_contact(void **state)
{
    (void)state;
    check_pairs(2, 5000, check_cast);
}

static void check_blocking(dice *random, const ovl_volume *mover, const ovl_volume *target)
{
    ovl_vec3 travel = roll_travel(random, mover, target);
    if (ovl_is_zero(travel) || mover->kind == OVL_SHAPE_GEOMETRY || !has_inside(mover)) {
        return;
    }

    // Moves it aside until the outlines overlap by about the allowance.
    double allowance = OVL_GRAZE * ovl_smallest(mover->size);
    ovl_vec3 aside = ovl_direction(ovl_cross(travel, roll_direction(random)));
    ovl_volume moved = shifted(*mover, ovl_scale(aside, 30));
    double wanted = allowance * roll_between(random, 0, 2);
    for (int i = 0; i < 12; i++) {
        moved = shifted(moved, ovl_scale(aside, slow_outline_overlap(&moved, travel, target) - wanted));
    }
    double overlap = slow_outline_overlap(&moved, travel, target);
    ovl_contact contact;
    if (fabs(overlap - allowance) > 1e-9 && first_contact(&moved, travel, target, &contact)) {
        ovl_meeting meeting;
        assert_int_equal(ovl_meet(&(ovl_path){&moved, travel, 1, true, false}, target, &meeting),
                         overlap > allowance && ovl_heads_into(travel, contact.normal));
    }
}

static void a_graze_does_not_block_but_more_does(void **state)
{
    (void)state;
    check_pairs(3, 15000, check_blocking);
}

static bool blocks(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target, ovl_meeting *meeting)
{
    return ovl_meet(&(ovl_path){mover, travel, 1, true, false}, target, meeting) &&
           ovl_heads_into(travel, meeting->contact.normal);
}

static void check_slide(dice *random, const ovl_volume *start, const ovl_volume *target)
{
    ovl_volume mover = shifted(*start, ovl_vec(30, 0, 0));
    ovl_vec3 travel = roll_travel(random, &mover, target);
    ovl_meeting stop, next;
    if (!blocks(&mover, travel, target, &stop)) {
        return;
    }
    mover.position = stop.contact.location;
    ovl_vec3 along = ovl_cross(stop.contact.normal, roll_direction(random));
    assert_false(blocks(&mover, along, target, &next));
    assert_false(blocks(&mover, ovl_add(along, stop.contact.normal), target, &next));
    if (slow_gap(&mover, travel, target) < -1e-3 && stop.edge_blur == 0) {
        assert_true(blocks(&mover, travel, target, &next));
        assert_near(next.contact.time, 0, 1e-8);
    }
}

static void any_shape_can_slide_on_what_stopped_it_but_not_press_on(void **state)
{
    (void)state;
    check_pairs(4, 20000, check_slide);
}

// The hull's points are set off from its origin, which keeps it from being tested as a box.
static void check_as_hull(dice *random, const ovl_volume *other, const ovl_volume *unused)
{
    (void)unused;
    ovl_volume box = roll_volume(random);
    if (box.kind != OVL_SHAPE_BOX || !has_inside(&box) || other->kind == OVL_SHAPE_GEOMETRY) {
        return;
    }
    ovl_vec3 points[8];
    for (int i = 0; i < 8; i++) {
        points[i] = ovl_grow(ovl_mul(ovl_vec(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1), box.size), 1);
    }
    ovl_volume hull = volume_of(make_hull(points, 8));
    hull.rotation = box.rotation;
    hull.position = ovl_sub(box.position, ovl_rotate(box.rotation, ovl_vec(1, 1, 1)));

    ovl_vec3 travel = roll_travel(random, other, &box);
    ovl_meeting expected, actual;
    bool blocked = blocks(other, travel, &box, &expected);
    if (ovl_is_unrotated(box.rotation) || fabs(slow_gap(other, travel, &box)) > CLOSE) {
        assert_int_equal(blocks(other, travel, &hull, &actual), blocked);
        if (blocked) {
            assert_near(actual.contact.time, expected.contact.time, 1e-6);
            assert_near(ovl_dot(actual.contact.normal, travel), ovl_dot(expected.contact.normal, travel),
                        1e-4);
        }
    }
    ovl_release_geometry(hull.geometry);
}

static void a_box_given_as_points_blocks_as_the_box_does(void **state)
{
    (void)state;
    check_pairs(5, 40000, check_as_hull);
}

static ovl_volume resized(ovl_volume volume, double factor)
{
    volume.position = ovl_scale(volume.position, factor);
    volume.size = ovl_scale(volume.size, factor);
    return volume;
}

static void check_sizes(dice *random, const ovl_volume *mover, const ovl_volume *target)
{
    double factor = ldexp(1, (int)roll_below(random, 180) - 90);
    ovl_volume a = resized(*mover, factor);
    ovl_volume b = resized(*target, factor);
    ovl_gap plain, scaled;
    assert_true(ovl_find_gap(mover, target, INFINITY, &plain));
    assert_true(ovl_find_gap(&a, &b, INFINITY, &scaled));
    assert_near(scaled.distance / factor, plain.distance, 1e-10);

    ovl_vec3 travel = roll_travel(random, mover, target);
    ovl_contact expected = {0}, actual = {0};
    assert_int_equal(first_contact(&a, ovl_scale(travel, factor), &b, &actual),
                     first_contact(mover, travel, target, &expected));
    assert_near(actual.time, expected.time, 1e-6);
}

static void the_unit_of_length_does_not_matter(void **state)
{
    (void)state;
    check_pairs(6, 10000, check_sizes);
}

// Far out, a cast point is given a wider berth than the test of overlap allows.
static void check_far_point(dice *random, const ovl_volume *near, const ovl_volume *unused)
{
    (void)unused;
    ovl_volume target = shifted(*near, ovl_vec(1e10, 0, 0));
    ovl_volume dot = ovl_point_volume(
        ovl_add(target.position, ovl_advance(roll_vector(random, 1), roll_vector(random, 2), 1e-6)));
    ovl_contact contact;
    bool penetrating = first_contact(&dot, roll_direction(random), &target, &contact) && contact.penetrating;
    assert_int_equal(penetrating, ovl_intersect(&dot, &target));
}

static void a_far_point_is_penetrating_exactly_when_it_intersects(void **state)
{
    (void)state;
    check_pairs(8, 30000, check_far_point);
}

static void check_extent(dice *random, const ovl_volume *volume, const ovl_volume *unused)
{
    (void)random;
    (void)unused;
    ovl_extent extent = ovl_extent_of(volume);
    ovl_volume dot = shifted(placed(ovl_sphere(0), 0, 0, 0), ovl_add(volume->position, extent.centre));
    const ovl_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 6; i++) {
        double reach = -slow_separation(&dot, volume, ovl_scale(axes[i / 2], i % 2 ? -1 : 1));
        assert_true(reach <= ovl_dot(extent.reach, axes[i / 2]) + 1e-13);
    }
}

static void extents_hold_their_shapes(void **state)
{
    (void)state;
    check_pairs(7, 3000, check_extent);
}

int main(int argc, char **argv)
{
    rounds = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_are_distances_or_depths),
        cmocka_unit_test(casts_find_the_first_contact),
        cmocka_unit_test(a_graze_does_not_block_but_more_does),
        cmocka_unit_test(any_shape_can_slide_on_what_stopped_it_but_not_press_on),
        cmocka_unit_test(a_box_given_as_points_blocks_as_the_box_does),
        cmocka_unit_test(the_unit_of_length_does_not_matter),
        cmocka_unit_test(a_far_point_is_penetrating_exactly_when_it_intersects),
        cmocka_unit_test(extents_hold_their_shapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
