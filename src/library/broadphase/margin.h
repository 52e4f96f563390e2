// How much room a moving body gets before its candidates are looked up again.
//
// A wider margin lasts longer but holds more candidates, each retested in every step. Any margin is correct;
// these only set the balance, and all are ratios to the body's own size and last move.
#pragma once

#include "broadphase/bounds.h"

// From 0 to 1. It varies the room, so that bodies that start together do not all run out of it together.
static inline float ovl_scatter(uint32_t seed)
{
    seed = (seed ^ seed >> 15) * 0x9E3779B1U;
    seed = (seed ^ seed >> 13) * 0x85EBCA6BU;
    return (float)(int)(seed >> 8) * 0x1p-24F;
}

// For a body that is expected to move, but has not yet. A wall's goes by its thickness.
static inline ovl_aabb ovl_first_margin(ovl_aabb box, uint32_t seed)
{
    ovl_quad sides = box.high - box.low;
    float thinnest = ovl_minf(ovl_minf(sides[0], sides[1]), sides[2]);
    return ovl_aabb_inflate(box, thinnest * (0.04F + 0.5F * ovl_scatter(seed)));
}

typedef struct ovl_last_move {
    ovl_quad falls, rises; // of the low faces, and of the high ones
    float speed;
    float reach;
} ovl_last_move;

// The farthest ahead that a margin may go, among bodies of about `typical_size`. That includes margins, so it
// counts for less or they would feed on themselves.
static inline float ovl_margin_reach(ovl_aabb box, float typical_size)
{
    const float travel_share = 0.8F; // of the size
    return travel_share * ovl_maxf(ovl_aabb_size(box), 0.5F * typical_size);
}

// For a body that has just gone from `before` to `box`, among others of about `typical_size`.
static inline ovl_last_move ovl_move_between(ovl_aabb before, ovl_aabb box, float typical_size)
{
    ovl_quad falls = ovl_quad_max(before.low - box.low, ovl_splat(0));
    ovl_quad rises = ovl_quad_max(box.high - before.high, ovl_splat(0));
    return (ovl_last_move){falls, rises, ovl_spread_largest(ovl_quad_max(falls, rises))[0],
                           ovl_margin_reach(box, typical_size)};
}

// Whether a margin would last so few moves that it would cost more than it saved.
static inline bool ovl_is_too_fast(const ovl_last_move *move)
{
    const float fewest_moves = 1.5F;
    return move->speed * fewest_moves >= move->reach;
}

// For a body that has come to `box` by a move that is not too fast. `steady` says that it went as its last
// margin foresaw, and `share` is how much of the usual room it gets. Sets `moves` to how many moves the
// margin is for.
static inline ovl_aabb ovl_margin_ahead(ovl_aabb box, const ovl_last_move *move, bool steady, float share,
                                        float *moves)
{
    const float most_moves = 20;                        // that a margin provides for
    const float turning_share = steady ? 0.01F : 0.12F; // of the reach ahead, given on every side
    *moves = move->reach / ovl_maxf(move->speed, move->reach / most_moves) * share;
    float turning = turning_share * move->speed;
    ovl_aabb margin = {box.low - (move->falls + turning) * *moves,
                       box.high + (move->rises + turning) * *moves};
    return ovl_aabb_intersection(margin, (ovl_aabb){ovl_splat(-OVL_FARTHEST), ovl_splat(OVL_FARTHEST)});
}

// For a body that has gone back to `box`, and will probably come the same way again: the whole of that way,
// unless it is a long one.
static inline ovl_aabb ovl_margin_back(ovl_aabb margin, ovl_aabb box)
{
    ovl_aabb whole = ovl_aabb_union(margin, box);
    return ovl_aabb_size(whole) < 2.5F * ovl_aabb_size(box) ? whole : box;
}
