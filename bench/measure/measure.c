#include "bench/measure/measure.h"

#include "bench/measure/host.h"
#include "bench/measure/timed_replay.h"
#include "support/memory.h"

#include <math.h>
#include <pthread.h>

#define WARM_UP_SECONDS 0.05
// A race is longer, since wide margins look best in the first frames, before any box has outrun its margin.
#define RACE_SECONDS 1.0

// A machine's speed changes from one millisecond to the next, so only a short turn meets the same on both
// sides.
#define TURN_SECONDS 0.0005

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
    while (state == INPUT_READY) {
        double seconds;
        state = replay_frame(&run, NULL, &seconds, why);
        if (state == INPUT_READY && found->frames++ > 0)
            found->frame_seconds += (seconds - found->frame_seconds) / (double)(found->frames - 1);
    }
    if (state == INPUT_DONE) {
        found->components = run.components;
        found->digest = run.input->digest;
        found->events = run.totals.events;
        found->walked = run.trails.tally;
        if (run.input->warning_count > 0)
            found->warning = run.input->warnings[0];
    }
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
    while ((state = source->prepare(source, why)) == INPUT_READY && source->flatten(source, &frame, why)) {
        how->id_limit = frame.id_limit > how->id_limit ? frame.id_limit : how->id_limit;
        how->features |= (frame.shapes ? OVL_ENGINE_SHAPES : 0) | (frame.rays ? OVL_ENGINE_RAYS : 0) |
                         (frame.walking ? OVL_ENGINE_WALKS : 0);
        for (size_t i = 0; i < frame.added_count; i++)
            how->has_solids |= !frame.shapes || !frame.added[i].resting ||
                               frame.shapes[frame.added[i].id].kind != OVL_ENGINE_MESH;
    }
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
    double enough = count > 1 ? RACE_SECONDS : WARM_UP_SECONDS;
    for (int frame = 0; all->state == INPUT_READY && (frame <= WARM_UP_FRAMES || all->seconds < enough);
         frame++) {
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
    contender all[OVL_ENGINE_MAX_STRATEGIES] = {0};
    uint32_t count = how->peer ? count_strategies(how->peer->module) : 1;
    problem ignored;
    for (uint32_t i = 0; i < count; i++) {
        all[i].recipe = *how;
        all[i].recipe.strategy = i;
        all[i].recipe.discounts_preemption = how->threads == 1;
        all[i].state =
            start_replay(&all[i].run, &all[i].recipe, i == 0 ? why : &ignored) ? INPUT_READY : INPUT_FAILED;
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
    int64_t frames;
    start_line *line;
    timed_replay *timed;
    pthread_t thread;
} instance;

static void *run_beside(void *context)
{
    instance *self = context;
    start_timed_replay(self->timed, self->recipe, self->frames);
    arrive(self->line, 1);
    time_frames_beside(self->timed);
    return NULL;
}

bool measure_repetition(const recipe *how, int64_t frames, uint32_t instances, result_row *row, problem *why)
{
    start_line line = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, instances};
    timed_replay *timed = allocate(instances, sizeof *timed);
    instance *all = allocate(instances, sizeof *all);
    uint32_t started = 1; // the first runs on this thread
    for (; started < instances; started++) {
        all[started] = (instance){.recipe = how, .frames = frames, .line = &line, .timed = &timed[started]};
        if (pthread_create(&all[started].thread, NULL, run_beside, &all[started]) != 0)
            break;
    }
    start_timed_replay(timed, how, frames);
    arrive(&line, 1 + instances - started);
    if (started < instances)
        timed->ok = fail(&timed->why, "the system allows only %u of the %u instances", started, instances);
    time_next_frames(timed, frames);
    for (uint32_t i = 1; i < started; i++)
        pthread_join(all[i].thread, NULL);

    bool ok = finish_timed_replays(timed, started, row, why);
    free(all);
    free(timed);
    return ok;
}

static int64_t frames_in_turn(const recipe *how, const survey *input)
{
    double frame_seconds = how->tick_hz > 0 ? 1 / how->tick_hz : input->frame_seconds;
    return (int64_t)fmin(ceil(TURN_SECONDS / frame_seconds), (double)input->frames);
}

bool measure_pair(const recipe *const how[2], const survey *input, size_t round, result_row rows[2],
                  problem *why)
{
    // Four rounds cover every combination of which side builds its world first and which steps first.
    timed_replay sides[2];
    size_t builds_first = round / 2 % 2;
    for (size_t i = 0; i < 2; i++)
        start_timed_replay(&sides[builds_first ^ i], how[builds_first ^ i], input->frames);

    int64_t count = frames_in_turn(how[0], input);
    bool awaits = how[0]->threads > 1;
    // They keep strictly to their order. A side that played twice running would find its caches warm.
    while (sides[0].ok && sides[1].ok && sides[0].done < sides[0].frames) {
        for (size_t i = 0; i < 2; i++) {
            awaits = awaits && await_idle_threads();
            time_next_frames(&sides[(round + i) % 2], count);
        }
    }
    bool ok = true;
    for (size_t i = 0; i < 2; i++)
        ok &= finish_timed_replays(&sides[builds_first ^ i], 1, &rows[builds_first ^ i], why);
    return ok;
}
