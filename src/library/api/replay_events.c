// Which events a replay gives its host, and when. They are those that the live world gave up, by a step or a
// clearing, however the replay is driven and whatever was asked in between.
#include "api/replay.h"
#include "api/world.h"
#include "serial/checksum.h"

static bool replaces_events(ovl_opcode opcode)
{
    return opcode == OVL_CALL_load || opcode == OVL_CALL_restore;
}

static bool retires_events(ovl_opcode opcode)
{
    return opcode == OVL_CALL_step || opcode == OVL_CALL_clear_pending_events ||
           opcode == OVL_CALL_drop_events || opcode == OVL_NO_RECORD;
}

// A coder of its own passes over the records, so that the replay's sees them afresh.
void ovl_look_ahead(ovl_replay *self)
{
    if (self->outlook != OVL_OUTLOOK_UNKNOWN)
        return;
    const ovl_coder *own = &self->coder;
    ovl_question unused = self->latest_questions[0];
    ovl_coder ahead = {.reading = true,
                       .skims = true,
                       .version = own->version,
                       .at = own->at,
                       .end = own->end,
                       .fault = own->fault,
                       .memory = own->memory,
                       .memory_limit = own->memory_limit,
                       .motion = own->motion,
                       .latest_questions = &unused};
    ovl_opcode next = self->next;
    for (; ovl_is_sound(&ahead) && !replaces_events(next) && !retires_events(next);
         next = ovl_read_opcode(&ahead, &(uint64_t){0})) {
        ovl_call call;
        memset(&call, 0, sizeof call);
        call.opcode = next;
        if (next > OVL_RECORD_RETURN_OPPOSITE)
            ovl_code_call(&ahead, &call);
        ovl_forget_lists(&ahead);
    }
    self->outlook = retires_events(next) ? OVL_OUTLOOK_RETIRED : OVL_OUTLOOK_REPLACED;
    self->sends_early = true;
    ahead.motion = (ovl_motion){0}; // which was only borrowed
    ovl_free_coder(&ahead);
}

static void send_events(ovl_replay *self, ovl_events events)
{
    size_t sent = self->events_sent;
    self->events_sent = events.count;
    if (self->def.on_events && events.count > sent && ovl_world_status(self->world) == OVL_OK)
        self->def.on_events(self->def.context, &(ovl_events){events.items + sent, events.count - sent,
                                                             events.contacts, events.frame});
}

void ovl_send_pending_events(ovl_replay *self)
{
    ovl_events pending = ovl_pending_events(self->world);
    if (!self->def.on_events || pending.count == self->events_sent)
        return;
    ovl_look_ahead(self);
    if (self->outlook == OVL_OUTLOOK_RETIRED)
        send_events(self, pending);
}

void ovl_forget_pending_events(ovl_replay *self)
{
    self->events_sent = 0;
    self->outlook = OVL_OUTLOOK_UNKNOWN;
}

void ovl_retire_events(ovl_replay *self, ovl_events events)
{
    send_events(self, events);
    self->digest = ovl_digest_events(self->digest, &events);
    ovl_forget_pending_events(self);
}
