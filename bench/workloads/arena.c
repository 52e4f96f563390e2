// A small game. The count is of characters, which the example controller walks over hills, among
// buildings and through triggers. One in four keeps a swept shot in the air, and in each frame one in four
// looks along a sight line.
#include "bench/workloads/walkers.h"
#include "docs/examples/character.h"
#include "support/text.h"

#include <math.h>

enum {
    SPACING = 600,
    CELL = 200,
    MARGIN = 5 * CELL, // of terrain round the square that the characters keep to
    HILL_CELLS = 8,
    HILL_HEIGHT = 400,
    SKY = 2000,
    SPEED = 8,
    CHARACTERS_A_BUILDING = 5,
    CHARACTERS_A_TRIGGER = 5,
    CHARACTERS_A_SHOT = 4,
    CHARACTERS_A_LOOK = 4,
    SHOT_SPEED = 150,
    FLIGHT_FRAMES = 16,
    SIGHT_RANGE = 5000,
    SHOT_CHANNEL = OVL_CHANNEL_FIRST_FREE
};

// Each is a prism that reaches well into the ground: a section across x and z, drawn out along y.
typedef struct building_plan {
    double half_length;
    double section[5][2];
} building_plan;

static const building_plan plans[] = {
    {400, {{-250, -800}, {250, -800}, {250, 300}, {0, 500}, {-250, 300}}},   // a house
    {600, {{-30, -800}, {30, -800}, {30, 200}, {0, 220}, {-30, 200}}},       // a wall
    {200, {{-400, -800}, {400, -800}, {400, 250}, {200, 250}, {-400, -50}}}, // a ramp
    {300, {{-300, -800}, {300, -800}, {300, 30}, {0, 30}, {-300, 30}}},      // a terrace, one step high
};

typedef struct shot {
    ovl_component component;
    ovl_vec3 goal;
    ovl_quat heading;
} shot;

typedef struct arena {
    walkers walkers; // between frames, their positions are where they mean to go
    character *characters;
    ovl_vec3 *places; // where they are
    ARRAY(shot) shots;
    ARRAY(ovl_cast_def) looks;
    ARRAY(ovl_cast_hit) sights;
    uint64_t terrain_seed, next_id;
} arena;

static double blend(double from, double to, int32_t cells)
{
    double t = (double)(cells % HILL_CELLS) / HILL_CELLS;
    return from + (to - from) * t * t * (3 - 2 * t);
}

// Smooth noise, with its valleys filled to make plains.
static double terrain_height(const arena *state, int32_t column, int32_t row)
{
    double peaks[4];
    for (int32_t i = 0; i < 4; i++) {
        uint64_t place = (uint64_t)(row / HILL_CELLS + i / 2) << 32 | (uint64_t)(column / HILL_CELLS + i % 2);
        peaks[i] =
            (double)(splitmix(state->terrain_seed + place * SPLITMIX_GAMMA) % (2 * (uint64_t)HILL_HEIGHT));
    }
    return fmax(0, blend(blend(peaks[0], peaks[1], column), blend(peaks[2], peaks[3], column), row) -
                       HILL_HEIGHT);
}

static void create(workload *self)
{
    arena *state = allocate(1, sizeof *state);
    state->terrain_seed = self->random;
    state->next_id = (uint64_t)self->count;
    create_walkers(self, &state->walkers, self->count, side_for(self->count, 2, SPACING));
    state->characters = allocate((size_t)self->count, sizeof *state->characters);
    state->places = allocate((size_t)self->count, sizeof *state->places);
    self->state = state;
}

static void destroy(void *state)
{
    arena *owned = state;
    free_walkers(&owned->walkers);
    free(owned->characters);
    free(owned->places);
    array_free(&owned->shots);
    array_free(&owned->looks);
    array_free(&owned->sights);
    free(owned);
}

static void advance(workload *self)
{
    arena *state = self->state;
    memcpy(state->walkers.positions, state->places, (size_t)self->count * sizeof *state->places);
    advance_walkers(self, &state->walkers, SPEED);
}

// Puts a component at a random place on the terrain.
static ovl_status add_scenery(workload *self, ovl_world *world, ovl_component_def def)
{
    arena *state = self->state;
    ovl_vec3 *at = &def.transform.position;
    *at = random_point(self, state->walkers.side, 1);
    at->z = terrain_height(state, ((int32_t)at->x + MARGIN) / CELL, ((int32_t)at->y + MARGIN) / CELL);
    def.transform.rotation = state->walkers.facing[random_below(self, WALKER_HEADINGS)];
    def.user_data = state->next_id++;
    return ovl_create_component(world, &def, NULL);
}

static ovl_component_def blocker(const ovl_geometry *geometry)
{
    ovl_component_def def = ovl_default_component_def();
    ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL);
    def.filter.events = false;
    def.geometry = geometry;
    return def;
}

static ovl_status add_terrain(workload *self, ovl_world *world)
{
    arena *state = self->state;
    int32_t across = (state->walkers.side + 2 * MARGIN) / CELL + 2;
    float *heights = allocate((size_t)across * (size_t)across, sizeof *heights);
    for (int32_t i = 0; i < across * across; i++)
        heights[i] = (float)terrain_height(state, i % across, i / across);
    ovl_geometry_def field = ovl_default_geometry_def();
    field.kind = OVL_GEOMETRY_HEIGHT_FIELD;
    field.number_type = OVL_FLOAT;
    field.heights = heights;
    field.columns = field.rows = (size_t)across;
    field.cell_x = field.cell_y = CELL;
    ovl_geometry *terrain;
    ovl_status made = ovl_create_geometry(&field, &terrain, &self->refusal);
    free(heights);
    TRY(made);

    ovl_component_def def = blocker(terrain);
    def.transform.position = ovl_vec(-MARGIN, -MARGIN, 0);
    def.user_data = state->next_id++;
    made = ovl_create_component(world, &def, NULL);
    ovl_release_geometry(terrain);
    return made;
}

static ovl_status add_buildings(workload *self, ovl_world *world, const building_plan *plan, int32_t count)
{
    ovl_vec3 points[2 * COUNT_OF(plan->section)];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = ovl_vec(plan->section[i / 2][0], i % 2 ? plan->half_length : -plan->half_length,
                            plan->section[i / 2][1]);
    ovl_geometry_def def = ovl_default_geometry_def();
    def.points = points;
    def.point_count = COUNT_OF(points);
    ovl_geometry *hull;
    TRY(ovl_create_geometry(&def, &hull, &self->refusal));
    ovl_status made = OVL_OK;
    for (int32_t i = 0; i < count && made == OVL_OK; i++)
        made = add_scenery(self, world, blocker(hull));
    ovl_release_geometry(hull);
    return made;
}

// A character is dropped from the sky, onto whatever is below.
static ovl_status add_character(arena *state, ovl_world *world, int32_t index, ovl_actor *actor)
{
    ovl_component_def def = ovl_default_component_def();
    TRY(ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN));
    def.shape = ovl_capsule(40, 90);
    def.user_data = (uint64_t)index;

    ovl_query_filter solid = ovl_default_query_filter();
    solid.trace_channel = OVL_CHANNEL_PAWN;
    solid.least_response = OVL_BLOCK;
    ovl_vec3 at = state->walkers.positions[index];
    ovl_cast_def drop = ovl_default_cast_def();
    drop.start = ovl_shape_at(def.shape, ovl_vec(at.x, at.y, SKY));
    drop.goal = ovl_vec(at.x, at.y, 0);
    drop.filter = &solid;
    ovl_cast_hit landing;
    TRY(ovl_cast_nearest(world, &drop, &landing));
    def.transform.position = state->places[index] = landing.contact.location;

    character *added = &state->characters[index];
    *added = (character){.step_height = 45, .least_ground_z = 0.7, .gravity = 0.27};
    ovl_component_info info;
    TRY(ovl_create_component(world, &def, &added->component));
    TRY(ovl_get_component(world, added->component, &info));
    *actor = info.actor;
    return OVL_OK;
}

static ovl_status add_shot(arena *state, ovl_world *world, int32_t shooter, ovl_actor actor)
{
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_sphere(5);
    def.filter.channel = SHOT_CHANNEL;
    def.filter.responses[SHOT_CHANNEL] = OVL_IGNORE;
    def.filter.responses[OVL_CHANNEL_WORLD_STATIC] = OVL_BLOCK;
    def.ignores = &actor;
    def.ignore_count = 1;
    def.transform.position = state->places[shooter];
    def.user_data = state->next_id++;
    array_push(&state->shots,
               (shot){.goal = state->places[shooter], .heading = state->walkers.rotations[shooter]});
    return ovl_create_component(world, &def, &state->shots.items[state->shots.count - 1].component);
}

static ovl_status build(workload *self, ovl_world *world)
{
    arena *state = self->state;
    TRY(add_terrain(self, world));
    for (size_t i = 0; i < COUNT_OF(plans); i++)
        TRY(add_buildings(self, world, &plans[i],
                          self->count / CHARACTERS_A_BUILDING / (int32_t)COUNT_OF(plans)));
    ovl_component_def trigger = ovl_default_component_def();
    TRY(ovl_apply_profile(&trigger.filter, OVL_PROFILE_TRIGGER));
    trigger.filter.responses[trigger.filter.channel] = OVL_IGNORE;
    trigger.shape = ovl_box(300, 150, 300);
    for (int32_t i = 0; i < self->count / CHARACTERS_A_TRIGGER; i++)
        TRY(add_scenery(self, world, trigger));
    for (int32_t i = 0; i < self->count; i++) {
        ovl_actor actor;
        TRY(add_character(state, world, i, &actor));
        if (i % CHARACTERS_A_SHOT == 0)
            TRY(add_shot(state, world, i, actor));
    }
    return OVL_OK;
}

static ovl_status look(workload *self, ovl_world *world)
{
    arena *state = self->state;
    ovl_query_filter opaque = ovl_default_query_filter();
    opaque.least_response = OVL_BLOCK;
    ovl_cast_def line = ovl_default_cast_def();
    line.filter = &opaque;
    state->looks.count = 0;
    for (int64_t i = self->frame % CHARACTERS_A_LOOK; i < self->count; i += CHARACTERS_A_LOOK) {
        line.start.transform.position = state->places[i];
        line.goal = ahead(state->places[i], state->walkers.rotations[i], SIGHT_RANGE);
        array_push(&state->looks, line);
    }
    array_resize(&state->sights, state->looks.count);
    TRY(ovl_cast_nearest_batch(world, state->looks.items, state->looks.count, state->sights.items, NULL));
    for (size_t i = 0; i < state->looks.count; i++) {
        const ovl_cast_def *asked = &state->looks.items[i];
        const ovl_cast_hit *hit = &state->sights.items[i];
        query_answer seen = {hit->user_data, hit->contact, 0};
        report_ray(self, "sight", asked->start.transform.position, asked->goal,
                   hit->component.generation ? &seen : NULL);
    }
    return OVL_OK;
}

static ovl_status walk(arena *state, ovl_world *world, int32_t index)
{
    character *walker = &state->characters[index];
    ovl_vec3 *place = &state->places[index], goal = state->walkers.positions[index];
    ovl_transform pose;
    TRY(move_character(world, walker, goal.x - place->x, goal.y - place->y));
    TRY(ovl_get_transform(world, walker->component, OVL_POSE, &pose));
    *place = pose.position;
    return OVL_OK;
}

// A shot that has been stopped presses on until its flight is over, and then goes back to its shooter.
static ovl_status fly(workload *self, ovl_world *world, size_t index)
{
    arena *state = self->state;
    shot *flying = &state->shots.items[index];
    ovl_move_def move = ovl_default_move_def();
    move.sweep = ((size_t)self->frame + index) % FLIGHT_FRAMES != 0;
    if (move.sweep) {
        flying->goal = ahead(flying->goal, flying->heading, SHOT_SPEED);
    } else {
        flying->goal = state->places[index * CHARACTERS_A_SHOT];
        flying->heading = state->walkers.rotations[index * CHARACTERS_A_SHOT];
    }
    move.transform.position = flying->goal;
    return self->immediate ? ovl_move(world, flying->component, &move, NULL)
                           : ovl_queue_move(world, flying->component, &move);
}

static ovl_status submit(workload *self, ovl_world *world)
{
    arena *state = self->state;
    if (self->frame == 0)
        return build(self, world);
    TRY(look(self, world));
    for (int32_t i = 0; i < self->count; i++)
        TRY(walk(state, world, i));
    for (size_t i = 0; i < state->shots.count; i++)
        TRY(fly(self, world, i));
    return OVL_OK;
}

const workload_kind arena_workload = {create, advance, submit, NULL, destroy};
