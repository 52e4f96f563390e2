// Fetching what a walk of one hierarchy after another will soon need.
//
// Hierarchies are usually made one after another and walked in the same order, so the component in the same
// place of the next lies a steady number of slots further on. A node says where its extras are, and those
// where the bones are, so each is fetched a stride before the next. A wrong guess only wastes the fetch.
#pragma once

#include "scene/hierarchy.h"

enum {
    OVL_NODE_STRIDES = 6
};

// Unlike ovl_node_of, this reads nothing that another worker may be writing.
static inline const ovl_node *ovl_node_or_null(const ovl_scene *scene, uint32_t slot)
{
    uint32_t index = slot < scene->node_indices.count ? scene->node_indices.items[slot] : OVL_NONE;
    return index == OVL_NONE ? NULL : &scene->nodes.items[index];
}

// Only a parent's are of use.
static inline const ovl_block *ovl_bones_or_null(const ovl_scene *scene, uint32_t slot)
{
    const ovl_node *node = ovl_node_or_null(scene, slot);
    return node && node->extras != OVL_NONE && node->first_child != OVL_NONE
               ? &scene->extras.items[node->extras].bones
               : NULL;
}

// Whether there are slots so far ahead. `stride` wraps round if the walks go backwards.
static inline bool ovl_can_look_ahead(const ovl_scene *scene, uint32_t component, uint32_t stride)
{
    return (uint64_t)(component + OVL_NODE_STRIDES * (int64_t)(int32_t)stride) < scene->states.count;
}

static inline void ovl_prefetch_later_node(const ovl_scene *scene, uint32_t component, uint32_t stride)
{
    const ovl_node *node = ovl_node_or_null(scene, component + OVL_NODE_STRIDES * stride);
    if (node)
        ovl_prefetch_bytes(node, offsetof(ovl_node, body_scale));
}

// `buffers` is 1 for the bones that are read, or 2 for those that are edited as well.
static inline void ovl_prefetch_later_bones(const ovl_scene *scene, uint32_t component, uint32_t stride,
                                            uint32_t buffers)
{
    const ovl_block *bones = ovl_bones_or_null(scene, component + (OVL_NODE_STRIDES - 1) * stride);
    if (bones)
        ovl_prefetch(bones);
    bones = ovl_bones_or_null(scene, component + (OVL_NODE_STRIDES - 3) * stride);
    if (bones)
        ovl_prefetch_scattered_bytes(ovl_block_items(&scene->pool, bones),
                                     ovl_smaller(bones->count / 2 * buffers, 16) * sizeof(ovl_transform));
}
