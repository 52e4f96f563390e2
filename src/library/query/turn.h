// The world as one of a step's turns sees it.
//
// Turns write nothing to the scene until all are over. A body that an earlier turn moves is worked out from
// that turn's result, and one that only later turns move is as the scene has it.
#pragma once

#include "scene/transforms.h"

typedef enum ovl_turn_state {
    OVL_TURN_UNSEARCHED, // if the search for candidates leaves it so, it has none, and is as good as clear
    OVL_TURN_WAITING,    // for an earlier one
    OVL_TURN_CLOSING,    // a worker is storing its result
    OVL_TURN_CLEAR,      // it ends at its goal
    OVL_TURN_STOPPED,    // it ends elsewhere
    OVL_TURN_RESHAPED    // likewise, and it is a walk that has changed its half height
} ovl_turn_state;

typedef struct ovl_turn {
    uint32_t component;
    uint8_t queued; // as in ovl_state, but that a walk has a position
    bool walks;
    _Atomic uint8_t state; // an ovl_turn_state
} ovl_turn;

enum {
    OVL_MOST_AWAITED = 16
};

typedef struct ovl_turn_view {
    const ovl_turn *turns;
    const ovl_vec3 *ends;       // of those that are stopped
    const uint32_t *last_turns; // for each slot, the last turn that moves it, or OVL_NONE
    uint32_t turn;              // it sees the results of those before
    bool searched;              // the search for candidates is over
    bool guesses;               // it takes every turn to be clear
    const ovl_shape *shapes;    // for each character whose turn is reshaped

    // Some of the unfinished turns whose results it has needed. If there are any, what it saw is of no use.
    uint32_t awaited_count;
    uint32_t awaited[OVL_MOST_AWAITED];
} ovl_turn_view;

// Returns where a component's turn, which is an earlier one, ends, or its goal if that is not yet known.
static inline const ovl_vec3 *ovl_await_end(ovl_turn_view *view, const ovl_scene *scene, uint32_t component)
{
    uint32_t index = view->last_turns[component];
    if (!view->guesses && (scene->pairings.items[component].blocks || view->turns[index].walks)) {
        unsigned state = atomic_load_explicit(&view->turns[index].state, memory_order_acquire);
        if (state >= OVL_TURN_STOPPED)
            return &view->ends[index];
        bool is_clear = state == OVL_TURN_CLEAR || (state == OVL_TURN_UNSEARCHED && view->searched);
        if (!is_clear && view->awaited_count < OVL_MOST_AWAITED)
            view->awaited[view->awaited_count++] = index;
    }
    return &scene->goals.items[component];
}

// Whether its position is plainly all that earlier turns may have changed of a body. If so, it gives that.
static inline bool ovl_find_shifted_body(ovl_turn_view *view, const ovl_scene *scene, uint32_t component,
                                         ovl_vec3 *position)
{
    const ovl_state state = scene->states.items[component];
    uint32_t index = view->last_turns[component];
    if (state.flags & OVL_HAS_NODE)
        return false;
    if (index >= view->turn) {
        *position = scene->bodies.items[component].position;
        return true;
    }
    *position = *ovl_await_end(view, scene, component);
    return !(state.queued & OVL_ROTATION) &&
           atomic_load_explicit(&view->turns[index].state, memory_order_relaxed) != OVL_TURN_RESHAPED;
}

// Whether a turn before the view's has moved a body. If so, it gives where to.
bool ovl_find_moved_body(ovl_turn_view *view, const ovl_scene *scene, uint32_t component,
                         ovl_transform *body);

// The same for a body's volume, which is given as the scene has it.
void ovl_move_volume(ovl_turn_view *view, const ovl_scene *scene, uint32_t component, ovl_volume *volume);

// How many of those turns have made it jump.
uint32_t ovl_count_jumps(const ovl_turn_view *view, const ovl_scene *scene, uint32_t component);

// Only notes the unfinished turns that the same call would need.
void ovl_await_body(ovl_turn_view *view, const ovl_scene *scene, uint32_t component);
