/// Moves, sweeps, scopes, attachment, bones and replication.
#ifndef OVERLAP_MOVEMENT_H
#define OVERLAP_MOVEMENT_H

#include <overlap/components.h>

/// A move. Parts that it does not give keep their relative value.
typedef struct ovl_move_def {
    uint32_t size;
    uint32_t parts;          ///< which of `transform` to apply: OVL_POSITION by default
    ovl_transform transform; ///< in world space, unless `relative`
    bool offset;             ///< the position is added to the present one
    bool relative;           ///< values are in the parent's space; not with `sweep`
    bool sweep;              ///< touch what lies on the way, and stop at the first blocker
    bool teleport;           ///< it jumps: it carries no character, and kinematic bodies follow at once
    const ovl_actor *ignore; ///< actors that the sweep passes through; stale ones are harmless
    size_t ignore_count;
} ovl_move_def;

/// A plain move to the origin.
static inline ovl_move_def ovl_default_move_def(void)
{
    ovl_move_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.parts = OVL_POSITION;
    def.transform = ovl_identity();
    return def;
}

/// Moves a component now. `hit` may be null; its component is null if nothing blocked the move.
OVL_API ovl_status ovl_move(ovl_world *world, ovl_component component, const ovl_move_def *def, ovl_hit *hit);

/// Queues a move for the next step, replacing the queued parts that it gives.
/// Queued sweeps take turns in creation order, after the plain moves, so they block each other.
OVL_API ovl_status ovl_queue_move(ovl_world *world, ovl_component component, const ovl_move_def *def);

/// Moves a component to a world position now.
OVL_API ovl_status ovl_move_to(ovl_world *world, ovl_component component, ovl_vec3 position);

/// Queues a move to a world position.
OVL_API ovl_status ovl_queue_move_to(ovl_world *world, ovl_component component, ovl_vec3 position);

/// The type of the numbers in a caller's arrays.
typedef enum ovl_number_type {
    OVL_DOUBLE = 0,
    OVL_FLOAT
} ovl_number_type;

/// Many queued moves, read from a caller's arrays. Strides are in bytes; 0 means packed.
typedef struct ovl_bulk_move_def {
    uint32_t size;
    ovl_number_type number_type;
    size_t count;
    const ovl_component *components;
    size_t component_stride;
    const void *positions; ///< x, y, z; or null
    size_t position_stride;
    const void *rotations; ///< x, y, z, w; or null
    size_t rotation_stride;
    bool relative; ///< values are in each parent's space; not with `sweep`
    bool sweep;
} ovl_bulk_move_def;

/// No moves, in doubles.
static inline ovl_bulk_move_def ovl_default_bulk_move_def(void)
{
    ovl_bulk_move_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

/// Queues every move, as if one by one, on the world's threads. One bad entry refuses them all:
/// the first is named in ovl_last_error, and stored in `bad_entry` unless that is null.
OVL_API ovl_status ovl_queue_moves(ovl_world *world, const ovl_bulk_move_def *def, size_t *bad_entry);

/// An update with what the caller already knows. A touch's triangle becomes OVL_NO_TRIANGLE unless its
/// component has such a triangle.
typedef struct ovl_update_def {
    uint32_t size;
    bool notify;            ///< off: lists change and nothing is posted
    bool use_overlaps;      ///< trust `overlaps`, even if empty, in place of the query
    const ovl_hit *touches; ///< begun first, in this order, as swept; `user_data` is not read
    size_t touch_count;
    const ovl_component *overlaps; ///< a set: order and repeats do not matter
    size_t overlap_count;
} ovl_update_def;

/// A notifying update that queries.
static inline ovl_update_def ovl_default_update_def(void)
{
    ovl_update_def def = {sizeof def, true, false, NULL, 0, NULL, 0};
    return def;
}

/// Brings the overlap lists of a component and its descendants up to date. `def` may be null.
OVL_API ovl_status ovl_update(ovl_world *world, ovl_component component, const ovl_update_def *def);

/// A movement scope.
typedef struct ovl_scope_def {
    uint32_t size;
    bool deferred;       ///< moves are published and settled once, when it ends
    bool require_events; ///< off: deferred sweeps gather touches whatever the `events` flags
} ovl_scope_def;

/// Deferred, requiring events.
static inline ovl_scope_def ovl_default_scope_def(void)
{
    ovl_scope_def def = {sizeof def, true, true};
    return def;
}

/// Opens a scope on a component. `def` may be null.
OVL_API ovl_status ovl_begin_scope(ovl_world *world, ovl_component component, const ovl_scope_def *def);

/// Undoes the moves of the innermost scope, which stays open.
OVL_API ovl_status ovl_revert_scope(ovl_world *world, ovl_component component);

/// Closes the innermost scope.
OVL_API ovl_status ovl_end_scope(ovl_world *world, ovl_component component);

/// What attaching or detaching does to the relative transform.
typedef enum ovl_attach_rule {
    OVL_KEEP_WORLD = 0,
    OVL_KEEP_RELATIVE,
    OVL_SNAP ///< onto the parent or socket, keeping world scale; not for detaching
} ovl_attach_rule;

/// Makes a component the last child of `parent`, unless it has that parent and socket already.
OVL_API ovl_status ovl_attach(ovl_world *world, ovl_component component, ovl_component parent, int32_t socket,
                              ovl_attach_rule rule);

/// Takes a component from its parent, if it has one.
OVL_API ovl_status ovl_detach(ovl_world *world, ovl_component component, ovl_attach_rule rule);

/// Writes `parts` of `count` bones, from `first` on, into the edit buffer. Nothing moves yet.
OVL_API ovl_status ovl_pose_bones(ovl_world *world, ovl_component component, uint32_t first, uint32_t count,
                                  const ovl_transform *bones, uint32_t parts);

/// Copies the edit buffer to the read buffer, then publishes and updates the component.
OVL_API ovl_status ovl_flip_bones(ovl_world *world, ovl_component component, bool teleport);

/// Has the next step flip a component's bones, before any move. It must have some.
OVL_API ovl_status ovl_queue_flip(ovl_world *world, ovl_component component);

/// A read-buffer bone, placed in the component's published transform.
OVL_API ovl_status ovl_get_socket(const ovl_world *world, ovl_component component, int32_t socket,
                                  ovl_transform *transform);

/// A server's attachment state. With neither parent given, the root is detached.
typedef struct ovl_replicate_def {
    uint32_t size;
    int32_t socket;
    ovl_component parent;
    ovl_actor parent_actor;  ///< in place of `parent`: that actor's root
    ovl_transform transform; ///< relative
} ovl_replicate_def;

/// Detached.
static inline ovl_replicate_def ovl_default_replicate_def(void)
{
    ovl_replicate_def def = {sizeof def, OVL_NO_SOCKET, {0, 0}, {0, 0}, ovl_identity()};
    return def;
}

/// Applies a server's attachment state to an actor's root.
OVL_API ovl_status ovl_replicate(ovl_world *world, ovl_actor actor, const ovl_replicate_def *def);

#endif
