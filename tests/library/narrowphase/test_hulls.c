// Making hulls: every point is inside, the surface is closed, and only true corners are kept.
#include "solids.h"

#include "mesh/geometry.h"

#include <stdlib.h>

static void assert_sound(const ovl_geometry *geometry, double tolerance)
{
    const ovl_polytope *hull = &geometry->hull.polytope;
    if (hull->face_count == 0) {
        assert_int_equal(hull->edge_count + 1, hull->corner_count);
        return;
    }
    assert_int_equal(hull->corner_count + hull->face_count, hull->edge_count + 2);
    for (uint32_t i = 0; i < hull->face_count; i++) {
        const ovl_face *face = &hull->faces[i];
        double plane = ovl_dot(hull->corners[hull->rings[face->first]], face->normal);
        for (uint32_t j = 0; j < face->count; j++) {
            assert_near(ovl_dot(hull->corners[hull->rings[face->first + j]], face->normal), plane, tolerance);
        }
        for (uint32_t j = 0; j < geometry->info.point_count; j++) {
            assert_true(ovl_dot(ovl_get_geometry_point(geometry, j), face->normal) <= plane + tolerance);
        }
    }
    for (uint32_t i = 0; i < 2 * hull->edge_count; i++) {
        const ovl_edge *edge = &hull->edges[i / 2];
        ovl_vec3 normal = hull->faces[edge->faces[i % 2]].normal;
        ovl_vec3 wing = hull->corners[edge->wings[i % 2]];
        assert_true(edge->wings[i % 2] != edge->ends[0] && edge->wings[i % 2] != edge->ends[1]);
        assert_near(ovl_dot(ovl_sub(wing, hull->corners[edge->ends[i % 2]]), normal), 0, tolerance);
    }
}

static void awkward_points_give_sound_hulls(void **state)
{
    (void)state;
    dice random = {1};
    for (int i = 0; i < 6000; i++) {
        ovl_vec3 points[60];
        size_t count = 1 + roll_below(&random, i % 2 ? 8 : 60);
        ovl_vec3 squeeze = i % 3 ? ovl_vec(1, 1, 1) : roll_vector(&random, 1);
        ovl_quat turn = i % 5 < 2 ? roll_rotation(&random) : (ovl_quat){0, 0, 0, 1};
        for (size_t j = 0; j < count; j++) {
            points[j] = ovl_rotate(turn, ovl_mul(roll_vector(&random, 2), squeeze));
        }
        ovl_geometry *hull = make_hull(points, count);
        assert_sound(hull, 1e-14);
        ovl_release_geometry(hull);
    }
}

static void assert_counts(const ovl_vec3 *points, size_t count, uint32_t corners, uint32_t faces)
{
    ovl_geometry *hull = make_hull(points, count);
    assert_sound(hull, 1e-13);
    assert_int_equal(hull->hull.polytope.corner_count, corners);
    assert_int_equal(ovl_get_geometry_info(hull).face_count, faces);
    ovl_release_geometry(hull);
}

static void points_inside_faces_and_edges_are_not_corners(void **state)
{
    (void)state;
    ovl_vec3 grid[125];
    for (int i = 0; i < 125; i++) {
        int row = i / 5, layer = i / 25;
        grid[i] = ovl_vec(i % 5 * 0.1, row % 5 * 0.7, layer);
    }
    assert_counts(grid, 125, 8, 6);
    assert_counts(grid, 25, 4, 2);
    assert_counts(grid, 5, 2, 1);
    assert_counts(grid, 1, 1, 1);
    assert_counts((ovl_vec3[]){{1, 2, 3}, {1, 2, 3}}, 2, 1, 1);
}

static void a_corner_that_barely_stands_out_is_kept(void **state)
{
    (void)state;
    const ovl_vec3 points[] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, -4}, {1, 1, 1e-14}};
    assert_counts(points, 5, 5, 6);
}

static void faces_run_anticlockwise_from_outside(void **state)
{
    (void)state;
    const ovl_vec3 points[] = {{0, 0, 0}, {-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1}, {0, 0, 1}};
    ovl_geometry *hull = make_hull(points, 6);
    size_t total = 0;
    for (uint32_t face = 0; face < 5; face++) {
        uint32_t ring[4];
        total += ovl_get_geometry_face(hull, face, ring, 4);
        ovl_vec3 first = points[ring[0]];
        assert_true(
            ovl_dot(ovl_cross(ovl_sub(points[ring[1]], first), ovl_sub(points[ring[2]], first)), first) > 0);
    }
    assert_int_equal(total, 16);
    assert_int_equal(ovl_get_geometry_face(hull, 5, NULL, 0), 0);
    ovl_release_geometry(hull);
}

static void the_corners_are_limited_and_the_points_hardly_so(void **state)
{
    (void)state;
    enum {
        COUNT = 100000
    };
    dice random = {2};
    ovl_vec3 *points = malloc(COUNT * sizeof *points);
    assert_non_null(points);
    for (size_t i = 0; i < COUNT; i++) {
        points[i] = ovl_scale(roll_direction(&random), i < OVL_MAX_HULL_CORNERS ? 1 : 0.9);
    }
    ovl_geometry *hull = make_hull(points, COUNT);
    assert_int_equal(hull->hull.polytope.corner_count, OVL_MAX_HULL_CORNERS);

    ovl_volume ball = volume_of(hull);
    ovl_volume other = shifted(turned(ball, 10, 20, 30), ovl_vec(1.99, 0, 0));
    ovl_gap gap;
    assert_true(ovl_find_gap(&other, &ball, 0, &gap));
    assert_near(gap.distance, -0.01, 3e-3);
    ovl_release_geometry(hull);

    points[COUNT - 1] = roll_direction(&random);
    ovl_geometry_def def = ovl_default_geometry_def();
    def.points = points;
    def.point_count = COUNT;
    ovl_refusal refusal;
    assert_int_equal(ovl_create_geometry(&def, &hull, &refusal), OVL_ERROR_LIMIT);
    assert_non_null(strstr(refusal.message, "OVL_MAX_HULL_CORNERS"));
    free(points);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_points_give_sound_hulls),
        cmocka_unit_test(points_inside_faces_and_edges_are_not_corners),
        cmocka_unit_test(a_corner_that_barely_stands_out_is_kept),
        cmocka_unit_test(faces_run_anticlockwise_from_outside),
        cmocka_unit_test(the_corners_are_limited_and_the_points_hardly_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
