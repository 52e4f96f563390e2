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
