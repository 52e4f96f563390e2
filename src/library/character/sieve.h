// Sifts a character's obstacles, four at a time and in floats, for those that a shape may come near.
//
// Nothing that does come near is lost, and each lane depends on its own obstacle alone.
#pragma once

#include "base/memory.h"
#include "base/quad.h"
#include "character/obstacles.h"

// Lengths are in the character's radii. What is further away than this is never sifted out.
#define OVL_SIEVE_RANGE 1e15

// Each obstacle lies in a box, and a triangle also in a thin slab and behind a plane through each edge.
typedef struct ovl_sieve {
    ovl_quad low[3], high[3];
    ovl_quad normals[4][3]; // the slab's, then the edges', which are at right angles to that
    ovl_quad offsets[4];
    ovl_quad slab_low;
} ovl_sieve;

// For the first four obstacles, or as many as there are.
void ovl_make_sieve(ovl_sieve *self, const ovl_obstacle *obstacles, size_t count, double per_radius);

// A shape's way, with each number in every lane.
typedef struct ovl_way {
    ovl_quad base[3], move[3], length;
    ovl_quad low[3], high[3]; // around its core
    ovl_quad reach_squared;
} ovl_way;

static inline void ovl_splat_vector(ovl_quad into[3], ovl_vec3 v, double factor)
{
    into[0] = ovl_splat((float)(v.x * factor));
    into[1] = ovl_splat((float)(v.y * factor));
    into[2] = ovl_splat((float)(v.z * factor));
}

// As a fraction of the coordinates involved; a float's rounding is a sixteenth of it.
#define OVL_SIEVE_PADDING 0x1p-20

// To find what comes within `gap` of the shape.
OVL_SPECIALISED void ovl_make_way(ovl_way *self, const ovl_upright *shape, ovl_vec3 move, double gap,
                                  double per_radius)
{
    double size = ovl_taxicab_length(shape->base) + ovl_taxicab_length(move) + shape->length + shape->radius;
    bool is_in_range = size * per_radius < OVL_SIEVE_RANGE;
    double factor = is_in_range ? per_radius : 0;
    double reach =
        is_in_range ? (shape->radius + gap + OVL_SIEVE_PADDING * size) * factor : 8 * OVL_SIEVE_RANGE;
    ovl_splat_vector(self->base, shape->base, factor);
    ovl_splat_vector(self->move, move, factor);
    self->length = ovl_splat((float)(shape->length * factor));
    for (int i = 0; i < 3; i++) {
        self->low[i] = self->base[i] + ovl_quad_min(self->move[i], ovl_splat(0));
        self->high[i] = self->base[i] + ovl_quad_max(self->move[i], ovl_splat(0));
    }
    self->high[2] += self->length;
    self->reach_squared = ovl_splat((float)(reach * reach));
}

static inline ovl_quad ovl_quad_dot(const ovl_quad a[3], const ovl_quad b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// Returns a bit for each obstacle that may come near.
OVL_SPECIALISED uint32_t ovl_sift(const ovl_sieve *self, const ovl_way *way, bool moves)
{
    const ovl_quad zero = ovl_splat(0);
    ovl_quad from_box = zero, from_slab = zero, from_edges = zero;
    for (int i = 0; i < 3; i++) {
        ovl_quad gap =
            ovl_quad_max(ovl_quad_max(self->low[i] - way->high[i], way->low[i] - self->high[i]), zero);
        from_box += gap * gap;
    }
    for (int i = 0; i < 4; i++) {
        ovl_quad base = ovl_quad_dot(self->normals[i], way->base), rise = self->normals[i][2] * way->length;
        ovl_quad lowest = base + ovl_quad_min(rise, zero), highest = base + ovl_quad_max(rise, zero);
        if (moves) {
            ovl_quad away = ovl_quad_dot(self->normals[i], way->move);
            lowest += ovl_quad_min(away, zero);
            highest += ovl_quad_max(away, zero);
        }
        if (i == 0)
            from_slab = ovl_quad_max(ovl_quad_max(lowest - self->offsets[0], self->slab_low - highest), zero);
        else
            from_edges = ovl_quad_max(from_edges, lowest - self->offsets[i]);
    }
    return ovl_mask_bits(ovl_quad_max(from_box, from_slab * from_slab + from_edges * from_edges) <=
                         way->reach_squared);
}
