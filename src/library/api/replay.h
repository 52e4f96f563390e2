// Watching a replay call by call, for the command that turns a recording into a scene.
#pragma once

#include "serial/call.h"

typedef struct ovl_replay_observer {
    // Just before a call is made.
    void (*on_call)(void *context, const ovl_call *call);
    // Round every callback, even one that makes no call. A hook has no event.
    void (*on_enter)(void *context, const ovl_event *event);
    void (*on_leave)(void *context, ovl_call_kind how);
    void *context;
} ovl_replay_observer;

void ovl_observe_replay(ovl_replay *replay, const ovl_replay_observer *observer);
