// An allocator that fails on cue, and keeps account of what it has lent.
#pragma once

#include <overlap/world.h>

typedef struct failing_allocator {
    size_t fail_at;  // the request to refuse, counting from 1; 0 for none
    bool persistent; // refuse the later ones too
    size_t requests, refusals;
    size_t blocks_lent;
    bool misused; // a size was not a multiple of its alignment, or came back changed
} failing_allocator;

ovl_allocator allocator_hooks(failing_allocator *allocator);
