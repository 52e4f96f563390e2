// The upper half of glTF 2.0: its scene's nodes as one mesh.
//
// The libraries that Debian has for it are C++, or drop faces with bad indices without failing.
#include "formats/mesh/gltf.h"

#include "formats/mesh/gltf_pose.h"
#include "support/json_lines.h"
#include "support/text.h"

#include <math.h>

// The values of a primitive's "mode". Those below are points and lines.
enum {
    MODE_TRIANGLES = 4,
    MODE_STRIP,
    MODE_FAN
};

typedef struct gatherer {
    gltf file;
    triangle_mesh *mesh;
    bool *visited;   // by node
    size_t *parents; // likewise
    number_list positions, indices;

    // Of the node that is being added.
    const json_t *weights;
    matrix_list places, joints;
} gatherer;

static bool add_points(triangle_mesh *mesh, const number_list *positions, problem *why)
{
    for (size_t i = 0; i < positions->count; i++)
        if (!(fabs(positions->items[i]) <= OVL_MAX_COORDINATE))
            return fail(why, "vertex %zu is not finite, or is past the limit of %g", i / 3,
                        OVL_MAX_COORDINATE);
    for (size_t i = 0; i < positions->count; i += 3)
        array_push(&mesh->points,
                   ovl_vec(positions->items[i], positions->items[i + 1], positions->items[i + 2]));
    return true;
}

static bool check_room(const triangle_mesh *mesh, size_t vertices, size_t triangles, problem *why)
{
    return (mesh->points.count + vertices <= OVL_MAX_TRIANGLES &&
            mesh->triangles.count + triangles <= OVL_MAX_TRIANGLES) ||
           fail(why, "there are more vertices or triangles than the limit of %d", OVL_MAX_TRIANGLES);
}

// With no `indices`, the vertices are taken in order. They are yet to be added to the mesh.
static bool add_triangles(triangle_mesh *mesh, int64_t mode, const number_list *indices, size_t vertices,
                          problem *why)
{
    size_t count = indices ? indices->count : vertices, stride = mode == MODE_TRIANGLES ? 3 : 1;
    if (count % stride != 0)
        return fail(why, "%zu corners do not make whole triangles", count);
    if (!check_room(mesh, vertices, count / stride, why))
        return false;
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

// A compressed primitive leaves its accessors without data, which would read as zeros.
static bool check_stored(const gltf *file, const json_t *positions, problem *why)
{
    const json_t *accessor = find_gltf_item(file, "accessors", positions, why);
    return accessor &&
           (json_object_get(accessor, "bufferView") || json_object_get(accessor, "sparse") ||
            fail(why, "its positions have no data; if it is compressed, export it again without that"));
}

// The joints alone place a skinned primitive, and its node's transform is ignored.
static bool read_positions(gatherer *self, const json_t *primitive, const matrix *place, problem *why)
{
    const json_t *attributes = json_object_get(primitive, "attributes");
    const json_t *positions = json_object_get(attributes, "POSITION");
    if (!check_stored(&self->file, positions, why) ||
        !read_accessor(&self->file, positions, 3, ANY_COUNT, &self->positions, why) ||
        !apply_morphs(&self->file, primitive, self->weights, &self->positions, why))
        return false;
    if (self->joints.count && json_object_get(attributes, "JOINTS_0"))
        return apply_skin(&self->file, attributes, &self->joints, &self->positions, why);
    apply_matrix(place, &self->positions);
    return true;
}

static bool add_primitive(gatherer *self, const json_t *primitive, const matrix *place, problem *why)
{
    const json_t *indices = json_object_get(primitive, "indices"),
                 *given = json_object_get(primitive, "mode");
    int64_t mode = MODE_TRIANGLES;
    if (given && (!read_json_integer(given, &mode) || mode < 0 || mode > MODE_FAN))
        return fail(why, "\"mode\" must be a whole number from 0 to %d", MODE_FAN);
    if (mode < MODE_TRIANGLES || !json_object_get(json_object_get(primitive, "attributes"), "POSITION"))
        return true;
    return read_positions(self, primitive, place, why) &&
           (!indices || read_accessor(&self->file, indices, 1, ANY_COUNT, &self->indices, why)) &&
           add_triangles(self->mesh, mode, indices ? &self->indices : NULL, self->positions.count / 3, why) &&
           add_points(self->mesh, &self->positions, why);
}

// Each copy is as large as the first, so too many are refused at once.
static bool add_copies(gatherer *self, const json_t *primitives, double index, problem *why)
{
    const triangle_mesh *mesh = self->mesh;
    size_t points = mesh->points.count, triangles = mesh->triangles.count, others = self->places.count - 1;
    for (size_t copy = 0; copy < self->places.count; copy++) {
        for (size_t i = 0; i < json_array_size(primitives); i++)
            if (!add_primitive(self, json_array_get(primitives, i), &self->places.items[copy], why))
                return fail(why, "meshes[%.0f].primitives[%zu]: %s", index, i, why->text);
        if (copy == 0 && !check_room(mesh, others * (mesh->points.count - points),
                                     others * (mesh->triangles.count - triangles), why))
            return false;
    }
    return true;
}

static bool add_mesh(gatherer *self, const json_t *node, const matrix *place, problem *why)
{
    const json_t *index = json_object_get(node, "mesh"), *skin = json_object_get(node, "skin");
    if (!index)
        return true;
    const json_t *mesh = find_gltf_item(&self->file, "meshes", index, why);
    const json_t *primitives = json_object_get(mesh, "primitives");
    if (mesh && !json_is_array(primitives))
        return fail(why, "meshes[%.0f] needs \"primitives\", as a list", json_number_value(index));
    self->weights = json_object_get(json_object_get(node, "weights") ? node : mesh, "weights");
    self->joints.count = 0;
    return mesh && (!skin || place_joints(&self->file, skin, self->parents, &self->joints, why)) &&
           place_instances(&self->file, node, place, &self->places, why) &&
           add_copies(self, primitives, json_number_value(index), why);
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
        if (!place_node(node, parent, &place, why) || !add_mesh(self, node, &place, why))
            return fail(why, "nodes[%zu]: %s", index, why->text);
        if (!add_nodes(self, json_object_get(node, "children"), &place, depth + 1, why))
            return false;
    }
    return true;
}

// An extension that the file requires may change how its vertices are stored, unless it is one of these.
static bool check_extensions(const json_t *required, problem *why)
{
    static const char *const harmless[] = {"KHR_mesh_quantization",
                                           "EXT_mesh_gpu_instancing",
                                           "KHR_materials_",
                                           "EXT_materials_",
                                           "KHR_lights_",
                                           "EXT_lights_",
                                           "KHR_technique",
                                           "KHR_texture_",
                                           "EXT_texture_",
                                           "MSFT_texture_",
                                           "KHR_node_",
                                           "KHR_animation_",
                                           "KHR_interactivity",
                                           "KHR_audio",
                                           "KHR_xmp"};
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
    json_t *tops = must_have(json_array());
    for (size_t i = 0; i < json_array_size(nodes); i++)
        if (self->parents[i] == NO_PARENT)
            json_array_append_new(tops, must_have(json_integer((json_int_t)i)));
    bool added = add_nodes(self, tops, &identity_matrix, 0, why);
    json_decref(tops);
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
    self->parents = find_parents(&self->file);
    return check_extensions(json_object_get(root, "extensionsRequired"), why) &&
           (scene ? add_nodes(self, json_object_get(scene, "nodes"), &identity_matrix, 0, why)
                  : add_top_nodes(self, nodes, why)) &&
           (self->mesh->triangles.count > 0 || fail(why, "there are no triangles in the nodes of its scene"));
}

bool read_gltf(line_reader *file, triangle_mesh *mesh, problem *why)
{
    gatherer self = {.mesh = mesh};
    bool read = open_gltf(&self.file, file, why) &&
                (add_scene(&self, why) || fail(why, "%s: %s", lines_name(file), why->text));
    close_gltf(&self.file);
    free(self.visited);
    free(self.parents);
    array_free(&self.positions);
    array_free(&self.indices);
    array_free(&self.places);
    array_free(&self.joints);
    return read;
}
