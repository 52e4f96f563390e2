// Casts that stop early, batches, and gaps against the world.
#include "fixture.h"

enum {
    BODIES = 300,
    CASTS = 1500
};

static double roll(uint64_t *seed, int reach)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)((int)((*seed >> 33) % (uint64_t)(2 * reach + 1)) - reach);
}

// On whole numbers, so that ties and edges are common.
static ovl_vec3 roll_place(uint64_t *seed, int reach)
{
    ovl_vec3 place;
    place.x = roll(seed, reach);
    place.y = roll(seed, reach);
    place.z = roll(seed, reach / 4);
    return place;
}

// A floor of two triangles, and a wall of one at x = 4.
static ovl_geometry *make_room(ovl_geometry_kind kind)
{
    const double points[5][3] = {{-4, -4, 0}, {4, -4, 0}, {4, 4, 0}, {-4, 4, 0}, {4, 0, 6}};
    const uint32_t triangles[3][3] = {{0, 1, 2}, {0, 2, 3}, {1, 2, 4}};
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = kind;
    def.points = points;
    def.point_count = 5;
    def.triangles = triangles;
    def.triangle_count = 3;
    ovl_geometry *room;
    assert_ok(ovl_create_geometry(&def, &room, NULL));
    return room;
}

static ovl_placed_shape roll_shape(uint64_t *seed, ovl_geometry *const geometries[2], int kind)
{
    const ovl_shape shapes[] = {ovl_box(2, 1, 1), ovl_sphere(1), ovl_capsule(1, 2), ovl_box(1, 1, 1)};
    ovl_placed_shape placed = ovl_shape_at(kind < 4 ? shapes[kind] : ovl_sphere(0), roll_place(seed, 24));
    placed.geometry = kind == 4 || kind == 5 ? geometries[kind - 4] : NULL;
    placed.transform.rotation = ovl_quat_from_angles(0, 45 * roll(seed, 1), 0);
    placed.transform.scale.x = roll(seed, 1) < 0 ? -1 : 1;
    return placed;
}

static ovl_component add_placed(ovl_world *world, const ovl_placed_shape *placed, uint64_t user_data)
{
    ovl_component_def def = ovl_default_component_def();
    assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL));
    def.shape = placed->shape;
    def.geometry = placed->geometry;
    def.transform = placed->transform;
    def.user_data = user_data;
    return add(world, &def);
}

typedef struct level {
    ovl_geometry *geometries[2];
    ovl_placed_shape bodies[BODIES];
    ovl_cast_def casts[CASTS];
} level;

static const level *build_level(ovl_world *world)
{
    static level made;
    uint64_t seed = 1;
    made.geometries[0] = make_room(OVL_GEOMETRY_HULL);
    made.geometries[1] = make_room(OVL_GEOMETRY_MESH);
    for (int i = 0; i < BODIES; i++) {
        made.bodies[i] = roll_shape(&seed, made.geometries, i % 6);
        add_placed(world, &made.bodies[i], (uint64_t)i);
    }
    for (int i = 0; i < CASTS; i++) {
        made.casts[i] = ovl_default_cast_def();
        made.casts[i].start = roll_shape(&seed, made.geometries, i % 13);
        made.casts[i].goal = roll_place(&seed, 24);
        made.casts[i].entering = i % 2;
    }
    ovl_release_geometry(made.geometries[0]);
    ovl_release_geometry(made.geometries[1]);
    return &made;
}

static void assert_same_contact(const ovl_contact *a, const ovl_contact *b)
{
    assert_memory_equal(a, b, offsetof(ovl_contact, penetrating) + sizeof(bool));
    assert_int_equal(a->triangle, b->triangle);
}

static void every_way_to_cast_gives_the_same_first_hit(void **state)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = 3;
    def.parallel_grain = 16;
    ovl_world *world = reopen_world(state, &def);
    const level *made = build_level(world);
    static ovl_cast_hit hits[CASTS];
    static bool met[CASTS];
    assert_ok(ovl_cast_nearest_batch(world, made->casts, CASTS, hits, NULL));
    assert_ok(ovl_cast_any_batch(world, made->casts, CASTS, met, NULL));

    uint64_t allocations = ovl_get_stats(world).allocations;
    int misses = 0;
    for (int i = 0; i < CASTS; i++) {
        ovl_cast_hit nearest, first;
        size_t count;
        bool any;
        assert_ok(ovl_cast_nearest(world, &made->casts[i], &nearest));
        assert_ok(ovl_cast_any(world, &made->casts[i], &any));
        assert_ok(ovl_cast_all(world, &made->casts[i], &first, 1, &count));
        assert_true(any == (count > 0) && met[i] == any);
        assert_same_handle(hits[i].component, nearest.component);
        assert_same_contact(&hits[i].contact, &nearest.contact);
        if (any) {
            assert_same_handle(first.component, nearest.component);
            assert_same_contact(&first.contact, &nearest.contact);
            assert_true(first.triangle == nearest.triangle && first.own_triangle == nearest.own_triangle);
        } else {
            assert_null_handle(nearest.component);
            assert_true(nearest.contact.time == 1 && is_near(nearest.contact.location, made->casts[i].goal));
            misses++;
        }
    }
    assert_in_range(misses, 1, CASTS / 2);
    assert_int_equal(ovl_get_stats(world).allocations, allocations);
}

static void an_entering_cast_at_its_blockers_foretells_a_sweep(void **state)
{
    ovl_world *world = *state;
    const level *made = build_level(world);
    assert_ok(ovl_set_pull_back(world, false));
    for (int i = 0; i < CASTS; i++) {
        ovl_query_filter filter = ovl_default_query_filter();
        ovl_cast_def cast = made->casts[i];
        filter.blockers_of = add_placed(world, &cast.start, BODIES);
        cast.entering = true;
        cast.filter = &filter;
        ovl_cast_hit foretold;
        assert_ok(ovl_cast_nearest(world, &cast, &foretold));

        ovl_move_def move = sweep_def(0);
        move.transform.position = cast.goal;
        ovl_hit hit;
        assert_ok(ovl_move(world, filter.blockers_of, &move, &hit));
        assert_same_handle(hit.component, foretold.component);
        if (hit.component.generation != 0)
            assert_same_contact(&hit.contact, &foretold.contact);
        assert_ok(ovl_destroy_component(world, filter.blockers_of));
        assert_int_equal(ovl_cast_nearest(world, &cast, &foretold), OVL_ERROR_STALE_HANDLE);
    }
}

static void what_is_near_is_what_measuring_each_body_finds(void **state)
{
    ovl_world *world = *state;
    const level *made = build_level(world);
    for (int i = 0; i < 100; i++) {
        ovl_near_def def = ovl_default_near_def();
        def.asking = made->casts[i].start;
        def.within = i % 4 - 1;
        static ovl_near_hit hits[BODIES];
        size_t count, expected = 0, overlaps;
        assert_ok(ovl_find_near(world, &def, hits, BODIES, &count));
        for (int body = 0; body < BODIES; body++) {
            ovl_gap gap;
            assert_ok(ovl_measure_gap(&def.asking, &made->bodies[body], &gap));
            if (gap.distance <= def.within + 1e-13) {
                assert_int_equal(hits[expected].user_data, body);
                assert_near(hits[expected++].gap.distance, gap.distance);
            }
        }
        assert_int_equal(count, expected);
        assert_ok(ovl_overlap_placed(world, &def.asking, NULL, NULL, 0, &overlaps));
        assert_true(def.within != 0 || overlaps == count);
    }
}

static void the_first_bad_entry_of_a_batch_is_named(void **state)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = 3;
    def.parallel_grain = 1;
    ovl_world *world = reopen_world(state, &def);
    ovl_cast_def casts[40];
    bool met[40];
    for (size_t i = 0; i < 40; i++)
        casts[i] = ovl_default_cast_def();
    casts[31].size = 0;
    casts[17].goal.y = NAN;
    size_t bad = 0;
    assert_refused(world, OVL_ERROR_INVALID_NUMBER, ovl_cast_any_batch(world, casts, 40, met, &bad));
    assert_int_equal(bad, 17);
    assert_error_mentions(world, "cast 17");
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_cast_any_batch(world, casts + 31, 9, met, &bad));
    assert_int_equal(bad, 0);
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_cast_nearest_batch(world, casts, 1, NULL, NULL));
    assert_ok(ovl_cast_nearest_batch(world, NULL, 0, NULL, NULL));
}

// Their thicknesses differ, so the times at which they are met differ in the last bits.
static void tiles_met_at_once_go_by_creation_order(void **state)
{
    ovl_world *world = *state;
    ovl_component tiles[8];
    for (int i = 0; i < 8; i++) {
        double thickness = 0.7 + 1.3 * i;
        ovl_placed_shape tile = ovl_shape_at(ovl_box(1, 1, thickness), ovl_vec(2 * i, 0, -thickness));
        tiles[i] = add_placed(world, &tile, 't');
    }
    for (int i = 0; i < 7; i++) {
        ovl_cast_def cast = ovl_default_cast_def();
        cast.start = ovl_shape_at(ovl_box(0.5, 0.5, 0.3), ovl_vec(2 * i + 1, 0, 3.1));
        cast.goal = ovl_vec(2 * i + 1, 0, -1);
        ovl_cast_hit hit;
        assert_ok(ovl_cast_nearest(world, &cast, &hit));
        assert_same_handle(hit.component, tiles[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_way_to_cast_gives_the_same_first_hit),
        WORLD_TEST(an_entering_cast_at_its_blockers_foretells_a_sweep),
        WORLD_TEST(what_is_near_is_what_measuring_each_body_finds),
        WORLD_TEST(the_first_bad_entry_of_a_batch_is_named),
        WORLD_TEST(tiles_met_at_once_go_by_creation_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
