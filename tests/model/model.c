// The model's one entry point.
#include "model.h"

model make_model(arena *memory, const world_rules *rules)
{
    return (model){.memory = memory,
                   .rules = *rules,
                   .components = arena_take(memory, rules->capacity, sizeof(model_component)),
                   .actors = arena_take(memory, rules->capacity, sizeof(model_actor)),
                   .pull_back = rules->pull_back,
                   .centimetres_per_unit = rules->centimetres_per_unit,
                   .frame = rules->frame,
                   .history = rules->history};
}

// Each keeps its triangle only if its component has one of that number.
static meeting_list given_touches(model *m, const operation *op)
{
    meeting_list touches = {0};
    for (size_t i = 0; i < op->touches.count; i++) {
        meeting touch = op->touches.items[i];
        const ovl_geometry *geometry = m->components[touch.other].geometry;
        if (!geometry || ovl_get_geometry_info(geometry).kind == OVL_GEOMETRY_HULL ||
            ovl_get_geometry_face(geometry, touch.contact.triangle, NULL, 0) == 0)
            touch.contact.triangle = OVL_NO_TRIANGLE;
        APPEND(m->memory, touches, touch);
    }
    return touches;
}

static void apply_to_component(model *m, model_component *c, const operation *op, outcome *result)
{
    switch (op->kind) {
    case OP_DESTROY:
        destroy_component(m, c);
        break;
    case OP_SET:
        set_component(m, c, op);
        break;
    case OP_SET_KINEMATIC:
        c->kinematic = has(op, ON);
        update(m, c);
        break;
    case OP_SET_DATA:
        c->user_data = op->number;
        break;
    case OP_SET_CHARACTER:
        set_character(c, op);
        break;
    case OP_QUEUE_WALK:
        queue_walk(c, op->walks.items);
        break;
    case OP_MOVE:
    case OP_WALK:
        result->found = move_now(m, c, op);
        break;
    case OP_QUEUE_MOVE:
        queue_move(m, c, op);
        break;
    case OP_UPDATE:
        update_with(m, c,
                    &(update_options){has(op, SILENT), given_touches(m, op),
                                      has(op, USE_OVERLAPS) ? &op->components : NULL});
        break;
    case OP_BEGIN_SCOPE:
        begin_scope(m, c, op);
        break;
    case OP_REVERT_SCOPE:
        revert_scope(m, c);
        break;
    case OP_END_SCOPE:
        end_scope(m, c);
        break;
    case OP_ATTACH:
    case OP_DETACH:
        attach(m, c, op->parent, op->socket, (ovl_attach_rule)op->mode);
        break;
    case OP_POSE_BONES:
        pose_bones(c, (size_t)op->socket, op);
        break;
    case OP_FLIP_BONES:
        flip_bones(m, c, has(op, TELEPORT));
        break;
    case OP_QUEUE_FLIP:
        c->flip_queued = true;
        break;
    default: {
        component_view view = view_component(m, c);
        result->view = arena_copy(m->memory, &view, 1, sizeof view);
    }
    }
}

static void apply_to_world(model *m, const operation *op, outcome *result)
{
    switch (op->kind) {
    case OP_CREATE_ACTOR:
        create_actor(m, op->flags, op->number);
        break;
    case OP_CREATE:
        create_component(m, op);
        break;
    case OP_DESTROY_ACTOR:
        destroy_actor(m, op->actor);
        break;
    case OP_PLAY:
        play(m, op->actor, (ovl_play_mode)op->mode);
        break;
    case OP_SET_ACTOR_COLLISION:
        set_actor_collision(m, op->actor, has(op, ON));
        break;
    case OP_SET_ACTOR_SYNC:
        m->actors[op->actor].sync = has(op, ON);
        break;
    case OP_SET_ACTOR_DATA:
        m->actors[op->actor].user_data = op->number;
        break;
    case OP_QUEUE_MOVES:
        queue_moves(m, op);
        break;
    case OP_QUEUE_WALKS:
        for (size_t i = 0; i < op->walks.count; i++)
            queue_walk(&m->components[op->components.items[i]], &op->walks.items[i]);
        break;
    case OP_REPLICATE:
        replicate(m, op);
        break;
    case OP_SET_PULL_BACK:
        m->pull_back = has(op, ON);
        break;
    case OP_SET_UNIT:
        m->centimetres_per_unit = op->length;
        break;
    case OP_SET_FRAME:
        m->frame = (int64_t)op->number;
        m->past.count = 0;
        break;
    case OP_SET_HISTORY:
        set_history(m, (size_t)op->number);
        break;
    case OP_CLEAR_EVENTS:
        m->first_pending = m->events.count;
        break;
    case OP_STEP:
        step(m);
        break;
    default:
        m->at = has(op, PAST) ? &op->at : NULL;
        result->found = query(m, op);
        m->at = NULL;
    }
}

// An entry that has become impossible is passed over.
static void apply_entries(model *m, const operation *op, outcome *result)
{
    bool creates = op->kind == OP_CREATE_MANY;
    m->promised += creates ? op->entries.count : 0;
    for (size_t i = 0; i < op->entries.count; i++) {
        const operation *entry = &op->entries.items[i];
        ident component = m->component_count, actor = entry->actor == NOBODY ? m->actor_count : NOBODY;
        m->promised -= creates;
        outcome own = model_apply(m, entry);
        if (own.carried_out && own.statuses != STATUS_BIT(OVL_OK))
            result->statuses = own.statuses;
        if (creates) {
            APPEND(m->memory, result->created, own.carried_out ? component : NOBODY);
            APPEND(m->memory, result->created_actors, actor);
        }
    }
}

outcome model_apply(model *m, const operation *op)
{
    outcome result = {.statuses = refusals(m, op)};
    if (result.statuses != 0)
        return result;
    result.statuses = STATUS_BIT(OVL_OK);
    if (has_entries(op->kind))
        apply_entries(m, op, &result);
    else if (op->component != NOBODY)
        apply_to_component(m, &m->components[op->component], op, &result);
    else
        apply_to_world(m, op, &result);
    result.carried_out = true;
    if (m->past_limit && m->open_callbacks == 0) {
        result.statuses = STATUS_BIT(OVL_ERROR_LIMIT);
        m->past_limit = false;
    }
    return result;
}
