#include "failing_allocator.h"

#include <stdlib.h>

// Sits just before each block.
typedef struct receipt {
    void *start;
    size_t size;
} receipt;

static void *allocate(void *context, size_t size, size_t alignment)
{
    failing_allocator *allocator = context;
    allocator->requests++;
    if (allocator->requests == allocator->fail_at || (allocator->persistent && allocator->refusals > 0)) {
        allocator->refusals++;
        return NULL;
    }
    allocator->misused |= size % alignment != 0;
    size_t lead = alignment > sizeof(receipt) ? alignment : sizeof(receipt);
    void *start;
    if (posix_memalign(&start, lead, lead + size) != 0)
        abort();
    // Not zeros, which would hide a field that was never set.
    receipt *block = memset((char *)start + lead, 0xa5, size);
    block[-1] = (receipt){start, size};
    allocator->blocks_lent++;
    return block;
}

static void release(void *context, void *memory, size_t size)
{
    failing_allocator *allocator = context;
    receipt given = ((receipt *)memory)[-1];
    allocator->misused |= given.size != size;
    allocator->blocks_lent--;
    free(given.start);
}

ovl_allocator allocator_hooks(failing_allocator *allocator)
{
    return (ovl_allocator){allocate, release, allocator};
}
