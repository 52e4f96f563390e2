// Comparisons between the engine and the model. Numbers must be equal, not merely close.
#include "player.h"

#include <inttypes.h>
#include <stdlib.h>

bool is_component(const player *p, ovl_component handle, ident id)
{
    ovl_component expected = component_handle(p, id);
    return handle.index == expected.index && handle.generation == expected.generation;
}

bool is_actor(const player *p, ovl_actor handle, ident id)
{
    ovl_actor expected = actor_handle(p, id);
    return handle.index == expected.index && handle.generation == expected.generation;
}

// For reports only.
static ident number_of(const player *p, const ovl_side *side, bool actor)
{
    for (ident id = 0; (size_t)id < p->script->rules.capacity && side->component.generation != 0; id++)
        if (actor ? is_actor(p, side->actor, id) : is_component(p, side->component, id))
            return id;
    return NOBODY;
}

static bool same_vector(ovl_vec3 a, ovl_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool same_contact(const ovl_contact *a, const ovl_contact *b)
{
    return a->time == b->time && same_vector(a->location, b->location) && same_vector(a->normal, b->normal) &&
           same_vector(a->point, b->point) && a->penetrating == b->penetrating && a->triangle == b->triangle;
}

bool same_transform(const ovl_transform *a, const ovl_transform *b)
{
    ovl_quat q = a->rotation;
    ovl_quat r = b->rotation;
    return same_vector(a->position, b->position) && same_vector(a->scale, b->scale) && q.x == r.x &&
           q.y == r.y && q.z == r.z && q.w == r.w;
}

static bool names_actors(ovl_event_kind kind)
{
    return is_hook(kind) || is_between_actors(kind);
}

static bool same_event(const player *p, const ovl_event *event, const ovl_contact *contact,
                       const model_event *expected)
{
    bool same_sides = names_actors(expected->kind)
                          ? is_actor(p, event->self.actor, expected->self) &&
                                is_actor(p, event->other.actor, expected->other)
                          : is_component(p, event->self.component, expected->self) &&
                                is_component(p, event->other.component, expected->other);
    return same_sides && event->kind == expected->kind && event->flags == expected->flags &&
           event->self.user_data == expected->self_data && event->other.user_data == expected->other_data &&
           (has_contact(expected) ? contact && same_contact(contact, &expected->contact) : !contact);
}

static void report_event(const player *p, const char *whose, const model_event *event)
{
    fprintf(p->report, "  %s: ", whose);
    print_event(p->report, event);
    fprintf(p->report, " (user data %" PRIu64 ", %" PRIu64 ")\n", event->self_data, event->other_data);
}

void check_event(player *p, const ovl_event *event, const ovl_contact *contact, const model_event *expected)
{
    if (p->differed || require(p, same_event(p, event, contact, expected), "an event differs") || !p->report)
        return;
    ovl_event_kind kind = (ovl_event_kind)event->kind;
    report_event(p, "model ", expected);
    report_event(p, "engine",
                 &(model_event){kind, event->flags, number_of(p, &event->self, names_actors(kind)),
                                number_of(p, &event->other, names_actors(kind)), event->self.user_data,
                                event->other.user_data, contact ? *contact : (ovl_contact){0}});
}

// `events` should be the script's from `first` to `end`.
void check_events(player *p, ovl_events events, size_t first, size_t first_unchecked, size_t end)
{
    for (size_t i = first_unchecked; i < end && i - first < events.count; i++) {
        const ovl_event *event = &events.items[i - first];
        bool met = event->kind == OVL_EVENT_HIT || (event->flags & OVL_EVENT_SWEPT);
        check_event(p, event, met ? &events.contacts[event->contact] : NULL, &p->script->events.items[i]);
    }
    require(p, events.count == end - first, "an array has %zu events, not %zu", events.count, end - first);
}

void check_hit(player *p, const ovl_hit *hit, const meeting *expected)
{
    if (!expected) {
        require(p, is_component(p, hit->component, NOBODY), "a move reported an extra hit");
        return;
    }
    require(p, is_component(p, hit->component, expected->other) && hit->user_data == expected->user_data,
            "c%d should have been met", expected->other);
    require(p, same_contact(&hit->contact, &expected->contact),
            "the contact with c%d differs: time %.17g, not %.17g", expected->other, hit->contact.time,
            expected->contact.time);
}

static void check_flags(player *p, const component_view *view, const ovl_component_info *info)
{
    const ovl_component_info *want = &view->info;
    ident id = view->component;
    require(p,
            is_actor(p, info->actor, view->actor) && is_component(p, info->parent, view->parent) &&
                info->socket == want->socket,
            "c%d's actor, parent or socket differs", id);
    require(p, info->lagging == want->lagging, "c%d should%s be lagging", id, want->lagging ? "" : " not");
    require(p,
            info->kinematic == want->kinematic && info->solid == want->solid &&
                info->deferring == want->deferring && info->scope_depth == want->scope_depth &&
                info->bone_count == want->bone_count && info->user_data == want->user_data,
            "c%d's flags, counts or user data differ", id);
    require(p,
            info->shape.kind == want->shape.kind && same_vector(info->shape.size, want->shape.size) &&
                ovl_get_geometry_info(info->geometry).hash == ovl_get_geometry_info(want->geometry).hash &&
                memcmp(&info->filter, &want->filter, sizeof info->filter) == 0,
            "c%d's shape or filter differs", id);
}

static void check_actor(player *p, const component_view *view)
{
    const ovl_actor_info *want = &view->actor_info;
    ovl_actor_info info;
    require(p,
            ovl_get_actor(p->world, actor_handle(p, view->actor), &info) == OVL_OK &&
                is_component(p, info.root, view->root) && info.playing == want->playing &&
                info.collision == want->collision && info.self_overlap == want->self_overlap &&
                info.sync == want->sync && info.user_data == want->user_data,
            "a%d differs", view->actor);
}

static void report_transform(const player *p, const char *whose, const ovl_transform *transform)
{
    fprintf(p->report, "  %s:", whose);
    print_transform(p->report, transform, OVL_ALL_PARTS);
    fprintf(p->report, "\n");
}

static void check_transforms(player *p, const component_view *view)
{
    static const char *const names[] = {"relative transform", "pose", "published transform", "body"};
    ovl_component handle = component_handle(p, view->component);
    ovl_transform got = {0};
    for (unsigned kind = OVL_RELATIVE; kind <= OVL_BODY; kind++) {
        const ovl_transform *want = &view->transforms[kind];
        ovl_status status = ovl_get_transform(p->world, handle, (ovl_transform_kind)kind, &got);
        if (!p->differed &&
            !require(p, status == OVL_OK && same_transform(&got, want), "c%d's %s differs", view->component,
                     names[kind]) &&
            p->report) {
            report_transform(p, "model ", want);
            report_transform(p, "engine", &got);
        }
    }
    if (view->info.bone_count > 0) {
        ovl_status status = ovl_get_socket(p->world, handle, (int32_t)view->info.bone_count - 1, &got);
        require(p, status == OVL_OK && same_transform(&got, &view->last_socket), "c%d's last socket differs",
                view->component);
    }
}

static void check_list(player *p, ident id, const char *name, const ovl_component *got, size_t count,
                       const ident_list *want)
{
    require(p, count == want->count, "c%d has %zu %s, not %zu", id, count, name, want->count);
    for (size_t i = 0; i < count && !p->differed; i++)
        require(p, is_component(p, got[i], want->items[i]), "item %zu of c%d's %s should be c%d", i, id, name,
                want->items[i]);
}

static void check_lists(player *p, const component_view *view)
{
    ident id = view->component;
    size_t room = view->overlaps.count + view->children.count + view->actor_components.count;
    ovl_component *got = must_allocate(room, sizeof *got);
    size_t count = 0;
    bool read = ovl_get_overlaps(p->world, p->components[id], got, room, &count) == OVL_OK;
    check_list(p, id, "overlaps", got, count, &view->overlaps);
    read &= ovl_get_children(p->world, p->components[id], got, room, &count) == OVL_OK;
    check_list(p, id, "children", got, count, &view->children);
    read &= ovl_get_actor_components(p->world, p->actors[view->actor], got, room, &count) == OVL_OK;
    check_list(p, id, "components in its actor", got, count, &view->actor_components);
    require(p, read, "c%d's lists cannot be read", id);
    free(got);
}

static void check_ignores(player *p, const component_view *view)
{
    const ident_list *want = &view->ignores;
    ovl_actor *got = must_allocate(want->count, sizeof *got);
    size_t count = 0;
    bool same =
        ovl_get_ignores(p->world, p->components[view->component], got, want->count, &count) == OVL_OK &&
        count == want->count;
    for (size_t i = 0; i < count && same; i++)
        same = is_actor(p, got[i], want->items[i]);
    require(p, same, "c%d's ignored actors differ", view->component);
    free(got);
}

static void check_character(player *p, const component_view *view)
{
    const ovl_character_info *want = &view->character;
    ident id = view->component;
    ovl_character_info got;
    bool is_character = ovl_get_character(p->world, p->components[id], &got) == OVL_OK;
    require(p, is_character == view->is_character, "c%d should%s be a character", id,
            is_character ? " not" : "");
    if (!is_character)
        return;
    require(p,
            got.step_height == want->step_height && got.slope == want->slope &&
                got.gravity == want->gravity && got.fall_speed == want->fall_speed,
            "c%d's settings differ", id);
    require(p,
            is_component(p, got.ground, view->ground) && got.ground_triangle == want->ground_triangle &&
                same_vector(got.ground_normal, want->ground_normal),
            "c%d's ground should be c%d", id, view->ground);
    require(p,
            same_transform(&(ovl_transform){got.ground_velocity, got.ground_turn, got.velocity},
                           &(ovl_transform){want->ground_velocity, want->ground_turn, want->velocity}),
            "the motion of c%d or of its ground differs", id);
    require(p,
            got.crushed == want->crushed && got.met_wall == want->met_wall &&
                got.met_ceiling == want->met_ceiling,
            "what c%d has met differs", id);
}

void check_view(player *p, const component_view *expected)
{
    ovl_component_info info;
    ovl_status status = ovl_get_component(p->world, component_handle(p, expected->component), &info);
    if (!require(p, status == OVL_OK, "c%d should exist", expected->component))
        return;
    check_flags(p, expected, &info);
    check_actor(p, expected);
    check_transforms(p, expected);
    check_lists(p, expected);
    check_ignores(p, expected);
    check_character(p, expected);
}
