// Calls, results and events as plain data, which the model and the engine can both be given.
#pragma once

#include "arena.h"

#include <overlap/overlap.h>
#include <stdio.h>

// Actors and components are each numbered in creation order, and numbers are never reused.
typedef int32_t ident;
#define NOBODY (-1)

typedef LIST_OF(ident) ident_list;

// A touch, a hit, or something that a query found.
typedef struct meeting {
    ident other;
    ovl_contact contact;
    uint64_t user_data;
} meeting;

typedef LIST_OF(meeting) meeting_list;

typedef enum operation_kind {
    OP_CREATE_ACTOR,
    OP_CREATE,
    OP_DESTROY_ACTOR,
    OP_DESTROY,
    OP_PLAY,
    OP_SET_ACTOR_COLLISION,
    OP_SET_ACTOR_SYNC,
    OP_SET_ACTOR_DATA,
    OP_SET,
    OP_SET_KINEMATIC,
    OP_SET_DATA,
    OP_MOVE,
    OP_QUEUE_MOVE,
    OP_QUEUE_MOVES,
    OP_SET_CHARACTER,
    OP_WALK,
    OP_QUEUE_WALK,
    OP_QUEUE_WALKS,
    OP_UPDATE,
    OP_BEGIN_SCOPE,
    OP_REVERT_SCOPE,
    OP_END_SCOPE,
    OP_ATTACH,
    OP_DETACH,
    OP_POSE_BONES,
    OP_FLIP_BONES,
    OP_QUEUE_FLIP,
    OP_QUEUE_POSES, // these three have entries
    OP_CREATE_MANY,
    OP_DESTROY_MANY,
    OP_REPLICATE,
    OP_SET_PULL_BACK,
    OP_SET_UNIT,
    OP_SET_FRAME,
    OP_SET_HISTORY,
    OP_CLEAR_EVENTS,
    OP_STEP,
    OP_INSPECT, // from here on, operations only read
    OP_OVERLAP_SHAPE,
    OP_NEAR,
    OP_CAST_SHAPE,
    OP_CAST_RAY,
    OPERATION_KINDS
} operation_kind;

// Each stands for the API's flag of the same name, unless it says otherwise.
enum {
    ON = 1U << 0U, // the value of a call that sets one flag, or a cast's `entering`
    PLAYING = 1U << 1U,
    COLLISION = 1U << 2U,
    SELF_OVERLAP = 1U << 3U,
    SYNC = 1U << 4U,
    UNATTACHED = 1U << 5U,
    KINEMATIC = 1U << 6U,
    WITH_SHAPE = 1U << 7U,
    WITH_FILTER = 1U << 8U,
    OFFSET = 1U << 9U,
    RELATIVE = 1U << 10U,
    SWEEP = 1U << 11U,
    TELEPORT = 1U << 12U,
    SHORTHAND = 1U << 13U, // a plain move, through ovl_move_to or ovl_queue_move_to
    FLOATS = 1U << 14U,    // a bulk call's numbers
    STRIDED = 1U << 15U,   // a bulk call's arrays are not packed
    SILENT = 1U << 16U,
    USE_OVERLAPS = 1U << 17U,
    DEFERRED = 1U << 18U,
    REQUIRE_EVENTS = 1U << 19U,
    WITH_IGNORES = 1U << 20U,
    PAST = 1U << 21U,       // a query has an `at`
    WITH_SIZES = 1U << 22U, // a bulk creation has that array
    WITH_DATA = 1U << 23U
};

enum {
    CHARACTER_SETTINGS = 4
};

// One call. Each kind reads the fields that its function in the API has.
typedef struct operation {
    operation_kind kind;
    unsigned flags;
    ident component, actor, parent, parent_actor;
    int32_t socket;  // or the first bone to pose
    unsigned mode;   // a play mode, an attach rule or a query's least response
    uint64_t number; // user data, a frame, a history or a query's capacity
    uint32_t parts;
    ovl_transform transform;
    ovl_shape shape;
    const ovl_geometry *geometry; // in place of the shape; the generator holds it
    ovl_filter filter;            // a query's trace channel is `channel`
    uint32_t channels;
    ovl_vec3 goal;
    ovl_instant at;
    double length; // centimetres to a unit, the widest gap, or a bulk walk's seconds
    ident_list ignored;
    ident_list components;             // a bulk call's, or a caller's overlaps
    LIST_OF(ovl_transform) transforms; // a bulk move's, or bones
    meeting_list touches;
    double settings[CHARACTER_SETTINGS]; // in the order of ovl_character_def
    LIST_OF(ovl_walk_def) walks;
    LIST_OF(struct operation) entries; // the single calls that it stands for
} operation;

// All that can be read of a component and its actor.
typedef struct component_view {
    ident component, actor, root, parent;
    ovl_component_info info; // without its handles
    ovl_actor_info actor_info;
    ovl_transform transforms[OVL_BODY + 1];
    ovl_transform last_socket;
    ident_list overlaps, children, actor_components, ignores;
    bool is_character;
    ovl_character_info character; // without its handle
    ident ground;
} component_view;

#define STATUS_BIT(status) (1U << (unsigned)(status))

typedef struct outcome {
    unsigned statuses;  // a STATUS_BIT for each right answer: a call with two faults may name either
    bool carried_out;   // and not refused, though it may have passed the link limit
    meeting_list found; // a move's hit, or all that a query finds
    const component_view *view;
    ident_list created, created_actors; // for each entry; NOBODY where it made none
} outcome;

typedef struct model_event {
    ovl_event_kind kind;
    unsigned flags;
    ident self, other;
    uint64_t self_data, other_data;
    ovl_contact contact;
} model_event;

typedef LIST_OF(model_event) event_list;

// What the model and the engine must agree on before the first call.
typedef struct world_rules {
    size_t capacity; // the most components, and the most actors, ever to be created
    uint32_t max_cascade_depth, max_cascade_notifications;
    uint32_t handled_kinds; // 0: no handler
    bool hooks, sync_predicate, pull_back;
    bool limits_links; // each turn then says to how many
    double centimetres_per_unit;
    int64_t frame;
    size_t history;
} world_rules;

static inline bool has(const operation *op, unsigned flag)
{
    return (op->flags & flag) != 0;
}

static inline ovl_shape shape_of(const operation *op)
{
    return op->geometry ? (ovl_shape){OVL_SHAPE_GEOMETRY, {0, 0, 0}} : op->shape;
}

static inline bool is_about_characters(operation_kind kind)
{
    return kind >= OP_SET_CHARACTER && kind <= OP_QUEUE_WALKS;
}

static inline bool has_entries(operation_kind kind)
{
    return kind >= OP_QUEUE_POSES && kind <= OP_DESTROY_MANY;
}

static inline bool is_hook(ovl_event_kind kind)
{
    return kind == OVL_EVENT_BEFORE_ATTACH || kind == OVL_EVENT_AFTER_ATTACH;
}

static inline bool is_between_actors(ovl_event_kind kind)
{
    return kind == OVL_EVENT_ACTOR_BEGIN || kind == OVL_EVENT_ACTOR_END;
}

static inline bool has_contact(const model_event *event)
{
    return event->kind == OVL_EVENT_HIT || (event->flags & OVL_EVENT_SWEPT) != 0;
}

// A gap is compared as a contact is.
static inline ovl_contact gap_as_contact(const ovl_gap *gap)
{
    return (ovl_contact){
        .time = gap->distance, .normal = gap->normal, .point = gap->point, .triangle = gap->triangle};
}

// The sync predicate, in worlds that have one: it overrules the flag of one actor in three.
static inline bool decide_sync(uint64_t user_data, bool sync)
{
    return sync != (user_data % 3 == 0);
}

// An operation that names nobody.
operation blank_operation(operation_kind kind);

const char *operation_name(operation_kind kind);
void print_operation(FILE *out, const operation *op);
void print_transform(FILE *out, const ovl_transform *transform, uint32_t parts);
void print_event(FILE *out, const model_event *event);

// The index of `item`, or the list's length.
size_t find_ident(const ident_list *list, ident item);
bool contains(const ident_list *list, ident item);
void swap_remove(ident_list *list, size_t index);
ident_list copy_idents(arena *memory, const ident_list *list);
