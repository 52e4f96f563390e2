// Casts: the early out, the approach from afar, and the contact in world space.
#include "geometry/entry.h"

// From more than this many times their size apart, rounding would blur the shapes.
#define FAR_APART 0x1p16

// A result and its rounding error, which together are exact.
typedef struct exact {
    double value, error;
} exact;

// Knuth's two-sum.
static exact exact_sum(double a, double b)
{
    double sum = a + b;
    double from_b = sum - a;
    return (exact){sum, (a - (sum - from_b)) + (b - from_b)};
}

static double upper_bits(double value)
{
    double spread = value * (0x1p27 + 1);
    return spread - (spread - value);
}

// Dekker's product, which needs no fused multiply-add.
static exact exact_product(double a, double b)
{
    double a_high = upper_bits(a);
    double b_high = upper_bits(b);
    double a_low = a - a_high;
    double b_low = b - b_high;
    double product = a * b;
    return (exact){product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low};
}

// (guest - base) + travel * time, where the two terms all but cancel.
static double offset_at(double guest, double base, double travel, double time)
{
    exact apart = exact_sum(guest, -base);
    exact moved = exact_product(travel, time);
    return (apart.value + moved.value) + (apart.error + moved.error);
}

// Brings a distant guest to just short of the base, staying on its line. Returns the time taken.
static double approach(ovl_pair *pair, ovl_vec3 travel, double bound)
{
    ovl_vec3 guest = pair->guest->position;
    ovl_vec3 base = pair->base->position;
    ovl_vec3 apart = ovl_sub(base, guest);
    double distance = ovl_taxicab_length(apart);
    if (distance <= FAR_APART * bound || bound == 0) { // two points have no detail to blur
        return 0;
    }
    double length = ovl_length(travel);
    if (length == 0) {
        return 0;
    }
    double short_by = 2 * bound + 0x1p-40 * distance;
    double time = ovl_clamp((ovl_dot(apart, travel) / length - short_by) / length, 0, 1);
    ovl_vec3 offset = {offset_at(guest.x, base.x, travel.x, time), offset_at(guest.y, base.y, travel.y, time),
                       offset_at(guest.z, base.z, travel.z, time)};
    pair->offset = ovl_into_basis(&pair->frame, offset);
    return time;
}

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

bool ovl_cast(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target, ovl_contact *contact)
{
    double bound = bounding_radius(mover) + bounding_radius(target);
    if (passes_wide(ovl_sub(target->position, mover->position), travel, bound)) {
        return false;
    }

    // If the mover is the base, the target comes to meet it instead.
    ovl_pair pair;
    ovl_make_pair(mover, target, &pair);
    double sense = pair.guest == mover ? 1 : -1;
    ovl_vec3 guest_travel = ovl_scale(travel, sense);
    ovl_vec3 local_travel = ovl_into_basis(&pair.frame, guest_travel);

    bool penetrating = ovl_pair_intersects(&pair);
    double skipped = penetrating ? 0 : approach(&pair, guest_travel, bound);
    double entry = 0;
    if (!penetrating && !ovl_first_entry(&pair, local_travel, 1 - skipped, &entry)) {
        return false;
    }

    ovl_vec3 offset = ovl_advance(pair.offset, local_travel, entry);
    ovl_vec3 nearest = pair.span_count == 1 ? ovl_nearest_on_guest(&pair, offset) : offset;
    ovl_vec3 normal = ovl_contact_normal(&pair, offset, nearest, local_travel);
    contact->time = ovl_min(skipped + entry, 1);
    contact->location = ovl_advance(mover->position, travel, contact->time);
    // Starting from zero turns -0 into 0.
    contact->normal = ovl_advance((ovl_vec3){0, 0, 0}, ovl_out_of_basis(&pair.frame, normal), sense);
    contact->penetrating = penetrating;

    // The point is measured from the target, whose position is exact.
    ovl_vec3 point = ovl_contact_point(&pair, offset, nearest);
    ovl_vec3 from_target = pair.guest == mover ? point : ovl_sub(point, offset);
    contact->point = ovl_add(target->position, ovl_out_of_basis(&pair.frame, from_target));
    return true;
}
