#include "bench/workloads/cliffs.h"

#include "bench/workloads/extremes.h"
#include "bench/workloads/one_by_one.h"
#include "bench/workloads/props.h"
#include "support/text.h"

#include <math.h>

// ---- Things that ignore each other ----

// The pawns are so tall that the twin, whose pack is spread out in height, has the same events.
static void plan_pack(workload *self, int32_t side, double half, double speed)
{
    double height = 4 * half * self->count, spread = height * (20 * half / side) * (20 * half / side);
    add_group(self, 100, 5000, WALK, pawn(ovl_box(40, 40, 100 * height)));
    component_group *pack = add_group(self, self->count, side, speed, sensor(ovl_box(half, half, half), 0));
    for (int32_t i = 0; i < self->count; i++)
        pack->walkers.positions[i].z = random_below(self, 1 << 20) * (self->plain ? spread / (1 << 20) : 0);
}

static void plan_bullets(workload *self)
{
    plan_pack(self, 1500, 10, 20);
}

static void plan_debris(workload *self)
{
    plan_pack(self, 1000, 20, 1);
}

static void plan_pool(workload *self)
{
    add_crowd(self, BYSTANDERS, box_pawn());
    component_group *pool = add_group(self, self->count, 0, 0, sensor(ovl_sphere(10), 0));
    for (int32_t i = 0, gap = self->plain ? 100 : 0; i < self->count; i++) {
        int32_t row = i / 256;
        pool->walkers.positions[i] = ovl_vec(i % 256 * gap, row * gap, -1e4);
    }
}

static ovl_status play_pool(workload *self, ovl_world *world)
{
    const int64_t fired = 100;
    const walkers *pool = &group_at(self, 1)->walkers;
    TRY(play_usual(self, world));
    for (int64_t i = self->frame * fired; self->frame > 0 && i < (self->frame + 1) * fired; i++) {
        int64_t back = i % pool->count, out = (i + fired) % pool->count;
        TRY(submit_move(self, world, pool->components[back], pool->positions[back]));
        TRY(submit_move(self, world, pool->components[out], random_point(self, crowd_side(BYSTANDERS), 100)));
    }
    return OVL_OK;
}

static void plan_muzzle(workload *self)
{
    add_group(self, BYSTANDERS, map_side(self), 0, box_pawn());
    add_group(self, self->count, map_side(self), 0, sensor(ovl_sphere(10), 0))->sent = self->count;
}

// A wave is made in each odd frame, and destroyed in the next.
static ovl_status play_muzzle(workload *self, ovl_world *world)
{
    component_group *wave = group_at(self, 1);
    if (self->frame == 0)
        return play_group(self, world, group_at(self, 0), 0);
    for (int32_t i = 0; i < self->count; i++) {
        ovl_vec3 start = self->plain ? wave->walkers.positions[i] : ovl_vec(-500, 0, 0);
        TRY(self->frame % 2 ? create_member(wave, world, i, start)
                            : ovl_destroy_component(world, wave->walkers.components[i]));
    }
    return self->frame % 2 ? play_group(self, world, wave, self->frame) : OVL_OK;
}

// ---- A large level ----

static void plan_level(workload *self)
{
    int32_t side = 2 * map_side(self);
    component_group *walls = add_walls(self, self->count, side, ovl_box(120, 120, 150));
    if (self->plain)
        walls->walkers.count = 0;
    add_group(self, BYSTANDERS, side, WALK, box_pawn());
}

static void plan_filtered_query(workload *self)
{
    plan_level(self);
    self->stepless = true;
}

static ovl_status play_filtered_query(workload *self, ovl_world *world)
{
    if (self->frame == 0)
        return play_usual(self, world);
    ovl_query_filter filter = ovl_default_query_filter();
    filter.channels = 1U << OVL_CHANNEL_PAWN;
    const ovl_shape range = ovl_sphere(5000);
    ovl_transform at = ovl_identity();
    ovl_component found[BYSTANDERS];
    size_t count;
    for (int32_t i = 0; i < a_few(self); i++) {
        at.position = group_at(self, 1)->walkers.positions[i % BYSTANDERS];
        TRY(ovl_overlap_shape(world, &range, &at, &filter, found, BYSTANDERS, &count));
    }
    return OVL_OK;
}

static void plan_rollback_level(workload *self)
{
    plan_level(self);
    cliff_state_of(self)->frames_rolled_back = MOST_FRAMES_ROLLED_BACK;
}

static ovl_status play_rollback(workload *self, ovl_world *world)
{
    return roll_back(self, world, play_groups);
}

// The second and third groups are never made. They are where the sweeps start and end.
static void plan_long_sweep(workload *self)
{
    int32_t side = 3 * crowd_side(self->count) / 2;
    add_walls(self, self->count, side, ovl_box(120, 120, 150));
    add_group(self, 500, side, 0, box_pawn());
    add_group(self, 500, side, 0, box_pawn());
    self->stepless = true;
}

static ovl_status play_long_sweep(workload *self, ovl_world *world)
{
    const cliff_state *state = self->state;
    const walkers *starts = &group_at(self, 1)->walkers;
    ovl_vec3 *goals = group_at(self, 2)->walkers.positions;
    if (self->frame == 0) {
        ovl_component_def ball = pawn(ovl_sphere(20));
        TRY(ovl_apply_profile(&ball.filter, OVL_PROFILE_PAWN));
        TRY(play_group(self, world, group_at(self, 0), 0));
        TRY(create_lone(self, world, ball));
    }
    ovl_move_def move = ovl_default_move_def();
    move.sweep = true;
    for (int32_t i = 0; i < starts->count; i++) {
        ovl_vec3 start = starts->positions[i], *goal = &goals[i];
        ovl_hit hit;
        move.transform.position = *goal;
        TRY(ovl_move_to(world, state->lone, start));
        TRY(ovl_move(world, state->lone, &move, &hit));
        if (self->plain && self->frame == 0 && hit.component.generation != 0) {
            double x = goal->x - start.x, y = goal->y - start.y, metre = 100 / sqrt(x * x + y * y);
            *goal = ovl_vec(hit.contact.location.x + x * metre, hit.contact.location.y + y * metre, start.z);
        }
    }
    return OVL_OK;
}

// The first group is destroyed as soon as it is made.
static void plan_aftermath(workload *self)
{
    component_group *fallen = add_group(self, self->count, map_side(self), 0, box_pawn());
    if (self->plain)
        fallen->walkers.count = 0;
    add_group(self, BYSTANDERS, map_side(self), WALK, box_pawn());
}

static ovl_status play_aftermath(workload *self, ovl_world *world)
{
    const walkers *fallen = &group_at(self, 0)->walkers;
    TRY(play_rollback(self, world));
    for (int32_t i = 0; self->frame == 0 && i < fallen->count; i++)
        TRY(ovl_destroy_component(world, fallen->components[i]));
    return OVL_OK;
}

// ---- Shapes and rotation ----

static void plan_capsules(workload *self)
{
    add_crowd(self, self->count, self->plain ? box_pawn() : pawn(ovl_capsule(45, 90)));
}

static void plan_yaw(workload *self)
{
    ovl_component_def def = self->cliff->setting == OVL_SHAPE_BOX ? box_pawn() : pawn(ovl_capsule(45, 90));
    add_crowd(self, self->count, def)->turns = !self->plain;
}

static void plan_sensors(workload *self, double speed, ovl_component_def def)
{
    add_crowd(self, self->count, box_pawn());
    add_group(self, a_few(self), crowd_side(self->count), speed, def);
}

static void plan_beams(workload *self)
{
    plan_sensors(self, self->cliff->setting, sensor(ovl_box(5000, 5, 50), self->plain ? 0 : 45));
}

static void plan_zones(workload *self)
{
    plan_sensors(self, 0, sensor(ovl_box(1000, 1000, 200), self->plain ? 0 : 10));
}

static void plan_interest(workload *self)
{
    const double half = 2659; // of a square with the circle's area
    plan_sensors(self, WALK, sensor(self->plain ? ovl_box(half, half, half) : ovl_sphere(3000), 0));
}

// ---- Parents and distance ----

static void plan_hierarchy(workload *self)
{
    int32_t side = map_side(self);
    ovl_component_def part = self->plain ? sensor(ovl_box(40, 40, 40), 0) : ovl_default_component_def();
    part.shape = ovl_box(40, 40, 40);
    add_group(self, BYSTANDERS, side, 0, box_pawn());
    component_group *parts = add_group(self, self->count, side, 0, part);
    parts->drift = WALK;
    parts->sent = self->plain ? self->count : 0;
}

static ovl_status play_hierarchy(workload *self, ovl_world *world)
{
    component_group *parts = group_at(self, 1);
    if (!self->plain && self->frame > 0)
        return submit_move(self, world, cliff_state_of(self)->lone, parts->walkers.corner);
    if (!self->plain) {
        ovl_actor_def ship = ovl_default_actor_def();
        ship.self_overlap = false;
        ship.user_data = (uint64_t)cliff_state_of(self)->next_id;
        TRY(ovl_create_actor(world, &ship, &parts->def.actor));
        ovl_component_def root = ovl_default_component_def();
        root.actor = parts->def.actor;
        TRY(create_lone(self, world, root));
    }
    return play_usual(self, world);
}

static void plan_crowd(workload *self)
{
    add_crowd(self, self->count, box_pawn());
}

static ovl_status play_scene_root(workload *self, ovl_world *world)
{
    if (self->frame == 0 && !self->plain) {
        TRY(create_lone(self, world, ovl_default_component_def()));
        group_at(self, 0)->def.parent = cliff_state_of(self)->lone;
    }
    return play_usual(self, world);
}

static void plan_far(workload *self)
{
    int32_t half = self->count / 2;
    double offset = self->plain ? 2 * crowd_side(self->count - half) : self->cliff->setting;
    add_crowd(self, self->count - half, box_pawn());
    shift_group(add_crowd(self, half, box_pawn()), offset, offset);
}

// ---- Ways to drive a world ----

static void plan_swept_crowd(workload *self)
{
    add_crowd(self, self->count, box_pawn())->sweeps = !self->plain;
}

static void plan_resubmit(workload *self)
{
    component_group *crowd = add_crowd(self, self->count, box_pawn());
    crowd->moving = a_few(self);
    crowd->sent = self->plain ? crowd->moving : self->count;
}

static void plan_immediate(workload *self)
{
    plan_crowd(self);
    self->immediate = self->immediate || !self->plain;
    self->stepless = !self->plain;
}

static ovl_status play_immediate(workload *self, ovl_world *world)
{
    component_group *crowd = group_at(self, 0);
    for (int64_t i = 0; self->frame > 0 && i < a_few(self); i++) {
        int32_t index = (int32_t)((self->frame * a_few(self) + i) % self->count);
        ovl_vec3 *place = &crowd->walkers.positions[index];
        *place = sent_positions(self, crowd, self->frame)[index] = random_point(self, crowd->walkers.side, 1);
        TRY(ovl_destroy_component(world, crowd->walkers.components[index]));
        TRY(create_member(crowd, world, index, *place));
    }
    return play_usual(self, world);
}

static void plan_two_steps(workload *self)
{
    plan_crowd(self);
    add_group(self, 10, crowd_side(self->count), WALK, box_pawn());
}

static ovl_status play_two_steps(workload *self, ovl_world *world)
{
    TRY(play_group(self, world, group_at(self, 0), self->frame));
    if (!self->plain) {
        TRY(step_world(self, world));
        TRY(ovl_set_frame(world, self->frame));
    }
    return play_group(self, world, group_at(self, 1), self->frame);
}

static void plan_worlds(workload *self)
{
    const int32_t each = 50;
    for (int32_t room = 0, left = self->count; left > 0; room++, left -= each) {
        int32_t row = room / 64;
        shift_group(add_crowd(self, left < each ? left : each, box_pawn()), room % 64 * 2048.0, row * 2048.0);
    }
}

// The last room is in the world that the workload is given.
static ovl_status play_worlds(workload *self, ovl_world *world)
{
    cliff_state *state = self->state;
    size_t last = state->groups.count - 1;
    if (self->plain)
        return play_usual(self, world);
    array_resize(&state->worlds, last);
    for (size_t i = 0; i < last; i++) {
        if (self->frame == 0) {
            ovl_world_def def = ovl_default_world_def();
            def.simd = ovl_get_stats(world).simd;
            TRY(ovl_create_world(&def, &state->worlds.items[i]));
        }
        TRY(play_group(self, state->worlds.items[i], group_at(self, i), self->frame));
        TRY(step_world(self, state->worlds.items[i]));
    }
    return play_group(self, world, group_at(self, last), self->frame);
}

// clang-format off
static const cliff cliffs[] = {
    {"pool_recycled", 10000, plan_pool, play_pool, 0, "pooled bullets parked at one point; twin: on a grid"},
    {"muzzle", 10000, plan_muzzle, play_muzzle, 0, "waves of bullets made at one point; twin: made in place"},
    {"debris", 10000, plan_debris, NULL, 0, "a slow, dense pack that ignores itself; twin: spread out"},
    {"bullets", 50000, plan_bullets, NULL, 0, "a fast pack that ignores itself; twin: spread out"},
    {"filtered_query", 200000, plan_filtered_query, play_filtered_query, 0,
     "queries for pawns among walls; twin: no walls"},
    {"long_sweep", 200000, plan_long_sweep, play_long_sweep, 0,
     "sweeps across a level; twin: they end at the first wall"},
    {"rollback_level", 200000, plan_rollback_level, play_rollback, 0,
     "eight frames played again among walls; twin: no walls"},
    {"aftermath_save", 200000, plan_aftermath, play_aftermath, 0,
     "saves of a world that was once large; twin: never large"},
    {"one_by_one", 100000, plan_one_by_one, play_one_by_one, 0, "made and read by single calls; twin: by whole arrays"},
    {"capsules", 100000, plan_capsules, NULL, 0, "a crowd of capsules; twin: boxes"},
    {"yaw_boxes", 100000, plan_yaw, NULL, OVL_SHAPE_BOX, "boxes that face their way; twin: not turned"},
    {"yaw_capsules", 100000, plan_yaw, NULL, OVL_SHAPE_CAPSULE, "capsules that do; twin: not turned"},
    {"fences", 100000, plan_beams, NULL, 0, "a crowd among long, thin, turned sensors; twin: not turned"},
    {"beams", 100000, plan_beams, NULL, WALK, "those sensors move; twin: not turned"},
    {"zones", 100000, plan_zones, NULL, 0, "a crowd in wide, turned sensors; twin: not turned"},
    {"interest", 100000, plan_interest, NULL, 0, "a crowd in wide, moving spheres; twin: boxes"},
    {"hierarchy", 50000, plan_hierarchy, play_hierarchy, 0, "one moving parent of all; twin: loose parts"},
    {"scene_root", 100000, plan_crowd, play_scene_root, 0, "a crowd with one resting parent; twin: none"},
    {"far_1e9", 100000, plan_far, NULL, 1e9, "two crowds 1e9 apart; twin: side by side"},
    {"far_1e10", 20000, plan_far, NULL, 1e10, "two crowds 1e10 apart; twin: side by side"},
    {"swept_crowd", 100000, plan_swept_crowd, NULL, 0, "every queued move is swept; twin: none is"},
    {"resubmit", 100000, plan_resubmit, NULL, 0, "all are sent, though few moved; twin: only those"},
    {"immediate", 100000, plan_immediate, play_immediate, 0, "immediate moves and no step; twin: queued"},
    {"two_steps", 100000, plan_two_steps, play_two_steps, 0, "a second step for ten movers; twin: one step"},
    {"worlds", 100000, plan_worlds, play_worlds, 0, "a world for every fifty pawns; twin: one world"},
    {"arenas", 20000, plan_arenas, NULL, 0, "64 crowds 1e9 apart; twin: side by side"},
    {"filters", 10000, plan_filters, NULL, 0, "a pool that ignores itself, after many filters; twin: four"},
    {"ignores", 20000, plan_ignores, play_ignores, 0, "a trigger ignores the actors in it; twin: it does not"},
    {"zone_rollback", 200000, plan_zone_rollback, play_zone_rollback, 0,
     "rollback in a trigger over a whole level; twin: no trigger"},
    {"barrels", 320, plan_barrels, play_barrels, 0, "one hull is put down on another; twin: a tenth of the corners"},
    {"spikes", 200000, plan_spikes, play_spikes, 0, "a few walls go elsewhere in each frame; twin: the same few"},
    {"memory_after_a_burst", 200000, plan_burst, play_burst, 0, "a world that was once large; twin: never large"},
};
// clang-format on

const cliff *cliff_at(size_t index)
{
    return index < COUNT_OF(cliffs) ? &cliffs[index] : NULL;
}

static void create(workload *self)
{
    self->state = allocate(1, sizeof(cliff_state));
    self->cliff->plan(self);
}

static ovl_status submit(workload *self, ovl_world *world)
{
    return self->cliff->play ? self->cliff->play(self, world) : play_usual(self, world);
}

const workload_kind cliff_workload = {create, advance_groups, submit, NULL, free_cliff_state};
