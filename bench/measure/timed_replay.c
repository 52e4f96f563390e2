#include "bench/measure/timed_replay.h"

#include "bench/results/statistics.h"
#include "support/machine.h"
#include "support/memory.h"

#include <math.h>

#define CLOCK_TICK_MS 1e-6

static bool next_frame(timed_replay *timed, frame_timer *timer, double *seconds)
{
    input_state state = replay_frame(&timed->run, timer, seconds, &timed->why);
    if (state == INPUT_DONE)
        fail(&timed->why, "%s: changed while it was being timed", timed->run.recipe->spec);
    timed->ok = state == INPUT_READY;
    return timed->ok;
}

void start_timed_replay(timed_replay *timed, const recipe *how, int64_t frames)
{
    double seconds = 0;
    *timed = (timed_replay){.frames = frames > 1 ? frames - 1 : 1};
    timed->frame_ms = allocate((size_t)timed->frames, sizeof *timed->frame_ms);
    timed->ok = start_replay(&timed->run, how, &timed->why);
    if (timed->ok && frames > 1)
        next_frame(timed, NULL, &seconds);
    timed->build_seconds = timed->run.creation_seconds + seconds;
    timed->after_build = timed->run.totals;
    timed->run.threads_used = 1; // only the timed frames count
}

// Sleeps until the next tick, and returns how late it woke.
static double await_tick(double hz)
{
    double tick = ceil(seconds_now() * hz) / hz;
    sleep_until(tick);
    return seconds_now() - tick;
}

static bool timed_frame(void *context, frame_timer *timer, double *seconds)
{
    timed_replay *timed = context;
    double hz = timed->run.recipe->tick_hz;
    if (timed->done == timed->frames / 2)
        timed->allocations_half_way = timed->run.totals.allocations;
    double late = hz > 0 ? await_tick(hz) : 0;
    if (!next_frame(timed, timer, seconds))
        return false;
    timed->frame_ms[timed->done++] = fmax(1000 * *seconds, CLOCK_TICK_MS);
    if (*seconds > timed->worst_seconds) {
        timed->worst_seconds = *seconds;
        timed->worst_frame = timed->run.frame;
    }
    timed->missed_ticks += (late + *seconds) * hz > 1;
    return true;
}

void time_next_frames(timed_replay *timed, int64_t count)
{
    int64_t left = timed->frames - timed->done;
    if (timed->ok && !time_frames(count < left ? count : left, timed_frame, timed, &timed->cpu_seconds) &&
        timed->ok)
        timed->ok = fail(&timed->why, "Google Benchmark ran nothing");
}

void time_frames_beside(timed_replay *timed)
{
    for (double seconds; timed->ok && timed->done < timed->frames;)
        timed_frame(timed, NULL, &seconds);
}

static uint64_t count_events(const event_tally *tally)
{
    return tally->begins + tally->ends + tally->hits;
}

static void add_step_figures(const timed_replay *timed, figures *measured)
{
    const replay_totals *start = &timed->after_build;
    const replay_totals *end = &timed->run.totals;
    double frames = (double)timed->frames;
    measured->build_ms = 1000 * timed->build_seconds;
    measured->cpu_ms =
        fmax(0, measured->cpu_ms - 1000 * (end->untimed_seconds - start->untimed_seconds) / frames);
    measured->events_per_frame = (double)(count_events(&end->events) - count_events(&start->events)) / frames;
    if (timed->run.recipe->peer)
        return;
    for (int i = 0; i < PHASE_COUNT; i++)
        measured->phase_ms[i] = 1000 * (end->phase_seconds[i] - start->phase_seconds[i]) / frames;
    measured->allocations_per_frame =
        (double)(end->allocations - timed->allocations_half_way) / ceil(frames / 2);
}

static repetition pool_replays(const timed_replay *all, uint32_t count)
{
    const recipe *how = all->run.recipe;
    size_t frames = (size_t)all->frames;
    repetition pooled = {.figures = unmeasured_figures(),
                         .frame_ms = allocate(frames * count, sizeof(double)),
                         .frame_count = frames * count};
    const timed_replay *worst = all;
    int64_t missed_ticks = 0;
    for (uint32_t i = 0; i < count; i++) {
        memcpy(pooled.frame_ms + frames * i, all[i].frame_ms, frames * sizeof(double));
        missed_ticks += all[i].missed_ticks;
        worst = all[i].worst_seconds > worst->worst_seconds ? &all[i] : worst;
    }
    pooled.knows_worst_frame = true;
    pooled.worst_frame = worst->worst_frame;
    pooled.figures.mean_ms = mean_of(pooled.frame_ms, pooled.frame_count);
    pooled.figures.cpu_ms = 1000 * all->cpu_seconds / (double)pooled.frame_count;
    if (how->tick_hz > 0)
        pooled.figures.missed_ticks = (double)missed_ticks / (double)pooled.frame_count;
    if (times_step(how->task))
        add_step_figures(all, &pooled.figures);
    return pooled;
}

bool finish_timed_replays(timed_replay *all, uint32_t count, result_row *row, problem *why)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = all[i].ok || fail(why, "%s", all[i].why.text);
    repetition measured = ok ? pool_replays(all, count) : (repetition){0};
    for (uint32_t i = 0; i < count; i++) {
        measured.figures.memory_bytes = finish_replay(&all[i].run);
        free(all[i].frame_ms);
    }
    if (ok) {
        add_repetition(row, measured);
        row->events = all->run.totals.events;
        row->differing_answers = all->run.totals.differing_answers;
        row->walked = all->run.trails.tally;
        row->threads_used =
            all->run.threads_used > row->threads_used ? all->run.threads_used : row->threads_used;
        snprintf(row->kernel, sizeof row->kernel, "%s", all->run.kernel);
    }
    return ok;
}
