// The public calls that a recording holds. Each that changes a world describes itself as an ovl_call and goes
// through MAKE, the one place where changes are recorded. tests/library/serial/check_entry_points fails if a
// public call is missing from this file, and the compiler warns if a kind of call is missing from a switch.
#include "api/world.h"
#include "serial/recorder.h"
#include "serial/saved.h"

OVL_SPECIALISED ovl_status carry_out(ovl_world *world, const ovl_call *call)
{
    const ovl_pose_def *pose = call->def;
    switch (call->kind) {
    case OVL_CALL_STEP:
        return ovl_do_step(world);
    case OVL_CALL_LOAD:
        return ovl_read_state(world, call->save);
    case OVL_CALL_RESTORE_SNAPSHOT:
        return ovl_do_restore(world, call->def);
    case OVL_CALL_SET_LIMITS:
        return ovl_do_set_limits(world, call->def);
    case OVL_CALL_SET_CALLBACKS:
        return ovl_do_set_callbacks(world, call->def);
    case OVL_CALL_SET_FRAME:
        return ovl_do_set_frame(world, call->frame);
    case OVL_CALL_SET_PULL_BACK:
        return ovl_do_set_pull_back(world, call->flag);
    case OVL_CALL_SET_UNIT:
        return ovl_do_set_centimetres_per_unit(world, call->unit);
    case OVL_CALL_CLEAR_EVENTS:
        return ovl_do_clear_pending_events(world);
    case OVL_CALL_CREATE_ACTOR:
        return ovl_do_create_actor(world, call->def, call->result);
    case OVL_CALL_DESTROY_ACTOR:
        return ovl_do_destroy_actor(world, call->actor);
    case OVL_CALL_PLAY:
        return ovl_do_play(world, call->actor, call->choice);
    case OVL_CALL_SET_ACTOR_COLLISION:
        return ovl_do_set_actor_collision(world, call->actor, call->flag);
    case OVL_CALL_SET_ACTOR_SYNC:
        return ovl_do_set_actor_sync(world, call->actor, call->flag);
    case OVL_CALL_SET_ACTOR_USER_DATA:
        return ovl_do_set_actor_user_data(world, call->actor, call->user_data);
    case OVL_CALL_REPLICATE:
        return ovl_do_replicate(world, call->actor, call->def);
    case OVL_CALL_CREATE_COMPONENT:
        return ovl_do_create_component(world, call->def, call->result);
    case OVL_CALL_DESTROY_COMPONENT:
        return ovl_do_destroy_component(world, call->component);
    case OVL_CALL_CHANGE:
        return ovl_do_change_component(world, call->component, call->def);
    case OVL_CALL_SET_KINEMATIC:
        return ovl_do_set_kinematic(world, call->component, call->flag);
    case OVL_CALL_SET_USER_DATA:
        return ovl_do_set_user_data(world, call->component, call->user_data);
    case OVL_CALL_MOVE:
        return ovl_do_move(world, call->component, call->def, call->result);
    case OVL_CALL_QUEUE_MOVE:
        return ovl_do_queue_move(world, call->component, call->def);
    case OVL_CALL_MOVE_TO:
        return ovl_do_move_to(world, call->component, call->position);
    case OVL_CALL_QUEUE_MOVE_TO:
        return ovl_do_queue_move_to(world, call->component, call->position);
    case OVL_CALL_QUEUE_MOVES:
        return ovl_do_queue_moves(world, call->def, call->result);
    case OVL_CALL_UPDATE:
        return ovl_do_update(world, call->component, call->def);
    case OVL_CALL_BEGIN_SCOPE:
        return ovl_do_begin_scope(world, call->component, call->def);
    case OVL_CALL_REVERT_SCOPE:
        return ovl_do_revert_scope(world, call->component);
    case OVL_CALL_END_SCOPE:
        return ovl_do_end_scope(world, call->component);
    case OVL_CALL_ATTACH:
        return ovl_do_attach(world, call->component, call->parent, call->socket, call->choice);
    case OVL_CALL_DETACH:
        return ovl_do_detach(world, call->component, call->choice);
    case OVL_CALL_POSE_BONES:
        return ovl_do_pose_bones(world, call->component, pose->first, pose->count, pose->bones, pose->parts);
    case OVL_CALL_FLIP_BONES:
        return ovl_do_flip_bones(world, call->component, call->flag);
    case OVL_RECORD_CALLBACK:
    case OVL_RECORD_RETURN:
    case OVL_RECORD_RETURN_OPPOSITE:
    case OVL_CALL_SAVE_SNAPSHOT:
    case OVL_QUERY_OVERLAP:
    case OVL_QUERY_CAST_ALL:
    case OVL_QUERY_CAST_NEAREST:
    case OVL_QUERY_CAST_ANY:
    case OVL_QUERY_NEAREST_BATCH:
    case OVL_QUERY_ANY_BATCH:
    case OVL_QUERY_NEAR:
    case OVL_CALL_KINDS:
        break;
    }
    OVL_ASSERT(false); // none of those changes a world
    return OVL_ERROR_INVALID_ARGUMENT;
}

OVL_NOINLINE static ovl_status make_and_record(ovl_world *world, ovl_call call)
{
    return ovl_make_and_record(world, &call);
}

// Takes the members of an ovl_call. Unless the world is being recorded, the call is never built: the switch
// folds away, and one test and a jump are left. GCC does not manage that if this is a function.
#define MAKE(world, ...)                                                                                    \
    (OVL_LIKELY(world) && OVL_UNLIKELY((world)->recorder) ? make_and_record(world, (ovl_call){__VA_ARGS__}) \
                                                          : carry_out(world, &(ovl_call){__VA_ARGS__}))

ovl_status ovl_carry_out(ovl_world *world, const ovl_call *call)
{
    return carry_out(world, call);
}

ovl_status ovl_make_call(ovl_world *world, const ovl_call *call)
{
    return (world->recorder ? ovl_make_and_record : ovl_carry_out)(world, call);
}

void ovl_destroy_world(ovl_world *world)
{
    ovl_stop_recording(world);
    ovl_do_destroy_world(world);
}

ovl_status ovl_step(ovl_world *world)
{
    return MAKE(world, .kind = OVL_CALL_STEP);
}

ovl_status ovl_restore(ovl_world *world, const ovl_snapshot *snapshot)
{
    return MAKE(world, OVL_CALL_RESTORE_SNAPSHOT, .def = snapshot);
}

ovl_status ovl_set_callbacks(ovl_world *world, const ovl_callbacks *callbacks)
{
    return MAKE(world, OVL_CALL_SET_CALLBACKS, .def = callbacks);
}

ovl_status ovl_set_max_links(ovl_world *world, uint64_t max_links)
{
    ovl_limits limits = world ? ovl_limits_of(world) : (ovl_limits){0};
    limits.links = max_links;
    return MAKE(world, OVL_CALL_SET_LIMITS, .def = &limits);
}

ovl_status ovl_set_frame(ovl_world *world, int64_t frame)
{
    return MAKE(world, OVL_CALL_SET_FRAME, .frame = frame);
}

ovl_status ovl_set_pull_back(ovl_world *world, bool pull_back)
{
    return MAKE(world, OVL_CALL_SET_PULL_BACK, .flag = pull_back);
}

ovl_status ovl_set_centimetres_per_unit(ovl_world *world, double centimetres)
{
    return MAKE(world, OVL_CALL_SET_UNIT, .unit = centimetres);
}

ovl_status ovl_clear_pending_events(ovl_world *world)
{
    return MAKE(world, .kind = OVL_CALL_CLEAR_EVENTS);
}

ovl_status ovl_create_actor(ovl_world *world, const ovl_actor_def *def, ovl_actor *actor)
{
    return MAKE(world, OVL_CALL_CREATE_ACTOR, .def = def, .result = actor);
}

ovl_status ovl_destroy_actor(ovl_world *world, ovl_actor actor)
{
    return MAKE(world, OVL_CALL_DESTROY_ACTOR, .actor = actor);
}

ovl_status ovl_play(ovl_world *world, ovl_actor actor, ovl_play_mode mode)
{
    return MAKE(world, OVL_CALL_PLAY, .actor = actor, .choice = mode);
}

ovl_status ovl_set_actor_collision(ovl_world *world, ovl_actor actor, bool collision)
{
    return MAKE(world, OVL_CALL_SET_ACTOR_COLLISION, .actor = actor, .flag = collision);
}

ovl_status ovl_set_actor_sync(ovl_world *world, ovl_actor actor, bool sync)
{
    return MAKE(world, OVL_CALL_SET_ACTOR_SYNC, .actor = actor, .flag = sync);
}

ovl_status ovl_set_actor_user_data(ovl_world *world, ovl_actor actor, uint64_t user_data)
{
    return MAKE(world, OVL_CALL_SET_ACTOR_USER_DATA, .actor = actor, .user_data = user_data);
}

ovl_status ovl_replicate(ovl_world *world, ovl_actor actor, const ovl_replicate_def *def)
{
    return MAKE(world, OVL_CALL_REPLICATE, .actor = actor, .def = def);
}

ovl_status ovl_create_component(ovl_world *world, const ovl_component_def *def, ovl_component *component)
{
    return MAKE(world, OVL_CALL_CREATE_COMPONENT, .def = def, .result = component);
}

ovl_status ovl_destroy_component(ovl_world *world, ovl_component component)
{
    return MAKE(world, OVL_CALL_DESTROY_COMPONENT, .component = component);
}

ovl_status ovl_change_component(ovl_world *world, ovl_component component, const ovl_change_def *def)
{
    return MAKE(world, OVL_CALL_CHANGE, .component = component, .def = def);
}

ovl_status ovl_set_component(ovl_world *world, ovl_component component, const ovl_shape *shape,
                             const ovl_filter *filter)
{
    ovl_change_def def = ovl_default_change_def();
    def.shape = shape;
    def.filter = filter;
    return ovl_change_component(world, component, &def);
}

ovl_status ovl_set_kinematic(ovl_world *world, ovl_component component, bool kinematic)
{
    return MAKE(world, OVL_CALL_SET_KINEMATIC, .component = component, .flag = kinematic);
}

ovl_status ovl_set_user_data(ovl_world *world, ovl_component component, uint64_t user_data)
{
    return MAKE(world, OVL_CALL_SET_USER_DATA, .component = component, .user_data = user_data);
}

ovl_status ovl_move(ovl_world *world, ovl_component component, const ovl_move_def *def, ovl_hit *hit)
{
    return MAKE(world, OVL_CALL_MOVE, .component = component, .def = def, .result = hit);
}

ovl_status ovl_queue_move(ovl_world *world, ovl_component component, const ovl_move_def *def)
{
    return MAKE(world, OVL_CALL_QUEUE_MOVE, .component = component, .def = def);
}

ovl_status ovl_move_to(ovl_world *world, ovl_component component, ovl_vec3 position)
{
    return MAKE(world, OVL_CALL_MOVE_TO, .component = component, .position = position);
}

ovl_status ovl_queue_move_to(ovl_world *world, ovl_component component, ovl_vec3 position)
{
    return MAKE(world, OVL_CALL_QUEUE_MOVE_TO, .component = component, .position = position);
}

ovl_status ovl_queue_moves(ovl_world *world, const ovl_bulk_move_def *def, size_t *bad_entry)
{
    return MAKE(world, OVL_CALL_QUEUE_MOVES, .def = def, .result = bad_entry);
}

ovl_status ovl_update(ovl_world *world, ovl_component component, const ovl_update_def *def)
{
    return MAKE(world, OVL_CALL_UPDATE, .component = component, .def = def);
}

ovl_status ovl_begin_scope(ovl_world *world, ovl_component component, const ovl_scope_def *def)
{
    return MAKE(world, OVL_CALL_BEGIN_SCOPE, .component = component, .def = def);
}

ovl_status ovl_revert_scope(ovl_world *world, ovl_component component)
{
    return MAKE(world, OVL_CALL_REVERT_SCOPE, .component = component);
}

ovl_status ovl_end_scope(ovl_world *world, ovl_component component)
{
    return MAKE(world, OVL_CALL_END_SCOPE, .component = component);
}

ovl_status ovl_attach(ovl_world *world, ovl_component component, ovl_component parent, int32_t socket,
                      ovl_attach_rule rule)
{
    return MAKE(world, OVL_CALL_ATTACH, .component = component, .parent = parent, .socket = socket,
                .choice = rule);
}

ovl_status ovl_detach(ovl_world *world, ovl_component component, ovl_attach_rule rule)
{
    return MAKE(world, OVL_CALL_DETACH, .component = component, .choice = rule);
}

ovl_status ovl_pose_bones(ovl_world *world, ovl_component component, uint32_t first, uint32_t count,
                          const ovl_transform *bones, uint32_t parts)
{
    return MAKE(world, OVL_CALL_POSE_BONES, .component = component,
                .def = &(ovl_pose_def){first, count, parts, bones});
}

ovl_status ovl_flip_bones(ovl_world *world, ovl_component component, bool teleport)
{
    return MAKE(world, OVL_CALL_FLIP_BONES, .component = component, .flag = teleport);
}

// The rest leave the world as it is, and may be made by many threads at once. They are recorded afterwards.

ovl_status ovl_save(const ovl_world *world, ovl_snapshot *snapshot)
{
    ovl_status status = ovl_do_save(world, snapshot);
    if (status == OVL_OK && world->recorder)
        ovl_record_snapshot(world, snapshot);
    return status;
}

static bool is_recorded(const ovl_world *world, ovl_status status)
{
    return status == OVL_OK && OVL_UNLIKELY(world->recorder) && ovl_records_queries(world);
}

static void record_query(const ovl_world *world, ovl_call_kind kind, const void *def, size_t found,
                         size_t capacity)
{
    ovl_record_query(world,
                     &(ovl_call){kind, .def = def, .found = found, .stored = ovl_smaller(found, capacity)});
}

static void record_overlap(const ovl_world *world, ovl_placed_shape shape, const ovl_query_filter *filter,
                           size_t found, size_t capacity)
{
    ovl_near_def def = {sizeof def, shape, 0, filter};
    record_query(world, OVL_QUERY_OVERLAP, &def, found, capacity);
}

ovl_status ovl_overlap_shape(const ovl_world *world, const ovl_shape *shape, const ovl_transform *transform,
                             const ovl_query_filter *filter, ovl_component *found, size_t capacity,
                             size_t *count)
{
    ovl_status status = ovl_do_overlap_shape(world, shape, transform, filter, found, capacity, count);
    if (is_recorded(world, status))
        record_overlap(world, (ovl_placed_shape){*shape, NULL, *transform}, filter, *count, capacity);
    return status;
}

ovl_status ovl_overlap_placed(const ovl_world *world, const ovl_placed_shape *shape,
                              const ovl_query_filter *filter, ovl_component *found, size_t capacity,
                              size_t *count)
{
    ovl_status status = ovl_do_overlap_placed(world, shape, filter, found, capacity, count);
    if (is_recorded(world, status))
        record_overlap(world, *shape, filter, *count, capacity);
    return status;
}

ovl_status ovl_cast_shape(const ovl_world *world, const ovl_shape *shape, const ovl_transform *transform,
                          ovl_vec3 goal, const ovl_query_filter *filter, ovl_hit *hits, size_t capacity,
                          size_t *count)
{
    ovl_status status = ovl_do_cast_shape(world, shape, transform, goal, filter, hits, capacity, count);
    if (is_recorded(world, status)) {
        ovl_cast_def def = {sizeof def, false, {*shape, NULL, *transform}, goal, filter};
        record_query(world, OVL_QUERY_CAST_ALL, &def, *count, capacity);
    }
    return status;
}

ovl_status ovl_cast_ray(const ovl_world *world, ovl_vec3 start, ovl_vec3 goal, const ovl_query_filter *filter,
                        ovl_hit *hits, size_t capacity, size_t *count)
{
    ovl_status status = ovl_do_cast_ray(world, start, goal, filter, hits, capacity, count);
    if (is_recorded(world, status)) {
        ovl_cast_def def = {sizeof def, false, ovl_shape_at(ovl_sphere(0), start), goal, filter};
        record_query(world, OVL_QUERY_CAST_ALL, &def, *count, capacity);
    }
    return status;
}

ovl_status ovl_cast_all(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hits, size_t capacity,
                        size_t *count)
{
    ovl_status status = ovl_do_cast_all(world, def, hits, capacity, count);
    if (is_recorded(world, status))
        record_query(world, OVL_QUERY_CAST_ALL, def, *count, capacity);
    return status;
}

ovl_status ovl_cast_nearest(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hit)
{
    ovl_status status = ovl_do_cast_nearest(world, def, hit);
    if (is_recorded(world, status))
        record_query(world, OVL_QUERY_CAST_NEAREST, def, hit->component.generation != 0, 1);
    return status;
}

ovl_status ovl_cast_any(const ovl_world *world, const ovl_cast_def *def, bool *met)
{
    ovl_status status = ovl_do_cast_any(world, def, met);
    if (is_recorded(world, status))
        record_query(world, OVL_QUERY_CAST_ANY, def, *met, 1);
    return status;
}

static void record_batch(const ovl_world *world, ovl_call_kind kind, const ovl_cast_def *defs, size_t count,
                         const void *answers)
{
    const bool *met = answers;
    const ovl_cast_hit *hits = answers;
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += kind == OVL_QUERY_ANY_BATCH ? met[i] : hits[i].component.generation != 0;
    ovl_record_query(world, &(ovl_call){kind, .def = defs, .count = count, .found = found, .stored = found});
}

ovl_status ovl_cast_nearest_batch(ovl_world *world, const ovl_cast_def *defs, size_t count,
                                  ovl_cast_hit *hits, size_t *bad_entry)
{
    ovl_status status = ovl_do_cast_nearest_batch(world, defs, count, hits, bad_entry);
    if (is_recorded(world, status))
        record_batch(world, OVL_QUERY_NEAREST_BATCH, defs, count, hits);
    return status;
}

ovl_status ovl_cast_any_batch(ovl_world *world, const ovl_cast_def *defs, size_t count, bool *met,
                              size_t *bad_entry)
{
    ovl_status status = ovl_do_cast_any_batch(world, defs, count, met, bad_entry);
    if (is_recorded(world, status))
        record_batch(world, OVL_QUERY_ANY_BATCH, defs, count, met);
    return status;
}

ovl_status ovl_find_near(const ovl_world *world, const ovl_near_def *def, ovl_near_hit *hits, size_t capacity,
                         size_t *count)
{
    ovl_status status = ovl_do_find_near(world, def, hits, capacity, count);
    if (is_recorded(world, status))
        record_query(world, OVL_QUERY_NEAR, def, *count, capacity);
    return status;
}
