// Seidel, "Small-Dimensional Linear Programming and Convex Hulls Made Easy", 1991: if the answer for the
// planes so far is outside the next, the new answer lies on that one, which leaves a dimension fewer.
#include "character/planes.h"

// As a fraction of the lengths involved.
#define ROUNDING 1e-12

// Planes whose normals differ by a smaller angle are parallel.
#define PARALLEL 1e-10

static inline double shortfall(const ovl_plane *plane, ovl_vec3 point)
{
    return plane->offset - ovl_dot(plane->normal, point);
}

static inline bool is_outside(const ovl_plane *plane, ovl_vec3 point, double size)
{
    return shortfall(plane, point) > ROUNDING * size;
}

// Moves a point along a line until it is inside the first `count` planes.
static bool solve_on_line(const ovl_plane *planes, int count, ovl_vec3 line, ovl_vec3 *point, double size)
{
    for (int i = 0; i < count; i++) {
        if (!is_outside(&planes[i], *point, size))
            continue;
        double rate = ovl_dot(planes[i].normal, line);
        if (fabs(rate) < PARALLEL)
            return false;
        *point = ovl_advance(*point, line, shortfall(&planes[i], *point) / rate);
        for (int j = 0; j < i; j++)
            if (is_outside(&planes[j], *point, size + ovl_taxicab_length(*point)))
                return false;
    }
    return true;
}

// Puts the answer on plane `last`, and inside those before it.
static bool solve_on_plane(const ovl_plane *planes, int last, ovl_vec3 wish, ovl_vec3 *point, double size)
{
    ovl_vec3 normal = planes[last].normal;
    const ovl_vec3 nearest = *point = ovl_advance(wish, normal, shortfall(&planes[last], wish));
    for (int i = 0; i < last; i++) {
        if (!is_outside(&planes[i], *point, size))
            continue;
        ovl_vec3 line = ovl_cross(normal, planes[i].normal);
        double sine = ovl_length(line);
        if (sine < PARALLEL)
            return false;
        line = ovl_scale(line, 1 / sine);
        *point = ovl_advance(nearest, ovl_cross(line, normal), shortfall(&planes[i], nearest) / sine);
        if (!solve_on_line(planes, i, line, point, size))
            return false;
    }
    return true;
}

bool ovl_solve_planes(const ovl_planes *planes, ovl_vec3 *point)
{
    const ovl_vec3 wish = *point;
    double size = ovl_taxicab_length(wish);
    for (int i = 0; i < planes->count; i++) {
        size += fabs(planes->items[i].offset);
        if (is_outside(&planes->items[i], *point, size) &&
            !solve_on_plane(planes->items, i, wish, point, size))
            return false;
    }
    // What is left of a motion straight into a corner is only rounding, which would creep.
    if (ovl_taxicab_length(*point) <= ROUNDING * size)
        *point = (ovl_vec3){0, 0, 0};
    return true;
}
