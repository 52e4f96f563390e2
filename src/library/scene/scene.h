// The logical state of a world: actors, components, their hierarchy and their links. It decides all future
// events, and it is what snapshots and save files hold.
//
// A component is a slot in parallel arrays, cut so that each phase of a step streams only what it needs.
// Most components need nothing more, as their relative, published and body transforms are one and the same.
// One that is attached, scaled, kinematic or a geometry also has a *node*, and a node may have *extras*. A
// body that scales have carried past the limit on coordinates has a node too, so the fast paths for bodies
// without one need not check the limit.
//
// Snapshots copy only the pages that were written, so every write goes through an ovl_edit_ function or
// follows one for the same slot.
#pragma once

#include "base/pool.h"
#include "base/quad.h"
#include "base/table.h"
#include "narrowphase/shapes.h"
#include "scene/character.h"
#include "scene/history/history.h"

#include <overlap/components.h>
#include <overlap/events.h>
#include <overlap/profiling.h>

// Slots outnumber what is alive only while calls in progress hold destroyed ones. Several records
// pack a slot into 24 bits.
enum {
    OVL_MOST_SLOTS = 1 << 24
};

// Bits of ovl_state.flags.
enum {
    OVL_SHAPE_BITS = 7, // an ovl_shape_kind
    OVL_ALIVE = 1 << 3,
    OVL_COLLISION = 1 << 4,
    OVL_EVENTS = 1 << 5,
    OVL_KINEMATIC = 1 << 6,
    OVL_SOLID = 1 << 7,
    OVL_LAGGING = 1 << 8,
    OVL_DEFERRING = 1 << 9,
    OVL_MISSED_PUBLISH = 1 << 10,
    OVL_TRUSTED = 1 << 11, // its list was last updated from a caller's, so it may be wrong
    OVL_STARTED = 1 << 12, // a top of an actor that this step has started

    // The link limit may have kept it from a begin. A step treats it as it does a top that has started, which
    // is also due without having moved. Between steps the bit has only this meaning.
    OVL_HELD_BACK = OVL_STARTED,

    // These say only where to look, and stay set when they are no longer needed.
    OVL_TURNED = 1 << 13, // off: its body's rotation is the identity
    OVL_SCALED = 1 << 14, // off: its body's scale is 1
    OVL_HAS_NODE = 1 << 15
};

// Bits of ovl_state.queued. The lowest are the parts; the next say which are in relative space.
enum {
    OVL_RELATIVE_SHIFT = 3,
    OVL_QUEUED_SWEEP = 1 << 6, // with no position, it is a walk
    OVL_QUEUED_TELEPORT = 1 << 7
};

static inline bool ovl_is_queued_walk(unsigned queued)
{
    return (queued & (OVL_QUEUED_SWEEP | OVL_POSITION)) == OVL_QUEUED_SWEEP;
}

typedef struct ovl_state {
    uint32_t generation;
    uint16_t flags;
    uint8_t queued;
    bool pending; // in ovl_scene.pending; outlives the component, as the entry does
} ovl_state;

typedef struct ovl_body {
    ovl_vec3 position;
    ovl_vec3 size; // as in ovl_volume
} ovl_body;

// All that decides whether a pair may overlap or block, but for the lists of ignored actors.
typedef struct ovl_pairing {
    uint32_t meets, blocks; // a bit for each channel that it does not ignore; that it blocks
    uint32_t tracked;       // its own channel's bit if it is solid and has events, else 0
    uint32_t actor : 24;
    uint32_t channel : 6;
    uint32_t self_overlap : 1; // its actor's
    uint32_t has_ignores : 1;
} ovl_pairing;

// A component's neighbours in a list.
typedef struct ovl_siblings {
    uint32_t previous, next;
} ovl_siblings;

// Walks read the first cache line, publishing the first two, and only scaled bodies need the third.
typedef struct ovl_node {
    _Alignas(OVL_CACHE_LINE) uint32_t first_child;
    uint32_t last_child; // in a spare node, the next spare one
    ovl_siblings siblings;
    int32_t socket;
    uint32_t extras; // or OVL_NONE
    bool pinned; // while it is lagging, its published transform is in its extras; otherwise that is its pose
    bool flip_queued;
    ovl_transform relative;
    ovl_vec3 body_scale;
    ovl_vec3 shape_size;          // before scaling
    const ovl_geometry *geometry; // retained, or null
    ovl_vec3 queued_scale;
} ovl_node;

// What few components have. The blocks are in the scene's pool.
typedef struct ovl_extras {
    ovl_transform published; // while it is lagging and pinned
    ovl_block bones;         // of ovl_transform: the read buffer, then the edit buffer
    ovl_block ignores;       // of ovl_actor: part of its filter
    ovl_block ignores_index; // a hash table of positions in `ignores`, if that is long
    ovl_block sweep_ignores; // of ovl_actor, for its queued sweep
    ovl_block scopes;        // of ovl_scope, outermost first
    ovl_block touches, hits; // of ovl_hit, gathered by all its scopes
    uint32_t next_spare;
} ovl_extras;

typedef struct ovl_scope {
    ovl_transform saved;
    uint32_t first_touch, first_hit; // where its own gathering begins
    bool deferred, require_events, teleport;
} ovl_scope;

enum {
    OVL_INLINE_LINKS = 6
};

// A component's overlap list, and what events say of the component: one cache line with all that the serial
// merge needs. It stays as it is when the component is destroyed, so that its ends can name it.
typedef struct ovl_overlap_list {
    ovl_side self, owner;
    union {
        uint32_t inline_items[OVL_INLINE_LINKS];
        struct {
            ovl_block items; // in the pool of links
            ovl_block index; // a hash table of positions in `items`
        };
    };
    uint32_t count;
    bool is_pooled, is_indexed;
    bool compound; // its actor has had other components
    bool destroyed;
} ovl_overlap_list;

typedef struct ovl_actor_record {
    uint32_t generation;
    uint32_t first; // component, which is the root
    uint32_t last;  // component; in a spare record, the next spare one
    bool alive : 1, playing : 1, collision : 1, self_overlap : 1, sync : 1;
    bool play_queued : 1;
    bool compound : 1; // it has had more than one component
    uint64_t user_data;
} ovl_actor_record;

// A chain of free slots, the last freed first.
typedef struct ovl_spares {
    uint32_t first, count;
} ovl_spares;

typedef struct ovl_scene_counts {
    uint64_t links;
    uint64_t gathered_touches; // by all open scopes
    uint32_t actors, components;
    uint32_t next_order;
    uint32_t open_scopes, deferring, trusted;
    ovl_spares spare_components, spare_actors, spare_nodes, spare_extras, spare_characters;
    bool sweeps_queued;
    bool held_back; // some component has been, since a step last settled those that were
} ovl_scene_counts;

typedef struct ovl_settings {
    int64_t frame;
    bool pull_back;
    double centimetres_per_unit;
    uint32_t history; // the most frames to remember
} ovl_settings;

// Marks an entry of ovl_scene.changed whose shape, filter, solidity or existence has changed, and not just
// its place.
#define OVL_ALTERED 0x80000000U

typedef struct ovl_scene {
    ovl_memory *memory;
    ovl_settings settings;
    ovl_scene_counts counts;

    // One item for each component slot.
    OVL_ARRAY(ovl_state) states;
    OVL_ARRAY(ovl_body) bodies;
    OVL_ARRAY(ovl_vec3) goals;            // queued positions
    OVL_ARRAY(ovl_quat) rotations;        // of the bodies that are turned; empty until any could be
    OVL_ARRAY(ovl_quat) queued_rotations; // empty until one is queued, and again after a trimming
    OVL_ARRAY(ovl_pairing) pairings;
    ovl_indices orders; // creation order
    ovl_indices node_indices, character_indices,
        parents;                            // or OVL_NONE; empty until there is a node, or a character
    ovl_indices jumps;                      // see ovl_note_jump
    OVL_ARRAY(ovl_siblings) actor_siblings; // in creation order; a spare slot's `next` is the next spare one
    OVL_ARRAY(ovl_overlap_list) lists;

    OVL_ARRAY(ovl_node) nodes;
    OVL_ARRAY(ovl_extras) extras;
    OVL_ARRAY(ovl_character) characters;
    OVL_ARRAY(ovl_actor_record) actors;
    ovl_page_times slot_pages, node_pages, extras_pages, character_pages, actor_pages;
    ovl_pool pool, link_pool;

    // How many links join two actors. Two of one component each are linked just when those are, so only
    // pairs with a compound actor are here.
    ovl_table actor_pairs;

    ovl_indices pending; // components that may be due in the next step
    OVL_ARRAY(ovl_actor) queued_plays;

    ovl_history history;

    // These three are empty between calls.
    ovl_indices dead_components, dead_actors; // destroyed, but still named by calls in progress
    ovl_indices changed;                      // bodies that the broadphase has yet to hear of

    uint32_t last_published; // only to guess what to prefetch

    const ovl_profiler *counter; // the host's, while it counts costs
} ovl_scene;

static inline bool ovl_has(const ovl_scene *scene, uint32_t component, unsigned flags)
{
    return scene->states.items[component].flags & flags;
}

// Also opens the slot's other arrays for writing.
static inline ovl_state *ovl_edit_state(ovl_scene *scene, uint32_t component)
{
    ovl_will_write(&scene->slot_pages, component);
    return &scene->states.items[component];
}

// Call it before a component's body or shape is written, or the history will lose what they were.
static inline void ovl_will_change_body(ovl_scene *scene, uint32_t component)
{
    if (OVL_UNLIKELY(component < scene->history.marks.count) &&
        scene->history.marks.items[component].phase > OVL_MOVED)
        ovl_stir(scene, component);
}

static inline void ovl_set_flag(ovl_scene *scene, uint32_t component, unsigned flag, bool on)
{
    uint16_t *flags = &ovl_edit_state(scene, component)->flags;
    *flags = (uint16_t)(on ? *flags | flag : *flags & ~flag);
}

static inline ovl_actor_record *ovl_edit_actor(ovl_scene *scene, uint32_t actor)
{
    ovl_will_write(&scene->actor_pages, actor);
    return &scene->actors.items[actor];
}

// Valid until another component gets a node.
static inline const ovl_node *ovl_node_of(const ovl_scene *scene, uint32_t component)
{
    OVL_ASSERT(ovl_has(scene, component, OVL_HAS_NODE));
    return &scene->nodes.items[scene->node_indices.items[component]];
}

static inline ovl_node *ovl_edit_node(ovl_scene *scene, uint32_t component)
{
    OVL_ASSERT(ovl_has(scene, component, OVL_HAS_NODE));
    ovl_will_write(&scene->node_pages, scene->node_indices.items[component]);
    return &scene->nodes.items[scene->node_indices.items[component]];
}

// A component with none reads as having empty ones. Valid until another component gets some.
static inline const ovl_extras *ovl_extras_of(const ovl_scene *scene, uint32_t component)
{
    static const ovl_extras none = {.next_spare = OVL_NONE};
    uint32_t index =
        ovl_has(scene, component, OVL_HAS_NODE) ? ovl_node_of(scene, component)->extras : OVL_NONE;
    return index == OVL_NONE ? &none : &scene->extras.items[index];
}

// These add what the component lacks, and return it for writing. Null if memory ran out.
ovl_node *ovl_ensure_node(ovl_scene *scene, uint32_t component);
ovl_extras *ovl_ensure_extras(ovl_scene *scene, uint32_t component);
ovl_character *ovl_ensure_character(ovl_scene *scene, uint32_t component);

// Call it before a body could be turned, as by getting a node. False if memory ran out.
static inline bool ovl_ensure_rotations(ovl_scene *scene)
{
    return scene->rotations.count == scene->states.count ||
           OVL_RESIZE(scene->memory, scene->rotations, scene->states.count);
}

// Likewise, before queuing a rotation.
static inline bool ovl_ensure_queued_rotations(ovl_scene *scene)
{
    return scene->queued_rotations.count == scene->states.count ||
           (ovl_ensure_rotations(scene) &&
            OVL_RESIZE(scene->memory, scene->queued_rotations, scene->states.count));
}

// Fetches what creating, starting or destroying a component reads. One after another, those would each miss
// the cache.
static inline void ovl_prefetch_slot(const ovl_scene *scene, uint32_t slot)
{
    ovl_prefetch(&scene->states.items[slot]);
    ovl_prefetch(&scene->pairings.items[slot]);
    ovl_prefetch(&scene->actor_siblings.items[slot]);
    ovl_prefetch(&scene->lists.items[slot]);
    ovl_prefetch_ahead(scene->parents.items, slot * sizeof(uint32_t));
    ovl_prefetch_ahead(scene->character_indices.items, slot * sizeof(uint32_t));
}

static inline uint32_t ovl_actor_of(const ovl_scene *scene, uint32_t component)
{
    return scene->pairings.items[component].actor;
}

// The component of the same actor that was created next, or OVL_NONE.
static inline uint32_t ovl_next_in_actor(const ovl_scene *scene, uint32_t component)
{
    return scene->actor_siblings.items[component].next;
}

static inline uint64_t ovl_user_data_of(const ovl_scene *scene, uint32_t component)
{
    return scene->lists.items[component].self.user_data;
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

// How many slots ahead a loop in their order should fetch. In a small world that would only fetch what is not
// its own.
static inline size_t ovl_slot_lookahead(const ovl_scene *scene)
{
    return scene->states.count > 1024 ? 96 : 0;
}

// Has the next step look at a component.
static inline void ovl_make_pending(ovl_scene *scene, uint32_t component)
{
    if (scene->states.items[component].pending)
        return;
    ovl_edit_state(scene, component)->pending = true;
    OVL_PUSH(scene->memory, scene->pending, component);
}

// Has the next step update a component, though it may not move.
static inline void ovl_mark_held_back(ovl_scene *scene, uint32_t component)
{
    scene->counts.held_back = true;
    ovl_set_flag(scene, component, OVL_HELD_BACK, true);
    ovl_make_pending(scene, component);
}

// Has the next step start an actor.
void ovl_queue_play(ovl_scene *scene, uint32_t actor);

// Whether linked means overlapping for every pair, once the calls in progress have finished.
static inline bool ovl_links_are_exact(const ovl_scene *scene)
{
    return scene->counts.deferring == 0 && scene->counts.trusted == 0 && !scene->counts.held_back;
}

static inline void ovl_set_trusted(ovl_scene *scene, uint32_t component, bool trusted)
{
    if (trusted == ovl_has(scene, component, OVL_TRUSTED))
        return;
    scene->counts.trusted += trusted ? 1 : UINT32_MAX;
    ovl_set_flag(scene, component, OVL_TRUSTED, trusted);
}

// Each returns the new slot, or OVL_NONE if memory ran out. A component starts with no shape, at the origin.
uint32_t ovl_add_actor(ovl_scene *scene, const ovl_actor_def *def);
uint32_t ovl_add_component(ovl_scene *scene, uint32_t actor, uint64_t user_data);

// Makes room for so many more at once. False if memory ran out.
bool ovl_reserve_slots(ovl_scene *scene, size_t actors, size_t components);

// It ceases to exist, but its slot waits for ovl_reclaim. A component must have left the hierarchy.
void ovl_retire_component(ovl_scene *scene, uint32_t component);
void ovl_retire_actor(ovl_scene *scene, uint32_t actor);
void ovl_reclaim(ovl_scene *scene);

// For filling an empty scene with given handles. The first adds slots of generation 0, which nothing will
// use. The others give one of those its generation and, unless that is 0, make it the next to be used.
void ovl_add_retired_slots(ovl_scene *scene, size_t actors, size_t components);
void ovl_offer_actor_slot(ovl_scene *scene, ovl_actor handle);
void ovl_offer_component_slot(ovl_scene *scene, ovl_component handle);

// Makes the spare slot that has `place` others before it the next to be used. Just past the last is a new
// one.
void ovl_bring_spare_forward(ovl_scene *scene, uint32_t place, bool of_actors);
