// Two primitives reduced to one problem, private to this folder.
//
// Every shape is a core grown by a radius: a box, a segment or a point. One shape, the base, gives
// the frame, in which its core is an unrotated box about the origin, perhaps with no width. The other
// is the guest. A box is the base if there is one, so a guest is a box only when the radius is zero.
#pragma once

#include "narrowphase/accuracy.h"
#include "narrowphase/shapes.h"

// A bound on the rounding error of these tests, as a fraction of the lengths that go into them.
#define OVL_ROUNDING 0x1p-48

// A rate below this counts as none, since dividing a length by it could overflow.
#define OVL_LEAST_RATE 1e-250

// Three faces of each box, and nine pairs of edges.
#define OVL_MAX_FACE_AXES 15

// A core is the sum of up to three of these segments about the origin.
typedef struct ovl_span {
    ovl_vec3 direction; // unit
    double half_length;
} ovl_span;

typedef struct ovl_pair {
    const ovl_volume *base, *guest;
    ovl_basis frame;
    ovl_vec3 half;     // the base's core
    ovl_span spans[3]; // the guest's: three for a box, one for a capsule; a point's first is zero
    int span_count;
    ovl_vec3 offset;     // where the guest is
    double radius;       // of both shapes together
    double smaller_size; // of the two shapes
    double rounding;     // OVL_ROUNDING; 0 for unrotated boxes, whose tests are exact
    double slop;         // what ovl_slop adds for a cast
} ovl_pair;

void ovl_make_pair(const ovl_volume *first, const ovl_volume *second, ovl_pair *pair);

// What errors are proportional to when the guest is at `offset`. It bounds the distance from either
// centre to a contact, and leaves out the larger size so that a vast floor costs no accuracy.
static inline double ovl_pair_scale(const ovl_pair *pair, ovl_vec3 offset)
{
    return ovl_taxicab_length(offset) + pair->smaller_size;
}

// A gap no wider than this counts as touching, so that rounding never loses an exact touch.
static inline double ovl_pair_margin(const ovl_pair *pair)
{
    return pair->rounding * ovl_pair_scale(pair, pair->offset) + pair->slop;
}

// Depths that differ by no more than this are equal, when the guest is at `offset`.
static inline double ovl_pair_tie(const ovl_pair *pair, ovl_vec3 offset)
{
    double scale = ovl_pair_scale(pair, offset);
    return OVL_TIE * scale + ovl_drift(pair->base->position, scale) + 2 * ovl_pair_margin(pair);
}

// How far both cores together reach along `axis`, times its length.
static inline double ovl_core_extent(const ovl_pair *pair, ovl_vec3 axis)
{
    double guest = 0;
    for (int i = 0; i < pair->span_count; i++) {
        guest += fabs(ovl_dot(axis, pair->spans[i].direction)) * pair->spans[i].half_length;
    }
    return ovl_dot(ovl_abs(axis), pair->half) + guest;
}

// The face normals of the cores' Minkowski sum, up to sign and length. Returns how many.
// Cores that do not intersect are separated along one of them. The first three are the frame's own axes.
int ovl_face_axes(const ovl_pair *pair, ovl_vec3 axes[OVL_MAX_FACE_AXES]);

// The point of a guest's segment, placed at `offset`, that is nearest to the base's core.
ovl_vec3 ovl_nearest_on_guest(const ovl_pair *pair, ovl_vec3 offset);

// The way from the base's core to `point`.
static inline ovl_vec3 ovl_beyond_base(const ovl_pair *pair, ovl_vec3 point)
{
    return ovl_sub(point, ovl_clamp_to_box(point, pair->half));
}

// The same answer as ovl_intersect.
bool ovl_pair_intersects(const ovl_pair *pair);

// Below, `nearest` is from ovl_nearest_on_guest, and is not read if the guest is a box.

// The normal from the base towards a guest that has come to `offset`, moving by `travel`.
ovl_vec3 ovl_contact_normal(const ovl_pair *pair, ovl_vec3 offset, ovl_vec3 nearest, ovl_vec3 travel);

// A point that is in both shapes when the guest is at `offset`.
ovl_vec3 ovl_contact_point(const ovl_pair *pair, ovl_vec3 offset, ovl_vec3 nearest);
