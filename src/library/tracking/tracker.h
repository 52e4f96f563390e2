// The behaviour's begin, end, update and settle: all that changes a link goes through here.
#pragma once

#include "broadphase/broadphase.h"
#include "scene/bodies.h"
#include "scene/contacts.h"
#include "scene/links.h"
#include "threads/sort.h"
#include "tracking/delivery.h"

typedef struct ovl_tracker {
    ovl_memory *memory;
    ovl_workers *workers;
    ovl_scene *scene;
    ovl_broadphase *broadphase;
    ovl_delivery delivery;
    bool silent;
    bool merging; // a step is settling its due components

    // Linked means overlapping for every pair, so an update has nothing to find.
    bool settled;

    // A handler has left a pair that no update has put right, by keeping a deferred scope open or by trusting
    // a list, or the call has passed the link limit. A step's plan cannot know of such a pair.
    bool plan_broken;

    uint64_t max_links; // 0 for the default
    bool past_limit;    // the outermost call has passed it, and makes no more begins
    ovl_vec3 pile;      // where it did

    // A clock that ticks when a handler changes a body, and when each body was last so changed.
    uint64_t edits;
    OVL_ARRAY(uint64_t) edited;

    // Calls nest through handlers, so each takes the top of these and gives it back.
    ovl_indices stack;
    ovl_hits hits;

    // These are never held across a handler.
    ovl_indices found;
    ovl_sorter sorter;

    uint64_t live_queries;
} ovl_tracker;

// Between calls: gives back its own spare memory.
void ovl_trim_tracker(ovl_tracker *self);

void ovl_free_tracker(ovl_tracker *self);

static inline ovl_events ovl_pending_in(const ovl_tracker *self)
{
    return ovl_events_in(&self->delivery.pending, self->scene->settings.frame);
}

// The default rises in large steps. If each new body brought room, each would have to look through a pile.
static inline uint64_t ovl_link_limit(const ovl_tracker *self)
{
    uint64_t counted = (self->scene->counts.components + (uint64_t)OVL_DEFAULT_LINKS_STEP - 1) /
                       OVL_DEFAULT_LINKS_STEP * OVL_DEFAULT_LINKS_STEP;
    return self->max_links ? self->max_links : OVL_DEFAULT_LINKS + OVL_DEFAULT_LINKS_EACH * counted;
}

// How many begins the call can make, unless something ends.
static inline uint64_t ovl_room_for_links(const ovl_tracker *self)
{
    uint64_t limit = ovl_link_limit(self), links = self->scene->counts.links;
    return links >= limit || self->past_limit ? 0 : limit - links;
}

// The behaviour's hold_back: the call has passed the link limit, so it makes no more begins and reports that,
// and the next step tries the component again. In a step, the calling thread may do this in the merge, or
// before it for a component that is due, and the step then needs no plan but its sweeps.
void ovl_hold_back(ovl_tracker *self, uint32_t component);

// Hands ovl_scene.changed to the broadphase. That must be done before it is asked anything, and so before any
// handler runs or any call returns.
void ovl_take_changes(ovl_tracker *self);

static inline void ovl_catch_up_with_scene(ovl_tracker *self)
{
    if (self->scene->changed.count > 0)
        ovl_take_changes(self);
}

static inline void ovl_deliver(ovl_tracker *self)
{
    ovl_delivery *delivery = &self->delivery;
    if (!delivery->callbacks.handler || delivery->depth > 0)
        return;
    OVL_ASSERT(self->scene->changed.count == 0 || ovl_failed(self->memory));
    OVL_USE_HOSTS_MODE(&self->workers->hosts_mode);
    ovl_empty_queue(delivery);
    self->plan_broken |= self->scene->counts.deferring > 0;
}

// Links a pair that may overlap, unless it is linked or held back, and returns whether it did. `contact`
// marks the begin as swept.
bool ovl_begin(ovl_tracker *self, uint32_t component, uint32_t other, const ovl_contact *contact);

// Unlinks a pair, if it is linked.
void ovl_end(ovl_tracker *self, uint32_t component, uint32_t other);

// One of those two, for a pair that surely needs it, where there is room and no handler.
void ovl_change_link(ovl_tracker *self, uint32_t component, uint32_t other, bool begin);

// Begins a touch as swept, and returns whether that made a link.
bool ovl_begin_touch(ovl_tracker *self, uint32_t component, ovl_hit touch);

// The last line of settle.
void ovl_post_hits(ovl_tracker *self, uint32_t component, const ovl_contacts *contacts);

// One component's part of an update: finds how its list must change, and changes it.
typedef void ovl_differ(ovl_tracker *self, uint32_t component, void *context);

// The differ that asks the broadphase.
void ovl_diff_by_query(ovl_tracker *self, uint32_t component, void *unused);

// The last line of update: runs `differ` on each descendant, in the update's order.
void ovl_update_children(ovl_tracker *self, uint32_t component, ovl_differ *differ, void *context);

// Updates a component and its descendants. `contacts` may be null.
void ovl_settle(ovl_tracker *self, uint32_t component, const ovl_contacts *contacts);

// The same, trusting the components from `stack[first]` up in place of the query. It pops them.
void ovl_settle_trusting(ovl_tracker *self, uint32_t component, const ovl_contacts *contacts, size_t first);

// Updates the components from `stack[first]` up, in that order, and pops them.
void ovl_update_stacked(ovl_tracker *self, size_t first);

// Puts the components from `stack[first]` up in creation order.
void ovl_sort_stacked(ovl_tracker *self, size_t first);
