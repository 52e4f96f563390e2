// Shapes as the replay draws them. web/view/shapes.js reads what this writes.
#pragma once

#include "pages/json_list.h"
#include "support/id_table.h"

#include <overlap/overlap.h>

// For directions, times and scales.
#define FINE_STEPS 1e6

// A shape but for its pose. A primitive is a box with a margin all round: a sphere's box is a
// point, and a capsule's a segment.
typedef struct form {
    uint32_t kind; // a primitive's ovl_shape_kind, or OVL_SHAPE_GEOMETRY plus a geometry's number
    ovl_vec3 core; // the box's half extents after scaling, or the geometry's scale
    double margin;
    double steps; // to a unit, when its sizes and position are written
} form;

form primitive_form(const ovl_shape *shape, const ovl_transform *transform);

// Numbers the geometry among those `known`. Only one that is new is added to `unwritten`.
form geometry_form(const ovl_geometry *geometry, const ovl_transform *transform, id_table *known,
                   json_list *unwritten);

double largest_part(ovl_vec3 vector);
bool same_vector(ovl_vec3 a, ovl_vec3 b);
bool same_form(const form *a, const form *b);

void append_form(json_list *list, const form *shape);
