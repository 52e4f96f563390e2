// What searches cost each component, for a scene that has a `counter`.
#pragma once

#include "broadphase/broadphase.h"

// Counts the pairs that each of these components, and those below them, make with the bodies around them. The
// pair cache is too hot a place to count in, so this asks the index for them again.
OVL_COLD void ovl_count_candidates(const ovl_scene *scene, const ovl_broadphase *index,
                                   const uint32_t *components, size_t count);

// A visitor, as the context of ovl_visit_and_count.
typedef struct ovl_counted_visitor {
    const ovl_scene *scene;
    uint32_t mover; // or OVL_NONE
    ovl_visitor *visit;
    void *context;
} ovl_counted_visitor;

OVL_COLD double ovl_visit_and_count(void *counted, uint32_t component);
