// The calls of queries.h. A query is recorded once it has been answered, with how much it found.
#include "query/queries.h"
#include "api/world.h"

enum {
    CAST_GRAIN = 64
};

static ovl_found found_in(ovl_results results)
{
    return (ovl_found){*results.count, ovl_smaller(*results.count, results.capacity)};
}

// Whether a caller's struct, which may be null or of an earlier release, has a pointer.
#define HAS_POINTER(type, given, field) ((given) && (given)->size >= offsetof(type, field) + sizeof(void *))

// Where the caller wants to be told of a refusal, or null.
static ovl_refusal *refusal_in(const ovl_query_filter *filter)
{
    return HAS_POINTER(ovl_query_filter, filter, refusal) ? filter->refusal : NULL;
}

static ovl_refusal *refusal_in_cast(const ovl_cast_def *def)
{
    return HAS_POINTER(ovl_cast_def, def, filter) ? refusal_in(def->filter) : NULL;
}

static inline ovl_status enter(const ovl_world *world, ovl_view *all, ovl_refusal *why)
{
    ovl_status status = ovl_enter_query(world, all);
    return status == OVL_OK ? status : ovl_refuse_plainly(why, status);
}

ovl_status ovl_get_past_body(const ovl_world *world, ovl_component component, ovl_instant at,
                             ovl_placed_shape *body)
{
    OVL_USE_DEFAULT_MODE();
    ovl_view view;
    OVL_TRY(body ? ovl_enter_query(world, &view) : OVL_ERROR_INVALID_ARGUMENT);
    OVL_TRY(ovl_is_component(view.scene, component) ? ovl_view_at(&view, at, NULL) : OVL_ERROR_STALE_HANDLE);
    ovl_past_body then = ovl_recall_between(view.scene, component.index, view.time);
    *body = (ovl_placed_shape){then.shape, then.geometry, then.transform};
    return OVL_OK;
}

ovl_status ovl_overlap_placed(const ovl_world *world, const ovl_placed_shape *shape,
                              const ovl_query_filter *filter, ovl_component *found, size_t capacity,
                              size_t *count)
{
    OVL_USE_DEFAULT_MODE();
    ovl_view all;
    ovl_results results = {found, sizeof *found, capacity, count};
    OVL_TRY(enter(world, &all, refusal_in(filter)));
    OVL_TRY(ovl_query_overlaps(&all, shape, filter, results, refusal_in(filter)));
    OVL_RECORD_QUERY(world, overlap_placed, *shape, filter, found_in(results));
    return OVL_OK;
}

// If either is null, the result has no shape, and so is refused.
static ovl_placed_shape placed_from(const ovl_shape *shape, const ovl_transform *transform)
{
    return shape && transform ? (ovl_placed_shape){*shape, NULL, *transform} : (ovl_placed_shape){0};
}

ovl_status ovl_overlap_shape(const ovl_world *world, const ovl_shape *shape, const ovl_transform *transform,
                             const ovl_query_filter *filter, ovl_component *found, size_t capacity,
                             size_t *count)
{
    ovl_placed_shape placed = placed_from(shape, transform);
    return ovl_overlap_placed(world, &placed, filter, found, capacity, count);
}

static ovl_status cast_all(const ovl_world *world, const ovl_cast_def *def, ovl_results hits)
{
    OVL_USE_DEFAULT_MODE();
    ovl_view all;
    ovl_refusal *why = refusal_in_cast(def);
    OVL_TRY(enter(world, &all, why));
    OVL_TRY(ovl_query_all(&all, def, hits, why));
    OVL_RECORD_QUERY(world, cast_all, def, found_in(hits));
    return OVL_OK;
}

ovl_status ovl_cast_all(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hits, size_t capacity,
                        size_t *count)
{
    return cast_all(world, def, (ovl_results){hits, sizeof *hits, capacity, count});
}

ovl_status ovl_cast_shape(const ovl_world *world, const ovl_shape *shape, const ovl_transform *transform,
                          ovl_vec3 goal, const ovl_query_filter *filter, ovl_hit *hits, size_t capacity,
                          size_t *count)
{
    ovl_cast_def def = {sizeof def, false, placed_from(shape, transform), goal, filter};
    return cast_all(world, &def, (ovl_results){hits, sizeof *hits, capacity, count});
}

ovl_status ovl_cast_ray(const ovl_world *world, ovl_vec3 start, ovl_vec3 goal, const ovl_query_filter *filter,
                        ovl_hit *hits, size_t capacity, size_t *count)
{
    ovl_placed_shape point = ovl_shape_at(ovl_sphere(0), start);
    return ovl_cast_shape(world, &point.shape, &point.transform, goal, filter, hits, capacity, count);
}

// Either `hits` or `met` has an answer for each cast.
static ovl_found count_met(const ovl_cast_hit *hits, const bool *met, size_t count)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += hits ? hits[i].component.generation != 0 : met[i];
    return (ovl_found){found, found};
}

ovl_status ovl_cast_nearest(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hit)
{
    OVL_USE_DEFAULT_MODE();
    ovl_view all;
    ovl_refusal *why = refusal_in_cast(def);
    OVL_TRY(ovl_check_list(why, hit, 1, "the place for the result"));
    OVL_TRY(enter(world, &all, why));
    OVL_TRY(ovl_query_nearest(&all, def, hit, why));
    OVL_RECORD_QUERY(world, cast_nearest, def, count_met(hit, NULL, 1));
    return OVL_OK;
}

ovl_status ovl_cast_any(const ovl_world *world, const ovl_cast_def *def, bool *met)
{
    OVL_USE_DEFAULT_MODE();
    ovl_view all;
    ovl_refusal *why = refusal_in_cast(def);
    OVL_TRY(ovl_check_list(why, met, 1, "the place for the result"));
    OVL_TRY(enter(world, &all, why));
    OVL_TRY(ovl_query_any(&all, def, met, why));
    OVL_RECORD_QUERY(world, cast_any, def, count_met(NULL, met, 1));
    return OVL_OK;
}

// Either `hits` or `met` is wanted.
typedef struct batch {
    ovl_view all;
    const ovl_cast_def *defs;
    ovl_cast_hit *hits;
    bool *met;
    atomic_size_t first_bad;
} batch;

// The caller's definitions may be of another release, and so of another size.
static ovl_status cast_entry(const batch *self, size_t index, ovl_refusal *why)
{
    const ovl_cast_def *def = (const ovl_cast_def *)((const char *)self->defs + index * self->defs->size);
    if (def->size != self->defs->size || def->size % _Alignof(ovl_cast_def) != 0)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT,
                          "its size is not set, or is not that of the first");
    return self->hits ? ovl_query_nearest(&self->all, def, &self->hits[index], why)
                      : ovl_query_any(&self->all, def, &self->met[index], why);
}

static void cast_range(void *context, ovl_range range)
{
    batch *self = context;
    range.begin += range.begin == 0; // the first is done
    for (size_t i = range.begin;
         i < range.end && i < atomic_load_explicit(&self->first_bad, memory_order_relaxed); i++) {
        size_t bad = cast_entry(self, i, NULL) == OVL_OK ? 0 : SIZE_MAX;
        while (i < bad && !atomic_compare_exchange_weak(&self->first_bad, &bad, i))
            continue;
    }
}

static ovl_status cast_batch(ovl_world *world, batch *self, size_t count, size_t *bad_entry)
{
    ovl_status status = ovl_enter_query(world, &self->all);
    if (status != OVL_OK)
        return ovl_refuse_plainly(ovl_why(world), status);
    if (count == 0)
        return OVL_OK;
    if (!self->defs || (!self->hits && !self->met))
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT,
                          "the list of casts, or of results, is null");

    // The first is cast alone, since its size says where the others are.
    size_t bad = 0;
    if (cast_entry(self, 0, NULL) == OVL_OK) {
        double before = world->workers.parallel_seconds;
        ovl_for_ranges(&world->workers, count, CAST_GRAIN, cast_range, self);
        world->stepper.parallel_cast_seconds += world->workers.parallel_seconds - before;
        bad = self->first_bad;
    }
    if (bad == SIZE_MAX)
        return OVL_OK;
    if (bad_entry)
        *bad_entry = bad;
    ovl_refusal why;
    status = cast_entry(self, bad, &why);
    return OVL_REFUSE(&world->why, status, "cast %zu: %s", bad, why.message);
}

ovl_status ovl_cast_nearest_batch(ovl_world *world, const ovl_cast_def *defs, size_t count,
                                  ovl_cast_hit *hits, size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(cast_batch(world, &(batch){.defs = defs, .hits = hits, .first_bad = SIZE_MAX}, count, bad_entry));
    OVL_RECORD_QUERY(world, cast_nearest_batch, count, defs, count_met(hits, NULL, count));
    return OVL_OK;
}

ovl_status ovl_cast_any_batch(ovl_world *world, const ovl_cast_def *defs, size_t count, bool *met,
                              size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(cast_batch(world, &(batch){.defs = defs, .met = met, .first_bad = SIZE_MAX}, count, bad_entry));
    OVL_RECORD_QUERY(world, cast_any_batch, count, defs, count_met(NULL, met, count));
    return OVL_OK;
}

ovl_status ovl_find_near(const ovl_world *world, const ovl_near_def *def, ovl_near_hit *hits, size_t capacity,
                         size_t *count)
{
    OVL_USE_DEFAULT_MODE();
    ovl_view all;
    ovl_results results = {hits, sizeof *hits, capacity, count};
    ovl_refusal *why = HAS_POINTER(ovl_near_def, def, filter) ? refusal_in(def->filter) : NULL;
    OVL_TRY(enter(world, &all, why));
    OVL_TRY(ovl_query_near(&all, def, results, why));
    OVL_RECORD_QUERY(world, find_near, def, found_in(results));
    return OVL_OK;
}

ovl_status ovl_measure_gap(const ovl_placed_shape *asking, const ovl_placed_shape *other, ovl_gap *gap)
{
    OVL_USE_DEFAULT_MODE();
    ovl_volume volumes[2];
    OVL_TRY(ovl_accept_placed(NULL, asking, &volumes[0]));
    OVL_TRY(ovl_accept_placed(NULL, other, &volumes[1]));
    if (!gap)
        return OVL_ERROR_INVALID_ARGUMENT;
    return ovl_find_gap(&volumes[0], &volumes[1], (double)INFINITY, gap) ? OVL_OK : OVL_ERROR_INVALID_NUMBER;
}
