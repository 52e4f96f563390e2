// Exported forms of the headers' inline functions.
#include "base/refusal.h"

#include <overlap/bindings.h>

// A size larger than this release's is kept, so that fields which it lacks are refused if they are set.
static ovl_status init_sized(void *out, size_t size, const void *defaults, size_t known)
{
    if (!out || size < sizeof(uint32_t) || size > UINT16_MAX)
        return OVL_ERROR_INVALID_ARGUMENT;
    ovl_write_sized(out, size, defaults, known);
    memcpy(out, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
    return OVL_OK;
}

#define DEFINE_INIT(name)                                         \
    ovl_status ovl_init_##name(ovl_##name *def, size_t size)      \
    {                                                             \
        ovl_##name defaults = ovl_default_##name();               \
        return init_sized(def, size, &defaults, sizeof defaults); \
    }

DEFINE_INIT(world_def)
DEFINE_INIT(callbacks)
DEFINE_INIT(profiler)
DEFINE_INIT(actor_def)
DEFINE_INIT(component_def)
DEFINE_INIT(change_def)
DEFINE_INIT(move_def)
DEFINE_INIT(bulk_move_def)
DEFINE_INIT(bulk_component_def)
DEFINE_INIT(bulk_pose_def)
DEFINE_INIT(bulk_transform_def)
DEFINE_INIT(bulk_link_def)
DEFINE_INIT(update_def)
DEFINE_INIT(scope_def)
DEFINE_INIT(replicate_def)
DEFINE_INIT(character_def)
DEFINE_INIT(walk_def)
DEFINE_INIT(bulk_walk_def)
DEFINE_INIT(geometry_def)
DEFINE_INIT(query_filter)
DEFINE_INIT(cast_def)
DEFINE_INIT(bulk_ray_def)
DEFINE_INIT(bulk_overlap_def)
DEFINE_INIT(near_def)
DEFINE_INIT(recording_def)
DEFINE_INIT(replay_def)

ovl_status ovl_init_filter(ovl_filter *filter, size_t size)
{
    if (!filter || size != sizeof *filter)
        return OVL_ERROR_INVALID_ARGUMENT;
    *filter = ovl_default_filter();
    return OVL_OK;
}

void ovl_init_identity(ovl_transform *transform)
{
    if (transform)
        *transform = ovl_identity();
}

void ovl_init_box(ovl_shape *shape, double half_x, double half_y, double half_z)
{
    if (shape)
        *shape = ovl_box(half_x, half_y, half_z);
}

void ovl_init_sphere(ovl_shape *shape, double radius)
{
    if (shape)
        *shape = ovl_sphere(radius);
}

void ovl_init_capsule(ovl_shape *shape, double radius, double half_height)
{
    if (shape)
        *shape = ovl_capsule(radius, half_height);
}
