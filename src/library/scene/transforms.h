// A component's relative transform, pose, published transform and body, and the moves queued for it.
#pragma once

#include "scene/bodies.h"
#include "scene/hierarchy.h"

typedef enum ovl_publish_mode {
    OVL_PUBLISH_NORMAL,
    OVL_PUBLISH_TELEPORT,
    OVL_PUBLISH_LATE
} ovl_publish_mode;

// Comparing bits takes a third of the instructions, and one branch where each axis might be a coin toss.
static inline uint64_t ovl_changed_bits(double a, double b)
{
    return ovl_bits_of(a) ^ ovl_bits_of(b);
}

static inline bool ovl_vectors_differ(ovl_vec3 a, ovl_vec3 b)
{
    return ovl_changed_bits(a.x, b.x) | ovl_changed_bits(a.y, b.y) | ovl_changed_bits(a.z, b.z);
}

static inline bool ovl_is_no_rotation(ovl_quat q)
{
    return !ovl_changed_bits(q.w, 1) && (ovl_bits_of(q.x) | ovl_bits_of(q.y) | ovl_bits_of(q.z)) << 1 == 0;
}

static inline bool ovl_same_vector(ovl_vec3 a, ovl_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool ovl_same_rotation(ovl_quat a, ovl_quat b)
{
    return a.w == b.w && a.z == b.z && a.y == b.y && a.x == b.x;
}

static inline bool ovl_is_unit_scale(ovl_vec3 scale)
{
    return !ovl_vectors_differ(scale, (ovl_vec3){1, 1, 1});
}

static inline bool ovl_same_bits(const ovl_transform *a, const ovl_transform *b)
{
    uint64_t first[sizeof *a / sizeof(uint64_t)], second[sizeof *a / sizeof(uint64_t)];
    return memcmp(memcpy(first, a, sizeof first), memcpy(second, b, sizeof second), sizeof first) == 0;
}

ovl_transform ovl_transform_of(const ovl_scene *scene, uint32_t component, ovl_transform_kind kind);

// A lagging component is published at its pose, so that is not worked out until it is needed. Call this
// before changing the pose in a way that no publish follows at once.
void ovl_pin_published(ovl_scene *scene, uint32_t component);

// Its shape, placed by a transform.
ovl_volume ovl_volume_at(const ovl_scene *scene, uint32_t component, const ovl_transform *transform);

// What hangs from a component's socket is placed in this.
ovl_transform ovl_socket_frame(const ovl_scene *scene, uint32_t component, int32_t socket);

static inline void ovl_copy_parts(ovl_transform *to, const ovl_transform *from, unsigned parts)
{
    if (parts & OVL_POSITION)
        to->position = from->position;
    if (parts & OVL_ROTATION)
        to->rotation = from->rotation;
    if (parts & OVL_SCALE)
        to->scale = from->scale;
}

// Each of these two returns whether the body was elsewhere, or a zero has changed its sign, which only costs
// a needless test. The slot must be open for writing.
static inline bool ovl_store_position(ovl_scene *scene, uint32_t component, ovl_vec3 position)
{
    ovl_will_change_body(scene, component);
    bool moved = ovl_vectors_differ(scene->bodies.items[component].position, position);
    scene->bodies.items[component].position = position;
    return moved;
}

static inline bool ovl_store_rotation(ovl_scene *scene, uint32_t component, ovl_quat rotation)
{
    if (ovl_is_no_rotation(rotation)) {
        if (!ovl_has(scene, component, OVL_TURNED))
            return false;
        rotation = ovl_no_rotation(); // so that the signs of its zeros do not depend on the flag
    }
    OVL_ASSERT(component < scene->rotations.count);
    ovl_quat old = ovl_body_rotation(scene, component);
    bool moved = ovl_changed_bits(old.x, rotation.x) | ovl_changed_bits(old.y, rotation.y) |
                 ovl_changed_bits(old.z, rotation.z) | ovl_changed_bits(old.w, rotation.w);
    scene->states.items[component].flags |= OVL_TURNED;
    scene->rotations.items[component] = rotation;
    return moved;
}

// Writes `parts` of `given` into the relative transform. They are in world space, but for `relative_parts`.
// The body of a component with no node moves with it, so it must be published at once.
void ovl_write_parts(ovl_scene *scene, uint32_t component, const ovl_transform *given, unsigned parts,
                     unsigned relative_parts);

// A component *jumps* when it is published as a teleport, or when a queued position with `teleport` is
// written for it or an ancestor. Whoever needs to know keeps its count, and compares that later. Only whether
// two counts differ is logical state.
static inline void ovl_note_jump(ovl_scene *scene, uint32_t component)
{
    ovl_edit_state(scene, component);
    if (scene->history.marks.count > 0)
        ovl_will_jump(scene, component);
    scene->jumps.items[component]++;
}

void ovl_publish(ovl_scene *scene, uint32_t component, ovl_publish_mode mode);

// Off for a component whose published transform is a position alone.
enum {
    OVL_MORE_THAN_A_POSITION = OVL_TURNED | OVL_SCALED | OVL_LAGGING
};

// Whether the frame that a node hangs from only shifts it, as a scene's root or a level deck does.
static inline bool ovl_is_only_shifted(const ovl_scene *scene, uint32_t parent, const ovl_node *node)
{
    return node->socket == OVL_NO_SOCKET && !ovl_has(scene, parent, OVL_MORE_THAN_A_POSITION);
}

// Whether all that a step can change of a component's transforms is their positions.
static inline bool ovl_can_only_shift(const ovl_scene *scene, ovl_state state, uint32_t parent,
                                      const ovl_node *node)
{
    return !(state.flags & OVL_MORE_THAN_A_POSITION) && !(state.queued & (OVL_ROTATION | OVL_SCALE)) &&
           parent != OVL_NONE && ovl_is_only_shifted(scene, parent, node) &&
           ovl_is_no_rotation(node->relative.rotation) && ovl_is_unit_scale(node->relative.scale);
}

// ovl_publish_in_step, for such a component that is to be published.
static inline bool ovl_shift_in_step(ovl_scene *scene, uint32_t component, unsigned queued,
                                     const ovl_node *node)
{
    ovl_vec3 origin = scene->bodies.items[ovl_parent_of(scene, component)].position,
             relative = node->relative.position;
    if (queued) {
        ovl_vec3 goal = scene->goals.items[component];
        relative = queued & OVL_POSITION << OVL_RELATIVE_SHIFT ? goal : ovl_sub(goal, origin);
        ovl_edit_node(scene, component)->relative.position = relative;
    }
    ovl_will_write(&scene->slot_pages, component);
    bool moved = ovl_store_position(scene, component, ovl_add(origin, relative));
    if (queued)
        scene->states.items[component].queued = 0;
    return moved;
}

// A step's share of publishing, for one component with a node: writes its queued move, publishes it if it has
// one or `republish` says that an ancestor had, and lets its body catch up. Returns whether the body moved.
// It allocates nothing, so threads may do different subtrees at once.
bool ovl_publish_in_step(ovl_scene *scene, uint32_t component, bool republish);

// The pose that a component would have if its parent were published at `parent`, and the `queued` parts of
// its queued move were written, with `goal` as the position. `parent` is null if it has none.
ovl_transform ovl_pose_if(const ovl_scene *scene, uint32_t component, const ovl_transform *parent,
                          unsigned queued, ovl_vec3 goal);

// Replaces the actors that a component's queued sweep passes through.
void ovl_store_sweep_ignores(ovl_scene *scene, uint32_t component, const ovl_actor *actors, size_t count);

// The bits of ovl_state.queued that remain when `parts` are taken out.
static inline uint8_t ovl_without_parts(uint8_t queued, unsigned parts)
{
    unsigned manner = parts & OVL_POSITION ? OVL_QUEUED_SWEEP | OVL_QUEUED_TELEPORT : 0;
    return (uint8_t)(queued & ~(parts | parts << OVL_RELATIVE_SHIFT | manner));
}

// The same when they are replaced.
static inline uint8_t ovl_with_parts(uint8_t queued, unsigned parts, bool relative, bool sweep)
{
    return (uint8_t)(ovl_without_parts(queued, parts) | parts | (relative ? parts << OVL_RELATIVE_SHIFT : 0) |
                     (sweep && parts & OVL_POSITION ? OVL_QUEUED_SWEEP : 0));
}
