// The lower half of glTF 2.0: its JSON, and the buffers, views and accessors that hold its numbers.
// Messages do not name the glTF file yet.
#pragma once

#include "support/memory.h"
#include "support/problem.h"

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

// The object that `index` names in one of the top lists, such as "meshes". Null on failure.
const json_t *find_gltf_item(const gltf *file, const char *list, const json_t *index, problem *why);

// An accessor's numbers. It must have `width` of them, 1 or 3, in each element.
bool read_accessor(gltf *file, const json_t *index, size_t width, number_list *numbers, problem *why);

void close_gltf(gltf *file);

static inline uint32_t little_endian(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0;
    while (size > 0)
        value = value << 8 | bytes[--size];
    return value;
}
