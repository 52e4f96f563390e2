#include "base/pool.h"

static uint32_t take_lines(ovl_memory *memory, ovl_pool *pool, unsigned size_class)
{
    if (pool->spare[size_class]) {
        uint32_t line = pool->spare[size_class] - 1;
        memcpy(&pool->spare[size_class], pool->lines.items[line].bytes, sizeof(uint32_t));
        return line;
    }
    size_t line = pool->lines.count, end = line + ((size_t)1 << size_class);
    bool grown =
        end < OVL_NONE && ovl_extend_pages(memory, &pool->pages, end) && OVL_RESIZE(memory, pool->lines, end);
    return grown ? (uint32_t)line : OVL_NONE;
}

bool ovl_block_reserve(ovl_memory *memory, ovl_pool *pool, ovl_block *block, size_t needed, size_t item_size)
{
    size_t line_count = (needed * item_size + OVL_CACHE_LINE - 1) / OVL_CACHE_LINE;
    if (line_count <= block->line_count)
        return true;
    unsigned size_class = ovl_bit_width(line_count - 1);
    uint32_t line = size_class < OVL_POOL_CLASSES ? take_lines(memory, pool, size_class) : OVL_NONE;
    if (line == OVL_NONE) {
        memory->failed = true;
        return false;
    }
    ovl_block grown = {line, 1U << size_class, block->count};
    void *items = ovl_edit_block(pool, &grown);
    if (block->count)
        memcpy(items, pool->lines.items + block->line, block->count * item_size);
    ovl_block_free(pool, block);
    *block = grown;
    return true;
}

bool ovl_block_append(ovl_memory *memory, ovl_pool *pool, ovl_block *block, const void *items, size_t count,
                      size_t item_size)
{
    if (count == 0)
        return true;
    if (!ovl_block_reserve(memory, pool, block, block->count + count, item_size))
        return false;
    size_t begin = block->count * item_size, size = count * item_size, first_line = begin / OVL_CACHE_LINE;
    ovl_will_write_range(&pool->pages, block->line + first_line,
                         (begin + size - 1) / OVL_CACHE_LINE - first_line + 1);
    memcpy((char *)(pool->lines.items + block->line) + begin, items, size);
    block->count += (uint32_t)count;
    return true;
}

void ovl_block_free(ovl_pool *pool, ovl_block *block)
{
    if (block->line_count) {
        unsigned size_class = ovl_bit_width(block->line_count - 1);
        ovl_will_write(&pool->pages, block->line);
        memcpy(pool->lines.items[block->line].bytes, &pool->spare[size_class], sizeof(uint32_t));
        pool->spare[size_class] = block->line + 1;
    }
    *block = (ovl_block){0};
}
