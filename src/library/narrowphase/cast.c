// Casts between primitives, in closed form, and the way to those of parts for the rest.
#include "narrowphase/entry.h"
#include "narrowphase/midphase.h"
#include "narrowphase/rays.h"
#include "narrowphase/shortcuts.h"

static double bounding_radius(const ovl_volume *volume)
{
    return volume->kind == OVL_SHAPE_BOX ? ovl_length(volume->size) : volume->size.z;
}

// Whether a segment from the origin clearly stays further than `bound` from `centre`.
static bool passes_wide(ovl_vec3 centre, ovl_vec3 travel, double bound)
{
    double along = ovl_dot(centre, travel);
    double length_squared = ovl_dot(travel, travel);
    ovl_vec3 gap = along > 0
                       ? ovl_advance(centre, travel, along < length_squared ? -along / length_squared : -1)
                       : centre;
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

// A contact, in the pair's frame.
typedef struct arrival {
    double time;
    bool penetrating;
    ovl_vec3 offset; // of the guest
    ovl_vec3 normal; // towards the guest
    ovl_vec3 point;
} arrival;

static bool grazes(const ovl_path *path, const ovl_volume *target, const ovl_pair *pair, ovl_vec3 travel,
                   const arrival *at)
{
    // Usually a little further on it is plainly in: even shrunk by twice the allowance, it meets the target.
    double shrinking = 2 * OVL_GRAZE * ovl_smallest(path->mover->size);
    ovl_pair further = *pair;
    further.offset = ovl_advance(at->offset, travel, -2 * shrinking / ovl_dot(travel, at->normal));
    if (path->mover->kind != OVL_SHAPE_BOX) {
        further.radius -= shrinking;
    } else if (pair->base == path->mover) {
        further.half = ovl_grow(further.half, -shrinking);
    } else {
        for (int i = 0; i < 3; i++) {
            further.spans[i].half_length -= shrinking;
        }
    }
    if (shrinking > 16 * ovl_pair_tie(pair, at->offset) && ovl_pair_intersects(&further)) {
        return false;
    }
    ovl_midphase midphase;
    ovl_begin_midphase(&midphase, path->mover, path->travel, target);
    return ovl_parts_graze(&midphase);
}

// The rule for a point that has met the base, a box. Only on an edge does it change anything.
static double apply_point_rule(const ovl_pair *pair, double tie, ovl_vec3 travel, arrival *at)
{
    ovl_vec3 depth = ovl_sub(pair->half, ovl_abs(at->point));
    if ((depth.x <= tie) + (depth.y <= tie) + (depth.z <= tie) < 2) {
        return 0;
    }
    ovl_part box;
    ovl_set_part(&box, pair->base, NULL);
    return ovl_apply_point_rule(&box, at->point, tie, travel, at->penetrating, &at->normal);
}

// The guest goes by `travel`, or `local_travel` in the frame. False if it does not arrive by `limit`.
static bool find_arrival(ovl_pair *pair, ovl_vec3 travel, ovl_vec3 local_travel, double slop, double limit,
                         arrival *at)
{
    ovl_verdict verdict = ovl_try_slabs(pair, local_travel, slop, &at->time, &at->normal);
    if (verdict == OVL_HIT && at->time <= limit) {
        at->penetrating = false;
        at->offset = ovl_advance(pair->offset, local_travel, at->time);
        at->point = ovl_contact_point(pair, at->offset, at->offset);
        return true;
    }
    double bound = bounding_radius(pair->base) + bounding_radius(pair->guest);
    if (verdict != OVL_UNSURE ||
        passes_wide(ovl_sub(pair->base->position, pair->guest->position), travel, bound + 2 * slop)) {
        return false;
    }

    at->penetrating = ovl_pair_intersects(pair);
    double skipped = at->penetrating ? 0 : approach(pair, travel, bound);
    double entry = 0;
    pair->slop = slop;
    if (!at->penetrating && !ovl_first_entry(pair, local_travel, 1 - skipped, &entry)) {
        return false;
    }
    at->time = ovl_min(skipped + entry, 1);
    if (at->time > limit) {
        return false;
    }
    at->offset = ovl_advance(pair->offset, local_travel, entry);
    ovl_vec3 nearest = pair->span_count == 1 ? ovl_nearest_on_guest(pair, at->offset) : at->offset;
    at->normal = ovl_contact_normal(pair, at->offset, nearest, local_travel);
    at->point = ovl_contact_point(pair, at->offset, nearest);
    return true;
}

static bool primitives_meet(const ovl_path *path, const ovl_volume *target, ovl_meeting *meeting)
{
    const ovl_volume *mover = path->mover;

    // If the mover is the base, the target comes to meet it instead.
    ovl_pair pair;
    ovl_make_pair(mover, target, &pair);
    bool mover_is_guest = pair.guest == mover;
    double sense = mover_is_guest ? 1 : -1;
    ovl_vec3 guest_travel = ovl_scale(path->travel, sense);
    ovl_vec3 travel = ovl_into_basis(&pair.frame, guest_travel);

    double mover_size = ovl_largest(mover->size);
    double slop = ovl_is_zero(travel) ? 0 : ovl_slop(mover_size, target->position, ovl_largest(target->size));
    arrival at;
    if (!find_arrival(&pair, guest_travel, travel, slop, path->limit, &at)) {
        return false;
    }
    double tie = ovl_pair_tie(&pair, at.offset);
    bool is_point = ovl_is_speck(mover_size, tie);
    meeting->contact.triangle = meeting->own_triangle = OVL_NO_TRIANGLE;
    meeting->edge_blur = is_point && mover_is_guest && target->kind == OVL_SHAPE_BOX
                             ? apply_point_rule(&pair, tie, travel, &at)
                             : 0;

    ovl_contact *contact = &meeting->contact;
    contact->time = at.time;
    contact->location = ovl_advance(mover->position, path->travel, at.time);
    // Starting from zero turns -0 into 0.
    contact->normal = ovl_advance((ovl_vec3){0, 0, 0}, ovl_out_of_basis(&pair.frame, at.normal), sense);
    contact->penetrating = at.penetrating;

    // The point is measured from the target, whose position is exact.
    ovl_vec3 from_target = mover_is_guest ? at.point : ovl_sub(at.point, at.offset);
    contact->point = ovl_add(target->position, ovl_out_of_basis(&pair.frame, from_target));
    return !path->entering || meeting->edge_blur > 0 ||
           (ovl_heads_into(path->travel, contact->normal) &&
            (is_point || !grazes(path, target, &pair, travel, &at)));
}

bool ovl_meet(const ovl_path *path, const ovl_volume *target, ovl_meeting *meeting)
{
    if (ovl_is_mesh(target) && path->mover->kind == OVL_SHAPE_SPHERE && path->mover->size.x == 0) {
        ovl_verdict verdict = ovl_try_ray_at_mesh(path, target, meeting);
        if (verdict != OVL_UNSURE) {
            return verdict == OVL_HIT;
        }
    }
    if (path->mover->kind != OVL_SHAPE_GEOMETRY && target->kind != OVL_SHAPE_GEOMETRY) {
        return primitives_meet(path, target, meeting);
    }
    ovl_volume boxes[2];
    ovl_path simplest = *path;
    simplest.mover = ovl_simplest(path->mover, &boxes[0]);
    target = ovl_simplest(target, &boxes[1]);
    return simplest.mover->kind == OVL_SHAPE_GEOMETRY || target->kind == OVL_SHAPE_GEOMETRY
               ? ovl_parts_meet(&simplest, target, meeting)
               : primitives_meet(&simplest, target, meeting);
}

void ovl_meet_each(const ovl_path *path, const ovl_volume *target, ovl_meeting_sink *sink, void *context)
{
    ovl_meeting meeting;
    if (ovl_is_mesh(target)) {
        ovl_volume box;
        ovl_path simplest = *path;
        simplest.mover = ovl_simplest(path->mover, &box);
        ovl_each_part_meets(&simplest, target, sink, context);
    } else if (ovl_meet(path, target, &meeting)) {
        sink(context, &meeting);
    }
}
