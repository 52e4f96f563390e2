// Every reason to refuse an operation.
#include "model.h"

static unsigned when(bool fault, ovl_status status)
{
    return fault ? STATUS_BIT(status) : 0;
}

static unsigned number_faults(double value)
{
    if (!isfinite(value))
        return STATUS_BIT(OVL_ERROR_INVALID_NUMBER);
    return when(fabs(value) > OVL_MAX_COORDINATE, OVL_ERROR_LIMIT);
}

static unsigned vector_faults(ovl_vec3 v)
{
    return number_faults(v.x) | number_faults(v.y) | number_faults(v.z);
}

static unsigned transform_faults(const ovl_transform *transform, uint32_t parts)
{
    ovl_transform given = ovl_identity();
    copy_parts(&given, transform, parts);
    ovl_quat q = given.rotation;
    bool finite = isfinite(q.x) && isfinite(q.y) && isfinite(q.z) && isfinite(q.w);
    return vector_faults(given.position) | vector_faults(given.scale) |
           when(!finite || (ovl_is_unrotated(q) && q.w == 0), OVL_ERROR_INVALID_NUMBER);
}

static unsigned shape_faults(const ovl_shape *shape)
{
    ovl_vec3 size = shape->size;
    return when(shape->kind > OVL_SHAPE_CAPSULE, OVL_ERROR_INVALID_ARGUMENT) | vector_faults(size) |
           when(size.x < 0 || size.y < 0 || size.z < 0, OVL_ERROR_INVALID_NUMBER);
}

static unsigned filter_faults(const ovl_filter *filter)
{
    unsigned faults = when(filter->channel >= OVL_CHANNEL_COUNT, OVL_ERROR_INVALID_ARGUMENT);
    for (size_t i = 0; i < OVL_CHANNEL_COUNT; i++)
        faults |= when(filter->responses[i] > OVL_BLOCK, OVL_ERROR_INVALID_ARGUMENT);
    return faults;
}

static unsigned value_faults(const operation *op)
{
    unsigned faults = transform_faults(&op->transform, op->parts) | vector_faults(op->goal);
    for (size_t i = 0; i < op->transforms.count; i++)
        faults |= transform_faults(&op->transforms.items[i], op->parts);
    if (has(op, WITH_SHAPE) && !op->geometry)
        faults |= shape_faults(&op->shape);
    if (has(op, WITH_FILTER))
        faults |= filter_faults(&op->filter);
    bool conflict = (has(op, SWEEP) && has(op, RELATIVE)) || (op->kind == OP_DETACH && op->mode == OVL_SNAP);
    // Play modes, attach rules and responses all have three values.
    return faults | when(conflict || op->parts > OVL_ALL_PARTS || op->mode > 2, OVL_ERROR_INVALID_ARGUMENT);
}

static bool names_the_dead(const model *m, const operation *op)
{
    bool dead = (op->component != NOBODY && !component_exists(m, op->component)) ||
                (op->parent != NOBODY && !component_exists(m, op->parent)) ||
                (op->actor != NOBODY && !actor_exists(m, op->actor)) ||
                (op->parent_actor != NOBODY && !actor_exists(m, op->parent_actor));
    for (size_t i = 0; i < op->components.count; i++)
        dead = dead || !component_exists(m, op->components.items[i]);
    for (size_t i = 0; i < op->touches.count; i++)
        dead = dead || !component_exists(m, op->touches.items[i].other);
    return dead;
}

static unsigned socket_faults(const model *m, ident parent, int32_t socket)
{
    if (socket == OVL_NO_SOCKET)
        return 0;
    if (parent == NOBODY)
        return STATUS_BIT(OVL_ERROR_UNKNOWN_BONE) | STATUS_BIT(OVL_ERROR_INVALID_ARGUMENT);
    return when((size_t)socket >= m->components[parent].bone_count, OVL_ERROR_UNKNOWN_BONE);
}

static unsigned attachment_faults(const model *m, ident child, ident parent, int32_t socket)
{
    return when(m->components[child].scopes.count > 0, OVL_ERROR_SCOPE_OPEN) |
           when(descends_from(m, parent, child), OVL_ERROR_CYCLE) | socket_faults(m, parent, socket);
}

static unsigned replication_faults(const model *m, const operation *op)
{
    ident root = root_of(m, op->actor);
    ident parent = replicated_parent(m, op);
    bool rootless = root == NOBODY || (op->parent_actor != NOBODY && parent == NOBODY);
    return when(rootless, OVL_ERROR_INVALID_ARGUMENT) | when(rootless, OVL_ERROR_STALE_HANDLE) |
           (root == NOBODY ? socket_faults(m, parent, op->socket)
                           : attachment_faults(m, root, parent, op->socket));
}

static unsigned amount_faults(double value, double most)
{
    return when(!isfinite(value) || value < 0, OVL_ERROR_INVALID_NUMBER) |
           when(value > most, OVL_ERROR_LIMIT);
}

static unsigned setting_faults(const model *m, const operation *op)
{
    static const double most[CHARACTER_SETTINGS] = {OVL_MAX_COORDINATE, 90, OVL_MAX_COORDINATE,
                                                    OVL_MAX_COORDINATE};
    unsigned faults =
        when(m->components[op->component].shape.kind != OVL_SHAPE_CAPSULE, OVL_ERROR_INVALID_ARGUMENT);
    for (size_t i = 0; i < CHARACTER_SETTINGS; i++)
        faults |= op->settings[i] == OVL_UNCHANGED ? 0 : amount_faults(op->settings[i], most[i]);
    return faults;
}

static unsigned walk_faults(const model *m, const model_component *c, const ovl_walk_def *def)
{
    if (!c->is_character || c->shape.kind != OVL_SHAPE_CAPSULE)
        return STATUS_BIT(OVL_ERROR_INVALID_ARGUMENT);
    double radius = volume_at(c, &c->body).size.x;
    ovl_vec3 own = ovl_rotate(ovl_conjugate(pose_of(m, c).rotation), def->velocity);
    double speed = fmax(hypot(own.x, own.y), fmax(def->jump, def->rise));
    return amount_faults(def->seconds, OVL_MAX_WALK_SECONDS) | vector_faults(def->velocity) |
           amount_faults(def->jump, OVL_MAX_COORDINATE) | amount_faults(def->rise, OVL_MAX_COORDINATE) |
           amount_faults(def->half_height, OVL_MAX_COORDINATE) |
           when(radius < 1 / OVL_MAX_COORDINATE, OVL_ERROR_INVALID_NUMBER) |
           when(speed * def->seconds > OVL_MAX_WALK_RADII * radius, OVL_ERROR_LIMIT);
}

static unsigned bulk_walk_faults(const model *m, const operation *op)
{
    unsigned faults = 0;
    for (size_t i = 0; i < op->walks.count; i++)
        faults |= walk_faults(m, &m->components[op->components.items[i]], &op->walks.items[i]);
    return faults;
}

static unsigned state_faults(const model *m, const operation *op)
{
    switch (op->kind) {
    case OP_CREATE:
        return socket_faults(m, parent_at_creation(m, op), op->socket);
    case OP_ATTACH:
    case OP_DETACH:
        if (m->components[op->component].parent == op->parent &&
            m->components[op->component].socket == op->socket)
            return 0;
        return attachment_faults(m, op->component, op->parent, op->socket);
    case OP_MOVE:
    case OP_QUEUE_MOVE:
        if (!has(op, OFFSET) || !component_exists(m, op->component))
            return 0;
        return vector_faults(position_after_offset(m, &m->components[op->component], op));
    case OP_SET_CHARACTER:
        return setting_faults(m, op);
    case OP_WALK:
    case OP_QUEUE_WALK:
        return walk_faults(m, &m->components[op->component], op->walks.items);
    case OP_QUEUE_WALKS:
        return bulk_walk_faults(m, op);
    case OP_REPLICATE:
        return replication_faults(m, op);
    case OP_POSE_BONES:
        return when((size_t)op->socket + op->transforms.count > m->components[op->component].bone_count,
                    OVL_ERROR_UNKNOWN_BONE);
    case OP_QUEUE_FLIP:
        return when(m->components[op->component].bone_count == 0, OVL_ERROR_UNKNOWN_BONE);
    case OP_REVERT_SCOPE:
    case OP_END_SCOPE:
        return when(m->components[op->component].scopes.count == 0, OVL_ERROR_NO_SCOPE);
    case OP_STEP:
        return when(any_scope_is_open(m), OVL_ERROR_SCOPE_OPEN) |
               when(m->open_callbacks > 0, OVL_ERROR_IN_CALLBACK);
    case OP_SET_UNIT:
        return when(!(op->length > 0), OVL_ERROR_INVALID_NUMBER);
    case OP_SET_FRAME:
    case OP_SET_HISTORY:
    case OP_CLEAR_EVENTS:
        return when(m->open_callbacks > 0, OVL_ERROR_IN_CALLBACK);
    default:
        return when(has(op, PAST) && !is_remembered(m, op->at), OVL_ERROR_NOT_REMEMBERED);
    }
}

unsigned refusals(const model *m, const operation *op)
{
    bool spent = m->depth > 0 &&
                 (m->depth >= m->rules.max_cascade_depth || m->taken >= m->rules.max_cascade_notifications);
    unsigned of_entries = 0;
    for (size_t i = 0; i < op->entries.count; i++)
        of_entries |= refusals(m, &op->entries.items[i]);
    return of_entries | when(spent && op->kind < OP_INSPECT, OVL_ERROR_CASCADE_LIMIT) |
           when(names_the_dead(m, op), OVL_ERROR_STALE_HANDLE) | value_faults(op) | state_faults(m, op);
}
