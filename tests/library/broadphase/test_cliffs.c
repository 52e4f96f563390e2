// What would make the broadphase slow in awkward worlds, as far as that shows without a clock.
#include "field.h"

static ovl_component add_at(ovl_world *world, ovl_shape shape, ovl_vec3 position, ovl_profile profile)
{
    ovl_component_def def = ovl_default_component_def();
    def.shape = shape;
    def.transform.position = position;
    assert_ok(ovl_apply_profile(&def.filter, profile));
    return add(world, &def);
}

static ovl_vec3 on_the_ground(dice *d, double side)
{
    double x = between(d, 0, side);
    return ovl_vec(x, between(d, 0, side), 0);
}

static void nudge_all(ovl_world *world, const ovl_component *bodies, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_ok(
            ovl_queue_move_to(world, bodies[i], ovl_add(position_of(world, bodies[i]), ovl_vec(0.1, 0, 0))));
    assert_ok(ovl_step(world));
}

static void every_distant_arena_is_sharp(void **state)
{
    enum {
        ARENAS = 200,
        BODIES = 20 * ARENAS
    };
    static ovl_component bodies[BODIES];
    ovl_world *world = *state;
    dice d = {.state = 1};
    for (size_t i = 0; i < BODIES; i++) {
        ovl_vec3 place = ovl_add(on_the_ground(&d, 40), ovl_vec(1e9 * (double)(i % ARENAS), 0, 0));
        bodies[i] = add_at(world, ovl_box(1, 1, 1), place, OVL_PROFILE_OVERLAP_ALL);
    }
    for (int frame = 0; frame < 5; frame++)
        nudge_all(world, bodies, BODIES);
    assert_int_equal(broadphase_of(world)->space.axes[0].count, ARENAS);
    assert_in_range(ovl_get_stats(world).exact_tests, 0, BODIES / 20);
    assert_in_range(ovl_get_stats(world).cached_pairs, 1, BODIES);
}

// A cast pays for each gap that it crosses.
static void bodies_that_are_all_far_apart_get_few_gaps(void **state)
{
    ovl_world *world = *state;
    dice d = {.state = 2};
    for (int i = 0; i < 4000; i++)
        add_at(world, ovl_box(1, 1, 1), random_vector(&d, 1e12), OVL_PROFILE_BLOCK_ALL);
    for (int axis = 0; axis < 3; axis++)
        assert_in_range(broadphase_of(world)->space.axes[axis].count, 1, 10);
}

// Pawns leave the zone and join it, and one is made in it, but its links with the walls are never looked at.
static void rolling_back_leaves_a_zone_alone(void **state)
{
    enum {
        WALLS = 3000,
        PAWNS = 100
    };
    ovl_world *world = *state;
    dice d = {.state = 3};
    ovl_component pawns[PAWNS];
    for (size_t i = 0; i < WALLS; i++)
        add_at(world, ovl_box(1, 1, 1), on_the_ground(&d, 500), OVL_PROFILE_BLOCK_ALL);
    for (size_t i = 0; i < PAWNS; i++)
        pawns[i] = add_at(world, ovl_sphere(1), ovl_vec(5 * (double)i, 0, i % 10 ? 0 : 50), OVL_PROFILE_PAWN);
    add_at(world, ovl_box(600, 600, 5), ovl_vec(0, 0, 0), OVL_PROFILE_TRIGGER);
    ovl_snapshot *snapshot = NULL;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_save(world, snapshot));
    for (int round = 0; round < 12; round++) {
        add_at(world, ovl_sphere(1), ovl_vec(0, 9, 0), OVL_PROFILE_PAWN);
        for (size_t i = 0; i < PAWNS; i++)
            assert_ok(
                ovl_queue_move_to(world, pawns[i], ovl_vec(5 * (double)i, 20, chance(&d, 10) ? 50 : 0)));
        assert_ok(ovl_step(world));
        assert_in_range(ovl_get_stats(world).cached_pairs, PAWNS / 2, 2 * PAWNS);
        assert_ok(ovl_restore(world, snapshot));
        assert_ok(ovl_validate(world));
    }
    ovl_destroy_snapshot(snapshot);
}

// Long lists grow, shrink and move in the pool between the save and the restore.
static void rolling_back_finds_the_links_that_changed_between_zones(void **state)
{
    enum {
        BODIES = 400,
        ZONES = 8
    };
    ovl_world *world = *state;
    dice d = {.state = 4};
    ovl_component bodies[BODIES];
    for (size_t i = 0; i < BODIES; i++)
        bodies[i] =
            add_at(world, ovl_sphere(i < ZONES ? 35 : 3), on_the_ground(&d, 100), OVL_PROFILE_OVERLAP_ALL);
    ovl_snapshot *snapshot = NULL;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    for (int round = 0; round < 40; round++) {
        nudge_all(world, bodies, BODIES);
        assert_ok(ovl_save(world, snapshot));
        for (size_t i = 0; i < BODIES; i++)
            if (chance(&d, i < ZONES ? 15 : 3))
                assert_ok(ovl_queue_move_to(world, bodies[i], on_the_ground(&d, 100)));
        assert_ok(ovl_step(world));
        assert_ok(ovl_restore(world, snapshot));
        assert_ok(ovl_validate(world));
    }
    ovl_destroy_snapshot(snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_distant_arena_is_sharp),
        WORLD_TEST(bodies_that_are_all_far_apart_get_few_gaps),
        WORLD_TEST(rolling_back_leaves_a_zone_alone),
        WORLD_TEST(rolling_back_finds_the_links_that_changed_between_zones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
