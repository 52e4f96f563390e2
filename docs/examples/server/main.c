// Plays a match between bots on a server, with a client that joins late and predicts, and checks the outcome.
#include "bots.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    YARDS = 2,
    PLAYERS = YARDS * YARD_PLAYERS,
    TICKS = 240,
    JOIN_TICK = 150,
    DELAY = 4, // ticks before the client learns the other players' commands
    LOCAL_PLAYER = 5
};

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(bool holds, const char *what, int line)
{
    if (!holds) {
        fprintf(stderr, "main.c:%d: this is not so: %s\n", line, what);
        exit(EXIT_FAILURE);
    }
}

// The game's own part of a save or a snapshot.
typedef struct standing {
    player players[PLAYERS];
    yard yards[YARDS];
} standing;

static void store(standing *to, const game *from)
{
    memcpy(to->players, from->players, sizeof to->players);
    memcpy(to->yards, from->yards, sizeof to->yards);
}

static void recall(game *to, const standing *from)
{
    memcpy(to->players, from->players, sizeof from->players);
    memcpy(to->yards, from->yards, sizeof from->yards);
}

static void open_with_world(game *self, uint32_t threads)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = threads;
    ovl_world *world;
    CHECK(ovl_create_world(&def, &world) == OVL_OK && open_game(self, world, YARDS));
}

static void tick(game *self, const command *commands)
{
    if (begin_tick(self, commands) != OVL_OK || ovl_step(self->world) != OVL_OK ||
        end_tick(self, commands) != OVL_OK)
        check(false, ovl_last_error(self->world), __LINE__);
}

// What the server did in one tick, which it would send to its clients.
typedef struct news {
    command commands[PLAYERS];
    standing after;
    uint64_t hash;
} news;

// ---- The client ----

typedef struct client {
    game game;
    ovl_snapshot *confirmed; // as of the last tick whose commands have all arrived
    standing confirmed_standing;
    int mispredictions;
} client;

static void confirm(client *self)
{
    CHECK(ovl_save(self->game.world, self->confirmed) == OVL_OK);
    store(&self->confirmed_standing, &self->game);
}

// A save brings the handles and the history with it, so the server's own records hold on the client too.
static void join(client *self, const game *server, const news *latest)
{
    size_t size;
    CHECK(ovl_write_world_to_buffer(server->world, NULL, 0, &size) == OVL_OK);
    void *bytes = malloc(size);
    CHECK(bytes && ovl_write_world_to_buffer(server->world, bytes, size, &size) == OVL_OK);
    open_with_world(&self->game, 1);
    CHECK(ovl_load_world(self->game.world, bytes, size) == OVL_OK);
    free(bytes);
    recall(&self->game, &latest->after);
    CHECK(ovl_create_snapshot(NULL, &self->confirmed) == OVL_OK);
    confirm(self);
}

// Goes back to the confirmed tick, and plays the one that has just arrived. Then it predicts as far as `now`,
// guessing that the others go on as they were.
static void catch_up(client *self, const news *log, int now)
{
    const news *arrived = &log[now - DELAY];
    CHECK(ovl_restore(self->game.world, self->confirmed) == OVL_OK);
    recall(&self->game, &self->confirmed_standing);
    tick(&self->game, arrived->commands);
    confirm(self);
    CHECK(ovl_state_hash(self->game.world) == arrived->hash);
    for (int i = 0; i < PLAYERS; i++)
        CHECK(self->game.players[i].wounds == arrived->after.players[i].wounds);

    command guesses[PLAYERS];
    memcpy(guesses, arrived->commands, sizeof guesses);
    for (int frame = now - DELAY + 1; frame <= now; frame++) {
        guesses[LOCAL_PLAYER] = log[frame].commands[LOCAL_PLAYER];
        tick(&self->game, guesses);
    }
    self->mispredictions += ovl_state_hash(self->game.world) != log[now].hash;
}

// ---- What the match should show ----

typedef struct tally {
    int hits, hits_on_the_departed, bumps_into_doors;
    double highest_ride, furthest_past_door;
} tally;

static double distance_across(ovl_vec3 a, ovl_vec3 b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

// A shot hits its victim where the shooter saw it, even if it has since gone.
static void check_shots(const game *server, const news *log, tally *seen)
{
    for (const shot *own = server->shots; own < server->shots + server->shot_count; own++) {
        if (role_of(own->hit.user_data) != HITBOX)
            continue;
        size_t victim = number_of(own->hit.user_data) / BONES;
        CHECK(distance_across(own->hit.contact.point, log[own->seen.frame].after.players[victim].position) <
              45);
        seen->hits++;
        seen->hits_on_the_departed +=
            distance_across(own->hit.contact.point, server->players[victim].position) > 60;
    }
}

static void check_tick(const game *server, const news *log, tally *seen)
{
    check_shots(server, log, seen);
    for (int i = 0; i < YARDS; i++) {
        size_t inside;
        CHECK(ovl_get_overlaps(server->world, server->yards[i].zone, NULL, 0, &inside) == OVL_OK);
        CHECK(inside == (size_t)server->yards[i].occupants);
    }
    ovl_events events = ovl_step_events(server->world);
    for (size_t i = 0; i < events.count; i++)
        seen->bumps_into_doors += events.items[i].kind == OVL_EVENT_HIT &&
                                  events.items[i].self.user_data == tag(PLAYER, 1) &&
                                  events.items[i].other.user_data == tag(DOOR, 0);
    seen->highest_ride = fmax(seen->highest_ride, server->players[0].position.z);
    seen->furthest_past_door = fmax(seen->furthest_past_door, server->players[1].position.x - DOOR_X);
}

int main(void)
{
    static news log[TICKS];
    static client late;
    game server;
    tally seen = {0};
    open_with_world(&server, 2);
    CHECK(build_level(&server) == OVL_OK);
    for (int now = 0; now < TICKS; now++) {
        play_bots(&server, now < LAG ? server.players : log[now - LAG].after.players, now, log[now].commands);
        tick(&server, log[now].commands);
        store(&log[now].after, &server);
        log[now].hash = ovl_state_hash(server.world);
        check_tick(&server, log, &seen);
        if (now == JOIN_TICK)
            join(&late, &server, &log[now]);
        if (now > JOIN_TICK + DELAY)
            catch_up(&late, log, now);
    }

    uint32_t blasts = 0;
    for (int i = 0; i < PLAYERS; i++)
        blasts += server.players[i].blasts;
    printf("%d shots hit, %d of them where the victim no longer was. %u grenades hit. The first zone stands "
           "at %d.\n"
           "The client mispredicted %d ticks, and agreed with the server after every rollback.\n",
           seen.hits, seen.hits_on_the_departed, (unsigned)blasts, (int)server.yards[0].points,
           late.mispredictions);
    CHECK(seen.hits_on_the_departed > 0 && blasts > 0 && server.yards[0].points != 0);
    CHECK(seen.highest_ride > 400 && seen.bumps_into_doors > 0 && seen.furthest_past_door > 100);
    CHECK(late.mispredictions > 0);

    ovl_destroy_snapshot(late.confirmed);
    ovl_destroy_world(late.game.world);
    ovl_destroy_world(server.world);
    close_game(&late.game);
    close_game(&server);
    return EXIT_SUCCESS;
}
