// What single searches and those made together have in common.
#pragma once

#include "broadphase/state.h"

// How much further than a search's reach the exact tests may report a contact, with room to spare for the
// rounding of points along the way. The padding of bounds covers the part that goes with the sizes.
static inline double ovl_search_slack(const ovl_search *search)
{
    return 2e-8 * ovl_largest(ovl_abs(search->travel)) + 0x1p-48 * ovl_largest(ovl_abs(search->centre));
}

static inline ovl_vec3 ovl_grown(ovl_vec3 reach, double by)
{
    return (ovl_vec3){reach.x + by, reach.y + by, reach.z + by};
}

static inline bool ovl_is_search_measurable(const ovl_search *search)
{
    return ovl_is_measurable(search->centre, ovl_add(search->reach, ovl_abs(search->travel)));
}
