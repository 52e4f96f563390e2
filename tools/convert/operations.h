// A recording's calls, and a world's state, as the operations of a scene.
#pragma once

#include "convert/lines.h"
#include "serial/call.h"

// What a scene cannot say exactly.
typedef enum loss {
    LOSS_NONE,
    LOSS_LIST_ORDER,
    LOSS_UNSETTLED,
    LOSS_GAIT,
    LOSS_PAST,
    LOSS_RESTORE,
    LOSS_LINK_LIMIT,
    LOSS_LATE_CALL,
    LOSS_UPDATE,
    LOSS_SETTING,
    LOSS_USER_DATA,
    LOSS_CALL,
    LOSS_COUNT
} loss;

// Adds the operations for a call that is about to be made. `queries` counts those with a label.
loss add_call(scene_lines *lines, const ovl_call *call, uint64_t *queries);

// Adds the operations that build the world as it is now, without events. Returns a bit for each loss.
unsigned add_state(scene_lines *lines);

// Single operations, for both calls and state.
void add_new_actor(scene_lines *lines, const ovl_actor_def *def);
void add_new_component(scene_lines *lines, const ovl_component_def *def);
loss add_change(scene_lines *lines, ovl_component component, const ovl_change_def *def);
void add_move(scene_lines *lines, ovl_component component, const ovl_move_def *def, bool queue);
void add_character(scene_lines *lines, ovl_component component, const ovl_character_def *def);
void add_walk(scene_lines *lines, ovl_component component, const ovl_walk_def *def, bool queue);
void add_attachment(scene_lines *lines, ovl_component component, ovl_component parent, int32_t socket,
                    ovl_attach_rule rule);
void add_queued_flip(scene_lines *lines, ovl_component component);
void add_scope(scene_lines *lines, ovl_component component, bool deferred, bool require_events);
void add_play(scene_lines *lines, ovl_actor actor, ovl_play_mode mode);
