#include "base/sort.h"

enum {
    FEW = 48, // up to here, counting each item's rank beats any radix pass
    MOST_DIGIT_BITS = 11,
    MOST_BUCKETS = 1 << MOST_DIGIT_BITS,
    SORT_GRAIN = 2048
};

typedef struct pass {
    uint64_t *from, *to;
    uint32_t *tallies; // one row of buckets for each lane
    unsigned shift;
    uint32_t buckets;
} pass;

bool ovl_sorter_reset(ovl_memory *memory, const ovl_workers *workers, ovl_sorter *sorter, size_t count)
{
    size_t tallies = count > FEW ? (size_t)workers->threads * MOST_BUCKETS : 0;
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

// Quadratic, but without a branch to mispredict.
static void sort_few(const uint64_t *from, uint64_t *to, size_t count)
{
    uint32_t keys[FEW], ranks[FEW];
    for (size_t i = 0; i < count; i++) {
        keys[i] = ovl_key_of(from[i]);
        ranks[i] = 0;
    }
    for (size_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < count; j++)
            ranks[j] += (uint32_t)(keys[i] < keys[j]) | (uint32_t)((keys[i] == keys[j]) & ((uint32_t)i < j));
    for (size_t i = 0; i < count; i++)
        to[ranks[i]] = from[i];
}

static void tally_digits(void *job, ovl_share share)
{
    const pass self = *(pass *)job;
    uint32_t *tally = self.tallies + (size_t)share.lane * self.buckets;
    memset(tally, 0, self.buckets * sizeof *tally);
    for (size_t i = share.begin; i < share.end; i++)
        tally[self.from[i] >> self.shift & (self.buckets - 1)]++;
}

static void turn_tallies_into_offsets(const pass *self, uint32_t lanes)
{
    uint32_t offset = 0;
    for (uint32_t bucket = 0; bucket < self->buckets; bucket++) {
        for (uint32_t lane = 0; lane < lanes; lane++) {
            uint32_t *tally = &self->tallies[lane * self->buckets + bucket], count = *tally;
            *tally = offset;
            offset += count;
        }
    }
}

static void scatter_digits(void *job, ovl_share share)
{
    const pass self = *(pass *)job;
    uint32_t *offsets = self.tallies + (size_t)share.lane * self.buckets;
    for (size_t i = share.begin; i < share.end; i++)
        self.to[offsets[self.from[i] >> self.shift & (self.buckets - 1)]++] = self.from[i];
}

// Returns whichever of the pass's two buffers holds the result.
static const uint64_t *sort_many(ovl_workers *workers, pass self, size_t count, unsigned key_bits)
{
    unsigned widest = (unsigned)ovl_smaller(MOST_DIGIT_BITS, ovl_bit_width(count));
    unsigned passes = (key_bits + widest - 1) / widest;
    for (; passes > 0; passes--) {
        unsigned digit_bits = (32 + key_bits - self.shift + passes - 1) / passes;
        self.buckets = 1U << digit_bits;
        ovl_parallel_for(workers, count, SORT_GRAIN, tally_digits, &self);
        turn_tallies_into_offsets(&self, ovl_lane_count(workers, count, SORT_GRAIN));
        ovl_parallel_for(workers, count, SORT_GRAIN, scatter_digits, &self);
        self = (pass){self.to, self.from, self.tallies, self.shift + digit_bits, 0};
    }
    return self.from;
}

void ovl_sort(ovl_workers *workers, ovl_sorter *sorter, size_t first, size_t count, unsigned key_bits)
{
    if (count < 2)
        return;
    uint64_t *items = sorter->keyed.items + first, *spare = sorter->spare.items + first;
    if (count <= FEW)
        sort_few(items, spare, count);
    else if (sort_many(workers, (pass){items, spare, sorter->tallies.items, 32, 0}, count, key_bits) == items)
        return;
    if (count == sorter->keyed.count)
        ovl_array_swap(&sorter->keyed.raw, &sorter->spare.raw);
    else
        memcpy(items, spare, count * sizeof *items);
}
