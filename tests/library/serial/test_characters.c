// Characters are logical state: the hash sees all of it, and snapshots and saves bring it back.
#include "api/world.h"
#include "scene/characters.h"
#include "tests/fuzz/finite_characters.h"
#include "tests/library/api/characters.h"
#include "tests/library/serial/helpers.h"
#include "tests/model/traps.h"

enum {
    PLAYERS = 6,
    FRAMES = 90,
    LATENCY = 8
};

// Gives a character on a floor every optional part of its state.
static ovl_character *add_eventful_character(ovl_world *world)
{
    add_floor(world);
    ovl_component other = add_box(world, 'o', 900), hero = add_standing(world, 'c', 0, 0);
    ovl_walk_def def = walk_def(10, 0.5);
    assert_ok(ovl_queue_walk(world, hero, &def));
    ovl_character *character = ovl_edit_character(&world->scene, hero.index);
    character->gait.crusher = other;
    return character;
}

static ovl_status load_from(ovl_world *world, ovl_world *source)
{
    tape save = {0};
    assert_ok(ovl_write_world(source, write_to_tape, &save));
    ovl_status status = ovl_load_world(world, save.bytes, save.size);
    free(save.bytes);
    return status;
}

static void assert_change_is_seen_and_saved(ovl_world *world, uint64_t hash_before)
{
    ovl_world *loaded = NULL;
    assert_int_not_equal(ovl_state_hash(world), hash_before);
    assert_ok(ovl_create_world(NULL, &loaded));
    assert_ok(load_from(loaded, world));
    assert_int_equal(ovl_state_hash(loaded), ovl_state_hash(world));
    ovl_destroy_world(loaded);
}

#define PARTS_OF(vector) &(vector).x, &(vector).y, &(vector).z

// Null after the last.
static double *number_of(ovl_character *character, size_t index)
{
    ovl_character_settings *settings = &character->settings;
    ovl_walk_def *queued = &character->queued;
    ovl_gait *gait = &character->gait;
    ovl_ground *ground = &gait->ground;
    double *const numbers[] = {&settings->step_height,
                               &settings->slope,
                               &settings->gravity,
                               &settings->fall_speed,
                               &queued->seconds,
                               PARTS_OF(queued->velocity),
                               &queued->jump,
                               &queued->rise,
                               &queued->half_height,
                               PARTS_OF(gait->position),
                               PARTS_OF(gait->flight),
                               PARTS_OF(gait->crush_normal),
                               PARTS_OF(gait->velocity),
                               PARTS_OF(gait->ground_velocity),
                               PARTS_OF(gait->ground_turn),
                               PARTS_OF(ground->body.position),
                               PARTS_OF(ground->body.rotation),
                               PARTS_OF(ground->body.scale),
                               PARTS_OF(ground->normal),
                               &ground->foothold};
    return index < COUNT_OF(numbers) ? numbers[index] : NULL;
}

static void the_hash_and_saves_have_every_number(void **state)
{
    ovl_world *world = *state;
    ovl_character *character = add_eventful_character(world);
    for (size_t i = 0; number_of(character, i); i++) {
        uint64_t before = ovl_state_hash(world);
        double *number = number_of(character, i), kept = *number;
        *number = 1e-5; // so little that a rotation stays one
        assert_change_is_seen_and_saved(world, before);
        *number = kept;
    }
}

// Its ground turns, so that all that it remembers of that is used.
static void assert_walks_soundly(ovl_world *world)
{
    ovl_component all[3];
    assert_ok(ovl_get_components(world, all, COUNT_OF(all), &(size_t){0}));
    ovl_move_def turn = ovl_default_move_def();
    turn.parts = OVL_ROTATION;
    turn.transform.rotation = ovl_quat_from_angles(0, 10, 0);
    assert_true(has_finite_state(world, all[2]));
    assert_ok(ovl_move(world, all[0], &turn, NULL));
    assert_ok(ovl_step(world));
    assert_true(has_finite_state(world, all[2]));
    walk_now(world, all[2], 300, 2);
    assert_true(has_finite_state(world, all[2]));
    assert_ok(ovl_validate(world));
    assert_ok(load_from(world, world));
}

static void any_number_in_a_save_is_refused_or_harmless(void **state)
{
    static const double extremes[] = {NAN,  INFINITY, 1e308, -1e308, 9e39, -9e39,
                                      1e15, -1e15,    3600,  1e-310, 0};
    ovl_world *world = *state, *loaded = NULL;
    ovl_character *character = add_eventful_character(world);
    assert_ok(ovl_create_world(NULL, &loaded));
    size_t accepted = 0;
    for (int in_the_air = 0; in_the_air < 2; in_the_air++) {
        if (in_the_air)
            character->gait.ground = (ovl_ground){.triangle = 0};
        for (size_t i = 0; number_of(character, i); i++) {
            double *number = number_of(character, i), kept = *number;
            for (size_t j = 0; j < COUNT_OF(extremes); j++) {
                *number = extremes[j];
                if (load_from(loaded, world) != OVL_OK)
                    continue;
                accepted++;
                set_traps(true);
                assert_walks_soundly(loaded);
                set_traps(false);
            }
            *number = kept;
        }
    }
    assert_true(accepted > 100);
    ovl_destroy_world(loaded);
}

static void the_hash_and_saves_have_every_flag_and_handle(void **state)
{
    ovl_world *world = *state;
    ovl_gait *gait = &add_eventful_character(world)->gait;
    bool *const flags[] = {&gait->crushed, &gait->met_wall, &gait->met_ceiling, &gait->ground.scrambling,
                           &gait->ground.on_face};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        uint64_t before = ovl_state_hash(world);
        *flags[i] = !*flags[i];
        assert_change_is_seen_and_saved(world, before);
    }
    uint32_t *const counts[] = {&gait->ground.triangle, &gait->ground.jumps,
                                &gait->ground.component.generation, &gait->crusher.generation};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        uint64_t before = ovl_state_hash(world);
        *counts[i] += 2;
        assert_change_is_seen_and_saved(world, before);
    }
}

static void being_a_character_is_state_and_resting_is_not(void **state)
{
    ovl_world *world = *state;
    add_floor(world);
    ovl_component_def def = box_def('p', 900);
    def.shape = ovl_capsule(1, 2);
    ovl_component pawn = add(world, &def), hero = add_standing(world, 'c', 0, 0);
    assert_ok(ovl_clear_pending_events(world));
    uint64_t before = ovl_state_hash(world);
    assert_ok(ovl_set_character(world, pawn, NULL));
    assert_change_is_seen_and_saved(world, before);

    walk_now(world, hero, 0, 0.1);
    before = ovl_state_hash(world);
    for (int i = 0; i < 4; i++)
        walk_now(world, hero, 0, 0.1);
    assert_int_equal(ovl_state_hash(world), before);
}

// A turning lift, and a press that comes down on the last player.
typedef struct game {
    ovl_world *world;
    ovl_component lift, press, players[PLAYERS];
} game;

static game open_game(uint32_t threads)
{
    game self;
    ovl_world_def def = ovl_default_world_def();
    def.threads = threads;
    def.parallel_grain = 1;
    assert_ok(ovl_create_world(&def, &self.world));
    add_floor(self.world);
    add_slab(self.world, 's', ovl_vec(350, 0, 0), ovl_vec(100, 300, 25));
    self.lift = add_slab(self.world, 'l', ovl_vec(0, 0, -9), ovl_vec(150, 150, 10));
    self.press = add_slab(self.world, 'p', ovl_vec(0, 2000, 220), ovl_vec(900, 900, 10));
    for (int i = 0; i < PLAYERS; i++)
        self.players[i] =
            add_character(self.world, (char)('0' + i), 70 * i - 100, i == PLAYERS - 1 ? 2000 : 5 * i);
    return self;
}

// A client that has not heard from the server guesses that the others run the other way.
static void play_frame(const game *self, int frame, bool is_guess)
{
    ovl_move_def move = ovl_default_move_def();
    move.parts = OVL_POSITION | OVL_ROTATION;
    move.transform.position = ovl_vec(0, 0, frame - 9);
    move.transform.rotation = ovl_quat_from_angles(0, frame, 0);
    move.teleport = frame % 31 == 30;
    assert_ok(ovl_queue_move(self->world, self->lift, &move));
    assert_ok(ovl_queue_move_to(self->world, self->press, ovl_vec(0, 2000, 150 + abs(frame - 45) * 2)));
    for (int i = 0; i < PLAYERS; i++) {
        int phase = (frame + 7 * i) % 40;
        double speed = phase < 10 ? 0 : i % 2 ? -150 : 250;
        ovl_walk_def def = walk_def(is_guess && i > 0 ? -speed : speed, 1.0 / 30);
        def.jump = phase == 15 && i < 3 ? 400 : 0;
        def.half_height = i != 1 ? 0 : phase < 20 ? HALF_HEIGHT / 2 : HALF_HEIGHT;
        assert_ok((i == 2 ? ovl_walk : ovl_queue_walk)(self->world, self->players[i], &def));
    }
    assert_ok(ovl_step(self->world));
}

typedef struct history {
    uint64_t hashes[FRAMES + 1]; // before each frame
    tape events[FRAMES];
} history;

static void serve(history *served)
{
    game server = open_game(1);
    size_t carried = 0, airborne = 0, crushed = 0;
    served->hashes[0] = ovl_state_hash(server.world);
    for (int frame = 0; frame < FRAMES; frame++) {
        play_frame(&server, frame, false);
        served->hashes[frame + 1] = ovl_state_hash(server.world);
        log_step(&served->events[frame], server.world);
        for (size_t i = 0; i < PLAYERS; i++) {
            ovl_character_info info = character_of(server.world, server.players[i]);
            carried += info.ground_turn.z != 0;
            airborne += info.velocity.z != 0;
            crushed += info.crushed;
        }
    }
    assert_true(carried > LATENCY && airborne > LATENCY && crushed > LATENCY);
    ovl_destroy_world(server.world);
}

// From every frame, it guesses eight more wrongly, goes back, and plays them as the server did.
static void predict_and_roll_back(bool through_file)
{
    history served = {0};
    serve(&served);
    game client = open_game(3);
    ovl_snapshot *snapshot = NULL;
    tape save = {0}, events = {0};
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    for (int first = 0; first + LATENCY <= FRAMES; first++) {
        save.size = 0;
        assert_ok(through_file ? ovl_write_world(client.world, write_to_tape, &save)
                               : ovl_save(client.world, snapshot));
        for (int is_guess = 1; is_guess >= 0; is_guess--) {
            for (int frame = first; frame < first + LATENCY; frame++) {
                play_frame(&client, frame, is_guess);
                events.size = 0;
                log_step(&events, client.world);
                if (!is_guess)
                    assert_same_tape(&events, &served.events[frame]);
            }
            assert_int_equal(ovl_state_hash(client.world) == served.hashes[first + LATENCY], !is_guess);
            assert_ok(through_file ? ovl_load_world(client.world, save.bytes, save.size)
                                   : ovl_restore(client.world, snapshot));
            assert_int_equal(ovl_state_hash(client.world), served.hashes[first]);
        }
        play_frame(&client, first, false);
    }
    for (size_t i = 0; i < FRAMES; i++)
        free(served.events[i].bytes);
    free(save.bytes);
    free(events.bytes);
    ovl_destroy_snapshot(snapshot);
    ovl_destroy_world(client.world);
}

static void a_client_that_restores_a_snapshot_gets_the_servers_bits(void **state)
{
    (void)state;
    predict_and_roll_back(false);
}

static void a_client_that_loads_a_save_gets_the_servers_bits(void **state)
{
    (void)state;
    predict_and_roll_back(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_hash_and_saves_have_every_number),
        WORLD_TEST(the_hash_and_saves_have_every_flag_and_handle),
        WORLD_TEST(any_number_in_a_save_is_refused_or_harmless),
        WORLD_TEST(being_a_character_is_state_and_resting_is_not),
        cmocka_unit_test(a_client_that_restores_a_snapshot_gets_the_servers_bits),
        cmocka_unit_test(a_client_that_loads_a_save_gets_the_servers_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
