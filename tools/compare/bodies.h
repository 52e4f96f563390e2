// Components' shapes where they collide, read through the public API.
#pragma once

#include "support/memory.h"

#include <overlap/overlap.h>

// Every shape is a box with a margin all round: a sphere's box is a point, and a capsule's a segment.
typedef struct body {
    ovl_shape_kind kind;
    ovl_vec3 centre;
    ovl_quat rotation;
    ovl_vec3 core; // the box's half extents, after scaling
    double margin;
} body;

body place_shape(const ovl_shape *shape, const ovl_transform *transform);

// The component must exist. Also gives its description.
body read_body(const ovl_world *world, ovl_component component, ovl_component_info *info);

// The distance between two shapes or, if they intersect, minus the shortest move that parts them.
double gap_between(const body *first, const body *second);

typedef ARRAY(ovl_component) component_list;

// Replaces the list with every component of the world.
void list_components(const ovl_world *world, component_list *list);
