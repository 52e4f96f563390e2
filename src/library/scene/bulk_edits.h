// An entry of a caller's arrays of new components or of bones, as the single call would be given it.
#pragma once

#include "base/entries.h"

#include <overlap/arrays.h>

// How many numbers give the size of a shape: none unless it is a primitive.
static inline size_t ovl_size_columns(const ovl_component_def *def)
{
    ovl_shape_kind kind = def->geometry ? OVL_SHAPE_GEOMETRY : def->shape.kind;
    return kind == OVL_SHAPE_BOX ? 3 : kind == OVL_SHAPE_CAPSULE ? 2 : kind == OVL_SHAPE_SPHERE;
}

// Replaces those parts of `def`, a copy of the shared one, that the arrays give.
static inline void ovl_read_component_entry(const ovl_bulk_component_def *bulk, size_t entry,
                                            ovl_component_def *def)
{
    ovl_number_type type = bulk->number_type;
    if (bulk->positions)
        def->transform.position = ovl_vector_entry(type, bulk->positions, bulk->position_stride, entry);
    if (bulk->rotations)
        def->transform.rotation = ovl_rotation_entry(type, bulk->rotations, bulk->rotation_stride, entry);
    if (bulk->scales)
        def->transform.scale = ovl_vector_entry(type, bulk->scales, bulk->scale_stride, entry);
    if (bulk->user_data)
        ovl_read_entry(&def->user_data, sizeof def->user_data, bulk->user_data, bulk->user_data_stride,
                       entry);
    size_t columns = bulk->sizes ? ovl_size_columns(def) : 0;
    if (columns == 0)
        return;
    const size_t read[3] = {0, columns == 3, columns - 1};
    double size[3];
    for (size_t axis = 0; axis < 3; axis++)
        size[axis] = ovl_number_entry(type, bulk->sizes, bulk->size_stride, entry, read[axis], columns);
    def->shape.size = ovl_vec(size[0], size[1], size[2]);
}

static inline unsigned ovl_posed_parts(const ovl_bulk_pose_def *def)
{
    return (def->positions ? OVL_POSITION : 0U) | (def->rotations ? OVL_ROTATION : 0U);
}

// Spells out the strides that are 0.
static inline void ovl_fill_in_strides(ovl_bulk_pose_def *def)
{
    size_t number = ovl_number_size(def->number_type);
    def->position_stride = def->position_stride ? def->position_stride : 3 * number;
    def->rotation_stride = def->rotation_stride ? def->rotation_stride : 4 * number;
    if (def->position_row_stride == 0)
        def->position_row_stride = def->bone_count * def->position_stride;
    if (def->rotation_row_stride == 0)
        def->rotation_row_stride = def->bone_count * def->rotation_stride;
}

// After that, writes the given parts of a bone, which is counted from `first_bone`.
static inline void ovl_read_bone_entry(const ovl_bulk_pose_def *def, size_t entry, size_t bone,
                                       ovl_transform *pose)
{
    if (def->positions)
        pose->position = ovl_vector_entry(def->number_type,
                                          (const char *)def->positions + entry * def->position_row_stride,
                                          def->position_stride, bone);
    if (def->rotations)
        pose->rotation = ovl_rotation_entry(def->number_type,
                                            (const char *)def->rotations + entry * def->rotation_row_stride,
                                            def->rotation_stride, bone);
}
