// 100,000 bodies at one spot would be five billion links. Each case runs in a child with 500 MB, whose time
// limit would also stop one that looked at every pair.
#include "fixture.h"
#include "tests/library/threads/child.h"

enum {
    BODIES = 100000,
    FEW_LINKS = 1000,
    STEPS = 3,
    SPOT = -7
};

// Makes a body, and gives the status of the call that is to bring it to the spot.
typedef ovl_status arrival(ovl_world *world, ovl_component *body, double home);

typedef struct pile {
    arrival *arrive;
    uint32_t threads;
    uint64_t max_links;
} pile;

static ovl_component bodies[BODIES];

static ovl_status create_there(ovl_world *world, ovl_component *body, double home)
{
    (void)home;
    ovl_component_def def = box_def('a', SPOT);
    return ovl_create_component(world, &def, body);
}

static ovl_status start_there(ovl_world *world, ovl_component *body, double home)
{
    (void)home;
    ovl_actor_def waiting = ovl_default_actor_def();
    waiting.playing = false;
    ovl_component_def def = box_def('a', SPOT);
    assert_ok(ovl_create_actor(world, &waiting, &def.actor));
    *body = add(world, &def);
    return ovl_play(world, def.actor, OVL_PLAY_QUEUED);
}

static ovl_status queue_there(ovl_world *world, ovl_component *body, double home)
{
    return ovl_queue_move_to(world, *body = add_box(world, 'a', home), ovl_vec(SPOT, 0, 0));
}

static ovl_status move_there(ovl_world *world, ovl_component *body, double home)
{
    return ovl_move_to(world, *body = add_box(world, 'a', home), ovl_vec(SPOT, 0, 0));
}

static ovl_status sweep_there(ovl_world *world, ovl_component *body, double home)
{
    ovl_move_def sweep = sweep_def(SPOT);
    return ovl_move(world, *body = add_box(world, 'a', home), &sweep, NULL);
}

// The scope stays open, with what it has gathered. The first half make the pile that the second half touch.
static ovl_status sweep_there_in_a_scope(ovl_world *world, ovl_component *body, double home)
{
    if (body < bodies + BODIES / 2)
        return create_there(world, body, home);
    ovl_move_def sweep = sweep_def(SPOT);
    assert_ok(ovl_set_max_links(world, 2 * (uint64_t)FEW_LINKS));
    assert_ok(ovl_begin_scope(world, *body = add_box(world, 'a', -home), NULL));
    assert_ok(ovl_move_to(world, *body, ovl_vec(0, 0, 0)));
    return ovl_move(world, *body, &sweep, NULL);
}

static ovl_world *open_for(const pile *how)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = how->threads;
    def.max_links = how->max_links;
    ovl_world *world = NULL;
    assert_ok(ovl_create_world(&def, &world));
    return world;
}

static void assert_carried_out(const ovl_world *world, ovl_status status)
{
    assert_true(status == OVL_OK || (status == OVL_ERROR_LIMIT && ovl_was_carried_out(world)));
}

// The first few end up in pairs, and the rest alone.
static void disperse(ovl_world *world)
{
    for (int i = 0; i < BODIES; i++)
        assert_ok(ovl_queue_move_to(world, bodies[i], ovl_vec(i < FEW_LINKS ? 3 * (i & ~1) : 3 * i, 0, 0)));
    assert_ok(ovl_step(world));
    assert_int_equal(ovl_get_stats(world).links, FEW_LINKS / 2);
}

static void pile_up_and_disperse(void *context)
{
    const pile *how = context;
    ovl_world *world = open_for(how);
    for (int i = 0; i < BODIES; i++)
        assert_carried_out(world, how->arrive(world, &bodies[i], 3.0 * i));
    for (int i = 0; i < BODIES; i++)
        if (info_of(world, bodies[i]).deferring)
            assert_carried_out(world, ovl_end_scope(world, bodies[i]));
    for (int step = 0; step < STEPS; step++) {
        assert_int_equal(ovl_step(world), OVL_ERROR_LIMIT);
        assert_error_mentions(world, "near (-7, 0, 0)");
        assert_int_equal(ovl_get_stats(world).cached_pairs, 0);
    }
    disperse(world);
    ovl_destroy_world(world);
}

static void the_limit_bounds_a_pile_that_is_made_call_by_call(void **state)
{
    (void)state;
    in_child(pile_up_and_disperse, &(pile){create_there, 1, FEW_LINKS});
    in_child(pile_up_and_disperse, &(pile){move_there, 1, FEW_LINKS});
    in_child(pile_up_and_disperse, &(pile){sweep_there, 1, FEW_LINKS});
    in_child(pile_up_and_disperse, &(pile){sweep_there_in_a_scope, 1, FEW_LINKS});
}

static void and_one_that_a_step_brings_together(void **state)
{
    (void)state;
    in_child(pile_up_and_disperse, &(pile){queue_there, 1, FEW_LINKS});
    in_child(pile_up_and_disperse, &(pile){queue_there, 2, FEW_LINKS});
    in_child(pile_up_and_disperse, &(pile){start_there, 2, FEW_LINKS});
}

static void run_out_of_memory(void *context)
{
    const pile *how = context;
    ovl_world *world = open_for(how);
    ovl_status status = OVL_OK;
    for (int i = 0; i < BODIES && status == OVL_OK; i++)
        status = how->arrive(world, &bodies[i], 3.0 * i);
    assert_int_equal(status == OVL_OK ? ovl_step(world) : status, OVL_ERROR_OUT_OF_MEMORY);
    assert_error_mentions(world, "links among");
    assert_int_equal(ovl_world_status(world), OVL_ERROR_WORLD_FAILED);
    ovl_destroy_world(world);
}

static void with_no_limit_the_first_failed_allocation_stops_it(void **state)
{
    (void)state;
    in_child(run_out_of_memory, &(pile){create_there, 1, UINT64_MAX});
    in_child(run_out_of_memory, &(pile){queue_there, 2, UINT64_MAX});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_limit_bounds_a_pile_that_is_made_call_by_call),
        cmocka_unit_test(and_one_that_a_step_brings_together),
        cmocka_unit_test(with_no_limit_the_first_failed_allocation_stops_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
