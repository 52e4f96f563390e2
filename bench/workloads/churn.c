// A quarter of the components are walkers, and the rest pickups. A handler destroys each pickup that a
// walker reaches, a few more expire, and the next frame spawns as many anew under the same ids.
#include "bench/workloads/walkers.h"

enum {
    SPACING = 150,
    SPEED = 12,
    PICKUP_LIFETIME = 200, // frames
    PICKUP_CHANNEL = OVL_CHANNEL_FIRST_FREE
};

typedef struct pickup_spawn {
    int32_t id;
    ovl_vec3 position;
} pickup_spawn;

typedef struct arena {
    walkers walkers;        // ids from 0, with the pickups' after them
    ovl_component *pickups; // by id
    ARRAY(int32_t) gone;    // since the last frame was prepared
    ARRAY(pickup_spawn) spawns;
    ovl_status handler_status;
} arena;

static void plan_spawn(workload *self, int32_t id)
{
    arena *state = self->state;
    array_push(&state->spawns, (pickup_spawn){id, random_point(self, state->walkers.side, 150)});
}

static void create(workload *self)
{
    arena *state = allocate(1, sizeof *state);
    self->state = state;
    create_walkers(self, &state->walkers, self->count / 4, side_for(self->count, 2, SPACING));
    state->pickups = allocate((size_t)self->count, sizeof *state->pickups);
    array_reserve(&state->gone, (size_t)self->count);
    for (int32_t id = state->walkers.count; id < self->count; id++)
        plan_spawn(self, id);
}

static void destroy(void *state)
{
    arena *owned = state;
    free_walkers(&owned->walkers);
    free(owned->pickups);
    array_free(&owned->gone);
    array_free(&owned->spawns);
    free(owned);
}

static void advance(workload *self)
{
    arena *state = self->state;
    advance_walkers(self, &state->walkers, SPEED);
    state->spawns.count = 0;
    for (size_t i = 0; i < state->gone.count; i++)
        plan_spawn(self, state->gone.items[i]);
    state->gone.count = 0;
}

static ovl_status remove_pickup(arena *state, ovl_world *world, int32_t id)
{
    if (!ovl_component_exists(world, state->pickups[id]))
        return OVL_OK;
    array_push(&state->gone, id);
    return ovl_destroy_component(world, state->pickups[id]);
}

static void on_begin(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)contact;
    arena *state = context;
    int32_t id = (int32_t)event->self.user_data;
    if (id >= state->walkers.count && state->handler_status == OVL_OK)
        state->handler_status = remove_pickup(state, world, id);
}

static ovl_status build(arena *state, ovl_world *world)
{
    ovl_callbacks callbacks = ovl_default_callbacks();
    callbacks.handled_kinds = 1U << OVL_EVENT_BEGIN;
    callbacks.context = state;
    callbacks.handler = on_begin;
    TRY(ovl_set_callbacks(world, &callbacks));
    for (int32_t id = 0; id < state->walkers.count; id++)
        TRY(spawn_walker(&state->walkers, world, id, id, NULL));
    return OVL_OK;
}

static ovl_status spawn_pickups(arena *state, ovl_world *world)
{
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_sphere(20);
    def.filter.channel = PICKUP_CHANNEL;
    def.filter.responses[PICKUP_CHANNEL] = OVL_IGNORE;
    for (size_t i = 0; i < state->spawns.count; i++) {
        const pickup_spawn *planned = &state->spawns.items[i];
        def.user_data = (uint64_t)planned->id;
        def.transform.position = planned->position;
        TRY(spawn(world, def, &state->pickups[planned->id], NULL));
    }
    return OVL_OK;
}

static ovl_status submit(workload *self, ovl_world *world)
{
    arena *state = self->state;
    TRY(state->handler_status);
    if (self->frame == 0) {
        TRY(build(state, world));
        return spawn_pickups(state, world);
    }
    int32_t first_expiring = state->walkers.count + (int32_t)(self->frame % PICKUP_LIFETIME);
    for (int32_t id = first_expiring; id < self->count; id += PICKUP_LIFETIME)
        TRY(remove_pickup(state, world, id));
    TRY(spawn_pickups(state, world));
    return submit_walkers(self, &state->walkers, world);
}

const workload_kind churn_workload = {create, advance, submit, NULL, destroy};
