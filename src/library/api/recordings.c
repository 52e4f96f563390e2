// The calls of recordings.h that make a recording.
#include "api/world.h"

ovl_status ovl_recording_status(const ovl_world *world)
{
    if (!world)
        return OVL_ERROR_INVALID_ARGUMENT;
    return world->recorder ? ovl_recorder_status(world->recorder) : OVL_OK;
}

bool ovl_is_recording(const ovl_world *world)
{
    return ovl_recording_status(world) == OVL_OK && world->recorder;
}

ovl_status ovl_stop_recording(ovl_world *world)
{
    OVL_USE_DEFAULT_MODE();
    if (!world)
        return OVL_ERROR_INVALID_ARGUMENT;
    if (ovl_in_callback(world))
        return ovl_refuse_plainly(&world->why, OVL_ERROR_IN_CALLBACK);
    if (!world->recorder)
        return OVL_OK;
    ovl_fault fault = ovl_destroy_recorder(world->recorder);
    world->recorder = NULL;
    return fault.status == OVL_OK
               ? OVL_OK
               : OVL_REFUSE(&world->why, fault.status, "the recording stopped: %s", fault.cause);
}

ovl_status ovl_start_recording(ovl_world *world, const ovl_recording_def *given)
{
    OVL_USE_DEFAULT_MODE();
    OVL_TRY(ovl_enter_from_outside(world));
    ovl_recording_def def = ovl_default_recording_def();
    OVL_TRY(ovl_read_def(&world->why, &def, given));
    if (!def.write)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "the write function is null");
    if (ovl_is_recording(world))
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "the world is being recorded already");
    ovl_stop_recording(world); // one that has failed
    world->recorder = ovl_create_recorder(&world->tracker, &def);
    if (!world->recorder)
        return ovl_refuse_plainly(&world->why, OVL_ERROR_OUT_OF_MEMORY);
    return ovl_is_recording(world) ? OVL_OK : ovl_stop_recording(world);
}
