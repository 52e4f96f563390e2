// A stable parallel radix sort of 32-bit values by 32-bit keys.
#pragma once

#include "threads/workers.h"

static inline uint64_t ovl_keyed(uint32_t key, uint32_t value)
{
    return (uint64_t)key << 32 | value;
}

static inline uint32_t ovl_key_of(uint64_t item)
{
    return (uint32_t)(item >> 32);
}

static inline uint32_t ovl_value_of(uint64_t item)
{
    return (uint32_t)item;
}

// Room for sorting, kept between uses. All zeros is empty.
typedef struct ovl_sorter {
    OVL_ARRAY(uint64_t) keyed, spare;
    ovl_indices tallies;
} ovl_sorter;

// Discards the items and makes room for `count`, which the caller then writes to `keyed`.
bool ovl_sorter_reset(ovl_memory *memory, const ovl_workers *workers, ovl_sorter *sorter, size_t count);

// Sorts `keyed[first, first + count)`, whose keys fit in `key_bits`. `keyed.items` may change.
void ovl_sort(ovl_workers *workers, ovl_sorter *sorter, size_t first, size_t count, unsigned key_bits);

void ovl_sorter_free(ovl_memory *memory, ovl_sorter *sorter);
