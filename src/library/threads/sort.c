#include "threads/sort.h"

#include "base/quad.h"

enum {
    FEW_BITS = 6,
    FEW = 1 << FEW_BITS, // up to here, counting each item's rank beats any radix pass
    MOST_DIGIT_BITS = 11,
    MOST_BUCKETS = 1 << MOST_DIGIT_BITS,
    SORT_GRAIN = 2048
};

typedef struct pass {
    uint64_t *from, *to;
    size_t count;
    uint32_t parts;    // equal runs of `from`, each tallied and scattered as one task
    uint32_t *tallies; // one row of buckets for each part
    unsigned shift;
    uint32_t buckets;
} pass;

static uint32_t part_count(const ovl_workers *workers, size_t count)
{
    size_t parts = ovl_smaller(count / ovl_grain(workers, SORT_GRAIN), workers->threads);
    return parts ? (uint32_t)parts : 1;
}

bool ovl_sorter_reset(ovl_memory *memory, const ovl_workers *workers, ovl_sorter *sorter, size_t count)
{
    size_t tallies = count > FEW ? (size_t)part_count(workers, count) * MOST_BUCKETS : 0;
    sorter->keyed.count = sorter->spare.count = 0;
    return OVL_RESIZE(memory, sorter->keyed, count) && OVL_RESIZE(memory, sorter->spare, count) &&
           OVL_RESERVE(memory, sorter->tallies, tallies);
}

void ovl_sorter_free(ovl_memory *memory, ovl_sorter *sorter)
{
    ovl_array_free(memory, &sorter->keyed.raw);
    ovl_array_free(memory, &sorter->spare.raw);
    ovl_array_free(memory, &sorter->tallies.raw);
}

// Quadratic, but four at a time and without a branch to mispredict. Each key takes its item's index
// as its lowest bits, so that no two are equal.
static void sort_few(const uint64_t *from, uint64_t *to, size_t count)
{
    uint32_t keys[FEW + 8];
    for (uint32_t i = 0; i < count; i++)
        keys[i] = ovl_key_of(from[i]) << FEW_BITS | i;
    memset(keys + count, 0, 8 * sizeof *keys);
    uint32_t ranks[FEW + 8];
    for (size_t first = 0; first < count; first += 8) {
        ovl_int_quad own[2] = {ovl_load_ints(keys + first), ovl_load_ints(keys + first + 4)},
                     below[2] = {{0}, {0}};
        for (size_t i = 0; i < count; i++) {
            below[0] -= own[0] > (int32_t)keys[i];
            below[1] -= own[1] > (int32_t)keys[i];
        }
        memcpy(ranks + first, below, sizeof below);
    }
    for (size_t i = 0; i < count; i++)
        to[ranks[i]] = from[i];
}

static void sort_by_insertion(const uint64_t *from, uint64_t *to, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t at = i;
        for (; at > 0 && ovl_key_of(to[at - 1]) > ovl_key_of(from[i]); at--)
            to[at] = to[at - 1];
        to[at] = from[i];
    }
}

static void tally_digits(void *job, ovl_range part)
{
    const pass self = *(pass *)job;
    uint32_t *tally = self.tallies + part.begin * self.buckets;
    memset(tally, 0, self.buckets * sizeof *tally);
    for (size_t i = self.count * part.begin / self.parts, end = self.count * part.end / self.parts; i < end;
         i++)
        tally[self.from[i] >> self.shift & (self.buckets - 1)]++;
}

static void turn_tallies_into_offsets(const pass *self)
{
    uint32_t offset = 0;
    for (uint32_t bucket = 0; bucket < self->buckets; bucket++) {
        for (uint32_t part = 0; part < self->parts; part++) {
            uint32_t *tally = &self->tallies[part * self->buckets + bucket], count = *tally;
            *tally = offset;
            offset += count;
        }
    }
}

static void scatter_digits(void *job, ovl_range part)
{
    const pass self = *(pass *)job;
    uint32_t *offsets = self.tallies + part.begin * self.buckets;
    for (size_t i = self.count * part.begin / self.parts, end = self.count * part.end / self.parts; i < end;
         i++) {
        uint64_t *place = &self.to[offsets[self.from[i] >> self.shift & (self.buckets - 1)]++];
        ovl_prefetch_ahead(place, OVL_CACHE_LINE);
        *place = self.from[i];
    }
}

// Returns whichever of the pass's two buffers holds the result.
static const uint64_t *sort_many(ovl_workers *workers, pass self, unsigned key_bits)
{
    bool split = ovl_worth_splitting(workers, self.count, SORT_GRAIN);
    unsigned widest = (unsigned)ovl_smaller(MOST_DIGIT_BITS, ovl_bit_width(self.count));
    for (unsigned passes = (key_bits + widest - 1) / widest; passes > 0; passes--) {
        unsigned digit_bits = (32 + key_bits - self.shift + passes - 1) / passes;
        self.buckets = 1U << digit_bits;
        ovl_for_tasks(workers, self.parts, split, tally_digits, &self);
        turn_tallies_into_offsets(&self);
        ovl_for_tasks(workers, self.parts, split, scatter_digits, &self);
        self = (pass){self.to, self.from, self.count, self.parts, self.tallies, self.shift + digit_bits, 0};
    }
    return self.from;
}

void ovl_sort(ovl_workers *workers, ovl_sorter *sorter, size_t first, size_t count, unsigned key_bits)
{
    if (count < 2)
        return;
    uint64_t *items = sorter->keyed.items + first, *spare = sorter->spare.items + first;
    pass whole = {items, spare, count, part_count(workers, count), sorter->tallies.items, 32, 0};
    if (count <= FEW && key_bits + FEW_BITS < 32)
        sort_few(items, spare, count);
    else if (count <= FEW)
        sort_by_insertion(items, spare, count);
    else if (sort_many(workers, whole, key_bits) == items)
        return;
    if (count == sorter->keyed.count)
        ovl_array_swap(&sorter->keyed.raw, &sorter->spare.raw);
    else
        memcpy(items, spare, count * sizeof *items);
}
