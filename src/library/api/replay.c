// Plays a recording. Its callbacks stand in for the recorded world's: each is counted, and makes the
// calls that the recording has for the callback of that number.
//
// Once an earlier release's recording has departed, those numbers mean nothing, and a handler's calls are
// made after the call that it ran in. Things are still made and destroyed in the recorded order.
#include "api/replay.h"

#include "api/world.h"

#include <inttypes.h>
#include <stdio.h>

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

static void read_next_opcode(ovl_replay *self)
{
    self->next = ovl_read_opcode(&self->coder, &self->silent_callbacks);
}

static bool is_return(ovl_opcode opcode)
{
    return opcode == OVL_RECORD_RETURN || opcode == OVL_RECORD_RETURN_OPPOSITE;
}

static bool is_for_outside(ovl_opcode opcode)
{
    return opcode == OVL_CALL_step || opcode == OVL_CALL_load || opcode == OVL_CALL_save ||
           opcode == OVL_CALL_restore || opcode == OVL_CALL_drop_events;
}

static void make_next_call(ovl_replay *self)
{
    ovl_call call;
    memset(&call, 0, sizeof call);
    call.opcode = self->next;
    bool loads = call.opcode == OVL_CALL_load; // its state is read as it is made
    if (!self->loaded && !loads)
        ovl_reject(&self->coder, "it does not open with a save");
    if (self->open_callbacks > 0 && is_for_outside(call.opcode))
        ovl_reject(&self->coder, "a callback makes a call that none may");
    self->loaded = true;
    self->coder.memory_claimed = 0;
    ovl_code_call(&self->coder, &call);
    if (!loads)
        read_next_opcode(self);
    if (!is_sound(self))
        return;

    if (self->observer.on_call)
        self->observer.on_call(self->observer.context, &call);
    ovl_make_call(self, &call);
    if (loads)
        read_next_opcode(self);
}

// Makes a call, and then those of its callbacks that no stand-in has made.
static void play_call(ovl_replay *self)
{
    size_t outer = self->open_callbacks;
    do {
        if (self->next == OVL_RECORD_CALLBACK) {
            ovl_depart(self, "a handler or hook that made calls is not reached");
            self->open_callbacks++;
            read_next_opcode(self);
        } else if (is_return(self->next) && self->open_callbacks > outer) {
            self->open_callbacks--;
            read_next_opcode(self);
        } else {
            make_next_call(self);
        }
    } while (is_sound(self) && (self->open_callbacks > outer || self->next == OVL_RECORD_CALLBACK));
}

static void play_outermost_call(ovl_replay *self)
{
    if (self->next == OVL_RECORD_CALLBACK) {
        ovl_reject(&self->coder, "a callback's bracket is out of place");
        return;
    }
    const ovl_scene_counts *counts = &self->world->scene.counts;
    self->earlier_spare_components = counts->spare_components.count;
    self->earlier_spare_actors = counts->spare_actors.count;
    play_call(self);
}

// Returns how the recorded callback returned.
static ovl_opcode make_recorded_calls(ovl_replay *self, bool read_only)
{
    self->open_callbacks++;
    read_next_opcode(self);
    while (is_sound(self) && !is_return(self->next)) {
        if (read_only && !ovl_is_query(self->next))
            ovl_reject(&self->coder, "should_sync changes the world");
        // A cascade may now pass its limit sooner. The calls can still be made once it is over.
        if (ovl_is_of_earlier_release(self) && !ovl_is_query(self->next) &&
            ovl_enter(self->world) == OVL_ERROR_CASCADE_LIMIT) {
            ovl_depart(self, "a cascade passes its limit");
            return OVL_RECORD_RETURN;
        }
        play_call(self);
    }
    ovl_opcode how = self->next;
    self->open_callbacks--;
    read_next_opcode(self);
    return how;
}

typedef enum callback_kind {
    SHOULD_SYNC,
    BEFORE_ATTACH, // these two come before any event of their call, so their numbers always hold
    AFTER_EVENTS
} callback_kind;

static bool is_recorded_here(ovl_replay *self, callback_kind kind)
{
    return is_sound(self) && self->next == OVL_RECORD_CALLBACK &&
           !(self->departure.departed && kind == AFTER_EVENTS) && self->silent_callbacks-- == 0;
}

static ovl_opcode stand_in(ovl_replay *self, const ovl_event *event, callback_kind kind)
{
    ovl_opcode how = OVL_RECORD_RETURN;
    if (self->observer.on_enter)
        self->observer.on_enter(self->observer.context, event);
    if (is_recorded_here(self, kind))
        how = make_recorded_calls(self, kind == SHOULD_SYNC);
    if (self->observer.on_leave)
        self->observer.on_leave(self->observer.context, how);
    return how;
}

static void stand_in_for_handler(void *context, ovl_world *world, const ovl_event *event,
                                 const ovl_contact *contact)
{
    (void)world;
    (void)contact;
    stand_in(context, event, AFTER_EVENTS);
}

static void stand_in_for_before_attach(void *context, ovl_world *world, ovl_actor actor)
{
    (void)world;
    (void)actor;
    stand_in(context, NULL, BEFORE_ATTACH);
}

static void stand_in_for_after_attach(void *context, ovl_world *world, ovl_actor actor)
{
    (void)world;
    (void)actor;
    stand_in(context, NULL, AFTER_EVENTS);
}

static bool stand_in_for_should_sync(void *context, const ovl_world *world, ovl_actor actor, bool sync)
{
    (void)world;
    (void)actor;
    return sync != (stand_in(context, NULL, SHOULD_SYNC) == OVL_RECORD_RETURN_OPPOSITE);
}

static bool begin_frame(ovl_replay *self)
{
    if (!self->in_frame && !self->finished && is_sound(self) && ovl_read_frame(&self->frames, &self->coder)) {
        read_next_opcode(self);
        // After a departure, the last step's handlers may have left events pending.
        self->finished =
            self->loaded && self->frames.is_last && self->next == OVL_NO_RECORD && !self->departure.departed;
        self->in_frame = !self->finished;
    }
    return self->in_frame && is_sound(self);
}

static void end_frame(ovl_replay *self, bool stepped)
{
    if (stepped ? self->frames.is_last || self->next != OVL_NO_RECORD : !self->frames.is_last)
        ovl_reject(&self->coder, "a frame does not end with its step");
    if (!stepped)
        ovl_retire_events(self, ovl_pending_events(self->world));
    if (self->digest != self->frames.digest)
        ovl_depart(self, "its events are not the recorded ones");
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
    world->replaying = true;
    if (self->loaded)
        ovl_set_callbacks(world, &self->callbacks);
    for (bool more = begin_frame(self); more; more = whole_frame && self->in_frame && is_sound(self)) {
        bool steps = self->next == OVL_CALL_step;
        if (self->next != OVL_NO_RECORD)
            play_outermost_call(self);
        ovl_forget_lists(&self->coder);
        if (is_sound(self) && (steps || self->next == OVL_NO_RECORD))
            end_frame(self, steps);
    }
    if (self->loaded && self->in_frame && is_sound(self))
        ovl_send_pending_events(self);
    if (self->loaded)
        ovl_set_callbacks(world, NULL); // the world may outlive the replay
    world->replaying = false;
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
    if (ready && replay->sends_early)
        ovl_look_ahead(replay); // now, so that a benchmark need not time it
    ovl_replay_preview preview = {.frame_steps = ready && !replay->frames.is_last,
                                  .call_steps = ready && replay->next == OVL_CALL_step,
                                  .frame = replay->frames.frame};
    ovl_write_sized(out, size, &preview, sizeof preview);
    return explain(replay);
}

bool ovl_replay_finished(const ovl_replay *replay)
{
    return replay && replay->finished;
}

void ovl_read_departure(const ovl_replay *replay, ovl_departure *out, size_t size)
{
    ovl_departure departure = replay ? replay->departure : (ovl_departure){0};
    if (out)
        ovl_write_sized(out, size, &departure, sizeof departure);
}

const char *ovl_replay_error(const ovl_replay *replay)
{
    return replay ? replay->error : "the replay is null";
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
    self->frames.load_limit = def.load_limit;
    self->frames.read = def.read ? def.read : read_from_memory;
    self->frames.context = def.read ? def.context : self;
    self->coder = (ovl_coder){
        .reading = true, .memory = &self->memory, .context = def.context, .identify = def.identify};
    ovl_start_lanes(&self->coder, self->latest_questions);
    self->stand_ins = (ovl_callbacks){.handler = stand_in_for_handler,
                                      .before_attach = stand_in_for_before_attach,
                                      .after_attach = stand_in_for_after_attach,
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
    ovl_array_free(&replay->memory, &replay->results.raw);
    ovl_memory memory = replay->memory;
    ovl_release(&memory, replay, sizeof *replay);
}
