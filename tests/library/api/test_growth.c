// Callers built against an earlier or a later release, whose structs are shorter or longer.
#include "fixture.h"

#include <stdio.h>

// A struct as a later header might declare it.
typedef struct longer_struct {
    union {
        uint32_t size;
        max_align_t alignment;
        unsigned char bytes[512];
    };
} longer_struct;

static const void *lengthen(longer_struct *room, const void *def, unsigned char last_byte)
{
    uint32_t size = 0;
    memcpy(&size, def, sizeof size);
    memset(room->bytes, 0, sizeof room->bytes);
    memcpy(room->bytes, def, size);
    room->size = size + 16;
    room->bytes[room->size - 1] = last_byte;
    return room;
}

static void give_longer_structs(ovl_world *world, unsigned char last_byte, ovl_status expected)
{
    ovl_component a = add_box(world, 'a', 0);
    longer_struct room;
    ovl_world *second = NULL;
    ovl_world_def world_def = ovl_default_world_def();
    assert_int_equal(ovl_create_world(lengthen(&room, &world_def, last_byte), &second), expected);
    ovl_destroy_world(second);

    ovl_actor actor;
    ovl_actor_def actor_def = ovl_default_actor_def();
    assert_int_equal(ovl_create_actor(world, lengthen(&room, &actor_def, last_byte), &actor), expected);
    ovl_component_def component = box_def('b', 9);
    assert_int_equal(ovl_create_component(world, lengthen(&room, &component, last_byte), NULL), expected);
    ovl_move_def move = move_def(3);
    assert_int_equal(ovl_move(world, a, lengthen(&room, &move, last_byte), NULL), expected);
    assert_int_equal(ovl_queue_move(world, a, lengthen(&room, &move, last_byte)), expected);
    ovl_bulk_move_def bulk = ovl_default_bulk_move_def();
    assert_int_equal(ovl_queue_moves(world, lengthen(&room, &bulk, last_byte), NULL), expected);
    ovl_update_def update = ovl_default_update_def();
    assert_int_equal(ovl_update(world, a, lengthen(&room, &update, last_byte)), expected);
    ovl_replicate_def replicate = ovl_default_replicate_def();
    assert_int_equal(ovl_replicate(world, actor_of(world, a), lengthen(&room, &replicate, last_byte)),
                     expected);
    ovl_scope_def scope = ovl_default_scope_def();
    assert_int_equal(ovl_begin_scope(world, a, lengthen(&room, &scope, last_byte)), expected);
    ovl_callbacks callbacks = ovl_default_callbacks();
    assert_int_equal(ovl_set_callbacks(world, lengthen(&room, &callbacks, last_byte)), expected);

    size_t count = 0;
    ovl_query_filter filter = ovl_default_query_filter();
    const ovl_query_filter *longer_filter = lengthen(&room, &filter, last_byte);
    assert_int_equal(ovl_cast_ray(world, ovl_vec(0, 0, 0), ovl_vec(9, 0, 0), longer_filter, NULL, 0, &count),
                     expected);
}

static void unknown_fields_left_at_zero_are_accepted(void **state)
{
    give_longer_structs(*state, 0, OVL_OK);
}

static void unknown_fields_in_use_are_refused(void **state)
{
    give_longer_structs(*state, 1, OVL_ERROR_UNSUPPORTED);
}

static void fields_that_a_caller_lacks_take_their_defaults(void **state)
{
    ovl_world_def world_def = ovl_default_world_def();
    world_def.size = offsetof(ovl_world_def, frame);
    world_def.frame = 99;
    ovl_world *world = reopen_world(state, &world_def);
    assert_int_equal(ovl_frame(world), 0);

    ovl_component_def def = box_def('a', 4);
    def.size = offsetof(ovl_component_def, filter);
    memset((char *)&def + def.size, 0xff, sizeof def - def.size);
    ovl_component a = add(world, &def);
    ovl_component_info info = info_of(world, a);
    ovl_filter usual = ovl_default_filter();
    assert_memory_equal(&info.filter, &usual, sizeof usual);
    assert_int_equal(info.user_data, 0);

    ovl_move_def move = move_def(10);
    move.size = offsetof(ovl_move_def, offset);
    move.offset = true;
    assert_ok(ovl_move(world, a, &move, NULL));
    assert_vec(position_of(world, a), 10, 0, 0);
}

static void a_struct_that_was_only_zeroed_is_refused(void **state)
{
    ovl_world *world = *state;
    ovl_component_def def = {0};
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_create_component(world, &def, NULL));
    assert_error_mentions(world, "size");
}

static void reading_fills_only_what_the_caller_has(void **state)
{
    ovl_world *world = *state;
    ovl_component a = add_box(world, 'a', 0);
    ovl_component_info component = {.user_data = 7};
    assert_ok(ovl_read_component(world, a, &component, offsetof(ovl_component_info, user_data)));
    assert_true(component.solid);
    assert_int_equal(component.user_data, 7);

    ovl_actor_info actor = {.user_data = 7};
    assert_ok(ovl_read_actor(world, component.actor, &actor, offsetof(ovl_actor_info, user_data)));
    assert_same_handle(actor.root, a);
    assert_int_equal(actor.user_data, 7);

    ovl_stats stats = {.links = 7};
    ovl_read_stats(world, &stats, offsetof(ovl_stats, links));
    assert_int_equal(stats.components, 1);
    assert_int_equal(stats.links, 7);
}

static void reading_zeroes_what_the_library_lacks(void **state)
{
    ovl_world *world = *state;
    struct {
        ovl_component_info known;
        uint64_t unknown;
    } info = {.unknown = 7};
    assert_ok(ovl_read_component(world, add_box(world, 'a', 0), &info.known, sizeof info));
    assert_int_equal(info.known.size, sizeof info.known);
    assert_int_equal(info.unknown, 0);
}

static void the_library_is_the_version_of_its_header(void **state)
{
    (void)state;
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", OVL_VERSION_MAJOR, OVL_VERSION_MINOR, OVL_VERSION_PATCH);
    assert_string_equal(ovl_version(), expected);
}

static void every_status_has_a_message_of_its_own(void **state)
{
    (void)state;
    // One past the last stands for a later release's.
    for (int i = OVL_OK; i <= OVL_ERROR_DEPARTED + 1; i++) {
        assert_true(strlen(ovl_status_message((ovl_status)i)) > 0);
        for (int j = OVL_OK; j < i; j++) {
            assert_string_not_equal(ovl_status_message((ovl_status)i), ovl_status_message((ovl_status)j));
        }
    }
}

static void names_end_with_a_null(void **state)
{
    (void)state;
    assert_string_equal(ovl_event_name(OVL_EVENT_AFTER_ATTACH), "after_attach");
    assert_null(ovl_event_name((ovl_event_kind)(OVL_EVENT_AFTER_ATTACH + 1)));
    assert_string_equal(ovl_simd_name(OVL_SIMD_SCALAR), "scalar");
    assert_null(ovl_simd_name((ovl_simd)99));
    assert_false(ovl_simd_available((ovl_simd)99));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(unknown_fields_left_at_zero_are_accepted),
        WORLD_TEST(unknown_fields_in_use_are_refused),
        WORLD_TEST(fields_that_a_caller_lacks_take_their_defaults),
        WORLD_TEST(a_struct_that_was_only_zeroed_is_refused),
        WORLD_TEST(reading_fills_only_what_the_caller_has),
        WORLD_TEST(reading_zeroes_what_the_library_lacks),
        WORLD_TEST(the_library_is_the_version_of_its_header),
        WORLD_TEST(every_status_has_a_message_of_its_own),
        WORLD_TEST(names_end_with_a_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
