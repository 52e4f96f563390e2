// Builds the lines of a scene, a key at a time.
#pragma once

#include "formats/input/input.h"
#include "support/id_table.h"

#include <jansson.h>

typedef struct scene_lines {
    const input *source;
    const ovl_world *world;                 // which gives the ids of handles
    json_t *operations;                     // those made since they were last taken
    json_t *geometry_operations;            // likewise; each must come before the first that uses it
    id_table geometry_numbers;              // by address
    ARRAY(const ovl_geometry *) geometries; // held, so that no other can take an address

    int64_t first_frame; // that the scene can remember
    bool in_step;        // so a query's line will come after that step
    bool has_lost_query;
} scene_lines;

// Adds an operation to `operations`, and returns it for its keys to be put in.
json_t *add_operation(scene_lines *lines, const char *name);

// The same, with the key "component" or "actor".
json_t *add_for_component(scene_lines *lines, const char *name, ovl_component component);
json_t *add_for_actor(scene_lines *lines, const char *name, ovl_actor actor);

void put_text(json_t *operation, const char *key, const char *text);
void put_number(json_t *operation, const char *key, double number);
void put_vector(json_t *operation, const char *key, ovl_vec3 vector);

// Leaves the key out if it has its default value.
void put_flag(json_t *operation, const char *key, bool value, bool by_default);

void put_id(const scene_lines *lines, json_t *operation, const char *key, uint64_t user_data);
void put_component(const scene_lines *lines, json_t *operation, const char *key, ovl_component component);
void put_actor(const scene_lines *lines, json_t *operation, const char *key, ovl_actor actor);

// Leaves out destroyed actors, and the key if `always` is off and none is left.
void put_actors(const scene_lines *lines, json_t *operation, const char *key, const ovl_actor *actors,
                size_t count, bool always);

void put_transform(json_t *operation, const ovl_transform *transform, unsigned parts);

// For the parts of a transform whose absence means the identity.
unsigned changed_parts(const ovl_transform *transform);

void put_shape(scene_lines *lines, json_t *operation, const ovl_shape *shape, const ovl_geometry *geometry);

// Unless `whole`, it leaves out the keys that have a new component's defaults.
void put_filter(json_t *operation, const ovl_filter *filter, bool whole);

void put_view(const scene_lines *lines, json_t *operation, const ovl_query_filter *filter);
void put_socket(json_t *operation, int32_t socket);

// With no `parts`, each bone gets those that differ from the identity's.
void put_bones(json_t *operation, const ovl_transform *bones, uint32_t first, uint32_t count, unsigned parts);

// The two lists of operations are the caller's to make and to free.
void free_scene_lines(scene_lines *lines);
