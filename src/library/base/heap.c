#include "base/heap.h"

#include <string.h>

static char *item_at(const ovl_heap *heap, size_t index)
{
    return (char *)heap->items + index * heap->item_size;
}

static bool comes_before(const ovl_heap *heap, size_t a, size_t b)
{
    return heap->before(heap->context, item_at(heap, a), item_at(heap, b));
}

static void exchange(const ovl_heap *heap, size_t a, size_t b)
{
    char *restrict first = item_at(heap, a), *restrict second = item_at(heap, b);
    for (size_t i = 0, size = heap->item_size; i < size; i++) {
        char held = first[i];
        first[i] = second[i];
        second[i] = held;
    }
}

static void sink(const ovl_heap *heap, size_t at, size_t count)
{
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && comes_before(heap, child, child + 1))
            child++;
        if (!comes_before(heap, at, child))
            return;
        exchange(heap, at, child);
    }
}

void ovl_heap_offer(ovl_heap *heap, const void *item)
{
    if (heap->count < heap->capacity) {
        size_t at = heap->count++;
        memcpy(item_at(heap, at), item, heap->item_size);
        for (; at > 0 && comes_before(heap, (at - 1) / 2, at); at = (at - 1) / 2)
            exchange(heap, (at - 1) / 2, at);
    } else if (heap->count > 0 && heap->before(heap->context, item, heap->items)) {
        memcpy(heap->items, item, heap->item_size);
        sink(heap, 0, heap->count);
    }
}

void ovl_heap_sort(const ovl_heap *heap)
{
    for (size_t at = heap->count / 2; at > 0; at--)
        sink(heap, at - 1, heap->count);
    for (size_t count = heap->count; count > 1; count--) {
        exchange(heap, 0, count - 1);
        sink(heap, 0, count - 1);
    }
}
