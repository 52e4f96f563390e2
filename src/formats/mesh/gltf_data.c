#include "formats/mesh/gltf_data.h"

#include "support/json_lines.h"
#include "support/text.h"

#include <overlap/overlap.h>

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <resolv.h>
#include <string.h>
#include <sys/stat.h>

// The values of "componentType".
enum {
    GLTF_INT8 = 5120,
    GLTF_UINT8,
    GLTF_INT16,
    GLTF_UINT16,
    GLTF_UINT32 = 5125,
    GLTF_FLOAT
};

enum {
    GLB_HEADER = 12,
    CHUNK_HEADER = 8,
    MAX_BARE_ELEMENTS = 1 << 16 // of an accessor with no view, which takes memory but no room in the file
};

// A run of elements in a buffer view.
typedef struct run_layout {
    size_t type, width, count;
    bool normalized;
} run_layout;

static uint32_t little_endian(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0;
    while (size > 0)
        value = value << 8 | bytes[--size];
    return value;
}

// Finds a GLB's first chunks of JSON and of binary data.
static bool split_glb(byte_span whole, byte_span *json, byte_span *binary, problem *why)
{
    size_t size = whole.size < GLB_HEADER ? SIZE_MAX : little_endian(whole.bytes + 8, 4);
    if (size > whole.size)
        return fail(why, "it is cut short, at %zu bytes", whole.size);
    if (little_endian(whole.bytes + 4, 4) != 2)
        return fail(why, "it is GLB version %u, and only 2 is read", little_endian(whole.bytes + 4, 4));
    *json = (byte_span){0};
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= size;) {
        byte_span chunk = {whole.bytes + at + CHUNK_HEADER, little_endian(whole.bytes + at, 4)};
        if (chunk.size > size - at - CHUNK_HEADER)
            return fail(why, "the chunk at byte %zu reaches past the end", at);
        if (!json->bytes && memcmp(whole.bytes + at + 4, "JSON", 4) == 0)
            *json = chunk;
        if (!binary->bytes && memcmp(whole.bytes + at + 4, "BIN", 4) == 0)
            *binary = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    return json->bytes || fail(why, "it has no JSON chunk");
}

typedef struct json_feed {
    line_reader *source;
    uint64_t given;
    bool failed;
    problem *why;
} json_feed;

static size_t feed_json(void *room, size_t size, void *context)
{
    json_feed *feed = context;
    size_t count = 0;
    const char *bytes = peek_bytes(feed->source, 1, &count, feed->why);
    if (bytes && feed->given > UINT32_MAX)
        fail(feed->why, "%s: larger than the limit of 4 GiB", lines_name(feed->source));
    feed->failed = !bytes || feed->given > UINT32_MAX;
    if (feed->failed)
        return 0;
    count = count < size ? count : size;
    memcpy(room, bytes, count);
    skip_bytes(feed->source, count);
    feed->given += count;
    return count;
}

// The text is streamed, so that what is not JSON is refused before much of it is unpacked. Names and extras
// may hold anything, and no number that is used here needs more than a double.
static bool parse_gltf(gltf *file, line_reader *source, problem *why)
{
    size_t count;
    const char *start = peek_bytes(source, 3, &count, why);
    if (!start)
        return false;
    size_t mark = strncmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0,
           first = mark + strspn(start + mark, " \t\r\n");
    if (first < count && start[first] != '{')
        return fail(why, "%s: it is not glTF, as it starts with neither a JSON object nor GLB's header",
                    file->path);
    skip_bytes(source, mark);
    json_error_t error;
    json_feed feed = {.source = source, .why = why};
    file->root = json_load_callback(feed_json, &feed, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error);
    return !feed.failed &&
           (file->root || fail_at(why, file->path, error.line, "not valid JSON in UTF-8: %s", error.text));
}

bool open_gltf(gltf *file, line_reader *source, problem *why)
{
    file->path = lines_name(source);
    size_t size;
    const char *bytes = peek_bytes(source, GLB_HEADER, &size, why);
    if (bytes && strncmp(bytes, "glTF", 4) != 0)
        return parse_gltf(file, source, why);
    if (bytes && size >= GLB_HEADER)
        bytes = peek_bytes(source, little_endian((const uint8_t *)bytes + 8, 4), &size, why);
    if (!bytes)
        return false;
    byte_span json = {0};
    if (!split_glb((byte_span){(const uint8_t *)bytes, size}, &json, &file->chunk, why))
        return fail(why, "%s: %s", file->path, why->text);
    line_reader *text = open_lines_in_memory(file->path, json.bytes, json.size);
    bool parsed = parse_gltf(file, text, why);
    close_lines(text);
    return parsed;
}

const json_t *find_gltf_item(const gltf *file, const char *list, const json_t *index, problem *why)
{
    const json_t *items = json_object_get(file->root, list), *item = NULL;
    int64_t place;
    if (!read_json_integer(index, &place))
        fail(why, "an index into \"%s\" is missing, or is not a whole number", list);
    else if (!json_is_object(item = json_array_get(items, (size_t)place)))
        fail(why, "there is no %s[%lld]", list, (long long)place);
    return json_is_object(item) ? item : NULL;
}

// An absent key gives 0.
static bool read_size(const json_t *object, const char *key, size_t *size, problem *why)
{
    const json_t *value = json_object_get(object, key);
    int64_t number = 0;
    bool read = !value || (read_json_integer(value, &number) && number >= 0 && number <= UINT32_MAX);
    *size = (size_t)number;
    return read || fail(why, "\"%s\" must be a whole number from 0 to %u", key, UINT32_MAX);
}

static bool decode_buffer(const char *uri, gltf_buffer *buffer, problem *why)
{
    const char *data = strstr(uri, ";base64,");
    buffer->bytes = allocate(strlen(uri), 1);
    int size = data ? b64_pton(data + strlen(";base64,"), buffer->bytes, strlen(uri)) : -1;
    buffer->size = size < 0 ? 0 : (size_t)size;
    return size >= 0 || fail(why, "a buffer's data is not valid base64");
}

// A buffer may start with any bytes, even those of gzip, so it is taken as it is.
static bool read_buffer_file(const char *path, gltf_buffer *buffer, problem *why)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fail(why, "cannot read %s: %s", path, strerror(errno));
    struct stat status;
    bool fits = fstat(fileno(stream), &status) == 0 && status.st_size <= UINT32_MAX;
    if (fits) {
        buffer->bytes = allocate((size_t)status.st_size, 1);
        buffer->size = fread(buffer->bytes, 1, (size_t)status.st_size, stream);
    }
    fclose(stream);
    return fits || fail(why, "%s: larger than the limit of 4 GiB", path);
}

static bool load_buffer(const gltf *file, const char *uri, gltf_buffer *buffer, problem *why)
{
    char *name = format_text("./%s", uri), *out = name;
    for (const char *in = name; *in; in++) {
        *out++ = *in;
        if (*in == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            out[-1] = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        }
    }
    *out = '\0';
    char *path = path_from(file->path, name);
    bool read = read_buffer_file(path, buffer, why);
    free(path);
    free(name);
    return read;
}

static bool find_buffer(gltf *file, const json_t *index, byte_span *span, problem *why)
{
    const json_t *described = find_gltf_item(file, "buffers", index, why);
    if (!described)
        return false;
    const char *uri = json_string_value(json_object_get(described, "uri"));
    size_t place = (size_t)json_number_value(index);
    if (!uri) {
        *span = file->chunk;
        return (place == 0 && span->bytes) || fail(why, "buffers[%zu] has no \"uri\"", place);
    }
    array_resize(&file->buffers, json_array_size(json_object_get(file->root, "buffers")));
    gltf_buffer *buffer = &file->buffers.items[place];
    if (!buffer->bytes &&
        !(strncmp(uri, "data:", strlen("data:")) == 0 ? decode_buffer(uri, buffer, why)
                                                      : load_buffer(file, uri, buffer, why)))
        return false;
    *span = (byte_span){buffer->bytes, buffer->size};
    return true;
}

static bool find_view(gltf *file, const json_t *index, byte_span *span, size_t *stride, problem *why)
{
    const json_t *view = find_gltf_item(file, "bufferViews", index, why);
    size_t offset, length;
    if (!view || !read_size(view, "byteOffset", &offset, why) ||
        !read_size(view, "byteLength", &length, why) || !read_size(view, "byteStride", stride, why) ||
        !find_buffer(file, json_object_get(view, "buffer"), span, why))
        return false;
    if (offset > span->size || length > span->size - offset)
        return fail(why, "its view reaches past the %zu bytes of the buffer, which may be cut short",
                    span->size);
    *span = (byte_span){span->bytes + offset, length};
    return true;
}

// 0 for an unknown type.
static size_t size_of(size_t type)
{
    return type == GLTF_INT8 || type == GLTF_UINT8     ? 1
           : type == GLTF_INT16 || type == GLTF_UINT16 ? 2
           : type == GLTF_UINT32 || type == GLTF_FLOAT ? 4
                                                       : 0;
}

static double number_at(const uint8_t *bytes, const run_layout *layout)
{
    size_t size = size_of(layout->type);
    uint32_t bits = little_endian(bytes, size);
    if (layout->type == GLTF_FLOAT) {
        float real;
        memcpy(&real, &bits, sizeof real);
        return real;
    }
    double range = (double)(UINT64_C(1) << 8 * size);
    double most = (layout->type == GLTF_INT8 || layout->type == GLTF_INT16 ? range / 2 : range) - 1;
    double whole = bits > most ? bits - range : bits;
    return layout->normalized ? fmax(whole / most, -1) : whole;
}

// `place` is the object that has the "bufferView" and "byteOffset".
static bool read_run(gltf *file, const json_t *place, run_layout layout, number_list *numbers, problem *why)
{
    byte_span view;
    size_t offset, stride, size = size_of(layout.type), element = size * layout.width;
    if (size == 0)
        return fail(why, "\"componentType\" cannot be %zu", layout.type);
    if (!read_size(place, "byteOffset", &offset, why) ||
        !find_view(file, json_object_get(place, "bufferView"), &view, &stride, why))
        return false;
    stride = stride ? stride : element;
    if (stride < element)
        return fail(why, "\"byteStride\" is less than the size of an element");
    if (layout.count > 0 && offset + (uint64_t)(layout.count - 1) * stride + element > view.size)
        return fail(why, "its %zu elements reach past the %zu bytes of its view", layout.count, view.size);
    array_resize(numbers, layout.count * layout.width);
    for (size_t i = 0; i < layout.count; i++)
        for (size_t k = 0; k < layout.width; k++)
            numbers->items[i * layout.width + k] =
                number_at(view.bytes + offset + i * stride + k * size, &layout);
    return true;
}

// A sparse accessor lists elements that replace those in its view, or zeros if it has none.
static bool apply_sparse(gltf *file, const json_t *sparse, run_layout layout, number_list *numbers,
                         problem *why)
{
    const json_t *indices = json_object_get(sparse, "indices");
    number_list places = {0}, values = {0};
    run_layout of_places = {.width = 1}, of_values = layout;
    bool read = read_size(sparse, "count", &of_places.count, why) &&
                read_size(indices, "componentType", &of_places.type, why) &&
                read_run(file, indices, of_places, &places, why);
    of_values.count = places.count;
    read = read && read_run(file, json_object_get(sparse, "values"), of_values, &values, why);
    for (size_t i = 0; read && values.items && i < places.count; i++) {
        double place = places.items[i];
        read = (place >= 0 && place < (double)layout.count) ||
               fail(why, "it has no element %.0f to replace", place);
        for (size_t k = 0; read && k < layout.width; k++)
            numbers->items[(size_t)place * layout.width + k] = values.items[i * layout.width + k];
    }
    array_free(&places);
    array_free(&values);
    return read;
}

static bool read_elements(gltf *file, const json_t *accessor, size_t width, size_t count,
                          number_list *numbers, problem *why)
{
    const char *type = json_string_value(json_object_get(accessor, "type"));
    const char *wanted = width == 1 ? "SCALAR" : width == 3 ? "VEC3" : width == 4 ? "VEC4" : "MAT4";
    if (!type || strcmp(type, wanted) != 0)
        return fail(why, "its \"type\" must be \"%s\"", wanted);
    run_layout layout = {.width = width, .normalized = json_is_true(json_object_get(accessor, "normalized"))};
    if (!read_size(accessor, "componentType", &layout.type, why) ||
        !read_size(accessor, "count", &layout.count, why))
        return false;
    bool has_view = json_object_get(accessor, "bufferView");
    size_t most = has_view ? 3 * (size_t)OVL_MAX_TRIANGLES / width : MAX_BARE_ELEMENTS;
    if (count == ANY_COUNT && layout.count > most)
        return fail(why, "its \"count\" is past the limit of %zu", most);
    if (count != ANY_COUNT && layout.count != count)
        return fail(why, "it has %zu elements, where %zu are wanted", layout.count, count);
    numbers->count = 0;
    if (!has_view)
        array_resize(numbers, layout.count * width);
    const json_t *sparse = json_object_get(accessor, "sparse");
    return (!has_view || read_run(file, accessor, layout, numbers, why)) &&
           (!sparse || apply_sparse(file, sparse, layout, numbers, why));
}

bool read_accessor(gltf *file, const json_t *index, size_t width, size_t count, number_list *numbers,
                   problem *why)
{
    const json_t *accessor = find_gltf_item(file, "accessors", index, why);
    return accessor && (read_elements(file, accessor, width, count, numbers, why) ||
                        fail(why, "accessors[%.0f]: %s", json_number_value(index), why->text));
}

void close_gltf(gltf *file)
{
    for (size_t i = 0; i < file->buffers.count; i++)
        free(file->buffers.items[i].bytes);
    array_free(&file->buffers);
    json_decref(file->root);
}
