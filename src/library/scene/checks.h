// Checks on the values that a scene is given, by a caller or by a file.
#pragma once

#include "base/refusal.h"
#include "scene/scene.h"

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
ovl_status ovl_check_vector(ovl_refusal *why, ovl_vec3 vector, const char *what);
ovl_status ovl_check_rotation(ovl_refusal *why, ovl_quat rotation, const char *what);
ovl_status ovl_check_transform(ovl_refusal *why, const ovl_transform *transform, unsigned parts);

// Checks `parts` of a transform, and normalises its rotation if that is one of them.
ovl_status ovl_accept_transform(ovl_refusal *why, ovl_transform *transform, unsigned parts);

// Checks a shape, and fills in the sizes that its kind does not read.
ovl_status ovl_accept_shape(ovl_refusal *why, ovl_shape *shape);

// The same for a component's, which is the geometry if there is one.
ovl_status ovl_accept_component_shape(ovl_refusal *why, ovl_shape *shape, const ovl_geometry *geometry);

// The same for a query's, and gives its volume.
static inline ovl_status ovl_accept_placed(ovl_refusal *why, const ovl_placed_shape *given,
                                           ovl_volume *volume)
{
    if (!given)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "the shape is null");
    ovl_placed_shape placed = *given;
    if (placed.geometry)
        placed.shape.kind = OVL_SHAPE_GEOMETRY;
    else if (placed.shape.kind == OVL_SHAPE_NONE || placed.shape.kind == OVL_SHAPE_GEOMETRY)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "no primitive or geometry is given");
    else
        OVL_TRY(ovl_accept_shape(why, &placed.shape));
    OVL_TRY(ovl_accept_transform(why, &placed.transform, OVL_ALL_PARTS));
    *volume = ovl_make_volume(&placed.shape, &placed.transform);
    volume->geometry = placed.geometry;
    return OVL_OK;
}

static inline ovl_status ovl_check_number_type(ovl_refusal *why, ovl_number_type type)
{
    return (unsigned)type <= OVL_FLOAT
               ? OVL_OK
               : OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "the number type is unknown");
}

ovl_status ovl_check_filter(ovl_refusal *why, const ovl_filter *filter);
ovl_status ovl_check_centimetres_per_unit(ovl_refusal *why, double centimetres);
ovl_status ovl_check_ignores(ovl_refusal *why, const ovl_actor *actors, size_t count);

// That `parent` (a slot) has the socket and room below it. `component` is OVL_NONE if it is new.
ovl_status ovl_check_attachment(ovl_refusal *why, const ovl_scene *scene, uint32_t component, uint32_t parent,
                                int32_t socket);

// Whether a component's links are all ones that calls could have left. An update ends every link of a pair
// that may not overlap, so only a deferred scope at or above one side can keep such a link.
bool ovl_are_links_possible(const ovl_scene *scene, uint32_t component);

static inline bool ovl_is_null(uint32_t index, uint32_t generation)
{
    return index == 0 && generation == 0;
}
