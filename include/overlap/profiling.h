/// Hooks that tell a profiler, such as Tracy, where a world's time goes. They change no result.
#ifndef OVERLAP_PROFILING_H
#define OVERLAP_PROFILING_H

#include <overlap/components.h>
#include <overlap/world.h>

/// What a zone covers.
typedef enum ovl_zone_kind {
    OVL_ZONE_PHASE = 0, ///< of a step: "publish", "sweep", "index", "query" or "merge"
    OVL_ZONE_CALL,      ///< a call that a replay makes, such as "ovl_move". A host can mark its own
    OVL_ZONE_LOOP,      ///< a loop that is large enough to split among threads, whether or not it is split
    OVL_ZONE_WORK ///< one worker's part of that loop. Only these come on other threads than the caller's
} ovl_zone_kind;

/// A named stretch of time. The zones of one thread nest.
typedef struct ovl_zone {
    const char *name; ///< valid for as long as the library is loaded
    ovl_zone_kind kind;
    uint32_t
        worker; ///< of OVL_ZONE_WORK, below the world's threads: no two at once have the same. Otherwise 0
} ovl_zone;

/// Work that is laid to a component.
typedef enum ovl_cost {
    OVL_COST_CANDIDATE = 0, ///< it and another were near enough to look at, as one of them was moved
    OVL_COST_IGNORED,       ///< such a pair was set aside only by a list of `ignores`
    OVL_COST_EXACT_TEST,    ///< bounds could not tell whether it overlaps another
    OVL_COST_CAST           ///< a query, sweep or walk tried it, or its own sweep or walk tried another
} ovl_cost;

/// Each hook may be null. It may be called on any of the world's workers, in the default floating-point mode,
/// and may not call the library.
typedef struct ovl_profiler {
    uint32_t size;
    void *context;

    /// Returns whatever end_zone should be given, such as a Tracy context or the time.
    uint64_t (*begin_zone)(void *context, const ovl_zone *zone);
    void (*end_zone)(void *context, const ovl_zone *zone, uint64_t begun);

    /// Also called on any thread that makes a query. Counting slows the world greatly, so time it in another
    /// run.
    void (*count_cost)(void *context, ovl_cost cost, ovl_component component, uint64_t user_data);
} ovl_profiler;

/// No hooks.
static inline ovl_profiler ovl_default_profiler(void)
{
    ovl_profiler profiler = {sizeof profiler, NULL, NULL, NULL, NULL};
    return profiler;
}

/// Replaces the world's profiler; null removes it. It is no part of a snapshot, a save or a recording.
/// Refused inside a callback.
OVL_API ovl_status ovl_set_profiler(ovl_world *world, const ovl_profiler *profiler);

#endif
