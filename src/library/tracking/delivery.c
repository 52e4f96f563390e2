#include "tracking/delivery.h"

#include "math/vector.h"

const char *ovl_event_name(ovl_event_kind kind)
{
    static const char names[][16] = {"begin", "end",           "actor_begin", "actor_end",
                                     "hit",   "before_attach", "after_attach"};
    return (size_t)kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

uint32_t ovl_post_contact(ovl_delivery *self, const ovl_contact *contact)
{
    OVL_PUSH(self->memory, self->pending.contacts, *contact);
    return (uint32_t)self->pending.contacts.count - 1;
}

static void notify(ovl_delivery *self, const ovl_event *event, const ovl_contact *contact)
{
    self->taken++;
    if (self->callbacks.handled_kinds >> event->kind & 1 && !ovl_failed(self->memory))
        self->callbacks.handler(self->callbacks.context, self->world, event, contact);
}

// The handler gets copies, since what it posts may move the log.
static void notify_both_sides(ovl_delivery *self, ovl_event event)
{
    ovl_contact contact = {0};
    bool has_contact = ovl_has_contact(&event);
    if (has_contact)
        contact = self->pending.contacts.items[event.contact];
    notify(self, &event, has_contact ? &contact : NULL);

    ovl_event exchanged = {event.kind, event.flags, event.contact, event.other, event.self};
    contact.normal = ovl_negate(contact.normal);
    contact.triangle = OVL_NO_TRIANGLE; // it is always one of `other`'s, and that is now the mover
    notify(self, &exchanged, has_contact ? &contact : NULL);
}

void ovl_empty_queue(ovl_delivery *self)
{
    // The queue is breadth first: one depth ends where the log stood when it began.
    OVL_ASSERT(self->callbacks.handler && self->depth == 0 && self->delivered <= self->pending.events.count);
    size_t end_of_depth = self->delivered;
    self->taken = 0;
    while (self->delivered < self->pending.events.count && !ovl_failed(self->memory)) {
        if (self->delivered == end_of_depth) {
            self->depth++;
            end_of_depth = self->pending.events.count;
        }
        ovl_event event = self->pending.events.items[self->delivered++];
        if (event.kind > OVL_EVENT_HIT)
            continue;
        if (!(self->callbacks.handled_kinds >> event.kind & 1) && self->delivered > self->pending.unheard)
            self->pending.unheard = self->delivered;
        notify_both_sides(self, event);
    }
    self->depth = 0;
}

// A hook's event is heard at once or never, and has been counted.
void ovl_pass_over_queue(ovl_delivery *self)
{
    ovl_event_log *log = &self->pending;
    for (size_t end = log->events.count; end > self->delivered && end > log->unheard; end--)
        if (log->events.items[end - 1].kind <= OVL_EVENT_HIT)
            log->unheard = end;
    self->delivered = log->events.count;
}

void ovl_shorten_log(ovl_delivery *self, size_t kept)
{
    ovl_event_log *log = &self->pending;
    OVL_ASSERT(kept <= log->events.count && self->depth == 0);
    size_t last = kept;
    while (last > 0 && !ovl_has_contact(&log->events.items[last - 1]))
        last--;
    log->contacts.count = last > 0 ? log->events.items[last - 1].contact + 1 : 0;
    log->events.count = self->delivered = kept;
    log->unheard = ovl_smaller(log->unheard, kept);
    log->allowance = kept > 0 ? log->allowance : 0;
}
