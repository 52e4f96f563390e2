#include "query/costs.h"
#include "scene/hierarchy.h"
#include "step/phases.h"

static void prefetch_later_play(const ovl_scene *scene, size_t at)
{
    const size_t lookahead = 6;
    if (at + 2 * lookahead >= scene->queued_plays.count)
        return;
    ovl_prefetch(&scene->actors.items[scene->queued_plays.items[at + 2 * lookahead].index]);
    uint32_t root = scene->actors.items[scene->queued_plays.items[at + lookahead].index].first;
    if (root != OVL_NONE)
        ovl_prefetch_slot(scene, root);
}

static void start_queued_actors(ovl_scene *scene)
{
    for (size_t i = 0; i < scene->queued_plays.count; i++) {
        ovl_actor handle = scene->queued_plays.items[i];
        prefetch_later_play(scene, i);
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

static void make_plain_moves(ovl_stepper *self)
{
    ovl_tracker *tracker = self->tracker;
    ovl_scene *scene = tracker->scene;
    start_queued_actors(scene);
    ovl_catch_up_with_scene(tracker);

    // What handlers queue from here on goes to a fresh list, and waits for the next step.
    ovl_array_swap(&scene->pending.raw, &self->plan.due.raw);
    scene->pending.count = 0;
    if (!ovl_failed(tracker->memory))
        ovl_broadphase_begin_batch(tracker->broadphase, &self->plan.due, scene->counts.sweeps_queued);
    if (scene->counts.sweeps_queued)
        ovl_order_turns(&self->order, scene, tracker->workers, &self->plan.sorter, &self->plan.due);
    scene->counts.sweeps_queued = false;
    if (!ovl_failed(tracker->memory))
        ovl_publish_due(self, 0, false);
}

static void publish_turns(ovl_stepper *self)
{
    size_t first = self->plan.due.count;
    ovl_requeue_turns(&self->order, self->tracker->scene, self->tracker->workers, &self->plan.due);
    ovl_publish_due(self, first, true);
}

static void update_index(ovl_stepper *self)
{
    ovl_broadphase_end_batch(self->tracker->broadphase);
}

static void make_plan(ovl_stepper *self)
{
    ovl_finish_plan(&self->plan, self->tracker);
}

static void settle_due(ovl_stepper *self)
{
    ovl_merge(&self->plan, self->tracker);
}

static void remember(ovl_stepper *self)
{
    ovl_remember(self->tracker->scene, self->tracker->workers, &self->sheet_room);
}

static bool is_loading(const ovl_tracker *tracker)
{
    return tracker->scene->queued_plays.count >
           ovl_grain(tracker->workers, OVL_FEWEST_LOADED) + tracker->scene->counts.actors / 2;
}

static void end_load(ovl_stepper *self)
{
    ovl_scene *scene = self->tracker->scene;
    ovl_free_plan(&self->plan, scene->memory);
    ovl_array_trim(scene->memory, &scene->queued_plays.raw);
    ovl_array_trim(scene->memory, &scene->changed.raw);
    ovl_broadphase_end_load(self->tracker->broadphase);
}

// Returns the seconds that it took.
static double run_phase(ovl_stepper *self, const char *name, void (*phase)(ovl_stepper *), double *clock)
{
    double start = *clock;
    const ovl_profiler *profiler = &self->tracker->workers->profiler;
    ovl_zone zone = {name, OVL_ZONE_PHASE, 0};
    uint64_t begun = ovl_begin_zone(profiler, zone);
    if (!ovl_failed(self->tracker->memory))
        phase(self);
    ovl_end_zone(profiler, zone, begun);
    *clock = ovl_seconds();
    return *clock - start;
}

static void prefetch_small_world(const ovl_stepper *self)
{
    const ovl_scene *scene = self->tracker->scene;
    const ovl_plan *plan = &self->plan;
    if (!ovl_is_worth_prefetching(scene, scene->pending.count))
        return;
    const ovl_array *arrays[] = {
        &plan->lists.raw,        &plan->visits.raw,       &scene->bodies.raw,
        &scene->orders.raw,      &plan->changes.raw,      &plan->spare.raw,
        &plan->sorter.keyed.raw, &plan->sorter.spare.raw, &self->tracker->delivery.pending.events.raw};
    for (size_t i = 0; i < sizeof arrays / sizeof(ovl_array *); i++)
        ovl_prefetch_array(arrays[i]);
    ovl_broadphase_prefetch(self->tracker->broadphase);
    if (plan->lists.count > 0)
        ovl_prefetch_array(&plan->lists.items[0].changes.raw);
}

static void run_phases(ovl_stepper *self)
{
    prefetch_small_world(self);
    ovl_stats *stats = &self->stats, before;
    ovl_broadphase_read_stats(self->tracker->broadphase, &before);
    self->tracker->live_queries = 0;
    double clock = ovl_seconds();
    ovl_start_plan(&self->plan, self->tracker);
    bool is_load = is_loading(self->tracker);
    if (is_load)
        ovl_broadphase_begin_load(self->tracker->broadphase);

    stats->publish_seconds = run_phase(self, "publish", make_plain_moves, &clock);
    if (self->order.turns.count > 0) {
        stats->sweep_seconds = run_phase(self, "sweep", ovl_take_turns, &clock);
        stats->publish_seconds += run_phase(self, "publish", publish_turns, &clock);
    }
    stats->index_seconds = run_phase(self, "index", update_index, &clock);
    stats->query_seconds = run_phase(self, "query", make_plan, &clock);
    stats->merge_seconds = run_phase(self, "merge", settle_due, &clock);
    if (is_load)
        stats->index_seconds += run_phase(self, "index", end_load, &clock);

    ovl_broadphase_read_stats(self->tracker->broadphase, stats);
    if (ovl_failed(self->tracker->memory)) // it may have been left half way
        ovl_free_turn_order(&self->order, self->tracker->memory);
    stats->queries -= before.queries;
    stats->exact_tests -= before.exact_tests;
    stats->rebuilds -= before.rebuilds;
    stats->live_queries = self->tracker->live_queries;
}

static void swap_logs(ovl_stepper *self)
{
    ovl_event_log *pending = &self->tracker->delivery.pending;
    ovl_array_swap(&pending->events.raw, &self->events.events.raw);
    ovl_array_swap(&pending->contacts.raw, &self->events.contacts.raw);
    self->tracker->delivery.delivered = 0;
}

static void open_frame(ovl_stepper *self)
{
    ovl_clear_log(&self->events);
    // With nothing pending, the last step's log is written again while it is still in the cache.
    if (self->tracker->delivery.pending.events.count == 0)
        swap_logs(self);
    self->stats = (ovl_stats){.submit_seconds = self->submit_seconds,
                              .parallel_cast_seconds = self->parallel_cast_seconds};
    self->tracker->workers->parallel_seconds = self->submit_parallel_seconds;
    self->tracker->workers->largest_team = 1;
    self->submit_seconds = self->submit_parallel_seconds = self->parallel_cast_seconds = 0;
}

static void close_frame(ovl_stepper *self)
{
    swap_logs(self);
    self->frame = self->tracker->scene->settings.frame++;
    self->stats.events = self->events.events.count;
    self->stats.threads = self->tracker->workers->largest_team;
    self->stats.parallel_seconds = self->tracker->workers->parallel_seconds;
}

void ovl_run_step(ovl_stepper *self)
{
    const ovl_scene *scene = self->tracker->scene;
    OVL_ASSERT(scene->counts.open_scopes == 0 && self->tracker->delivery.depth == 0);
    if (OVL_UNLIKELY(scene->counter))
        ovl_count_candidates(scene, self->tracker->broadphase, scene->pending.items, scene->pending.count);
    ovl_trim_after_burst(self);
    open_frame(self);
    if (scene->pending.count + scene->queued_plays.count > 0)
        run_phases(self);
    else
        ovl_broadphase_tidy(self->tracker->broadphase);
    if (scene->settings.history > 0)
        self->stats.publish_seconds += run_phase(self, "publish", remember, &(double){ovl_seconds()});
    close_frame(self);
}
