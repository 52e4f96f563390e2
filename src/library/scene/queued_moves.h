// Queuing one move. It is inline because single queued moves are among the most frequent calls.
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
    ovl_state *state = ovl_edit_state(scene, component);
    if (def->parts & OVL_POSITION)
        scene->goals.items[component] = def->transform.position;
    if (def->parts & OVL_ROTATION)
        scene->queued_rotations.items[component] = def->transform.rotation;
    ovl_queue_rare_parts(scene, component, def);
    state->queued = ovl_with_parts(state->queued, def->parts, def->relative, def->sweep);
    scene->counts.sweeps_queued |= def->sweep;
    ovl_make_pending(scene, component);
}
