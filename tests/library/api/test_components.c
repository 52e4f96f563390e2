// Handles, flags, profiles and the lists that can be read.
#include "fixture.h"

static void a_null_handle_names_nothing(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    assert_true(ovl_component_exists(world, a));
    assert_false(ovl_component_exists(world, (ovl_component){0, 0}));
    assert_false(ovl_actor_exists(world, (ovl_actor){0, 0}));
    assert_false(ovl_component_exists(world, (ovl_component){UINT32_MAX, 1}));
}

static void a_reused_slot_does_not_revive_old_handles(void **state)
{
    ovl_world *world = *state;
    ovl_component old[100];
    ovl_actor old_actors[100];
    for (size_t i = 0; i < COUNT_OF(old); i++) {
        old[i] = add_box(world, 'a', 0);
        old_actors[i] = actor_of(world, old[i]);
        for (size_t j = 0; j < i; j++) {
            assert_false(ovl_component_exists(world, old[j]));
            assert_false(ovl_actor_exists(world, old_actors[j]));
        }
        assert_ok(ovl_destroy_component(world, old[i]));
        assert_false(ovl_component_exists(world, (ovl_component){old[i].index, old[i].generation + 1}));
        assert_ok(ovl_step(world));
    }
    assert_true(old[99].index < 10);
}

static void creation_order_survives_slot_reuse(void **state)
{
    ovl_world *world = *state;
    ovl_component first = add_box(world, 'x', 50);
    add_box(world, 'a', -1.5);
    assert_ok(ovl_destroy_component(world, first));
    assert_ok(ovl_step(world));
    add_box(world, 'b', 1.5);
    assert_overlaps(world, add_box(world, 'c', 0), "ab");
}

static void a_new_component_does_not_inherit_its_slots_queued_move(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    assert_ok(ovl_queue_move_to(world, a, ovl_vec(9, 9, 9)));
    assert_ok(ovl_destroy_component(world, a));
    ovl_component b = add_box(world, 'b', 3);
    assert_ok(ovl_step(world));
    assert_vec(position_of(world, b), 3, 0, 0);
}

static void a_component_reads_back_as_it_was_made(void **state)
{
    ovl_world *world = *state;
    ovl_actor_def actor_def = ovl_default_actor_def();
    actor_def.self_overlap = false;
    actor_def.user_data = UINT64_MAX;
    ovl_component_def def = box_def('a', 0);
    assert_ok(ovl_create_actor(world, &actor_def, &def.actor));
    ovl_actor_info actor;
    assert_ok(ovl_get_actor(world, def.actor, &actor));
    assert_null_handle(actor.root);

    def.shape = ovl_capsule(2, 5);
    def.kinematic = true;
    def.filter.channel = 31;
    def.filter.responses[31] = OVL_BLOCK;
    def.filter.responses[7] = OVL_IGNORE;
    def.transform.scale = ovl_vec(3, 3, 3);
    ovl_component a = add(world, &def);
    ovl_component_info info = info_of(world, a);
    assert_same_handle(info.actor, def.actor);
    assert_null_handle(info.parent);
    assert_int_equal(info.socket, OVL_NO_SOCKET);
    assert_true(info.kinematic && info.solid && !info.lagging && !info.deferring);
    assert_int_equal(info.shape.kind, OVL_SHAPE_CAPSULE);
    assert_vec(info.shape.size, 2, 2, 5);
    assert_memory_equal(&info.filter, &def.filter, sizeof def.filter);

    assert_ok(ovl_get_actor(world, def.actor, &actor));
    assert_same_handle(actor.root, a);
    assert_true(actor.playing && actor.collision && actor.sync && !actor.self_overlap);
    assert_int_equal(actor.user_data, UINT64_MAX);
}

static void later_components_hang_from_the_root_unless_unattached(void **state)
{
    ovl_world *world = *state;
    ovl_component root = add_box(world, 'r', 100);
    ovl_component_def def = box_def('a', 5);
    def.actor = actor_of(world, root);
    ovl_component attached = add(world, &def);
    def.unattached = true;
    ovl_component loose = add(world, &def);
    assert_same_handle(info_of(world, attached).parent, root);
    assert_vec(position_of(world, attached), 105, 0, 0);
    assert_null_handle(info_of(world, loose).parent);
    assert_vec(position_of(world, loose), 5, 0, 0);
}

static void destroying_a_root_takes_its_actor_and_leaves_guests_in_place(void **state)
{
    ovl_world *world = *state;
    ovl_component root = add_box(world, 'r', 100);
    ovl_actor actor = actor_of(world, root);
    ovl_component own = add_child(world, 'a', root, 5);
    ovl_component_def def = box_def('g', 5);
    def.parent = own;
    ovl_component guest = add(world, &def);
    assert_ok(ovl_destroy_component(world, root));
    assert_false(ovl_actor_exists(world, actor) || ovl_component_exists(world, own));
    assert_null_handle(info_of(world, guest).parent);
    assert_vec(position_of(world, guest), 110, 0, 0);
}

static void lists_give_their_length_and_as_much_as_fits(void **state)
{
    ovl_world *world = *state;
    ovl_component root = add_box(world, 'r', 0);
    ovl_component a = add_child(world, 'a', root, 10);
    add_child(world, 'b', root, 10);
    add_child(world, 'c', root, 10);
    assert_ok(ovl_detach(world, a, OVL_KEEP_WORLD));
    assert_ok(ovl_attach(world, a, root, OVL_NO_SOCKET, OVL_KEEP_WORLD));

    ovl_component list[4] = {{0, 0}};
    size_t count = 0;
    assert_ok(ovl_get_overlaps(world, a, list, 1, &count));
    assert_int_equal(count, 2);
    assert_null_handle(list[1]);
    assert_ok(ovl_get_children(world, root, list, 2, &count));
    assert_int_equal(count, 3);
    assert_null_handle(list[2]);
    assert_ok(ovl_get_children(world, root, list, 4, &count));
    assert_string_equal(describe_components(world, list, count).text, "bca");
    assert_ok(ovl_get_actor_components(world, actor_of(world, root), list, 4, &count));
    assert_string_equal(describe_components(world, list, count).text, "rabc");
    assert_ok(ovl_get_components(world, NULL, 0, &count));
    assert_int_equal(count, 4);
}

static void links_can_be_asked_about_from_either_side(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component arm = add_child(world, 'c', a, 10);
    ovl_component b = add_box(world, 'b', 11);
    ovl_actor b_actor = actor_of(world, b);
    assert_true(ovl_linked(world, arm, b) && ovl_linked(world, b, arm));
    assert_false(ovl_linked(world, a, b) || ovl_linked(world, b, b));
    assert_true(ovl_actors_linked(world, actor_of(world, a), b_actor));
    assert_true(ovl_actors_linked(world, b_actor, actor_of(world, a)));
    assert_ok(ovl_destroy_actor(world, b_actor));
    assert_false(ovl_linked(world, arm, b) || ovl_actors_linked(world, actor_of(world, a), b_actor));
}

static void an_actor_starts_now_silently_or_in_the_next_step(void **state)
{
    ovl_world *world = *state;
    ovl_component zone = add_box(world, 'z', 0);
    const char *now[] = {"begin a z, actor_begin a z", "", ""};
    const char *later[] = {"", "", "begin a z, actor_begin a z"};
    for (int mode = OVL_PLAY_NOW; mode <= OVL_PLAY_QUEUED; mode++) {
        ovl_actor_def waiting = ovl_default_actor_def();
        waiting.playing = false;
        waiting.user_data = 'a';
        ovl_component_def def = box_def('a', 0);
        assert_ok(ovl_create_actor(world, &waiting, &def.actor));
        assert_false(info_of(world, add(world, &def)).solid);
        assert_ok(ovl_play(world, def.actor, (ovl_play_mode)mode));
        assert_posted(world, now[mode]);
        assert_stepped(world, later[mode]);
        assert_overlaps(world, zone, "a");
        assert_ok(ovl_destroy_actor(world, def.actor));
        assert_posted(world, "end a z destroyed, actor_end a z destroyed");
    }
}

static void setting_a_shape_and_a_filter_updates_once(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    add_box(world, 'b', 5);
    ovl_shape large = ovl_sphere(10);
    ovl_filter filter = ovl_default_filter();
    filter.events = false;
    assert_ok(ovl_set_component(world, a, &large, &filter));
    assert_posted(world, "");
    filter.events = true;
    assert_ok(ovl_set_component(world, a, NULL, &filter));
    assert_posted(world, "begin a b, actor_begin a b");
    assert_ok(ovl_set_actor_collision(world, actor_of(world, a), false));
    assert_posted(world, "end a b, actor_end a b");
}

static void profiles_follow_their_table(void **state)
{
    (void)state;
    const struct {
        const char *name;
        int channel, response, to_visibility;
    } table[] = {
        {"Pawn", OVL_CHANNEL_PAWN, OVL_BLOCK, OVL_IGNORE},
        {"Trigger", OVL_CHANNEL_WORLD_DYNAMIC, OVL_OVERLAP, OVL_IGNORE},
        {"BlockAll", OVL_CHANNEL_WORLD_STATIC, OVL_BLOCK, OVL_BLOCK},
        {"BlockAllDynamic", OVL_CHANNEL_WORLD_DYNAMIC, OVL_BLOCK, OVL_BLOCK},
        {"OverlapAll", OVL_CHANNEL_WORLD_STATIC, OVL_OVERLAP, OVL_OVERLAP},
        {"OverlapAllDynamic", OVL_CHANNEL_WORLD_DYNAMIC, OVL_OVERLAP, OVL_OVERLAP},
        {"NoCollision", OVL_CHANNEL_WORLD_STATIC, OVL_BLOCK, OVL_BLOCK},
    };
    ovl_filter filter = ovl_default_filter();
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        filter.events = i % 2;
        filter.collision = i == OVL_PROFILE_NO_COLLISION;
        assert_ok(ovl_apply_profile(&filter, (ovl_profile)i));
        assert_string_equal(ovl_profile_name((ovl_profile)i), table[i].name);
        assert_int_equal(filter.channel, table[i].channel);
        assert_int_equal(filter.events, i % 2);
        assert_int_equal(filter.collision, i != OVL_PROFILE_NO_COLLISION);
        for (int channel = 0; channel < OVL_CHANNEL_COUNT; channel++) {
            int expected = channel == OVL_CHANNEL_VISIBILITY ? table[i].to_visibility : table[i].response;
            assert_int_equal(filter.responses[channel], expected);
        }
    }
    assert_null(ovl_profile_name((ovl_profile)COUNT_OF(table)));
    assert_int_equal(ovl_apply_profile(&filter, (ovl_profile)COUNT_OF(table)), OVL_ERROR_INVALID_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_null_handle_names_nothing),
        WORLD_TEST(a_reused_slot_does_not_revive_old_handles),
        WORLD_TEST(creation_order_survives_slot_reuse),
        WORLD_TEST(a_new_component_does_not_inherit_its_slots_queued_move),
        WORLD_TEST(a_component_reads_back_as_it_was_made),
        WORLD_TEST(later_components_hang_from_the_root_unless_unattached),
        WORLD_TEST(destroying_a_root_takes_its_actor_and_leaves_guests_in_place),
        WORLD_TEST(lists_give_their_length_and_as_much_as_fits),
        WORLD_TEST(links_can_be_asked_about_from_either_side),
        WORLD_TEST(an_actor_starts_now_silently_or_in_the_next_step),
        WORLD_TEST(setting_a_shape_and_a_filter_updates_once),
        WORLD_TEST(profiles_follow_their_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
