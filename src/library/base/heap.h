// Keeps the first few of any number of items, and sorts them, in the caller's memory.
// qsort would do for sorting, but it allocates behind the world's allocator.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct ovl_heap {
    void *items;
    size_t count, capacity, item_size;
    bool (*before)(const void *context, const void *a, const void *b);
    const void *context;
} ovl_heap;

// Adds an item. When the heap is full, the last in order falls out.
void ovl_heap_offer(ovl_heap *heap, const void *item);

// Sorts the items, whether or not they form a heap.
void ovl_heap_sort(const ovl_heap *heap);
