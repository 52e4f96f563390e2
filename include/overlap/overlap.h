/// Overlap turns moving shapes into begin, end and hit events, in one deterministic order.
///
/// Conventions that hold throughout:
/// - A call that returns anything but OVL_OK has had no effect, with two exceptions.
///   OVL_ERROR_LIMIT may come from a call that did its work but held begins back or dropped
///   pending events: see ovl_was_carried_out. OVL_ERROR_OUT_OF_MEMORY may leave the world
///   failed: see ovl_world_status.
/// - A struct that begins with `size` may gain fields. Start from its `ovl_default_` function,
///   which is compiled into the caller, and later releases will fill in what it lacks.
/// - One thread at a time may change a world. Between changes, any number of threads may call
///   the functions that take a const world. Worlds share nothing.
#ifndef OVERLAP_OVERLAP_H
#define OVERLAP_OVERLAP_H

#include <overlap/arrays.h>
#include <overlap/bindings.h>
#include <overlap/characters.h>
#include <overlap/components.h>
#include <overlap/events.h>
#include <overlap/geometry.h>
#include <overlap/movement.h>
#include <overlap/profiling.h>
#include <overlap/queries.h>
#include <overlap/recordings.h>
#include <overlap/saves.h>
#include <overlap/snapshots.h>
#include <overlap/types.h>
#include <overlap/world.h>

#endif
