// An entry of a caller's arrays of queries, as the single query that it stands for.
#pragma once

#include "base/entries.h"

#include <overlap/queries.h>

// It points into itself, so it is set in place and never copied.
typedef struct ovl_entry_filter {
    ovl_query_filter filter;
    ovl_actor ignored;
    ovl_instant at;
} ovl_entry_filter;

// The filter of `views` must be null or whole.
static inline const ovl_query_filter *ovl_filter_at(const ovl_bulk_views *views, size_t entry,
                                                    ovl_entry_filter *room)
{
    if (!views->ignored && !views->at)
        return views->filter;
    room->filter = views->filter ? *views->filter : ovl_default_query_filter();
    if (views->ignored) {
        ovl_read_entry(&room->ignored, sizeof room->ignored, views->ignored, views->ignored_stride, entry);
        room->filter.ignore = &room->ignored;
        room->filter.ignore_count = 1;
    }
    if (views->at) {
        ovl_read_entry(&room->at, sizeof room->at, views->at, views->at_stride, entry);
        room->filter.at = &room->at;
    }
    return &room->filter;
}

static inline ovl_cast_def ovl_ray_at(const ovl_bulk_ray_def *rays, size_t entry, ovl_entry_filter *room)
{
    ovl_vec3 start = ovl_vector_entry(rays->number_type, rays->starts, rays->start_stride, entry);
    return (ovl_cast_def){sizeof(ovl_cast_def), rays->entering, ovl_shape_at(ovl_sphere(0), start),
                          ovl_vector_entry(rays->number_type, rays->goals, rays->goal_stride, entry),
                          ovl_filter_at(&rays->views, entry, room)};
}

static inline ovl_placed_shape ovl_placed_at(const ovl_bulk_overlap_def *def, size_t entry)
{
    ovl_placed_shape placed = def->shape;
    placed.transform.position =
        ovl_vector_entry(def->number_type, def->positions, def->position_stride, entry);
    if (def->shapes) {
        ovl_read_entry(&placed.shape, sizeof placed.shape, def->shapes, def->shape_stride, entry);
        placed.geometry = NULL;
    }
    if (def->rotations)
        placed.transform.rotation =
            ovl_rotation_entry(def->number_type, def->rotations, def->rotation_stride, entry);
    return placed;
}

// Whether the rays can stop at the first thing that they meet.
static inline bool ovl_wants_any(const ovl_bulk_ray_def *rays)
{
    return !rays->hits && !rays->components && !rays->times;
}
