// Double-buffered bones.
#include "api/world.h"

static ovl_transform *edit_bones(ovl_scene *scene, uint32_t component)
{
    return ovl_edit_block(&scene->pool, &ovl_extras_of(scene, component)->bones);
}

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

    ovl_transform *bones = edit_bones(&world->scene, component.index);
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
    uint32_t count = ovl_bone_count(scene, component.index);
    if (ovl_has(scene, component.index, OVL_DEFERRING))
        for (uint32_t child = ovl_first_child_of(scene, component.index); child != OVL_NONE;
             child = ovl_node_of(scene, child)->siblings.next)
            ovl_pin_published(scene, child);
    if (count > 0) {
        ovl_transform *bones = edit_bones(scene, component.index);
        memcpy(bones, bones + count, count * sizeof *bones);
    }
    ovl_publish(scene, component.index, teleport ? OVL_PUBLISH_TELEPORT : OVL_PUBLISH_NORMAL);
    ovl_settle(&world->tracker, component.index, NULL);
    return ovl_leave(world);
}
