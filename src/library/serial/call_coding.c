// The arguments of each kind of call, as a recording holds them.
#include "api/arguments.h"
#include "serial/call.h"
#include "serial/values.h"

// A caller's def may be null, or shorter than ours. `room` holds the defaults.
OVL_SPECIALISED void fill_out(const void **def, void *room, size_t size)
{
    if (*def && *(const uint32_t *)*def == size)
        memcpy(room, *def, size);
    else if (*def)
        ovl_read_def(NULL, room, *def);
    *def = room;
}

// Gives the call a whole def of one type, and evaluates to that.
#define DEF(member, defaults) \
    (room->member = (defaults), fill_out(&call->def, room, sizeof room->member), &room->member)
#define PLAIN_DEF(member, type) \
    (room->member = call->def ? *(const type *)call->def : (type){0}, call->def = room, &room->member)

static void code_callbacks(ovl_coder *coder, ovl_callbacks *def, const ovl_callbacks *stand_ins)
{
    bool handler = def->handler, before = def->before_attach, after = def->after_attach,
         sync = def->should_sync;
    OVL_CODE_FLAGS(coder, &handler, &before, &after, &sync);
    ovl_code_u32(coder, &def->handled_kinds);
    if (!coder->reading)
        return;
    def->context = stand_ins->context;
    def->handler = handler ? stand_ins->handler : NULL;
    def->before_attach = before ? stand_ins->before_attach : NULL;
    def->after_attach = after ? stand_ins->after_attach : NULL;
    def->should_sync = sync ? stand_ins->should_sync : NULL;
}

static void code_limits(ovl_coder *coder, ovl_limits *def)
{
    ovl_code_u32(coder, &def->cascade_depth);
    ovl_code_u32(coder, &def->cascade_notifications);
    ovl_code_u64(coder, &def->links);
    if (def->cascade_depth == 0)
        ovl_reject(coder, "the cascade limit is 0");
}

static void code_user_data(ovl_coder *coder, ovl_side side, bool is_actor, uint64_t *user_data)
{
    side.user_data = *user_data;
    *user_data = ovl_code_identity(coder, (ovl_identity_info){.side = side, .is_actor = is_actor});
}

static void code_new_actor(ovl_coder *coder, ovl_actor actor, ovl_actor_def *def)
{
    OVL_CODE_FLAGS(coder, &def->playing, &def->collision, &def->self_overlap, &def->sync);
    code_user_data(coder, (ovl_side){.actor = actor}, true, &def->user_data);
}

static void code_replicate(ovl_coder *coder, ovl_replicate_def *def)
{
    ovl_code_component(coder, &def->parent);
    ovl_code_actor(coder, &def->parent_actor);
    ovl_code_socket(coder, &def->socket);
    ovl_code_transform(coder, &def->transform, OVL_ALL_PARTS);
}

static void code_new_component(ovl_coder *coder, ovl_component component, ovl_component_def *def)
{
    OVL_CODE_FLAGS(coder, &def->unattached, &def->kinematic);
    code_user_data(coder, (ovl_side){.component = component}, false, &def->user_data);
    ovl_code_actor(coder, &def->actor);
    ovl_code_component(coder, &def->parent);
    ovl_code_socket(coder, &def->socket);
    ovl_code_transform(coder, &def->transform, OVL_ALL_PARTS);
    ovl_code_shape(coder, &def->shape, &def->geometry);
    ovl_code_filter(coder, &def->filter);
    ovl_code_actors(coder, &def->ignores, &def->ignore_count);
    ovl_code_bones(coder, &def->bones, &def->bone_count, OVL_ALL_PARTS);
}

static void code_change(ovl_coder *coder, ovl_change_def *def, ovl_any_def *room)
{
    bool shapes = def->shape || def->geometry, filters = def->filter;
    OVL_CODE_FLAGS(coder, &shapes, &filters, &def->set_ignores);
    if (shapes) {
        room->shape = def->shape ? *def->shape : (ovl_shape){0};
        ovl_code_shape(coder, &room->shape, &def->geometry);
        def->shape = def->geometry ? NULL : &room->shape;
    }
    if (filters) {
        room->filter = def->filter ? *def->filter : (ovl_filter){0};
        ovl_code_filter(coder, &room->filter);
        def->filter = &room->filter;
    }
    if (def->set_ignores)
        ovl_code_actors(coder, &def->ignores, &def->ignore_count);
}

static void code_move(ovl_coder *coder, ovl_move_def *def)
{
    bool position = def->parts & OVL_POSITION, rotation = def->parts & OVL_ROTATION,
         scale = def->parts & OVL_SCALE;
    bool ignores = def->ignore_count > 0;
    OVL_CODE_FLAGS(coder, &position, &rotation, &scale, &def->offset, &def->relative, &def->sweep,
                   &def->teleport, &ignores);
    def->parts = (position ? OVL_POSITION : 0U) | (rotation ? OVL_ROTATION : 0U) | (scale ? OVL_SCALE : 0U);
    ovl_code_transform(coder, &def->transform, def->parts);
    if (ignores)
        ovl_code_actors(coder, &def->ignore, &def->ignore_count);
}

static void code_update(ovl_coder *coder, ovl_update_def *def)
{
    OVL_CODE_FLAGS(coder, &def->notify, &def->use_overlaps);
    ovl_code_hits(coder, &def->touches, &def->touch_count);
    if (def->use_overlaps)
        ovl_code_components(coder, &def->overlaps, &def->overlap_count);
}

static void code_pose(ovl_coder *coder, ovl_pose_def *def)
{
    def->first = ovl_code_choice(coder, def->first, OVL_MAX_BONES + 1);
    def->parts = ovl_code_choice(coder, def->parts & OVL_ALL_PARTS, OVL_ALL_PARTS + 1);
    ovl_code_bones(coder, &def->bones, &def->count, def->parts);
}

static const ovl_query_filter *code_query_filter(ovl_coder *coder, const ovl_query_filter *given)
{
    bool present = given;
    OVL_CODE_FLAGS(coder, &present);
    if (!present)
        return NULL;
    ovl_query_filter filter = ovl_default_query_filter();
    if (given)
        ovl_read_def(NULL, &filter, given);
    uint32_t left_out = ~filter.channels;
    ovl_code_u32(coder, &left_out);
    filter.channels = ~left_out;
    filter.trace_channel = ovl_code_choice(coder, filter.trace_channel, OVL_CHANNEL_COUNT);
    filter.least_response = ovl_code_choice(coder, filter.least_response, OVL_BLOCK + 1);
    ovl_code_component(coder, &filter.blockers_of);
    ovl_code_actors(coder, &filter.ignore, &filter.ignore_count);
    ovl_query_filter *kept = coder->reading ? ovl_list_room(coder, 1, sizeof *kept) : NULL;
    return kept ? memcpy(kept, &filter, sizeof filter) : given;
}

static void code_placed_shape(ovl_coder *coder, ovl_placed_shape *placed)
{
    ovl_code_shape(coder, &placed->shape, &placed->geometry);
    ovl_code_transform(coder, &placed->transform, OVL_ALL_PARTS);
}

static void code_cast(ovl_coder *coder, ovl_cast_def *def)
{
    OVL_CODE_FLAGS(coder, &def->entering);
    code_placed_shape(coder, &def->start);
    ovl_code_vector(coder, &def->goal);
    def->filter = code_query_filter(coder, def->filter);
}

// The caller's defs are as far apart as the first one is long.
static const void *code_batch(ovl_coder *coder, const ovl_cast_def *defs, size_t *count)
{
    ovl_code_count(coder, count, 3 * sizeof(float));
    ovl_cast_def *read = coder->reading ? ovl_list_room(coder, *count, sizeof *read) : NULL;
    for (size_t i = 0; i < *count && ovl_is_sound(coder); i++) {
        ovl_cast_def def = ovl_default_cast_def();
        if (!read)
            ovl_read_def(NULL, &def, (const char *)defs + i * defs->size);
        code_cast(coder, &def);
        if (read)
            read[i] = def;
    }
    return read;
}

static void code_query(ovl_coder *coder, ovl_call *call, ovl_any_def *room)
{
    if (call->kind == OVL_QUERY_NEAREST_BATCH || call->kind == OVL_QUERY_ANY_BATCH) {
        call->def = code_batch(coder, call->def, &call->count);
    } else if (call->kind == OVL_QUERY_OVERLAP || call->kind == OVL_QUERY_NEAR) {
        code_placed_shape(coder, &DEF(search, ovl_default_near_def())->asking);
        if (call->kind == OVL_QUERY_NEAR)
            ovl_code_numbers(coder, &room->search.within, 1);
        room->search.filter = code_query_filter(coder, room->search.filter);
    } else {
        code_cast(coder, DEF(cast, ovl_default_cast_def()));
    }
    call->found = ovl_code_choice(coder, (unsigned)call->found, UINT32_MAX);
    call->stored = ovl_code_choice(coder, (unsigned)call->stored, (unsigned)call->found + 1);
}

void ovl_code_call(ovl_coder *coder, ovl_call *call, ovl_any_def *room, const ovl_callbacks *stand_ins)
{
    if (call->kind >= OVL_CALL_CREATE_ACTOR && call->kind <= OVL_CALL_REPLICATE)
        ovl_code_actor(coder, &call->actor);
    else if (call->kind >= OVL_CALL_CREATE_COMPONENT && call->kind <= OVL_CALL_FLIP_BONES &&
             call->kind != OVL_CALL_QUEUE_MOVES)
        ovl_code_component(coder, &call->component);

    switch (call->kind) {
    case OVL_RECORD_CALLBACK:
    case OVL_RECORD_RETURN:
    case OVL_RECORD_RETURN_OPPOSITE:
    case OVL_CALL_KINDS:
        ovl_reject(coder, "a callback's bracket is out of place");
        break;
    case OVL_CALL_STEP:
    case OVL_CALL_LOAD:
    case OVL_CALL_CLEAR_EVENTS:
    case OVL_CALL_DESTROY_ACTOR:
    case OVL_CALL_DESTROY_COMPONENT:
    case OVL_CALL_REVERT_SCOPE:
    case OVL_CALL_END_SCOPE:
        break;
    case OVL_CALL_SET_PULL_BACK:
    case OVL_CALL_SET_ACTOR_COLLISION:
    case OVL_CALL_SET_ACTOR_SYNC:
    case OVL_CALL_SET_KINEMATIC:
    case OVL_CALL_FLIP_BONES:
        OVL_CODE_FLAGS(coder, &call->flag);
        break;
    case OVL_CALL_SAVE_SNAPSHOT:
    case OVL_CALL_RESTORE_SNAPSHOT:
        call->choice = ovl_code_choice(coder, call->choice, OVL_MOST_SNAPSHOTS);
        break;
    case OVL_CALL_SET_LIMITS:
        code_limits(coder, PLAIN_DEF(limits, ovl_limits));
        break;
    case OVL_CALL_SET_CALLBACKS:
        code_callbacks(coder, DEF(callbacks, ovl_default_callbacks()), stand_ins);
        break;
    case OVL_CALL_SET_FRAME:
        ovl_code_i64(coder, &call->frame);
        break;
    case OVL_CALL_SET_UNIT:
        ovl_code_numbers(coder, &call->unit, 1);
        break;
    case OVL_CALL_CREATE_ACTOR:
        code_new_actor(coder, call->actor, DEF(actor, ovl_default_actor_def()));
        break;
    case OVL_CALL_PLAY:
        call->choice = ovl_code_choice(coder, call->choice, OVL_PLAY_QUEUED + 1);
        break;
    case OVL_CALL_SET_ACTOR_USER_DATA:
        code_user_data(coder, (ovl_side){.actor = call->actor}, true, &call->user_data);
        break;
    case OVL_CALL_REPLICATE:
        code_replicate(coder, DEF(replicate, ovl_default_replicate_def()));
        break;
    case OVL_CALL_CREATE_COMPONENT:
        code_new_component(coder, call->component, DEF(component, ovl_default_component_def()));
        break;
    case OVL_CALL_CHANGE:
        code_change(coder, DEF(change, ovl_default_change_def()), room);
        break;
    case OVL_CALL_SET_USER_DATA:
        code_user_data(coder, (ovl_side){.component = call->component}, false, &call->user_data);
        break;
    case OVL_CALL_MOVE:
    case OVL_CALL_QUEUE_MOVE:
        code_move(coder, DEF(move, ovl_default_move_def()));
        break;
    case OVL_CALL_MOVE_TO:
    case OVL_CALL_QUEUE_MOVE_TO:
        ovl_code_vector(coder, &call->position);
        break;
    case OVL_CALL_QUEUE_MOVES:
        ovl_code_bulk_move(coder, DEF(moves, ovl_default_bulk_move_def()));
        break;
    case OVL_CALL_UPDATE:
        code_update(coder, DEF(update, ovl_default_update_def()));
        break;
    case OVL_CALL_BEGIN_SCOPE:
        (void)DEF(scope, ovl_default_scope_def());
        OVL_CODE_FLAGS(coder, &room->scope.deferred, &room->scope.require_events);
        break;
    case OVL_CALL_ATTACH:
        ovl_code_component(coder, &call->parent);
        ovl_code_socket(coder, &call->socket);
        call->choice = ovl_code_choice(coder, call->choice, OVL_SNAP + 1);
        break;
    case OVL_CALL_DETACH:
        call->choice = ovl_code_choice(coder, call->choice, OVL_KEEP_RELATIVE + 1);
        break;
    case OVL_CALL_POSE_BONES:
        code_pose(coder, PLAIN_DEF(pose, ovl_pose_def));
        break;
    case OVL_QUERY_OVERLAP:
    case OVL_QUERY_CAST_ALL:
    case OVL_QUERY_CAST_NEAREST:
    case OVL_QUERY_CAST_ANY:
    case OVL_QUERY_NEAREST_BATCH:
    case OVL_QUERY_ANY_BATCH:
    case OVL_QUERY_NEAR:
        code_query(coder, call, room);
        break;
    }
}
