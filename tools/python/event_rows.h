// A step's events as the rows of a structured array, each with its ids and its contact.
#ifndef OVERLAP_PYTHON_EVENT_ROWS_H
#define OVERLAP_PYTHON_EVENT_ROWS_H

#include <overlap/events.h>

// It has no padding, which would make NumPy copy it field by field.
typedef struct event_row {
    uint8_t kind;
    bool swept, destroyed, penetrating;
    uint32_t triangle;
    int64_t self, other;
    double time;
    ovl_vec3 location, normal, point;
} event_row;

static inline event_row row_of(const ovl_event *event, const ovl_contact *contacts)
{
    static const ovl_contact none = {.triangle = OVL_NO_TRIANGLE};
    bool swept = event->flags & OVL_EVENT_SWEPT;
    const ovl_contact *contact = swept || event->kind == OVL_EVENT_HIT ? &contacts[event->contact] : &none;
    return (event_row){.kind = (uint8_t)event->kind,
                       .swept = swept,
                       .destroyed = event->flags & OVL_EVENT_DESTROYED,
                       .penetrating = contact->penetrating,
                       .triangle = contact->triangle,
                       .self = (int64_t)event->self.user_data,
                       .other = (int64_t)event->other.user_data,
                       .time = contact->time,
                       .location = contact->location,
                       .normal = contact->normal,
                       .point = contact->point};
}

// Counts the rows, and writes them unless `rows` is null. Actors' events are left out, as they only repeat
// those of each actor's one component.
static inline size_t write_event_rows(const ovl_world *world, event_row *rows)
{
    ovl_events events = ovl_step_events(world);
    size_t count = 0;
    for (size_t i = 0; i < events.count; i++) {
        uint16_t kind = events.items[i].kind;
        if (kind != OVL_EVENT_BEGIN && kind != OVL_EVENT_END && kind != OVL_EVENT_HIT)
            continue;
        if (rows)
            rows[count] = row_of(&events.items[i], events.contacts);
        count++;
    }
    return count;
}

#endif
