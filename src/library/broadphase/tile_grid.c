// Choosing the tiles, by trying grids on a sample of the boxes.
#include "broadphase/tiles.h"

#include "base/mix.h"

enum {
    TILE_BOXES = 320, // with fewer, each is filed in more tiles; with more, it is looked up in more tables
    MOST_TILE_BOXES = 4096,
    MOST_SLOTS_PER_BOX = 64,  // filing reads them all, which a few movers in a large level do not repay
    MOST_FILINGS = 3,         // for each box
    MOST_TILES_ON_AXIS = 256, // so that floats are right to within a place
    // By which those, the cut to even places and a flag may overstate what two boxes share.
    ROUNDING_PLACES = 6,
    LEVEL_BITS = 8, // of a place, that its level leaves out
    MOST_SAMPLES = 1024,
    MOST_ALIKE = 4, // pairs of a sample that no level tells apart
    FOLDED_SCALES = 6
};

// Each is as much as having this many more boxes in a box's tile.
enum {
    FILING_COST = 1024,
    FOLDED_FILING_COST = 2048, // none of its pairs is sure, and some are far apart
    CROWDING_COST = 64         // of each pair of the sample that is within a few levels
};

typedef struct limits {
    uint32_t most_cuts;    // of an axis
    float narrowest;       // tile, in boxes
    uint32_t fewest_boxes; // in the average tile
} limits;

// Folding fills every tile with strangers. In a wide one, few of those seem to meet.
static const limits unfolded = {MOST_TILES_ON_AXIS, 3, 48}, folded = {1 << 15, 8, 24};

typedef struct sample {
    const ovl_tile_source *source;
    size_t count;
    uint32_t slots[MOST_SAMPLES];
    ovl_aabb range;
    ovl_quad mean_size;
} sample;

static ovl_aabb box_at(const sample *self, size_t at)
{
    return ovl_bare(self->source->boxes[self->slots[at]].box);
}

// Every box has the same chance, but for those in the first slots, which often hold a zone as large as the
// world.
static void draw_at_stride(sample *self, size_t stride)
{
    const ovl_tile_source *source = self->source;
    self->count = 0;
    for (size_t run = 1; self->count < MOST_SAMPLES; run++) {
        size_t slot = ovl_pick_in_run(run, stride);
        if (slot >= source->slots)
            return;
        if (ovl_is_tiled(source, slot)) {
            ovl_prefetch_scattered(&source->boxes[slot]);
            self->slots[self->count++] = (uint32_t)slot;
        }
    }
}

// Its pairs are in proportion to the boxes, so it notices any crowd whose pairs would outnumber those.
static void draw(sample *self, const ovl_tile_source *source)
{
    // Chance may give more than this, and a source that overstates its count gives fewer.
    size_t wanted = ovl_smaller(MOST_SAMPLES - MOST_SAMPLES / 8, 2 * (size_t)sqrt((double)source->count) + 2);
    self->source = source;
    self->count = 0;
    for (size_t stride = source->count / wanted + 1; stride > 0 && 3 * self->count < wanted; stride /= 2)
        draw_at_stride(self, stride);
}

// The range leaves out the farthest centre on each side, which may be a straggler's.
static void survey(sample *self)
{
    ovl_aabb all = ovl_empty_aabb(), most = all;
    for (size_t i = 0; i < self->count; i++) {
        ovl_quad centre = (box_at(self, i).low + box_at(self, i).high) * 0.5F;
        most =
            ovl_aabb_union(most, (ovl_aabb){ovl_quad_max(all.low, centre), ovl_quad_min(all.high, centre)});
        all = ovl_aabb_union(all, (ovl_aabb){centre, centre});
    }
    ovl_quad sides = most.high - most.low, sizes = ovl_splat(0);
    for (size_t i = 0; i < self->count; i++)
        sizes += ovl_quad_min(box_at(self, i).high - box_at(self, i).low, ovl_spread_largest(sides));
    self->mean_size = sizes / (float)self->count;
    ovl_quad slack = 0.5F * self->mean_size + 2 * sides / (float)self->count;
    self->range = (ovl_aabb){most.low - slack, most.high + slack};
}

static uint64_t count_tiles(const ovl_tile_grid *grid)
{
    return (uint64_t)grid->counts[0] * grid->counts[1] * grid->counts[2];
}

static void measure_places(ovl_tile_grid *grid, const sample *drawn, ovl_quad sides)
{
    grid->low = drawn->range.low;
    grid->high = drawn->range.high;
    grid->least_inset = -0x1.4p-18F * ovl_spread_largest(ovl_quad_max(-grid->low, grid->high))[0];
    grid->sure_places = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        grid->places_per_unit[axis] =
            (float)((grid->counts[axis] << OVL_PLACE_BITS) - ROUNDING_PLACES) / sides[axis];
        float places = ROUNDING_PLACES + 1 - grid->least_inset * grid->places_per_unit[axis];
        grid->sure_places |= (uint64_t)ovl_minf(places, 1 << OVL_PLACE_BITS) << 16 * axis;
    }
}

// Cuts the axis on which tiles are the most boxes wide, until there are enough. Returns whether there are.
static bool cut(ovl_tile_grid *grid, const sample *drawn, uint64_t tiles, limits within)
{
    const float least = 1e-12F;
    ovl_quad sides = ovl_quad_max(drawn->range.high - drawn->range.low, ovl_splat(least));
    ovl_quad widths = sides / (drawn->mean_size + 0x1p-18F * ovl_spread_largest(sides));
    uint32_t *counts = grid->counts;
    for (uint32_t chosen = 0; chosen != OVL_NONE && count_tiles(grid) < tiles;) {
        float widest = within.narrowest;
        uint32_t count = 0;
        chosen = OVL_NONE;
        for (uint32_t axis = 0; axis < 3; axis++) {
            uint32_t more = counts[axis] + 1 + counts[axis] / 32;
            if (more <= within.most_cuts && widths[axis] > widest * (float)more) {
                widest = widths[axis] / (float)more;
                chosen = axis;
                count = more;
            }
        }
        if (chosen != OVL_NONE)
            counts[chosen] = count;
    }
    measure_places(grid, drawn, sides);
    return count_tiles(grid) >= tiles;
}

// The pairs of the sample whose centres are in the same place, but for the lowest bits.
static size_t count_alike(const ovl_tile_grid *grid, const sample *drawn, unsigned lowest_bits)
{
    uint32_t keys[2 * MOST_SAMPLES];
    uint16_t tallies[2 * MOST_SAMPLES];
    size_t alike = 0, cells = (size_t)2 << ovl_bit_width(drawn->count - 1);
    memset(tallies, 0, cells * sizeof *tallies);
    for (size_t i = 0; i < drawn->count; i++) {
        ovl_int_quad places = ovl_places_of(grid, (box_at(drawn, i).low + box_at(drawn, i).high) * 0.5F);
        places = ((places ^ ((places & grid->folds) != 0)) & (grid->folds - 1)) >> lowest_bits;
        uint64_t hash = 0;
        ovl_mix(&hash, (uint64_t)places[0] << 42 | (uint64_t)places[1] << 21 | (uint64_t)places[2]);
        size_t cell = hash >> 48 & (cells - 1);
        while (tallies[cell] > 0 && keys[cell] != (uint32_t)hash)
            cell = (cell + 1) & (cells - 1);
        keys[cell] = (uint32_t)hash;
        alike += tallies[cell]++;
    }
    return alike;
}

// How many boxes the usual one shares its tile with.
static size_t count_fellows(const ovl_tile_grid *grid, const sample *drawn)
{
    return 2 * count_alike(grid, drawn, OVL_PLACE_BITS) * drawn->source->count /
           (drawn->count * drawn->count);
}

// For each box, or SIZE_MAX if it will not do at all.
static size_t estimate_cost(const ovl_tile_grid *grid, const sample *drawn)
{
    size_t filings = 0, fellows = count_fellows(grid, drawn);
    for (size_t i = 0; i < drawn->count; i++) {
        ovl_int_quad tiles = (ovl_places_of(grid, box_at(drawn, i).high) >> OVL_PLACE_BITS) -
                             (ovl_places_of(grid, box_at(drawn, i).low) >> OVL_PLACE_BITS) + 1;
        filings += ovl_smaller((size_t)tiles[0], grid->counts[0]) *
                   ovl_smaller((size_t)tiles[1], grid->counts[1]) *
                   ovl_smaller((size_t)tiles[2], grid->counts[2]);
    }
    bool will_do = fellows <= MOST_TILE_BOXES && filings <= MOST_FILINGS * drawn->count &&
                   grid->count <= drawn->source->count && count_alike(grid, drawn, LEVEL_BITS) <= MOST_ALIKE;
    if (!will_do)
        return SIZE_MAX;
    size_t filing_cost = grid->folds[0] | grid->folds[1] | grid->folds[2] ? FOLDED_FILING_COST : FILING_COST;
    size_t crowding_cost = CROWDING_COST * count_alike(grid, drawn, LEVEL_BITS + 2);
    return filings * (filing_cost + fellows + crowding_cost) / drawn->count;
}

static void fit_unfolded(ovl_tile_grid *grid, const sample *drawn, size_t wanted)
{
    *grid = (ovl_tile_grid){.counts = {1, 1, 1}};
    for (uint64_t tiles = drawn->source->count / (wanted + 1);; tiles = 2 * (uint64_t)grid->count) {
        bool can_cut = cut(grid, drawn, tiles, unfolded);
        grid->count = (uint32_t)count_tiles(grid);
        if (!can_cut || count_fellows(grid, drawn) < 2 * wanted ||
            2 * count_tiles(grid) * unfolded.fewest_boxes > drawn->source->count)
            return;
    }
}

// Folds the axis that has the most tiles, until they are few enough for so many boxes.
static void fold(ovl_tile_grid *grid, size_t boxes)
{
    for (uint32_t *counts = grid->counts;;) {
        unsigned axis = counts[1] > counts[0];
        axis = counts[2] > counts[axis] ? 2 : axis;
        if (counts[axis] == 1 ||
            (counts[axis] <= MOST_TILES_ON_AXIS && count_tiles(grid) * folded.fewest_boxes <= boxes))
            break;
        counts[axis] = 1U << ovl_bit_width((counts[axis] - 1) / 2); // the next power of two down
        grid->folds[axis] = (int32_t)(counts[axis] << OVL_PLACE_BITS);
        grid->sure_places = OVL_STRAYS << OVL_PLACE_BITS; // more than any two share
    }
    grid->count = (uint32_t)count_tiles(grid);
}

// Crowds in rows may fall on top of each other, but not at every scale.
static void choose_scale(ovl_tile_grid *grid, const sample *drawn)
{
    ovl_tile_grid tried = *grid;
    size_t fewest = count_fellows(grid, drawn);
    for (int scale = 1; scale < FOLDED_SCALES; scale++) {
        tried.places_per_unit *= 0.953F;
        size_t fellows = count_fellows(&tried, drawn);
        if (fellows < fewest) {
            fewest = fellows;
            *grid = tried;
        }
    }
}

// Cuts on until the crowds are parted, and then folds the space between them away.
static void fit_folded(ovl_tile_grid *grid, const sample *drawn, size_t wanted)
{
    while (count_fellows(grid, drawn) >= 2 * wanted || count_alike(grid, drawn, LEVEL_BITS) > 0)
        if (!cut(grid, drawn, 4 * count_tiles(grid), folded))
            break;
    fold(grid, drawn->source->count);
    choose_scale(grid, drawn);
}

static ovl_tile_grid fit(sample *drawn, const ovl_workers *workers)
{
    survey(drawn);
    // A host's grain splits even a world that one tile would hold.
    size_t wanted = drawn->source->count > TILE_BOXES ? TILE_BOXES : ovl_grain(workers, TILE_BOXES);
    ovl_tile_grid plain;
    fit_unfolded(&plain, drawn, wanted);
    plain.cost = estimate_cost(&plain, drawn);
    if (plain.cost <= FOLDED_FILING_COST + wanted)
        return plain;
    ovl_tile_grid finer = plain;
    fit_folded(&finer, drawn, wanted);
    finer.cost = estimate_cost(&finer, drawn);
    return finer.cost < plain.cost ? finer : plain;
}

// A link is found for least in the tile where it last was, so a grid is not given up for a slight gain.
bool ovl_lay_tiles(ovl_tile_grid *grid, const ovl_tile_source *source, const ovl_workers *workers)
{
    if (source->count * MOST_SLOTS_PER_BOX < source->slots)
        return false;
    sample drawn;
    draw(&drawn, source);
    if (drawn.count < 3)
        return false;
    size_t cost = grid->count > 0 ? estimate_cost(grid, &drawn) : SIZE_MAX, slight = cost / 8;
    if (cost != SIZE_MAX && cost < grid->cost + slight && grid->cost < cost + slight)
        return true;
    ovl_tile_grid fresh = fit(&drawn, workers);
    if (fresh.cost < cost - slight || (fresh.cost != SIZE_MAX && grid->count > 4 * fresh.count))
        *grid = fresh;
    else if (cost == SIZE_MAX)
        return false;
    else
        grid->cost = cost;
    return true;
}
