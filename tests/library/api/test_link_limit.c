// The limit on links.
#include "fixture.h"

enum {
    PILE = 40,
    PILE_LINKS = PILE * (PILE - 1) / 2
};

static ovl_world *open_limited(void **state, uint64_t max_links, uint32_t threads)
{
    ovl_world_def def = ovl_default_world_def();
    def.max_links = max_links;
    def.threads = threads;
    def.parallel_grain = 2;
    return reopen_world(state, &def);
}

static ovl_snapshot *snapshot_of(const ovl_world *world)
{
    ovl_snapshot *snapshot = NULL;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_save(world, snapshot));
    return snapshot;
}

#define assert_held_back(world, call)            \
    do {                                         \
        assert_int_equal(call, OVL_ERROR_LIMIT); \
        assert_true(ovl_was_carried_out(world)); \
        assert_ok(ovl_validate(world));          \
    } while (0)

static uint64_t links_in(const ovl_world *world)
{
    return ovl_get_stats(world).links;
}

static void a_link_too_many_names_the_limit_and_the_place(void **state)
{
    ovl_world *world = open_limited(state, 4, 1);
    add_box(world, 'a', 70);
    add_box(world, 'b', 70);
    add_box(world, 'c', 70);
    ovl_component late = add_box(world, 'd', 0);
    assert_held_back(world, ovl_move_to(world, late, ovl_vec(70, 0, 0)));
    assert_error_mentions(world, "limit of 4 links (max_links)");
    assert_error_mentions(world, "(70, 0, 0)");
    assert_vec(position_of(world, late), 70, 0, 0);
    assert_overlaps(world, late, "a");

    assert_refused(world, OVL_ERROR_LIMIT, ovl_move_to(world, late, ovl_vec(2 * OVL_MAX_COORDINATE, 0, 0)));
    assert_false(ovl_was_carried_out(world));
}

static void each_step_tries_again_until_there_is_room(void **state)
{
    ovl_world *world = open_limited(state, 1, 1);
    ovl_component first = add_box(world, 'a', 0), late;
    add_box(world, 'b', 0);
    add_box(world, 'c', 10);
    ovl_component_def def = box_def('d', 10);
    assert_held_back(world, ovl_create_component(world, &def, &late));
    assert_true(ovl_component_exists(world, late));
    for (int frame = 1; frame < 4; frame++) {
        assert_held_back(world, ovl_step(world));
        assert_int_equal(ovl_frame(world), frame);
    }
    assert_ok(ovl_queue_move_to(world, first, ovl_vec(-10, 0, 0)));
    assert_stepped(world, "end a b, actor_end a b, begin d c, actor_begin d c");
    assert_stepped(world, "");
}

static void a_call_past_the_limit_makes_its_ends_and_hits_but_no_more_begins(void **state)
{
    ovl_world *world = open_limited(state, 1, 1);
    add_box(world, 'a', 0);
    ovl_component mover = add_box(world, 'm', 0);
    add_box(world, 'b', 10);
    add_box(world, 'c', 18);
    add_blocker(world, 'w', 21);
    ovl_filter blocking = info_of(world, mover).filter;
    memset(blocking.responses, OVL_BLOCK, sizeof blocking.responses);
    assert_ok(ovl_set_component(world, mover, NULL, &blocking));
    assert_ok(ovl_clear_pending_events(world));

    ovl_move_def sweep = sweep_def(30);
    assert_held_back(world, ovl_move(world, mover, &sweep, NULL));
    assert_posted(world, "end m a, actor_end m a, hit m w");
    assert_stepped(world, "begin m c, actor_begin m c");
}

static void a_touch_beyond_the_hit_does_not_pass_the_limit(void **state)
{
    ovl_world *world = open_limited(state, 1, 1);
    add_box(world, 'a', 20);
    add_box(world, 'b', 20);
    add_blocker(world, 'w', 10);
    ovl_move_def sweep = sweep_def(30);
    assert_ok(ovl_move(world, add_blocker(world, 'm', 0), &sweep, NULL));
}

static void the_touches_that_scopes_gather_take_room(void **state)
{
    ovl_world *world = open_limited(state, 3, 1);
    add_box(world, 'a', 10);
    add_box(world, 'b', 20);
    ovl_component movers[] = {add_box(world, 'm', 0), add_box(world, 'n', -10)};
    ovl_move_def far = sweep_def(50), near = sweep_def(30);
    assert_ok(ovl_begin_scope(world, movers[0], NULL));
    assert_ok(ovl_move(world, movers[0], &far, NULL));
    assert_ok(ovl_move_to(world, movers[1], ovl_vec(5, 0, 0)));
    assert_ok(ovl_begin_scope(world, movers[1], NULL));
    assert_held_back(world, ovl_move(world, movers[1], &near, NULL));
    assert_ok(ovl_end_scope(world, movers[1]));
    assert_posted(world, "begin n a swept, actor_begin n a, end n a, actor_end n a");
}

static void queue_pile(ovl_world *world, const ovl_component *boxes, double x)
{
    for (size_t i = 0; i < PILE; i++)
        assert_ok(ovl_queue_move_to(world, boxes[i], ovl_vec(x, 0, 0)));
}

static void pile_up(ovl_world *world)
{
    ovl_component boxes[PILE];
    for (size_t i = 0; i < PILE; i++)
        boxes[i] = add_box(world, 'a', 10 * (double)i);
    queue_pile(world, boxes, -25);
    assert_held_back(world, ovl_step(world));
    assert_error_mentions(world, "(-25, 0, 0)");
}

static void a_step_holds_back_the_same_on_any_thread_count(void **state)
{
    const uint64_t limits[] = {PILE_LINKS - 1, PILE_LINKS / 3};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        uint64_t hash = 0;
        for (uint32_t threads = 1; threads <= 4; threads++) {
            ovl_world *world = open_limited(state, limits[i], threads);
            pile_up(world);
            assert_int_equal(links_in(world), limits[i]);
            hash = hash ? hash : ovl_state_hash(world);
            assert_int_equal(ovl_state_hash(world), hash);

            assert_ok(ovl_set_max_links(world, PILE_LINKS));
            assert_ok(ovl_step(world));
            assert_int_equal(links_in(world), PILE_LINKS);
        }
    }
}

static void snapshots_saves_and_the_hash_carry_what_is_held_back(void **state)
{
    static char save[1 << 16];
    size_t size;
    ovl_world *world = open_limited(state, 5, 1);
    pile_up(world);
    uint64_t hash = ovl_state_hash(world);
    ovl_snapshot *snapshot = snapshot_of(world);
    assert_ok(ovl_write_world_to_buffer(world, save, sizeof save, &size));
    for (int loads = 0; loads < 2; loads++) {
        world = open_limited(state, 0, 1);
        assert_ok(loads ? ovl_load_world(world, save, size) : ovl_restore(world, snapshot));
        assert_int_equal(ovl_state_hash(world), hash);
        assert_ok(ovl_step(world));
        assert_int_equal(links_in(world), PILE_LINKS);
    }
    ovl_destroy_snapshot(snapshot);
}

static void collect(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)context;
    (void)contact;
    if (event->self.user_data == 'p')
        assert_ok(ovl_destroy_component(world, event->self.component));
}

// The step's plan has more begins than the limit, but each link ends before the next is made.
static void only_the_links_at_one_moment_count(void **state)
{
    ovl_world *world = open_limited(state, 1, 2);
    for (int i = 0; i < PILE; i++) {
        add_box(world, 'a', 10 * i);
        assert_ok(ovl_queue_move_to(world, add_box(world, 'p', 10 * i + 5), ovl_vec(10 * i, 0, 0)));
    }
    set_handler(world, collect, 1U << OVL_EVENT_BEGIN, NULL);
    assert_ok(ovl_step(world));
    assert_int_equal(ovl_step_events(world).count, 4 * PILE);
}

static void add_another(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)contact;
    if (event->self.user_data == 'a')
        *(ovl_component *)context = add_box(world, 'c', 0);
}

static void the_outermost_call_reports_for_its_handlers(void **state)
{
    ovl_world *world = open_limited(state, 1, 1);
    ovl_component made = {0}, mover = add_box(world, 'b', 10);
    add_box(world, 'a', 0);
    set_handler(world, add_another, 1U << OVL_EVENT_BEGIN, &made);
    assert_held_back(world, ovl_move_to(world, mover, ovl_vec(0, 0, 0)));
    assert_overlaps(world, made, "");
}

static void a_link_that_ends_makes_room_for_another(void **state)
{
    ovl_world *world = open_limited(state, 1, 1);
    add_box(world, 'a', 0);
    add_box(world, 'b', 10);
    ovl_component mover = add_box(world, 'm', 0);
    assert_ok(ovl_move_to(world, mover, ovl_vec(10, 0, 0)));
    assert_ok(ovl_queue_move_to(world, mover, ovl_vec(0, 0, 0)));
    assert_ok(ovl_step(world));
    assert_overlaps(world, mover, "a");
}

static void a_limit_below_the_links_that_there_are_refuses_only_new_ones(void **state)
{
    ovl_world *world = *state;
    ovl_component boxes[PILE];
    for (size_t i = 0; i < PILE; i++)
        boxes[i] = add_box(world, 'a', 0);
    assert_ok(ovl_set_max_links(world, 1));
    queue_pile(world, boxes, 500);
    assert_ok(ovl_step(world));
    ovl_component_def def = box_def('b', 500);
    assert_held_back(world, ovl_create_component(world, &def, NULL));
    assert_int_equal(links_in(world), PILE_LINKS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_link_too_many_names_the_limit_and_the_place),
        WORLD_TEST(each_step_tries_again_until_there_is_room),
        WORLD_TEST(a_call_past_the_limit_makes_its_ends_and_hits_but_no_more_begins),
        WORLD_TEST(a_touch_beyond_the_hit_does_not_pass_the_limit),
        WORLD_TEST(the_touches_that_scopes_gather_take_room),
        WORLD_TEST(a_step_holds_back_the_same_on_any_thread_count),
        WORLD_TEST(snapshots_saves_and_the_hash_carry_what_is_held_back),
        WORLD_TEST(only_the_links_at_one_moment_count),
        WORLD_TEST(the_outermost_call_reports_for_its_handlers),
        WORLD_TEST(a_link_that_ends_makes_room_for_another),
        WORLD_TEST(a_limit_below_the_links_that_there_are_refuses_only_new_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
