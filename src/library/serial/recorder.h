// Writes a world's calls as they are made. A fault stops the recording, and never the world.
#pragma once

#include "serial/call.h"
#include "tracking/tracker.h"

typedef struct ovl_recorder ovl_recorder;

static inline ovl_limits ovl_limits_of(const ovl_tracker *tracker)
{
    return (ovl_limits){tracker->delivery.max_depth, tracker->delivery.max_notifications, tracker->max_links};
}

// Writes the world of that tracker as it is. Null if memory ran out.
ovl_recorder *ovl_create_recorder(ovl_tracker *tracker, const ovl_recording_def *def);

// Ends the recording, gives the world its own callbacks back, and returns what went wrong, if anything did.
ovl_fault ovl_destroy_recorder(ovl_recorder *self);

// OVL_OK while it runs. Any thread may ask.
ovl_status ovl_recorder_status(const ovl_recorder *self);

// For a world that has failed.
void ovl_abandon_recording(ovl_recorder *self);

void ovl_record(ovl_recorder *self, ovl_call *call);

// These three are for calls on a const world, so any thread may make them. They leave the
// host's write function to the next call that changes the world.
bool ovl_records_queries(const ovl_recorder *self);
void ovl_record_query(ovl_recorder *self, ovl_call *call);
void ovl_record_save(ovl_recorder *self, ovl_roster_entry *snapshot);

// After a restore.
void ovl_record_restore(ovl_recorder *self, const ovl_roster_entry *snapshot);

// After the world's callbacks have been set.
void ovl_intercept_callbacks(ovl_recorder *self);

// Before its pending events are cleared, or all but the first so many are dropped.
void ovl_record_clearing(ovl_recorder *self);
void ovl_record_dropping(ovl_recorder *self, size_t kept);

// After a step, with its events.
void ovl_record_end_of_frame(ovl_recorder *self, ovl_events events);
