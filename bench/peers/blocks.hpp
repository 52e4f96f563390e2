// Sharing a range among a peer's threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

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
