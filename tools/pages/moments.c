#include "pages/moments.h"

#include "pages/page.h"

#include <ctype.h>
#include <inttypes.h>
#include <xxhash.h>

static const char *const change_names[CHANGE_COUNT] = {"geometries", "gone",  "moved",  "formed",
                                                       "linked",     "stood", "jumped", "events"};

enum {
    FLAG_SOLID = 1,
    FLAG_ROOT = 2,
    FLAG_BLOCKS = 4,
    FLAG_CHANNEL = 8, // times the channel

    JUMPED_IN_PLACE = 1,
    JUMPED_IN_SHAPE = 2,

    FIRST_QUERY_KIND = OVL_EVENT_AFTER_ATTACH + 1 // in the page, queries are further kinds of event
};

static uint32_t number_name(moment_tape *tape, const char *name)
{
    uint32_t number = id_table_add(&tape->names, name, strlen(name));
    if (number == tape->known.count)
        array_resize(&tape->known, tape->known.count + 1);
    return number;
}

static uint32_t name_of(moment_tape *tape, uint64_t user_data, bool is_actor)
{
    char room[INPUT_NAME_ROOM];
    return number_name(tape, tape->source->name(tape->source, user_data, is_actor, room));
}

// A recording numbers its queries, and its components may be numbered too.
static uint32_t label_of(moment_tape *tape, const query *asked)
{
    bool is_numbered = tape->source->line == 0 && isdigit((unsigned char)*asked->label);
    char *label = format_text("%s%s", is_numbered ? "#" : "", asked->label);
    uint32_t number = number_name(tape, label);
    free(label);
    return number;
}

static form form_of(moment_tape *tape, const ovl_shape *shape, const ovl_geometry *geometry,
                    const ovl_transform *transform)
{
    return geometry ? geometry_form(geometry, transform, &tape->geometries, &tape->changes[CHANGE_GEOMETRIES])
                    : primitive_form(shape, transform);
}

static void append_triangle(json_list *list, uint32_t triangle)
{
    append_number(list, triangle == OVL_NO_TRIANGLE ? -1 : (double)triangle);
}

// `amount` is the time, or the gap that `near` found.
static void append_contact(json_list *list, const ovl_contact *contact, double amount)
{
    append_vector(list, contact->point, FINE_STEPS);
    append_vector(list, contact->normal, FINE_STEPS);
    append_vector(list, contact->location, FINE_STEPS);
    append_rounded(list, amount, FINE_STEPS);
    append_number(list, contact->penetrating);
    append_triangle(list, contact->triangle);
}

void record_events(moment_tape *tape, const ovl_events *events)
{
    json_list *list = &tape->changes[CHANGE_EVENTS];
    for (size_t i = 0; i < events->count; i++) {
        const ovl_event *posted = &events->items[i];
        if (posted->kind >= FIRST_QUERY_KIND)
            continue;
        bool is_hit = posted->kind == OVL_EVENT_HIT;
        bool of_actors = posted->kind > OVL_EVENT_END && !is_hit;
        bool has_other = posted->kind <= OVL_EVENT_HIT;
        append_number(list, posted->kind);
        append_number(list, posted->flags);
        append_number(list, name_of(tape, posted->self.user_data, of_actors));
        append_number(list, has_other ? (double)name_of(tape, posted->other.user_data, of_actors) : -1);
        if (is_hit || posted->flags & OVL_EVENT_SWEPT) {
            const ovl_contact *contact = &events->contacts[posted->contact];
            append_contact(list, contact, contact->time);
        }
    }
}

static void append_instant(json_list *list, const ovl_instant *at)
{
    if (at) {
        char *frame = format_text(",\"%" PRId64 "\"", at->frame);
        append_text(list, frame);
        free(frame);
    }
    append_number(list, at ? at->fraction : 0);
}

void record_query(moment_tape *tape, const query *asked)
{
    json_list *list = &tape->changes[CHANGE_EVENTS];
    bool is_cast = asked->kind == QUERY_CAST;
    form shape = form_of(tape, &asked->shape, asked->geometry, &asked->transform);
    append_number(list, FIRST_QUERY_KIND + asked->kind);
    append_number(list, (double)asked->answer_count);
    append_number(list, label_of(tape, asked));
    append_form(list, &shape);
    ovl_quat turn = asked->transform.rotation;
    append_vector(list, ovl_vec(turn.x, turn.y, turn.z), FINE_STEPS);
    append_rounded(list, turn.w, FINE_STEPS);
    append_vector(list, asked->transform.position, shape.steps);
    append_vector(list, is_cast ? asked->goal : asked->transform.position, shape.steps);
    append_rounded(list, is_cast ? 0 : asked->within, FINE_STEPS);
    append_instant(list, asked->at);
    for (size_t i = 0; i < asked->answer_count; i++) {
        const query_answer *found = &asked->answers[i];
        append_number(list, name_of(tape, found->other, false));
        append_contact(list, &found->contact, is_cast ? found->contact.time : found->gap);
    }
}

static uint32_t flags_of(const ovl_component_info *info, bool is_root)
{
    bool blocks = memchr(info->filter.responses, OVL_BLOCK, sizeof info->filter.responses) != NULL;
    return (info->solid ? FLAG_SOLID : 0U) | (is_root ? FLAG_ROOT : 0U) | (blocks ? FLAG_BLOCKS : 0U) |
           FLAG_CHANNEL * (uint32_t)info->filter.channel;
}

// Spelling a name out is slow, so a slot's is looked up only when the slot has a new component.
static uint32_t name_in_slot(moment_tape *tape, ovl_component component, uint64_t user_data, bool *is_new)
{
    if (component.index >= tape->name_in_slot.count)
        array_resize(&tape->name_in_slot, (size_t)component.index + 1);
    uint32_t *name = &tape->name_in_slot.items[component.index];
    *is_new = *name >= tape->known.count || tape->known.items[*name].handle.index != component.index ||
              tape->known.items[*name].handle.generation != component.generation;
    if (*is_new)
        *name = name_of(tape, user_data, false);
    return *name;
}

static void record_body(moment_tape *tape, ovl_component component)
{
    ovl_component_info info;
    ovl_actor_info actor;
    ovl_transform body;
    ovl_get_component(tape->world, component, &info);
    ovl_get_actor(tape->world, info.actor, &actor);
    ovl_get_transform(tape->world, component, OVL_BODY, &body);
    // Geometry that will be refused is not written first, which could take a minute.
    tape->faces += info.geometry ? ovl_get_geometry_info(info.geometry).face_count : 0;
    form shape = form_of(tape, &info.shape, tape->faces > MOST_FACES ? NULL : info.geometry, &body);
    uint32_t flags =
        flags_of(&info, actor.root.index == component.index && actor.root.generation == component.generation);

    bool is_new;
    uint32_t name = name_in_slot(tape, component, info.user_data, &is_new);
    uint32_t actor_name = is_new ? name_of(tape, actor.user_data, true) : tape->known.items[name].actor;
    known_component *known = &tape->known.items[name];
    if (known->seen == 0) {
        array_push(&tape->present, name);
    } else if (is_new) { // its name was another's at the last look
        append_number(&tape->changes[CHANGE_GONE], name);
        *known = (known_component){0};
    }
    if (append_pose(&tape->changes[CHANGE_MOVED], (int64_t)name - tape->last_moved, &body, shape.steps,
                    &known->pose)) {
        tape->last_moved = name;
        tape->poses++;
        known->has_changed = true;
    }
    if (is_new || known->flags != flags || !same_form(&known->form, &shape)) {
        json_list *list = &tape->changes[CHANGE_FORMED];
        append_number(list, name);
        append_number(list, actor_name);
        append_number(list, flags);
        append_form(list, &shape);
        known->has_changed = true;
    }
    known->seen = tape->looks;
    known->handle = component;
    known->actor = actor_name;
    known->flags = flags;
    known->form = shape;
}

static bool same_place(const ovl_transform *a, const ovl_transform *b)
{
    ovl_quat p = a->rotation, q = b->rotation;
    return same_vector(a->position, b->position) && same_vector(a->scale, b->scale) &&
           same_vector(ovl_vec(p.x, p.y, p.z), ovl_vec(q.x, q.y, q.z)) && p.w == q.w;
}

// The page works out what a query into the past saw from the steps on either side. For that it must know what
// did not go gradually from the step before to this one.
static void record_jump(moment_tape *tape, ovl_component component)
{
    uint32_t name = tape->name_in_slot.items[component.index];
    bool has_changed = tape->known.items[name].has_changed;
    tape->known.items[name].has_changed = false;
    if (!has_changed || ovl_remembered_frames(tape->world) < 2)
        return;
    int64_t frame = ovl_frame(tape->world) - 1;
    ovl_placed_shape before, between, after;
    ovl_get_past_body(tape->world, component, (ovl_instant){frame - 1, 0}, &before);
    ovl_get_past_body(tape->world, component, (ovl_instant){frame - 1, 0.5}, &between);
    ovl_get_past_body(tape->world, component, (ovl_instant){frame, 0}, &after);
    bool stayed =
        same_place(&before.transform, &between.transform) && !same_place(&before.transform, &after.transform);
    bool kept_shape = before.shape.kind == after.shape.kind && before.geometry == after.geometry &&
                      same_vector(before.shape.size, after.shape.size);
    if (before.shape.kind != OVL_SHAPE_NONE && (stayed || !kept_shape)) {
        append_number(&tape->changes[CHANGE_JUMPED], name);
        append_number(&tape->changes[CHANGE_JUMPED], stayed ? JUMPED_IN_PLACE : JUMPED_IN_SHAPE);
    }
}

// Links are read rather than worked out from events, because a silent start posts none.
static void record_links(moment_tape *tape, ovl_component component)
{
    component_array *overlaps = &tape->overlaps;
    size_t count = 0;
    ovl_get_overlaps(tape->world, component, overlaps->items, overlaps->capacity, &count);
    if (count > overlaps->capacity) {
        array_reserve(overlaps, count);
        ovl_get_overlaps(tape->world, component, overlaps->items, overlaps->capacity, &count);
    }
    uint64_t hash = count ? XXH3_64bits(overlaps->items, count * sizeof(ovl_component)) : 0;
    uint32_t name = tape->name_in_slot.items[component.index];
    if (hash == tape->known.items[name].links_hash)
        return;

    tape->known.items[name].links_hash = hash;
    json_list *list = &tape->changes[CHANGE_LINKED];
    append_number(list, name);
    append_number(list, (double)count);
    for (size_t i = 0; i < count; i++)
        append_number(list, tape->name_in_slot.items[overlaps->items[i].index]);
}

static void record_stance(moment_tape *tape, ovl_component component)
{
    ovl_character_info info;
    if (ovl_get_character(tape->world, component, &info) != OVL_OK)
        return;
    uint32_t name = tape->name_in_slot.items[component.index];
    uint32_t ground = info.ground.generation ? tape->name_in_slot.items[info.ground.index] : ID_NONE;
    stance *known = &tape->known.items[name].stance;
    if (known->is_character && known->ground == ground && known->triangle == info.ground_triangle &&
        known->crushed == info.crushed)
        return;

    *known = (stance){ground, info.ground_triangle, true, info.crushed};
    json_list *list = &tape->changes[CHANGE_STOOD];
    append_number(list, name);
    append_number(list, ground == ID_NONE ? -1 : (double)ground);
    append_triangle(list, info.ground_triangle);
    append_number(list, info.crushed);
}

static void record_gone(moment_tape *tape)
{
    size_t kept = 0;
    for (size_t i = 0; i < tape->present.count; i++) {
        uint32_t name = tape->present.items[i];
        if (tape->known.items[name].seen == tape->looks) {
            tape->present.items[kept++] = name;
        } else {
            tape->known.items[name] = (known_component){0};
            append_number(&tape->changes[CHANGE_GONE], name);
        }
    }
    tape->present.count = kept;
}

void record_world(moment_tape *tape, bool has_stepped, size_t most_bytes)
{
    tape->looks++;
    tape->faces = 0;
    size_t count = 0;
    ovl_get_components(tape->world, NULL, 0, &count);
    array_resize(&tape->components, count);
    ovl_get_components(tape->world, tape->components.items, count, &count);
    for (size_t i = 0; i < count && recorded_bytes(tape) <= most_bytes; i++)
        record_body(tape, tape->components.items[i]);
    for (size_t i = 0; i < count && recorded_bytes(tape) <= most_bytes; i++) {
        record_links(tape, tape->components.items[i]);
        record_stance(tape, tape->components.items[i]);
        if (has_stepped)
            record_jump(tape, tape->components.items[i]);
    }
    record_gone(tape);
}

size_t recorded_bytes(const moment_tape *tape)
{
    size_t bytes = 0;
    for (int c = 0; c < CHANGE_COUNT; c++)
        bytes += tape->changes[c].count;
    return bytes;
}

size_t write_moment(moment_tape *tape, int64_t frame, bool ends_frame, FILE *out)
{
    // The frame is a string because JavaScript rounds integers past 2^53.
    size_t bytes = recorded_bytes(tape);
    bool has_lines = tape->source->line > 0;
    int framing = fprintf(out, "{\"frame\":\"%" PRId64 "\",\"line\":%" PRId64, frame,
                          has_lines ? tape->source->line : tape->batches);
    if (!ends_frame)
        framing += fprintf(out, ",\"open\":\"%s\"", has_lines ? "line" : "call");
    if (tape->has_skipped)
        framing += fprintf(out, ",\"skipped\":1");
    tape->has_skipped = false;
    tape->last_moved = 0;
    for (int c = 0; c < CHANGE_COUNT; c++) {
        json_list *list = &tape->changes[c];
        if (list->count == 0)
            continue;
        framing += fprintf(out, ",\"%s\":%c", change_names[c], c == CHANGE_MOVED ? '"' : '[');
        fwrite(list->items, 1, list->count, out);
        framing += fprintf(out, "%c", c == CHANGE_MOVED ? '"' : ']');
        list->count = 0;
    }
    framing += fprintf(out, "}\n");
    return bytes + (size_t)(framing > 0 ? framing : 0);
}

void write_names(const id_table *table, FILE *out)
{
    json_t *names = must_have(json_array());
    for (uint32_t i = 0; table && i < id_table_count(table); i++)
        json_array_append_new(names, page_text(id_table_text(table, i)));
    write_page_json(out, names);
}

void free_tape(moment_tape *tape)
{
    id_table_free(&tape->names);
    id_table_free(&tape->geometries);
    array_free(&tape->known);
    array_free(&tape->name_in_slot);
    array_free(&tape->present);
    array_free(&tape->components);
    array_free(&tape->overlaps);
    for (int c = 0; c < CHANGE_COUNT; c++)
        array_free(&tape->changes[c]);
}
