// Begins, ends and hits: each changes the links, posts its events and delivers them.
#include "tracking/tracker.h"

// A store that misses the cache holds up every later one, and so the next scan of a list just edited.
enum {
    EVENTS_AHEAD = 32
};

// Posts a begin or end, then the matching actor event if there is one.
static inline void announce(ovl_tracker *self, ovl_event_kind kind, unsigned flags, uint32_t contact,
                            uint32_t component, uint32_t other, bool for_actors_too)
{
    ovl_event_log *log = &self->delivery.pending;
    if (self->silent || !OVL_RESERVE_MORE(self->memory, log->events, 2))
        return;
    const ovl_overlap_list *lists = self->scene->lists.items;
    ovl_event *event = &log->events.items[log->events.count];
    ovl_prefetch_ahead(event, EVENTS_AHEAD * sizeof *event);
    ovl_prefetch_ahead(event + 1, EVENTS_AHEAD * sizeof *event);
    event[0] =
        (ovl_event){(uint16_t)kind, (uint16_t)flags, contact, lists[component].self, lists[other].self};
    event[1] = (ovl_event){kind == OVL_EVENT_BEGIN ? OVL_EVENT_ACTOR_BEGIN : OVL_EVENT_ACTOR_END,
                           flags & OVL_EVENT_DESTROYED, 0, lists[component].owner, lists[other].owner};
    log->events.count += 1 + (size_t)for_actors_too;
    ovl_deliver(self);
}

OVL_NOINLINE void ovl_hold_back(ovl_tracker *self, uint32_t component)
{
    ovl_scene *scene = self->scene;
    if (!self->past_limit) {
        self->past_limit = self->plan_broken = true;
        self->pile = scene->bodies.items[component].position;
        self->settled = false;
        ovl_broadphase_expect_pile(self->broadphase);
    }
    if (ovl_has(scene, component, OVL_ALIVE))
        ovl_mark_held_back(scene, component);
}

bool ovl_begin(ovl_tracker *self, uint32_t component, uint32_t other, const ovl_contact *contact)
{
    if (ovl_are_linked(self->scene, component, other) || ovl_failed(self->memory))
        return false;
    OVL_ASSERT(ovl_may_overlap(self->scene, component, other));
    if (OVL_UNLIKELY(ovl_room_for_links(self) == 0)) {
        ovl_hold_back(self, component);
        return false;
    }
    bool linked_actors = ovl_link(self->scene, component, other);
    uint32_t index = contact && !self->silent ? ovl_post_contact(&self->delivery, contact) : 0;
    announce(self, OVL_EVENT_BEGIN, contact ? OVL_EVENT_SWEPT : 0, index, component, other, linked_actors);
    return true;
}

void ovl_end(ovl_tracker *self, uint32_t component, uint32_t other)
{
    uint32_t at = ovl_find_link(self->scene, component, other);
    if (at == OVL_NONE)
        return;
    OVL_ASSERT(ovl_failed(self->memory) || ovl_are_linked(self->scene, other, component));
    bool unlinked_actors = ovl_unlink(self->scene, component, at, other);
    const ovl_overlap_list *lists = self->scene->lists.items;
    unsigned flags = (lists[component].destroyed | lists[other].destroyed) ? OVL_EVENT_DESTROYED : 0;
    announce(self, OVL_EVENT_END, flags, 0, component, other, unlinked_actors);
}

void ovl_change_link(ovl_tracker *self, uint32_t component, uint32_t other, bool begin)
{
    OVL_ASSERT(!self->delivery.callbacks.handler &&
               (!begin || ovl_failed(self->memory) || ovl_room_for_links(self) > 0));
    if (!ovl_failed(self->memory) && ovl_try_to_toggle_link(self->scene, component, other, begin))
        announce(self, begin ? OVL_EVENT_BEGIN : OVL_EVENT_END, 0, 0, component, other, true);
    else if (begin)
        ovl_begin(self, component, other, NULL);
    else
        ovl_end(self, component, other);
}

bool ovl_begin_touch(ovl_tracker *self, uint32_t component, ovl_hit touch)
{
    uint32_t other = touch.component.index;
    if (!ovl_is_component(self->scene, touch.component) || other == component ||
        !ovl_may_overlap(self->scene, component, other) || ovl_are_linked(self->scene, component, other))
        return false;
    self->settled = false;
    return ovl_begin(self, component, other, &touch.contact);
}

void ovl_post_hits(ovl_tracker *self, uint32_t component, const ovl_contacts *contacts)
{
    for (size_t i = 0; i < contacts->hit_count; i++) {
        ovl_hit hit = contacts->array->items[contacts->first + contacts->touch_count + i];
        if (!ovl_has(self->scene, component, OVL_ALIVE) || !ovl_is_component(self->scene, hit.component))
            continue;
        const ovl_overlap_list *lists = self->scene->lists.items;
        uint32_t contact = ovl_post_contact(&self->delivery, &hit.contact);
        ovl_post(&self->delivery, (ovl_event){OVL_EVENT_HIT, 0, contact, lists[component].self,
                                              lists[hit.component.index].self});
        ovl_deliver(self);
    }
}
