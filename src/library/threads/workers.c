#include "threads/workers.h"

#include "threads/team.h"

#include <math.h>

// Help is used while it is in credit: the seconds that it has saved, less those that it has cost. The limits
// are small, so that a host that turns busy or idle is soon noticed.
#define MOST_CREDIT 4e-3
#define MOST_DEBT 2e-3

// Working alone earns this share of its time, until there is the credit for another trial. So trials that
// fail cost no more than that share.
#define TRIAL_SHARE 0.02
#define TRIAL_CREDIT 500e-6

void ovl_workers_init(ovl_workers *workers, ovl_memory *memory, const ovl_world_def *def)
{
    *workers = (ovl_workers){.threads = def->threads,
                             .grain = def->parallel_grain,
                             .scheduler = def->scheduler,
                             .largest_team = 1,
                             .memory = memory};
}

typedef struct hosted_loop {
    const ovl_loop *loop;
    uint32_t workers;
    ovl_slice slices[OVL_MAX_THREADS];
} hosted_loop;

static void run_hosted_task(void *job, uint32_t worker)
{
    OVL_USE_DEFAULT_MODE();
    hosted_loop *self = job;
    ovl_claimant claimant = {.slices = self->slices, .slice_count = self->workers, .worker = worker};
    while (ovl_claim(&claimant))
        ovl_run_claim(self->loop, &claimant);
}

// Each of these returns how many workers the loop was dealt to.
static uint32_t run_on_scheduler(ovl_workers *workers, const ovl_loop *loop)
{
    hosted_loop hosted;
    hosted.loop = loop;
    hosted.workers = ovl_deal_slices(loop, hosted.slices, workers->threads);
    OVL_USE_HOSTS_MODE(&workers->hosts_mode); // it may run other jobs while it waits
    workers->scheduler.parallel_for(workers->scheduler.context, run_hosted_task, &hosted, hosted.workers);
    return hosted.workers;
}

#ifdef _OPENMP

void ovl_workers_free(ovl_workers *workers)
{
    if (workers->team)
        ovl_team_stop(workers->memory, workers->team);
    workers->team = NULL;
    workers->team_threads = 0;
}

// A host that sets the grain has decided for itself what is worth splitting.
static bool always_splits(const ovl_workers *workers)
{
    return workers->grain != 0;
}

static void muster_team(ovl_workers *workers)
{
    if (workers->team_threads == workers->threads && !(workers->team && ovl_team_left_behind(workers->team)))
        return;
    ovl_workers_free(workers);
    workers->team = ovl_team_start(workers->memory, workers->threads, always_splits(workers));
    workers->team_threads = workers->threads;
    workers->credit = TRIAL_CREDIT;
}

static void add_credit(ovl_workers *workers, double seconds)
{
    workers->credit = fmax(-MOST_DEBT, fmin(workers->credit + seconds, MOST_CREDIT));
    workers->resting = !always_splits(workers) && workers->credit < (workers->resting ? TRIAL_CREDIT : 0);
}

static uint32_t run_on_team(ovl_workers *workers, const ovl_loop *loop)
{
    if (!workers->resting)
        muster_team(workers);
    double start = ovl_seconds();
    if (!workers->team || workers->resting) {
        ovl_run_alone(loop);
        add_credit(workers, TRIAL_SHARE * (ovl_seconds() - start));
        return 1;
    }
    ovl_teamwork done = ovl_team_run(workers->team, loop);
    add_credit(workers, done.seconds_saved);
    return done.workers;
}

#else

void ovl_workers_free(ovl_workers *workers)
{
    (void)workers;
}

static uint32_t run_on_team(ovl_workers *workers, const ovl_loop *loop)
{
    (void)workers;
    ovl_run_alone(loop);
    return 1;
}

#endif

static void run_split(ovl_workers *workers, const ovl_loop *loop)
{
    double start = ovl_seconds();
    uint32_t team = 1;
    if (workers->threads == 1 || loop->count < 2)
        ovl_run_alone(loop);
    else if (workers->scheduler.parallel_for)
        team = run_on_scheduler(workers, loop);
    else
        team = run_on_team(workers, loop);
    workers->parallel_seconds += ovl_seconds() - start;
    if (team > workers->largest_team)
        workers->largest_team = team;
}

typedef struct profiled_loop {
    const ovl_profiler *profiler;
    const ovl_loop *loop;
} profiled_loop;

static void run_profiled_range(void *job, ovl_range range)
{
    const profiled_loop *self = job;
    ovl_zone zone = {"work", OVL_ZONE_WORK, range.worker};
    uint64_t begun = ovl_begin_zone(self->profiler, zone);
    self->loop->body(self->loop->job, range);
    ovl_end_zone(self->profiler, zone, begun);
}

OVL_COLD static void run_profiled(ovl_workers *workers, const ovl_loop *loop)
{
    profiled_loop job = {&workers->profiler, loop};
    ovl_zone zone = {"loop", OVL_ZONE_LOOP, 0};
    uint64_t begun = ovl_begin_zone(job.profiler, zone);
    run_split(workers, &(ovl_loop){run_profiled_range, &job, loop->count, loop->grain, loop->singly});
    ovl_end_zone(job.profiler, zone, begun);
}

static void run(ovl_workers *workers, const ovl_loop *loop, bool split)
{
    if (!split)
        ovl_run_alone(loop);
    else if (ovl_wants_zones(&workers->profiler))
        run_profiled(workers, loop);
    else
        run_split(workers, loop);
}

void ovl_for_ranges(ovl_workers *workers, size_t count, size_t grain, ovl_range_body *body, void *job)
{
    run(workers, &(ovl_loop){body, job, count, ovl_grain(workers, grain), false},
        ovl_worth_splitting(workers, count, grain));
}

void ovl_for_tasks(ovl_workers *workers, size_t count, bool split, ovl_range_body *body, void *job)
{
    run(workers, &(ovl_loop){body, job, count, 1, true}, split);
}
