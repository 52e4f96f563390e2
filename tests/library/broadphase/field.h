// Random bodies, and a way into the broadphase that holds them.
#pragma once

#include "tests/library/api/fixture.h"
#include "tests/model/dice.h"

#include "api/world.h"
#include "broadphase/state.h"

static inline ovl_broadphase *broadphase_of(const ovl_world *world)
{
    return world->tracker.broadphase;
}

// Fills `kernels` with all that this processor runs, the scalar one first, and returns their number.
enum {
    MOST_KERNELS = 3
};
size_t available_kernels(ovl_kernel kernels[MOST_KERNELS]);

// Each part is within `reach` of zero.
ovl_vec3 random_vector(dice *d, double reach);
ovl_quat random_turn(dice *d);

// A box, sphere or capsule whose half extents are up to `size`. Half are turned, and none has events.
ovl_component_def random_body(dice *d, ovl_vec3 position, double size);

static inline ovl_volume volume_of_def(const ovl_component_def *def)
{
    return ovl_make_volume(&def->shape, &def->transform);
}
