#include "world/step.h"
#include "world/sweep.h"

enum {
    SWEEP_GRAIN = 32,

    LOOKAHEAD = 4
};

static void prefetch_mover(const ovl_world *world, uint32_t mover)
{
    const ovl_scene *scene = &world->scene;
    ovl_prefetch_body(scene, mover);
    ovl_prefetch(&scene->goals.items[mover]);
    ovl_prefetch(&scene->pairings.items[mover]);
    ovl_prefetch(&scene->broadphase.bounds.items[mover]);
    ovl_prefetch(&world->tracker.links.parties.items[mover]);
}

static void cast_share(void *context, ovl_share share)
{
    ovl_world *world = context;
    ovl_scene *scene = &world->scene;
    ovl_lane *lane = &world->plan.lanes.items[share.lane];
    const uint64_t *movers = world->plan.sorter.keyed.items;
    for (size_t i = share.begin; i < share.end; i++) {
        if (i + LOOKAHEAD < share.end)
            prefetch_mover(world, ovl_value_of(movers[i + LOOKAHEAD]));
        uint32_t mover = ovl_value_of(movers[i]);
        ovl_sweep sweep = {.mover = mover, .goal = scene->goals.items[mover]};
        if (ovl_has(scene, mover, OVL_RIGGED)) {
            const ovl_block *ignored = &ovl_rig_of(scene, mover)->ignored;
            sweep.ignore = ovl_block_items(&scene->pool, ignored);
            sweep.ignore_count = ignored->count;
        }
        ovl_contacts contacts = ovl_cast_sweep(world, &sweep, &lane->hits);
        scene->goals.items[mover] = sweep.goal;
        if (contacts.touch_count + contacts.hit_count == 0)
            continue;
        OVL_PUSH(
            scene->memory, lane->changes,
            (ovl_change){
                .lead = mover, mover, (uint32_t)lane->sweeps.count, OVL_CHANGE_SWEEP, (uint16_t)share.lane});
        OVL_PUSH(scene->memory, lane->sweeps, contacts);
    }
}

// In the order of their leaves, one sweep finds in the cache much of what the last one met.
void ovl_cast_queued_sweeps(ovl_world *world)
{
    ovl_scene *scene = &world->scene;
    const ovl_tree *tree = &scene->broadphase.tree;
    ovl_sorter *movers = &world->plan.sorter;
    if (!scene->counts.sweeps_queued ||
        !ovl_sorter_reset(scene->memory, &world->workers, movers, scene->pending.count))
        return;
    scene->counts.sweeps_queued = false;
    size_t count = 0;
    for (size_t i = 0; i < scene->pending.count; i++) {
        uint32_t mover = scene->pending.items[i];
        const ovl_state *state = &scene->states.items[mover];
        if (state->queued & OVL_QUEUED_SWEEP && state->flags & OVL_SOLID)
            movers->keyed.items[count++] = ovl_keyed(tree->proxies.items[mover].place / OVL_FAN, mover);
    }
    world->stats.sweeps = movers->keyed.count = count;
    ovl_sort(&world->workers, movers, 0, count, ovl_bit_width(tree->nodes.count));
    ovl_parallel_for(&world->workers, count, SWEEP_GRAIN, cast_share, world);
}
