// The recorder.
//
// A call is written when it first runs a callback, or else when it returns. By then the world has accepted
// it, so its arguments are safe to read, and a refused call, which has no effect, is never written.
//
// The world's callbacks are replaced with ones that note each visit and pass it on. A callback that makes no
// call is only counted. One that does gets a record with the count of those before it.
#include "serial/recorder.h"

#include "api/arguments.h"
#include "base/lock.h"
#include "serial/checksum.h"
#include "serial/frames.h"
#include "serial/geometries.h"
#include "serial/saved.h"

// A call in progress that has not been written.
typedef struct unwritten_call {
    ovl_call call; // one that makes something stores the handle in here
    void *callers_handle;
} unwritten_call;

struct ovl_recorder {
    ovl_memory memory; // its own, so that running out does not fail the world
    ovl_coder coder;
    ovl_world *world;
    bool queries;
    atomic_bool locked;  // for threads with a const world; a call that changes it has it to itself
    atomic_int status;   // the coder's, for those threads to read
    ovl_callbacks hosts; // the callbacks that the host set
    bool hosts_written;

    unwritten_call *unwritten;
    bool in_silent_callback;   // the innermost callback has made no call yet
    uint64_t silent_callbacks; // since the last record
    uint64_t digest;           // of the frame's events so far
    size_t geometry_cursor;

    // The snapshots that were filled while it ran. A replay fills its own, so restoring one needs no save.
    const ovl_snapshot *snapshots[OVL_MOST_SNAPSHOTS];
    unsigned next_snapshot;
};

static bool is_running(const ovl_recorder *self)
{
    return self && atomic_load_explicit(&self->status, memory_order_relaxed) == OVL_OK;
}

static void publish_status(ovl_recorder *self)
{
    atomic_store_explicit(&self->status, (int)self->coder.fault.status, memory_order_relaxed);
}

static void write_kind(ovl_recorder *self, ovl_call_kind kind)
{
    if (self->in_silent_callback) {
        ovl_code_byte(&self->coder, &(uint8_t){OVL_RECORD_CALLBACK});
        ovl_code_u64(&self->coder, &self->silent_callbacks);
    }
    self->in_silent_callback = false;
    self->silent_callbacks = 0;
    ovl_code_byte(&self->coder, &(uint8_t){(uint8_t)kind});
}

static void write_call(ovl_recorder *self, ovl_call *call)
{
    if (!ovl_is_sound(&self->coder))
        return;
    // Callbacks matter only to the calls after them, so those that are replaced unused are left out.
    if (!self->hosts_written && call->kind != OVL_CALL_LOAD) {
        self->hosts_written = true;
        write_call(self, &(ovl_call){OVL_CALL_SET_CALLBACKS, .def = &self->hosts});
    }
    ovl_any_def room;
    write_kind(self, call->kind);
    ovl_code_call(&self->coder, call, &room, NULL);
    if (call->kind == OVL_CALL_LOAD)
        ovl_write_state(&self->coder, self->world);
    publish_status(self);
}

static void write_unwritten(ovl_recorder *self)
{
    unwritten_call *made = self->unwritten;
    self->unwritten = NULL;
    if (!made)
        return;
    write_call(self, &made->call);
    // Only now, since the caller may be storing the handle in the def itself.
    if (made->callers_handle)
        memcpy(made->callers_handle, made->call.result, sizeof(ovl_component));
}

static void end_frame(ovl_recorder *self, ovl_events events, ovl_block_end end)
{
    ovl_end_frame(&self->coder, events.frame, ovl_digest_events(self->digest, &events), end);
    self->digest = 0;
    ovl_drop_unused_geometry(&self->coder, &self->geometry_cursor);
    publish_status(self);
}

static void enter_callback(ovl_recorder *self)
{
    write_unwritten(self);
    self->in_silent_callback = true;
}

static void leave_callback(ovl_recorder *self, ovl_call_kind how)
{
    if (self->in_silent_callback && how == OVL_RECORD_RETURN)
        self->silent_callbacks++;
    else
        write_kind(self, how);
    self->in_silent_callback = false;
}

static void pass_on_event(void *context, ovl_world *world, const ovl_event *event, const ovl_contact *contact)
{
    ovl_recorder *self = context;
    enter_callback(self);
    self->hosts.handler(self->hosts.context, world, event, contact);
    leave_callback(self, OVL_RECORD_RETURN);
}

static void pass_on_before_attach(void *context, ovl_world *world, ovl_actor actor)
{
    ovl_recorder *self = context;
    enter_callback(self);
    self->hosts.before_attach(self->hosts.context, world, actor);
    leave_callback(self, OVL_RECORD_RETURN);
}

static void pass_on_after_attach(void *context, ovl_world *world, ovl_actor actor)
{
    ovl_recorder *self = context;
    enter_callback(self);
    self->hosts.after_attach(self->hosts.context, world, actor);
    leave_callback(self, OVL_RECORD_RETURN);
}

static bool pass_on_should_sync(void *context, const ovl_world *world, ovl_actor actor, bool sync)
{
    ovl_recorder *self = context;
    enter_callback(self);
    bool answer = self->hosts.should_sync(self->hosts.context, world, actor, sync);
    leave_callback(self, answer == sync ? OVL_RECORD_RETURN : OVL_RECORD_RETURN_OPPOSITE);
    return answer;
}

static void intercept_callbacks(ovl_recorder *self)
{
    ovl_callbacks *worlds = &self->world->tracker.delivery.callbacks;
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

// A snapshot that the replay will not have is written out in full, as a load.
static void name_snapshot(const ovl_recorder *self, ovl_call *restore)
{
    restore->choice = number_of(self, restore->def);
    if (restore->choice == OVL_MOST_SNAPSHOTS || ovl_snapshot_recorder(restore->def) != self)
        restore->kind = OVL_CALL_LOAD;
}

// For a call that has been accepted. `pending` has the events that were pending before it.
static void finish_call(ovl_recorder *self, ovl_call *call, const ovl_events *pending)
{
    switch (call->kind) {
    case OVL_CALL_SET_CALLBACKS:
        intercept_callbacks(self);
        return;
    case OVL_CALL_CLEAR_EVENTS:
        if (pending->count == 0)
            return;
        self->digest = ovl_digest_events(self->digest, pending); // clearing leaves the array as it was
        break;
    case OVL_CALL_RESTORE_SNAPSHOT:
        name_snapshot(self, call);
        break;
    default:
        break;
    }
    write_unwritten(self);
    if (call->kind == OVL_CALL_STEP)
        end_frame(self, ovl_step_events(self->world), OVL_ENDS_FRAME);
}

ovl_status ovl_make_and_record(ovl_world *world, const ovl_call *call)
{
    ovl_recorder *self = world->recorder;
    unwritten_call made = {*call, NULL};
    if (call->kind == OVL_CALL_CREATE_COMPONENT || (call->kind == OVL_CALL_CREATE_ACTOR && call->result)) {
        made.callers_handle = call->result;
        made.call.result =
            call->kind == OVL_CALL_CREATE_ACTOR ? (void *)&made.call.actor : &made.call.component;
    }
    ovl_events pending = ovl_pending_events(world);

    OVL_ASSERT(!self->unwritten);
    self->unwritten = &made;
    ovl_status status = ovl_carry_out(world, &made.call);
    if (status == OVL_OK)
        finish_call(self, &made.call, &pending);
    self->unwritten = NULL;
    if (ovl_world_status(world) != OVL_OK) {
        ovl_set_fault(&self->coder.fault, OVL_ERROR_WORLD_FAILED, "the world failed");
        publish_status(self);
    }
    return status;
}

bool ovl_records_queries(const ovl_world *world)
{
    return is_running(world->recorder) && world->recorder->queries;
}

void ovl_record_query(const ovl_world *world, const ovl_call *call)
{
    ovl_recorder *self = world->recorder;
    ovl_call query = *call;
    ovl_lock(&self->locked);
    write_call(self, &query);
    ovl_unlock(&self->locked);
}

void ovl_record_snapshot(const ovl_world *world, ovl_snapshot *snapshot)
{
    ovl_recorder *self = world->recorder;
    ovl_lock(&self->locked);
    unsigned number = number_of(self, snapshot);
    if (number == OVL_MOST_SNAPSHOTS)
        number = self->next_snapshot++ % OVL_MOST_SNAPSHOTS;
    self->snapshots[number] = snapshot;
    write_call(self, &(ovl_call){OVL_CALL_SAVE_SNAPSHOT, .choice = number});
    ovl_unlock(&self->locked);
}

static void write_opening(ovl_recorder *self)
{
    ovl_limits limits = ovl_limits_of(self->world);
    write_call(self, &(ovl_call){.kind = OVL_CALL_LOAD});
    write_call(self, &(ovl_call){OVL_CALL_SET_LIMITS, .def = &limits});
    ovl_write_block(&self->coder, OVL_ENDS_NOTHING);
    publish_status(self);
}

// Takes the recorder off its world, and gives the status that it had.
static ovl_status remove_recorder(ovl_recorder *self)
{
    ovl_fault fault = self->coder.fault;
    ovl_world *world = self->world;
    world->tracker.delivery.callbacks = self->hosts;
    world->recorder = NULL;
    ovl_free_coder(&self->coder);
    ovl_memory memory = self->memory;
    ovl_release(&memory, self, sizeof *self);
    return fault.status == OVL_OK ? OVL_OK
                                  : ovl_refuse(world, fault.status, "the recording stopped: %s", fault.cause);
}

ovl_status ovl_start_recording(ovl_world *world, const ovl_recording_def *given)
{
    OVL_TRY(ovl_enter_from_outside(world));
    ovl_recording_def def = ovl_default_recording_def();
    OVL_TRY(ovl_read_def(world, &def, given));
    if (!def.write)
        return ovl_refuse(world, OVL_ERROR_INVALID_ARGUMENT, "the write function is null");
    if (is_running(world->recorder))
        return ovl_refuse(world, OVL_ERROR_INVALID_ARGUMENT, "the world is being recorded already");

    ovl_memory memory;
    ovl_memory_init(&memory, &world->memory.hook);
    ovl_recorder *self = ovl_allocate(&memory, sizeof *self);
    if (!self)
        return ovl_refuse_plainly(world, OVL_ERROR_OUT_OF_MEMORY);
    *self = (ovl_recorder){.memory = memory, .world = world, .queries = def.queries};
    if (world->recorder)
        remove_recorder(world->recorder);
    world->recorder = self;
    intercept_callbacks(self);
    ovl_start_writing(&self->coder, &self->memory, OVL_FILE_RECORDING, def.write, def.context);
    self->coder.name = def.name;
    self->coder.workers = &world->workers;
    write_opening(self);
    return is_running(self) ? OVL_OK : remove_recorder(self);
}

bool ovl_is_recording(const ovl_world *world)
{
    return world && is_running(world->recorder);
}

ovl_status ovl_recording_status(const ovl_world *world)
{
    if (!world)
        return OVL_ERROR_INVALID_ARGUMENT;
    return world->recorder ? (ovl_status)atomic_load(&world->recorder->status) : OVL_OK;
}

ovl_status ovl_stop_recording(ovl_world *world)
{
    if (!world)
        return OVL_ERROR_INVALID_ARGUMENT;
    if (ovl_in_callback(world))
        return ovl_refuse_plainly(world, OVL_ERROR_IN_CALLBACK);
    if (!world->recorder)
        return OVL_OK;
    end_frame(world->recorder, ovl_pending_events(world), OVL_ENDS_FILE);
    return remove_recorder(world->recorder);
}
