// Many small lists in one array. They are found by offset, so a snapshot copies them as they lie.
#pragma once

#include "base/page_times.h"

enum {
    OVL_POOL_CLASSES = 28
};

typedef struct ovl_pool_line {
    unsigned char bytes[OVL_CACHE_LINE];
} ovl_pool_line;

// All zeros is empty. Growing any block may move them all.
typedef struct ovl_pool {
    OVL_ARRAY(ovl_pool_line) lines;
    ovl_page_times pages;
    uint32_t spare[OVL_POOL_CLASSES]; // per size, one more than the line of a free block
} ovl_pool;

// A list in a pool. All zeros is empty.
typedef struct ovl_block {
    uint32_t line;
    uint32_t line_count; // a power of two, or 0
    uint32_t count;      // items
} ovl_block;

static inline const void *ovl_block_items(const ovl_pool *pool, const ovl_block *block)
{
    return block->line_count ? pool->lines.items + block->line : NULL;
}

// The same, for writing any of them.
static inline void *ovl_edit_block(ovl_pool *pool, const ovl_block *block)
{
    ovl_will_write_range(&pool->pages, block->line, block->line_count);
    return block->line_count ? pool->lines.items + block->line : NULL;
}

// Makes room for `needed` items, keeping the present ones. `block` must not lie in the pool.
bool ovl_block_reserve(ovl_memory *memory, ovl_pool *pool, ovl_block *block, size_t needed, size_t item_size);

// `items` must not lie in the pool either.
bool ovl_block_append(ovl_memory *memory, ovl_pool *pool, ovl_block *block, const void *items, size_t count,
                      size_t item_size);

void ovl_block_free(ovl_pool *pool, ovl_block *block);
