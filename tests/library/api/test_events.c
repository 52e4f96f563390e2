// The event arrays: what they hold, and for how long.
#include "fixture.h"

static void a_step_gives_what_was_pending_and_then_its_own(void **state)
{
    ovl_world *world = *state;
    add_box(world, 'a', 0);
    ovl_component b = add_box(world, 'b', 1);
    assert_int_equal(ovl_step_events(world).count, 0);
    assert_int_equal(ovl_pending_events(world).count, 2);
    assert_ok(ovl_queue_move_to(world, b, ovl_vec(9, 0, 0)));
    assert_stepped(world, "begin b a, actor_begin b a, end b a, actor_end b a");
    assert_int_equal(ovl_get_stats(world).events, 4);
    assert_int_equal(ovl_pending_events(world).count, 0);
    assert_stepped(world, "");
}

static void cleared_events_stay_out_of_the_step(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'b', 1);
    assert_ok(ovl_clear_pending_events(world));
    assert_stepped(world, "");
    assert_overlaps(world, a, "b");
}

static void arrays_carry_their_frame(void **state)
{
    ovl_world_def def = ovl_default_world_def();
    def.frame = 184220;
    ovl_world *world = reopen_world(state, &def);
    assert_int_equal(ovl_pending_events(world).frame, 184220);
    assert_ok(ovl_step(world));
    assert_int_equal(ovl_step_events(world).frame, 184220);
    assert_int_equal(ovl_frame(world), 184221);
    assert_ok(ovl_set_frame(world, -5));
    assert_int_equal(ovl_step_events(world).frame, 184220);
    assert_int_equal(ovl_pending_events(world).frame, -5);
}

static void a_steps_array_outlives_changes_to_the_world(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'b', 6);
    ovl_move_def sweep = sweep_def(10);
    assert_ok(ovl_queue_move(world, a, &sweep));
    const char *expected = "begin a b swept, actor_begin a b, end a b, actor_end a b";
    assert_stepped(world, expected);

    ovl_events events = ovl_step_events(world);
    for (int i = 0; i < 2000; i++) {
        sweep = sweep_def(i % 2 ? 20 : -20);
        assert_ok(ovl_move(world, a, &sweep, NULL));
    }
    assert_int_equal(ovl_pending_events(world).count, 8000);
    assert_ok(ovl_clear_pending_events(world));
    assert_ok(ovl_destroy_component(world, a));
    assert_string_equal(describe_events(events).text, expected);
    assert_near(events.contacts[events.items[0].contact].time, 0.4);
    assert_ptr_equal(ovl_step_events(world).items, events.items);
}

static void events_carry_handles_and_the_user_data_of_the_moment(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component b = add_box(world, 'b', 9);
    ovl_actor owner = actor_of(world, b);
    assert_ok(ovl_set_user_data(world, b, UINT64_MAX));
    assert_ok(ovl_set_actor_user_data(world, owner, UINT64_MAX - 1));
    assert_ok(ovl_move_to(world, a, ovl_vec(8, 0, 0)));
    assert_ok(ovl_set_user_data(world, b, 0));

    const ovl_event *events = ovl_pending_events(world).items;
    assert_same_handle(events[0].self.component, a);
    assert_same_handle(events[0].other.component, b);
    assert_int_equal(events[0].other.user_data, UINT64_MAX);
    assert_same_handle(events[1].other.actor, owner);
    assert_int_equal(events[1].other.user_data, UINT64_MAX - 1);
}

static void an_end_says_whether_destruction_caused_it(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component b = add_box(world, 'b', 1.5);
    ovl_component c = add_box(world, 'c', -1.5);
    assert_ok(ovl_clear_pending_events(world));
    assert_ok(ovl_move_to(world, b, ovl_vec(9, 0, 0)));
    assert_posted(world, "end b a, actor_end b a");
    assert_ok(ovl_destroy_component(world, a));
    assert_same_handle(ovl_pending_events(world).items[0].self.component, a);
    assert_posted(world, "end a c destroyed, actor_end a c destroyed");
    assert_overlaps(world, c, "");
}

static void swept_begins_and_hits_have_their_contacts(void **state)
{
    ovl_world *world = *state;
    ovl_component mover = add_blocker(world, 'm', 0);
    add_box(world, 't', 22);
    add_blocker(world, 'w', 52);
    ovl_move_def sweep = sweep_def(100);
    assert_ok(ovl_queue_move(world, mover, &sweep));
    assert_stepped(world, "begin m t swept, actor_begin m t, end m t, actor_end m t, hit m w");

    ovl_events events = ovl_step_events(world);
    ovl_contact touch = events.contacts[events.items[0].contact];
    assert_near(touch.time, 0.2);
    assert_vec(touch.location, 20, 0, 0);
    assert_vec(touch.normal, -1, 0, 0);
    ovl_contact hit = events.contacts[events.items[4].contact];
    assert_near(hit.time, 0.489);
    assert_vec(hit.location, 50, 0, 0);
    assert_vec(hit.point, 51, 0, 0);
    assert_false(hit.penetrating);
}

static void worlds_share_nothing(void **state)
{
    ovl_world *world = *state;
    ovl_world *other = NULL;
    assert_ok(ovl_create_world(NULL, &other));
    add_box(world, 'a', 0);
    add_box(other, 'b', 0);
    add_box(other, 'c', 0);
    assert_stepped(other, "begin c b, actor_begin c b");
    ovl_destroy_world(other);
    assert_int_equal(ovl_frame(world), 0);
    assert_stepped(world, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_step_gives_what_was_pending_and_then_its_own),
        WORLD_TEST(cleared_events_stay_out_of_the_step),
        WORLD_TEST(arrays_carry_their_frame),
        WORLD_TEST(a_steps_array_outlives_changes_to_the_world),
        WORLD_TEST(events_carry_handles_and_the_user_data_of_the_moment),
        WORLD_TEST(an_end_says_whether_destruction_caused_it),
        WORLD_TEST(swept_begins_and_hits_have_their_contacts),
        WORLD_TEST(worlds_share_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
