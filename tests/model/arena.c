#include "arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_BYTES = 1 << 16
};

struct arena_block {
    struct arena_block *older;
    max_align_t cells[];
};

void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory) {
        perror("calloc");
        abort();
    }
    return memory;
}

void *arena_take(arena *memory, size_t count, size_t size)
{
    size_t cells = count * size / sizeof(max_align_t) + 1;
    if (memory->used + cells > memory->size) {
        memory->size = cells + BLOCK_BYTES / sizeof(max_align_t);
        memory->used = 0;
        struct arena_block *block = must_allocate(1, sizeof *block + memory->size * sizeof(max_align_t));
        block->older = memory->newest;
        memory->newest = block;
    }
    memory->used += cells;
    return &memory->newest->cells[memory->used - cells];
}

void *arena_copy(arena *memory, const void *items, size_t count, size_t size)
{
    return count > 0 ? memcpy(arena_take(memory, count, size), items, count * size) : NULL;
}

void *arena_make_room(arena *memory, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 4;
    void *larger = arena_take(memory, *capacity, size);
    return count > 0 ? memcpy(larger, items, count * size) : larger;
}

void arena_free(arena *memory)
{
    while (memory->newest) {
        struct arena_block *older = memory->newest->older;
        free(memory->newest);
        memory->newest = older;
    }
    *memory = (arena){0};
}
