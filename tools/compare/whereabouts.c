// Where the shapes of the first difference were: before its frame, at its event, and afterwards.
#include "compare/explain.h"
#include "compare/printing.h"

#include <inttypes.h>
#include <math.h>

typedef struct search {
    scene_replay *played;
    const event *subject;
    const char *names[SIDES]; // the second may be null
    bool of_actors;

    int64_t place;   // records that the replay has given
    int64_t nearest; // how far from the difference's place the pair's nearest event was
    bool at_event;   // it came in the latest batch
    sighting before, during, after;
} search;

static bool has_name(const search *hunt, uint64_t user_data, int side)
{
    char room[INPUT_NAME_ROOM];
    const input *scene = hunt->played->scene;
    return !strcmp(scene->name(scene, user_data, hunt->of_actors, room), hunt->names[side]);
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
    if (names_actors((trace_kind)posted->kind) != hunt->of_actors || has_other != (hunt->names[1] != NULL) ||
        is_query(hunt->subject->kind))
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

// The query counts even if it found nothing, which may be the very difference.
static bool watch_query(void *context, const query *asked, problem *why)
{
    (void)why;
    search *hunt = context;
    bool is_subject = asked->frame == hunt->subject->frame && is_query(hunt->subject->kind) &&
                      strcmp(asked->label, hunt->names[0]) == 0;
    for (size_t i = 0; i < asked->answer_count || i == 0; i++)
        pass_record(hunt, is_subject);
    hunt->place -= asked->answer_count == 0;
    return true;
}

static bool follow_subject(search *hunt, problem *why)
{
    const event_sink sink = {
        .on_events = watch_events, .on_probe = watch_probe, .on_query = watch_query, .context = hunt};
    scene_replay *played = hunt->played;
    int64_t wanted = hunt->subject->frame;
    input_state state;
    while ((state = play_batch(played, &sink, why)) == INPUT_READY) {
        if (!played->frame_ended && hunt->at_event)
            hunt->during = look_at(played, hunt->subject);
        hunt->at_event = false;
        if (played->frame_ended && played->frame <= wanted)
            *(played->frame < wanted ? &hunt->before : &hunt->after) = look_at(played, hunt->subject);
        if (played->frame_ended && played->frame >= wanted)
            return true;
    }
    return state == INPUT_DONE;
}

static void print_geometry(const body *shown, FILE *out)
{
    const ovl_geometry_info *geometry = &shown->geometry;
    if (geometry->kind == OVL_GEOMETRY_HEIGHT_FIELD) {
        fprintf(out, "height field of %" PRIu32 " by %" PRIu32, geometry->columns, geometry->rows);
    } else {
        bool is_hull = geometry->kind == OVL_GEOMETRY_HULL;
        fputs(is_hull ? "hull of " : "mesh of ", out);
        print_count(out, is_hull ? geometry->point_count : geometry->face_count,
                    is_hull ? "point" : "triangle");
    }
    ovl_vec3 scale = shown->transform.scale;
    if (scale.x != 1 || scale.y != 1 || scale.z != 1)
        fprintf(out, ", scaled by [%g, %g, %g],", scale.x, scale.y, scale.z);
}

// A primitive is shown at its size after scaling.
static void print_shape(const body *shown, FILE *out)
{
    ovl_vec3 size = shown->info.shape.size, scale = shown->transform.scale;
    double x = fabs(scale.x), y = fabs(scale.y), z = fabs(scale.z);
    switch (shown->info.shape.kind) {
    case OVL_SHAPE_BOX:
        fprintf(out, "box [%g, %g, %g]", size.x * x, size.y * y, size.z * z);
        break;
    case OVL_SHAPE_SPHERE:
        fprintf(out, "sphere %g", size.x * fmin(x, fmin(y, z)));
        break;
    case OVL_SHAPE_CAPSULE:
        fprintf(out, "capsule [%g, %g]", fmin(size.x * fmax(x, y), size.z * z), size.z * z);
        break;
    case OVL_SHAPE_GEOMETRY:
        print_geometry(shown, out);
        break;
    default:
        fputs("no shape", out);
    }
}

static void print_pose(const body *shown, FILE *out)
{
    ovl_vec3 at = shown->transform.position;
    const double centre[] = {at.x, at.y, at.z};
    for (int a = 0; a < 3; a++) // six decimals, however far from the origin
        fprintf(out, "%s%.15g", a ? ", " : " at [", round(centre[a] * 1e6) / 1e6 + 0.0);
    ovl_quat turn = shown->transform.rotation;
    if (shown->info.shape.kind != OVL_SHAPE_SPHERE && (turn.x != 0 || turn.y != 0 || turn.z != 0))
        fprintf(out, "], quaternion [%.4g, %.4g, %.4g, %.4g", turn.x + 0.0, turn.y + 0.0, turn.z + 0.0,
                turn.w);
    fputs("]\n", out);
}

static void print_body(const search *hunt, const body *shown, int side, FILE *out)
{
    fputs("    ", out);
    print_id(out, hunt->names[side]);
    if (!shown->exists) {
        fputs(" does not exist\n", out);
        return;
    }
    if (hunt->of_actors) {
        char room[INPUT_NAME_ROOM];
        const input *scene = hunt->played->scene;
        fputs(", component ", out);
        print_id(out, scene->name(scene, shown->info.user_data, false, room));
    }
    fputs(": ", out);
    print_shape(shown, out);
    print_pose(shown, out);
}

static void print_sighting(const search *hunt, const sighting *seen, FILE *out)
{
    if (!seen->taken)
        return;
    if (seen == &hunt->during && seen->line == 0) // only a scene has lines
        fputs("  at the event", out);
    else if (seen == &hunt->during)
        fprintf(out, "  after line %" PRId64, seen->line);
    else
        fprintf(out, "  at the end of frame %" PRId64, seen->frame);

    if (seen->measured) {
        const char *cause = seen->obstacle;
        if (seen->gap == 0)
            fputs(": touching", out);
        else
            fprintf(out, seen->gap > 0 ? ": a gap of %.6g" : ": intersecting by %.6g", fabs(seen->gap));
        fprintf(out, ", %s%s%s", seen->linked ? "linked" : "not linked", cause ? "; " : "",
                cause ? cause : "");
    }
    fputc('\n', out);
    for (int side = is_query(hunt->subject->kind); side < SIDES && hunt->names[side]; side++)
        print_body(hunt, &seen->bodies[side], side, out);
}

bool print_whereabouts(comparison *compared, FILE *out, problem *why)
{
    const event *subject = &compared->first.subject;
    search hunt = {.played = &compared->showing,
                   .subject = subject,
                   .names = {id_table_text(&compared->ids, subject->self)},
                   .of_actors = names_actors(subject->kind),
                   .nearest = INT64_MAX};
    if (subject->other != ID_NONE)
        hunt.names[1] = id_table_text(&compared->ids, subject->other);
    if (!follow_subject(&hunt, why))
        return false;
    fputs("\nIn ", out);
    print_text(out, compared->options->scene_name);
    fputs(":\n", out);
    print_sighting(&hunt, &hunt.before, out);
    print_sighting(&hunt, &hunt.during, out);
    print_sighting(&hunt, &hunt.after, out);
    if (!hunt.after.taken)
        fprintf(out, "  there is no frame %" PRId64 "\n", subject->frame);
    return true;
}
