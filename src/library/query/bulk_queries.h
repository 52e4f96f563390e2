// An entry of a caller's arrays of queries, as the single query that it stands for. The strides need not keep
// anything aligned.
#pragma once

#include <overlap/queries.h>

static inline void ovl_read_entry(void *value, size_t size, const void *entries, size_t stride, size_t entry)
{
    memcpy(value, (const char *)entries + entry * (stride ? stride : size), size);
}

static inline void ovl_write_entry(void *entries, size_t stride, size_t entry, const void *value, size_t size)
{
    if (entries)
        memcpy((char *)entries + entry * (stride ? stride : size), value, size);
}

static inline ovl_vec3 ovl_vector_entry(ovl_number_type type, const void *entries, size_t stride,
                                        size_t entry)
{
    ovl_vec3 wide;
    float narrow[3];
    if (type != OVL_FLOAT) {
        ovl_read_entry(&wide, sizeof wide, entries, stride, entry);
        return wide;
    }
    ovl_read_entry(narrow, sizeof narrow, entries, stride, entry);
    return ovl_vec(narrow[0], narrow[1], narrow[2]);
}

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
    if (def->rotations && def->number_type == OVL_FLOAT) {
        float narrow[4];
        ovl_read_entry(narrow, sizeof narrow, def->rotations, def->rotation_stride, entry);
        placed.transform.rotation = (ovl_quat){narrow[0], narrow[1], narrow[2], narrow[3]};
    } else if (def->rotations) {
        ovl_read_entry(&placed.transform.rotation, sizeof(ovl_quat), def->rotations, def->rotation_stride,
                       entry);
    }
    return placed;
}

// Whether the rays can stop at the first thing that they meet.
static inline bool ovl_wants_any(const ovl_bulk_ray_def *rays)
{
    return !rays->hits && !rays->components && !rays->times;
}
