// A small game's server, at 60 ticks a second. The count is of characters, which block each other. Most
// roam over hills, among buildings and through triggers, and the rest ride lifts or jostle at doors. One in
// four keeps a swept shot in the air, and in each frame one in four looks along a sight line.
#include "bench/workloads/arena_level.h"

#include <math.h>

enum {
    SPACING = 600,
    SKY = 2000,
    RADIUS = 40,
    STANDING = 90, // half heights
    CROUCHING = 60,
    RUN_SPEED = 480, // a second, as are the next two
    CREEP_SPEED = 150,
    JUMP_SPEED = 420,
    FRAMES_A_GAIT = 120, // on average, as is the next
    FRAMES_A_JUMP = 600,
    RIDERS_A_LIFT = 3,
    USERS_A_DOOR = 6,
    CHARACTERS_A_SHOT = 4,
    CHARACTERS_A_LOOK = 4,
    SHOT_SPEED = 150, // a frame
    FLIGHT_FRAMES = 16,
    SIGHT_RANGE = 5000,
    SHOT_CHANNEL = OVL_CHANNEL_FIRST_FREE
};

// What a player is doing. One that has an errand goes back and forth between two points.
typedef struct player {
    bool has_errand;
    double speed;
    ovl_vec3 from, to;
} player;

typedef struct shot {
    ovl_component component;
    ovl_vec3 goal;
    ovl_quat heading;
} shot;

// Packed for ovl_queue_moves.
typedef struct volley {
    ARRAY(ovl_component) components;
    ARRAY(ovl_vec3) goals;
} volley;

typedef struct arena {
    arena_level level;
    walkers walkers; // their positions are read back from the world in every frame
    player *players;
    ovl_vec3 *velocities;
    double *jumps, *half_heights;
    ARRAY(shot) shots;
    volley flying, returning;
    ovl_query_filter opaque;
    ovl_cast_def *looks;
    ovl_cast_hit *sights;
} arena;

// Of eight players, six run, one creeps along crouched, and one stands.
static void choose_gait(workload *self, int32_t index)
{
    arena *state = self->state;
    int32_t choice = random_below(self, 8);
    state->players[index].speed = choice > 1 ? RUN_SPEED : choice * CREEP_SPEED;
    state->half_heights[index] = choice == 1 ? CROUCHING : STANDING;
}

// A lift's riders pace across it in lanes. A door's users start on both sides, and their paths cross in it.
static void give_errand(arena *state, int32_t index)
{
    int32_t site = index / CHARACTERS_A_SITE, rank = index % CHARACTERS_A_SITE;
    if (rank >= RIDERS_A_LIFT + USERS_A_DOOR)
        return;
    bool rides = rank < RIDERS_A_LIFT;
    const mechanism *place = rides ? lift_at(&state->level, site) : door_at(&state->level, site);
    double lane = 110 * (rank % 3 - 1), reach = (rides ? 130 : 250) * (rank % 2 ? 1 : -1);
    player *each = &state->players[index];
    each->has_errand = true;
    each->from = beside(ahead(place->home, place->facing, -reach), place->facing, lane);
    each->to = beside(ahead(place->home, place->facing, reach), place->facing, rides ? lane : -lane);
    state->walkers.positions[index] = each->from;
}

static void create(workload *self)
{
    size_t count = (size_t)self->count, look_count = count / CHARACTERS_A_LOOK + 1;
    int32_t side = side_for(self->count, 2, SPACING);
    arena *state = self->state = allocate(1, sizeof *state);
    create_arena_level(self, &state->level, side);
    create_walkers(self, &state->walkers, self->count, side);
    state->players = allocate(count, sizeof *state->players);
    state->velocities = allocate(count, sizeof *state->velocities);
    state->jumps = allocate(count, sizeof *state->jumps);
    state->half_heights = allocate(count, sizeof *state->half_heights);
    for (int32_t i = 0; i < self->count; i++) {
        choose_gait(self, i);
        give_errand(state, i);
    }
    state->opaque = ovl_default_query_filter();
    state->opaque.least_response = OVL_BLOCK;
    state->looks = allocate(look_count, sizeof *state->looks);
    state->sights = allocate(look_count, sizeof *state->sights);
    for (size_t i = 0; i < look_count; i++) {
        state->looks[i] = ovl_default_cast_def();
        state->looks[i].filter = &state->opaque;
    }
}

static void free_volley(volley *group)
{
    array_free(&group->components);
    array_free(&group->goals);
}

static void destroy(void *owned)
{
    arena *state = owned;
    free_arena_level(&state->level);
    free_walkers(&state->walkers);
    free(state->players);
    free(state->velocities);
    free(state->jumps);
    free(state->half_heights);
    array_free(&state->shots);
    free_volley(&state->flying);
    free_volley(&state->returning);
    free(state->looks);
    free(state->sights);
    free(state);
}

static ovl_vec3 run_errand(player *each, ovl_vec3 at)
{
    double x = each->to.x - at.x, y = each->to.y - at.y, distance = sqrt(x * x + y * y);
    if (distance > RADIUS)
        return ovl_vec(each->speed * x / distance, each->speed * y / distance, 0);
    ovl_vec3 reached = each->to;
    each->to = each->from;
    each->from = reached;
    return ovl_vec(0, 0, 0);
}

// A roamer veers at random, and turns back once it is heading out of the square.
static ovl_vec3 roam(workload *self, walkers *group, int32_t index, double speed)
{
    int32_t heading = group->headings[index] + WALKER_HEADINGS + random_between(self, -1, 1);
    ovl_vec3 at = group->positions[index];
    ovl_vec3 way = ahead(ovl_vec(0, 0, 0), group->facing[heading % WALKER_HEADINGS], 1);
    double outward =
        way.x * ((at.x > group->side) - (at.x < 0)) + way.y * ((at.y > group->side) - (at.y < 0));
    heading += outward > 0 ? WALKER_HEADINGS / 2 : 0;
    group->headings[index] = (uint8_t)(heading % WALKER_HEADINGS);
    group->rotations[index] = group->facing[group->headings[index]];
    return ahead(ovl_vec(0, 0, 0), group->rotations[index], speed);
}

// A shot that has been stopped presses on until its flight is over, and then goes back to its shooter.
static void advance_shots(const workload *self, arena *state)
{
    state->flying.components.count = state->flying.goals.count = 0;
    state->returning.components.count = state->returning.goals.count = 0;
    for (size_t i = 0; i < state->shots.count; i++) {
        shot *each = &state->shots.items[i];
        bool flies = ((size_t)self->frame + i) % FLIGHT_FRAMES != 0;
        if (flies) {
            each->goal = ahead(each->goal, each->heading, SHOT_SPEED);
        } else {
            each->goal = state->walkers.positions[i * CHARACTERS_A_SHOT];
            each->heading = state->walkers.rotations[i * CHARACTERS_A_SHOT];
        }
        volley *group = flies ? &state->flying : &state->returning;
        array_push(&group->components, each->component);
        array_push(&group->goals, each->goal);
    }
}

// This stands for what the players send, and for the game's rules.
static void advance(workload *self)
{
    arena *state = self->state;
    for (int32_t i = 0; i < self->count; i++) {
        player *each = &state->players[i];
        if (random_below(self, FRAMES_A_GAIT) == 0)
            choose_gait(self, i);
        state->jumps[i] = random_below(self, FRAMES_A_JUMP) == 0 ? JUMP_SPEED : 0;
        state->velocities[i] = each->has_errand ? run_errand(each, state->walkers.positions[i])
                                                : roam(self, &state->walkers, i, each->speed);
    }
    advance_mechanisms(self, &state->level);
    advance_shots(self, state);
}

// A character is dropped from the sky, onto whatever is below.
static ovl_status add_character(arena *state, ovl_world *world, int32_t index)
{
    ovl_component_def def = ovl_default_component_def();
    TRY(ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN));
    def.shape = ovl_capsule(RADIUS, STANDING);
    def.user_data = (uint64_t)index;

    ovl_query_filter solid = ovl_default_query_filter();
    solid.trace_channel = OVL_CHANNEL_PAWN;
    solid.least_response = OVL_BLOCK;
    ovl_vec3 *at = &state->walkers.positions[index];
    ovl_cast_def drop = ovl_default_cast_def();
    drop.start = ovl_shape_at(def.shape, ovl_vec(at->x, at->y, SKY));
    drop.goal = ovl_vec(at->x, at->y, 0);
    drop.filter = &solid;
    ovl_cast_hit landing;
    TRY(ovl_cast_nearest(world, &drop, &landing));
    def.transform.position = *at = landing.contact.location;

    TRY(ovl_create_component(world, &def, &state->walkers.components[index]));
    return ovl_set_character(world, state->walkers.components[index], NULL);
}

static ovl_status add_shot(arena *state, ovl_world *world, int32_t shooter)
{
    ovl_component_info owner;
    TRY(ovl_get_component(world, state->walkers.components[shooter], &owner));
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_sphere(5);
    def.filter.channel = SHOT_CHANNEL;
    def.filter.responses[SHOT_CHANNEL] = OVL_IGNORE;
    def.filter.responses[OVL_CHANNEL_WORLD_STATIC] = OVL_BLOCK;
    def.filter.responses[OVL_CHANNEL_WORLD_DYNAMIC] = OVL_BLOCK;
    def.ignores = &owner.actor;
    def.ignore_count = 1;
    def.transform.position = state->walkers.positions[shooter];
    def.user_data = state->level.next_id++;
    array_push(&state->shots,
               (shot){.goal = def.transform.position, .heading = state->walkers.rotations[shooter]});
    return ovl_create_component(world, &def, &state->shots.items[state->shots.count - 1].component);
}

static ovl_status build(workload *self, ovl_world *world)
{
    arena *state = self->state;
    TRY(build_arena_level(self, &state->level, world));
    for (int32_t i = 0; i < self->count; i++) {
        TRY(add_character(state, world, i));
        if (i % CHARACTERS_A_SHOT == 0)
            TRY(add_shot(state, world, i));
    }
    return OVL_OK;
}

static ovl_status look(workload *self, ovl_world *world)
{
    arena *state = self->state;
    size_t count = 0;
    for (int64_t i = self->frame % CHARACTERS_A_LOOK; i < self->count; i += CHARACTERS_A_LOOK) {
        ovl_cast_def *line = &state->looks[count++];
        line->start.transform.position = state->walkers.positions[i];
        line->goal = ahead(state->walkers.positions[i], state->walkers.rotations[i], SIGHT_RANGE);
    }
    TRY(ovl_cast_nearest_batch(world, state->looks, count, state->sights, NULL));
    for (size_t i = 0; i < count; i++) {
        const ovl_cast_def *asked = &state->looks[i];
        const ovl_cast_hit *hit = &state->sights[i];
        query_answer seen = {hit->user_data, hit->contact, 0};
        report_ray(self, "sight", asked->start.transform.position, asked->goal,
                   hit->component.generation ? &seen : NULL);
    }
    return OVL_OK;
}

static ovl_status submit_volley(const workload *self, ovl_world *world, const volley *group, bool sweep)
{
    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.count = group->components.count;
    moves.components = group->components.items;
    moves.positions = group->goals.items;
    moves.sweep = sweep;
    return submit_moves(self, world, &moves);
}

static ovl_status submit(workload *self, ovl_world *world)
{
    arena *state = self->state;
    if (self->frame == 0)
        return build(self, world);
    TRY(read_positions(world, state->walkers.components, self->count, state->walkers.positions));
    TRY(look(self, world));
    TRY(submit_mechanisms(self, &state->level, world));
    TRY(submit_volley(self, world, &state->returning, false));

    ovl_bulk_walk_def walks = ovl_default_bulk_walk_def();
    walks.count = (size_t)self->count;
    walks.seconds = TICK_SECONDS;
    walks.components = state->walkers.components;
    walks.velocities = state->velocities;
    walks.jumps = state->jumps;
    walks.half_heights = state->half_heights;
    TRY(submit_walks(self, world, &walks));
    return submit_volley(self, world, &state->flying, true);
}

const workload_kind arena_workload = {create, advance, submit, NULL, destroy};
