// The public questions about a shape at rest. They keep their results in the caller's array, so they need no
// memory and no lock.
#include "api/placed.h"
#include "base/heap.h"
#include "query/view.h"

typedef struct query {
    ovl_view view;
    ovl_volume volume;
    double within;
    ovl_heap results; // each of which starts with its component
    size_t count;
} query;

static bool created_before(const void *scene, const void *a, const void *b)
{
    return ovl_created_before(scene, ((const ovl_component *)a)->index, ((const ovl_component *)b)->index);
}

static ovl_status ask(query *self, const ovl_world *world, const ovl_placed_shape *shape,
                      const ovl_query_filter *filter, ovl_visitor *visit, size_t *count)
{
    OVL_TRY(ovl_open_view(world, filter, &self->view));
    OVL_TRY(ovl_check_results(self->results.items, self->results.capacity, count));
    OVL_TRY(ovl_accept_placed(shape, &self->volume));
    self->results.before = created_before;
    self->results.context = &world->scene;
    ovl_search_view(&self->view, &self->volume, (ovl_vec3){0, 0, 0}, ovl_max(self->within, 0), visit, self);
    ovl_heap_sort(&self->results);
    *count = self->count;
    return OVL_OK;
}

static double try_overlap(void *context, uint32_t component)
{
    query *self = context;
    const ovl_scene *scene = &self->view.world->scene;
    if (!ovl_sees(&self->view, component))
        return 1;
    ovl_volume body = ovl_volume_of(scene, component);
    if (ovl_intersect(&self->volume, &body)) {
        ovl_component found = ovl_component_handle(scene, component);
        ovl_heap_offer(&self->results, &found);
        self->count++;
    }
    return 1;
}

ovl_status ovl_do_overlap_placed(const ovl_world *world, const ovl_placed_shape *shape,
                                 const ovl_query_filter *filter, ovl_component *found, size_t capacity,
                                 size_t *count)
{
    query self = {.results = {.items = found, .capacity = capacity, .item_size = sizeof *found}};
    return ask(&self, world, shape, filter, try_overlap, count);
}

ovl_status ovl_do_overlap_shape(const ovl_world *world, const ovl_shape *shape,
                                const ovl_transform *transform, const ovl_query_filter *filter,
                                ovl_component *found, size_t capacity, size_t *count)
{
    ovl_placed_shape placed = ovl_placed_from(shape, transform);
    return ovl_do_overlap_placed(world, &placed, filter, found, capacity, count);
}

static double try_near(void *context, uint32_t component)
{
    query *self = context;
    const ovl_scene *scene = &self->view.world->scene;
    if (!ovl_sees(&self->view, component))
        return 1;
    ovl_volume body = ovl_volume_of(scene, component);
    ovl_near_hit hit;
    if (ovl_find_gap(&self->volume, &body, self->within, &hit.gap)) {
        hit.component = ovl_component_handle(scene, component);
        hit.user_data = ovl_user_data_of(scene, component);
        ovl_heap_offer(&self->results, &hit);
        self->count++;
    }
    return 1;
}

ovl_status ovl_do_find_near(const ovl_world *world, const ovl_near_def *def, ovl_near_hit *hits,
                            size_t capacity, size_t *count)
{
    OVL_TRY(ovl_world_status(world));
    ovl_near_def read = ovl_default_near_def();
    OVL_TRY(ovl_read_def(NULL, &read, def));
    OVL_TRY(ovl_check_vector(NULL, (ovl_vec3){read.within, 0, 0}, "within"));
    query self = {.within = read.within,
                  .results = {.items = hits, .capacity = capacity, .item_size = sizeof *hits}};
    return ask(&self, world, &read.asking, read.filter, try_near, count);
}

ovl_status ovl_find_triangle(const ovl_world *world, ovl_component component, const ovl_contact *contact,
                             uint32_t *triangle)
{
    OVL_TRY(ovl_world_status(world));
    if (!contact || !triangle)
        return OVL_ERROR_INVALID_ARGUMENT;
    if (!ovl_is_component(&world->scene, component))
        return OVL_ERROR_STALE_HANDLE;
    OVL_TRY(ovl_check_vector(NULL, contact->point, "the point"));
    OVL_TRY(ovl_check_vector(NULL, contact->normal, "the normal"));
    ovl_volume body = ovl_volume_of(&world->scene, component.index);
    *triangle = ovl_triangle_at(&body, contact);
    return OVL_OK;
}
