// Reading the entries of a caller's arrays of walks. The strides need not keep anything aligned.
#pragma once

#include <overlap/characters.h>

static inline ovl_component ovl_walker_at(const ovl_bulk_walk_def *def, size_t entry)
{
    ovl_component component;
    size_t stride = def->component_stride ? def->component_stride : sizeof component;
    memcpy(&component, (const char *)def->components + entry * stride, sizeof component);
    return component;
}

// One of an entry's `columns` numbers.
static inline double ovl_bulk_number(const ovl_bulk_walk_def *def, const void *rows, size_t stride,
                                     size_t entry, size_t column, size_t columns)
{
    if (!rows)
        return 0;
    size_t size = def->number_type == OVL_FLOAT ? sizeof(float) : sizeof(double);
    const char *at = (const char *)rows + entry * (stride ? stride : columns * size) + column * size;
    if (def->number_type == OVL_FLOAT) {
        float number;
        memcpy(&number, at, sizeof number);
        return number;
    }
    double number;
    memcpy(&number, at, sizeof number);
    return number;
}

static inline ovl_walk_def ovl_walk_at(const ovl_bulk_walk_def *def, size_t entry)
{
    return (ovl_walk_def){sizeof(ovl_walk_def),
                          def->seconds,
                          {ovl_bulk_number(def, def->velocities, def->velocity_stride, entry, 0, 3),
                           ovl_bulk_number(def, def->velocities, def->velocity_stride, entry, 1, 3),
                           ovl_bulk_number(def, def->velocities, def->velocity_stride, entry, 2, 3)},
                          ovl_bulk_number(def, def->jumps, def->jump_stride, entry, 0, 1),
                          ovl_bulk_number(def, def->rises, def->rise_stride, entry, 0, 1),
                          ovl_bulk_number(def, def->half_heights, def->half_height_stride, entry, 0, 1)};
}
