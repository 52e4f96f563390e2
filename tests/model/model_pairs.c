// Pairs, their events, and delivery.
#include "model.h"

bool is_solid(const model *m, const model_component *c)
{
    const model_actor *actor = &m->actors[c->actor];
    return c->exists && c->shape.kind != OVL_SHAPE_NONE && c->filter.collision && actor->collision &&
           actor->playing;
}

ovl_response pair_response(const model_component *a, const model_component *b)
{
    if (contains(&a->ignores, b->actor) || contains(&b->ignores, a->actor))
        return OVL_IGNORE;
    uint8_t ours = a->filter.responses[b->filter.channel];
    uint8_t theirs = b->filter.responses[a->filter.channel];
    return (ovl_response)(ours < theirs ? ours : theirs);
}

static bool may_overlap(const model *m, const model_component *a, const model_component *b)
{
    return a != b && is_solid(m, a) && is_solid(m, b) && a->filter.events && b->filter.events &&
           pair_response(a, b) == OVL_OVERLAP && (a->actor != b->actor || m->actors[a->actor].self_overlap);
}

// The model's one shortcut skips pairs that are plainly apart. It is far too generous to decide a close call.
double clear_radius(const ovl_volume *volume)
{
    if (!volume->geometry)
        return 1.25 * ovl_length(volume->size) + 1;
    ovl_geometry_info info = ovl_get_geometry_info(volume->geometry);
    return 1.25 * ovl_length(ovl_mul(ovl_add(ovl_abs(info.low), ovl_abs(info.high)), volume->size)) + 1;
}

bool is_clear_of(const model_component *c, ovl_vec3 centre, double radius)
{
    double reach = c->radius + radius;
    return fabs(c->body.position.x - centre.x) > reach || fabs(c->body.position.y - centre.y) > reach;
}

bool are_overlapping(const model *m, const model_component *a, const model_component *b)
{
    if (is_clear_of(b, a->body.position, a->radius) || !may_overlap(m, a, b))
        return false;
    ovl_volume ours = volume_at(a, &a->body);
    ovl_volume theirs = volume_at(b, &b->body);
    return a->id < b->id ? ovl_intersect(&ours, &theirs) : ovl_intersect(&theirs, &ours);
}

static bool actors_are_linked(const model *m, ident first, ident second)
{
    const ident_list *components = &m->actors[first].components;
    for (size_t i = 0; i < components->count; i++) {
        const ident_list *overlaps = &m->components[components->items[i]].overlaps;
        for (size_t j = 0; j < overlaps->count; j++)
            if (m->components[overlaps->items[j]].actor == second)
                return true;
    }
    return false;
}

static void call_back(model *m, const model_event *event)
{
    m->open_callbacks++;
    m->callback(m->context, event);
    m->open_callbacks--;
}

void run_hook(model *m, ovl_event_kind kind, ident actor)
{
    model_event event = {
        .kind = kind, .self = actor, .other = NOBODY, .self_data = m->actors[actor].user_data};
    APPEND(m->memory, m->events, event);
    if (m->rules.hooks)
        call_back(m, &event);
}

static void post(model *m, model_event event)
{
    model_event reversed = {event.kind,       event.flags,     event.other,  event.self,
                            event.other_data, event.self_data, event.contact};
    reversed.contact.normal = ovl_negate(event.contact.normal);
    reversed.contact.triangle = OVL_NO_TRIANGLE;
    APPEND(m->memory, m->events, event);
    APPEND(m->memory, m->queue, ((notification){event, m->depth + 1}));
    APPEND(m->memory, m->queue, ((notification){reversed, m->depth + 1}));
}

static void post_for_components(model *m, ovl_event_kind kind, unsigned flags, const model_component *c,
                                const meeting *met)
{
    uint64_t other_data = m->components[met->other].user_data;
    post(m, (model_event){kind, flags, c->id, met->other, c->user_data, other_data, met->contact});
}

static void post_for_actors(model *m, ovl_event_kind kind, unsigned flags, ident self, ident other)
{
    post(m, (model_event){.kind = kind,
                          .flags = flags,
                          .self = self,
                          .other = other,
                          .self_data = m->actors[self].user_data,
                          .other_data = m->actors[other].user_data});
}

static void deliver(model *m)
{
    if (m->depth > 0)
        return;
    for (m->taken = 0; m->taken < m->queue.count;) {
        notification next = m->queue.items[m->taken++];
        m->depth = next.depth;
        if (m->rules.handled_kinds & 1U << (unsigned)next.event.kind)
            call_back(m, &next.event);
    }
    m->queue.count = 0;
    m->depth = 0;
}

uint64_t room_for_links(const model *m)
{
    uint64_t limit = m->max_links ? m->max_links : UINT64_MAX;
    return m->past_limit || m->links >= limit ? 0 : limit - m->links;
}

void hold_back(model *m, model_component *c)
{
    m->past_limit = c->held_back = true;
}

static void begin_overlap(model *m, model_component *c, const meeting *met, unsigned flags, bool silent)
{
    model_component *other = &m->components[met->other];
    if (contains(&c->overlaps, other->id) || !may_overlap(m, c, other))
        return;
    if (room_for_links(m) == 0) {
        hold_back(m, c);
        return;
    }
    m->links++;
    bool links_actors = c->actor != other->actor && !actors_are_linked(m, c->actor, other->actor);
    APPEND(m->memory, c->overlaps, other->id);
    APPEND(m->memory, other->overlaps, c->id);
    if (silent)
        return;
    post_for_components(m, OVL_EVENT_BEGIN, flags, c, met);
    if (links_actors)
        post_for_actors(m, OVL_EVENT_ACTOR_BEGIN, 0, c->actor, other->actor);
    deliver(m);
}

void end_overlap(model *m, model_component *c, model_component *other, bool silent)
{
    if (!contains(&c->overlaps, other->id))
        return;
    m->links--;
    swap_remove(&c->overlaps, find_ident(&c->overlaps, other->id));
    swap_remove(&other->overlaps, find_ident(&other->overlaps, c->id));
    if (silent)
        return;
    unsigned flags = c->exists && other->exists ? 0 : OVL_EVENT_DESTROYED;
    post_for_components(m, OVL_EVENT_END, flags, c, &(meeting){.other = other->id});
    if (c->actor != other->actor && !actors_are_linked(m, c->actor, other->actor))
        post_for_actors(m, OVL_EVENT_ACTOR_END, flags, c->actor, other->actor);
    deliver(m);
}

// A caller's list stands in for the exact test until either side changes.
typedef struct belief {
    const ident_list *trusted;
    uint64_t since;
} belief;

static bool seem_to_overlap(const model *m, const model_component *c, ident id, belief b)
{
    const model_component *other = &m->components[id];
    if (b.trusted && c->changed_at <= b.since && other->changed_at <= b.since)
        return contains(b.trusted, id) && may_overlap(m, c, other);
    return are_overlapping(m, c, other);
}

static void drop_own_descendants(const model *m, const model_component *root, ident_list *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        ident id = list->items[i];
        if (m->components[id].actor != root->actor || !descends_from(m, id, root->id))
            list->items[kept++] = id;
    }
    list->count = kept;
}

static void drop_common(ident_list *old, ident_list *new)
{
    size_t i = 0;
    while (i<old->count &&new->count> 0) {
        size_t found = find_ident(new, old->items[i]);
        if (found < new->count) {
            swap_remove(new, found);
            swap_remove(old, i);
        } else {
            i++;
        }
    }
}

void update_with(model *m, model_component *c, const update_options *options)
{
    if (!c->exists || is_deferring(c))
        return;
    belief b = {options->trusted, m->clock};
    for (size_t i = 0; i < options->touches.count; i++)
        begin_overlap(m, c, &options->touches.items[i], OVL_EVENT_SWEPT, options->silent);
    if (m->past_limit)
        hold_back(m, c);

    ident_list new = {0};
    for (ident id = 0; id < m->component_count; id++) {
        bool candidate = !b.trusted || contains(b.trusted, id) || contains(&c->overlaps, id);
        if (candidate && seem_to_overlap(m, c, id, b))
            APPEND(m->memory, new, id);
    }
    ident_list old = copy_idents(m->memory, &c->overlaps);
    if (c->id == root_of(m, c->actor) && is_solid(m, c) && c->filter.events) {
        drop_own_descendants(m, c, &old);
        drop_own_descendants(m, c, &new);
    }
    drop_common(&old, &new);

    for (size_t i = 0; i < old.count; i++)
        if (!seem_to_overlap(m, c, old.items[i], b))
            end_overlap(m, c, &m->components[old.items[i]], options->silent);
    for (size_t i = 0; i < new.count; i++)
        if (seem_to_overlap(m, c, new.items[i], b))
            begin_overlap(m, c, &(meeting){.other = new.items[i]}, 0, options->silent);
    update_each(m, copy_idents(m->memory, &c->children), options->silent);
}

void update(model *m, model_component *c)
{
    update_with(m, c, &(update_options){0});
}

void update_each(model *m, ident_list components, bool silent)
{
    for (size_t i = 0; i < components.count; i++)
        update_with(m, &m->components[components.items[i]], &(update_options){.silent = silent});
}

void settle(model *m, model_component *c, const gathered *met)
{
    update_with(m, c, &(update_options){.touches = met->touches});
    for (size_t i = 0; i < met->hits.count; i++) {
        if (c->exists && component_exists(m, met->hits.items[i].other)) {
            post_for_components(m, OVL_EVENT_HIT, 0, c, &met->hits.items[i]);
            deliver(m);
        }
    }
}
