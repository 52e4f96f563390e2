#include "generator.h"

static void maybe(generator *g, operation *op, unsigned flag, unsigned percent)
{
    if (chance(&g->dice, percent))
        op->flags |= flag;
}

static bool anything(const model *m, const model_component *c)
{
    (void)m;
    return c->exists;
}

static bool with_scope(const model *m, const model_component *c)
{
    return anything(m, c) && c->scopes.count > 0;
}

static bool with_bones(const model *m, const model_component *c)
{
    return anything(m, c) && c->bone_count > 0;
}

static bool with_parent(const model *m, const model_component *c)
{
    return anything(m, c) && c->parent != NOBODY;
}

ident find_component(generator *g, preference *suits)
{
    const model *m = g->model;
    ident start = (ident)roll(&g->dice, (size_t)m->component_count);
    if (chance(&g->dice, 2))
        return start;
    for (ident i = 0; i < m->component_count; i++)
        if (suits(m, &m->components[(start + i) % m->component_count]))
            return (start + i) % m->component_count;
    return start;
}

ident random_component(generator *g)
{
    return find_component(g, anything);
}

static ident random_member(generator *g, const ident_list *list, ident otherwise)
{
    return list->count > 0 ? list->items[roll(&g->dice, list->count)] : otherwise;
}

// Faults hide among components that have to do with each other, so most choices stay near the last.
static ident choose_subject(generator *g)
{
    ident near = PICK(&g->dice, g->focus);
    const model_component *c = &g->model->components[near];
    size_t way = roll(&g->dice, 20);
    if (way == 0 && g->style->giants > 0)
        return g->giant;
    if (way < 7 || (!c->exists && way < 19))
        return random_component(g);
    if (way < 9)
        return random_member(g, &c->overlaps, near);
    if (way < 11)
        return random_member(g, &c->children, near);
    if (way < 13)
        return c->parent != NOBODY ? c->parent : near;
    return way < 14 ? find_component(g, with_scope) : near;
}

static ident choose_actor(generator *g)
{
    if (chance(&g->dice, 8))
        return (ident)roll(&g->dice, (size_t)g->model->actor_count);
    return g->model->components[choose_subject(g)].actor;
}

static ident choose_waiting_actor(generator *g)
{
    for (ident id = g->model->actor_count - 1; id >= 0; id--)
        if (g->model->actors[id].exists && !g->model->actors[id].playing && chance(&g->dice, 70))
            return id;
    return choose_actor(g);
}

static int32_t choose_socket(generator *g, ident parent)
{
    size_t bones = parent == NOBODY ? 0 : g->model->components[parent].bone_count;
    if (parent != NOBODY && chance(&g->dice, 1))
        return (int32_t)bones;
    return bones > 0 && chance(&g->dice, 70) ? (int32_t)roll(&g->dice, bones) : OVL_NO_SOCKET;
}

static ovl_vec3 choose_goal(generator *g, ident mover)
{
    size_t way = roll(&g->dice, 20);
    const model *m = g->model;
    if (way < 5)
        return random_place(g);
    ovl_vec3 near = pose_of(m, &m->components[way < 11 ? choose_subject(g) : mover]).position;
    return way == 5 || way == 19 ? near : ovl_add(near, random_offset(g, way < 17 ? 130 : 15));
}

static void add_transforms(generator *g, operation *op, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ovl_transform bone = random_transform(g, random_offset(g, 80));
        APPEND(g->model->memory, op->transforms, bone);
    }
}

static void add_ignored(generator *g, operation *op)
{
    while (op->ignored.count < 5 && chance(&g->dice, op->ignored.count == 0 ? 25 : 50)) {
        ident actor = choose_actor(g);
        APPEND(g->model->memory, op->ignored, actor);
    }
}

static void choose_shape(generator *g, operation *op, bool plain)
{
    op->shape = random_shape(g, plain);
    if (!plain && has(op, WITH_SHAPE) && chance(&g->dice, g->geometry_percent))
        op->geometry = random_geometry(g);
}

// The list may be empty, and may hold the component's own actor.
static void maybe_ignore(generator *g, operation *op)
{
    maybe(g, op, WITH_IGNORES, g->model->component_count > 0 ? g->ignoring_percent : 0);
    while (has(op, WITH_IGNORES) && op->ignored.count < 12 && chance(&g->dice, 75)) {
        ident actor = choose_actor(g);
        APPEND(g->model->memory, op->ignored, actor);
    }
}

static void place_in_hierarchy(generator *g, operation *op)
{
    const model *m = g->model;
    ident newest = m->actor_count - 1;
    if (actor_exists(m, newest) && root_of(m, newest) == NOBODY)
        op->actor = newest;
    if (m->component_count == 0)
        return;
    if (op->actor == NOBODY && chance(&g->dice, 55))
        op->actor = choose_actor(g);
    if (chance(&g->dice, 25))
        op->parent = choose_subject(g);
    else
        maybe(g, op, UNATTACHED, 15);
    op->socket = choose_socket(g, parent_at_creation(m, op));
}

static void invent_creation(generator *g, operation *op)
{
    op->flags = WITH_SHAPE | WITH_FILTER;
    op->parts = OVL_ALL_PARTS;
    op->number = roll(&g->dice, 256);
    op->transform.position = random_place(g);
    bool plain = chance(&g->dice, g->plain);
    choose_shape(g, op, plain);
    if (!plain || g->many_filters || chance(&g->dice, g->blocking / 2))
        op->filter = random_filter(g);
    maybe_ignore(g, op);
    if (plain)
        return;
    place_in_hierarchy(g, op);
    bool attached = parent_at_creation(g->model, op) != NOBODY;
    op->transform = random_transform(g, attached ? random_offset(g, 80) : op->transform.position);
    maybe(g, op, KINEMATIC, op->socket == OVL_NO_SOCKET ? 10 : 70);
    if (chance(&g->dice, 25))
        add_transforms(g, op, 1 + roll(&g->dice, MODEL_BONES));
}

operation invent_giant(generator *g)
{
    operation op = blank_operation(OP_CREATE);
    op.flags = WITH_SHAPE | WITH_FILTER;
    op.parts = OVL_ALL_PARTS;
    double half = random_length(g, 0.7 * g->extent, 1.1 * g->extent);
    op.shape = chance(&g->dice, 70) ? ovl_box(half, half, half) : ovl_sphere(half);
    op.transform.position = ovl_add(g->origin, random_offset(g, 100));
    return op;
}

static void invent_move(generator *g, operation *op)
{
    op->component = choose_subject(g);
    op->parts = chance(&g->dice, 60) ? OVL_POSITION : (uint32_t)roll(&g->dice, OVL_ALL_PARTS + 1);
    if (op->parts == OVL_POSITION && chance(&g->dice, 15)) {
        op->flags = SHORTHAND;
        op->transform.position = choose_goal(g, op->component);
        return;
    }
    maybe(g, op, RELATIVE, 20);
    maybe(g, op, SWEEP, has(op, RELATIVE) ? 0 : 50);
    maybe(g, op, OFFSET, op->parts & OVL_POSITION ? 30 : 0);
    maybe(g, op, TELEPORT, 20);
    bool local =
        has(op, OFFSET) || (has(op, RELATIVE) && g->model->components[op->component].parent != NOBODY);
    op->transform = random_transform(g, local ? random_offset(g, 130) : choose_goal(g, op->component));
    if (has(op, SWEEP))
        add_ignored(g, op);
}

operation start_bulk_move(generator *g, uint32_t parts)
{
    operation op = blank_operation(OP_QUEUE_MOVES);
    op.parts = parts;
    maybe(g, &op, FLOATS, g->origin.x == 0 && g->arena_count == 0 ? 40 : 0);
    maybe(g, &op, STRIDED, 40);
    return op;
}

void narrow_if_floats(const operation *op, double *const *numbers, size_t count)
{
    for (size_t i = 0; i < count && has(op, FLOATS); i++) {
        volatile float narrow = (float)*numbers[i]; // or GCC 12's vectoriser drops the rounding
        *numbers[i] = narrow;
    }
}

void add_bulk_move(generator *g, operation *op, ident component, ovl_transform transform)
{
    ovl_vec3 *v = &transform.position;
    ovl_quat *q = &transform.rotation;
    double *numbers[] = {&v->x, &v->y, &v->z, &q->x, &q->y, &q->z, &q->w};
    narrow_if_floats(op, numbers, COUNT_OF(numbers));
    APPEND(g->model->memory, op->components, component);
    APPEND(g->model->memory, op->transforms, transform);
}

// Its components may repeat.
static void invent_bulk_move(generator *g, operation *op)
{
    *op = start_bulk_move(g, 1 + (uint32_t)roll(&g->dice, OVL_POSITION | OVL_ROTATION));
    maybe(g, op, RELATIVE, 15);
    maybe(g, op, SWEEP, has(op, RELATIVE) ? 0 : 40);
    for (size_t left = roll(&g->dice, 12); left > 0; left--) {
        ident id = random_component(g);
        bool local = has(op, RELATIVE) && g->model->components[id].parent != NOBODY;
        add_bulk_move(g, op, id, random_transform(g, local ? random_offset(g, 130) : choose_goal(g, id)));
    }
}

static void invent_update(generator *g, operation *op)
{
    op->component = choose_subject(g);
    maybe(g, op, SILENT, g->unpromising ? 20 : 0);
    maybe(g, op, USE_OVERLAPS, g->unpromising ? 70 : 0);
    while (op->touches.count < 4 && chance(&g->dice, 40)) {
        meeting touch = {choose_subject(g), .contact = {.normal = {0, 0.6, -0.8}, .point = {1, 2, 3}}};
        touch.contact.time = between(&g->dice, 0, 1);
        touch.contact.location = random_place(g);
        touch.contact.triangle = (uint32_t)op->touches.count * 3;
        APPEND(g->model->memory, op->touches, touch);
    }
    while (has(op, USE_OVERLAPS) && op->components.count < 8 && chance(&g->dice, 75)) {
        ident other = choose_subject(g);
        APPEND(g->model->memory, op->components, other);
    }
}

static void invent_replication(generator *g, operation *op)
{
    const model *m = g->model;
    op->actor = choose_actor(g);
    op->parts = OVL_ALL_PARTS;
    op->transform = random_transform(g, random_offset(g, 100));
    ident root = root_of(m, op->actor);
    size_t way = roll(&g->dice, 10);
    if (way < 5 && root != NOBODY && m->components[root].parent != NOBODY) {
        op->parent = m->components[root].parent;
        op->socket = m->components[root].socket;
    } else if (way < 9) {
        if (way < 7)
            op->parent = random_component(g);
        else
            op->parent_actor = (ident)roll(&g->dice, (size_t)m->actor_count);
        op->socket = choose_socket(g, replicated_parent(m, op));
    }
}

static void invent_pose(generator *g, operation *op)
{
    op->component = find_component(g, with_bones);
    size_t bones = g->model->components[op->component].bone_count;
    size_t first = roll(&g->dice, bones);
    op->socket = (int32_t)first;
    op->parts = 1 + (uint32_t)roll(&g->dice, OVL_ALL_PARTS);
    add_transforms(g, op, 1 + roll(&g->dice, bones - first));
}

static void invent_query(generator *g, operation *op)
{
    op->transform.position = choose_goal(g, choose_subject(g));
    op->parts = OVL_POSITION;
    if (op->kind != OP_CAST_RAY) {
        op->flags = WITH_SHAPE;
        op->parts = OVL_ALL_PARTS;
        op->transform = random_transform(g, op->transform.position);
        choose_shape(g, op, false);
    }
    if (op->shape.kind == OVL_SHAPE_NONE)
        op->shape = ovl_sphere(0);
    if (op->kind == OP_NEAR)
        op->length = random_length(g, -30, 120);
    if (op->kind >= OP_CAST_SHAPE) {
        op->goal = chance(&g->dice, 10) ? op->transform.position : choose_goal(g, random_component(g));
        maybe(g, op, ON, 30);
    }
    op->channels = chance(&g->dice, 70) ? UINT32_MAX : 0x80000001;
    op->filter.channel = (uint8_t)roll(&g->dice, 3);
    op->mode = (unsigned)roll(&g->dice, 3);
    op->number = roll(&g->dice, 8);
    add_ignored(g, op);
    maybe_look_back(g, op, 40);
}

static void invent_for_component(generator *g, operation *op)
{
    op->component = choose_subject(g);
    switch (op->kind) {
    case OP_SET:
        maybe(g, op, WITH_SHAPE, 55);
        maybe(g, op, WITH_FILTER, 55);
        choose_shape(g, op, chance(&g->dice, g->plain));
        op->filter = random_filter(g);
        maybe_ignore(g, op);
        break;
    case OP_SET_KINEMATIC:
        maybe(g, op, ON, 50);
        break;
    case OP_SET_DATA:
        op->number = scramble(roll(&g->dice, 256));
        break;
    case OP_BEGIN_SCOPE:
        maybe(g, op, DEFERRED, 70);
        maybe(g, op, REQUIRE_EVENTS, 50);
        break;
    case OP_REVERT_SCOPE:
    case OP_END_SCOPE:
        op->component = find_component(g, with_scope);
        break;
    case OP_ATTACH:
        op->parent = chance(&g->dice, 25) ? choose_subject(g) : random_component(g);
        op->socket = choose_socket(g, op->parent);
        op->mode = (unsigned)roll(&g->dice, 3);
        break;
    case OP_DETACH:
        if (chance(&g->dice, 50))
            op->component = find_component(g, with_parent);
        op->mode = chance(&g->dice, 75) ? OVL_KEEP_WORLD : OVL_KEEP_RELATIVE;
        break;
    case OP_QUEUE_FLIP:
        op->component = find_component(g, with_bones);
        break;
    case OP_FLIP_BONES:
        op->component = find_component(g, with_bones);
        maybe(g, op, TELEPORT, 30);
        break;
    default:
        break;
    }
}

static void invent_for_actor(generator *g, operation *op)
{
    op->actor = op->kind == OP_PLAY ? choose_waiting_actor(g) : choose_actor(g);
    if (op->kind == OP_PLAY) {
        op->mode = chance(&g->dice, 50) ? OVL_PLAY_QUEUED : OVL_PLAY_NOW;
        if (g->unpromising && chance(&g->dice, 40))
            op->mode = OVL_PLAY_SILENT;
    } else if (op->kind == OP_SET_ACTOR_DATA) {
        op->number = scramble(roll(&g->dice, 256));
    } else if (op->kind != OP_DESTROY_ACTOR) {
        maybe(g, op, ON, 70);
    }
}

operation invent(generator *g, operation_kind kind)
{
    operation op = blank_operation(kind);
    switch (kind) {
    case OP_CREATE_ACTOR:
        maybe(g, &op, PLAYING, 50);
        maybe(g, &op, COLLISION, 90);
        maybe(g, &op, SELF_OVERLAP, 60);
        maybe(g, &op, SYNC, 70);
        op.number = roll(&g->dice, 256);
        break;
    case OP_CREATE:
        invent_creation(g, &op);
        break;
    case OP_DESTROY_ACTOR:
    case OP_PLAY:
    case OP_SET_ACTOR_COLLISION:
    case OP_SET_ACTOR_SYNC:
    case OP_SET_ACTOR_DATA:
        invent_for_actor(g, &op);
        break;
    case OP_MOVE:
    case OP_QUEUE_MOVE:
        invent_move(g, &op);
        break;
    case OP_QUEUE_MOVES:
        invent_bulk_move(g, &op);
        break;
    case OP_SET_CHARACTER:
        invent_settings(g, &op);
        break;
    case OP_WALK:
    case OP_QUEUE_WALK:
    case OP_QUEUE_WALKS:
        invent_walk(g, &op);
        break;
    case OP_UPDATE:
        invent_update(g, &op);
        break;
    case OP_POSE_BONES:
        invent_pose(g, &op);
        break;
    case OP_QUEUE_POSES:
    case OP_CREATE_MANY:
    case OP_DESTROY_MANY:
        return invent_arrays(g, kind);
    case OP_REPLICATE:
        invent_replication(g, &op);
        break;
    case OP_SET_PULL_BACK:
        maybe(g, &op, ON, 50);
        break;
    case OP_SET_UNIT:
        op.length = random_unit(g);
        break;
    case OP_SET_FRAME:
        op.number = roll(&g->dice, 256);
        break;
    case OP_CLEAR_EVENTS:
    case OP_STEP:
        break;
    case OP_OVERLAP_SHAPE:
    case OP_NEAR:
    case OP_CAST_SHAPE:
    case OP_CAST_RAY:
        invent_query(g, &op);
        break;
    default:
        invent_for_component(g, &op);
    }
    return op;
}

size_t room_left(const generator *g)
{
    const model *m = g->model;
    size_t taken =
        m->promised + (size_t)(m->component_count > m->actor_count ? m->component_count : m->actor_count);
    return taken < m->rules.capacity ? m->rules.capacity - taken : 0;
}

static operation_kind choose_kind(generator *g)
{
    size_t total = 0;
    for (size_t kind = 0; kind < OPERATION_KINDS; kind++)
        total += g->weights[kind];
    size_t kind = 0;
    for (size_t rest = roll(&g->dice, total); rest >= g->weights[kind]; kind++)
        rest -= g->weights[kind];
    return kind <= OP_CREATE && !has_room(g) ? OP_MOVE : (operation_kind)kind;
}

// Nothing that would give a component a rotation, a scale or a parent.
static operation invent_plain(generator *g)
{
    static const operation_kind kinds[] = {OP_MOVE,    OP_MOVE,     OP_QUEUE_MOVE, OP_SET,
                                           OP_DESTROY, OP_CAST_RAY, OP_CREATE};
    operation op = invent(g, kinds[roll(&g->dice, COUNT_OF(kinds) - !has_room(g))]);
    if (op.kind == OP_MOVE || op.kind == OP_QUEUE_MOVE)
        op.parts &= OVL_POSITION;
    return op;
}

operation invent_any(generator *g)
{
    operation op = g->plain == 100 ? invent_plain(g) : invent(g, choose_kind(g));
    if (chance(&g->dice, 2))
        spoil(g, &op);
    if (op.component != NOBODY)
        g->focus[roll(&g->dice, 2)] = op.component;
    return op;
}
