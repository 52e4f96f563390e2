// The state hash: the walk that saves a scene, with each field mixed in where it would be coded.
#include "serial/state.h"

#define OVL_HASHES true
#include "serial/state_walk.h"

uint64_t ovl_hash_state(const ovl_scene *scene)
{
    ovl_pass self = {.scene = (ovl_scene *)scene, .lanes = {1, 2, 3}};
    pass_scene(&self, NULL);
    uint64_t hash = 1;
    for (size_t i = 0; i < sizeof self.lanes / sizeof *self.lanes; i++)
        ovl_mix(&hash, self.lanes[i]);
    return hash ? hash : 1;
}
