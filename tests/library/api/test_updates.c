// Updates with a caller's own touches and overlap list.
#include "fixture.h"

static ovl_update_def trusting(const ovl_component *overlaps, size_t count)
{
    ovl_update_def def = ovl_default_update_def();
    def.use_overlaps = true;
    def.overlaps = overlaps;
    def.overlap_count = count;
    return def;
}

static void touches_begin_in_their_order_with_their_contacts(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_hit touches[2] = {{.contact = {.time = 0.25, .normal = {0, 1, 0}}}, {.contact = {.time = 0.5}}};
    touches[1].component = add_box(world, 'b', 10);
    touches[0].component = add_box(world, 'c', 20);
    ovl_update_def def = ovl_default_update_def();
    def.touches = touches;
    def.touch_count = 2;
    assert_ok(ovl_update(world, a, &def));

    ovl_events events = ovl_pending_events(world);
    assert_vec(events.contacts[events.items[0].contact].normal, 0, 1, 0);
    assert_near(events.contacts[events.items[2].contact].time, 0.5);
    assert_posted(world, "begin a c swept, actor_begin a c, begin a b swept, actor_begin a b, "
                         "end a c, actor_end a c, end a b, actor_end a b");
}

static void a_list_is_trusted_over_the_shapes(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'n', 1);
    ovl_component b = add_box(world, 'b', 10);
    ovl_component c = add_box(world, 'c', 20);
    assert_ok(ovl_clear_pending_events(world));
    const ovl_component list[] = {c, b, c, a};
    ovl_update_def def = trusting(list, COUNT_OF(list));
    assert_ok(ovl_update(world, a, &def));
    assert_posted(world, "end a n, actor_end a n, begin a b, actor_begin a b, begin a c, actor_begin a c");

    assert_ok(ovl_update(world, a, NULL));
    assert_overlaps(world, a, "n");
}

static void a_step_corrects_a_list_once_either_side_moves(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component near = add_box(world, 'n', 1);
    ovl_component far = add_box(world, 'f', 1000);
    assert_ok(ovl_queue_move_to(world, a, ovl_vec(0, 0.01, 0)));
    assert_ok(ovl_step(world));
    ovl_update_def def = trusting(&far, 1);
    assert_ok(ovl_update(world, a, &def));
    assert_ok(ovl_clear_pending_events(world));
    assert_stepped(world, "");
    assert_ok(ovl_queue_move_to(world, far, ovl_vec(1000, 0.01, 0)));
    assert_stepped(world, "end f a, actor_end f a");
    assert_ok(ovl_queue_move_to(world, near, ovl_vec(1, 0.01, 0)));
    assert_stepped(world, "begin n a, actor_begin n a");
}

static void an_empty_list_ends_everything_but_children_still_query(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component child = add_child(world, 'c', a, 3);
    add_box(world, 'b', 1.5);
    ovl_update_def def = trusting(NULL, 0);
    assert_ok(ovl_update(world, a, &def));
    assert_overlaps(world, a, "");
    assert_overlaps(world, child, "b");
}

static void pairs_that_may_not_overlap_are_left_out(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_blocker(world, 'a', 0);
    ovl_component_def quiet = box_def('q', 10);
    quiet.filter.events = false;
    ovl_component list[2];
    list[0] = add(world, &quiet);
    list[1] = add_blocker(world, 'w', 20);
    ovl_update_def def = trusting(list, 2);
    ovl_hit touch = {.component = list[1]};
    def.touches = &touch;
    def.touch_count = 1;
    assert_ok(ovl_update(world, a, &def));
    assert_posted(world, "");
}

static void nudge(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)contact;
    if (event->self.user_data == 'b') {
        assert_ok(ovl_move_to(world, *(ovl_component *)context, ovl_vec(30, 0, 0)));
    }
}

static void an_entry_that_a_handler_changes_is_tested_again(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component list[3];
    for (int i = 0; i < 3; i++) {
        list[i] = add_box(world, (char)('b' + i), 10 + 5 * i);
    }
    set_handler(world, nudge, 1U << OVL_EVENT_BEGIN, &list[1]);
    ovl_update_def def = trusting(list, 3);
    assert_ok(ovl_update(world, a, &def));
    assert_overlaps(world, a, "bd");
}

static void a_silent_update_changes_lists_and_posts_nothing(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component b = add_box(world, 'b', 10);
    ovl_update_def def = trusting(&b, 1);
    def.notify = false;
    assert_ok(ovl_update(world, a, &def));
    assert_posted(world, "");
    assert_overlaps(world, b, "a");
    assert_ok(ovl_update(world, b, NULL));
    assert_posted(world, "end b a, actor_end b a");
}

static void bad_entries_refuse_the_whole_update(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component list[] = {add_box(world, 'b', 10), {0, 0}};
    ovl_update_def def = trusting(list, 2);
    assert_refused(world, OVL_ERROR_STALE_HANDLE, ovl_update(world, a, &def));

    ovl_hit touches[] = {{.component = list[0]}, {.component = list[1]}};
    def = ovl_default_update_def();
    def.touches = touches;
    def.touch_count = 2;
    assert_refused(world, OVL_ERROR_STALE_HANDLE, ovl_update(world, a, &def));
    touches[1] = (ovl_hit){.component = list[0], .contact = {.time = NAN}};
    assert_refused(world, OVL_ERROR_INVALID_NUMBER, ovl_update(world, a, &def));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(touches_begin_in_their_order_with_their_contacts),
        WORLD_TEST(a_list_is_trusted_over_the_shapes),
        WORLD_TEST(a_step_corrects_a_list_once_either_side_moves),
        WORLD_TEST(an_empty_list_ends_everything_but_children_still_query),
        WORLD_TEST(pairs_that_may_not_overlap_are_left_out),
        WORLD_TEST(an_entry_that_a_handler_changes_is_tested_again),
        WORLD_TEST(a_silent_update_changes_lists_and_posts_nothing),
        WORLD_TEST(bad_entries_refuse_the_whole_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
