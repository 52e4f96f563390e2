// The kernel's work for tiles. A kernel includes this after kernel_shapes.h, and also defines:
//
//     wide_bits       a vector of unsigned integers
//     store_lanes     which undoes load_lanes, into consecutive quads
//     pack_lanes      which stores the lanes that have a bit in a mask, together, and returns how many they
//     are slice_bits      which gives, for 32 boxes, a word for each bit of each level and of the group
//
// Compilers give a table's sets the widest instructions that they may.
#pragma once

#include "broadphase/kernel.h"

// Two words of 64 bits for each lane, in halves, the less significant first.
KERNEL_FUNCTION void store_halves(const wide_bits halves[4], void *to)
{
    const int swap = !ovl_is_little_endian();
    wide rows[4] = {(wide)halves[swap], (wide)halves[1 - swap], (wide)halves[2 + swap],
                    (wide)halves[3 - swap]};
    store_lanes(rows, to);
}

// ovl_places_of, for one axis.
KERNEL_FUNCTION wide_bits places_on(const ovl_tile_grid *grid, int axis, wide point)
{
    wide low = (wide){0} + grid->low[axis], high = (wide){0} + grid->high[axis];
    return (wide_bits) __builtin_convertvector(
        (wide_min(wide_max(point, low), high) - low) * grid->places_per_unit[axis], wide_mask);
}

// What lies between two places is still in one piece when it is folded. It reaches an edge if it turns there.
KERNEL_FUNCTION void fold_places(uint32_t fold, wide_bits *begin, wide_bits *end)
{
    const int32_t to_and_fro = (int32_t)(2 * fold);
    wide_bits one = (*begin ^ (wide_bits)((*begin & fold) != 0)) & (fold - 1);
    wide_bits other = (*end ^ (wide_bits)((*end & fold) != 0)) & (fold - 1);
    wide_bits swap = (one ^ other) & (wide_bits)((wide_mask)one > (wide_mask)other);
    wide_mask clear_of_first = (wide_mask)(*begin ^ *end) < to_and_fro;
    wide_mask clear_of_last = (wide_mask)((*begin + fold) ^ (*end + fold)) < to_and_fro;
    *begin = (one ^ swap) & (wide_bits)clear_of_first;
    *end = ((other ^ swap) | ~(wide_bits)clear_of_last) & (fold - 1);
}

KERNEL_FUNCTION void cut_blocks(ovl_tile_grid grid, ovl_tile_source source, uint32_t first_slot,
                                ovl_cut_boxes *cut)
{
    const uint32_t strides[3] = {1, grid.counts[0], grid.counts[0] * grid.counts[1]};
    uint32_t labels[OVL_CUT_TOGETHER]; // each a slot, with its role in the highest byte
    for (uint32_t i = 0; i < OVL_CUT_TOGETHER; i++)
        labels[i] = (first_slot + i) | (uint32_t)source.roles[i] << 24;
    uint64_t wanted = 0, straddlers = 0;
    for (size_t first = 0; first < OVL_CUT_TOGETHER; first += LANES) {
        wide_bits label;
        memcpy(&label, labels + first, sizeof label);
        unsigned some = lane_bits((label >> 24 & source.wanted) == source.wanted);
        wanted |= (uint64_t)some << first;
        if (!some)
            continue;
        const ovl_quad *lows[LANES], *highs[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            const ovl_aabb *box = &source.boxes[first + lane].box;
            if (lane % 2 == 0)
                ovl_prefetch_ahead(box, 2 * sizeof *box * OVL_CUT_TOGETHER);
            lows[lane] = &box->low;
            highs[lane] = &box->high;
        }
        wide low[4], high[4];
        load_lanes(lows, low);
        load_lanes(highs, high);
        wide_bits begins[3], ends[3], lasts[3], tile = {0}, left = {0};
        for (int axis = 0; axis < 3; axis++) {
            wide_bits begin = places_on(&grid, axis, low[axis]), end = places_on(&grid, axis, high[axis]);
            if (grid.folds[axis])
                fold_places((uint32_t)grid.folds[axis], &begin, &end);
            wide_bits more = (end >> OVL_PLACE_BITS) - (begin >> OVL_PLACE_BITS);
            left |= more << 8 * axis;
            tile += (begin >> OVL_PLACE_BITS) * strides[axis];
            begins[axis] = begin & OVL_LAST_PLACE;
            lasts[axis] = end & OVL_LAST_PLACE;
            ends[axis] = (end | (wide_bits)((wide_mask)more > 0)) & OVL_LAST_PLACE;
        }
        wide_mask flags = (((wide_mask)low[3] < (int32_t)source.relinking) & OVL_FILED_SETTLED) |
                          ((high[3] >= grid.least_inset) & OVL_FILED_SURE);
        label = (label & (((OVL_ROLE_GROUP + 1U) << 24) - 1)) | (wide_bits)flags
                                                                    << (16 + OVL_FILED_FLAG_SHIFT);
        store_halves((wide_bits[4]){begins[0] | begins[1] << 16, begins[2] | label << 16,
                                    ends[0] | ends[1] << 16, ends[2] | (label & 0xFFFF0000)},
                     cut->parts + first);
        store_halves((wide_bits[4]){lasts[0] | lasts[1] << 16, lasts[2], tile, left}, cut->rests + first);
        straddlers |= (uint64_t)lane_bits((wide_mask)left > 0) << first;
    }
    cut->wanted = wanted;
    cut->straddlers = straddlers & wanted;
}

// From the bits of some boxes' levels, gives for each level the boxes that are at or below it. To `flip` both
// the bits and the order of the levels gives those at or above it.
KERNEL_FUNCTION void rank_levels(const ovl_box_set bits[OVL_LEVEL_BITS], bool flip,
                                 ovl_box_set sets[OVL_LEVELS])
{
    ovl_box_set zeros[OVL_LEVEL_BITS], lows[8];
    for (unsigned bit = 0; bit < OVL_LEVEL_BITS; bit++)
        zeros[bit] = flip ? bits[bit] : ~bits[bit];
    lows[0] = ~(ovl_box_set){0};
    for (unsigned bit = 0; bit < 3; bit++) {
        for (unsigned level = 0; level < 1U << bit; level++) {
            lows[level + (1U << bit)] = lows[level] | zeros[bit];
            lows[level] &= zeros[bit];
        }
    }
    ovl_box_set below = {0};
    for (unsigned high = 0; high < OVL_LEVELS / 8; high++) {
        ovl_box_set same = (high & 1 ? ~zeros[3] : zeros[3]) & (high & 2 ? ~zeros[4] : zeros[4]) &
                           (high & 4 ? ~zeros[5] : zeros[5]);
        for (unsigned low = 0; low < 8; low++)
            sets[(8 * high + low) ^ (flip ? OVL_LEVELS - 1 : 0)] = below | (same & lows[low]);
        below |= same;
    }
}

KERNEL_FUNCTION void make_table(ovl_tile_table *table, const ovl_filed_box *block, size_t count,
                                const ovl_tile_partners *partners)
{
    ovl_box_set bits[8][OVL_LEVEL_BITS], members[OVL_ROLE_GROUP + 1];
    memset(bits, 0, sizeof bits);
    for (size_t word = 0; 32 * word < count; word++)
        slice_bits(block + 32 * word, bits, word);
    for (size_t axis = 0; axis < 3; axis++) {
        rank_levels(bits[axis], false, table->axes[axis].begun);
        rank_levels(bits[4 + axis], true, table->axes[axis].lasting);
    }
    members[0] = ~(ovl_box_set){0};
    for (uint32_t bit = 0; 1U << bit < partners->count; bit++) {
        for (uint32_t group = 0; group < 1U << bit; group++) {
            members[group + (1U << bit)] = members[group] & bits[7][bit];
            members[group] &= ~bits[7][bit];
        }
    }
    for (uint32_t group = 0; group < partners->count; group++) {
        ovl_box_set set = {0};
        for (uint32_t wanted = partners->of_group[group]; wanted; wanted &= wanted - 1)
            set |= members[ovl_trailing_zeros(wanted)];
        table->partners[group] = set;
    }
}

KERNEL_FUNCTION void load_halves(const ovl_filed_box *boxes, const uint32_t numbers[LANES],
                                 wide_bits halves[4])
{
    const ovl_quad *quads[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        quads[lane] = (const ovl_quad *)&boxes[numbers[lane]];
    wide rows[4];
    load_lanes(quads, rows);
    for (int half = 0; half < 4; half++)
        halves[half] = (wide_bits)rows[half ^ !ovl_is_little_endian()];
}

KERNEL_FUNCTION wide_bits offsets_of(const wide_bits halves[4])
{
    return (halves[1] >> 16 | (halves[3] & 0xFF0000)) * (uint32_t)sizeof(ovl_bounds);
}

// Gives the numbers of each word's asker and candidate, and drops the words that are then spent. The lowest
// bit is found as a float's exponent, since a power of two converts exactly.
KERNEL_FUNCTION void take_lowest_bits(ovl_matching *self, uint32_t *askers, uint32_t *others)
{
    size_t count = self->word_count, kept = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        self->words[count + lane] = self->tags[count + lane] = 0;
    for (size_t at = 0; at < count; at += LANES) {
        wide_bits word, tag;
        memcpy(&word, self->words + at, sizeof word);
        memcpy(&tag, self->tags + at, sizeof tag);
        wide_bits lowest = (word & -word) | (wide_bits)(word == 0) >> 31;
        wide_bits asker = tag / OVL_SET_BITS,
                  other = tag % OVL_SET_BITS +
                          ((wide_bits) __builtin_convertvector((wide_mask)lowest, wide) >> 23 & 255) - 127;
        memcpy(askers + at, &asker, sizeof asker);
        memcpy(others + at, &other, sizeof other);
        word &= word - 1;
        unsigned unspent = lane_bits(word != 0);
        pack_lanes(self->tags + kept, tag, unspent);
        kept += pack_lanes(self->words + kept, word, unspent);
    }
    self->word_count = kept;
}

// Two places are subtracted at once: the first difference that is negative has lent nothing, and so shows its
// sign.
KERNEL_FUNCTION void take_blocks(ovl_matching *self)
{
    uint32_t askers[OVL_MOST_WORDS], others[OVL_MOST_WORDS];
    size_t count = self->word_count, found = self->pair_count;
    const uint32_t sure_xy = (uint32_t)self->sure_places, sure_z = (uint32_t)(self->sure_places >> 32);
    take_lowest_bits(self, askers, others);
    for (size_t at = 0; at < count; at += LANES) {
        wide_bits a[4], b[4];
        load_halves(self->askers, askers + at, a);
        load_halves(self->block, others + at, b);
        wide_bits xy[2] = {a[2] - b[0], b[2] - a[0]}, z[2] = {a[3] - b[1], b[3] - a[1]}, both = a[3] & b[3];
        wide_bits apart = xy[0] | xy[1] | (a[2] & b[2]) << 15 | (z[0] | z[1] | both << 15) << 16;
        wide_bits shallow = (xy[0] - sure_xy) | (xy[1] - sure_xy) | ((z[0] - sure_z) | (z[1] - sure_z)) << 16;
        wide_bits flags =
            both >> (16 + OVL_FILED_FLAG_SHIFT) & ~((shallow | shallow << 16) >> 30 & OVL_FILED_SURE);
        wide_bits one = offsets_of(a), other = offsets_of(b),
                  swap = (one ^ other) & (wide_bits)((wide_mask)one > (wide_mask)other);
        unsigned met =
            ~lane_bits((wide_mask)(apart | apart << 16) < 0) & ((1U << ovl_smaller(count - at, LANES)) - 1);
        pack_lanes(self->uppers + found, other ^ swap, met);
        found += pack_lanes(self->lowers + found, (one ^ swap) | flags, met);
    }
    self->pair_count = found;
}
