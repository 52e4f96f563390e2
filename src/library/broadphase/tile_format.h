// How tiles hold their boxes, which the kernels and the rest share.
#pragma once

#include "broadphase/bounds.h"

enum {
    OVL_PLACE_BITS = 14,                        // a tile is cut into *places* on each axis
    OVL_LAST_PLACE = (1 << OVL_PLACE_BITS) - 2, // the lowest bit is kept for a flag
    OVL_LEVEL_BITS = 6,
    OVL_LEVELS = 1 << OVL_LEVEL_BITS, // and more coarsely into *levels*
    OVL_SET_WORDS = 8,
    OVL_SET_BITS = 32 * OVL_SET_WORDS,
    OVL_ROLE_GROUP = 31 // the bits of a box's role that are its group
};

typedef struct ovl_tile_grid {
    ovl_quad low, high; // whatever is beyond these is in the first place or the last
    ovl_quad places_per_unit;
    uint32_t counts[3], count; // of tiles
    size_t cost;               // as estimated when it was last chosen

    // For each axis, 0 or the power of two at which its places turn back, to and fro like a folded map. That
    // lays far-flung crowds side by side on a few tiles, where some that are far apart then seem to meet.
    ovl_int_quad folds;

    // Boxes with no more inset than this surely intersect if they share so many places on each axis.
    float least_inset;
    uint64_t sure_places;
} ovl_tile_grid;

// Counted across all the tiles, before any folding. It never decreases as a coordinate grows, so boxes that
// meet still do in places.
static inline ovl_int_quad ovl_places_of(const ovl_tile_grid *grid, ovl_quad point)
{
    point = ovl_quad_min(ovl_quad_max(point, grid->low), grid->high);
    return ovl_truncate((point - grid->low) * grid->places_per_unit);
}

// What the tiles are made from: those of an array of boxes whose roles have all the `wanted` bits.
typedef struct ovl_tile_source {
    const ovl_bounds *boxes; // or proxies, for which the flags below mean nothing
    const uint8_t *roles;
    size_t slots, count; // of the arrays, and about how many of them are wanted
    uint8_t wanted;
    uint32_t relinking; // a body with this stamp or a later one is relinking
} ovl_tile_source;

// The part of a box that is in one tile. Each word is four fields of 16 bits, of which the first three are
// places. The last of `low` is the slot's low bits. That of `high` has the rest of the slot, the group, and
// flags.
typedef struct ovl_filed_box {
    _Alignas(16) uint64_t low;
    uint64_t high;
} ovl_filed_box;

// In the place of a high face: the box begins in an earlier tile on that axis.
#define OVL_STRAYS UINT64_C(0x000100010001)

enum {
    OVL_FILED_GROUP_SHIFT = 8,
    OVL_FILED_FLAG_SHIFT = 14,
    OVL_FILED_SETTLED = 1, // it is not relinking
    OVL_FILED_SURE = 2,    // it is an unrotated box with a slight inset, and for a pair, they intersect
    OVL_FILED_FLAGS = OVL_FILED_SETTLED | OVL_FILED_SURE
};

// How a box goes on from its first tile.
typedef struct ovl_box_rest {
    uint64_t last_places; // of its high faces, in the tiles where those are
    uint64_t tiles;       // the first, and from bit 32 a byte for each axis with how many more it reaches
} ovl_box_rest;

enum {
    OVL_CUT_TOGETHER = 64
};

// The boxes of some consecutive slots, cut at the ends of their first tiles.
typedef struct ovl_cut_boxes {
    uint64_t wanted, straddlers; // a bit for each; for each that goes on into other tiles
    ovl_filed_box parts[OVL_CUT_TOGETHER];
    ovl_box_rest rests[OVL_CUT_TOGETHER];
} ovl_cut_boxes;

// A bit for each box of a block.
typedef uint32_t ovl_box_set __attribute__((vector_size(4 * OVL_SET_WORDS), aligned(4 * OVL_SET_WORDS)));

// For each level on one axis: the boxes of a block that begin at or below it, and those that end at or above
// it.
typedef struct ovl_level_sets {
    ovl_box_set begun[OVL_LEVELS], lasting[OVL_LEVELS];
} ovl_level_sets;

typedef struct ovl_tile_table {
    ovl_level_sets axes[3];
    ovl_box_set partners[OVL_ROLE_GROUP + 1]; // of each group
} ovl_tile_table;

typedef struct ovl_tile_partners {
    uint32_t count; // of groups
    uint32_t of_group[OVL_ROLE_GROUP + 1];
} ovl_tile_partners;

enum {
    OVL_MATCHED_TOGETHER = 128, // boxes
    OVL_MOST_WORDS = OVL_MATCHED_TOGETHER * OVL_SET_WORDS,
    OVL_FOUND_TOGETHER = 256, // pairs
    OVL_SMALLEST_PAGE = 4096
};

// Some boxes on their way to being matched with a block. Kernels write up to a set's words past each count.
//
// Those writes are not aligned, and one that straddles two pages is very slow. So this lies at the start of a
// page, and the part of each list that is usually used lies within one.
typedef struct ovl_matching {
    // The words of the askers' sets of candidates that are not 0. A tag is the asker's number times
    // OVL_SET_BITS, plus that of the word's lowest bit.
    _Alignas(OVL_SMALLEST_PAGE / 4) uint32_t words[OVL_MOST_WORDS + OVL_SET_WORDS];
    _Alignas(OVL_SMALLEST_PAGE / 4) uint32_t tags[OVL_MOST_WORDS + OVL_SET_WORDS];

    // The pairs that meet, as the offsets of their bounds. The lower has the pair's flags added.
    _Alignas(OVL_SMALLEST_PAGE / 4) uint32_t lowers[OVL_FOUND_TOGETHER + OVL_MOST_WORDS + OVL_SET_WORDS];
    _Alignas(OVL_SMALLEST_PAGE / 4) uint32_t uppers[OVL_FOUND_TOGETHER + OVL_MOST_WORDS + OVL_SET_WORDS];
    size_t word_count, pair_count;

    const ovl_filed_box *askers, *block;
    uint64_t sure_places;
    ovl_tile_table table; // of the block
} ovl_matching;
