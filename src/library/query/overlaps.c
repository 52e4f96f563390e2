// Questions about a shape at rest.
#include "base/heap.h"
#include "query/queries.h"
#include "scene/checks.h"

typedef struct query {
    ovl_view view;
    ovl_volume volume;
    double within;
    ovl_heap results; // each of which starts with its component
    size_t count;
    uint32_t target; // the component that is being tried
} query;

static bool created_before(const void *scene, const void *a, const void *b)
{
    return ovl_created_before(scene, ((const ovl_component *)a)->index, ((const ovl_component *)b)->index);
}

static bool gap_comes_before(const void *scene, const void *a, const void *b)
{
    const ovl_near_hit *first = a, *second = b;
    if (first->component.index != second->component.index)
        return created_before(scene, a, b);
    return first->gap.triangle != second->gap.triangle ? first->gap.triangle < second->gap.triangle
                                                       : first->gap.own_triangle < second->gap.own_triangle;
}

static ovl_status ask(query *self, const ovl_placed_shape *shape, const ovl_query_filter *filter,
                      ovl_visitor *visit, ovl_results results, ovl_refusal *why)
{
    OVL_TRY(ovl_narrow_view(&self->view, filter, why));
    OVL_TRY(ovl_check_results(why, results));
    OVL_TRY(ovl_accept_placed(why, shape, &self->volume));
    self->results = (ovl_heap){results.items,   0, results.capacity, results.item_size, self->results.before,
                               self->view.scene};
    ovl_search_view(&self->view, &self->volume, (ovl_vec3){0, 0, 0}, ovl_max(self->within, 0), visit, self);
    ovl_heap_sort(&self->results);
    *results.count = self->count;
    return OVL_OK;
}

static double try_overlap(void *context, uint32_t component)
{
    query *self = context;
    const ovl_scene *scene = self->view.scene;
    if (!ovl_sees(&self->view, component))
        return 1;
    ovl_volume body = ovl_volume_in(&self->view, component);
    if (ovl_intersect(&self->volume, &body)) {
        ovl_component found = ovl_component_handle(scene, component);
        ovl_heap_offer(&self->results, &found);
        self->count++;
    }
    return 1;
}

ovl_status ovl_query_overlaps(const ovl_view *all, const ovl_placed_shape *shape,
                              const ovl_query_filter *filter, ovl_results found, ovl_refusal *why)
{
    return ask(&(query){.view = *all, .results.before = created_before}, shape, filter, try_overlap, found,
               why);
}

static void add_gap(void *context, const ovl_gap *gap)
{
    query *self = context;
    const ovl_scene *scene = self->view.scene;
    ovl_heap_offer(&self->results, &(ovl_near_hit){ovl_component_handle(scene, self->target),
                                                   ovl_user_data_of(scene, self->target), *gap});
    self->count++;
}

static double try_near(void *context, uint32_t component)
{
    query *self = context;
    if (!ovl_sees(&self->view, component))
        return 1;
    ovl_volume body = ovl_volume_in(&self->view, component);
    ovl_gap gap;
    self->target = component;
    if (self->view.each_triangle)
        ovl_find_each_gap(&self->volume, &body, self->within, add_gap, self);
    else if (ovl_find_gap(&self->volume, &body, self->within, &gap))
        add_gap(self, &gap);
    return 1;
}

ovl_status ovl_query_near(const ovl_view *all, const ovl_near_def *def, ovl_results hits, ovl_refusal *why)
{
    ovl_near_def read = ovl_default_near_def();
    OVL_TRY(ovl_read_def(why, &read, def));
    OVL_TRY(ovl_check_vector(why, (ovl_vec3){read.within, 0, 0}, "within"));
    return ask(&(query){.view = *all, .within = read.within, .results.before = gap_comes_before},
               &read.asking, read.filter, try_near, hits, why);
}
