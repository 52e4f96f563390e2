#include "character/sieve.h"

static inline void cross(ovl_quad into[3], const ovl_quad a[3], const ovl_quad b[3])
{
    into[0] = a[1] * b[2] - a[2] * b[1];
    into[1] = a[2] * b[0] - a[0] * b[2];
    into[2] = a[0] * b[1] - a[1] * b[0];
}

// A tiny vector stays shorter than a unit, which only lets more through.
static inline void normalise(ovl_quad v[3])
{
    ovl_quad factor = ovl_splat(1) / ovl_quad_sqrt(ovl_quad_dot(v, v) + ovl_splat(1e-20F));
    for (int i = 0; i < 3; i++)
        v[i] *= factor;
}

static inline ovl_quad least(ovl_quad a, ovl_quad b, ovl_quad c)
{
    return ovl_quad_min(ovl_quad_min(a, b), c);
}

static inline ovl_quad most(ovl_quad a, ovl_quad b, ovl_quad c)
{
    return ovl_quad_max(ovl_quad_max(a, b), c);
}

// Gives the corners of each lane's outline, axis by axis.
static inline void load_corners(ovl_quad corners[3][4], const ovl_obstacle *obstacles, size_t count,
                                double per_radius)
{
    for (size_t lane = 0; lane < 4; lane++) {
        const ovl_obstacle *obstacle = &obstacles[lane < count ? lane : 0];
        for (int i = 0; i < 3; i++) {
            ovl_vec3 corner = ovl_scale(obstacle->outline[i], per_radius);
            corners[i][lane] = OVL_UNLIKELY(obstacle->is_vast)
                                   ? ovl_splat((float)(i == 0 ? -OVL_SIEVE_RANGE : OVL_SIEVE_RANGE))
                                   : ovl_narrow(corner.x, corner.y, corner.z);
        }
    }
    for (int i = 0; i < 3; i++)
        ovl_transpose(corners[i]);
}

// A sliver's normals may point anywhere, so each plane is put beyond all three corners. The outline of a box
// has two corners the same, and so normals of zero, which sift nothing.
void ovl_make_sieve(ovl_sieve *self, const ovl_obstacle *obstacles, size_t count, double per_radius)
{
    ovl_quad corners[3][4], edges[3][3], padding = ovl_splat(0);
    load_corners(corners, obstacles, count, per_radius);
    for (int i = 0; i < 3; i++) {
        self->low[i] = least(corners[0][i], corners[1][i], corners[2][i]);
        self->high[i] = most(corners[0][i], corners[1][i], corners[2][i]);
        padding = most(padding, -self->low[i], self->high[i]);
        for (int edge = 0; edge < 3; edge++)
            edges[edge][i] = corners[(edge + 1) % 3][i] - corners[edge][i];
    }
    padding *= ovl_splat((float)OVL_SIEVE_PADDING);
    for (int edge = 0; edge < 3; edge++)
        normalise(edges[edge]);
    cross(self->normals[0], edges[0], edges[1]);
    normalise(self->normals[0]);
    for (int i = 0; i < 4; i++) {
        if (i > 0)
            cross(self->normals[i], edges[i - 1], self->normals[0]);
        ovl_quad a = ovl_quad_dot(self->normals[i], corners[0]),
                 b = ovl_quad_dot(self->normals[i], corners[1]),
                 c = ovl_quad_dot(self->normals[i], corners[2]);
        self->offsets[i] = most(a, b, c) + padding;
        if (i == 0)
            self->slab_low = least(a, b, c) - padding;
    }
}
