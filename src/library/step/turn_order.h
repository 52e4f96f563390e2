// Which of a step's queued moves take turns, in what order, and which bodies they move.
#pragma once

#include "broadphase/broadphase.h"
#include "query/turn.h"
#include "threads/sort.h"

// All zeros is empty, as it is between steps but for `last_turns`, which is then all OVL_NONE.
typedef struct ovl_turn_order {
    OVL_ARRAY(ovl_turn) turns;
    OVL_ARRAY(ovl_vec3) ends;
    ovl_indices last_turns; // see ovl_turn_view
    ovl_indices moved;  // the components that turns move other than in a straight line, or that have nodes
    ovl_indices bodies; // the solid ones that they move, and that a turn could meet
    ovl_indices walks;  // the turns that are
    OVL_ARRAY(ovl_vec3) leeways; // for each character that walks, how far from its goal it may end
    ovl_indices takers;          // room for sorting
    size_t straight_count;       // as in ovl_turn_bodies
    size_t sweep_count;
} ovl_turn_order;

static inline bool ovl_waits_for_turn(const ovl_turn_order *order, uint32_t component)
{
    return order->turns.count > 0 && order->last_turns.items[component] != OVL_NONE;
}

// Takes the moves that wait for turns out of the scene's queue, and those of components with no node off
// `due`.
void ovl_order_turns(ovl_turn_order *self, ovl_scene *scene, ovl_workers *workers, ovl_sorter *sorter,
                     ovl_indices *due);

// Makes every turn unfinished again.
void ovl_reopen_turns(ovl_turn_order *self, const ovl_scene *scene);

// Once all turns are over, puts those moves back, each with where it ended as its goal, and empties the
// order.
void ovl_requeue_turns(ovl_turn_order *self, ovl_scene *scene, ovl_workers *workers, ovl_indices *due);

// As ovl_turn_bodies.describe.
ovl_search ovl_region_of(const ovl_turn_order *self, const ovl_scene *scene, uint32_t component);

// A box within the region of a walk that no earlier turn carries.
static inline ovl_extent ovl_region_at_goal(const ovl_turn_order *self, const ovl_scene *scene,
                                            uint32_t walker)
{
    ovl_volume body = ovl_volume_of(scene, walker);
    return (ovl_extent){
        scene->goals.items[walker],
        ovl_add(ovl_reach(&body), self->leeways.items[scene->character_indices.items[walker]])};
}

// Whether a turn's start depends on an earlier one.
static inline bool ovl_is_carried(const ovl_turn_order *self, const ovl_scene *scene, uint32_t component)
{
    uint32_t parent = ovl_parent_of(scene, component);
    return parent != OVL_NONE && self->last_turns.items[parent] != OVL_NONE;
}

void ovl_free_turn_order(ovl_turn_order *self, ovl_memory *memory);
