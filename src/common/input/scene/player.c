#include "input/scene/player.h"

#include "input/delivery.h"

#include <inttypes.h>

// What the latest component and actor of one name have besides their handles.
typedef struct details {
    uint32_t owner;               // the name of the component's actor
    uint32_t root;                // the name of the actor's root, or NO_NAME
    ARRAY(uint32_t) bones;        // sorted names; a bone's index is its place here
    ARRAY(operation) handlers[2]; // `on` operations: the component's, then the actor's
} details;

// A null handle means that the name was never used for that kind; a stale one, that it was destroyed.
typedef struct handles {
    ovl_component component;
    ovl_actor actor;
} handles;

struct scene_player {
    const char *file;
    const scene_names *names;
    ARRAY(handles) handles; // both by name
    ARRAY(details) details;
    uint32_t handled_kinds;

    // For the length of play_operations.
    ovl_world *world;
    const event_sink *sink;
    int64_t line;
    const ovl_event *notification; // null outside a handler
    bool handler_failed;
    problem handler_problem;

    ARRAY(ovl_actor) ignored[2]; // a handler's sweep can run inside a line's
    ARRAY(ovl_transform) bones;
    ARRAY(ovl_component) overlaps;
    ARRAY(uint64_t) overlap_names;
};

// An operation's names as they stand now, and their handles: null for a name that it does not give.
typedef struct targets {
    uint32_t component_name, actor_name, parent_name;
    ovl_component component, parent;
    ovl_actor actor;
    const char *destroyed; // the id of one that no longer exists, or null
} targets;

static bool run_operation(scene_player *player, operation *op, problem *why);

static const char *id_of(const scene_player *player, uint32_t name)
{
    return id_table_text(&player->names->ids, name);
}

static bool is_actor_event(unsigned kind)
{
    return kind == OVL_EVENT_ACTOR_BEGIN || kind == OVL_EVENT_ACTOR_END;
}

// Replaces "$self" or "$other". A component stands for its actor, and an actor for its root.
static uint32_t real_name(const scene_player *player, uint32_t name, bool wants_actor)
{
    const ovl_event *event = player->notification;
    if (!event || (name != NAME_SELF && name != NAME_OTHER))
        return name;
    name = (uint32_t)(name == NAME_SELF ? event->self : event->other).user_data;
    if (wants_actor == is_actor_event(event->kind))
        return name;
    return wants_actor ? player->details.items[name].owner : player->details.items[name].root;
}

static bool find_component(const scene_player *player, uint32_t name, ovl_component *component, problem *why)
{
    const handles *known = &player->handles.items[name];
    *component = known->component;
    return component->generation || fail(why, "unknown component \"%.200s\"%s", id_of(player, name),
                                         known->actor.generation ? "; that is an actor's id" : "");
}

static bool find_actor(const scene_player *player, uint32_t name, ovl_actor *actor, problem *why)
{
    const handles *known = &player->handles.items[name];
    *actor = known->actor;
    return actor->generation || fail(why, "unknown actor \"%.200s\"%s", id_of(player, name),
                                     known->component.generation ? "; that is a component's id" : "");
}

static bool find_targets(const scene_player *player, const operation *op, targets *found, problem *why)
{
    *found = (targets){.component_name = real_name(player, op->component, false),
                       .actor_name = real_name(player, op->actor, true),
                       .parent_name = real_name(player, op->parent, false)};
    if (found->component_name != NO_NAME && op->kind != OP_COMPONENT) {
        if (!find_component(player, found->component_name, &found->component, why))
            return false;
        if (!ovl_component_exists(player->world, found->component))
            found->destroyed = id_of(player, found->component_name);
    }
    if (found->actor_name != NO_NAME && op->kind != OP_ACTOR) {
        if (!find_actor(player, found->actor_name, &found->actor, why))
            return false;
        if (!ovl_actor_exists(player->world, found->actor))
            found->destroyed = id_of(player, found->actor_name);
    }
    if (found->parent_name != NO_NAME) {
        if (!find_component(player, found->parent_name, &found->parent, why))
            return false;
        if (!ovl_component_exists(player->world, found->parent))
            found->destroyed = id_of(player, found->parent_name);
    }
    return true;
}

static int compare_names(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static bool find_bone(const scene_player *player, uint32_t component, uint32_t bone_name, int32_t *index,
                      problem *why)
{
    *index = OVL_NO_SOCKET;
    if (bone_name == NO_NAME)
        return true;
    const char *text = id_table_text(&player->names->bones, bone_name);
    if (component == NO_NAME)
        return fail(why, "socket \"%.200s\" needs a parent", text);
    const details *owner = &player->details.items[component];
    const uint32_t *found = owner->bones.count ? bsearch(&bone_name, owner->bones.items, owner->bones.count,
                                                         sizeof bone_name, compare_names)
                                               : NULL;
    if (!found)
        return fail(why, "unknown socket or bone \"%.200s\" in component \"%.200s\"", text,
                    id_of(player, component));
    *index = (int32_t)(found - owner->bones.items);
    return true;
}

static void run_handlers(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    (void)world;
    (void)contact;
    scene_player *player = context;
    const details *self = &player->details.items[event->self.user_data];
    bool of_actor = is_actor_event(event->kind);
    problem *why = &player->handler_problem;

    player->notification = event;
    for (size_t i = 0; i < self->handlers[of_actor].count && !player->handler_failed; i++) {
        operation *handler = &self->handlers[of_actor].items[i];
        if (handler->on.event != event->kind || handler->on.times == 0)
            continue;
        handler->on.times -= handler->on.times > 0;
        for (size_t j = 0; j < handler->lists->actions.count && !player->handler_failed; j++)
            player->handler_failed = !run_operation(player, &handler->lists->actions.items[j], why);
        if (player->handler_failed)
            fail_at(why, player->file, handler->line, "%s (in this handler, run by line %" PRId64 ")",
                    why->text, player->line);
    }
    player->notification = NULL;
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
    details *self = &player->details.items[of_actor ? op->actor : op->component];
    array_push(&self->handlers[of_actor], *op);
    op->lists = NULL;
    player->handled_kinds |= 1U << op->on.event;
    return listen(player);
}

static void drop_handlers(details *self, bool of_actor)
{
    for (size_t i = 0; i < self->handlers[of_actor].count; i++)
        free_operation(&self->handlers[of_actor].items[i]);
    array_free(&self->handlers[of_actor]);
}

static bool create_actor(scene_player *player, uint32_t name, ovl_actor_def def, problem *why)
{
    ovl_actor *actor = &player->handles.items[name].actor;
    if (ovl_actor_exists(player->world, *actor))
        return fail(why, "actor \"%.200s\" exists already", id_of(player, name));
    drop_handlers(&player->details.items[name], true);
    player->details.items[name].root = NO_NAME;
    def.user_data = name;
    return accepted(player->world, ovl_create_actor(player->world, &def, actor), why);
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
    details *self = &player->details.items[op->component];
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
    ovl_component *component = &player->handles.items[name].component;
    if (found->destroyed)
        return fail(why, "\"%.200s\" has been destroyed", found->destroyed);
    if (ovl_component_exists(player->world, *component))
        return fail(why, "component \"%.200s\" exists already", id_of(player, name));
    if (op->actor == NO_NAME && ovl_actor_exists(player->world, player->handles.items[name].actor))
        return fail(why, "actor \"%.200s\" exists already; to join it, name it in \"actor\"",
                    id_of(player, name));
    if (op->actor == NO_NAME && !create_actor(player, name, ovl_default_actor_def(), why))
        return false;

    ovl_component_def def = ovl_default_component_def();
    uint32_t *root = &player->details.items[owner].root;
    uint32_t parent = op->parent != NO_NAME || op->body.unattached ? op->parent : *root;
    if (!find_bone(player, parent, op->socket, &def.socket, why))
        return false;
    def.actor = player->handles.items[owner].actor;
    def.parent = found->parent;
    def.unattached = op->body.unattached;
    def.kinematic = op->body.kinematic;
    def.transform = op->transform;
    def.shape = op->body.shape;
    def.filter = changed_filter(def.filter, &op->body.filter);
    def.user_data = name;
    give_bones(player, op, &def);

    // Other components' handlers may use all this before the call returns.
    drop_handlers(&player->details.items[name], false);
    player->details.items[name].owner = owner;
    if (*root == NO_NAME)
        *root = name;
    return accepted(player->world, ovl_create_component(player->world, &def, component), why);
}

static ovl_status set_component(ovl_world *world, ovl_component component, const operation *op)
{
    ovl_component_info info;
    ovl_status status = ovl_get_component(world, component, &info);
    if (status != OVL_OK)
        return status;
    ovl_filter filter = changed_filter(info.filter, &op->body.filter);
    return ovl_set_component(world, component, op->body.shape.kind == OVL_SHAPE_NONE ? NULL : &op->body.shape,
                             &filter);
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
    if (op->lists) {
        bool nested = player->notification != NULL;
        def.ignore_count = op->lists->ignore.count;
        array_resize(&player->ignored[nested], def.ignore_count);
        def.ignore = player->ignored[nested].items;
        for (size_t i = 0; i < def.ignore_count; i++)
            if (!find_actor(player, real_name(player, op->lists->ignore.items[i], true),
                            &player->ignored[nested].items[i], why))
                return false;
    }
    ovl_world *world = player->world;
    return accepted(world,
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
    return find_bone(player, found->parent_name, op->socket, &socket, why) &&
           accepted(player->world,
                    ovl_attach(player->world, found->component, found->parent, socket, op->rule), why);
}

static bool pose(scene_player *player, const operation *op, ovl_component component, problem *why)
{
    for (size_t i = 0; i < op->lists->bones.count; i++) {
        const bone *given = &op->lists->bones.items[i];
        int32_t index;
        if (!find_bone(player, op->component, given->name, &index, why) ||
            !accepted(
                player->world,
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
    return (op->parent == NO_NAME || find_bone(player, op->parent, op->socket, &def.socket, why)) &&
           accepted(player->world, ovl_replicate(player->world, found->actor, &def), why);
}

static ovl_status set_world(ovl_world *world, const operation *op)
{
    ovl_status status = op->world.has_frame ? ovl_set_frame(world, op->world.frame) : OVL_OK;
    if (status == OVL_OK && op->world.pull_back != SETTING_KEEP)
        status = ovl_set_pull_back(world, op->world.pull_back == SETTING_ON);
    return status;
}

static bool send_probe(scene_player *player, uint32_t name, ovl_component component, problem *why)
{
    const ovl_world *world = player->world;
    if (!player->sink->on_probe)
        return true;
    size_t count = 0;
    ovl_transform at = ovl_identity(), body = at;
    ovl_get_transform(world, component, OVL_POSE, &at);
    ovl_get_transform(world, component, OVL_BODY, &body);
    ovl_get_overlaps(world, component, NULL, 0, &count);
    array_resize(&player->overlaps, count);
    array_resize(&player->overlap_names, count);
    ovl_get_overlaps(world, component, player->overlaps.items, count, &count);
    for (size_t i = 0; i < count; i++) {
        ovl_component_info other = {0};
        ovl_get_component(world, player->overlaps.items[i], &other);
        player->overlap_names.items[i] = other.user_data;
    }
    probe seen = {ovl_frame(world), name, at.position, body.position, player->overlap_names.items, count};
    return player->sink->on_probe(player->sink->context, &seen, why);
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
        return on_actor ? set_actor(world, found->actor, op) : set_component(world, found->component, op);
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
        return ovl_flip_bones(world, found->component, op->move.teleport);
    case OP_DESTROY:
        return on_actor ? ovl_destroy_actor(world, found->actor)
                        : ovl_destroy_component(world, found->component);
    case OP_ON:
        return add_handler(player, op);
    default:
        return OVL_OK; // a probe changes nothing
    }
}

static bool run_operation(scene_player *player, operation *op, problem *why)
{
    targets found;
    if (!find_targets(player, op, &found, why))
        return false;
    if (found.destroyed && op->kind != OP_COMPONENT)
        return true;
    switch (op->kind) {
    case OP_ACTOR:
        return create_actor(player, op->actor, actor_def_of(op), why);
    case OP_COMPONENT:
        return create_component(player, op, &found, why);
    case OP_MOVE:
        return move(player, op, found.component, why);
    case OP_ATTACH:
        return attach(player, op, &found, why);
    case OP_POSE:
        return pose(player, op, found.component, why);
    case OP_REPLICATE:
        return replicate(player, op, &found, why);
    default:
        return accepted(player->world, call_world(player, op, &found), why);
    }
}

// Runs a line, and gives the sink what belongs at that point of the trace.
static bool play_line(scene_player *player, operation *op, problem *why)
{
    ovl_world *world = player->world;
    player->line = op->line;
    if ((op->kind == OP_WORLD || op->kind == OP_PROBE) && !send_pending_events(player->sink, world, why))
        return false;
    if (!run_operation(player, op, why))
        return locate(why, player->file, op->line);
    if (op->kind == OP_STEP && !send_events(player->sink, ovl_step_events(world), why))
        return false;
    if (player->handler_failed) {
        *why = player->handler_problem;
        return false;
    }
    if (op->kind != OP_PROBE)
        return true;
    ovl_component probed = player->handles.items[op->component].component;
    return !ovl_component_exists(world, probed) || send_probe(player, op->component, probed, why);
}

bool play_operations(scene_player *player, operation *operations, size_t count, ovl_world *world,
                     const event_sink *sink, problem *why)
{
    array_resize(&player->handles, id_table_count(&player->names->ids));
    array_resize(&player->details, player->handles.count);
    player->world = world;
    player->sink = sink;

    bool played = accepted(world, listen(player), why);
    for (size_t i = 0; played && i < count; i++)
        played = play_line(player, &operations[i], why);
    if (player->handled_kinds)
        ovl_set_callbacks(world, NULL); // the world may outlive the player

    problem lesser;
    return send_pending_events(sink, world, played ? why : &lesser) && played;
}

scene_player *new_player(const char *file, const scene_names *names)
{
    scene_player *player = allocate(1, sizeof *player);
    player->file = file;
    player->names = names;
    return player;
}

void free_player(scene_player *player)
{
    for (size_t i = 0; i < player->details.count; i++) {
        drop_handlers(&player->details.items[i], false);
        drop_handlers(&player->details.items[i], true);
        array_free(&player->details.items[i].bones);
    }
    array_free(&player->handles);
    array_free(&player->details);
    array_free(&player->ignored[0]);
    array_free(&player->ignored[1]);
    array_free(&player->bones);
    array_free(&player->overlaps);
    array_free(&player->overlap_names);
    free(player);
}
