#include "formats/scene/player.h"

#include "formats/input/applying.h"
#include "formats/scene/queries.h"

#include <inttypes.h>

enum {
    MOST_UNSENT_EVENTS = OVL_PENDING_EVENTS / 8 // so that the world never has to drop any
};

typedef ARRAY(operation) handler_list; // of `on` operations

struct scene_player {
    const char *file;
    problem *held_back; // or null
    roster known;
    ARRAY(handler_list) handlers; // for each name, its component's and then its actor's
    uint32_t handled_kinds;

    // For the length of play_operations.
    ovl_world *world;
    const event_sink *sink;
    int64_t line, frame;
    bool handler_failed;
    problem handler_problem;

    ARRAY(ovl_transform) bones;
    answer_room room;
};

static bool run_operation(scene_player *player, operation *op, problem *why);

static bool went_on(const scene_player *player, ovl_status status, problem *why)
{
    return accepted(player->world,
                    excuse_link_limit(player->world, status, player->frame, player->file, player->held_back),
                    why);
}

static handler_list *handlers_of(const scene_player *player, uint64_t name, bool of_actor)
{
    return &player->handlers.items[2 * name + of_actor];
}

static void run_handlers(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)world;
    (void)contact;
    scene_player *player = context;
    const handler_list *handlers = handlers_of(player, event->self.user_data, is_actor_event(event->kind));
    problem *why = &player->handler_problem;

    player->known.notification = event;
    for (size_t i = 0; i < handlers->count && !player->handler_failed; i++) {
        operation *handler = &handlers->items[i];
        if (handler->on.event != event->kind || handler->on.times == 0)
            continue;
        if (handler->on.skip > 0) {
            handler->on.skip--;
            continue;
        }
        handler->on.times -= handler->on.times > 0;
        for (size_t j = 0; j < handler->lists->actions.count && !player->handler_failed; j++)
            player->handler_failed = !run_operation(player, &handler->lists->actions.items[j], why);
        if (player->handler_failed)
            fail_at(why, player->file, handler->line, "%s (in this handler, run by line %" PRId64 ")",
                    why->text, player->line);
    }
    player->known.notification = NULL;
}

// A world without handlers gets no callbacks, and so pays nothing for them.
static ovl_status listen(scene_player *player)
{
    ovl_callbacks callbacks = ovl_default_callbacks();
    callbacks.handled_kinds = player->handled_kinds;
    callbacks.context = player;
    callbacks.handler = run_handlers;
    return player->handled_kinds ? ovl_set_callbacks(player->world, &callbacks) : OVL_OK;
}

static ovl_status add_handler(scene_player *player, operation *op)
{
    bool of_actor = is_actor_event(op->on.event);
    handler_list *handlers = handlers_of(player, of_actor ? op->actor : op->component, of_actor);
    array_push(handlers, *op);
    op->lists = NULL;
    player->handled_kinds |= 1U << op->on.event;
    return listen(player);
}

static void drop_handlers(handler_list *handlers)
{
    for (size_t i = 0; i < handlers->count; i++)
        free_operation(&handlers->items[i]);
    array_free(handlers);
}

static bool create_actor(scene_player *player, uint32_t name, ovl_actor_def def, problem *why)
{
    ovl_actor *actor = &player->known.handles.items[name].actor;
    if (ovl_actor_exists(player->world, *actor))
        return fail(why, "actor \"%.200s\" exists already", id_of(&player->known, name));
    drop_handlers(handlers_of(player, name, true));
    player->known.details.items[name].root = NO_NAME;
    def.user_data = name;
    return went_on(player, ovl_create_actor(player->world, &def, actor), why);
}

static ovl_actor_def actor_def_of(const operation *op)
{
    ovl_actor_def def = ovl_default_actor_def();
    def.playing = settled(op->actor_flags.playing, def.playing);
    def.collision = settled(op->actor_flags.collision, def.collision);
    def.self_overlap = settled(op->actor_flags.self_overlap, def.self_overlap);
    def.sync = settled(op->actor_flags.sync, def.sync);
    return def;
}

static void give_bones(scene_player *player, const operation *op, ovl_component_def *def)
{
    details *self = &player->known.details.items[op->component];
    self->bones.count = player->bones.count = 0;
    for (size_t i = 0; op->lists && i < op->lists->bones.count; i++) {
        array_push(&self->bones, op->lists->bones.items[i].name);
        array_push(&player->bones, op->lists->bones.items[i].transform);
    }
    def->bone_count = (uint32_t)player->bones.count;
    def->bones = player->bones.items;
}

static bool create_component(scene_player *player, const operation *op, const targets *found, problem *why)
{
    uint32_t name = op->component, owner = op->actor == NO_NAME ? name : op->actor;
    ovl_component *component = &player->known.handles.items[name].component;
    if (found->destroyed)
        return fail(why, "\"%.200s\" has been destroyed", found->destroyed);
    if (ovl_component_exists(player->world, *component))
        return fail(why, "component \"%.200s\" exists already", id_of(&player->known, name));
    if (op->actor == NO_NAME && ovl_actor_exists(player->world, player->known.handles.items[name].actor))
        return fail(why, "actor \"%.200s\" exists already; to join it, name it in \"actor\"",
                    id_of(&player->known, name));
    if (op->actor == NO_NAME && !create_actor(player, name, ovl_default_actor_def(), why))
        return false;

    ovl_component_def def = ovl_default_component_def();
    uint32_t *root = &player->known.details.items[owner].root;
    uint32_t parent = op->parent != NO_NAME || op->body.unattached ? op->parent : *root;
    if (!find_bone(&player->known, parent, op->socket, &def.socket, why) ||
        !find_ignored(&player->known, op, &def.ignores, &def.ignore_count, why))
        return false;
    def.actor = player->known.handles.items[owner].actor;
    def.parent = found->parent;
    def.unattached = op->body.unattached;
    def.kinematic = op->body.kinematic;
    def.transform = op->transform;
    def.shape = op->body.shape;
    def.geometry = found->geometry;
    def.filter = changed_filter(def.filter, &op->body.filter);
    def.user_data = name;
    give_bones(player, op, &def);

    // Other components' handlers may use all this before the call returns.
    drop_handlers(handlers_of(player, name, false));
    player->known.details.items[name].owner = owner;
    if (*root == NO_NAME)
        *root = name;
    return went_on(player, ovl_create_component(player->world, &def, component), why);
}

static bool set_component(scene_player *player, const operation *op, const targets *found, problem *why)
{
    ovl_world *world = player->world;
    ovl_component_info info;
    if (!went_on(player, ovl_get_component(world, found->component, &info), why))
        return false;
    ovl_filter filter = changed_filter(info.filter, &op->body.filter);
    ovl_change_def change = ovl_default_change_def();
    change.shape = op->body.shape.kind == OVL_SHAPE_NONE ? NULL : &op->body.shape;
    change.geometry = found->geometry;
    change.filter = &filter;
    change.set_ignores = op->body.has_ignores;
    return find_ignored(&player->known, op, &change.ignores, &change.ignore_count, why) &&
           went_on(player, ovl_change_component(world, found->component, &change), why);
}

// Collision comes last, since its handlers may destroy the actor.
static ovl_status set_actor(ovl_world *world, ovl_actor actor, const operation *op)
{
    ovl_status status = OVL_OK;
    if (op->actor_flags.sync != SETTING_KEEP)
        status = ovl_set_actor_sync(world, actor, op->actor_flags.sync == SETTING_ON);
    if (status == OVL_OK && op->actor_flags.collision != SETTING_KEEP)
        status = ovl_set_actor_collision(world, actor, op->actor_flags.collision == SETTING_ON);
    return status;
}

static bool move(scene_player *player, const operation *op, ovl_component component, problem *why)
{
    ovl_move_def def = {.size = sizeof def,
                        .parts = op->parts,
                        .transform = op->transform,
                        .offset = op->move.offset,
                        .relative = op->move.relative,
                        .sweep = op->move.sweep,
                        .teleport = op->move.teleport};
    if (op->lists && !find_ignored(&player->known, op, &def.ignore, &def.ignore_count, why))
        return false;
    ovl_world *world = player->world;
    return went_on(player,
                   op->move.queue ? ovl_queue_move(world, component, &def)
                                  : ovl_move(world, component, &def, NULL),
                   why);
}

static ovl_status begin_scope(ovl_world *world, ovl_component component, const operation *op)
{
    ovl_scope_def def = ovl_default_scope_def();
    def.deferred = op->scope.deferred;
    def.require_events = op->scope.require_events;
    return ovl_begin_scope(world, component, &def);
}

static bool attach(scene_player *player, const operation *op, const targets *found, problem *why)
{
    int32_t socket;
    return find_bone(&player->known, found->parent_name, op->socket, &socket, why) &&
           went_on(player, ovl_attach(player->world, found->component, found->parent, socket, op->rule), why);
}

static bool pose(scene_player *player, const operation *op, ovl_component component, problem *why)
{
    for (size_t i = 0; i < op->lists->bones.count; i++) {
        const bone *given = &op->lists->bones.items[i];
        int32_t index;
        if (!find_bone(&player->known, op->component, given->name, &index, why) ||
            !went_on(
                player,
                ovl_pose_bones(player->world, component, (uint32_t)index, 1, &given->transform, given->parts),
                why))
            return false;
    }
    return true;
}

static bool replicate(scene_player *player, const operation *op, const targets *found, problem *why)
{
    ovl_replicate_def def = ovl_default_replicate_def();
    def.parent = found->parent;
    def.transform = op->transform;
    return (op->parent == NO_NAME || find_bone(&player->known, op->parent, op->socket, &def.socket, why)) &&
           went_on(player, ovl_replicate(player->world, found->actor, &def), why);
}

static ovl_status set_world(ovl_world *world, const operation *op)
{
    ovl_status status = op->world.has_frame ? ovl_set_frame(world, op->world.frame) : OVL_OK;
    if (status == OVL_OK && op->world.pull_back != SETTING_KEEP)
        status = ovl_set_pull_back(world, op->world.pull_back == SETTING_ON);
    if (status == OVL_OK && op->world.centimetres_per_unit > 0)
        status = ovl_set_centimetres_per_unit(world, op->world.centimetres_per_unit);
    if (status == OVL_OK && op->world.history >= 0)
        status = ovl_set_history(world, (uint32_t)op->world.history);
    return status;
}

// The operations that can go wrong only by the world's refusal.
static ovl_status call_world(scene_player *player, operation *op, const targets *found)
{
    ovl_world *world = player->world;
    bool on_actor = op->actor != NO_NAME;
    switch (op->kind) {
    case OP_WORLD:
        return set_world(world, op);
    case OP_SET:
        return set_actor(world, found->actor, op);
    case OP_PLAY:
        return ovl_play(world, found->actor, op->play_mode);
    case OP_STEP:
        return ovl_step(world);
    case OP_SCOPE:
        return begin_scope(world, found->component, op);
    case OP_REVERT:
        return ovl_revert_scope(world, found->component);
    case OP_END_SCOPE:
        return ovl_end_scope(world, found->component);
    case OP_DETACH:
        return ovl_detach(world, found->component, op->rule);
    case OP_FLIP:
        return op->move.queue ? ovl_queue_flip(world, found->component)
                              : ovl_flip_bones(world, found->component, op->move.teleport);
    case OP_DESTROY:
        return on_actor ? ovl_destroy_actor(world, found->actor)
                        : ovl_destroy_component(world, found->component);
    case OP_CHARACTER:
        return ovl_set_character(world, found->component, &op->character);
    case OP_WALK:
        return (op->walk.queue ? ovl_queue_walk : ovl_walk)(world, found->component, &op->walk.def);
    case OP_ON:
        return add_handler(player, op);
    default:
        return OVL_OK;
    }
}

static bool run_operation(scene_player *player, operation *op, problem *why)
{
    targets found;
    if (!find_targets(&player->known, player->world, op, &found, why))
        return false;
    if (found.destroyed && op->kind != OP_COMPONENT)
        return true;
    if (op->kind == OP_SET && op->actor == NO_NAME)
        return set_component(player, op, &found, why);
    switch (op->kind) {
    case OP_ACTOR:
        return create_actor(player, op->actor, actor_def_of(op), why);
    case OP_COMPONENT:
        return create_component(player, op, &found, why);
    case OP_GEOMETRY:
        return add_geometry(&player->known, op, why);
    case OP_MOVE:
        return move(player, op, found.component, why);
    case OP_ATTACH:
        return attach(player, op, &found, why);
    case OP_POSE:
        return pose(player, op, found.component, why);
    case OP_REPLICATE:
        return replicate(player, op, &found, why);
    default:
        return went_on(player, call_world(player, op, &found), why);
    }
}

static bool ask(scene_player *player, const operation *op, problem *why)
{
    const event_sink *sink = player->sink;
    targets found;
    query asked;
    if (!find_targets(&player->known, player->world, op, &found, why) ||
        (op->kind != OP_PROBE &&
         !ask_query(&player->room, &player->known, player->world, op, &found, &asked, why)))
        return locate(why, player->file, op->line);
    if (op->kind != OP_PROBE)
        return !sink->on_query || sink->on_query(sink->context, &asked, why);
    if (found.destroyed || !sink->on_probe)
        return true;
    probe seen = ask_probe(&player->room, player->world, &found);
    return sink->on_probe(sink->context, &seen, why);
}

// Runs a line, and gives the sink what belongs at that point of the trace.
static bool play_line(scene_player *player, operation *op, problem *why)
{
    ovl_world *world = player->world;
    bool asks = op->kind == OP_PROBE || op->kind == OP_CAST || op->kind == OP_NEAR;
    player->line = op->line;
    player->frame = ovl_frame(world);
    bool crowded = ovl_pending_events(world).count > MOST_UNSENT_EVENTS;
    if ((asks || crowded || op->kind == OP_WORLD) && !send_pending_events(player->sink, world, why))
        return false;
    if (asks)
        return ask(player, op, why);
    if (!run_operation(player, op, why))
        return locate(why, player->file, op->line);
    if (op->kind == OP_STEP && !send_events(player->sink, ovl_step_events(world), why))
        return false;
    if (player->handler_failed)
        *why = player->handler_problem;
    return !player->handler_failed;
}

bool play_operations(scene_player *player, operation *operations, size_t count, ovl_world *world,
                     const event_sink *sink, problem *why)
{
    grow_roster(&player->known);
    array_resize(&player->handlers, 2 * player->known.handles.count);
    player->world = world;
    player->sink = sink;

    bool played = went_on(player, listen(player), why);
    for (size_t i = 0; played && i < count; i++)
        played = play_line(player, &operations[i], why);
    if (player->handled_kinds)
        ovl_set_callbacks(world, NULL); // the world may outlive the player

    problem lesser;
    return send_pending_events(sink, world, played ? why : &lesser) && played;
}

scene_player *new_player(const char *file, const scene_names *names, problem *held_back)
{
    scene_player *player = allocate(1, sizeof *player);
    player->file = file;
    player->held_back = held_back;
    player->known.names = names;
    return player;
}

void free_player(scene_player *player)
{
    for (size_t i = 0; i < player->handlers.count; i++)
        drop_handlers(&player->handlers.items[i]);
    array_free(&player->handlers);
    array_free(&player->bones);
    free_roster(&player->known);
    free_answer_room(&player->room);
    free(player);
}
