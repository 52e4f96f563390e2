#include "base/memory.h"

#include "base/lock.h"

static void *allocate_from_libc(void *context, size_t size, size_t alignment)
{
    (void)context;
    return ovl_aligned_allocate(size, alignment);
}

static void release_to_libc(void *context, void *block, size_t size)
{
    (void)context;
    (void)size;
    ovl_aligned_free(block);
}

bool ovl_memory_init(ovl_memory *memory, const ovl_allocator *hook)
{
    if (hook && !hook->allocate != !hook->release)
        return false;
    ovl_allocator libc = {allocate_from_libc, release_to_libc, NULL};
    *memory = (ovl_memory){.hook = hook && hook->allocate ? *hook : libc};
    return true;
}

static size_t whole_lines(size_t size)
{
    return (size + OVL_CACHE_LINE - 1) / OVL_CACHE_LINE * OVL_CACHE_LINE;
}

void *ovl_try_allocate(ovl_memory *memory, size_t size)
{
    ovl_lock(&memory->locked);
    void *block = memory->hook.allocate(memory->hook.context, whole_lines(size), OVL_CACHE_LINE);
    memory->allocations++;
    if (block)
        memory->bytes += whole_lines(size);
    ovl_unlock(&memory->locked);
    return block;
}

void *ovl_allocate(ovl_memory *memory, size_t size)
{
    void *block = ovl_try_allocate(memory, size);
    if (!block)
        memory->failed = true;
    return block;
}

void ovl_release(ovl_memory *memory, void *block, size_t size)
{
    if (!block)
        return;
    ovl_lock(&memory->locked);
    memory->hook.release(memory->hook.context, block, whole_lines(size));
    memory->bytes -= whole_lines(size);
    ovl_unlock(&memory->locked);
}

static bool try_to_move(ovl_memory *memory, ovl_array *array, size_t capacity, size_t item_size)
{
    void *items = ovl_try_allocate(memory, capacity * item_size);
    if (!items)
        return false;
    if (array->count)
        memcpy(items, array->items, array->count * item_size);
    ovl_release(memory, array->items, array->capacity * item_size);
    *array = (ovl_array){items, array->count, capacity, item_size};
    return true;
}

bool ovl_array_try_grow(ovl_memory *memory, ovl_array *array, size_t needed, size_t item_size)
{
    if (ovl_failed(memory) || needed > SIZE_MAX / 4 / item_size)
        return false;
    // Twice the need, not twice the old capacity, so that a load that wavers does not grow it again.
    return try_to_move(memory, array, 2 * needed + OVL_CACHE_LINE / item_size, item_size);
}

void ovl_array_trim(ovl_memory *memory, ovl_array *array)
{
    if (array->count == 0)
        ovl_array_free(memory, array);
    else if (array->count < array->capacity)
        try_to_move(memory, array, array->count, array->item_size);
}

bool ovl_array_grow(ovl_memory *memory, ovl_array *array, size_t needed, size_t item_size)
{
    bool grown = ovl_array_try_grow(memory, array, needed, item_size);
    if (!grown)
        memory->failed = true;
    return grown;
}

void ovl_array_free(ovl_memory *memory, ovl_array *array)
{
    ovl_release(memory, array->items, array->capacity * array->item_size);
    *array = (ovl_array){0};
}

bool ovl_array_append(ovl_memory *memory, ovl_array *array, const void *items, size_t count, size_t item_size)
{
    if (count == 0)
        return true;
    size_t needed = array->count + count;
    if (needed > array->capacity && !ovl_array_grow(memory, array, needed, item_size))
        return false;
    memcpy((char *)array->items + array->count * item_size, items, count * item_size);
    array->count = needed;
    return true;
}
