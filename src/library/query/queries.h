// The questions of the public queries, put to a view of all. Each checks what the caller gave. They keep
// their results in the caller's memory, so they need none of their own, and no lock.
#pragma once

#include "base/refusal.h"
#include "query/view.h"

// A caller's array, of which `capacity` items are stored but all are counted.
typedef struct ovl_results {
    void *items;
    size_t item_size, capacity;
    size_t *count;
} ovl_results;

static inline ovl_status ovl_check_results(ovl_refusal *why, ovl_results results)
{
    OVL_TRY(ovl_check_list(why, results.count, 1, "the place for the count"));
    return ovl_check_list(why, results.items, results.capacity, "the place for the results");
}

ovl_status ovl_query_nearest(const ovl_view *all, const ovl_cast_def *def, ovl_cast_hit *hit,
                             ovl_refusal *why);
ovl_status ovl_query_any(const ovl_view *all, const ovl_cast_def *def, bool *met, ovl_refusal *why);

// The results are ovl_cast_hit or ovl_hit.
ovl_status ovl_query_all(const ovl_view *all, const ovl_cast_def *def, ovl_results hits, ovl_refusal *why);

// The results are ovl_component.
ovl_status ovl_query_overlaps(const ovl_view *all, const ovl_placed_shape *shape,
                              const ovl_query_filter *filter, ovl_results found, ovl_refusal *why);

// The results are ovl_near_hit.
ovl_status ovl_query_near(const ovl_view *all, const ovl_near_def *def, ovl_results hits, ovl_refusal *why);
