// What a walk finds near a capsule, after sifting and by its closed forms, against the exact gap.
#include "api/world.h"
#include "character/surroundings.h"
#include "tests/library/api/fixture.h"
#include "tests/model/dice.h"

static ovl_vec3 random_vector(dice *d, double reach)
{
    double x = between(d, -reach, reach), y = between(d, -reach, reach);
    return ovl_vec(x, y, between(d, -reach, reach));
}

// Its geometry may be vast, a sliver or flat. The caller releases it.
static ovl_geometry *random_geometry(dice *d, ovl_geometry_kind kind)
{
    static const double reaches[] = {0.1, 2, 2, 2, 50, 1e5};
    ovl_vec3 points[9];
    float heights[9];
    double reach = PICK(d, reaches);
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = random_vector(d, i == 0 ? 1 : reach);
        heights[i] = (float)between(d, -1, 1);
    }
    if (chance(d, 25))
        points[2] = ovl_add(ovl_scale(ovl_add(points[0], points[1]), 0.5), random_vector(d, 1e-7));
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = kind;
    def.number_type = kind == OVL_GEOMETRY_HEIGHT_FIELD ? OVL_FLOAT : OVL_DOUBLE;
    def.points = points;
    def.point_count = 3 + roll(d, 7);
    def.triangles = (const uint32_t[]){0, 1, 2};
    def.triangle_count = 1;
    def.heights = heights;
    def.columns = def.rows = 3;
    def.cell_x = def.cell_y = 1.5;
    ovl_geometry *made;
    assert_ok(ovl_create_geometry(&def, &made, NULL));
    return made;
}

static ovl_component add_random_blocker(ovl_world *world, dice *d)
{
    static const ovl_geometry_kind kinds[] = {OVL_GEOMETRY_MESH, OVL_GEOMETRY_MESH, OVL_GEOMETRY_HULL,
                                              OVL_GEOMETRY_HEIGHT_FIELD};
    const ovl_shape shapes[] = {ovl_box(1, 0.3, 2), ovl_sphere(0.7), ovl_capsule(0.5, 2)};
    ovl_component_def def = ovl_default_component_def();
    assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL));
    def.shape = PICK(d, shapes);
    def.geometry = chance(d, 70) ? random_geometry(d, PICK(d, kinds)) : NULL;
    def.transform.position = random_vector(d, 3);
    ovl_vec3 angles = random_vector(d, chance(d, 70) ? 180 : 0);
    def.transform.rotation = ovl_quat_from_angles(angles.x, angles.y, angles.z);
    def.transform.scale = chance(d, 30) ? random_vector(d, 2) : ovl_vec(1, 1, 1);
    if (def.geometry && chance(d, 10))
        def.transform.scale.z = 0;
    ovl_component added = add(world, &def);
    ovl_release_geometry(def.geometry);
    return added;
}

static void the_nearest_surface_is_found_whenever_it_is_within_reach(void **state)
{
    ovl_world *world = *state;
    ovl_component_def def = ovl_default_component_def();
    assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN));
    def.shape = ovl_capsule(1, 2);
    const ovl_component walker = add(world, &def);
    const ovl_volume capsule = ovl_volume_of(&world->scene, walker.index);
    const ovl_upright shape = {{0, 0, 0}, 2, 1};
    const ovl_frame3 frame = {.depth = 1, .rotation = ovl_no_rotation()};
    ovl_walk_room room = {0};
    dice d = {.state = 1};
    int compared = 0;
    for (int trial = 0; trial < 20000; trial++) {
        const ovl_component blocker = add_random_blocker(world, &d);
        const ovl_volume volume = ovl_volume_of(&world->scene, blocker.index);
        ovl_surroundings around = {
            .walker = walker.index, .frame = &frame, .per_radius = 1, .slack = 1e-4, .room = &room};
        assert_ok(ovl_enter_query(world, &around.view));
        ovl_gap exact;
        if (ovl_find_gap(&capsule, &volume, 3, &exact) && exact.distance > 0) {
            ovl_nearby nearby;
            ovl_find_nearby(&around, &shape, exact.distance + 1e-4, &nearby);
            assert_true(nearby.count > 0 && fabs(nearby.items[0].gap - exact.distance) < 1e-5);
            compared++;
        }
        assert_ok(ovl_destroy_component(world, blocker));
    }
    assert_true(compared > 5000);
    ovl_free_walk_room(&room, world->scene.memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {WORLD_TEST(the_nearest_surface_is_found_whenever_it_is_within_reach)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
