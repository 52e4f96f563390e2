/// For other languages, which cannot call the inline functions of the other headers.
///
/// Each ovl_default_NAME has an ovl_init_NAME, which takes the size of the caller's struct and writes no
/// further. A binding that declares only an earlier release's fields therefore keeps working.
/// Each gives OVL_ERROR_INVALID_ARGUMENT for a null pointer or a size that cannot be right.
#ifndef OVERLAP_BINDINGS_H
#define OVERLAP_BINDINGS_H

#include <overlap/arrays.h>
#include <overlap/characters.h>
#include <overlap/components.h>
#include <overlap/events.h>
#include <overlap/geometry.h>
#include <overlap/movement.h>
#include <overlap/profiling.h>
#include <overlap/queries.h>
#include <overlap/recordings.h>
#include <overlap/world.h>

OVL_API ovl_status ovl_init_world_def(ovl_world_def *def, size_t size);
OVL_API ovl_status ovl_init_callbacks(ovl_callbacks *def, size_t size);
OVL_API ovl_status ovl_init_profiler(ovl_profiler *def, size_t size);
OVL_API ovl_status ovl_init_actor_def(ovl_actor_def *def, size_t size);
OVL_API ovl_status ovl_init_component_def(ovl_component_def *def, size_t size);
OVL_API ovl_status ovl_init_change_def(ovl_change_def *def, size_t size);
OVL_API ovl_status ovl_init_move_def(ovl_move_def *def, size_t size);
OVL_API ovl_status ovl_init_bulk_move_def(ovl_bulk_move_def *def, size_t size);
OVL_API ovl_status ovl_init_bulk_component_def(ovl_bulk_component_def *def, size_t size);
OVL_API ovl_status ovl_init_bulk_pose_def(ovl_bulk_pose_def *def, size_t size);
OVL_API ovl_status ovl_init_bulk_transform_def(ovl_bulk_transform_def *def, size_t size);
OVL_API ovl_status ovl_init_bulk_link_def(ovl_bulk_link_def *def, size_t size);
OVL_API ovl_status ovl_init_update_def(ovl_update_def *def, size_t size);
OVL_API ovl_status ovl_init_scope_def(ovl_scope_def *def, size_t size);
OVL_API ovl_status ovl_init_replicate_def(ovl_replicate_def *def, size_t size);
OVL_API ovl_status ovl_init_character_def(ovl_character_def *def, size_t size);
OVL_API ovl_status ovl_init_walk_def(ovl_walk_def *def, size_t size);
OVL_API ovl_status ovl_init_bulk_walk_def(ovl_bulk_walk_def *def, size_t size);
OVL_API ovl_status ovl_init_geometry_def(ovl_geometry_def *def, size_t size);
OVL_API ovl_status ovl_init_query_filter(ovl_query_filter *def, size_t size);
OVL_API ovl_status ovl_init_cast_def(ovl_cast_def *def, size_t size);
OVL_API ovl_status ovl_init_bulk_ray_def(ovl_bulk_ray_def *def, size_t size);
OVL_API ovl_status ovl_init_bulk_overlap_def(ovl_bulk_overlap_def *def, size_t size);
OVL_API ovl_status ovl_init_near_def(ovl_near_def *def, size_t size);
OVL_API ovl_status ovl_init_recording_def(ovl_recording_def *def, size_t size);
OVL_API ovl_status ovl_init_replay_def(ovl_replay_def *def, size_t size);

/// A filter never grows, so `size` must be exactly its size.
OVL_API ovl_status ovl_init_filter(ovl_filter *filter, size_t size);

/// ovl_identity, ovl_box, ovl_sphere and ovl_capsule. A null pointer is harmless.
OVL_API void ovl_init_identity(ovl_transform *transform);
OVL_API void ovl_init_box(ovl_shape *shape, double half_x, double half_y, double half_z);
OVL_API void ovl_init_sphere(ovl_shape *shape, double radius);
OVL_API void ovl_init_capsule(ovl_shape *shape, double radius, double half_height);

#endif
