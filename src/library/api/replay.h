// A recording that is being played. Outside the library, only the converter uses this, to watch its calls.
#pragma once

#include "serial/call.h"
#include "serial/frames.h"

typedef struct ovl_replay_observer {
    // Just before a call is made.
    void (*on_call)(void *context, const ovl_call *call);
    // Round every callback, even one that makes no call. A hook has no event.
    void (*on_enter)(void *context, const ovl_event *event);
    void (*on_leave)(void *context, ovl_opcode how);
    void *context;
} ovl_replay_observer;

struct ovl_replay {
    ovl_memory memory;
    ovl_replay_def def;
    size_t bytes_read; // of `def.bytes`
    ovl_frame_reader frames;
    ovl_coder coder;
    ovl_replay_observer observer;
    ovl_callbacks stand_ins;
    ovl_callbacks callbacks; // those of the stand-ins that the recorded world has now
    ovl_snapshot *snapshots[OVL_MOST_SNAPSHOTS];
    ovl_world *world; // during a call

    bool in_frame, finished;
    bool loaded;               // the opening save has been
    ovl_opcode next;           // the record whose opcode has been read, but not its arguments
    uint64_t silent_callbacks; // that come before it, if it is a callback
    uint64_t digest;
    size_t events_sent; // of those pending

    bool any_frame_played;
    int64_t last_frame_played;
    char departure[192], error[320];
};

// Makes one call on the replay's world, and sets the coder's fault if that does not go as recorded.
void ovl_make_call(ovl_replay *self, const ovl_call *any);

void ovl_depart(ovl_replay *self, const char *how);

// Gives the host those of `events` that it has not had. They begin with those that are pending.
void ovl_send_events(ovl_replay *self, ovl_events events);

// The same for events that leave the world, and so go into the frame's digest.
void ovl_retire_events(ovl_replay *self, ovl_events events);
