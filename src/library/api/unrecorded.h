// The work of the public calls that a recording holds. Each ovl_do_NAME is ovl_NAME less the recording, which
// recording/entry_points.c adds. Within the library, call these, so that nothing is recorded twice.
#pragma once

#include <overlap/overlap.h>

// Those of ovl_world_def that can refuse a call.
typedef struct ovl_limits {
    uint32_t cascade_depth, cascade_notifications;
    uint64_t links;
} ovl_limits;

ovl_limits ovl_limits_of(const ovl_world *world);
ovl_status ovl_do_set_limits(ovl_world *world, const ovl_limits *limits);

void ovl_do_destroy_world(ovl_world *world);
ovl_status ovl_do_step(ovl_world *world);
ovl_status ovl_do_set_callbacks(ovl_world *world, const ovl_callbacks *given);
ovl_status ovl_do_set_frame(ovl_world *world, int64_t frame);
ovl_status ovl_do_set_pull_back(ovl_world *world, bool pull_back);
ovl_status ovl_do_set_centimetres_per_unit(ovl_world *world, double centimetres);
ovl_status ovl_do_clear_pending_events(ovl_world *world);

ovl_status ovl_do_save(const ovl_world *world, ovl_snapshot *snapshot);
ovl_status ovl_do_restore(ovl_world *world, const ovl_snapshot *snapshot);

// The recorder that the world had when the snapshot was last filled, or null. It may since have been freed.
const void *ovl_snapshot_recorder(const ovl_snapshot *snapshot);

ovl_status ovl_do_create_actor(ovl_world *world, const ovl_actor_def *given, ovl_actor *out);
ovl_status ovl_do_destroy_actor(ovl_world *world, ovl_actor actor);
ovl_status ovl_do_play(ovl_world *world, ovl_actor actor, ovl_play_mode mode);
ovl_status ovl_do_set_actor_collision(ovl_world *world, ovl_actor actor, bool collision);
ovl_status ovl_do_set_actor_sync(ovl_world *world, ovl_actor actor, bool sync);
ovl_status ovl_do_set_actor_user_data(ovl_world *world, ovl_actor actor, uint64_t user_data);
ovl_status ovl_do_replicate(ovl_world *world, ovl_actor actor, const ovl_replicate_def *given);

ovl_status ovl_do_create_component(ovl_world *world, const ovl_component_def *given, ovl_component *out);
ovl_status ovl_do_destroy_component(ovl_world *world, ovl_component component);
ovl_status ovl_do_change_component(ovl_world *world, ovl_component component, const ovl_change_def *given);
ovl_status ovl_do_set_kinematic(ovl_world *world, ovl_component component, bool kinematic);
ovl_status ovl_do_set_user_data(ovl_world *world, ovl_component component, uint64_t user_data);

ovl_status ovl_do_move(ovl_world *world, ovl_component component, const ovl_move_def *given, ovl_hit *hit);
ovl_status ovl_do_queue_move(ovl_world *world, ovl_component component, const ovl_move_def *given);
ovl_status ovl_do_move_to(ovl_world *world, ovl_component component, ovl_vec3 position);
ovl_status ovl_do_queue_move_to(ovl_world *world, ovl_component component, ovl_vec3 position);
ovl_status ovl_do_queue_moves(ovl_world *world, const ovl_bulk_move_def *given, size_t *bad_entry);
ovl_status ovl_do_update(ovl_world *world, ovl_component component, const ovl_update_def *given);
ovl_status ovl_do_begin_scope(ovl_world *world, ovl_component component, const ovl_scope_def *given);
ovl_status ovl_do_revert_scope(ovl_world *world, ovl_component component);
ovl_status ovl_do_end_scope(ovl_world *world, ovl_component component);
ovl_status ovl_do_attach(ovl_world *world, ovl_component component, ovl_component parent, int32_t socket,
                         ovl_attach_rule rule);
ovl_status ovl_do_detach(ovl_world *world, ovl_component component, ovl_attach_rule rule);
ovl_status ovl_do_pose_bones(ovl_world *world, ovl_component component, uint32_t first, uint32_t count,
                             const ovl_transform *given, uint32_t parts);
ovl_status ovl_do_flip_bones(ovl_world *world, ovl_component component, bool teleport);

ovl_status ovl_do_overlap_shape(const ovl_world *world, const ovl_shape *shape,
                                const ovl_transform *transform, const ovl_query_filter *filter,
                                ovl_component *found, size_t capacity, size_t *count);
ovl_status ovl_do_overlap_placed(const ovl_world *world, const ovl_placed_shape *shape,
                                 const ovl_query_filter *filter, ovl_component *found, size_t capacity,
                                 size_t *count);
ovl_status ovl_do_cast_shape(const ovl_world *world, const ovl_shape *shape, const ovl_transform *transform,
                             ovl_vec3 goal, const ovl_query_filter *filter, ovl_hit *hits, size_t capacity,
                             size_t *count);
ovl_status ovl_do_cast_ray(const ovl_world *world, ovl_vec3 start, ovl_vec3 goal,
                           const ovl_query_filter *filter, ovl_hit *hits, size_t capacity, size_t *count);
ovl_status ovl_do_cast_nearest(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hit);
ovl_status ovl_do_cast_any(const ovl_world *world, const ovl_cast_def *def, bool *met);
ovl_status ovl_do_cast_all(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hits,
                           size_t capacity, size_t *count);
ovl_status ovl_do_cast_nearest_batch(ovl_world *world, const ovl_cast_def *defs, size_t count,
                                     ovl_cast_hit *hits, size_t *bad_entry);
ovl_status ovl_do_cast_any_batch(ovl_world *world, const ovl_cast_def *defs, size_t count, bool *met,
                                 size_t *bad_entry);
ovl_status ovl_do_find_near(const ovl_world *world, const ovl_near_def *def, ovl_near_hit *hits,
                            size_t capacity, size_t *count);
