// The pawns, sensors and walls that the cliffs are made of.
#pragma once

#include "bench/workloads/groups.h"

enum {
    SPACING = 200,
    WALK = 5,          // centimetres a frame: 3 m/s at 60 Hz
    BYSTANDERS = 1000, // the pawns in a cliff whose count is of something else
    SENSOR_CHANNEL = OVL_CHANNEL_FIRST_FREE
};

ovl_component_def pawn(ovl_shape shape);

ovl_component_def box_pawn(void);

// It notices pawns, and nothing else.
ovl_component_def sensor(ovl_shape shape, double yaw);

int32_t crowd_side(int32_t count);

// Wide enough for the bystanders, however small the count.
int32_t map_side(const workload *self);

// A hundredth of the count, but never none.
int32_t a_few(const workload *self);

component_group *add_crowd(workload *self, int32_t count, ovl_component_def def);

// Boxes that block and make no events.
component_group *add_walls(workload *self, int32_t count, int32_t side, ovl_shape largest);

ovl_status play_usual(workload *self, ovl_world *world);
