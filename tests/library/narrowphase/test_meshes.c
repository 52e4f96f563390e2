// A mesh answers as the best of its triangles would, each taken alone, and has no cracks.
#include "solids.h"

#include <fenv.h>

enum {
    MOST = 72
};

// A mesh, and each of its triangles as a mesh of its own. Any other shape is its own one part.
typedef struct parted {
    ovl_volume whole, parts[MOST];
    uint32_t count;
} parted;

static ovl_geometry *roll_field(dice *random, size_t columns, size_t rows, double cell)
{
    double heights[49];
    for (size_t i = 0; i < columns * rows; i++) {
        heights[i] = roll_vector(random, 1).x;
    }
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = OVL_GEOMETRY_HEIGHT_FIELD;
    def.heights = heights;
    def.columns = columns;
    def.rows = rows;
    def.cell_x = cell;
    ovl_geometry *field;
    assert_int_equal(ovl_create_geometry(&def, &field, NULL), OVL_OK);
    return field;
}

static ovl_geometry *roll_soup(dice *random)
{
    ovl_vec3 points[3 * MOST];
    uint32_t indices[3 * MOST];
    uint32_t count = 1 + roll_below(random, MOST);
    ovl_vec3 centre = STILL;
    for (uint32_t i = 0; i < 3 * count; i++) {
        centre = i % 3 ? centre : roll_vector(random, 5);
        points[i] = ovl_add(centre, roll_vector(random, 1.5));
        indices[i] = roll_below(random, 8) ? i : roll_below(random, i + 1);
    }
    return make_mesh(points, 3 * count, indices, count);
}

static void roll_parted(dice *random, bool is_mesh, parted *made)
{
    if (!is_mesh) {
        made->whole = made->parts[0] = roll_convex(random);
        made->count = 1;
        ovl_retain_geometry(made->whole.geometry);
        return;
    }
    size_t columns = 2 + roll_below(random, 6);
    size_t rows = 2 + roll_below(random, 6);
    ovl_geometry *mesh = roll_below(random, 2) ? roll_soup(random) : roll_field(random, columns, rows, 0.7);
    made->whole = roll_placement(random, mesh);
    made->count = ovl_get_geometry_info(mesh).face_count;
    for (uint32_t i = 0; i < made->count; i++) {
        uint32_t at[3];
        ovl_get_geometry_face(mesh, i, at, 3);
        const ovl_vec3 corners[3] = {ovl_get_geometry_point(mesh, at[0]), ovl_get_geometry_point(mesh, at[1]),
                                     ovl_get_geometry_point(mesh, at[2])};
        made->parts[i] = made->whole;
        made->parts[i].geometry = make_mesh(corners, 3, (uint32_t[]){0, 1, 2}, 1);
    }
}

static void release_parted(const parted *shape)
{
    ovl_release_geometry(shape->whole.geometry);
    for (uint32_t i = 0; i < shape->count; i++) {
        ovl_release_geometry(shape->parts[i].geometry);
    }
}

static const ovl_volume *part_named(const parted *shape, uint32_t triangle)
{
    assert_true(triangle < shape->count || (triangle == OVL_NO_TRIANGLE && shape->count == 1));
    return &shape->parts[triangle == OVL_NO_TRIANGLE ? 0 : triangle];
}

static void check_against_parts(const parted *mover, ovl_vec3 travel, bool entering, const parted *target)
{
    bool intersects = false;
    double least_gap = INFINITY, first_time = INFINITY;
    ovl_gap gap;
    ovl_meeting met;
    for (uint32_t i = 0; i < mover->count * target->count; i++) {
        const ovl_volume *own = &mover->parts[i % mover->count], *other = &target->parts[i / mover->count];
        intersects |= ovl_intersect(own, other);
        least_gap = ovl_find_gap(own, other, least_gap, &gap) ? gap.distance : least_gap;
        if (ovl_meet(&(ovl_path){own, travel, 1, entering, false}, other, &met)) {
            first_time = ovl_min(first_time, met.contact.time);
        }
    }
    assert_int_equal(ovl_intersect(&mover->whole, &target->whole), intersects);
    assert_true(ovl_find_gap(&mover->whole, &target->whole, INFINITY, &gap));
    assert_near(gap.distance, least_gap, 1e-11);
    assert_true(ovl_find_gap(part_named(mover, gap.own_triangle), part_named(target, gap.triangle),
                             least_gap + 1e-11, &gap));

    assert_int_equal(ovl_meet(&(ovl_path){&mover->whole, travel, 1, entering, true}, &target->whole, &met),
                     first_time <= 1);
    assert_int_equal(ovl_meet(&(ovl_path){&mover->whole, travel, 1, entering, false}, &target->whole, &met),
                     first_time <= 1);
    if (first_time <= 1) {
        assert_near(met.contact.time, first_time, 1e-10);
        ovl_contact named;
        assert_true(first_contact(part_named(mover, met.own_triangle), travel,
                                  part_named(target, met.contact.triangle), &named));
        assert_near(named.time, met.contact.time, 0);

        ovl_meeting limited;
        assert_true(ovl_meet(&(ovl_path){&mover->whole, travel, named.time, entering, false}, &target->whole,
                             &limited));
        assert_int_equal(limited.contact.triangle, met.contact.triangle);
    }
}

static void a_mesh_is_its_triangles(void **state)
{
    (void)state;
    dice random = {1};
    static parted mover, target;
    for (int i = 0; i < 3000; i++) {
        roll_parted(&random, i % 10 < 3 && i % 30 != 2, &mover);
        roll_parted(&random, i % 10 >= 3 || i % 30 < 3, &target);
        ovl_vec3 aside = ovl_scale(roll_vector(&random, 6), roll_below(&random, 2));
        mover.whole = shifted(mover.whole, aside);
        for (uint32_t j = 0; j < mover.count; j++) {
            mover.parts[j].position = mover.whole.position;
        }
        ovl_vec3 travel = ovl_advance(roll_vector(&random, 5), aside, -2);
        feclearexcept(FE_ALL_EXCEPT);
        check_against_parts(&mover, travel, roll_below(&random, 2), &target);
        assert_false(fetestexcept(FE_INVALID | FE_DIVBYZERO));
        release_parted(&mover);
        release_parted(&target);
    }
}

static void rays_at_edges_and_corners_find_no_cracks(void **state)
{
    (void)state;
    dice random = {2};
    for (int i = 0; i < 300; i++) {
        ovl_volume field = volume_of(roll_field(&random, 7, 7, 1.1));
        field.rotation = roll_rotation(&random);
        field.position = ovl_scale(roll_direction(&random), ldexp(1, i % 30));
        field.size = ovl_vec(-3.3, 7, 0.1);
        for (int j = 0; j < 100; j++) {
            uint32_t at[3];
            ovl_get_geometry_face(field.geometry, 26 + roll_below(&random, 8), at, 3);
            ovl_vec3 from = ovl_get_geometry_point(field.geometry, at[j % 3]);
            ovl_vec3 edge = ovl_sub(ovl_get_geometry_point(field.geometry, at[(j + 1) % 3]), from);
            ovl_vec3 local =
                ovl_mul(ovl_advance(from, edge, j % 2 ? 0 : roll_between(&random, 0, 1)), field.size);
            ovl_vec3 back = ovl_rotate(field.rotation, ovl_add(roll_direction(&random), ovl_vec(0, 0, 2)));
            back = ovl_scale(back, ldexp(1, j % 25));
            ovl_volume dot =
                shifted(placed(ovl_sphere(0), 0, 0, 0),
                        ovl_add(ovl_add(ovl_rotate(field.rotation, local), back), field.position));
            ovl_meeting met;
            assert_true(ovl_meet(&(ovl_path){&dot, ovl_scale(back, -2), 1, true, false}, &field, &met));
            assert_near(met.contact.time, 0.5, 1e-6);
            assert_true(ovl_dot(met.contact.normal, ovl_rotate(field.rotation, ovl_vec(0, 0, 1))) > 0.99);
            assert_int_not_equal(met.contact.triangle, OVL_NO_TRIANGLE);
        }
        ovl_release_geometry(field.geometry);
    }
}

static void ties_go_to_the_lowest_triangle_that_has_a_face(void **state)
{
    (void)state;
    const ovl_vec3 points[] = {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}};
    ovl_volume square = volume_of(make_mesh(points, 4, (uint32_t[]){0, 2, 2, 0, 2, 3, 0, 1, 2}, 3));
    ovl_volume dot = placed(ovl_sphere(0), 0, 1, 1);
    ovl_volume ball = placed(ovl_sphere(0.5), 1, 1, 1);
    ovl_meeting met;
    assert_true(ovl_meet(&(ovl_path){&dot, {2, 0, -2}, 1, false, false}, &square, &met));
    assert_int_equal(met.contact.triangle, 1);
    assert_vec_near(met.contact.normal, ovl_vec(0, 0, 1), 0);
    assert_true(ovl_meet(&(ovl_path){&ball, {0, 0, -2}, 1, false, false}, &square, &met));
    assert_int_equal(met.contact.triangle, 0);
    ovl_release_geometry(square.geometry);
}

// Spacing that doubles would make the deepest tree, and equal triangles give nothing to split by.
static void lopsided_meshes_are_searched_whole(void **state)
{
    (void)state;
    enum {
        COUNT = 3000
    };
    static ovl_vec3 points[3 * COUNT];
    static uint32_t indices[3 * COUNT];
    for (uint32_t i = 0; i < 3 * COUNT; i++) {
        double size = ldexp(1, 45 - (int)(i / 3 % 150));
        points[i] = ovl_vec(size, i % 3 == 1 ? size : 0, i % 3 == 2 ? size : 0);
        indices[i] = i;
    }
    ovl_volume mesh = volume_of(make_mesh(points, 3 * COUNT, indices, COUNT));
    for (uint32_t i = 0; i < 150; i++) {
        double size = points[3 * i].x;
        ovl_volume dot = placed(ovl_sphere(0), 1.25 * size, size / 4, size / 4);
        ovl_meeting met;
        assert_true(ovl_meet(&(ovl_path){&dot, {-size, 0, 0}, 1, false, false}, &mesh, &met));
        assert_int_equal(met.contact.triangle, i);
    }
    ovl_release_geometry(mesh.geometry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_is_its_triangles),
        cmocka_unit_test(rays_at_edges_and_corners_find_no_cracks),
        cmocka_unit_test(ties_go_to_the_lowest_triangle_that_has_a_face),
        cmocka_unit_test(lopsided_meshes_are_searched_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
