// A recording that is being played. Outside the library, only the converter uses this, to watch its calls.
#pragma once

#include "serial/call.h"
#include "serial/frames.h"

// In place of a record's opcode, at the end of a frame.
#define OVL_NO_RECORD OVL_OPCODE_COUNT

typedef struct ovl_replay_observer {
    // Just before a call is made.
    void (*on_call)(void *context, const ovl_call *call);
    // Round every callback, even one that makes no call. A hook has no event.
    void (*on_enter)(void *context, const ovl_event *event);
    void (*on_leave)(void *context, ovl_opcode how);
    void *context;
    // The latest call has been refused, and the replay goes on.
    void (*on_refusal)(void *context);
} ovl_replay_observer;

// What will become of the events that are pending.
typedef enum ovl_outlook {
    OVL_OUTLOOK_UNKNOWN,
    OVL_OUTLOOK_RETIRED, // a step or a clearing comes next, or the end
    OVL_OUTLOOK_REPLACED // a restore or a load comes first
} ovl_outlook;

struct ovl_replay {
    ovl_question latest_questions[OVL_LANES];
    ovl_memory memory;
    ovl_replay_def def;
    size_t bytes_read; // of `def.bytes`
    ovl_frame_reader frames;
    ovl_coder coder;
    ovl_replay_observer observer;
    ovl_callbacks stand_ins;
    ovl_callbacks callbacks; // those of the stand-ins that the recorded world has now
    ovl_snapshot *snapshots[OVL_MOST_SNAPSHOTS];
    OVL_ARRAY(unsigned char) results; // of a query
    ovl_world *world;                 // during a call

    bool in_frame, finished;
    bool loaded;               // the opening save has been
    ovl_opcode next;           // the record whose opcode has been read, but not its arguments
    uint64_t silent_callbacks; // that come before it, if it is a callback
    size_t open_callbacks;     // recorded ones, whose calls are being made
    uint32_t earlier_spare_components, earlier_spare_actors; // left from before the outermost call
    uint64_t digest;
    size_t events_sent; // of those pending
    ovl_outlook outlook;
    bool sends_early; // it has had to look ahead

    bool any_frame_played;
    int64_t last_frame_played;
    ovl_departure departure; // of an earlier release's recording
    char cause[192], error[320];
};

// `silent_callbacks` is set if the record is a callback's.
static inline ovl_opcode ovl_read_opcode(ovl_coder *coder, uint64_t *silent_callbacks)
{
    ovl_opcode opcode =
        ovl_bytes_left(coder) > 0 ? ovl_code_choice(coder, 0, OVL_OPCODE_COUNT) : OVL_NO_RECORD;
    if (opcode == OVL_RECORD_CALLBACK)
        ovl_code_u64(coder, silent_callbacks);
    return opcode;
}

// Makes one call on the replay's world, and sets the coder's fault if that does not go as recorded.
void ovl_make_call(ovl_replay *self, const ovl_call *any);

// Today's rules may give an earlier release's calls other results.
static inline bool ovl_is_of_earlier_release(const ovl_replay *self)
{
    return self->coder.version < OVL_FORMAT_VERSION;
}

// Ends the replay, unless the recording is an earlier release's.
void ovl_depart(ovl_replay *self, const char *how);

// Gives the host the pending events that it has not had, so that they come before what it is told next. Those
// that a restore may take back have to wait.
void ovl_send_pending_events(ovl_replay *self);

// Sends the rest of the events that leave the world, and puts them all into the frame's digest.
void ovl_retire_events(ovl_replay *self, ovl_events events);

// Before a restore or a load.
void ovl_forget_pending_events(ovl_replay *self);

// Finds the outlook, unless it is known.
void ovl_look_ahead(ovl_replay *self);
