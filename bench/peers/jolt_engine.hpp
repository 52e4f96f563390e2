// What the two halves of Jolt's module share. One finds pairs and casts rays, and the other walks.
#pragma once

#include "blocks.hpp"

#include <overlap/engine_module.h>

// What the module's `create` returns.
struct jolt_engine {
    virtual ~jolt_engine() = default;
};

template <typename kind> kind &engine_as(void *engine)
{
    return *static_cast<kind *>(static_cast<jolt_engine *>(engine));
}

// Null for any strategy but the first.
jolt_engine *create_walkers(const ovl_engine_setup &setup);
uint32_t walk_characters(void *engine, const ovl_engine_frame *frame, double *centres);
