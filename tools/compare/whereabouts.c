// Where the shapes of the first difference were: before its frame, at its event, and afterwards.
#include "compare/bodies.h"
#include "compare/comparison.h"
#include "compare/printing.h"

#include <inttypes.h>
#include <math.h>

enum {
    SIDES = 2,
    MOST_PARTS = 64 // of an actor, among which to look for the nearest two
};

typedef struct part {
    bool exists;
    ovl_component handle;
    ovl_component_info info;
    body body;
} part;

typedef struct sighting {
    bool taken;
    int64_t frame, line;
    part parts[SIDES];
    bool measured, linked;
    double gap;
} sighting;

typedef struct search {
    input *scene;
    ovl_world *world;
    const event *subject;
    const char *names[SIDES]; // the second may be null
    bool of_actors;
    ovl_component found[SIDES]; // for an actor, any of its components
    component_list components;

    int64_t place;   // records that the replay has given
    int64_t nearest; // how far from the difference's place the pair's nearest event was
    bool at_event;   // it came in the latest batch
    sighting before, during, after;
} search;

static bool has_name(const search *hunt, uint64_t user_data, int side)
{
    char room[INPUT_NAME_ROOM];
    return !strcmp(hunt->scene->name(hunt->scene, user_data, hunt->of_actors, room), hunt->names[side]);
}

static bool find_side(search *hunt, int side)
{
    if (ovl_component_exists(hunt->world, hunt->found[side]))
        return true;
    list_components(hunt->world, &hunt->components);
    for (size_t i = 0; i < hunt->components.count; i++) {
        ovl_component_info info;
        ovl_actor_info actor;
        ovl_get_component(hunt->world, hunt->components.items[i], &info);
        ovl_get_actor(hunt->world, info.actor, &actor);
        if (has_name(hunt, hunt->of_actors ? actor.user_data : info.user_data, side)) {
            hunt->found[side] = hunt->components.items[i];
            return true;
        }
    }
    return false;
}

// The named component, or the named actor's components. Returns how many.
static size_t read_parts(search *hunt, int side, part parts[MOST_PARTS])
{
    if (!hunt->names[side] || !find_side(hunt, side))
        return 0;
    ovl_component handles[MOST_PARTS] = {hunt->found[side]};
    size_t count = 1;
    if (hunt->of_actors) {
        ovl_component_info info;
        ovl_get_component(hunt->world, handles[0], &info);
        ovl_get_actor_components(hunt->world, info.actor, handles, MOST_PARTS, &count);
        count = count < MOST_PARTS ? count : MOST_PARTS;
    }
    for (size_t i = 0; i < count; i++) {
        parts[i] = (part){.exists = true, .handle = handles[i]};
        parts[i].body = read_body(hunt->world, handles[i], &parts[i].info);
    }
    return count;
}

// Why two components cannot be linked, however close they are; or null.
static const char *obstacle(const part *first, const part *second)
{
    const ovl_filter *a = &first->info.filter;
    const ovl_filter *b = &second->info.filter;
    int response = a->responses[b->channel];
    if (b->responses[a->channel] < response)
        response = b->responses[a->channel];
    if (!first->info.solid || !second->info.solid)
        return "one has collision off or is not playing";
    if (response != OVL_OVERLAP)
        return response == OVL_BLOCK ? "they block each other" : "one ignores the other's channel";
    return a->events && b->events ? NULL : "one has events off";
}

// Of two actors' components, the nearest two that could be linked, or else the nearest two.
static void consider_pair(sighting *seen, const part *first, const part *second)
{
    if (first->body.kind == OVL_SHAPE_NONE || second->body.kind == OVL_SHAPE_NONE)
        return;
    bool hindered = obstacle(first, second) != NULL;
    bool best_hindered = !seen->measured || obstacle(&seen->parts[0], &seen->parts[1]);
    if (hindered && !best_hindered)
        return;
    double gap = gap_between(&first->body, &second->body);
    if (seen->measured && hindered == best_hindered && gap >= seen->gap)
        return;
    seen->measured = true;
    seen->gap = gap;
    seen->parts[0] = *first;
    seen->parts[1] = *second;
}

static sighting look(search *hunt, int64_t frame)
{
    sighting seen = {.taken = true, .frame = frame, .line = hunt->scene->line};
    part parts[SIDES][MOST_PARTS];
    size_t counts[SIDES];
    for (int side = 0; side < SIDES; side++) {
        counts[side] = read_parts(hunt, side, parts[side]);
        if (counts[side] > 0)
            seen.parts[side] = parts[side][0];
    }
    for (size_t i = 0; i < counts[0]; i++)
        for (size_t j = 0; j < counts[1]; j++)
            consider_pair(&seen, &parts[0][i], &parts[1][j]);
    seen.linked = seen.measured && ovl_linked(hunt->world, seen.parts[0].handle, seen.parts[1].handle);
    return seen;
}

// A frame may have many events of the pair. The actual trace is usually this very replay, so the one
// that is wanted is the nearest to the difference's place in it.
static void pass_record(search *hunt, bool of_subjects)
{
    int64_t distance = imaxabs(hunt->place++ - hunt->subject->place[ACTUAL]);
    if (of_subjects && distance < hunt->nearest) {
        hunt->nearest = distance;
        hunt->at_event = true;
    }
}

static bool is_of_subjects(const search *hunt, const ovl_event *posted)
{
    bool has_other = posted->kind < OVL_EVENT_BEFORE_ATTACH;
    if (names_actors((trace_kind)posted->kind) != hunt->of_actors || has_other != (hunt->names[1] != NULL))
        return false;
    uint64_t self = posted->self.user_data;
    uint64_t other = posted->other.user_data;
    if (!has_other)
        return has_name(hunt, self, 0);
    return (has_name(hunt, self, 0) && has_name(hunt, other, 1)) ||
           (has_name(hunt, self, 1) && has_name(hunt, other, 0));
}

static bool watch_events(void *context, const ovl_events *events, problem *why)
{
    (void)why;
    search *hunt = context;
    for (size_t i = 0; i < events->count; i++)
        pass_record(hunt, events->frame == hunt->subject->frame && is_of_subjects(hunt, &events->items[i]));
    return true;
}

static bool watch_probe(void *context, const probe *seen, problem *why)
{
    (void)why;
    search *hunt = context;
    pass_record(hunt, seen->frame == hunt->subject->frame && hunt->subject->kind == TRACE_PROBE &&
                          has_name(hunt, seen->self, 0));
    return true;
}

static bool replay(search *hunt, problem *why)
{
    const event_sink sink = {.on_events = watch_events, .on_probe = watch_probe, .context = hunt};
    int64_t wanted = hunt->subject->frame;
    int64_t steps = 0;
    input_state state;
    while ((state = hunt->scene->prepare(hunt->scene, why)) == INPUT_READY) {
        hunt->at_event = false;
        if (!hunt->scene->apply(hunt->scene, hunt->world, &sink, why))
            return false;
        if (hunt->scene->steps == steps) {
            if (hunt->at_event)
                hunt->during = look(hunt, wanted);
            continue;
        }
        steps = hunt->scene->steps;
        int64_t finished = ovl_frame(hunt->world) - 1;
        if (finished < wanted)
            hunt->before = look(hunt, finished);
        if (finished == wanted)
            hunt->after = look(hunt, finished);
        if (finished >= wanted)
            return true;
    }
    if (state == INPUT_DONE && ovl_frame(hunt->world) == wanted)
        hunt->after = look(hunt, wanted);
    return state == INPUT_DONE;
}

static void print_body(const body *shape, FILE *out)
{
    if (shape->kind == OVL_SHAPE_BOX)
        fprintf(out, "box [%g, %g, %g]", shape->core.x, shape->core.y, shape->core.z);
    else if (shape->kind == OVL_SHAPE_SPHERE)
        fprintf(out, "sphere %g", shape->margin);
    else if (shape->kind == OVL_SHAPE_CAPSULE)
        fprintf(out, "capsule [%g, %g]", shape->margin, shape->margin + shape->core.z);
    else
        fputs("no shape", out);

    const double centre[] = {shape->centre.x, shape->centre.y, shape->centre.z};
    for (int a = 0; a < 3; a++) // six decimals, however far from the origin
        fprintf(out, "%s%.15g", a ? ", " : " at [", round(centre[a] * 1e6) / 1e6 + 0.0);
    ovl_quat turn = shape->rotation;
    if (shape->kind != OVL_SHAPE_SPHERE && (turn.x != 0 || turn.y != 0 || turn.z != 0))
        fprintf(out, "], quaternion [%.4g, %.4g, %.4g, %.4g", turn.x + 0.0, turn.y + 0.0, turn.z + 0.0,
                turn.w);
    fputs("]\n", out);
}

static void print_part(const search *hunt, const part *shown, int side, FILE *out)
{
    fputs("    ", out);
    print_id(out, hunt->names[side]);
    if (!shown->exists) {
        fputs(" does not exist\n", out);
        return;
    }
    if (hunt->of_actors) {
        char room[INPUT_NAME_ROOM];
        fputs(", component ", out);
        print_id(out, hunt->scene->name(hunt->scene, shown->info.user_data, false, room));
    }
    fputs(": ", out);
    print_body(&shown->body, out);
}

static void print_sighting(const search *hunt, const sighting *seen, FILE *out)
{
    if (!seen->taken)
        return;
    if (seen == &hunt->during)
        fprintf(out, "  after line %" PRId64, seen->line);
    else
        fprintf(out, "  at the end of frame %" PRId64, seen->frame);

    if (seen->measured) {
        const char *cause = obstacle(&seen->parts[0], &seen->parts[1]);
        if (seen->gap == 0)
            fputs(": touching", out);
        else
            fprintf(out, seen->gap > 0 ? ": a gap of %.6g" : ": intersecting by %.6g", fabs(seen->gap));
        fprintf(out, ", %s%s%s", seen->linked ? "linked" : "not linked", cause ? "; " : "",
                cause ? cause : "");
    }
    fputc('\n', out);
    for (int side = 0; side < SIDES && hunt->names[side]; side++)
        print_part(hunt, &seen->parts[side], side, out);
}

bool print_whereabouts(const comparison *compared, FILE *out, problem *why)
{
    const event *subject = &compared->first.subject;
    search hunt = {.scene = compared->options->scene,
                   .subject = subject,
                   .names = {id_table_text(&compared->ids, subject->self)},
                   .of_actors = names_actors(subject->kind),
                   .nearest = INT64_MAX};
    if (subject->other != ID_NONE)
        hunt.names[1] = id_table_text(&compared->ids, subject->other);
    ovl_status status = ovl_create_world(NULL, &hunt.world);
    if (status != OVL_OK)
        return fail(why, "%s", ovl_status_message(status));

    bool replayed = replay(&hunt, why);
    if (replayed) {
        fputs("\nIn ", out);
        print_text(out, compared->options->scene_name);
        fputs(":\n", out);
        print_sighting(&hunt, &hunt.before, out);
        print_sighting(&hunt, &hunt.during, out);
        print_sighting(&hunt, &hunt.after, out);
        if (!hunt.after.taken)
            fprintf(out, "  there is no frame %" PRId64 "\n", subject->frame);
    }
    ovl_destroy_world(hunt.world);
    array_free(&hunt.components);
    return replayed;
}
