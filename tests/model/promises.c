#include "promises.h"

promises make_promises(const model *m)
{
    return (promises){.told_components = arena_take(m->memory, m->rules.capacity, sizeof(ident_list)),
                      .told_actors = arena_take(m->memory, m->rules.capacity, sizeof(ident_list))};
}

void note_operation(promises *kept, const operation *op)
{
    kept->used_silence |= has(op, SILENT) || (op->kind == OP_PLAY && op->mode == OVL_PLAY_SILENT);
    kept->used_trust |= has(op, USE_OVERLAPS);
}

static bool tell(model *m, ident_list *told, ident other, bool begins)
{
    if (contains(told, other) == begins)
        return false;
    if (begins)
        APPEND(m->memory, *told, other);
    else
        swap_remove(told, find_ident(told, other));
    return true;
}

const char *check_alternation(promises *kept, model *m)
{
    while (!kept->used_silence && kept->events_read < m->events.count) {
        const model_event *event = &m->events.items[kept->events_read++];
        if (event->kind == OVL_EVENT_HIT || is_hook(event->kind))
            continue;
        ident_list *told = is_between_actors(event->kind) ? kept->told_actors : kept->told_components;
        bool begins = event->kind == OVL_EVENT_BEGIN || event->kind == OVL_EVENT_ACTOR_BEGIN;
        if (!tell(m, &told[event->self], event->other, begins) ||
            !tell(m, &told[event->other], event->self, begins))
            return "begin and end alternate";
    }
    return NULL;
}

bool links_are_promised(const promises *kept, const model *m)
{
    for (ident id = 0; id < m->component_count; id++)
        if (m->components[id].exists && (m->components[id].lagging || m->components[id].held_back))
            return false;
    return !kept->used_trust && !any_scope_is_open(m);
}

const char *check_links(const promises *kept, const model *m)
{
    if (!links_are_promised(kept, m))
        return NULL;
    size_t overlapping = 0;
    size_t listed = 0;
    for (ident id = 0; id < m->component_count; id++) {
        const model_component *c = &m->components[id];
        listed += c->overlaps.count;
        for (ident other = 0; other < id && c->exists; other++) {
            if (!are_overlapping(m, c, &m->components[other]))
                continue;
            if (!contains(&c->overlaps, other))
                return "overlapping means linked";
            overlapping++;
        }
    }
    return listed == 2 * overlapping ? NULL : "linked means overlapping";
}

const char *check_all_ended(const promises *kept, const model *m)
{
    for (size_t id = 0; id < m->rules.capacity && !kept->used_silence; id++)
        if (kept->told_components[id].count > 0 || kept->told_actors[id].count > 0)
            return "destroying everything ends every begin";
    return NULL;
}
