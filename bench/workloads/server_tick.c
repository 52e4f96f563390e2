// The tick of the example server, docs/examples/server, with its bots as the players. A frame is the rest of
// the tick before, and then the next as far as its step.
#include "bench/workloads/workload.h"
#include "docs/examples/server/bots.h"

enum {
    YARD_COMPONENTS = 400 // with a grenade in the air for each player
};

typedef struct match {
    game game;
    command *commands[2]; // of even and odd frames
    player *trail[LAG];   // by frame: the players as the bots last had them
} match;

static void create(workload *self)
{
    match *state = self->state = allocate(1, sizeof *state);
    size_t yards = ((size_t)self->count + YARD_COMPONENTS - 1) / YARD_COMPONENTS;
    must_have(open_game(&state->game, NULL, yards) ? state : NULL);
    for (size_t i = 0; i < 2; i++)
        state->commands[i] = allocate(state->game.player_count, sizeof(command));
    for (size_t i = 0; i < LAG; i++)
        state->trail[i] = allocate(state->game.player_count, sizeof(player));
}

static void destroy(void *state)
{
    match *owned = state;
    close_game(&owned->game);
    for (size_t i = 0; i < 2; i++)
        free(owned->commands[i]);
    for (size_t i = 0; i < LAG; i++)
        free(owned->trail[i]);
    free(owned);
}

// The bots decide before the last tick has ended, so the positions that they have are two frames old.
static void advance(workload *self)
{
    match *state = self->state;
    const game *now = &state->game;
    memcpy(state->trail[self->frame % LAG], now->players, now->player_count * sizeof(player));
    const player *seen = self->frame < LAG ? now->players : state->trail[(self->frame + 2) % LAG];
    play_bots(now, seen, self->frame, state->commands[self->frame % 2]);
}

static ovl_status submit(workload *self, ovl_world *world)
{
    match *state = self->state;
    game *now = &state->game;
    now->world = world;
    if (self->frame == 0)
        return build_level(now);
    TRY(end_tick(now, state->commands[(self->frame - 1) % 2]));
    TRY(begin_tick(now, state->commands[self->frame % 2]));
    for (const shot *own = now->shots; self->sink && own < now->shots + now->shot_count; own++) {
        query_answer target = {own->hit.user_data, own->hit.contact, 0};
        report_ray(self, "shot", own->start, own->goal, own->hit.component.generation ? &target : NULL);
    }
    return OVL_OK;
}

const workload_kind server_tick_workload = {create, advance, submit, NULL, destroy};
