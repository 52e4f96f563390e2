// When each page of an array was last written, so that a copy of it can skip the pages that it already has.
#pragma once

#include "base/memory.h"

enum {
    OVL_PAGE_ITEMS = 16
};

// All zeros is empty. Time stands at 0, and writes cost nothing, until the first copy is made.
typedef struct ovl_page_times {
    OVL_ARRAY(_Atomic uint64_t) written; // a time for each page
    _Atomic uint64_t now;
} ovl_page_times;

// Whether any copy has been made. Until then there is no need to call ovl_will_write.
static inline bool ovl_is_watched(const ovl_page_times *times)
{
    return atomic_load_explicit(&times->now, memory_order_relaxed) > 0;
}

// Call it before writing an item. Several threads may call it at once.
static inline void ovl_will_write(ovl_page_times *times, size_t item)
{
    OVL_ASSERT(item / OVL_PAGE_ITEMS < times->written.count);
    uint64_t now = atomic_load_explicit(&times->now, memory_order_relaxed);
    if (now > 0)
        atomic_store_explicit(&times->written.items[item / OVL_PAGE_ITEMS], now, memory_order_relaxed);
}

static inline void ovl_will_write_range(ovl_page_times *times, size_t first, size_t count)
{
    for (size_t item = first; item < first + count; item += OVL_PAGE_ITEMS - item % OVL_PAGE_ITEMS)
        ovl_will_write(times, item);
}

// Makes sure that an array of `count` items has all its pages. False if memory ran out.
static inline bool ovl_extend_pages(ovl_memory *memory, ovl_page_times *times, size_t count)
{
    size_t pages = (count + OVL_PAGE_ITEMS - 1) / OVL_PAGE_ITEMS;
    if (!OVL_RESERVE(memory, times->written, pages))
        return false;
    while (times->written.count < pages)
        atomic_init(&times->written.items[times->written.count++], 0);
    return true;
}

// Returns a time that is later than every write so far, and no later than any write to come. The clock is
// not part of what the array holds, so even readers may advance it.
static inline uint64_t ovl_advance_clock(const ovl_page_times *times)
{
    return atomic_fetch_add_explicit(&((ovl_page_times *)times)->now, 1, memory_order_relaxed) + 1;
}

static inline bool ovl_written_since(const ovl_page_times *times, size_t page, uint64_t time)
{
    return atomic_load_explicit(&times->written.items[page], memory_order_relaxed) >= time;
}
