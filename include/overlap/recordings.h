/// Recordings: a live world's calls as bytes, and their replay in any process or on any machine.
///
/// A recording opens with a save. It then holds every query and every call that changed the world, those of
/// handlers and hooks included, and a digest of each frame's events. The library does no file I/O.
#ifndef OVERLAP_RECORDINGS_H
#define OVERLAP_RECORDINGS_H

#include <overlap/events.h>
#include <overlap/queries.h>
#include <overlap/saves.h>

/// The name, in UTF-8, of the living component or actor that has this user data; or null if it has none.
/// The text is copied at once. It must not call the world.
typedef const char *ovl_name_function(void *context, uint64_t user_data, bool is_actor);

/// How to record.
typedef struct ovl_recording_def {
    uint32_t size;
    bool queries; ///< record casts, overlap queries and searches too, from any thread: on by default
    /// Called at the end of each step, and with up to 256 KiB at a time between steps, by the thread that is
    /// changing the world. What queries and ovl_save add waits for that thread, unless it passes 64 MiB with
    /// no step between: then the thread that asks makes the call. It is never called twice at once.
    ovl_write_function *write;
    ovl_name_function *name; ///< may be null; asked when something is made, loaded or given new user data
    void *context;           ///< for both
} ovl_recording_def;

/// Queries, but no names. It needs a `write` function.
static inline ovl_recording_def ovl_default_recording_def(void)
{
    ovl_recording_def def = {sizeof def, true, NULL, NULL, NULL};
    return def;
}

/// Writes the world as it is, and then every change to it. Refused inside a callback, and while a recording
/// runs. If a later write or allocation fails, the recording stops and the world carries on.
OVL_API ovl_status ovl_start_recording(ovl_world *world, const ovl_recording_def *def);

/// Whether a recording has been started, and has neither failed nor been stopped.
OVL_API bool ovl_is_recording(const ovl_world *world);

/// OVL_OK, or why a recording has stopped by itself: OVL_ERROR_WRITE_FAILED, OVL_ERROR_OUT_OF_MEMORY or
/// OVL_ERROR_WORLD_FAILED. What it wrote before that replays up to its last whole frame.
OVL_API ovl_status ovl_recording_status(const ovl_world *world);

/// Ends a recording, if there is one, and gives its status. Refused inside a callback.
/// ovl_destroy_world does this too, so the `write` function must work until one of them is called.
OVL_API ovl_status ovl_stop_recording(ovl_world *world);

/// A recording that is being played. One thread at a time may use it.
typedef struct ovl_replay ovl_replay;

/// Stores up to `size` more bytes of a recording, and returns how many. 0 is the end.
typedef size_t ovl_read_function(void *context, void *bytes, size_t size);

/// A component or actor as a recording has it. Later releases may add fields.
typedef struct ovl_identity_info {
    ovl_side side;    ///< its handle, and its recorded user data
    const char *name; ///< null if none was recorded
    uint64_t save;    ///< which of the recording's saves it is in, from 1; or 0 if a call makes or changes it
    bool is_actor;
    bool in_event; ///< it is a side of one of that save's pending events, so it may have been destroyed
} ovl_identity_info;

/// Chooses the user data that something has in a replay. It must not change the world.
typedef uint64_t ovl_identify_function(void *context, const ovl_identity_info *info);

/// Where a recording comes from, and what hears of its results. Only `bytes` or `read` is required.
typedef struct ovl_replay_def {
    uint32_t size;
    const void *bytes; ///< the whole recording, which must outlast the replay
    size_t byte_count;
    ovl_read_function *read; ///< in place of `bytes`; only one frame is then held at a time

    /// Each event once, in order, but for pending ones that a restore took back. The array lasts only for the
    /// call. None of these may change the world.
    void (*on_events)(void *context, const ovl_events *events);
    /// A recorded cast, other than an any-hit one, with the hits that its caller had room for.
    void (*on_cast)(void *context, const ovl_cast_def *def, const ovl_cast_hit *hits, size_t count);
    /// The same for ovl_find_near.
    void (*on_near)(void *context, const ovl_near_def *def, const ovl_near_hit *hits, size_t count);
    ovl_identify_function *identify; ///< null keeps the recorded user data

    void *context;           ///< for all of the functions above
    ovl_allocator allocator; ///< for the replay and its geometry, which the world may keep for longer
    uint64_t load_limit;     ///< as in ovl_set_load_limit, for each save and each call in the recording
} ovl_replay_def;

/// Nothing to play yet.
static inline ovl_replay_def ovl_default_replay_def(void)
{
    ovl_replay_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

/// Makes a replay. It reads nothing yet.
OVL_API ovl_status ovl_create_replay(const ovl_replay_def *def, ovl_replay **replay);

/// Frees a replay. Null is harmless.
OVL_API void ovl_destroy_replay(ovl_replay *replay);

/// Makes the calls of the next frame, or of the rest of it, up to and including its step.
///
/// Always give the same world. The replay replaces its state and limits with the recorded ones, removes its
/// callbacks, and leaves its threads and kernel. A frame is played only if all of it is there and passes its
/// checksums. Any error ends the replay, and ovl_replay_error names the frame: OVL_ERROR_CUT_SHORT,
/// OVL_ERROR_DAMAGED, OVL_ERROR_UNSUPPORTED for a newer format, or OVL_ERROR_DEPARTED if the events are not
/// the recorded ones. An earlier release's recording plays on instead: see ovl_departure.
OVL_API ovl_status ovl_replay_frame(ovl_replay *replay, ovl_world *world);

/// The same for one call, with whatever its handlers and hooks did.
OVL_API ovl_status ovl_replay_call(ovl_replay *replay, ovl_world *world);

/// Whether the whole recording has been played. Playing on then does nothing.
OVL_API bool ovl_replay_finished(const ovl_replay *replay);

/// Why a replay has failed, or an empty text.
OVL_API const char *ovl_replay_error(const ovl_replay *replay);

/// Where a corrected result has made an earlier release's recording depart from its live run. The replay goes
/// on under today's rules, with the recorded handles. From there on, the calls that a handler made are made
/// after the call that it ran in.
typedef struct ovl_departure {
    uint32_t size;
    bool departed;
    int64_t frame;          ///< the first that differs
    uint64_t refused_calls; ///< so far; they were accepted in the live run
} ovl_departure;

/// Fills the first `size` bytes of `departure`.
OVL_API void ovl_read_departure(const ovl_replay *replay, ovl_departure *departure, size_t size);

/// What a replay will do next.
typedef struct ovl_replay_preview {
    uint32_t size;
    bool frame_steps; ///< ovl_replay_frame will step; it does not for the calls after the last step
    bool call_steps;  ///< ovl_replay_call will step
    int64_t frame;    ///< the frame counter when that frame's step begins, or when the recording ends
} ovl_replay_preview;

/// Reads and checks the next frame if that has not been done, so that a benchmark need not time it, and
/// fills the first `size` bytes of `preview`. If it finds only the end, the replay has finished.
OVL_API ovl_status ovl_preview_replay(ovl_replay *replay, ovl_replay_preview *preview, size_t size);

#endif
