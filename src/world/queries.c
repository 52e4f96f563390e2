// Read-only queries. They keep their results in the caller's array, so they need no memory and no lock.
#include "base/heap.h"
#include "world/arguments.h"
#include "world/sweep.h"

typedef struct query {
    const ovl_world *world;
    ovl_query_filter filter;
    ovl_volume volume;
    ovl_vec3 travel;
    ovl_heap results;
    size_t count;
} query;

static ovl_status accept_query(query *self, const ovl_shape *given_shape,
                               const ovl_transform *given_transform, const ovl_query_filter *filter,
                               const size_t *count)
{
    OVL_TRY(ovl_world_status(self->world));
    self->filter = ovl_default_query_filter();
    if (filter)
        OVL_TRY(ovl_read_def(NULL, &self->filter, filter));
    if (!given_shape || !given_transform || !count || given_shape->kind == OVL_SHAPE_NONE ||
        self->filter.trace_channel >= OVL_CHANNEL_COUNT || (unsigned)self->filter.least_response > OVL_BLOCK)
        return OVL_ERROR_INVALID_ARGUMENT;
    OVL_TRY(ovl_check_list(NULL, self->results.items, self->results.capacity, "the results"));
    OVL_TRY(ovl_check_list(NULL, self->filter.ignore, self->filter.ignore_count, "ignore"));

    ovl_shape shape = *given_shape;
    ovl_transform transform = *given_transform;
    OVL_TRY(ovl_accept_shape(NULL, &shape));
    OVL_TRY(ovl_accept_transform(NULL, &transform, OVL_ALL_PARTS));
    self->volume = ovl_make_volume(&shape, &transform);
    self->results.context = &self->world->scene;
    return OVL_OK;
}

static bool passes_filter(const query *self, uint32_t component)
{
    const ovl_query_filter *filter = &self->filter;
    const ovl_pairing *pairing = &self->world->scene.pairings.items[component];
    return filter->channels >> pairing->channel & 1 &&
           ovl_response_to(pairing, filter->trace_channel) >= filter->least_response &&
           !ovl_is_among(&self->world->scene, pairing->actor, filter->ignore, filter->ignore_count);
}

static size_t search(query *self, ovl_visitor *visit)
{
    const ovl_query_filter *filter = &self->filter;
    ovl_search search = {self->volume.position, ovl_reach(&self->volume), self->travel, filter->channels,
                         filter->least_response > OVL_IGNORE ? 1U << filter->trace_channel : 0};
    ovl_broadphase_search(self->world->tracker.broadphase, &search, visit, self);
    ovl_heap_sort(&self->results);
    return self->count;
}

static bool created_before(const void *scene, const void *a, const void *b)
{
    return ovl_created_before(scene, ((const ovl_component *)a)->index, ((const ovl_component *)b)->index);
}

static double try_overlap(void *context, uint32_t component)
{
    query *self = context;
    ovl_volume body = ovl_volume_of(&self->world->scene, component);
    if (!passes_filter(self, component) || !ovl_intersect(&self->volume, &body))
        return 1;
    ovl_component found = ovl_component_handle(&self->world->scene, component);
    ovl_heap_offer(&self->results, &found);
    self->count++;
    return 1;
}

ovl_status ovl_overlap_shape(const ovl_world *world, const ovl_shape *shape, const ovl_transform *transform,
                             const ovl_query_filter *filter, ovl_component *found, size_t capacity,
                             size_t *count)
{
    query self = {.world = world, .results = {found, 0, capacity, sizeof *found, created_before, NULL}};
    OVL_TRY(accept_query(&self, shape, transform, filter, count));
    *count = search(&self, try_overlap);
    return OVL_OK;
}

static double try_cast(void *context, uint32_t component)
{
    query *self = context;
    ovl_hit hit;
    if (!passes_filter(self, component) ||
        !ovl_cast_at(self->world, &self->volume, self->travel, component, &hit))
        return 1;
    ovl_heap_offer(&self->results, &hit);
    self->count++;
    return 1;
}

ovl_status ovl_cast_shape(const ovl_world *world, const ovl_shape *shape, const ovl_transform *transform,
                          ovl_vec3 goal, const ovl_query_filter *filter, ovl_hit *hits, size_t capacity,
                          size_t *count)
{
    query self = {.world = world, .results = {hits, 0, capacity, sizeof *hits, ovl_hit_comes_before, NULL}};
    OVL_TRY(accept_query(&self, shape, transform, filter, count));
    OVL_TRY(ovl_check_vector(NULL, goal, "the goal"));
    self.travel = ovl_sub(goal, self.volume.position);
    *count = search(&self, try_cast);
    return OVL_OK;
}

ovl_status ovl_cast_ray(const ovl_world *world, ovl_vec3 start, ovl_vec3 goal, const ovl_query_filter *filter,
                        ovl_hit *hits, size_t capacity, size_t *count)
{
    ovl_shape point = ovl_sphere(0);
    ovl_transform transform = ovl_identity();
    transform.position = start;
    return ovl_cast_shape(world, &point, &transform, goal, filter, hits, capacity, count);
}
