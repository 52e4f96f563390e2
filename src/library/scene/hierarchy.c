#include "scene/hierarchy.h"

bool ovl_is_at_or_under(const ovl_scene *scene, uint32_t component, uint32_t ancestor)
{
    while (component != OVL_NONE && component != ancestor)
        component = ovl_parent_of(scene, component);
    return component == ancestor;
}

uint32_t ovl_depth_of(const ovl_scene *scene, uint32_t component)
{
    uint32_t depth = 0;
    for (; component != OVL_NONE; component = ovl_parent_of(scene, component))
        depth++;
    return depth;
}

uint32_t ovl_height_of(const ovl_scene *scene, uint32_t component)
{
    uint32_t height = 1, depth = 1;
    for (uint32_t at = component;;) {
        uint32_t next = ovl_next_in_subtree(scene, component, at);
        if (next == OVL_NONE)
            return height;
        for (depth++; at != ovl_parent_of(scene, next); at = ovl_parent_of(scene, at))
            depth--;
        height = depth > height ? depth : height;
        at = next;
    }
}

bool ovl_is_top(const ovl_scene *scene, uint32_t component)
{
    uint32_t parent = ovl_parent_of(scene, component);
    return parent == OVL_NONE || ovl_actor_of(scene, parent) != ovl_actor_of(scene, component);
}

static void store_parent(ovl_scene *scene, uint32_t component, uint32_t parent)
{
    ovl_edit_state(scene, component);
    scene->parents.items[component] = parent;
}

static void leave_parent(ovl_scene *scene, uint32_t component)
{
    ovl_node *node = ovl_edit_node(scene, component),
             *parent = ovl_edit_node(scene, ovl_parent_of(scene, component));
    ovl_siblings own = node->siblings;
    *(own.previous == OVL_NONE ? &parent->first_child : &ovl_edit_node(scene, own.previous)->siblings.next) =
        own.next;
    *(own.next == OVL_NONE ? &parent->last_child : &ovl_edit_node(scene, own.next)->siblings.previous) =
        own.previous;
    store_parent(scene, component, OVL_NONE);
    node->socket = OVL_NO_SOCKET;
    node->siblings = (ovl_siblings){OVL_NONE, OVL_NONE};
}

void ovl_set_parent(ovl_scene *scene, uint32_t component, uint32_t parent, int32_t socket)
{
    OVL_ASSERT(!ovl_is_at_or_under(scene, parent, component));
    if (ovl_parent_of(scene, component) != OVL_NONE)
        leave_parent(scene, component);
    if (parent == OVL_NONE || !ovl_ensure_node(scene, parent) || !ovl_ensure_node(scene, component))
        return;
    ovl_node *node = ovl_edit_node(scene, component), *above = ovl_edit_node(scene, parent);
    store_parent(scene, component, parent);
    node->socket = socket;
    node->siblings.previous = above->last_child;
    *(above->last_child == OVL_NONE ? &above->first_child
                                    : &ovl_edit_node(scene, above->last_child)->siblings.next) = component;
    above->last_child = component;
}
