#include "broadphase/curve.h"

enum {
    CURVE_GRAIN = 2048,
    CLASS_BITS = 3, // four classes of size, and one for absent proxies
    ABSENT_CLASS = 4,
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
    size_t present;
} survey;

typedef struct curve {
    ovl_tree *tree;
    size_t first, count;
    unsigned zoom;
    survey surveys[OVL_MAX_THREADS];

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

static void survey_share(void *job, ovl_share share)
{
    curve *self = job;
    const ovl_proxy *proxies = self->tree->proxies.items;
    uint64_t *items = self->tree->sorter.keyed.items + self->first;
    survey seen = {ovl_empty_aabb(), 0, 0, 0};
    if (self->zoom == 0)
        for (size_t i = share.begin; i < share.end; i++)
            items[i] = i;
    for (size_t i = share.begin; i < share.end; i++) {
        const ovl_proxy *proxy = &proxies[ovl_value_of(items[i])];
        if (proxy->place == OVL_ABSENT)
            continue;
        ovl_aabb box = ovl_bare(proxy->box);
        uint32_t size = size_pattern(box);
        seen.corners = ovl_aabb_union(seen.corners, (ovl_aabb){box.low + box.high, box.low + box.high});
        seen.size_sum += size;
        seen.largest_size = size > seen.largest_size ? size : seen.largest_size;
        seen.present++;
    }
    self->surveys[share.lane] = seen;
}

static survey take_survey(curve *self)
{
    ovl_workers *workers = self->tree->workers;
    ovl_parallel_for(workers, self->count, CURVE_GRAIN, survey_share, self);
    survey whole = self->surveys[0];
    for (uint32_t lane = 1; lane < ovl_lane_count(workers, self->count, CURVE_GRAIN); lane++) {
        whole.corners = ovl_aabb_union(whole.corners, self->surveys[lane].corners);
        whole.size_sum += self->surveys[lane].size_sum;
        if (self->surveys[lane].largest_size > whole.largest_size)
            whole.largest_size = self->surveys[lane].largest_size;
        whole.present += self->surveys[lane].present;
    }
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
    return (uint32_t)ovl_smaller(above >> (FLOAT_MANTISSA_BITS + 1), ABSENT_CLASS - 1);
}

static uint32_t key_of(const curve *self, const ovl_proxy *proxy)
{
    if (proxy->place == OVL_ABSENT)
        return (uint32_t)ABSENT_CLASS << self->cell_bits;
    ovl_aabb box = ovl_bare(proxy->box);
    ovl_quad scaled = (box.low + box.high - self->origin) * self->cells_per_unit;
    ovl_int_quad cell = __builtin_convertvector(ovl_quad_min(scaled, self->last_cell), ovl_int_quad);
    uint32_t key = self->one_class ? 0 : size_class(self, size_pattern(box)) << self->cell_bits;
    for (int axis = 0; axis < 3; axis++)
        key |= self->spread[axis][0][cell[axis] & 255] | self->spread[axis][1][(uint32_t)cell[axis] >> 8];
    return key;
}

static void key_share(void *job, ovl_share share)
{
    const curve *self = job;
    const ovl_proxy *proxies = self->tree->proxies.items;
    uint64_t *items = self->tree->sorter.keyed.items + self->first;
    for (size_t i = share.begin; i < share.end; i++)
        items[i] = ovl_keyed(key_of(self, &proxies[ovl_value_of(items[i])]), ovl_value_of(items[i]));
}

// A rift at a finer zoom is narrower than any at a coarser one.
static void rift_share(void *job, ovl_share share)
{
    curve *self = job;
    const uint64_t *items = self->tree->sorter.keyed.items + self->first;
    uint8_t *rifts = self->tree->rifts.items + self->first;
    unsigned base = 32 * (MOST_ZOOMS - 1 - self->zoom);
    bool crowded = false;
    for (size_t i = share.begin ? share.begin : 1; i < share.end; i++)
        rifts[i] = (uint8_t)(base + ovl_bit_width((items[i] ^ items[i - 1]) | UINT32_MAX) - 32);
    for (size_t i = share.begin; i < share.end; i += CROWDED / 4)
        crowded |= i >= CROWDED && ovl_key_of(items[i] ^ items[i - CROWDED]) == 0;
    if (crowded)
        self->crowded = true;
}

// Returns how many of the range are present. One curve serves every zoom, to spare the stack.
static size_t order_range(curve *self, size_t first, size_t count, unsigned zoom)
{
    ovl_tree *tree = self->tree;
    self->first = first;
    self->count = count;
    self->zoom = zoom;
    survey whole = take_survey(self);
    if (whole.present == 0)
        return 0;
    self->typical_size = (uint32_t)(whole.size_sum / whole.present);
    if (zoom == 0)
        memcpy(&tree->typical_size, &self->typical_size, sizeof tree->typical_size);
    else if (ovl_aabb_size(whole.corners) == 0)
        return count;

    self->one_class = size_class(self, whole.largest_size) == 0;
    lay_grid(self, whole.corners);
    ovl_parallel_for(tree->workers, count, CURVE_GRAIN, key_share, self);
    uint32_t last_class = whole.present < count ? ABSENT_CLASS : size_class(self, whole.largest_size);
    ovl_sort(tree->workers, &tree->sorter, first, count, self->cell_bits + ovl_bit_width(last_class));
    self->crowded = false;
    ovl_parallel_for(tree->workers, whole.present, CURVE_GRAIN, rift_share, self);
    if (!self->crowded || zoom + 1 == MOST_ZOOMS)
        return whole.present;

    // A far straggler, or crowds far apart, left many proxies in one cell.
    for (size_t begin = first, end; begin < first + whole.present; begin = end) {
        const uint64_t *items = tree->sorter.keyed.items;
        for (end = begin + 1; end < first + whole.present && ovl_key_of(items[end] ^ items[begin]) == 0;)
            end++;
        if (end - begin > CROWDED)
            order_range(self, begin, end - begin, zoom + 1);
    }
    return whole.present;
}

size_t ovl_order_along_curve(ovl_tree *tree)
{
    size_t count = tree->proxies.count;
    if (count == 0 || !ovl_sorter_reset(tree->memory, tree->workers, &tree->sorter, count) ||
        !OVL_RESERVE(tree->memory, tree->rifts, count))
        return 0;
    curve self;
    self.tree = tree;
    tree->rifts.items[0] = UINT8_MAX;
    return order_range(&self, 0, count, 0);
}
