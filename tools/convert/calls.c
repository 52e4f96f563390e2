#include "convert/operations.h"

#include "support/numbers.h"

static const char *const rule_names[] = {
    [OVL_KEEP_WORLD] = "keep_world", [OVL_KEEP_RELATIVE] = "keep_relative", [OVL_SNAP] = "snap"};

void add_new_actor(scene_lines *lines, const ovl_actor_def *def)
{
    json_t *operation = add_operation(lines, "actor");
    put_id(lines, operation, "id", def->user_data);
    put_flag(operation, "playing", def->playing, true);
    put_flag(operation, "collision", def->collision, true);
    put_flag(operation, "self_overlap", def->self_overlap, true);
    put_flag(operation, "sync", def->sync, true);
}

void add_new_component(scene_lines *lines, const ovl_component_def *def)
{
    json_t *operation = add_operation(lines, "component");
    put_id(lines, operation, "id", def->user_data);
    put_actor(lines, operation, "actor", def->actor);
    put_component(lines, operation, "parent", def->parent);
    if (def->unattached)
        json_object_set_new(operation, "parent", json_null());
    put_socket(operation, def->socket);
    put_transform(operation, &def->transform, changed_parts(&def->transform));
    put_shape(lines, operation, &def->shape, def->geometry);
    put_filter(operation, &def->filter, false);
    put_actors(lines, operation, "ignores", def->ignores, def->ignore_count, false);
    put_flag(operation, "kinematic", def->kinematic, false);
    if (def->bone_count > 0)
        put_bones(operation, def->bones, 0, def->bone_count, 0);
}

void add_move(scene_lines *lines, ovl_component component, const ovl_move_def *def, bool queue)
{
    json_t *operation = add_for_component(lines, "move", component);
    bool offset = def->offset && def->parts & OVL_POSITION;
    if (offset)
        put_vector(operation, "by", def->transform.position);
    put_transform(operation, &def->transform, offset ? def->parts & ~(unsigned)OVL_POSITION : def->parts);
    put_flag(operation, "relative", def->relative, false);
    put_flag(operation, "sweep", def->sweep, false);
    put_flag(operation, "teleport", def->teleport, false);
    put_flag(operation, "queue", queue, false);
    put_actors(lines, operation, "ignore", def->ignore, def->ignore_count, false);
}

static void add_move_to(scene_lines *lines, const ovl_call *call)
{
    ovl_move_def def = ovl_default_move_def();
    def.transform.position = call->position;
    add_move(lines, call->component, &def, call->kind == OVL_CALL_QUEUE_MOVE_TO);
}

// A recording's arrays are packed, but may be unaligned.
static double number_at(const ovl_bulk_move_def *def, const char *numbers, size_t index)
{
    float narrow;
    double wide;
    if (def->number_type == OVL_FLOAT)
        return *(float *)memcpy(&narrow, numbers + index * sizeof narrow, sizeof narrow);
    return *(double *)memcpy(&wide, numbers + index * sizeof wide, sizeof wide);
}

static void add_moves(scene_lines *lines, const ovl_bulk_move_def *bulk)
{
    ovl_move_def def = ovl_default_move_def();
    def.parts = (bulk->positions ? OVL_POSITION : 0U) | (bulk->rotations ? OVL_ROTATION : 0U);
    def.relative = bulk->relative;
    def.sweep = bulk->sweep;
    for (size_t i = 0; i < bulk->count; i++) {
        const char *at = bulk->positions, *turn = bulk->rotations;
        if (at)
            def.transform.position = ovl_vec(number_at(bulk, at, 3 * i), number_at(bulk, at, 3 * i + 1),
                                             number_at(bulk, at, 3 * i + 2));
        if (turn)
            def.transform.rotation =
                (ovl_quat){number_at(bulk, turn, 4 * i), number_at(bulk, turn, 4 * i + 1),
                           number_at(bulk, turn, 4 * i + 2), number_at(bulk, turn, 4 * i + 3)};
        add_move(lines, bulk->components[i], &def, true);
    }
}

static loss add_change(scene_lines *lines, ovl_component component, const ovl_change_def *def)
{
    json_t *operation = add_for_component(lines, "set", component);
    if (def->shape || def->geometry)
        put_shape(lines, operation, def->shape, def->geometry);
    if (def->filter)
        put_filter(operation, def->filter, true);
    if (def->set_ignores)
        put_actors(lines, operation, "ignores", def->ignores, def->ignore_count, true);
    return def->shape && def->shape->kind == OVL_SHAPE_NONE ? LOSS_SETTING : LOSS_NONE;
}

// A `set` with no keys only updates.
static loss add_update(scene_lines *lines, ovl_component component, const ovl_update_def *def)
{
    add_for_component(lines, "set", component);
    return def->notify && !def->use_overlaps && def->touch_count == 0 ? LOSS_NONE : LOSS_UPDATE;
}

static loss add_kinematic(scene_lines *lines, ovl_component component, bool kinematic)
{
    ovl_component_info info = {0};
    ovl_get_component(lines->world, component, &info);
    add_for_component(lines, "set", component);
    return info.kinematic == kinematic ? LOSS_NONE : LOSS_SETTING;
}

void add_attachment(scene_lines *lines, ovl_component component, ovl_component parent, int32_t socket,
                    ovl_attach_rule rule)
{
    json_t *operation = add_for_component(lines, parent.generation ? "attach" : "detach", component);
    put_component(lines, operation, "parent", parent);
    put_socket(operation, socket);
    if (rule != OVL_KEEP_WORLD)
        put_text(operation, "rule", rule_names[rule]);
}

void add_scope(scene_lines *lines, ovl_component component, bool deferred, bool require_events)
{
    json_t *operation = add_for_component(lines, "scope", component);
    put_flag(operation, "deferred", deferred, true);
    put_flag(operation, "require_events", require_events, true);
}

void add_play(scene_lines *lines, ovl_actor actor, ovl_play_mode mode)
{
    json_t *operation = add_for_actor(lines, "play", actor);
    put_flag(operation, "notify", mode != OVL_PLAY_SILENT, true);
    put_flag(operation, "queue", mode == OVL_PLAY_QUEUED, false);
}

static void add_replicate(scene_lines *lines, ovl_actor actor, const ovl_replicate_def *def)
{
    json_t *operation = add_for_actor(lines, "replicate", actor);
    ovl_actor_info parent = {.root = def->parent};
    ovl_get_actor(lines->world, def->parent_actor, &parent);
    put_component(lines, operation, "parent", parent.root);
    put_socket(operation, def->socket);
    put_transform(operation, &def->transform, changed_parts(&def->transform));
}

static void add_pose(scene_lines *lines, ovl_component component, const ovl_pose_def *def)
{
    if (def->count > 0 && def->parts)
        put_bones(add_for_component(lines, "pose", component), def->bones, def->first, def->count,
                  def->parts);
}

// The label is the one that the recording's own trace gives it.
static json_t *add_query(scene_lines *lines, const char *name, uint64_t label, const ovl_placed_shape *shape,
                         const ovl_query_filter *filter, loss *lost)
{
    char digits[NUMBER_ROOM];
    *write_unsigned(digits, label) = '\0';
    json_t *operation = add_operation(lines, name);
    put_text(operation, "id", digits);
    put_transform(operation, &shape->transform, changed_parts(&shape->transform));
    if (shape->shape.kind != OVL_SHAPE_SPHERE || shape->shape.size.x > 0)
        put_shape(lines, operation, &shape->shape, shape->geometry);
    if (filter)
        put_view(lines, operation, filter);
    if (filter && (filter->least_response == OVL_OVERLAP || filter->blockers_of.generation))
        *lost = LOSS_VIEW;
    return operation;
}

// A scene's query gives one answer or all of them, so one that only counted is left out.
static loss add_queries(scene_lines *lines, const ovl_call *call, uint64_t *queries)
{
    loss lost = call->stored > 1 && call->stored < call->found ? LOSS_VIEW : LOSS_NONE;
    bool only_counts = call->stored == 0 && call->found > 0;
    if (call->kind == OVL_QUERY_NEAR) {
        const ovl_near_def *def = call->def;
        ++*queries;
        if (!only_counts)
            put_number(add_query(lines, "near", *queries, &def->asking, def->filter, &lost), "within",
                       def->within);
        return lost;
    }
    bool all = call->kind == OVL_QUERY_CAST_ALL;
    for (size_t i = 0; i < (call->kind == OVL_QUERY_NEAREST_BATCH ? call->count : 1); i++) {
        const ovl_cast_def *def = (const ovl_cast_def *)call->def + i;
        ++*queries;
        if (all && only_counts)
            continue;
        json_t *operation = add_query(lines, "cast", *queries, &def->start, def->filter, &lost);
        put_vector(operation, "to", def->goal);
        put_flag(operation, "all", all && (call->stored > 1 || call->stored == call->found), false);
        put_flag(operation, "entering", def->entering, false);
    }
    return lost;
}

static void put_setting(json_t *operation, const char *key, bool value)
{
    put_flag(operation, key, value, !value);
}

loss add_call(scene_lines *lines, const ovl_call *call, uint64_t *queries)
{
    const ovl_scope_def *scope = call->def;
    switch (call->kind) {
    case OVL_RECORD_CALLBACK:
    case OVL_RECORD_RETURN:
    case OVL_RECORD_RETURN_OPPOSITE:
    case OVL_CALL_KINDS:
    case OVL_CALL_SAVE_SNAPSHOT:
    case OVL_CALL_SET_LIMITS:
    case OVL_CALL_SET_CALLBACKS:
    case OVL_CALL_CLEAR_EVENTS:
    case OVL_QUERY_OVERLAP:
    case OVL_QUERY_CAST_ANY:
    case OVL_QUERY_ANY_BATCH:
        break; // nothing in a trace depends on these
    case OVL_CALL_LOAD:
    case OVL_CALL_RESTORE_SNAPSHOT:
        add_destruction(lines);
        return json_array_size(lines->operations) > 0 ? LOSS_RESTORE : LOSS_NONE;
    case OVL_CALL_SET_USER_DATA:
    case OVL_CALL_SET_ACTOR_USER_DATA:
        return LOSS_USER_DATA;
    case OVL_CALL_STEP:
        add_operation(lines, "step");
        break;
    case OVL_CALL_SET_FRAME:
        json_object_set_new(add_operation(lines, "world"), "frame", json_integer(call->frame));
        break;
    case OVL_CALL_SET_PULL_BACK:
        put_setting(add_operation(lines, "world"), "pull_back", call->flag);
        break;
    case OVL_CALL_SET_UNIT:
        put_number(add_operation(lines, "world"), "centimetres_per_unit", call->unit);
        break;
    case OVL_CALL_CREATE_ACTOR:
        add_new_actor(lines, call->def);
        break;
    case OVL_CALL_DESTROY_ACTOR:
        add_for_actor(lines, "destroy", call->actor);
        break;
    case OVL_CALL_PLAY:
        add_play(lines, call->actor, call->choice);
        break;
    case OVL_CALL_SET_ACTOR_COLLISION:
        put_setting(add_for_actor(lines, "set", call->actor), "collision", call->flag);
        break;
    case OVL_CALL_SET_ACTOR_SYNC:
        put_setting(add_for_actor(lines, "set", call->actor), "sync", call->flag);
        break;
    case OVL_CALL_REPLICATE:
        add_replicate(lines, call->actor, call->def);
        break;
    case OVL_CALL_CREATE_COMPONENT:
        add_new_component(lines, call->def);
        break;
    case OVL_CALL_DESTROY_COMPONENT:
        add_for_component(lines, "destroy", call->component);
        break;
    case OVL_CALL_CHANGE:
        return add_change(lines, call->component, call->def);
    case OVL_CALL_SET_KINEMATIC:
        return add_kinematic(lines, call->component, call->flag);
    case OVL_CALL_MOVE:
    case OVL_CALL_QUEUE_MOVE:
        add_move(lines, call->component, call->def, call->kind == OVL_CALL_QUEUE_MOVE);
        break;
    case OVL_CALL_MOVE_TO:
    case OVL_CALL_QUEUE_MOVE_TO:
        add_move_to(lines, call);
        break;
    case OVL_CALL_QUEUE_MOVES:
        add_moves(lines, call->def);
        break;
    case OVL_CALL_UPDATE:
        return add_update(lines, call->component, call->def);
    case OVL_CALL_BEGIN_SCOPE:
        add_scope(lines, call->component, scope->deferred, scope->require_events);
        break;
    case OVL_CALL_REVERT_SCOPE:
        add_for_component(lines, "revert", call->component);
        break;
    case OVL_CALL_END_SCOPE:
        add_for_component(lines, "end_scope", call->component);
        break;
    case OVL_CALL_ATTACH:
        add_attachment(lines, call->component, call->parent, call->socket, call->choice);
        break;
    case OVL_CALL_DETACH:
        add_attachment(lines, call->component, (ovl_component){0}, OVL_NO_SOCKET, call->choice);
        break;
    case OVL_CALL_POSE_BONES:
        add_pose(lines, call->component, call->def);
        break;
    case OVL_CALL_FLIP_BONES:
        put_flag(add_for_component(lines, "flip", call->component), "teleport", call->flag, false);
        break;
    case OVL_QUERY_CAST_ALL:
    case OVL_QUERY_CAST_NEAREST:
    case OVL_QUERY_NEAREST_BATCH:
    case OVL_QUERY_NEAR:
        return add_queries(lines, call, queries);
    }
    return LOSS_NONE;
}
