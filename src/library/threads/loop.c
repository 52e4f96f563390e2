#include "threads/loop.h"

// A slice is one word, so that a claim is one exchange: its first grain, its end, and the loop's `singly`.
#define END_SHIFT 32
#define GRAIN_MASK UINT64_C(0x7FFFFFFF)
#define SINGLY (GRAIN_MASK + 1)

// A claim takes this fraction of what is left. Early ranges are long, to be cheap, and the last are single
// grains, so that workers finish together.
enum {
    CLAIM_DIVISOR = 4
};

uint32_t ovl_deal_slices(const ovl_loop *loop, ovl_slice *slices, uint32_t most)
{
    uint64_t grains = ovl_grain_count(loop);
    OVL_ASSERT(grains <= GRAIN_MASK);
    uint32_t count = (uint32_t)ovl_smaller(most, grains);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t first = grains * i / count, end = grains * (i + 1) / count;
        atomic_store_explicit(&slices[i].unclaimed, first | end << END_SHIFT | (loop->singly ? SINGLY : 0),
                              memory_order_release);
    }
    return count;
}

static bool claim_from(ovl_claimant *claimant, ovl_slice *slice, bool front)
{
    uint64_t unclaimed = atomic_load(&slice->unclaimed), rest;
    do {
        uint64_t first = unclaimed & GRAIN_MASK, end = unclaimed >> END_SHIFT;
        if (first == end)
            return false;
        uint64_t taken = unclaimed & SINGLY ? 1 : (end - first + CLAIM_DIVISOR - 1) / CLAIM_DIVISOR;
        claimant->first = front ? first : end - taken;
        claimant->grains = taken;
        rest = front ? unclaimed + taken : unclaimed - (taken << END_SHIFT);
    } while (!atomic_compare_exchange_weak(&slice->unclaimed, &unclaimed, rest));
    return true;
}

bool ovl_claim(ovl_claimant *claimant)
{
    for (; claimant->emptied < claimant->slice_count; claimant->emptied++) {
        ovl_slice *slice = &claimant->slices[(claimant->worker + claimant->emptied) % claimant->slice_count];
        if (claim_from(claimant, slice, claimant->emptied == 0))
            return true;
    }
    return false;
}

void ovl_run_claim(const ovl_loop *loop, const ovl_claimant *claimant)
{
    size_t begin = claimant->first * loop->grain;
    size_t end = ovl_smaller(begin + claimant->grains * loop->grain, loop->count);
    OVL_ASSERT(begin < end);
    loop->body(loop->job, (ovl_range){claimant->worker, begin, end});
}

void ovl_run_alone(const ovl_loop *loop)
{
    size_t stride = loop->singly ? 1 : loop->count;
    for (size_t begin = 0; begin < loop->count; begin += stride)
        loop->body(loop->job, (ovl_range){0, begin, begin + stride});
}
