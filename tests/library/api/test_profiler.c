#include "fixture.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum {
    THREADS = 3,
    MOST_DEPTH = 8
};

// The caller's zones, as text. A worker's are only checked to end as they began.
typedef struct listener {
    char text[512];
    const char *open[MOST_DEPTH];
    uint64_t depth;
    size_t loops;
    atomic_bool working[THREADS], misused;
    atomic_size_t work;
    size_t costs[OVL_COST_CAST + 1][128]; // by name
} listener;

static uint64_t begin_zone(void *context, const ovl_zone *zone)
{
    listener *self = context;
    if (zone->kind == OVL_ZONE_WORK) {
        self->work++;
        if (zone->worker >= THREADS || atomic_exchange(&self->working[zone->worker], true))
            self->misused = true;
        return 0;
    }
    size_t used = strlen(self->text);
    self->loops += zone->kind == OVL_ZONE_LOOP;
    if (zone->kind != OVL_ZONE_LOOP)
        snprintf(self->text + used, sizeof self->text - used, "%s ", zone->name);
    self->open[self->depth] = zone->name;
    return ++self->depth;
}

static void end_zone(void *context, const ovl_zone *zone, uint64_t begun)
{
    listener *self = context;
    if (zone->kind == OVL_ZONE_WORK ? !atomic_exchange(&self->working[zone->worker], false)
                                    : begun != self->depth || self->open[--self->depth] != zone->name)
        self->misused = true;
}

static void count_cost(void *context, ovl_cost cost, ovl_component component, uint64_t user_data)
{
    listener *self = context;
    self->costs[cost][user_data]++;
    if (component.generation == 0)
        self->misused = true;
}

static void phases_and_loops_are_zones_that_nest(void **state)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = THREADS;
    def.parallel_grain = 2;
    ovl_world *world = reopen_world(state, &def);
    listener heard = {0};
    assert_ok(
        ovl_set_profiler(world, &(ovl_profiler){sizeof(ovl_profiler), &heard, begin_zone, end_zone, NULL}));
    for (int i = 0; i < 100; i++)
        assert_ok(ovl_queue_move_to(world, add_box(world, 'a', 10 * i), ovl_vec(i, 0, 0)));
    assert_ok(ovl_step(world));
    assert_string_equal(heard.text, "publish index query merge ");
    assert_true(heard.loops > 0 && heard.work > heard.loops);
    assert_true(heard.depth == 0 && !heard.misused);

    assert_ok(ovl_set_profiler(world, NULL));
    assert_ok(ovl_queue_move_to(world, add_box(world, 'a', 0), ovl_vec(1, 0, 0)));
    assert_ok(ovl_step(world));
    assert_string_equal(heard.text, "publish index query merge ");
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_set_profiler(world, &(ovl_profiler){0}));
}

static void costs_go_to_the_components_concerned(void **state)
{
    ovl_world *world = *state;
    listener heard = {0};
    ovl_component a = add_box(world, 'a', 0);
    ovl_actor shunned = actor_of(world, add_box(world, 'i', -1));
    add_box(world, 'b', 2); // which only touches, so that floats cannot tell
    add_box(world, 'z', 500);
    ovl_change_def change = ovl_default_change_def();
    change.set_ignores = true;
    change.ignores = &shunned;
    change.ignore_count = 1;
    assert_ok(ovl_change_component(world, a, &change));
    assert_ok(ovl_set_profiler(world, &(ovl_profiler){sizeof(ovl_profiler), &heard, NULL, NULL, count_cost}));

    // A load replaces the scene, and must leave the profiler.
    static char save[1 << 16];
    size_t size;
    assert_ok(ovl_write_world_to_buffer(world, save, sizeof save, &size));
    assert_ok(ovl_load_world(world, save, size));

    assert_ok(ovl_queue_move_to(world, a, ovl_vec(0, 0.5, 0)));
    assert_ok(ovl_step(world));
    assert_int_equal(heard.costs[OVL_COST_CANDIDATE]['a'], 2);
    assert_int_equal(heard.costs[OVL_COST_CANDIDATE]['b'], 1);
    assert_int_equal(heard.costs[OVL_COST_IGNORED]['i'], 1);
    assert_int_equal(heard.costs[OVL_COST_IGNORED]['b'], 0);
    assert_true(heard.costs[OVL_COST_EXACT_TEST]['b'] > 0);
    assert_int_equal(heard.costs[OVL_COST_CANDIDATE]['z'] + heard.costs[OVL_COST_EXACT_TEST]['z'], 0);
    assert_ok(ovl_move_to(world, a, ovl_vec(0, 0, 0)));
    assert_int_equal(heard.costs[OVL_COST_CANDIDATE]['b'], 2);

    size_t count;
    assert_ok(ovl_cast_ray(world, ovl_vec(400, 0, 0), ovl_vec(600, 0, 0), NULL, NULL, 0, &count));
    assert_int_equal(heard.costs[OVL_COST_CAST]['z'], 1);
    assert_int_equal(heard.costs[OVL_COST_CAST]['a'], 0);
    assert_false(heard.misused);
    assert_ok(ovl_set_profiler(world, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(phases_and_loops_are_zones_that_nest),
        WORLD_TEST(costs_go_to_the_components_concerned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
