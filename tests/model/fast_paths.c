// Looks inside the engine, only to count the fast paths that a world reaches to invite one, and to throw them
// away.
#include "trial.h"

#include "api/world.h"
#include "broadphase/state.h"
#include "scene/hierarchy.h"

void throw_broadphase_away(ovl_world *world)
{
    ovl_broadphase_reset(world->tracker.broadphase);
}

// Those that the last batch moved within their margins, and so left to the pair cache.
static void count_cached_bodies(fast_paths *reached, const ovl_broadphase *broadphase)
{
    const ovl_scene *scene = broadphase->scene;
    for (uint32_t slot = 0; slot < scene->states.count; slot++) {
        if (broadphase->bounds.items[slot].stamp != broadphase->now || !scene->pairings.items[slot].tracked)
            continue;
        const ovl_pairing *pairing = &scene->pairings.items[slot];
        reached->turned += !ovl_is_unrotated(ovl_body_rotation(scene, slot));
        reached->attached += ovl_parent_of(scene, slot) != OVL_NONE;
        reached->filtered += pairing->meets != UINT32_MAX;
        reached->ignoring += pairing->has_ignores;
        reached->geometries += ovl_kind_of(scene, slot) == OVL_SHAPE_GEOMETRY;
    }
}

// These worlds are searched too often for their margins to lapse, so for some frames that is forgotten.
static void invite_lapse(const ovl_world *world)
{
    ovl_broadphase *broadphase = world->tracker.broadphase;
    if ((uint64_t)ovl_frame(world) / 6 % 2 != world->workers.threads % 2) {
        broadphase->is_searched[OVL_RESTING_TREE] = broadphase->is_searched[OVL_MOVING_TREE] = false;
        broadphase->patience = 0;
    }
}

void count_fast_paths(fast_paths *reached, const player *p, const operation *op)
{
    const ovl_broadphase *broadphase = p->world->tracker.broadphase;
    if (op->kind == OP_STEP && ovl_get_stats(p->world).visited > 0) {
        reached->lapsed_steps += !broadphase->only_listing && broadphase->has_lapsed;
        reached->tiled_steps +=
            !broadphase->only_listing && broadphase->is_tiled && broadphase->tiles.grid.count > 1;
        for (size_t i = 0; i < p->world->stepper.plan.changes.count; i++)
            reached->foreseen_turns += p->world->stepper.plan.changes.items[i].foresight == OVL_IN_ORDER;
        if (!broadphase->only_listing && !broadphase->has_lapsed)
            count_cached_bodies(reached, broadphase);
        reached->small_steps += broadphase->only_listing;
        reached->shared_groups += broadphase->groups.shared != 0;
        reached->steps_with_gaps += broadphase->space.has_gaps;
        reached->steps_keeping_neighbours += broadphase->keeps_neighbours;
    } else if (op->kind == OP_MOVE) {
        reached->neighbour_moves += ovl_neighbours_of(broadphase, p->components[op->component].index) != NULL;
    } else if ((op->kind == OP_CAST_SHAPE || op->kind == OP_CAST_RAY) && broadphase->space.has_gaps) {
        ovl_vec3 start = op->transform.position;
        reached->casts_across_gaps +=
            ovl_next_crossing(&broadphase->space, start, ovl_sub(op->goal, start), 0) < 1;
    }
    invite_lapse(p->world);
}
