// Fails each allocation in turn while the engine replays a world that the model has verified.
// Whatever fails, recovering as the headers describe must lead to the same events and state hashes.
#include "failing_allocator.h"
#include "tests/model/trial.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    SAVES = 6,
    MOST_SEEDS = 100, // to try, for a world that has what a test needs
    LONG_LIST = 80
};

typedef struct totals {
    size_t failures, harmless, fatal, tolerated;
    tally recorded;
} totals;

typedef struct attempt {
    failing_allocator allocator;
    player player;
    host host;
    ovl_snapshot *snapshot;
    size_t next_turn, saved_turn;
    bool noticed, world_failed;
} attempt;

static void relent(void *context, bool world_failed)
{
    attempt *a = context;
    require(&a->player, a->allocator.refusals > 0 && !a->noticed,
            "out of memory, though no allocation failed");
    a->allocator.persistent = false;
    a->noticed = true;
    a->world_failed = world_failed;
}

static bool must_repeat(attempt *a, ovl_status status)
{
    if (status == OVL_OK)
        return false;
    assert_int_equal(status, OVL_ERROR_OUT_OF_MEMORY);
    assert_false(a->noticed);
    relent(a, false);
    return true;
}

static ovl_world *create_world(attempt *a)
{
    ovl_world *world = NULL;
    while (must_repeat(a, create_world_for(&a->player, &a->host, &world)))
        assert_null(world);
    return world;
}

// Validation allocates too, but is no part of the scenario.
static void assert_valid(attempt *a)
{
    failing_allocator armed = a->allocator;
    a->allocator.fail_at = 0;
    a->allocator.persistent = false;
    assert_int_equal(ovl_validate(a->player.world), OVL_OK);
    armed.blocks_lent = a->allocator.blocks_lent;
    a->allocator = armed;
}

static void restore(attempt *a, ovl_world *world)
{
    uint64_t hash = ovl_state_hash(world);
    while (must_repeat(a, restore_into(&a->player, world, a->snapshot))) {
        a->world_failed = ovl_world_status(world) != OVL_OK;
        assert_true(a->world_failed || ovl_state_hash(world) == hash);
    }
    assert_valid(a);
    a->next_turn = a->saved_turn;
}

static void save(attempt *a)
{
    while (must_repeat(a, ovl_save(a->player.world, a->snapshot))) {
        if (a->next_turn > 0) {
            restore(a, a->player.world); // shows that the snapshot kept what it held
            return;
        }
    }
    a->saved_turn = a->next_turn;
}

static void move_to_another_world(attempt *a)
{
    ovl_world *old = a->player.world;
    a->host.threads = a->host.threads % 3 + 1;
    restore(a, create_world(a));
    ovl_destroy_world(old);
}

static void assert_refuses_everything(attempt *a)
{
    ovl_world *world = a->player.world;
    ovl_component_def def = ovl_default_component_def();
    ovl_transform transform;
    size_t count;
    assert_int_equal(ovl_world_status(world), OVL_ERROR_WORLD_FAILED);
    assert_int_equal(ovl_step(world), OVL_ERROR_WORLD_FAILED);
    assert_int_equal(ovl_create_component(world, &def, NULL), OVL_ERROR_WORLD_FAILED);
    assert_int_equal(ovl_move_to(world, a->player.components[0], ovl_vec(0, 0, 0)), OVL_ERROR_WORLD_FAILED);
    assert_int_equal(ovl_get_transform(world, a->player.components[0], OVL_POSE, &transform),
                     OVL_ERROR_WORLD_FAILED);
    assert_int_equal(ovl_cast_ray(world, ovl_vec(0, 0, 0), ovl_vec(1, 0, 0), NULL, NULL, 0, &count),
                     OVL_ERROR_WORLD_FAILED);
    assert_int_equal(ovl_save(world, a->snapshot), OVL_ERROR_WORLD_FAILED);
    assert_int_equal(ovl_state_hash(world), 0);
}

// A failed world may be restored or destroyed, so attempts take turns.
static void recover(attempt *a)
{
    assert_refuses_everything(a);
    if (a->allocator.fail_at % 3 == 0)
        move_to_another_world(a);
    else
        restore(a, a->player.world);
}

static void play_to_the_end(attempt *a)
{
    size_t turns = a->player.script->turns.count;
    bool moved = false;
    while (a->next_turn < turns && !a->player.differed) {
        if (a->next_turn % (turns / SAVES + 1) == 0)
            save(a);
        if (!moved && a->next_turn > turns * 3 / 5) {
            moved = true;
            move_to_another_world(a);
        }
        bool noticed_earlier = a->noticed;
        replay_turn(&a->player, a->next_turn++);
        if (a->player.abandoned)
            recover(a);
        else if (a->noticed && !noticed_earlier)
            assert_valid(a);
    }
}

// Whether the world made as many as `fail_at` requests.
static bool survive(const script *s, host h, failing_allocator allocator, totals *sum)
{
    arena memory = {0};
    attempt a = {.allocator = allocator, .player = make_player(&memory, s, stderr, 1), .host = h};
    a.host.allocator = allocator_hooks(&a.allocator);
    a.player.on_out_of_memory = relent;
    a.player.context = &a;
    a.player.world = create_world(&a);
    while (must_repeat(&a, ovl_create_snapshot(&a.host.allocator, &a.snapshot)))
        assert_null(a.snapshot);
    play_to_the_end(&a);
    if (a.player.differed)
        fail_msg("after failing request %zu%s", allocator.fail_at,
                 allocator.persistent ? " and those after it" : "");

    ovl_destroy_world(a.player.world);
    ovl_destroy_snapshot(a.snapshot);
    arena_free(&memory);
    assert_int_equal(a.allocator.blocks_lent, 0);
    assert_false(a.allocator.misused);
    if (a.allocator.refusals == 0)
        return false;
    sum->failures++;
    sum->fatal += a.world_failed;
    sum->harmless += a.noticed && !a.world_failed;
    sum->tolerated += !a.noticed;
    return true;
}

static void fail_each_allocation(totals *sum, const style *scenario, uint64_t seed, host h)
{
    trial t;
    trial_options options = {.seed = seed, .style = scenario, .mutating = true, .report = stderr};
    assert_true(run_trial(&t, &options, &sum->recorded));
    failing_allocator allocator = {.fail_at = 1};
    for (; survive(&t.script, h, allocator, sum); allocator.persistent = !allocator.persistent)
        allocator.fail_at += allocator.persistent;
    assert_true(allocator.fail_at > 10);
    close_trial(&t);
}

static void every_operation_survives(void **state)
{
    totals *sum = *state;
    const style scenario = {"tiny", .fewest = 6, .most = 9, .spacing = 65, .operations = 200};
    uint32_t seed = 0;
    for (operation_kind kind = 0; kind < OPERATION_KINDS; kind++) {
        while (sum->recorded.calls[kind] == 0 && !is_about_characters(kind)) {
            seed++;
            assert_in_range(seed, 1, MOST_SEEDS);
            fail_each_allocation(sum, &scenario, seed, (host){.threads = seed % 2 + 1, .parallel_grain = 1});
        }
    }
    assert_true(sum->harmless > 0 && sum->fatal > 0);
}

static void worlds_on_threads_survive(void **state)
{
    const style drifting = {"squads",    .fewest = 40,    .most = 40,      .spacing = 130,
                            .plain = 30, .operations = 4, .drift_steps = 6};
    fail_each_allocation(*state, &drifting, 2, (host){.threads = 2, .parallel_grain = 1, .openmp = true});
    fail_each_allocation(*state, &drifting, 1, (host){.threads = 3, .parallel_grain = 1});
}

// In the first world that has what a test needs.
static void fail_each_allocation_where(totals *sum, const style *scenario, bool (*suits)(const tally *))
{
    trial_options options = {.style = scenario, .mutating = true, .report = stderr};
    for (tally scouted = {0}; !suits(&scouted);) {
        scouted = (tally){0};
        options.seed++;
        assert_in_range(options.seed, 1, MOST_SEEDS);
        assert_true(run_trials(options, 1, &scouted));
    }
    fail_each_allocation(sum, scenario, options.seed, (host){.threads = 2, .parallel_grain = 16});
}

static bool has_long_list(const tally *scouted)
{
    return scouted->longest_list > LONG_LIST;
}

static void long_lists_survive(void **state)
{
    const style scenario = {"giant",     .fewest = 130,   .most = 130,      .spacing = 250,
                            .plain = 95, .operations = 1, .drift_steps = 2, .giants = 2};
    fail_each_allocation_where(*state, &scenario, has_long_list);
}

static bool has_geometries_and_ignores(const tally *scouted)
{
    return scouted->geometry_begins > 0 && scouted->reached.ignoring > 0;
}

static bool has_neighbours_and_gaps(const tally *scouted)
{
    return scouted->reached.neighbour_moves > 0 && scouted->reached.steps_with_gaps > 0;
}

static void geometries_ignores_neighbours_and_gaps_survive(void **state)
{
    style scenario = {"squads", .fewest = 15, .most = 15, .spacing = 90, .operations = 10, .drift_steps = 2};
    fail_each_allocation_where(*state, &scenario, has_geometries_and_ignores);
    scenario = (style){"flock", .fewest = 70, .most = 70, .spacing = 200, .plain = 95, .drift_steps = 1};
    fail_each_allocation_where(*state, &scenario, has_neighbours_and_gaps);
}

static bool has_every_walk(const tally *scouted)
{
    const size_t *calls = scouted->calls;
    return calls[OP_WALK] > 0 && calls[OP_QUEUE_WALK] > 0 && calls[OP_QUEUE_WALKS] > 0 &&
           calls[OP_STEP] > 0 && scouted->walks.touching > 0 && scouted->walks.meetings > 0 &&
           scouted->geometry_hits > 0;
}

static void characters_survive(void **state)
{
    const style scenario = {"town",          .fewest = 16,     .most = 16,      .spacing = 90,
                            .operations = 6, .drift_steps = 2, .characters = 50};
    fail_each_allocation_where(*state, &scenario, has_every_walk);
}

int main(void)
{
    totals sum = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_operation_survives, &sum),
        cmocka_unit_test_prestate(worlds_on_threads_survive, &sum),
        cmocka_unit_test_prestate(long_lists_survive, &sum),
        cmocka_unit_test_prestate(geometries_ignores_neighbours_and_gaps_survive, &sum),
        cmocka_unit_test_prestate(characters_survive, &sum),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    printf(
        "%zu allocation failures tried: %zu refused a call, %zu failed the world, %zu were worked around\n",
        sum.failures, sum.harmless, sum.fatal, sum.tolerated);
    return failed;
}
