// Making and freeing worlds, and their settings.
#include "world/arguments.h"

static ovl_status check_threads(ovl_world *world, uint32_t threads)
{
    if (threads == 0)
        return ovl_refuse(world, OVL_ERROR_INVALID_ARGUMENT, "a world needs at least one thread");
    if (threads > OVL_MAX_THREADS)
        return ovl_refuse(world, OVL_ERROR_LIMIT, "more threads than the limit of %d (OVL_MAX_THREADS)",
                          OVL_MAX_THREADS);
    return OVL_OK;
}

static void connect_parts(ovl_world *world, const ovl_world_def *def, ovl_kernel kernel)
{
    ovl_memory *memory = &world->memory;
    ovl_workers_init(&world->workers, memory, def);
    world->scene.memory = memory;
    world->scene.broadphase.tree.memory = memory;
    world->scene.broadphase.tree.workers = &world->workers;
    world->scene.broadphase.tree.kernel = kernel;
    world->tracker.memory = memory;
    world->tracker.scene = &world->scene;
    world->tracker.links.memory = memory;
    world->tracker.delivery = (ovl_delivery){.memory = memory,
                                             .world = world,
                                             .max_depth = def->max_cascade_depth,
                                             .max_notifications = def->max_cascade_notifications};
    world->frame = world->finished_frame = def->frame;
    world->pull_back = def->pull_back;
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
    ovl_memory memory;
    if (!ovl_simd_name(def.simd) || def.max_cascade_depth == 0 || !ovl_memory_init(&memory, &def.allocator))
        return OVL_ERROR_INVALID_ARGUMENT;
    ovl_kernel kernel;
    if (!ovl_choose_kernel(def.simd, &kernel))
        return OVL_ERROR_UNSUPPORTED;

    ovl_world *world = ovl_allocate(&memory, sizeof *world);
    if (!world)
        return OVL_ERROR_OUT_OF_MEMORY;
    memset(world, 0, sizeof *world);
    world->memory = memory;
    connect_parts(world, &def, kernel);
    if (!ovl_plan_set_lanes(&world->plan, &world->memory, 1)) {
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
    ovl_memory *memory = &world->memory;
    ovl_workers_free(&world->workers);
    ovl_free_state(world);
    ovl_broadphase_free(&world->scene.broadphase);
    ovl_plan_free(&world->plan, memory);
    ovl_sorter_free(memory, &world->tracker.sorter);
    ovl_array_free(memory, &world->tracker.stack.raw);
    ovl_array_free(memory, &world->tracker.hits.raw);
    ovl_array_free(memory, &world->finished.events.raw);
    ovl_array_free(memory, &world->finished.contacts.raw);
    ovl_memory last = *memory;
    ovl_release(&last, world, sizeof *world);
}

int64_t ovl_frame(const ovl_world *world)
{
    return world ? world->frame : 0;
}

ovl_status ovl_set_frame(ovl_world *world, int64_t frame)
{
    OVL_TRY(ovl_enter_from_outside(world));
    world->frame = frame;
    return OVL_OK;
}

ovl_status ovl_set_pull_back(ovl_world *world, bool pull_back)
{
    OVL_TRY(ovl_enter(world));
    world->pull_back = pull_back;
    return OVL_OK;
}

void ovl_fit_lanes(ovl_world *world)
{
    uint32_t lanes = ovl_lanes_for_world(&world->workers, world->scene.states.count);
    if (lanes != world->workers.lanes && ovl_plan_set_lanes(&world->plan, &world->memory, lanes))
        world->workers.lanes = lanes;
}

ovl_status ovl_set_threads(ovl_world *world, uint32_t threads)
{
    OVL_TRY(ovl_enter_from_outside(world));
    OVL_TRY(check_threads(world, threads));
    world->workers.threads = threads;
    ovl_fit_lanes(world);
    return ovl_leave(world);
}

ovl_status ovl_set_callbacks(ovl_world *world, const ovl_callbacks *given)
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

ovl_status ovl_clear_pending_events(ovl_world *world)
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
        stats.simd = world->scene.broadphase.tree.kernel.simd;
        stats.cached_pairs = ovl_cached_pair_count(&world->plan);
        stats.actors = world->scene.counts.actors;
        stats.components = world->scene.counts.components;
        stats.links = world->tracker.links.count;
        stats.bytes = world->memory.bytes;
        stats.allocations = world->memory.allocations;
    }
    if (out)
        ovl_write_sized(out, size, &stats, sizeof stats);
}
