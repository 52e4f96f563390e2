// Shapes and filters: which bodies are solid, where they are, and which pairs overlap.
#pragma once

#include "scene/scene.h"

static inline ovl_shape_kind ovl_kind_of(const ovl_scene *scene, uint32_t component)
{
    return (ovl_shape_kind)(scene->states.items[component].flags & OVL_SHAPE_BITS);
}

// Before scaling.
static inline ovl_shape ovl_shape_of(const ovl_scene *scene, uint32_t component)
{
    return (ovl_shape){ovl_kind_of(scene, component), ovl_has(scene, component, OVL_RIGGED)
                                                          ? ovl_rig_of(scene, component)->shape_size
                                                          : scene->bodies.items[component].size};
}

static inline ovl_volume ovl_volume_of(const ovl_scene *scene, uint32_t component)
{
    const ovl_body *body = &scene->bodies.items[component];
    ovl_quat rotation = ovl_has(scene, component, OVL_RIGGED) ? ovl_rig_of(scene, component)->body_rotation
                                                              : (ovl_quat){0, 0, 0, 1};
    return (ovl_volume){ovl_kind_of(scene, component), body->position, rotation, body->size, NULL};
}

// What ovl_volume_of reads, in two stages: the second needs what the first fetches.
static inline void ovl_prefetch_body(const ovl_scene *scene, uint32_t component)
{
    ovl_prefetch(&scene->states.items[component]);
    ovl_prefetch(&scene->rig_indices.items[component]);
    ovl_prefetch(&scene->bodies.items[component].position.x);
    ovl_prefetch(&scene->bodies.items[component].size.z);
}

static inline void ovl_prefetch_rotation(const ovl_scene *scene, uint32_t component)
{
    if (ovl_has(scene, component, OVL_RIGGED))
        ovl_prefetch(&ovl_rig_of(scene, component)->body_rotation);
}

static inline ovl_bounds ovl_plain_bounds(ovl_vec3 origin, const ovl_body *body, unsigned flags)
{
    return ovl_measure(ovl_sub(body->position, origin), body->size,
                       (flags & OVL_SHAPE_BITS) == OVL_SHAPE_BOX);
}

ovl_bounds ovl_bounds_of(const ovl_scene *scene, uint32_t component);

static inline ovl_response ovl_response_to(const ovl_pairing *pairing, unsigned channel)
{
    return (ovl_response)((pairing->meets >> channel & 1) + (pairing->blocks >> channel & 1));
}

// The pair's response: the weaker of the two sides'.
static inline ovl_response ovl_response_of(const ovl_pairing *a, const ovl_pairing *b)
{
    uint32_t meet = a->meets >> b->channel & b->meets >> a->channel & 1;
    uint32_t block = a->blocks >> b->channel & b->blocks >> a->channel & 1;
    return (ovl_response)(meet + block);
}

// For two different components. It is ovl_response_of and both `tracked` flags in one comparison.
static inline bool ovl_pairings_overlap(const ovl_pairing *first, const ovl_pairing *second)
{
    ovl_int_quad a, b;
    memcpy(&a, first, sizeof a);
    memcpy(&b, second, sizeof b);
    ovl_int_quad responses = (ovl_int_quad){a[0], a[1], a[2], a[2]} & (ovl_int_quad){b[2], b[2], b[0], b[1]};
    // Both sides meet, so bits 0 and 2 are clear, and not both block, so bit 1 or 3 is set.
    const uint32_t overlapping = 1 << 0x2 | 1 << 0x8 | 1 << 0xA;
    return overlapping >> ovl_mask_bits(responses == 0) &
           ((first->actor != second->actor) | first->self_overlap);
}

static inline bool ovl_may_overlap(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    return ovl_pairings_overlap(&scene->pairings.items[a], &scene->pairings.items[b]);
}

// The exact test, for two solid components.
bool ovl_test_exactly(const ovl_scene *scene, uint32_t a, uint32_t b);

// The same answer, from the bounds where they prove it.
static inline bool ovl_bodies_intersect(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    const ovl_bounds *bounds = scene->broadphase.bounds.items;
    return !ovl_surely_apart(&bounds[a], &bounds[b]) &&
           (ovl_surely_intersect(&bounds[a], &bounds[b]) || ovl_test_exactly(scene, a, b));
}

static inline bool ovl_overlapping(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    return ovl_may_overlap(scene, a, b) && ovl_bodies_intersect(scene, a, b);
}

ovl_filter ovl_filter_of(const ovl_scene *scene, uint32_t component);

// These only store. Call ovl_collision_changed afterwards.
void ovl_store_shape(ovl_scene *scene, uint32_t component, const ovl_shape *shape);
void ovl_store_filter(ovl_scene *scene, uint32_t component, const ovl_filter *filter);

// Works out whether a component is solid and tracked, leaving the broadphase to the caller.
void ovl_derive_solidity(ovl_scene *scene, uint32_t component);

// Tells the broadphase, outside a step's round, that a body has moved.
void ovl_body_changed(ovl_scene *scene, uint32_t component);

// Likewise that its shape, its filter or its actor's flags have changed.
void ovl_collision_changed(ovl_scene *scene, uint32_t component);

// Moves the broadphase's origin to the crowd, if that is so far away that floats blur it.
void ovl_follow_crowd(ovl_scene *scene);
