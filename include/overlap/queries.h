/// Read-only questions about the bodies of solid components. They allocate only for a recording.
///
/// Those with a `count` set it to the number of components found, and store the first `capacity` of them
/// in a fixed order. To count, they must look everywhere: ovl_cast_nearest and ovl_cast_any stop early.
#ifndef OVERLAP_QUERIES_H
#define OVERLAP_QUERIES_H

#include <overlap/components.h>
#include <overlap/geometry.h>

/// A time in the past: the end of a remembered step, and a share of the way to the end of the next.
typedef struct ovl_instant {
    int64_t frame;
    double fraction; ///< at least 0, and below 1
} ovl_instant;

/// Which components a query sees, and when.
typedef struct ovl_query_filter {
    uint32_t size;
    uint32_t channels;           ///< bit `1 << channel` for each channel to find: all by default
    uint32_t trace_channel;      ///< a component's response to this channel...
    ovl_response least_response; ///< ...must be at least this: OVL_IGNORE, so any, by default
    const ovl_actor *ignore;     ///< actors to leave out; stale ones are harmless
    size_t ignore_count;
    ovl_component blockers_of; ///< unless null, only other actors' components whose response with it is block

    /// Unless null, the query sees the components that are solid both now and at this frame, with their
    /// present filters and the shapes and bodies that they had then. See ovl_set_history.
    const ovl_instant *at;
    ovl_refusal *refusal; ///< unless null, told why a query is refused; a batch uses ovl_last_error instead

    /// ovl_cast_all and ovl_find_near give each triangle of a mesh or height field a result of its own, in
    /// the order of their numbers where they tie. Between two meshes, each pair of triangles has one.
    bool each_triangle;
} ovl_query_filter;

/// Everything solid, as it is now.
static inline ovl_query_filter ovl_default_query_filter(void)
{
    ovl_query_filter filter;
    memset(&filter, 0, sizeof filter);
    filter.size = sizeof filter;
    filter.channels = UINT32_MAX;
    filter.trace_channel = OVL_CHANNEL_VISIBILITY;
    return filter;
}

/// A component's shape and body as a query with this `at` sees them. The shape is of no kind if it was not
/// solid at that frame. A geometry lasts until the world next changes.
OVL_API ovl_status ovl_get_past_body(const ovl_world *world, ovl_component component, ovl_instant at,
                                     ovl_placed_shape *body);

/// What a shape intersects, in creation order. `filter` may be null.
OVL_API ovl_status ovl_overlap_shape(const ovl_world *world, const ovl_shape *shape,
                                     const ovl_transform *transform, const ovl_query_filter *filter,
                                     ovl_component *found, size_t capacity, size_t *count);

/// What a shape meets on its way from `transform` to `goal`, by time and then creation order.
OVL_API ovl_status ovl_cast_shape(const ovl_world *world, const ovl_shape *shape,
                                  const ovl_transform *transform, ovl_vec3 goal,
                                  const ovl_query_filter *filter, ovl_hit *hits, size_t capacity,
                                  size_t *count);

/// What a segment meets, in the same order.
OVL_API ovl_status ovl_cast_ray(const ovl_world *world, ovl_vec3 start, ovl_vec3 goal,
                                const ovl_query_filter *filter, ovl_hit *hits, size_t capacity,
                                size_t *count);

/// As ovl_overlap_shape, for a geometry too.
OVL_API ovl_status ovl_overlap_placed(const ovl_world *world, const ovl_placed_shape *shape,
                                      const ovl_query_filter *filter, ovl_component *found, size_t capacity,
                                      size_t *count);

/// A shape carried in a straight line, without turning.
typedef struct ovl_cast_def {
    uint32_t size;
    bool entering;                  ///< keep only contacts that would block a sweep
    ovl_placed_shape start;         ///< a point by default, which makes a ray
    ovl_vec3 goal;                  ///< where its position goes
    const ovl_query_filter *filter; ///< may be null
} ovl_cast_def;

/// A ray of no length at the origin, which sees everything solid.
static inline ovl_cast_def ovl_default_cast_def(void)
{
    ovl_cast_def def = {sizeof def, false, ovl_shape_at(ovl_sphere(0), ovl_vec(0, 0, 0)), {0, 0, 0}, NULL};
    return def;
}

/// A component that a cast met. The time has no pull-back.
typedef struct ovl_cast_hit {
    ovl_component component; ///< null if the cast met nothing
    uint64_t user_data;
    ovl_contact contact;
    uint32_t triangle;     ///< the same as the contact's
    uint32_t own_triangle; ///< of the shape that was cast, or OVL_NO_TRIANGLE
} ovl_cast_hit;

/// The first thing that a cast meets. If there is none, the contact has time 1 and the goal as its location.
OVL_API ovl_status ovl_cast_nearest(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hit);

/// Whether a cast meets anything, as for a line of sight.
OVL_API ovl_status ovl_cast_any(const ovl_world *world, const ovl_cast_def *def, bool *met);

/// Everything that a cast meets, by time and then creation order.
OVL_API ovl_status ovl_cast_all(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hits,
                                size_t capacity, size_t *count);

/// ovl_cast_nearest for each of `count` casts, on the world's threads. It changes nothing, but counts as a
/// change in that one thread at a time may call it. After a bad entry the results mean nothing: the first is
/// named in ovl_last_error, and stored in `bad_entry` unless that is null.
OVL_API ovl_status ovl_cast_nearest_batch(ovl_world *world, const ovl_cast_def *defs, size_t count,
                                          ovl_cast_hit *hits, size_t *bad_entry);

/// The same for ovl_cast_any.
OVL_API ovl_status ovl_cast_any_batch(ovl_world *world, const ovl_cast_def *defs, size_t count, bool *met,
                                      size_t *bad_entry);

/// ovl_cast_all against one shape, with no world. The hits' components are null. Of the filter, only
/// `each_triangle` and `refusal` are read.
OVL_API ovl_status ovl_cast_against(const ovl_cast_def *def, const ovl_placed_shape *other,
                                    ovl_cast_hit *hits, size_t capacity, size_t *count);

/// What each query of a batch sees. Strides are in bytes; 0 means packed. It will not grow.
typedef struct ovl_bulk_views {
    const ovl_query_filter *filter; ///< for all of them; may be null
    const ovl_actor *ignored;       ///< unless null, one for each, in place of the filter's `ignore`
    size_t ignored_stride;
    const ovl_instant *at; ///< unless null, one for each, in place of the filter's
    size_t at_stride;
} ovl_bulk_views;

/// Many rays, from and to a caller's arrays. Strides are in bytes; 0 means packed.
typedef struct ovl_bulk_ray_def {
    uint32_t size;
    ovl_number_type number_type; ///< of `starts`, `goals` and `times`
    size_t count;
    const void *starts, *goals; ///< x, y, z
    size_t start_stride, goal_stride;
    ovl_bulk_views views;
    bool entering; ///< as in ovl_cast_def

    /// The results, of which any three may be null. With `met` alone, a ray stops at whatever it meets.
    ovl_cast_hit *hits;
    ovl_component *components; ///< null where a ray met nothing
    void *times;               ///< 1 there
    bool *met;
    size_t hit_stride, component_stride, time_stride, met_stride;
} ovl_bulk_ray_def;

/// No rays, in doubles.
static inline ovl_bulk_ray_def ovl_default_bulk_ray_def(void)
{
    ovl_bulk_ray_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

/// ovl_cast_nearest for each ray. Threads and bad entries are as for ovl_cast_nearest_batch.
OVL_API ovl_status ovl_cast_rays(ovl_world *world, const ovl_bulk_ray_def *def, size_t *bad_entry);

/// Many overlap queries, from and to a caller's arrays. Strides are in bytes; 0 means packed.
typedef struct ovl_bulk_overlap_def {
    uint32_t size;
    ovl_number_type number_type; ///< of `positions` and `rotations`
    size_t count;
    ovl_placed_shape shape;  ///< for all of them, but for what the arrays replace: a point by default
    const ovl_shape *shapes; ///< primitives; or null
    const void *positions;   ///< x, y, z
    const void *rotations;   ///< x, y, z, w; or null
    size_t shape_stride, position_stride, rotation_stride;
    ovl_bulk_views views;

    uint32_t *counts;     ///< how many components each intersects
    ovl_component *found; ///< the first `capacity` of them, in a row for each; may be null if that is 0
    size_t capacity;
    size_t count_stride, found_stride; ///< the second is from row to row, and a multiple of 4
} ovl_bulk_overlap_def;

/// No queries, in doubles.
static inline ovl_bulk_overlap_def ovl_default_bulk_overlap_def(void)
{
    ovl_bulk_overlap_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.shape = ovl_shape_at(ovl_sphere(0), ovl_vec(0, 0, 0));
    return def;
}

/// ovl_overlap_placed for each shape. Threads and bad entries are as for ovl_cast_nearest_batch.
OVL_API ovl_status ovl_overlap_shapes(ovl_world *world, const ovl_bulk_overlap_def *def, size_t *bad_entry);

/// A search round a shape.
typedef struct ovl_near_def {
    uint32_t size;
    ovl_placed_shape asking; ///< a point by default
    double within;           ///< the widest gap; 0 finds what it intersects, and less what it is deep in
    const ovl_query_filter *filter; ///< may be null
} ovl_near_def;

/// Everything solid that touches the origin.
static inline ovl_near_def ovl_default_near_def(void)
{
    ovl_near_def def = {sizeof def, ovl_shape_at(ovl_sphere(0), ovl_vec(0, 0, 0)), 0, NULL};
    return def;
}

/// A component near a shape.
typedef struct ovl_near_hit {
    ovl_component component;
    uint64_t user_data;
    ovl_gap gap;
} ovl_near_hit;

/// The distance or penetration depth to each component that is near enough, in creation order.
OVL_API ovl_status ovl_find_near(const ovl_world *world, const ovl_near_def *def, ovl_near_hit *hits,
                                 size_t capacity, size_t *count);

#endif
