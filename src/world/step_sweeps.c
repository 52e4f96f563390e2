#include "world/step.h"
#include "world/sweep.h"

enum {
    SWEEP_GRAIN = 32
};

static void cast_share(void *context, ovl_share share)
{
    ovl_world *world = context;
    ovl_scene *scene = &world->scene;
    ovl_lane *lane = &world->plan.lanes.items[share.lane];
    for (size_t i = share.begin; i < share.end; i++) {
        uint32_t mover = world->plan.heads.items[i];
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

void ovl_cast_queued_sweeps(ovl_world *world)
{
    ovl_scene *scene = &world->scene;
    ovl_indices *movers = &world->plan.heads; // free until the moves are published
    if (!scene->counts.sweeps_queued || !OVL_RESERVE(scene->memory, *movers, scene->pending.count))
        return;
    scene->counts.sweeps_queued = false;
    size_t count = 0;
    for (size_t i = 0; i < scene->pending.count; i++) {
        movers->items[count] = scene->pending.items[i];
        count += (scene->states.items[scene->pending.items[i]].queued & OVL_QUEUED_SWEEP) != 0;
    }
    world->stats.sweeps = count;
    ovl_parallel_for(&world->workers, count, SWEEP_GRAIN, cast_share, world);
}
