// Memory that is freed all at once, so that the model need not think about it.
#pragma once

#include <stddef.h>

typedef struct arena {
    struct arena_block *newest;
    size_t used, size;
} arena;

// Zeroed memory. Running out ends the test.
void *must_allocate(size_t count, size_t size);
void *arena_take(arena *memory, size_t count, size_t size);
void *arena_copy(arena *memory, const void *items, size_t count, size_t size);
void arena_free(arena *memory);

// `items`, or a larger copy if all of its capacity is in use.
void *arena_make_room(arena *memory, void *items, size_t count, size_t *capacity, size_t size);

#define LIST_OF(type)                                                                     \
    struct {                                                                              \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be bracketed */ \
        size_t count, capacity;                                                           \
    }

#define APPEND(memory, list, item)                                                                    \
    ((list).items =                                                                                   \
         arena_make_room(memory, (list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     (list).items[(list).count] = (item), (list).count++)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
