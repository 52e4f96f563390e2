// The world's callbacks are replaced with ones that note each visit and pass it on. A callback that makes no
// call is only counted. One that does gets a record with the count of those before it.
//
// Queries come from any thread, between the calls that change the world. Each thread drafts its own in a
// lane, with no lock. A lane goes into the file when it is full, and all do before the next change.
#include "serial/recorder.h"

#include "base/lock.h"
#include "serial/checksum.h"
#include "serial/frames.h"
#include "serial/shapes.h"
#include "serial/state.h"

#include <errno.h>

enum {
    SHARED_LANE = OVL_LANES - 1, // for threads that find the others taken; it has no draft
    DRAFT_BYTES = 8192
};

typedef struct draft {
    _Alignas(OVL_CACHE_LINE) ovl_coder coder;
    unsigned char bytes[DRAFT_BYTES];
} draft;

struct ovl_recorder {
    ovl_memory memory; // its own, so that running out does not fail the world
    ovl_coder coder;
    ovl_tracker *tracker;
    atomic_bool locked;  // for threads with a const world; a call that changes it has it to itself
    ovl_callbacks hosts; // the callbacks that the host set
    bool hosts_written;

    bool in_silent_callback;   // the innermost callback has made no call yet
    uint64_t silent_callbacks; // since the last record
    uint64_t digest;           // of the frame's events so far
    size_t geometry_cursor;

    // The snapshots that were filled while it ran. A replay fills its own, so restoring one needs no save.
    ovl_roster snapshots;

    // Every query reads these, and few write them.
    _Alignas(OVL_CACHE_LINE) atomic_int status; // the coder's
    bool queries;
    atomic_bool drafted;                  // since the last change
    atomic_uintptr_t owners[SHARED_LANE]; // the threads that have asked in this frame, and then zeros

    ovl_question latest_questions[OVL_LANES];
    draft drafts[SHARED_LANE];
};

ovl_status ovl_recorder_status(const ovl_recorder *self)
{
    return (ovl_status)atomic_load_explicit(&self->status, memory_order_relaxed);
}

static void publish_status(ovl_recorder *self)
{
    if (!ovl_is_sound(&self->coder))
        atomic_store_explicit(&self->status, (int)self->coder.fault.status, memory_order_relaxed);
}

static void begin_record(ovl_recorder *self)
{
    if (self->in_silent_callback) {
        ovl_code_byte(&self->coder, &(uint8_t){OVL_RECORD_CALLBACK});
        ovl_code_u64(&self->coder, &self->silent_callbacks);
    }
    self->in_silent_callback = false;
    self->silent_callbacks = 0;
}

static void write_call(ovl_coder *coder, ovl_call *call)
{
    ovl_code_byte(coder, &(uint8_t){(uint8_t)call->opcode});
    ovl_code_call(coder, call);
}

static void file_draft(ovl_recorder *self, draft *lane)
{
    if (lane->coder.at == lane->bytes)
        return;
    begin_record(self);
    ovl_code_bytes(&self->coder, lane->bytes, (size_t)(lane->coder.at - lane->bytes));
    lane->coder.at = lane->bytes;
}

// No query is in progress.
static void file_drafts(ovl_recorder *self)
{
    if (!atomic_load_explicit(&self->drafted, memory_order_relaxed))
        return;
    atomic_store_explicit(&self->drafted, false, memory_order_relaxed);
    for (size_t lane = 0; lane < SHARED_LANE && self->owners[lane]; lane++)
        file_draft(self, &self->drafts[lane]);
}

static bool may_bring_geometry(const ovl_call *call)
{
    return call->opcode == OVL_CALL_create_component || call->opcode == OVL_CALL_create_components ||
           call->opcode == OVL_CALL_change_component;
}

void ovl_record(ovl_recorder *self, ovl_call *call)
{
    if (!ovl_is_sound(&self->coder))
        return;
    file_drafts(self);
    // Callbacks matter only to the calls after them, so those that are replaced unused are left out.
    if (!self->hosts_written && call->opcode != OVL_CALL_load) {
        const ovl_callbacks *hosts = &self->hosts;
        ovl_callback_set set = {hosts->handler, hosts->before_attach, hosts->after_attach, hosts->should_sync,
                                hosts->handled_kinds};
        self->hosts_written = true;
        ovl_record(self, &(ovl_call){.set_callbacks = {OVL_CALL_set_callbacks, set}});
    }
    if (may_bring_geometry(call)) // a host that never steps ends no frame
        ovl_drop_unused_geometry(&self->coder, &self->geometry_cursor);
    begin_record(self);
    write_call(&self->coder, call);
    if (call->opcode == OVL_CALL_load)
        ovl_write_state(&self->coder, self->tracker->scene, &self->tracker->delivery.pending);
    publish_status(self);
}

static void end_frame(ovl_recorder *self, ovl_events events, ovl_block_end end)
{
    file_drafts(self);
    for (size_t lane = 0; lane < SHARED_LANE && self->owners[lane]; lane++)
        self->owners[lane] = 0;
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

void ovl_record_dropping(ovl_recorder *self, size_t kept)
{
    ovl_events pending = ovl_pending_in(self->tracker);
    self->digest = ovl_digest_events(self->digest, &pending);
    ovl_record(self, &(ovl_call){.drop_events = {OVL_CALL_drop_events, kept}});
}

void ovl_abandon_recording(ovl_recorder *self)
{
    ovl_set_fault(&self->coder.fault, OVL_ERROR_WORLD_FAILED, "the world failed");
    publish_status(self);
}

static void leave_callback(ovl_recorder *self, ovl_opcode how)
{
    file_drafts(self);
    if (self->in_silent_callback && how == OVL_RECORD_RETURN) {
        self->silent_callbacks++;
    } else {
        begin_record(self);
        ovl_code_byte(&self->coder, &(uint8_t){(uint8_t)how});
    }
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

// A thread with a const world writes to the file between these two.
static void take_file(ovl_recorder *self)
{
    ovl_lock(&self->locked);
    self->coder.holds = true;
}

static void give_file_back(ovl_recorder *self)
{
    self->coder.holds = false;
    publish_status(self);
    ovl_unlock(&self->locked);
}

// It may come before queries that were asked earlier and are still in their lanes, as neither affects the
// other.
void ovl_record_save(ovl_recorder *self, ovl_roster_entry *snapshot)
{
    take_file(self);
    unsigned number = ovl_join_roster(&self->snapshots, snapshot);
    begin_record(self);
    write_call(&self->coder, &(ovl_call){.save = {OVL_CALL_save, number}});
    give_file_back(self);
}

// A snapshot that the replay will not have is written out in full, as a load.
void ovl_record_restore(ovl_recorder *self, const ovl_roster_entry *snapshot)
{
    unsigned number = ovl_number_on_roster(&self->snapshots, snapshot);
    if (number < OVL_MOST_SNAPSHOTS)
        ovl_record(self, &(ovl_call){.restore = {OVL_CALL_restore, number}});
    else
        ovl_record(self, &(ovl_call){OVL_CALL_load});
}

bool ovl_records_queries(const ovl_recorder *self)
{
    return self->queries && ovl_recorder_status(self) == OVL_OK;
}

static unsigned find_lane(ovl_recorder *self)
{
    uintptr_t thread = (uintptr_t)&errno; // C gives each thread its own
    unsigned lane = 0;
    for (; lane < SHARED_LANE; lane++) {
        uintptr_t owner = atomic_load_explicit(&self->owners[lane], memory_order_relaxed);
        if (owner == thread ||
            (!owner && atomic_compare_exchange_strong(&self->owners[lane], &owner, thread)))
            break;
    }
    return lane;
}

// A failure leaves the lane as it was.
static bool draft_query(ovl_recorder *self, unsigned lane, ovl_call *call)
{
    ovl_coder *coder = &self->drafts[lane].coder;
    unsigned char *start = coder->at;
    ovl_question latest = self->latest_questions[lane];
    write_call(coder, call);
    if (OVL_UNLIKELY(!ovl_is_sound(coder))) {
        coder->fault = (ovl_fault){0};
        coder->at = start;
        self->latest_questions[lane] = latest;
        return false;
    }
    if (!atomic_load_explicit(&self->drafted, memory_order_relaxed))
        atomic_store_explicit(&self->drafted, true, memory_order_relaxed);
    return true;
}

void ovl_record_query(ovl_recorder *self, ovl_call *call)
{
    unsigned lane = find_lane(self);
    if (lane != SHARED_LANE && draft_query(self, lane, call))
        return;
    take_file(self);
    if (lane != SHARED_LANE)
        file_draft(self, &self->drafts[lane]);
    self->coder.lane = lane;
    begin_record(self);
    write_call(&self->coder, call);
    give_file_back(self);
}

static void start_lanes(ovl_recorder *self)
{
    ovl_start_lanes(&self->coder, self->latest_questions);
    for (unsigned lane = 0; lane < SHARED_LANE; lane++) {
        unsigned char *bytes = self->drafts[lane].bytes;
        self->drafts[lane].coder = (ovl_coder){.version = OVL_FORMAT_VERSION,
                                               .at = bytes,
                                               .end = bytes + DRAFT_BYTES,
                                               .latest_questions = self->latest_questions,
                                               .lane = lane,
                                               .drafts = true};
    }
}

ovl_recorder *ovl_create_recorder(ovl_tracker *tracker, const ovl_recording_def *def)
{
    ovl_memory memory;
    ovl_memory_init(&memory, &tracker->memory->hook);
    ovl_recorder *self = ovl_allocate(&memory, sizeof *self);
    if (!self)
        return NULL;
    memset(self, 0, offsetof(ovl_recorder, drafts));
    self->memory = memory;
    self->tracker = tracker;
    self->queries = def->queries;
    ovl_intercept_callbacks(self);
    ovl_start_writing(&self->coder, &self->memory, OVL_FILE_RECORDING, def->write, def->context);
    start_lanes(self);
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
    ovl_empty_roster(&self->snapshots);
    ovl_free_coder(&self->coder);
    ovl_memory memory = self->memory;
    ovl_release(&memory, self, sizeof *self);
    return fault;
}
