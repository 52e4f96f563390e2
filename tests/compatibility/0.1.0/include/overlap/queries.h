/// Read-only questions about the bodies of solid components. They never allocate.
///
/// Each sets `count` to the number of components found, and stores the first `capacity` of them in
/// a fixed order. A capacity of 1 therefore gives a cast's nearest hit.
#ifndef OVERLAP_QUERIES_H
#define OVERLAP_QUERIES_H

#include <overlap/components.h>

/// Which components a query sees.
typedef struct ovl_query_filter {
    uint32_t size;
    uint32_t channels;           ///< bit `1 << channel` for each channel to find: all by default
    uint32_t trace_channel;      ///< a component's response to this channel...
    ovl_response least_response; ///< ...must be at least this: OVL_IGNORE, so any, by default
    const ovl_actor *ignore;     ///< actors to leave out; stale ones are harmless
    size_t ignore_count;
} ovl_query_filter;

/// Everything solid.
static inline ovl_query_filter ovl_default_query_filter(void)
{
    ovl_query_filter filter = {sizeof filter, UINT32_MAX, OVL_CHANNEL_VISIBILITY, OVL_IGNORE, NULL, 0};
    return filter;
}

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

#endif
