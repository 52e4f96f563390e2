// A component's relative transform, pose, published transform and body, and the moves queued for it.
#pragma once

#include "scene/bodies.h"
#include "scene/hierarchy.h"

typedef enum ovl_publish_mode {
    OVL_PUBLISH_NORMAL,
    OVL_PUBLISH_TELEPORT,
    OVL_PUBLISH_LATE
} ovl_publish_mode;

static inline bool ovl_is_no_rotation(ovl_quat rotation)
{
    return (rotation.x == 0) & (rotation.y == 0) & (rotation.z == 0) & (rotation.w == 1);
}

static inline bool ovl_same_vector(ovl_vec3 a, ovl_vec3 b)
{
    return (a.x == b.x) & (a.y == b.y) & (a.z == b.z);
}

static inline bool ovl_same_rotation(ovl_quat a, ovl_quat b)
{
    return (a.x == b.x) & (a.y == b.y) & (a.z == b.z) & (a.w == b.w);
}

static inline bool ovl_is_unit_scale(ovl_vec3 scale)
{
    return ovl_same_vector(scale, (ovl_vec3){1, 1, 1});
}

ovl_transform ovl_transform_of(const ovl_scene *scene, uint32_t component, ovl_transform_kind kind);

// Its shape where a sweep of it starts.
ovl_volume ovl_volume_at_pose(const ovl_scene *scene, uint32_t component);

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

// Each of these two returns whether the body was elsewhere. The slot must be open for writing.
static inline bool ovl_store_position(ovl_scene *scene, uint32_t component, ovl_vec3 position)
{
    bool moved = !ovl_same_vector(scene->bodies.items[component].position, position);
    scene->bodies.items[component].position = position;
    return moved;
}

static inline bool ovl_store_rotation(ovl_scene *scene, uint32_t component, ovl_quat rotation)
{
    if (!ovl_has(scene, component, OVL_TURNED) && ovl_is_no_rotation(rotation))
        return false;
    bool moved = !ovl_same_rotation(scene->rotations.items[component], rotation);
    scene->states.items[component].flags |= OVL_TURNED;
    scene->rotations.items[component] = rotation;
    return moved;
}

// Writes `parts` of `given` into the relative transform. They are in world space, but for `relative_parts`.
// The body of a component with no node moves with it, so it must be published at once.
void ovl_write_parts(ovl_scene *scene, uint32_t component, const ovl_transform *given, unsigned parts,
                     unsigned relative_parts);

void ovl_publish(ovl_scene *scene, uint32_t component, ovl_publish_mode mode);

// A step's share of publishing, for one component with a node: writes its queued move, publishes it if it has
// one or `republish` says that an ancestor had, and lets its body catch up. Returns whether the body moved.
// It allocates nothing, so threads may do different subtrees at once.
bool ovl_publish_in_step(ovl_scene *scene, uint32_t component, bool republish);

// Replaces the actors that a component's queued sweep passes through.
void ovl_store_sweep_ignores(ovl_scene *scene, uint32_t component, const ovl_actor *actors, size_t count);

// The bits of ovl_state.queued that remain when `parts` are taken out.
static inline uint8_t ovl_without_parts(uint8_t queued, unsigned parts)
{
    unsigned sweep = parts & OVL_POSITION ? OVL_QUEUED_SWEEP : 0;
    return (uint8_t)(queued & ~(parts | parts << OVL_RELATIVE_SHIFT | sweep));
}

// The same when they are replaced.
static inline uint8_t ovl_with_parts(uint8_t queued, unsigned parts, bool relative, bool sweep)
{
    return (uint8_t)(ovl_without_parts(queued, parts) | parts | (relative ? parts << OVL_RELATIVE_SHIFT : 0) |
                     (sweep && parts & OVL_POSITION ? OVL_QUEUED_SWEEP : 0));
}
