#include "compare/compare.h"

#include "compare/by_state.h"
#include "compare/explain.h"
#include "support/byte_reader.h"

#include <sys/stat.h>

static bool choose_kinds(comparison *compared, problem *why)
{
    const compare_options *options = compared->options;
    compared->kinds = options->kinds ? options->kinds : ALL_KINDS;
    if (options->mode != BY_STATE)
        return true;

    // Links between actors follow from those between components, so they count only if asked for.
    unsigned asked = options->kinds ? options->kinds : COMPONENT_LINK_KINDS;
    unsigned components = asked & COMPONENT_LINK_KINDS;
    unsigned actors = asked & ACTOR_LINK_KINDS;
    compared->kinds = components | actors;
    if (!compared->kinds || (components && components != COMPONENT_LINK_KINDS) ||
        (actors && actors != ACTOR_LINK_KINDS))
        return fail(why, "--by state needs --events to have begin with end, or actor_begin with actor_end");
    return true;
}

static bool open_stream(comparison *compared, int trace, const char *path, problem *why)
{
    event_stream *stream = &compared->traces[trace];
    stream->name = file_label(path);
    stream->ids = &compared->ids;
    stream->kinds = compared->kinds;
    line_reader *lines = open_trace_or_recording(path, &stream->played, why);
    stream->reader = lines ? open_trace_lines(lines) : NULL;
    const compare_options *options = compared->options;
    return stream->reader &&
           (trace == ACTUAL ||
            describe_log(stream->reader, options->log_columns, options->event_names, why)) &&
           advance_stream(stream, why);
}

// The first expected event has been read already, so it is renumbered wherever it is held.
static bool line_up_first_events(comparison *compared, problem *why)
{
    event_stream *expected = &compared->traces[EXPECTED];
    const event_stream *actual = &compared->traces[ACTUAL];
    if (expected->ended || actual->ended)
        return true;
    if (__builtin_sub_overflow(expected->head.frame, actual->head.frame, &expected->frame_offset))
        return fail(why, "the traces' first frames are too far apart to line up");
    expected->head.frame = expected->first.frame = actual->head.frame;
    for (size_t i = 0; i < expected->waiting.count; i++)
        expected->waiting.items[i].latest.frame = actual->head.frame;
    return true;
}

static bool open_streams(comparison *compared, problem *why)
{
    const compare_options *options = compared->options;
    compared->traces[EXPECTED].both_sides = options->both_sides;
    compared->traces[EXPECTED].frame_offset = options->find_offset ? 0 : options->frame_offset;
    return open_stream(compared, EXPECTED, options->expected, why) &&
           open_stream(compared, ACTUAL, options->actual, why) &&
           (!options->find_offset || line_up_first_events(compared, why));
}

// Either event may be null.
static void keep_first_events(comparison *compared, const event *expected, const event *actual)
{
    difference found = {.kind = EVENTS_DIFFER};
    if (actual)
        found.subject = found.events[ACTUAL] = *actual;
    if (expected)
        found.subject = found.events[EXPECTED] = *expected;
    keep_first(compared, &found);
}

// The stream's next event, if that is in this frame.
static const event *head_in_frame(comparison *compared, int trace, int64_t frame)
{
    event_stream *stream = &compared->traces[trace];
    if (stream->ended || stream->head.frame != frame)
        return NULL;
    for (int t = 0; t < TRACE_COUNT; t++)
        stream->head.place[t] = compared->traces[t].place;
    return &stream->head;
}

// Reads a line of each trace at a time. `in_order` is cleared if any two were not the same.
static bool read_frame(comparison *compared, int64_t frame, bool *in_order, problem *why)
{
    unsigned link_kinds = compared->options->mode == BY_STATE ? compared->kinds : COMPONENT_LINK_KINDS;
    for (;;) {
        const event *expected = head_in_frame(compared, EXPECTED, frame);
        const event *actual = head_in_frame(compared, ACTUAL, frame);
        if (!expected && !actual)
            return true;

        bool same = expected && actual && compare_subjects(expected, actual) == 0 &&
                    !differing_key(expected, actual, compared->options->tolerance);
        if (!same && *in_order && compared->options->mode == BY_ORDER)
            keep_first_events(compared, expected, actual);
        *in_order &= same;

        for (int t = 0; t < TRACE_COUNT; t++) {
            const event *told = t == EXPECTED ? expected : actual;
            if (!told)
                continue;
            if (!same)
                add_leftover(&compared->leftovers, t, told);
            if (link_kinds >> told->kind & 1)
                track_link(&compared->links, t, told);
            if (!advance_stream(&compared->traces[t], why))
                return false;
        }
    }
}

// Only when its frame is over can a line that is out of place be told from one that is missing.
static void find_unmatched(comparison *compared)
{
    difference *first = &compared->first;
    for (int t = ACTUAL; t >= EXPECTED; t--) {
        const event *told = &first->events[t];
        first->unmatched[t] = told->line && find_leftover(&compared->leftovers, t, told) &&
                              !find_leftover(&compared->leftovers, !t, told);
        if (first->unmatched[t])
            first->subject = *told;
    }
}

// Returns whether the frame had the same events in both traces.
static bool settle_events(comparison *compared, bool agreed_before)
{
    leftovers *left = &compared->leftovers;
    cancel_leftovers(left);
    int trace = EXPECTED;
    const event *earliest = earliest_leftover(left, &trace);
    if (earliest && agreed_before && compared->options->mode == BY_FRAME)
        keep_first_events(compared, find_leftover(left, EXPECTED, earliest),
                          find_leftover(left, ACTUAL, earliest));
    if (agreed_before && compared->first.kind == EVENTS_DIFFER)
        find_unmatched(compared);
    count_leftovers(left, &compared->totals);
    return !earliest;
}

// Returns whether the frame ended with the same links in both traces.
static bool settle_state(comparison *compared, int64_t frame)
{
    dispute opened;
    bool any_opened = settle_links(&compared->links, frame, &opened);
    if (compared->options->mode == BY_STATE)
        judge_disputes(compared, any_opened ? &opened : NULL);
    return compared->links.open_disputes == 0;
}

static void keep_first_one_sided(comparison *compared, int64_t actual_place)
{
    difference found = {.kind = BEGIN_IS_ONE_SIDED, .subject = compared->traces[EXPECTED].first_one_sided};
    found.subject.place[ACTUAL] = actual_place;
    found.events[EXPECTED] = found.subject;
    keep_first(compared, &found);
}

static bool compare_frame(comparison *compared, int64_t frame, problem *why)
{
    bool agreed_before = compared->first.kind == NO_DIFFERENCE;
    int64_t one_sided_before = compared->traces[EXPECTED].one_sided;
    int64_t actual_place = compared->traces[ACTUAL].place;

    bool agrees[COMPARE_MODE_COUNT] = {[BY_ORDER] = true};
    if (!read_frame(compared, frame, &agrees[BY_ORDER], why))
        return false;
    agrees[BY_FRAME] = settle_events(compared, agreed_before);
    agrees[BY_STATE] = settle_state(compared, frame);

    bool one_sided = compared->traces[EXPECTED].one_sided > one_sided_before;
    if (one_sided)
        keep_first_one_sided(compared, actual_place);
    compared->frames++;
    compared->differing_frames += one_sided || !agrees[compared->options->mode];
    return true;
}

static bool compare_frames(comparison *compared, problem *why)
{
    const event_stream *expected = &compared->traces[EXPECTED];
    const event_stream *actual = &compared->traces[ACTUAL];
    while (!expected->ended || !actual->ended) {
        bool expected_first =
            actual->ended || (!expected->ended && expected->head.frame < actual->head.frame);
        int64_t frame = expected_first ? expected->head.frame : actual->head.frame;
        if (!measure_disputes(compared, frame, why) || !compare_frame(compared, frame, why))
            return false;
    }
    if (compared->options->mode == BY_STATE && !finish_disputes(compared, why))
        return false;
    if (compared->frames > 0 || compared->options->allow_empty)
        return true;
    bool filtered = expected->excerpt.seen > 0 || actual->excerpt.seen > 0;
    return fail(why, "nothing to compare: neither %s nor %s has any events%s (--allow-empty accepts that)",
                expected->name, actual->name, filtered ? " of the kinds compared" : "");
}

static bool start_scene(comparison *compared, scene_replay *played, problem *why)
{
    input_options reading = compared->options->scene_options;
    reading.batch_limit = 1;
    input *scene = compared->options->open_scene(compared->options->scene_name, &reading, why);
    return scene && start_scene_replay(played, scene, &compared->ids, why);
}

static bool can_be_read_twice(const char *name)
{
    struct stat status;
    return strcmp(name, "-") != 0 && (stat(name, &status) != 0 || S_ISREG(status.st_mode));
}

// A scene from a pipe can be played only once. With --margin that is to measure, and otherwise to show.
static bool open_scene_first(comparison *compared, problem *why)
{
    const compare_options *options = compared->options;
    if (!options->scene_name)
        return true;
    bool measures =
        options->mode == BY_STATE && (options->margin >= 0 || can_be_read_twice(options->scene_name));
    return start_scene(compared, measures ? &compared->measuring : &compared->showing, why);
}

static bool show_scene(comparison *compared, FILE *out, problem *why)
{
    if (compared->measuring.scene && can_be_read_twice(compared->options->scene_name) &&
        !start_scene(compared, &compared->showing, why))
        return false;
    return !compared->showing.scene || print_whereabouts(compared, out, why);
}

static verdict explain(comparison *compared, FILE *out, problem *why)
{
    print_verdict(compared, out);
    if (compared->first.kind == NO_DIFFERENCE) {
        print_notes(compared, out);
        return TRACES_MATCH;
    }
    bool replayed = show_scene(compared, out, why);
    print_totals(compared, out);
    print_notes(compared, out);
    return replayed ? TRACES_DIFFER : COMPARE_FAILED;
}

verdict compare_traces(const compare_options *options, FILE *out, problem *why)
{
    comparison compared = {.options = options, .leftovers.tolerance = options->tolerance};
    bool read = choose_kinds(&compared, why) && open_scene_first(&compared, why) &&
                open_streams(&compared, why) && compare_frames(&compared, why);
    verdict outcome = read ? explain(&compared, out, why) : COMPARE_FAILED;

    close_stream(&compared.traces[EXPECTED]);
    close_stream(&compared.traces[ACTUAL]);
    close_scene_replay(&compared.measuring);
    close_scene_replay(&compared.showing);
    free_leftovers(&compared.leftovers);
    free_links(&compared.links);
    id_table_free(&compared.ids);
    return outcome;
}
