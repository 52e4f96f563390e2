// The point of a segment that is nearest to a box.
//
// Along the segment the squared distance is convex, and quadratic between the places where it crosses
// the planes of the box's faces. The slope at those places brackets one piece, which is solved exactly.
#include "narrowphase/pair.h"

// Points are `start + along * direction`, for `along` from 0.
typedef struct ray_and_box {
    double start[3], direction[3], half[3];
} ray_and_box;

// On a face's plane that axis adds nothing. Leaving it out keeps its rounding from swamping the slope
// of a segment that is nearly parallel to the others.
static double slope_at(const ray_and_box *ray, double along, int crossed_axis)
{
    double slope = 0;
    for (int i = 0; i < 3; i++) {
        double at = ray->start[i] + along * ray->direction[i];
        double excess = at - ovl_clamp(at, -ray->half[i], ray->half[i]);
        slope += i == crossed_axis ? 0 : excess * ray->direction[i];
    }
    return slope;
}

static double solve_piece(const ray_and_box *ray, double low, double high)
{
    double middle = (low + high) / 2;
    double pull = 0;
    double curvature = 0;
    for (int i = 0; i < 3; i++) {
        double at = ray->start[i] + middle * ray->direction[i];
        if (fabs(at) > ray->half[i]) {
            pull += (copysign(ray->half[i], at) - ray->start[i]) * ray->direction[i];
            curvature += ray->direction[i] * ray->direction[i];
        }
    }
    return curvature > 0 ? ovl_clamp(pull / curvature, low, high) : low;
}

// The distance must be falling at the start.
static double nearest_along(const ray_and_box *ray, double length)
{
    double low = 0;
    double high = length;
    for (int i = 0; i < 3; i++) {
        for (int side = -1; side <= 1 && fabs(ray->direction[i]) >= OVL_LEAST_RATE; side += 2) {
            double crossing = (side * ray->half[i] - ray->start[i]) / ray->direction[i];
            if (crossing <= low || crossing >= high) {
                continue;
            }
            if (slope_at(ray, crossing, i) < 0) {
                low = crossing;
            } else {
                high = crossing;
            }
        }
    }
    return solve_piece(ray, low, high);
}

// It searches downhill from the centre, so of equally near points it finds the most central.
ovl_vec3 ovl_nearest_on_guest(const ovl_pair *pair, ovl_vec3 offset)
{
    const ovl_span *segment = &pair->spans[0];
    double slope = ovl_dot(ovl_beyond_base(pair, offset), segment->direction);
    if (slope == 0) {
        return offset;
    }
    ovl_vec3 downhill = slope < 0 ? segment->direction : ovl_negate(segment->direction);
    ray_and_box ray = {{offset.x, offset.y, offset.z},
                       {downhill.x, downhill.y, downhill.z},
                       {pair->half.x, pair->half.y, pair->half.z}};
    return ovl_advance(offset, downhill, nearest_along(&ray, segment->half_length));
}
