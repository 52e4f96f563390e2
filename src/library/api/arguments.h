// Checks on what callers pass. `world` only receives the message, and may be null.
#pragma once

#include "api/world.h"

// Lays the caller's struct over `def`, which holds the defaults. Both begin with their size.
// New fields go after a struct's old size, never into its padding.
ovl_status ovl_read_def(ovl_world *world, void *def, const void *given);

// Gives the caller as much of `full` as fits in `size` bytes, and zeros for what it lacks.
void ovl_write_sized(void *out, size_t size, const void *full, size_t full_size);

// False for NaN too. Unlike `<=`, these comparisons do not trap on it.
static inline bool ovl_is_in_range(ovl_vec3 v)
{
    return islessequal(fabs(v.x), OVL_MAX_COORDINATE) & islessequal(fabs(v.y), OVL_MAX_COORDINATE) &
           islessequal(fabs(v.z), OVL_MAX_COORDINATE);
}

static inline bool ovl_is_rotation(ovl_quat q)
{
    return ovl_is_unit(q) || (isfinite(q.x) && isfinite(q.y) && isfinite(q.z) && isfinite(q.w) &&
                              (q.x != 0 || q.y != 0 || q.z != 0 || q.w != 0));
}

// `what` names the value in the message.
ovl_status ovl_check_vector(ovl_world *world, ovl_vec3 vector, const char *what);
ovl_status ovl_check_rotation(ovl_world *world, ovl_quat rotation, const char *what);
ovl_status ovl_check_transform(ovl_world *world, const ovl_transform *transform, unsigned parts);

// Checks `parts` of a transform, and normalises its rotation if that is one of them.
ovl_status ovl_accept_transform(ovl_world *world, ovl_transform *transform, unsigned parts);

// Checks a shape, and fills in the sizes that its kind does not read.
ovl_status ovl_accept_shape(ovl_world *world, ovl_shape *shape);

// The same for a component's, which is the geometry if there is one.
ovl_status ovl_accept_component_shape(ovl_world *world, ovl_shape *shape, const ovl_geometry *geometry);

ovl_status ovl_check_filter(ovl_world *world, const ovl_filter *filter);
ovl_status ovl_check_centimetres_per_unit(ovl_world *world, double centimetres);
ovl_status ovl_check_ignores(ovl_world *world, const ovl_actor *actors, size_t count);

// That a list with items is not null.
ovl_status ovl_check_list(ovl_world *world, const void *items, size_t count, const char *what);

// That `parent` (a slot) has the socket and room below it. `component` is OVL_NONE if it is new.
ovl_status ovl_check_attachment(ovl_world *world, uint32_t component, uint32_t parent, int32_t socket);

static inline bool ovl_is_null(uint32_t index, uint32_t generation)
{
    return index == 0 && generation == 0;
}
