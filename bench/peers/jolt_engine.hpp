// What the two halves of Jolt's module share. One finds pairs and casts rays, and the other walks.
#pragma once

#include <overlap/engine_module.h>

#include <algorithm>
#include <atomic>

// What the module's `create` returns.
struct jolt_engine {
    virtual ~jolt_engine() = default;
};

template <typename kind> kind &engine_as(void *engine)
{
    return *static_cast<kind *>(static_cast<jolt_engine *>(engine));
}

// Null for any strategy but the first.
jolt_engine *create_walkers(const ovl_engine_setup &setup);
uint32_t walk_characters(void *engine, const ovl_engine_frame *frame, double *centres);

constexpr size_t block_size = 256;

// Hands out blocks of a range to whichever thread asks next.
struct block_queue {
    size_t count;
    std::atomic<size_t> next{0};

    bool take(size_t &first, size_t &length)
    {
        first = next.fetch_add(block_size, std::memory_order_relaxed);
        length = first < count ? std::min(block_size, count - first) : 0;
        return length > 0;
    }
};

// Calls `work(thread)` on each thread of a team that suits `count` items, and returns its size.
template <typename function> uint32_t in_parallel(uint32_t most_threads, size_t count, const function &work)
{
    [[maybe_unused]] int wanted = static_cast<int>(std::min<size_t>(most_threads, count / block_size + 1));
    std::atomic<uint32_t> joined{0};
#ifdef _OPENMP
#pragma omp parallel num_threads(wanted) if (wanted > 1)
#endif
    work(joined++);
    return joined;
}
