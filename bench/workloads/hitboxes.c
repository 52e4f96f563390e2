// A shooter's server: players with a capsule and twelve hitboxes on bones, and a hundred still walls for
// each. In every frame all of them move, turn and are posed, and one in four shoots. In `past_hitboxes` the
// world remembers sixteen steps, and each shot is judged at its shooter's own time.
#include "bench/workloads/walkers.h"

enum {
    BONES = 12,
    WALLS_EACH = 100,
    STRIDE_FRAMES = 32,
    SPACING = 1500, // of players
    SPEED = 6,
    PLAYERS_A_SHOT = 4,
    RANGE = 5000,
    HISTORY = 16,
    HITBOX_CHANNEL = OVL_CHANNEL_FIRST_FREE
};

typedef struct match {
    walkers players;
    uint32_t history;
    ovl_transform stride[STRIDE_FRAMES][BONES];
} match;

// Three bones at each of four heights. The outer ones swing against each other.
static ovl_transform bone_pose(int frame, int bone)
{
    int side = bone % 3 - 1, level = bone / 3,
        swing = side * (abs(frame - STRIDE_FRAMES / 2) - STRIDE_FRAMES / 4);
    ovl_transform pose = ovl_identity();
    pose.position = ovl_vec(3 * swing, 24 * side, 45 * level - 68);
    pose.rotation = ovl_quat_from_angles(5 * swing, 0, 0);
    return pose;
}

static void create(workload *self)
{
    match *state = self->state = allocate(1, sizeof *state);
    int32_t count = self->count / (1 + BONES + WALLS_EACH);
    create_walkers(self, &state->players, count, side_for(count, 2, SPACING));
    for (int frame = 0; frame < STRIDE_FRAMES; frame++)
        for (int bone = 0; bone < BONES; bone++)
            state->stride[frame][bone] = bone_pose(frame, bone);
}

static void create_remembering(workload *self)
{
    create(self);
    ((match *)self->state)->history = HISTORY;
}

static void destroy(void *state)
{
    free_walkers(&((match *)state)->players);
    free(state);
}

static void advance(workload *self)
{
    advance_walkers(self, &((match *)self->state)->players, SPEED);
}

static ovl_status make_player(match *state, ovl_world *world, int32_t index)
{
    ovl_component_def capsule = walker_def(&state->players, index, index * (1 + BONES));
    capsule.bone_count = BONES;
    capsule.bones = state->stride[0];
    ovl_component_def hitbox = ovl_default_component_def();
    TRY(spawn(world, capsule, &state->players.components[index], &hitbox.actor));
    hitbox.kinematic = true;
    hitbox.filter.channel = HITBOX_CHANNEL;
    hitbox.filter.events = false;
    for (hitbox.socket = 0; hitbox.socket < BONES; hitbox.socket++) {
        hitbox.shape = hitbox.socket % 3 == 1 ? ovl_box(12, 14, 22) : ovl_capsule(8, 24);
        hitbox.user_data = ++capsule.user_data;
        TRY(ovl_create_component(world, &hitbox, NULL));
    }
    return OVL_OK;
}

static ovl_status build(workload *self, ovl_world *world)
{
    match *state = self->state;
    TRY(ovl_set_history(world, state->history));
    for (int32_t i = 0; i < state->players.count; i++)
        TRY(make_player(state, world, i));
    for (int32_t id = state->players.count * (1 + BONES); id < self->count; id++) {
        ovl_component_def wall = random_scenery(self, OVL_PROFILE_BLOCK_ALL, state->players.side, 10, 100);
        wall.transform.position.z = 300 * (id % 8) + 100; // on storeys, so that the ground is not crammed
        wall.user_data = (uint64_t)id;
        TRY(spawn(world, wall, NULL, NULL));
    }
    return OVL_OK;
}

// Every other shot comes back at the player from ahead, so that many find a hitbox.
static ovl_status shoot(workload *self, ovl_world *world)
{
    const walkers *players = &((match *)self->state)->players;
    int64_t remembered = ovl_remembered_frames(world);
    ovl_instant seen = {0, 0.5};
    ovl_query_filter filter = ovl_default_query_filter();
    filter.channels = 1U << OVL_CHANNEL_WORLD_STATIC | 1U << HITBOX_CHANNEL;
    filter.at = remembered > 1 ? &seen : NULL;
    ovl_cast_def shot = ovl_default_cast_def();
    shot.filter = &filter;
    for (int64_t i = self->frame % PLAYERS_A_SHOT; i < players->count; i += PLAYERS_A_SHOT) {
        bool is_aimed = i / PLAYERS_A_SHOT % 2;
        ovl_vec3 start = ahead(players->positions[i], players->rotations[i], is_aimed ? 300 : 60);
        shot.start.transform.position = start;
        shot.goal = ahead(start, players->rotations[i], is_aimed ? -RANGE : RANGE);
        seen.frame = ovl_frame(world) - 2 - (filter.at ? i % (remembered - 1) : 0);
        ovl_cast_hit hit;
        TRY(ovl_cast_nearest(world, &shot, &hit));
        query_answer target = {hit.user_data, hit.contact, 0};
        report_ray(self, "shot", start, shot.goal, hit.component.generation ? &target : NULL);
    }
    return OVL_OK;
}

static ovl_status animate(workload *self, ovl_world *world)
{
    const match *state = self->state;
    TRY(submit_walkers(self, &state->players, world));
    for (int32_t i = 0; i < state->players.count; i++) {
        const ovl_transform *pose = state->stride[(self->frame + i) % STRIDE_FRAMES];
        TRY(ovl_pose_bones(world, state->players.components[i], 0, BONES, pose, OVL_POSITION | OVL_ROTATION));
        TRY(ovl_flip_bones(world, state->players.components[i], false));
    }
    return OVL_OK;
}

static ovl_status submit(workload *self, ovl_world *world)
{
    if (self->frame == 0)
        return build(self, world);
    TRY(shoot(self, world));
    return animate(self, world);
}

const workload_kind hitboxes_workload = {create, advance, submit, NULL, destroy};
const workload_kind past_hitboxes_workload = {create_remembering, advance, submit, NULL, destroy};
