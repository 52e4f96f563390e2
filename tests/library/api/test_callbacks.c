// The calls that a handler or hook may not make.
#include "fixture.h"

typedef struct attempts {
    ovl_snapshot *snapshot;
    ovl_world *world; // for the predicate, which is given a const one
    int rounds;
} attempts;

static void try_everything(attempts *tried, ovl_world *world)
{
    const ovl_status status = OVL_ERROR_IN_CALLBACK;
    assert_refused(world, status, ovl_step(world));
    assert_refused(world, status, ovl_set_frame(world, 99));
    assert_refused(world, status, ovl_set_threads(world, 2));
    assert_refused(world, status, ovl_set_max_links(world, 1));
    assert_refused(world, status, ovl_set_callbacks(world, NULL));
    assert_refused(world, status, ovl_clear_pending_events(world));
    assert_refused(world, status, ovl_validate(world));
    assert_refused(world, status, ovl_restore(world, tried->snapshot));
    assert_int_equal(ovl_save(world, tried->snapshot), status);

    // Questions are fine, and see the world as it now is.
    size_t count = 0;
    assert_ok(ovl_cast_ray(world, ovl_vec(-100, 0, 0), ovl_vec(100, 0, 0), NULL, NULL, 0, &count));
    assert_int_equal(count, 2);
    tried->rounds++;
}

static void in_handler(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)event;
    (void)contact;
    try_everything(context, world);
}

static void in_hook(void *context, ovl_world *world, ovl_actor actor)
{
    (void)actor;
    try_everything(context, world);
}

static bool in_predicate(void *context, const ovl_world *world, ovl_actor actor, bool sync)
{
    (void)world;
    (void)actor;
    attempts *tried = context;
    try_everything(tried, tried->world);
    return sync;
}

static attempts prepare(ovl_world *world)
{
    attempts tried = {NULL, world, 0};
    assert_ok(ovl_create_snapshot(NULL, &tried.snapshot));
    assert_ok(ovl_save(world, tried.snapshot));
    return tried;
}

static void a_handler_may_not_step_save_or_reconfigure(void **state)
{
    ovl_world *world = *state;
    attempts tried = prepare(world);
    set_handler(world, in_handler, UINT32_MAX, &tried);
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'b', 1);
    assert_int_equal(tried.rounds, 4);
    assert_ok(ovl_queue_move_to(world, a, ovl_vec(9, 0, 0)));
    assert_ok(ovl_step(world));
    assert_int_equal(tried.rounds, 8);
    ovl_destroy_snapshot(tried.snapshot);
}

static void nor_may_an_attach_hook_or_the_sync_predicate(void **state)
{
    ovl_world *world = *state;
    attempts tried = prepare(world);
    ovl_callbacks callbacks = ovl_default_callbacks();
    callbacks.context = &tried;
    callbacks.before_attach = callbacks.after_attach = in_hook;
    callbacks.should_sync = in_predicate;
    assert_ok(ovl_set_callbacks(world, &callbacks));
    ovl_replicate_def def = ovl_default_replicate_def();
    def.parent = add_box(world, 'p', 10);
    assert_ok(ovl_replicate(world, actor_of(world, add_box(world, 'a', 0)), &def));
    assert_int_equal(tried.rounds, 3);
    ovl_destroy_snapshot(tried.snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_handler_may_not_step_save_or_reconfigure),
        WORLD_TEST(nor_may_an_attach_hook_or_the_sync_predicate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
