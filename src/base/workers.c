#include "base/workers.h"

#ifdef _OPENMP
#include <omp.h>
#endif

enum {
    SLOTS_PER_LANE = 128
};

// The grains of one worker's slice that nobody has claimed: the first in the low half, the end in the high.
typedef struct slice {
    _Alignas(OVL_CACHE_LINE) _Atomic uint64_t left;
} slice;

typedef struct loop {
    ovl_range_body *body;
    void *job;
    size_t count, grain;
    bool singly; // one call for each grain
    uint32_t team;
    slice *slices;
} loop;

void ovl_workers_init(ovl_workers *workers, ovl_memory *memory, const ovl_world_def *def)
{
    *workers = (ovl_workers){def->threads, 1, def->parallel_grain, def->scheduler, 1, 0, memory};
}

void ovl_workers_free(ovl_workers *workers)
{
    (void)workers;
}

// A power of two until every thread has one, so that a growing world seldom changes it.
uint32_t ovl_lanes_for_world(const ovl_workers *workers, size_t slots)
{
    size_t worthwhile = (size_t)1 << ovl_bit_width(slots / ovl_grain(workers, SLOTS_PER_LANE) / 2);
    return (uint32_t)ovl_smaller(worthwhile, workers->threads);
}

uint32_t ovl_lane_count(const ovl_workers *workers, size_t count, size_t grain)
{
    size_t lanes = ovl_smaller(count / ovl_grain(workers, grain), workers->lanes);
    return lanes ? (uint32_t)lanes : 1;
}

// The owner claims from the front and the others from the back, so each keeps to its own cache lines.
static bool run_some(const loop *self, slice *from, uint32_t worker)
{
    uint64_t left = atomic_load(&from->left), first, taken, rest;
    do {
        uint64_t begin = (uint32_t)left, end = left >> 32;
        if (begin == end)
            return false;
        bool own = from == &self->slices[worker];
        taken = self->singly ? 1 : (end - begin + 3) / 4;
        first = own ? begin : end - taken;
        rest = own ? left + taken : left - (taken << 32);
    } while (!atomic_compare_exchange_weak(&from->left, &left, rest));
    size_t end = ovl_smaller((first + taken) * self->grain, self->count);
    self->body(self->job, (ovl_range){worker, first * self->grain, end});
    return true;
}

static void work(void *job, uint32_t worker)
{
    const loop *self = job;
    for (uint32_t i = 0; i < self->team; i++)
        while (run_some(self, &self->slices[(worker + i) % self->team], worker))
            continue;
}

static void run_alone(const loop *self)
{
    size_t stride = self->singly ? 1 : self->count;
    for (size_t begin = 0; begin < self->count; begin += stride)
        self->body(self->job, (ovl_range){0, begin, begin + stride});
}

// Returns how many threads took part.
static uint32_t run_on_team(const ovl_workers *workers, loop self)
{
    slice slices[OVL_MAX_THREADS];
    uint64_t grains = (self.count + self.grain - 1) / self.grain;
    self.slices = slices;
    self.team = (uint32_t)ovl_smaller(workers->threads, grains);
    for (uint32_t i = 0; i < self.team; i++)
        atomic_init(&slices[i].left, grains * i / self.team | grains * (i + 1) / self.team << 32);
    if (workers->scheduler.parallel_for) {
        workers->scheduler.parallel_for(workers->scheduler.context, work, &self, self.team);
        return self.team;
    }
#ifdef _OPENMP
    uint32_t members = 1;
#pragma omp parallel num_threads((int)workers->threads)
    {
        if (omp_get_thread_num() == 0)
            members = (uint32_t)omp_get_num_threads();
        if ((uint32_t)omp_get_thread_num() < self.team)
            work(&self, (uint32_t)omp_get_thread_num());
    }
    return members < self.team ? members : self.team;
#else
    work(&self, 0);
    return 1;
#endif
}

static void run(ovl_workers *workers, loop self, bool split)
{
    if (!split) {
        run_alone(&self);
        return;
    }
    double start = ovl_seconds();
    uint32_t team = 1;
    if (workers->threads > 1 && self.count > 1)
        team = run_on_team(workers, self);
    else
        run_alone(&self);
    workers->parallel_seconds += ovl_seconds() - start;
    if (team > workers->largest_team)
        workers->largest_team = team;
}

void ovl_for_ranges(ovl_workers *workers, size_t count, size_t grain, ovl_range_body *body, void *job)
{
    run(workers, (loop){.body = body, .job = job, .count = count, .grain = ovl_grain(workers, grain)},
        ovl_worth_splitting(workers, count, grain));
}

void ovl_for_tasks(ovl_workers *workers, size_t count, bool split, ovl_range_body *body, void *job)
{
    run(workers, (loop){.body = body, .job = job, .count = count, .grain = 1, .singly = true}, split);
}

typedef struct lane_loop {
    ovl_loop_body *body;
    void *job;
    size_t count;
    uint32_t lanes;
} lane_loop;

static void run_lane(void *context, ovl_range range)
{
    const lane_loop *self = context;
    size_t begin = self->count * range.begin / self->lanes, end = self->count * range.end / self->lanes;
    self->body(self->job, (ovl_share){(uint32_t)range.begin, begin, end});
}

void ovl_parallel_for(ovl_workers *workers, size_t count, size_t grain, ovl_loop_body *body, void *job)
{
    lane_loop self = {body, job, count, ovl_lane_count(workers, count, grain)};
    ovl_for_tasks(workers, self.lanes, ovl_worth_splitting(workers, count, grain), run_lane, &self);
}

void ovl_for_each_lane(ovl_workers *workers, size_t work, size_t grain, ovl_loop_body *body, void *job)
{
    lane_loop self = {body, job, work, workers->lanes};
    ovl_for_tasks(workers, self.lanes, ovl_worth_splitting(workers, work, grain), run_lane, &self);
}
