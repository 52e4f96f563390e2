// Plays a recording. Its callbacks stand in for the recorded world's: each counts its turn, and makes the
// calls that the recording has for that turn.
#include "api/replay.h"

#include "api/arguments.h"
#include "serial/checksum.h"
#include "serial/frames.h"

#include <inttypes.h>
#include <stdio.h>

// In place of a record's kind, at the end of a frame.
#define NO_RECORD OVL_CALL_KINDS

struct ovl_replay {
    ovl_memory memory;
    ovl_replay_def def;
    size_t bytes_read; // of `def.bytes`
    ovl_frame_reader frames;
    ovl_coder coder;
    ovl_replay_observer observer;
    ovl_callbacks stand_ins;
    ovl_callbacks callbacks; // those of the stand-ins that the recorded world has now
    ovl_snapshot *snapshots[OVL_MOST_SNAPSHOTS];
    ovl_world *world; // during a call

    bool in_frame, finished;
    bool loaded;               // the opening save has been
    ovl_call_kind next;        // the record whose kind has been read, but not its arguments
    uint64_t silent_callbacks; // that come before it, if it is a callback
    uint64_t digest;
    size_t events_sent; // of those pending

    bool any_frame_played;
    int64_t last_frame_played;
    char departure[192], error[320];
};

static size_t read_from_memory(void *context, void *bytes, size_t size)
{
    ovl_replay *self = context;
    size = ovl_smaller(size, self->def.byte_count - self->bytes_read);
    if (size > 0)
        memcpy(bytes, (const char *)self->def.bytes + self->bytes_read, size);
    self->bytes_read += size;
    return size;
}

static bool is_sound(const ovl_replay *self)
{
    return ovl_is_sound(&self->coder);
}

static void depart(ovl_replay *self, const char *how)
{
    ovl_set_fault(&self->coder.fault, OVL_ERROR_DEPARTED, how);
}

static void check_status(ovl_replay *self, ovl_status status, const char *reason)
{
    if (status == OVL_OK || !is_sound(self))
        return;
    if (status == OVL_ERROR_OUT_OF_MEMORY) {
        ovl_run_out_of_memory(&self->coder);
        return;
    }
    snprintf(self->departure, sizeof self->departure, "a call is refused: %.160s", reason);
    depart(self, self->departure);
}

static void read_next_kind(ovl_replay *self)
{
    self->next =
        ovl_bytes_left(&self->coder) > 0 ? ovl_code_choice(&self->coder, 0, OVL_CALL_KINDS) : NO_RECORD;
    if (self->next == OVL_RECORD_CALLBACK)
        ovl_code_u64(&self->coder, &self->silent_callbacks);
}

// `events` begins with those that were pending.
static void send_events(ovl_replay *self, ovl_events events)
{
    size_t sent = self->events_sent;
    self->events_sent = events.count;
    if (self->def.on_events && events.count > sent && ovl_world_status(self->world) == OVL_OK)
        self->def.on_events(self->def.context, &(ovl_events){events.items + sent, events.count - sent,
                                                             events.contacts, events.frame});
}

// For events that leave the world.
static void retire_events(ovl_replay *self, ovl_events events)
{
    send_events(self, events);
    self->digest = ovl_digest_events(self->digest, &events);
    self->events_sent = 0;
}

static void report_cast(ovl_replay *self, const ovl_cast_def *def, const ovl_cast_hit *hits, size_t count)
{
    if (!self->def.on_cast)
        return;
    send_events(self, ovl_pending_events(self->world));
    self->def.on_cast(self->def.context, def, hits, count);
}

// Each returns how many components it found, or how many of its casts met one.
static size_t ask_casts(ovl_replay *self, const ovl_call *call, ovl_status *status)
{
    const ovl_cast_def *defs = call->def;
    bool batch = call->kind == OVL_QUERY_NEAREST_BATCH || call->kind == OVL_QUERY_ANY_BATCH;
    bool any = call->kind == OVL_QUERY_CAST_ANY || call->kind == OVL_QUERY_ANY_BATCH;
    size_t count = batch ? call->count : 1, found = 0;
    void *room = ovl_list_room(&self->coder, count, any ? sizeof(bool) : sizeof(ovl_cast_hit));
    bool *met = room;
    ovl_cast_hit *hits = room;
    if (!is_sound(self))
        return 0;
    if (batch)
        *status = any ? ovl_cast_any_batch(self->world, defs, count, met, NULL)
                      : ovl_cast_nearest_batch(self->world, defs, count, hits, NULL);
    else
        *status = any ? ovl_cast_any(self->world, defs, met) : ovl_cast_nearest(self->world, defs, hits);
    for (size_t i = 0; i < count && *status == OVL_OK; i++) {
        bool hit = any ? met[i] : hits[i].component.generation != 0;
        found += hit;
        if (!any)
            report_cast(self, &defs[i], &hits[i], hit);
    }
    return found;
}

static size_t ask_for_list(ovl_replay *self, const ovl_call *call, ovl_status *status)
{
    const ovl_near_def *search = call->def;
    size_t capacity = ovl_smaller(call->stored, self->world->scene.counts.components), found = 0;
    size_t item_size = call->kind == OVL_QUERY_OVERLAP ? sizeof(ovl_component)
                       : call->kind == OVL_QUERY_NEAR  ? sizeof(ovl_near_hit)
                                                       : sizeof(ovl_cast_hit);
    void *room = ovl_list_room(&self->coder, capacity, item_size);
    if (!is_sound(self))
        return 0;
    if (call->kind == OVL_QUERY_OVERLAP) {
        *status = ovl_overlap_placed(self->world, &search->asking, search->filter, room, capacity, &found);
    } else if (call->kind == OVL_QUERY_CAST_ALL) {
        *status = ovl_cast_all(self->world, call->def, room, capacity, &found);
        if (*status == OVL_OK)
            report_cast(self, call->def, room, ovl_smaller(found, capacity));
    } else {
        *status = ovl_find_near(self->world, search, room, capacity, &found);
        if (*status == OVL_OK && self->def.on_near) {
            send_events(self, ovl_pending_events(self->world));
            self->def.on_near(self->def.context, search, room, ovl_smaller(found, capacity));
        }
    }
    return found;
}

static void ask(ovl_replay *self, const ovl_call *call)
{
    ovl_status status = OVL_OK;
    bool lists =
        call->kind == OVL_QUERY_OVERLAP || call->kind == OVL_QUERY_CAST_ALL || call->kind == OVL_QUERY_NEAR;
    size_t found = (lists ? ask_for_list : ask_casts)(self, call, &status);
    check_status(self, status, ovl_status_message(status));
    if (found != call->found)
        depart(self, "a query finds more or less than it did");
}

static void save_snapshot(ovl_replay *self, ovl_snapshot **snapshot)
{
    ovl_status status = *snapshot ? OVL_OK : ovl_create_snapshot(&self->memory.hook, snapshot);
    if (status == OVL_OK)
        status = ovl_save(self->world, *snapshot);
    check_status(self, status, ovl_status_message(status));
}

static void change_world(ovl_replay *self, ovl_call call)
{
    ovl_side made = {0}, recorded = {.component = call.component};
    bool creates = call.kind == OVL_CALL_CREATE_ACTOR || call.kind == OVL_CALL_CREATE_COMPONENT;
    if (call.kind == OVL_CALL_CREATE_ACTOR)
        recorded.actor = call.actor;
    if (call.kind == OVL_CALL_RESTORE_SNAPSHOT)
        call.def = self->snapshots[call.choice];
    if (call.kind == OVL_CALL_SET_CALLBACKS)
        self->callbacks = *(const ovl_callbacks *)call.def;
    if (call.kind == OVL_CALL_CLEAR_EVENTS)
        retire_events(self, ovl_pending_events(self->world));
    call.result = creates ? &made : NULL;
    if (call.kind == OVL_CALL_LOAD)
        call.save = &self->coder;

    ovl_status status = ovl_make_call(self->world, &call);
    check_status(self, status, ovl_last_error(self->world));
    if (creates && memcmp(&made.component, &recorded.component, sizeof made.component))
        depart(self, "something new gets another handle than it did");
    if (call.kind == OVL_CALL_LOAD || call.kind == OVL_CALL_RESTORE_SNAPSHOT)
        self->events_sent = 0;
    if (call.kind == OVL_CALL_STEP && status == OVL_OK)
        retire_events(self, ovl_step_events(self->world));
}

static void play_call(ovl_replay *self)
{
    ovl_call call = {.kind = self->next};
    ovl_any_def room;
    if (!self->loaded && call.kind != OVL_CALL_LOAD)
        ovl_reject(&self->coder, "it does not open with a save");
    self->loaded = true;
    ovl_code_call(&self->coder, &call, &room, &self->stand_ins);
    if (call.kind != OVL_CALL_LOAD) // whose bytes are read as it is made
        read_next_kind(self);
    if (!is_sound(self))
        return;

    if (self->observer.on_call)
        self->observer.on_call(self->observer.context, &call);
    if (ovl_is_query(call.kind))
        ask(self, &call);
    else if (call.kind == OVL_CALL_SAVE_SNAPSHOT)
        save_snapshot(self, &self->snapshots[call.choice]);
    else
        change_world(self, call);

    if (call.kind == OVL_CALL_LOAD)
        read_next_kind(self);
    if (self->next == OVL_RECORD_CALLBACK)
        depart(self, "a handler or hook that made calls is not reached");
}

static bool is_return(ovl_call_kind kind)
{
    return kind == OVL_RECORD_RETURN || kind == OVL_RECORD_RETURN_OPPOSITE;
}

// Returns how the recorded callback returned.
static ovl_call_kind make_recorded_calls(ovl_replay *self, bool read_only)
{
    read_next_kind(self);
    while (is_sound(self) && !is_return(self->next)) {
        if (read_only && !ovl_is_query(self->next))
            ovl_reject(&self->coder, "should_sync changes the world");
        play_call(self);
    }
    ovl_call_kind how = self->next;
    read_next_kind(self);
    return how;
}

static ovl_call_kind take_turn(ovl_replay *self, const ovl_event *event, bool read_only)
{
    ovl_call_kind how = OVL_RECORD_RETURN;
    if (self->observer.on_enter)
        self->observer.on_enter(self->observer.context, event);
    if (is_sound(self) && self->next == OVL_RECORD_CALLBACK && self->silent_callbacks-- == 0)
        how = make_recorded_calls(self, read_only);
    if (self->observer.on_leave)
        self->observer.on_leave(self->observer.context, how);
    return how;
}

static void stand_in_for_handler(void *context, ovl_world *world, const ovl_event *event,
                                 const ovl_contact *contact)
{
    (void)world;
    (void)contact;
    take_turn(context, event, false);
}

static void stand_in_for_hook(void *context, ovl_world *world, ovl_actor actor)
{
    (void)world;
    (void)actor;
    take_turn(context, NULL, false);
}

static bool stand_in_for_should_sync(void *context, const ovl_world *world, ovl_actor actor, bool sync)
{
    (void)world;
    (void)actor;
    return sync != (take_turn(context, NULL, true) == OVL_RECORD_RETURN_OPPOSITE);
}

static bool begin_frame(ovl_replay *self)
{
    if (!self->in_frame && !self->finished && is_sound(self) && ovl_read_frame(&self->frames, &self->coder)) {
        read_next_kind(self);
        self->finished = self->loaded && self->frames.is_last && self->next == NO_RECORD;
        self->in_frame = !self->finished;
    }
    return self->in_frame && is_sound(self);
}

static void end_frame(ovl_replay *self, bool stepped)
{
    if (stepped ? self->frames.is_last || self->next != NO_RECORD : !self->frames.is_last)
        ovl_reject(&self->coder, "a frame does not end with its step");
    if (!stepped) {
        retire_events(self, ovl_pending_events(self->world));
        self->events_sent = ovl_pending_events(self->world).count; // they stay in the world
    }
    if (self->digest != self->frames.digest)
        depart(self, "its events are not the recorded ones");
    if (!is_sound(self))
        return;
    self->digest = 0;
    self->in_frame = false;
    self->finished = !stepped;
    self->any_frame_played = true;
    self->last_frame_played = self->frames.frame;
}

static ovl_status explain(ovl_replay *self)
{
    ovl_fault fault = self->coder.fault;
    if (fault.status == OVL_OK || self->error[0])
        return fault.status;
    const char *problem = fault.status == OVL_ERROR_DEPARTED ? "the replay departs from the recorded run in"
                          : self->in_frame                   ? "the recording cannot be played in"
                                                             : "the recording cannot be played past";
    if (self->in_frame || self->any_frame_played)
        snprintf(self->error, sizeof self->error, "%s frame %" PRId64 ": %s", problem,
                 self->in_frame ? self->frames.frame : self->last_frame_played, fault.cause);
    else
        snprintf(self->error, sizeof self->error, "the recording has no frame that can be played: %s",
                 fault.cause);
    return fault.status;
}

static ovl_status play(ovl_replay *self, ovl_world *world, bool whole_frame)
{
    if (!self || !world)
        return OVL_ERROR_INVALID_ARGUMENT;
    if (self->world || ovl_in_callback(world))
        return OVL_ERROR_IN_CALLBACK;
    self->world = world;
    if (self->loaded)
        ovl_set_callbacks(world, &self->callbacks);
    for (bool more = begin_frame(self); more; more = whole_frame && self->in_frame && is_sound(self)) {
        bool steps = self->next == OVL_CALL_STEP;
        if (self->next != NO_RECORD)
            play_call(self);
        ovl_forget_lists(&self->coder);
        if (is_sound(self) && (steps || self->next == NO_RECORD))
            end_frame(self, steps);
    }
    if (self->loaded) {
        send_events(self, ovl_pending_events(world));
        ovl_set_callbacks(world, NULL); // the world may outlive the replay
    }
    self->world = NULL;
    return explain(self);
}

ovl_status ovl_replay_frame(ovl_replay *replay, ovl_world *world)
{
    return play(replay, world, true);
}

ovl_status ovl_replay_call(ovl_replay *replay, ovl_world *world)
{
    return play(replay, world, false);
}

ovl_status ovl_preview_replay(ovl_replay *replay, ovl_replay_preview *out, size_t size)
{
    if (!replay || !out)
        return OVL_ERROR_INVALID_ARGUMENT;
    bool ready = begin_frame(replay);
    ovl_replay_preview preview = {.frame_steps = ready && !replay->frames.is_last,
                                  .call_steps = ready && replay->next == OVL_CALL_STEP,
                                  .frame = replay->frames.frame};
    ovl_write_sized(out, size, &preview, sizeof preview);
    return explain(replay);
}

bool ovl_replay_finished(const ovl_replay *replay)
{
    return replay && replay->finished;
}

const char *ovl_replay_error(const ovl_replay *replay)
{
    return replay ? replay->error : "the replay is null";
}

void ovl_observe_replay(ovl_replay *replay, const ovl_replay_observer *observer)
{
    replay->observer = *observer;
}

ovl_status ovl_create_replay(const ovl_replay_def *given, ovl_replay **out)
{
    if (!out)
        return OVL_ERROR_INVALID_ARGUMENT;
    *out = NULL;
    ovl_replay_def def = ovl_default_replay_def();
    ovl_memory memory;
    OVL_TRY(ovl_read_def(NULL, &def, given));
    OVL_TRY(ovl_check_list(NULL, def.bytes, def.byte_count, "bytes"));
    if ((def.read && def.bytes) || !ovl_memory_init(&memory, &def.allocator))
        return OVL_ERROR_INVALID_ARGUMENT;
    ovl_replay *self = ovl_allocate(&memory, sizeof *self);
    if (!self)
        return OVL_ERROR_OUT_OF_MEMORY;
    *self = (ovl_replay){.memory = memory, .def = def, .callbacks = ovl_default_callbacks()};
    self->frames.read = def.read ? def.read : read_from_memory;
    self->frames.context = def.read ? def.context : self;
    self->coder = (ovl_coder){
        .reading = true, .memory = &self->memory, .context = def.context, .identify = def.identify};
    self->stand_ins = (ovl_callbacks){.context = self,
                                      .handler = stand_in_for_handler,
                                      .before_attach = stand_in_for_hook,
                                      .after_attach = stand_in_for_hook,
                                      .should_sync = stand_in_for_should_sync};
    *out = self;
    return OVL_OK;
}

void ovl_destroy_replay(ovl_replay *replay)
{
    if (!replay)
        return;
    for (size_t i = 0; i < OVL_MOST_SNAPSHOTS; i++)
        ovl_destroy_snapshot(replay->snapshots[i]);
    ovl_free_coder(&replay->coder);
    ovl_array_free(&replay->memory, &replay->frames.bytes.raw);
    ovl_memory memory = replay->memory;
    ovl_release(&memory, replay, sizeof *replay);
}
