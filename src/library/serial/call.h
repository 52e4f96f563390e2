// A public call as a value, which can be made, written to a recording and read back.
#pragma once

#include "api/unrecorded.h"
#include "serial/coder.h"

// The numbers are those of the file format, so new kinds go at the end.
typedef enum ovl_call_kind {
    // Not calls, but the brackets round those that one callback made.
    OVL_RECORD_CALLBACK,
    OVL_RECORD_RETURN,
    OVL_RECORD_RETURN_OPPOSITE, // should_sync went against the actor's flag

    OVL_CALL_STEP,
    OVL_CALL_LOAD,
    OVL_CALL_SAVE_SNAPSHOT,
    OVL_CALL_RESTORE_SNAPSHOT,
    OVL_CALL_SET_LIMITS,
    OVL_CALL_SET_CALLBACKS,
    OVL_CALL_SET_FRAME,
    OVL_CALL_SET_PULL_BACK,
    OVL_CALL_SET_UNIT,
    OVL_CALL_CLEAR_EVENTS,

    OVL_CALL_CREATE_ACTOR,
    OVL_CALL_DESTROY_ACTOR,
    OVL_CALL_PLAY,
    OVL_CALL_SET_ACTOR_COLLISION,
    OVL_CALL_SET_ACTOR_SYNC,
    OVL_CALL_SET_ACTOR_USER_DATA,
    OVL_CALL_REPLICATE,

    OVL_CALL_CREATE_COMPONENT,
    OVL_CALL_DESTROY_COMPONENT,
    OVL_CALL_CHANGE,
    OVL_CALL_SET_KINEMATIC,
    OVL_CALL_SET_USER_DATA,
    OVL_CALL_MOVE,
    OVL_CALL_QUEUE_MOVE,
    OVL_CALL_MOVE_TO,
    OVL_CALL_QUEUE_MOVE_TO,
    OVL_CALL_QUEUE_MOVES,
    OVL_CALL_UPDATE,
    OVL_CALL_BEGIN_SCOPE,
    OVL_CALL_REVERT_SCOPE,
    OVL_CALL_END_SCOPE,
    OVL_CALL_ATTACH,
    OVL_CALL_DETACH,
    OVL_CALL_POSE_BONES,
    OVL_CALL_FLIP_BONES,

    OVL_QUERY_OVERLAP,
    OVL_QUERY_CAST_ALL,
    OVL_QUERY_CAST_NEAREST,
    OVL_QUERY_CAST_ANY,
    OVL_QUERY_NEAREST_BATCH,
    OVL_QUERY_ANY_BATCH,
    OVL_QUERY_NEAR,

    OVL_CALL_KINDS
} ovl_call_kind;

enum {
    OVL_MOST_SNAPSHOTS = 256 // that a recording refers to by number
};

// A kind uses only the members that its public function has arguments for.
typedef struct ovl_call {
    ovl_call_kind kind;
    ovl_component component; // that it acts on, or that it made
    ovl_actor actor;         // likewise
    unsigned choice;         // a play mode, an attachment rule or a snapshot's number
    const void *def;         // of the type that the function takes, or ovl_limits or ovl_pose_def
    void *result;            // where its handle, hit or bad entry goes
    ovl_component parent;
    int32_t socket;
    union {
        ovl_vec3 position; // first, since it is the largest, and so zeroes the others
        bool flag;
        int64_t frame;
        uint64_t user_data;
        double unit;
        ovl_coder *save; // what a load reads from
        // For queries: the defs in a batch, what it found (or how many of a batch met something), and how
        // many of those the caller had room for.
        struct {
            size_t count, found, stored;
        };
    };
} ovl_call;

typedef struct ovl_pose_def {
    uint32_t first, count, parts;
    const ovl_transform *bones;
} ovl_pose_def;

// Room for a call's def at its full size.
typedef union ovl_any_def {
    ovl_callbacks callbacks;
    ovl_limits limits;
    ovl_actor_def actor;
    ovl_replicate_def replicate;
    ovl_component_def component;
    struct {
        ovl_change_def change;
        ovl_shape shape; // that it points to
        ovl_filter filter;
    };
    ovl_move_def move;
    ovl_bulk_move_def moves;
    ovl_update_def update;
    ovl_scope_def scope;
    ovl_pose_def pose;
    ovl_cast_def cast;
    ovl_near_def search;
} ovl_any_def;

static inline bool ovl_is_query(ovl_call_kind kind)
{
    return kind >= OVL_QUERY_OVERLAP && kind <= OVL_QUERY_NEAR;
}

// Codes the arguments of a call that the world has accepted, but not its kind, nor the save of a load.
// Afterwards its def is whole, in `room` or the coder's room for lists. A reader gives `stand_ins`, which
// take the place of whichever callbacks the recorded world had.
void ovl_code_call(ovl_coder *coder, ovl_call *call, ovl_any_def *room, const ovl_callbacks *stand_ins);

void ovl_code_bulk_move(ovl_coder *coder, ovl_bulk_move_def *def);

// Makes a call that changes the world, and records it if the world is being recorded.
ovl_status ovl_make_call(ovl_world *world, const ovl_call *call);

// The same without recording it.
ovl_status ovl_carry_out(ovl_world *world, const ovl_call *call);
