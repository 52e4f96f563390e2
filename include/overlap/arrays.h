/// Whole arrays at a time: creating and destroying components, posing bones, and reading transforms and
/// links.
///
/// Strides are in bytes; 0 means packed. One bad entry refuses them all: the first is named in
/// ovl_last_error, and stored in `bad_entry` unless that is null.
#ifndef OVERLAP_ARRAYS_H
#define OVERLAP_ARRAYS_H

#include <overlap/movement.h>

/// Many new components. Each array that is not null replaces that part of `shared`.
typedef struct ovl_bulk_component_def {
    uint32_t size;
    ovl_number_type number_type; ///< of `positions`, `rotations`, `scales` and `sizes`
    size_t count;
    const ovl_component_def *shared; ///< with no `actor`, each gets one of its own
    const void *positions;           ///< x, y, z
    const void *rotations;           ///< x, y, z, w
    const void *scales;              ///< x, y, z
    /// A box's three half extents, a sphere's radius, or a capsule's radius and half height.
    const void *sizes;
    const uint64_t *user_data;
    size_t position_stride, rotation_stride, scale_stride, size_stride, user_data_stride;

    ovl_component *components; ///< the result, unless null; each is written before a handler hears of it
    size_t component_stride;
} ovl_bulk_component_def;

/// No components, in doubles.
static inline ovl_bulk_component_def ovl_default_bulk_component_def(void)
{
    ovl_bulk_component_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

/// ovl_create_component for each entry in order, with the same handles and events. In a world with no handler
/// it is far quicker, as it finds all the overlaps together, on the world's threads. If a handler makes the
/// rest impossible, as by destroying their actor, their handles are null.
OVL_API ovl_status ovl_create_components(ovl_world *world, const ovl_bulk_component_def *def,
                                         size_t *bad_entry);

/// ovl_destroy_component for each entry in order. All must exist when it is called. One that has gone by its
/// turn, with its root or by a handler, is passed over.
OVL_API ovl_status ovl_destroy_components(ovl_world *world, const ovl_component *components, size_t count,
                                          size_t stride, size_t *bad_entry);

/// The same bones of many components. An array has a row of `bone_count` bones for each component.
typedef struct ovl_bulk_pose_def {
    uint32_t size;
    ovl_number_type number_type;
    size_t count;
    const ovl_component *components;
    size_t component_stride;
    uint32_t first_bone, bone_count;
    const void *positions;                           ///< x, y, z; or null
    const void *rotations;                           ///< x, y, z, w; or null
    size_t position_stride, rotation_stride;         ///< from bone to bone
    size_t position_row_stride, rotation_row_stride; ///< from component to component
} ovl_bulk_pose_def;

/// No poses, in doubles.
static inline ovl_bulk_pose_def ovl_default_bulk_pose_def(void)
{
    ovl_bulk_pose_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

/// ovl_pose_bones and then ovl_queue_flip for each component in order, on the world's threads.
OVL_API ovl_status ovl_queue_poses(ovl_world *world, const ovl_bulk_pose_def *def, size_t *bad_entry);

/// Where to put the transforms of many components. Any of the three results may be null.
typedef struct ovl_bulk_transform_def {
    uint32_t size;
    ovl_number_type number_type; ///< a number too large for a float becomes the largest one
    size_t count;
    const ovl_component *components;
    size_t component_stride;
    ovl_transform_kind kind; ///< OVL_POSE by default
    void *positions;         ///< x, y, z
    void *rotations;         ///< x, y, z, w
    void *scales;            ///< x, y, z
    size_t position_stride, rotation_stride, scale_stride;
} ovl_bulk_transform_def;

/// No poses, in doubles.
static inline ovl_bulk_transform_def ovl_default_bulk_transform_def(void)
{
    ovl_bulk_transform_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.kind = OVL_POSE;
    return def;
}

/// ovl_get_transform for each component, on the world's threads. It changes nothing, but one thread at a time
/// may call it. After a bad entry the results mean nothing.
OVL_API ovl_status ovl_get_transforms(ovl_world *world, const ovl_bulk_transform_def *def, size_t *bad_entry);

/// Where to put a world's links. An array has a row of two for each link, and either may be null.
typedef struct ovl_bulk_link_def {
    uint32_t size;
    size_t capacity; ///< in rows
    ovl_component *components;
    uint64_t *user_data;
    size_t component_stride, user_data_stride; ///< from row to row
} ovl_bulk_link_def;

/// Room for no links, which only counts them.
static inline ovl_bulk_link_def ovl_default_bulk_link_def(void)
{
    ovl_bulk_link_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

/// Sets `count` to the number of linked pairs, and stores as many as fit. The side with the lower `index` is
/// first in its row. Rows go by that index, and then in the order of that side's overlap list.
OVL_API ovl_status ovl_get_links(const ovl_world *world, const ovl_bulk_link_def *def, size_t *count);

#endif
