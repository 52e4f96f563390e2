// The world's callbacks are replaced with ones that note each visit and pass it on. A callback that makes no
// call is only counted. One that does gets a record with the count of those before it.
#include "serial/recorder.h"

#include "base/lock.h"
#include "serial/checksum.h"
#include "serial/frames.h"
#include "serial/shapes.h"
#include "serial/state.h"

struct ovl_recorder {
    ovl_memory memory; // its own, so that running out does not fail the world
    ovl_coder coder;
    ovl_tracker *tracker;
    bool queries;
    atomic_bool locked;  // for threads with a const world; a call that changes it has it to itself
    atomic_int status;   // the coder's, for those threads to read
    ovl_callbacks hosts; // the callbacks that the host set
    bool hosts_written;

    bool in_silent_callback;   // the innermost callback has made no call yet
    uint64_t silent_callbacks; // since the last record
    uint64_t digest;           // of the frame's events so far
    size_t geometry_cursor;

    // The snapshots that were filled while it ran. A replay fills its own, so restoring one needs no save.
    const ovl_snapshot *snapshots[OVL_MOST_SNAPSHOTS];
    unsigned next_snapshot;
};

ovl_status ovl_recorder_status(const ovl_recorder *self)
{
    return (ovl_status)atomic_load_explicit(&self->status, memory_order_relaxed);
}

static void publish_status(ovl_recorder *self)
{
    atomic_store_explicit(&self->status, (int)self->coder.fault.status, memory_order_relaxed);
}

static void write_opcode(ovl_recorder *self, ovl_opcode opcode)
{
    if (self->in_silent_callback) {
        ovl_code_byte(&self->coder, &(uint8_t){OVL_RECORD_CALLBACK});
        ovl_code_u64(&self->coder, &self->silent_callbacks);
    }
    self->in_silent_callback = false;
    self->silent_callbacks = 0;
    ovl_code_byte(&self->coder, &(uint8_t){(uint8_t)opcode});
}

void ovl_record(ovl_recorder *self, ovl_call *call)
{
    if (!ovl_is_sound(&self->coder))
        return;
    // Callbacks matter only to the calls after them, so those that are replaced unused are left out.
    if (!self->hosts_written && call->opcode != OVL_CALL_load) {
        const ovl_callbacks *hosts = &self->hosts;
        ovl_callback_set set = {hosts->handler, hosts->before_attach, hosts->after_attach, hosts->should_sync,
                                hosts->handled_kinds};
        self->hosts_written = true;
        ovl_record(self, &(ovl_call){.set_callbacks = {OVL_CALL_set_callbacks, set}});
    }
    write_opcode(self, call->opcode);
    ovl_code_call(&self->coder, call);
    if (call->opcode == OVL_CALL_load)
        ovl_write_state(&self->coder, self->tracker->scene, &self->tracker->delivery.pending);
    publish_status(self);
}

static void end_frame(ovl_recorder *self, ovl_events events, ovl_block_end end)
{
    ovl_end_frame(&self->coder, events.frame, ovl_digest_events(self->digest, &events), end);
    self->digest = 0;
    ovl_drop_unused_geometry(&self->coder, &self->geometry_cursor);
    publish_status(self);
}

void ovl_record_end_of_frame(ovl_recorder *self, ovl_events events)
{
    end_frame(self, events, OVL_ENDS_FRAME);
}

void ovl_record_clearing(ovl_recorder *self)
{
    ovl_events pending = ovl_pending_in(self->tracker);
    self->digest = ovl_digest_events(self->digest, &pending);
    if (pending.count > 0)
        ovl_record(self, &(ovl_call){OVL_CALL_clear_pending_events});
}

void ovl_abandon_recording(ovl_recorder *self)
{
    ovl_set_fault(&self->coder.fault, OVL_ERROR_WORLD_FAILED, "the world failed");
    publish_status(self);
}

static void leave_callback(ovl_recorder *self, ovl_opcode how)
{
    if (self->in_silent_callback && how == OVL_RECORD_RETURN)
        self->silent_callbacks++;
    else
        write_opcode(self, how);
    self->in_silent_callback = false;
}

static void pass_on_event(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    ovl_recorder *self = context;
    self->in_silent_callback = true;
    self->hosts.handler(self->hosts.context, world, event, contact);
    leave_callback(self, OVL_RECORD_RETURN);
}

static void pass_on_before_attach(void *context, ovl_world *world, ovl_actor actor)
{
    ovl_recorder *self = context;
    self->in_silent_callback = true;
    self->hosts.before_attach(self->hosts.context, world, actor);
    leave_callback(self, OVL_RECORD_RETURN);
}

static void pass_on_after_attach(void *context, ovl_world *world, ovl_actor actor)
{
    ovl_recorder *self = context;
    self->in_silent_callback = true;
    self->hosts.after_attach(self->hosts.context, world, actor);
    leave_callback(self, OVL_RECORD_RETURN);
}

static bool pass_on_should_sync(void *context, const ovl_world *world, ovl_actor actor, bool sync)
{
    ovl_recorder *self = context;
    self->in_silent_callback = true;
    bool answer = self->hosts.should_sync(self->hosts.context, world, actor, sync);
    leave_callback(self, answer == sync ? OVL_RECORD_RETURN : OVL_RECORD_RETURN_OPPOSITE);
    return answer;
}

void ovl_intercept_callbacks(ovl_recorder *self)
{
    ovl_callbacks *worlds = &self->tracker->delivery.callbacks;
    self->hosts = *worlds;
    self->hosts_written = false;
    worlds->context = self;
    worlds->handler = worlds->handler ? pass_on_event : NULL;
    worlds->before_attach = worlds->before_attach ? pass_on_before_attach : NULL;
    worlds->after_attach = worlds->after_attach ? pass_on_after_attach : NULL;
    worlds->should_sync = worlds->should_sync ? pass_on_should_sync : NULL;
}

// OVL_MOST_SNAPSHOTS if it has no number.
static unsigned number_of(const ovl_recorder *self, const ovl_snapshot *snapshot)
{
    unsigned number = 0;
    while (number < OVL_MOST_SNAPSHOTS && self->snapshots[number] != snapshot)
        number++;
    return number;
}

void ovl_record_save(ovl_recorder *self, const ovl_snapshot *snapshot)
{
    ovl_lock(&self->locked);
    unsigned number = number_of(self, snapshot);
    if (number == OVL_MOST_SNAPSHOTS)
        number = self->next_snapshot++ % OVL_MOST_SNAPSHOTS;
    self->snapshots[number] = snapshot;
    ovl_record(self, &(ovl_call){.save = {OVL_CALL_save, number}});
    ovl_unlock(&self->locked);
}

// A snapshot that the replay will not have is written out in full, as a load.
void ovl_record_restore(ovl_recorder *self, const ovl_snapshot *snapshot)
{
    unsigned number = snapshot ? number_of(self, snapshot) : OVL_MOST_SNAPSHOTS;
    if (number < OVL_MOST_SNAPSHOTS)
        ovl_record(self, &(ovl_call){.restore = {OVL_CALL_restore, number}});
    else
        ovl_record(self, &(ovl_call){OVL_CALL_load});
}

bool ovl_records_queries(const ovl_recorder *self)
{
    return self->queries && ovl_recorder_status(self) == OVL_OK;
}

void ovl_record_query(ovl_recorder *self, ovl_call *call)
{
    ovl_lock(&self->locked);
    ovl_record(self, call);
    ovl_unlock(&self->locked);
}

ovl_recorder *ovl_create_recorder(ovl_tracker *tracker, const ovl_recording_def *def)
{
    ovl_memory memory;
    ovl_memory_init(&memory, &tracker->memory->hook);
    ovl_recorder *self = ovl_allocate(&memory, sizeof *self);
    if (!self)
        return NULL;
    *self = (ovl_recorder){.memory = memory, .tracker = tracker, .queries = def->queries};
    ovl_intercept_callbacks(self);
    ovl_start_writing(&self->coder, &self->memory, OVL_FILE_RECORDING, def->write, def->context);
    self->coder.name = def->name;
    self->coder.workers = tracker->workers;
    ovl_record(self, &(ovl_call){OVL_CALL_load});
    ovl_record(self, &(ovl_call){.set_limits = {OVL_CALL_set_limits, ovl_limits_of(tracker)}});
    ovl_write_block(&self->coder, OVL_ENDS_NOTHING);
    publish_status(self);
    return self;
}

ovl_fault ovl_destroy_recorder(ovl_recorder *self)
{
    end_frame(self, ovl_pending_in(self->tracker), OVL_ENDS_FILE);
    ovl_fault fault = self->coder.fault;
    self->tracker->delivery.callbacks = self->hosts;
    ovl_free_coder(&self->coder);
    ovl_memory memory = self->memory;
    ovl_release(&memory, self, sizeof *self);
    return fault;
}
