// Boxes of many sizes that change gait and heading every few frames, so that no engine can gain by
// assuming constant velocities.
#include "bench/workloads/box_field.h"

enum {
    SPACING = 100,
    WALKING_SPEED = 3,
    SPRINTING_SPEED = 15,
    SHORTEST_GAIT = 2, // frames
    LONGEST_GAIT = 30
};

// Out of a hundred changes of gait. The rest are walks.
enum {
    RESPAWNS = 5,
    RESTS = 20,
    SPRINTS = 15
};

static void respawn(workload *self, const box_field *field, field_box *box)
{
    for (int axis = 0; axis < 3; axis++)
        box->corner[axis] = random_below(self, field->room[axis]);
}

static void change_gait(workload *self, const box_field *field, field_box *box)
{
    int32_t roll = random_below(self, 100);
    int32_t speed = roll < RESTS ? 0 : roll < RESTS + SPRINTS ? SPRINTING_SPEED : WALKING_SPEED;
    if (roll >= 100 - RESPAWNS)
        respawn(self, field, box);
    for (int axis = 0; axis < 3; axis++)
        box->velocity[axis] = (int8_t)random_between(self, -speed, speed);
    box->frames_left = (uint8_t)random_between(self, SHORTEST_GAIT, LONGEST_GAIT);
}

static void create(workload *self)
{
    box_field *field = create_field(self, side_for(self->count, 3, SPACING));
    field->picked = allocate((size_t)self->count, sizeof *field->picked);
    for (int32_t i = 0; i < self->count; i++) {
        field_box *box = &field->boxes[i];
        int32_t scale = 1;
        while (scale < 8 && random_below(self, 8) == 0)
            scale *= 2;
        for (int axis = 0; axis < 3; axis++)
            box->size[axis] = scale * random_between(self, 10, 60);
        respawn(self, field, box);
        change_gait(self, field, box);
        box->frames_left = (uint8_t)random_between(self, 1, box->frames_left); // already part way through
    }
}

static void advance(workload *self)
{
    box_field *field = self->state;
    int32_t moved = 0;
    for (int32_t i = 0; i < self->count; i++) {
        field_box *box = &field->boxes[i];
        field_box before = *box;
        if (--box->frames_left == 0)
            change_gait(self, field, box);
        drift(field, box);
        if (memcmp(before.corner, box->corner, sizeof box->corner) != 0)
            field->picked[moved++] = i;
    }
    plan_moves(self, 0, moved);
}

const workload_kind irregular_workload = FIELD_WORKLOAD(create, advance);
