// The step.
#include "world/step.h"

// A step this many times smaller than a recent one is cheaper without the cache than with it.
enum {
    SMALL_STEP = 16
};

static void clear_lanes(ovl_world *world)
{
    for (uint32_t i = 0; i < world->workers.lanes; i++) {
        ovl_lane *lane = &world->plan.lanes.items[i];
        ovl_round_lists *lists = &world->plan.round_lists.items[i];
        lane->changes.count = lane->sweeps.count = lane->hits.count = 0;
        lane->heads.count = lane->due_rigs.count = 0;
        lane->visited = lane->exact_tests = 0;
        lists->refreshed.count = lists->relinked.count = lists->strays.count = lists->escapes = 0;
    }
}

static void start_queued_actors(ovl_scene *scene)
{
    for (size_t i = 0; i < scene->queued_plays.count; i++) {
        ovl_actor_record *actor = &scene->actors.items[scene->queued_plays.items[i].index];
        if (!ovl_is_actor(scene, scene->queued_plays.items[i]) || actor->playing)
            continue;
        actor->playing = true;
        for (uint32_t at = actor->first; at != OVL_NONE; at = scene->fellows.items[at].next) {
            ovl_derive_solidity(scene, at);
            if (ovl_is_top(scene, at)) {
                ovl_set_flag(scene, at, OVL_STARTED, true);
                ovl_list_as_pending(scene, at);
            }
        }
    }
    scene->queued_plays.count = 0;
}

// Keeping the cache costs in proportion to what has moved lately, in steps and between them.
// Dropping it costs a query for each component that is due.
static bool is_cache_a_burden(ovl_world *world)
{
    size_t due = world->plan.due.count;
    bool burden = due * SMALL_STEP < world->busiest_step || world->scene.broadphase.stale.count > 2 * due;
    if (burden || due >= world->busiest_step || ++world->steps_since_busiest > OVL_RESTING_ROUNDS) {
        world->busiest_step = due;
        world->steps_since_busiest = 0;
    }
    return burden;
}

// What handlers queue from here on goes to a fresh list, and waits for the next step.
static void begin_round(ovl_world *world)
{
    ovl_scene *scene = &world->scene;
    ovl_array_swap(&scene->pending.raw, &world->plan.due.raw);
    scene->pending.count = 0;
    if (4 * world->plan.due.count >= scene->states.count)
        ovl_follow_crowd(scene);
    if (ovl_begin_round(&scene->broadphase, is_cache_a_burden(world)))
        ovl_plan_forget_pairs(&world->plan);
}

static void write_and_publish(ovl_world *world)
{
    start_queued_actors(&world->scene);
    begin_round(world);
    if (!ovl_failed(&world->memory))
        ovl_publish_due(world);
}

static void update_index(ovl_world *world)
{
    ovl_end_round(&world->scene.broadphase, world->plan.round_lists.items);
    world->stats.queries = world->scene.broadphase.tree.sorter.keyed.count;
}

static void make_plan(ovl_world *world)
{
    ovl_find_changes(&world->plan, &world->tracker);
    ovl_sort_changes(&world->plan, &world->scene);
    for (uint32_t lane = 0; lane < world->workers.lanes; lane++) {
        world->stats.visited += world->plan.lanes.items[lane].visited;
        world->stats.exact_tests += world->plan.lanes.items[lane].exact_tests;
    }
}

static void settle_due(ovl_world *world)
{
    world->scene.merging = world->scene.counts.disturbed = true;
    ovl_merge(&world->plan, &world->tracker);
    world->scene.merging = false;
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
    ovl_stats *stats = &world->stats;
    uint64_t rebuilds = world->scene.broadphase.tree.rebuilds, allocations = world->memory.allocations;
    double clock = ovl_seconds();
    world->tracker.live_queries = 0;
    ovl_fit_lanes(world);
    clear_lanes(world);

    stats->sweep_seconds = run_phase(world, ovl_cast_queued_sweeps, &clock);
    stats->publish_seconds = run_phase(world, write_and_publish, &clock);
    stats->index_seconds = run_phase(world, update_index, &clock);
    stats->query_seconds = run_phase(world, make_plan, &clock);
    stats->merge_seconds = run_phase(world, settle_due, &clock);

    if (world->memory.allocations != allocations)
        ovl_keep_headroom(&world->plan, &world->tracker);
    stats->live_queries = world->tracker.live_queries;
    stats->rebuilds = world->scene.broadphase.tree.rebuilds - rebuilds;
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

ovl_status ovl_step(ovl_world *world)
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
