#include "bench/measure/measure.h"

#include "bench/measure/host.h"
#include "bench/results/statistics.h"
#include "support/machine.h"
#include "support/memory.h"

#include <math.h>
#include <pthread.h>

#define WARM_UP_SECONDS 0.05
#define CLOCK_TICK_MS 1e-6

enum {
    WARM_UP_FRAMES = 8,
    // A strategy is dropped once a frame has taken it this many times as long as the first.
    PATIENCE = 10
};

bool survey_input(const recipe *how, survey *found, problem *why)
{
    replay run;
    *found = (survey){0};
    input_state state = start_replay(&run, how, why) ? INPUT_READY : INPUT_FAILED;
    for (double seconds; state == INPUT_READY; found->frames += state == INPUT_READY)
        state = replay_frame(&run, NULL, &seconds, why);
    if (state == INPUT_DONE)
        *found = (survey){found->frames, run.components, run.input->digest, run.totals.events};
    finish_replay(&run);
    return state == INPUT_DONE &&
           (found->frames > 0 || fail(why, "%s: there is nothing in it to time", how->spec));
}

bool survey_flat_input(recipe *how, problem *why)
{
    if (how->options.moves == MOVES_IMMEDIATE)
        return fail(why, "its moves are immediate");
    input *source = how->open(how->spec, &how->options, why);
    if (!source)
        return false;
    input_state state;
    flat_frame frame;
    while ((state = source->prepare(source, why)) == INPUT_READY && source->flatten(source, &frame, why))
        if (frame.id_limit > how->id_limit)
            how->id_limit = frame.id_limit;
    source->close(source);
    return state == INPUT_DONE;
}

typedef struct contender {
    recipe recipe;
    replay run;
    input_state state;
    double seconds; // after frame 0
} contender;

// Frame by frame in turn, so that the machine's noise favours none. The first sets the others' deadline.
static void race(contender *all, uint32_t count, problem *why)
{
    problem ignored;
    for (int frame = 0;
         all->state == INPUT_READY && (frame <= WARM_UP_FRAMES || all->seconds < WARM_UP_SECONDS); frame++) {
        double allowed = INFINITY;
        for (contender *each = all; each < all + count; each++) {
            double seconds = 0;
            each->run.seconds_allowed = allowed;
            if (each->state == INPUT_READY)
                each->state = replay_frame(&each->run, NULL, &seconds, each == all ? why : &ignored);
            each->seconds += frame > 0 ? seconds : 0;
            if (each == all)
                allowed = WARM_UP_SECONDS + PATIENCE * seconds;
        }
    }
}

bool warm_up(recipe *how, problem *why)
{
    contender all[PEER_STRATEGIES] = {0};
    uint32_t count = how->peer ? PEER_STRATEGIES : 1;
    for (uint32_t i = 0; i < count; i++) {
        all[i].recipe = *how;
        all[i].recipe.strategy = i;
        all[i].state = start_replay(&all[i].run, &all[i].recipe, why) ? INPUT_READY : INPUT_FAILED;
    }
    race(all, count, why);
    how->strategy = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (all[i].state != INPUT_FAILED && all[i].seconds < all[how->strategy].seconds)
            how->strategy = i;
        finish_replay(&all[i].run);
    }
    return all->state != INPUT_FAILED;
}

// Holds each instance until all have built their worlds.
typedef struct start_line {
    pthread_mutex_t lock;
    pthread_cond_t all_here;
    uint32_t awaited;
} start_line;

static void arrive(start_line *line, uint32_t count)
{
    pthread_mutex_lock(&line->lock);
    line->awaited -= count;
    pthread_cond_broadcast(&line->all_here);
    while (line->awaited > 0)
        pthread_cond_wait(&line->all_here, &line->lock);
    pthread_mutex_unlock(&line->lock);
}

typedef struct instance {
    const recipe *recipe;
    start_line *line;
    bool builds; // an input of one frame has nothing else to time
    int64_t frames, done;
    double *frame_ms;
    double build_seconds;
    replay run;
    replay_totals after_build;
    uint64_t allocations_half_way;
    pthread_t thread;
    bool ok;
    problem why;
} instance;

static bool next_frame(instance *self, frame_timer *timer, double *seconds)
{
    input_state state = replay_frame(&self->run, timer, seconds, &self->why);
    if (state == INPUT_DONE)
        fail(&self->why, "%s: changed while it was being timed", self->recipe->spec);
    self->ok = state == INPUT_READY;
    return self->ok;
}

static void build(instance *self)
{
    double seconds = 0;
    self->ok = start_replay(&self->run, self->recipe, &self->why);
    if (self->ok && self->builds)
        next_frame(self, NULL, &seconds);
    self->build_seconds = self->run.creation_seconds + seconds;
    self->after_build = self->run.totals;
    self->run.threads_used = 1; // only the timed frames count
}

static bool timed_frame(void *context, frame_timer *timer, double *seconds)
{
    instance *self = context;
    if (self->done == self->frames / 2)
        self->allocations_half_way = self->run.totals.allocations;
    if (!next_frame(self, timer, seconds))
        return false;
    self->frame_ms[self->done++] = 1000 * *seconds;
    return true;
}

static void *run_beside(void *context)
{
    instance *self = context;
    build(self);
    arrive(self->line, 1);
    for (double seconds; self->ok && self->done < self->frames;)
        timed_frame(self, NULL, &seconds);
    return NULL;
}

// The first runs on this thread, under Google Benchmark. Returns how many were started.
static uint32_t run_instances(instance *all, uint32_t count, frame_means *means)
{
    uint32_t started = 1;
    while (started < count && pthread_create(&all[started].thread, NULL, run_beside, &all[started]) == 0)
        started++;
    build(all);
    arrive(all->line, 1 + count - started);
    if (started < count)
        all->ok = fail(&all->why, "the system allows only %u of the %u instances", started, count);
    if (all->ok && !time_frames(all->frames, timed_frame, all, means) && all->ok)
        all->ok = fail(&all->why, "Google Benchmark ran nothing; is a BENCHMARK_ variable set?");
    for (uint32_t i = 1; i < started; i++)
        pthread_join(all[i].thread, NULL);
    return started;
}

static uint64_t count_events(const event_tally *tally)
{
    return tally->begins + tally->ends + tally->hits;
}

static void add_step_figures(const instance *timed, figures *measured)
{
    const replay_totals *start = &timed->after_build;
    const replay_totals *end = &timed->run.totals;
    double frames = (double)timed->frames;
    measured->build_ms = 1000 * timed->build_seconds;
    measured->cpu_ms =
        fmax(0, measured->cpu_ms - 1000 * (end->untimed_seconds - start->untimed_seconds) / frames);
    measured->events_per_frame = (double)(count_events(&end->events) - count_events(&start->events)) / frames;
    if (timed->recipe->peer)
        return;
    for (int i = 0; i < PHASE_COUNT; i++)
        measured->phase_ms[i] = 1000 * (end->phase_seconds[i] - start->phase_seconds[i]) / frames;
    double parallel_ms = 1000 * (end->parallel_seconds - start->parallel_seconds) / frames;
    measured->serial_fraction = fmax(0, 1 - parallel_ms / mean_of(timed->frame_ms, (size_t)timed->frames));
    measured->allocations_per_frame =
        (double)(end->allocations - timed->allocations_half_way) / ceil(frames / 2);
}

static repetition summarise_instances(const instance *all, uint32_t count, frame_means means, result_row *row)
{
    const recipe *how = all->recipe;
    repetition measured = {unmeasured_figures(), all->frame_ms, (size_t)all->frames * count};
    double mean_ms = count > 1 ? mean_of(measured.frame_ms, measured.frame_count) : 1000 * means.seconds;
    measured.figures.mean_ms = fmax(mean_ms, CLOCK_TICK_MS);
    measured.figures.cpu_ms = 1000 * means.cpu_seconds / count;
    if (how->task == TASK_STEP)
        add_step_figures(all, &measured.figures);

    row->events = all->run.totals.events;
    row->threads_used = all->run.threads_used;
    uint32_t cores = available_cores();
    measured.figures.machine_speed = machine_speed(row->threads_used < cores ? row->threads_used : cores);
    snprintf(row->kernel, sizeof row->kernel, "%s",
             how->peer ? how->peer->strategies[how->strategy]
                       : ovl_simd_name(ovl_get_stats(all->run.world).simd));
    return measured;
}

bool measure_repetition(const recipe *how, int64_t frames, uint32_t instances, result_row *row, problem *why)
{
    int64_t timed = frames > 1 ? frames - 1 : 1;
    double *frame_ms = allocate((size_t)timed * instances, sizeof *frame_ms);
    start_line line = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, instances};
    instance *all = allocate(instances, sizeof *all);
    for (uint32_t i = 0; i < instances; i++)
        all[i] = (instance){.recipe = how,
                            .line = &line,
                            .builds = frames > 1,
                            .frames = timed,
                            .frame_ms = frame_ms + timed * i};

    frame_means means = {0};
    uint32_t started = run_instances(all, instances, &means);
    bool ok = true;
    for (uint32_t i = 0; ok && i < started; i++)
        ok = all[i].ok || fail(why, "%s", all[i].why.text);

    repetition measured = ok ? summarise_instances(all, instances, means, row) : (repetition){0};
    for (uint32_t i = 0; i < started; i++)
        measured.figures.memory_bytes = finish_replay(&all[i].run);
    if (ok)
        add_repetition(row, measured);
    else
        free(frame_ms);
    free(all);
    return ok;
}
