// The step.
#include "step/step.h"

#include "api/small_worlds.h"

static void start_queued_actors(ovl_scene *scene)
{
    for (size_t i = 0; i < scene->queued_plays.count; i++) {
        ovl_actor handle = scene->queued_plays.items[i];
        if (!ovl_is_actor(scene, handle) || scene->actors.items[handle.index].playing)
            continue;
        ovl_actor_record *actor = ovl_edit_actor(scene, handle.index);
        actor->playing = true;
        for (uint32_t at = actor->first; at != OVL_NONE; at = ovl_next_in_actor(scene, at)) {
            ovl_collision_changed(scene, at);
            if (ovl_is_top(scene, at)) {
                ovl_set_flag(scene, at, OVL_STARTED, true);
                ovl_make_pending(scene, at);
            }
        }
    }
    scene->queued_plays.count = 0;
}

static void write_and_publish(ovl_world *world)
{
    ovl_scene *scene = &world->scene;
    start_queued_actors(scene);
    ovl_catch_up_with_scene(&world->tracker);

    // What handlers queue from here on goes to a fresh list, and waits for the next step.
    ovl_array_swap(&scene->pending.raw, &world->plan.due.raw);
    scene->pending.count = 0;
    if (!ovl_failed(&world->memory))
        ovl_publish_due(world);
}

static void update_index(ovl_world *world)
{
    ovl_broadphase_end_batch(world->tracker.broadphase);
}

static void make_plan(ovl_world *world)
{
    ovl_finish_plan(&world->plan, &world->tracker);
}

static void settle_due(ovl_world *world)
{
    ovl_merge(&world->plan, &world->tracker);
}

// Returns the seconds that it took.
static double run_phase(ovl_world *world, void (*phase)(ovl_world *), double *clock)
{
    double start = *clock;
    if (!ovl_failed(&world->memory))
        phase(world);
    *clock = ovl_seconds();
    return *clock - start;
}

static void run_phases(ovl_world *world)
{
    ovl_prefetch_for_step(world);
    ovl_stats *stats = &world->stats, before;
    ovl_broadphase_read_stats(world->tracker.broadphase, &before);
    world->tracker.live_queries = 0;
    double clock = ovl_seconds();
    ovl_start_plan(&world->plan, &world->tracker);

    if (world->scene.counts.sweeps_queued)
        stats->sweep_seconds = run_phase(world, ovl_cast_queued_sweeps, &clock);
    stats->publish_seconds = run_phase(world, write_and_publish, &clock);
    stats->index_seconds = run_phase(world, update_index, &clock);
    stats->query_seconds = run_phase(world, make_plan, &clock);
    stats->merge_seconds = run_phase(world, settle_due, &clock);

    ovl_broadphase_read_stats(world->tracker.broadphase, stats);
    stats->queries -= before.queries;
    stats->exact_tests -= before.exact_tests;
    stats->rebuilds -= before.rebuilds;
    stats->live_queries = world->tracker.live_queries;
}

static void swap_logs(ovl_world *world)
{
    ovl_event_log *pending = &world->tracker.delivery.pending;
    ovl_array_swap(&pending->events.raw, &world->finished.events.raw);
    ovl_array_swap(&pending->contacts.raw, &world->finished.contacts.raw);
    world->tracker.delivery.delivered = 0;
}

static void open_frame(ovl_world *world)
{
    ovl_clear_log(&world->finished);
    // With nothing pending, the last step's log is written again while it is still in the cache.
    if (world->tracker.delivery.pending.events.count == 0)
        swap_logs(world);
    world->stats = (ovl_stats){.submit_seconds = world->submit_seconds};
    world->workers.parallel_seconds = world->submit_parallel_seconds;
    world->workers.largest_team = 1;
    world->submit_seconds = world->submit_parallel_seconds = 0;
}

static void close_frame(ovl_world *world)
{
    swap_logs(world);
    world->finished_frame = world->frame++;
    world->stats.events = world->finished.events.count;
    world->stats.threads = world->workers.largest_team;
    world->stats.parallel_seconds = world->workers.parallel_seconds;
}

ovl_status ovl_do_step(ovl_world *world)
{
    OVL_TRY(ovl_enter_from_outside(world));
    if (world->scene.counts.open_scopes > 0)
        return ovl_refuse(world, OVL_ERROR_SCOPE_OPEN, "the world cannot step while a scope is open");
    if (world->frame == INT64_MAX)
        return ovl_refuse(world, OVL_ERROR_LIMIT, "the frame counter is at its limit (INT64_MAX)");
    open_frame(world);
    if (world->scene.pending.count + world->scene.queued_plays.count > 0)
        run_phases(world);
    close_frame(world);
    return ovl_leave(world);
}
