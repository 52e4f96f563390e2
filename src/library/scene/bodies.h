// Shapes and filters: which bodies are solid, where they are, and which pairs overlap.
#pragma once

#include "scene/scene.h"

static inline ovl_quat ovl_no_rotation(void)
{
    return (ovl_quat){0, 0, 0, 1};
}

static inline ovl_shape_kind ovl_kind_of(const ovl_scene *scene, uint32_t component)
{
    return (ovl_shape_kind)(scene->states.items[component].flags & OVL_SHAPE_BITS);
}

// Before scaling.
static inline ovl_shape ovl_shape_of(const ovl_scene *scene, uint32_t component)
{
    return (ovl_shape){ovl_kind_of(scene, component), ovl_has(scene, component, OVL_HAS_NODE)
                                                          ? ovl_node_of(scene, component)->shape_size
                                                          : scene->bodies.items[component].size};
}

// Null unless its shape is a geometry.
static inline const ovl_geometry *ovl_geometry_of(const ovl_scene *scene, uint32_t component)
{
    return ovl_kind_of(scene, component) == OVL_SHAPE_GEOMETRY ? ovl_node_of(scene, component)->geometry
                                                               : NULL;
}

static inline ovl_quat ovl_body_rotation(const ovl_scene *scene, uint32_t component)
{
    return ovl_has(scene, component, OVL_TURNED) ? scene->rotations.items[component] : ovl_no_rotation();
}

static inline ovl_transform ovl_body_transform(const ovl_scene *scene, uint32_t component)
{
    bool scaled = ovl_has(scene, component, OVL_SCALED);
    return (ovl_transform){scene->bodies.items[component].position, ovl_body_rotation(scene, component),
                           scaled ? ovl_node_of(scene, component)->body_scale : (ovl_vec3){1, 1, 1}};
}

static inline ovl_volume ovl_volume_of(const ovl_scene *scene, uint32_t component)
{
    const ovl_body *body = &scene->bodies.items[component];
    return (ovl_volume){ovl_kind_of(scene, component), body->position, ovl_body_rotation(scene, component),
                        body->size, ovl_geometry_of(scene, component)};
}

// Fetches what ovl_volume_of reads of a primitive.
static inline void ovl_prefetch_body(const ovl_scene *scene, uint32_t component)
{
    ovl_prefetch_scattered(&scene->states.items[component]);
    ovl_prefetch_scattered(&scene->bodies.items[component].position.x);
    ovl_prefetch_scattered(&scene->bodies.items[component].size.z);
    if (scene->rotations.count > 0)
        ovl_prefetch_scattered(&scene->rotations.items[component]);
}

// Whether either component lists the other's actor in its `ignores`.
bool ovl_either_ignores(const ovl_scene *scene, uint32_t a, uint32_t b);

// The pair's response: the weaker of the two sides'.
static inline ovl_response ovl_response_between(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    const ovl_pairing *first = &scene->pairings.items[a], *second = &scene->pairings.items[b];
    if (OVL_UNLIKELY(first->has_ignores | second->has_ignores) && ovl_either_ignores(scene, a, b))
        return OVL_IGNORE;
    uint32_t meet = first->meets >> second->channel & second->meets >> first->channel & 1;
    uint32_t block = first->blocks >> second->channel & second->blocks >> first->channel & 1;
    return (ovl_response)(meet + block);
}

// For two different components.
static inline bool ovl_may_overlap(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    const ovl_pairing *first = &scene->pairings.items[a], *second = &scene->pairings.items[b];
    return (ovl_response_between(scene, a, b) == OVL_OVERLAP) & (first->tracked != 0) &
           (second->tracked != 0) & ((first->actor != second->actor) | first->self_overlap);
}

// Only for a scene that has a `counter`.
OVL_COLD void ovl_count_cost(const ovl_scene *scene, ovl_cost cost, uint32_t component);

// The one test that decides, for two solid components.
bool ovl_bodies_intersect(const ovl_scene *scene, uint32_t a, uint32_t b);

static inline bool ovl_overlapping(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    return ovl_may_overlap(scene, a, b) && ovl_bodies_intersect(scene, a, b);
}

// A filter with its responses as ovl_pairing has them.
typedef struct ovl_packed_filter {
    uint32_t channel, meets, blocks;
    bool collision, events;
} ovl_packed_filter;

ovl_packed_filter ovl_pack_filter(const ovl_filter *filter);
ovl_filter ovl_unpack_filter(ovl_packed_filter packed);

static inline ovl_packed_filter ovl_filter_of(const ovl_scene *scene, uint32_t component)
{
    const ovl_pairing *pairing = &scene->pairings.items[component];
    return (ovl_packed_filter){pairing->channel, pairing->meets, pairing->blocks,
                               ovl_has(scene, component, OVL_COLLISION),
                               ovl_has(scene, component, OVL_EVENTS)};
}

// These only store. Call ovl_collision_changed afterwards. `geometry` is null for a primitive.
void ovl_store_shape(ovl_scene *scene, uint32_t component, const ovl_shape *shape,
                     const ovl_geometry *geometry);
void ovl_store_filter(ovl_scene *scene, uint32_t component, ovl_packed_filter filter);
void ovl_store_ignores(ovl_scene *scene, uint32_t component, const ovl_actor *actors, size_t count);

// Works out anew whether a component is solid, after a change to its shape, its filter or its actor's flags.
void ovl_collision_changed(ovl_scene *scene, uint32_t component);

// Outside a step, notes for the broadphase that a body has been published, even if to where it was.
static inline void ovl_body_moved(ovl_scene *scene, uint32_t component)
{
    const ovl_indices *changed = &scene->changed;
    bool just_altered = changed->count > 0 && changed->items[changed->count - 1] == (component | OVL_ALTERED);
    if (ovl_has(scene, component, OVL_SOLID) && !just_altered)
        OVL_PUSH(scene->memory, scene->changed, component);
}
