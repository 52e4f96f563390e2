// No walk may give NaN or infinity, whatever it was asked and whatever it found.
#pragma once

#include <math.h>
#include <overlap/overlap.h>

static inline bool is_finite_vector(ovl_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// True of anything that is not a character.
static inline bool has_finite_state(const ovl_world *world, ovl_component component)
{
    ovl_character_info info;
    return ovl_get_character(world, component, &info) != OVL_OK ||
           (is_finite_vector(info.velocity) && is_finite_vector(info.ground_normal) &&
            is_finite_vector(info.ground_velocity) && isfinite(info.ground_turn.w));
}
