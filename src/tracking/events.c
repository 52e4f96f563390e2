// Begins, ends and hits: each changes the links, posts its events and delivers them.
#include "tracking/tracker.h"

// Posts a begin or end, then the matching actor event if there is one.
static inline void announce(ovl_tracker *self, ovl_event_kind kind, unsigned flags, uint32_t contact,
                            uint32_t component, uint32_t other, bool for_actors_too)
{
    ovl_event_log *log = &self->delivery.pending;
    if (self->silent || !OVL_RESERVE_MORE(self->memory, log->events, 2))
        return;
    const ovl_party *parties = self->links.parties.items;
    ovl_event *event = &log->events.items[log->events.count];
    event[0] =
        (ovl_event){(uint16_t)kind, (uint16_t)flags, contact, parties[component].self, parties[other].self};
    event[1] = (ovl_event){kind == OVL_EVENT_BEGIN ? OVL_EVENT_ACTOR_BEGIN : OVL_EVENT_ACTOR_END,
                           flags & OVL_EVENT_DESTROYED, 0, parties[component].owner, parties[other].owner};
    log->events.count += 1 + (size_t)for_actors_too;
    ovl_deliver(self);
}

void ovl_begin(ovl_tracker *self, uint32_t component, uint32_t other, const ovl_contact *contact)
{
    if (ovl_are_linked(&self->links, component, other))
        return;
    bool linked_actors = ovl_link(&self->links, component, other);
    uint32_t index = contact && !self->silent ? ovl_post_contact(&self->delivery, contact) : 0;
    announce(self, OVL_EVENT_BEGIN, contact ? OVL_EVENT_SWEPT : 0, index, component, other, linked_actors);
}

void ovl_end(ovl_tracker *self, uint32_t component, uint32_t other)
{
    uint32_t at = ovl_find_link(&self->links, component, other);
    if (at == OVL_NONE)
        return;
    bool unlinked_actors = ovl_unlink(&self->links, component, at, other);
    const ovl_party *parties = self->links.parties.items;
    unsigned flags = (parties[component].destroyed | parties[other].destroyed) ? OVL_EVENT_DESTROYED : 0;
    announce(self, OVL_EVENT_END, flags, 0, component, other, unlinked_actors);
}

void ovl_begin_touches(ovl_tracker *self, uint32_t component, const ovl_contacts *contacts)
{
    for (size_t i = 0; i < contacts->touch_count; i++) {
        ovl_hit touch = contacts->array->items[contacts->first + i];
        uint32_t other = touch.component.index;
        if (ovl_is_component(self->scene, touch.component) && other != component &&
            ovl_may_overlap(self->scene, component, other)) {
            ovl_broadphase_mark_stale(&self->scene->broadphase, component);
            self->scene->counts.disturbed = true;
            ovl_begin(self, component, other, &touch.contact);
        }
    }
}

void ovl_post_hits(ovl_tracker *self, uint32_t component, const ovl_contacts *contacts)
{
    for (size_t i = 0; i < contacts->hit_count; i++) {
        ovl_hit hit = contacts->array->items[contacts->first + contacts->touch_count + i];
        if (!ovl_has(self->scene, component, OVL_ALIVE) || !ovl_is_component(self->scene, hit.component))
            continue;
        const ovl_party *parties = self->links.parties.items;
        uint32_t contact = ovl_post_contact(&self->delivery, &hit.contact);
        ovl_post(&self->delivery, (ovl_event){OVL_EVENT_HIT, 0, contact, parties[component].self,
                                              parties[hit.component.index].self});
        ovl_deliver(self);
    }
}
