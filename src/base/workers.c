#include "base/workers.h"

#include <time.h>

#ifdef _OPENMP
#include <omp.h>
#endif

enum {
    SLOTS_PER_LANE = 128
};

typedef struct loop {
    ovl_loop_body *body;
    void *job;
    size_t count;
    uint32_t lanes;
} loop;

double ovl_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static size_t grain_of(const ovl_workers *workers, size_t grain)
{
    return workers->grain ? workers->grain : grain;
}

// A power of two until every thread has one, so that a growing world seldom changes it.
uint32_t ovl_lanes_for_world(const ovl_workers *workers, size_t slots)
{
    size_t worthwhile = (size_t)1 << ovl_bit_width(slots / grain_of(workers, SLOTS_PER_LANE) / 2);
    return (uint32_t)ovl_smaller(worthwhile, workers->threads);
}

uint32_t ovl_lane_count(const ovl_workers *workers, size_t count, size_t grain)
{
    size_t lanes = ovl_smaller(count / grain_of(workers, grain), workers->lanes);
    return lanes ? (uint32_t)lanes : 1;
}

static void run_lane(void *context, uint32_t lane)
{
    const loop *self = context;
    size_t begin = self->count * lane / self->lanes, end = self->count * (lane + 1) / self->lanes;
    self->body(self->job, (ovl_share){lane, begin, end});
}

static uint32_t run_here(loop *self)
{
    for (uint32_t lane = 0; lane < self->lanes; lane++)
        run_lane(self, lane);
    return 1;
}

// Returns how many threads took part.
static uint32_t run_on_team(const ovl_workers *workers, loop *self)
{
    if (workers->scheduler.parallel_for) {
        workers->scheduler.parallel_for(workers->scheduler.context, run_lane, self, self->lanes);
        return self->lanes;
    }
#ifdef _OPENMP
    uint32_t team = 1;
    // Always the whole team: libgomp ends the threads that a smaller one leaves out.
#pragma omp parallel num_threads((int)workers->threads)
    {
        uint32_t member = (uint32_t)omp_get_thread_num(), members = (uint32_t)omp_get_num_threads();
        if (member == 0)
            team = members;
        for (uint32_t lane = member; lane < self->lanes; lane += members)
            run_lane(self, lane);
    }
    return team < self->lanes ? team : self->lanes;
#else
    return run_here(self);
#endif
}

static void run(ovl_workers *workers, loop *self, size_t grain)
{
    if (self->count < 2 * grain_of(workers, grain)) {
        run_here(self);
        return;
    }
    double start = ovl_seconds();
    uint32_t team = self->lanes > 1 ? run_on_team(workers, self) : run_here(self);
    workers->parallel_seconds += ovl_seconds() - start;
    if (team > workers->largest_team)
        workers->largest_team = team;
}

void ovl_parallel_for(ovl_workers *workers, size_t count, size_t grain, ovl_loop_body *body, void *job)
{
    run(workers, &(loop){body, job, count, ovl_lane_count(workers, count, grain)}, grain);
}

void ovl_for_each_lane(ovl_workers *workers, size_t work, size_t grain, ovl_loop_body *body, void *job)
{
    run(workers, &(loop){body, job, work, workers->lanes}, grain);
}
