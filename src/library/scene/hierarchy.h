// Parents and children. Every walk follows the links, so none needs a stack.
#pragma once

#include "scene/scene.h"

static inline uint32_t ovl_parent_of(const ovl_scene *scene, uint32_t component)
{
    return scene->parents.count > 0 ? scene->parents.items[component] : OVL_NONE;
}

static inline int32_t ovl_socket_of(const ovl_scene *scene, uint32_t component)
{
    return ovl_has(scene, component, OVL_HAS_NODE) ? ovl_node_of(scene, component)->socket : OVL_NO_SOCKET;
}

static inline uint32_t ovl_first_child_of(const ovl_scene *scene, uint32_t component)
{
    return ovl_has(scene, component, OVL_HAS_NODE) ? ovl_node_of(scene, component)->first_child : OVL_NONE;
}

static inline uint32_t ovl_bone_count(const ovl_scene *scene, uint32_t component)
{
    return ovl_extras_of(scene, component)->bones.count / 2;
}

// The read buffer, and then the edit buffer.
static inline ovl_transform *ovl_edit_bones(ovl_scene *scene, uint32_t component)
{
    return ovl_edit_block(&scene->pool, &ovl_extras_of(scene, component)->bones);
}

// The first half of a flip.
static inline void ovl_copy_edited_bones(ovl_scene *scene, uint32_t component)
{
    uint32_t count = ovl_bone_count(scene, component);
    ovl_transform *bones = ovl_edit_bones(scene, component);
    if (count > 0)
        memcpy(bones, bones + count, count * sizeof *bones);
}

static inline bool ovl_is_flip_queued(const ovl_scene *scene, uint32_t component)
{
    return ovl_has(scene, component, OVL_HAS_NODE) && ovl_node_of(scene, component)->flip_queued;
}

static inline void ovl_store_queued_flip(ovl_scene *scene, uint32_t component)
{
    ovl_edit_node(scene, component)->flip_queued = true;
    ovl_make_pending(scene, component);
}

// What follows `component` and its descendants in a walk of `top`'s subtree; OVL_NONE at the end.
static inline uint32_t ovl_skip_subtree(const ovl_scene *scene, uint32_t top, uint32_t component)
{
    for (; component != top; component = ovl_parent_of(scene, component))
        if (ovl_node_of(scene, component)->siblings.next != OVL_NONE)
            return ovl_node_of(scene, component)->siblings.next;
    return OVL_NONE;
}

// What follows `component` in such a walk: parents before children, children in attachment order.
static inline uint32_t ovl_next_in_subtree(const ovl_scene *scene, uint32_t top, uint32_t component)
{
    uint32_t child = ovl_first_child_of(scene, component);
    return child != OVL_NONE ? child : ovl_skip_subtree(scene, top, component);
}

// Whether `ancestor` is `component` or above it.
bool ovl_is_at_or_under(const ovl_scene *scene, uint32_t component, uint32_t ancestor);

// The longest chains that end at a component, and that start at it. Both count the component.
uint32_t ovl_depth_of(const ovl_scene *scene, uint32_t component);
uint32_t ovl_height_of(const ovl_scene *scene, uint32_t component);

// Whether its parent is absent or belongs to another actor.
bool ovl_is_top(const ovl_scene *scene, uint32_t component);

// Makes it the last child of `parent`, or of nothing. Transforms are left as they are.
void ovl_set_parent(ovl_scene *scene, uint32_t component, uint32_t parent, int32_t socket);
