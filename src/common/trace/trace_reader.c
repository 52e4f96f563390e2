#include "trace/trace_reader.h"

#include "support/json_lines.h"
#include "support/memory.h"
#include "support/text.h"

const char *const trace_kind_names[TRACE_KIND_COUNT] = {"begin", "end",           "actor_begin",  "actor_end",
                                                        "hit",   "before_attach", "after_attach", "probe",
                                                        "cast",  "near"};

// Each try may read to the end of the line, so their number is bounded.
enum {
    MAX_BRACES_TRIED = 32
};

struct trace_reader {
    line_reader *lines;
    json_t *object; // owns the latest record's strings
    ARRAY(const char *) overlaps;
    int64_t skipped_lines;
    bool is_trace; // a header or a record has been seen
};

trace_reader *open_trace_lines(line_reader *lines)
{
    trace_reader *reader = allocate(1, sizeof *reader);
    reader->lines = lines;
    return reader;
}

trace_reader *open_trace(const char *path, problem *why)
{
    line_reader *lines = open_lines(path, why);
    return lines ? open_trace_lines(lines) : NULL;
}

// A game may log its ids as whole numbers, which become strings here.
static const char *id_text(json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    if (json_is_integer(value)) {
        value = must_have(json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(value)));
        json_object_set_new(object, key, value);
    }
    return json_string_value(value);
}

static bool read_id(json_t *object, const char *key, const char **id, problem *why)
{
    *id = id_text(object, key);
    return *id || fail(why, "the record needs \"%s\", as a string", key);
}

// The key's value, noting that it was given.
static const json_t *optional(const json_t *object, const char *key, unsigned bit, trace_record *record)
{
    const json_t *value = json_object_get(object, key);
    record->given |= value ? bit : 0;
    return value;
}

static bool read_flag(const json_t *value, const char *key, bool *flag, problem *why)
{
    *flag = json_is_true(value);
    return !value || json_is_boolean(value) || fail(why, "\"%s\" must be true or false", key);
}

static bool read_vector(const json_t *value, const char *key, ovl_vec3 *vector, problem *why)
{
    double numbers[3] = {0};
    if (value && !read_json_numbers(value, numbers, 3))
        return fail(why, "\"%s\" must be a list of 3 numbers", key);
    *vector = ovl_vec(numbers[0], numbers[1], numbers[2]);
    return true;
}

static bool read_hit(const json_t *object, trace_record *record, problem *why)
{
    const json_t *time = optional(object, "time", TRACE_HAS_TIME, record);
    if (time && !json_is_number(time))
        return fail(why, "\"time\" must be a number");
    record->time = json_number_value(time);
    return read_vector(optional(object, "location", TRACE_HAS_LOCATION, record), "location",
                       &record->location, why) &&
           read_vector(optional(object, "normal", TRACE_HAS_NORMAL, record), "normal", &record->normal,
                       why) &&
           read_flag(optional(object, "penetrating", TRACE_HAS_PENETRATING, record), "penetrating",
                     &record->penetrating, why);
}

static bool read_probe(trace_reader *reader, trace_record *record, problem *why)
{
    const json_t *object = reader->object;
    const json_t *list = optional(object, "overlaps", TRACE_HAS_OVERLAPS, record);
    bool all_strings = !list || json_is_array(list);
    array_resize(&reader->overlaps, json_array_size(list));
    for (size_t i = 0; i < reader->overlaps.count; i++) {
        reader->overlaps.items[i] = json_string_value(json_array_get(list, i));
        all_strings = all_strings && reader->overlaps.items[i];
    }
    if (!all_strings)
        return fail(why, "\"overlaps\" must be a list of strings");
    record->overlaps = reader->overlaps.items;
    record->overlap_count = reader->overlaps.count;
    return read_vector(optional(object, "position", TRACE_HAS_POSITION, record), "position",
                       &record->position, why) &&
           read_vector(optional(object, "body", TRACE_HAS_BODY, record), "body", &record->body, why);
}

static bool read_record(trace_reader *reader, trace_record *record, problem *why)
{
    json_t *object = reader->object;
    const char *event = json_string_value(json_object_get(object, "event"));
    if (!event)
        return fail(why, "\"event\" must be a string");
    int kind = find_word(event, trace_kind_names, TRACE_KIND_COUNT);
    if (kind < 0)
        return fail(why, "unknown event \"%.80s\"%s", event,
                    suggest(event, trace_kind_names, TRACE_KIND_COUNT).text);
    record->kind = (trace_kind)kind;

    if (!read_json_integer(json_object_get(object, "frame"), &record->frame))
        return fail(why, "the record needs \"frame\", as a whole number");
    if (!read_id(object, "self", &record->self, why) ||
        (kind <= TRACE_HIT && !read_id(object, "other", &record->other, why)))
        return false;
    switch (kind) {
    case TRACE_BEGIN:
        return read_flag(json_object_get(object, "swept"), "swept", &record->swept, why);
    case TRACE_HIT:
        return read_hit(object, record, why);
    case TRACE_PROBE:
        return read_probe(reader, record, why);
    default:
        return true;
    }
}

// Finds the object that ends the line. A prefix may have braces of its own, so each is tried,
// up to the "event" key: a later one would be part of a damaged record.
// On failure, `why` is about the first that looks like JSON.
static json_t *find_object(const char *line, const char **start, problem *why)
{
    problem later;
    const char *event = strstr(line, "\"event\":");
    *start = strchr(line, '{');
    if (!*start || (event && event < *start))
        fail(why, "the record has no opening brace");
    for (int tries = 0; *start && (!event || *start < event) && tries < MAX_BRACES_TRIED; tries++) {
        json_t *object = parse_json_line(*start, why);
        if (object)
            return object;
        if ((*start)[1 + strspn(*start + 1, " \t")] == '"')
            why = &later;
        *start = strchr(*start + 1, '{');
    }
    return NULL;
}

// READ_END here means a line that holds no record.
static read_state read_from_line(trace_reader *reader, const char *line, trace_record *record, problem *why)
{
    json_decref(reader->object);
    reader->object = find_object(line, &record->text, why);
    if (json_object_get(reader->object, "event")) {
        reader->is_trace = true;
        return read_record(reader, record, why) ? READ_OK : READ_FAILED;
    }
    const char *format = json_string_value(json_object_get(reader->object, "format"));
    if (format && strncmp(format, "overlap-", 8) == 0) {
        reader->is_trace = true;
        return check_format_line(reader->object, "overlap-trace", why) ? READ_END : READ_FAILED;
    }
    // Skipping a record that was cut short or mistyped could hide a difference.
    if (!reader->object &&
        (strstr(line, "\"event\":") || strstr(line, "{\"frame\"") || strncmp(line, "{\"", 2) == 0))
        return READ_FAILED;
    if (json_object_get(reader->object, "frame") && json_object_get(reader->object, "self")) {
        fail(why, "the record needs \"event\"");
        return READ_FAILED;
    }
    reader->skipped_lines++;
    return READ_END;
}

read_state read_trace(trace_reader *reader, trace_record *record, problem *why)
{
    const char *file = lines_name(reader->lines);
    text_line line;
    read_state state;
    while ((state = read_filled_line(reader->lines, &line, why)) == READ_OK) {
        *record = (trace_record){.file = file, .line = line.number};
        state = read_from_line(reader, line.text, record, why);
        if (state == READ_FAILED)
            locate(why, file, line.number);
        if (state != READ_END)
            return state;
    }
    if (state == READ_END && reader->skipped_lines && !reader->is_trace) {
        fail(why, "%s is not a trace: no line has a JSON object with an \"event\"", file);
        return READ_FAILED;
    }
    return state;
}

int64_t trace_skipped_lines(const trace_reader *reader)
{
    return reader->skipped_lines;
}

void close_trace(trace_reader *reader)
{
    if (!reader)
        return;
    json_decref(reader->object);
    array_free(&reader->overlaps);
    close_lines(reader->lines);
    free(reader);
}
