// A ray against the Minkowski sum of two shapes: a polyhedron, grown by a radius.
//
// Clipping the ray to the grown faces settles most casts. What is left can only enter by a rounded edge
// or corner, and each edge is a capsule. The margin decides whether the ray enters, but not when.
#include "narrowphase/entry.h"

#define NEVER ((double)INFINITY)

typedef struct ray {
    ovl_vec3 start, travel;
    double radius, margin;
} ray;

typedef struct interval {
    double enter, leave;
} interval;

// Narrows `inside` to the times at which no face separates the shapes; false if there are none.
static bool clip_to_faces(const ovl_pair *pair, const ray *path, interval *inside)
{
    ovl_vec3 axes[OVL_MAX_FACE_AXES];
    int count = ovl_face_axes(pair, axes);
    double earliest = -NEVER; // with the margin
    double exact = 0;         // at the same face, without
    for (int i = 0; i < count; i++) {
        double length = i < 3 ? 1 : ovl_length(axes[i]);
        double reach = ovl_core_extent(pair, axes[i]) + path->radius * length;
        double margin = path->margin * length;
        double velocity = ovl_dot(path->travel, axes[i]);
        double place = ovl_dot(path->start, axes[i]);
        if (fabs(velocity) < OVL_LEAST_RATE) {
            if (fabs(place) > reach + margin) {
                return false;
            }
            continue;
        }
        double ahead = velocity < 0 ? place : -place;
        double speed = fabs(velocity);
        double enter = (ahead - reach - margin) / speed;
        if (enter > earliest) {
            earliest = enter;
            exact = (ahead - reach) / speed;
        }
        inside->leave = ovl_min(inside->leave, (ahead + reach + margin) / speed);
        if (ovl_max(earliest, 0) > inside->leave) {
            return false;
        }
    }
    inside->enter = earliest > 0 ? ovl_min(exact, inside->leave) : 0;
    return true;
}

// The cross product gives the discriminant without cancelling two large squares.
static double enter_ball(const ray *path, ovl_vec3 start, ovl_vec3 travel)
{
    double closing = -ovl_dot(start, travel);
    double speed_squared = ovl_dot(travel, travel);
    ovl_vec3 moment = ovl_cross(start, travel);
    double miss = ovl_dot(moment, moment);
    double loose = path->radius + path->margin;
    if (closing <= 0 || speed_squared == 0 || miss > loose * loose * speed_squared) {
        return NEVER;
    }
    double discriminant = ovl_max(path->radius * path->radius * speed_squared - miss, 0);
    return ovl_max((closing - sqrt(discriminant)) / speed_squared, 0);
}

static double enter_capsule(const ray *path, ovl_vec3 start, const ovl_span *edge)
{
    // Seen along its axis, a cylinder is a ball.
    double side =
        enter_ball(path, ovl_cross(start, edge->direction), ovl_cross(path->travel, edge->direction));
    if (side < NEVER &&
        fabs(ovl_dot(ovl_advance(start, path->travel, side), edge->direction)) > edge->half_length) {
        side = NEVER;
    }
    double top = enter_ball(path, ovl_advance(start, edge->direction, -edge->half_length), path->travel);
    double bottom = enter_ball(path, ovl_advance(start, edge->direction, edge->half_length), path->travel);
    return ovl_min(side, ovl_min(top, bottom));
}

// The spans of both cores that have a length. The guest is not a box.
static int gather_spans(const ovl_pair *pair, ovl_span spans[4])
{
    const ovl_span all[4] = {
        {{1, 0, 0}, pair->half.x}, {{0, 1, 0}, pair->half.y}, {{0, 0, 1}, pair->half.z}, pair->spans[0]};
    int count = 0;
    for (int i = 0; i < 4; i++) {
        if (all[i].half_length > 0) {
            spans[count++] = all[i];
        }
    }
    return count;
}

// The edges along one span lie at every choice of ends of the others. Some choices are inside the
// polyhedron, which does no harm.
static double enter_edges_along(const ray *path, const ovl_span *spans, int count, int along)
{
    ovl_vec3 starts[8] = {path->start};
    int edges = 1;
    for (int i = 0; i < count; i++) {
        if (i == along) {
            continue;
        }
        for (int j = 0; j < edges; j++) {
            starts[edges + j] = ovl_advance(starts[j], spans[i].direction, spans[i].half_length);
            starts[j] = ovl_advance(starts[j], spans[i].direction, -spans[i].half_length);
        }
        edges *= 2;
    }

    // Most edges' lines pass too far from the ray's to need more than a dot product.
    ovl_vec3 across = ovl_cross(path->travel, spans[along].direction);
    double reach = (path->radius + 2 * path->margin) * ovl_length(across) +
                   path->margin * ovl_taxicab_length(path->travel);
    double first = NEVER;
    for (int j = 0; j < edges; j++) {
        if (fabs(ovl_dot(starts[j], across)) <= reach) {
            first = ovl_min(first, enter_capsule(path, starts[j], &spans[along]));
        }
    }
    return first;
}

static double enter_edges(const ray *path, const ovl_span *spans, int count)
{
    double first = count == 0 ? enter_ball(path, path->start, path->travel) : NEVER;
    for (int along = 0; along < count; along++) {
        first = ovl_min(first, enter_edges_along(path, spans, count, along));
    }
    return first;
}

static double enter_rounded(const ovl_pair *pair, const ray *path, double limit)
{
    ovl_span spans[4];
    int count = gather_spans(pair, spans);
    if (count < 2) {
        return enter_edges(path, spans, count);
    }
    interval inside = {0, limit};
    if (!clip_to_faces(pair, path, &inside)) {
        return NEVER;
    }

    // Missing a face here would let the guest through it, so the tolerance is generous.
    ovl_vec3 offset = ovl_advance(path->start, path->travel, inside.enter);
    double tolerance = OVL_TIE * ovl_pair_scale(pair, offset) + 2 * path->margin;
    ovl_vec3 apart = ovl_beyond_base(pair, ovl_nearest_on_guest(pair, offset));
    double distance = ovl_length(apart);
    double gap = distance - path->radius - tolerance;
    if (gap <= 0) {
        return inside.enter;
    }

    // The distance is convex in time, so it never closes faster than it does now.
    double closing = -ovl_dot(apart, path->travel) / distance;
    return closing * (inside.leave - inside.enter) < gap ? NEVER : enter_edges(path, spans, count);
}

bool ovl_first_entry(const ovl_pair *pair, ovl_vec3 travel, double limit, double *time)
{
    ray path = {pair->offset, travel, pair->radius, ovl_pair_margin(pair)};
    if (pair->radius == 0) {
        interval inside = {0, limit};
        bool met = clip_to_faces(pair, &path, &inside);
        *time = inside.enter;
        return met;
    }
    double first = enter_rounded(pair, &path, limit);
    *time = ovl_min(first, limit);
    return first < NEVER && (first - limit) * ovl_length(travel) <= path.margin;
}
