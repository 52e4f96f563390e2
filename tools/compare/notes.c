// Notes on what was and was not compared, and hints at the option that a mismatch is missing.
#include "compare/explain.h"
#include "compare/printing.h"

#include <inttypes.h>

typedef struct notebook {
    const comparison *compared;
    const event_stream *expected, *actual;
    FILE *out;
    int written;
} notebook;

// Starts a line with "Note: " or "Hint: ", then the trace's name if there is one.
static FILE *start(notebook *book, const char *label, const event_stream *about)
{
    if (book->written++ == 0 && book->compared->first.kind != NO_DIFFERENCE)
        fputc('\n', book->out);
    fprintf(book->out, "%s: ", label);
    if (about)
        print_text(book->out, about->name);
    return book->out;
}

// Most of its pairs are told twice in a row, though that was not allowed for.
static bool looks_two_sided(const event_stream *stream)
{
    return !stream->both_sides && stream->mirrored > 0 && 3 * stream->mirrored >= stream->total;
}

static void note_redundant(notebook *book, int trace)
{
    const links *known = &book->compared->links;
    const event_stream *stream = &book->compared->traces[trace];
    if (known->redundant[trace] == 0 || looks_two_sided(stream))
        return;
    const event *first = &known->first_redundant[trace];
    FILE *out = start(book, "Note", stream);
    fprintf(out, ":%" PRId64 " %s ", first->line, is_begin(first->kind) ? "begins" : "ends");
    print_subjects(out, &book->compared->ids, first);
    fprintf(out, ", which were %s linked (", is_begin(first->kind) ? "already" : "not");
    print_count(out, known->redundant[trace], "such line");
    fputs(").\n", out);
}

static void note_passed_over(notebook *book, const event_stream *stream)
{
    const passed_over *passed = trace_passed_over(stream->reader);
    if (passed->lines > 0) {
        fputs(" has ", start(book, "Note", stream));
        print_count(book->out, passed->lines, "line");
        fputs(" with no event, passed over.\n", book->out);
    }
    if (passed->suffixes > 0) {
        fputs(" has text after ", start(book, "Note", stream));
        print_count(book->out, passed->suffixes, "record");
        fputs(", passed over.\n", book->out);
    }
    if (passed->other_events > 0) {
        fputs(" has ", start(book, "Note", stream));
        print_count(book->out, passed->other_events, "record");
        fputs(" of other events, passed over: ", book->out);
        for (uint32_t i = 0; i < id_table_count(&passed->other_names); i++) {
            fputs(i ? ", " : "", book->out);
            print_id(book->out, id_table_text(&passed->other_names, i));
        }
        fputs(".\n", book->out);
    }
}

static void note_scene(notebook *book)
{
    const comparison *compared = book->compared;
    const input *scene = compared->showing.scene ? compared->showing.scene : compared->measuring.scene;
    for (size_t i = 0; scene && i < scene->warning_count; i++)
        fprintf(start(book, "Note", NULL), "%s\n", scene->warnings[i].text);
}

static void note_reading(notebook *book, int trace)
{
    const event_stream *stream = &book->compared->traces[trace];
    bool differ = book->compared->first.kind != NO_DIFFERENCE;
    note_passed_over(book, stream);
    if (differ && stream->total == 0)
        fputs(" has no events to compare.\n", start(book, "Note", stream));
    if (differ && stream->backwards_line)
        fprintf(start(book, "Note", stream),
                ":%" PRId64 " goes back to an earlier frame. Traces are read in order, not sorted.\n",
                stream->backwards_line);
    if (book->compared->options->mode == BY_STATE)
        note_redundant(book, trace);
}

static void hint_event_names(notebook *book)
{
    problem option = {""};
    if (!suggest_event_names(book->expected->reader, &option))
        return;
    fputs(" seems to have begins or ends under other names: try ", start(book, "Hint", book->expected));
    print_text(book->out, option.text);
    fputc('\n', book->out);
}

static void hint_both_sides(notebook *book)
{
    if (looks_two_sided(book->actual) && !looks_two_sided(book->expected))
        fputs(" has each event from both sides: name it first, with --both-sides.\n",
              start(book, "Hint", book->actual));
    else if (book->expected->one_sided > 0 && book->expected->mirrored == 0)
        fputs(" has each event from one side only: leave out --both-sides.\n",
              start(book, "Hint", book->expected));
    else if (looks_two_sided(book->expected) && !looks_two_sided(book->actual))
        fputs(" has each event from both sides: add --both-sides.\n", start(book, "Hint", book->expected));
}

// A stream that has ended still holds its last event as the head.
static void hint_frame_offset(notebook *book)
{
    const event_stream *expected = book->expected;
    const event_stream *actual = book->actual;
    int64_t logged_first = expected->first.frame + expected->frame_offset;
    int64_t logged_last = expected->head.frame + expected->frame_offset;
    int64_t at_start, at_end;
    if (__builtin_sub_overflow(logged_first, actual->first.frame, &at_start) ||
        __builtin_sub_overflow(logged_last, actual->head.frame, &at_end) ||
        at_start == expected->frame_offset)
        return;
    bool apart = expected->first.frame > actual->head.frame || actual->first.frame > expected->head.frame;
    if (!apart && at_start != at_end)
        return;

    FILE *out = start(book, "Hint", expected);
    fprintf(out,
            " starts in frame %" PRId64 ", and the other trace in frame %" PRId64
            ": try --frame-offset %" PRId64,
            logged_first, actual->first.frame, at_start);
    if (at_end != at_start)
        fprintf(out, " (or %" PRId64 ", which lines up their ends)", at_end);
    fputs(".\n", out);
}

// Most of the links change a frame later in one trace than in the other.
static void hint_lag(notebook *book)
{
    const dispute_totals *totals = &book->compared->disputes;
    int late = totals->late[EXPECTED] > totals->late[ACTUAL] ? EXPECTED : ACTUAL;
    int64_t offset;
    if (totals->late[late] >= 3 && 2 * totals->late[late] > book->actual->total &&
        !__builtin_add_overflow(book->expected->frame_offset, late == EXPECTED ? 1 : -1, &offset))
        fprintf(start(book, "Hint", book->expected),
                " is mostly a frame %s: try --frame-offset %" PRId64 ".\n",
                late == EXPECTED ? "late" : "early", offset);
}

static unsigned kinds_in(const event_stream *stream)
{
    unsigned kinds = 0;
    for (int kind = 0; kind < TRACE_KIND_COUNT; kind++)
        kinds |= (unsigned)(stream->counts[kind] > 0) << kind;
    return kinds;
}

// A log with begins and no ends has lost its ends: it has not chosen to leave them out.
static unsigned with_partners(unsigned kinds)
{
    return kinds | (kinds & COMPONENT_LINK_KINDS ? COMPONENT_LINK_KINDS : 0U) |
           (kinds & ACTOR_LINK_KINDS ? ACTOR_LINK_KINDS : 0U);
}

static void hint_events(notebook *book)
{
    unsigned logged = with_partners(kinds_in(book->expected)) & book->compared->kinds;
    unsigned absent = kinds_in(book->actual) & ~logged;
    if (!absent)
        return;
    FILE *out = start(book, "Hint", book->expected);
    fputs(" has no ", out);
    print_kinds(out, absent);
    fputs(" events. If it does not record them, add --events ", out);
    print_kinds(out, logged);
    fputs(".\n", out);
}

static void hint_looser_comparison(notebook *book)
{
    const comparison *compared = book->compared;
    const frame_totals *totals = &compared->totals;
    const int64_t *disputes = compared->links.disputes;
    bool links_compared = (compared->kinds & COMPONENT_LINK_KINDS) == COMPONENT_LINK_KINDS &&
                          book->expected->counts[TRACE_BEGIN] > 0;
    if (compared->options->mode == BY_STATE || book->expected->one_sided > 0)
        return;
    if (totals->differences == 0)
        fputs("each frame has the same events, so --by frame passes.\n", start(book, "Hint", NULL));
    else if (totals->numeric == totals->differences)
        fprintf(start(book, "Hint", NULL), "only numbers differ, by up to %.6g; --tolerance is %g.\n",
                totals->widest_distance, compared->options->tolerance);
    else if (links_compared && disputes[EXPECTED] + disputes[ACTUAL] == 0)
        fputs("each frame ends with the same components linked, which is all that --by state asks.\n",
              start(book, "Hint", NULL));
}

// Every frame agreed until one trace ran out.
static void hint_early_end(notebook *book)
{
    for (int t = 0; t < TRACE_COUNT; t++) {
        const event_stream *stream = &book->compared->traces[t];
        if (stream->head.frame < book->compared->first.subject.frame)
            fputs(" stops before the first difference: was it cut short?\n", start(book, "Hint", stream));
    }
}

void print_notes(const comparison *compared, FILE *out)
{
    notebook book = {compared, &compared->traces[EXPECTED], &compared->traces[ACTUAL], out, 0};
    for (int t = 0; t < TRACE_COUNT; t++)
        print_played_warnings(compared->traces[t].played, out);
    if (compared->options->find_offset)
        fprintf(start(&book, "Note", NULL), "the first events line up with --frame-offset %" PRId64 ".\n",
                book.expected->frame_offset);
    if (book.expected->partial > 0) {
        fputs(" leaves keys out of ", start(&book, "Note", book.expected));
        print_count(out, book.expected->partial, "event");
        fputs(", so those keys were not compared.\n", out);
    }
    note_reading(&book, EXPECTED);
    note_reading(&book, ACTUAL);
    note_scene(&book);
    if (compared->first.kind == NO_DIFFERENCE || book.expected->total == 0 || book.actual->total == 0)
        return;

    int notes = book.written;
    hint_event_names(&book);
    hint_both_sides(&book);
    hint_frame_offset(&book);
    hint_events(&book);
    if (book.written > notes)
        return;
    hint_lag(&book);
    hint_looser_comparison(&book);
    hint_early_end(&book);
}
