#include "narrowphase/shortcuts.h"

// As a fraction of the lengths involved. No tie is a tenth as wide.
#define PLAIN 1e-7

// A turn about Z.
typedef struct yaw {
    double cosine, sine;
} yaw;

static bool is_upright(const ovl_volume *volume)
{
    return (volume->rotation.x == 0 && volume->rotation.y == 0) || volume->kind == OVL_SHAPE_SPHERE;
}

static yaw yaw_of(ovl_quat q)
{
    double once = 1 / (q.w * q.w + q.z * q.z);
    return (yaw){(q.w * q.w - q.z * q.z) * once, 2 * q.w * q.z * once};
}

// How far `offset` is along each axis of a box, whichever way.
static ovl_vec3 seen_from(yaw turn, ovl_vec3 offset)
{
    return ovl_abs((ovl_vec3){turn.cosine * offset.x + turn.sine * offset.y,
                              turn.cosine * offset.y - turn.sine * offset.x, offset.z});
}

// The widest gap along the axes of box `a`, where the turn from it to `b` has this cosine and sine.
static double gap_along_axes(ovl_vec3 apart, ovl_vec3 a, ovl_vec3 b, double cosine, double sine)
{
    ovl_vec3 reach = {cosine * b.x + sine * b.y, sine * b.x + cosine * b.y, b.z};
    return ovl_largest(ovl_sub(apart, ovl_add(a, reach)));
}

static ovl_verdict try_boxes(const ovl_volume *first, const ovl_volume *second, ovl_vec3 offset, double blur)
{
    yaw a = yaw_of(first->rotation);
    yaw b = yaw_of(second->rotation);
    double cosine = fabs(a.cosine * b.cosine + a.sine * b.sine);
    double sine = fabs(a.cosine * b.sine - a.sine * b.cosine);
    double gap = ovl_max(gap_along_axes(seen_from(a, offset), first->size, second->size, cosine, sine),
                         gap_along_axes(seen_from(b, offset), second->size, first->size, cosine, sine));
    return fabs(gap) > blur ? (ovl_verdict)(gap < 0) : OVL_UNSURE;
}

ovl_verdict ovl_try_upright(const ovl_volume *first, const ovl_volume *second)
{
    if (!is_upright(first) || !is_upright(second)) {
        return OVL_UNSURE;
    }
    ovl_vec3 offset = ovl_sub(second->position, first->position);
    double blur =
        PLAIN * (ovl_taxicab_length(offset) + ovl_largest(ovl_add(first->size, second->size))) + 1e-100;
    if (first->kind == OVL_SHAPE_BOX && second->kind == OVL_SHAPE_BOX) {
        return try_boxes(first, second, offset, blur);
    }

    // The round one's core is upright, so it only makes the other's core taller.
    const ovl_volume *round = first->kind == OVL_SHAPE_BOX ? second : first;
    const ovl_volume *other = first->kind == OVL_SHAPE_BOX ? first : second;
    double radius = round->size.x;
    ovl_vec3 half = other->size;
    if (other->kind == OVL_SHAPE_BOX) {
        offset = seen_from(yaw_of(other->rotation), offset);
    } else {
        radius += other->size.x;
        half = (ovl_vec3){0, 0, other->size.z - other->size.x};
    }
    half.z += round->size.z - round->size.x;
    ovl_vec3 beyond = ovl_upper(ovl_sub(ovl_abs(offset), half), (ovl_vec3){0, 0, 0});
    double excess = ovl_dot(beyond, beyond) - radius * radius;
    return fabs(excess) > blur * (2 * radius + blur) ? (ovl_verdict)(excess < 0) : OVL_UNSURE;
}

ovl_verdict ovl_try_slabs(const ovl_pair *pair, ovl_vec3 travel, double slop, double *time, ovl_vec3 *normal)
{
    ovl_vec3 half = ovl_add(pair->half, pair->guest->size);
    double distance = ovl_taxicab_length(pair->offset);
    if (pair->base->kind != OVL_SHAPE_BOX || pair->radius > 0 ||
        (pair->span_count > 0 && pair->rounding > 0) || distance > OVL_FAR_APART / 4 * ovl_largest(half)) {
        return OVL_UNSURE;
    }

    // Mirrored so that the guest goes the positive way on every axis.
    double blur = PLAIN * (distance + ovl_taxicab_length(half)) + 1e5 * slop;
    ovl_vec3 sense = {copysign(1, travel.x), copysign(1, travel.y), copysign(1, travel.z)};
    ovl_vec3 ahead = ovl_negate(ovl_mul(pair->offset, sense));
    ovl_vec3 speed = ovl_upper(ovl_abs(travel), ovl_grow((ovl_vec3){0, 0, 0}, 1e-200));
    ovl_vec3 gaps = ovl_sub(ahead, half);
    ovl_vec3 enters = {gaps.x / speed.x, gaps.y / speed.y, gaps.z / speed.z};
    double last = ovl_largest(enters);

    // How far it is outside each slab when it enters the last, or when the move starts or ends.
    ovl_vec3 place = ovl_advance(ahead, speed, -ovl_clamp(last, 0, 1));
    ovl_vec3 outside = ovl_sub(ovl_abs(place), half);
    ovl_vec3 axis = {enters.x == last, enters.y == last, enters.z == last};
    if (ovl_dot(axis, speed) <= 1e-4 * ovl_taxicab_length(speed)) {
        return OVL_UNSURE; // so slow an entry has an unsure time
    }
    double before = ovl_largest(ovl_sub(place, half));
    double past = ovl_largest(ovl_sub(ovl_negate(place), half));
    if (ovl_max(before, past) > blur) {
        return OVL_MISS;
    }
    int near_faces = (outside.x > -blur) + (outside.y > -blur) + (outside.z > -blur);
    if (near_faces != 1 || ovl_dot(axis, gaps) <= blur || !(last < 1)) {
        return OVL_UNSURE;
    }
    *time = last;
    *normal = ovl_negate(ovl_mul(axis, sense));
    return OVL_HIT;
}
