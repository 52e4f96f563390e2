#include "compare/event_stream.h"

static unanswered *waiting_for(event_stream *stream, trace_kind kind, uint32_t self, uint32_t other)
{
    const uint32_t key[] = {kind, self, other};
    uint32_t index = id_table_add(&stream->waiting_keys, (const char *)key, sizeof key);
    if (index == stream->waiting.count)
        array_resize(&stream->waiting, stream->waiting.count + 1);
    return &stream->waiting.items[index];
}

// Whether the line repeats an event from its other side. If not, it is kept until such a line comes.
static bool is_answer(event_stream *stream, const event *told)
{
    if (told->other == ID_NONE || is_query(told->kind))
        return false;
    unanswered *question = waiting_for(stream, told->kind, told->other, told->self);
    if (question->count > 0) {
        question->count--;
        return true;
    }
    question = waiting_for(stream, told->kind, told->self, told->other);
    question->count++;
    question->latest = *told;
    return false;
}

// Only a begin must be told to both: a destroyed component may not hear its ends, and hits are opt-in.
static void stop_waiting(event_stream *stream)
{
    for (size_t i = 0; i < stream->waiting.count; i++) {
        const unanswered *question = &stream->waiting.items[i];
        if (question->count == 0 || !is_begin(question->latest.kind))
            continue;
        if (stream->one_sided == 0)
            stream->first_one_sided = question->latest;
        stream->one_sided += question->count;
    }
    stream->waiting.count = 0;
    id_table_free(&stream->waiting_keys);
}

static bool leaves_keys_out(const event *told)
{
    unsigned wanted = 0;
    if (told->kind == TRACE_HIT || told->kind == TRACE_CAST)
        wanted = TRACE_HAS_TIME | TRACE_HAS_LOCATION | TRACE_HAS_NORMAL | TRACE_HAS_PENETRATING;
    if (told->kind == TRACE_NEAR)
        wanted = TRACE_HAS_GAP | TRACE_HAS_NORMAL;
    if (told->kind == TRACE_PROBE)
        wanted = TRACE_HAS_POSITION | TRACE_HAS_BODY | TRACE_HAS_OVERLAPS;
    return (told->given & wanted) != wanted;
}

static void make_head(event_stream *stream, const event *next)
{
    const event *last = &stream->head;
    if (stream->total == 0)
        stream->first = *next;
    else if (next->frame < last->frame && stream->backwards_line == 0)
        stream->backwards_line = next->line;
    else if (next->frame == last->frame && next->self == last->other && same_subjects(next, last))
        stream->mirrored += !stream->both_sides;
    stream->partial += leaves_keys_out(next);
    stream->counts[next->kind]++;
    stream->total++;
    stream->head = *next;
    stream->place = stream->excerpt.seen - 1;
}

bool advance_stream(event_stream *stream, problem *why)
{
    trace_record record;
    read_state state;
    while ((state = read_trace(stream->reader, &record, why)) == READ_OK) {
        offer_line(&stream->excerpt, record.line, record.text);
        if (!(stream->kinds >> record.kind & 1))
            continue;

        event next = event_from_record(&record, stream->ids);
        next.place[EXPECTED] = stream->excerpt.seen - 1; // only that trace has `both_sides`
        if (__builtin_sub_overflow(record.frame, stream->frame_offset, &next.frame))
            return fail_at(why, record.file, record.line, "the frame offset puts this frame out of range");
        if (stream->both_sides && next.frame != stream->head.frame)
            stop_waiting(stream);
        if (stream->both_sides && is_answer(stream, &next)) {
            stream->mirrored++;
            continue;
        }
        make_head(stream, &next);
        return true;
    }
    stop_waiting(stream);
    stream->ended = true;
    stream->place = stream->excerpt.seen;
    return state == READ_END;
}

void close_stream(event_stream *stream)
{
    close_trace(stream->reader);
    close_played_trace(stream->played);
    free_excerpt(&stream->excerpt);
    id_table_free(&stream->waiting_keys);
    array_free(&stream->waiting);
}
