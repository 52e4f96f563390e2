// The calls of events.h.
#include "api/world.h"

ovl_status ovl_set_callbacks(ovl_world *world, const ovl_callbacks *given)
{
    OVL_TRY(ovl_enter_from_outside(world));
    ovl_callbacks callbacks = ovl_default_callbacks();
    if (given)
        OVL_TRY(ovl_read_def(&world->why, &callbacks, given));
    ovl_delivery *delivery = &world->tracker.delivery;
    delivery->callbacks = callbacks;
    if (world->recorder)
        ovl_intercept_callbacks(world->recorder);
    return OVL_OK;
}

ovl_events ovl_step_events(const ovl_world *world)
{
    return world ? ovl_events_in(&world->stepper.events, world->stepper.frame) : (ovl_events){0};
}

ovl_events ovl_pending_events(const ovl_world *world)
{
    return world ? ovl_pending_in(&world->tracker) : (ovl_events){0};
}

ovl_status ovl_clear_pending_events(ovl_world *world)
{
    OVL_TRY(ovl_enter_from_outside(world));
    if (world->recorder)
        ovl_record_clearing(world->recorder);
    ovl_shorten_log(&world->tracker.delivery, 0);
    return ovl_leave(world);
}

void ovl_drop_events(ovl_world *world, size_t kept)
{
    if (world->recorder)
        ovl_record_dropping(world->recorder, kept);
    ovl_shorten_log(&world->tracker.delivery, kept);
    ovl_allow_for_events(world);
}

// Those that were never heard stay for as long as that leaves a useful share of the room.
ovl_status ovl_drop_surplus_events(ovl_world *world)
{
    const ovl_event_log *log = &world->tracker.delivery.pending;
    unsigned long long limit = ovl_pending_limit(log);
    bool loses = log->unheard > limit / 2;
    ovl_drop_events(world, loses ? 0 : log->unheard);
    if (!loses)
        return OVL_OK;
    world->carried_out = true;
    return OVL_REFUSE(&world->why, OVL_ERROR_LIMIT,
                      "pending events that no handler heard were dropped at the limit of %llu "
                      "(OVL_PENDING_EVENTS): step or clear sooner",
                      limit);
}
