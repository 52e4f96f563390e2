// A build of the library that has only the calls by which one is recognised.
#include <overlap/overlap.h>

const char *ovl_version(void)
{
    return "0.0.0";
}

ovl_status ovl_create_world(const ovl_world_def *def, ovl_world **world)
{
    (void)def;
    *world = NULL;
    return OVL_ERROR_UNSUPPORTED;
}

ovl_status ovl_step(ovl_world *world)
{
    (void)world;
    return OVL_ERROR_UNSUPPORTED;
}
