// Makes a recording's calls again. Most need nothing but their row of serial/call_table.h.
#include "api/replay.h"
#include "api/world.h"
#include "query/bulk_queries.h"

#include <stdio.h>

void ovl_depart(ovl_replay *self, const char *how)
{
    if (!ovl_is_of_earlier_release(self))
        ovl_set_fault(&self->coder.fault, OVL_ERROR_DEPARTED, how);
    else if (!self->departure.departed && ovl_is_sound(&self->coder))
        self->departure = (ovl_departure){.departed = true, .frame = self->frames.frame};
}

static void check_status(ovl_replay *self, ovl_status status)
{
    const char *reason = self->world->why.message[0] ? self->world->why.message : ovl_status_message(status);
    if (status == OVL_OK || !ovl_is_sound(&self->coder))
        return;
    if (status == OVL_ERROR_OUT_OF_MEMORY) {
        ovl_run_out_of_memory(&self->coder);
        return;
    }
    snprintf(self->cause, sizeof self->cause, "a call is refused: %.160s", reason);
    ovl_depart(self, self->cause);
    if (!ovl_is_sound(&self->coder))
        return;
    self->departure.refused_calls++;
    if (self->observer.on_refusal)
        self->observer.on_refusal(self->observer.context);
}

static void report_cast(ovl_replay *self, const ovl_cast_def *def, const ovl_cast_hit *hits, size_t count)
{
    if (!self->def.on_cast)
        return;
    ovl_send_pending_events(self);
    self->def.on_cast(self->def.context, def, hits, count);
}

// A call that passes a limit may have been carried out all the same, as the recorded one was.
static ovl_status unless_carried_out(const ovl_replay *self, ovl_status status)
{
    return status == OVL_ERROR_LIMIT && ovl_was_carried_out(self->world) ? OVL_OK : status;
}

static ovl_status replay_step(ovl_replay *self, const ovl_step_call *call)
{
    (void)call;
    self->outlook = OVL_OUTLOOK_RETIRED; // whatever its handlers do
    OVL_TRY(unless_carried_out(self, ovl_step(self->world)));
    ovl_retire_events(self, ovl_step_events(self->world));
    return OVL_OK;
}

static ovl_status replay_clear_pending_events(ovl_replay *self, const ovl_clear_pending_events_call *call)
{
    (void)call;
    ovl_retire_events(self, ovl_pending_events(self->world));
    return ovl_clear_pending_events(self->world);
}

static ovl_status replay_drop_events(ovl_replay *self, const ovl_drop_events_call *call)
{
    OVL_TRY(ovl_enter_from_outside(self->world));
    ovl_events pending = ovl_pending_events(self->world);
    ovl_retire_events(self, pending);
    self->events_sent = call->kept < pending.count ? (size_t)call->kept : pending.count;
    ovl_drop_events(self->world, self->events_sent);
    return OVL_OK;
}

static ovl_status replay_load(ovl_replay *self, const ovl_load_call *call)
{
    (void)call;
    ovl_forget_pending_events(self);
    return ovl_load_state(self->world, &self->coder);
}

static ovl_status replay_save(ovl_replay *self, const ovl_save_call *call)
{
    ovl_snapshot **snapshot = &self->snapshots[call->snapshot];
    if (!*snapshot)
        OVL_TRY(ovl_create_snapshot(&self->memory.hook, snapshot));
    return ovl_save(self->world, *snapshot);
}

static ovl_status replay_restore(ovl_replay *self, const ovl_restore_call *call)
{
    ovl_forget_pending_events(self);
    return ovl_restore(self->world, self->snapshots[call->snapshot]);
}

static ovl_status replay_set_callbacks(ovl_replay *self, const ovl_set_callbacks_call *call)
{
    const ovl_callback_set *set = &call->callbacks;
    const ovl_callbacks *all = &self->stand_ins;
    self->callbacks = (ovl_callbacks){sizeof *all,
                                      set->handled_kinds,
                                      self,
                                      set->handler ? all->handler : NULL,
                                      set->before_attach ? all->before_attach : NULL,
                                      set->after_attach ? all->after_attach : NULL,
                                      set->should_sync ? all->should_sync : NULL};
    return ovl_set_callbacks(self->world, &self->callbacks);
}

// No recording can go on from this, as its later calls would be made on the wrong things.
static ovl_status check_handle(ovl_replay *self, const void *made, const void *recorded)
{
    if (memcmp(made, recorded, sizeof(ovl_component)) != 0)
        ovl_set_fault(&self->coder.fault, OVL_ERROR_DEPARTED,
                      "something new gets another handle than it did");
    return OVL_OK;
}

// Returns how many of the spare slots have been freed since the outermost call began. They come first.
static uint32_t take_earlier_spare(const ovl_spares *spares, uint32_t *earlier)
{
    uint32_t later = spares->count - *earlier;
    *earlier -= *earlier > 0;
    return later;
}

// A handler could not have a slot that was freed in the same outermost call. If its calls are made
// afterwards, they must pass those slots over to get the recorded handles.
static ovl_status prepare_slots(ovl_replay *self, bool for_component, bool for_actor)
{
    const ovl_scene_counts *counts = &self->world->scene.counts;
    if (!ovl_is_of_earlier_release(self))
        return OVL_OK;
    uint32_t components =
        for_component ? take_earlier_spare(&counts->spare_components, &self->earlier_spare_components) : 0;
    uint32_t actors = for_actor ? take_earlier_spare(&counts->spare_actors, &self->earlier_spare_actors) : 0;
    return components || actors ? ovl_pass_over_slots(self->world, components, actors) : OVL_OK;
}

static ovl_status replay_create_actor(ovl_replay *self, const ovl_create_actor_call *call)
{
    ovl_actor made;
    OVL_TRY(prepare_slots(self, false, true));
    OVL_TRY(unless_carried_out(self, ovl_create_actor(self->world, call->def, &made)));
    return check_handle(self, &made, &call->actor);
}

static ovl_status replay_create_component(ovl_replay *self, const ovl_create_component_call *call)
{
    ovl_component made;
    OVL_TRY(prepare_slots(self, true, call->def->actor.generation == 0));
    OVL_TRY(unless_carried_out(self, ovl_create_component(self->world, call->def, &made)));
    return check_handle(self, &made, &call->component);
}

static ovl_status replay_create_components(ovl_replay *self, const ovl_create_components_call *call)
{
    ovl_bulk_component_def def = *call->def;
    def.components = ovl_list_room(&self->coder, def.count, sizeof *def.components);
    OVL_TRY(unless_carried_out(self, ovl_create_components(self->world, &def, NULL)));
    for (size_t i = 0; i < def.count && ovl_is_sound(&self->coder); i++)
        check_handle(self, &def.components[i], &call->def->components[i]);
    return OVL_OK;
}

static ovl_status replay_destroy_components(ovl_replay *self, const ovl_destroy_components_call *call)
{
    return ovl_destroy_components(self->world, call->components, call->count, 0, NULL);
}

// The file has the arguments in another order than the function.
static ovl_status replay_pose_bones(ovl_replay *self, const ovl_pose_bones_call *call)
{
    return ovl_pose_bones(self->world, call->component, call->first, call->count, call->bones, call->parts);
}

static ovl_status check_found(ovl_replay *self, size_t count, ovl_found recorded)
{
    if (ovl_found_all(count).count != recorded.count)
        ovl_depart(self, "a query finds more or less than it did");
    return OVL_OK;
}

// As much room as the recorded caller used. A forged count cannot make it more than the world could fill, or
// for triangles, than the load limit.
typedef struct result_room {
    void *items;
    size_t capacity, count;
} result_room;

static result_room room_for(ovl_replay *self, ovl_found recorded, size_t item_size,
                            const ovl_query_filter *filter)
{
    size_t capacity = self->world->scene.counts.components;
    if (filter && filter->each_triangle)
        capacity =
            ovl_may_allocate(&self->coder, (uint64_t)recorded.stored * item_size) ? recorded.stored : 0;
    // An earlier release's caller who had room for all is taken to have it for all that is found now.
    if (!ovl_is_of_earlier_release(self) || recorded.stored < recorded.count)
        capacity = ovl_smaller(recorded.stored, capacity);
    if (OVL_TRY_RESERVE(&self->memory, self->results, capacity * item_size))
        return (result_room){self->results.items, capacity, 0};
    ovl_run_out_of_memory(&self->coder);
    return (result_room){NULL, capacity, 0};
}

static ovl_status replay_overlap_placed(ovl_replay *self, const ovl_overlap_placed_call *call)
{
    result_room room = room_for(self, call->found, sizeof(ovl_component), NULL);
    OVL_TRY(
        ovl_overlap_placed(self->world, &call->shape, call->filter, room.items, room.capacity, &room.count));
    return check_found(self, room.count, call->found);
}

static ovl_status replay_cast_all(ovl_replay *self, const ovl_cast_all_call *call)
{
    result_room room = room_for(self, call->found, sizeof(ovl_cast_hit), call->def->filter);
    OVL_TRY(ovl_cast_all(self->world, call->def, room.items, room.capacity, &room.count));
    report_cast(self, call->def, room.items, ovl_smaller(room.count, room.capacity));
    return check_found(self, room.count, call->found);
}

static ovl_status replay_find_near(ovl_replay *self, const ovl_find_near_call *call)
{
    result_room room = room_for(self, call->found, sizeof(ovl_near_hit), call->def->filter);
    OVL_TRY(ovl_find_near(self->world, call->def, room.items, room.capacity, &room.count));
    if (self->def.on_near) {
        ovl_send_pending_events(self);
        self->def.on_near(self->def.context, call->def, room.items, ovl_smaller(room.count, room.capacity));
    }
    return check_found(self, room.count, call->found);
}

static ovl_status report_nearest(ovl_replay *self, const ovl_cast_def *defs, const ovl_cast_hit *hits,
                                 size_t count, ovl_found recorded)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        bool met = hits[i].component.generation != 0;
        report_cast(self, &defs[i], &hits[i], met);
        found += met;
    }
    return check_found(self, found, recorded);
}

static ovl_status replay_cast_nearest(ovl_replay *self, const ovl_cast_nearest_call *call)
{
    ovl_cast_hit hit;
    OVL_TRY(ovl_cast_nearest(self->world, call->def, &hit));
    return report_nearest(self, call->def, &hit, 1, call->found);
}

static ovl_status replay_cast_nearest_batch(ovl_replay *self, const ovl_cast_nearest_batch_call *call)
{
    ovl_cast_hit *hits = ovl_list_room(&self->coder, call->count, sizeof *hits);
    OVL_TRY(ovl_cast_nearest_batch(self->world, call->defs, call->count, hits, NULL));
    return report_nearest(self, call->defs, hits, call->count, call->found);
}

static ovl_status replay_cast_any(ovl_replay *self, const ovl_cast_any_call *call)
{
    bool met;
    OVL_TRY(ovl_cast_any(self->world, call->def, &met));
    return check_found(self, met, call->found);
}

static ovl_status replay_cast_any_batch(ovl_replay *self, const ovl_cast_any_batch_call *call)
{
    bool *met = ovl_list_room(&self->coder, call->count, sizeof *met);
    OVL_TRY(ovl_cast_any_batch(self->world, call->defs, call->count, met, NULL));
    size_t found = 0;
    for (size_t i = 0; i < call->count; i++)
        found += met[i];
    return check_found(self, found, call->found);
}

static ovl_status replay_cast_rays(ovl_replay *self, const ovl_cast_rays_call *call)
{
    ovl_bulk_ray_def def = *call->def;
    def.met = ovl_list_room(&self->coder, def.count, sizeof *def.met);
    def.hits = call->any ? NULL : ovl_list_room(&self->coder, def.count, sizeof *def.hits);
    OVL_TRY(ovl_cast_rays(self->world, &def, NULL));
    size_t found = 0;
    for (size_t i = 0; i < def.count; i++) {
        found += def.met[i];
        if (def.hits && self->def.on_cast) {
            ovl_entry_filter room;
            ovl_cast_def ray = ovl_ray_at(&def, i, &room);
            report_cast(self, &ray, &def.hits[i], def.met[i]);
        }
    }
    return check_found(self, found, call->found);
}

static ovl_status replay_overlap_shapes(ovl_replay *self, const ovl_overlap_shapes_call *call)
{
    ovl_bulk_overlap_def def = *call->def;
    def.counts = ovl_list_room(&self->coder, def.count, sizeof *def.counts);
    OVL_TRY(ovl_overlap_shapes(self->world, &def, NULL));
    size_t found = 0;
    for (size_t i = 0; i < def.count; i++)
        found += def.counts[i];
    return check_found(self, found, call->found);
}

static ovl_status dispatch(ovl_replay *self, const ovl_call *any)
{
    switch (any->opcode) {
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments bring their own commas
#define ARGUMENT(type, name, coding) , call->name
#define NO_RESULT , NULL
#define CALL(opcode, name, arguments)               \
    case opcode: {                                  \
        const ovl_##name##_call *call = &any->name; \
        return ovl_##name(self->world arguments);   \
    }
#define SPECIAL(opcode, name, arguments) \
    case opcode:                         \
        return replay_##name(self, &any->name);
#define QUERY SPECIAL
#include "serial/call_table.h"
        // NOLINTEND(bugprone-macro-parentheses)
    default:
        OVL_ASSERT(false); // reading a call refuses any other opcode
        return OVL_ERROR_DAMAGED;
    }
}

static const char *const call_names[OVL_OPCODE_COUNT] = {
#define CALL(opcode, name, arguments) [opcode] = "ovl_" #name,
#define SPECIAL CALL
#define QUERY CALL
#include "serial/call_table.h"
};

void ovl_make_call(ovl_replay *self, const ovl_call *any)
{
    self->world->why.message[0] = '\0'; // a call on a const world leaves none
    self->world->carried_out = false;
    const ovl_profiler *profiler = &self->world->workers.profiler;
    ovl_zone zone = {call_names[any->opcode], OVL_ZONE_CALL, 0};
    uint64_t begun = ovl_begin_zone(profiler, zone);
    ovl_status status = dispatch(self, any);
    ovl_end_zone(profiler, zone, begun);
    check_status(self, unless_carried_out(self, status));
}
