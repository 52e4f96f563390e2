// A stored save with characters still opens, and they go on with what they were doing. Where they end is
// checked only to a centimetre, so that the solver is free to change.
#include "tests/compatibility/stored_characters.h"
#include "tests/compatibility/stored_save.h"
#include "tests/library/api/characters.h"

static void assert_about(const ovl_world *world, ovl_component component, double y, double z)
{
    ovl_vec3 at = position_of(world, component);
    assert_true(fabs(at.y - y) < 1 && fabs(at.z - z) < 1);
}

static void their_state_is_as_it_was_stored(void **state)
{
    ovl_world *world = *state;
    ovl_component things[STORED_THINGS];
    load_stored(world, things, STORED_THINGS);
    ovl_character_info rider = character_of(world, things[STORED_RIDER]);
    assert_true(rider.step_height == 30 && rider.slope == 45 && rider.gravity == 500 && !rider.crushed);
    assert_same_handle(rider.ground, things[STORED_LIFT]);
    ovl_character_info victim = character_of(world, things[STORED_VICTIM]);
    assert_true(victim.crushed && victim.ground_triangle < 2);
    assert_same_handle(victim.ground, things[STORED_FIELD]);
    assert_vec(character_of(world, things[STORED_JUMPER]).velocity, 0, 0, 400 - 500 * 0.25);
}

static void they_go_on_as_they_would_have(void **state)
{
    ovl_world *world = *state;
    ovl_component things[STORED_THINGS];
    load_stored(world, things, STORED_THINGS);
    ovl_walk_def def = walk_def(0, 0.25);
    for (stored_thing thing = STORED_RIDER; thing < STORED_NEWCOMER; thing++)
        assert_ok(ovl_queue_walk(world, things[thing], &def));
    assert_ok(ovl_step(world));
    assert_about(world, things[STORED_RIDER], 50, 100);
    assert_about(world, things[STORED_LEFT_BEHIND], 0, 100);
    assert_true(character_of(world, things[STORED_VICTIM]).crushed);
    assert_about(world, things[STORED_JUMPER], 0, 90 + 400 * 0.5 - 250 * 0.25);
    assert_about(world, things[STORED_NEWCOMER], 200, 60);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(their_state_is_as_it_was_stored),
        WORLD_TEST(they_go_on_as_they_would_have),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
