// Where a glTF file puts its vertices when nothing is animated: by nodes, instances, morph weights and skins.
#pragma once

#include "formats/mesh/gltf_data.h"

// Column by column, as glTF has it. Nested scales can shear, which an ovl_transform cannot.
typedef struct matrix {
    double at[16];
} matrix;

typedef ARRAY(matrix) matrix_list;

extern const matrix identity_matrix;

// A node's place in the world, from its parent's.
bool place_node(const json_t *node, const matrix *parent, matrix *place, problem *why);

// The places at which a node's mesh stands: the node's own, or those of its instances.
bool place_instances(gltf *file, const json_t *node, const matrix *place, matrix_list *places, problem *why);

#define NO_PARENT SIZE_MAX

// The parent of each of the file's nodes, to be freed.
size_t *find_parents(const gltf *file);

// For each of a skin's joints, what takes a vertex that is bound to it alone into the world.
bool place_joints(gltf *file, const json_t *skin_index, const size_t *parents, matrix_list *joints,
                  problem *why);

// These three move `positions`, which has three numbers for each vertex.
bool apply_morphs(gltf *file, const json_t *primitive, const json_t *weights, number_list *positions,
                  problem *why);
bool apply_skin(gltf *file, const json_t *attributes, const matrix_list *joints, number_list *positions,
                problem *why);
void apply_matrix(const matrix *place, number_list *positions);
