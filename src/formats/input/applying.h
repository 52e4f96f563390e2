// What inputs share when they apply a batch: passing events to the sink, and reporting a refused call.
#pragma once

#include "formats/input/input.h"

#include <inttypes.h>

// The largest magnitude of a frame number in a file. It leaves the counter room to advance.
#define MAX_FRAME INT64_C(9000000000000000000)

static inline bool send_events(const event_sink *sink, ovl_events events, problem *why)
{
    return events.count == 0 || sink->on_events(sink->context, &events, why);
}

static inline bool send_pending_events(const event_sink *sink, ovl_world *world, problem *why)
{
    bool sent = send_events(sink, ovl_pending_events(world), why);
    ovl_clear_pending_events(world);
    return sent;
}

// Gives OVL_OK for a call in `frame` that only held begins back, if `held_back` is there to say so.
static inline ovl_status excuse_link_limit(const ovl_world *world, ovl_status status, int64_t frame,
                                           const char *file, problem *held_back)
{
    if (status != OVL_ERROR_LIMIT || !held_back || !strstr(ovl_last_error(world), "max_links"))
        return status;
    if (!held_back->text[0])
        fail(held_back,
             "%s: frame %" PRId64 ": %s; the input was played to its end without them, and 'overlap run "
             "--max-links' raises the limit",
             file, frame, ovl_last_error(world));
    return OVL_OK;
}

// Whether a call worked. If not, `why` takes the world's reason.
static inline bool accepted(const ovl_world *world, ovl_status status, problem *why)
{
    return status == OVL_OK ||
           fail(why, "%s", *ovl_last_error(world) ? ovl_last_error(world) : ovl_status_message(status));
}
