// The six standard workloads, and two variations on them. Their published checksums depend on every
// random number being drawn in this order, even those that are then thrown away.
#include "bench/workloads/box_field.h"

#include <math.h>

enum {
    CLUMP_BOXES = 1000,
    CLUMP_SIDE = 270,
    CROWD_HEIGHT = 200,
    WALKER_WIDTH = 42,
    WALKER_HEIGHT = 96,
    HUGE_TRIGGERS = 4
};

static int32_t cube_side(const workload *self, int32_t spacing)
{
    return (int32_t)(spacing * cbrt(self->count));
}

static void draw_size_and_speed(workload *self, field_box *box, int axis, int32_t scale)
{
    box->size[axis] = scale * random_between(self, 25, 50);
    box->velocity[axis] = (int8_t)random_between(self, -3, 3);
}

static void draw_box(workload *self, const box_field *field, field_box *box, int32_t scale)
{
    for (int axis = 0; axis < 3; axis++) {
        draw_size_and_speed(self, box, axis, scale);
        box->corner[axis] = field->clumps[box->clump][axis] + random_below(self, field->room[axis]);
    }
}

static void create_uniform(workload *self)
{
    box_field *field = create_field(self, cube_side(self, 80));
    for (int32_t i = 0; i < self->count; i++)
        draw_box(self, field, &field->boxes[i], 1);
}

static void create_sleepy(workload *self)
{
    create_uniform(self);
    ((box_field *)self->state)->first_resting = self->count / 50;
}

static void create_mixed(workload *self)
{
    box_field *field = create_field(self, cube_side(self, 130));
    for (int32_t i = 0; i < self->count; i++) {
        int32_t scale = 1;
        while (scale < 64 && random_below(self, 8) == 0)
            scale *= 2;
        draw_box(self, field, &field->boxes[i], scale);
    }
}

static void create_clusters(workload *self)
{
    int32_t side = cube_side(self, 200);
    box_field *field = create_field(self, CLUMP_SIDE);
    field->clumps = reallocate(field->clumps, (size_t)self->count / CLUMP_BOXES + 1, sizeof *field->clumps);
    for (int32_t i = 0; i < self->count; i++) {
        field_box *box = &field->boxes[i];
        box->clump = (uint32_t)(i / CLUMP_BOXES);
        for (int axis = 0; axis < 3 && i % CLUMP_BOXES == 0; axis++)
            field->clumps[box->clump][axis] = random_below(self, side);
        draw_box(self, field, box, 1);
    }
    // Shuffled, so that ids say nothing about place.
    for (int32_t i = self->count - 1; i > 0; i--) {
        field_box *other = &field->boxes[random_below(self, i + 1)];
        field_box held = field->boxes[i];
        field->boxes[i] = *other;
        *other = held;
    }
}

static int32_t draw_crowd_size(workload *self, const box_field *field, int32_t id, int axis)
{
    if (id < field->first_resting)
        return axis == 2 ? WALKER_HEIGHT : WALKER_WIDTH;
    if (axis == 2)
        return CROWD_HEIGHT;
    return id >= self->count - HUGE_TRIGGERS ? field->room[axis] / 2 : random_between(self, 50, 549);
}

static void create_crowd(workload *self)
{
    box_field *field = create_field(self, (int32_t)(150 * sqrt(self->count)));
    field->room[2] = CROWD_HEIGHT;
    field->first_resting = self->count - self->count / 10;
    for (int32_t i = 0; i < self->count; i++) {
        field_box *box = &field->boxes[i];
        for (int axis = 0; axis < 3; axis++) {
            draw_size_and_speed(self, box, axis, 1);
            box->size[axis] = draw_crowd_size(self, field, i, axis);
            box->corner[axis] = random_below(self, field->room[axis]);
        }
        box->velocity[2] = 0;
    }
}

static void create_straggler(workload *self)
{
    create_crowd(self);
    ((box_field *)self->state)->straggle = 1e13;
}

static void drift_all(workload *self)
{
    box_field *field = self->state;
    for (int32_t i = 0; i < field->first_resting; i++)
        drift(field, &field->boxes[i]);
    plan_moves(self, 0, field->first_resting);
}

static void scatter_all(workload *self)
{
    box_field *field = self->state;
    for (int32_t i = 0; i < self->count; i++)
        for (int axis = 0; axis < 3; axis++)
            field->boxes[i].corner[axis] = random_below(self, field->room[axis]);
    plan_moves(self, 0, self->count);
}

static void keep_still(workload *self)
{
    plan_moves(self, 0, 0);
}

const workload_kind uniform_workload = FIELD_WORKLOAD(create_uniform, drift_all);
const workload_kind crowd_workload = FIELD_WORKLOAD(create_crowd, drift_all);
const workload_kind sleepy_workload = FIELD_WORKLOAD(create_sleepy, drift_all);
const workload_kind clusters_workload = FIELD_WORKLOAD(create_clusters, drift_all);
const workload_kind mixed_workload = FIELD_WORKLOAD(create_mixed, drift_all);
const workload_kind teleport_workload = FIELD_WORKLOAD(create_uniform, scatter_all);
const workload_kind still_workload = FIELD_WORKLOAD(create_uniform, keep_still);
const workload_kind straggler_workload = FIELD_WORKLOAD(create_straggler, drift_all);
