// Pawns that block each other, packed so closely that most of their queued sweeps depend on earlier ones.
// Their goals lie about fixed homes, so the calls never depend on the events.
#include "bench/workloads/workload.h"

enum {
    RADIUS = 40,
    HALF_HEIGHT = 90,
    SPACING = 2 * RADIUS + 4,
    STRIDE = 5, // on each level axis, in a frame
    LEASH = 15, // how far from its home one of a throng is sent
    FRAMES_EACH_WAY = 10
};

typedef struct pawns {
    int32_t columns;
    ovl_component *components;
    ovl_vec3 *goals;
} pawns;

static ovl_vec3 home_of(const pawns *state, int32_t index)
{
    int32_t row = index / state->columns;
    return ovl_vec(SPACING * (double)(index % state->columns), SPACING * (double)row, HALF_HEIGHT + 1);
}

static void create(workload *self, int32_t columns)
{
    pawns *state = self->state = allocate(1, sizeof *state);
    state->columns = columns;
    state->components = allocate((size_t)self->count, sizeof *state->components);
    state->goals = allocate((size_t)self->count, sizeof *state->goals);
    for (int32_t i = 0; i < self->count; i++)
        state->goals[i] = home_of(state, i);
}

static void create_throng(workload *self)
{
    create(self, side_for(self->count, 2, SPACING) / SPACING + 1);
}

static void create_convoy(workload *self)
{
    create(self, self->count);
}

static double wander(workload *self, double place, double home)
{
    double next = place + random_between(self, -STRIDE, STRIDE);
    return next < home - LEASH || next > home + LEASH ? place : next;
}

static void advance_throng(workload *self)
{
    pawns *state = self->state;
    for (int32_t i = 0; i < self->count; i++) {
        state->goals[i].x = wander(self, state->goals[i].x, home_of(state, i).x);
        state->goals[i].y = wander(self, state->goals[i].y, home_of(state, i).y);
    }
}

// It goes back and forth, so the first to be created leads and trails by turns.
static void advance_convoy(workload *self)
{
    pawns *state = self->state;
    for (int32_t i = 0; i < self->count; i++)
        state->goals[i].x += self->frame / FRAMES_EACH_WAY % 2 ? -STRIDE : STRIDE;
}

static ovl_status build(workload *self, ovl_world *world)
{
    pawns *state = self->state;
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_capsule(RADIUS, HALF_HEIGHT);
    TRY(ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN));
    for (int32_t i = 0; i < self->count; i++) {
        def.user_data = (uint64_t)i;
        def.transform.position = state->goals[i];
        TRY(spawn(world, def, &state->components[i], NULL));
    }
    return OVL_OK;
}

static ovl_status submit(workload *self, ovl_world *world)
{
    if (self->frame == 0)
        return build(self, world);
    const pawns *state = self->state;
    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.count = (size_t)self->count;
    moves.components = state->components;
    moves.positions = state->goals;
    moves.sweep = true;
    return submit_moves(self, world, &moves);
}

static void destroy(void *state)
{
    pawns *owned = state;
    free(owned->components);
    free(owned->goals);
    free(owned);
}

const workload_kind throng_workload = {create_throng, advance_throng, submit, NULL, destroy};
const workload_kind convoy_workload = {create_convoy, advance_convoy, submit, NULL, destroy};
