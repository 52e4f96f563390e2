#include "bench/workloads/workloads.h"
#include "compare/bodies.h"
#include "comparing.h"

#include <math.h>

static body placed(ovl_shape shape, ovl_vec3 position, double pitch, double yaw)
{
    ovl_transform transform = ovl_identity();
    transform.position = position;
    transform.rotation = ovl_quat_from_angles(pitch, yaw, 0);
    return place_shape(&shape, &transform);
}

static void check_gap(body first, body second, double gap)
{
    assert_true(fabs(gap_between(&first, &second) - gap) < 1e-9);
    assert_true(fabs(gap_between(&second, &first) - gap) < 1e-9);
}

static void gaps_are_as_worked_out_by_geometry(void **state)
{
    (void)state;
    const ovl_vec3 origin = {0, 0, 0};
    const ovl_shape cube = ovl_box(1, 1, 1);
    const ovl_shape rod = ovl_capsule(1, 5);
    body still = placed(cube, origin, 0, 0);
    check_gap(still, placed(cube, ovl_vec(5, 6, 0), 0, 0), 5);
    check_gap(still, placed(cube, ovl_vec(1.5, 0.25, 0), 0, 0), -0.5);
    check_gap(still, placed(cube, ovl_vec(5, 0, 0), 0, 45), 4 - sqrt(2));
    check_gap(placed(cube, origin, 45, 0), placed(cube, ovl_vec(5, 0, 0), 0, 45), 5 - 2 * sqrt(2));
    check_gap(still, placed(ovl_sphere(1), ovl_vec(3, 3, 2), 0, 0), 2);
    check_gap(still, placed(ovl_sphere(0.5), origin, 0, 0), -1.5);
    check_gap(placed(rod, origin, 0, 0), placed(rod, ovl_vec(0, 3, 1), 90, 0), 1);
    check_gap(placed(rod, origin, 0, 0), placed(rod, origin, 90, 0), -2);
    check_gap(placed(rod, origin, 0, 0), placed(rod, ovl_vec(0, 0, 11), 0, 0), 1);
    check_gap(placed(cube, ovl_vec(1e15, 0, 0), 0, 45), placed(cube, ovl_vec(1e15 - 5, 0, 0), 0, 0),
              4 - sqrt(2));
}

static double between(uint64_t *seed, double least, double most)
{
    return least + (most - least) * (double)(splitmix(*seed += SPLITMIX_GAMMA) >> 11) * 0x1p-53;
}

static ovl_vec3 any_vector(uint64_t *seed, double least, double most)
{
    double x = between(seed, least, most);
    double y = between(seed, least, most);
    return ovl_vec(x, y, between(seed, least, most));
}

static ovl_component any_component(ovl_world *world, uint64_t *seed, int kind)
{
    ovl_vec3 size = any_vector(seed, 0.2, 2);
    ovl_vec3 angles = any_vector(seed, -180, 180);
    const ovl_shape shapes[] = {ovl_box(size.x, size.y, size.z), ovl_sphere(size.x),
                                ovl_capsule(size.x, size.x + size.z)};
    ovl_component_def def = ovl_default_component_def();
    def.shape = shapes[kind];
    def.transform.position = any_vector(seed, -2, 2);
    def.transform.rotation = ovl_quat_from_angles(angles.x, angles.y, angles.z);
    def.transform.scale = any_vector(seed, -2, 2);
    ovl_component made;
    assert_int_equal(ovl_create_component(world, &def, &made), OVL_OK);
    return made;
}

// Bisects for where the engine starts to link a pair, which is where the gap must be nothing.
static void the_gap_closes_where_the_engine_links(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 180; round++) {
        ovl_world *world;
        assert_int_equal(ovl_create_world(NULL, &world), OVL_OK);
        ovl_component still = any_component(world, &seed, round % 3);
        ovl_component mover = any_component(world, &seed, round / 3 % 3);
        ovl_component_info info;
        body fixed = read_body(world, still, &info);
        ovl_vec3 way = any_vector(&seed, 10, 40);

        double gap = NAN;
        for (double inside = 0, outside = 1; outside - inside > 1e-10;) {
            double t = (inside + outside) / 2;
            ovl_vec3 at =
                ovl_vec(fixed.centre.x + t * way.x, fixed.centre.y + t * way.y, fixed.centre.z + t * way.z);
            assert_int_equal(ovl_move_to(world, mover, at), OVL_OK);
            body moved = read_body(world, mover, &info);
            gap = gap_between(&fixed, &moved);
            bool linked = ovl_linked(world, still, mover);
            assert_true(linked ? gap < 1e-6 : gap > -1e-6);
            *(linked ? &inside : &outside) = t;
        }
        assert_true(fabs(gap) < 1e-6);
        ovl_destroy_world(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_are_as_worked_out_by_geometry),
        cmocka_unit_test(the_gap_closes_where_the_engine_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
