// The behaviour page as the simplest serial program: every query looks at every component.
// It shares nothing with the engine but the pure functions of src/library/narrowphase, and the path of one
// walk: see stage.c.
#pragma once

#include "narrowphase/shapes.h"
#include "operation.h"
#include "scene/character.h"

enum {
    MODEL_BONES = 3
};

// What sweeps met on their way, waiting to be settled.
typedef struct gathered {
    meeting_list touches, hits;
    bool teleport, has_lost_touches;
} gathered;

typedef struct scope {
    bool deferred, require_events;
    ovl_transform saved;
    gathered gathered;
} scope;

// A move whose offset has become a goal.
typedef struct move {
    uint32_t parts, relative_parts;
    ovl_transform goal;
    bool sweep;
    ident_list ignored;
    bool teleport, walks; // like `sweep`, these count only with a position
    ovl_walk_def walk;
} move;

typedef struct model_character {
    double settings[CHARACTER_SETTINGS]; // as given
    ovl_gait gait;                       // whose handles and count of jumps are replaced by these:
    ident ground, crusher;
    uint64_t ground_jumps;
} model_character;

// How many walks there have been of each sort.
typedef struct walk_counts {
    size_t all, grounded, carried, crushed, reshaped, attached, touching;
    size_t meetings; // hits on other characters
} walk_counts;

typedef struct model_component {
    bool exists, kinematic, lagging, missed_publish, held_back, flip_queued;
    double radius; // of a ball well clear of the body
    ovl_transform body, published, relative;
    ident id, actor, parent;
    int32_t socket;
    ovl_shape shape;
    const ovl_geometry *geometry;
    ovl_filter filter;
    ident_list children, overlaps, ignores;
    LIST_OF(scope) scopes;
    move queued;
    size_t bone_count;
    ovl_transform edit_bones[MODEL_BONES], read_bones[MODEL_BONES];
    uint64_t user_data;
    uint64_t changed_at; // by the model's clock
    uint64_t jumps;
    bool is_character;
    model_character character;
} model_component;

typedef struct model_actor {
    bool exists, playing, collision, self_overlap, sync, play_queued;
    ident_list components; // the destroyed ones too, since their links outlive them for a moment
    uint64_t user_data;
} model_actor;

typedef struct past_body {
    bool solid;
    ovl_shape shape;
    const ovl_geometry *geometry;
    ovl_transform body;
    uint64_t jumps;
} past_body;

typedef struct past_frame {
    past_body *bodies;
    ident count;
} past_frame;

typedef struct notification {
    model_event event;
    uint32_t depth;
} notification;

typedef struct model {
    arena *memory;
    world_rules rules;
    // Called for each notification and hook. It may call model_apply.
    void (*callback)(void *context, const model_event *event);
    void *context;

    model_component *components;
    model_actor *actors;
    ident component_count, actor_count;
    size_t promised; // components that the bulk calls in progress have yet to create
    bool pull_back;
    double centimetres_per_unit;
    int64_t frame;
    uint64_t clock;

    size_t history;
    LIST_OF(past_frame) past; // the oldest first
    const ovl_instant *at;    // of the query in progress, or null

    uint64_t links, max_links; // 0 for the default, which no model is large enough to reach
    bool past_limit;           // the outermost call is

    event_list events; // every one ever posted
    size_t first_pending;
    LIST_OF(notification) queue;
    size_t taken;   // off the queue, by the delivery under way
    uint32_t depth; // of the notification being handled, or 0
    unsigned open_callbacks;

    walk_counts walks;
    const char *broken_promise; // the first that a walk has broken
} model;

typedef enum publish_mode {
    PUBLISH_NORMAL,
    PUBLISH_TELEPORT,
    PUBLISH_LATE
} publish_mode;

// What a caller may hand to an update. All zeros is the plain one.
typedef struct update_options {
    bool silent;
    meeting_list touches;
    const ident_list *trusted;
} update_options;

// model.c
model make_model(arena *memory, const world_rules *rules);
outcome model_apply(model *m, const operation *op);

// model_refusals.c: a STATUS_BIT for each reason to refuse the operation.
unsigned refusals(const model *m, const operation *op);

// model_space.c
bool component_exists(const model *m, ident id);
bool actor_exists(const model *m, ident id);
ident root_of(const model *m, ident actor);
ident_list components_of(model *m, ident actor);
ident_list tops_of(model *m, ident actor);
bool descends_from(const model *m, ident id, ident ancestor);
bool is_deferring(const model_component *c);
bool any_scope_is_open(const model *m);
ovl_transform socket_frame(const model_component *parent, int32_t socket);
ovl_transform to_world(const model *m, const model_component *c, const ovl_transform *local);
ovl_transform to_local(const model *m, const model_component *c, const ovl_transform *world);
ovl_transform pose_of(const model *m, const model_component *c);
ovl_transform normalised(const ovl_transform *transform, uint32_t parts);
void copy_parts(ovl_transform *to, const ovl_transform *from, uint32_t parts);
ovl_volume volume_at(const model_component *c, const ovl_transform *transform);
void note_change(model *m, model_component *c);
void publish(model *m, model_component *c, publish_mode mode);

// model_pairs.c
bool is_solid(const model *m, const model_component *c);
ovl_response pair_response(const model_component *a, const model_component *b);
double clear_radius(const ovl_volume *volume);
bool is_clear_of(const model_component *c, ovl_vec3 centre, double radius);
bool are_overlapping(const model *m, const model_component *a, const model_component *b);
uint64_t room_for_links(const model *m);
void hold_back(model *m, model_component *c);
void run_hook(model *m, ovl_event_kind kind, ident actor);
void end_overlap(model *m, model_component *c, model_component *other, bool silent);
void update_with(model *m, model_component *c, const update_options *options);
void update(model *m, model_component *c);
void update_each(model *m, ident_list components, bool silent);
void settle(model *m, model_component *c, const gathered *met);

// model_moves.c
ovl_response response_to_mover(const model *m, const model_component *c, const model_component *other);
bool is_touchable(const model *m, const model_component *c, const model_component *other);
ovl_vec3 position_after_offset(const model *m, const model_component *c, const operation *op);
meeting_list move_now(model *m, model_component *c, const operation *op);
void queue_move(model *m, model_component *c, const operation *op);
void queue_moves(model *m, const operation *op);
void step(model *m);
void begin_scope(model *m, model_component *c, const operation *op);
void revert_scope(model *m, model_component *c);
void end_scope(model *m, model_component *c);

// model_characters.c
void set_character(model_component *c, const operation *op);
ovl_character_info view_character(const model *m, const model_component *c);
// Changes all but its position, which becomes the move's goal.
gathered walk(model *m, model_component *c, move *wanted);
void queue_walk(model_component *c, const ovl_walk_def *def);

typedef struct staged_walk {
    model_character character;
    bool is_reshaped;
    ovl_shape shape;
    gathered met;
} staged_walk;

// stage.c
staged_walk walk_on_stage(model *m, const model_component *c, const ovl_walk_def *def);

// model_edits.c
ident create_actor(model *m, unsigned flags, uint64_t user_data);
ident parent_at_creation(const model *m, const operation *op);
void create_component(model *m, const operation *op);
void destroy_actor(model *m, ident actor);
void destroy_component(model *m, model_component *c);
void set_component(model *m, model_component *c, const operation *op);
void set_actor_collision(model *m, ident actor, bool collision);
void play(model *m, ident actor, ovl_play_mode mode);
void attach(model *m, model_component *c, ident parent, int32_t socket, ovl_attach_rule rule);
void pose_bones(model_component *c, size_t first, const operation *op);
void flip_bones(model *m, model_component *c, bool teleport);
ident replicated_parent(const model *m, const operation *op);
void replicate(model *m, const operation *op);

// model_past.c
void set_history(model *m, size_t steps);
void remember(model *m);
bool is_remembered(const model *m, ovl_instant at);
bool was_solid(const model *m, ident id, ovl_instant at);
ovl_volume past_volume(const model *m, ident id, ovl_instant at);

// model_queries.c
component_view view_component(model *m, const model_component *c);
meeting_list query(model *m, const operation *op);

// The contacts with `seen`, which is in creation order, by time. The second also gives a point's nearest hit
// the normal that the parts there share.
meeting_list meet_each(model *m, const ovl_path *path, const ident_list *seen);
meeting_list cast_among(model *m, const ovl_path *path, const ident_list *seen);
