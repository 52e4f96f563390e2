// The verdict, the first difference and the totals.
#include "compare/explain.h"
#include "compare/printing.h"
#include "support/numbers.h"

#include <inttypes.h>

static const char GREEN[] = "\033[1;32m";
static const char RED[] = "\033[1;31m";
static const char BOLD[] = "\033[1m";
static const char PLAIN[] = "\033[0m";

static const char *style(const comparison *compared, const char *code)
{
    return compared->options->colour ? code : "";
}

static void print_match(const comparison *compared, FILE *out)
{
    compare_mode mode = compared->options->mode;
    fprintf(out, "%sThe traces match%s by %s: ", style(compared, GREEN), style(compared, PLAIN),
            compare_mode_names[mode]);
    if (mode == BY_STATE)
        fprintf(out, "the same links at the end of every frame, %sfrom ",
                compared->disputes.counts[WITHIN_MARGIN] ? "but for the margin, " : "");
    print_count(out, compared->traces[ACTUAL].total, "event");
    fputs(" in ", out);
    print_count(out, compared->frames, "frame");
    fputs(".\n", out);
    print_disputes(compared, out);
}

static void print_event_row(const comparison *compared, int trace, FILE *out)
{
    const difference *first = &compared->first;
    const event *told = &first->events[trace];
    fprintf(out, "  %-10s", trace_roles[trace]);
    if (told->line == 0) {
        fputs(first->unmatched[!trace] ? "no such event in this frame\n" : "no more events in this frame\n",
              out);
        return;
    }
    fprintf(out, "%s of ", trace_kind_names[told->kind]);
    print_subjects(out, &compared->ids, told);
    if (first->unmatched[trace])
        fputs(trace == EXPECTED ? " (missing)" : " (extra)", out);
    fputc('\n', out);
}

static void print_differing_events(const comparison *compared, FILE *out)
{
    print_event_row(compared, EXPECTED, out);
    print_event_row(compared, ACTUAL, out);

    const event *expected = &compared->first.events[EXPECTED];
    const event *actual = &compared->first.events[ACTUAL];
    if (expected->line == 0 || actual->line == 0)
        return;
    if (!same_subjects(expected, actual)) {
        if (!compared->first.unmatched[EXPECTED] && !compared->first.unmatched[ACTUAL])
            fputs("  Both traces have both events, in another order.\n", out);
        return;
    }
    if (compared->options->mode == BY_ORDER && expected->self != actual->self) {
        fputs("  The two sides are exchanged.\n", out);
        return;
    }
    bool ordered = compared->options->mode == BY_ORDER;
    event wanted = ordered ? *expected : without_order(*expected);
    event found = ordered ? *actual : without_order(*actual);
    const char *key = differing_key(&wanted, &found, compared->options->tolerance);
    if (key)
        fprintf(out, "  They differ in \"%s\".\n", key);
}

static void print_cause(const comparison *compared, FILE *out)
{
    const difference *first = &compared->first;
    if (first->kind == EVENTS_DIFFER) {
        print_differing_events(compared, out);
        return;
    }
    fputs(names_actors(first->subject.kind) ? "  The actors " : "  ", out);
    print_subjects(out, &compared->ids, &first->subject);
    if (first->kind == LINKS_DIFFER)
        fprintf(out, " are linked in the %s trace, but not in the %s one.\n", trace_roles[first->linked_in],
                trace_roles[!first->linked_in]);
    else
        fputs(" begin in the expected trace, but only the first of them is told.\n", out);
}

static void print_excerpt(const comparison *compared, int trace, FILE *out)
{
    const event_stream *stream = &compared->traces[trace];
    int64_t marked = compared->first.events[trace].line;
    fprintf(out, "\n%s", style(compared, BOLD));
    print_text(out, stream->name);
    if (marked)
        fprintf(out, ":%" PRId64, marked);
    fprintf(out, "%s (%s)\n", style(compared, PLAIN), trace_roles[trace]);

    bool shown = false;
    for (int i = 0; i < EXCERPT_LINES; i++) {
        const kept_line *line = &stream->excerpt.lines[i];
        if (line->number == 0)
            continue;
        bool is_marked = line->number == marked;
        fprintf(out, "%s%c%7" PRId64 "  ", is_marked ? style(compared, RED) : "", is_marked ? '>' : ' ',
                line->number);
        print_text(out, line->text);
        fprintf(out, "%s%s\n", line->cut_short ? "..." : "", is_marked ? style(compared, PLAIN) : "");
        shown = true;
    }
    if (!shown)
        fputs(stream->excerpt.seen ? "  (too far back in a long frame to show)\n" : "  (no events)\n", out);
}

void print_verdict(const comparison *compared, FILE *out)
{
    if (compared->first.kind == NO_DIFFERENCE) {
        print_match(compared, out);
        return;
    }
    int64_t frame = compared->first.subject.frame;
    int64_t offset = compared->traces[EXPECTED].frame_offset;
    int64_t logged_frame;
    bool passes_minor = !compared->first.minor && compared->disputes.counts[A_FRAME_APART];
    fprintf(out, "%sThe traces differ%s by %s, first %sin frame %" PRId64, style(compared, RED),
            style(compared, PLAIN), compare_mode_names[compared->options->mode],
            passes_minor ? "unexplained " : "", frame);
    if (offset != 0 && !__builtin_add_overflow(frame, offset, &logged_frame))
        fprintf(out, " (%" PRId64 " in the expected trace)", logged_frame);
    fputs(":\n", out);
    print_cause(compared, out);
    print_disputes(compared, out);
    print_excerpt(compared, EXPECTED, out);
    print_excerpt(compared, ACTUAL, out);
}

static void print_kind_row(const comparison *compared, int kind, size_t columns, FILE *out)
{
    const kind_totals *totals = &compared->totals.kinds[kind];
    const int64_t cells[] = {compared->traces[EXPECTED].counts[kind], compared->traces[ACTUAL].counts[kind],
                             totals->missing, totals->extra, totals->changed};
    if (cells[EXPECTED] == 0 && cells[ACTUAL] == 0)
        return;
    fprintf(out, "  %-13s", trace_kind_names[kind]);
    for (size_t i = 0; i < columns; i++) {
        char room[NUMBER_ROOM];
        fprintf(out, " %11s", with_commas((uint64_t)cells[i], room));
    }
    fputc('\n', out);
}

static void print_total_line(FILE *out, int64_t count, const char *noun, const char *rest)
{
    if (count == 0)
        return;
    fputs("  ", out);
    print_count(out, count, noun);
    fprintf(out, " %s\n", rest);
}

void print_totals(const comparison *compared, FILE *out)
{
    // By state, events that cancel within a frame are no difference, so the last columns would mislead.
    static const char *const headings[] = {"expected", "actual", "missing", "extra", "changed"};
    bool by_state = compared->options->mode == BY_STATE;
    size_t columns = by_state ? TRACE_COUNT : sizeof headings / sizeof headings[0];
    fprintf(out, "\n%s%-15s", style(compared, BOLD), "Totals");
    for (size_t i = 0; i < columns; i++)
        fprintf(out, " %11s", headings[i]);
    fprintf(out, "%s\n", style(compared, PLAIN));
    for (int kind = 0; kind < TRACE_KIND_COUNT; kind++)
        print_kind_row(compared, kind, columns, out);

    if (by_state) {
        print_total_line(out, compared->links.disputes[EXPECTED], "link", "only in the expected trace");
        print_total_line(out, compared->links.disputes[ACTUAL], "link", "only in the actual trace");
    }
    print_total_line(out, compared->traces[EXPECTED].one_sided, "begin", "told to one side only");
    if (compared->disputes.counts[WITHIN_MARGIN])
        return;
    char room[NUMBER_ROOM];
    fprintf(out, "  differences in %s of ", with_commas((uint64_t)compared->differing_frames, room));
    print_count(out, compared->frames, "frame");
    fputs(" with events\n", out);
}
