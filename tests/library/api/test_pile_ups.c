// 100,000 bodies at one spot would be five billion links. Each case runs in a child with 500 MB.
#include "fixture.h"
#include "tests/library/threads/child.h"

enum {
    BODIES = 100000,
    AFFORDABLE_LINKS = 1000000 // with their events, the default limit takes more than the child has
};

typedef struct pile {
    uint32_t threads;
    uint64_t max_links;
    ovl_status expected;
} pile;

static ovl_world *open_for(const pile *how)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = how->threads;
    def.max_links = how->max_links;
    ovl_world *world = NULL;
    assert_ok(ovl_create_world(&def, &world));
    return world;
}

static void assert_stopped(ovl_world *world, ovl_status status, const pile *how)
{
    assert_int_equal(status, how->expected);
    assert_error_mentions(world, status == OVL_ERROR_LIMIT ? "piled up near (-7, 0, 0)" : "links among");
    assert_int_equal(ovl_world_status(world), OVL_ERROR_WORLD_FAILED);
    ovl_destroy_world(world);
}

static void create_there(void *how)
{
    ovl_world *world = open_for(how);
    ovl_component_def def = box_def('a', -7);
    ovl_status status = OVL_OK;
    for (int i = 0; i < BODIES && status == OVL_OK; i++)
        status = ovl_create_component(world, &def, NULL);
    assert_stopped(world, status, how);
}

static void queue_there(void *how)
{
    ovl_world *world = open_for(how);
    ovl_move_def move = move_def(-7);
    for (int i = 0; i < BODIES; i++)
        assert_ok(ovl_queue_move(world, add_box(world, 'a', 3.0 * i), &move));
    assert_stopped(world, ovl_step(world), how);
}

static void start_there(void *how)
{
    ovl_world *world = open_for(how);
    ovl_actor_def waiting = ovl_default_actor_def();
    waiting.playing = false;
    ovl_component_def def = box_def('a', -7);
    for (int i = 0; i < BODIES; i++) {
        assert_ok(ovl_create_actor(world, &waiting, &def.actor));
        add(world, &def);
        assert_ok(ovl_play(world, def.actor, OVL_PLAY_QUEUED));
    }
    assert_stopped(world, ovl_step(world), how);
}

static void the_limit_stops_bodies_made_one_by_one(void **state)
{
    (void)state;
    in_child(create_there, &(pile){1, AFFORDABLE_LINKS, .expected = OVL_ERROR_LIMIT});
}

static void and_bodies_that_a_step_brings_together(void **state)
{
    (void)state;
    in_child(queue_there, &(pile){1, AFFORDABLE_LINKS, .expected = OVL_ERROR_LIMIT});
    in_child(queue_there, &(pile){2, AFFORDABLE_LINKS, .expected = OVL_ERROR_LIMIT});
    in_child(start_there, &(pile){2, AFFORDABLE_LINKS, .expected = OVL_ERROR_LIMIT});
}

static void with_no_limit_the_first_failed_allocation_does(void **state)
{
    (void)state;
    in_child(create_there, &(pile){1, UINT64_MAX, .expected = OVL_ERROR_OUT_OF_MEMORY});
    in_child(queue_there, &(pile){2, UINT64_MAX, .expected = OVL_ERROR_OUT_OF_MEMORY});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_limit_stops_bodies_made_one_by_one),
        cmocka_unit_test(and_bodies_that_a_step_brings_together),
        cmocka_unit_test(with_no_limit_the_first_failed_allocation_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
