// What the public entry points tell a world's recorder.
#pragma once

#include "serial/call.h"

// Makes a call on a world that has a recorder, and records it unless it is refused.
ovl_status ovl_make_and_record(ovl_world *world, const ovl_call *call);

// Whether the world's recorder is running, and was asked for queries.
bool ovl_records_queries(const ovl_world *world);

// These two are for calls on a const world, so any thread may make them, once the call has succeeded.
void ovl_record_query(const ovl_world *world, const ovl_call *call);
void ovl_record_snapshot(const ovl_world *world, ovl_snapshot *snapshot);
