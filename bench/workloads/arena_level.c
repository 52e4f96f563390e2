#include "bench/workloads/arena_level.h"

#include "support/text.h"

#include <math.h>

enum {
    CELL = 200,
    MARGIN = 5 * CELL, // of terrain round the square that the characters keep to
    HILL_CELLS = 8,
    HILL_HEIGHT = 400,
    CHARACTERS_A_BUILDING = 5,
    CHARACTERS_A_TRIGGER = 5,
    LIFT_RISE = 200,
    DOOR_HALF_WIDTH = 120,
    JAMB_HALF_WIDTH = 150,
    TRAVEL_FRAMES = 60,
    WAIT_FRAMES = 20,
    CYCLE_FRAMES = 2 * (TRAVEL_FRAMES + WAIT_FRAMES)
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

static double blend(double from, double to, int32_t cells)
{
    double t = (double)(cells % HILL_CELLS) / HILL_CELLS;
    return from + (to - from) * t * t * (3 - 2 * t);
}

// Smooth noise, with its valleys filled to make plains.
static double terrain_height(const arena_level *level, int32_t column, int32_t row)
{
    double peaks[4];
    for (int32_t i = 0; i < 4; i++) {
        uint64_t place = (uint64_t)(row / HILL_CELLS + i / 2) << 32 | (uint64_t)(column / HILL_CELLS + i % 2);
        peaks[i] =
            (double)(splitmix(level->terrain_seed + place * SPLITMIX_GAMMA) % (2 * (uint64_t)HILL_HEIGHT));
    }
    return fmax(0, blend(blend(peaks[0], peaks[1], column), blend(peaks[2], peaks[3], column), row) -
                       HILL_HEIGHT);
}

static ovl_transform random_place(workload *self, const arena_level *level)
{
    ovl_transform place = ovl_identity();
    ovl_vec3 *at = &place.position;
    *at = random_point(self, level->side, 1);
    at->z = terrain_height(level, ((int32_t)at->x + MARGIN) / CELL, ((int32_t)at->y + MARGIN) / CELL);
    place.rotation = ovl_quat_from_angles(0, random_below(self, 360), 0);
    return place;
}

void advance_mechanisms(const workload *self, arena_level *level)
{
    for (int32_t i = 0; i < 2 * level->site_count; i++) {
        const mechanism *each = &level->mechanisms[i];
        int64_t time = (self->frame + each->phase) % CYCLE_FRAMES;
        double outward = fmin((double)time, (double)(CYCLE_FRAMES - WAIT_FRAMES - time));
        double share = fmin(fmax(outward / TRAVEL_FRAMES, 0), 1);
        level->positions[i] =
            ovl_vec(each->home.x + share * each->travel.x, each->home.y + share * each->travel.y,
                    each->home.z + share * each->travel.z);
    }
}

void create_arena_level(workload *self, arena_level *level, int32_t side)
{
    *level = (arena_level){.side = side,
                           .terrain_seed = self->random,
                           .next_id = (uint64_t)self->count,
                           .site_count = (self->count + CHARACTERS_A_SITE - 1) / CHARACTERS_A_SITE};
    size_t count = 2 * (size_t)level->site_count;
    level->mechanisms = allocate(count, sizeof *level->mechanisms);
    level->components = allocate(count, sizeof *level->components);
    level->positions = allocate(count, sizeof *level->positions);
    for (size_t i = 0; i < count; i++) {
        ovl_transform place = random_place(self, level);
        ovl_vec3 slide = beside(ovl_vec(0, 0, 0), place.rotation, 2 * DOOR_HALF_WIDTH);
        level->mechanisms[i] = (mechanism){place.position, i % 2 ? slide : ovl_vec(0, 0, LIFT_RISE),
                                           place.rotation, random_below(self, CYCLE_FRAMES)};
    }
    advance_mechanisms(self, level);
}

void free_arena_level(arena_level *level)
{
    free(level->mechanisms);
    free(level->components);
    free(level->positions);
}

static ovl_status add_scenery(workload *self, arena_level *level, ovl_world *world, ovl_component_def def)
{
    def.transform = random_place(self, level);
    def.user_data = level->next_id++;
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

static ovl_status add_terrain(workload *self, arena_level *level, ovl_world *world)
{
    int32_t across = (level->side + 2 * MARGIN) / CELL + 2;
    float *heights = allocate((size_t)across * (size_t)across, sizeof *heights);
    for (int32_t i = 0; i < across * across; i++)
        heights[i] = (float)terrain_height(level, i % across, i / across);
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
    def.user_data = level->next_id++;
    made = ovl_create_component(world, &def, NULL);
    ovl_release_geometry(terrain);
    return made;
}

static ovl_status add_buildings(workload *self, arena_level *level, ovl_world *world,
                                const building_plan *plan, int32_t count)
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
        made = add_scenery(self, level, world, blocker(hull));
    ovl_release_geometry(hull);
    return made;
}

static ovl_status add_mechanism(arena_level *level, ovl_world *world, int32_t index, ovl_shape shape)
{
    ovl_component_def def = blocker(NULL);
    def.filter.channel = OVL_CHANNEL_WORLD_DYNAMIC;
    def.shape = shape;
    def.transform.position = level->positions[index];
    def.transform.rotation = level->mechanisms[index].facing;
    def.user_data = level->next_id++;
    return ovl_create_component(world, &def, &level->components[index]);
}

// The door slides into one of the two walls that it stands between.
static ovl_status add_site(arena_level *level, ovl_world *world, int32_t site)
{
    TRY(add_mechanism(level, world, 2 * site, ovl_box(200, 200, 20)));
    TRY(add_mechanism(level, world, 2 * site + 1, ovl_box(10, DOOR_HALF_WIDTH, 300)));
    const mechanism *door = door_at(level, site);
    ovl_component_def jamb = blocker(NULL);
    jamb.shape = ovl_box(30, JAMB_HALF_WIDTH, 350);
    jamb.transform.rotation = door->facing;
    for (int way = -1; way <= 1; way += 2) {
        jamb.transform.position = beside(door->home, door->facing, way * (DOOR_HALF_WIDTH + JAMB_HALF_WIDTH));
        jamb.user_data = level->next_id++;
        TRY(ovl_create_component(world, &jamb, NULL));
    }
    return OVL_OK;
}

ovl_status build_arena_level(workload *self, arena_level *level, ovl_world *world)
{
    TRY(add_terrain(self, level, world));
    for (size_t i = 0; i < COUNT_OF(plans); i++)
        TRY(add_buildings(self, level, world, &plans[i],
                          self->count / CHARACTERS_A_BUILDING / (int32_t)COUNT_OF(plans)));
    for (int32_t site = 0; site < level->site_count; site++)
        TRY(add_site(level, world, site));
    ovl_component_def trigger = ovl_default_component_def();
    TRY(ovl_apply_profile(&trigger.filter, OVL_PROFILE_TRIGGER));
    trigger.filter.responses[trigger.filter.channel] = OVL_IGNORE;
    trigger.shape = ovl_box(300, 150, 300);
    for (int32_t i = 0; i < self->count / CHARACTERS_A_TRIGGER; i++)
        TRY(add_scenery(self, level, world, trigger));
    return OVL_OK;
}

ovl_status submit_mechanisms(const workload *self, const arena_level *level, ovl_world *world)
{
    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.count = 2 * (size_t)level->site_count;
    moves.components = level->components;
    moves.positions = level->positions;
    return submit_moves(self, world, &moves);
}
