// A line of a scene, checked and with its names turned into numbers.
#pragma once

#include "formats/mesh/triangle_mesh.h"
#include "support/id_table.h"
#include "support/problem.h"

#include <overlap/overlap.h>

// A name's number is also the user data of the component and of the actor that bear it.
#define NO_NAME ID_NONE
#define NAME_SELF (ID_NONE - 1) // "$self" and "$other", in a handler
#define NAME_OTHER (ID_NONE - 2)

// All zeros is empty.
typedef struct scene_names {
    id_table ids, bones, channels, geometries;
} scene_names;

typedef enum operation_kind {
    OP_WORLD,
    OP_ACTOR,
    OP_COMPONENT,
    OP_SET,
    OP_PLAY,
    OP_MOVE,
    OP_STEP,
    OP_SCOPE,
    OP_REVERT,
    OP_END_SCOPE,
    OP_ATTACH,
    OP_DETACH,
    OP_POSE,
    OP_FLIP,
    OP_REPLICATE,
    OP_DESTROY,
    OP_ON,
    OP_PROBE,
    OP_GEOMETRY,
    OP_CAST,
    OP_NEAR,
    OP_CHARACTER,
    OP_WALK,
    OP_COUNT
} operation_kind;

extern const char *const operation_names[OP_COUNT];

// A flag that a line may leave as it is.
typedef enum setting {
    SETTING_KEEP,
    SETTING_OFF,
    SETTING_ON
} setting;

static inline bool settled(setting change, bool present)
{
    return change == SETTING_KEEP ? present : change == SETTING_ON;
}

typedef struct filter_change {
    setting events, collision;
    bool has_channel, has_responses;
    uint8_t channel;
    uint8_t responses[OVL_CHANNEL_COUNT];
} filter_change;

static inline ovl_filter changed_filter(ovl_filter filter, const filter_change *change)
{
    filter.events = settled(change->events, filter.events);
    filter.collision = settled(change->collision, filter.collision);
    if (change->has_channel)
        filter.channel = change->channel;
    if (change->has_responses)
        memcpy(filter.responses, change->responses, sizeof filter.responses);
    return filter;
}

typedef struct bone {
    uint32_t name;
    uint32_t parts;
    ovl_transform transform;
} bone;

typedef struct geometry_source {
    ovl_geometry_kind kind;
    triangle_mesh mesh;    // a hull has only points
    ARRAY(double) heights; // row by row
    size_t columns;
    double cell[2];
} geometry_source;

typedef struct operation operation;

// What few operations have. It is kept apart so that a batch of moves stays small.
typedef struct operation_lists {
    ARRAY(uint32_t) ignore;   // or `ignores`
    ARRAY(bone) bones;        // sorted by name
    ARRAY(operation) actions; // a handler's
    geometry_source source;
    char *label;           // a query's
    ovl_query_filter view; // likewise, but for `ignore`, and for `blockers_of`, which is its component
} operation_lists;

struct operation {
    operation_kind kind;
    uint32_t component, actor, parent; // names, or NO_NAME
    uint32_t socket;                   // a bone's name, or NO_NAME
    uint32_t geometry;                 // a geometry's name, or NO_NAME
    uint32_t parts;                    // of `transform` that the line gives; the rest is the identity
    int64_t line;
    operation_lists *lists; // owned; may be null
    ovl_transform transform;
    union {
        struct {
            bool has_frame;
            int64_t frame;
            setting pull_back;
            double centimetres_per_unit; // 0 if the line does not give it
            int64_t history;             // negative if it does not
        } world;
        struct {
            setting playing, collision, self_overlap, sync;
        } actor_flags; // `actor`, and `set` on an actor
        struct {
            ovl_shape shape; // OVL_SHAPE_NONE if the line gives no primitive
            filter_change filter;
            bool kinematic, unattached, has_ignores;
        } body; // `component`, and `set` on a component
        struct {
            bool offset, relative, sweep, teleport, queue;
        } move; // `move`, and the `teleport` of `flip`
        struct {
            bool deferred, require_events;
        } scope;
        struct {
            ovl_event_kind event;
            int64_t times; // negative if there is no limit
            int64_t skip;  // notifications to let pass before it first runs
        } on;
        struct {
            ovl_shape shape; // as a body's
            ovl_vec3 goal;
            double within;
            uint32_t most; // answers
            bool all, entering, is_past;
            double at;
        } query; // `cast` and `near`
        struct {
            ovl_walk_def def;
            bool queue;
        } walk;
        ovl_character_def character;
        ovl_play_mode play_mode;
        ovl_attach_rule rule;
    };
};

void free_operation(operation *parsed);
