// Invents calls on whole arrays. Each is a list of the single calls that it stands for.
#include "generator.h"

static bool with_bones(const model *m, const model_component *c)
{
    (void)m;
    return c->exists && c->bone_count > 0;
}

static operation start_arrays(generator *g, operation_kind kind)
{
    operation op = start_bulk_move(g, 0);
    op.kind = kind;
    return op;
}

static void add_entry(generator *g, operation *op, operation entry)
{
    APPEND(g->model->memory, op->entries, entry);
}

// Takes those parts of `from` that the arrays give.
static void take_parts(const operation *op, ovl_transform *to, ovl_transform from)
{
    ovl_vec3 *v = &from.position, *s = &from.scale;
    ovl_quat *q = &from.rotation;
    double *numbers[] = {&v->x, &v->y, &v->z, &q->x, &q->y, &q->z, &q->w, &s->x, &s->y, &s->z};
    narrow_if_floats(op, numbers, COUNT_OF(numbers));
    copy_parts(to, &from, op->parts);
}

static ovl_shape resized(generator *g, const operation *op, ovl_shape shape)
{
    double factor = 0.25 * (double)(1 + roll(&g->dice, 6));
    shape.size = ovl_scale(shape.size, factor);
    narrow_if_floats(op, (double *[]){&shape.size.x, &shape.size.y, &shape.size.z}, 3);
    return shape;
}

operation invent_creations(generator *g, size_t most)
{
    operation op = start_arrays(g, OP_CREATE_MANY), shared = invent(g, OP_CREATE);
    bool attached = parent_at_creation(g->model, &shared) != NOBODY;
    op.parts = chance(&g->dice, g->plain) ? OVL_POSITION : (uint32_t)roll(&g->dice, OVL_ALL_PARTS + 1);
    op.parts |= most > 12 ? OVL_POSITION : 0; // or a large world would be one pile
    op.flags |=
        !shared.geometry && shared.shape.kind != OVL_SHAPE_NONE && chance(&g->dice, 70) ? WITH_SIZES : 0;
    op.flags |= chance(&g->dice, 70) ? WITH_DATA : 0;
    for (size_t left = roll(&g->dice, most + 1); left > 0 && op.entries.count < room_left(g); left--) {
        operation entry = shared;
        take_parts(&op, &entry.transform,
                   random_transform(g, attached ? random_offset(g, 80) : random_place(g)));
        entry.shape = has(&op, WITH_SIZES) ? resized(g, &op, shared.shape) : shared.shape;
        entry.number = has(&op, WITH_DATA) ? roll(&g->dice, 256) : shared.number;
        add_entry(g, &op, entry);
    }
    return op;
}

// Its components may repeat, and may follow their roots.
static operation invent_destructions(generator *g)
{
    operation op = start_arrays(g, OP_DESTROY_MANY);
    for (size_t left = roll(&g->dice, chance(&g->dice, 10) ? g->population / 2 + 1 : 5); left > 0; left--) {
        operation entry = invent(g, OP_DESTROY);
        if (component_exists(g->model, entry.component) || chance(&g->dice, 10))
            add_entry(g, &op, entry);
    }
    return op;
}

static operation invent_poses(generator *g)
{
    operation op = start_arrays(g, OP_QUEUE_POSES), first = invent(g, OP_POSE_BONES);
    op.parts = 1 + (uint32_t)roll(&g->dice, OVL_POSITION | OVL_ROTATION);
    for (size_t left = roll(&g->dice, 10); left > 0; left--) {
        operation pose = blank_operation(OP_POSE_BONES), flip = blank_operation(OP_QUEUE_FLIP);
        pose.component = flip.component = find_component(g, with_bones);
        pose.socket = first.socket;
        pose.parts = op.parts;
        for (size_t bone = 0; bone < first.transforms.count; bone++) {
            ovl_transform transform = ovl_identity();
            take_parts(&op, &transform, random_transform(g, random_offset(g, 80)));
            APPEND(g->model->memory, pose.transforms, transform);
        }
        if (refusals(g->model, &pose) == 0 || chance(&g->dice, 5)) {
            add_entry(g, &op, pose);
            add_entry(g, &op, flip);
        }
    }
    return op;
}

operation invent_arrays(generator *g, operation_kind kind)
{
    return kind == OP_CREATE_MANY    ? invent_creations(g, 6)
           : kind == OP_DESTROY_MANY ? invent_destructions(g)
                                     : invent_poses(g);
}

void spoil_arrays(generator *g, operation *op)
{
    if (op->entries.count == 0 || !(op->parts & OVL_POSITION))
        return;
    operation *entry = &op->entries.items[roll(&g->dice, op->entries.count)];
    if (entry->kind == OP_CREATE)
        entry->transform.position.y = chance(&g->dice, 50) ? NAN : 0x1p51;
    else if (entry->kind == OP_POSE_BONES)
        entry->transforms.items[entry->transforms.count - 1].position.z = INFINITY;
}
