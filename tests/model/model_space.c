// The hierarchy, and where things are.
#include "model.h"

bool component_exists(const model *m, ident id)
{
    return id != NOBODY && m->components[id].exists;
}

bool actor_exists(const model *m, ident id)
{
    return id != NOBODY && m->actors[id].exists;
}

ident root_of(const model *m, ident actor)
{
    if (!actor_exists(m, actor) || m->actors[actor].components.count == 0)
        return NOBODY;
    return m->actors[actor].components.items[0];
}

ident_list components_of(model *m, ident actor)
{
    const ident_list *all = &m->actors[actor].components;
    ident_list living = {0};
    for (size_t i = 0; i < all->count; i++)
        if (component_exists(m, all->items[i]))
            APPEND(m->memory, living, all->items[i]);
    return living;
}

ident_list tops_of(model *m, ident actor)
{
    ident_list all = components_of(m, actor);
    ident_list tops = {0};
    for (size_t i = 0; i < all.count; i++) {
        ident parent = m->components[all.items[i]].parent;
        if (parent == NOBODY || m->components[parent].actor != actor)
            APPEND(m->memory, tops, all.items[i]);
    }
    return tops;
}

// A component counts as its own descendant.
bool descends_from(const model *m, ident id, ident ancestor)
{
    while (id != NOBODY && id != ancestor)
        id = m->components[id].parent;
    return id != NOBODY;
}

bool is_deferring(const model_component *c)
{
    for (size_t i = 0; i < c->scopes.count; i++)
        if (c->scopes.items[i].deferred)
            return true;
    return false;
}

bool any_scope_is_open(const model *m)
{
    for (ident id = 0; id < m->component_count; id++)
        if (m->components[id].exists && m->components[id].scopes.count > 0)
            return true;
    return false;
}

ovl_transform socket_frame(const model_component *parent, int32_t socket)
{
    if (socket == OVL_NO_SOCKET)
        return parent->published;
    return ovl_place(&parent->published, &parent->read_bones[socket]);
}

ovl_transform to_world(const model *m, const model_component *c, const ovl_transform *local)
{
    if (c->parent == NOBODY)
        return *local;
    ovl_transform frame = socket_frame(&m->components[c->parent], c->socket);
    return ovl_place(&frame, local);
}

ovl_transform to_local(const model *m, const model_component *c, const ovl_transform *world)
{
    if (c->parent == NOBODY)
        return *world;
    ovl_transform frame = socket_frame(&m->components[c->parent], c->socket);
    return ovl_localise(&frame, world);
}

ovl_transform pose_of(const model *m, const model_component *c)
{
    return to_world(m, c, &c->relative);
}

ovl_transform normalised(const ovl_transform *transform, uint32_t parts)
{
    ovl_transform result = *transform;
    if (parts & OVL_ROTATION)
        result.rotation = ovl_normalise(result.rotation);
    return result;
}

void copy_parts(ovl_transform *to, const ovl_transform *from, uint32_t parts)
{
    if (parts & OVL_POSITION)
        to->position = from->position;
    if (parts & OVL_ROTATION)
        to->rotation = from->rotation;
    if (parts & OVL_SCALE)
        to->scale = from->scale;
}

ovl_volume volume_at(const model_component *c, const ovl_transform *transform)
{
    ovl_volume volume = ovl_make_volume(&c->shape, transform);
    volume.geometry = c->geometry;
    return volume;
}

// Follows every write to a body, a shape, a filter or anything else that decides solidity.
void note_change(model *m, model_component *c)
{
    ovl_volume volume = volume_at(c, &c->body);
    c->radius = clear_radius(&volume);
    c->changed_at = ++m->clock;
}

void publish(model *m, model_component *c, publish_mode mode)
{
    c->missed_publish = is_deferring(c);
    if (c->missed_publish)
        return;
    c->published = pose_of(m, c);
    c->jumps += mode == PUBLISH_TELEPORT;
    c->lagging = mode == PUBLISH_LATE || (mode == PUBLISH_NORMAL && c->kinematic);
    if (!c->lagging) {
        c->body = c->published;
        note_change(m, c);
    }
    for (size_t i = 0; i < c->children.count; i++)
        publish(m, &m->components[c->children.items[i]], mode);
}
