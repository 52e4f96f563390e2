// Parents and children. Every walk follows the links, so none needs a stack.
#pragma once

#include "scene/scene.h"

static inline uint32_t ovl_parent_of(const ovl_scene *scene, uint32_t component)
{
    return ovl_has(scene, component, OVL_HAS_NODE) ? ovl_node_of(scene, component)->parent : OVL_NONE;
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

// Hierarchies are usually made one after another and walked in the same order, so a walk soon comes to the
// nodes that follow this one.
static inline void ovl_prefetch_later_node(const ovl_scene *scene, uint32_t component)
{
    size_t later = scene->node_indices.items[component] + 16;
    if (later < scene->nodes.count)
        ovl_prefetch_bytes(&scene->nodes.items[later], offsetof(ovl_node, body_scale));
}

// Likewise the extras and the bones that follow those of a component with bones.
static inline void ovl_prefetch_later_bones(const ovl_scene *scene, uint32_t component, bool both_buffers)
{
    const ovl_extras *extras = ovl_extras_of(scene, component);
    size_t line = extras->bones.line + 2 * (size_t)extras->bones.line_count;
    size_t size = ovl_smaller(extras->bones.count / (2 - both_buffers), 16) * sizeof(ovl_transform);
    if (line + extras->bones.line_count <= scene->pool.lines.count)
        ovl_prefetch_bytes(scene->pool.lines.items + line, size);
    size_t later = (size_t)(extras - scene->extras.items) + extras->bones.count + 2;
    if (later < scene->extras.count)
        ovl_prefetch(&scene->extras.items[later].bones);
}

// What follows `component` and its descendants in a walk of `top`'s subtree; OVL_NONE at the end.
static inline uint32_t ovl_skip_subtree(const ovl_scene *scene, uint32_t top, uint32_t component)
{
    for (; component != top; component = ovl_node_of(scene, component)->parent)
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
void ovl_relink(ovl_scene *scene, uint32_t component, uint32_t parent, int32_t socket);
