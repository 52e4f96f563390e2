#include "world/world.h"

enum {
    MOST_SLOTS = 128
};

void ovl_prefetch_small_world(const ovl_world *world)
{
    const ovl_scene *scene = &world->scene;
    const ovl_plan *plan = &world->plan;
    if (scene->states.count > MOST_SLOTS || scene->pending.count > 0)
        return;
    ovl_prefetch_bytes(world, offsetof(ovl_world, error));
    const ovl_array *arrays[] = {&scene->states.raw,         &scene->goals.raw,       &scene->bodies.raw,
                                 &scene->pending.raw,        &plan->due.raw,          &plan->lists.raw,
                                 &plan->visits.raw,          &scene->orders.raw,      &plan->changes.raw,
                                 &plan->spare.raw,           &plan->sorter.keyed.raw, &plan->sorter.spare.raw,
                                 &world->finished.events.raw};
    for (size_t i = 0; i < sizeof arrays / sizeof(ovl_array *); i++)
        ovl_prefetch_array(arrays[i]);
    ovl_broadphase_prefetch(world->tracker.broadphase);
}
