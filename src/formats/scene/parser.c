#include "formats/scene/parser.h"

#include "formats/input/applying.h"
#include "formats/scene/geometry_fields.h"
#include "support/text.h"

#include <math.h>

enum {
    USUAL_MOST_TRIANGLES = 10000 // in the answer to one query
};

static bool parse_object(json_t *object, fields *from, operation *op);

static operation_lists *lists_of(operation *op)
{
    if (!op->lists)
        op->lists = allocate(1, sizeof *op->lists);
    return op->lists;
}

static void parse_world(fields *from, operation *op)
{
    op->world.has_frame = from->values[KEY_FRAME] != NULL;
    op->world.frame = read_integer(from, KEY_FRAME, -MAX_FRAME, MAX_FRAME, 0);
    op->world.pull_back = read_setting(from, KEY_PULL_BACK);
    op->world.history = read_integer(from, KEY_HISTORY, 0, OVL_MAX_HISTORY, -1);
    double *unit = &op->world.centimetres_per_unit;
    if (read_numbers(from, KEY_CENTIMETRES_PER_UNIT, unit, 1) && *unit <= 0)
        refuse(from, "\"centimetres_per_unit\" must be above 0");
}

static void parse_actor_flags(fields *from, operation *op)
{
    op->actor_flags.playing = read_setting(from, KEY_PLAYING);
    op->actor_flags.collision = read_setting(from, KEY_COLLISION);
    op->actor_flags.self_overlap = read_setting(from, KEY_SELF_OVERLAP);
    op->actor_flags.sync = read_setting(from, KEY_SYNC);
}

static void parse_actor(fields *from, operation *op)
{
    op->actor = read_name(from, KEY_ID);
    parse_actor_flags(from, op);
}

static void parse_body(fields *from, operation *op)
{
    op->body.shape = read_shape(from);
    op->body.filter = read_filter(from, op->kind == OP_COMPONENT);
    op->body.has_ignores = from->values[KEY_IGNORES] != NULL;
    if (op->body.has_ignores)
        read_names(from, KEY_IGNORES, lists_of(op));
}

static void parse_component(fields *from, operation *op)
{
    op->component = read_name(from, KEY_ID);
    parse_body(from, op);
    op->body.kinematic = read_flag(from, KEY_KINEMATIC, false);
    op->body.unattached = json_is_null(from->values[KEY_PARENT]);
}

static void parse_target(fields *from, operation *op)
{
    allow_one_of(from, KEY(COMPONENT) | KEY(ACTOR));
    if (op->component == NO_NAME && op->actor == NO_NAME)
        refuse(from, "%s needs \"component\" or \"actor\"", operation_names[op->kind]);
}

static void parse_set(fields *from, operation *op)
{
    parse_target(from, op);
    bool on_actor = op->actor != NO_NAME;
    key_set misplaced = on_actor ? (SHAPE_KEYS | FILTER_KEYS) & ~KEY(COLLISION) : KEY(SYNC);
    for (key each = 0; each < KEY_COUNT; each++)
        if (misplaced >> each & 1 && from->values[each])
            refuse(from, "\"%s\" cannot be set on %s", key_names[each],
                   on_actor ? "an actor" : "a component");
    if (on_actor)
        parse_actor_flags(from, op);
    else
        parse_body(from, op);
}

static void parse_play(fields *from, operation *op)
{
    ovl_play_mode now = read_flag(from, KEY_NOTIFY, true) ? OVL_PLAY_NOW : OVL_PLAY_SILENT;
    op->play_mode = read_flag(from, KEY_QUEUE, false) ? OVL_PLAY_QUEUED : now;
}

static void parse_move(fields *from, operation *op)
{
    op->move.offset = from->values[KEY_BY] != NULL;
    op->move.relative = read_flag(from, KEY_RELATIVE, false);
    op->move.sweep = read_flag(from, KEY_SWEEP, false);
    op->move.teleport = read_flag(from, KEY_TELEPORT, false);
    op->move.queue = read_flag(from, KEY_QUEUE, false);
    if (op->move.relative && op->move.sweep)
        refuse(from, "a \"relative\" move cannot \"sweep\"");
    if (op->kind == OP_FLIP && op->move.queue && op->move.teleport)
        refuse(from, "a queued \"flip\" cannot \"teleport\"");
}

static void parse_scope(fields *from, operation *op)
{
    op->scope.deferred = read_flag(from, KEY_DEFERRED, true);
    op->scope.require_events = read_flag(from, KEY_REQUIRE_EVENTS, true);
}

static void parse_attachment(fields *from, operation *op)
{
    static const char *const rules[] = {
        [OVL_KEEP_WORLD] = "keep_world", [OVL_KEEP_RELATIVE] = "keep_relative", [OVL_SNAP] = "snap"};
    op->rule = (ovl_attach_rule)read_choice(from, KEY_RULE, rules,
                                            op->kind == OP_ATTACH ? COUNT_OF(rules) : OVL_SNAP);
    if (op->kind == OP_ATTACH && op->parent == NO_NAME)
        refuse(from, "attach needs a \"parent\" that is not null; use detach to leave one");
}

static void parse_on(fields *from, operation *op)
{
    static const char *const events[] = {"begin", "end", "actor_begin", "actor_end",
                                         "hit"}; // as ovl_event_kind
    op->on.event = (ovl_event_kind)read_choice(from, KEY_EVENT, events, COUNT_OF(events));
    op->on.times = read_integer(from, KEY_TIMES, 0, INT64_MAX, -1);
    op->on.skip = read_integer(from, KEY_SKIP, 0, INT64_MAX, 0);
    bool on_actor = op->on.event == OVL_EVENT_ACTOR_BEGIN || op->on.event == OVL_EVENT_ACTOR_END;
    *(on_actor ? &op->actor : &op->component) = read_name(from, KEY_SELF);

    const json_t *list = from->values[KEY_DO];
    if (!json_is_array(list))
        refuse(from, "\"do\" must be a list of operations");
    operation_lists *lists = lists_of(op);
    for (size_t i = 0; i < json_array_size(list) && !from->failed; i++) {
        fields inner = {.names = from->names, .why = from->why, .in_handler = true};
        operation action;
        if (parse_object(json_array_get(list, i), &inner, &action))
            array_push(&lists->actions, action);
        else
            refuse(from, "item %zu of \"do\": %s", i + 1, from->why->text);
    }
}

static void parse_geometry(fields *from, operation *op)
{
    const char *id = read_text(from, KEY_ID);
    op->geometry = id_table_add(&from->names->geometries, id, strlen(id));
    read_geometry(from, &lists_of(op)->source);
}

static void parse_query(fields *from, operation *op)
{
    double goal[3] = {0};
    read_numbers(from, KEY_TO, goal, 3);
    read_numbers(from, KEY_WITHIN, &op->query.within, 1);
    op->query.goal = ovl_vec(goal[0], goal[1], goal[2]);
    op->query.shape = read_shape(from);
    op->query.all = read_flag(from, KEY_ALL, false);
    op->query.entering = read_flag(from, KEY_ENTERING, false);
    op->query.is_past = read_numbers(from, KEY_AT, &op->query.at, 1);
    if (fabs(op->query.at) > (double)MAX_FRAME)
        refuse(from, "\"at\" is past the limit on frames");
    lists_of(op)->label = copy_text(read_text(from, KEY_ID));
    op->lists->view = read_view(from);
    op->component = read_name(from, KEY_BLOCKERS_OF);
    op->query.most =
        (uint32_t)read_integer(from, KEY_MOST, 1, OVL_MAX_COMPONENTS,
                               op->lists->view.each_triangle ? USUAL_MOST_TRIANGLES : OVL_MAX_COMPONENTS);
}

// Leaves `amount` as it is if the key is not there.
static void read_amount(fields *from, key which, double *amount)
{
    if (read_numbers(from, which, amount, 1) && *amount < 0)
        refuse(from, "\"%s\" must not be negative", key_names[which]);
}

static void parse_character(fields *from, operation *op)
{
    op->character = ovl_default_character_def();
    read_amount(from, KEY_STEP_HEIGHT, &op->character.step_height);
    read_amount(from, KEY_SLOPE, &op->character.slope);
    read_amount(from, KEY_GRAVITY, &op->character.gravity);
    read_amount(from, KEY_FALL_SPEED, &op->character.fall_speed);
}

static void parse_walk(fields *from, operation *op)
{
    ovl_walk_def *def = &op->walk.def;
    double velocity[3] = {0};
    *def = ovl_default_walk_def();
    read_numbers(from, KEY_VELOCITY, velocity, 3);
    def->velocity = ovl_vec(velocity[0], velocity[1], velocity[2]);
    read_amount(from, KEY_SECONDS, &def->seconds);
    read_amount(from, KEY_JUMP, &def->jump);
    read_amount(from, KEY_RISE, &def->rise);
    if (read_numbers(from, KEY_HALF_HEIGHT, &def->half_height, 1) && def->half_height <= 0)
        refuse(from, "\"half_height\" must be above 0");
    op->walk.queue = read_flag(from, KEY_QUEUE, false);
}

typedef struct grammar {
    key_set required, optional;
    void (*parse)(fields *from, operation *op); // what goes beyond names, a transform and bones
    bool in_handlers;
} grammar;

static const grammar grammars[OP_COUNT] = {
    [OP_WORLD] = {0, KEY(FRAME) | KEY(PULL_BACK) | KEY(CENTIMETRES_PER_UNIT) | KEY(HISTORY), parse_world,
                  false},
    [OP_ACTOR] = {KEY(ID), KEY(PLAYING) | KEY(COLLISION) | KEY(SELF_OVERLAP) | KEY(SYNC), parse_actor, false},
    [OP_COMPONENT] = {KEY(ID),
                      KEY(ACTOR) | KEY(PARENT) | KEY(SOCKET) | TRANSFORM_KEYS | SHAPE_KEYS | FILTER_KEYS |
                          KEY(KINEMATIC) | KEY(BONES),
                      parse_component, false},
    [OP_SET] = {0, KEY(COMPONENT) | KEY(ACTOR) | SHAPE_KEYS | FILTER_KEYS | KEY(SYNC), parse_set, true},
    [OP_PLAY] = {KEY(ACTOR), KEY(NOTIFY) | KEY(QUEUE), parse_play, false},
    [OP_MOVE] = {KEY(COMPONENT),
                 TRANSFORM_KEYS | KEY(BY) | KEY(RELATIVE) | KEY(SWEEP) | KEY(TELEPORT) | KEY(QUEUE) |
                     KEY(IGNORE),
                 parse_move, true},
    [OP_STEP] = {0, 0, NULL, false},
    [OP_SCOPE] = {KEY(COMPONENT), KEY(DEFERRED) | KEY(REQUIRE_EVENTS), parse_scope, false},
    [OP_REVERT] = {KEY(COMPONENT), 0, NULL, false},
    [OP_END_SCOPE] = {KEY(COMPONENT), 0, NULL, false},
    [OP_ATTACH] = {KEY(COMPONENT) | KEY(PARENT), KEY(SOCKET) | KEY(RULE), parse_attachment, true},
    [OP_DETACH] = {KEY(COMPONENT), KEY(RULE), parse_attachment, true},
    [OP_POSE] = {KEY(COMPONENT) | KEY(BONES), 0, NULL, false},
    [OP_FLIP] = {KEY(COMPONENT), KEY(TELEPORT) | KEY(QUEUE), parse_move, false},
    [OP_REPLICATE] = {KEY(ACTOR), KEY(PARENT) | KEY(SOCKET) | TRANSFORM_KEYS, NULL, false},
    [OP_DESTROY] = {0, KEY(COMPONENT) | KEY(ACTOR), parse_target, true},
    [OP_ON] = {KEY(EVENT) | KEY(SELF) | KEY(DO), KEY(TIMES) | KEY(SKIP), parse_on, false},
    [OP_PROBE] = {KEY(COMPONENT), 0, NULL, false},
    [OP_GEOMETRY] = {KEY(ID), GEOMETRY_SOURCE_KEYS | KEY(TRIANGLES) | KEY(CELL), parse_geometry, false},
    [OP_CAST] = {KEY(ID) | KEY(TO), TRANSFORM_KEYS | SHAPE_KEYS | VIEW_KEYS | KEY(ALL) | KEY(ENTERING),
                 parse_query, false},
    [OP_NEAR] = {KEY(ID), TRANSFORM_KEYS | SHAPE_KEYS | VIEW_KEYS | KEY(WITHIN), parse_query, false},
    [OP_CHARACTER] = {KEY(COMPONENT), KEY(STEP_HEIGHT) | KEY(SLOPE) | KEY(GRAVITY) | KEY(FALL_SPEED),
                      parse_character, true},
    [OP_WALK] = {KEY(COMPONENT) | KEY(SECONDS),
                 KEY(VELOCITY) | KEY(JUMP) | KEY(RISE) | KEY(HALF_HEIGHT) | KEY(QUEUE), parse_walk, true},
};

static bool find_kind(const json_t *object, const fields *from, operation_kind *kind)
{
    const char *name = json_string_value(json_object_get(object, "op"));
    if (!name && json_object_get(object, "event") && json_object_get(object, "frame"))
        return fail(from->why, "this is a line of a trace, but a scene is wanted here");
    if (!name)
        return fail(from->why, "an operation needs \"op\", as a string");
    int found = find_word(name, operation_names, OP_COUNT);
    if (found < 0)
        return fail(from->why, "unknown operation \"%.80s\"%s", name,
                    suggest(name, operation_names, OP_COUNT).text);
    *kind = (operation_kind)found;
    return !from->in_handler || grammars[found].in_handlers ||
           fail(from->why, "a handler may move, walk, set, attach, detach or destroy, but not \"%s\"", name);
}

static bool parse_object(json_t *object, fields *from, operation *op)
{
    memset(op, 0, sizeof *op);
    if (!find_kind(object, from, &op->kind))
        return false;
    const grammar *rules = &grammars[op->kind];
    gather_fields(from, object, operation_names[op->kind], rules->optional | KEY(OP) | KEY(META),
                  rules->required);
    op->component = read_name(from, KEY_COMPONENT);
    op->actor = read_name(from, KEY_ACTOR);
    op->parent = read_name(from, KEY_PARENT);
    op->socket = read_name(from, KEY_SOCKET);
    op->geometry = read_name(from, KEY_GEOMETRY);
    op->parts = read_transform(from, &op->transform);
    if (from->values[KEY_IGNORE])
        read_names(from, KEY_IGNORE, lists_of(op));
    if (from->values[KEY_BONES])
        read_bones(from, lists_of(op));
    if (rules->parse)
        rules->parse(from, op);
    if (from->failed)
        free_operation(op);
    return !from->failed;
}

bool parse_operation(json_t *object, const char *scene_path, scene_names *names, operation *parsed,
                     problem *why)
{
    fields from = {.scene_path = scene_path, .names = names, .why = why};
    return parse_object(object, &from, parsed);
}
