// The normal of a contact.
//
// Each candidate direction is scored by how far apart the cores are along it. Those that tie for the
// best score are the shortest ways out, and of them the one least against the move is chosen. A shape
// that slides onto the next tile of a floor thus gets the tile's top, and not its side or its edge.
#include "geometry/pair.h"

// Positions are rounded too, by this fraction of their size after many moves. It widens a tie...
#define POSITION_DRIFT 1e-13
// ...but by no more than this fraction of the pair's own scale.
#define WIDEST_TIE 1e-8

typedef struct candidate {
    ovl_vec3 normal;
    double separation;
} candidate;

typedef struct contest {
    const ovl_pair *pair;
    ovl_vec3 offset, heading;
    double tie;
    candidate candidates[2 * OVL_MAX_FACE_AXES];
    int count;
} contest;

static double tie_width(const ovl_pair *pair, ovl_vec3 offset)
{
    double scale = ovl_pair_scale(pair, offset);
    double drift = POSITION_DRIFT * ovl_largest(ovl_abs(pair->base->position));
    return OVL_TIE * scale + ovl_min(drift, WIDEST_TIE * scale) + 2 * ovl_pair_margin(pair);
}

// Enters both senses of a unit axis.
static void enter_axis(contest *field, ovl_vec3 axis)
{
    double start = ovl_dot(field->pair->offset, axis);
    ovl_vec3 front = start < 0 ? ovl_negate(axis) : axis;
    double extent = ovl_core_extent(field->pair, axis);
    double place = ovl_dot(field->offset, front);
    field->candidates[field->count++] = (candidate){front, place - extent};

    // Something with no thickness is touched on both faces at once, but was not reached from behind.
    if (extent + field->pair->radius > field->tie || fabs(start) <= field->tie) {
        field->candidates[field->count++] = (candidate){ovl_negate(front), -place - extent};
    }
}

static void enter_direction(contest *field, ovl_vec3 direction)
{
    if (ovl_taxicab_length(direction) > 0) {
        enter_axis(field, ovl_direction(direction));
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
        enter_axis(field, axes[i]);
    }
    for (int i = 3; i < count; i++) {
        enter_axis(field, ovl_direction(axes[i]));
    }
}

// Enters the line between the nearest points of the cores, unless they touch.
static bool enter_nearest(contest *field)
{
    ovl_vec3 apart = ovl_beyond_base(field->pair, ovl_nearest_on_guest(field->pair, field->offset));
    double distance = ovl_length(apart);
    if (distance <= field->tie) {
        return false;
    }
    field->candidates[field->count++] = (candidate){ovl_direction(apart), distance};
    return true;
}

static void enter_candidates(contest *field)
{
    const ovl_pair *pair = field->pair;
    bool cores_apart = pair->guest->kind != OVL_SHAPE_BOX && enter_nearest(field);
    if (pair->base->kind == OVL_SHAPE_BOX) {
        enter_faces(field);
    } else if (cores_apart) {
        enter_sideways(field, field->offset); // for the seam between two capsules laid end to end
    } else {
        // A point or a segment has a whole sphere or circle of ways out.
        enter_direction(field, field->heading);
        enter_sideways(field, field->heading);
        enter_faces(field);
    }
}

static ovl_vec3 winner(const contest *field)
{
    const candidate *best = &field->candidates[0];
    for (int i = 1; i < field->count; i++) {
        best = field->candidates[i].separation > best->separation ? &field->candidates[i] : best;
    }
    double enough = best->separation - field->tie;
    double best_rate = -2;
    for (int i = 0; i < field->count; i++) {
        const candidate *entry = &field->candidates[i];
        if (entry->separation < enough) {
            continue;
        }
        // Rounding alone does not displace an earlier candidate.
        double rate = ovl_dot(entry->normal, field->heading);
        if (rate > best_rate + OVL_ROUNDING) {
            best = entry;
            best_rate = rate;
        }
    }
    return best->normal;
}

ovl_vec3 ovl_contact_normal(const ovl_pair *pair, ovl_vec3 offset, ovl_vec3 travel)
{
    contest field; // an initialiser would clear a kilobyte of candidates
    field.pair = pair;
    field.offset = offset;
    field.heading = ovl_direction(travel);
    field.tie = tie_width(pair, offset);
    field.count = 0;
    enter_candidates(&field);
    return winner(&field);
}
