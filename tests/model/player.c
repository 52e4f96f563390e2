#include "player.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

player make_player(arena *memory, const script *s, FILE *report, uint64_t seed)
{
    return (player){.script = s,
                    .report = report,
                    .components = arena_take(memory, s->rules.capacity, sizeof(ovl_component)),
                    .actors = arena_take(memory, s->rules.capacity, sizeof(ovl_actor)),
                    .shuffle = {.state = seed}};
}

bool require(player *p, bool holds, const char *format, ...)
{
    if (holds || p->differed)
        return holds;
    p->differed = true;
    if (p->report) {
        va_list arguments;
        va_start(arguments, format);
        fprintf(p->report, "before line %zu of the log: ", p->cursor);
        vfprintf(p->report, format, arguments);
        fprintf(p->report, "\n");
        va_end(arguments);
    }
    return false;
}

void adopt_actor(player *p, ident id, ovl_actor actor)
{
    require(p, p->actors[id].generation == 0 || is_actor(p, actor, id), "a%d has a new handle this time", id);
    p->actors[id] = actor;
}

void adopt_component(player *p, ident id, ident actor, ovl_component handle)
{
    ovl_component_info info;
    if (ovl_get_component(p->world, handle, &info) != OVL_OK)
        return;
    require(p, p->components[id].generation == 0 || is_component(p, handle, id),
            "c%d has a new handle this time", id);
    p->components[id] = handle;
    if (actor != NOBODY)
        adopt_actor(p, actor, info.actor);
}

// A handler may need a new component's handle before the call that makes it has returned.
void adopt_created(player *p)
{
    const call *made = p->creating;
    p->creating = NULL;
    if (made)
        adopt_component(p, made->new_component, made->op.actor == NOBODY ? made->new_actor : NOBODY,
                        p->created);
    adopt_many(p);
}

static bool is_next(const player *p, cue_kind kind)
{
    return !p->differed && !p->abandoned && p->cursor < p->end &&
           p->script->cues.items[p->cursor].kind == kind;
}

// Either the call has no effect and succeeds when repeated, or it leaves the world failed.
static ovl_status call_despite_faults(player *p, const call *made)
{
    size_t cursor = p->cursor;
    uint64_t hash = ovl_state_hash(p->world);
    size_t pending = ovl_pending_events(p->world).count;
    ovl_status status = call_engine(p, made);
    if (ovl_world_status(p->world) != OVL_OK) {
        require(p, status == OVL_ERROR_OUT_OF_MEMORY, "the world failed, but %s returned \"%s\"",
                operation_name(made->op.kind), ovl_status_message(status));
        if (!p->abandoned)
            p->on_out_of_memory(p->context, true);
        p->abandoned = true;
    } else if (status == OVL_ERROR_OUT_OF_MEMORY) {
        require(p,
                p->cursor == cursor && ovl_state_hash(p->world) == hash &&
                    ovl_pending_events(p->world).count == pending,
                "%s ran out of memory and had an effect, yet the world is not failed",
                operation_name(made->op.kind));
        p->on_out_of_memory(p->context, false);
        status = call_engine(p, made);
    }
    return status;
}

static void consider_reset(player *p, bool in_callback)
{
    if (p->calls_per_reset == 0 || roll(&p->shuffle, p->calls_per_reset) != 0)
        return;
    throw_broadphase_away(p->world);
    p->resets[in_callback]++;
}

static void play_call(player *p)
{
    const call *made = p->script->cues.items[p->cursor++].call;
    const char *name = operation_name(made->op.kind);
    ovl_status status = p->on_out_of_memory ? call_despite_faults(p, made) : call_engine(p, made);
    if (p->abandoned)
        return;
    require(p, made->expected.statuses & STATUS_BIT(status), "%s returned \"%s\": %s", name,
            ovl_status_message(status), status == OVL_OK ? "" : ovl_last_error(p->world));
    require(p,
            status != OVL_ERROR_LIMIT || made->op.kind >= OP_INSPECT ||
                ovl_was_carried_out(p->world) == made->expected.carried_out,
            "ovl_was_carried_out is wrong about %s", name);
    require(p, !is_next(p, CUE_ENTER), "%s returned without making this callback", name);
}

static void play_callback(player *p, const ovl_event *event, const ovl_contact *contact)
{
    adopt_created(p);
    if (p->abandoned ||
        !require(p, is_next(p, CUE_ENTER), "an extra %s callback, for user data %" PRIu64 " and %" PRIu64,
                 ovl_event_name(event->kind), event->self.user_data, event->other.user_data))
        return;
    check_event(p, event, contact, p->script->cues.items[p->cursor++].event);
    for (consider_reset(p, true); is_next(p, CUE_CALL); consider_reset(p, true))
        play_call(p);
    // What the engine passed in must outlive whatever the callback does.
    if (is_next(p, CUE_LEAVE))
        check_event(p, event, contact, p->script->cues.items[p->cursor++].event);
}

static void handle(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    player *p = context;
    require(p, world == p->world, "a handler was given another world");
    play_callback(p, event, contact);
}

static void play_hook(player *p, ovl_world *world, ovl_event_kind kind, ovl_actor actor)
{
    ovl_actor_info info;
    require(p, ovl_get_actor(world, actor, &info) == OVL_OK, "a hook was given an actor that cannot be read");
    if (!p->differed)
        play_callback(
            p, &(ovl_event){.kind = (uint16_t)kind, .self = {.actor = actor, .user_data = info.user_data}},
            NULL);
}

static void before_attach(void *context, ovl_world *world, ovl_actor actor)
{
    play_hook(context, world, OVL_EVENT_BEFORE_ATTACH, actor);
}

static void after_attach(void *context, ovl_world *world, ovl_actor actor)
{
    play_hook(context, world, OVL_EVENT_AFTER_ATTACH, actor);
}

static bool should_sync(void *context, const ovl_world *world, ovl_actor actor, bool sync)
{
    ovl_actor_info info;
    return require(context, ovl_get_actor(world, actor, &info) == OVL_OK,
                   "should_sync cannot read its actor") &&
           decide_sync(info.user_data, sync);
}

static void run_shuffled(void *context, ovl_task *task, void *job, uint32_t count)
{
    uint32_t *waiting = must_allocate(count, sizeof *waiting);
    for (uint32_t i = 0; i < count; i++)
        waiting[i] = i;
    while (count > 0) {
        size_t next = roll(context, count);
        task(job, waiting[next]);
        waiting[next] = waiting[--count];
    }
    free(waiting);
}

static ovl_callbacks callbacks_for(player *p)
{
    const world_rules *rules = &p->script->rules;
    ovl_callbacks callbacks = ovl_default_callbacks();
    callbacks.context = p;
    if (rules->handled_kinds != 0) {
        callbacks.handled_kinds = rules->handled_kinds;
        callbacks.handler = handle;
    }
    if (rules->hooks) {
        callbacks.before_attach = before_attach;
        callbacks.after_attach = after_attach;
    }
    if (rules->sync_predicate)
        callbacks.should_sync = should_sync;
    return callbacks;
}

ovl_status create_world_for(player *p, const host *h, ovl_world **world)
{
    const world_rules *rules = &p->script->rules;
    ovl_world_def def = ovl_default_world_def();
    def.threads = h->threads;
    def.simd = h->simd;
    def.parallel_grain = h->parallel_grain;
    def.allocator = h->allocator;
    if (!h->openmp)
        def.scheduler = (ovl_scheduler){run_shuffled, &p->shuffle};
    def.max_cascade_depth = rules->max_cascade_depth;
    def.max_cascade_notifications = rules->max_cascade_notifications;
    def.pull_back = rules->pull_back;
    def.centimetres_per_unit = rules->centimetres_per_unit;
    def.frame = rules->frame;
    def.history = (uint32_t)rules->history;
    ovl_status status = ovl_create_world(&def, world);
    ovl_callbacks callbacks = callbacks_for(p);
    return status == OVL_OK ? ovl_set_callbacks(*world, &callbacks) : status;
}

static void check_last_step(player *p)
{
    const turn *t = &p->last_step;
    ovl_events events = ovl_step_events(p->world);
    check_events(p, events, t->first_pending, t->first_pending, t->end_event);
    require(p, !t->stepped || events.frame == t->frame - 1, "the step's array has the wrong frame");
}

bool play_turn(player *p, size_t index)
{
    const turn *t = &p->script->turns.items[index];
    p->cursor = t->first_cue;
    p->end = t->end_cue;
    if (t->stepped)
        check_last_step(p);
    consider_reset(p, false);
    if (p->script->rules.limits_links)
        require(p, ovl_set_max_links(p->world, t->max_links) == OVL_OK, "cannot set the link limit");
    play_call(p);
    if (p->abandoned)
        return false;
    if (t->stepped) {
        p->last_step = *t;
        check_last_step(p);
    }
    size_t first_pending = t->stepped || t->cleared ? t->end_event : t->first_pending;
    size_t first_unchecked = t->stepped ? t->end_event : t->first_event;
    check_events(p, ovl_pending_events(p->world), first_pending, first_unchecked, t->end_event);
    require(p, ovl_frame(p->world) == t->frame, "the frame counter differs");
    return !p->differed;
}

bool replay_turn(player *p, size_t index)
{
    uint64_t hash = p->script->turns.items[index].hash;
    return play_turn(p, index) && require(p, hash == 0 || hash == ovl_state_hash(p->world),
                                          "the state hash differs from the first run's");
}

ovl_status restore_into(player *p, ovl_world *world, const ovl_snapshot *snapshot)
{
    ovl_status status = ovl_restore(world, snapshot);
    if (status == OVL_OK) {
        p->world = world;
        p->last_step = (turn){0};
        p->abandoned = false;
    }
    return status;
}
