// Corners of updating and destroying that random worlds reach only rarely.
#include "tests/library/base/fixtures.h"

#include <overlap/overlap.h>

static ovl_component add_box(ovl_world *world, ovl_actor actor, double x)
{
    ovl_component_def def = ovl_default_component_def();
    ovl_component box;
    def.actor = actor;
    def.shape = ovl_box(10, 10, 10);
    def.transform.position.x = x;
    assert_int_equal(ovl_create_component(world, &def, &box), OVL_OK);
    return box;
}

static void renumber_actor(void *actor, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)event;
    (void)contact;
    ovl_set_actor_user_data(world, *(ovl_actor *)actor, 77);
}

static void a_destroyed_part_ends_with_its_actors_present_user_data(void **state)
{
    (void)state;
    ovl_world *world;
    ovl_actor actor, none = {0, 0};
    assert_int_equal(ovl_create_world(NULL, &world), OVL_OK);
    assert_int_equal(ovl_create_actor(world, NULL, &actor), OVL_OK);
    add_box(world, actor, 0);
    ovl_component part = add_box(world, actor, 100);
    add_box(world, none, 85);
    add_box(world, none, 115);
    ovl_callbacks callbacks = ovl_default_callbacks();
    callbacks.handler = renumber_actor;
    callbacks.context = &actor;
    assert_int_equal(ovl_set_callbacks(world, &callbacks), OVL_OK);

    assert_int_equal(ovl_destroy_component(world, part), OVL_OK);
    ovl_events events = ovl_pending_events(world);
    assert_int_equal(events.count, 8);
    assert_int_equal(events.items[7].kind, OVL_EVENT_ACTOR_END);
    assert_int_equal(events.items[7].self.user_data, 77);
    ovl_destroy_world(world);
}

// A restored world has not yet allocated the scratch that holds a caller's list.
static void an_empty_list_can_be_a_worlds_first_update(void **state)
{
    (void)state;
    ovl_world *saved, *world;
    ovl_snapshot *snapshot;
    assert_int_equal(ovl_create_world(NULL, &saved), OVL_OK);
    assert_int_equal(ovl_create_world(NULL, &world), OVL_OK);
    assert_int_equal(ovl_create_snapshot(NULL, &snapshot), OVL_OK);
    ovl_component first = add_box(saved, (ovl_actor){0, 0}, 0), second = add_box(saved, (ovl_actor){0, 0}, 5);
    assert_int_equal(ovl_save(saved, snapshot), OVL_OK);
    assert_int_equal(ovl_restore(world, snapshot), OVL_OK);
    assert_true(ovl_linked(world, first, second));

    ovl_update_def update = ovl_default_update_def();
    update.use_overlaps = true;
    assert_int_equal(ovl_update(world, first, &update), OVL_OK);
    assert_false(ovl_linked(world, first, second));
    ovl_destroy_snapshot(snapshot);
    ovl_destroy_world(world);
    ovl_destroy_world(saved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_destroyed_part_ends_with_its_actors_present_user_data),
        cmocka_unit_test(an_empty_list_can_be_a_worlds_first_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
