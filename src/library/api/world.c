// Making and freeing worlds, and their settings.
#include "api/arguments.h"

static ovl_status check_threads(ovl_world *world, uint32_t threads)
{
    if (threads == 0)
        return ovl_refuse(world, OVL_ERROR_INVALID_ARGUMENT, "a world needs at least one thread");
    if (threads > OVL_MAX_THREADS)
        return ovl_refuse(world, OVL_ERROR_LIMIT, "more threads than the limit of %d (OVL_MAX_THREADS)",
                          OVL_MAX_THREADS);
    return OVL_OK;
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
                                   .max_depth = def->max_cascade_depth,
                                   .max_notifications = def->max_cascade_notifications},
                      .max_links = def->max_links,
                      .piled_up = OVL_NONE};
    world->frame = world->finished_frame = def->frame;
    world->pull_back = def->pull_back;
    world->centimetres_per_unit = def->centimetres_per_unit;
    world->born = ovl_seconds();
    world->stats.threads = 1;
}

ovl_status ovl_create_world(const ovl_world_def *given, ovl_world **out)
{
    if (!out)
        return OVL_ERROR_INVALID_ARGUMENT;
    *out = NULL;
    ovl_world_def def = ovl_default_world_def();
    if (given)
        OVL_TRY(ovl_read_def(NULL, &def, given));
    OVL_TRY(check_threads(NULL, def.threads));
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
        ovl_do_destroy_world(world);
        return OVL_ERROR_OUT_OF_MEMORY;
    }
    *out = world;
    return OVL_OK;
}

void ovl_do_destroy_world(ovl_world *world)
{
    if (!world)
        return;
    ovl_memory *memory = &world->memory;
    ovl_workers_free(&world->workers);
    ovl_free_tracker(&world->tracker);
    ovl_free_plan(&world->plan, memory);
    ovl_free_scene(&world->scene);
    ovl_free_log(memory, &world->finished);
    ovl_memory last = *memory;
    ovl_release(&last, world, sizeof *world);
}

int64_t ovl_frame(const ovl_world *world)
{
    return world ? world->frame : 0;
}

ovl_status ovl_do_set_frame(ovl_world *world, int64_t frame)
{
    OVL_TRY(ovl_enter_from_outside(world));
    world->frame = frame;
    return OVL_OK;
}

ovl_status ovl_do_set_pull_back(ovl_world *world, bool pull_back)
{
    OVL_TRY(ovl_enter(world));
    world->pull_back = pull_back;
    return OVL_OK;
}

ovl_status ovl_do_set_centimetres_per_unit(ovl_world *world, double centimetres)
{
    OVL_TRY(ovl_enter(world));
    OVL_TRY(ovl_check_centimetres_per_unit(world, centimetres));
    world->centimetres_per_unit = centimetres;
    return OVL_OK;
}

ovl_limits ovl_limits_of(const ovl_world *world)
{
    const ovl_tracker *tracker = &world->tracker;
    return (ovl_limits){tracker->delivery.max_depth, tracker->delivery.max_notifications, tracker->max_links};
}

ovl_status ovl_do_set_limits(ovl_world *world, const ovl_limits *limits)
{
    OVL_TRY(ovl_enter_from_outside(world));
    world->tracker.delivery.max_depth = limits->cascade_depth;
    world->tracker.delivery.max_notifications = limits->cascade_notifications;
    world->tracker.max_links = limits->links;
    return OVL_OK;
}

ovl_status ovl_set_threads(ovl_world *world, uint32_t threads)
{
    OVL_TRY(ovl_enter_from_outside(world));
    OVL_TRY(check_threads(world, threads));
    world->workers.threads = threads;
    return OVL_OK;
}

ovl_status ovl_do_set_callbacks(ovl_world *world, const ovl_callbacks *given)
{
    OVL_TRY(ovl_enter_from_outside(world));
    ovl_callbacks callbacks = ovl_default_callbacks();
    if (given)
        OVL_TRY(ovl_read_def(world, &callbacks, given));
    ovl_delivery *delivery = &world->tracker.delivery;
    delivery->callbacks = callbacks;
    delivery->delivered = delivery->pending.events.count;
    return OVL_OK;
}

static ovl_events view_of(const ovl_event_log *log, int64_t frame)
{
    return (ovl_events){log->events.items, log->events.count, log->contacts.items, frame};
}

ovl_events ovl_step_events(const ovl_world *world)
{
    return world ? view_of(&world->finished, world->finished_frame) : (ovl_events){0};
}

ovl_events ovl_pending_events(const ovl_world *world)
{
    return world ? view_of(&world->tracker.delivery.pending, world->frame) : (ovl_events){0};
}

ovl_status ovl_do_clear_pending_events(ovl_world *world)
{
    OVL_TRY(ovl_enter_from_outside(world));
    ovl_clear_log(&world->tracker.delivery.pending);
    world->tracker.delivery.delivered = 0;
    return OVL_OK;
}

void ovl_read_stats(const ovl_world *world, ovl_stats *out, size_t size)
{
    ovl_stats stats = {0};
    if (world) {
        stats = world->stats;
        ovl_stats held;
        ovl_broadphase_read_stats(world->tracker.broadphase, &held);
        stats.simd = held.simd;
        stats.cached_pairs = held.cached_pairs;
        stats.actors = world->scene.counts.actors;
        stats.components = world->scene.counts.components;
        stats.links = world->scene.counts.links;
        stats.bytes = world->memory.bytes;
        stats.allocations = world->memory.allocations;
    }
    if (out)
        ovl_write_sized(out, size, &stats, sizeof stats);
}
