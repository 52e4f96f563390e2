// Actors, components and their hierarchy: state, and no events.
//
// A component is a slot in parallel arrays, cut so that each phase of a step streams only what it
// needs. Most components are *plain*: unrotated, unscaled and unattached, so that one position is
// their relative, published and body transform at once. The rest also have a *rig*.
#pragma once

#include "base/pool.h"
#include "broadphase/broadphase.h"
#include "geometry/shapes.h"

#include <overlap/components.h>

// Bits of ovl_state.flags.
enum {
    OVL_SHAPE_BITS = 3, // an ovl_shape_kind
    OVL_ALIVE = 1 << 2,
    OVL_COLLISION = 1 << 3,
    OVL_EVENTS = 1 << 4,
    OVL_KINEMATIC = 1 << 5,
    OVL_SOLID = 1 << 6,
    OVL_RIGGED = 1 << 7,
    OVL_LAGGING = 1 << 8,
    OVL_DEFERRING = 1 << 9,
    OVL_MISSED_PUBLISH = 1 << 10,
    OVL_STARTED = 1 << 11 // a top of an actor that this step has started
};

// Bits of ovl_state.queued. The lowest are the parts; the next say which are in relative space.
enum {
    OVL_RELATIVE_SHIFT = 3,
    OVL_QUEUED_SWEEP = 1 << 6
};

typedef struct ovl_state {
    uint32_t generation;
    uint16_t flags;
    uint8_t queued;
    bool listed; // in ovl_scene.pending; outlives the component, as the entry does
} ovl_state;

typedef struct ovl_body {
    ovl_vec3 position;
    ovl_vec3 size; // as in ovl_volume
} ovl_body;

// All that decides whether a pair may overlap or block.
typedef struct ovl_pairing {
    uint32_t meets, blocks; // a bit for each channel that it does not ignore; that it blocks
    uint32_t tracked;       // its own channel's bit if it is solid and has events, else 0
    uint32_t actor : 24;
    uint32_t channel : 7;
    uint32_t self_overlap : 1; // its actor's
} ovl_pairing;

_Static_assert(sizeof(ovl_pairing) == sizeof(ovl_int_quad), "ovl_may_overlap reads it as a quad");

// A component's neighbours in a list.
typedef struct ovl_siblings {
    uint32_t previous, next;
} ovl_siblings;

// The first line serves walks and exact tests, and the next few serve publishing.
typedef struct ovl_rig {
    _Alignas(OVL_CACHE_LINE) ovl_quat body_rotation;
    uint32_t parent, first_child, last_child;
    ovl_siblings siblings;
    int32_t socket;

    // Meaningful only during a step.
    uint32_t lead;         // the due component whose update reaches this one first
    uint32_t first_change; // of those planned for it
    bool republished;

    ovl_transform relative, published;
    ovl_vec3 body_scale;
    ovl_vec3 shape_size; // before scaling
    ovl_quat queued_rotation;
    ovl_vec3 queued_scale;

    ovl_block bones;   // of ovl_transform: the read buffer, then the edit buffer
    ovl_block ignored; // of ovl_actor, for the queued sweep
    ovl_block scopes;  // of ovl_scope, outermost first
    ovl_block touches; // of ovl_hit, gathered by all its scopes
    ovl_block hits;
} ovl_rig;

typedef struct ovl_scope {
    ovl_transform saved;
    uint32_t first_touch, first_hit; // where its own gathering begins
    bool deferred, require_events, teleport;
} ovl_scope;

typedef struct ovl_actor_record {
    uint32_t generation;
    uint32_t first, last; // components, in creation order; the first is the root
    bool alive : 1, playing : 1, collision : 1, self_overlap : 1, sync : 1;
    bool play_queued : 1;
    bool compound : 1; // it has had more than one component
    uint64_t user_data;
} ovl_actor_record;

typedef struct ovl_scene_counts {
    uint32_t actors, components;
    uint32_t next_order;
    uint32_t open_scopes, deferring;
    bool sweeps_queued;
    bool disturbed; // some pair may be linked but not overlapping, or the reverse
    bool trusted;   // a caller's list has been, so that may last
    uint64_t edits; // a clock that ticks when anything that decides overlap changes between steps
} ovl_scene_counts;

typedef struct ovl_scene {
    ovl_memory *memory;
    ovl_scene_counts counts;

    // One item for each component slot.
    OVL_ARRAY(ovl_state) states;
    OVL_ARRAY(ovl_body) bodies;
    OVL_ARRAY(ovl_vec3) goals; // queued positions
    OVL_ARRAY(ovl_pairing) pairings;
    ovl_indices orders; // creation order
    ovl_indices rig_indices;
    OVL_ARRAY(ovl_siblings) fellows; // in its actor
    OVL_ARRAY(uint64_t) edited;      // when it last changed, by counts.edits

    OVL_ARRAY(ovl_rig) rigs;
    OVL_ARRAY(ovl_actor_record) actors;
    ovl_pool pool;
    ovl_indices spare_components, spare_rigs, spare_actors;

    // Destroyed, but still named by calls in progress.
    ovl_indices dead_components, dead_actors;

    ovl_indices pending; // components that may be due in the next step
    OVL_ARRAY(ovl_actor) queued_plays;

    bool merging;              // a step's plan is being carried out
    ovl_broadphase broadphase; // its proxies are the solid components, by slot
} ovl_scene;

static inline bool ovl_has(const ovl_scene *scene, uint32_t component, unsigned flags)
{
    return scene->states.items[component].flags & flags;
}

static inline void ovl_set_flag(ovl_scene *scene, uint32_t component, unsigned flag, bool on)
{
    uint16_t *flags = &scene->states.items[component].flags;
    *flags = (uint16_t)(on ? *flags | flag : *flags & ~flag);
}

// The component must be rigged. Rigging another may move this one.
static inline ovl_rig *ovl_rig_of(const ovl_scene *scene, uint32_t component)
{
    return &scene->rigs.items[scene->rig_indices.items[component]];
}

// The rigs of one hierarchy are usually made together, so a walk comes to those that follow.
static inline void ovl_prefetch_later_rig(const ovl_scene *scene, uint32_t component)
{
    size_t later = scene->rig_indices.items[component] + 3;
    for (size_t offset = 0; later < scene->rigs.count && offset < offsetof(ovl_rig, ignored);
         offset += OVL_CACHE_LINE)
        ovl_prefetch((const char *)&scene->rigs.items[later] + offset);
}

static inline uint32_t ovl_actor_of(const ovl_scene *scene, uint32_t component)
{
    return scene->pairings.items[component].actor;
}

static inline bool ovl_created_before(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    return scene->orders.items[a] < scene->orders.items[b];
}

static inline ovl_component ovl_component_handle(const ovl_scene *scene, uint32_t component)
{
    return component == OVL_NONE ? (ovl_component){0, 0}
                                 : (ovl_component){component, scene->states.items[component].generation};
}

static inline ovl_actor ovl_actor_handle(const ovl_scene *scene, uint32_t actor)
{
    return (ovl_actor){actor, scene->actors.items[actor].generation};
}

static inline bool ovl_is_current(const ovl_state *state, ovl_component handle)
{
    return state->generation == handle.generation && state->flags & OVL_ALIVE;
}

static inline bool ovl_is_component(const ovl_scene *scene, ovl_component handle)
{
    return handle.index < scene->states.count && ovl_is_current(&scene->states.items[handle.index], handle);
}

static inline bool ovl_is_actor(const ovl_scene *scene, ovl_actor handle)
{
    return handle.index < scene->actors.count && scene->actors.items[handle.index].alive &&
           scene->actors.items[handle.index].generation == handle.generation;
}

static inline bool ovl_is_among(const ovl_scene *scene, uint32_t actor, const ovl_actor *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (list[i].index == actor && ovl_is_actor(scene, list[i]))
            return true;
    return false;
}

// Has the next step look at a component.
static inline void ovl_list_as_pending(ovl_scene *scene, uint32_t component)
{
    if (scene->states.items[component].listed)
        return;
    scene->states.items[component].listed = true;
    OVL_PUSH(scene->memory, scene->pending, component);
}

// Each returns the new slot, or OVL_NONE if memory ran out.
uint32_t ovl_add_actor(ovl_scene *scene, const ovl_actor_def *def);
uint32_t ovl_add_component(ovl_scene *scene, uint32_t actor, ovl_vec3 position); // plain and shapeless

// Null if memory ran out.
ovl_rig *ovl_ensure_rig(ovl_scene *scene, uint32_t component);

// It ceases to exist, but its slot waits for ovl_reclaim. A component must have left the hierarchy.
void ovl_retire_component(ovl_scene *scene, uint32_t component);
void ovl_retire_actor(ovl_scene *scene, uint32_t actor);
void ovl_reclaim(ovl_scene *scene);

// Sorts components, in place. `sorter` is only borrowed.
void ovl_sort_by_creation(const ovl_scene *scene, ovl_sorter *sorter, uint32_t *components, size_t count);
