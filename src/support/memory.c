#include "support/memory.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

void *must_have(void *memory)
{
    if (!memory) {
        fputs("overlap: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}

void *allocate(size_t count, size_t item_size)
{
    return must_have(calloc(count ? count : 1, item_size ? item_size : 1));
}

void *reallocate(void *memory, size_t count, size_t item_size)
{
    size_t size;
    bool too_large = __builtin_mul_overflow(count, item_size, &size);
    return must_have(too_large ? NULL : realloc(memory, size ? size : 1));
}

char *copy_text(const char *text)
{
    return must_have(strdup(text));
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(length < 0 ? NULL : text);
}

void *array_grown(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t doubled = *capacity ? 2 * *capacity : 4;
    *capacity = wanted > doubled ? wanted : doubled;
    return reallocate(items, *capacity, item_size);
}

void *array_resized(void *items, size_t *count, size_t *capacity, size_t wanted, size_t item_size)
{
    char *bytes = array_with_room(items, capacity, wanted, item_size);
    if (wanted > *count)
        memset(bytes + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
    return bytes;
}
