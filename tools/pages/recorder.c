#include "pages/recorder.h"

#include "pages/page.h"
#include "support/numbers.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>
#include <xxhash.h>

static const char *const change_names[CHANGE_COUNT] = {"gone", "moved", "formed", "linked", "events"};

static const double DIRECTION_STEPS = 1e6;

static void add_number(json_list *list, double value)
{
    array_reserve(list, list->count + NUMBER_ROOM + 1);
    char *end = list->items + list->count;
    if (list->count > 0)
        *end++ = ',';
    list->count = (size_t)(write_double(end, value) - list->items);
}

// Rounds to `steps` to the unit, which keeps the page small.
static void add_rounded(json_list *list, double value, double steps)
{
    double in_steps = value * steps;
    add_number(list, fabs(in_steps) < 1e15 ? round(in_steps) / steps : value);
}

static void add_vector(json_list *list, ovl_vec3 vector, double steps)
{
    add_rounded(list, vector.x, steps);
    add_rounded(list, vector.y, steps);
    add_rounded(list, vector.z, steps);
}

// Three decimals, and more for a shape smaller than a unit.
static double steps_for(const body *shape)
{
    double size = shape->margin + fmax(shape->core.x, fmax(shape->core.y, shape->core.z));
    return size > 0 && size < 1 ? pow(10, fmin(3 - floor(log10(size)), 9)) : 1000;
}

static uint32_t name_of(recorder *tape, uint64_t user_data, bool is_actor)
{
    char room[INPUT_NAME_ROOM];
    const char *name = tape->source->name(tape->source, user_data, is_actor, room);
    uint32_t number = id_table_add(&tape->names, name, strlen(name));
    if (number == tape->known.count)
        array_resize(&tape->known, tape->known.count + 1);
    return number;
}

void record_events(recorder *tape, const ovl_events *events)
{
    json_list *list = &tape->changes[CHANGE_EVENTS];
    for (size_t i = 0; i < events->count; i++) {
        const ovl_event *posted = &events->items[i];
        if (posted->kind > OVL_EVENT_AFTER_ATTACH)
            continue;
        bool is_hit = posted->kind == OVL_EVENT_HIT;
        bool of_actors = posted->kind > OVL_EVENT_END && !is_hit;
        bool has_other = posted->kind <= OVL_EVENT_HIT;
        add_number(list, posted->kind);
        add_number(list, posted->flags);
        add_number(list, name_of(tape, posted->self.user_data, of_actors));
        add_number(list, has_other ? (double)name_of(tape, posted->other.user_data, of_actors) : -1);
        if (is_hit) {
            add_vector(list, events->contacts[posted->contact].point, DIRECTION_STEPS);
            add_vector(list, events->contacts[posted->contact].normal, DIRECTION_STEPS);
        }
    }
}

static bool same_vector(ovl_vec3 a, ovl_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool same_form(const body *a, const body *b)
{
    return a->kind == b->kind && a->margin == b->margin && same_vector(a->core, b->core) &&
           a->rotation.x == b->rotation.x && a->rotation.y == b->rotation.y &&
           a->rotation.z == b->rotation.z && a->rotation.w == b->rotation.w;
}

static void add_form(json_list *list, uint32_t name, const known_component *known)
{
    const body *shape = &known->body;
    add_number(list, name);
    add_number(list, known->actor);
    add_number(list, shape->kind);
    add_number(list, known->solid);
    add_vector(list, shape->core, steps_for(shape));
    add_rounded(list, shape->margin, steps_for(shape));
    add_vector(list, ovl_vec(shape->rotation.x, shape->rotation.y, shape->rotation.z), DIRECTION_STEPS);
    add_rounded(list, shape->rotation.w, DIRECTION_STEPS);
}

// Spelling a name out is slow, so a slot's is looked up only when the slot changes hands.
static uint32_t name_in_slot(recorder *tape, ovl_component component, uint64_t user_data, bool *is_new)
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

static void record_body(recorder *tape, ovl_component component)
{
    ovl_component_info info;
    body shape = read_body(tape->world, component, &info);
    bool is_new;
    uint32_t name = name_in_slot(tape, component, info.user_data, &is_new);
    if (is_new) {
        ovl_actor_info actor;
        ovl_get_actor(tape->world, info.actor, &actor);
        uint32_t actor_name = name_of(tape, actor.user_data, true);
        tape->known.items[name].actor = actor_name;
        tape->known.items[name].handle = component;
    }

    known_component *known = &tape->known.items[name];
    bool moved = is_new || !same_vector(known->body.centre, shape.centre);
    bool formed = is_new || known->solid != info.solid || !same_form(&known->body, &shape);
    if (known->seen == 0)
        array_push(&tape->present, name);
    known->seen = tape->looks;
    known->solid = info.solid;
    known->body = shape;
    if (moved) {
        add_number(&tape->changes[CHANGE_MOVED], name);
        add_vector(&tape->changes[CHANGE_MOVED], shape.centre, steps_for(&shape));
    }
    if (formed)
        add_form(&tape->changes[CHANGE_FORMED], name, known);
}

// Links are read rather than worked out from events, because a silent start posts none.
static void record_links(recorder *tape, ovl_component component)
{
    component_list *overlaps = &tape->overlaps;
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
    add_number(list, name);
    add_number(list, (double)count);
    for (size_t i = 0; i < count; i++)
        add_number(list, tape->name_in_slot.items[overlaps->items[i].index]);
}

static void record_gone(recorder *tape)
{
    size_t kept = 0;
    for (size_t i = 0; i < tape->present.count; i++) {
        uint32_t name = tape->present.items[i];
        if (tape->known.items[name].seen == tape->looks) {
            tape->present.items[kept++] = name;
        } else {
            tape->known.items[name] = (known_component){0};
            add_number(&tape->changes[CHANGE_GONE], name);
        }
    }
    tape->present.count = kept;
}

void record_world(recorder *tape, size_t most_bytes)
{
    tape->looks++;
    list_components(tape->world, &tape->components);
    for (size_t i = 0; i < tape->components.count; i++)
        record_body(tape, tape->components.items[i]);
    for (size_t i = 0; i < tape->components.count && recorded_bytes(tape) <= most_bytes; i++)
        record_links(tape, tape->components.items[i]);
    record_gone(tape);
}

size_t recorded_bytes(const recorder *tape)
{
    size_t bytes = 0;
    for (int c = 0; c < CHANGE_COUNT; c++)
        bytes += tape->changes[c].count;
    return bytes;
}

size_t write_moment(recorder *tape, int64_t frame, bool ends_frame, FILE *out)
{
    // The frame is a string because JavaScript rounds integers past 2^53.
    size_t bytes = recorded_bytes(tape);
    int framing = fprintf(out, "{\"frame\":\"%" PRId64 "\"", frame);
    if (!ends_frame)
        framing += fprintf(out, ",\"line\":%" PRId64, tape->source->line);
    for (int c = 0; c < CHANGE_COUNT; c++) {
        json_list *list = &tape->changes[c];
        if (list->count == 0)
            continue;
        framing += fprintf(out, ",\"%s\":[", change_names[c]);
        fwrite(list->items, 1, list->count, out);
        framing += fprintf(out, "]");
        list->count = 0;
    }
    framing += fprintf(out, "}\n");
    return bytes + (size_t)(framing > 0 ? framing : 0);
}

void write_names(const recorder *tape, FILE *out)
{
    json_t *names = must_have(json_array());
    for (uint32_t i = 0; i < id_table_count(&tape->names); i++)
        json_array_append_new(names, page_text(id_table_text(&tape->names, i)));
    write_page_json(out, names);
}

void free_recorder(recorder *tape)
{
    id_table_free(&tape->names);
    array_free(&tape->known);
    array_free(&tape->name_in_slot);
    array_free(&tape->present);
    array_free(&tape->components);
    array_free(&tape->overlaps);
    for (size_t c = 0; c < COUNT_OF(tape->changes); c++)
        array_free(&tape->changes[c]);
}
