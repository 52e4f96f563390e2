// Convex parts, and the tests between two of them. Private to this folder.
//
// A part is a polytope, its core, grown by a radius: a box, a sphere, a capsule, a hull or one triangle.
// Two parts make a pair, in the frame of the target. They meet when the mover's position is within
// `radius` of the Minkowski difference of their cores, and every test here is a question about that.
#pragma once

#include "base/platform.h"
#include "mesh/polytope.h"
#include "narrowphase/shapes.h"

// It may point into itself, so it is set in place.
typedef struct ovl_part {
    const ovl_polytope *form;
    const ovl_vec3 *corners; // about the part's position
    bool mapped;             // `corners` are a hull's own, and still want the scale and turn
    ovl_vec3 scale;
    const ovl_basis *turn; // into the frame; null for none
    double radius;
    double size;       // no corner's taxicab length is greater
    uint32_t triangle; // or OVL_NO_TRIANGLE
    ovl_vec3 own[8];
} ovl_part;

// For a mesh this sets all but the triangle, and `size` is then that of the whole.
void ovl_set_part(ovl_part *part, const ovl_volume *volume, const ovl_basis *turn);

void ovl_set_triangle(ovl_part *part, const ovl_geometry *mesh, uint32_t triangle);

static inline ovl_vec3 ovl_turned(const ovl_part *part, ovl_vec3 v)
{
    return part->turn ? ovl_out_of_basis(part->turn, v) : v;
}

static inline ovl_vec3 ovl_corner(const ovl_part *part, uint32_t index)
{
    return part->mapped ? ovl_turned(part, ovl_mul(part->corners[index], part->scale)) : part->corners[index];
}

static inline ovl_vec3 ovl_face_corner(const ovl_part *part, uint32_t face)
{
    return ovl_corner(part, part->form->rings[part->form->faces[face].first]);
}

// Unit, or zero if it has no area. No corner's taxicab length is greater than `size`.
OVL_SPECIALISED ovl_vec3 ovl_triangle_normal(const ovl_vec3 corners[3], double size)
{
    ovl_vec3 first = ovl_sub(corners[1], corners[0]);
    ovl_vec3 second = ovl_sub(corners[2], corners[0]);
    ovl_vec3 normal = ovl_true_cross(first, second);

    // A triangle that is no wider than its rounding could face any way.
    double noise = 0x1p-51 * size * (ovl_taxicab_length(first) + ovl_taxicab_length(second));
    return ovl_taxicab_length(normal) > noise ? ovl_unit(normal) : (ovl_vec3){0, 0, 0};
}

// Unit and outward, or zero if the face has no area.
ovl_vec3 ovl_face_normal(const ovl_part *part, uint32_t face);

// The corner that is furthest in a direction.
static inline ovl_vec3 ovl_support(const ovl_part *part, ovl_vec3 direction)
{
    if (part->mapped) {
        direction = ovl_mul(part->turn ? ovl_into_basis(part->turn, direction) : direction, part->scale);
    }
    uint32_t best = 0;
    double furthest = ovl_dot(part->corners[0], direction);
    for (uint32_t i = 1; i < part->form->corner_count; i++) {
        double reach = ovl_dot(part->corners[i], direction);
        best = reach > furthest ? i : best;
        furthest = ovl_max(reach, furthest);
    }
    return ovl_corner(part, best);
}

typedef struct ovl_part_pair {
    ovl_part mover, target;
    ovl_vec3 offset, travel; // the mover's position, and how far it goes in a unit of time
    double end;              // the time at which it stops
    double radius;           // of both parts together
    double tolerance;        // a gap no wider counts as touching, so that rounding never loses a touch
    double tie;              // depths that differ by no more are equal
} ovl_part_pair;

// The corner of the Minkowski difference that is furthest in a direction.
static inline ovl_vec3 ovl_difference_support(const ovl_part_pair *pair, ovl_vec3 direction)
{
    return ovl_sub(ovl_support(&pair->target, direction), ovl_support(&pair->mover, ovl_negate(direction)));
}

// The normal of the shortest way out for cores that share the point `shared` when the mover is at `offset`.
// Of equally short ways it gives the one least against the travel. `guess` is a unit direction that is
// likely to be near it, and the answer if the parts have no face or edge to give another.
ovl_vec3 ovl_way_out(const ovl_part_pair *pair, ovl_vec3 offset, ovl_vec3 shared, ovl_vec3 guess);

// Whether, seen along the travel, the outlines of the parts overlap by no more than `allowance`.
bool ovl_outlines_graze(const ovl_part_pair *pair, double allowance);
