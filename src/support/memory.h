// Allocation and growable arrays. Running out of memory ends the program with a message and
// status 2, so nothing here returns null. Release with `free`.
#pragma once

#include <stddef.h>
#include <stdlib.h>

// Zeroed room for `count` items.
void *allocate(size_t count, size_t item_size) __attribute__((returns_nonnull));

// As realloc: new room is not zeroed.
void *reallocate(void *memory, size_t count, size_t item_size) __attribute__((returns_nonnull));

char *copy_text(const char *text) __attribute__((returns_nonnull));

char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

// Passes on the result of another library's allocation, unless it is null.
void *must_have(void *memory) __attribute__((returns_nonnull));

// A growable array; all zeros is empty. The macros evaluate `array` more than once.
#define ARRAY(type)              \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

#define array_item_size(array) sizeof(__typeof__(*(array)->items))

// Makes room for `wanted` items in all.
#define array_reserve(array, wanted) \
    ((void)((array)->items =         \
                array_with_room((array)->items, &(array)->capacity, wanted, array_item_size(array))))

// Appends a value, which may be a compound literal.
#define array_push(array, ...)                                                                 \
    (array_reserve(array, (array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__), \
     (void)(array)->count++)

// Sets the count. New items are zeroed.
#define array_resize(array, wanted)                                                                     \
    ((void)((array)->items = array_resized((array)->items, &(array)->count, &(array)->capacity, wanted, \
                                           array_item_size(array))))

#define array_free(array) \
    (free((void *)(array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

// The macros' workings.
void *array_grown(void *items, size_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));
void *array_resized(void *items, size_t *count, size_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));

static inline void *array_with_room(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    return items && wanted <= *capacity ? items : array_grown(items, capacity, wanted, item_size);
}
