// The call of profiling.h.
#include "api/world.h"

ovl_status ovl_set_profiler(ovl_world *world, const ovl_profiler *given)
{
    OVL_TRY(ovl_enter_from_outside(world));
    ovl_profiler profiler = ovl_default_profiler();
    if (given)
        OVL_TRY(ovl_read_def(&world->why, &profiler, given));
    world->workers.profiler = profiler;
    world->scene.counter = profiler.count_cost ? &world->workers.profiler : NULL;
    return OVL_OK;
}
