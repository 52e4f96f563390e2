// The calls on whole arrays, and the checks that read them.
#include "player.h"

#include <stdlib.h>

static void fill_part(const operation *op, void *numbers, size_t row, const ovl_transform *transform,
                      uint32_t part)
{
    ovl_vec3 v = part == OVL_POSITION ? transform->position : transform->scale;
    ovl_quat q = transform->rotation;
    if (part == OVL_ROTATION)
        fill_row(op, numbers, row, (double[]){q.x, q.y, q.z, q.w}, 4);
    else
        fill_row(op, numbers, row, (double[]){v.x, v.y, v.z}, 3);
}

static void *part_of_creations(const operation *op, uint32_t part, size_t *stride)
{
    if (!(op->parts & part))
        return NULL;
    void *numbers = bulk_numbers(op, op->entries.count, part == OVL_ROTATION ? 4 : 3, stride);
    for (size_t i = 0; i < op->entries.count; i++)
        fill_part(op, numbers, i, &op->entries.items[i].transform, part);
    return numbers;
}

static void *sizes_of_creations(const operation *op, ovl_shape_kind kind, size_t *stride)
{
    size_t width = kind == OVL_SHAPE_BOX ? 3 : kind == OVL_SHAPE_CAPSULE ? 2 : 1;
    void *numbers = bulk_numbers(op, op->entries.count, width, stride);
    for (size_t i = 0; i < op->entries.count; i++) {
        ovl_vec3 size = op->entries.items[i].shape.size;
        fill_row(op, numbers, i, (double[]){size.x, width == 2 ? size.z : size.y, size.z}, width);
    }
    return numbers;
}

static size_t spacing_of(const operation *op)
{
    return has(op, STRIDED) ? 3 : 1;
}

void adopt_many(player *p)
{
    for (creation *own = p->creations; own; own = own->outer) {
        const operation *op = &own->made->op;
        for (; own->adopted < own->made->expected.created.count; own->adopted++) {
            ident id = own->made->expected.created.items[own->adopted];
            ovl_component handle = own->handles[own->adopted * spacing_of(op)];
            if (id != NOBODY && handle.generation == 0)
                break;
            if (id != NOBODY)
                adopt_component(p, id, own->made->expected.created_actors.items[own->adopted], handle);
        }
    }
}

static ovl_status call_create_many(player *p, const call *made)
{
    const operation *op = &made->op, blank = blank_operation(OP_CREATE);
    const operation *first = op->entries.count > 0 ? op->entries.items : &blank;
    size_t spacing = spacing_of(op), count = op->entries.count;
    ovl_component_def shared = component_def_of(p, first);
    ovl_bulk_component_def def = ovl_default_bulk_component_def();
    uint64_t *user_data = must_allocate(count * spacing, sizeof *user_data);
    for (size_t i = 0; i < count; i++)
        user_data[i * spacing] = op->entries.items[i].number;
    creation own = {made, must_allocate(count * spacing, sizeof *own.handles), 0, p->creations};
    memset(own.handles, 0, count * spacing * sizeof *own.handles);
    void *arrays[] = {
        part_of_creations(op, OVL_POSITION, &def.position_stride),
        part_of_creations(op, OVL_ROTATION, &def.rotation_stride),
        part_of_creations(op, OVL_SCALE, &def.scale_stride),
        has(op, WITH_SIZES) && count > 0 ? sizes_of_creations(op, first->shape.kind, &def.size_stride) : NULL,
        user_data,
        own.handles,
        (void *)shared.ignores};
    def.number_type = has(op, FLOATS) ? OVL_FLOAT : OVL_DOUBLE;
    def.count = count;
    def.shared = &shared;
    def.positions = arrays[0];
    def.rotations = arrays[1];
    def.scales = arrays[2];
    def.sizes = arrays[3];
    def.user_data = has(op, WITH_DATA) ? user_data : NULL;
    def.components = own.handles;
    def.user_data_stride = def.component_stride = has(op, STRIDED) ? spacing * sizeof *user_data : 0;
    p->creations = &own;
    ovl_status status = ovl_create_components(p->world, &def, NULL);
    adopt_many(p);
    p->creations = own.outer;
    for (size_t i = 0; i < made->expected.created.count && ovl_world_status(p->world) == OVL_OK; i++)
        require(p, is_component(p, own.handles[i * spacing], made->expected.created.items[i]),
                "entry %zu has the wrong handle", i);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return status;
}

// Of every `step`th entry.
static ovl_component *subjects_of(const player *p, const operation *op, size_t step, size_t *stride)
{
    ovl_component *handles = must_allocate(op->entries.count / step * spacing_of(op), sizeof *handles);
    for (size_t i = 0; i < op->entries.count / step; i++)
        handles[i * spacing_of(op)] = component_handle(p, op->entries.items[i * step].component);
    *stride = has(op, STRIDED) ? spacing_of(op) * sizeof *handles : 0;
    return handles;
}

// A strided call has a spare bone after each component's.
static void *part_of_poses(const operation *op, size_t bones, uint32_t part, size_t *stride,
                           size_t *row_stride)
{
    if (!(op->parts & part))
        return NULL;
    size_t row = bones + has(op, STRIDED), count = op->entries.count / 2;
    void *numbers = bulk_numbers(op, count * row, part == OVL_ROTATION ? 4 : 3, stride);
    *row_stride = row * *stride;
    for (size_t i = 0; i < count * bones; i++)
        fill_part(op, numbers, i / bones * row + i % bones,
                  &op->entries.items[i / bones * 2].transforms.items[i % bones], part);
    return numbers;
}

static ovl_status call_queue_poses(player *p, const operation *op)
{
    ovl_bulk_pose_def def = ovl_default_bulk_pose_def();
    def.number_type = has(op, FLOATS) ? OVL_FLOAT : OVL_DOUBLE;
    def.count = op->entries.count / 2;
    def.first_bone = def.count > 0 ? (uint32_t)op->entries.items->socket : 0;
    def.bone_count = def.count > 0 ? (uint32_t)op->entries.items->transforms.count : 0;
    void *arrays[] = {
        subjects_of(p, op, 2, &def.component_stride),
        part_of_poses(op, def.bone_count, OVL_POSITION, &def.position_stride, &def.position_row_stride),
        part_of_poses(op, def.bone_count, OVL_ROTATION, &def.rotation_stride, &def.rotation_row_stride)};
    def.components = arrays[0];
    def.positions = arrays[1];
    def.rotations = arrays[2];
    ovl_status status = ovl_queue_poses(p->world, &def, NULL);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return status;
}

ovl_status call_with_arrays(player *p, const call *made)
{
    const operation *op = &made->op;
    if (op->kind != OP_DESTROY_MANY)
        return op->kind == OP_CREATE_MANY ? call_create_many(p, made) : call_queue_poses(p, op);
    size_t stride;
    ovl_component *doomed = subjects_of(p, op, 1, &stride);
    ovl_status status = ovl_destroy_components(p->world, doomed, op->entries.count, stride, NULL);
    free(doomed);
    return status;
}

static void check_all_transforms(player *p, const ovl_component *all, size_t count, ovl_transform_kind kind)
{
    ovl_transform *got = must_allocate(count, sizeof *got), single;
    ovl_bulk_transform_def def = ovl_default_bulk_transform_def();
    def.count = count;
    def.components = all;
    def.kind = kind;
    def.positions = &got->position;
    def.rotations = &got->rotation;
    def.scales = &got->scale;
    def.position_stride = def.rotation_stride = def.scale_stride = sizeof *got;
    bool same = ovl_get_transforms(p->world, &def, NULL) == OVL_OK;
    for (size_t i = 0; i < count && same; i++)
        same =
            ovl_get_transform(p->world, all[i], kind, &single) == OVL_OK && same_transform(&got[i], &single);
    require(p, same, "ovl_get_transforms differs from ovl_get_transform");
    free(got);
}

static void check_all_links(player *p, const ovl_component *all, size_t count, size_t links)
{
    ovl_side(*rows)[2] = must_allocate(links, sizeof *rows);
    ovl_component *list = must_allocate(count, sizeof *list);
    ovl_bulk_link_def def = ovl_default_bulk_link_def();
    def.capacity = links;
    def.components = (ovl_component *)rows;
    def.user_data = (uint64_t *)(*rows + 1);
    def.component_stride = def.user_data_stride = sizeof *rows;
    size_t total = 0, row = 0, length = 0;
    bool same = ovl_get_links(p->world, &def, &total) == OVL_OK && total == links;
    for (size_t i = 0; i < count && same; i++) {
        ovl_get_overlaps(p->world, all[i], list, count, &length);
        for (size_t at = 0; at < length && same; at++) {
            if (list[at].index < all[i].index)
                continue;
            ovl_component_info first, second;
            ovl_get_component(p->world, all[i], &first);
            ovl_get_component(p->world, list[at], &second);
            struct {
                ovl_component components[2];
                uint64_t user_data[2];
            } expected = {{all[i], list[at]}, {first.user_data, second.user_data}};
            same = row < links && memcmp(rows[row++], &expected, sizeof expected) == 0;
        }
    }
    require(p, same && row == links, "ovl_get_links differs from the overlap lists");
    free(list);
    free(rows);
}

// The single calls have been compared with the model.
void check_arrays(player *p, size_t components, size_t links)
{
    ovl_component *all = must_allocate(components, sizeof *all);
    size_t count = 0;
    if (!p->differed && ovl_get_components(p->world, all, components, &count) == OVL_OK && count > 0) {
        check_all_transforms(p, all, count, (ovl_transform_kind)(p->cursor % (OVL_BODY + 1)));
        check_all_links(p, all, count, links);
    }
    free(all);
}
