// Characters that do nothing but walk, on a level that is one mesh. What they are asked to do does not depend
// on where they have got to, so every engine is asked the same. None ever rests.
#include "bench/workloads/walkers.h"
#include "bench/workloads/yards.h"

enum {
    CHARACTERS_A_YARD = 40,
    SPOTS_ACROSS = 8, // in a yard, for characters to start at
    SPOT_SIDE = YARD_SIDE / SPOTS_ACROSS,
    SPOT_SCATTER = 50,
    RADIUS = 40,
    HALF_HEIGHT = 90,
    LEAST_SPEED = 150, // a second
    MOST_SPEED = 600,
    FRAMES_A_COURSE = 60 // on average
};

typedef struct walking_crowd {
    yards level;
    walkers walkers;
    bool blocks_itself;
    double *speeds;
    ovl_vec3 *velocities;
    ovl_engine_walking walking;
    flat_box *boxes; // the characters, and then the level
    ovl_engine_shape *shapes;
    uint32_t meets[OVL_CHANNEL_COUNT];
} walking_crowd;

static void shuffle(workload *self, ovl_vec3 *points, int32_t count)
{
    for (int32_t last = count - 1; last > 0; last--) {
        int32_t other = random_below(self, last + 1);
        ovl_vec3 held = points[last];
        points[last] = points[other];
        points[other] = held;
    }
}

// Places up to `wanted` characters apart from each other and off the walls, and returns how many.
static int32_t fill_yard(workload *self, const yards *level, int32_t yard, ovl_vec3 *positions,
                         int32_t wanted)
{
    ovl_vec3 spots[SPOTS_ACROSS * SPOTS_ACROSS];
    int32_t count = 0;
    for (int32_t i = 0; i < SPOTS_ACROSS * SPOTS_ACROSS; i++) {
        int32_t x = yard % level->across * YARD_SIDE + i % SPOTS_ACROSS * SPOT_SIDE + SPOT_SIDE / 2;
        int32_t y = yard / level->across * YARD_SIDE + i / SPOTS_ACROSS * SPOT_SIDE + SPOT_SIDE / 2;
        x += random_between(self, -SPOT_SCATTER, SPOT_SCATTER);
        y += random_between(self, -SPOT_SCATTER, SPOT_SCATTER);
        double foot = clear_height(level, x, y, RADIUS);
        if (foot < YARD_WALL_HEIGHT)
            spots[count++] = ovl_vec(x, y, foot + HALF_HEIGHT);
    }
    shuffle(self, spots, count);
    count = count < wanted ? count : wanted;
    memcpy(positions, spots, (size_t)count * sizeof *spots);
    return count;
}

// The walls cover too few of a yard's spots to leave it short. Neighbours' ids are unrelated, as in a game.
static void place_characters(workload *self, walking_crowd *state)
{
    for (int32_t yard = 0, placed = 0; placed < self->count; yard++) {
        int32_t left = self->count - placed;
        placed += fill_yard(self, &state->level, yard, &state->walkers.positions[placed],
                            left < CHARACTERS_A_YARD ? left : CHARACTERS_A_YARD);
    }
    shuffle(self, state->walkers.positions, self->count);
}

static ovl_component_def character_def(const walking_crowd *state, int32_t id)
{
    ovl_component_def def = ovl_default_component_def();
    ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN);
    def.filter.responses[OVL_CHANNEL_PAWN] = state->blocks_itself ? OVL_BLOCK : OVL_IGNORE;
    def.shape = ovl_capsule(RADIUS, HALF_HEIGHT);
    def.transform.position = state->walkers.positions[id];
    def.user_data = (uint64_t)id;
    return def;
}

static void describe_for_modules(const workload *self, walking_crowd *state)
{
    uint32_t level_id = (uint32_t)self->count;
    state->boxes = allocate(level_id + 1, sizeof *state->boxes);
    state->shapes = allocate(level_id + 1, sizeof *state->shapes);
    for (int32_t id = 0; id < self->count; id++) {
        ovl_component_def def = character_def(state, id);
        state->boxes[id] = flatten_part(&def, (uint32_t)id, false, state->shapes);
    }
    state->boxes[level_id] = (flat_box){.id = level_id, .resting = true};
    state->shapes[level_id] = (ovl_engine_shape){.kind = OVL_ENGINE_MESH,
                                                 .actor = level_id,
                                                 .channel = OVL_CHANNEL_WORLD_STATIC,
                                                 .rotation = {0, 0, 0, 1},
                                                 .points = state->level.points.items,
                                                 .triangles = state->level.triangles.items,
                                                 .point_count = state->level.points.count / 3,
                                                 .triangle_count = state->level.triangles.count / 3};
    state->meets[OVL_CHANNEL_WORLD_STATIC] = 1U << OVL_CHANNEL_PAWN;
    state->meets[OVL_CHANNEL_PAWN] = 1U << OVL_CHANNEL_WORLD_STATIC | (uint32_t)state->blocks_itself
                                                                          << OVL_CHANNEL_PAWN;
}

static void create(workload *self, bool blocks_itself)
{
    walking_crowd *state = self->state = allocate(1, sizeof *state);
    int32_t across = 1;
    while (across * across * CHARACTERS_A_YARD < self->count)
        across++;
    create_yards(self, &state->level, across);
    create_walkers(self, &state->walkers, self->count, across * YARD_SIDE);
    place_characters(self, state);
    state->blocks_itself = blocks_itself;
    state->speeds = allocate((size_t)self->count, sizeof *state->speeds);
    state->velocities = allocate((size_t)self->count, sizeof *state->velocities);
    state->walking = (ovl_engine_walking){.step_height = 45,
                                          .slope = 45,
                                          .gravity = 980,
                                          .seconds = TICK_SECONDS,
                                          .velocities = (const double *)state->velocities};
    describe_for_modules(self, state);
}

static void create_alone(workload *self)
{
    create(self, false);
}

static void create_crowd(workload *self)
{
    create(self, true);
}

static void destroy(void *owned)
{
    walking_crowd *state = owned;
    free_yards(&state->level);
    free_walkers(&state->walkers);
    free(state->speeds);
    free(state->velocities);
    free(state->boxes);
    free(state->shapes);
    free(state);
}

// Each veers a little in every frame, and now and then takes a new heading and speed.
static void advance(workload *self)
{
    walking_crowd *state = self->state;
    walkers *group = &state->walkers;
    for (int32_t i = 0; i < self->count; i++) {
        int32_t heading = group->headings[i] + WALKER_HEADINGS + random_between(self, -1, 1);
        if (self->frame == 1 || random_below(self, FRAMES_A_COURSE) == 0) {
            heading = random_below(self, WALKER_HEADINGS);
            state->speeds[i] = random_between(self, LEAST_SPEED, MOST_SPEED);
        }
        group->headings[i] = (uint8_t)(heading % WALKER_HEADINGS);
        state->velocities[i] = ahead(ovl_vec(0, 0, 0), group->facing[group->headings[i]], state->speeds[i]);
    }
    state->walking.count = (size_t)self->count;
}

static ovl_status build(workload *self, ovl_world *world)
{
    walking_crowd *state = self->state;
    ovl_component_def level = ovl_default_component_def();
    TRY(ovl_apply_profile(&level.filter, OVL_PROFILE_BLOCK_ALL));
    level.filter.events = false;
    level.user_data = (uint64_t)self->count;
    TRY(spawn_mesh(self, world, &state->shapes[self->count], level));

    ovl_character_def settings = ovl_default_character_def();
    settings.step_height = state->walking.step_height;
    settings.slope = state->walking.slope;
    settings.gravity = state->walking.gravity;
    for (int32_t id = 0; id < self->count; id++) {
        TRY(spawn(world, character_def(state, id), &state->walkers.components[id], NULL));
        TRY(ovl_set_character(world, state->walkers.components[id], &settings));
    }
    return OVL_OK;
}

static ovl_status submit(workload *self, ovl_world *world)
{
    walking_crowd *state = self->state;
    if (self->frame == 0)
        return build(self, world);
    // A module's time includes saying where everyone is, so Overlap's does too.
    TRY(read_positions(world, state->walkers.components, self->count, state->walkers.positions));
    ovl_bulk_walk_def walks = ovl_default_bulk_walk_def();
    walks.count = state->walking.count;
    walks.seconds = state->walking.seconds;
    walks.components = state->walkers.components;
    walks.velocities = state->velocities;
    return submit_walks(self, world, &walks);
}

static void flatten(workload *self, flat_frame *frame)
{
    const walking_crowd *state = self->state;
    frame->id_limit = (uint32_t)self->count + 1;
    frame->added = state->boxes;
    frame->added_count = self->frame == 0 ? frame->id_limit : 0;
    frame->shapes = state->shapes;
    frame->meets = state->meets;
    frame->walking = &state->walking;
}

const workload_kind walk_alone_workload = {create_alone, advance, submit, flatten, destroy};
const workload_kind walk_crowd_workload = {create_crowd, advance, submit, flatten, destroy};
