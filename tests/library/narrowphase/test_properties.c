// Seeded pairs of shapes against the slow reference.
#include "reference.h"
#include "samples.h"

#include <stdlib.h>

// The shapes are a few units in size.
#define TOLERANCE 1e-7

// A number on the command line multiplies these, for a longer search.
static int rounds = 1;

typedef struct trial {
    ovl_volume mover, target;
    ovl_vec3 travel;
} trial;

static trial roll_trial(dice *random)
{
    trial t;
    t.mover = roll_volume(random);
    t.target = roll_volume(random);
    t.travel = roll_vector(random, 6);
    if (roll_below(random, 2) == 0) {
        // From further off, and aimed to pass near.
        t.mover.position = ovl_sub(t.mover.position, t.travel);
        t.travel =
            ovl_scale(ovl_sub(shifted(t.target, roll_vector(random, 2)).position, t.mover.position), 2);
    }
    return t;
}

static void print_volume(const char *name, const ovl_volume *v)
{
    print_error("%s {%d, {%.17g, %.17g, %.17g}, {%.17g, %.17g, %.17g, %.17g}, {%.17g, %.17g, %.17g}}\n", name,
                v->kind, v->position.x, v->position.y, v->position.z, v->rotation.x, v->rotation.y,
                v->rotation.z, v->rotation.w, v->size.x, v->size.y, v->size.z);
}

static void require(const trial *t, bool holds, const char *claim)
{
    if (!holds) {
        print_volume("mover", &t->mover);
        print_volume("target", &t->target);
        fail_msg("travel {%.17g, %.17g, %.17g}: expected that %s", t->travel.x, t->travel.y, t->travel.z,
                 claim);
    }
}

static bool cast(const trial *t, ovl_contact *contact)
{
    return first_contact(&t->mover, t->travel, &t->target, contact);
}

static void intersection_agrees_with_distance(void **state)
{
    (void)state;
    dice random = {1};
    int met = 0;
    int count = 60000 * rounds;
    for (int i = 0; i < count; i++) {
        trial t = roll_trial(&random);
        double gap = reference_gap(&t.mover, STILL, &t.target);
        bool found = ovl_intersect(&t.mover, &t.target);
        require(&t, found ? gap <= TOLERANCE : gap > 0, "the test agrees with the distance");
        met += found;
    }
    assert_in_range(met, count / 10, count / 2);
}

static void check_point(const trial *t, const ovl_contact *contact)
{
    ovl_volume point = shifted(placed(ovl_sphere(0), 0, 0, 0), contact->point);
    ovl_volume arrived = shifted(t->mover, ovl_scale(t->travel, contact->time));
    require(t, ovl_length(ovl_sub(arrived.position, contact->location)) == 0, "the location is on the path");
    require(t, reference_gap(&point, STILL, &t->target) <= TOLERANCE, "the point is in the target");
    require(t, reference_gap(&point, STILL, &arrived) <= TOLERANCE, "the point is in the mover");
}

static void check_contact(const trial *t, const ovl_contact *contact)
{
    require(t, contact->time >= 0 && contact->time <= 1, "the time is within the move");
    require(t, fabs(ovl_length(contact->normal) - 1) < 1e-14, "the normal is a unit vector");
    check_point(t, contact);
    if (contact->penetrating) {
        require(t, contact->time == 0, "penetration is at the start");
        return;
    }
    ovl_volume arrived = shifted(t->mover, ovl_scale(t->travel, contact->time));
    require(t, fabs(reference_depth(&arrived, &t->target, contact->normal)) <= TOLERANCE,
            "the normal's plane separates the shapes");
}

static void casts_agree_with_swept_distance(void **state)
{
    (void)state;
    dice random = {2};
    int entered = 0;
    int count = 40000 * rounds;
    for (int i = 0; i < count; i++) {
        trial t = roll_trial(&random);
        ovl_contact contact;
        bool met = cast(&t, &contact);
        require(&t, (met && contact.penetrating) == ovl_intersect(&t.mover, &t.target),
                "penetrating means intersecting");
        if (met) {
            check_contact(&t, &contact);
            entered += !contact.penetrating;
        } else {
            require(&t, reference_gap(&t.mover, t.travel, &t.target) > 0, "a miss stays clear");
        }
    }
    assert_in_range(entered, count / 5, count);
}

// A graze has no sharp time, so the time must lie between coming near and being plainly inside.
static void times_agree_with_bisection(void **state)
{
    (void)state;
    dice random = {3};
    for (int checked = 0; checked < 3000 * rounds;) {
        trial t = roll_trial(&random);
        ovl_contact contact;
        if (!cast(&t, &contact) || contact.penetrating) {
            continue;
        }
        double near = reference_time(&t.mover, t.travel, &t.target, TOLERANCE);
        double closing = -ovl_dot(contact.normal, t.travel);
        require(&t, contact.time >= near - 1e-10, "contact is no earlier than coming near");
        require(&t, (contact.time - near) * closing <= 2 * TOLERANCE, "contact follows at once");
        ovl_vec3 before = ovl_scale(t.travel, ovl_max(contact.time - 1e-5, 0));
        require(&t, reference_gap(&t.mover, before, &t.target) > -TOLERANCE, "they were not inside before");
        checked++;
    }
}

static void no_way_out_is_shorter_than_the_normal(void **state)
{
    (void)state;
    dice random = {4};
    for (int checked = 0; checked < 5000 * rounds;) {
        trial t = roll_trial(&random);
        ovl_contact contact;
        if (!cast(&t, &contact) || !contact.penetrating) {
            continue;
        }
        double depth = reference_depth(&t.mover, &t.target, contact.normal);
        for (int i = 0; i < 200; i++) {
            // From anywhere at all, down to a small step from the normal.
            ovl_vec3 rival =
                ovl_direction(ovl_advance(contact.normal, roll_direction(&random), ldexp(8, -i / 10)));
            require(&t,
                    ovl_length(rival) == 0 ||
                        reference_depth(&t.mover, &t.target, rival) >= depth - TOLERANCE,
                    "the normal is the shortest way out");
        }
        checked++;
    }
}

// Stepping across the boundary that a cast found tests intersection where it is hardest.
static void intersection_changes_at_the_contact(void **state)
{
    (void)state;
    dice random = {5};
    for (int checked = 0; checked < 100000 * rounds;) {
        trial t = roll_trial(&random);
        ovl_contact contact;
        if (!cast(&t, &contact) || contact.penetrating) {
            continue;
        }
        ovl_volume arrived = shifted(t.mover, ovl_scale(t.travel, contact.time));
        ovl_volume outside = shifted(arrived, ovl_scale(contact.normal, TOLERANCE));
        require(&t, !ovl_intersect(&outside, &t.target), "a step along the normal clears the target");

        // The same bounds that the broadphase culls with.
        ovl_vec3 reach = ovl_add(ovl_reach(&arrived), ovl_reach(&t.target));
        ovl_vec3 beyond = ovl_sub(ovl_abs(ovl_sub(arrived.position, t.target.position)), reach);
        require(&t, ovl_largest(beyond) <= 1e-9, "contact is within the bounds");

        ovl_vec3 inwards = ovl_sub(t.target.position, arrived.position);
        ovl_volume inside = shifted(arrived, ovl_scale(inwards, TOLERANCE));
        bool solid = has_inside(&t.mover) || has_inside(&t.target);
        require(&t, !solid || ovl_intersect(&inside, &t.target),
                "a step towards the centre meets the target");
        checked++;
    }
}

static void require_same_contact(const trial *t, const trial *changed, double scale)
{
    ovl_contact expected;
    ovl_contact actual;
    bool met = cast(t, &expected);
    require(t, cast(changed, &actual) == met, "the answer is the same");
    if (met) {
        require(t, actual.time == expected.time && actual.penetrating == expected.penetrating,
                "the time is the same");
        ovl_volume arrived = shifted(t->mover, ovl_scale(t->travel, expected.time));
        double excess = reference_depth(&arrived, &t->target, actual.normal) -
                        reference_depth(&arrived, &t->target, expected.normal);
        require(t, fabs(excess) <= 1e-6 * scale, "the normal is as good");
    }
}

static void distance_from_the_origin_changes_nothing(void **state)
{
    (void)state;
    dice random = {6};
    const ovl_vec3 far = {1e15, -1e15, 1e12};
    for (int i = 0; i < 100000 * rounds; i++) {
        trial moved = roll_trial(&random);
        moved.mover = shifted(moved.mover, far);
        moved.target = shifted(moved.target, far);
        trial t = {shifted(moved.mover, ovl_negate(far)), shifted(moved.target, ovl_negate(far)),
                   moved.travel};

        // For a point, shapes grow by the rounding of their coordinates.
        if (ovl_largest(t.mover.size) > 1e-3) {
            require_same_contact(&t, &moved, 1);
        }
    }
}

static ovl_volume magnified(ovl_volume volume, double factor)
{
    volume.position = ovl_scale(volume.position, factor);
    volume.size = ovl_scale(volume.size, factor);
    return volume;
}

static void the_unit_of_length_changes_nothing(void **state)
{
    (void)state;
    dice random = {7};
    for (int i = 0; i < 100000 * rounds; i++) {
        trial t = roll_trial(&random);
        double factor = i % 2 ? 0x1p100 : 0x1p-100;
        trial scaled = {magnified(t.mover, factor), magnified(t.target, factor), ovl_scale(t.travel, factor)};
        require_same_contact(&t, &scaled, 0);
    }
}

// With whole numbers the long path and the short one lie on exactly the same line.
static void a_long_cast_agrees_with_its_last_stretch(void **state)
{
    (void)state;
    dice random = {8};
    int entered = 0;
    for (int i = 0; i < 20000 * rounds; i++) {
        trial t = roll_trial(&random);
        if (ovl_largest(ovl_add(t.mover.size, t.target.size)) == 0) {
            continue; // two points are only as exact as their distance
        }
        ovl_vec3 step = {round(t.travel.x) + 0.5, round(t.travel.y), round(t.travel.z)};
        t.mover.position = ovl_scale(step, -64);
        t.travel = ovl_scale(step, 128);
        trial longer = t;
        longer.mover.position = ovl_scale(step, -3e13);
        longer.travel = ovl_scale(step, 7e13);

        ovl_contact contact;
        if (!cast(&longer, &contact)) {
            require(&t, reference_gap(&t.mover, t.travel, &t.target) > -TOLERANCE, "a long miss stays clear");
            continue;
        }
        ovl_contact expected;
        require(&t, reference_gap(&t.mover, t.travel, &t.target) <= TOLERANCE, "a long hit is real");
        if (cast(&t, &expected) && ovl_dot(expected.normal, step) < -1e-6) {
            ovl_volume arrived = shifted(t.mover, ovl_scale(t.travel, expected.time));
            require(&t, fabs(reference_depth(&arrived, &t.target, contact.normal)) <= 1e-6,
                    "the normal holds");
            entered++;
        }
    }
    assert_in_range(entered, 2000 * rounds, 20000 * rounds);
}

static ovl_vec3 roll_extreme(dice *random, ovl_vec3 v)
{
    static const double factors[] = {0, 5e-324, 1e-300, 1e-160, 1e-30, 1e-9, 1, 1, 1e9, 1e15, 1e30};
    return ovl_scale(v, factors[roll_below(random, sizeof factors / sizeof *factors)]);
}

static void extreme_sizes_give_finite_contacts(void **state)
{
    (void)state;
    dice random = {9};
    for (int i = 0; i < 200000 * rounds; i++) {
        trial t = roll_trial(&random);
        t.mover.size = roll_extreme(&random, t.mover.size);
        t.target.size = roll_extreme(&random, t.target.size);
        t.mover.position = roll_extreme(&random, t.mover.position);
        t.target.position = roll_extreme(&random, t.target.position);
        t.travel = i % 2 ? roll_extreme(&random, t.travel) : ovl_sub(t.target.position, t.mover.position);
        ovl_contact contact;
        bool met = cast(&t, &contact);
        require(&t, (met && contact.penetrating) == ovl_intersect(&t.mover, &t.target),
                "the two tests agree");
        if (met) {
            require(&t, contact.time >= 0 && contact.time <= 1, "the time is within the move");
            require(&t, fabs(ovl_length(contact.normal) - 1) < 1e-14, "the normal is a unit vector");
            require(&t, isfinite(ovl_taxicab_length(contact.point)), "the point is finite");
        }
    }
}

static void reach_is_the_support_along_each_axis(void **state)
{
    (void)state;
    dice random = {10};
    for (int i = 0; i < 10000; i++) {
        ovl_volume volume = roll_volume(&random);
        ovl_vec3 expected = {reference_support(&volume, ovl_vec(1, 0, 0)),
                             reference_support(&volume, ovl_vec(0, 1, 0)),
                             reference_support(&volume, ovl_vec(0, 0, 1))};
        assert_vec_near(ovl_reach(&volume), expected, 1e-13);
    }
}

static void nothing_is_near_a_body_at_infinity(void **state)
{
    (void)state;
    ovl_volume box = {OVL_SHAPE_BOX, {0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}, NULL}, lost = box;
    lost.position = ovl_vec(-(double)INFINITY, -(double)INFINITY, -(double)INFINITY);
    ovl_gap gap;
    assert_false(ovl_find_gap(&box, &lost, 1, &gap));
    assert_false(ovl_find_gap(&lost, &box, 1, &gap));
}

int main(int argc, char **argv)
{
    rounds = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_near_a_body_at_infinity),
        cmocka_unit_test(intersection_agrees_with_distance),
        cmocka_unit_test(casts_agree_with_swept_distance),
        cmocka_unit_test(times_agree_with_bisection),
        cmocka_unit_test(no_way_out_is_shorter_than_the_normal),
        cmocka_unit_test(intersection_changes_at_the_contact),
        cmocka_unit_test(distance_from_the_origin_changes_nothing),
        cmocka_unit_test(the_unit_of_length_changes_nothing),
        cmocka_unit_test(a_long_cast_agrees_with_its_last_stretch),
        cmocka_unit_test(extreme_sizes_give_finite_contacts),
        cmocka_unit_test(reach_is_the_support_along_each_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
