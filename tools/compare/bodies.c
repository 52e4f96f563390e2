#include "compare/bodies.h"

#include <math.h>

enum {
    AXES = 3,
    SEARCH_ROUNDS = 100 // each keeps two thirds of an edge, which ends below a double's precision
};

typedef struct oriented_box {
    ovl_vec3 centre, axes[AXES];
    double half[AXES];
} oriented_box;

body place_shape(const ovl_shape *shape, const ovl_transform *transform)
{
    ovl_vec3 scale = ovl_vec(fabs(transform->scale.x), fabs(transform->scale.y), fabs(transform->scale.z));
    body placed = {.kind = shape->kind, .centre = transform->position, .rotation = transform->rotation};
    if (shape->kind == OVL_SHAPE_BOX) {
        placed.core = ovl_vec(shape->size.x * scale.x, shape->size.y * scale.y, shape->size.z * scale.z);
    } else if (shape->kind == OVL_SHAPE_SPHERE) {
        placed.margin = shape->size.x * fmin(scale.x, fmin(scale.y, scale.z));
    } else if (shape->kind == OVL_SHAPE_CAPSULE) {
        double half_height = shape->size.z * scale.z;
        placed.margin = fmin(shape->size.x * fmax(scale.x, scale.y), half_height);
        placed.core.z = half_height - placed.margin;
    }
    return placed;
}

body read_body(const ovl_world *world, ovl_component component, ovl_component_info *info)
{
    ovl_transform transform;
    ovl_get_component(world, component, info);
    ovl_get_transform(world, component, OVL_BODY, &transform);
    return place_shape(&info->shape, &transform);
}

void list_components(const ovl_world *world, component_list *list)
{
    size_t count = 0;
    ovl_get_components(world, NULL, 0, &count);
    array_resize(list, count);
    ovl_get_components(world, list->items, list->count, &count);
}

static double dot(ovl_vec3 a, ovl_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static ovl_vec3 cross(ovl_vec3 a, ovl_vec3 b)
{
    return ovl_vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static ovl_vec3 along(ovl_vec3 from, ovl_vec3 direction, double distance)
{
    return ovl_vec(from.x + direction.x * distance, from.y + direction.y * distance,
                   from.z + direction.z * distance);
}

// Centred relative to `origin`, so that shapes far from the world's own lose no precision.
static oriented_box core_of(const body *shape, ovl_vec3 origin)
{
    oriented_box box = {.centre = along(shape->centre, origin, -1),
                        .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                        .half = {shape->core.x, shape->core.y, shape->core.z}};
    ovl_vec3 spin = ovl_vec(shape->rotation.x, shape->rotation.y, shape->rotation.z);
    for (int a = 0; a < AXES; a++) {
        ovl_vec3 turn = cross(spin, box.axes[a]);
        box.axes[a] = along(along(box.axes[a], turn, 2 * shape->rotation.w), cross(spin, turn), 2);
    }
    return box;
}

static double point_to_box(ovl_vec3 point, const oriented_box *box)
{
    ovl_vec3 offset = along(point, box->centre, -1);
    double squared = 0;
    for (int a = 0; a < AXES; a++) {
        double outside = fmax(0, fabs(dot(offset, box->axes[a])) - box->half[a]);
        squared += outside * outside;
    }
    return sqrt(squared);
}

// The distance to a box is convex along any line, so a ternary search finds its least value.
static double edge_to_box(ovl_vec3 middle, ovl_vec3 direction, double half, const oriented_box *box)
{
    double low = -half;
    double high = half;
    for (int round = 0; round < SEARCH_ROUNDS && low < high; round++) {
        double third = (high - low) / 3;
        if (point_to_box(along(middle, direction, low + third), box) <
            point_to_box(along(middle, direction, high - third), box))
            high -= third;
        else
            low += third;
    }
    return point_to_box(along(middle, direction, low), box);
}

static double edges_to_box(const oriented_box *edged, const oriented_box *box)
{
    double least = INFINITY;
    for (int a = 0; a < AXES; a++) {
        int b = (a + 1) % AXES;
        int c = (a + 2) % AXES;
        for (int corner = 0; corner < 4; corner++) {
            ovl_vec3 middle =
                along(edged->centre, edged->axes[b], corner & 1 ? edged->half[b] : -edged->half[b]);
            middle = along(middle, edged->axes[c], corner & 2 ? edged->half[c] : -edged->half[c]);
            least = fmin(least, edge_to_box(middle, edged->axes[a], edged->half[a], box));
        }
    }
    return least;
}

static double depth_along(ovl_vec3 direction, const oriented_box *first, const oriented_box *second)
{
    double length = sqrt(dot(direction, direction));
    if (length < 1e-9) // from parallel edges, which the faces' own directions cover
        return INFINITY;
    double depth = -fabs(dot(along(second->centre, first->centre, -1), direction));
    for (int a = 0; a < AXES; a++)
        depth += first->half[a] * fabs(dot(first->axes[a], direction)) +
                 second->half[a] * fabs(dot(second->axes[a], direction));
    return depth / length;
}

// By the separating-axis test: negative if the boxes are apart.
static double depth_between(const oriented_box *first, const oriented_box *second)
{
    double least = INFINITY;
    for (int a = 0; a < AXES; a++) {
        least = fmin(least, depth_along(first->axes[a], first, second));
        least = fmin(least, depth_along(second->axes[a], first, second));
        for (int b = 0; b < AXES; b++)
            least = fmin(least, depth_along(cross(first->axes[a], second->axes[b]), first, second));
    }
    return least;
}

double gap_between(const body *first, const body *second)
{
    oriented_box a = core_of(first, first->centre);
    oriented_box b = core_of(second, first->centre);
    double depth = depth_between(&a, &b);
    // Between boxes that are apart, one of the two nearest points is always on an edge.
    double between_cores = depth > 0 ? -depth : fmin(edges_to_box(&a, &b), edges_to_box(&b, &a));
    return between_cores - first->margin - second->margin;
}
