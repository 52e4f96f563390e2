// The struct layouts and constants that 0.1.0 has on a 64-bit machine, asserted of today's headers.
#include <overlap/overlap.h>

#define FIXED(type, bytes) _Static_assert(sizeof(type) == (bytes), #type " has changed size")
#define SIZED(type, bytes) _Static_assert(sizeof(type) >= (bytes), #type " has shrunk")
#define FIELD(type, field, offset, bytes)                                                   \
    _Static_assert(offsetof(type, field) == (offset) && sizeof((type){0}.field) == (bytes), \
                   #type "." #field " has changed")
#define VALUE(name, value) _Static_assert((name) == (value), #name " has changed")

// NOLINTBEGIN(bugprone-sizeof-expression): some fields are pointers to structs

FIXED(ovl_actor, 8);
FIELD(ovl_actor, index, 0, 4);
FIELD(ovl_actor, generation, 4, 4);

FIXED(ovl_component, 8);
FIELD(ovl_component, index, 0, 4);
FIELD(ovl_component, generation, 4, 4);

FIXED(ovl_vec3, 24);
FIELD(ovl_vec3, x, 0, 8);
FIELD(ovl_vec3, y, 8, 8);
FIELD(ovl_vec3, z, 16, 8);

FIXED(ovl_quat, 32);
FIELD(ovl_quat, x, 0, 8);
FIELD(ovl_quat, y, 8, 8);
FIELD(ovl_quat, z, 16, 8);
FIELD(ovl_quat, w, 24, 8);

FIXED(ovl_transform, 80);
FIELD(ovl_transform, position, 0, 24);
FIELD(ovl_transform, rotation, 24, 32);
FIELD(ovl_transform, scale, 56, 24);

FIXED(ovl_shape, 32);
FIELD(ovl_shape, kind, 0, 4);
FIELD(ovl_shape, size, 8, 24);

FIXED(ovl_contact, 88);
FIELD(ovl_contact, time, 0, 8);
FIELD(ovl_contact, location, 8, 24);
FIELD(ovl_contact, normal, 32, 24);
FIELD(ovl_contact, point, 56, 24);
FIELD(ovl_contact, penetrating, 80, 1);

FIXED(ovl_hit, 104);
FIELD(ovl_hit, component, 0, 8);
FIELD(ovl_hit, user_data, 8, 8);
FIELD(ovl_hit, contact, 16, 88);

FIXED(ovl_allocator, 24);
FIELD(ovl_allocator, allocate, 0, 8);
FIELD(ovl_allocator, release, 8, 8);
FIELD(ovl_allocator, context, 16, 8);

FIXED(ovl_scheduler, 16);
FIELD(ovl_scheduler, parallel_for, 0, 8);
FIELD(ovl_scheduler, context, 8, 8);

SIZED(ovl_world_def, 80);
FIELD(ovl_world_def, size, 0, 4);
FIELD(ovl_world_def, threads, 4, 4);
FIELD(ovl_world_def, simd, 8, 4);
FIELD(ovl_world_def, parallel_grain, 12, 4);
FIELD(ovl_world_def, max_cascade_depth, 16, 4);
FIELD(ovl_world_def, max_cascade_notifications, 20, 4);
FIELD(ovl_world_def, pull_back, 24, 1);
FIELD(ovl_world_def, frame, 32, 8);
FIELD(ovl_world_def, allocator, 40, 24);
FIELD(ovl_world_def, scheduler, 64, 16);

SIZED(ovl_stats, 176);
FIELD(ovl_stats, size, 0, 4);
FIELD(ovl_stats, threads, 4, 4);
FIELD(ovl_stats, simd, 8, 4);
FIELD(ovl_stats, submit_seconds, 16, 8);
FIELD(ovl_stats, sweep_seconds, 24, 8);
FIELD(ovl_stats, publish_seconds, 32, 8);
FIELD(ovl_stats, index_seconds, 40, 8);
FIELD(ovl_stats, query_seconds, 48, 8);
FIELD(ovl_stats, merge_seconds, 56, 8);
FIELD(ovl_stats, parallel_seconds, 64, 8);
FIELD(ovl_stats, visited, 72, 8);
FIELD(ovl_stats, sweeps, 80, 8);
FIELD(ovl_stats, queries, 88, 8);
FIELD(ovl_stats, live_queries, 96, 8);
FIELD(ovl_stats, cached_pairs, 104, 8);
FIELD(ovl_stats, exact_tests, 112, 8);
FIELD(ovl_stats, rebuilds, 120, 8);
FIELD(ovl_stats, events, 128, 8);
FIELD(ovl_stats, actors, 136, 8);
FIELD(ovl_stats, components, 144, 8);
FIELD(ovl_stats, links, 152, 8);
FIELD(ovl_stats, bytes, 160, 8);
FIELD(ovl_stats, allocations, 168, 8);

FIXED(ovl_filter, 35);
FIELD(ovl_filter, channel, 0, 1);
FIELD(ovl_filter, collision, 1, 1);
FIELD(ovl_filter, events, 2, 1);
FIELD(ovl_filter, responses, 3, 32);

SIZED(ovl_actor_def, 16);
FIELD(ovl_actor_def, size, 0, 4);
FIELD(ovl_actor_def, playing, 4, 1);
FIELD(ovl_actor_def, collision, 5, 1);
FIELD(ovl_actor_def, self_overlap, 6, 1);
FIELD(ovl_actor_def, sync, 7, 1);
FIELD(ovl_actor_def, user_data, 8, 8);

SIZED(ovl_component_def, 200);
FIELD(ovl_component_def, size, 0, 4);
FIELD(ovl_component_def, actor, 4, 8);
FIELD(ovl_component_def, parent, 12, 8);
FIELD(ovl_component_def, socket, 20, 4);
FIELD(ovl_component_def, unattached, 24, 1);
FIELD(ovl_component_def, kinematic, 25, 1);
FIELD(ovl_component_def, transform, 32, 80);
FIELD(ovl_component_def, shape, 112, 32);
FIELD(ovl_component_def, filter, 144, 35);
FIELD(ovl_component_def, bone_count, 180, 4);
FIELD(ovl_component_def, bones, 184, 8);
FIELD(ovl_component_def, user_data, 192, 8);

SIZED(ovl_actor_info, 24);
FIELD(ovl_actor_info, size, 0, 4);
FIELD(ovl_actor_info, playing, 4, 1);
FIELD(ovl_actor_info, collision, 5, 1);
FIELD(ovl_actor_info, self_overlap, 6, 1);
FIELD(ovl_actor_info, sync, 7, 1);
FIELD(ovl_actor_info, root, 8, 8);
FIELD(ovl_actor_info, user_data, 16, 8);

SIZED(ovl_component_info, 120);
FIELD(ovl_component_info, size, 0, 4);
FIELD(ovl_component_info, actor, 4, 8);
FIELD(ovl_component_info, parent, 12, 8);
FIELD(ovl_component_info, socket, 20, 4);
FIELD(ovl_component_info, kinematic, 24, 1);
FIELD(ovl_component_info, solid, 25, 1);
FIELD(ovl_component_info, lagging, 26, 1);
FIELD(ovl_component_info, deferring, 27, 1);
FIELD(ovl_component_info, scope_depth, 28, 4);
FIELD(ovl_component_info, bone_count, 32, 4);
FIELD(ovl_component_info, shape, 40, 32);
FIELD(ovl_component_info, filter, 72, 35);
FIELD(ovl_component_info, user_data, 112, 8);

SIZED(ovl_move_def, 112);
FIELD(ovl_move_def, size, 0, 4);
FIELD(ovl_move_def, parts, 4, 4);
FIELD(ovl_move_def, transform, 8, 80);
FIELD(ovl_move_def, offset, 88, 1);
FIELD(ovl_move_def, relative, 89, 1);
FIELD(ovl_move_def, sweep, 90, 1);
FIELD(ovl_move_def, teleport, 91, 1);
FIELD(ovl_move_def, ignore, 96, 8);
FIELD(ovl_move_def, ignore_count, 104, 8);

SIZED(ovl_bulk_move_def, 72);
FIELD(ovl_bulk_move_def, size, 0, 4);
FIELD(ovl_bulk_move_def, number_type, 4, 4);
FIELD(ovl_bulk_move_def, count, 8, 8);
FIELD(ovl_bulk_move_def, components, 16, 8);
FIELD(ovl_bulk_move_def, component_stride, 24, 8);
FIELD(ovl_bulk_move_def, positions, 32, 8);
FIELD(ovl_bulk_move_def, position_stride, 40, 8);
FIELD(ovl_bulk_move_def, rotations, 48, 8);
FIELD(ovl_bulk_move_def, rotation_stride, 56, 8);
FIELD(ovl_bulk_move_def, relative, 64, 1);
FIELD(ovl_bulk_move_def, sweep, 65, 1);

SIZED(ovl_update_def, 40);
FIELD(ovl_update_def, size, 0, 4);
FIELD(ovl_update_def, notify, 4, 1);
FIELD(ovl_update_def, use_overlaps, 5, 1);
FIELD(ovl_update_def, touches, 8, 8);
FIELD(ovl_update_def, touch_count, 16, 8);
FIELD(ovl_update_def, overlaps, 24, 8);
FIELD(ovl_update_def, overlap_count, 32, 8);

SIZED(ovl_scope_def, 8);
FIELD(ovl_scope_def, size, 0, 4);
FIELD(ovl_scope_def, deferred, 4, 1);
FIELD(ovl_scope_def, require_events, 5, 1);

SIZED(ovl_replicate_def, 104);
FIELD(ovl_replicate_def, size, 0, 4);
FIELD(ovl_replicate_def, socket, 4, 4);
FIELD(ovl_replicate_def, parent, 8, 8);
FIELD(ovl_replicate_def, parent_actor, 16, 8);
FIELD(ovl_replicate_def, transform, 24, 80);

FIXED(ovl_side, 16);
FIELD(ovl_side, component, 0, 8);
FIELD(ovl_side, actor, 0, 8);
FIELD(ovl_side, user_data, 8, 8);

FIXED(ovl_event, 40);
FIELD(ovl_event, kind, 0, 2);
FIELD(ovl_event, flags, 2, 2);
FIELD(ovl_event, contact, 4, 4);
FIELD(ovl_event, self, 8, 16);
FIELD(ovl_event, other, 24, 16);

FIXED(ovl_events, 32);
FIELD(ovl_events, items, 0, 8);
FIELD(ovl_events, count, 8, 8);
FIELD(ovl_events, contacts, 16, 8);
FIELD(ovl_events, frame, 24, 8);

SIZED(ovl_callbacks, 48);
FIELD(ovl_callbacks, size, 0, 4);
FIELD(ovl_callbacks, handled_kinds, 4, 4);
FIELD(ovl_callbacks, context, 8, 8);
FIELD(ovl_callbacks, handler, 16, 8);
FIELD(ovl_callbacks, before_attach, 24, 8);
FIELD(ovl_callbacks, after_attach, 32, 8);
FIELD(ovl_callbacks, should_sync, 40, 8);

SIZED(ovl_query_filter, 32);
FIELD(ovl_query_filter, size, 0, 4);
FIELD(ovl_query_filter, channels, 4, 4);
FIELD(ovl_query_filter, trace_channel, 8, 4);
FIELD(ovl_query_filter, least_response, 12, 4);
FIELD(ovl_query_filter, ignore, 16, 8);
FIELD(ovl_query_filter, ignore_count, 24, 8);

VALUE(OVL_OK, 0);
VALUE(OVL_ERROR_INVALID_ARGUMENT, 1);
VALUE(OVL_ERROR_INVALID_NUMBER, 2);
VALUE(OVL_ERROR_STALE_HANDLE, 3);
VALUE(OVL_ERROR_UNKNOWN_BONE, 4);
VALUE(OVL_ERROR_CYCLE, 5);
VALUE(OVL_ERROR_SCOPE_OPEN, 6);
VALUE(OVL_ERROR_NO_SCOPE, 7);
VALUE(OVL_ERROR_IN_CALLBACK, 8);
VALUE(OVL_ERROR_CASCADE_LIMIT, 9);
VALUE(OVL_ERROR_LIMIT, 10);
VALUE(OVL_ERROR_UNSUPPORTED, 11);
VALUE(OVL_ERROR_OUT_OF_MEMORY, 12);
VALUE(OVL_ERROR_WORLD_FAILED, 13);
VALUE(OVL_ERROR_CORRUPT, 14);

VALUE(OVL_POSITION, 1);
VALUE(OVL_ROTATION, 2);
VALUE(OVL_SCALE, 4);
VALUE(OVL_ALL_PARTS, 7);

VALUE(OVL_SHAPE_NONE, 0);
VALUE(OVL_SHAPE_BOX, 1);
VALUE(OVL_SHAPE_SPHERE, 2);
VALUE(OVL_SHAPE_CAPSULE, 3);

VALUE(OVL_SIMD_AUTO, 0);
VALUE(OVL_SIMD_SCALAR, 1);
VALUE(OVL_SIMD_AVX2, 2);
VALUE(OVL_SIMD_NEON, 3);

VALUE(OVL_IGNORE, 0);
VALUE(OVL_OVERLAP, 1);
VALUE(OVL_BLOCK, 2);

VALUE(OVL_CHANNEL_WORLD_STATIC, 0);
VALUE(OVL_CHANNEL_WORLD_DYNAMIC, 1);
VALUE(OVL_CHANNEL_PAWN, 2);
VALUE(OVL_CHANNEL_VISIBILITY, 3);
VALUE(OVL_CHANNEL_FIRST_FREE, 4);

VALUE(OVL_PROFILE_PAWN, 0);
VALUE(OVL_PROFILE_TRIGGER, 1);
VALUE(OVL_PROFILE_BLOCK_ALL, 2);
VALUE(OVL_PROFILE_BLOCK_ALL_DYNAMIC, 3);
VALUE(OVL_PROFILE_OVERLAP_ALL, 4);
VALUE(OVL_PROFILE_OVERLAP_ALL_DYNAMIC, 5);
VALUE(OVL_PROFILE_NO_COLLISION, 6);

VALUE(OVL_PLAY_NOW, 0);
VALUE(OVL_PLAY_SILENT, 1);
VALUE(OVL_PLAY_QUEUED, 2);

VALUE(OVL_RELATIVE, 0);
VALUE(OVL_POSE, 1);
VALUE(OVL_PUBLISHED, 2);
VALUE(OVL_BODY, 3);

VALUE(OVL_DOUBLE, 0);
VALUE(OVL_FLOAT, 1);

VALUE(OVL_KEEP_WORLD, 0);
VALUE(OVL_KEEP_RELATIVE, 1);
VALUE(OVL_SNAP, 2);

VALUE(OVL_EVENT_BEGIN, 0);
VALUE(OVL_EVENT_END, 1);
VALUE(OVL_EVENT_ACTOR_BEGIN, 2);
VALUE(OVL_EVENT_ACTOR_END, 3);
VALUE(OVL_EVENT_HIT, 4);
VALUE(OVL_EVENT_BEFORE_ATTACH, 5);
VALUE(OVL_EVENT_AFTER_ATTACH, 6);

VALUE(OVL_EVENT_SWEPT, 1);
VALUE(OVL_EVENT_DESTROYED, 2);

VALUE(OVL_CHANNEL_COUNT, 32);
VALUE(OVL_NO_SOCKET, -1);
// NOLINTEND(bugprone-sizeof-expression)
