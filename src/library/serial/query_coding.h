// The arguments of queries, which can be most of a server's calls. One query is usually much like the last
// that its thread asked: the same shape and view, from near where that began or ended. So each thread has a
// *lane*, and a query is stored as its differences from the latest in its lane.
#pragma once

#include "serial/coder.h"

enum {
    OVL_LANES = 33
};

// What a lane remembers.
typedef struct ovl_question {
    _Alignas(OVL_CACHE_LINE) ovl_shape shape;
    ovl_transform transform;
    ovl_vec3 goal;
    double within;
    unsigned view;           // whether it has a filter, an `at` and `each_triangle`
    ovl_query_filter filter; // but for what it points to
    ovl_instant at;
} ovl_question;

// How many components a query found, or how many of a batch met one, and how many of those the caller had
// room for.
typedef struct ovl_found {
    size_t count, stored;
} ovl_found;

// For a caller that had room for all. Only so many bits of a large batch's count are kept.
static inline ovl_found ovl_found_all(size_t count)
{
    count %= 1U << 30;
    return (ovl_found){count, count};
}

// Gives the coder OVL_LANES of them, as they are at the start of a recording.
void ovl_start_lanes(ovl_coder *coder, ovl_question *latest);

void ovl_code_overlap_query(ovl_coder *coder, ovl_placed_shape *shape, const ovl_query_filter **filter);
void ovl_code_cast(ovl_coder *coder, ovl_cast_def *def);
void ovl_code_casts(ovl_coder *coder, const ovl_cast_def **defs, size_t *count);
void ovl_code_near(ovl_coder *coder, ovl_near_def *def);
void ovl_code_found(ovl_coder *coder, ovl_found *found);

// It is told against another.
void ovl_code_instant(ovl_coder *coder, ovl_instant *at, ovl_instant before);

// In bulk_query_coding.c. The places for results are left out.
void ovl_code_bulk_rays(ovl_coder *coder, ovl_bulk_ray_def *def);
void ovl_code_bulk_overlaps(ovl_coder *coder, ovl_bulk_overlap_def *def);
