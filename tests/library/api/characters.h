// A floor and characters to stand on it, for the tests of their calls and of their state.
#pragma once

#include "tests/library/api/fixture.h"

static const double RADIUS = 30, HALF_HEIGHT = 90;

static inline ovl_component add_slab(ovl_world *world, char name, ovl_vec3 centre, ovl_vec3 half)
{
    ovl_component_def def = box_def(name, 0);
    def.shape = ovl_box(half.x, half.y, half.z);
    def.transform.position = centre;
    assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL));
    return add(world, &def);
}

// It is named 'f', and its top is at 0.
static inline ovl_component add_floor(ovl_world *world)
{
    return add_slab(world, 'f', ovl_vec(0, 0, -10), ovl_vec(5000, 5000, 10));
}

// Its feet are a little above the floor.
static inline ovl_component add_character(ovl_world *world, char name, double x, double y)
{
    ovl_component_def def = box_def(name, 0);
    def.shape = ovl_capsule(RADIUS, HALF_HEIGHT);
    def.transform.position = ovl_vec(x, y, HALF_HEIGHT + 2);
    assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN));
    ovl_component added = add(world, &def);
    assert_ok(ovl_set_character(world, added, NULL));
    return added;
}

static inline ovl_walk_def walk_def(double speed, double seconds)
{
    ovl_walk_def def = ovl_default_walk_def();
    def.velocity.x = speed;
    def.seconds = seconds;
    return def;
}

static inline void walk_now(ovl_world *world, ovl_component walker, double speed, double seconds)
{
    ovl_walk_def def = walk_def(speed, seconds);
    assert_ok(ovl_walk(world, walker, &def));
}

static inline ovl_character_info character_of(const ovl_world *world, ovl_component component)
{
    ovl_character_info info;
    assert_ok(ovl_get_character(world, component, &info));
    return info;
}

// It has landed, and the events of that are cleared.
static inline ovl_component add_standing(ovl_world *world, char name, double x, double y)
{
    ovl_component added = add_character(world, name, x, y);
    walk_now(world, added, 0, 0.5);
    assert_true(ovl_component_exists(world, character_of(world, added).ground));
    assert_ok(ovl_clear_pending_events(world));
    return added;
}
