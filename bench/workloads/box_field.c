#include "bench/workloads/box_field.h"

box_field *create_field(workload *self, int32_t side)
{
    box_field *field = allocate(1, sizeof *field);
    field->boxes = allocate((size_t)self->count, sizeof *field->boxes);
    field->components = allocate((size_t)self->count, sizeof *field->components);
    field->clumps = allocate(1, sizeof *field->clumps);
    field->first_resting = self->count;
    field->added.count = self->count;
    for (int axis = 0; axis < 3; axis++)
        field->room[axis] = side;
    self->state = field;
    return field;
}

void destroy_field(void *state)
{
    box_field *field = state;
    free(field->boxes);
    free(field->clumps);
    free(field->picked);
    free(field->components);
    free(field->picked_components);
    free(field->positions);
    array_free(&field->flat_ids);
    array_free(&field->flat_boxes);
    free(field);
}

void drift(const box_field *field, field_box *box)
{
    const int32_t *low = field->clumps[box->clump];
    for (int axis = 0; axis < 3; axis++) {
        int32_t next = box->corner[axis] + box->velocity[axis];
        if (next < low[axis] || next >= low[axis] + field->room[axis])
            box->velocity[axis] = (int8_t)-box->velocity[axis];
        else
            box->corner[axis] = next;
    }
}

static double centre_on(const field_box *box, int axis)
{
    return 2.0 * box->corner[axis] + (box->size[axis] + 0.5);
}

static flat_box box_at(const box_field *field, int32_t id)
{
    const field_box *box = &field->boxes[id];
    flat_box flat = {.id = (uint32_t)id, .resting = id >= field->first_resting};
    for (int axis = 0; axis < 3; axis++) {
        flat.half[axis] = box->size[axis] + 0.5;
        flat.centre[axis] = centre_on(box, axis);
    }
    if (id == 0)
        flat.centre[0] += field->straggle;
    return flat;
}

static int32_t moved_id(const box_field *field, int32_t index)
{
    return field->picked ? field->picked[field->moved.first + index] : field->moved.first + index;
}

static bool needs_doubles(const box_field *field)
{
    return field->straggle != 0;
}

void plan_frame(workload *self, id_range removed, id_range added, id_range moved)
{
    box_field *field = self->state;
    field->removed = removed;
    field->added = added;
    field->moved = moved;
    if (!field->positions) {
        size_t most = (size_t)field->first_resting;
        field->positions = allocate(3 * most, needs_doubles(field) ? sizeof(double) : sizeof(float));
        if (field->picked)
            field->picked_components = allocate(most, sizeof *field->picked_components);
    }
    for (int32_t i = 0; i < moved.count; i++) {
        int32_t id = moved_id(field, i);
        if (field->picked)
            field->picked_components[i] = field->components[id];
        for (int axis = 0; axis < 3; axis++) {
            if (needs_doubles(field))
                ((double *)field->positions)[3 * i + axis] = box_at(field, id).centre[axis];
            else
                ((float *)field->positions)[3 * i + axis] = (float)centre_on(&field->boxes[id], axis);
        }
    }
}

static ovl_status add_box(box_field *field, ovl_world *world, int32_t id)
{
    flat_box box = box_at(field, id);
    ovl_component_def def = ovl_default_component_def();
    def.user_data = box.id;
    def.shape = ovl_box(box.half[0], box.half[1], box.half[2]);
    def.transform.position = ovl_vec(box.centre[0], box.centre[1], box.centre[2]);
    if (box.resting) {
        def.filter.channel = OVL_CHANNEL_WORLD_STATIC;
        def.filter.responses[OVL_CHANNEL_WORLD_STATIC] = OVL_IGNORE;
    }
    return spawn(world, def, &field->components[id], NULL);
}

ovl_status submit_field(workload *self, ovl_world *world)
{
    box_field *field = self->state;
    for (int32_t i = 0; i < field->removed.count; i++)
        TRY(ovl_destroy_component(world, field->components[field->removed.first + i]));
    for (int32_t i = 0; i < field->added.count; i++)
        TRY(add_box(field, world, field->added.first + i));

    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.number_type = needs_doubles(field) ? OVL_DOUBLE : OVL_FLOAT;
    moves.count = (size_t)field->moved.count;
    moves.components = field->picked ? field->picked_components : field->components + field->moved.first;
    moves.positions = field->positions;
    return submit_moves(self, world, &moves);
}

void flatten_field(workload *self, flat_frame *frame)
{
    box_field *field = self->state;
    frame->removed_count = (size_t)field->removed.count;
    frame->added_count = (size_t)field->added.count;
    frame->moved_count = (size_t)field->moved.count;
    array_reserve(&field->flat_ids, frame->removed_count);
    array_reserve(&field->flat_boxes, frame->added_count + frame->moved_count);

    flat_box *added = field->flat_boxes.items;
    flat_box *moved = added + frame->added_count;
    for (int32_t i = 0; i < field->removed.count; i++)
        field->flat_ids.items[i] = (uint32_t)(field->removed.first + i);
    for (int32_t i = 0; i < field->added.count; i++)
        added[i] = box_at(field, field->added.first + i);
    for (int32_t i = 0; i < field->moved.count; i++)
        moved[i] = box_at(field, moved_id(field, i));
    frame->removed = field->flat_ids.items;
    frame->added = added;
    frame->moved = moved;
}
