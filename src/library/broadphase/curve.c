#include "broadphase/curve.h"

enum {
    CURVE_GRAIN = 2048,
    CLASS_BITS = 2, // four classes of size
    MOST_CELL_BITS = 32 - CLASS_BITS,
    MOST_AXIS_BITS = 16,
    CROWDED = 32, // a cell with more proxies than this is ordered again on a finer grid
    MOST_ZOOMS = 7,
    FLOAT_MANTISSA_BITS = 23
};

typedef struct survey {
    ovl_aabb corners;  // around the doubled centres
    uint64_t size_sum; // of the sizes' bit patterns, which are close to logarithms
    uint32_t largest_size;
} survey;

typedef struct curve {
    ovl_forest *forest;
    size_t first, count;
    unsigned zoom;
    survey surveys[OVL_MAX_THREADS]; // one for each worker

    ovl_quad origin, cells_per_unit, last_cell;
    uint32_t spread[3][2][256]; // each byte of each cell coordinate, as bits of the key
    uint32_t typical_size;      // as a bit pattern
    unsigned cell_bits;
    bool one_class;
    atomic_bool crowded;
} curve;

static uint32_t size_pattern(ovl_aabb box)
{
    float size = ovl_aabb_size(box);
    uint32_t pattern;
    memcpy(&pattern, &size, sizeof pattern);
    return pattern;
}

static survey both_surveys(survey a, survey b)
{
    return (survey){ovl_aabb_union(a.corners, b.corners), a.size_sum + b.size_sum,
                    a.largest_size > b.largest_size ? a.largest_size : b.largest_size};
}

static void survey_range(void *job, ovl_range range)
{
    curve *self = job;
    const ovl_proxy *proxies = self->forest->proxies.items;
    const uint64_t *items = self->forest->sorter.keyed.items + self->first;
    survey seen = self->surveys[range.worker];
    for (size_t i = range.begin; i < range.end; i++) {
        ovl_aabb box = ovl_bare(proxies[ovl_value_of(items[i])].box);
        uint32_t size = size_pattern(box);
        seen = both_surveys(seen, (survey){{box.low + box.high, box.low + box.high}, size, size});
    }
    self->surveys[range.worker] = seen;
}

static survey take_survey(curve *self)
{
    ovl_workers *workers = self->forest->workers;
    survey whole = {ovl_empty_aabb(), 0, 0};
    for (uint32_t worker = 0; worker < workers->threads; worker++)
        self->surveys[worker] = whole;
    ovl_for_ranges(workers, self->count, CURVE_GRAIN, survey_range, self);
    for (uint32_t worker = 0; worker < workers->threads; worker++)
        whole = both_surveys(whole, self->surveys[worker]);
    return whole;
}

// Each bit of the key halves the cells' longest side, so they are near cubes even in a flat world.
static void lay_grid(curve *self, ovl_aabb corners)
{
    float sides[3];
    uint32_t key_bits[3][MOST_AXIS_BITS]; // coarsest first
    unsigned axis_bits[3] = {0, 0, 0};
    // The bias keeps the axes in one order from build to build when the world is about a cube.
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = (corners.high[axis] - corners.low[axis]) * (1 - 0.1F * (float)axis);

    self->cell_bits = (unsigned)ovl_smaller(MOST_CELL_BITS, ovl_bit_width(self->count) + 7);
    for (unsigned bit = self->cell_bits; bit-- > 0;) {
        int longest = sides[1] > sides[0];
        longest = sides[2] > sides[longest] ? 2 : longest;
        key_bits[longest][axis_bits[longest]++] = 1U << bit;
        sides[longest] = axis_bits[longest] < MOST_AXIS_BITS ? sides[longest] / 2 : -1;
    }
    self->origin = self->cells_per_unit = self->last_cell = ovl_splat(0);
    for (int axis = 0; axis < 3; axis++) {
        float cells = (float)(1U << axis_bits[axis]);
        self->origin[axis] = corners.low[axis];
        self->cells_per_unit[axis] = cells / ovl_maxf(corners.high[axis] - corners.low[axis], 1e-30F);
        self->last_cell[axis] = cells - 1;
        self->spread[axis][0][0] = self->spread[axis][1][0] = 0;
        for (unsigned bit = 0; bit < axis_bits[axis]; bit++) {
            uint32_t *table = self->spread[axis][bit / 8], filled = 1U << bit % 8;
            for (uint32_t i = 0; i < filled; i++)
                table[filled + i] = table[i] | key_bits[axis][axis_bits[axis] - 1 - bit];
        }
    }
}

// A large box among small ones would make their leaf meet every query near it. The first class
// ends at about three times the typical size, and each further one is four times as large.
static uint32_t size_class(const curve *self, uint32_t size)
{
    uint32_t pattern = size + (1U << (FLOAT_MANTISSA_BITS - 1));
    uint32_t above = pattern > self->typical_size ? pattern - self->typical_size : 0;
    return (uint32_t)ovl_smaller(above >> (FLOAT_MANTISSA_BITS + 1), (1 << CLASS_BITS) - 1);
}

static uint32_t key_of(const curve *self, const ovl_proxy *proxy)
{
    ovl_aabb box = ovl_bare(proxy->box);
    ovl_quad scaled = (box.low + box.high - self->origin) * self->cells_per_unit;
    ovl_int_quad cell = ovl_truncate(ovl_quad_min(scaled, self->last_cell));
    uint32_t key = self->one_class ? 0 : size_class(self, size_pattern(box)) << self->cell_bits;
    for (int axis = 0; axis < 3; axis++)
        key |= self->spread[axis][0][cell[axis] & 255] | self->spread[axis][1][(uint32_t)cell[axis] >> 8];
    return key;
}

static void key_range(void *job, ovl_range range)
{
    const curve *self = job;
    const ovl_proxy *proxies = self->forest->proxies.items;
    uint64_t *items = self->forest->sorter.keyed.items + self->first;
    for (size_t i = range.begin; i < range.end; i++)
        items[i] = ovl_keyed(key_of(self, &proxies[ovl_value_of(items[i])]), ovl_value_of(items[i]));
}

// A split at a finer zoom is lower than any at a coarser one.
static void split_range(void *job, ovl_range range)
{
    curve *self = job;
    const uint64_t *items = self->forest->sorter.keyed.items + self->first;
    uint8_t *splits = self->forest->splits.items + self->first;
    unsigned base = 32 * (MOST_ZOOMS - 1 - self->zoom);
    bool crowded = false;
    for (size_t i = range.begin ? range.begin : 1; i < range.end; i++)
        splits[i] = (uint8_t)(base + ovl_bit_width((items[i] ^ items[i - 1]) | UINT32_MAX) - 32);
    for (size_t i = range.begin; i < range.end; i += CROWDED / 4)
        crowded |= i >= CROWDED && ovl_key_of(items[i] ^ items[i - CROWDED]) == 0;
    if (crowded)
        self->crowded = true;
}

// Returns the typical size of the range's proxies. One curve serves every zoom, to spare the stack.
static float order_range(curve *self, size_t first, size_t count, unsigned zoom)
{
    ovl_forest *forest = self->forest;
    self->first = first;
    self->count = count;
    self->zoom = zoom;
    survey whole = take_survey(self);
    float typical_size;
    self->typical_size = (uint32_t)(whole.size_sum / count);
    memcpy(&typical_size, &self->typical_size, sizeof typical_size);
    if (zoom > 0 && ovl_aabb_size(whole.corners) == 0)
        return typical_size;

    uint32_t last_class = size_class(self, whole.largest_size);
    self->one_class = last_class == 0;
    lay_grid(self, whole.corners);
    ovl_for_ranges(forest->workers, count, CURVE_GRAIN, key_range, self);
    ovl_sort(forest->workers, &forest->sorter, first, count, self->cell_bits + ovl_bit_width(last_class));
    self->crowded = false;
    ovl_for_ranges(forest->workers, count, CURVE_GRAIN, split_range, self);
    if (!self->crowded || zoom + 1 == MOST_ZOOMS)
        return typical_size;

    // A far straggler, or crowds far apart, left many proxies in one cell.
    for (size_t begin = first, end; begin < first + count; begin = end) {
        const uint64_t *items = forest->sorter.keyed.items;
        for (end = begin + 1; end < first + count && ovl_key_of(items[end] ^ items[begin]) == 0;)
            end++;
        if (end - begin > CROWDED)
            order_range(self, begin, end - begin, zoom + 1);
    }
    return typical_size;
}

void ovl_order_along_curve(ovl_tree *tree)
{
    ovl_forest *forest = tree->forest;
    uint64_t *item = forest->sorter.keyed.items;
    for (size_t word = 0; word < tree->members.count; word++)
        for (uint64_t bits = tree->members.items[word]; bits; bits &= bits - 1)
            *item++ = 64 * word + ovl_trailing_zeros(bits);
    OVL_ASSERT(item == forest->sorter.keyed.items + tree->count);

    curve self;
    self.forest = forest;
    forest->splits.items[0] = UINT8_MAX;
    tree->typical_size = order_range(&self, 0, tree->count, 0);
}
