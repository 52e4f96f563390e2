// The behaviour's begin, end, update and settle: all that changes a link goes through here.
#pragma once

#include "scene/bodies.h"
#include "tracking/delivery.h"
#include "tracking/links.h"

typedef OVL_ARRAY(ovl_hit) ovl_hits;

// The touches, then the hits, that a settle is given. They are found by index, since a handler's
// own sweeps may move the array.
typedef struct ovl_contacts {
    const ovl_hits *array;
    size_t first, touch_count, hit_count;
} ovl_contacts;

typedef struct ovl_tracker {
    ovl_memory *memory;
    ovl_scene *scene;
    ovl_links links;
    ovl_delivery delivery;
    bool silent;

    // Set when a handler leaves a pair that no update has put right, by keeping a deferred scope
    // open or by trusting a list. A step's plan cannot know of such a pair.
    bool unsettled;

    // Calls nest through handlers, so each takes the top of these and gives it back.
    ovl_indices stack;
    ovl_hits hits;
    ovl_sorter sorter; // never held across a handler

    uint64_t live_queries;
} ovl_tracker;

static inline void ovl_deliver(ovl_tracker *self)
{
    ovl_delivery *delivery = &self->delivery;
    if (!delivery->callbacks.handler || delivery->depth > 0)
        return;
    ovl_empty_queue(delivery);
    self->unsettled |= self->scene->counts.deferring > 0;
}

// Links a pair that may overlap, unless it is linked. `contact` marks the begin as swept.
void ovl_begin(ovl_tracker *self, uint32_t component, uint32_t other, const ovl_contact *contact);

// Unlinks a pair, if it is linked.
void ovl_end(ovl_tracker *self, uint32_t component, uint32_t other);

// The first and last lines of settle.
void ovl_begin_touches(ovl_tracker *self, uint32_t component, const ovl_contacts *contacts);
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
