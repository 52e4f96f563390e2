// What a handler hears, what it sees, and what its changes do.
#include "fixture.h"

#define BEGINS (1U << OVL_EVENT_BEGIN)
#define ENDS (1U << OVL_EVENT_END)

typedef struct listener {
    description heard;
    ovl_contact contacts[8];
    size_t contact_count;
    ovl_component made;
} listener;

static void listen_to(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)world;
    listener *ear = context;
    describe_event(&ear->heard, event);
    if (contact) {
        ear->contacts[ear->contact_count++] = *contact;
    }
}

static void each_event_is_heard_from_both_sides(void **state)
{
    ovl_world *world = *state;
    listener ear = {0};
    set_handler(world, listen_to, UINT32_MAX, &ear);
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'b', 1);
    assert_ok(ovl_destroy_component(world, a));
    assert_string_equal(ear.heard.text, "begin b a, begin a b, actor_begin b a, actor_begin a b, "
                                        "end a b destroyed, end b a destroyed, "
                                        "actor_end a b destroyed, actor_end b a destroyed");
    assert_int_equal(ear.contact_count, 0);
}

static void a_handler_hears_only_its_kinds_until_it_is_removed(void **state)
{
    ovl_world *world = *state;
    listener ear = {0};
    set_handler(world, listen_to, 1U << OVL_EVENT_ACTOR_BEGIN, &ear);
    add_box(world, 'a', 0);
    add_box(world, 'b', 1);
    assert_posted(world, "begin b a, actor_begin b a");
    assert_ok(ovl_set_callbacks(world, NULL));
    add_box(world, 'c', 1);
    assert_string_equal(ear.heard.text, "actor_begin b a, actor_begin a b");
}

static void the_other_side_gets_the_normal_reversed(void **state)
{
    ovl_world *world = *state;
    ovl_component mover = add_blocker(world, 'm', 0);
    add_box(world, 't', 22);
    add_blocker(world, 'w', 52);
    listener ear = {0};
    set_handler(world, listen_to, BEGINS | 1U << OVL_EVENT_HIT, &ear);
    ovl_move_def sweep = sweep_def(100);
    assert_ok(ovl_move(world, mover, &sweep, NULL));
    assert_string_equal(ear.heard.text, "begin m t swept, begin t m swept, hit m w, hit w m");
    assert_int_equal(ear.contact_count, 4);
    for (int i = 0; i < 4; i++) {
        assert_vec(ear.contacts[i].normal, i % 2 ? 1 : -1, 0, 0);
        assert_vec(ear.contacts[i].location, i < 2 ? 20 : 50, 0, 0);
    }
    ovl_events events = ovl_pending_events(world);
    assert_vec(events.contacts[events.items[events.count - 1].contact].normal, -1, 0, 0);
}

static void check_links(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    listen_to(context, world, event, contact);
    bool begun = event->kind == OVL_EVENT_BEGIN;
    size_t count = 0;
    assert_int_equal(ovl_linked(world, event->self.component, event->other.component), begun);
    assert_ok(ovl_get_overlaps(world, event->self.component, NULL, 0, &count));
    assert_int_equal(count, begun);
    ovl_actor self = actor_of(world, event->self.component);
    assert_int_equal(ovl_actors_linked(world, self, actor_of(world, event->other.component)), begun);
}

static void a_pair_is_linked_in_its_begin_and_unlinked_in_its_end(void **state)
{
    ovl_world *world = *state;
    listener ear = {0};
    set_handler(world, check_links, BEGINS | ENDS, &ear);
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'b', 1);
    assert_ok(ovl_move_to(world, a, ovl_vec(9, 0, 0)));
    for (int x = 0; x < 10; x += 9) {
        assert_ok(ovl_queue_move_to(world, a, ovl_vec(x, 0, 0)));
        assert_ok(ovl_step(world));
    }
    assert_string_equal(ear.heard.text,
                        "begin b a, begin a b, end a b, end b a, begin a b, begin b a, end a b, end b a");
}

// It makes enough components for the world's arrays to move, the last on top of `b`.
static void spawn(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    listener *ear = context;
    if (event->self.user_data == 'a' && event->other.user_data == 'b') {
        for (int i = 0; i < 1000; i++) {
            add_box(world, 'x', 100 + 3 * i);
        }
        ear->made = add_box(world, 'c', 12);
        assert_overlaps(world, ear->made, "b");
        assert_string_equal(ear->heard.text, "");
    }
    listen_to(context, world, event, contact);
}

static void creating_takes_effect_at_once_and_notifies_in_turn(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'b', 10);
    listener ear = {0};
    set_handler(world, spawn, BEGINS, &ear);
    assert_ok(ovl_queue_move_to(world, a, ovl_vec(9, 0, 0)));
    assert_stepped(world, "begin a b, actor_begin a b, begin c b, actor_begin c b");
    assert_string_equal(ear.heard.text, "begin a b, begin b a, begin c b, begin b c");
}

static void destroy_newcomer(void *context, ovl_world *world, const ovl_event *event,
                             const ovl_contact *contact)
{
    listener *ear = context;
    listen_to(context, world, event, contact);
    if (event->kind == OVL_EVENT_BEGIN && event->self.user_data == 'b') {
        assert_same_handle(ear->made, event->self.component);
        assert_ok(ovl_destroy_component(world, ear->made));
    }
}

static void a_component_can_be_destroyed_while_it_is_being_created(void **state)
{
    ovl_world *world = *state;
    add_box(world, 'a', -1.5);
    add_box(world, 'c', 1.5);
    listener ear = {0};
    set_handler(world, destroy_newcomer, BEGINS | ENDS, &ear);
    ovl_component_def def = box_def('b', 0);
    assert_ok(ovl_create_component(world, &def, &ear.made));
    assert_false(ovl_component_exists(world, ear.made));
    assert_string_equal(ear.heard.text, "begin b a, begin a b, end b a destroyed, end a b destroyed");
}

static void queue_escape(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)context;
    (void)contact;
    if (event->self.user_data == 'b') {
        assert_ok(ovl_queue_move_to(world, event->self.component, ovl_vec(50, 0, 0)));
    }
}

static void what_a_handler_queues_waits_for_the_next_step(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component b = add_box(world, 'b', 20);
    set_handler(world, queue_escape, BEGINS, NULL);
    assert_ok(ovl_queue_move_to(world, a, ovl_vec(10, 0, 0)));
    assert_ok(ovl_queue_move_to(world, b, ovl_vec(10, 0, 0)));
    assert_stepped(world, "begin a b, actor_begin a b");
    assert_stepped(world, "end b a, actor_end b a");
}

typedef struct rally {
    int changes, refusals;
} rally;

// Leaves on every begin and returns on every end, for as long as it is allowed.
static void bounce(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)contact;
    rally *score = context;
    if (event->self.user_data != 'a') {
        return;
    }
    bool inside = event->kind == OVL_EVENT_BEGIN;
    ovl_status status = ovl_move_to(world, event->self.component, ovl_vec(inside ? 0 : 10, 0, 0));
    if (status == OVL_OK) {
        score->changes++;
        return;
    }
    score->refusals++;
    assert_int_equal(status, OVL_ERROR_CASCADE_LIMIT);
    assert_error_mentions(world, "cascade");
    assert_near(position_of(world, event->self.component).x, inside ? 10 : 0);
    ovl_component_def def = box_def('x', 50);
    assert_refused(world, status, ovl_create_component(world, &def, NULL));
    assert_refused(world, status, ovl_destroy_component(world, event->self.component));
    assert_refused(world, status, ovl_queue_move_to(world, event->self.component, ovl_vec(1, 2, 3)));
}

// Twice over, since each delivery has an allowance of its own.
static void assert_rally_length(ovl_world *world, int changes)
{
    ovl_component a = add_box(world, 'a', 0);
    ovl_component b = add_box(world, 'b', 10);
    for (int round = 0; round < 2; round++) {
        rally score = {0, 0};
        set_handler(world, bounce, BEGINS | ENDS, &score);
        assert_ok(ovl_move_to(world, a, ovl_vec(ovl_linked(world, a, b) ? 0 : 10, 0, 0)));
        assert_int_equal(score.changes, changes);
        assert_int_equal(score.refusals, 1);
        assert_int_equal(ovl_pending_events(world).count, 2 * (changes + 1));
        assert_ok(ovl_clear_pending_events(world));
    }
}

static void changes_are_refused_at_depth_64(void **state)
{
    assert_rally_length(*state, 63);
}

static void the_depth_limit_can_be_set(void **state)
{
    ovl_world_def def = ovl_default_world_def();
    def.max_cascade_depth = 5;
    assert_rally_length(reopen_world(state, &def), 4);
}

// A change posts four notifications, and the handler acts on the first: the 1st, 5th, 9th and so on.
static void changes_are_refused_after_a_million_notifications(void **state)
{
    ovl_world_def def = ovl_default_world_def();
    def.max_cascade_depth = UINT32_MAX;
    assert_rally_length(reopen_world(state, &def), 250000);
}

static void the_notification_limit_can_be_set(void **state)
{
    ovl_world_def def = ovl_default_world_def();
    def.max_cascade_notifications = 9;
    assert_rally_length(reopen_world(state, &def), 2);
    def.max_cascade_notifications = 10;
    assert_rally_length(reopen_world(state, &def), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(each_event_is_heard_from_both_sides),
        WORLD_TEST(a_handler_hears_only_its_kinds_until_it_is_removed),
        WORLD_TEST(the_other_side_gets_the_normal_reversed),
        WORLD_TEST(a_pair_is_linked_in_its_begin_and_unlinked_in_its_end),
        WORLD_TEST(creating_takes_effect_at_once_and_notifies_in_turn),
        WORLD_TEST(a_component_can_be_destroyed_while_it_is_being_created),
        WORLD_TEST(what_a_handler_queues_waits_for_the_next_step),
        WORLD_TEST(changes_are_refused_at_depth_64),
        WORLD_TEST(the_depth_limit_can_be_set),
        WORLD_TEST(changes_are_refused_after_a_million_notifications),
        WORLD_TEST(the_notification_limit_can_be_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
