// Grazing: how far two outlines overlap, seen along the move.
//
// Seen so, the Minkowski difference of the cores is a polygon, and the mover is a point. The polygon is
// filled in from four of its corners, but only on the sides where the point may be near its border.
#include "narrowphase/part.h"

// Each level finds a new corner within a narrower angle, so real outlines need far fewer.
#define MOST_LEVELS 64

// Points and directions are in the plane z = 0, with the mover at the origin.
typedef struct view {
    const ovl_part_pair *pair;
    ovl_basis axes;
    double bound; // the parts graze if the polygon reaches no further than this in some direction
} view;

static ovl_vec3 furthest(const view *seen, ovl_vec3 direction)
{
    ovl_vec3 corner = ovl_difference_support(seen->pair, ovl_out_of_basis(&seen->axes, direction));
    ovl_vec3 from_mover = ovl_sub(corner, seen->pair->offset);
    return (ovl_vec3){ovl_dot(from_mover, seen->axes.x), ovl_dot(from_mover, seen->axes.y), 0};
}

// With a radius, the origin is outside the polygon, and may be nearest to an end of this side.
static bool grazes_ends(const view *seen, ovl_vec3 from, ovl_vec3 to)
{
    const ovl_vec3 ends[2] = {from, to};
    for (int i = 0; i < 2 && seen->bound < 0; i++) {
        ovl_vec3 direction = ovl_negate(ovl_direction(ends[i]));
        if (ovl_dot(furthest(seen, direction), direction) <= seen->bound) {
            return true;
        }
    }
    return false;
}

// Looks at the part of the border that runs anticlockwise between two corners.
static bool grazes_between(const view *seen, ovl_vec3 from, ovl_vec3 to, int level)
{
    ovl_vec3 outward = ovl_direction((ovl_vec3){to.y - from.y, from.x - to.x, 0});
    if (ovl_is_zero(outward)) {
        return grazes_ends(seen, from, to);
    }
    double chord = ovl_dot(from, outward);
    if (!(chord <= ovl_max(seen->bound, 0))) {
        return false;
    }
    ovl_vec3 corner = furthest(seen, outward);
    double reach = ovl_dot(corner, outward);
    if (reach <= seen->bound) {
        return true;
    }
    if (reach - chord <= seen->pair->tolerance / 2 || level == MOST_LEVELS) {
        return grazes_ends(seen, from, to);
    }
    return grazes_between(seen, from, corner, level + 1) || grazes_between(seen, corner, to, level + 1);
}

bool ovl_outlines_graze(const ovl_part_pair *pair, double allowance)
{
    ovl_vec3 along = ovl_direction(pair->travel);
    ovl_vec3 across =
        ovl_direction(ovl_cross(along, fabs(along.z) < 0.9 ? (ovl_vec3){0, 0, 1} : (ovl_vec3){1, 0, 0}));
    view seen = {pair, {across, ovl_cross(along, across), along}, allowance - pair->radius};
    const ovl_vec3 directions[4] = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
    ovl_vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = furthest(&seen, directions[i]);
        if (ovl_dot(corners[i], directions[i]) <= seen.bound) {
            return true;
        }
    }
    for (int i = 0; i < 4; i++) {
        if (grazes_between(&seen, corners[i], corners[(i + 1) % 4], 0)) {
            return true;
        }
    }
    return false;
}
