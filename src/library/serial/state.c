// Saving and loading: the walk over the scene, and then the pending events.
#include "serial/state.h"

#define OVL_HASHES false
#include "serial/state_walk.h"

static void pass_events(ovl_pass *self, ovl_event_log *log)
{
    size_t count = log->events.count;
    ovl_pass_count_of(self, &count, sizeof(ovl_event) + sizeof(ovl_contact));
    for (size_t i = 0; i < count && ovl_goes_on(self); i++) {
        ovl_event event = ovl_is_loading(self) ? (ovl_event){0} : log->events.items[i];
        ovl_contact contact = ovl_has_contact(&event) ? log->contacts.items[event.contact] : (ovl_contact){0};
        event.kind = (uint16_t)ovl_code_choice(self->coder, event.kind, OVL_EVENT_AFTER_ATTACH + 1);
        event.flags =
            (uint16_t)ovl_code_choice(self->coder, event.flags, (OVL_EVENT_SWEPT | OVL_EVENT_DESTROYED) + 1);
        bool of_actors = event.kind > OVL_EVENT_END && event.kind != OVL_EVENT_HIT;
        ovl_pass_side(self, &event.self, of_actors, true);
        if (event.kind <= OVL_EVENT_HIT)
            ovl_pass_side(self, &event.other, of_actors, true);
        if (ovl_has_contact(&event))
            ovl_pass_contact(self, &contact);
        if (!ovl_loads(self))
            continue;
        if (ovl_has_contact(&event)) {
            event.contact = (uint32_t)log->contacts.count;
            OVL_PUSH(self->scene->memory, log->contacts, contact);
        }
        OVL_PUSH(self->scene->memory, log->events, event);
    }
    uint64_t heard = ovl_is_loading(self) ? 0 : count - log->unheard, allowance = log->allowance;
    if (self->coder->version >= 2) {
        ovl_code_u64(self->coder, &heard);
        ovl_code_u64(self->coder, &allowance);
    }
    if (OVL_LOADS_IF(self, heard <= count && allowance <= INT64_MAX, "the pending events are miscounted")) {
        log->unheard = count - (size_t)heard;
        log->allowance = allowance;
    }
}

void ovl_write_state(ovl_coder *coder, const ovl_scene *scene, const ovl_event_log *pending)
{
    ovl_pass self = {.scene = (ovl_scene *)scene, .coder = coder};
    ovl_indices by_creation = {0};
    if (!ovl_list_by_creation(scene, coder->memory, &by_creation))
        ovl_run_out_of_memory(coder);
    pass_scene(&self, &by_creation);
    pass_events(&self, (ovl_event_log *)pending);
    ovl_array_free(coder->memory, &by_creation.raw);
}

bool ovl_read_state(ovl_coder *coder, ovl_scene *scene, ovl_event_log *pending)
{
    ovl_pass self = {.scene = scene, .coder = coder};
    ovl_indices by_creation = {0};
    coder->saves_begun++;
    pass_scene(&self, &by_creation);
    pass_events(&self, pending);
    ovl_array_free(scene->memory, &by_creation.raw);
    return OVL_LOADS_IF(&self, !coder->holds_one_state || ovl_bytes_left(coder) == 0,
                        "other bytes follow its end");
}
