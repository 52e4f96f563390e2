/// Worlds: creation, threads, the step, and what it cost.
#ifndef OVERLAP_WORLD_H
#define OVERLAP_WORLD_H

#include <overlap/types.h>

/// Where a world's memory comes from. Leave both functions null for the C library's.
/// They may be called from a worker thread, but never twice at once for one world.
typedef struct ovl_allocator {
    /// Returns `size` bytes, a multiple of `alignment`, or null.
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /// Takes back a block, with the size that was asked for.
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} ovl_allocator;

/// One share of a parallel loop.
typedef void ovl_task(void *job, uint32_t index);

/// A host's job system, in place of OpenMP.
typedef struct ovl_scheduler {
    /// Calls `task(job, i)` once for each i below `count`, on any threads and in any order, and
    /// returns when all are done. Tasks never wait for each other to start.
    void (*parallel_for)(void *context, ovl_task *task, void *job, uint32_t count);
    void *context;
} ovl_scheduler;

/// Broadphase kernels. Events do not depend on the choice.
typedef enum ovl_simd {
    OVL_SIMD_AUTO = 0, ///< the fastest that this processor runs
    OVL_SIMD_SCALAR,   ///< portable C
    OVL_SIMD_AVX2,
    OVL_SIMD_NEON
} ovl_simd;

/// How to make a world.
typedef struct ovl_world_def {
    uint32_t size;
    uint32_t threads;                   ///< 1 by default
    ovl_simd simd;                      ///< OVL_SIMD_AUTO by default
    uint32_t parallel_grain;            ///< fewest items worth a thread; 0 lets each loop choose
    uint32_t max_cascade_depth;         ///< handlers' changes are refused at this depth: 64
    uint32_t max_cascade_notifications; ///< or after this many in one delivery: 1,000,000
    bool pull_back;                     ///< blocked sweeps stop just short: true
    int64_t frame;                      ///< the frame counter's first value
    ovl_allocator allocator;
    ovl_scheduler scheduler;
    double centimetres_per_unit; ///< see ovl_set_centimetres_per_unit; 0 means 1
    uint64_t max_links;          ///< see ovl_set_max_links
    uint32_t history;            ///< see ovl_set_history: 0
} ovl_world_def;

/// One thread, the best kernel and the C library's allocator.
static inline ovl_world_def ovl_default_world_def(void)
{
    ovl_world_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.threads = 1;
    def.max_cascade_depth = 64;
    def.max_cascade_notifications = 1000000;
    def.pull_back = true;
    return def;
}

/// What the last step did, and what the world holds now.
typedef struct ovl_stats {
    uint32_t size;
    uint32_t threads; ///< the largest team that ran in the last step; 1 if nothing was split
    ovl_simd simd;    ///< the kernel in use

    double submit_seconds;   ///< bulk calls that queued moves and walks for the step
    double sweep_seconds;    ///< the turns of queued sweeps and walks
    double publish_seconds;  ///< writing transforms and bounds, and the history
    double index_seconds;    ///< refitting or rebuilding the broadphase
    double query_seconds;    ///< finding the pairs that changed, and sorting them
    double merge_seconds;    ///< the serial diff and dispatch, handlers included
    double parallel_seconds; ///< of all those, the time in loops large enough to split

    uint64_t visited;      ///< due components and their descendants
    uint64_t sweeps;       ///< queued sweeps cast
    uint64_t queries;      ///< components whose candidates were looked up afresh, in parallel
    uint64_t live_queries; ///< updates that queried on the calling thread
    uint64_t cached_pairs; ///< candidate pairs kept for the next step
    uint64_t exact_tests;  ///< candidate pairs that bounds alone could not decide
    uint64_t rebuilds;     ///< times that the broadphase was rebuilt
    uint64_t events;       ///< in the frame's array

    uint64_t actors, components, links;
    uint64_t bytes;         ///< held from the allocator
    uint64_t allocations;   ///< calls to the allocator since the world was made
    uint64_t limited_calls; ///< calls that have passed the link limit, likewise

    double parallel_cast_seconds; ///< before the step, in batches of queries large enough to split
} ovl_stats;

/// Makes a world. A null `def` means the defaults.
OVL_API ovl_status ovl_create_world(const ovl_world_def *def, ovl_world **world);

/// Frees a world, posting no events. Null is harmless. Not for use inside a callback.
OVL_API void ovl_destroy_world(ovl_world *world);

/// Carries out queued moves, walks and plays, lets lagging bodies catch up, tries the begins that the link
/// limit has held back, and advances the frame. Refused inside a callback and while any scope is open.
OVL_API ovl_status ovl_step(ovl_world *world);

/// OVL_OK, or OVL_ERROR_WORLD_FAILED once a change has run out of memory half way.
/// A failed world refuses every call until a snapshot is restored or a save is loaded into it.
OVL_API ovl_status ovl_world_status(const ovl_world *world);

/// The particulars of the latest error from a call on a non-const world. Valid until the next one.
OVL_API const char *ovl_last_error(const ovl_world *world);

/// After a call that changes the world has given OVL_ERROR_LIMIT: true if it did its work all the same, and
/// false if it was refused and had no effect. See ovl_set_max_links and ovl_pending_events.
OVL_API bool ovl_was_carried_out(const ovl_world *world);

/// The frame counter.
OVL_API int64_t ovl_frame(const ovl_world *world);

/// Sets the frame counter, and forgets the history. Refused inside a callback.
OVL_API ovl_status ovl_set_frame(ovl_world *world, int64_t frame);

/// Chooses how many steps are remembered, for queries with an `at`. As each step ends, the world remembers
/// every solid component under that step's frame number. What has not moved lately takes no copy. Lowering it
/// forgets the oldest. Refused inside a callback.
OVL_API ovl_status ovl_set_history(ovl_world *world, uint32_t steps);

/// How many steps are remembered now. The last is the frame before ovl_frame.
OVL_API uint32_t ovl_remembered_frames(const ovl_world *world);

/// Chooses whether blocked sweeps stop short of the contact.
OVL_API ovl_status ovl_set_pull_back(ovl_world *world, bool pull_back);

/// Says how long the world's unit is: 100 for metres. It scales the pull-back and characters' defaults.
OVL_API ovl_status ovl_set_centimetres_per_unit(ovl_world *world, double centimetres);

/// Unless told otherwise, a world holds this many links, and OVL_DEFAULT_LINKS_EACH more for each component,
/// rounding their number up to a multiple of OVL_DEFAULT_LINKS_STEP.
#define OVL_DEFAULT_LINKS 8000000
#define OVL_DEFAULT_LINKS_EACH 32
#define OVL_DEFAULT_LINKS_STEP 65536
/// The turns of one step gather as many touches as the limit on links, and this many more.
#define OVL_SPARE_TOUCHES 65536

/// Limits the links, so that bodies piled up at one spot cannot take all the time and memory; 0 means the
/// default. A call that would pass it makes no more begins, carries out the rest, and gives OVL_ERROR_LIMIT.
/// Each later step tries what was held back, and gives the same while any remains. A callback's calls count
/// as part of the call that it is in, which alone reports. Refused inside a callback.
OVL_API ovl_status ovl_set_max_links(ovl_world *world, uint64_t max_links);

/// Changes the thread count. Events do not depend on it. Refused inside a callback.
OVL_API ovl_status ovl_set_threads(ovl_world *world, uint32_t threads);

/// Whether this build and processor can run a kernel.
OVL_API bool ovl_simd_available(ovl_simd simd);

/// "auto", "scalar", "avx2" and so on; null past the last enumerator.
OVL_API const char *ovl_simd_name(ovl_simd simd);

/// Fills the first `size` bytes of `stats`. Callers want ovl_get_stats.
OVL_API void ovl_read_stats(const ovl_world *world, ovl_stats *stats, size_t size);

/// Times and counters.
static inline ovl_stats ovl_get_stats(const ovl_world *world)
{
    ovl_stats stats;
    ovl_read_stats(world, &stats, sizeof stats);
    return stats;
}

/// Checks every internal invariant, slowly. For tests and bug reports. Refused inside a callback.
OVL_API ovl_status ovl_validate(ovl_world *world);

#endif
