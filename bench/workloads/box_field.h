// The state of every workload that is flat boxes, each its own actor with its index for an id.
//
// A box spans from twice its corner to twice its far corner plus one. Minima are then even and maxima
// odd, so boxes never merely touch and every engine must agree on every pair. All of it is exact in floats.
#pragma once

#include "bench/workloads/workload.h"

typedef struct field_box {
    int32_t corner[3], size[3];
    int8_t velocity[3];
    uint8_t frames_left; // in its present gait, for a box that changes gait
    uint32_t clump;      // an index into box_field.clumps
} field_box;

typedef struct id_range {
    int32_t first, count;
} id_range;

typedef struct box_field {
    field_box *boxes;
    int32_t first_resting; // it and later boxes never move, and ignore each other
    int32_t room[3];       // a corner stays less than this past its clump's
    int32_t (*clumps)[3];
    double straggle; // added to box 0's x

    // The frame. If there is a `picked`, `moved` is a range of it.
    id_range removed, added, moved;
    int32_t *picked;

    ovl_component *components, *picked_components;
    void *positions; // of the moved boxes: doubles if one straggles, else floats
    ARRAY(uint32_t) flat_ids;
    ARRAY(flat_box) flat_boxes;
} box_field;

// Gives a workload zeroed boxes in one clump at the origin, all added in frame 0 and none resting.
box_field *create_field(workload *self, int32_t side);

// Moves a box by its velocity, or turns it round on each axis where that would leave its room.
void drift(const box_field *field, field_box *box);

// Sets what the next frame does. Call it once the boxes have moved.
void plan_frame(workload *self, id_range removed, id_range added, id_range moved);

static inline void plan_moves(workload *self, int32_t first, int32_t count)
{
    plan_frame(self, (id_range){0, 0}, (id_range){0, 0}, (id_range){first, count});
}

ovl_status submit_field(workload *self, ovl_world *world);
void flatten_field(workload *self, flat_frame *frame);
void destroy_field(void *state);

#define FIELD_WORKLOAD(create, advance)                             \
    {                                                               \
        create, advance, submit_field, flatten_field, destroy_field \
    }
