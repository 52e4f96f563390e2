#include "scene/transforms.h"

#include "scene/bodies.h"

ovl_transform ovl_socket_frame(const ovl_scene *scene, uint32_t component, int32_t socket)
{
    const ovl_rig *rig = ovl_rig_of(scene, component);
    if (socket == OVL_NO_SOCKET)
        return rig->published;
    const ovl_transform *bones = ovl_block_items(&scene->pool, &rig->bones);
    return ovl_place(&rig->published, &bones[socket]);
}

static ovl_transform pose_of(const ovl_scene *scene, const ovl_rig *rig)
{
    if (rig->parent == OVL_NONE)
        return rig->relative;
    ovl_transform frame = ovl_socket_frame(scene, rig->parent, rig->socket);
    return ovl_place(&frame, &rig->relative);
}

ovl_transform ovl_transform_of(const ovl_scene *scene, uint32_t component, ovl_transform_kind kind)
{
    ovl_vec3 position = scene->bodies.items[component].position;
    if (!ovl_has(scene, component, OVL_RIGGED))
        return (ovl_transform){position, {0, 0, 0, 1}, {1, 1, 1}};
    const ovl_rig *rig = ovl_rig_of(scene, component);
    switch (kind) {
    case OVL_RELATIVE:
        return rig->relative;
    case OVL_POSE:
        return pose_of(scene, rig);
    case OVL_PUBLISHED:
        return rig->published;
    case OVL_BODY:
        break;
    }
    return (ovl_transform){position, rig->body_rotation, rig->body_scale};
}

static bool keeps_it_plain(const ovl_transform *given, unsigned parts)
{
    bool unrotated = !(parts & OVL_ROTATION) || (ovl_is_unrotated(given->rotation) && given->rotation.w == 1);
    return unrotated &&
           (!(parts & OVL_SCALE) || (given->scale.x == 1 && given->scale.y == 1 && given->scale.z == 1));
}

void ovl_write_parts(ovl_scene *scene, uint32_t component, const ovl_transform *given, unsigned parts,
                     unsigned relative_parts)
{
    if (!ovl_has(scene, component, OVL_RIGGED) && keeps_it_plain(given, parts)) {
        if (parts & OVL_POSITION)
            scene->bodies.items[component].position = given->position;
        return;
    }
    ovl_rig *rig = ovl_ensure_rig(scene, component);
    if (!rig)
        return;
    ovl_copy_parts(&rig->relative, given, parts);
    if (rig->parent != OVL_NONE && parts & ~relative_parts) {
        ovl_transform frame = ovl_socket_frame(scene, rig->parent, rig->socket);
        ovl_transform local = ovl_localise(&frame, given);
        ovl_copy_parts(&rig->relative, &local, parts & ~relative_parts);
    }
}

void ovl_catch_up(ovl_scene *scene, uint32_t component)
{
    ovl_rig *rig = ovl_rig_of(scene, component);
    ovl_shape shape = ovl_shape_of(scene, component);
    scene->bodies.items[component] =
        (ovl_body){rig->published.position, ovl_scaled_size(&shape, rig->published.scale)};
    rig->body_rotation = rig->published.rotation;
    rig->body_scale = rig->published.scale;
}

static void publish_rig(ovl_scene *scene, uint32_t component, ovl_publish_mode mode)
{
    ovl_rig *rig = ovl_rig_of(scene, component);
    ovl_prefetch_later_rig(scene, component);
    rig->published = pose_of(scene, rig);
    bool lagging =
        mode == OVL_PUBLISH_LATE || (mode == OVL_PUBLISH_NORMAL && ovl_has(scene, component, OVL_KINEMATIC));
    ovl_set_flag(scene, component, OVL_MISSED_PUBLISH, false);
    ovl_set_flag(scene, component, OVL_LAGGING, lagging);
    if (lagging) {
        ovl_list_as_pending(scene, component);
    } else {
        ovl_catch_up(scene, component);
        ovl_body_changed(scene, component);
    }
}

void ovl_publish(ovl_scene *scene, uint32_t component, ovl_publish_mode mode)
{
    if (!ovl_has(scene, component, OVL_RIGGED)) {
        ovl_body_changed(scene, component);
        return;
    }
    for (uint32_t at = component; at != OVL_NONE;) {
        if (ovl_has(scene, at, OVL_DEFERRING)) {
            ovl_set_flag(scene, at, OVL_MISSED_PUBLISH, true);
            at = ovl_skip_subtree(scene, component, at);
        } else {
            publish_rig(scene, at, mode);
            at = ovl_next_in_subtree(scene, component, at);
        }
    }
}
