// Queued sweeps in crowds larger than the model's, against immediate sweeps and across thread counts.
#include "tests/library/api/fixture.h"
#include "tests/model/dice.h"

enum {
    MOST_PAWNS = 3000
};

typedef struct crowd {
    ovl_world *world;
    size_t count;
    ovl_component pawns[MOST_PAWNS];
} crowd;

// Pawn `i` stands in column `i % columns` of a grid. A grain of 1 makes every loop use every thread.
static void gather(crowd *self, uint32_t threads, size_t count, size_t columns, double spacing,
                   ovl_response response)
{
    ovl_world_def world = ovl_default_world_def();
    world.threads = threads;
    world.parallel_grain = threads > 1;
    assert_ok(ovl_create_world(&world, &self->world));
    self->count = count;
    for (size_t i = 0; i < count; i++) {
        size_t row = i / columns;
        ovl_component_def def = ovl_default_component_def();
        def.shape = i % 3 ? ovl_capsule(40, 90) : ovl_box(40, 40, 90);
        def.transform.position = ovl_vec(spacing * (double)(i % columns), spacing * (double)row, 0);
        def.user_data = i;
        memset(def.filter.responses, response, sizeof def.filter.responses);
        self->pawns[i] = add(self->world, &def);
    }
}

static ovl_vec3 random_offset(dice *d, double most)
{
    double x = (double)roll(d, 2001) / 1000 - 1, y = (double)roll(d, 2001) / 1000 - 1;
    return ovl_vec(most * x, most * y, 0);
}

static ovl_move_def sweep_by(ovl_vec3 offset)
{
    ovl_move_def def = ovl_default_move_def();
    def.transform.position = offset;
    def.offset = def.sweep = true;
    return def;
}

static void assert_same_places(const crowd *a, const crowd *b)
{
    for (size_t i = 0; i < a->count; i++) {
        ovl_vec3 first = position_of(a->world, a->pawns[i]), second = position_of(b->world, b->pawns[i]);
        assert_memory_equal(&first, &second, sizeof first);
    }
}

// The first `count` events of each.
static void assert_same_events(ovl_events a, ovl_events b, size_t count)
{
    assert_true(a.count >= count && b.count >= count);
    for (size_t i = 0; i < count; i++) {
        assert_true(a.items[i].kind == b.items[i].kind && a.items[i].flags == b.items[i].flags);
        assert_true(a.items[i].self.user_data == b.items[i].self.user_data);
        assert_true(a.items[i].other.user_data == b.items[i].other.user_data);
    }
}

// Each pawn is swept by `drift`, and by up to `jitter` more. Returns the hits.
static size_t compare_with_immediate_sweeps(uint32_t threads, size_t columns, ovl_vec3 drift, double jitter)
{
    static crowd queued, immediate;
    gather(&queued, threads, MOST_PAWNS, columns, 84, OVL_BLOCK);
    gather(&immediate, 1, MOST_PAWNS, columns, 84, OVL_BLOCK);
    dice d = {.state = 1};
    size_t hits = 0;
    for (int frame = 0; frame < 4; frame++) {
        for (size_t i = 0; i < MOST_PAWNS; i++) {
            ovl_vec3 offset = random_offset(&d, jitter);
            ovl_move_def def = sweep_by(ovl_vec(drift.x + offset.x, drift.y + offset.y, 0));
            assert_ok(ovl_queue_move(queued.world, queued.pawns[i], &def));
            assert_ok(ovl_move(immediate.world, immediate.pawns[i], &def, NULL));
        }
        assert_ok(ovl_step(queued.world));
        assert_ok(ovl_step(immediate.world));
        assert_same_places(&queued, &immediate);
        ovl_events events = ovl_step_events(queued.world);
        assert_int_equal(events.count, ovl_step_events(immediate.world).count);
        assert_same_events(events, ovl_step_events(immediate.world), events.count);
        hits += events.count;
    }
    assert_ok(ovl_validate(queued.world));
    ovl_destroy_world(queued.world);
    ovl_destroy_world(immediate.world);
    return hits;
}

static void a_packed_crowd_ends_where_immediate_sweeps_put_it(void **state)
{
    (void)state;
    for (uint32_t threads = 1; threads <= 3; threads++)
        assert_true(compare_with_immediate_sweeps(threads, 50, ovl_vec(0, 0, 0), 12) > MOST_PAWNS);
}

// Each crosses many others, and so has too many candidates to list.
static void so_does_one_whose_sweeps_are_long(void **state)
{
    (void)state;
    assert_true(compare_with_immediate_sweeps(2, 50, ovl_vec(0, 0, 0), 2000) > MOST_PAWNS);
}

static void a_line_follows_its_leader_only_if_the_leader_goes_first(void **state)
{
    (void)state;
    assert_int_equal(compare_with_immediate_sweeps(2, MOST_PAWNS, ovl_vec(-30, 0, 0), 0), 0);
    assert_true(compare_with_immediate_sweeps(2, MOST_PAWNS, ovl_vec(30, 0, 0), 0) > 3 * MOST_PAWNS);
}

// One world's margins and cached pairs are thrown away before each step, so it searches for every sweep.
static void the_pair_cache_loses_no_touch(void **state)
{
    (void)state;
    static crowd cached, searched;
    static ovl_vec3 velocities[MOST_PAWNS];
    gather(&cached, 2, MOST_PAWNS, 50, 130, OVL_OVERLAP);
    gather(&searched, 1, MOST_PAWNS, 50, 130, OVL_OVERLAP);
    dice d = {.state = 2};
    size_t touches = 0;
    for (int frame = 0; frame < 30; frame++) {
        ovl_snapshot *snapshot;
        assert_ok(ovl_create_snapshot(NULL, &snapshot));
        assert_ok(ovl_save(cached.world, snapshot));
        assert_ok(ovl_restore(searched.world, snapshot));
        ovl_destroy_snapshot(snapshot);
        for (size_t i = 0; i < MOST_PAWNS; i++) {
            if (frame == 0 || chance(&d, 2))
                velocities[i] = random_offset(&d, 4);
            ovl_move_def def =
                sweep_by(chance(&d, 1) ? random_offset(&d, i % 2 ? 150 : 1500) : velocities[i]);
            def.sweep = i % 5 > 0;
            assert_ok(ovl_queue_move(cached.world, cached.pawns[i], &def));
            assert_ok(ovl_queue_move(searched.world, cached.pawns[i], &def));
        }
        assert_ok(ovl_step(cached.world));
        assert_ok(ovl_step(searched.world));
        ovl_events events = ovl_step_events(cached.world);
        assert_int_equal(events.count, ovl_step_events(searched.world).count);
        assert_same_events(events, ovl_step_events(searched.world), events.count);
        for (size_t i = 0; i < events.count; i++)
            touches += events.items[i].flags & OVL_EVENT_SWEPT;
    }
    assert_true(touches > MOST_PAWNS);
    ovl_destroy_world(cached.world);
    ovl_destroy_world(searched.world);
}

static ovl_status sweep_into_a_pile(crowd *self, uint32_t threads, size_t count, uint64_t max_links)
{
    gather(self, threads, count, count, 100, OVL_OVERLAP);
    assert_ok(ovl_set_max_links(self->world, max_links));
    ovl_move_def def = sweep_def(-100);
    for (size_t i = 0; i < count; i++)
        assert_ok(ovl_queue_move(self->world, self->pawns[i], &def));
    return ovl_step(self->world);
}

static void a_swept_pile_makes_its_first_begins(void **state)
{
    (void)state;
    static crowd unlimited, limited;
    assert_ok(sweep_into_a_pile(&unlimited, 1, 450, 0));
    for (uint32_t threads = 1; threads <= 2; threads++) {
        assert_int_equal(sweep_into_a_pile(&limited, threads, 450, 1000), OVL_ERROR_LIMIT);
        assert_int_equal(ovl_get_stats(limited.world).links, 1000);
        assert_same_places(&unlimited, &limited);
        assert_same_events(ovl_step_events(unlimited.world), ovl_step_events(limited.world), 2000);
        ovl_destroy_world(limited.world);
    }
    ovl_destroy_world(unlimited.world);
}

static void a_swept_pile_takes_bounded_memory_and_can_disperse(void **state)
{
    (void)state;
    static crowd piled;
    assert_int_equal(sweep_into_a_pile(&piled, 2, MOST_PAWNS, 1000), OVL_ERROR_LIMIT);
    assert_true(ovl_get_stats(piled.world).bytes < 60000000); // all its touches would take 470 MB
    for (size_t i = 0; i < MOST_PAWNS; i++)
        assert_ok(ovl_queue_move_to(piled.world, piled.pawns[i], ovl_vec(100 * (double)i, 0, 0)));
    assert_ok(ovl_step(piled.world));
    assert_int_equal(ovl_get_stats(piled.world).links, 0);
    assert_ok(ovl_validate(piled.world));
    ovl_destroy_world(piled.world);
}

// Every shot passes through every trigger, and ends clear of them all.
static void touches_past_the_room_for_them_are_lost_in_turn_order_and_reported(void **state)
{
    enum {
        TRIGGERS = 100,
        SHOTS = 700
    };
    ovl_world *world = *state;
    assert_ok(ovl_set_max_links(world, TRIGGERS));
    for (int i = 0; i < TRIGGERS; i++)
        add_box(world, 't', 10 + 10 * i);
    ovl_component_def shot = box_def('s', 0);
    shot.filter.channel = OVL_CHANNEL_FIRST_FREE;
    shot.filter.responses[OVL_CHANNEL_FIRST_FREE] = OVL_IGNORE;
    ovl_move_def def = sweep_def(2000);
    for (int i = 0; i < SHOTS; i++)
        assert_ok(ovl_queue_move(world, add(world, &shot), &def));
    assert_int_equal(ovl_step(world), OVL_ERROR_LIMIT);
    assert_int_equal(ovl_step_events(world).count,
                     4 * TRIGGERS * ((TRIGGERS + OVL_SPARE_TOUCHES) / TRIGGERS));
    assert_stepped(world, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packed_crowd_ends_where_immediate_sweeps_put_it),
        cmocka_unit_test(so_does_one_whose_sweeps_are_long),
        cmocka_unit_test(a_line_follows_its_leader_only_if_the_leader_goes_first),
        cmocka_unit_test(the_pair_cache_loses_no_touch),
        cmocka_unit_test(a_swept_pile_makes_its_first_begins),
        cmocka_unit_test(a_swept_pile_takes_bounded_memory_and_can_disperse),
        WORLD_TEST(touches_past_the_room_for_them_are_lost_in_turn_order_and_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
