// Casts between primitives, in closed form, and the way to those of parts for the rest.
#include "geometry/encounter.h"
#include "geometry/entry.h"
#include "geometry/rays.h"

static double bounding_radius(const ovl_volume *volume)
{
    return volume->kind == OVL_SHAPE_BOX ? ovl_length(volume->size) : volume->size.z;
}

// Whether a segment from the origin clearly stays further than `bound` from `centre`.
static bool passes_wide(ovl_vec3 centre, ovl_vec3 travel, double bound)
{
    double along = ovl_dot(centre, travel);
    double length_squared = ovl_dot(travel, travel);
    double nearest = along < length_squared ? along / length_squared : 1;
    ovl_vec3 gap = along > 0 ? ovl_advance(centre, travel, -nearest) : centre;
    double reach = bound + OVL_TIE * (bound + ovl_taxicab_length(centre));
    return ovl_dot(gap, gap) > reach * reach;
}

// Returns the time taken.
static double approach(ovl_pair *pair, ovl_vec3 travel, double bound)
{
    ovl_vec3 offset;
    double time = ovl_approach(pair->guest->position, travel, pair->base->position, bound, &offset);
    if (time > 0) {
        pair->offset = ovl_into_basis(&pair->frame, offset);
    }
    return time;
}

// `touch` is a point of the target, measured from the mover's position. `travel` is in the same frame.
static bool grazes(const ovl_path *path, const ovl_volume *target, ovl_vec3 touch, ovl_vec3 travel)
{
    // Usually the largest ball inside the mover plainly runs into that point.
    double radius = 0.99 * ovl_smallest(path->mover->size);
    ovl_vec3 aside = ovl_cross(touch, travel);
    if (ovl_dot(aside, aside) < radius * radius * ovl_dot(travel, travel)) {
        return false;
    }
    ovl_encounter encounter;
    ovl_begin_encounter(&encounter, path->mover, path->travel, target);
    return ovl_couple_grazes(&encounter);
}

// The rule for a point that has met the base, a box. Only on an edge does it change anything.
static double apply_point_rule(const ovl_pair *pair, ovl_vec3 point, double tie, ovl_vec3 travel,
                               bool penetrating, ovl_vec3 *normal)
{
    ovl_vec3 depth = ovl_sub(pair->half, ovl_abs(point));
    if ((depth.x <= tie) + (depth.y <= tie) + (depth.z <= tie) < 2) {
        return 0;
    }
    ovl_part box;
    ovl_set_part(&box, pair->base, NULL);
    return ovl_apply_point_rule(&box, point, tie, travel, penetrating, normal);
}

static bool primitives_meet(const ovl_path *path, const ovl_volume *target, ovl_meeting *meeting)
{
    const ovl_volume *mover = path->mover;
    double mover_size = ovl_largest(mover->size);
    double slop =
        ovl_is_zero(path->travel) ? 0 : ovl_slop(mover_size, target->position, ovl_largest(target->size));
    double bound = bounding_radius(mover) + bounding_radius(target);
    if (passes_wide(ovl_sub(target->position, mover->position), path->travel, bound + 2 * slop)) {
        return false;
    }

    // If the mover is the base, the target comes to meet it instead.
    ovl_pair pair;
    ovl_make_pair(mover, target, &pair);
    bool mover_is_guest = pair.guest == mover;
    double sense = mover_is_guest ? 1 : -1;
    ovl_vec3 guest_travel = ovl_scale(path->travel, sense);
    ovl_vec3 travel = ovl_into_basis(&pair.frame, guest_travel);

    bool penetrating = ovl_pair_intersects(&pair);
    double skipped = penetrating ? 0 : approach(&pair, guest_travel, bound);
    double entry = 0;
    pair.slop = slop;
    if ((!penetrating && !ovl_first_entry(&pair, travel, 1 - skipped, &entry)) ||
        ovl_min(skipped + entry, 1) > path->limit) {
        return false;
    }

    ovl_vec3 offset = ovl_advance(pair.offset, travel, entry);
    ovl_vec3 nearest = pair.span_count == 1 ? ovl_nearest_on_guest(&pair, offset) : offset;
    ovl_vec3 normal = ovl_contact_normal(&pair, offset, nearest, travel);
    ovl_vec3 point = ovl_contact_point(&pair, offset, nearest);
    double tie = ovl_pair_tie(&pair, offset);
    bool is_point = ovl_is_speck(mover_size, tie);
    meeting->triangle = meeting->own_triangle = OVL_NO_TRIANGLE;
    meeting->edge_blur = is_point && mover_is_guest && target->kind == OVL_SHAPE_BOX
                             ? apply_point_rule(&pair, point, tie, travel, penetrating, &normal)
                             : 0;

    ovl_contact *contact = &meeting->contact;
    contact->time = ovl_min(skipped + entry, 1);
    contact->location = ovl_advance(mover->position, path->travel, contact->time);
    // Starting from zero turns -0 into 0.
    contact->normal = ovl_advance((ovl_vec3){0, 0, 0}, ovl_out_of_basis(&pair.frame, normal), sense);
    contact->penetrating = penetrating;

    // The point is measured from the target, whose position is exact.
    ovl_vec3 from_guest = ovl_sub(point, offset);
    contact->point =
        ovl_add(target->position, ovl_out_of_basis(&pair.frame, mover_is_guest ? point : from_guest));
    return !path->entering || meeting->edge_blur > 0 ||
           (ovl_heads_into(path->travel, contact->normal) &&
            (is_point || !grazes(path, target, mover_is_guest ? from_guest : point, travel)));
}

bool ovl_meet(const ovl_path *path, const ovl_volume *target, ovl_meeting *meeting)
{
    ovl_volume boxes[2];
    ovl_path simplest = *path;
    simplest.mover = ovl_simplest(path->mover, &boxes[0]);
    target = ovl_simplest(target, &boxes[1]);
    return simplest.mover->kind == OVL_SHAPE_GEOMETRY || target->kind == OVL_SHAPE_GEOMETRY
               ? ovl_parts_meet(&simplest, target, meeting)
               : primitives_meet(&simplest, target, meeting);
}

bool ovl_cast(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target, ovl_contact *contact)
{
    ovl_meeting meeting;
    if (!ovl_meet(&(ovl_path){mover, travel, 1, false, false}, target, &meeting)) {
        return false;
    }
    *contact = meeting.contact;
    return true;
}
