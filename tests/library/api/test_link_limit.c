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

static void recover(ovl_world *world, ovl_snapshot *snapshot)
{
    assert_int_equal(ovl_world_status(world), OVL_ERROR_WORLD_FAILED);
    assert_int_equal(ovl_step(world), OVL_ERROR_WORLD_FAILED);
    assert_ok(ovl_restore(world, snapshot));
    ovl_destroy_snapshot(snapshot);
}

static void a_link_too_many_names_the_limit_and_the_place(void **state)
{
    ovl_world *world = open_limited(state, 3, 1);
    add_box(world, 'a', 70);
    add_box(world, 'b', 70);
    add_box(world, 'c', 70);
    ovl_component late = add_box(world, 'd', 0);
    ovl_snapshot *snapshot = snapshot_of(world);
    assert_int_equal(ovl_move_to(world, late, ovl_vec(70, 0, 0)), OVL_ERROR_LIMIT);
    assert_error_mentions(world, "limit of 3 (max_links)");
    assert_error_mentions(world, "(70, 0, 0)");

    recover(world, snapshot);
    assert_ok(ovl_set_max_links(world, 0));
    assert_ok(ovl_move_to(world, late, ovl_vec(70, 0, 0)));
    assert_overlaps(world, late, "abc");
}

static void queue_pile(ovl_world *world, const ovl_component *boxes, double x)
{
    for (size_t i = 0; i < PILE; i++)
        assert_ok(ovl_queue_move_to(world, boxes[i], ovl_vec(x, 0, 0)));
}

static void a_step_has_the_same_verdict_on_any_thread_count(void **state)
{
    for (uint32_t threads = 1; threads <= 4; threads++) {
        ovl_world *world = open_limited(state, PILE_LINKS - 1, threads);
        ovl_component boxes[PILE];
        for (size_t i = 0; i < PILE; i++)
            boxes[i] = add_box(world, 'a', 10 * (double)i);
        queue_pile(world, boxes, -25);
        ovl_snapshot *snapshot = snapshot_of(world);
        assert_int_equal(ovl_step(world), OVL_ERROR_LIMIT);
        assert_error_mentions(world, "(-25, 0, 0)");

        recover(world, snapshot);
        assert_ok(ovl_set_max_links(world, PILE_LINKS));
        assert_ok(ovl_step(world));
        assert_int_equal(ovl_get_stats(world).links, PILE_LINKS);
    }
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
    ovl_snapshot *snapshot = snapshot_of(world);
    ovl_component_def def = box_def('b', 500);
    assert_int_equal(ovl_create_component(world, &def, NULL), OVL_ERROR_LIMIT);
    recover(world, snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_link_too_many_names_the_limit_and_the_place),
        WORLD_TEST(a_step_has_the_same_verdict_on_any_thread_count),
        WORLD_TEST(a_link_that_ends_makes_room_for_another),
        WORLD_TEST(a_limit_below_the_links_that_there_are_refuses_only_new_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
