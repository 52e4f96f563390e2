#include "formats/scene/fields.h"

#include "support/json_lines.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>

// clang-format off
const char *const key_names[KEY_COUNT] = {
    "op", "component", "position", "queue", "id", "actor", "parent", "socket", "meta",
    "rotation", "quaternion", "scale", "box", "sphere", "capsule",
    "events", "collision", "channel", "responses", "profile", "kinematic", "bones",
    "by", "relative", "sweep", "teleport", "ignore",
    "frame", "pull_back", "playing", "self_overlap", "sync", "notify",
    "deferred", "require_events", "rule", "event", "self", "do", "times", "skip",
    "geometry", "hull", "vertices", "triangles", "heights", "cell", "file",
    "to", "all", "entering", "within", "channels", "blocking", "meeting", "blockers_of", "most",
    "ignores", "centimetres_per_unit", "history", "at", "each_triangle",
    "step_height", "slope", "gravity", "fall_speed",
    "seconds", "velocity", "jump", "rise", "half_height"};
// clang-format on

static void refuse_unknown_key(fields *from, const char *name, const char *owner, key_set allowed)
{
    const char *choices[KEY_COUNT];
    size_t count = 0;
    for (key each = 0; each < KEY_COUNT; each++)
        if (allowed >> each & 1)
            choices[count++] = key_names[each];
    refuse(from, "unknown key \"%.80s\" in %s%s", name, owner, suggest(name, choices, count).text);
}

static int first_key(key_set keys)
{
    return (uint64_t)keys ? __builtin_ctzll((uint64_t)keys) : 64 + __builtin_ctzll((uint64_t)(keys >> 64));
}

void gather_fields(fields *from, json_t *object, const char *owner, key_set allowed, key_set required)
{
    for (void *at = json_object_iter(object); at && !from->failed; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        int found = find_word(name, key_names, KEY_COUNT);
        if (found < 0 || !((allowed | required) >> found & 1)) {
            refuse_unknown_key(from, name, owner, allowed | required);
        } else {
            from->values[found] = json_object_iter_value(at);
            required &= ~((key_set)1 << found);
        }
    }
    if (required)
        refuse(from, "%s needs \"%s\"", owner, key_names[first_key(required)]);
}

void allow_one_of(fields *from, key_set keys)
{
    const char *first = NULL;
    for (; keys; keys &= keys - 1) {
        int each = first_key(keys);
        if (from->values[each] && first)
            refuse(from, "give \"%s\" or \"%s\", not both", first, key_names[each]);
        else if (from->values[each])
            first = key_names[each];
    }
}

setting read_setting(fields *from, key which)
{
    const json_t *value = from->values[which];
    if (!value)
        return SETTING_KEEP;
    if (!json_is_boolean(value))
        refuse(from, "\"%s\" must be true or false", key_names[which]);
    return json_is_true(value) ? SETTING_ON : SETTING_OFF;
}

bool read_flag(fields *from, key which, bool fallback)
{
    return settled(read_setting(from, which), fallback);
}

int64_t read_integer(fields *from, key which, int64_t least, int64_t most, int64_t fallback)
{
    int64_t integer = fallback;
    if (from->values[which] &&
        (!read_json_integer(from->values[which], &integer) || integer < least || integer > most))
        refuse(from, "\"%s\" must be a whole number from %" PRId64 " to %" PRId64, key_names[which], least,
               most);
    return integer;
}

static const char *text_of(fields *from, const json_t *value, const char *what)
{
    if (json_is_string(value))
        return json_string_value(value);
    refuse(from, "\"%.80s\" must be a string", what);
    return "";
}

const char *read_text(fields *from, key which)
{
    return text_of(from, from->values[which], key_names[which]);
}

static int choice_of(fields *from, const json_t *value, const char *what, const char *const *choices,
                     size_t count)
{
    const char *word = text_of(from, value, what);
    int found = find_word(word, choices, count);
    if (found >= 0 || from->failed)
        return found < 0 ? 0 : found;
    refuse(from, "\"%.80s\" cannot be \"%.80s\"; the choices are %s", what, word, choices[0]);
    for (size_t i = 1; i < count; i++)
        fail(from->why, "%s, %s", from->why->text, choices[i]);
    return 0;
}

int read_choice(fields *from, key which, const char *const *choices, size_t count)
{
    return from->values[which] ? choice_of(from, from->values[which], key_names[which], choices, count) : 0;
}

static uint32_t number_name(fields *from, const char *name)
{
    if (from->in_handler && strcmp(name, "$self") == 0)
        return NAME_SELF;
    if (from->in_handler && strcmp(name, "$other") == 0)
        return NAME_OTHER;
    return id_table_add(&from->names->ids, name, strlen(name));
}

uint32_t read_name(fields *from, key which)
{
    const json_t *value = from->values[which];
    if (!value || (json_is_null(value) && (which == KEY_PARENT || which == KEY_SOCKET)))
        return NO_NAME;
    const char *name = read_text(from, which);
    if (which == KEY_SOCKET)
        return id_table_add(&from->names->bones, name, strlen(name));
    if (which == KEY_GEOMETRY)
        return id_table_add(&from->names->geometries, name, strlen(name));
    return number_name(from, name);
}

// Null past the last one, and after a mistake.
static const char *text_at(fields *from, key which, size_t index)
{
    const json_t *list = from->values[which];
    const char *text = json_string_value(json_array_get(list, index));
    if (!json_is_array(list) || (index < json_array_size(list) && !text))
        refuse(from, "\"%s\" must be a list of strings", key_names[which]);
    return text;
}

void read_names(fields *from, key which, operation_lists *lists)
{
    const char *name;
    for (size_t i = 0; (name = text_at(from, which, i)); i++)
        array_push(&lists->ignore, number_name(from, name));
}

bool read_numbers(fields *from, key which, double *numbers, size_t count)
{
    const json_t *value = from->values[which];
    if (!value)
        return false;
    if (count == 1 && json_is_number(value))
        numbers[0] = json_number_value(value);
    else if (count == 1)
        refuse(from, "\"%s\" must be a number", key_names[which]);
    else if (!read_json_numbers(value, numbers, count))
        refuse(from, "\"%s\" must be a list of %zu numbers", key_names[which], count);
    for (size_t i = 0; i < count; i++)
        if (fabs(numbers[i]) > OVL_MAX_COORDINATE)
            refuse(from, "\"%s\" holds %g, which is past the limit of %g", key_names[which], numbers[i],
                   OVL_MAX_COORDINATE);
    return !from->failed;
}

uint32_t read_transform(fields *from, ovl_transform *transform)
{
    double n[4] = {0};
    uint32_t parts = 0;
    *transform = ovl_identity();
    allow_one_of(from, KEY(POSITION) | KEY(BY));
    allow_one_of(from, KEY(ROTATION) | KEY(QUATERNION));
    if (read_numbers(from, KEY_POSITION, n, 3) || read_numbers(from, KEY_BY, n, 3)) {
        transform->position = ovl_vec(n[0], n[1], n[2]);
        parts |= OVL_POSITION;
    }
    if (read_numbers(from, KEY_ROTATION, n, 3)) {
        transform->rotation = ovl_quat_from_angles(n[0], n[1], n[2]);
        parts |= OVL_ROTATION;
    }
    if (read_numbers(from, KEY_QUATERNION, n, 4)) {
        if (n[0] == 0 && n[1] == 0 && n[2] == 0 && n[3] == 0)
            refuse(from, "\"quaternion\" is zero, which is no rotation");
        transform->rotation = (ovl_quat){n[0], n[1], n[2], n[3]};
        parts |= OVL_ROTATION;
    }
    if (read_numbers(from, KEY_SCALE, n, 3)) {
        transform->scale = ovl_vec(n[0], n[1], n[2]);
        parts |= OVL_SCALE;
    }
    return parts;
}

ovl_shape read_shape(fields *from)
{
    double n[3] = {0};
    ovl_shape shape = {OVL_SHAPE_NONE, {0, 0, 0}};
    allow_one_of(from, SHAPE_KEYS);
    if (read_numbers(from, KEY_BOX, n, 3))
        shape = ovl_box(n[0], n[1], n[2]);
    else if (read_numbers(from, KEY_SPHERE, n, 1))
        shape = ovl_sphere(n[0]);
    else if (read_numbers(from, KEY_CAPSULE, n, 2))
        shape = ovl_capsule(n[0], n[1]);
    if (n[0] < 0 || n[1] < 0 || n[2] < 0)
        refuse(from, "a shape's size cannot be negative");
    return shape;
}

// Channels are numbered as they are met, so that a scene has all 32 for names of its own.
static uint8_t number_channel(fields *from, const char *name)
{
    uint32_t channel = id_table_add(&from->names->channels, name, strlen(name));
    if (channel < OVL_CHANNEL_COUNT)
        return (uint8_t)channel;
    refuse(from, "channel \"%.80s\" is past the limit of %d channels in a scene", name, OVL_CHANNEL_COUNT);
    return 0;
}

static void read_responses(fields *from, uint8_t responses[OVL_CHANNEL_COUNT])
{
    static const char *const words[] = {
        [OVL_IGNORE] = "ignore", [OVL_OVERLAP] = "overlap", [OVL_BLOCK] = "block"};
    json_t *object = from->values[KEY_RESPONSES];
    if (!json_is_object(object))
        refuse(from, "\"responses\" must be an object, such as {\"default\":\"block\"}");

    const json_t *fallback = json_object_get(object, "default");
    memset(responses, fallback ? choice_of(from, fallback, "default", words, COUNT_OF(words)) : OVL_OVERLAP,
           OVL_CHANNEL_COUNT);
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        int response = choice_of(from, json_object_iter_value(at), name, words, COUNT_OF(words));
        if (strcmp(name, "default") != 0)
            responses[number_channel(from, name)] = (uint8_t)response;
    }
}

static const char *const preset_channels[OVL_CHANNEL_FIRST_FREE] = {
    [OVL_CHANNEL_WORLD_STATIC] = "world_static",
    [OVL_CHANNEL_WORLD_DYNAMIC] = "world_dynamic",
    [OVL_CHANNEL_PAWN] = "pawn",
    [OVL_CHANNEL_VISIBILITY] = "visibility",
};

// The library's preset, in the library's numbering of channels.
static ovl_filter read_profile(fields *from)
{
    const char *names[32] = {""};
    size_t count = 0;
    while (count < COUNT_OF(names) && ovl_profile_name((ovl_profile)count)) {
        names[count] = ovl_profile_name((ovl_profile)count);
        count++;
    }
    ovl_filter preset = ovl_default_filter();
    ovl_apply_profile(&preset, (ovl_profile)read_choice(from, KEY_PROFILE, names, count));
    return preset;
}

static void renumber_responses(fields *from, const ovl_filter *preset, uint8_t responses[OVL_CHANNEL_COUNT])
{
    uint8_t usual = preset->responses[OVL_CHANNEL_FIRST_FREE];
    memset(responses, usual, OVL_CHANNEL_COUNT);
    for (size_t i = 0; i < COUNT_OF(preset_channels); i++)
        if (preset->responses[i] != usual)
            responses[number_channel(from, preset_channels[i])] = preset->responses[i];
}

filter_change read_filter(fields *from, bool is_new_component)
{
    bool has_profile = from->values[KEY_PROFILE] != NULL;
    ovl_filter preset = has_profile ? read_profile(from) : ovl_default_filter();
    filter_change change = {.events = read_setting(from, KEY_EVENTS)};

    change.collision = read_setting(from, KEY_COLLISION);
    if (has_profile && change.collision == SETTING_KEEP)
        change.collision = preset.collision ? SETTING_ON : SETTING_OFF;

    const json_t *channel = from->values[KEY_CHANNEL];
    change.has_channel = channel || has_profile || is_new_component;
    if (change.has_channel)
        change.channel = number_channel(from, channel ? text_of(from, channel, "channel")
                                                      : preset_channels[preset.channel]);

    change.has_responses = from->values[KEY_RESPONSES] || has_profile;
    if (from->values[KEY_RESPONSES])
        read_responses(from, change.responses);
    else if (has_profile)
        renumber_responses(from, &preset, change.responses);
    return change;
}

ovl_query_filter read_view(fields *from)
{
    ovl_query_filter view = ovl_default_query_filter();
    if (from->values[KEY_CHANNELS]) {
        const char *name;
        view.channels = 0;
        for (size_t i = 0; (name = text_at(from, KEY_CHANNELS, i)); i++)
            view.channels |= 1U << number_channel(from, name);
    }
    view.each_triangle = read_flag(from, KEY_EACH_TRIANGLE, false);
    allow_one_of(from, KEY(BLOCKING) | KEY(MEETING));
    key channel = from->values[KEY_BLOCKING] ? KEY_BLOCKING : KEY_MEETING;
    if (from->values[channel]) {
        view.trace_channel = number_channel(from, read_text(from, channel));
        view.least_response = channel == KEY_BLOCKING ? OVL_BLOCK : OVL_OVERLAP;
    }
    return view;
}

static int by_name(const void *first, const void *second)
{
    uint32_t a = ((const bone *)first)->name, b = ((const bone *)second)->name;
    return (a > b) - (a < b);
}

void read_bones(fields *from, operation_lists *lists)
{
    json_t *object = from->values[KEY_BONES];
    if (!json_is_object(object))
        refuse(from, "\"bones\" must be an object, from names to transforms");
    if (json_object_size(object) > OVL_MAX_BONES)
        refuse(from, "there are more bones than the limit of %d", OVL_MAX_BONES);

    for (void *at = json_object_iter(object); at && !from->failed; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        fields inner = {.names = from->names, .why = from->why};
        if (!json_is_object(json_object_iter_value(at)))
            refuse(&inner, "bone \"%.80s\" must be an object, such as {\"position\":[0,0,0]}", name);
        gather_fields(&inner, json_object_iter_value(at), "a bone", TRANSFORM_KEYS, 0);

        bone next = {.name = id_table_add(&from->names->bones, name, strlen(name))};
        next.parts = read_transform(&inner, &next.transform);
        array_push(&lists->bones, next);
        from->failed = inner.failed;
    }
    if (lists->bones.count)
        qsort(lists->bones.items, lists->bones.count, sizeof(bone), by_name);
}
