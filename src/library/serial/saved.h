// What a save holds: a world's logical state, in the terms of the behaviour and with nothing of how the
// engine stores it. docs/binary-formats.md gives the order of these records.
#pragma once

#include "scene/scene.h"
#include "serial/coder.h"

typedef struct ovl_saved_settings {
    int64_t frame;
    bool pull_back;
    double centimetres_per_unit;
    uint32_t created;             // components, ever
    size_t actors, vacant_actors; // slots of each kind; together they are all that the world has
    size_t components, vacant_components;
} ovl_saved_settings;

typedef struct ovl_saved_actor {
    ovl_side self;
    bool playing, collision, self_overlap, sync, play_queued;
} ovl_saved_actor;

typedef struct ovl_saved_move {
    unsigned parts, relative_parts;
    bool sweep;
    ovl_transform goal;
    const ovl_actor *ignore;
    size_t ignore_count;
} ovl_saved_move;

// The call that queues those of its parts that are in one space.
static inline ovl_move_def ovl_move_in_space(const ovl_saved_move *move, bool relative)
{
    ovl_move_def def = ovl_default_move_def();
    def.parts = relative ? move->relative_parts : move->parts & ~move->relative_parts;
    def.transform = move->goal;
    def.relative = relative;
    def.sweep = move->sweep && !relative;
    def.ignore = move->ignore;
    def.ignore_count = def.sweep ? move->ignore_count : 0;
    return def;
}

typedef struct ovl_saved_component {
    ovl_side self;
    uint32_t actor; // a slot
    uint32_t order; // how many components were created before it
    bool kinematic, lagging, missed_publish, trusted;
    ovl_shape shape;
    const ovl_geometry *geometry;
    ovl_filter filter;
    ovl_transform relative, published, body;
    ovl_saved_move queued;

    // What few components have.
    const ovl_actor *ignores;
    const ovl_transform *bones, *edited_bones;
    const ovl_scope *scopes;
    const ovl_hit *touches, *hits;
    size_t ignore_count, scope_count, touch_count, hit_count;
    uint32_t bone_count;
} ovl_saved_component;

typedef struct ovl_saved_child {
    uint32_t slot;
    int32_t socket;
} ovl_saved_child;

// A component's two ordered lists. They come after all the components, since they name later ones too.
typedef struct ovl_saved_relations {
    const ovl_saved_child *children;
    const uint32_t *overlaps; // slots
    size_t child_count, overlap_count;
} ovl_saved_relations;

void ovl_code_settings(ovl_coder *coder, ovl_saved_settings *settings);
void ovl_code_saved_actor(ovl_coder *coder, ovl_saved_actor *actor);
// `least_order` is one more than the order of the component before.
void ovl_code_saved_component(ovl_coder *coder, ovl_saved_component *self, uint32_t least_order);
void ovl_code_relations(ovl_coder *coder, ovl_saved_relations *self);

// `contact` is coded only if the event has one.
void ovl_code_event(ovl_coder *coder, ovl_event *event, ovl_contact *contact);

static inline bool ovl_has_contact(const ovl_event *event)
{
    return event->kind == OVL_EVENT_HIT || event->flags & OVL_EVENT_SWEPT;
}

// A world's records. Their lists point into it.
ovl_saved_settings ovl_settings_to_save(const ovl_world *world);
ovl_saved_actor ovl_actor_to_save(const ovl_world *world, uint32_t slot);
ovl_saved_component ovl_component_to_save(const ovl_world *world, uint32_t slot);

// Sets `keys` to one for each component, in creation order. The low half of a key is the slot.
void ovl_list_in_creation_order(const ovl_world *world, uint64_t *keys);

// Writes a world's whole state.
void ovl_write_state(ovl_coder *coder, const ovl_world *world);

// Reads one and gives it to the world, or else sets the coder's fault and leaves the world as it was.
ovl_status ovl_read_state(ovl_world *world, ovl_coder *coder);
