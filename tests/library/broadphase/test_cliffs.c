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

// Each `kind` gives another filter. It notices its own channel unless it is `aloof`.
static ovl_component add_filtered(ovl_world *world, unsigned kind, uint8_t channel, bool aloof,
                                  ovl_vec3 position)
{
    ovl_component_def def = box_def('f', 0);
    def.transform.position = position;
    def.filter.channel = channel;
    for (unsigned bit = 0; bit < 10; bit++)
        def.filter.responses[22 + bit] = kind >> bit & 1 ? OVL_BLOCK : OVL_OVERLAP;
    def.filter.responses[channel] = aloof ? OVL_IGNORE : OVL_OVERLAP;
    return add(world, &def);
}

static void assert_no_candidate_for_its_like(const ovl_world *world, ovl_component body)
{
    const ovl_broadphase *broadphase = broadphase_of(world);
    unsigned group = ovl_proxy_of(broadphase, body.index)->group;
    assert_false(broadphase->groups.items[group].partners >> group & 1);
}

static void a_pool_that_comes_after_many_filters_still_ignores_itself(void **state)
{
    ovl_world *world = *state;
    for (unsigned kind = 0; kind < 300; kind++)
        add_filtered(world, kind, kind % 7, false, ovl_vec(10 + 3 * kind, 0, 0));
    ovl_component shots[2000];
    for (size_t i = 0; i < COUNT_OF(shots); i++)
        shots[i] = add_filtered(world, 0, 6, true, ovl_vec(0, 0, 0));
    nudge_all(world, shots, COUNT_OF(shots));
    for (size_t i = 0; i < COUNT_OF(shots); i++)
        assert_no_candidate_for_its_like(world, shots[i]);
}

// They share with those on their own channel that ignore it too, and with none of the rest.
static void more_pools_than_groups_all_ignore_themselves(void **state)
{
    enum {
        KINDS = 100,
        EACH = 300
    };
    static ovl_component bodies[KINDS * EACH];
    ovl_world *world = *state;
    for (unsigned i = 0; i < KINDS * EACH; i++) {
        unsigned kind = i % KINDS;
        bodies[i] = add_filtered(world, kind, kind % 5, kind % 2, ovl_vec(5 * kind, kind % 2 ? 0 : 3 * i, 0));
    }
    assert_true(broadphase_of(world)->groups.crowds_share);
    for (size_t i = 1; i < COUNT_OF(bodies); i += 2)
        assert_no_candidate_for_its_like(world, bodies[i]);
    assert_ok(ovl_validate(world));

    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        if (i % KINDS >= 20)
            assert_ok(ovl_destroy_component(world, bodies[i]));
    assert_false(broadphase_of(world)->groups.crowds_share);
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

// How many nodes a point is in, on average.
static double cover_below(const ovl_tree *tree, uint32_t index, uint32_t height, double ground)
{
    const ovl_tree_node *node = &tree->nodes.items[index];
    ovl_aabb box = ovl_node_box(node);
    double cover = (box.high[0] - box.low[0]) * (box.high[1] - box.low[1]) / ground;
    for (uint32_t child = 0; height > 0 && child < OVL_FAN; child++)
        if (node->children[child] != OVL_NONE)
            cover += cover_below(tree, node->children[child], height - 1, ground);
    return cover;
}

static void a_level_is_replaced_wall_by_wall_with_no_rebuild(void **state)
{
    enum {
        WALLS = 10000,
        SIDE = 1000
    };
    static ovl_component walls[WALLS];
    ovl_world *world = *state;
    const ovl_broadphase *broadphase = broadphase_of(world);
    const ovl_tree *tree = &broadphase->trees[OVL_RESTING_TREE];
    dice d = {.state = 5};
    for (size_t i = 0; i < WALLS; i++)
        walls[i] = add_at(world, ovl_box(1, 1, 1), on_the_ground(&d, SIDE), OVL_PROFILE_BLOCK_ALL);
    ovl_tree_rebuild((ovl_tree *)tree);
    double fresh = cover_below(tree, tree->root, tree->height, SIDE * SIDE);
    uint64_t rebuilds = broadphase->forest.rebuilds;
    size_t room = tree->nodes.capacity;
    for (size_t edit = 0; edit < 6 * (size_t)WALLS; edit++) {
        size_t i = edit < WALLS ? edit : roll(&d, WALLS);
        assert_ok(ovl_destroy_component(world, walls[i]));
        walls[i] = add_at(world, ovl_box(1, 1, 1), ovl_add(on_the_ground(&d, SIDE), ovl_vec(2 * SIDE, 0, 0)),
                          OVL_PROFILE_BLOCK_ALL);
    }
    assert_int_equal(broadphase->forest.rebuilds, rebuilds);
    assert_int_equal(tree->nodes.capacity, room);
    assert_true(cover_below(tree, tree->root, tree->height, SIDE * SIDE) < 2 * fresh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_distant_arena_is_sharp),
        WORLD_TEST(bodies_that_are_all_far_apart_get_few_gaps),
        WORLD_TEST(a_pool_that_comes_after_many_filters_still_ignores_itself),
        WORLD_TEST(more_pools_than_groups_all_ignore_themselves),
        WORLD_TEST(a_level_is_replaced_wall_by_wall_with_no_rebuild),
        WORLD_TEST(rolling_back_leaves_a_zone_alone),
        WORLD_TEST(rolling_back_finds_the_links_that_changed_between_zones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
