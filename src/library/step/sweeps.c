// A step's queued sweeps. They only read the step, so they are cast in parallel.
#include "query/sweep.h"
#include "step/phases.h"

static ovl_search describe(void *context, uint32_t mover)
{
    const ovl_scene *scene = ((const ovl_stepper *)context)->tracker->scene;
    return ovl_search_for_sweep(scene, mover, scene->goals.items[mover]);
}

static void cast(ovl_stepper *step, uint32_t worker, const ovl_candidates *candidates)
{
    ovl_scene *scene = step->tracker->scene;
    ovl_plan_lists *lists = &step->plan.lists.items[worker];
    uint32_t mover = candidates->mover;
    const ovl_block *ignored = &ovl_extras_of(scene, mover)->sweep_ignores;
    ovl_sweep sweep = {.mover = mover,
                       .goal = scene->goals.items[mover],
                       .ignore = ovl_block_items(&scene->pool, ignored),
                       .ignore_count = ignored->count,
                       .candidates = candidates->count == OVL_NONE ? NULL : candidates};
    ovl_view all = ovl_view_of_all(scene, step->tracker->broadphase);
    ovl_contacts contacts = ovl_cast_sweep(&all, &sweep, &lists->hits);
    if (contacts.touch_count + contacts.hit_count == 0)
        return;
    ovl_edit_state(scene, mover);
    scene->goals.items[mover] = sweep.goal;
    OVL_PUSH(scene->memory, lists->changes,
             (ovl_change){scene->orders.items[mover], mover, (uint32_t)lists->sweeps.count, OVL_CHANGE_SWEEP,
                          (uint16_t)worker});
    OVL_PUSH(scene->memory, lists->sweeps, contacts);
}

static void prefetch_component(const ovl_scene *scene, uint32_t component)
{
    ovl_prefetch_body(scene, component);
    ovl_prefetch_scattered(&scene->pairings.items[component]);
}

// A sweep that starts in a trigger is usually linked to it already, which rules out a touch before any cast.
static void drop_linked(const ovl_scene *scene, ovl_candidates *candidates)
{
    uint32_t count = candidates->count == OVL_NONE ? 0 : candidates->count;
    candidates->count -= count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = candidates->components[i];
        if (!ovl_are_linked(scene, candidates->mover, other)) {
            candidates->components[candidates->count++] = other;
            prefetch_component(scene, other);
            ovl_prefetch_scattered(&scene->lists.items[other]);
        }
    }
    if (candidates->count > 0) {
        prefetch_component(scene, candidates->mover);
        ovl_prefetch_scattered(&scene->goals.items[candidates->mover]);
    }
}

// Each stage fetches what the next will read, and they run some way apart.
static void cast_found(void *context, uint32_t worker, ovl_candidates *candidates, size_t count)
{
    enum {
        LOOKAHEAD = 4
    };
    ovl_stepper *step = context;
    for (size_t i = 0; i < count + 2 * (size_t)LOOKAHEAD; i++) {
        size_t dropping = i - LOOKAHEAD, casting = dropping - LOOKAHEAD; // these wrap round at first
        if (i < count)
            ovl_prefetch_scattered(&step->tracker->scene->lists.items[candidates[i].mover]);
        if (dropping < count)
            drop_linked(step->tracker->scene, &candidates[dropping]);
        if (casting < count && candidates[casting].count > 0)
            cast(step, worker, &candidates[casting]);
    }
}

void ovl_cast_queued_sweeps(ovl_stepper *step)
{
    ovl_scene *scene = step->tracker->scene;
    ovl_indices *movers = &step->tracker->found;
    movers->count = 0;
    if (!OVL_RESERVE(scene->memory, *movers, scene->pending.count))
        return;
    scene->counts.sweeps_queued = false;
    for (size_t i = 0; i < scene->pending.count; i++) {
        const ovl_state *state = &scene->states.items[scene->pending.items[i]];
        movers->items[movers->count] = scene->pending.items[i];
        movers->count += state->queued & OVL_QUEUED_SWEEP && state->flags & OVL_SOLID;
    }
    step->stats.sweeps = movers->count;
    ovl_broadphase_search_sweeps(step->tracker->broadphase, movers->items, movers->count,
                                 &(ovl_sweeper){describe, cast_found, step});
}
