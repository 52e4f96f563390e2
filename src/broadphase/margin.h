// How much room a body gets to move in before its candidates are looked up again.
//
// A wider margin lasts longer but holds more candidates, each retested in every step. Any margin is
// correct; these only set the balance, and all are ratios to the body's own size and last move.
// A `seed` varies the room, so that bodies that start together do not all run out of it together.
#pragma once

#include "broadphase/broadphase.h"

// From 0 to 1.
static inline float ovl_scatter(uint32_t seed)
{
    seed = (seed ^ seed >> 15) * 0x9E3779B1U;
    seed = (seed ^ seed >> 13) * 0x85EBCA6BU;
    return (float)(int)(seed >> 8) * 0x1p-24F;
}

// For a body whose motion is not known yet. A wall's goes by its thickness.
static inline ovl_aabb ovl_first_margin(ovl_aabb box, uint32_t seed)
{
    ovl_quad sides = box.high - box.low;
    float thinnest = ovl_minf(ovl_minf(sides[0], sides[1]), sides[2]);
    return ovl_aabb_inflate(box, thinnest * (0.04F + 0.5F * ovl_scatter(seed)));
}

// For a body that has just gone from `before` to `box`, among others of about `typical_size`.
// `steady` says that it went as its last margin foresaw. Sets `moves` to how many this one is for.
static inline ovl_aabb ovl_moving_margin(ovl_aabb before, ovl_aabb box, float typical_size, bool steady,
                                         uint32_t seed, float *moves)
{
    const float travel_share = 0.8F; // of the size: the farthest that a margin reaches ahead
    const float most_moves = 20;     // that a margin provides for
    const float fewest_moves = 1.5F; // below which a margin costs more than it saves
    const float turning_share = steady ? 0.01F : 0.12F; // of the reach ahead, given on every side

    ovl_quad falls = ovl_quad_max(before.low - box.low, ovl_splat(0));
    ovl_quad rises = ovl_quad_max(box.high - before.high, ovl_splat(0));
    float speed = ovl_spread_largest(ovl_quad_max(falls, rises))[0];
    // The typical size includes margins, so it counts for less or they would feed on themselves.
    float reach = travel_share * ovl_maxf(ovl_aabb_size(box), 0.5F * typical_size);
    *moves = 0;
    if (speed * fewest_moves >= reach)
        return box;

    *moves = reach / ovl_maxf(speed, reach / most_moves) * (0.6F + 0.8F * ovl_scatter(seed));
    float turning = turning_share * speed;
    return (ovl_aabb){box.low - (falls + turning) * *moves, box.high + (rises + turning) * *moves};
}

// Gives a proxy a new margin if `box` has left its old one, and returns whether it did. Its bounds
// must still be the old ones.
static inline bool ovl_renew_margin(ovl_broadphase *self, uint32_t index, ovl_aabb box)
{
    ovl_proxy *proxy = &self->tree.proxies.items[index];
    if (ovl_aabb_contains(proxy->box, box))
        return false;
    uint32_t seed = index + self->now * 0x10001U, round = self->now / OVL_STAMP_ROUND;
    float moves = 0;
    if (proxy->place == OVL_ABSENT) {
        ovl_store_box(&proxy->box, ovl_first_margin(ovl_bare(box), seed));
        proxy->place = OVL_UNPLACED;
    } else {
        ovl_aabb before = ovl_bare(self->bounds.items[index].box);
        bool steady = (uint16_t)(round - proxy->expiry - 1) < UINT16_MAX / 2;
        ovl_store_box(&proxy->box, ovl_moving_margin(before, ovl_bare(box), self->tree.typical_size, steady,
                                                     seed, &moves));
    }
    proxy->expiry = (uint16_t)(round + (uint32_t)(int)moves);
    return true;
}
