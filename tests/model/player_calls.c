// Each operation as a call of the public API. Arrays are exactly sized and freed at once, so that
// a sanitizer sees the engine read past one or keep it.
#include "player.h"

#include "math/vector.h"

#include <stdlib.h>

ovl_actor *actor_handles(const player *p, const ident_list *list)
{
    ovl_actor *handles = must_allocate(list->count, sizeof *handles);
    for (size_t i = 0; i < list->count; i++)
        handles[i] = actor_handle(p, list->items[i]);
    return handles;
}

static ovl_component *component_handles(const player *p, const ident_list *list, size_t spacing)
{
    ovl_component *handles = must_allocate(list->count * spacing, sizeof *handles);
    for (size_t i = 0; i < list->count; i++)
        handles[i * spacing] = component_handle(p, list->items[i]);
    return handles;
}

static ovl_status call_create_actor(player *p, const call *made)
{
    const operation *op = &made->op;
    ovl_actor_def def = ovl_default_actor_def();
    def.playing = has(op, PLAYING);
    def.collision = has(op, COLLISION);
    def.self_overlap = has(op, SELF_OVERLAP);
    def.sync = has(op, SYNC);
    def.user_data = op->number;
    ovl_actor actor;
    ovl_status status = ovl_create_actor(p->world, &def, &actor);
    if (status == OVL_OK)
        adopt_actor(p, made->new_actor, actor);
    return status;
}

ovl_component_def component_def_of(const player *p, const operation *op)
{
    ovl_component_def def = ovl_default_component_def();
    def.actor = actor_handle(p, op->actor);
    def.parent = component_handle(p, op->parent);
    def.socket = op->socket;
    def.unattached = has(op, UNATTACHED);
    def.kinematic = has(op, KINEMATIC);
    def.transform = op->transform;
    def.shape = op->shape;
    def.filter = op->filter;
    def.bone_count = (uint32_t)op->transforms.count;
    def.bones = op->transforms.items;
    def.user_data = op->number;
    def.geometry = op->geometry;
    def.ignores = actor_handles(p, &op->ignored);
    def.ignore_count = op->ignored.count;
    return def;
}

static ovl_status call_create(player *p, const call *made)
{
    ovl_component_def def = component_def_of(p, &made->op);
    p->creating = made;
    p->created = (ovl_component){0};
    ovl_status status = ovl_create_component(p->world, &def, &p->created);
    adopt_created(p);
    free((void *)def.ignores);
    return status;
}

static ovl_status call_set(player *p, const operation *op)
{
    ovl_component component = component_handle(p, op->component);
    ovl_change_def def = ovl_default_change_def();
    def.shape = has(op, WITH_SHAPE) ? &op->shape : NULL;
    def.filter = has(op, WITH_FILTER) ? &op->filter : NULL;
    if (!op->geometry && !has(op, WITH_IGNORES))
        return ovl_set_component(p->world, component, def.shape, def.filter);

    ovl_actor *ignores = actor_handles(p, &op->ignored);
    def.geometry = op->geometry;
    def.set_ignores = has(op, WITH_IGNORES);
    def.ignores = ignores;
    def.ignore_count = op->ignored.count;
    ovl_status status = ovl_change_component(p->world, component, &def);
    free(ignores);
    return status;
}

static ovl_status call_move(player *p, const call *made)
{
    const operation *op = &made->op;
    ovl_component component = component_handle(p, op->component);
    if (has(op, SHORTHAND))
        return (op->kind == OP_MOVE ? ovl_move_to : ovl_queue_move_to)(p->world, component,
                                                                       op->transform.position);

    ovl_actor *ignored = actor_handles(p, &op->ignored);
    ovl_move_def def = ovl_default_move_def();
    def.parts = op->parts;
    def.transform = op->transform;
    def.offset = has(op, OFFSET);
    def.relative = has(op, RELATIVE);
    def.sweep = has(op, SWEEP);
    def.teleport = has(op, TELEPORT);
    def.ignore = ignored;
    def.ignore_count = op->ignored.count;
    ovl_hit hit = {.component = {1, 1}};
    ovl_status status = op->kind == OP_MOVE ? ovl_move(p->world, component, &def, &hit)
                                            : ovl_queue_move(p->world, component, &def);
    if (op->kind == OP_MOVE && (status == OVL_OK || ovl_was_carried_out(p->world)))
        check_hit(p, &hit, made->expected.found.count > 0 ? made->expected.found.items : NULL);
    free(ignored);
    return status;
}

// `width` numbers for each entry, followed by a gap if the operation is strided.
static size_t row_length(const operation *op, size_t width)
{
    return has(op, STRIDED) ? width + 2 : width;
}

void *bulk_numbers(const operation *op, size_t count, size_t width, size_t *stride)
{
    size_t size = has(op, FLOATS) ? sizeof(float) : sizeof(double);
    *stride = has(op, STRIDED) ? row_length(op, width) * size : 0;
    return must_allocate(count * row_length(op, width), size);
}

void fill_row(const operation *op, void *numbers, size_t row, const double *values, size_t width)
{
    for (size_t i = 0, first = row * row_length(op, width); i < width; i++) {
        if (has(op, FLOATS))
            ((float *)numbers)[first + i] = (float)values[i];
        else
            ((double *)numbers)[first + i] = values[i];
    }
}

static void *move_numbers(const operation *op, size_t width, size_t *stride)
{
    void *numbers = bulk_numbers(op, op->transforms.count, width, stride);
    for (size_t i = 0; i < op->transforms.count; i++) {
        ovl_vec3 v = op->transforms.items[i].position;
        ovl_quat q = op->transforms.items[i].rotation;
        fill_row(op, numbers, i, width == 3 ? (double[]){v.x, v.y, v.z} : (double[]){q.x, q.y, q.z, q.w},
                 width);
    }
    return numbers;
}

static ovl_status call_queue_moves(player *p, const operation *op)
{
    ovl_bulk_move_def def = ovl_default_bulk_move_def();
    ovl_component *components = component_handles(p, &op->components, has(op, STRIDED) ? 3 : 1);
    void *positions = op->parts & OVL_POSITION ? move_numbers(op, 3, &def.position_stride) : NULL;
    void *rotations = op->parts & OVL_ROTATION ? move_numbers(op, 4, &def.rotation_stride) : NULL;
    def.number_type = has(op, FLOATS) ? OVL_FLOAT : OVL_DOUBLE;
    def.count = op->components.count;
    def.components = components;
    def.component_stride = has(op, STRIDED) ? 3 * sizeof *components : 0;
    def.positions = positions;
    def.rotations = rotations;
    def.relative = has(op, RELATIVE);
    def.sweep = has(op, SWEEP);
    ovl_status status = ovl_queue_moves(p->world, &def, NULL);
    free(components);
    free(positions);
    free(rotations);
    return status;
}

static ovl_status call_set_character(player *p, const operation *op)
{
    const double *given = op->settings;
    ovl_character_def def = {sizeof def, given[0], given[1], given[2], given[3]};
    return ovl_set_character(p->world, component_handle(p, op->component), &def);
}

// Null if they are all zero.
static void *walk_numbers(const operation *op, size_t offset, size_t width, size_t *stride)
{
    void *numbers = bulk_numbers(op, op->walks.count, width, stride);
    bool is_needed = false;
    for (size_t i = 0; i < op->walks.count; i++) {
        double values[3];
        memcpy(values, (const char *)&op->walks.items[i] + offset, width * sizeof *values);
        fill_row(op, numbers, i, values, width);
        for (size_t j = 0; j < width; j++)
            is_needed |= ovl_bits_of(values[j]) != 0;
    }
    if (is_needed)
        return numbers;
    free(numbers);
    return NULL;
}

static ovl_status call_queue_walks(player *p, const operation *op)
{
    ovl_bulk_walk_def def = ovl_default_bulk_walk_def();
    void *arrays[] = {component_handles(p, &op->components, has(op, STRIDED) ? 3 : 1),
                      walk_numbers(op, offsetof(ovl_walk_def, velocity), 3, &def.velocity_stride),
                      walk_numbers(op, offsetof(ovl_walk_def, jump), 1, &def.jump_stride),
                      walk_numbers(op, offsetof(ovl_walk_def, rise), 1, &def.rise_stride),
                      walk_numbers(op, offsetof(ovl_walk_def, half_height), 1, &def.half_height_stride)};
    def.number_type = has(op, FLOATS) ? OVL_FLOAT : OVL_DOUBLE;
    def.count = op->components.count;
    def.seconds = op->length;
    def.component_stride = has(op, STRIDED) ? 3 * sizeof(ovl_component) : 0;
    def.components = arrays[0];
    def.velocities = arrays[1];
    def.jumps = arrays[2];
    def.rises = arrays[3];
    def.half_heights = arrays[4];
    ovl_status status = ovl_queue_walks(p->world, &def, NULL);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return status;
}

static ovl_status call_update(player *p, const operation *op)
{
    ovl_component *overlaps = component_handles(p, &op->components, 1);
    ovl_hit *touches = must_allocate(op->touches.count, sizeof *touches);
    for (size_t i = 0; i < op->touches.count; i++)
        touches[i] =
            (ovl_hit){component_handle(p, op->touches.items[i].other), 0, op->touches.items[i].contact};
    ovl_update_def def = ovl_default_update_def();
    def.notify = !has(op, SILENT);
    def.use_overlaps = has(op, USE_OVERLAPS);
    def.touches = touches;
    def.touch_count = op->touches.count;
    def.overlaps = overlaps;
    def.overlap_count = op->components.count;
    ovl_status status = ovl_update(p->world, component_handle(p, op->component), &def);
    free(overlaps);
    free(touches);
    return status;
}

static ovl_status call_begin_scope(player *p, const operation *op)
{
    ovl_scope_def def = ovl_default_scope_def();
    def.deferred = has(op, DEFERRED);
    def.require_events = has(op, REQUIRE_EVENTS);
    return ovl_begin_scope(p->world, component_handle(p, op->component), &def);
}

static ovl_status call_replicate(player *p, const operation *op)
{
    ovl_replicate_def def = ovl_default_replicate_def();
    def.socket = op->socket;
    def.parent = component_handle(p, op->parent);
    def.parent_actor = actor_handle(p, op->parent_actor);
    def.transform = op->transform;
    return ovl_replicate(p->world, actor_handle(p, op->actor), &def);
}

static ovl_status call_inspect(player *p, const call *made)
{
    ovl_component_info info;
    if (made->expected.view)
        check_view(p, made->expected.view);
    return ovl_get_component(p->world, component_handle(p, made->op.component), &info);
}

ovl_status call_engine(player *p, const call *made)
{
    const operation *op = &made->op;
    ovl_world *world = p->world;
    ovl_component component = component_handle(p, op->component);
    ovl_actor actor = actor_handle(p, op->actor);
    switch (op->kind) {
    case OP_CREATE_ACTOR:
        return call_create_actor(p, made);
    case OP_CREATE:
        return call_create(p, made);
    case OP_DESTROY_ACTOR:
        return ovl_destroy_actor(world, actor);
    case OP_DESTROY:
        return ovl_destroy_component(world, component);
    case OP_PLAY:
        return ovl_play(world, actor, (ovl_play_mode)op->mode);
    case OP_SET_ACTOR_COLLISION:
        return ovl_set_actor_collision(world, actor, has(op, ON));
    case OP_SET_ACTOR_SYNC:
        return ovl_set_actor_sync(world, actor, has(op, ON));
    case OP_SET_ACTOR_DATA:
        return ovl_set_actor_user_data(world, actor, op->number);
    case OP_SET:
        return call_set(p, op);
    case OP_SET_KINEMATIC:
        return ovl_set_kinematic(world, component, has(op, ON));
    case OP_SET_DATA:
        return ovl_set_user_data(world, component, op->number);
    case OP_MOVE:
    case OP_QUEUE_MOVE:
        return call_move(p, made);
    case OP_QUEUE_MOVES:
        return call_queue_moves(p, op);
    case OP_SET_CHARACTER:
        return call_set_character(p, op);
    case OP_WALK:
        return ovl_walk(world, component, op->walks.items);
    case OP_QUEUE_WALK:
        return ovl_queue_walk(world, component, op->walks.items);
    case OP_QUEUE_WALKS:
        return call_queue_walks(p, op);
    case OP_UPDATE:
        return call_update(p, op);
    case OP_BEGIN_SCOPE:
        return call_begin_scope(p, op);
    case OP_REVERT_SCOPE:
        return ovl_revert_scope(world, component);
    case OP_END_SCOPE:
        return ovl_end_scope(world, component);
    case OP_ATTACH:
        return ovl_attach(world, component, component_handle(p, op->parent), op->socket,
                          (ovl_attach_rule)op->mode);
    case OP_DETACH:
        return ovl_detach(world, component, (ovl_attach_rule)op->mode);
    case OP_POSE_BONES:
        return ovl_pose_bones(world, component, (uint32_t)op->socket, (uint32_t)op->transforms.count,
                              op->transforms.items, op->parts);
    case OP_FLIP_BONES:
        return ovl_flip_bones(world, component, has(op, TELEPORT));
    case OP_QUEUE_FLIP:
        return ovl_queue_flip(world, component);
    case OP_QUEUE_POSES:
    case OP_CREATE_MANY:
    case OP_DESTROY_MANY:
        return call_with_arrays(p, made);
    case OP_REPLICATE:
        return call_replicate(p, op);
    case OP_SET_PULL_BACK:
        return ovl_set_pull_back(world, has(op, ON));
    case OP_SET_UNIT:
        return ovl_set_centimetres_per_unit(world, op->length);
    case OP_SET_FRAME:
        return ovl_set_frame(world, (int64_t)op->number);
    case OP_SET_HISTORY:
        return ovl_set_history(world, (uint32_t)op->number);
    case OP_CLEAR_EVENTS:
        return ovl_clear_pending_events(world);
    case OP_STEP:
        return ovl_step(world);
    case OP_INSPECT:
        return call_inspect(p, made);
    default:
        return call_query(p, made);
    }
}
