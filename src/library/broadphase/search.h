// What single searches and those made together have in common.
#pragma once

#include "broadphase/state.h"

// How much further than a search's reach the exact tests may report a contact, with room to spare for the
// rounding of points along the way. The padding of bounds covers the part that goes with the sizes.
static inline double ovl_search_slack(const ovl_search *search)
{
    return 2e-8 * ovl_largest(ovl_abs(search->travel)) + 0x1p-48 * ovl_largest(ovl_abs(search->centre));
}

// The box around all of a search.
static inline ovl_extent ovl_swept_box(const ovl_search *search)
{
    ovl_vec3 half_way = ovl_scale(search->travel, 0.5);
    return (ovl_extent){ovl_add(search->centre, half_way),
                        ovl_grow(ovl_add(search->reach, ovl_abs(half_way)), ovl_search_slack(search))};
}

static inline bool ovl_is_search_measurable(const ovl_search *search)
{
    return ovl_is_measurable(search->centre, ovl_add(search->reach, ovl_abs(search->travel)));
}
