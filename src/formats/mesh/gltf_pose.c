#include "formats/mesh/gltf_pose.h"

#include "support/json_lines.h"

#include <overlap/overlap.h>

#include <stdio.h>

const matrix identity_matrix = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};

// The parts of a placement, as a node and an instance call them, and what each is if it is absent.
enum {
    TRANSLATION,
    ROTATION,
    SCALE,
    PART_COUNT
};

static const struct {
    const char *key, *attribute;
    size_t width;
    double usual[4];
} parts[PART_COUNT] = {{"translation", "TRANSLATION", 3, {0, 0, 0}},
                       {"rotation", "ROTATION", 4, {0, 0, 0, 1}},
                       {"scale", "SCALE", 3, {1, 1, 1}}};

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

static bool compose(const double *at, const double *turn, const double *scale, matrix *local, problem *why)
{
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
    return true;
}

bool place_node(const json_t *node, const matrix *parent, matrix *place, problem *why)
{
    double given[PART_COUNT][4];
    for (int part = 0; part < PART_COUNT; part++) {
        memcpy(given[part], parts[part].usual, sizeof given[part]);
        if (!read_list(node, parts[part].key, given[part], parts[part].width, why))
            return false;
    }
    matrix local = identity_matrix;
    if (!compose(given[TRANSLATION], given[ROTATION], given[SCALE], &local, why) ||
        !read_list(node, "matrix", local.at, 16, why))
        return false;
    *place = product(parent, &local);
    return true;
}

bool place_instances(gltf *file, const json_t *node, const matrix *place, matrix_list *places, problem *why)
{
    const json_t *attributes = json_object_get(
        json_object_get(json_object_get(node, "extensions"), "EXT_mesh_gpu_instancing"), "attributes");
    number_list lists[PART_COUNT] = {0};
    size_t count = ANY_COUNT;
    bool read = true;
    for (int part = 0; read && part < PART_COUNT; part++) {
        const json_t *index = json_object_get(attributes, parts[part].attribute);
        read = !index || read_accessor(file, index, parts[part].width, count, &lists[part], why);
        count = index ? lists[part].count / parts[part].width : count;
    }
    array_resize(places, count == ANY_COUNT ? 1 : count);
    for (size_t i = 0; read && i < places->count; i++) {
        const double *given[PART_COUNT];
        for (int part = 0; part < PART_COUNT; part++)
            given[part] = lists[part].count ? lists[part].items + i * parts[part].width : parts[part].usual;
        matrix local = identity_matrix;
        read = compose(given[TRANSLATION], given[ROTATION], given[SCALE], &local, why);
        places->items[i] = product(place, &local);
    }
    for (int part = 0; part < PART_COUNT; part++)
        array_free(&lists[part]);
    return read;
}

size_t *find_parents(const gltf *file)
{
    const json_t *nodes = json_object_get(file->root, "nodes");
    size_t count = json_array_size(nodes), *parents = allocate(count, sizeof *parents);
    for (size_t i = 0; i < count; i++)
        parents[i] = NO_PARENT;
    for (size_t i = 0; i < count; i++) {
        const json_t *children = json_object_get(json_array_get(nodes, i), "children");
        int64_t child;
        for (size_t k = 0; read_json_integer(json_array_get(children, k), &child); k++)
            if ((uint64_t)child < count)
                parents[child] = i;
    }
    return parents;
}

// A joint may come after its mesh in the scene, or be outside it, so this works up from the joint.
static bool place_joint(const gltf *file, const json_t *index, const size_t *parents, matrix *place,
                        problem *why)
{
    if (!find_gltf_item(file, "nodes", index, why))
        return false;
    const json_t *nodes = json_object_get(file->root, "nodes");
    int depth = 0;
    for (size_t node = (size_t)json_number_value(index); node != NO_PARENT; node = parents[node]) {
        matrix local;
        if (depth++ == OVL_MAX_HIERARCHY_DEPTH)
            return fail(why, "the joint nodes[%zu] is its own ancestor, or is deeper than the limit of %d",
                        node, OVL_MAX_HIERARCHY_DEPTH);
        if (!place_node(json_array_get(nodes, node), &identity_matrix, &local, why))
            return fail(why, "the joint nodes[%zu]: %s", node, why->text);
        *place = product(&local, place);
    }
    return true;
}

bool place_joints(gltf *file, const json_t *skin_index, const size_t *parents, matrix_list *joints,
                  problem *why)
{
    const json_t *skin = find_gltf_item(file, "skins", skin_index, why);
    const json_t *nodes = json_object_get(skin, "joints"),
                 *binds = json_object_get(skin, "inverseBindMatrices");
    number_list inverses = {0};
    array_resize(joints, json_array_size(nodes));
    bool read = skin && (!binds || (read_accessor(file, binds, 16, ANY_COUNT, &inverses, why) &&
                                    (inverses.count >= 16 * joints->count ||
                                     fail(why, "its skin has more joints than \"inverseBindMatrices\""))));
    for (size_t i = 0; read && i < joints->count; i++) {
        matrix *joint = &joints->items[i];
        memcpy(joint->at, inverses.items ? inverses.items + 16 * i : identity_matrix.at, sizeof joint->at);
        read = place_joint(file, json_array_get(nodes, i), parents, joint, why);
    }
    array_free(&inverses);
    return read;
}

bool apply_morphs(gltf *file, const json_t *primitive, const json_t *weights, number_list *positions,
                  problem *why)
{
    const json_t *targets = json_object_get(primitive, "targets");
    number_list offsets = {0};
    bool read = true;
    for (size_t i = 0; read && i < json_array_size(targets); i++) {
        const json_t *index = json_object_get(json_array_get(targets, i), "POSITION");
        double weight = json_number_value(json_array_get(weights, i));
        if (!index || weight == 0)
            continue;
        read = read_accessor(file, index, 3, positions->count / 3, &offsets, why);
        for (size_t k = 0; read && k < offsets.count; k++)
            positions->items[k] += weight * offsets.items[k];
    }
    array_free(&offsets);
    return read;
}

static double coordinate(const matrix *place, const double *point, size_t axis)
{
    const double *m = place->at;
    return m[axis] * point[0] + m[4 + axis] * point[1] + m[8 + axis] * point[2] + m[12 + axis];
}

// Adds a set of four joints a vertex to `sums`, which has each vertex's weighted place and then its weight.
static bool add_influences(const number_list *indices, const number_list *weights, const matrix_list *joints,
                           const number_list *positions, double *sums, problem *why)
{
    for (size_t i = 0; i < weights->count; i++) {
        double joint = indices->items[i], weight = weights->items[i], *sum = sums + i / 4 * 4;
        if (weight == 0)
            continue;
        if (!(joint >= 0 && joint < (double)joints->count))
            return fail(why, "vertex %zu has the joint %.10g, but its skin has %zu", i / 4, joint,
                        joints->count);
        for (size_t axis = 0; axis < 3; axis++)
            sum[axis] +=
                weight * coordinate(&joints->items[(size_t)joint], positions->items + i / 4 * 3, axis);
        sum[3] += weight;
    }
    return true;
}

// Rounded weights do not quite add up to 1, so they are divided by their sum. A vertex with none stays put.
bool apply_skin(gltf *file, const json_t *attributes, const matrix_list *joints, number_list *positions,
                problem *why)
{
    size_t count = positions->count / 3;
    double *sums = allocate(count, 4 * sizeof *sums);
    number_list indices = {0}, weights = {0};
    bool read = true;
    for (int set = 0; read; set++) {
        char joints_key[32], weights_key[32];
        snprintf(joints_key, sizeof joints_key, "JOINTS_%d", set);
        snprintf(weights_key, sizeof weights_key, "WEIGHTS_%d", set);
        if (!json_object_get(attributes, joints_key))
            break;
        read = read_accessor(file, json_object_get(attributes, joints_key), 4, count, &indices, why) &&
               read_accessor(file, json_object_get(attributes, weights_key), 4, count, &weights, why) &&
               add_influences(&indices, &weights, joints, positions, sums, why);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; axis < 3 && sums[4 * i + 3] != 0; axis++)
            positions->items[3 * i + axis] = sums[4 * i + axis] / sums[4 * i + 3];
    array_free(&indices);
    array_free(&weights);
    free(sums);
    return read;
}

void apply_matrix(const matrix *place, number_list *positions)
{
    for (size_t i = 0; i < positions->count; i += 3) {
        double *point = positions->items + i;
        const double given[3] = {point[0], point[1], point[2]};
        for (size_t axis = 0; axis < 3; axis++)
            point[axis] = coordinate(place, given, axis);
    }
}
