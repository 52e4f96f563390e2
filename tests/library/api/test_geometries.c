// Making geometries, reading them back, and holding them.
#include "fixture.h"

static const double corners[4][3] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}};
static const uint32_t triangles[2][3] = {{0, 1, 2}, {3, 2, 1}};
static const double heights[2][3] = {{1, 2, 3}, {4, 5, 0.1}};

// All three kinds are filled in, since each reads only its own fields.
static ovl_geometry_def def_of(ovl_geometry_kind kind)
{
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = kind;
    def.points = corners;
    def.point_count = 4;
    def.triangles = triangles;
    def.triangle_count = 2;
    def.heights = heights;
    def.columns = 3;
    def.rows = 2;
    def.cell_x = 10;
    def.cell_y = 20;
    return def;
}

static uint64_t hash_of(ovl_geometry_def def)
{
    ovl_geometry *geometry;
    assert_ok(ovl_create_geometry(&def, &geometry, NULL));
    uint64_t hash = ovl_get_geometry_info(geometry).hash;
    ovl_release_geometry(geometry);
    return hash;
}

static void a_height_field_reads_back_as_its_mesh(void **state)
{
    (void)state;
    ovl_geometry_def def = def_of(OVL_GEOMETRY_HEIGHT_FIELD);
    ovl_geometry *field;
    assert_ok(ovl_create_geometry(&def, &field, NULL));
    ovl_geometry_info info = ovl_get_geometry_info(field);
    assert_true(info.point_count == 6 && info.face_count == 4 && info.columns == 3 && info.rows == 2);
    assert_int_equal(info.number_type, OVL_DOUBLE);
    assert_vec(info.low, 0, 0, 0.1);
    assert_vec(info.high, 20, 20, 5);
    assert_true(ovl_get_geometry_point(field, 5).z == 0.1);
    assert_vec(ovl_get_geometry_point(field, 4), 10, 20, 5);
    assert_vec(ovl_get_geometry_point(field, 6), 0, 0, 0);

    const uint32_t expected[4][3] = {{0, 1, 4}, {0, 4, 3}, {1, 2, 5}, {1, 5, 4}};
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t face[3];
        assert_int_equal(ovl_get_geometry_face(field, i, face, 3), 3);
        assert_memory_equal(face, expected[i], sizeof face);
    }
    ovl_release_geometry(field);
}

static void the_hash_is_of_the_values_and_not_of_their_layout(void **state)
{
    (void)state;
    const float points[4][5] = {{-0.0F, 0, 0, 9}, {4, 0, 0, 9}, {0, 4, 0, 9}, {0, 0, 4, 9}};
    uint16_t indices[2][4] = {{0, 1, 2, 9}, {3, 2, 1, 9}};
    ovl_geometry_def def = def_of(OVL_GEOMETRY_MESH);
    uint64_t plain = hash_of(def);
    def.number_type = OVL_FLOAT;
    def.points = points;
    def.point_stride = sizeof *points;
    def.index_type = OVL_UINT16;
    def.triangles = indices;
    def.triangle_stride = sizeof *indices;
    assert_int_equal(hash_of(def), plain);
    indices[1][0] = 0;
    assert_int_not_equal(hash_of(def), plain);
    assert_int_not_equal(hash_of(def_of(OVL_GEOMETRY_HULL)), plain);

    const double by_column[3][2] = {{1, 4}, {2, 5}, {3, 0.1}};
    def = def_of(OVL_GEOMETRY_HEIGHT_FIELD);
    plain = hash_of(def);
    def.heights = by_column;
    def.height_stride = sizeof *by_column;
    def.row_stride = sizeof(double);
    assert_int_equal(hash_of(def), plain);
    def.cell_y = 21;
    assert_int_not_equal(hash_of(def), plain);
}

static void assert_def_refused(ovl_geometry_def def, ovl_status status, const char *cause)
{
    ledger books = {0};
    def.allocator = counting_allocator(&books);
    ovl_geometry *geometry;
    ovl_refusal refusal;
    assert_int_equal(ovl_create_geometry(&def, &geometry, &refusal), status);
    assert_non_null(strstr(refusal.message, cause));
    assert_null(geometry);
    assert_int_equal(books.blocks, 0);
}

#define assert_refused_with(kind, field, value, status, cause) \
    do {                                                       \
        ovl_geometry_def def = def_of(kind);                   \
        def.field = value;                                     \
        assert_def_refused(def, status, cause);                \
    } while (0)

static void bad_definitions_are_refused_with_the_cause(void **state)
{
    (void)state;
    const double lost[6][3] = {{0, 0, 0}, {0, NAN, 0}};
    const double endless[6][3] = {{0, 0, 0}, {0, INFINITY, 0}};
    const double far[6][3] = {{0, 0, 0}, {0, 0, 0}, {2e15, 0, 0}};
    const ovl_status invalid = OVL_ERROR_INVALID_ARGUMENT;
    assert_refused_with(OVL_GEOMETRY_HULL, size, 0, invalid, "size is not set");
    assert_refused_with(OVL_GEOMETRY_HULL, kind, (ovl_geometry_kind)3, invalid, "kind");
    assert_refused_with(OVL_GEOMETRY_HULL, points, NULL, invalid, "points is null");
    assert_refused_with(OVL_GEOMETRY_HULL, point_count, 0, invalid, "no points");
    assert_refused_with(OVL_GEOMETRY_HULL, point_count, OVL_MAX_HULL_POINTS + 1, OVL_ERROR_LIMIT,
                        "HULL_POINTS");
    assert_refused_with(OVL_GEOMETRY_HULL, points, lost, OVL_ERROR_INVALID_NUMBER, "point 1 is not finite");
    assert_refused_with(OVL_GEOMETRY_MESH, points, far, OVL_ERROR_LIMIT, "point 2 is past");
    assert_refused_with(OVL_GEOMETRY_MESH, point_count, 3, invalid, "triangle 1 names point 3");
    assert_refused_with(OVL_GEOMETRY_MESH, triangle_count, 0, invalid, "at least one triangle");
    assert_refused_with(OVL_GEOMETRY_MESH, triangle_count, SIZE_MAX, OVL_ERROR_LIMIT, "OVL_MAX_TRIANGLES");
    assert_refused_with(OVL_GEOMETRY_HEIGHT_FIELD, rows, 1, invalid, "at least 2");
    assert_refused_with(OVL_GEOMETRY_HEIGHT_FIELD, rows, SIZE_MAX, OVL_ERROR_LIMIT, "OVL_MAX_TRIANGLES");
    assert_refused_with(OVL_GEOMETRY_HEIGHT_FIELD, cell_x, 0, OVL_ERROR_INVALID_NUMBER, "cell");
    assert_refused_with(OVL_GEOMETRY_HEIGHT_FIELD, cell_x, 1e15, OVL_ERROR_LIMIT, "wider");
    assert_refused_with(OVL_GEOMETRY_HEIGHT_FIELD, heights, endless, OVL_ERROR_INVALID_NUMBER,
                        "row 1, column 1");
}

typedef struct ration {
    ovl_allocator source;
    int left;
} ration;

static void *allocate_ration(void *context, size_t size, size_t alignment)
{
    ration *self = context;
    return self->left-- == 0 ? NULL : self->source.allocate(self->source.context, size, alignment);
}

static void release_ration(void *context, void *memory, size_t size)
{
    ration *self = context;
    self->source.release(self->source.context, memory, size);
}

static void any_allocation_may_fail_and_leaks_nothing(void **state)
{
    (void)state;
    double points[200][3];
    for (int i = 0; i < 200; i++) {
        points[i][0] = cos(i) * cos(i * 0.37);
        points[i][1] = sin(i) * cos(i * 0.37);
        points[i][2] = sin(i * 0.37);
    }
    for (int kind = OVL_GEOMETRY_HULL; kind <= OVL_GEOMETRY_HEIGHT_FIELD; kind++) {
        ovl_geometry *geometry = NULL;
        for (int allowed = 0; !geometry; allowed++) {
            ledger books = {0};
            ration memory = {counting_allocator(&books), allowed};
            ovl_geometry_def def = def_of((ovl_geometry_kind)kind);
            def.points = points;
            def.point_count = COUNT_OF(points);
            def.allocator = (ovl_allocator){allocate_ration, release_ration, &memory};
            ovl_status status = ovl_create_geometry(&def, &geometry, NULL);
            assert_int_equal(status, memory.left < 0 ? OVL_ERROR_OUT_OF_MEMORY : OVL_OK);
            assert_int_equal(ovl_get_geometry_info(geometry).bytes, books.bytes);
            ovl_release_geometry(geometry);
            assert_int_equal(books.blocks, 0);
        }
    }
}

static void it_lasts_while_a_component_or_snapshot_holds_it(void **state)
{
    ovl_world *world = *state;
    ledger books = {0};
    ovl_geometry_def def = def_of(OVL_GEOMETRY_HULL);
    def.allocator = counting_allocator(&books);
    ovl_geometry *hull;
    assert_ok(ovl_create_geometry(&def, &hull, NULL));
    ovl_component_def part = box_def('a', 0);
    part.geometry = hull;
    ovl_component holder = add(world, &part);
    ovl_release_geometry(hull);

    ovl_snapshot *snapshot;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_save(world, snapshot));
    assert_ok(ovl_destroy_component(world, holder));
    assert_int_not_equal(books.blocks, 0);
    assert_ok(ovl_restore(world, snapshot));
    ovl_destroy_snapshot(snapshot);
    assert_overlaps(world, add_box(world, 'b', 4), "a");
    assert_ok(ovl_destroy_component(world, holder));
    assert_int_equal(books.blocks, 0);
}

static void two_shapes_are_measured_with_no_world(void **state)
{
    (void)state;
    ovl_geometry_def def = def_of(OVL_GEOMETRY_MESH);
    ovl_geometry *mesh;
    assert_ok(ovl_create_geometry(&def, &mesh, NULL));
    ovl_placed_shape mirrored = {.geometry = mesh, .transform = ovl_identity()};
    mirrored.transform.scale.z = -1;
    ovl_placed_shape ball = ovl_shape_at(ovl_sphere(1), ovl_vec(0, 0, -7));
    ovl_gap gap;
    assert_ok(ovl_measure_gap(&ball, &mirrored, &gap));
    assert_near(gap.distance, 2);
    assert_vec(gap.normal, 0, 0, -1);
    assert_vec(gap.point, 0, 0, -4);
    assert_true(gap.triangle == 1 && gap.own_triangle == OVL_NO_TRIANGLE);

    ball.transform.position = ovl_vec(1, 1, 0.25);
    assert_ok(ovl_measure_gap(&mirrored, &ball, &gap));
    assert_near(gap.distance, -0.75);
    assert_vec(gap.normal, 0, 0, -1);
    assert_true(gap.own_triangle == 0 && gap.triangle == OVL_NO_TRIANGLE);

    ball.shape.size.x = -1;
    assert_int_equal(ovl_measure_gap(&ball, &mirrored, &gap), OVL_ERROR_INVALID_NUMBER);
    assert_int_equal(ovl_measure_gap(NULL, &mirrored, &gap), OVL_ERROR_INVALID_ARGUMENT);
    ovl_release_geometry(mesh);
}

// Their caps lie flat against each other, whether the two stand upright or lean together.
static void a_barrel_comes_down_on_the_cap_of_another(void **state)
{
    enum {
        CORNERS = 320
    };
    ovl_world *world = *state;
    assert_ok(ovl_set_pull_back(world, false));
    ovl_vec3 points[CORNERS];
    for (size_t i = 0; i < CORNERS; i++) {
        double angle = 2 * acos(-1) * (double)(i - i % 2) / CORNERS;
        points[i] = ovl_vec(50 * cos(angle), 50 * sin(angle), i % 2 ? 50 : -50);
    }
    ovl_geometry_def hull = ovl_default_geometry_def();
    hull.points = points;
    hull.point_count = CORNERS;
    ovl_geometry *barrel = NULL;
    assert_ok(ovl_create_geometry(&hull, &barrel, NULL));
    for (int lean = 0; lean < 90; lean += 20) {
        double angle = lean * acos(-1) / 180;
        ovl_vec3 up = ovl_vec(sin(angle), 0, cos(angle));
        ovl_component_def def = box_def('b', 0);
        assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL));
        def.geometry = barrel;
        def.transform.rotation = (ovl_quat){0, sin(angle / 2), 0, cos(angle / 2)};
        ovl_component lower = add(world, &def);
        def.transform.position = ovl_vec(120 * up.x, lean + 3, 120 * up.z);
        ovl_component upper = add(world, &def);
        ovl_move_def down = sweep_def(0);
        down.transform.position = ovl_vec(40 * up.x, lean + 3, 40 * up.z);
        ovl_hit hit;
        assert_ok(ovl_move(world, upper, &down, &hit));
        assert_same_handle(hit.component, lower);
        assert_near(hit.contact.time, 0.25);
        assert_true(is_near(hit.contact.normal, up));
        assert_ok(ovl_destroy_component(world, lower));
        assert_ok(ovl_destroy_component(world, upper));
    }
    ovl_release_geometry(barrel);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_barrel_comes_down_on_the_cap_of_another),
        cmocka_unit_test(a_height_field_reads_back_as_its_mesh),
        cmocka_unit_test(the_hash_is_of_the_values_and_not_of_their_layout),
        cmocka_unit_test(bad_definitions_are_refused_with_the_cause),
        cmocka_unit_test(any_allocation_may_fail_and_leaks_nothing),
        WORLD_TEST(it_lasts_while_a_component_or_snapshot_holds_it),
        cmocka_unit_test(two_shapes_are_measured_with_no_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
