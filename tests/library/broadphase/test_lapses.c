// A world whose margins lapse gives the same events and answers as a twin that is searched in every frame.
#include "field.h"

#include <pthread.h>

enum {
    BODIES = 2400,
    SIDE = 40,
    RAYS = 50,
    SEARCHERS = 3
};

typedef struct twins {
    ovl_world *lapsing, *searched;
    ovl_component bodies[BODIES]; // the handles are the same in both
    dice dice;
} twins;

// The same call on both worlds, which it knows as `world`.
#define ON_BOTH(self, call)                                                \
    for (int twin = 0; twin < 2; twin++) {                                 \
        ovl_world *world = twin == 0 ? (self)->lapsing : (self)->searched; \
        assert_ok(call);                                                   \
    }

// Every fourth is a pickup, which ignores the others and does not move.
static void spawn(twins *self, size_t index)
{
    ovl_component_def def = random_body(&self->dice, random_vector(&self->dice, SIDE), 3);
    ovl_actor_def actor = ovl_default_actor_def();
    actor.playing = false;
    def.filter = ovl_default_component_def().filter;
    if (index % 3) {
        def.shape = ovl_box(2, 1, 1.5);
        def.transform.rotation = ovl_identity().rotation;
    }
    if (index % 4 == 0) {
        def.filter.channel = OVL_CHANNEL_FIRST_FREE;
        def.filter.responses[OVL_CHANNEL_FIRST_FREE] = OVL_IGNORE;
    }
    ON_BOTH(self, ovl_create_actor(world, &actor, &def.actor));
    ON_BOTH(self, ovl_create_component(world, &def, &self->bodies[index]));
    ON_BOTH(self, ovl_play(world, def.actor, OVL_PLAY_QUEUED));
}

// Moves one in `stride`.
static void step(twins *self, size_t stride, ovl_vec3 shift)
{
    for (size_t i = 1; i < BODIES; i += stride) {
        ovl_vec3 goal = ovl_add(ovl_add(position_of(self->lapsing, self->bodies[i]), shift),
                                random_vector(&self->dice, 0.7));
        if (i % 4 != 0 && i % 50 != (size_t)ovl_frame(self->lapsing) / 12)
            ON_BOTH(self, ovl_queue_move_to(world, self->bodies[i], goal));
    }
    ovl_will_search(broadphase_of(self->searched), OVL_MOVING_TREE);
    ON_BOTH(self, ovl_step(world));
    ovl_events events = ovl_step_events(self->lapsing), expected = ovl_step_events(self->searched);
    assert_int_equal(events.count, expected.count);
    if (events.count > 0)
        assert_memory_equal(events.items, expected.items, events.count * sizeof *events.items);
    assert_ok(ovl_validate(self->lapsing));
    assert_false(broadphase_of(self->searched)->has_lapsed);
}

static bool is_lapsed(const twins *self, unsigned tree)
{
    return broadphase_of(self->lapsing)->trees[tree].is_lapsed;
}

static void step_until_lapsed(twins *self)
{
    for (int frame = 0; frame < 2 || !is_lapsed(self, OVL_MOVING_TREE); frame++) {
        assert_true(frame < 5);
        broadphase_of(self->lapsing)->patience = 0;
        step(self, 1, ovl_vec(0, 0, 0));
    }
}

static int open_twins(void **state)
{
    static twins self;
    ovl_world_def def = ovl_default_world_def();
    def.threads = 2;
    self.dice = (dice){.state = 5};
    assert_ok(ovl_create_world(&def, &self.lapsing));
    assert_ok(ovl_create_world(NULL, &self.searched));
    for (size_t i = 0; i < BODIES; i++)
        spawn(&self, i);
    step(&self, BODIES, ovl_vec(0, 0, 0));
    assert_false(is_lapsed(&self, OVL_MOVING_TREE));
    step_until_lapsed(&self);
    *state = &self;
    return 0;
}

static int close_twins(void **state)
{
    twins *self = *state;
    ovl_destroy_world(self->lapsing);
    ovl_destroy_world(self->searched);
    return 0;
}

typedef struct searcher {
    const ovl_world *world;
    uint32_t met[RAYS];
} searcher;

static void *cast_rays(void *context)
{
    searcher *self = context;
    for (int i = 0; i < RAYS; i++) {
        ovl_cast_def ray = ovl_default_cast_def();
        ovl_cast_hit hit;
        ray.start.transform.position = ovl_vec(-2 * SIDE, i - RAYS / 2.0, 0);
        ray.goal = ovl_vec(2 * SIDE, 0, i - RAYS / 2.0);
        ovl_cast_nearest(self->world, &ray, &hit);
        self->met[i] = hit.component.generation ? hit.component.index : OVL_NONE;
    }
    return NULL;
}

static void replace_pickups(twins *self, size_t first)
{
    for (size_t i = 4 * first; i < BODIES; i += 80) {
        ON_BOTH(self, ovl_destroy_component(world, self->bodies[i]));
        spawn(self, i);
    }
}

static void threads_that_search_at_once_restore_the_trees_and_allocate_nothing(void **state)
{
    twins *self = *state;
    for (size_t frame = 0; frame < 3; frame++) {
        replace_pickups(self, frame);
        step(self, 1, ovl_vec(0, 0, 0));
    }
    assert_true(is_lapsed(self, OVL_MOVING_TREE) && is_lapsed(self, OVL_RESTING_TREE));
    uint64_t allocations = self->lapsing->memory.allocations;
    searcher expected = {self->searched, {0}}, searchers[SEARCHERS];
    pthread_t threads[SEARCHERS];
    cast_rays(&expected);
    for (int i = 0; i < SEARCHERS; i++) {
        searchers[i].world = self->lapsing;
        assert_int_equal(pthread_create(&threads[i], NULL, cast_rays, &searchers[i]), 0);
    }
    for (int i = 0; i < SEARCHERS; i++) {
        pthread_join(threads[i], NULL);
        assert_memory_equal(searchers[i].met, expected.met, sizeof expected.met);
    }
    assert_true(expected.met[RAYS / 2] != OVL_NONE && !is_lapsed(self, OVL_MOVING_TREE));
    assert_int_equal(self->lapsing->memory.allocations, allocations);
    assert_ok(ovl_validate(self->lapsing));
    step(self, 1, ovl_vec(0, 0, 0));
}

static void a_world_that_is_searched_now_and_then_stops_lapsing(void **state)
{
    twins *self = *state;
    int lapsed = 0;
    for (int frame = 0; frame < 24; frame++) {
        if (frame % 4 == 0)
            cast_rays(&(searcher){self->lapsing, {0}});
        step(self, 1, ovl_vec(0, 0, 0));
        lapsed += is_lapsed(self, OVL_MOVING_TREE);
    }
    assert_int_equal(lapsed, 0);
}

static void a_lapse_ends_in_every_way(void **state)
{
    twins *self = *state;
    ON_BOTH(self, ovl_move_to(world, self->bodies[1], ovl_vec(0, 0, 0)));
    assert_false(is_lapsed(self, OVL_MOVING_TREE));
    step_until_lapsed(self);

    for (size_t stride = 20; stride < BODIES; stride *= 50) {
        step(self, stride, ovl_vec(0, 0, 0));
        assert_false(is_lapsed(self, OVL_MOVING_TREE));
        step_until_lapsed(self);
    }

    ovl_move_def sweep = ovl_default_move_def();
    sweep.sweep = true;
    ON_BOTH(self, ovl_queue_move(world, self->bodies[0], &sweep));
    step(self, 1, ovl_vec(0, 0, 0));
    assert_false(is_lapsed(self, OVL_MOVING_TREE));
    step_until_lapsed(self);

    step(self, 1, ovl_vec(1e12, 0, 0));
    assert_true(broadphase_of(self->lapsing)->space.has_gaps);
    assert_true(ovl_get_stats(self->lapsing).exact_tests < 10 * BODIES);
    step(self, 1, ovl_vec(-1e12, 0, 0));
}

static void a_lapse_outlasts_rollbacks_and_bodies_that_rest(void **state)
{
    twins *self = *state;
    ovl_snapshot *snapshots[2];
    ON_BOTH(self, ovl_create_snapshot(&world->memory.hook, &snapshots[twin]));
    for (int frame = 0; frame < 30; frame++) {
        if (frame % 6 == 1)
            ON_BOTH(self, ovl_save(world, snapshots[twin]));
        if (frame % 6 == 3)
            ON_BOTH(self, ovl_restore(world, snapshots[twin]));
        step(self, 1, ovl_vec(0, 0, 0));
        assert_true(is_lapsed(self, OVL_MOVING_TREE) || frame % 6 == 3);
        if (!is_lapsed(self, OVL_MOVING_TREE))
            step_until_lapsed(self);
    }
    ovl_destroy_snapshot(snapshots[0]);
    ovl_destroy_snapshot(snapshots[1]);
}

static void a_lapse_goes_on_when_its_crowds_part(void **state)
{
    twins *self = *state;
    for (size_t i = 0; i < BODIES; i++) {
        ovl_vec3 goal = ovl_advance(position_of(self->lapsing, self->bodies[i]), ovl_vec(9e3, -7e3, 5e3),
                                    (double)(i % 3));
        ON_BOTH(self, ovl_queue_move_to(world, self->bodies[i], goal));
    }
    step(self, BODIES, ovl_vec(0, 0, 0));
    for (int frame = 0; frame < 5; frame++) {
        step(self, 1, ovl_vec(0, 0, 0));
        assert_true(is_lapsed(self, OVL_MOVING_TREE) && ovl_step_events(self->lapsing).count > 0);
        assert_int_not_equal(broadphase_of(self->lapsing)->tiles.grid.folds[0], 0);
    }
}

#define TWIN_TEST(name) cmocka_unit_test_setup_teardown(name, open_twins, close_twins)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TWIN_TEST(threads_that_search_at_once_restore_the_trees_and_allocate_nothing),
        TWIN_TEST(a_world_that_is_searched_now_and_then_stops_lapsing),
        TWIN_TEST(a_lapse_ends_in_every_way),
        TWIN_TEST(a_lapse_goes_on_when_its_crowds_part),
        TWIN_TEST(a_lapse_outlasts_rollbacks_and_bodies_that_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
