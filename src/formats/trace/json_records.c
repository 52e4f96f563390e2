#include "formats/trace/json_records.h"

#include "support/json_lines.h"
#include "support/numbers.h"

// Each try may read to the end of the line, so their number is bounded.
enum {
    MAX_BRACES_TRIED = 32
};

static const char *key_of(const trace_reader *reader, log_role role)
{
    return reader->roles.sources[role].heading;
}

static const json_t *value_of(const trace_reader *reader, log_role role)
{
    return json_object_get(reader->object, key_of(reader, role));
}

// A game may log its ids and events as whole numbers, which become strings here.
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

static bool read_number(const json_t *value, const char *key, double *number, problem *why)
{
    *number = json_number_value(value);
    return !value || json_is_number(value) || fail(why, "\"%s\" must be a number", key);
}

static bool read_near(const json_t *object, trace_record *record, problem *why)
{
    return read_number(optional(object, "gap", TRACE_HAS_GAP, record), "gap", &record->gap, why) &&
           read_vector(optional(object, "normal", TRACE_HAS_NORMAL, record), "normal", &record->normal, why);
}

static bool read_hit(const json_t *object, trace_record *record, problem *why)
{
    return read_number(optional(object, "time", TRACE_HAS_TIME, record), "time", &record->time, why) &&
           read_vector(optional(object, "location", TRACE_HAS_LOCATION, record), "location",
                       &record->location, why) &&
           read_vector(optional(object, "normal", TRACE_HAS_NORMAL, record), "normal", &record->normal,
                       why) &&
           read_flag(optional(object, "penetrating", TRACE_HAS_PENETRATING, record), "penetrating",
                     &record->penetrating, why);
}

static bool read_footing(json_t *object, trace_record *record, problem *why)
{
    const json_t *ground = optional(object, "ground", TRACE_HAS_GROUND, record);
    bool has_ground = ground && !json_is_null(ground);
    record->ground = id_text(object, "ground");
    if (has_ground && !record->ground)
        return fail(why, "\"ground\" must be a string or null");
    return read_flag(optional(object, "crushed", TRACE_HAS_CRUSHED, record), "crushed", &record->crushed,
                     why);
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
           read_vector(optional(object, "body", TRACE_HAS_BODY, record), "body", &record->body, why) &&
           read_footing(reader->object, record, why);
}

static bool read_record(trace_reader *reader, trace_record *record, problem *why)
{
    json_t *object = reader->object;
    const json_t *frame = value_of(reader, LOG_FRAME); // some loggers write every value as a string
    if (json_is_string(frame) ? !parse_integer(json_string_value(frame), &record->frame)
                              : !read_json_integer(frame, &record->frame))
        return fail(why, "the record needs \"%.80s\", as a whole number", key_of(reader, LOG_FRAME));
    if (!read_id(object, key_of(reader, LOG_SELF), &record->self, why) ||
        (has_other(record->kind) && !read_id(object, key_of(reader, LOG_OTHER), &record->other, why)))
        return false;
    switch (record->kind) {
    case TRACE_BEGIN:
        return read_flag(json_object_get(object, "swept"), "swept", &record->swept, why);
    case TRACE_HIT:
    case TRACE_CAST:
        return read_hit(object, record, why);
    case TRACE_NEAR:
        return read_near(object, record, why);
    case TRACE_PROBE:
        return read_probe(reader, record, why);
    default:
        return true;
    }
}

const char *find_json_key(const char *text, const char *key)
{
    size_t length = strlen(key);
    for (const char *at = text; (at = strstr(at, key)); at++)
        if (at > text && at[-1] == '"' && at[length] == '"' &&
            at[length + 1 + strspn(at + length + 1, " ")] == ':')
            return at - 1;
    return NULL;
}

// Finds the object that has the event, or else the last on the line. A prefix may have braces of its
// own, so each is tried, up to the event's key: a later one would be part of a damaged record.
// On failure, `why` is about the first that looks like JSON.
static json_t *find_object(const trace_reader *reader, char *line, char **start, char **end, problem *why)
{
    const char *key = key_of(reader, LOG_EVENT), *event = find_json_key(line, key);
    json_t *object = NULL;
    problem later;
    char *brace = strchr(line, '{');
    strcpy(why->text, "the record has no opening brace; each must be whole, on one line");
    for (int tries = 0; brace && (!event || brace < event) && tries < MAX_BRACES_TRIED; tries++) {
        size_t length = 1;
        json_t *next = parse_json_start(brace, &length, why);
        if (next) {
            json_decref(object);
            object = next;
            *start = brace;
            *end = brace + length;
        } else if (brace[1 + strspn(brace + 1, " \t")] == '"') {
            why = &later;
        }
        if (json_object_get(object, key))
            return object;
        event = event && event < brace + length ? find_json_key(brace + length, key) : event;
        brace = strchr(brace + length, '{');
    }
    if (!event)
        return object;
    json_decref(object);
    return NULL;
}

static read_state read_event(trace_reader *reader, char *end, trace_record *record, problem *why)
{
    const char *key = key_of(reader, LOG_EVENT), *name = NULL;
    if (find_json_key(end, key)) {
        fail(why, "the line has a second record; give each a line of its own");
        return READ_FAILED;
    }
    if (!read_id(reader->object, key, &name, why))
        return READ_FAILED;
    int sides = !value_of(reader, LOG_SELF) ? 0 : value_of(reader, LOG_OTHER) ? 2 : 1;
    read_state state = identify_event(reader, name, sides, record, why);
    reader->passed.suffixes += state == READ_OK && end[strspn(end, " \t")];
    *end = '\0';
    return state != READ_OK || read_record(reader, record, why) ? state : READ_FAILED;
}

read_state read_json_record(trace_reader *reader, char *line, trace_record *record, problem *why)
{
    char *start = line, *end = line;
    json_decref(reader->object);
    reader->object = find_object(reader, line, &start, &end, why);
    record->text = start;
    if (value_of(reader, LOG_EVENT))
        return read_event(reader, end, record, why);
    const char *format = json_string_value(json_object_get(reader->object, "format"));
    if (format && strncmp(format, "overlap-", 8) == 0) {
        reader->is_trace = true;
        return check_format_line(reader->object, "overlap-trace", why) ? READ_END : READ_FAILED;
    }
    // Skipping a record that was cut short or mistyped could hide a difference.
    if (!reader->object && (find_json_key(line, key_of(reader, LOG_EVENT)) || strstr(line, "{\"frame\"") ||
                            strncmp(line, "{\"", 2) == 0))
        return READ_FAILED;
    if (value_of(reader, LOG_FRAME) && value_of(reader, LOG_SELF)) {
        fail(why, "the record needs \"%.80s\"; if it has another name, use --log-columns event=KEY",
             key_of(reader, LOG_EVENT));
        return READ_FAILED;
    }
    reader->passed.lines++;
    return READ_END;
}
