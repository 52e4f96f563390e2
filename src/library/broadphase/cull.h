// Culling what a search of the trees has found, by the float shapes of the searches and of the bodies.
#pragma once

#include "broadphase/state.h"

// What each query of a batch is really looking with.
typedef struct ovl_query_shapes {
    ovl_bounds bounds[OVL_QUERY_BATCH];
    ovl_float_shape shapes[OVL_QUERY_BATCH];
} ovl_query_shapes;

// Passes on to `sink` the visits whose proxy's body is not surely apart from the query's shape, nor its
// asker.
bool ovl_cull_visits(const ovl_broadphase *self, const ovl_tree_query *queries,
                     const ovl_query_shapes *shapes, const uint32_t *visits, size_t count,
                     ovl_visits_sink *sink, void *context);
