#include "query/turn.h"

#include "scene/transforms.h"

static bool has_had_turn(const ovl_turn_view *view, uint32_t component)
{
    uint32_t last = view->last_turns[component];
    return last < view->turn && view->turns[last].component == component;
}

// Ancestors take their turns first, so a move is written under the parent's final transform.
bool ovl_find_moved_body(ovl_turn_view *view, const ovl_scene *scene, uint32_t component, ovl_transform *body)
{
    uint32_t last = view->last_turns[component];
    if (!ovl_has(scene, component, OVL_HAS_NODE)) {
        if (last < view->turn)
            *body = ovl_pose_if(scene, component, NULL, scene->states.items[component].queued | OVL_POSITION,
                                *ovl_await_end(view, scene, component));
        return last < view->turn;
    }
    if (last == OVL_NONE)
        return false;
    uint32_t parent = ovl_parent_of(scene, component);
    bool carried = parent != OVL_NONE && ovl_find_moved_body(view, scene, parent, body);
    if (!has_had_turn(view, component)) {
        if (carried)
            *body = ovl_pose_if(scene, component, body, 0, body->position);
        return carried;
    }
    if (parent != OVL_NONE && !carried)
        *body = ovl_body_transform(scene, parent);
    *body = ovl_pose_if(scene, component, parent == OVL_NONE ? NULL : body, view->turns[last].queued,
                        *ovl_await_end(view, scene, component));
    return true;
}

static bool is_reshaped(const ovl_turn_view *view, uint32_t component)
{
    return has_had_turn(view, component) &&
           atomic_load_explicit(&view->turns[view->last_turns[component]].state, memory_order_acquire) ==
               OVL_TURN_RESHAPED;
}

void ovl_move_volume(ovl_turn_view *view, const ovl_scene *scene, uint32_t component, ovl_volume *volume)
{
    ovl_transform body;
    if (ovl_find_shifted_body(view, scene, component, &volume->position) ||
        !ovl_find_moved_body(view, scene, component, &body))
        return;
    *volume = is_reshaped(view, component)
                  ? ovl_make_volume(&view->shapes[scene->character_indices.items[component]], &body)
                  : ovl_volume_at(scene, component, &body);
}

uint32_t ovl_count_jumps(const ovl_turn_view *view, const ovl_scene *scene, uint32_t component)
{
    uint32_t count = 0;
    for (uint32_t at = component; at != OVL_NONE && view->last_turns[at] != OVL_NONE;
         at = ovl_parent_of(scene, at))
        count += has_had_turn(view, at) && view->turns[view->last_turns[at]].queued & OVL_QUEUED_TELEPORT;
    return count;
}

void ovl_await_body(ovl_turn_view *view, const ovl_scene *scene, uint32_t component)
{
    if (!ovl_has(scene, component, OVL_HAS_NODE)) {
        if (view->last_turns[component] < view->turn)
            ovl_await_end(view, scene, component);
        return;
    }
    for (uint32_t at = component; at != OVL_NONE && view->last_turns[at] != OVL_NONE;
         at = ovl_parent_of(scene, at))
        if (has_had_turn(view, at))
            ovl_await_end(view, scene, at);
}
