/// In-memory save and restore, for rollback, and a hash for desync checks.
#ifndef OVERLAP_SNAPSHOTS_H
#define OVERLAP_SNAPSHOTS_H

#include <overlap/world.h>

/// Room for one saved world. It is not a file format.
typedef struct ovl_snapshot ovl_snapshot;

/// Makes an empty snapshot. A null allocator means the C library's.
OVL_API ovl_status ovl_create_snapshot(const ovl_allocator *allocator, ovl_snapshot **snapshot);

/// Frees a snapshot. Null is harmless.
OVL_API void ovl_destroy_snapshot(ovl_snapshot *snapshot);

/// Saves all that decides the future: handles, list order, queued moves, lagging bodies, characters, open
/// scopes, pending events, the frame, the pull-back and the history. It allocates only if the world has
/// outgrown the snapshot, or to copy the history of a world with another allocator; if that fails, the
/// snapshot keeps what it held. Refused inside a callback.
OVL_API ovl_status ovl_save(const ovl_world *world, ovl_snapshot *snapshot);

/// Returns this or any other world, even a failed one, to a saved state. It posts nothing and
/// empties ovl_step_events. Threads, kernel, limits and callbacks stay as they are.
/// Handles issued after the save must be dropped: they will be issued again. Refused inside a callback.
OVL_API ovl_status ovl_restore(ovl_world *world, const ovl_snapshot *snapshot);

/// The bytes that a snapshot's contents take.
OVL_API size_t ovl_snapshot_size(const ovl_snapshot *snapshot);

/// A hash of the state that decides future events, without user data. Worlds given the same calls
/// agree on it whatever their threads, kernel, compiler or processor. 0 for a failed world.
OVL_API uint64_t ovl_state_hash(const ovl_world *world);

#endif
