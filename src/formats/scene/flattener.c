#include "formats/scene/flattener.h"

#include <math.h>

typedef enum existence {
    NEVER_MADE,
    ALIVE,
    DESTROYED
} existence;

typedef struct flat_actor {
    existence state;
    uint32_t component; // its only one, or NO_NAME
    bool playing, play_queued, collision;
} flat_actor;

typedef struct placement {
    ovl_vec3 position, scale;
} placement;

typedef struct flat_component {
    existence state;
    uint32_t actor;
    ovl_shape shape;
    ovl_filter filter;
    placement now, next; // `next` includes queued moves
    bool shown;          // the engine has a box of this name
    bool interrupted;    // that box has lost its overlaps since, even if it is back
    bool listed;         // in `changed`
} flat_component;

struct flattener {
    const scene_names *names;
    bool allow_immediate;
    int64_t frame;
    bool stepped;             // since a frame was last taken
    ARRAY(flat_actor) actors; // both by name
    ARRAY(flat_component) components;
    ARRAY(uint32_t) changed, starting, removed;
    ARRAY(flat_box) added, moved;
};

static bool not_flat(problem *why, const char *obstacle)
{
    return fail(why, "the scene is not flat unrotated boxes: it has %s", obstacle);
}

static bool is_solid(const flattener *flat, const flat_component *component)
{
    const flat_actor *actor = &flat->actors.items[component->actor];
    return component->state == ALIVE && component->shape.kind == OVL_SHAPE_BOX &&
           component->filter.collision && component->filter.events && actor->playing && actor->collision;
}

static void note_change(flattener *flat, uint32_t name)
{
    if (name == NO_NAME)
        return;
    flat_component *component = &flat->components.items[name];
    component->interrupted = component->interrupted || !is_solid(flat, component);
    if (!component->listed)
        array_push(&flat->changed, name);
    component->listed = true;
}

static bool add_actor(flattener *flat, uint32_t name, bool playing, bool collision, problem *why)
{
    if (flat->actors.items[name].state == ALIVE)
        return fail(why, "actor \"%.200s\" exists already", id_table_text(&flat->names->ids, name));
    flat->actors.items[name] = (flat_actor){ALIVE, NO_NAME, playing, false, collision};
    return true;
}

static bool set_body(flattener *flat, const operation *op, problem *why)
{
    flat_component *component = &flat->components.items[op->component];
    if (op->geometry != NO_NAME || op->body.has_ignores)
        return not_flat(why, op->body.has_ignores ? "a list of ignored actors" : "a hull or a mesh");
    if (op->body.shape.kind != OVL_SHAPE_NONE)
        component->shape = op->body.shape;
    if (component->shape.kind != OVL_SHAPE_NONE && component->shape.kind != OVL_SHAPE_BOX)
        return not_flat(why, "a sphere or a capsule");
    component->filter = changed_filter(component->filter, &op->body.filter);
    for (size_t i = 0; i < OVL_CHANNEL_COUNT; i++)
        if (component->filter.responses[i] != OVL_OVERLAP)
            return not_flat(why, "a response other than overlap");
    note_change(flat, op->component);
    return true;
}

static bool add_component(flattener *flat, const operation *op, problem *why)
{
    uint32_t owner = op->actor == NO_NAME ? op->component : op->actor;
    flat_component *component = &flat->components.items[op->component];
    if (component->state == ALIVE)
        return fail(why, "component \"%.200s\" exists already",
                    id_table_text(&flat->names->ids, op->component));
    if (op->actor == NO_NAME && !add_actor(flat, owner, true, true, why))
        return false;
    flat_actor *actor = &flat->actors.items[owner];
    if (actor->state != ALIVE)
        return fail(why, "\"%.200s\" has been destroyed", id_table_text(&flat->names->ids, owner));
    if (actor->component != NO_NAME || op->parent != NO_NAME || op->socket != NO_NAME)
        return not_flat(why, "a hierarchy, or an actor with several components");
    if (op->body.kinematic)
        return not_flat(why, "a kinematic body");

    actor->component = op->component;
    component->state = ALIVE;
    component->actor = owner;
    component->shape.kind = OVL_SHAPE_NONE;
    component->filter = ovl_default_filter();
    component->now = component->next = (placement){op->transform.position, op->transform.scale};
    return set_body(flat, op, why);
}

static bool move_box(flattener *flat, const operation *op, problem *why)
{
    if (op->move.sweep)
        return not_flat(why, "a sweep");
    if (!op->move.queue && !flat->allow_immediate)
        return fail(why, "an immediate move has events that other engines cannot see; try --moves queued");
    flat_component *component = &flat->components.items[op->component];
    placement *goal = op->move.queue ? &component->next : &component->now;
    ovl_vec3 from = op->move.offset ? goal->position : ovl_vec(0, 0, 0), by = op->transform.position;
    if (op->parts & OVL_POSITION)
        component->next.position = goal->position = ovl_vec(from.x + by.x, from.y + by.y, from.z + by.z);
    if (op->parts & OVL_SCALE)
        component->next.scale = goal->scale = op->transform.scale;
    note_change(flat, op->component);
    return true;
}

static void change_actor(flattener *flat, const operation *op)
{
    uint32_t name = op->actor != NO_NAME ? op->actor : flat->components.items[op->component].actor;
    flat_actor *actor = &flat->actors.items[name];
    if (op->kind == OP_SET) {
        actor->collision = settled(op->actor_flags.collision, actor->collision);
    } else if (op->kind == OP_DESTROY) {
        actor->state = DESTROYED;
        if (actor->component != NO_NAME)
            flat->components.items[actor->component].state = DESTROYED;
    } else if (op->play_mode == OVL_PLAY_QUEUED) {
        actor->play_queued = true;
        array_push(&flat->starting, name);
    } else {
        actor->playing = true;
    }
    note_change(flat, actor->component);
}

static void step(flattener *flat)
{
    for (size_t i = 0; i < flat->starting.count; i++) {
        flat_actor *actor = &flat->actors.items[flat->starting.items[i]];
        actor->playing = actor->playing || actor->play_queued;
    }
    flat->starting.count = 0;
    for (size_t i = 0; i < flat->changed.count; i++) {
        flat_component *component = &flat->components.items[flat->changed.items[i]];
        component->now = component->next;
    }
    flat->stepped = true;
}

// The state of the component or actor that an operation needs; ALIVE if it needs none.
static existence target_state(const flattener *flat, const operation *op, problem *why)
{
    bool on_component = op->component != NO_NAME && op->kind != OP_COMPONENT;
    if (!on_component && (op->actor == NO_NAME || op->kind == OP_ACTOR))
        return ALIVE;
    existence state =
        on_component ? flat->components.items[op->component].state : flat->actors.items[op->actor].state;
    if (state == NEVER_MADE)
        fail(why, "unknown %s \"%.200s\"", on_component ? "component" : "actor",
             id_table_text(&flat->names->ids, on_component ? op->component : op->actor));
    return state;
}

bool flatten_operation(flattener *flat, const operation *op, problem *why)
{
    array_resize(&flat->actors, id_table_count(&flat->names->ids));
    array_resize(&flat->components, flat->actors.count);
    existence state = target_state(flat, op, why);
    if (state != ALIVE && (state == NEVER_MADE || op->kind != OP_COMPONENT))
        return state == DESTROYED;
    ovl_quat turn = op->transform.rotation;
    if (turn.x != 0 || turn.y != 0 || turn.z != 0)
        return not_flat(why, "a rotation");
    if (op->kind == OP_PLAY && op->play_mode == OVL_PLAY_SILENT)
        return not_flat(why, "a silent play");
    if (op->kind == OP_SET && op->component != NO_NAME)
        return set_body(flat, op, why);

    switch (op->kind) {
    case OP_WORLD:
        if (op->world.has_frame && op->world.frame != flat->frame && flat->changed.count)
            return not_flat(why, "a change of frame number in the middle of a frame");
        flat->frame = op->world.has_frame ? op->world.frame : flat->frame;
        return true;
    case OP_ACTOR:
        return add_actor(flat, op->actor, settled(op->actor_flags.playing, true),
                         settled(op->actor_flags.collision, true), why);
    case OP_COMPONENT:
        return add_component(flat, op, why);
    case OP_MOVE:
        return move_box(flat, op, why);
    case OP_SET:
    case OP_PLAY:
    case OP_DESTROY:
        change_actor(flat, op);
        return true;
    case OP_STEP:
        step(flat);
        return true;
    case OP_PROBE:
        return true;
    default:
        return fail(why, "the scene is not flat unrotated boxes: it has the operation \"%s\"",
                    operation_names[op->kind]);
    }
}

static void show_change(flattener *flat, uint32_t name)
{
    flat_component *component = &flat->components.items[name];
    bool solid = is_solid(flat, component);
    bool stays = component->shown && !component->interrupted;
    ovl_vec3 at = component->now.position, scale = component->now.scale, size = component->shape.size;
    flat_box box = {name,
                    false,
                    {at.x, at.y, at.z},
                    {size.x * fabs(scale.x), size.y * fabs(scale.y), size.z * fabs(scale.z)}};
    if (component->shown && !stays)
        array_push(&flat->removed, name);
    if (solid && stays)
        array_push(&flat->moved, box);
    else if (solid)
        array_push(&flat->added, box);
    component->shown = solid;
    component->interrupted = component->listed = false;
}

flat_frame take_flat_frame(flattener *flat, bool complete)
{
    flat->removed.count = flat->added.count = flat->moved.count = 0;
    for (size_t i = 0; complete && i < flat->changed.count; i++)
        show_change(flat, flat->changed.items[i]);
    if (complete)
        flat->changed.count = 0;
    flat_frame frame = {.frame = flat->frame,
                        .id_limit = (uint32_t)flat->components.count,
                        .removed = flat->removed.items,
                        .added = flat->added.items,
                        .moved = flat->moved.items,
                        .removed_count = flat->removed.count,
                        .added_count = flat->added.count,
                        .moved_count = flat->moved.count};
    flat->frame += flat->stepped;
    flat->stepped = false;
    return frame;
}

flattener *new_flattener(const scene_names *names, bool allow_immediate)
{
    flattener *flat = allocate(1, sizeof *flat);
    flat->names = names;
    flat->allow_immediate = allow_immediate;
    return flat;
}

void free_flattener(flattener *flat)
{
    array_free(&flat->actors);
    array_free(&flat->components);
    array_free(&flat->changed);
    array_free(&flat->starting);
    array_free(&flat->removed);
    array_free(&flat->added);
    array_free(&flat->moved);
    free(flat);
}
