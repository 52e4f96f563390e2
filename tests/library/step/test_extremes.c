// What takes a real world days or billions of calls to reach, brought near by setting its counters.
#include "tests/library/base/fixtures.h"

#include "api/world.h"

enum {
    BOXES = 300
};

static ovl_component add_box(ovl_world *world, ovl_vec3 position, uint64_t user_data)
{
    ovl_component_def def = ovl_default_component_def();
    ovl_component box;
    def.shape = ovl_box(10, 10, 10);
    def.transform.position = position;
    def.user_data = user_data;
    assert_int_equal(ovl_create_component(world, &def, &box), OVL_OK);
    return box;
}

static ovl_world *new_world(void)
{
    ovl_world *world;
    assert_int_equal(ovl_create_world(NULL, &world), OVL_OK);
    return world;
}

// Boxes drift and are replaced, about `centre`. Returns a digest of the events, and destroys the world.
static uint64_t run_crowd(ovl_world *world, double centre, ovl_stats *stats)
{
    ovl_component boxes[BOXES];
    ovl_vec3 positions[BOXES];
    uint64_t seed = 3, digest = 0;
    for (uint32_t i = 0; i < BOXES; i++) {
        positions[i].x = centre + next_below(&seed, 400);
        positions[i].y = next_below(&seed, 400);
        positions[i].z = 0;
        boxes[i] = add_box(world, positions[i], i);
    }
    for (int frame = 0; frame < 30; frame++) {
        uint32_t replaced = next_below(&seed, BOXES);
        assert_int_equal(ovl_destroy_component(world, boxes[replaced]), OVL_OK);
        boxes[replaced] = add_box(world, positions[replaced], replaced);
        for (uint32_t i = 0; i < BOXES; i++) {
            positions[i].x += (int)(i % 5) - 2;
            assert_int_equal(ovl_queue_move_to(world, boxes[i], positions[i]), OVL_OK);
        }
        assert_int_equal(ovl_step(world), OVL_OK);
        assert_int_equal(ovl_validate(world), OVL_OK);
        ovl_events events = ovl_step_events(world);
        for (const ovl_event *event = events.items; event < events.items + events.count; event++)
            digest =
                ((digest * 31 + event->kind) * 1009 + event->self.user_data) * 1009 + event->other.user_data;
    }
    *stats = ovl_get_stats(world);
    ovl_destroy_world(world);
    return digest;
}

static void creation_order_survives_its_counter_running_out(void **state)
{
    (void)state;
    ovl_stats stats;
    ovl_world *old = new_world();
    old->scene.counts.next_order = UINT32_MAX - BOXES - 10;
    assert_int_equal(run_crowd(old, 0, &stats), run_crowd(new_world(), 0, &stats));
}

static void add_at_each_begin(void *context, ovl_world *world, const ovl_event *event,
                              const ovl_contact *contact)
{
    (void)contact;
    if (event->kind == OVL_EVENT_BEGIN && event->self.user_data == 1)
        add_box(world, ovl_vec(100 * ++*(int *)context, 1000, 0), 2);
}

// The plan is keyed by the old numbers. So they must not change under it, and not run out either.
static void creation_order_may_run_out_in_the_handlers_of_a_step(void **state)
{
    (void)state;
    for (uint32_t left = 0; left < 2; left++) {
        ovl_world *world = new_world();
        ovl_component movers[BOXES];
        world->scene.counts.next_order = UINT32_MAX - (left ? OVL_MOST_SLOTS : 0) - 3 * BOXES - BOXES / 2;
        for (int i = 0; i < BOXES; i++) {
            add_box(world, ovl_vec(100 * i, 0, 0), 0);
            movers[i] = add_box(world, ovl_vec(100 * i, 100, 0), 1);
            add_box(world, ovl_vec(100 * i, 5, 0), 0);
        }
        int added = 0;
        ovl_callbacks callbacks = {sizeof callbacks, UINT32_MAX, &added, add_at_each_begin, NULL, NULL, NULL};
        assert_int_equal(ovl_set_callbacks(world, &callbacks), OVL_OK);
        for (int i = 0; i < BOXES; i++)
            assert_int_equal(ovl_queue_move_to(world, movers[i], ovl_vec(100 * i, 0, 0)), OVL_OK);
        assert_int_equal(ovl_step(world), OVL_OK);
        assert_int_equal(added, 2 * BOXES);
        assert_int_equal(world->scene.counts.next_order, 5 * BOXES);
        assert_int_equal(ovl_validate(world), OVL_OK);
        ovl_destroy_world(world);
    }
}

static void a_far_crowd_has_as_few_candidates_as_a_near_one(void **state)
{
    (void)state;
    ovl_stats near, far;
    assert_int_equal(run_crowd(new_world(), 1e13, &far), run_crowd(new_world(), 0, &near));
    assert_in_range(far.cached_pairs, 1, 2 * near.cached_pairs);
}

static void a_slot_with_no_generations_left_is_not_reused(void **state)
{
    (void)state;
    ovl_world *world = new_world();
    ovl_component last = add_box(world, ovl_vec(0, 0, 0), 0);
    world->scene.states.items[last.index].generation = last.generation = UINT32_MAX;
    assert_int_equal(ovl_destroy_component(world, last), OVL_OK);
    assert_int_not_equal(add_box(world, ovl_vec(0, 0, 0), 0).index, last.index);
    assert_false(ovl_component_exists(world, (ovl_component){0, 0}));
    ovl_destroy_world(world);
}

static void creation_stops_at_the_limit_and_names_it(void **state)
{
    (void)state;
    ovl_world *world = new_world();
    ovl_component_def def = ovl_default_component_def();
    world->scene.counts.components = OVL_MAX_COMPONENTS - 1;
    assert_int_equal(ovl_create_component(world, &def, NULL), OVL_OK);
    assert_int_equal(ovl_create_component(world, &def, NULL), OVL_ERROR_LIMIT);
    assert_non_null(strstr(ovl_last_error(world), "OVL_MAX_COMPONENTS"));
    ovl_destroy_world(world);
}

static void the_default_limit_on_links_grows_with_the_components(void **state)
{
    (void)state;
    ovl_world *world = new_world();
    ovl_component mover = add_box(world, ovl_vec(100, 0, 0), 0);
    add_box(world, ovl_vec(0, 0, 0), 1);
    world->scene.counts.links = OVL_DEFAULT_LINKS + OVL_DEFAULT_LINKS_STEP * OVL_DEFAULT_LINKS_EACH;
    world->scene.counts.components = OVL_DEFAULT_LINKS_STEP;
    assert_int_equal(ovl_move_to(world, mover, ovl_vec(0, 0, 0)), OVL_ERROR_LIMIT);
    world->scene.counts.links += OVL_DEFAULT_LINKS_STEP * OVL_DEFAULT_LINKS_EACH - 1;
    add_box(world, ovl_vec(100, 0, 0), 2);
    assert_int_equal(ovl_move_to(world, mover, ovl_vec(1, 0, 0)), OVL_OK);
    assert_int_equal(ovl_move_to(world, mover, ovl_vec(100, 0, 0)), OVL_OK);
    world->scene.counts.links++;
    assert_int_equal(ovl_move_to(world, mover, ovl_vec(1, 0, 0)), OVL_ERROR_LIMIT);
    ovl_destroy_world(world);
}

static void validation_notices_a_lost_link_and_a_moved_body(void **state)
{
    (void)state;
    ovl_world *world = new_world();
    ovl_component box = add_box(world, ovl_vec(0, 0, 0), 0);
    ovl_component other = add_box(world, ovl_vec(5, 0, 0), 1);
    assert_int_equal(ovl_queue_move_to(world, box, ovl_vec(1, 0, 0)), OVL_OK);
    assert_int_equal(ovl_step(world), OVL_OK);

    world->scene.bodies.items[box.index].position.x = 2;
    assert_int_equal(ovl_validate(world), OVL_ERROR_CORRUPT);
    world->scene.bodies.items[box.index].position.x = 1;
    assert_int_equal(ovl_validate(world), OVL_OK);
    ovl_unlink(&world->scene, box.index, 0, other.index);
    assert_int_equal(ovl_validate(world), OVL_ERROR_CORRUPT);
    ovl_destroy_world(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creation_order_survives_its_counter_running_out),
        cmocka_unit_test(creation_order_may_run_out_in_the_handlers_of_a_step),
        cmocka_unit_test(a_far_crowd_has_as_few_candidates_as_a_near_one),
        cmocka_unit_test(a_slot_with_no_generations_left_is_not_reused),
        cmocka_unit_test(creation_stops_at_the_limit_and_names_it),
        cmocka_unit_test(the_default_limit_on_links_grows_with_the_components),
        cmocka_unit_test(validation_notices_a_lost_link_and_a_moved_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
