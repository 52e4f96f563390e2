#include "bench/measure/replay.h"

#include "bench/measure/host.h"
#include "bench/workloads/hashing.h"
#include "support/machine.h"

#include <math.h>
#include <string.h>

// How far a peer's hit may be from Overlap's, as a fraction of the ray. Peers work in floats.
#define RAY_TOLERANCE 1e-4

static bool check(ovl_status status, problem *why)
{
    return status == OVL_OK || fail(why, "%s", ovl_status_message(status));
}

static bool keep_bytes(void *context, const void *bytes, size_t size)
{
    replay *run = context;
    array_reserve(&run->written, run->written.count + size);
    memcpy(run->written.items + run->written.count, bytes, size);
    run->written.count += size;
    run->written_count += size;
    return true;
}

static ovl_status start_task(replay *run)
{
    timed_task task = run->recipe->task;
    if (task == TASK_RECORD) {
        ovl_recording_def def = ovl_default_recording_def();
        def.write = keep_bytes;
        def.context = run;
        return ovl_start_recording(run->world, &def);
    }
    if (task != TASK_SAVE && task != TASK_RESTORE)
        return OVL_OK;
    ovl_status status = ovl_create_snapshot(NULL, &run->snapshot);
    if (status == OVL_OK && task == TASK_RESTORE)
        status = ovl_create_snapshot(NULL, &run->earlier);
    return status == OVL_OK && task == TASK_RESTORE ? ovl_save(run->world, run->snapshot) : status;
}

static bool create_engine(replay *run, problem *why)
{
    const recipe *how = run->recipe;
    if (how->peer) {
        const char *strategy = how->peer->module->strategies[how->strategy];
        run->kernel = strategy ? strategy : "";
        run->peer = create_peer_world(
            how->peer, &(ovl_engine_setup){how->id_limit, how->threads, how->strategy, how->features}, why);
        return run->peer != NULL;
    }
    ovl_world_def def = ovl_default_world_def();
    def.threads = how->threads;
    def.simd = how->simd;
    return check(ovl_create_world(&def, &run->world), why) && check(start_task(run), why) &&
           (!how->profiler || check(ovl_set_profiler(run->world, how->profiler), why));
}

bool start_replay(replay *run, const recipe *how, problem *why)
{
    *run = (replay){.recipe = how,
                    .seconds_allowed = INFINITY,
                    .clock.discounts_preemption = how->discounts_preemption,
                    .threads_used = 1};
    use_library(how->library);
    run->input = how->open(how->spec, &how->options, why);
    double start = seconds_now();
    bool created = run->input && create_engine(run, why);
    run->creation_seconds = seconds_now() - start;
    return created;
}

double finish_replay(replay *run)
{
    use_library(run->recipe->library);
    double own_count = run->world ? (double)ovl_get_stats(run->world).bytes : NAN;
    double before = allocated_bytes();
    ovl_destroy_world(run->world);
    if (run->peer)
        destroy_peer_world(run->peer);
    double held = isnan(before) ? own_count : fmax(0, before - allocated_bytes());
    if (run->snapshot)
        held = (double)ovl_snapshot_size(run->snapshot);
    if (run->written_count > 0)
        held = (double)run->written_count;
    ovl_destroy_snapshot(run->snapshot);
    ovl_destroy_snapshot(run->earlier);
    array_free(&run->written);
    free_trails(&run->trails);
    if (run->input)
        run->input->close(run->input);
    use_library(NULL);
    return held;
}

static uint64_t begin_zone(const replay *run, const char *name)
{
    const ovl_profiler *profiler = run->recipe->profiler;
    return profiler ? profiler->begin_zone(profiler->context, &(ovl_zone){name, OVL_ZONE_CALL, 0}) : 0;
}

static void end_zone(const replay *run, const char *name, uint64_t begun)
{
    const ovl_profiler *profiler = run->recipe->profiler;
    if (profiler)
        profiler->end_zone(profiler->context, &(ovl_zone){name, OVL_ZONE_CALL, 0}, begun);
}

static void tally_pair(event_tally *tally, int64_t frame, bool begin, uint64_t first, uint64_t second)
{
    *(begin ? &tally->begins : &tally->ends) += 1;
    tally->checksum += event_hash(frame, begin, (uint32_t)first, (uint32_t)second);
}

// Inputs hand over events in the middle of the timed call, so the clock stops meanwhile.
static bool tally_events(void *context, const ovl_events *events, problem *why)
{
    (void)why;
    replay *run = context;
    replay_totals *totals = &run->totals;
    if (events->count == 0)
        return true;
    uint64_t begun = begin_zone(run, CHECKING_ZONE);
    stop_stopwatch(&run->clock);
    double start = seconds_now();
    for (const ovl_event *event = events->items; event < events->items + events->count; event++) {
        if (event->kind == OVL_EVENT_BEGIN || event->kind == OVL_EVENT_END)
            tally_pair(&totals->events, events->frame, event->kind == OVL_EVENT_BEGIN, event->self.user_data,
                       event->other.user_data);
        totals->events.hits += event->kind == OVL_EVENT_HIT;
    }
    totals->untimed_seconds += seconds_now() - start;
    start_stopwatch(&run->clock);
    end_zone(run, CHECKING_ZONE, begun);
    return true;
}

static void tally_answer(replay_totals *totals, uint64_t other)
{
    totals->events.answers++;
    totals->events.answer_checksum += splitmix(totals->queries << 32 ^ other);
}

// This takes less time than stopping the clock would.
static bool tally_query(void *context, const query *asked, problem *why)
{
    (void)why;
    replay *run = context;
    replay_totals *totals = &run->totals;
    if (run->recipe->answers)
        array_push(run->recipe->answers,
                   asked->answer_count > 0
                       ? (ovl_engine_hit){(uint32_t)asked->answers->other, asked->answers->contact.time}
                       : (ovl_engine_hit){OVL_ENGINE_MISS, 1});
    for (size_t i = 0; i < asked->answer_count; i++)
        tally_answer(totals, asked->answers[i].other);
    totals->queries++;
    return true;
}

static void start_timing(replay *run, frame_timer *timer)
{
    resume_timer(timer);
    start_stopwatch(&run->clock);
}

static void stop_timing(replay *run, frame_timer *timer)
{
    stop_stopwatch(&run->clock);
    pause_timer(timer);
}

static bool apply_batch(replay *run, frame_timer *timer, problem *why)
{
    const event_sink sink = {.on_events = tally_events, .on_query = tally_query, .context = run};
    run->frame = run->input->knows_frame ? run->input->frame : ovl_frame(run->world);
    profile_calls(run->recipe->profiler);
    start_timing(run, timer);
    uint64_t begun = begin_zone(run, TIMED_ZONE);
    bool applied = run->input->apply(run->input, run->world, &sink, why);
    end_zone(run, TIMED_ZONE, begun);
    profile_calls(NULL);
    stop_timing(run, timer);
    if (!applied || !run->recipe->follows_walks)
        return applied;
    flat_frame frame;
    if (!run->input->flatten(run->input, &frame, why))
        return false;
    follow_world(&run->trails, &frame, run->world);
    return true;
}

static void check_rays(replay *run, const flat_frame *frame, const ovl_engine_hit *hits)
{
    const ray_answers *expected = run->recipe->answers;
    replay_totals *totals = &run->totals;
    for (size_t i = 0; i < frame->ray_count && totals->queries < expected->count; i++, totals->queries++) {
        const ovl_engine_hit *own = &expected->items[totals->queries];
        bool met = hits[i].id != OVL_ENGINE_MISS;
        if (met)
            tally_answer(totals, hits[i].id);
        totals->differing_answers +=
            hits[i].id != own->id || (met && !(fabs(hits[i].fraction - own->fraction) <= RAY_TOLERANCE));
    }
}

static bool apply_batch_to_peer(replay *run, frame_timer *timer, problem *why)
{
    flat_frame frame;
    if (!run->input->flatten(run->input, &frame, why))
        return false;
    if (frame.id_limit > run->recipe->id_limit)
        return fail(why, "%s: changed while it was being timed", run->recipe->spec);
    run->frame = frame.frame;
    peer_events events;
    start_timing(run, timer);
    bool finished = step_peer_world(run->peer, &frame, run->seconds_allowed, &events, why);
    stop_timing(run, timer);
    if (!finished)
        return false;

    for (size_t i = 0; i < events.begins.count; i++)
        tally_pair(&run->totals.events, frame.frame, true, events.begins.pairs[i] >> 32,
                   events.begins.pairs[i]);
    for (size_t i = 0; i < events.ends.count; i++)
        tally_pair(&run->totals.events, frame.frame, false, events.ends.pairs[i] >> 32, events.ends.pairs[i]);
    check_rays(run, &frame, events.hits);
    if (frame.walking)
        follow_module(&run->trails, &frame, events.centres);
    if (events.threads_used > run->threads_used)
        run->threads_used = events.threads_used;
    return true;
}

static void add_stats(replay *run, bool stepped)
{
    double seconds = run->clock.seconds;
    ovl_stats stats = ovl_get_stats(run->world);
    replay_totals *totals = &run->totals;
    const double phases[PHASE_OTHER] = {stats.submit_seconds, stats.sweep_seconds, stats.publish_seconds,
                                        stats.index_seconds,  stats.query_seconds, stats.merge_seconds};
    // The library's clock runs on while the thread is off its core, so each phase gives up its share of that.
    double counted = run->clock.wall_seconds > 0 ? seconds / run->clock.wall_seconds : 1;
    for (int i = 0; stepped && i < PHASE_OTHER; i++) {
        totals->phase_seconds[i] += counted * phases[i];
        seconds -= counted * phases[i];
    }
    totals->phase_seconds[PHASE_OTHER] += fmax(0, seconds);
    totals->allocations = stats.allocations;
    run->kernel = ovl_simd_name(stats.simd);
    if (stats.components > run->components)
        run->components = stats.components;
    if (stats.threads > run->threads_used)
        run->threads_used = stats.threads;
}

static ovl_status do_task(replay *run, timed_task task)
{
    switch (task) {
    case TASK_SAVE:
        return ovl_save(run->world, run->snapshot);
    case TASK_RESTORE:
        return ovl_restore(run->world, run->earlier);
    case TASK_HASH:
        ovl_state_hash(run->world);
        return OVL_OK;
    case TASK_WRITE:
        run->written_count = 0;
        return ovl_write_world(run->world, keep_bytes, run);
    case TASK_LOAD:
        return ovl_load_world(run->world, run->written.items, run->written.count);
    default:
        return OVL_OK;
    }
}

static ovl_status prepare_task(replay *run, timed_task task)
{
    if (task != TASK_RESTORE)
        return task == TASK_LOAD ? do_task(run, TASK_WRITE) : OVL_OK;
    ovl_snapshot *spare = run->earlier;
    run->earlier = run->snapshot;
    run->snapshot = spare;
    return do_task(run, TASK_SAVE);
}

// A restore goes back one frame, as a rollback does, and the world is then brought forward again.
static bool time_task(replay *run, frame_timer *timer, problem *why)
{
    timed_task task = run->recipe->task;
    if (!check(prepare_task(run, task), why))
        return false;
    clear_stopwatch(&run->clock);
    start_timing(run, timer);
    ovl_status status = do_task(run, task);
    stop_timing(run, timer);
    if (status == OVL_OK && task == TASK_RESTORE)
        status = ovl_restore(run->world, run->snapshot);
    return check(status, why);
}

input_state replay_frame(replay *run, frame_timer *timer, double *seconds, problem *why)
{
    input *source = run->input;
    bool step_is_timed = times_step(run->recipe->task);
    int64_t steps_before = source->steps;
    bool any = false;
    use_library(run->recipe->library);
    *seconds = 0;
    clear_stopwatch(&run->clock);
    run->written.count = 0;
    while (source->steps == steps_before) {
        input_state state = source->prepare(source, why);
        if (state == INPUT_DONE && any)
            break;
        if (state != INPUT_READY)
            return state;
        any = true;
        if (!(run->peer ? apply_batch_to_peer : apply_batch)(run, step_is_timed ? timer : NULL, why))
            return INPUT_FAILED;
    }
    if (run->world)
        add_stats(run, source->steps != steps_before);
    bool ok = step_is_timed || time_task(run, timer, why);
    *seconds = run->clock.seconds;
    return ok ? INPUT_READY : INPUT_FAILED;
}
