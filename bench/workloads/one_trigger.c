// Box 0 is a trigger that holds all the others, which keep clear of each other. Odd frames empty it
// and even ones fill it, so a frame's time shows whether one very long overlap list stays linear.
#include "bench/workloads/box_field.h"

enum {
    SPACING = 50,
    OCCUPANT_SIZE = 25
};

static void create(workload *self)
{
    int32_t across = side_for(self->count, 3, 1) + 1;
    box_field *field = create_field(self, across * SPACING);
    for (int axis = 0; axis < 3; axis++)
        field->boxes[0].size[axis] = field->room[axis];
    for (int32_t i = 1; i < self->count; i++) {
        for (int32_t axis = 0, place = i; axis < 3; axis++, place /= across) {
            field->boxes[i].corner[axis] = place % across * SPACING;
            field->boxes[i].size[axis] = OCCUPANT_SIZE;
        }
    }
}

static void move_away_or_back(workload *self, int32_t first, int32_t count)
{
    box_field *field = self->state;
    int32_t distance = field->room[0] + SPACING;
    for (int32_t i = first; i < first + count; i++)
        field->boxes[i].corner[0] += self->frame % 2 ? distance : -distance;
    plan_moves(self, first, count);
}

static void move_occupants(workload *self)
{
    move_away_or_back(self, 1, self->count - 1);
}

static void move_trigger(workload *self)
{
    move_away_or_back(self, 0, 1);
}

static void destroy_or_make_trigger(workload *self)
{
    const id_range none = {0, 0};
    const id_range trigger = {0, 1};
    if (self->frame % 2)
        plan_frame(self, trigger, none, none);
    else
        plan_frame(self, none, trigger, none);
}

const workload_kind exodus_workload = FIELD_WORKLOAD(create, move_occupants);
const workload_kind shuttle_workload = FIELD_WORKLOAD(create, move_trigger);
const workload_kind demolition_workload = FIELD_WORKLOAD(create, destroy_or_make_trigger);
