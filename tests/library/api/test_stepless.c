// A host that never steps has bounded memory, and loses nothing unheard without being told.
#include "fixture.h"

#include <stdlib.h>

enum {
    EVENTS_A_MOVE = 2,
    MOVES = OVL_PENDING_EVENTS, // enough to pass the limit once
    MOST_PENDING = OVL_PENDING_EVENTS + 100
};

static void count(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)world;
    (void)event;
    (void)contact;
    ++*(size_t *)context;
}

static ovl_component add_shuttle(ovl_world *world)
{
    add_box(world, 'a', 0);
    return add_box(world, 'm', 10);
}

// Goes in and out of the box, and returns how many moves said that events were lost.
static size_t shuttle(ovl_world *world, ovl_component mover, int moves)
{
    size_t errors = 0;
    for (int i = 0; i < moves; i++) {
        ovl_status status = ovl_move_to(world, mover, ovl_vec(i % 2 * 10, 0, 0));
        assert_true(status == OVL_OK || (status == OVL_ERROR_LIMIT && ovl_was_carried_out(world)));
        assert_true(ovl_pending_events(world).count <= MOST_PENDING);
        errors += status != OVL_OK;
    }
    return errors;
}

static void what_a_handler_has_heard_is_dropped_and_the_rest_stays(void **state)
{
    ovl_world *world = *state;
    ovl_move_def sweep = sweep_def(-20);
    add_box(world, 'b', -20);
    assert_ok(ovl_move(world, add_box(world, 'c', -30), &sweep, NULL));
    size_t heard = 0;
    set_handler(world, count, UINT32_MAX, &heard);
    assert_int_equal(shuttle(world, add_shuttle(world), MOVES), 0);
    assert_int_equal(heard, 2 * EVENTS_A_MOVE * MOVES);

    assert_ok(ovl_step(world));
    ovl_events events = ovl_step_events(world);
    assert_true(events.count < EVENTS_A_MOVE * (size_t)MOVES);
    events.count = 3;
    assert_string_equal(describe_events(events).text, "begin c b swept, actor_begin c b, begin m a");
    assert_vec(events.contacts[events.items[0].contact].location, -22, 0, 0);
}

static void dropping_what_no_handler_has_heard_is_an_error(void **state)
{
    for (int has_handler = 0; has_handler < 2; has_handler++) {
        ovl_world_def def = ovl_default_world_def();
        ovl_world *world = reopen_world(state, &def);
        size_t heard = 0;
        if (has_handler)
            set_handler(world, count, 1U << OVL_EVENT_BEGIN, &heard);
        assert_int_equal(shuttle(world, add_shuttle(world), MOVES), 1);
        assert_error_mentions(world, "OVL_PENDING_EVENTS");
        assert_int_equal(heard, has_handler ? MOVES : 0);
    }
}

static void a_restore_or_load_remembers_what_was_heard(void **state)
{
    ovl_world *world = *state;
    ovl_component mover = add_shuttle(world);
    size_t heard = 0, size, room = 20 * (size_t)OVL_PENDING_EVENTS;
    set_handler(world, count, UINT32_MAX, &heard);
    shuttle(world, mover, MOVES * 2 / 5);
    ovl_snapshot *snapshot;
    void *save = malloc(room);
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_save(world, snapshot));
    assert_ok(ovl_write_world_to_buffer(world, save, room, &size));
    for (int loads = 0; loads < 2; loads++) {
        set_handler(world, count, 0, &heard);
        shuttle(world, mover, MOVES * 2 / 5);
        set_handler(world, count, UINT32_MAX, &heard);
        assert_ok(loads ? ovl_load_world(world, save, size) : ovl_restore(world, snapshot));
        assert_int_equal(shuttle(world, mover, MOVES / 5), 0);
        assert_ok(ovl_clear_pending_events(world));
    }
    ovl_destroy_snapshot(snapshot);
    free(save);
}

static void a_large_world_keeps_every_begin_and_end_of_its_links(void **state)
{
    enum {
        PILE = 800,
        LINKS = PILE * (PILE - 1) / 2
    };
    ovl_world *world = *state;
    static ovl_component boxes[PILE];
    for (int i = 0; i < PILE; i++)
        boxes[i] = add_box(world, 'a', 0);
    for (int i = 0; i < PILE; i++)
        assert_ok(ovl_destroy_component(world, boxes[i]));
    assert_int_equal(ovl_pending_events(world).count, 4 * LINKS);
}

typedef struct tape {
    char *bytes;
    size_t size, events;
} tape;

static bool keep_bytes(void *context, const void *bytes, size_t size)
{
    tape *self = context;
    self->bytes = realloc(self->bytes, self->size + size);
    assert_non_null(self->bytes);
    memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
    return true;
}

static void count_events(void *context, const ovl_events *events)
{
    ((tape *)context)->events += events->count;
}

static void a_replay_gives_every_event_once_and_drops_the_same(void **state)
{
    for (uint32_t kinds = 0; kinds < 2; kinds++) {
        ovl_world_def plain = ovl_default_world_def();
        ovl_world *world = reopen_world(state, &plain);
        tape kept = {0};
        size_t heard = 0;
        ovl_recording_def recording = ovl_default_recording_def();
        recording.write = keep_bytes;
        recording.context = &kept;
        assert_ok(ovl_start_recording(world, &recording));
        add_box(world, 'b', -20);
        add_box(world, 'c', -20);
        set_handler(world, count, kinds ? UINT32_MAX : 0, &heard);
        shuttle(world, add_shuttle(world), MOVES);
        assert_ok(ovl_stop_recording(world));
        size_t pending = ovl_pending_events(world).count;

        world = reopen_world(state, &plain);
        ovl_replay_def def = ovl_default_replay_def();
        def.bytes = kept.bytes;
        def.byte_count = kept.size;
        def.on_events = count_events;
        def.context = &kept;
        ovl_replay *replay;
        assert_ok(ovl_create_replay(&def, &replay));
        while (!ovl_replay_finished(replay))
            assert_ok(ovl_replay_frame(replay, world));
        assert_int_equal(kept.events, EVENTS_A_MOVE * (1 + MOVES));
        assert_int_equal(ovl_pending_events(world).count, pending);
        ovl_destroy_replay(replay);
        free(kept.bytes);
    }
}

static void a_scope_that_never_ends_stops_gathering_hits(void **state)
{
    ovl_world *world = *state;
    add_blocker(world, 'w', 2);
    ovl_component mover = add_blocker(world, 'm', 0);
    ovl_move_def sweep = sweep_def(10);
    assert_ok(ovl_begin_scope(world, mover, NULL));
    for (int i = 0; i < OVL_PENDING_EVENTS; i++)
        assert_ok(ovl_move(world, mover, &sweep, NULL));
    assert_refused(world, OVL_ERROR_LIMIT, ovl_move(world, mover, &sweep, NULL));
    assert_false(ovl_was_carried_out(world));
}

static void a_walk_in_such_a_scope_is_refused_too(void **state)
{
    ovl_world *world = *state;
    add_blocker(world, 'w', 2);
    ovl_component walker = add_blocker(world, 'm', 0);
    ovl_shape capsule = ovl_capsule(0.5, 1);
    assert_ok(ovl_set_component(world, walker, &capsule, NULL));
    ovl_character_def weightless = ovl_default_character_def();
    weightless.gravity = weightless.step_height = 0;
    assert_ok(ovl_set_character(world, walker, &weightless));
    ovl_move_def sweep = sweep_def(10);
    ovl_walk_def walk = ovl_default_walk_def();
    walk.seconds = 1;
    walk.velocity = ovl_vec(10, 0, 0);

    assert_ok(ovl_begin_scope(world, walker, NULL));
    for (int i = 1; i < OVL_PENDING_EVENTS; i++)
        assert_ok(ovl_move(world, walker, &sweep, NULL));
    assert_ok(ovl_walk(world, walker, &walk));
    assert_refused(world, OVL_ERROR_LIMIT, ovl_walk(world, walker, &walk));
    assert_false(ovl_was_carried_out(world));
    assert_ok(ovl_revert_scope(world, walker));
    assert_ok(ovl_walk(world, walker, &walk));
}

// Each round leaves something for a step to do, and then destroys it.
static void come_and_go(ovl_world *world, int first, int end)
{
    ovl_actor_def waiting = ovl_default_actor_def();
    waiting.playing = false;
    for (int i = first; i < end; i++) {
        ovl_component_def def = box_def('a', 3.0 * i);
        def.kinematic = true;
        assert_ok(ovl_create_actor(world, &waiting, &def.actor));
        ovl_component root = add(world, &def);
        add_child(world, 'b', root, 1);
        assert_ok(ovl_play(world, def.actor, OVL_PLAY_QUEUED));
        assert_ok(ovl_play(world, def.actor, OVL_PLAY_NOW));
        assert_ok(ovl_move_to(world, root, ovl_vec(0, i, 0)));
        assert_ok(ovl_queue_move_to(world, root, ovl_vec(0, 0, i)));
        assert_ok(ovl_destroy_actor(world, def.actor));
        assert_ok(ovl_clear_pending_events(world));
    }
}

static void nothing_else_waits_for_a_step_to_free_it(void **state)
{
    ovl_world *world = *state;
    for (int i = 0; i < 100; i++)
        add_box(world, 'w', 30.0 * i);
    come_and_go(world, 0, 5000);
    uint64_t bytes = ovl_get_stats(world).bytes;
    come_and_go(world, 5000, 50000);
    assert_int_equal(ovl_get_stats(world).bytes, bytes);
}

static bool discard(void *context, const void *bytes, size_t size)
{
    (void)context;
    (void)bytes;
    (void)size;
    return true;
}

static void a_recorder_lets_go_of_geometry_without_a_step(void **state)
{
    ovl_world *world = *state;
    ovl_recording_def recording = ovl_default_recording_def();
    recording.write = discard;
    assert_ok(ovl_start_recording(world, &recording));
    ledger books = {0};
    ovl_geometry_def hull = ovl_default_geometry_def();
    hull.points = (const ovl_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    hull.point_count = 4;
    hull.allocator = counting_allocator(&books);
    size_t blocks_of_one = 0;
    for (int i = 0; i < 100; i++) {
        ovl_geometry *geometry;
        assert_ok(ovl_create_geometry(&hull, &geometry, NULL));
        ovl_component_def def = ovl_default_component_def();
        def.geometry = geometry;
        assert_ok(ovl_destroy_component(world, add(world, &def)));
        ovl_release_geometry(geometry);
        blocks_of_one = i == 0 ? books.blocks : blocks_of_one;
    }
    assert_int_equal(books.blocks, blocks_of_one);
    assert_ok(ovl_stop_recording(world));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(what_a_handler_has_heard_is_dropped_and_the_rest_stays),
        WORLD_TEST(dropping_what_no_handler_has_heard_is_an_error),
        WORLD_TEST(a_restore_or_load_remembers_what_was_heard),
        WORLD_TEST(a_large_world_keeps_every_begin_and_end_of_its_links),
        WORLD_TEST(a_replay_gives_every_event_once_and_drops_the_same),
        WORLD_TEST(a_scope_that_never_ends_stops_gathering_hits),
        WORLD_TEST(a_walk_in_such_a_scope_is_refused_too),
        WORLD_TEST(nothing_else_waits_for_a_step_to_free_it),
        WORLD_TEST(a_recorder_lets_go_of_geometry_without_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
