// Queued moves. Queuing one is inline because it is among the most frequent calls.
#pragma once

#include "scene/transforms.h"

#include <overlap/movement.h>

static inline void ovl_queue_rare_parts(ovl_scene *scene, uint32_t component, const ovl_move_def *def)
{
    bool scales = def->parts & OVL_SCALE &&
                  (ovl_has(scene, component, OVL_HAS_NODE) || !ovl_is_unit_scale(def->transform.scale));
    ovl_node *node = scales ? ovl_ensure_node(scene, component) : NULL;
    if (node)
        node->queued_scale = def->transform.scale;
    if (def->sweep)
        ovl_store_sweep_ignores(scene, component, def->ignore, def->ignore_count);
}

// `def` has been checked, and its position is a goal and not an offset.
static inline void ovl_store_queued_move(ovl_scene *scene, uint32_t component, const ovl_move_def *def)
{
    if (def->parts & OVL_ROTATION && !ovl_ensure_queued_rotations(scene))
        return;
    ovl_state *state = ovl_edit_state(scene, component);
    if (def->parts & OVL_POSITION)
        scene->goals.items[component] = def->transform.position;
    if (def->parts & OVL_ROTATION)
        scene->queued_rotations.items[component] = def->transform.rotation;
    ovl_queue_rare_parts(scene, component, def);
    state->queued = ovl_with_parts(state->queued, def->parts, def->relative, def->sweep);
    if (def->teleport && def->parts & OVL_POSITION)
        state->queued |= OVL_QUEUED_TELEPORT;
    scene->counts.sweeps_queued |= def->sweep;
    ovl_make_pending(scene, component);
}

// All that is queued for one component.
typedef struct ovl_queued_move {
    unsigned parts, relative_parts;
    bool sweep, teleport;
    bool walk; // which the character holds
    ovl_transform goal;
    const ovl_actor *ignore; // in the scene's pool
    size_t ignore_count;
} ovl_queued_move;

static inline ovl_queued_move ovl_queued_move_of(const ovl_scene *scene, uint32_t slot)
{
    unsigned queued = scene->states.items[slot].queued;
    ovl_queued_move move = {.parts = queued & OVL_ALL_PARTS,
                            .relative_parts = queued >> OVL_RELATIVE_SHIFT & OVL_ALL_PARTS,
                            .sweep = queued & OVL_QUEUED_SWEEP && queued & OVL_POSITION,
                            .teleport = queued & OVL_QUEUED_TELEPORT,
                            .walk = ovl_is_queued_walk(queued)};
    if (queued & OVL_POSITION)
        move.goal.position = scene->goals.items[slot];
    if (queued & OVL_ROTATION)
        move.goal.rotation = scene->queued_rotations.items[slot];
    if (queued & OVL_SCALE)
        move.goal.scale =
            ovl_has(scene, slot, OVL_HAS_NODE) ? ovl_node_of(scene, slot)->queued_scale : ovl_vec(1, 1, 1);
    if (move.sweep) {
        move.ignore = ovl_block_items(&scene->pool, &ovl_extras_of(scene, slot)->sweep_ignores);
        move.ignore_count = ovl_extras_of(scene, slot)->sweep_ignores.count;
    }
    return move;
}

// The call that queues those of its parts that are in one space.
static inline ovl_move_def ovl_move_in_space(const ovl_queued_move *move, bool relative)
{
    ovl_move_def def = ovl_default_move_def();
    def.parts = relative ? move->relative_parts : move->parts & ~move->relative_parts;
    def.transform = move->goal;
    def.relative = relative;
    def.sweep = move->sweep && !relative;
    def.teleport = move->teleport && def.parts & OVL_POSITION;
    def.ignore = move->ignore;
    def.ignore_count = def.sweep ? move->ignore_count : 0;
    return def;
}
