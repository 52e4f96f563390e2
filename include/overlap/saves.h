/// Save files: a world as bytes that any process or machine can load, now or with a later release.
///
/// A save holds what a snapshot does, with each geometry once. A world loaded from it has the same
/// handles, user data, state hash and future events. The library does no file I/O.
#ifndef OVERLAP_SAVES_H
#define OVERLAP_SAVES_H

#include <overlap/world.h>

/// Takes the next bytes of a save or recording, and returns false if it cannot. It must not call the world.
typedef bool ovl_write_function(void *context, const void *bytes, size_t size);

/// Hands a save to `write`, in pieces. The world is unchanged even if this fails. Refused inside a callback.
OVL_API ovl_status ovl_write_world(ovl_world *world, ovl_write_function *write, void *context);

/// The same, into a buffer. `size` gets the save's length even if that is more than `capacity`, which
/// gives OVL_ERROR_WRITE_FAILED. A null buffer with a capacity of 0 only measures, and gives OVL_OK.
OVL_API ovl_status ovl_write_world_to_buffer(ovl_world *world, void *buffer, size_t capacity, size_t *size);

/// Replaces the state of any world, even a failed one, with a save's, as ovl_restore does. The bytes are not
/// kept. Whatever goes wrong, running out of memory included, the world stays as it was, and ovl_last_error
/// gives the cause: OVL_ERROR_CUT_SHORT, OVL_ERROR_DAMAGED, OVL_ERROR_UNSUPPORTED for a newer format, or
/// OVL_ERROR_LIMIT past the load limit. The save's geometry is made with the world's allocator. Refused
/// inside a callback.
OVL_API ovl_status ovl_load_world(ovl_world *world, const void *bytes, size_t size);

/// By default a save may ask for this many bytes of memory, and so many more for each of its own.
#define OVL_LOAD_LIMIT_FLOOR (256 << 20)
#define OVL_LOAD_LIMIT_FACTOR 64

/// Sets how many bytes of memory a save may ask of this world, whatever its size. 0 is the default. Each
/// count in a save is checked against the limit before anything is allocated for it.
OVL_API ovl_status ovl_set_load_limit(ovl_world *world, uint64_t bytes);

#endif
