// A world's allocator, and the growable arrays that hold all of its state.
#pragma once

#include "base/platform.h"

#include <overlap/world.h>
#include <stdatomic.h>

// An index that names nothing.
#define OVL_NONE UINT32_MAX

typedef struct ovl_memory {
    ovl_allocator hook;
    atomic_bool locked; // workers grow their own buffers, and hooks need not be thread safe
    atomic_bool failed; // sticks, so that callers may unwind first and report once
    uint64_t bytes, allocations;
} ovl_memory;

// False if the hook has only one of its two functions.
bool ovl_memory_init(ovl_memory *memory, const ovl_allocator *hook);

// Blocks are aligned to a cache line. A failure is remembered for ovl_failed, unless it was only a try.
void *ovl_allocate(ovl_memory *memory, size_t size);
void *ovl_try_allocate(ovl_memory *memory, size_t size);
void ovl_release(ovl_memory *memory, void *block, size_t size);

static inline bool ovl_failed(const ovl_memory *memory)
{
    return atomic_load_explicit(&memory->failed, memory_order_relaxed);
}

typedef struct ovl_array {
    void *items;
    size_t count, capacity;
    size_t item_size; // known once the array has grown
} ovl_array;

// A typed view of an ovl_array. All zeros is empty.
#define OVL_ARRAY(type)                                                   \
    union {                                                               \
        ovl_array raw;                                                    \
        struct {                                                          \
            type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
            size_t count, capacity;                                       \
        };                                                                \
    }

typedef OVL_ARRAY(uint32_t) ovl_indices;

bool ovl_array_grow(ovl_memory *memory, ovl_array *array, size_t needed, size_t item_size);
bool ovl_array_try_grow(ovl_memory *memory, ovl_array *array, size_t needed, size_t item_size);
void ovl_array_free(ovl_memory *memory, ovl_array *array);

// Gives back all the room past its items. If there is no memory for the smaller block, it stays as it is.
void ovl_array_trim(ovl_memory *memory, ovl_array *array);

// Each is false, with the array unchanged, if memory ran out.
#define OVL_RESERVE(memory, array, needed) \
    ((needed) <= (array).capacity || ovl_array_grow(memory, &(array).raw, needed, sizeof *(array).items))
#define OVL_RESERVE_MORE(memory, array, more) OVL_RESERVE(memory, array, (array).count + (more))
#define OVL_RESIZE(memory, array, length) \
    (OVL_RESERVE(memory, array, length) && ((array).count = (length), true))

// For room that the caller can do without: a refusal does not fail the world.
#define OVL_TRY_RESERVE(memory, array, needed) \
    ((needed) <= (array).capacity || ovl_array_try_grow(memory, &(array).raw, needed, sizeof *(array).items))

// Leaves the item out if memory ran out, which ovl_failed then tells.
#define OVL_PUSH(memory, array, ...) \
    ((void)(OVL_RESERVE_MORE(memory, array, 1) && ((array).items[(array).count++] = (__VA_ARGS__), true)))

// Appends `count` items of `item_size` bytes.
bool ovl_array_append(ovl_memory *memory, ovl_array *array, const void *items, size_t count,
                      size_t item_size);

#define OVL_APPEND(memory, array, from, length) \
    ovl_array_append(memory, &(array).raw, from, length, sizeof *(array).items)

static inline void ovl_array_swap(ovl_array *a, ovl_array *b)
{
    ovl_array held = *a;
    *a = *b;
    *b = held;
}

// Fetches an array's items, and the place of the next.
static inline void ovl_prefetch_array(const ovl_array *array)
{
    if (array->items)
        ovl_prefetch_scattered_bytes(array->items, array->count * array->item_size + 1);
}

static inline size_t ovl_smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}
