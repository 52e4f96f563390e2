#include "convert/operations.h"

#include "api/world.h"
#include "query/bulk_queries.h"
#include "scene/bulk_edits.h"
#include "scene/bulk_walks.h"
#include "support/memory.h"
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

static void add_move_to(scene_lines *lines, ovl_component component, ovl_vec3 position, bool queue)
{
    ovl_move_def def = ovl_default_move_def();
    def.transform.position = position;
    add_move(lines, component, &def, queue);
}

static void add_moves(scene_lines *lines, const ovl_bulk_move_def *bulk)
{
    ovl_move_def def = ovl_default_move_def();
    def.parts = (bulk->positions ? OVL_POSITION : 0U) | (bulk->rotations ? OVL_ROTATION : 0U);
    def.relative = bulk->relative;
    def.sweep = bulk->sweep;
    for (size_t i = 0; i < bulk->count; i++) {
        if (bulk->positions)
            def.transform.position = ovl_vector_entry(bulk->number_type, bulk->positions, 0, i);
        if (bulk->rotations)
            def.transform.rotation = ovl_rotation_entry(bulk->number_type, bulk->rotations, 0, i);
        add_move(lines, bulk->components[i], &def, true);
    }
}

static void put_unless(json_t *operation, const char *key, double number, double by_default)
{
    if (number != by_default)
        put_number(operation, key, number);
}

void add_character(scene_lines *lines, ovl_component component, const ovl_character_def *def)
{
    json_t *operation = add_for_component(lines, "character", component);
    put_unless(operation, "step_height", def->step_height, OVL_UNCHANGED);
    put_unless(operation, "slope", def->slope, OVL_UNCHANGED);
    put_unless(operation, "gravity", def->gravity, OVL_UNCHANGED);
    put_unless(operation, "fall_speed", def->fall_speed, OVL_UNCHANGED);
}

void add_walk(scene_lines *lines, ovl_component component, const ovl_walk_def *def, bool queue)
{
    json_t *operation = add_for_component(lines, "walk", component);
    put_number(operation, "seconds", def->seconds);
    if (!ovl_same_vector(def->velocity, ovl_vec(0, 0, 0)))
        put_vector(operation, "velocity", def->velocity);
    put_unless(operation, "jump", def->jump, 0);
    put_unless(operation, "rise", def->rise, 0);
    put_unless(operation, "half_height", def->half_height, 0);
    put_flag(operation, "queue", queue, false);
}

static void add_walks(scene_lines *lines, const ovl_bulk_walk_def *bulk)
{
    for (size_t i = 0; i < bulk->count; i++) {
        ovl_walk_def def = ovl_walk_at(bulk, i);
        add_walk(lines, ovl_walker_at(bulk, i), &def, true);
    }
}

loss add_change(scene_lines *lines, ovl_component component, const ovl_change_def *def)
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

static void add_pose(scene_lines *lines, const ovl_pose_bones_call *call)
{
    if (call->count > 0 && call->parts)
        put_bones(add_for_component(lines, "pose", call->component), call->bones, call->first, call->count,
                  call->parts);
}

void add_queued_flip(scene_lines *lines, ovl_component component)
{
    put_flag(add_for_component(lines, "flip", component), "queue", true, false);
}

static void add_poses(scene_lines *lines, ovl_bulk_pose_def bulk)
{
    ovl_transform *bones = allocate(bulk.bone_count, sizeof *bones);
    ovl_fill_in_strides(&bulk);
    for (size_t i = 0; ovl_posed_parts(&bulk) && i < bulk.count; i++) {
        for (size_t bone = 0; bone < bulk.bone_count; bone++)
            ovl_read_bone_entry(&bulk, i, bone, &bones[bone]);
        put_bones(add_for_component(lines, "pose", bulk.components[i]), bones, bulk.first_bone,
                  bulk.bone_count, ovl_posed_parts(&bulk));
        add_queued_flip(lines, bulk.components[i]);
    }
    free(bones);
}

static void add_new_components(scene_lines *lines, const ovl_bulk_component_def *bulk)
{
    ovl_component_def def = *bulk->shared;
    for (size_t i = 0; i < bulk->count; i++) {
        ovl_read_component_entry(bulk, i, &def);
        add_new_component(lines, &def);
    }
}

// Whether the scene will remember the time that a query asks for.
static bool can_ask(scene_lines *lines, const ovl_query_filter *filter)
{
    const ovl_settings *settings = &lines->world->scene.settings;
    if (!filter || !filter->at)
        return true;
    bool is_forgotten =
        lines->in_step && (uint64_t)settings->frame - (uint64_t)filter->at->frame == settings->history;
    bool can = filter->at->frame >= lines->first_frame && !is_forgotten;
    lines->has_lost_query |= !can;
    return can;
}

// The label is the one that the recording's own trace gives it.
static json_t *add_query(scene_lines *lines, const char *name, uint64_t label, const ovl_placed_shape *shape,
                         const ovl_query_filter *filter)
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
    return operation;
}

// A query that only counted has no line in a trace.
static bool only_counts(ovl_found found)
{
    return found.stored == 0 && found.count > 0;
}

static void put_most(json_t *operation, ovl_found found, const ovl_query_filter *filter)
{
    if (found.stored < found.count || (filter && filter->each_triangle && found.stored > 0))
        put_number(operation, "most", (double)found.stored);
}

static void add_near(scene_lines *lines, const ovl_find_near_call *call, uint64_t label)
{
    if (only_counts(call->found) || !can_ask(lines, call->def->filter))
        return;
    json_t *operation = add_query(lines, "near", label, &call->def->asking, call->def->filter);
    put_number(operation, "within", call->def->within);
    put_most(operation, call->found, call->def->filter);
}

// `all` is null for a cast that wants the nearest.
static void add_cast(scene_lines *lines, const ovl_cast_def *def, uint64_t label, const ovl_found *all)
{
    if ((all && only_counts(*all)) || !can_ask(lines, def->filter))
        return;
    json_t *operation = add_query(lines, "cast", label, &def->start, def->filter);
    put_vector(operation, "to", def->goal);
    put_flag(operation, "all", all != NULL, false);
    put_flag(operation, "entering", def->entering, false);
    if (all)
        put_most(operation, *all, def->filter);
}

static loss add_question(scene_lines *lines, const ovl_call *call, uint64_t *queries)
{
    switch (call->opcode) {
    case OVL_CALL_cast_all:
        add_cast(lines, call->cast_all.def, ++*queries, &call->cast_all.found);
        break;
    case OVL_CALL_cast_nearest:
        add_cast(lines, call->cast_nearest.def, ++*queries, NULL);
        break;
    case OVL_CALL_cast_nearest_batch:
        for (size_t i = 0; i < call->cast_nearest_batch.count; i++)
            add_cast(lines, &call->cast_nearest_batch.defs[i], ++*queries, NULL);
        break;
    case OVL_CALL_cast_rays:
        for (size_t i = 0; !call->cast_rays.any && i < call->cast_rays.def->count; i++) {
            ovl_entry_filter room;
            ovl_cast_def ray = ovl_ray_at(call->cast_rays.def, i, &room);
            add_cast(lines, &ray, ++*queries, NULL);
        }
        break;
    case OVL_CALL_find_near:
        add_near(lines, &call->find_near, ++*queries);
        break;
    default:
        return LOSS_CALL;
    }
    return LOSS_NONE;
}

// A scene has the single calls that these stand for.
static loss add_arrays(scene_lines *lines, const ovl_call *call, uint64_t *queries)
{
    switch (call->opcode) {
    case OVL_CALL_queue_walks:
        add_walks(lines, call->queue_walks.def);
        break;
    case OVL_CALL_queue_moves:
        add_moves(lines, call->queue_moves.def);
        break;
    case OVL_CALL_queue_poses:
        add_poses(lines, *call->queue_poses.def);
        break;
    case OVL_CALL_create_components:
        add_new_components(lines, call->create_components.def);
        break;
    case OVL_CALL_destroy_components: // in a scene, destroying what has gone already is harmless
        for (size_t i = 0; i < call->destroy_components.count; i++)
            add_for_component(lines, "destroy", call->destroy_components.components[i]);
        break;
    default:
        return add_question(lines, call, queries);
    }
    return LOSS_NONE;
}

static void put_setting(json_t *operation, const char *key, bool value)
{
    put_flag(operation, key, value, !value);
}

static void add_destruction(scene_lines *lines)
{
    const ovl_scene *scene = &lines->world->scene;
    for (uint32_t slot = 0; slot < scene->actors.count; slot++)
        if (scene->actors.items[slot].alive)
            add_for_actor(lines, "destroy", ovl_actor_handle(scene, slot));
}

static void add_world_setting(scene_lines *lines, const ovl_call *call)
{
    json_t *operation = add_operation(lines, "world");
    if (call->opcode == OVL_CALL_set_frame) {
        lines->first_frame = call->set_frame.frame;
        json_object_set_new(operation, "frame", json_integer(call->set_frame.frame));
    } else if (call->opcode == OVL_CALL_set_history) {
        put_number(operation, "history", call->set_history.steps);
    } else if (call->opcode == OVL_CALL_set_pull_back) {
        put_setting(operation, "pull_back", call->set_pull_back.pull_back);
    } else {
        put_number(operation, "centimetres_per_unit", call->set_centimetres_per_unit.centimetres);
    }
}

loss add_call(scene_lines *lines, const ovl_call *call, uint64_t *queries)
{
    switch (call->opcode) {
    case OVL_CALL_save:
    case OVL_CALL_set_limits:
    case OVL_CALL_pass_over_slots:
    case OVL_CALL_set_callbacks:
    case OVL_CALL_clear_pending_events:
    case OVL_CALL_drop_events:
    case OVL_CALL_overlap_placed:
    case OVL_CALL_overlap_shapes:
    case OVL_CALL_cast_any:
    case OVL_CALL_cast_any_batch:
        break; // nothing in a trace depends on these
    case OVL_CALL_load:
    case OVL_CALL_restore:
        add_destruction(lines);
        return json_array_size(lines->operations) > 0 ? LOSS_RESTORE : LOSS_NONE;
    case OVL_CALL_set_user_data:
    case OVL_CALL_set_actor_user_data:
        return LOSS_USER_DATA;
    case OVL_CALL_step:
        add_operation(lines, "step");
        break;
    case OVL_CALL_set_frame:
    case OVL_CALL_set_history:
    case OVL_CALL_set_pull_back:
    case OVL_CALL_set_centimetres_per_unit:
        add_world_setting(lines, call);
        break;
    case OVL_CALL_create_actor:
        add_new_actor(lines, call->create_actor.def);
        break;
    case OVL_CALL_destroy_actor:
        add_for_actor(lines, "destroy", call->destroy_actor.actor);
        break;
    case OVL_CALL_play:
        add_play(lines, call->play.actor, call->play.mode);
        break;
    case OVL_CALL_set_actor_collision:
        put_setting(add_for_actor(lines, "set", call->set_actor_collision.actor), "collision",
                    call->set_actor_collision.collision);
        break;
    case OVL_CALL_set_actor_sync:
        put_setting(add_for_actor(lines, "set", call->set_actor_sync.actor), "sync",
                    call->set_actor_sync.sync);
        break;
    case OVL_CALL_replicate:
        add_replicate(lines, call->replicate.actor, call->replicate.def);
        break;
    case OVL_CALL_create_component:
        add_new_component(lines, call->create_component.def);
        break;
    case OVL_CALL_destroy_component:
        add_for_component(lines, "destroy", call->destroy_component.component);
        break;
    case OVL_CALL_change_component:
        return add_change(lines, call->change_component.component, call->change_component.def);
    case OVL_CALL_set_kinematic:
        return add_kinematic(lines, call->set_kinematic.component, call->set_kinematic.kinematic);
    case OVL_CALL_move:
        add_move(lines, call->move.component, call->move.def, false);
        break;
    case OVL_CALL_queue_move:
        add_move(lines, call->queue_move.component, call->queue_move.def, true);
        break;
    case OVL_CALL_move_to:
        add_move_to(lines, call->move_to.component, call->move_to.position, false);
        break;
    case OVL_CALL_queue_move_to:
        add_move_to(lines, call->queue_move_to.component, call->queue_move_to.position, true);
        break;
    case OVL_CALL_set_character:
        add_character(lines, call->set_character.component, call->set_character.def);
        break;
    case OVL_CALL_walk:
        add_walk(lines, call->walk.component, call->walk.def, false);
        break;
    case OVL_CALL_queue_walk:
        add_walk(lines, call->queue_walk.component, call->queue_walk.def, true);
        break;
    case OVL_CALL_update:
        return add_update(lines, call->update.component, call->update.def);
    case OVL_CALL_begin_scope:
        add_scope(lines, call->begin_scope.component, call->begin_scope.def->deferred,
                  call->begin_scope.def->require_events);
        break;
    case OVL_CALL_revert_scope:
        add_for_component(lines, "revert", call->revert_scope.component);
        break;
    case OVL_CALL_end_scope:
        add_for_component(lines, "end_scope", call->end_scope.component);
        break;
    case OVL_CALL_attach:
        add_attachment(lines, call->attach.component, call->attach.parent, call->attach.socket,
                       call->attach.rule);
        break;
    case OVL_CALL_detach:
        add_attachment(lines, call->detach.component, (ovl_component){0}, OVL_NO_SOCKET, call->detach.rule);
        break;
    case OVL_CALL_pose_bones:
        add_pose(lines, &call->pose_bones);
        break;
    case OVL_CALL_flip_bones:
        put_flag(add_for_component(lines, "flip", call->flip_bones.component), "teleport",
                 call->flip_bones.teleport, false);
        break;
    case OVL_CALL_queue_flip:
        add_queued_flip(lines, call->queue_flip.component);
        break;
    default:
        return add_arrays(lines, call, queries);
    }
    return LOSS_NONE;
}
