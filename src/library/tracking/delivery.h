// Posting events, and delivering them to the handler.
#pragma once

#include "base/memory.h"

#include <overlap/events.h>

typedef struct ovl_event_log {
    OVL_ARRAY(ovl_event) events;
    OVL_ARRAY(ovl_contact) contacts;

    // These two decide what is dropped from the pending events, and when.
    size_t unheard;     // every event after this many has been heard, or is in the queue
    uint64_t allowance; // beyond OVL_PENDING_EVENTS, for the largest that the world has been
} ovl_event_log;

static inline ovl_events ovl_events_in(const ovl_event_log *log, int64_t frame)
{
    return (ovl_events){log->events.items, log->events.count, log->contacts.items, frame};
}

static inline uint64_t ovl_pending_limit(const ovl_event_log *log)
{
    return OVL_PENDING_EVENTS + log->allowance;
}

static inline bool ovl_has_contact(const ovl_event *event)
{
    return event->kind == OVL_EVENT_HIT || event->flags & OVL_EVENT_SWEPT;
}

// Notifications wait in the order that their events were posted, so the queue is just the tail of
// the log.
typedef struct ovl_delivery {
    ovl_memory *memory;
    ovl_world *world; // only to hand to callbacks
    ovl_callbacks callbacks;
    uint32_t max_depth, max_notifications;

    ovl_event_log pending;
    size_t delivered; // events whose notifications have left the queue
    uint32_t depth;   // of the notification being handled; 0 outside the handler
    uint64_t taken;   // notifications that the present delivery has taken
} ovl_delivery;

static inline void ovl_post(ovl_delivery *self, ovl_event event)
{
    OVL_PUSH(self->memory, self->pending.events, event);
}

// Stores a contact, and returns the index for its event.
uint32_t ovl_post_contact(ovl_delivery *self, const ovl_contact *contact);

// Empties the queue into the handler. There must be one, and it must not be running.
void ovl_empty_queue(ovl_delivery *self);

static inline void ovl_clear_log(ovl_event_log *log)
{
    log->events.count = log->contacts.count = log->unheard = 0;
    log->allowance = 0;
}

// Between calls: empties the queue of events that there was no handler for.
void ovl_pass_over_queue(ovl_delivery *self);

// Between calls: keeps only the first so many pending events.
void ovl_shorten_log(ovl_delivery *self, size_t kept);

static inline void ovl_free_log(ovl_memory *memory, ovl_event_log *log)
{
    ovl_array_free(memory, &log->events.raw);
    ovl_array_free(memory, &log->contacts.raw);
}
