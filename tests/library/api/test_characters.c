// The calls that make and walk characters. Where a walk goes is tested with the solver.
#include "characters.h"

#include <stdio.h>

enum {
    MANY = 600
};

static void assert_along(const ovl_world *world, ovl_component component, double x)
{
    assert_true(fabs(position_of(world, component).x - x) < 0.01);
}

static void only_a_capsule_becomes_a_character(void **state)
{
    ovl_world *world = *state;
    ovl_component box = add_box(world, 'b', 0), gone = add_character(world, 'g', 500, 0);
    ovl_character_info info;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_set_character(world, box, NULL));
    assert_error_mentions(world, "must be a capsule");
    assert_int_equal(ovl_get_character(world, box, &info), OVL_ERROR_INVALID_ARGUMENT);
    assert_int_equal(ovl_get_character(world, gone, NULL), OVL_ERROR_INVALID_ARGUMENT);
    assert_ok(ovl_destroy_component(world, gone));
    assert_refused(world, OVL_ERROR_STALE_HANDLE, ovl_set_character(world, gone, NULL));
    assert_int_equal(ovl_get_character(world, gone, &info), OVL_ERROR_STALE_HANDLE);
    assert_int_equal(ovl_set_character(NULL, box, NULL), OVL_ERROR_INVALID_ARGUMENT);

    ovl_component heir = add_box(world, 'h', 500);
    assert_int_equal(heir.index, gone.index);
    assert_int_equal(ovl_get_character(world, heir, &info), OVL_ERROR_INVALID_ARGUMENT);
}

typedef struct bad_number {
    double value;
    ovl_status status;
    const char *cause;
} bad_number;

static const bad_number bad_amounts[] = {{-2, OVL_ERROR_INVALID_NUMBER, "negative"},
                                         {NAN, OVL_ERROR_INVALID_NUMBER, "not finite"},
                                         {INFINITY, OVL_ERROR_INVALID_NUMBER, "not finite"},
                                         {2e15, OVL_ERROR_LIMIT, "past the limit"}};

static void bad_settings_are_refused_by_name(void **state)
{
    ovl_world *world = *state;
    ovl_component hero = add_character(world, 'c', 0, 0);
    ovl_character_def def;
    double *const places[] = {&def.step_height, &def.slope, &def.gravity, &def.fall_speed};
    static const char *const names[] = {"step_height", "slope", "gravity", "fall_speed"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        for (size_t j = 0; j < COUNT_OF(bad_amounts); j++) {
            def = (ovl_character_def){sizeof def, 1, 2, 3, 4};
            *places[i] = bad_amounts[j].value;
            assert_refused(world, bad_amounts[j].status, ovl_set_character(world, hero, &def));
            assert_error_mentions(world, names[i]);
            assert_error_mentions(world, bad_amounts[j].cause);
        }
    }
    def = (ovl_character_def){sizeof def, 0, 90.5, 0, 0};
    assert_refused(world, OVL_ERROR_LIMIT, ovl_set_character(world, hero, &def));
    def.slope = 90;
    assert_ok(ovl_set_character(world, hero, &def));
}

static void assert_settings(const ovl_world *world, ovl_component component, ovl_character_def expected)
{
    ovl_character_info info = character_of(world, component);
    assert_true(info.step_height == expected.step_height && info.slope == expected.slope);
    assert_true(info.gravity == expected.gravity && info.fall_speed == expected.fall_speed);
}

static void defaults_follow_the_unit_and_given_settings_do_not(void **state)
{
    ovl_world *world = *state;
    ovl_component hero = add_character(world, 'c', 0, 0);
    assert_settings(world, hero, (ovl_character_def){0, 45, 45, 980, 4000});
    ovl_character_def def = ovl_default_character_def();
    def.gravity = 162;
    assert_ok(ovl_set_character(world, hero, &def));
    assert_ok(ovl_set_centimetres_per_unit(world, 100));
    assert_settings(world, hero, (ovl_character_def){0, 0.45, 45, 162, 40});

    def = ovl_default_character_def();
    def.step_height = 0;
    assert_ok(ovl_set_character(world, hero, &def));
    assert_ok(ovl_set_character(world, hero, NULL));
    assert_settings(world, hero, (ovl_character_def){0, 0, 45, 162, 40});
    walk_now(world, hero, 0, 10);
    assert_vec(character_of(world, hero).velocity, 0, 0, -40);
}

static void an_older_caller_is_given_only_what_it_knows(void **state)
{
    ovl_world *world = *state;
    ovl_component hero = add_character(world, 'c', 0, 0);
    ovl_character_info info = {.gravity = -7};
    assert_ok(ovl_read_character(world, hero, &info, offsetof(ovl_character_info, gravity)));
    assert_int_equal(info.size, offsetof(ovl_character_info, gravity));
    assert_true(info.step_height == 45 && info.gravity == -7);

    ovl_walk_def def = {offsetof(ovl_walk_def, half_height), 1, {0, 0, 0}, 0, 0, NAN};
    assert_ok(ovl_walk(world, hero, &def));
}

// At once, queued, and in bulk after a good entry.
static void assert_walk_refused(ovl_world *world, ovl_component walker, ovl_walk_def def, ovl_status status,
                                const char *cause)
{
    assert_refused(world, status, ovl_walk(world, walker, &def));
    assert_error_mentions(world, cause);
    assert_refused(world, status, ovl_queue_walk(world, walker, &def));
    assert_error_mentions(world, cause);

    ovl_component walkers[] = {add_character(world, 'o', 0, 1000), walker, walker};
    ovl_walk_def defs[] = {walk_def(0, 0), def, def};
    ovl_bulk_walk_def bulk = {
        sizeof bulk,        OVL_DOUBLE, 3,           def.seconds, walkers,     0,
        &defs->velocity,    sizeof def, &defs->jump, sizeof def,  &defs->rise, sizeof def,
        &defs->half_height, sizeof def};
    size_t bad_entry = SIZE_MAX;
    assert_refused(world, status, ovl_queue_walks(world, &bulk, &bad_entry));
    assert_error_mentions(world, cause);
    bool is_an_entrys_fault = !strstr(cause, "seconds");
    assert_int_equal(bad_entry, is_an_entrys_fault ? 1 : SIZE_MAX);
    assert_int_equal(strstr(ovl_last_error(world), "entry 1: ") != NULL, is_an_entrys_fault);
    assert_ok(ovl_destroy_component(world, walkers[0]));
}

static void bad_numbers_in_a_walk_are_refused_by_name(void **state)
{
    ovl_world *world = *state;
    ovl_component hero = add_character(world, 'c', 0, 0);
    ovl_walk_def def;
    double *const places[] = {&def.seconds, &def.jump, &def.rise, &def.half_height};
    static const char *const names[] = {"seconds", "jump", "rise", "half_height"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        for (size_t j = 0; j < COUNT_OF(bad_amounts); j++) {
            char cause[64];
            snprintf(cause, sizeof cause, "%s is %s", names[i], bad_amounts[j].cause);
            def = walk_def(1, 1);
            *places[i] = bad_amounts[j].value;
            assert_walk_refused(world, hero, def, bad_amounts[j].status, cause);
        }
    }
    assert_walk_refused(world, hero, walk_def(0, OVL_MAX_WALK_SECONDS + 1), OVL_ERROR_LIMIT, "seconds");
    assert_walk_refused(world, hero, walk_def(NAN, 1), OVL_ERROR_INVALID_NUMBER, "velocity");
    assert_walk_refused(world, hero, walk_def(-2e15, 0), OVL_ERROR_LIMIT, "velocity");
}

static void an_absurd_speed_is_refused_unless_it_is_ignored(void **state)
{
    ovl_world *world = *state;
    ovl_component hero = add_character(world, 'c', 0, 0);
    const double most = OVL_MAX_WALK_RADII * RADIUS;
    ovl_walk_def defs[] = {walk_def(-most - 1, 1), walk_def(0, 1), walk_def(0, 1)};
    defs[1].jump = defs[2].rise = most + 1;
    for (size_t i = 0; i < COUNT_OF(defs); i++)
        assert_walk_refused(world, hero, defs[i], OVL_ERROR_LIMIT, "OVL_MAX_WALK_RADII");

    ovl_walk_def def = walk_def(most, 1);
    def.velocity.z = 1e9;
    assert_ok(ovl_walk(world, hero, &def));
    assert_along(world, hero, most);
    assert_true(position_of(world, hero).z < 0);
}

static void what_cannot_walk_is_refused(void **state)
{
    ovl_world *world = *state;
    ovl_walk_def def = walk_def(1, 1);
    ovl_component hero = add_character(world, 'c', 0, 0);
    assert_walk_refused(world, add_box(world, 'b', 500), def, OVL_ERROR_INVALID_ARGUMENT, "not a character");
    assert_walk_refused(world, (ovl_component){0, 0}, def, OVL_ERROR_STALE_HANDLE, "null or destroyed");
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_walk(world, hero, NULL));
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_queue_walk(world, hero, NULL));
    ovl_shape line = ovl_capsule(0, 10);
    assert_ok(ovl_set_component(world, hero, &line, NULL));
    assert_walk_refused(world, hero, def, OVL_ERROR_INVALID_NUMBER, "radius");
    assert_ok(ovl_destroy_component(world, hero));
    assert_walk_refused(world, hero, def, OVL_ERROR_STALE_HANDLE, "null or destroyed");
}

static void a_bad_bulk_definition_is_refused(void **state)
{
    ovl_world *world = *state;
    ovl_component hero = add_character(world, 'c', 0, 0);
    ovl_bulk_walk_def def = ovl_default_bulk_walk_def();
    assert_ok(ovl_queue_walks(world, &def, NULL));
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_queue_walks(world, NULL, NULL));
    def.count = 1;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_queue_walks(world, &def, NULL));
    assert_error_mentions(world, "components");
    def.components = &hero;
    def.number_type = (ovl_number_type)2;
    assert_refused(world, OVL_ERROR_INVALID_ARGUMENT, ovl_queue_walks(world, &def, NULL));
    assert_error_mentions(world, "number type");
}

// Packed, so that none of its numbers is aligned.
typedef struct __attribute__((packed)) player {
    char unrelated;
    ovl_component component;
    float velocity[3], jump, rise, half_height;
} player;

static ovl_bulk_walk_def bulk_of(const player *players, size_t count)
{
    const char *first = (const char *)players;
    return (ovl_bulk_walk_def){sizeof(ovl_bulk_walk_def),
                               OVL_FLOAT,
                               count,
                               0.25,
                               (const void *)(first + offsetof(player, component)),
                               sizeof(player),
                               first + offsetof(player, velocity),
                               sizeof(player),
                               first + offsetof(player, jump),
                               sizeof(player),
                               first + offsetof(player, rise),
                               sizeof(player),
                               first + offsetof(player, half_height),
                               sizeof(player)};
}

// A grain this fine splits the call between the threads.
static ovl_world *open_crowd(void **state, player *players)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = 3;
    def.parallel_grain = 8;
    ovl_world *world = reopen_world(state, &def);
    add_floor(world);
    for (int i = 0; i < MANY; i++) {
        int column = i % 30, row = i / 30;
        players[i] = (player){0,
                              add_standing(world, 'c', 80 * column, 80 * row),
                              {0.1F * (float)i, 50, 7},
                              i % 3 ? 0 : 300.5F,
                              i % 7 ? 0 : 200,
                              i % 5 ? 0 : 60.25F};
    }
    return world;
}

static void floats_in_structs_are_queued_as_if_one_by_one(void **state)
{
    player players[MANY];
    uint64_t hashes[2][2];
    for (int in_bulk = 0; in_bulk < 2; in_bulk++) {
        ovl_world *world = open_crowd(state, players);
        players[MANY - 1].component = players[3].component; // the later entry wins
        ovl_bulk_walk_def bulk = bulk_of(players, MANY);
        for (const player *at = players; !in_bulk && at < players + MANY; at++) {
            ovl_walk_def def = {sizeof def, bulk.seconds, {at->velocity[0], at->velocity[1], at->velocity[2]},
                                at->jump,   at->rise,     at->half_height};
            assert_ok(ovl_queue_walk(world, at->component, &def));
        }
        if (in_bulk)
            assert_ok(ovl_queue_walks(world, &bulk, NULL));
        hashes[in_bulk][0] = ovl_state_hash(world);
        assert_ok(ovl_step(world));
        hashes[in_bulk][1] = ovl_state_hash(world);
        assert_true(info_of(world, players[5].component).shape.size.z == 60.25);
    }
    assert_memory_equal(hashes[0], hashes[1], sizeof hashes[0]);
}

static void the_first_of_many_bad_entries_is_named(void **state)
{
    player players[MANY];
    ovl_world *world = open_crowd(state, players);
    for (size_t i = 301; i < MANY; i += 9)
        players[i].jump = -1;
    ovl_bulk_walk_def bulk = bulk_of(players, MANY);
    size_t bad_entry = 0;
    assert_refused(world, OVL_ERROR_INVALID_NUMBER, ovl_queue_walks(world, &bulk, &bad_entry));
    assert_int_equal(bad_entry, 301);
    assert_stepped(world, "");
    assert_along(world, players[30].component, 0);
}

static void the_later_of_a_walk_and_a_position_stands(void **state)
{
    ovl_world *world = *state;
    add_floor(world);
    ovl_component hero = add_standing(world, 'c', 0, 0);
    ovl_walk_def walk = walk_def(100, 1);
    ovl_move_def move = move_def(-500);
    move.transform.position.z = position_of(world, hero).z;
    move.transform.rotation = ovl_quat_from_angles(0, 90, 0);
    move.parts = OVL_POSITION | OVL_ROTATION;

    assert_ok(ovl_queue_move(world, hero, &move));
    assert_ok(ovl_queue_walk(world, hero, &walk));
    assert_along(world, hero, 0);
    assert_ok(ovl_step(world));
    assert_along(world, hero, 100);
    assert_near(transform_of(world, hero, OVL_POSE).rotation.z, move.transform.rotation.z);

    assert_ok(ovl_queue_walk(world, hero, &walk));
    assert_ok(ovl_queue_move(world, hero, &move));
    assert_ok(ovl_step(world));
    assert_along(world, hero, -500);

    assert_ok(ovl_queue_move_to(world, hero, ovl_vec(900, 0, 900)));
    assert_ok(ovl_walk(world, hero, &walk));
    assert_ok(ovl_step(world));
    assert_along(world, hero, -400);

    assert_ok(ovl_queue_walk(world, hero, &walk));
    assert_ok(ovl_move(world, hero, &move, NULL));
    assert_ok(ovl_step(world));
    assert_along(world, hero, -500);

    move.parts = OVL_ROTATION;
    assert_ok(ovl_queue_walk(world, hero, &walk));
    assert_ok(ovl_queue_move(world, hero, &move));
    assert_ok(ovl_step(world));
    assert_ok(ovl_step(world));
    assert_along(world, hero, -400);
}

static void a_character_walks_only_while_it_is_a_capsule(void **state)
{
    ovl_world *world = *state;
    ovl_component floor = add_floor(world), hero = add_standing(world, 'c', 0, 0);
    ovl_walk_def walk = walk_def(100, 1);
    ovl_shape ball = ovl_sphere(RADIUS), capsule = info_of(world, hero).shape;
    assert_ok(ovl_queue_walk(world, hero, &walk));
    assert_ok(ovl_set_component(world, hero, &ball, NULL));
    assert_stepped(world, "");
    assert_along(world, hero, 0);
    assert_null_handle(character_of(world, hero).ground);
    assert_walk_refused(world, hero, walk, OVL_ERROR_INVALID_ARGUMENT, "no longer a capsule");

    assert_ok(ovl_set_component(world, hero, &capsule, NULL));
    assert_ok(ovl_walk(world, hero, &walk));
    assert_along(world, hero, 100);
    assert_same_handle(character_of(world, hero).ground, floor);
}

static void destroyed_ground_is_not_mistaken_for_what_takes_its_slot(void **state)
{
    ovl_world *world = *state;
    ovl_component floor = add_floor(world), hero = add_standing(world, 'c', 0, 0);
    assert_vec(character_of(world, hero).ground_normal, 0, 0, 1);
    assert_ok(ovl_destroy_component(world, floor));
    assert_int_equal(add_slab(world, 's', ovl_vec(900, 0, -10), ovl_vec(50, 50, 10)).index, floor.index);
    assert_null_handle(character_of(world, hero).ground);
    assert_vec(character_of(world, hero).ground_normal, 0, 0, 0);
    walk_now(world, hero, 0, 1);
    assert_along(world, hero, 0);
    assert_true(position_of(world, hero).z < -300);
}

static void a_queued_crouch_ends_an_overlap_overhead(void **state)
{
    ovl_world *world = *state;
    add_floor(world);
    ovl_component hero = add_standing(world, 'c', 0, 0);
    ovl_component_def beam = box_def('b', RADIUS);
    beam.shape = ovl_sphere(10);
    beam.transform.position.z = 2 * HALF_HEIGHT - RADIUS;
    add(world, &beam);
    assert_posted(world, "begin b c, actor_begin b c");
    ovl_walk_def walk = walk_def(0, 0.1);
    for (int round = 0; round < 2; round++) {
        walk.half_height = HALF_HEIGHT - 20;
        assert_ok(ovl_queue_walk(world, hero, &walk));
        assert_stepped(world, "end c b, actor_end c b");
        assert_ok(ovl_validate(world));
        walk.half_height = HALF_HEIGHT;
        assert_ok(ovl_queue_walk(world, hero, &walk));
        assert_stepped(world, "begin c b, actor_begin c b");
    }
}

// The parent's turn comes first, and ends the squashing that had kept the capsule thinner than its shape.
static void a_queued_crouch_keeps_the_width_that_its_turn_finds(void **state)
{
    ovl_world *world = *state;
    ovl_component parent = add_box(world, 'p', 500), hero = add_character(world, 'c', 0, 0);
    assert_ok(ovl_attach(world, hero, parent, OVL_NO_SOCKET, OVL_KEEP_WORLD));
    ovl_move_def move = sweep_def(500);
    move.parts = OVL_POSITION | OVL_SCALE;
    move.transform.scale.z = 0.125;
    assert_ok(ovl_move(world, parent, &move, NULL));
    move.transform.scale.z = 1;
    assert_ok(ovl_queue_move(world, parent, &move));
    ovl_walk_def walk = walk_def(0, 0);
    walk.half_height = 50;
    assert_ok(ovl_queue_walk(world, hero, &walk));
    assert_ok(ovl_step(world));
    assert_vec(info_of(world, hero).shape.size, RADIUS, RADIUS, 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(only_a_capsule_becomes_a_character),
        WORLD_TEST(bad_settings_are_refused_by_name),
        WORLD_TEST(defaults_follow_the_unit_and_given_settings_do_not),
        WORLD_TEST(an_older_caller_is_given_only_what_it_knows),
        WORLD_TEST(bad_numbers_in_a_walk_are_refused_by_name),
        WORLD_TEST(an_absurd_speed_is_refused_unless_it_is_ignored),
        WORLD_TEST(what_cannot_walk_is_refused),
        WORLD_TEST(a_bad_bulk_definition_is_refused),
        WORLD_TEST(floats_in_structs_are_queued_as_if_one_by_one),
        WORLD_TEST(the_first_of_many_bad_entries_is_named),
        WORLD_TEST(the_later_of_a_walk_and_a_position_stands),
        WORLD_TEST(a_character_walks_only_while_it_is_a_capsule),
        WORLD_TEST(destroyed_ground_is_not_mistaken_for_what_takes_its_slot),
        WORLD_TEST(a_queued_crouch_ends_an_overlap_overhead),
        WORLD_TEST(a_queued_crouch_keeps_the_width_that_its_turn_finds),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
