// Animated characters of eight components each, among rotated triggers that make up a tenth of the count.
// A character is a capsule, a sphere of reach, a weapon and a mesh, whose four bones each carry a
// kinematic body. In every frame the capsule moves and turns, and the mesh is posed and flipped.
#include "bench/workloads/walkers.h"

enum {
    BONES = 4,
    COMPONENTS_EACH = 4 + BONES,
    STRIDE_FRAMES = 32,
    SPACING = 150,
    SPEED = 6,
    WEAPON_CHANNEL = OVL_CHANNEL_FIRST_FREE,
    LIMB_CHANNEL,
    REACH_CHANNEL
};

typedef struct characters {
    walkers walkers;
    ovl_component *meshes;
    ovl_transform stride[STRIDE_FRAMES][BONES];
} characters;

// Two arms and two legs, each swinging against its neighbours.
static ovl_transform limb_pose(int frame, int bone)
{
    int swing = abs(frame - STRIDE_FRAMES / 2) - STRIDE_FRAMES / 4;
    if (bone == 1 || bone == 2)
        swing = -swing;
    ovl_transform pose = ovl_identity();
    pose.position = ovl_vec(3 * swing, bone % 2 ? 25 : -25, bone < 2 ? 30 : -50);
    pose.rotation = ovl_quat_from_angles(5 * swing, 0, 0);
    return pose;
}

static void create(workload *self)
{
    characters *state = allocate(1, sizeof *state);
    int32_t count = (self->count - self->count / 10) / COMPONENTS_EACH;
    create_walkers(self, &state->walkers, count, side_for(self->count, 2, SPACING));
    state->meshes = allocate((size_t)count, sizeof *state->meshes);
    for (int frame = 0; frame < STRIDE_FRAMES; frame++)
        for (int bone = 0; bone < BONES; bone++)
            state->stride[frame][bone] = limb_pose(frame, bone);
    self->state = state;
}

static void destroy(void *state)
{
    characters *owned = state;
    free_walkers(&owned->walkers);
    free(owned->meshes);
    free(owned);
}

static void advance(workload *self)
{
    advance_walkers(self, &((characters *)self->state)->walkers, SPEED);
}

// A part that overlaps the channels whose bits are in `meets`, and ignores the rest.
static ovl_component_def part(ovl_actor actor, int32_t id, ovl_shape shape, uint8_t channel, uint32_t meets)
{
    ovl_component_def def = ovl_default_component_def();
    def.actor = actor;
    def.user_data = (uint64_t)id;
    def.shape = shape;
    def.filter.channel = channel;
    for (int other = 0; other < OVL_CHANNEL_COUNT; other++)
        def.filter.responses[other] = meets >> other & 1 ? OVL_OVERLAP : OVL_IGNORE;
    return def;
}

static const ovl_transform *pose_of(const workload *self, int32_t index)
{
    const characters *state = self->state;
    return state->stride[(self->frame + index) % STRIDE_FRAMES];
}

static ovl_status make_character(workload *self, ovl_world *world, int32_t index)
{
    const uint32_t triggers = 1U << OVL_CHANNEL_WORLD_STATIC;
    characters *state = self->state;
    int32_t id = index * COMPONENTS_EACH;
    ovl_actor actor;
    TRY(spawn_walker(&state->walkers, world, index, id++, &actor));

    ovl_component_def reach = part(actor, id++, ovl_sphere(150), REACH_CHANNEL, 1U << OVL_CHANNEL_PAWN);
    TRY(ovl_create_component(world, &reach, NULL));

    ovl_component_def weapon = part(actor, id++, ovl_box(50, 4, 4), WEAPON_CHANNEL, 1U << LIMB_CHANNEL);
    weapon.transform.position = ovl_vec(70, 25, 20);
    TRY(ovl_create_component(world, &weapon, NULL));

    ovl_component_def mesh = part(actor, id++, (ovl_shape){0}, OVL_CHANNEL_PAWN, 0);
    mesh.bone_count = BONES;
    mesh.bones = pose_of(self, index);
    TRY(ovl_create_component(world, &mesh, &state->meshes[index]));

    for (int32_t bone = 0; bone < BONES; bone++) {
        ovl_component_def limb =
            part(actor, id++, ovl_capsule(10, 40), LIMB_CHANNEL, triggers | 1U << WEAPON_CHANNEL);
        limb.parent = state->meshes[index];
        limb.socket = bone;
        limb.kinematic = true;
        TRY(ovl_create_component(world, &limb, NULL));
    }
    return OVL_OK;
}

static ovl_status build(workload *self, ovl_world *world)
{
    const walkers *group = &((characters *)self->state)->walkers;
    for (int32_t i = 0; i < group->count; i++)
        TRY(make_character(self, world, i));
    for (int32_t id = group->count * COMPONENTS_EACH; id < self->count; id++) {
        ovl_component_def trigger = random_scenery(self, OVL_PROFILE_TRIGGER, group->side, 100, 200);
        trigger.user_data = (uint64_t)id;
        TRY(spawn(world, trigger, NULL, NULL));
    }
    return OVL_OK;
}

static ovl_status submit(workload *self, ovl_world *world)
{
    if (self->frame == 0)
        return build(self, world);
    characters *state = self->state;
    TRY(submit_walkers(self, &state->walkers, world));
    for (int32_t i = 0; i < state->walkers.count; i++) {
        TRY(ovl_pose_bones(world, state->meshes[i], 0, BONES, pose_of(self, i), OVL_POSITION | OVL_ROTATION));
        TRY(ovl_flip_bones(world, state->meshes[i], false));
    }
    return OVL_OK;
}

const workload_kind characters_workload = {create, advance, submit, NULL, destroy};
