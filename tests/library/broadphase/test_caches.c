// The pair cache and the neighbours: their counters may run out, and the check notices damage to them.
#include "field.h"
#include "tests/library/api/crowd.h"

enum {
    FRAMES = 12
};

static crowd people;

static uint64_t run_steps(ovl_world *world)
{
    uint64_t digest = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        digest = scramble(digest) ^ run_crowd(world, &people, 1);
        assert_ok(ovl_validate(world));
    }
    return digest;
}

static void stamps_start_again_when_they_run_out(void **state)
{
    gather_crowd(*state, &people);
    uint64_t expected = run_steps(*state);
    ovl_world *world = reopen_world(state, NULL);
    gather_crowd(world, &people);
    broadphase_of(world)->now = OVL_LAST_STAMP - FRAMES / 2 * OVL_STAMP_BATCH;
    world->stepper.plan.stamp = UINT8_MAX - 7;
    assert_int_equal(run_steps(world), expected);
    assert_true(broadphase_of(world)->now < OVL_LAST_STAMP / 2 && world->stepper.plan.stamp < 2 * FRAMES);
}

static void shuffle_one_by_one(ovl_world *world)
{
    for (size_t i = 0; i < CROWD_SIZE; i++) {
        ovl_vec3 goal = ovl_add(position_of(world, people.members[i]), ovl_vec(noise(i, 9) - 0.5, 0.2, 0));
        assert_ok(ovl_move_to(world, people.members[i], goal));
    }
    assert_true(broadphase_of(world)->keeps_neighbours);
}

// The lists of the first epoch are out of date by the time that its number comes round again.
static void neighbours_are_dropped_when_their_epoch_runs_out(void **state)
{
    ovl_world *world = *state;
    ovl_broadphase *broadphase = broadphase_of(world);
    gather_crowd(world, &people);
    shuffle_one_by_one(world);
    assert_int_equal(broadphase->neighbour_epoch, 1);
    broadphase->neighbour_epoch = UINT32_MAX;
    run_crowd(world, &people, 4);
    assert_int_equal(broadphase->neighbour_epoch, 1);
    for (uint32_t proxy = 0; proxy < CROWD_SIZE; proxy++)
        assert_null(ovl_neighbours_of(broadphase, proxy));
    shuffle_one_by_one(world);
}

static void assert_fault(const ovl_world *world, const char *expected)
{
    const char *fault = ovl_broadphase_check(broadphase_of(world));
    assert_string_equal(fault ? fault : "", expected);
}

static void the_check_notices_a_lost_repeated_or_misplaced_pair(void **state)
{
    ovl_world *world = *state;
    gather_crowd(world, &people);
    run_crowd(world, &people, 3);
    ovl_shard *shard = &broadphase_of(world)->shards.items[0];
    assert_true(shard->linked.count > 1 && shard->unlinked.count > 0);
    assert_fault(world, "");

    ovl_cached_pair *pairs = shard->linked.items, first = pairs[0];
    shard->linked.count--;
    assert_fault(world, "a candidate pair is not cached");
    shard->linked.count++;
    pairs[0] = pairs[1];
    assert_fault(world, "a pair is cached twice");
    pairs[0] = shard->unlinked.items[0];
    assert_fault(world, "a cached pair is in the wrong list");
    pairs[0] = first;
}

static void the_check_notices_lost_neighbours(void **state)
{
    ovl_world *world = *state;
    gather_crowd(world, &people);
    shuffle_one_by_one(world);
    ovl_neighbours *list = NULL;
    for (uint32_t proxy = 0; proxy < CROWD_SIZE && (!list || list->count == OVL_NONE); proxy++)
        list =
            world->scene.lists.items[proxy].count > 0 ? ovl_neighbours_of(broadphase_of(world), proxy) : NULL;
    assert_non_null(list);
    uint32_t count = list->count;
    list->count = 0;
    assert_fault(world, "a candidate pair is not cached");
    list->count = count;
}

static void the_check_notices_wrong_bounds_and_trees(void **state)
{
    ovl_world *world = *state;
    ovl_broadphase *broadphase = broadphase_of(world);
    uint32_t body = add_box(world, 'a', 0).index;
    world->scene.bodies.items[body].position.x = 0.01;
    assert_fault(world, "a body's bounds are out of date");
    world->scene.bodies.items[body].position.x = 0;

    uint32_t place = ovl_proxy_of(broadphase, body)->place;
    ovl_tree *tree = &broadphase->trees[ovl_proxy_of(broadphase, body)->flags & OVL_PROXY_MOVING];
    float *face = &tree->nodes.items[place / OVL_FAN].high[0][place % OVL_FAN];
    *face /= 2;
    assert_fault(world, "a tree is unsound");
    *face *= 2;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(stamps_start_again_when_they_run_out),
        WORLD_TEST(neighbours_are_dropped_when_their_epoch_runs_out),
        WORLD_TEST(the_check_notices_a_lost_repeated_or_misplaced_pair),
        WORLD_TEST(the_check_notices_lost_neighbours),
        WORLD_TEST(the_check_notices_wrong_bounds_and_trees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
