// Animated characters of eight components each, among rotated triggers that make up a tenth of the count.
// A character is a capsule, a sphere of reach, a weapon and a mesh, whose four bones each carry a
// kinematic body. In every frame the capsule moves and turns, and the mesh is posed, with a queued flip.
// In `limbs` the same shapes make the same moves, but each is an actor of its own with no parent.
#include "bench/builds/loader.h"
#include "bench/workloads/walkers.h"

enum {
    BONES = 4,
    COMPONENTS_EACH = 4 + BONES,
    SHAPES_EACH = COMPONENTS_EACH - 1, // the mesh has none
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
    ovl_transform (*poses)[BONES]; // the stride over and over, so that each frame's poses are a stretch of it

    walkers loose; // for `limbs`: a member for each shape

    // For engine modules.
    flat_box *boxes;
    ovl_engine_shape *shapes;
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
    state->poses = allocate((size_t)count + STRIDE_FRAMES, sizeof *state->poses);
    for (int32_t i = 0; i < count + STRIDE_FRAMES; i++)
        memcpy(state->poses[i], state->stride[i % STRIDE_FRAMES], sizeof *state->poses);
    self->state = state;
}

static void destroy(void *state)
{
    characters *owned = state;
    free_walkers(&owned->walkers);
    free_walkers(&owned->loose);
    free(owned->meshes);
    free(owned->poses);
    free(owned->boxes);
    free(owned->shapes);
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

static ovl_component_def reach_part(ovl_actor actor, int32_t id)
{
    return part(actor, id, ovl_sphere(150), REACH_CHANNEL, 1U << OVL_CHANNEL_PAWN);
}

static ovl_component_def weapon_part(ovl_actor actor, int32_t id)
{
    ovl_component_def weapon = part(actor, id, ovl_box(50, 4, 4), WEAPON_CHANNEL, 1U << LIMB_CHANNEL);
    weapon.transform.position = ovl_vec(70, 25, 20);
    return weapon;
}

static ovl_component_def limb_part(ovl_actor actor, int32_t id)
{
    return part(actor, id, ovl_capsule(10, 40), LIMB_CHANNEL,
                1U << OVL_CHANNEL_WORLD_STATIC | 1U << WEAPON_CHANNEL);
}

static ovl_component_def random_trigger(workload *self, int32_t id)
{
    const characters *state = self->state;
    ovl_component_def trigger = random_scenery(self, OVL_PROFILE_TRIGGER, state->walkers.side, 100, 200);
    trigger.user_data = (uint64_t)id;
    return trigger;
}

static const ovl_transform *pose_of(const workload *self, int32_t index)
{
    const characters *state = self->state;
    return state->stride[(self->frame + index) % STRIDE_FRAMES];
}

static ovl_status make_character(workload *self, ovl_world *world, int32_t index)
{
    characters *state = self->state;
    int32_t id = index * COMPONENTS_EACH;
    ovl_actor actor;
    TRY(spawn_walker(&state->walkers, world, index, id++, &actor));

    ovl_component_def reach = reach_part(actor, id++);
    TRY(ovl_create_component(world, &reach, NULL));

    ovl_component_def weapon = weapon_part(actor, id++);
    TRY(ovl_create_component(world, &weapon, NULL));

    ovl_component_def mesh = part(actor, id++, (ovl_shape){0}, OVL_CHANNEL_PAWN, 0);
    mesh.bone_count = BONES;
    mesh.bones = pose_of(self, index);
    TRY(ovl_create_component(world, &mesh, &state->meshes[index]));

    for (int32_t bone = 0; bone < BONES; bone++) {
        ovl_component_def limb = limb_part(actor, id++);
        limb.parent = state->meshes[index];
        limb.socket = bone;
        limb.kinematic = true;
        TRY(ovl_create_component(world, &limb, NULL));
    }
    return OVL_OK;
}

static ovl_status build(workload *self, ovl_world *world,
                        ovl_status (*make)(workload *, ovl_world *, int32_t))
{
    const walkers *group = &((characters *)self->state)->walkers;
    for (int32_t i = 0; i < group->count; i++)
        TRY(make(self, world, i));
    for (int32_t id = group->count * COMPONENTS_EACH; id < self->count; id++)
        TRY(spawn(world, random_trigger(self, id), NULL, NULL));
    return OVL_OK;
}

static ovl_status queue_poses(const workload *self, ovl_world *world)
{
    const characters *state = self->state;
    ovl_bulk_pose_def poses = ovl_default_bulk_pose_def();
    poses.count = (size_t)state->walkers.count;
    poses.components = state->meshes;
    poses.bone_count = BONES;
    poses.positions = &state->poses[self->frame % STRIDE_FRAMES]->position;
    poses.rotations = &state->poses[self->frame % STRIDE_FRAMES]->rotation;
    poses.position_stride = poses.rotation_stride = sizeof(ovl_transform);
    return ovl_queue_poses(world, &poses, NULL);
}

// The capsule is older than its parts and is due anyway, so a queued flip gives the events of an immediate
// one.
static ovl_status submit(workload *self, ovl_world *world)
{
    if (self->frame == 0)
        return build(self, world, make_character);
    characters *state = self->state;
    TRY(submit_walkers(self, &state->walkers, world));
    if (!self->immediate && has_optional_call("ovl_queue_poses"))
        return queue_poses(self, world);
    for (int32_t i = 0; i < state->walkers.count; i++) {
        TRY(ovl_pose_bones(world, state->meshes[i], 0, BONES, pose_of(self, i), OVL_POSITION | OVL_ROTATION));
        TRY(ovl_flip_bones(world, state->meshes[i], false));
    }
    return OVL_OK;
}

// Takes a part from the space of a capsule, which turns only about z, into the world's.
static ovl_component_def carried(ovl_component_def def, const ovl_transform *capsule)
{
    ovl_quat yaw = capsule->rotation, turn = def.transform.rotation;
    ovl_vec3 local = def.transform.position;
    ovl_vec3 forward = ahead(ovl_vec(0, 0, 0), yaw, 1);
    def.transform.position = ovl_vec(capsule->position.x + forward.x * local.x - forward.y * local.y,
                                     capsule->position.y + forward.y * local.x + forward.x * local.y,
                                     capsule->position.z + local.z);
    def.transform.rotation = (ovl_quat){yaw.w * turn.x - yaw.z * turn.y, yaw.w * turn.y + yaw.z * turn.x,
                                        yaw.w * turn.z + yaw.z * turn.w, yaw.w * turn.w - yaw.z * turn.z};
    return def;
}

// A character's shapes, in world space.
static void place_parts(const workload *self, int32_t index, ovl_component_def parts[SHAPES_EACH])
{
    const ovl_actor none = {0};
    const characters *state = self->state;
    int32_t id = index * COMPONENTS_EACH;
    parts[0] = walker_def(&state->walkers, index, id);
    parts[1] = reach_part(none, id + 1);
    parts[2] = weapon_part(none, id + 2);
    for (int32_t bone = 0; bone < BONES; bone++) {
        parts[3 + bone] = limb_part(none, id + 4 + bone);
        parts[3 + bone].transform = pose_of(self, index)[bone];
    }
    for (int32_t i = 1; i < SHAPES_EACH; i++)
        parts[i] = carried(parts[i], &parts[0].transform);
}

static void create_limbs(workload *self)
{
    create(self);
    characters *state = self->state;
    walkers *loose = &state->loose;
    loose->count = state->walkers.count * SHAPES_EACH;
    loose->components = allocate((size_t)loose->count, sizeof *loose->components);
    loose->positions = allocate((size_t)loose->count, sizeof *loose->positions);
    loose->rotations = allocate((size_t)loose->count, sizeof *loose->rotations);
}

static void advance_limbs(workload *self)
{
    advance(self);
    characters *state = self->state;
    ovl_component_def parts[SHAPES_EACH];
    for (int32_t i = 0; i < state->loose.count; i++) {
        if (i % SHAPES_EACH == 0)
            place_parts(self, i / SHAPES_EACH, parts);
        state->loose.positions[i] = parts[i % SHAPES_EACH].transform.position;
        state->loose.rotations[i] = parts[i % SHAPES_EACH].transform.rotation;
    }
}

static ovl_status make_limbs(workload *self, ovl_world *world, int32_t index)
{
    ovl_component *made = &((characters *)self->state)->loose.components[(size_t)index * SHAPES_EACH];
    ovl_component_def parts[SHAPES_EACH];
    place_parts(self, index, parts);
    for (int32_t i = 0; i < SHAPES_EACH; i++)
        TRY(spawn(world, parts[i], &made[i], NULL));
    return OVL_OK;
}

static ovl_status submit_limbs(workload *self, ovl_world *world)
{
    if (self->frame == 0)
        return build(self, world, make_limbs);
    return submit_walkers(self, &((characters *)self->state)->loose, world);
}

// Returns the end of the boxes that it wrote.
static flat_box *flatten_character(workload *self, int32_t index, flat_box *boxes)
{
    characters *state = self->state;
    ovl_component_def parts[SHAPES_EACH];
    place_parts(self, index, parts);
    for (int32_t i = 0; i < SHAPES_EACH; i++) {
        uint64_t actor = parts[state->loose.count > 0 ? i : 0].user_data;
        *boxes++ = flatten_part(&parts[i], (uint32_t)actor, false, state->shapes);
    }
    return boxes;
}

// A module is spared the hierarchy: it gets each shape where it ends up.
static void flatten(workload *self, flat_frame *frame)
{
    static const uint32_t meets[OVL_CHANNEL_COUNT] = {
        [OVL_CHANNEL_WORLD_STATIC] = 1U << OVL_CHANNEL_PAWN | 1U << LIMB_CHANNEL,
        [OVL_CHANNEL_PAWN] = 1U << OVL_CHANNEL_WORLD_STATIC | 1U << REACH_CHANNEL,
        [WEAPON_CHANNEL] = 1U << LIMB_CHANNEL,
        [LIMB_CHANNEL] = 1U << OVL_CHANNEL_WORLD_STATIC | 1U << WEAPON_CHANNEL,
        [REACH_CHANNEL] = 1U << OVL_CHANNEL_PAWN};
    characters *state = self->state;
    if (self->frame == 0) {
        state->boxes = allocate((size_t)self->count, sizeof *state->boxes);
        state->shapes = allocate((size_t)self->count, sizeof *state->shapes);
    }
    flat_box *end = state->boxes;
    for (int32_t i = 0; i < state->walkers.count; i++)
        end = flatten_character(self, i, end);
    for (int32_t id = state->walkers.count * COMPONENTS_EACH; self->frame == 0 && id < self->count; id++) {
        ovl_component_def trigger = random_trigger(self, id);
        *end++ = flatten_part(&trigger, (uint32_t)id, true, state->shapes);
    }
    frame->added = frame->moved = state->boxes;
    *(self->frame == 0 ? &frame->added_count : &frame->moved_count) = (size_t)(end - state->boxes);
    frame->shapes = state->shapes;
    frame->meets = meets;
}

const workload_kind characters_workload = {create, advance, submit, flatten, destroy};
const workload_kind limbs_workload = {create_limbs, advance_limbs, submit_limbs, flatten, destroy};
