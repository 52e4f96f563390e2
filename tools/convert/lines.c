#include "convert/lines.h"

#include "support/text.h"

#include <inttypes.h>
#include <math.h>

static void put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, must_have(value));
}

static void add_item(json_t *array, json_t *value)
{
    json_array_append_new(array, must_have(value));
}

static json_t *new_operation(json_t *list, const char *name)
{
    json_t *operation = must_have(json_object());
    put_text(operation, "op", name);
    add_item(list, operation);
    return operation;
}

json_t *add_operation(scene_lines *lines, const char *name)
{
    return new_operation(lines->operations, name);
}

json_t *add_for_component(scene_lines *lines, const char *name, ovl_component component)
{
    json_t *operation = add_operation(lines, name);
    put_component(lines, operation, "component", component);
    return operation;
}

json_t *add_for_actor(scene_lines *lines, const char *name, ovl_actor actor)
{
    json_t *operation = add_operation(lines, name);
    put_actor(lines, operation, "actor", actor);
    return operation;
}

void put_text(json_t *operation, const char *key, const char *text)
{
    put(operation, key, json_string(text));
}

// Whole numbers read better without ".0". Null is a hole among heights, and anywhere else a scene refuses it.
static json_t *number_value(double number)
{
    if (!isfinite(number))
        return json_null();
    return fabs(number) < 1e15 && number == trunc(number) ? json_integer((json_int_t)number)
                                                          : json_real(number);
}

static json_t *number_list(const double *numbers, size_t count)
{
    json_t *list = must_have(json_array());
    for (size_t i = 0; i < count; i++)
        add_item(list, number_value(numbers[i]));
    return list;
}

static json_t *vector_value(ovl_vec3 vector)
{
    return number_list((double[]){vector.x, vector.y, vector.z}, 3);
}

void put_number(json_t *operation, const char *key, double number)
{
    put(operation, key, number_value(number));
}

void put_vector(json_t *operation, const char *key, ovl_vec3 vector)
{
    put(operation, key, vector_value(vector));
}

void put_flag(json_t *operation, const char *key, bool value, bool by_default)
{
    if (value != by_default)
        put(operation, key, json_boolean(value));
}

static json_t *id_value(const scene_lines *lines, uint64_t user_data)
{
    char room[INPUT_NAME_ROOM];
    return json_string(lines->source->name(lines->source, user_data, false, room));
}

void put_id(const scene_lines *lines, json_t *operation, const char *key, uint64_t user_data)
{
    put(operation, key, id_value(lines, user_data));
}

// A handle that names nothing gets no key. The world is about to refuse its call.
void put_component(const scene_lines *lines, json_t *operation, const char *key, ovl_component component)
{
    ovl_component_info info;
    if (ovl_get_component(lines->world, component, &info) == OVL_OK)
        put_id(lines, operation, key, info.user_data);
}

void put_actor(const scene_lines *lines, json_t *operation, const char *key, ovl_actor actor)
{
    ovl_actor_info info;
    if (ovl_get_actor(lines->world, actor, &info) == OVL_OK)
        put_id(lines, operation, key, info.user_data);
}

void put_actors(const scene_lines *lines, json_t *operation, const char *key, const ovl_actor *actors,
                size_t count, bool always)
{
    json_t *list = must_have(json_array());
    ovl_actor_info info;
    for (size_t i = 0; i < count; i++)
        if (ovl_get_actor(lines->world, actors[i], &info) == OVL_OK)
            add_item(list, id_value(lines, info.user_data));
    if (always || json_array_size(list) > 0)
        json_object_set(operation, key, list);
    json_decref(list);
}

void put_transform(json_t *operation, const ovl_transform *transform, unsigned parts)
{
    ovl_quat turn = transform->rotation;
    if (parts & OVL_POSITION)
        put_vector(operation, "position", transform->position);
    if (parts & OVL_ROTATION)
        put(operation, "quaternion", number_list((double[]){turn.x, turn.y, turn.z, turn.w}, 4));
    if (parts & OVL_SCALE)
        put_vector(operation, "scale", transform->scale);
}

static bool is_all(ovl_vec3 vector, double value)
{
    return vector.x == value && vector.y == value && vector.z == value;
}

unsigned changed_parts(const ovl_transform *transform)
{
    ovl_quat turn = transform->rotation;
    return (is_all(transform->position, 0) ? 0U : OVL_POSITION) |
           (is_all(ovl_vec(turn.x, turn.y, turn.z), 0) && turn.w == 1 ? 0U : OVL_ROTATION) |
           (is_all(transform->scale, 1) ? 0U : OVL_SCALE);
}

static void put_heights(json_t *operation, const ovl_geometry *geometry, const ovl_geometry_info *info)
{
    json_t *rows = must_have(json_array());
    for (uint32_t j = 0; j < info->rows; j++) {
        json_t *row = must_have(json_array());
        for (uint32_t i = 0; i < info->columns; i++)
            add_item(row, number_value(ovl_get_geometry_point(geometry, j * info->columns + i).z));
        add_item(rows, row);
    }
    put(operation, "heights", rows);
    put(operation, "cell", number_list((double[]){info->cell_x, info->cell_y}, 2));
}

static void put_points(json_t *operation, const ovl_geometry *geometry, const ovl_geometry_info *info)
{
    json_t *points = must_have(json_array());
    for (uint32_t i = 0; i < info->point_count; i++)
        add_item(points, vector_value(ovl_get_geometry_point(geometry, i)));
    put(operation, info->kind == OVL_GEOMETRY_HULL ? "hull" : "vertices", points);
    if (info->kind == OVL_GEOMETRY_HULL)
        return;
    json_t *triangles = must_have(json_array());
    for (uint32_t i = 0, corners[3]; i < info->face_count; i++) {
        ovl_get_geometry_face(geometry, i, corners, 3);
        add_item(triangles, vector_value(ovl_vec(corners[0], corners[1], corners[2])));
    }
    put(operation, "triangles", triangles);
}

static void put_geometry(scene_lines *lines, json_t *operation, const ovl_geometry *geometry)
{
    uintptr_t address = (uintptr_t)geometry;
    uint32_t number = id_table_add(&lines->geometry_numbers, (const char *)&address, sizeof address);
    char id[32];
    snprintf(id, sizeof id, "geometry%" PRIu32, number);
    put_text(operation, "geometry", id);
    if (number < lines->geometries.count)
        return;
    ovl_retain_geometry(geometry);
    array_push(&lines->geometries, geometry);
    json_t *definition = new_operation(lines->geometry_operations, "geometry");
    ovl_geometry_info info = ovl_get_geometry_info(geometry);
    put_text(definition, "id", id);
    (info.kind == OVL_GEOMETRY_HEIGHT_FIELD ? put_heights : put_points)(definition, geometry, &info);
}

void put_shape(scene_lines *lines, json_t *operation, const ovl_shape *shape, const ovl_geometry *geometry)
{
    if (geometry)
        put_geometry(lines, operation, geometry);
    else if (shape->kind == OVL_SHAPE_BOX)
        put_vector(operation, "box", shape->size);
    else if (shape->kind == OVL_SHAPE_SPHERE)
        put_number(operation, "sphere", shape->size.x);
    else if (shape->kind == OVL_SHAPE_CAPSULE)
        put(operation, "capsule", number_list((double[]){shape->size.x, shape->size.z}, 2));
}

typedef struct short_name {
    char text[24];
} short_name;

static short_name channel_name(unsigned channel)
{
    static const char *const known[OVL_CHANNEL_FIRST_FREE] = {"world_static", "world_dynamic", "pawn",
                                                              "visibility"};
    short_name name;
    if (channel < COUNT_OF(known))
        snprintf(name.text, sizeof name.text, "%s", known[channel]);
    else
        snprintf(name.text, sizeof name.text, "channel%u", channel);
    return name;
}

static short_name bone_name(uint32_t bone)
{
    short_name name;
    snprintf(name.text, sizeof name.text, "bone%" PRIu32, bone);
    return name;
}

void put_filter(json_t *operation, const ovl_filter *filter, bool whole)
{
    static const char *const words[] = {
        [OVL_IGNORE] = "ignore", [OVL_OVERLAP] = "overlap", [OVL_BLOCK] = "block"};
    put_flag(operation, "events", filter->events, whole ? !filter->events : true);
    put_flag(operation, "collision", filter->collision, whole ? !filter->collision : true);
    if (whole || filter->channel != OVL_CHANNEL_WORLD_DYNAMIC)
        put_text(operation, "channel", channel_name(filter->channel).text);

    uint8_t usual = filter->responses[OVL_CHANNEL_COUNT - 1];
    json_t *responses = must_have(json_object());
    if (usual != OVL_OVERLAP)
        put_text(responses, "default", words[usual]);
    for (unsigned channel = 0; channel < OVL_CHANNEL_COUNT; channel++)
        if (filter->responses[channel] != usual)
            put_text(responses, channel_name(channel).text, words[filter->responses[channel]]);
    if (whole || json_object_size(responses) > 0)
        json_object_set(operation, "responses", responses);
    json_decref(responses);
}

void put_view(const scene_lines *lines, json_t *operation, const ovl_query_filter *filter)
{
    put_actors(lines, operation, "ignore", filter->ignore, filter->ignore_count, false);
    put_component(lines, operation, "blockers_of", filter->blockers_of);
    put_flag(operation, "each_triangle", filter->each_triangle, false);
    if (filter->at)
        put_number(operation, "at", (double)filter->at->frame + filter->at->fraction);
    if (filter->least_response != OVL_IGNORE)
        put_text(operation, filter->least_response == OVL_BLOCK ? "blocking" : "meeting",
                 channel_name(filter->trace_channel).text);
    if (filter->channels == UINT32_MAX)
        return;
    json_t *channels = must_have(json_array());
    for (unsigned channel = 0; channel < OVL_CHANNEL_COUNT; channel++)
        if (filter->channels >> channel & 1)
            add_item(channels, json_string(channel_name(channel).text));
    put(operation, "channels", channels);
}

void put_socket(json_t *operation, int32_t socket)
{
    if (socket != OVL_NO_SOCKET)
        put_text(operation, "socket", bone_name((uint32_t)socket).text);
}

void put_bones(json_t *operation, const ovl_transform *bones, uint32_t first, uint32_t count, unsigned parts)
{
    json_t *all = must_have(json_object());
    for (uint32_t i = 0; i < count; i++) {
        json_t *bone = must_have(json_object());
        put_transform(bone, &bones[i], parts ? parts : changed_parts(&bones[i]));
        put(all, bone_name(first + i).text, bone);
    }
    put(operation, "bones", all);
}

void free_scene_lines(scene_lines *lines)
{
    for (size_t i = 0; i < lines->geometries.count; i++)
        ovl_release_geometry(lines->geometries.items[i]);
    array_free(&lines->geometries);
    id_table_free(&lines->geometry_numbers);
}
