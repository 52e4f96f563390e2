#include "scene/transforms.h"

#include "scene/lookahead.h"

OVL_NOINLINE static ovl_transform published_while_lagging(const ovl_scene *scene, uint32_t component);

OVL_SPECIALISED ovl_transform published_of(const ovl_scene *scene, uint32_t component)
{
    return ovl_has(scene, component, OVL_LAGGING) ? published_while_lagging(scene, component)
                                                  : ovl_body_transform(scene, component);
}

// ovl_place, less its multiplications by 0 and 1 where a part sits right on its parent or socket.
OVL_SPECIALISED ovl_transform place(const ovl_transform *frame, const ovl_transform *local)
{
    bool identity = ovl_same_vector(local->position, (ovl_vec3){0, 0, 0}) &&
                    ovl_is_no_rotation(local->rotation) && ovl_is_unit_scale(local->scale);
    return identity ? *frame : ovl_place(frame, local);
}

OVL_SPECIALISED ovl_transform socket_in(const ovl_scene *scene, uint32_t component, int32_t socket,
                                        const ovl_transform *published)
{
    if (socket == OVL_NO_SOCKET)
        return *published;
    OVL_ASSERT((uint32_t)socket < ovl_bone_count(scene, component));
    const ovl_transform *bones = ovl_block_items(&scene->pool, &ovl_extras_of(scene, component)->bones);
    return ovl_place(published, &bones[socket]);
}

OVL_SPECIALISED ovl_transform socket_frame(const ovl_scene *scene, uint32_t component, int32_t socket)
{
    ovl_transform published = published_of(scene, component);
    return socket_in(scene, component, socket, &published);
}

ovl_transform ovl_socket_frame(const ovl_scene *scene, uint32_t component, int32_t socket)
{
    return socket_frame(scene, component, socket);
}

OVL_SPECIALISED ovl_transform pose_of(const ovl_scene *scene, uint32_t component)
{
    const ovl_node *node = ovl_node_of(scene, component);
    uint32_t parent = ovl_parent_of(scene, component);
    ovl_transform pose = node->relative;
    if (parent == OVL_NONE)
        return pose;
    if (ovl_is_only_shifted(scene, parent, node)) {
        pose.position = ovl_add(scene->bodies.items[parent].position, pose.position);
        return pose;
    }
    ovl_transform frame = socket_frame(scene, parent, node->socket);
    return place(&frame, &node->relative);
}

// A child of a lagging component is always pinned, so this recurses only once.
static ovl_transform published_while_lagging(const ovl_scene *scene, uint32_t component)
{
    return ovl_node_of(scene, component)->pinned ? ovl_extras_of(scene, component)->published
                                                 : pose_of(scene, component);
}

void ovl_pin_published(ovl_scene *scene, uint32_t component)
{
    if (!ovl_has(scene, component, OVL_LAGGING) || ovl_node_of(scene, component)->pinned)
        return;
    ovl_extras *extras = ovl_ensure_extras(scene, component);
    if (!extras)
        return;
    extras->published = published_while_lagging(scene, component);
    ovl_edit_node(scene, component)->pinned = true;
}

ovl_transform ovl_transform_of(const ovl_scene *scene, uint32_t component, ovl_transform_kind kind)
{
    if (kind == OVL_BODY || !ovl_has(scene, component, OVL_HAS_NODE))
        return ovl_body_transform(scene, component);
    if (kind == OVL_PUBLISHED)
        return published_of(scene, component);
    return kind == OVL_POSE ? pose_of(scene, component) : ovl_node_of(scene, component)->relative;
}

ovl_volume ovl_volume_at(const ovl_scene *scene, uint32_t component, const ovl_transform *transform)
{
    ovl_shape shape = ovl_shape_of(scene, component);
    ovl_volume volume = ovl_make_volume(&shape, transform);
    volume.geometry = ovl_geometry_of(scene, component);
    return volume;
}

OVL_SPECIALISED void write_to_node(const ovl_scene *scene, uint32_t parent, ovl_node *node,
                                   const ovl_transform *given, unsigned parts, unsigned relative_parts)
{
    unsigned world_parts = parent == OVL_NONE ? 0 : parts & ~relative_parts;
    ovl_copy_parts(&node->relative, given, parts);
    if (world_parts && !ovl_is_only_shifted(scene, parent, node)) {
        ovl_transform frame = socket_frame(scene, parent, node->socket);
        ovl_transform local = ovl_localise(&frame, given);
        ovl_copy_parts(&node->relative, &local, world_parts);
    } else if (world_parts & OVL_POSITION) {
        node->relative.position = ovl_sub(given->position, scene->bodies.items[parent].position);
    }
}

void ovl_write_parts(ovl_scene *scene, uint32_t component, const ovl_transform *given, unsigned parts,
                     unsigned relative_parts)
{
    if (ovl_has(scene, component, OVL_HAS_NODE) || (parts & OVL_SCALE && !ovl_is_unit_scale(given->scale))) {
        ovl_node *node = ovl_ensure_node(scene, component);
        if (node)
            write_to_node(scene, ovl_parent_of(scene, component), node, given, parts, relative_parts);
        return;
    }
    ovl_edit_state(scene, component);
    ovl_will_change_body(scene, component);
    if (parts & OVL_POSITION)
        ovl_store_position(scene, component, given->position);
    if (parts & OVL_ROTATION && (ovl_is_no_rotation(given->rotation) || ovl_ensure_rotations(scene)))
        ovl_store_rotation(scene, component, given->rotation);
}

static bool store_scale(ovl_scene *scene, uint32_t component, ovl_vec3 scale)
{
    if (ovl_same_vector(ovl_node_of(scene, component)->body_scale, scale))
        return false;
    ovl_shape shape = ovl_shape_of(scene, component);
    ovl_set_flag(scene, component, OVL_SCALED, true);
    ovl_edit_node(scene, component)->body_scale = scale;
    scene->bodies.items[component].size = ovl_scaled_size(&shape, scale);
    return true;
}

// Makes `transform` both the published one and the body's. Returns whether the body was elsewhere.
OVL_SPECIALISED bool store_body(ovl_scene *scene, uint32_t component, const ovl_transform *transform)
{
    ovl_set_flag(scene, component, OVL_LAGGING | OVL_MISSED_PUBLISH, false);
    bool moved = ovl_store_position(scene, component, transform->position);
    moved |= ovl_store_rotation(scene, component, transform->rotation);
    if (ovl_has(scene, component, OVL_SCALED) || !ovl_is_unit_scale(transform->scale))
        moved |= store_scale(scene, component, transform->scale);
    return moved;
}

static void publish_with_body(ovl_scene *scene, uint32_t component)
{
    ovl_transform pose = pose_of(scene, component);
    store_body(scene, component, &pose);
    ovl_body_moved(scene, component);
}

static inline void leave_lagging(ovl_scene *scene, uint32_t component)
{
    if (ovl_node_of(scene, component)->pinned)
        ovl_edit_node(scene, component)->pinned = false;
    ovl_set_flag(scene, component, OVL_MISSED_PUBLISH, false);
    ovl_set_flag(scene, component, OVL_LAGGING, true);
    ovl_make_pending(scene, component);
    uint32_t parent = ovl_parent_of(scene, component);
    if (parent != OVL_NONE && ovl_has(scene, parent, OVL_LAGGING))
        ovl_pin_published(scene, component);
}

void ovl_publish(ovl_scene *scene, uint32_t component, ovl_publish_mode mode)
{
    if (!ovl_has(scene, component, OVL_HAS_NODE)) {
        if (mode == OVL_PUBLISH_TELEPORT)
            ovl_note_jump(scene, component);
        ovl_body_moved(scene, component);
        return;
    }
    uint32_t stride = component - scene->last_published;
    scene->last_published = component;
    if (ovl_can_look_ahead(scene, component, stride)) {
        uint32_t later = component + OVL_NODE_STRIDES * stride;
        ovl_prefetch_later_bones(scene, component, stride, 2);
        ovl_prefetch_body(scene, later);
        if (ovl_parent_of(scene, later) != OVL_NONE)
            ovl_prefetch_body(scene, ovl_parent_of(scene, later));
    }
    for (uint32_t at = component; at != OVL_NONE;) {
        if (ovl_has(scene, at, OVL_DEFERRING)) {
            ovl_set_flag(scene, at, OVL_MISSED_PUBLISH, true);
            at = ovl_skip_subtree(scene, component, at);
        } else {
            if (ovl_can_look_ahead(scene, at, stride))
                ovl_prefetch_later_node(scene, at, stride);
            if (mode == OVL_PUBLISH_LATE || (mode == OVL_PUBLISH_NORMAL && ovl_has(scene, at, OVL_KINEMATIC)))
                leave_lagging(scene, at);
            else
                publish_with_body(scene, at);
            if (mode == OVL_PUBLISH_TELEPORT)
                ovl_note_jump(scene, at);
            at = ovl_next_in_subtree(scene, component, at);
        }
    }
}

static inline ovl_transform queued_transform(const ovl_scene *scene, uint32_t component, unsigned queued,
                                             ovl_vec3 goal)
{
    ovl_transform given = {goal, ovl_no_rotation(), {1, 1, 1}};
    if (queued & OVL_ROTATION)
        given.rotation = scene->queued_rotations.items[component];
    if (queued & OVL_SCALE && ovl_has(scene, component, OVL_HAS_NODE))
        given.scale = ovl_node_of(scene, component)->queued_scale;
    return given;
}

ovl_transform ovl_pose_if(const ovl_scene *scene, uint32_t component, const ovl_transform *parent,
                          unsigned queued, ovl_vec3 goal)
{
    ovl_transform relative = ovl_transform_of(scene, component, OVL_RELATIVE);
    ovl_transform given = queued_transform(scene, component, queued, goal);
    ovl_copy_parts(&relative, &given, queued & OVL_ALL_PARTS);
    if (!parent)
        return relative;
    ovl_transform frame =
        socket_in(scene, ovl_parent_of(scene, component), ovl_socket_of(scene, component), parent);
    unsigned world_parts = queued & ~(queued >> OVL_RELATIVE_SHIFT) & OVL_ALL_PARTS;
    if (world_parts) {
        ovl_transform local = ovl_localise(&frame, &given);
        ovl_copy_parts(&relative, &local, world_parts);
    }
    return place(&frame, &relative);
}

static inline void write_queued(ovl_scene *scene, uint32_t component, unsigned queued)
{
    ovl_transform given = queued_transform(scene, component, queued, scene->goals.items[component]);
    write_to_node(scene, ovl_parent_of(scene, component), ovl_edit_node(scene, component), &given,
                  queued & OVL_ALL_PARTS, queued >> OVL_RELATIVE_SHIFT & OVL_ALL_PARTS);
}

bool ovl_publish_in_step(ovl_scene *scene, uint32_t component, bool republish)
{
    OVL_ASSERT(!ovl_has(scene, component, OVL_DEFERRING));
    unsigned queued = scene->states.items[component].queued;
    if (queued) {
        write_queued(scene, component, queued);
        ovl_edit_state(scene, component)->queued = 0;
    }
    if (!queued && !republish && !ovl_has(scene, component, OVL_LAGGING))
        return false;
    ovl_transform published = queued || republish || !ovl_node_of(scene, component)->pinned
                                  ? pose_of(scene, component)
                                  : ovl_extras_of(scene, component)->published;
    return store_body(scene, component, &published);
}

void ovl_store_sweep_ignores(ovl_scene *scene, uint32_t component, const ovl_actor *actors, size_t count)
{
    if (count == 0 && ovl_extras_of(scene, component)->sweep_ignores.count == 0)
        return;
    ovl_extras *extras = ovl_ensure_extras(scene, component);
    if (!extras)
        return;
    extras->sweep_ignores.count = 0;
    ovl_block_append(scene->memory, &scene->pool, &extras->sweep_ignores, actors, count, sizeof *actors);
}
