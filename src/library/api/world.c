// The calls of world.h: making, stepping and freeing worlds, and their settings.
#include "api/world.h"
#include "scene/copy.h"

static ovl_status check_threads(ovl_refusal *why, uint32_t threads)
{
    if (threads == 0)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "a world needs at least one thread");
    if (threads > OVL_MAX_THREADS)
        return OVL_REFUSE(why, OVL_ERROR_LIMIT, "more threads than the limit of %d (OVL_MAX_THREADS)",
                          OVL_MAX_THREADS);
    return OVL_OK;
}

static ovl_status check_history(ovl_refusal *why, uint32_t steps)
{
    return steps <= OVL_MAX_HISTORY
               ? OVL_OK
               : OVL_REFUSE(why, OVL_ERROR_LIMIT,
                            "a longer history than the limit of %d steps (OVL_MAX_HISTORY)", OVL_MAX_HISTORY);
}

static void connect_parts(ovl_world *world, const ovl_world_def *def)
{
    ovl_memory *memory = &world->memory;
    ovl_workers_init(&world->workers, memory, def);
    world->scene.memory = memory;
    world->tracker =
        (ovl_tracker){.memory = memory,
                      .workers = &world->workers,
                      .scene = &world->scene,
                      .broadphase = ovl_create_broadphase(&world->scene, &world->workers, def->simd),
                      .delivery = {.memory = memory,
                                   .world = world,
                                   .callbacks = ovl_default_callbacks(),
                                   .max_depth = def->max_cascade_depth,
                                   .max_notifications = def->max_cascade_notifications},
                      .max_links = def->max_links};
    world->scene.settings =
        (ovl_settings){def->frame, def->pull_back, def->centimetres_per_unit, def->history};
    world->stepper = (ovl_stepper){.tracker = &world->tracker, .frame = def->frame, .stats.threads = 1};
    world->born = ovl_seconds();
}

ovl_status ovl_create_world(const ovl_world_def *given, ovl_world **out)
{
    OVL_USE_DEFAULT_MODE();
    if (!out)
        return OVL_ERROR_INVALID_ARGUMENT;
    *out = NULL;
    ovl_world_def def = ovl_default_world_def();
    if (given)
        OVL_TRY(ovl_read_def(NULL, &def, given));
    OVL_TRY(check_threads(NULL, def.threads));
    OVL_TRY(check_history(NULL, def.history));
    def.centimetres_per_unit = def.centimetres_per_unit == 0 ? 1 : def.centimetres_per_unit;
    OVL_TRY(ovl_check_centimetres_per_unit(NULL, def.centimetres_per_unit));
    ovl_memory memory;
    if (!ovl_simd_name(def.simd) || def.max_cascade_depth == 0 || !ovl_memory_init(&memory, &def.allocator))
        return OVL_ERROR_INVALID_ARGUMENT;
    if (!ovl_simd_available(def.simd))
        return OVL_ERROR_UNSUPPORTED;

    ovl_world *world = ovl_allocate(&memory, sizeof *world);
    if (!world)
        return OVL_ERROR_OUT_OF_MEMORY;
    memset(world, 0, sizeof *world);
    world->memory = memory;
    connect_parts(world, &def);
    if (!world->tracker.broadphase) {
        ovl_destroy_world(world);
        return OVL_ERROR_OUT_OF_MEMORY;
    }
    *out = world;
    return OVL_OK;
}

void ovl_destroy_world(ovl_world *world)
{
    if (!world)
        return;
    ovl_stop_recording(world);
    ovl_workers_free(&world->workers);
    ovl_free_stepper(&world->stepper);
    ovl_free_walk_room(&world->walk_room, &world->memory);
    ovl_free_tracker(&world->tracker);
    ovl_free_scene(&world->scene);
    ovl_memory last = world->memory;
    ovl_release(&last, world, sizeof *world);
}

ovl_status ovl_step(ovl_world *world)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_from_outside(world));
    if (world->scene.counts.open_scopes > 0)
        return OVL_REFUSE(&world->why, OVL_ERROR_SCOPE_OPEN, "the world cannot step while a scope is open");
    if (world->scene.settings.frame == INT64_MAX)
        return OVL_REFUSE(&world->why, OVL_ERROR_LIMIT, "the frame counter is at its limit (INT64_MAX)");
    OVL_RECORD(world, step, );
    ovl_run_step(&world->stepper);
    ovl_clear_log(&world->tracker.delivery.pending); // the step has taken its events
    ovl_status status = ovl_leave(world);
    if (world->recorder)
        ovl_record_end_of_frame(world->recorder, ovl_step_events(world));
    return status;
}

int64_t ovl_frame(const ovl_world *world)
{
    return world ? world->scene.settings.frame : 0;
}

ovl_status ovl_set_frame(ovl_world *world, int64_t frame)
{
    OVL_TRY(ovl_enter_from_outside(world));
    OVL_RECORD(world, set_frame, frame);
    world->scene.settings.frame = frame;
    ovl_shorten_history(&world->scene.history, &world->memory, 0);
    return OVL_OK;
}

ovl_status ovl_set_history(ovl_world *world, uint32_t steps)
{
    OVL_TRY(ovl_enter_from_outside(world));
    OVL_TRY(check_history(&world->why, steps));
    OVL_RECORD(world, set_history, steps);
    world->scene.settings.history = steps;
    ovl_shorten_history(&world->scene.history, &world->memory, steps);
    return OVL_OK;
}

uint32_t ovl_remembered_frames(const ovl_world *world)
{
    return world ? (uint32_t)world->scene.history.frames.count : 0;
}

ovl_status ovl_set_pull_back(ovl_world *world, bool pull_back)
{
    OVL_TRY(ovl_enter(world));
    OVL_RECORD(world, set_pull_back, pull_back);
    world->scene.settings.pull_back = pull_back;
    return OVL_OK;
}

ovl_status ovl_set_centimetres_per_unit(ovl_world *world, double centimetres)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter(world));
    OVL_TRY(ovl_check_centimetres_per_unit(&world->why, centimetres));
    OVL_RECORD(world, set_centimetres_per_unit, centimetres);
    world->scene.settings.centimetres_per_unit = centimetres;
    return OVL_OK;
}

ovl_status ovl_set_max_links(ovl_world *world, uint64_t max_links)
{
    OVL_TRY(ovl_enter_from_outside(world));
    ovl_limits limits = ovl_limits_of(&world->tracker);
    limits.links = max_links;
    return ovl_set_limits(world, limits);
}

ovl_status ovl_set_limits(ovl_world *world, ovl_limits limits)
{
    OVL_TRY(ovl_enter_from_outside(world));
    OVL_RECORD(world, set_limits, limits);
    world->tracker.delivery.max_depth = limits.cascade_depth;
    world->tracker.delivery.max_notifications = limits.cascade_notifications;
    world->tracker.max_links = limits.links;
    return OVL_OK;
}

ovl_status ovl_set_threads(ovl_world *world, uint32_t threads)
{
    OVL_TRY(ovl_enter_from_outside(world));
    OVL_TRY(check_threads(&world->why, threads));
    world->workers.threads = threads;
    return OVL_OK;
}

void ovl_read_stats(const ovl_world *world, ovl_stats *out, size_t size)
{
    ovl_stats stats = {0};
    if (world) {
        stats = world->stepper.stats;
        ovl_stats held;
        ovl_broadphase_read_stats(world->tracker.broadphase, &held);
        stats.simd = held.simd;
        stats.cached_pairs = held.cached_pairs;
        stats.actors = world->scene.counts.actors;
        stats.components = world->scene.counts.components;
        stats.links = world->scene.counts.links;
        stats.limited_calls = world->limited_calls;
        stats.bytes = world->memory.bytes + ovl_frames_bytes(&world->scene.history);
        stats.allocations = world->memory.allocations;
    }
    if (out)
        ovl_write_sized(out, size, &stats, sizeof stats);
}
