#include "api/small_worlds.h"

enum {
    MOST_SLOTS = 256,
    SLOTS_PER_MOVE = 8 // with fewer moves, most of what was fetched would go unused
};

static bool is_worth_fetching(const ovl_scene *scene, size_t moves)
{
    return scene->states.count <= MOST_SLOTS && moves <= MOST_SLOTS &&
           moves * SLOTS_PER_MOVE >= scene->states.count;
}

static void prefetch_entries(const void *first, size_t stride, size_t count)
{
    size_t step = stride < OVL_CACHE_LINE ? OVL_CACHE_LINE : stride;
    for (size_t offset = 0; first && offset < count * stride; offset += step)
        ovl_prefetch_scattered((const char *)first + offset);
}

void ovl_prefetch_for_moves(const ovl_world *world, const ovl_bulk_move_def *def)
{
    const ovl_scene *scene = &world->scene;
    if (!is_worth_fetching(scene, def->count))
        return;
    prefetch_entries(def->components, def->component_stride, def->count);
    prefetch_entries(def->positions, def->position_stride, def->count);
    prefetch_entries(def->rotations, def->rotation_stride, def->count);
    ovl_prefetch_array(&scene->states.raw);
    ovl_prefetch_scattered_bytes(world, sizeof *world);
    ovl_prefetch_array(&scene->goals.raw);
    prefetch_entries(scene->pending.items, sizeof(uint32_t),
                     ovl_smaller(def->count, scene->pending.capacity));
}

void ovl_prefetch_for_step(const ovl_world *world)
{
    const ovl_scene *scene = &world->scene;
    const ovl_plan *plan = &world->plan;
    if (!is_worth_fetching(scene, scene->pending.count))
        return;
    const ovl_array *arrays[] = {
        &plan->lists.raw,        &plan->visits.raw,       &scene->bodies.raw,
        &scene->orders.raw,      &plan->changes.raw,      &plan->spare.raw,
        &plan->sorter.keyed.raw, &plan->sorter.spare.raw, &world->tracker.delivery.pending.events.raw};
    for (size_t i = 0; i < sizeof arrays / sizeof(ovl_array *); i++)
        ovl_prefetch_array(arrays[i]);
    ovl_broadphase_prefetch(world->tracker.broadphase);
    if (plan->lists.count > 0)
        ovl_prefetch_array(&plan->lists.items[0].changes.raw);
}
