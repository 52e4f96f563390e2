// Replicated attachment, its predicate and its hooks.
#include "fixture.h"

typedef struct stage {
    ovl_component parent, root;
    ovl_actor actor;
    ovl_replicate_def def; // onto the parent, 5 along from it
    int asked, befores, afters;
} stage;

static stage set_stage(ovl_world *world)
{
    stage scene = {.def = ovl_default_replicate_def()};
    scene.parent = add_box(world, 'p', 100);
    scene.root = add_box(world, 'a', 20);
    scene.actor = actor_of(world, scene.root);
    scene.def.parent = scene.parent;
    scene.def.transform.position.x = 5;
    return scene;
}

static void install(ovl_world *world, ovl_callbacks callbacks, stage *scene)
{
    callbacks.size = sizeof callbacks;
    callbacks.context = scene;
    assert_ok(ovl_set_callbacks(world, &callbacks));
}

static void the_sync_flag_decides_whether_the_transform_applies(void **state)
{
    ovl_world *world = *state;
    stage scene = set_stage(world);
    assert_ok(ovl_set_actor_sync(world, scene.actor, false));
    assert_ok(ovl_replicate(world, scene.actor, &scene.def));
    assert_vec(position_of(world, scene.root), 120, 0, 0);
    assert_ok(ovl_set_actor_sync(world, scene.actor, true));
    assert_ok(ovl_replicate(world, scene.actor, &scene.def));
    assert_vec(position_of(world, scene.root), 105, 0, 0);
}

static bool contradict(void *context, const ovl_world *world, ovl_actor actor, bool sync)
{
    stage *scene = context;
    assert_same_handle(actor, scene->actor);
    assert_true(ovl_actor_exists(world, actor));
    scene->asked++;
    return !sync;
}

static void a_predicate_is_asked_once_and_overrules_the_flag(void **state)
{
    ovl_world *world = *state;
    stage scene = set_stage(world);
    install(world, (ovl_callbacks){.should_sync = contradict}, &scene);
    assert_ok(ovl_replicate(world, scene.actor, &scene.def));
    assert_vec(position_of(world, scene.root), 120, 0, 0);
    assert_ok(ovl_set_actor_sync(world, scene.actor, false));
    assert_ok(ovl_replicate(world, scene.actor, &scene.def));
    assert_vec(position_of(world, scene.root), 105, 0, 0);
    assert_int_equal(scene.asked, 2);
}

static void see_before(void *context, ovl_world *world, ovl_actor actor)
{
    stage *scene = context;
    assert_same_handle(actor, scene->actor);
    assert_null_handle(info_of(world, scene->root).parent);
    scene->befores++;
}

static void see_after(void *context, ovl_world *world, ovl_actor actor)
{
    stage *scene = context;
    assert_same_handle(actor, scene->actor);
    assert_same_handle(info_of(world, scene->root).parent, scene->parent);
    scene->afters++;
}

static void hooks_surround_a_change_of_parent_and_nothing_else(void **state)
{
    ovl_world *world = *state;
    stage scene = set_stage(world);
    install(world, (ovl_callbacks){.before_attach = see_before, .after_attach = see_after}, &scene);
    scene.def.transform.position.x = 1;
    assert_ok(ovl_replicate(world, scene.actor, &scene.def));
    assert_posted(world, "before_attach a, begin a p, actor_begin a p, after_attach a");

    assert_ok(ovl_replicate(world, scene.actor, &scene.def));
    ovl_replicate_def detached = ovl_default_replicate_def();
    assert_ok(ovl_replicate(world, scene.actor, &detached));
    assert_null_handle(info_of(world, scene.root).parent);
    assert_vec(position_of(world, scene.root), 101, 0, 0);
    assert_posted(world, "");
    assert_true(scene.befores == 1 && scene.afters == 1);
}

static void a_new_position_alone_reaches_the_body_in_the_next_step(void **state)
{
    ovl_world *world = *state;
    stage scene = set_stage(world);
    scene.def.parent = (ovl_component){0, 0};
    scene.def.parent_actor = actor_of(world, scene.parent);
    assert_ok(ovl_replicate(world, scene.actor, &scene.def));
    assert_posted(world, "before_attach a, after_attach a");
    scene.def.transform.position.x = 1;
    assert_ok(ovl_replicate(world, scene.actor, &scene.def));
    assert_posted(world, "");
    assert_vec(transform_of(world, scene.root, OVL_BODY).position, 105, 0, 0);
    assert_stepped(world, "begin a p, actor_begin a p");
}

static void destroy_subject(void *context, ovl_world *world, ovl_actor actor)
{
    (void)context;
    assert_ok(ovl_destroy_actor(world, actor));
}

static void an_actor_destroyed_by_the_first_hook_misses_the_second(void **state)
{
    ovl_world *world = *state;
    stage scene = set_stage(world);
    install(world, (ovl_callbacks){.before_attach = destroy_subject, .after_attach = see_after}, &scene);
    assert_ok(ovl_replicate(world, scene.actor, &scene.def));
    assert_posted(world, "before_attach a");
    assert_int_equal(scene.afters, 0);
}

static void destroy_parent(void *context, ovl_world *world, ovl_actor actor)
{
    (void)actor;
    assert_ok(ovl_destroy_component(world, ((stage *)context)->parent));
}

static void turn_the_tables(void *context, ovl_world *world, ovl_actor actor)
{
    (void)actor;
    stage *scene = context;
    assert_ok(ovl_attach(world, scene->parent, scene->root, OVL_NO_SOCKET, OVL_KEEP_WORLD));
}

static void a_hook_that_rules_out_the_parent_leaves_the_root_unattached(void **state)
{
    ovl_world *world = *state;
    const ovl_callbacks hooks[] = {{.before_attach = destroy_parent}, {.before_attach = turn_the_tables}};
    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        stage scene = set_stage(world);
        install(world, hooks[i], &scene);
        assert_ok(ovl_replicate(world, scene.actor, &scene.def));
        assert_null_handle(info_of(world, scene.root).parent);
        assert_ok(ovl_validate(world));
    }
}

static void replicate_again(void *context, ovl_world *world, ovl_actor actor)
{
    stage *scene = context;
    scene->befores++;
    scene->asked += ovl_replicate(world, actor, &scene->def) == OVL_ERROR_CASCADE_LIMIT;
}

static void a_hook_that_replicates_again_meets_the_cascade_limit(void **state)
{
    ovl_world *world = *state;
    stage scene = set_stage(world);
    install(world, (ovl_callbacks){.before_attach = replicate_again}, &scene);
    assert_ok(ovl_replicate(world, scene.actor, &scene.def));
    assert_in_range(scene.befores, 2, 64);
    assert_int_equal(scene.asked, 1);
    assert_same_handle(info_of(world, scene.root).parent, scene.parent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_sync_flag_decides_whether_the_transform_applies),
        WORLD_TEST(a_predicate_is_asked_once_and_overrules_the_flag),
        WORLD_TEST(hooks_surround_a_change_of_parent_and_nothing_else),
        WORLD_TEST(a_new_position_alone_reaches_the_body_in_the_next_step),
        WORLD_TEST(an_actor_destroyed_by_the_first_hook_misses_the_second),
        WORLD_TEST(a_hook_that_rules_out_the_parent_leaves_the_root_unattached),
        WORLD_TEST(a_hook_that_replicates_again_meets_the_cascade_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
