// The lower half of glTF 2.0: its JSON, and the buffers, views and accessors that hold its numbers.
// Only open_gltf's messages name the file.
#pragma once

#include "support/line_reader.h"
#include "support/memory.h"

#include <jansson.h>

typedef struct byte_span {
    const uint8_t *bytes;
    size_t size;
} byte_span;

typedef struct gltf_buffer {
    void *bytes; // null until it is needed
    size_t size;
} gltf_buffer;

typedef struct gltf {
    const char *path;
    json_t *root;
    byte_span chunk; // a GLB's own buffer
    ARRAY(gltf_buffer) buffers;
} gltf;

typedef ARRAY(double) number_list;

#define ANY_COUNT SIZE_MAX

// Reads the JSON of either form. A GLB's buffer stays in `source`. Close the file even if this fails.
bool open_gltf(gltf *file, line_reader *source, problem *why);
void close_gltf(gltf *file);

// The object that `index` names in one of the top lists, such as "meshes". Null on failure.
const json_t *find_gltf_item(const gltf *file, const char *list, const json_t *index, problem *why);

// An accessor's numbers. Each element must have `width` of them: 1, 3, 4 or 16. There must be `count`
// elements, unless that is ANY_COUNT.
bool read_accessor(gltf *file, const json_t *index, size_t width, size_t count, number_list *numbers,
                   problem *why);
