// Named zones, for the host's profiler.
#pragma once

#include "base/platform.h"

#include <overlap/profiling.h>

static inline bool ovl_wants_zones(const ovl_profiler *profiler)
{
    return OVL_UNLIKELY(profiler->begin_zone || profiler->end_zone);
}

// Returns what ovl_end_zone must be given.
static inline uint64_t ovl_begin_zone(const ovl_profiler *profiler, ovl_zone zone)
{
    return OVL_UNLIKELY(profiler->begin_zone) ? profiler->begin_zone(profiler->context, &zone) : 0;
}

static inline void ovl_end_zone(const ovl_profiler *profiler, ovl_zone zone, uint64_t begun)
{
    if (OVL_UNLIKELY(profiler->end_zone))
        profiler->end_zone(profiler->context, &zone, begun);
}
