// The calls of queries.h that ask one question. A query is recorded once it has been answered, with how much
// it found.
#include "query/queries.h"
#include "api/world.h"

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

ovl_status ovl_cast_nearest(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hit)
{
    OVL_USE_DEFAULT_MODE();
    ovl_view all;
    ovl_refusal *why = refusal_in_cast(def);
    OVL_TRY(ovl_check_list(why, hit, 1, "the place for the result"));
    OVL_TRY(enter(world, &all, why));
    OVL_TRY(ovl_query_nearest(&all, def, hit, why));
    OVL_RECORD_QUERY(world, cast_nearest, def, ovl_found_all(hit->component.generation != 0));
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
    OVL_RECORD_QUERY(world, cast_any, def, ovl_found_all(*met));
    return OVL_OK;
}

ovl_status ovl_cast_against(const ovl_cast_def *def, const ovl_placed_shape *other, ovl_cast_hit *hits,
                            size_t capacity, size_t *count)
{
    OVL_USE_DEFAULT_MODE();
    ovl_refusal *why = refusal_in_cast(def);
    ovl_volume target;
    OVL_TRY(ovl_accept_placed(why, other, &target));
    return ovl_query_all(&(ovl_view){.lone = &target}, def,
                         (ovl_results){hits, sizeof *hits, capacity, count}, why);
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
