// A save or a recording in memory. It needs only the C library, like the random worlds.
#pragma once

#include <overlap/events.h>
#include <stdlib.h>

// All zeros is empty. Free `bytes` when done.
typedef struct tape {
    unsigned char *bytes;
    size_t size, capacity;
    size_t limit; // unless 0, a write that would pass this fails
} tape;

// An ovl_write_function.
static inline bool write_to_tape(void *context, const void *bytes, size_t size)
{
    tape *self = context;
    if (self->limit && self->size + size > self->limit)
        return false;
    if (!self->bytes || self->size + size > self->capacity) {
        self->capacity = 2 * (self->size + size) + 1;
        unsigned char *larger = realloc(self->bytes, self->capacity);
        if (!larger)
            abort();
        self->bytes = larger;
    }
    if (size > 0)
        memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
    return true;
}

// Appends all that each event says to the tape `log`.
static inline void log_events(void *log, const ovl_events *events)
{
    for (size_t i = 0; i < events->count; i++) {
        const ovl_event *event = &events->items[i];
        write_to_tape(log, &events->frame, sizeof events->frame);
        write_to_tape(log, (uint16_t[]){event->kind, event->flags}, 2 * sizeof(uint16_t));
        write_to_tape(log, (ovl_side[]){event->self, event->other}, 2 * sizeof(ovl_side));
        if (event->kind == OVL_EVENT_HIT || event->flags & OVL_EVENT_SWEPT) {
            write_to_tape(log, &events->contacts[event->contact], offsetof(ovl_contact, penetrating) + 1);
            write_to_tape(log, &events->contacts[event->contact].triangle, sizeof(uint32_t));
        }
    }
}
