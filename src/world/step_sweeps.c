// A step's queued sweeps. They only read the world, so they are cast in parallel, and many look for their
// candidates together.
#include "world/step.h"
#include "world/sweep.h"

enum {
    KEY_GRAIN = 4096
};

static void prefetch_mover(const ovl_scene *scene, uint32_t mover)
{
    ovl_prefetch_body(scene, mover);
    ovl_prefetch(&scene->goals.items[mover]);
    ovl_prefetch(&scene->pairings.items[mover]);
}

static ovl_sweep queued_sweep(const ovl_scene *scene, uint32_t mover)
{
    const ovl_block *ignored = &ovl_extras_of(scene, mover)->sweep_ignores;
    return (ovl_sweep){.mover = mover,
                       .goal = scene->goals.items[mover],
                       .ignore = ovl_block_items(&scene->pool, ignored),
                       .ignore_count = ignored->count};
}

static void cast(ovl_world *world, uint32_t worker, uint32_t mover, const ovl_candidates *candidates)
{
    ovl_scene *scene = &world->scene;
    ovl_plan_lists *lists = &world->plan.lists.items[worker];
    ovl_sweep sweep = queued_sweep(scene, mover);
    sweep.candidates = candidates->count == OVL_NONE ? NULL : candidates;
    ovl_contacts contacts = ovl_cast_sweep(world, &sweep, &lists->hits);
    if (contacts.touch_count + contacts.hit_count == 0)
        return;
    ovl_edit_state(scene, mover);
    scene->goals.items[mover] = sweep.goal;
    OVL_PUSH(scene->memory, lists->changes,
             (ovl_change){mover, mover, (uint32_t)lists->sweeps.count, OVL_CHANGE_SWEEP, (uint16_t)worker});
    OVL_PUSH(scene->memory, lists->sweeps, contacts);
}

// A sweep that starts in a trigger is usually linked to it already, which rules out a touch before any cast.
static void drop_linked(const ovl_scene *scene, uint32_t mover, ovl_candidates *candidates)
{
    uint32_t count = candidates->count;
    if (count == OVL_NONE)
        return;
    candidates->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = candidates->components[i];
        if (!ovl_are_linked(scene, mover, other)) {
            candidates->components[candidates->count++] = other;
            ovl_prefetch_body(scene, other);
            ovl_prefetch(&scene->pairings.items[other]);
            ovl_prefetch(&scene->lists.items[other]);
        }
    }
}

static void cast_together(ovl_world *world, uint32_t worker, const uint64_t *keyed, size_t count)
{
    const ovl_scene *scene = &world->scene;
    if (count == 0)
        return;
    uint32_t movers[OVL_SEARCH_BATCH];
    ovl_search searches[OVL_SEARCH_BATCH];
    ovl_candidates candidates[OVL_SEARCH_BATCH];
    for (size_t i = 0; i < count; i++)
        prefetch_mover(scene, movers[i] = ovl_value_of(keyed[i]));
    for (size_t i = 0; i < count; i++)
        searches[i] = ovl_search_for_sweep(scene, movers[i], scene->goals.items[movers[i]]);
    ovl_broadphase_search_together(world->tracker.broadphase, searches, movers, count, candidates);

    for (size_t i = 0; i < count; i++)
        if (candidates[i].count > 0)
            ovl_prefetch(&scene->lists.items[movers[i]]);
    for (size_t i = 0; i < count; i++)
        drop_linked(scene, movers[i], &candidates[i]);
    for (size_t i = 0; i < count; i++)
        if (candidates[i].count > 0)
            cast(world, worker, movers[i], &candidates[i]);
}

static void cast_range(void *context, ovl_range range)
{
    ovl_world *world = context;
    for (size_t at = range.begin; at < range.end && !ovl_failed(&world->memory); at += OVL_SEARCH_BATCH)
        cast_together(world, range.worker, world->plan.sorter.keyed.items + at,
                      ovl_smaller(OVL_SEARCH_BATCH, range.end - at));
}

static void key_range(void *context, ovl_range range)
{
    const ovl_world *world = context;
    uint64_t *keyed = world->plan.sorter.keyed.items;
    for (size_t i = range.begin; i < range.end; i++)
        keyed[i] = ovl_keyed(ovl_broadphase_locality(world->tracker.broadphase, (uint32_t)keyed[i]),
                             (uint32_t)keyed[i]);
}

void ovl_cast_queued_sweeps(ovl_world *world)
{
    ovl_scene *scene = &world->scene;
    ovl_sorter *movers = &world->plan.sorter;
    if (!ovl_sorter_reset(scene->memory, &world->workers, movers, scene->pending.count))
        return;
    scene->counts.sweeps_queued = false;
    size_t count = 0;
    for (size_t i = 0; i < scene->pending.count; i++) {
        const ovl_state *state = &scene->states.items[scene->pending.items[i]];
        movers->keyed.items[count] = scene->pending.items[i];
        count += state->queued & OVL_QUEUED_SWEEP && state->flags & OVL_SOLID;
    }
    world->stats.sweeps = movers->keyed.count = count;
    ovl_for_ranges(&world->workers, count, KEY_GRAIN, key_range, world);
    ovl_sort(&world->workers, movers, 0, count, OVL_LOCALITY_BITS);
    ovl_for_ranges(&world->workers, count, OVL_SEARCH_BATCH, cast_range, world);
}
