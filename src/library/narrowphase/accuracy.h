// How the tests allow for rounding, whatever the shapes. Private to this folder.
#pragma once

#include "math/vector.h"

// Depths that differ by less than this fraction are equal. It covers the rounding of earlier moves.
#define OVL_TIE 1e-11

// From more than this many times their size apart, rounding would blur two shapes.
#define OVL_FAR_APART 0x1p16

// What a shortcut says. It leaves a close case to the general test.
typedef enum ovl_verdict {
    OVL_MISS = 0,
    OVL_HIT = 1,
    OVL_UNSURE
} ovl_verdict;

// Positions are rounded too, by 1e-13 of their size after many moves. That widens a tie, but by no more
// than 1e-8 of the `scale` of the shapes.
static inline double ovl_drift(ovl_vec3 position, double scale)
{
    return ovl_min(1e-13 * ovl_largest(ovl_abs(position)), 1e-8 * scale);
}

// How far beyond its surface a target meets a mover of this size, so that a point cannot pass between
// two that only the rounding of their positions parts. A larger mover bridges such a gap by itself.
static inline double ovl_slop(double mover_size, ovl_vec3 target_position, double target_size)
{
    double slop = ovl_min(0x1p-51 * ovl_largest(ovl_abs(target_position)), 0x1p-16 * target_size);
    return mover_size <= 4 * slop ? slop : 0;
}

// A bound on the rounding error of the tests between two parts of these sizes, this far apart.
static inline double ovl_part_tolerance(double distance, double mover, double target, double slop)
{
    return 0x1p-46 * (distance + mover + target) + slop;
}

// How far their depths may differ and still be equal, given the smaller size.
static inline double ovl_part_tie(double distance, double smaller, double drift, double tolerance)
{
    return OVL_TIE * (distance + smaller) + drift + 2 * tolerance;
}

// Whether a mover is too small for the tests to tell from a point.
static inline bool ovl_is_speck(double mover_size, double tie)
{
    return mover_size <= 8 * tie;
}

// Brings a distant guest to just short of the base, staying on its line, if the two are within `bound` of
// their positions. Returns the time taken, and unless that is 0, sets `offset` to the guest's from the base.
double ovl_approach(ovl_vec3 guest, ovl_vec3 travel, ovl_vec3 base, double bound, ovl_vec3 *offset);
