// The normal of a contact.
//
// Each candidate direction is scored by how far apart the cores are along it. Those that tie for the
// best score are the shortest ways out, and of them the one least against the move is chosen. A shape
// that slides onto the next tile of a floor thus gets the tile's top, and not its side or its edge.
#include "narrowphase/pair.h"

typedef struct candidate {
    ovl_vec3 direction;
    double separation;
} candidate;

typedef struct contest {
    const ovl_pair *pair;
    ovl_vec3 offset, travel;
    double tie;
    double best; // the greatest separation so far
    candidate candidates[2 * OVL_MAX_FACE_AXES];
    int count;
} contest;

static bool in_contention(const contest *field, double separation)
{
    return separation >= field->best - field->tie;
}

static void enter(contest *field, ovl_vec3 direction, double separation)
{
    if (in_contention(field, separation)) {
        field->candidates[field->count++] = (candidate){direction, separation};
        field->best = ovl_max(field->best, separation);
    }
}

// Enters both senses of an axis.
static void enter_axis(contest *field, ovl_vec3 axis, double length)
{
    double extent = ovl_core_extent(field->pair, axis) / length;
    double place = ovl_dot(field->offset, axis) / length;
    if (!in_contention(field, fabs(place) - extent)) {
        return;
    }

    // Something with no thickness is touched on both faces at once, but was not reached from behind.
    bool thin = extent + field->pair->radius <= field->tie;
    double start = thin ? ovl_dot(field->pair->offset, axis) / length : 0;
    if (start >= -field->tie) {
        enter(field, axis, place - extent);
    }
    if (start <= field->tie) {
        enter(field, ovl_negate(axis), -place - extent);
    }
}

static void enter_direction(contest *field, ovl_vec3 direction)
{
    double length = ovl_length(direction);
    if (length > 0) {
        enter_axis(field, direction, length);
    }
}

// Enters the parts of `v` that are square to each capsule's axis.
static void enter_sideways(contest *field, ovl_vec3 v)
{
    const ovl_pair *pair = field->pair;
    if (pair->half.z > 0) {
        enter_direction(field, (ovl_vec3){v.x, v.y, 0});
    }
    if (pair->span_count > 0) {
        ovl_vec3 axis = pair->spans[0].direction;
        enter_direction(field, ovl_cross(axis, ovl_cross(v, axis)));
    }
}

static void enter_faces(contest *field)
{
    ovl_vec3 axes[OVL_MAX_FACE_AXES];
    int count = ovl_face_axes(field->pair, axes);
    for (int i = 0; i < 3; i++) {
        enter_axis(field, axes[i], 1);
    }
    for (int i = 3; i < count; i++) {
        enter_axis(field, axes[i], ovl_length(axes[i]));
    }
}

// Enters the line between the nearest points of the cores, unless they touch.
static bool enter_nearest(contest *field, ovl_vec3 nearest)
{
    ovl_vec3 apart = ovl_beyond_base(field->pair, nearest);
    double distance = ovl_length(apart);
    if (distance <= field->tie) {
        return false;
    }
    enter(field, apart, distance);
    return true;
}

static void enter_candidates(contest *field, ovl_vec3 nearest)
{
    const ovl_pair *pair = field->pair;
    bool cores_apart = pair->guest->kind != OVL_SHAPE_BOX && enter_nearest(field, nearest);
    if (pair->base->kind == OVL_SHAPE_BOX) {
        enter_faces(field);
    } else if (cores_apart) {
        enter_sideways(field, field->offset); // for the seam between two capsules laid end to end
    } else {
        // A point or a segment has a whole sphere or circle of ways out.
        enter_direction(field, field->travel);
        enter_sideways(field, field->travel);
        enter_faces(field);
    }
}

static ovl_vec3 winner(const contest *field)
{
    ovl_vec3 best = {0, 0, 1};
    double best_rate = -(double)INFINITY;
    double rounding = OVL_ROUNDING * ovl_taxicab_length(field->travel);
    for (int i = 0; i < field->count; i++) {
        if (!in_contention(field, field->candidates[i].separation)) {
            continue;
        }
        // Rounding alone does not displace an earlier candidate.
        ovl_vec3 normal = ovl_direction(field->candidates[i].direction);
        double rate = ovl_dot(normal, field->travel);
        if (rate > best_rate + rounding) {
            best = normal;
            best_rate = rate;
        }
    }
    return best;
}

ovl_vec3 ovl_contact_normal(const ovl_pair *pair, ovl_vec3 offset, ovl_vec3 nearest, ovl_vec3 travel)
{
    contest field; // an initialiser would clear a kilobyte of candidates
    field.pair = pair;
    field.offset = offset;
    field.travel = travel;
    field.best = -(double)INFINITY;
    field.tie = ovl_pair_tie(pair, offset);
    field.count = 0;
    enter_candidates(&field, nearest);
    return winner(&field);
}
