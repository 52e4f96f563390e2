// Lines are put together by hand: a JSON library would take many times longer than the engine.
#include "formats/trace/trace_writer.h"

#include "support/memory.h"
#include "support/numbers.h"

#include <xxhash.h>

enum {
    BUFFER_BYTES = 1 << 17, // small enough to stay in cache until it is hashed and written
    LINE_ROOM = 640,        // enough for any line whose ids are short
    SHORT_ID = 64
};

// The start of a line, up to the first id.
typedef struct opening {
    char text[80];
    size_t length;
} opening;

struct trace_writer {
    const input *source;
    output_file *file;
    XXH3_state_t *hash;
    uint64_t counts[TRACE_KIND_COUNT];
    ARRAY(char) buffer; // has LINE_ROOM to spare when a line is begun, and after a long id
    int64_t frame;
    opening openings[TRACE_KIND_COUNT]; // for that frame
};

#define PUT(out, literal) ((char *)mempcpy(out, literal, sizeof(literal) - 1))

static void set_frame(trace_writer *writer, int64_t frame)
{
    writer->frame = frame;
    for (size_t kind = 0; kind < TRACE_KIND_COUNT; kind++) {
        opening *start = &writer->openings[kind];
        char *out = write_integer(PUT(start->text, "{\"frame\":"), frame);
        out = stpcpy(PUT(out, ",\"event\":\""), trace_kind_names[kind]);
        start->length = (size_t)(PUT(out, "\",\"self\":\"") - start->text);
    }
}

static char *put_escaped(char *out, const char *text)
{
    static const char controls[] = "\b\t\n\f\r", letters[] = "btnfr", hex[] = "0123456789abcdef";
    for (; *text; text++) {
        if ((unsigned char)*text >= ' ') {
            if (*text == '"' || *text == '\\')
                *out++ = '\\';
            *out++ = *text;
        } else if (strchr(controls, *text)) {
            *out++ = '\\';
            *out++ = letters[strchr(controls, *text) - controls];
        } else {
            out = PUT(out, "\\u00");
            *out++ = hex[*text >> 4];
            *out++ = hex[*text & 15];
        }
    }
    return out;
}

static char *with_room(trace_writer *writer, const char *out, size_t more)
{
    size_t used = (size_t)(out - writer->buffer.items);
    array_reserve(&writer->buffer, used + more + LINE_ROOM);
    return writer->buffer.items + used;
}

// Looking escaped ids up in a cache measured slower than this, once there were many of them.
static inline char *put_text(trace_writer *writer, char *out, const char *id)
{
    for (const char *limit = out + SHORT_ID; out < limit && (unsigned char)*id > '"' && *id != '\\';)
        *out++ = *id++;
    return *id ? put_escaped(with_room(writer, out, strlen(id) * sizeof "\\u0000"), id) : out;
}

static inline char *put_id(trace_writer *writer, char *out, uint64_t user_data, bool is_actor)
{
    char room[INPUT_NAME_ROOM];
    return put_text(writer, out, writer->source->name(writer->source, user_data, is_actor, room));
}

static char *put_vector(char *out, ovl_vec3 vector)
{
    out = write_double(PUT(out, "["), vector.x);
    out = write_double(PUT(out, ","), vector.y);
    out = write_double(PUT(out, ","), vector.z);
    return PUT(out, "]");
}

static char *put_contact(char *out, const ovl_contact *contact)
{
    out = write_double(PUT(out, ",\"time\":"), contact->time);
    out = put_vector(PUT(out, ",\"location\":"), contact->location);
    out = put_vector(PUT(out, ",\"normal\":"), contact->normal);
    return contact->penetrating ? PUT(out, ",\"penetrating\":true") : PUT(out, ",\"penetrating\":false");
}

static inline char *begin_line(trace_writer *writer, unsigned kind)
{
    const opening *start = &writer->openings[kind];
    char *out = writer->buffer.items + writer->buffer.count;
    memcpy(out, start->text, sizeof start->text);
    writer->counts[kind]++;
    return out + start->length;
}

static inline bool end_line(trace_writer *writer, char *out, problem *why)
{
    writer->buffer.count = (size_t)(PUT(out, "}\n") - writer->buffer.items);
    return writer->buffer.count < BUFFER_BYTES || flush_trace(writer, why);
}

static char *put_event(trace_writer *writer, const ovl_event *event, const ovl_contact *contacts)
{
    bool of_actors = event->kind > OVL_EVENT_END && event->kind != OVL_EVENT_HIT;
    char *out = put_id(writer, begin_line(writer, event->kind), event->self.user_data, of_actors);
    if (event->kind <= OVL_EVENT_HIT)
        out = put_id(writer, PUT(out, "\",\"other\":\""), event->other.user_data, of_actors);
    out = PUT(out, "\"");
    if (event->kind == OVL_EVENT_HIT)
        return put_contact(out, &contacts[event->contact]);
    return event->kind == OVL_EVENT_BEGIN && event->flags & OVL_EVENT_SWEPT ? PUT(out, ",\"swept\":true")
                                                                            : out;
}

static bool write_events(void *context, const ovl_events *events, problem *why)
{
    trace_writer *writer = context;
    if (events->frame != writer->frame)
        set_frame(writer, events->frame);
    for (size_t i = 0; i < events->count; i++) {
        const ovl_event *event = &events->items[i];
        if (event->kind <= OVL_EVENT_AFTER_ATTACH &&
            !end_line(writer, put_event(writer, event, events->contacts), why))
            return false;
    }
    return true;
}

static bool write_probe(void *context, const probe *seen, problem *why)
{
    trace_writer *writer = context;
    if (seen->frame != writer->frame)
        set_frame(writer, seen->frame);
    char *out = put_id(writer, begin_line(writer, TRACE_PROBE), seen->self, false);
    out = put_vector(PUT(out, "\",\"position\":"), seen->position);
    out = put_vector(PUT(out, ",\"body\":"), seen->body);
    out = PUT(out, ",\"overlaps\":[");
    for (size_t i = 0; i < seen->overlap_count; i++) {
        out = with_room(writer, out, 0);
        out = i ? PUT(out, ",\"") : PUT(out, "\"");
        out = PUT(put_id(writer, out, seen->overlaps[i], false), "\"");
    }
    out = PUT(out, "]");
    if (seen->is_character) {
        out = PUT(with_room(writer, out, 0), ",\"ground\":");
        out = seen->has_ground ? PUT(put_id(writer, PUT(out, "\""), seen->ground, false), "\"")
                               : PUT(out, "null");
        out = seen->crushed ? PUT(out, ",\"crushed\":true") : PUT(out, ",\"crushed\":false");
    }
    return end_line(writer, out, why);
}

static char *put_answer(trace_writer *writer, const query *asked, const query_answer *answer)
{
    char *out = begin_line(writer, asked->kind == QUERY_CAST ? TRACE_CAST : TRACE_NEAR);
    out = put_text(writer, out, asked->label);
    out = PUT(put_id(writer, PUT(out, "\",\"other\":\""), answer->other, false), "\"");
    if (asked->kind == QUERY_CAST)
        return put_contact(out, &answer->contact);
    out = write_double(PUT(out, ",\"gap\":"), answer->gap);
    return put_vector(PUT(out, ",\"normal\":"), answer->contact.normal);
}

static bool write_query(void *context, const query *asked, problem *why)
{
    trace_writer *writer = context;
    if (asked->frame != writer->frame)
        set_frame(writer, asked->frame);
    for (size_t i = 0; i < asked->answer_count; i++)
        if (!end_line(writer, put_answer(writer, asked, &asked->answers[i]), why))
            return false;
    return true;
}

trace_writer *new_trace_writer(const input *source, output_file *file)
{
    trace_writer *writer = allocate(1, sizeof *writer);
    writer->source = source;
    writer->file = file;
    writer->hash = must_have(XXH3_createState());
    XXH3_64bits_reset(writer->hash);
    array_reserve(&writer->buffer, BUFFER_BYTES + 2 * LINE_ROOM);
    set_frame(writer, 0);
    return writer;
}

event_sink trace_sink(trace_writer *writer)
{
    return (event_sink){write_events, write_probe, write_query, writer};
}

bool flush_trace(trace_writer *writer, problem *why)
{
    size_t size = writer->buffer.count;
    writer->buffer.count = 0;
    XXH3_64bits_update(writer->hash, writer->buffer.items, size);
    return !writer->file || write_output(writer->file, writer->buffer.items, size, why);
}

trace_totals trace_writer_totals(const trace_writer *writer)
{
    trace_totals totals = {.digest = XXH3_64bits_digest(writer->hash)};
    memcpy(totals.counts, writer->counts, sizeof totals.counts);
    return totals;
}

void free_trace_writer(trace_writer *writer)
{
    XXH3_freeState(writer->hash);
    array_free(&writer->buffer);
    free(writer);
}
