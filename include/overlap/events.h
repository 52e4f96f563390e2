/// Events, as arrays and through handlers.
#ifndef OVERLAP_EVENTS_H
#define OVERLAP_EVENTS_H

#include <overlap/types.h>

/// What happened. Skip kinds that you do not know: later releases may add some.
typedef enum ovl_event_kind {
    OVL_EVENT_BEGIN = 0,
    OVL_EVENT_END,
    OVL_EVENT_ACTOR_BEGIN,
    OVL_EVENT_ACTOR_END,
    OVL_EVENT_HIT,
    OVL_EVENT_BEFORE_ATTACH, ///< `self` is an actor, and there is no `other`
    OVL_EVENT_AFTER_ATTACH   ///< likewise
} ovl_event_kind;

/// Bits of ovl_event.flags.
enum {
    OVL_EVENT_SWEPT = 1,    ///< a begin that a sweep touched; it has a contact
    OVL_EVENT_DESTROYED = 2 ///< an end or actor end that destruction caused
};

/// One side of an event. The handle may be stale by the time that it is read.
typedef struct ovl_side {
    union {
        ovl_component component; ///< in a begin, end or hit
        ovl_actor actor;         ///< in the other kinds
    };
    uint64_t user_data;
} ovl_side;

/// One line of a trace.
typedef struct ovl_event {
    uint16_t kind; ///< an ovl_event_kind
    uint16_t flags;
    uint32_t contact; ///< for a hit or swept begin, an index into ovl_events.contacts
    ovl_side self, other;
} ovl_event;

/// Events in the order that they were posted.
typedef struct ovl_events {
    const ovl_event *items;
    size_t count;
    const ovl_contact *contacts;
    int64_t frame;
} ovl_events;

/// The frame that the last step finished: what was pending when it began, then its own events.
/// Valid until the next step or restore begins, so the world may be changed while it is read.
OVL_API ovl_events ovl_step_events(const ovl_world *world);

/// A world keeps this many pending events, and more for each component and link that it has had at one time
/// since the last step or clear.
#define OVL_PENDING_EVENTS 500000
#define OVL_PENDING_EVENTS_PER_COMPONENT 16
#define OVL_PENDING_EVENTS_PER_LINK 4

/// The events posted since the last step or clear. Valid until the world is next changed. A call that leaves
/// more than the limit above drops those that a handler or hook has heard. If it has to drop others too, it
/// gives OVL_ERROR_LIMIT, having done its work.
OVL_API ovl_events ovl_pending_events(const ovl_world *world);

/// Forgets the pending events, so that the next step's array omits them. Refused inside a callback.
OVL_API ovl_status ovl_clear_pending_events(ovl_world *world);

/// "begin", "actor_end" and so on; null past the last enumerator.
OVL_API const char *ovl_event_name(ovl_event_kind kind);

/// A world's callbacks. All are optional, and run on the thread that called into the world.
typedef struct ovl_callbacks {
    uint32_t size;
    uint32_t handled_kinds; ///< bit `1 << kind` for each kind that `handler` wants: all by default
    void *context;

    /// Called twice for each begin, end, actor event and hit: for `self`, then with the sides
    /// exchanged, the normal reversed and no triangle. `contact` is null unless the event has one.
    /// It may change anything but may not step, and must return normally.
    void (*handler)(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact);

    /// Called at once when ovl_replicate is about to change an actor's parent or socket. If it makes
    /// that impossible, the root is published where it is and the attachment is skipped.
    void (*before_attach)(void *context, ovl_world *world, ovl_actor actor);
    /// Called at once when it has, if the actor still exists.
    void (*after_attach)(void *context, ovl_world *world, ovl_actor actor);
    /// Decides, given the actor's `sync` flag, whether ovl_replicate applies the transform.
    bool (*should_sync)(void *context, const ovl_world *world, ovl_actor actor, bool sync);
} ovl_callbacks;

/// No callbacks.
static inline ovl_callbacks ovl_default_callbacks(void)
{
    ovl_callbacks callbacks = {sizeof callbacks, UINT32_MAX, NULL, NULL, NULL, NULL, NULL};
    return callbacks;
}

/// Replaces the world's callbacks; null removes them. Refused inside a callback.
OVL_API ovl_status ovl_set_callbacks(ovl_world *world, const ovl_callbacks *callbacks);

#endif
