#include "operation.h"

#include <inttypes.h>

operation blank_operation(operation_kind kind)
{
    return (operation){.kind = kind,
                       .component = NOBODY,
                       .actor = NOBODY,
                       .parent = NOBODY,
                       .parent_actor = NOBODY,
                       .socket = OVL_NO_SOCKET,
                       .transform = ovl_identity(),
                       .filter = ovl_default_filter()};
}

size_t find_ident(const ident_list *list, ident item)
{
    size_t index = 0;
    while (index < list->count && list->items[index] != item)
        index++;
    return index;
}

bool contains(const ident_list *list, ident item)
{
    return find_ident(list, item) < list->count;
}

void swap_remove(ident_list *list, size_t index)
{
    list->items[index] = list->items[--list->count];
}

ident_list copy_idents(arena *memory, const ident_list *list)
{
    return (ident_list){arena_copy(memory, list->items, list->count, sizeof(ident)), list->count,
                        list->count};
}

const char *operation_name(operation_kind kind)
{
    static const char *const names[OPERATION_KINDS] = {
        "create_actor",   "create",         "destroy_actor",
        "destroy",        "play",           "set_actor_collision",
        "set_actor_sync", "set_actor_data", "set",
        "set_kinematic",  "set_data",       "move",
        "queue_move",     "queue_moves",    "set_character",
        "walk",           "queue_walk",     "queue_walks",
        "update",         "begin_scope",    "revert_scope",
        "end_scope",      "attach",         "detach",
        "pose_bones",     "flip_bones",     "queue_flip",
        "queue_poses",    "create_many",    "destroy_many",
        "replicate",      "set_pull_back",  "set_unit",
        "set_frame",      "set_history",    "clear_events",
        "step",           "inspect",        "overlap_shape",
        "near",           "cast_shape",     "cast_ray"};
    return names[kind];
}

static void print_ident(FILE *out, const char *label, ident value)
{
    if (value != NOBODY)
        fprintf(out, " %s%d", label, value);
}

static void print_idents(FILE *out, const char *label, const ident_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        fprintf(out, "%s%d", i == 0 ? label : ",", list->items[i]);
}

static void print_vector(FILE *out, const char *label, ovl_vec3 v)
{
    fprintf(out, " %s(%.17g %.17g %.17g)", label, v.x, v.y, v.z);
}

void print_transform(FILE *out, const ovl_transform *transform, uint32_t parts)
{
    ovl_quat q = transform->rotation;
    if (parts & OVL_POSITION)
        print_vector(out, "position", transform->position);
    if (parts & OVL_ROTATION)
        fprintf(out, " rotation(%.17g %.17g %.17g %.17g)", q.x, q.y, q.z, q.w);
    if (parts & OVL_SCALE)
        print_vector(out, "scale", transform->scale);
}

static void print_flags(FILE *out, unsigned flags)
{
    static const char *const names[] = {
        "on",        "playing",        "collision",   "self_overlap", "sync",     "unattached",
        "kinematic", "with_shape",     "with_filter", "offset",       "relative", "sweep",
        "teleport",  "shorthand",      "floats",      "strided",      "silent",   "use_overlaps",
        "deferred",  "require_events", "with_ignores"};
    for (unsigned bit = 0; bit < COUNT_OF(names); bit++)
        if (flags & 1U << bit)
            fprintf(out, " %s", names[bit]);
}

static void print_shape_and_filter(FILE *out, const operation *op)
{
    static const char *const shapes[] = {"none", "box", "sphere", "capsule"};
    static const char *const geometries[] = {"hull", "mesh", "height_field"};
    const ovl_filter *filter = &op->filter;
    ovl_geometry_info info = ovl_get_geometry_info(op->geometry);
    if (op->geometry)
        fprintf(out, " %s(%04x)", geometries[info.kind], (unsigned)(info.hash & 0xffffU));
    else if (has(op, WITH_SHAPE))
        print_vector(out, op->shape.kind < COUNT_OF(shapes) ? shapes[op->shape.kind] : "unknown",
                     op->shape.size);
    if (!has(op, WITH_FILTER))
        return;
    fprintf(out, " channel=%d collision=%d events=%d responses=", filter->channel, filter->collision,
            filter->events);
    for (size_t i = 0; i < OVL_CHANNEL_COUNT; i++)
        fprintf(out, "%d", filter->responses[i]);
}

static void print_walks(FILE *out, const operation *op)
{
    for (size_t i = 0; op->kind == OP_SET_CHARACTER && i < CHARACTER_SETTINGS; i++)
        fprintf(out, " %g", op->settings[i]);
    for (size_t i = 0; i < op->walks.count; i++) {
        const ovl_walk_def *def = &op->walks.items[i];
        print_vector(out, "velocity", def->velocity);
        fprintf(out, " seconds=%.17g jump=%.17g rise=%.17g half_height=%.17g", def->seconds, def->jump,
                def->rise, def->half_height);
    }
}

void print_operation(FILE *out, const operation *op)
{
    fprintf(out, "%s", operation_name(op->kind));
    print_ident(out, "c", op->component);
    print_ident(out, "a", op->actor);
    print_ident(out, "parent=c", op->parent);
    print_ident(out, "parent=a", op->parent_actor);
    print_ident(out, "bone=", op->socket);
    print_flags(out, op->flags);
    if (op->mode != 0 || op->number != 0)
        fprintf(out, " mode=%u number=%" PRIu64, op->mode, op->number);
    if (op->length != 0)
        fprintf(out, " length=%.17g", op->length);
    print_shape_and_filter(out, op);
    if (op->kind != OP_QUEUE_MOVES && op->kind != OP_POSE_BONES)
        print_transform(out, &op->transform, op->parts);
    if (op->kind >= OP_CAST_SHAPE)
        print_vector(out, "goal", op->goal);
    if (has(op, PAST))
        fprintf(out, " at=%" PRId64 "+%.17g", op->at.frame, op->at.fraction);
    print_idents(out, " ignored=", &op->ignored);
    print_idents(out, " components=", &op->components);
    for (size_t i = 0; i < op->touches.count; i++)
        print_ident(out, "touch=c", op->touches.items[i].other);
    for (size_t i = 0; i < op->transforms.count; i++)
        print_transform(out, &op->transforms.items[i], op->parts);
    print_walks(out, op);
    for (size_t i = 0; i < op->entries.count; i++) {
        fprintf(out, "\n           entry: ");
        print_operation(out, &op->entries.items[i]);
    }
}

void print_event(FILE *out, const model_event *event)
{
    const char *prefix = is_hook(event->kind) || is_between_actors(event->kind) ? "a" : "c";
    fprintf(out, "%s", ovl_event_name(event->kind));
    print_ident(out, prefix, event->self);
    print_ident(out, prefix, event->other);
    if (event->flags & OVL_EVENT_DESTROYED)
        fprintf(out, " destroyed");
    if (has_contact(event)) {
        fprintf(out, " time=%.17g", event->contact.time);
        print_vector(out, "normal", event->contact.normal);
    }
}
