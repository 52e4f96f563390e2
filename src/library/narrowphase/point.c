// The impact point of a contact: a point that lies in both shapes.
#include "narrowphase/pair.h"

// A box, as seen from the frame of another.
typedef struct placed_box {
    ovl_vec3 centre;
    ovl_basis axes;
    ovl_vec3 half;
} placed_box;

typedef struct average {
    ovl_vec3 sum;
    int count;
} average;

typedef struct stretch {
    double low, high;
} stretch;

static bool clip_to_slab(stretch *kept, double start, double direction, double half)
{
    if (fabs(direction) < OVL_LEAST_RATE) {
        return fabs(start) <= half;
    }
    double a = (-half - start) / direction;
    double b = (half - start) / direction;
    kept->low = ovl_max(kept->low, ovl_min(a, b));
    kept->high = ovl_min(kept->high, ovl_max(a, b));
    return kept->low <= kept->high;
}

static void add_clipped_edge(average *mean, ovl_vec3 centre, const ovl_span *edge, ovl_vec3 half)
{
    stretch kept = {-edge->half_length, edge->half_length};
    ovl_vec3 direction = edge->direction;
    if (clip_to_slab(&kept, centre.x, direction.x, half.x) &&
        clip_to_slab(&kept, centre.y, direction.y, half.y) &&
        clip_to_slab(&kept, centre.z, direction.z, half.z)) {
        mean->sum = ovl_add(mean->sum, ovl_advance(centre, direction, (kept.low + kept.high) / 2));
        mean->count++;
    }
}

// The middles of the parts of a box's edges that are within `tolerance` of the box `half`.
static average edges_inside(const placed_box *box, ovl_vec3 half, double tolerance)
{
    const ovl_span spans[3] = {
        {box->axes.x, box->half.x}, {box->axes.y, box->half.y}, {box->axes.z, box->half.z}};
    ovl_vec3 grown = ovl_add(half, (ovl_vec3){tolerance, tolerance, tolerance});
    average mean = {{0, 0, 0}, 0};
    for (int along = 0; along < 3; along++) {
        const ovl_span *u = &spans[(along + 1) % 3];
        const ovl_span *v = &spans[(along + 2) % 3];
        for (int corner = 0; corner < 4; corner++) {
            ovl_vec3 side = ovl_advance(box->centre, u->direction, (corner & 1 ? 1 : -1) * u->half_length);
            ovl_vec3 centre = ovl_advance(side, v->direction, (corner & 2 ? 1 : -1) * v->half_length);
            add_clipped_edge(&mean, centre, &spans[along], grown);
        }
    }
    return mean;
}

// Two boxes meet only if an edge of one meets the other, and what they share is convex.
static ovl_vec3 between_boxes(const ovl_pair *pair, ovl_vec3 offset)
{
    double tolerance = OVL_TIE * ovl_pair_scale(pair, offset) + 2 * ovl_pair_margin(pair);
    ovl_basis axes = {pair->spans[1].direction, pair->spans[2].direction, pair->spans[0].direction};
    placed_box guest = {offset, axes, pair->guest->size};
    placed_box base = {ovl_into_basis(&axes, ovl_negate(offset)), ovl_transposed(&axes), pair->half};

    average from_guest = edges_inside(&guest, base.half, tolerance);
    average from_base = edges_inside(&base, guest.half, tolerance);
    int count = from_guest.count + from_base.count;
    ovl_vec3 sum = ovl_advance(ovl_out_of_basis(&axes, from_base.sum), offset, from_base.count);
    ovl_vec3 point = count > 0 ? ovl_scale(ovl_add(sum, from_guest.sum), 1.0 / count) : offset;
    return ovl_clamp_to_box(point, pair->half);
}

// The centre of the box that they share.
static ovl_vec3 between_aligned_boxes(const ovl_pair *pair, ovl_vec3 offset)
{
    ovl_vec3 low = ovl_clamp_to_box(ovl_sub(offset, pair->guest->size), pair->half);
    ovl_vec3 high = ovl_clamp_to_box(ovl_add(offset, pair->guest->size), pair->half);
    return ovl_scale(ovl_add(low, high), 0.5);
}

ovl_vec3 ovl_contact_point(const ovl_pair *pair, ovl_vec3 offset, ovl_vec3 nearest)
{
    if (pair->guest->kind == OVL_SHAPE_BOX) {
        return pair->rounding == 0 ? between_aligned_boxes(pair, offset) : between_boxes(pair, offset);
    }

    // The line between the cores, divided as their radii are.
    ovl_vec3 on_base = ovl_clamp_to_box(nearest, pair->half);
    if (pair->base->kind == OVL_SHAPE_BOX || pair->radius == 0) {
        return on_base;
    }
    return ovl_advance(on_base, ovl_sub(nearest, on_base), pair->base->size.x / pair->radius);
}
