// Plays a recording one call at a time, and writes what each does.
//
// The calls that a handler made become an `on` line before the call that caused them. It runs once, after
// skipping the notifications that came earlier. What a scene's handler cannot do comes after the line
// instead.
#include "convert/convert.h"

#include "api/replay.h"
#include "convert/operations.h"
#include "formats/recording/recording.h"
#include "support/text.h"

#include <inttypes.h>

static const char *const loss_texts[LOSS_COUNT] = {
    [LOSS_LIST_ORDER] = "a scene cannot give the order of the overlaps that it starts with, so the events "
                        "of a frame may come in another order",
    [LOSS_UNSETTLED] = "a scene cannot start with pending events, lagging bodies, trusted lists or what open "
                       "scopes have gathered",
    [LOSS_GAIT] = "a scene cannot start a character in flight, on its ground or crushed, so each starts at "
                  "rest and finds its ground afresh",
    [LOSS_PAST] = "a scene cannot start with a history, or ask during a step, so queries of a time that it "
                  "does not remember are left out",
    [LOSS_RESTORE] = "a scene cannot restore a state, so it destroys everything and builds that state anew",
    [LOSS_LINK_LIMIT] = "a scene cannot set the link limit, so it may make begins that were held back",
    [LOSS_LATE_CALL] = "a hook or handler does what a scene's handlers cannot, so that comes after the line "
                       "that caused it",
    [LOSS_UPDATE] = "a scene cannot give an update its own touches or overlaps, or make it silent",
    [LOSS_SETTING] = "a scene cannot take a component's shape away, or change whether it is kinematic",
    [LOSS_USER_DATA] = "a scene cannot rename anything, so ids stay as they first were",
    [LOSS_CALL] = "a scene has no line for one of the calls, so that is left out",
};

// A notification that is being handled.
typedef struct handling {
    ovl_event event;
    int64_t earlier; // of the same kind, to the same side, since the outermost call began
    json_t *actions; // of its `on` line, or null if it has none yet
} handling;

typedef struct converter {
    const conversion_options *options;
    output_file *scene;
    scene_lines lines;
    bool started;
    uint64_t queries;
    unsigned losses;

    // For the outermost call in progress.
    ovl_call outermost;
    uint64_t new_user_data;
    json_t *before, *own, *after;
    json_t *latest; // the list that the latest call's operations end
    size_t latest_count;
    unsigned depth;  // of callbacks
    bool in_handler; // the outermost callback is one, and not a hook
    bool late;       // a change has gone into `after`, so later ones must follow it there
    handling handled;
    id_table sides;
    ARRAY(int64_t) notifications; // by number in `sides`
} converter;

static void note_losses(converter *self, unsigned losses)
{
    for (loss each = LOSS_NONE + 1; each < LOSS_COUNT; each++)
        if ((losses & ~self->losses) >> each & 1)
            fprintf(self->options->warnings, "overlap: warning: frame %" PRId64 ": %s\n",
                    self->lines.source->frame, loss_texts[each]);
    self->losses |= losses;
}

static void take_operations(converter *self, json_t *list)
{
    self->latest = list;
    self->latest_count = json_array_size(self->lines.operations);
    json_array_extend(list, self->lines.operations);
    json_array_clear(self->lines.operations);
}

// An `on` line must name something that exists before the call.
static bool is_being_made(const converter *self, const ovl_event *event)
{
    return self->outermost.opcode == OVL_CALL_create_component &&
           event->self.user_data == self->new_user_data;
}

static bool handler_can_do(const converter *self)
{
    static const char *const allowed[] = {"move", "walk", "set", "attach", "detach", "destroy"};
    const json_t *first = json_array_get(self->lines.operations, 0);
    return !self->late && self->depth == 1 && self->in_handler &&
           !is_being_made(self, &self->handled.event) &&
           find_word(json_string_value(json_object_get(first, "op")), allowed, COUNT_OF(allowed)) >= 0;
}

static json_t *add_handler(converter *self)
{
    const ovl_event *event = &self->handled.event;
    json_t *operation = must_have(json_pack("{ssss}", "op", "on", "event", ovl_event_name(event->kind)));
    json_t *actions = must_have(json_array());
    put_id(&self->lines, operation, "self", event->self.user_data);
    if (self->handled.earlier > 0)
        put_number(operation, "skip", (double)self->handled.earlier);
    put_number(operation, "times", 1);
    json_object_set_new(operation, "do", actions);
    json_array_append_new(self->before, operation);
    return actions;
}

static void on_call(void *context, const ovl_call *call)
{
    converter *self = context;
    if (self->depth == 0) {
        self->outermost = *call;
        if (call->opcode == OVL_CALL_create_component)
            self->new_user_data = call->create_component.def->user_data;
    }
    if (!self->started)
        return;
    self->lines.in_step = self->outermost.opcode == OVL_CALL_step;
    self->lines.has_lost_query = false;
    note_losses(self, 1U << add_call(&self->lines, call, &self->queries));
    note_losses(self, (unsigned)self->lines.has_lost_query << LOSS_PAST);
    if (self->depth == 0 || json_array_size(self->lines.operations) == 0) {
        // After a departure, a handler's calls follow the outermost one as if they were more of it.
        take_operations(self, json_array_size(self->after) > 0 ? self->after : self->own);
    } else if (handler_can_do(self)) {
        if (!self->handled.actions)
            self->handled.actions = add_handler(self);
        // After a loss the handler may never run, and a later line may need the id. Destroying twice is
        // harmless.
        bool destroys = call->opcode == OVL_CALL_destroy_actor || call->opcode == OVL_CALL_destroy_component;
        if (destroys && self->losses >> (LOSS_NONE + 1))
            json_array_extend(self->after, self->lines.operations);
        take_operations(self, self->handled.actions);
    } else {
        self->late |= !ovl_is_query(call->opcode);
        note_losses(self, 1U << LOSS_LATE_CALL);
        take_operations(self, self->after);
    }
}

static void on_refusal(void *context)
{
    converter *self = context;
    for (; self->started && self->latest_count > 0; self->latest_count--)
        json_array_remove(self->latest, json_array_size(self->latest) - 1);
}

static void on_enter(void *context, const ovl_event *event)
{
    converter *self = context;
    if (self->depth++ > 0)
        return;
    self->in_handler = event;
    if (!event)
        return;
    uint64_t key[] = {event->kind, event->self.user_data};
    uint32_t side = id_table_add(&self->sides, (const char *)key, sizeof key);
    array_resize(&self->notifications, id_table_count(&self->sides));
    self->handled = (handling){*event, self->notifications.items[side]++, NULL};
}

static json_t *sync_operation(converter *self, bool sync)
{
    json_t *operation = must_have(json_pack("{ss}", "op", "set"));
    put_actor(&self->lines, operation, "actor", self->outermost.replicate.actor);
    put_flag(operation, "sync", sync, !sync);
    return operation;
}

// A scene has no should_sync, so the actor's flag is turned over for the one call.
static void on_leave(void *context, ovl_opcode how)
{
    converter *self = context;
    ovl_actor_info actor;
    if (--self->depth > 0 || how != OVL_RECORD_RETURN_OPPOSITE || !self->started ||
        ovl_get_actor(self->lines.world, self->outermost.replicate.actor, &actor) != OVL_OK)
        return;
    json_array_append_new(self->before, sync_operation(self, !actor.sync));
    json_array_append_new(self->after, sync_operation(self, actor.sync));
}

static bool write_operations(converter *self, json_t *list, problem *why)
{
    bool written = true;
    for (size_t i = 0; i < json_array_size(list) && written; i++) {
        char *text = must_have(json_dumps(json_array_get(list, i), JSON_COMPACT));
        written =
            write_output(self->scene, text, strlen(text), why) && write_output(self->scene, "\n", 1, why);
        free(text);
    }
    json_array_clear(list);
    return written;
}

static bool write_everything(converter *self, problem *why)
{
    self->late = false;
    id_table_free(&self->sides);
    self->notifications.count = 0;
    return write_operations(self, self->lines.geometry_operations, why) &&
           write_operations(self, self->before, why) && write_operations(self, self->own, why) &&
           write_operations(self, self->after, why);
}

static void describe_world(converter *self)
{
    note_losses(self, add_state(&self->lines));
    take_operations(self, self->own);
}

static bool drop_events(void *context, const ovl_events *events, problem *why)
{
    (void)context;
    (void)events;
    (void)why;
    return true;
}

static bool convert_calls(converter *self, input *source, ovl_world *world, problem *why)
{
    const conversion_options *options = self->options;
    input_state state;
    for (bool opened = false; (state = source->prepare(source, why)) == INPUT_READY; opened = true) {
        if (!self->started && opened &&
            (!options->has_first_frame || source->frame >= options->first_frame)) {
            self->started = true;
            describe_world(self);
            if (!write_everything(self, why))
                return false;
        }
        self->outermost.opcode = OVL_OPCODE_COUNT;
        if (!source->apply(source, world, &(event_sink){.on_events = drop_events}, why))
            return false;
        if (self->started && ovl_get_stats(world).limited_calls > 0)
            note_losses(self, 1U << LOSS_LINK_LIMIT);
        if (self->started &&
            (self->outermost.opcode == OVL_CALL_load || self->outermost.opcode == OVL_CALL_restore))
            describe_world(self);
        if (!write_everything(self, why))
            return false;
    }
    return state == INPUT_DONE &&
           (self->started || fail(why, "--from %" PRId64 " is after the last frame, %" PRId64,
                                  options->first_frame, source->frame));
}

bool convert_recording(input *source, const conversion_options *options, output_file *scene, problem *why)
{
    static const char header[] = "{\"format\":\"overlap-scene\",\"version\":1}\n";
    ovl_world *world;
    ovl_status status = ovl_create_world(NULL, &world);
    if (status != OVL_OK)
        return fail(why, "cannot make a world: %s", ovl_status_message(status));
    converter self = {.options = options, .scene = scene, .lines = {.source = source, .world = world}};
    json_t **lists[] = {&self.lines.operations, &self.lines.geometry_operations, &self.before, &self.own,
                        &self.after};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        *lists[i] = must_have(json_array());
    watch_recording(source)->observer = (ovl_replay_observer){on_call, on_enter, on_leave, &self, on_refusal};

    bool converted =
        write_output(scene, header, strlen(header), why) && convert_calls(&self, source, world, why);

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        json_decref(*lists[i]);
    free_scene_lines(&self.lines);
    id_table_free(&self.sides);
    array_free(&self.notifications);
    ovl_destroy_world(world);
    return converted;
}
