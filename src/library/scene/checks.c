#include "scene/checks.h"

#include "scene/links.h"
#include "scene/transforms.h"

ovl_status ovl_check_vector(ovl_refusal *why, ovl_vec3 vector, const char *what)
{
    if (ovl_is_in_range(vector))
        return OVL_OK;
    if (!isfinite(vector.x) || !isfinite(vector.y) || !isfinite(vector.z))
        return OVL_REFUSE(why, OVL_ERROR_INVALID_NUMBER, "%s is not finite", what);
    return OVL_REFUSE(why, OVL_ERROR_LIMIT, "%s is past the limit of 1e15 (OVL_MAX_COORDINATE)", what);
}

ovl_status ovl_check_rotation(ovl_refusal *why, ovl_quat rotation, const char *what)
{
    return ovl_is_rotation(rotation)
               ? OVL_OK
               : OVL_REFUSE(why, OVL_ERROR_INVALID_NUMBER, "%s is a zero quaternion or is not finite", what);
}

ovl_status ovl_check_transform(ovl_refusal *why, const ovl_transform *transform, unsigned parts)
{
    if (parts & ~(unsigned)OVL_ALL_PARTS)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "parts has an unknown bit");
    if (parts & OVL_POSITION)
        OVL_TRY(ovl_check_vector(why, transform->position, "the position"));
    if (parts & OVL_ROTATION)
        OVL_TRY(ovl_check_rotation(why, transform->rotation, "the rotation"));
    return parts & OVL_SCALE ? ovl_check_vector(why, transform->scale, "the scale") : OVL_OK;
}

ovl_status ovl_accept_transform(ovl_refusal *why, ovl_transform *transform, unsigned parts)
{
    OVL_TRY(ovl_check_transform(why, transform, parts));
    ovl_transform accepted = ovl_identity();
    ovl_copy_parts(&accepted, transform, parts);
    if (parts & OVL_ROTATION)
        accepted.rotation = ovl_normalise(accepted.rotation);
    *transform = accepted;
    return OVL_OK;
}

ovl_status ovl_accept_shape(ovl_refusal *why, ovl_shape *shape)
{
    if ((unsigned)shape->kind > OVL_SHAPE_CAPSULE)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "the shape's kind is unknown");
    if (shape->kind == OVL_SHAPE_NONE)
        shape->size = (ovl_vec3){0, 0, 0};
    else if (shape->kind == OVL_SHAPE_SPHERE)
        *shape = ovl_sphere(shape->size.x);
    else if (shape->kind == OVL_SHAPE_CAPSULE)
        *shape = ovl_capsule(shape->size.x, shape->size.z);
    if (isless(shape->size.x, 0) || isless(shape->size.y, 0) || isless(shape->size.z, 0))
        return OVL_REFUSE(why, OVL_ERROR_INVALID_NUMBER, "the shape's size is negative");
    return ovl_check_vector(why, shape->size, "the shape's size");
}

ovl_status ovl_accept_component_shape(ovl_refusal *why, ovl_shape *shape, const ovl_geometry *geometry)
{
    if (!geometry && shape->kind == OVL_SHAPE_GEOMETRY)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "the shape is a geometry, but none is given");
    if (!geometry)
        return ovl_accept_shape(why, shape);
    *shape = (ovl_shape){OVL_SHAPE_GEOMETRY, {0, 0, 0}};
    return OVL_OK;
}

ovl_status ovl_check_centimetres_per_unit(ovl_refusal *why, double centimetres)
{
    if (isgreaterequal(centimetres, 1 / OVL_MAX_COORDINATE) && islessequal(centimetres, OVL_MAX_COORDINATE))
        return OVL_OK;
    return OVL_REFUSE(why, OVL_ERROR_INVALID_NUMBER, "centimetres_per_unit is not between 1e-15 and 1e15");
}

ovl_status ovl_check_ignores(ovl_refusal *why, const ovl_actor *actors, size_t count)
{
    if (count > OVL_MAX_IGNORES)
        return OVL_REFUSE(why, OVL_ERROR_LIMIT, "more ignored actors than the limit of %d (OVL_MAX_IGNORES)",
                          OVL_MAX_IGNORES);
    return ovl_check_list(why, actors, count, "ignores");
}

ovl_status ovl_check_filter(ovl_refusal *why, const ovl_filter *filter)
{
    if (filter->channel >= OVL_CHANNEL_COUNT)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "the channel is not below %d (OVL_CHANNEL_COUNT)",
                          OVL_CHANNEL_COUNT);
    uint8_t strongest = 0;
    for (int channel = 0; channel < OVL_CHANNEL_COUNT; channel++)
        strongest = filter->responses[channel] > strongest ? filter->responses[channel] : strongest;
    return strongest <= OVL_BLOCK ? OVL_OK
                                  : OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "a response is unknown");
}

ovl_status ovl_check_attachment(ovl_refusal *why, const ovl_scene *scene, uint32_t component, uint32_t parent,
                                int32_t socket)
{
    if (socket != OVL_NO_SOCKET && (parent == OVL_NONE || (uint32_t)socket >= ovl_bone_count(scene, parent)))
        return OVL_REFUSE(why, OVL_ERROR_UNKNOWN_BONE, "the parent has no socket %d", socket);
    if (parent == OVL_NONE)
        return OVL_OK;
    if (component != OVL_NONE && ovl_is_at_or_under(scene, parent, component))
        return ovl_refuse_plainly(why, OVL_ERROR_CYCLE);
    if (component != OVL_NONE && ovl_parent_of(scene, component) == parent)
        return OVL_OK;
    uint32_t height = component == OVL_NONE ? 1 : ovl_height_of(scene, component);
    if (ovl_depth_of(scene, parent) + height > OVL_MAX_HIERARCHY_DEPTH)
        return OVL_REFUSE(why, OVL_ERROR_LIMIT,
                          "the hierarchy would be deeper than the limit of %d (OVL_MAX_HIERARCHY_DEPTH)",
                          OVL_MAX_HIERARCHY_DEPTH);
    return OVL_OK;
}

static bool awaits_update(const ovl_scene *scene, uint32_t component)
{
    while (component != OVL_NONE && !ovl_has(scene, component, OVL_DEFERRING))
        component = ovl_parent_of(scene, component);
    return component != OVL_NONE;
}

bool ovl_are_links_possible(const ovl_scene *scene, uint32_t component)
{
    const ovl_overlap_list *list = &scene->lists.items[component];
    for (uint32_t at = 0; at < list->count; at++) {
        uint32_t other = ovl_list_items(scene, list)[at];
        if (!ovl_may_overlap(scene, component, other) && !awaits_update(scene, other))
            return awaits_update(scene, component);
    }
    return true;
}
