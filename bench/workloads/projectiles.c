// Half the components are small spheres, swept further in a frame than the triggers and walls around
// them are thick. One that meets a wall presses on it until its flight is over, and is then fired
// again from elsewhere, so the calls never depend on the events.
#include "bench/workloads/workload.h"

enum {
    SPACING = 400,
    HEIGHT = 250,
    TOP_SPEED = 200, // on each level axis
    SHORTEST_FLIGHT = 4,
    LONGEST_FLIGHT = 12,
    ONE_WALL_IN = 5,
    PROJECTILE_CHANNEL = OVL_CHANNEL_FIRST_FREE
};

typedef struct projectile {
    ovl_component component;
    float goal[3], velocity[3]; // whole numbers, so exact
    int32_t frames_left;
} projectile;

typedef struct move_list {
    ovl_component *components;
    float (*goals)[3];
    size_t count;
} move_list;

typedef struct battle {
    int32_t count, side;
    projectile *projectiles;
    move_list fired, flying;
} battle;

static void fire(workload *self, int32_t side, projectile *shot)
{
    for (int axis = 0; axis < 3; axis++) {
        int32_t speed = axis == 2 ? TOP_SPEED / 20 : TOP_SPEED;
        shot->goal[axis] = (float)random_below(self, axis == 2 ? HEIGHT : side);
        shot->velocity[axis] = (float)random_between(self, -speed, speed);
    }
    shot->frames_left = random_between(self, SHORTEST_FLIGHT, LONGEST_FLIGHT);
}

static move_list create_moves(int32_t most)
{
    return (move_list){allocate((size_t)most, sizeof(ovl_component)),
                       allocate((size_t)most, sizeof(float[3])), 0};
}

static void create(workload *self)
{
    battle *state = allocate(1, sizeof *state);
    state->count = self->count / 2;
    state->side = side_for(self->count, 2, SPACING);
    state->projectiles = allocate((size_t)state->count, sizeof *state->projectiles);
    state->fired = create_moves(state->count);
    state->flying = create_moves(state->count);
    for (int32_t i = 0; i < state->count; i++) {
        projectile *shot = &state->projectiles[i];
        fire(self, state->side, shot);
        shot->frames_left = random_between(self, 1, shot->frames_left); // already part way through
    }
    self->state = state;
}

static void destroy(void *state)
{
    battle *owned = state;
    free(owned->projectiles);
    free(owned->fired.components);
    free(owned->fired.goals);
    free(owned->flying.components);
    free(owned->flying.goals);
    free(owned);
}

static void advance(workload *self)
{
    battle *state = self->state;
    state->fired.count = state->flying.count = 0;
    for (int32_t i = 0; i < state->count; i++) {
        projectile *shot = &state->projectiles[i];
        move_list *moves = &state->flying;
        for (int axis = 0; axis < 3; axis++)
            shot->goal[axis] += shot->velocity[axis];
        if (--shot->frames_left == 0) {
            fire(self, state->side, shot);
            moves = &state->fired;
        }
        moves->components[moves->count] = shot->component;
        memcpy(moves->goals[moves->count++], shot->goal, sizeof shot->goal);
    }
}

static ovl_status build(workload *self, ovl_world *world)
{
    battle *state = self->state;
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_sphere(5);
    def.filter.channel = PROJECTILE_CHANNEL;
    def.filter.responses[PROJECTILE_CHANNEL] = OVL_IGNORE;
    def.filter.responses[OVL_CHANNEL_WORLD_STATIC] = OVL_BLOCK;
    for (int32_t id = 0; id < state->count; id++) {
        projectile *shot = &state->projectiles[id];
        def.user_data = (uint64_t)id;
        def.transform.position = ovl_vec(shot->goal[0], shot->goal[1], shot->goal[2]);
        TRY(spawn(world, def, &shot->component, NULL));
    }
    for (int32_t id = state->count; id < self->count; id++) {
        ovl_profile profile = id % ONE_WALL_IN == 0 ? OVL_PROFILE_BLOCK_ALL : OVL_PROFILE_TRIGGER;
        def = random_scenery(self, profile, state->side, 20, 200);
        def.user_data = (uint64_t)id;
        TRY(spawn(world, def, NULL, NULL));
    }
    return OVL_OK;
}

static ovl_status submit_list(const workload *self, ovl_world *world, const move_list *list, bool sweep)
{
    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.number_type = OVL_FLOAT;
    moves.count = list->count;
    moves.components = list->components;
    moves.positions = list->goals;
    moves.sweep = sweep;
    return submit_moves(self, world, &moves);
}

static ovl_status submit(workload *self, ovl_world *world)
{
    if (self->frame == 0)
        return build(self, world);
    const battle *state = self->state;
    TRY(submit_list(self, world, &state->fired, false));
    return submit_list(self, world, &state->flying, true);
}

const workload_kind projectiles_workload = {create, advance, submit, NULL, destroy};
