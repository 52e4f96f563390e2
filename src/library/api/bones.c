// Double-buffered bones.
#include "api/world.h"

ovl_status ovl_pose_bones(ovl_world *world, ovl_component component, uint32_t first, uint32_t count,
                          const ovl_transform *given, uint32_t parts)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_component(world, component));
    OVL_TRY(ovl_check_list(&world->why, given, count, "bones"));
    uint32_t bone_count = ovl_bone_count(&world->scene, component.index);
    if (first > bone_count || count > bone_count - first)
        return OVL_REFUSE(&world->why, OVL_ERROR_UNKNOWN_BONE, "the component has only %u bones", bone_count);
    for (uint32_t i = 0; i < count; i++)
        OVL_TRY(ovl_check_transform(&world->why, &given[i], parts));
    OVL_RECORD(world, pose_bones, component, first, parts & OVL_ALL_PARTS, count, given);
    if (count == 0)
        return OVL_OK;

    ovl_transform *bones = ovl_edit_bones(&world->scene, component.index);
    for (uint32_t i = 0; i < count; i++) {
        ovl_transform *edited = &bones[bone_count + first + i];
        ovl_copy_parts(edited, &given[i], parts);
        if (parts & OVL_ROTATION)
            edited->rotation = ovl_normalise(edited->rotation);
    }
    return OVL_OK;
}

ovl_status ovl_flip_bones(ovl_world *world, ovl_component component, bool teleport)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_component(world, component));
    OVL_RECORD(world, flip_bones, component, teleport);
    ovl_scene *scene = &world->scene;
    if (ovl_has(scene, component.index, OVL_DEFERRING))
        for (uint32_t child = ovl_first_child_of(scene, component.index); child != OVL_NONE;
             child = ovl_node_of(scene, child)->siblings.next)
            ovl_pin_published(scene, child);
    ovl_copy_edited_bones(scene, component.index);
    ovl_publish(scene, component.index, teleport ? OVL_PUBLISH_TELEPORT : OVL_PUBLISH_NORMAL);
    ovl_settle(&world->tracker, component.index, NULL);
    return ovl_leave(world);
}

ovl_status ovl_queue_flip(ovl_world *world, ovl_component component)
{
    OVL_TRY(ovl_enter_component(world, component));
    if (ovl_bone_count(&world->scene, component.index) == 0)
        return OVL_REFUSE(&world->why, OVL_ERROR_UNKNOWN_BONE, "the component has no bones");
    OVL_RECORD(world, queue_flip, component);
    ovl_store_queued_flip(&world->scene, component.index);
    return ovl_leave(world);
}
