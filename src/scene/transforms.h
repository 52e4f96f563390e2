// A component's relative transform, pose, published transform and body, and the moves queued for it.
#pragma once

#include "scene/hierarchy.h"

typedef enum ovl_publish_mode {
    OVL_PUBLISH_NORMAL,
    OVL_PUBLISH_TELEPORT,
    OVL_PUBLISH_LATE
} ovl_publish_mode;

ovl_transform ovl_transform_of(const ovl_scene *scene, uint32_t component, ovl_transform_kind kind);

// What hangs from a rigged component's socket is placed in this.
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

// Writes `parts` of `given` into the relative transform. They are in world space, but for
// `relative_parts`. A plain component's body moves with it, so it must be published at once.
void ovl_write_parts(ovl_scene *scene, uint32_t component, const ovl_transform *given, unsigned parts,
                     unsigned relative_parts);

void ovl_publish(ovl_scene *scene, uint32_t component, ovl_publish_mode mode);

// Puts a rigged component's body at its published transform, leaving the broadphase to the caller.
void ovl_catch_up(ovl_scene *scene, uint32_t component);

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
