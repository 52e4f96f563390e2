// The cliffs all at once. In each of two distant arenas, turning capsules that carry weapons are swept
// among turned walls and triggers, under swept shots that ignore each other. Every tick casts rays that
// see only pawns, then rolls back and plays two frames again.
#include "bench/workloads/server_tick.h"

#include "bench/workloads/groups.h"

enum {
    WALLS,
    TRIGGERS,
    PAWNS,
    SHOTS,
    GROUPS_IN_ARENA
};

enum {
    ARENAS = 2,
    SPACING = 250,
    FLIGHT_FRAMES = 8,
    PAWNS_A_RAY = 20,
    RAY_LENGTH = 5000,
    SHOT_CHANNEL = OVL_CHANNEL_FIRST_FREE,
    TRIGGER_CHANNEL
};

// It has the given responses to pawns and walls, and ignores the rest.
static ovl_component_def body(ovl_shape shape, uint8_t channel, ovl_response pawns, ovl_response walls)
{
    ovl_component_def def = ovl_default_component_def();
    def.shape = shape;
    def.filter.channel = channel;
    memset(def.filter.responses, OVL_IGNORE, sizeof def.filter.responses);
    def.filter.responses[OVL_CHANNEL_PAWN] = (uint8_t)pawns;
    def.filter.responses[OVL_CHANNEL_WORLD_STATIC] = (uint8_t)walls;
    return def;
}

// Of ten components, four are walls, two are pawns, two their weapons, one a trigger and one a shot.
static void plan_arena(workload *self, double offset)
{
    int32_t tenth = (self->count / ARENAS + 9) / 10, side = side_for(10 * tenth, 2, SPACING);
    ovl_component_def wall = ovl_default_component_def(), pawn = wall;
    ovl_apply_profile(&wall.filter, OVL_PROFILE_BLOCK_ALL);
    ovl_apply_profile(&pawn.filter, OVL_PROFILE_PAWN);
    wall.shape = ovl_box(400, 20, 150);
    pawn.shape = ovl_capsule(40, 90);

    component_group *groups[GROUPS_IN_ARENA];
    groups[WALLS] = add_group(self, 4 * tenth, side, 0, wall);
    groups[TRIGGERS] = add_group(self, tenth, side, 0,
                                 body(ovl_box(600, 300, 200), TRIGGER_CHANNEL, OVL_OVERLAP, OVL_IGNORE));
    groups[PAWNS] = add_group(self, 2 * tenth, side, 5, pawn);
    groups[SHOTS] =
        add_group(self, tenth, side, 100, body(ovl_sphere(5), SHOT_CHANNEL, OVL_OVERLAP, OVL_BLOCK));
    for (int i = 0; i < GROUPS_IN_ARENA; i++) {
        groups[i]->turns = i != SHOTS;
        groups[i]->assorted = i < PAWNS;
        groups[i]->sweeps = true;
        shift_group(groups[i], offset, offset);
    }
}

void plan_server_tick(workload *self)
{
    for (int arena = 0; arena < ARENAS; arena++)
        plan_arena(self, arena * 1e9);
    cliff_state_of(self)->frames_rolled_back = self->plain ? 0 : 2;
}

static ovl_status arm(workload *self, ovl_world *world, const walkers *pawns)
{
    ovl_component_def weapon = body(ovl_box(50, 4, 4), SHOT_CHANNEL, OVL_OVERLAP, OVL_IGNORE);
    weapon.transform.position = ovl_vec(100, 25, 20);
    for (int32_t i = 0; i < pawns->count; i++) {
        ovl_component_info bearer;
        TRY(ovl_get_component(world, pawns->components[i], &bearer));
        weapon.actor = bearer.actor;
        TRY(create_lone(self, world, weapon));
    }
    return OVL_OK;
}

// A shot that a wall has stopped is put back on its course after a few frames.
static ovl_status fire_again(workload *self, ovl_world *world, const component_group *shots, int64_t frame)
{
    const ovl_vec3 *goals = sent_positions(self, shots, frame);
    for (int64_t i = frame % FLIGHT_FRAMES; i < shots->sent; i += FLIGHT_FRAMES)
        TRY(submit_move(self, world, shots->walkers.components[i], goals[i]));
    return OVL_OK;
}

static ovl_status play_frame(workload *self, ovl_world *world, int64_t frame)
{
    TRY(play_groups(self, world, frame));
    for (size_t first = 0; first < ARENAS * GROUPS_IN_ARENA; first += GROUPS_IN_ARENA)
        TRY(frame == 0 ? arm(self, world, &group_at(self, first + PAWNS)->walkers)
                       : fire_again(self, world, group_at(self, first + SHOTS), frame));
    return OVL_OK;
}

static ovl_status aim(workload *self, ovl_world *world, const walkers *pawns)
{
    ovl_query_filter filter = ovl_default_query_filter();
    filter.channels = 1U << OVL_CHANNEL_PAWN;
    for (int64_t i = self->frame % PAWNS_A_RAY; i < pawns->count; i += PAWNS_A_RAY) {
        ovl_vec3 start = ahead(pawns->positions[i], pawns->rotations[i], 50);
        ovl_vec3 goal = ahead(start, pawns->rotations[i], RAY_LENGTH);
        ovl_hit hit = {0};
        size_t count;
        TRY(ovl_cast_ray(world, start, goal, &filter, &hit, 1, &count));
        query_answer target = {hit.user_data, hit.contact, 0};
        report_ray(self, "aim", start, goal, count ? &target : NULL);
    }
    return OVL_OK;
}

ovl_status play_server_tick(workload *self, ovl_world *world)
{
    for (size_t first = 0; self->frame > 0 && first < ARENAS * GROUPS_IN_ARENA; first += GROUPS_IN_ARENA)
        TRY(aim(self, world, &group_at(self, first + PAWNS)->walkers));
    return roll_back(self, world, play_frame);
}
