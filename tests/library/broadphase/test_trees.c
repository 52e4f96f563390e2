// The trees stay sound, and find what brute force does, whatever the order of the edits.
#include "field.h"

enum {
    BODIES = 1500,
    EDITS_PER_CHECK = 100
};

typedef struct plantation {
    ovl_world *world;
    dice dice;
    ovl_component bodies[BODIES];
    size_t edits;
} plantation;

// A bit for each query that has reached each proxy.
static bool mark_visits(void *context, const uint32_t *visits, size_t count)
{
    uint64_t *reached = context;
    for (size_t i = 0; i < count; i++) {
        uint64_t bit = (uint64_t)1 << ovl_visit_query(visits[i]);
        assert_false(reached[ovl_visit_target(visits[i])] & bit);
        reached[ovl_visit_target(visits[i])] |= bit;
    }
    return true;
}

static void check_trees(plantation *self)
{
    const ovl_broadphase *broadphase = broadphase_of(self->world);
    const ovl_proxies *proxies = &broadphase->forest.proxies;
    const char *fault = ovl_broadphase_check(broadphase);
    assert_string_equal(fault ? fault : "", "");

    ovl_aabb boxes[OVL_QUERY_BATCH];
    ovl_tree_query queries[OVL_QUERY_BATCH];
    for (uint32_t i = 0; i < OVL_QUERY_BATCH; i++) {
        boxes[i] =
            ovl_aabb_inflate(ovl_bare(proxies->items[roll(&self->dice, proxies->count)].box), (float)i / 4);
        queries[i] = ovl_make_query(boxes[i], i % 2 ? UINT32_MAX : i / 2, i);
    }
    uint64_t reached[BODIES] = {0};
    assert_true(ovl_search_trees(broadphase, queries, OVL_QUERY_BATCH, UINT32_MAX, mark_visits, reached));
    for (size_t at = 0; at < proxies->count; at++) {
        const ovl_proxy *proxy = &proxies->items[at];
        uint64_t meeting = 0;
        for (uint32_t i = 0; i < OVL_QUERY_BATCH && proxy->flags & OVL_PROXY_PRESENT; i++)
            meeting |=
                (uint64_t)(queries[i].groups >> proxy->group & 1 && ovl_aabb_meets(boxes[i], proxy->box))
                << i;
        assert_int_equal(reached[at], meeting);
    }
}

static void count_edit(plantation *self)
{
    if (++self->edits % EDITS_PER_CHECK == 0)
        check_trees(self);
}

static void plant(plantation *self, size_t index, ovl_vec3 place)
{
    ovl_component_def def = random_body(&self->dice, place, chance(&self->dice, 1) ? 100 : 2);
    def.filter.channel = (uint8_t)roll(&self->dice, 5);
    self->bodies[index] = add(self->world, &def);
    count_edit(self);
}

static void uproot(plantation *self, size_t index)
{
    assert_ok(ovl_destroy_component(self->world, self->bodies[index]));
    count_edit(self);
}

// A tree that grew a level for every few insertions would overflow the stack of a search.
static void assert_shallow(const plantation *self)
{
    for (int tree = 0; tree < 2; tree++)
        assert_in_range(broadphase_of(self->world)->trees[tree].height, 0, 6);
}

static void bodies_come_and_go_in_awkward_orders(void **state)
{
    plantation self = {.world = *state, .dice = {.state = 1}};
    const double spacings[] = {3, 0, -1e-3, 1e9};
    for (size_t round = 0; round < COUNT_OF(spacings); round++) {
        for (size_t i = 0; i < BODIES; i++)
            plant(&self, i, ovl_vec(spacings[round] * (double)i, 0, 0));
        assert_shallow(&self);
        for (size_t i = 0; i < BODIES; i++)
            uproot(&self, round % 2 ? i : i * 7 % BODIES);
    }
}

static void change_at_random(plantation *self, size_t index)
{
    dice *d = &self->dice;
    ovl_component body = self->bodies[index];
    ovl_component_def other = random_body(d, random_vector(d, 60), 4);
    other.filter.channel = (uint8_t)roll(d, 5);
    other.filter.collision = chance(d, 90);
    size_t way = roll(d, 4);
    if (way == 0) {
        uproot(self, index);
        plant(self, index, other.transform.position);
    } else if (way == 1) {
        assert_ok(ovl_set_component(self->world, body, &other.shape, &other.filter));
    } else {
        ovl_vec3 nearby = ovl_add(position_of(self->world, body), random_vector(d, 2));
        assert_ok(ovl_move_to(self->world, body, way == 2 ? nearby : other.transform.position));
    }
    count_edit(self);
}

static void edits_alternate_with_steps_of_every_size(void **state)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = 3;
    def.parallel_grain = 8;
    plantation self = {.world = reopen_world(state, &def), .dice = {.state = 2}};
    dice *d = &self.dice;
    for (size_t i = 0; i < BODIES; i++)
        plant(&self, i, random_vector(d, 60));
    const unsigned shares[] = {1, 10, 100};
    const double strides[] = {0.2, 3, 60, 0.2};
    for (size_t step = 0; step < 36; step++) {
        for (int i = 0; i < 50; i++)
            change_at_random(&self, roll(d, BODIES));
        for (size_t i = 0; i < BODIES; i++) {
            ovl_vec3 goal =
                ovl_add(position_of(self.world, self.bodies[i]), random_vector(d, strides[step % 4]));
            if (chance(d, shares[step % 3]))
                assert_ok(ovl_queue_move_to(self.world, self.bodies[i], goal));
        }
        assert_ok(ovl_step(self.world));
        check_trees(&self);
        assert_shallow(&self);
    }
}

static void a_level_that_a_step_starts_stays_at_rest(void **state)
{
    ovl_world *world = *state;
    dice d = {.state = 3};
    ovl_actor_def level = ovl_default_actor_def();
    level.playing = false;
    ovl_actor actor;
    assert_ok(ovl_create_actor(world, &level, &actor));
    for (size_t i = 0; i < BODIES; i++) {
        ovl_component_def def = random_body(&d, random_vector(&d, 60), 4);
        def.actor = actor;
        def.filter.events = true;
        def.filter.responses[def.filter.channel] = OVL_IGNORE;
        add(world, &def);
    }
    assert_ok(ovl_play(world, actor, OVL_PLAY_QUEUED));
    assert_ok(ovl_step(world));
    assert_int_equal(broadphase_of(world)->trees[OVL_RESTING_TREE].count, BODIES);
    assert_int_equal(broadphase_of(world)->trees[OVL_MOVING_TREE].count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(bodies_come_and_go_in_awkward_orders),
        WORLD_TEST(edits_alternate_with_steps_of_every_size),
        WORLD_TEST(a_level_that_a_step_starts_stays_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
