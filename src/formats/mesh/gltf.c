// The upper half of glTF 2.0: the file's two forms, and its scene's nodes as one mesh.
//
// The libraries that Debian has for it are C++, or drop faces with bad indices without failing.
#include "formats/mesh/gltf.h"

#include "formats/mesh/gltf_data.h"
#include "support/json_lines.h"
#include "support/text.h"

#include <math.h>

// The values of a primitive's "mode". Those below are points and lines.
enum {
    MODE_TRIANGLES = 4,
    MODE_STRIP,
    MODE_FAN
};

enum {
    GLB_HEADER = 12,
    CHUNK_HEADER = 8
};

// Column by column, as glTF has it. Nested scales can shear, which an ovl_transform cannot.
typedef struct matrix {
    double at[16];
} matrix;

static const matrix identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};

typedef struct gatherer {
    gltf file;
    triangle_mesh *mesh;
    bool *visited; // by node
    number_list positions, indices;
} gatherer;

static matrix product(const matrix *outer, const matrix *inner)
{
    matrix both = {{0}};
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            for (int k = 0; k < 4; k++)
                both.at[4 * column + row] += outer->at[4 * k + row] * inner->at[4 * column + k];
    return both;
}

// An absent key leaves the numbers as they are.
static bool read_list(const json_t *node, const char *key, double *numbers, size_t count, problem *why)
{
    const json_t *list = json_object_get(node, key);
    return !list || read_json_numbers(list, numbers, count) ||
           fail(why, "\"%s\" must be a list of %zu numbers", key, count);
}

static bool read_placement(const json_t *node, matrix *local, problem *why)
{
    double at[3] = {0, 0, 0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (!read_list(node, "translation", at, 3, why) || !read_list(node, "rotation", turn, 4, why) ||
        !read_list(node, "scale", scale, 3, why))
        return false;
    double x = turn[0], y = turn[1], z = turn[2], w = turn[3], square = x * x + y * y + z * z + w * w;
    if (square == 0)
        return fail(why, "\"rotation\" is zero, which is no rotation");
    double k = 2 / square;
    // clang-format off
    *local = (matrix){{1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w), 0,
                       k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w), 0,
                       k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y), 0,
                       at[0], at[1], at[2], 1}};
    // clang-format on
    for (int cell = 0; cell < 12; cell++)
        local->at[cell] *= scale[cell / 4];
    return read_list(node, "matrix", local->at, 16, why);
}

static bool add_points(triangle_mesh *mesh, const number_list *positions, const matrix *place, problem *why)
{
    for (size_t i = 0; i < positions->count; i += 3) {
        const double *given = positions->items + i, *m = place->at;
        double at[3];
        for (int k = 0; k < 3; k++) {
            at[k] = m[k] * given[0] + m[4 + k] * given[1] + m[8 + k] * given[2] + m[12 + k];
            if (!(fabs(at[k]) <= OVL_MAX_COORDINATE))
                return fail(why, "vertex %zu is not finite, or is past the limit of %g", i / 3,
                            OVL_MAX_COORDINATE);
        }
        array_push(&mesh->points, ovl_vec(at[0], at[1], at[2]));
    }
    return true;
}

// With no `indices`, the vertices are taken in order. They are yet to be added to the mesh.
static bool add_triangles(triangle_mesh *mesh, int64_t mode, const number_list *indices, size_t vertices,
                          problem *why)
{
    size_t count = indices ? indices->count : vertices, stride = mode == MODE_TRIANGLES ? 3 : 1;
    if (count % stride != 0)
        return fail(why, "%zu corners do not make whole triangles", count);
    if (mesh->points.count + vertices > OVL_MAX_TRIANGLES ||
        mesh->triangles.count + count / stride > OVL_MAX_TRIANGLES)
        return fail(why, "there are more vertices or triangles than the limit of %d", OVL_MAX_TRIANGLES);
    for (size_t i = 0; i + 2 < count; i += stride) {
        size_t places[3] = {mode == MODE_FAN ? 0 : i, i + 1, i + 2};
        triangle added;
        for (int k = 0; k < 3; k++) {
            double index = indices ? indices->items[places[k]] : (double)places[k];
            if (!(index >= 0 && index < (double)vertices) || index != floor(index))
                return fail(why, "there is no vertex %.10g: the primitive has %zu", index, vertices);
            added.corners[k] = (uint32_t)(mesh->points.count + (size_t)index);
        }
        array_push(&mesh->triangles, added);
    }
    return true;
}

static bool add_primitive(gatherer *self, const json_t *primitive, const matrix *place, problem *why)
{
    const json_t *positions = json_object_get(json_object_get(primitive, "attributes"), "POSITION");
    const json_t *indices = json_object_get(primitive, "indices"),
                 *given = json_object_get(primitive, "mode");
    int64_t mode = MODE_TRIANGLES;
    if (given && (!read_json_integer(given, &mode) || mode < 0 || mode > MODE_FAN))
        return fail(why, "\"mode\" must be a whole number from 0 to %d", MODE_FAN);
    if (mode < MODE_TRIANGLES || !positions)
        return true;
    return read_accessor(&self->file, positions, 3, &self->positions, why) &&
           (!indices || read_accessor(&self->file, indices, 1, &self->indices, why)) &&
           add_triangles(self->mesh, mode, indices ? &self->indices : NULL, self->positions.count / 3, why) &&
           add_points(self->mesh, &self->positions, place, why);
}

static bool add_mesh(gatherer *self, const json_t *index, const matrix *place, problem *why)
{
    const json_t *mesh = find_gltf_item(&self->file, "meshes", index, why);
    const json_t *primitives = json_object_get(mesh, "primitives");
    if (mesh && !json_is_array(primitives))
        return fail(why, "meshes[%.0f] needs \"primitives\", as a list", json_number_value(index));
    for (size_t i = 0; i < json_array_size(primitives); i++)
        if (!add_primitive(self, json_array_get(primitives, i), place, why))
            return fail(why, "meshes[%.0f].primitives[%zu]: %s", json_number_value(index), i, why->text);
    return mesh != NULL;
}

// Adds the node's own mesh, and gives the place that its children hang from.
static bool add_node(gatherer *self, const json_t *node, const matrix *parent, matrix *place, problem *why)
{
    const json_t *mesh = json_object_get(node, "mesh");
    matrix local = identity;
    if (json_object_get(json_object_get(node, "extensions"), "EXT_mesh_gpu_instancing"))
        return fail(why, "EXT_mesh_gpu_instancing is not read; export each instance as a node");
    if (!read_placement(node, &local, why))
        return false;
    *place = product(parent, &local);
    return !mesh || add_mesh(self, mesh, place, why);
}

static bool add_nodes(gatherer *self, const json_t *indices, const matrix *parent, int depth, problem *why)
{
    if (indices && !json_is_array(indices))
        return fail(why, "a scene's \"nodes\" and a node's \"children\" must be lists");
    for (size_t i = 0; i < json_array_size(indices); i++) {
        const json_t *node = find_gltf_item(&self->file, "nodes", json_array_get(indices, i), why);
        if (!node)
            return false;
        size_t index = (size_t)json_number_value(json_array_get(indices, i));
        if (self->visited[index])
            return fail(why, "nodes[%zu] has two parents, or is its own ancestor", index);
        if (depth == OVL_MAX_HIERARCHY_DEPTH)
            return fail(why, "nodes[%zu] is deeper than the limit of %d", index, OVL_MAX_HIERARCHY_DEPTH);
        self->visited[index] = true;
        matrix place;
        if (!add_node(self, node, parent, &place, why))
            return fail(why, "nodes[%zu]: %s", index, why->text);
        if (!add_nodes(self, json_object_get(node, "children"), &place, depth + 1, why))
            return false;
    }
    return true;
}

// An extension that the file requires may change how its vertices are stored, unless it is one of these.
static bool check_extensions(const json_t *required, problem *why)
{
    static const char *const harmless[] = {"KHR_mesh_quantization", "KHR_materials_", "KHR_lights_",
                                           "KHR_technique",         "KHR_texture_",   "EXT_texture_"};
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        bool known = !name;
        for (size_t k = 0; !known && k < COUNT_OF(harmless); k++)
            known = strncmp(name, harmless[k], strlen(harmless[k])) == 0;
        if (!known)
            return fail(why, "it requires %.80s, which is not read; export it again without that", name);
    }
    return true;
}

// For a file that has no scenes: the nodes that are no other's child.
static bool add_top_nodes(gatherer *self, const json_t *nodes, problem *why)
{
    size_t count = json_array_size(nodes);
    bool *is_child = allocate(count, sizeof *is_child);
    for (size_t i = 0; i < count; i++) {
        const json_t *children = json_object_get(json_array_get(nodes, i), "children");
        int64_t child;
        for (size_t k = 0; read_json_integer(json_array_get(children, k), &child); k++)
            if ((uint64_t)child < count)
                is_child[child] = true;
    }
    json_t *tops = must_have(json_array());
    for (size_t i = 0; i < count; i++)
        if (!is_child[i])
            json_array_append_new(tops, must_have(json_integer((json_int_t)i)));
    bool added = add_nodes(self, tops, &identity, 0, why);
    json_decref(tops);
    free(is_child);
    return added;
}

static bool add_scene(gatherer *self, problem *why)
{
    const json_t *root = self->file.root, *chosen = json_object_get(root, "scene");
    const char *version = json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
    if (!version || strncmp(version, "2.", 2) != 0)
        return fail(why, "it is not glTF 2: its \"asset\" gives %.80s as the version",
                    version ? version : "nothing");
    const json_t *scene = chosen ? find_gltf_item(&self->file, "scenes", chosen, why)
                                 : json_array_get(json_object_get(root, "scenes"), 0);
    if (!scene && chosen)
        return false;
    const json_t *nodes = json_object_get(root, "nodes");
    self->visited = allocate(json_array_size(nodes), sizeof *self->visited);
    return check_extensions(json_object_get(root, "extensionsRequired"), why) &&
           (scene ? add_nodes(self, json_object_get(scene, "nodes"), &identity, 0, why)
                  : add_top_nodes(self, nodes, why)) &&
           (self->mesh->triangles.count > 0 || fail(why, "there are no triangles in the nodes of its scene"));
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

bool read_gltf(const char *path, const char *bytes, size_t size, triangle_mesh *mesh, problem *why)
{
    gatherer self = {.file.path = path, .mesh = mesh};
    byte_span json = {(const uint8_t *)bytes, size};
    if (size >= 4 && memcmp(bytes, "glTF", 4) == 0 && !split_glb(json, &json, &self.file.chunk, why))
        return fail(why, "%s: %s", path, why->text);
    self.file.root = parse_json_document(path, (const char *)json.bytes, json.size, why);
    bool read = self.file.root && (add_scene(&self, why) || fail(why, "%s: %s", path, why->text));
    close_gltf(&self.file);
    free(self.visited);
    array_free(&self.positions);
    array_free(&self.indices);
    return read;
}
