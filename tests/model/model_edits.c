// Creating, changing, attaching and destroying.
#include "model.h"

static void relink(model *m, model_component *c, ident parent, int32_t socket)
{
    if (c->parent != NOBODY) {
        ident_list *siblings = &m->components[c->parent].children;
        for (size_t i = find_ident(siblings, c->id); i + 1 < siblings->count; i++)
            siblings->items[i] = siblings->items[i + 1];
        siblings->count--;
    }
    c->parent = parent;
    c->socket = socket;
    if (parent != NOBODY)
        APPEND(m->memory, m->components[parent].children, c->id);
}

ident create_actor(model *m, unsigned flags, uint64_t user_data)
{
    m->actors[m->actor_count] = (model_actor){.exists = true,
                                              .playing = flags & PLAYING,
                                              .collision = flags & COLLISION,
                                              .self_overlap = flags & SELF_OVERLAP,
                                              .sync = flags & SYNC,
                                              .user_data = user_data};
    return m->actor_count++;
}

ident parent_at_creation(const model *m, const operation *op)
{
    return op->parent != NOBODY || has(op, UNATTACHED) ? op->parent : root_of(m, op->actor);
}

static void describe(model_component *c, const operation *op)
{
    if (has(op, WITH_SHAPE)) {
        c->shape = shape_of(op);
        c->geometry = op->geometry;
    }
    if (has(op, WITH_FILTER))
        c->filter = op->filter;
    if (has(op, WITH_IGNORES))
        c->ignores = op->ignored;
}

void create_component(model *m, const operation *op)
{
    model_component *c = &m->components[m->component_count];
    *c = (model_component){.exists = true,
                           .kinematic = has(op, KINEMATIC),
                           .relative = normalised(&op->transform, OVL_ALL_PARTS),
                           .id = m->component_count++,
                           .actor = op->actor,
                           .parent = NOBODY,
                           .bone_count = op->transforms.count,
                           .user_data = op->number};
    describe(c, op);
    relink(m, c, parent_at_creation(m, op), op->socket);
    if (c->actor == NOBODY)
        c->actor = create_actor(m, PLAYING | COLLISION | SELF_OVERLAP | SYNC, op->number);
    APPEND(m->memory, m->actors[c->actor].components, c->id);
    pose_bones(c, 0, op);
    flip_bones(m, c, true);
}

static void detach_in_place(model *m, model_component *c)
{
    c->relative = pose_of(m, c);
    for (size_t i = 0; i < c->scopes.count; i++)
        c->scopes.items[i].saved = to_world(m, c, &c->scopes.items[i].saved);
    relink(m, c, NOBODY, OVL_NO_SOCKET);
}

static void destroy(model *m, ident_list doomed)
{
    for (size_t i = 0; i < doomed.count; i++) {
        m->components[doomed.items[i]].exists = false;
        relink(m, &m->components[doomed.items[i]], NOBODY, OVL_NO_SOCKET);
    }
    ident_list orphans = {0};
    for (ident id = 0; id < m->component_count; id++) {
        if (contains(&doomed, m->components[id].parent)) {
            detach_in_place(m, &m->components[id]);
            APPEND(m->memory, orphans, id);
        }
    }
    for (size_t i = 0; i < doomed.count; i++) {
        model_component *c = &m->components[doomed.items[i]];
        ident_list linked = copy_idents(m->memory, &c->overlaps);
        for (size_t j = 0; j < linked.count; j++)
            end_overlap(m, c, &m->components[linked.items[j]], false);
    }
    update_each(m, orphans, false);
}

void destroy_actor(model *m, ident actor)
{
    m->actors[actor].exists = false;
    destroy(m, components_of(m, actor));
}

void destroy_component(model *m, model_component *c)
{
    if (c->id == root_of(m, c->actor))
        destroy_actor(m, c->actor);
    else
        destroy(m, (ident_list){&c->id, 1, 1});
}

void set_component(model *m, model_component *c, const operation *op)
{
    describe(c, op);
    note_change(m, c);
    update(m, c);
}

static void update_actor(model *m, ident actor, bool silent)
{
    ident_list components = components_of(m, actor);
    for (size_t i = 0; i < components.count; i++)
        note_change(m, &m->components[components.items[i]]);
    update_each(m, tops_of(m, actor), silent);
}

void set_actor_collision(model *m, ident actor, bool collision)
{
    m->actors[actor].collision = collision;
    update_actor(m, actor, false);
}

void play(model *m, ident actor, ovl_play_mode mode)
{
    if (mode == OVL_PLAY_QUEUED) {
        m->actors[actor].play_queued = true;
    } else if (!m->actors[actor].playing) {
        m->actors[actor].playing = true;
        update_actor(m, actor, mode == OVL_PLAY_SILENT);
    }
}

void attach(model *m, model_component *c, ident parent, int32_t socket, ovl_attach_rule rule)
{
    if (c->parent == parent && c->socket == socket)
        return;
    ovl_transform pose = pose_of(m, c);
    relink(m, c, parent, socket);
    if (rule != OVL_KEEP_RELATIVE)
        c->relative = to_local(m, c, &pose);
    if (rule == OVL_SNAP) {
        ovl_transform identity = ovl_identity();
        copy_parts(&c->relative, &identity, OVL_POSITION | OVL_ROTATION);
    }
    publish(m, c, PUBLISH_TELEPORT);
    update(m, c);
}

void pose_bones(model_component *c, size_t first, const operation *op)
{
    for (size_t i = 0; i < op->transforms.count; i++) {
        ovl_transform bone = normalised(&op->transforms.items[i], op->parts);
        copy_parts(&c->edit_bones[first + i], &bone, op->parts);
    }
}

void flip_bones(model *m, model_component *c, bool teleport)
{
    memcpy(c->read_bones, c->edit_bones, sizeof c->read_bones);
    publish(m, c, teleport ? PUBLISH_TELEPORT : PUBLISH_NORMAL);
    update(m, c);
}

ident replicated_parent(const model *m, const operation *op)
{
    return op->parent != NOBODY ? op->parent : root_of(m, op->parent_actor);
}

void replicate(model *m, const operation *op)
{
    const model_actor *actor = &m->actors[op->actor];
    model_component *root = &m->components[root_of(m, op->actor)];
    ident parent = replicated_parent(m, op);
    if (parent == NOBODY) {
        attach(m, root, NOBODY, OVL_NO_SOCKET, OVL_KEEP_WORLD);
        return;
    }
    bool syncs = m->rules.sync_predicate ? decide_sync(actor->user_data, actor->sync) : actor->sync;
    if (syncs)
        root->relative = normalised(&op->transform, OVL_ALL_PARTS);
    if (root->parent == parent && root->socket == op->socket) {
        if (syncs)
            publish(m, root, PUBLISH_LATE);
        return;
    }
    run_hook(m, OVL_EVENT_BEFORE_ATTACH, op->actor);
    // The hook may have made the attachment impossible, but the transform must not go unpublished.
    bool needless = root->parent == parent && root->socket == op->socket;
    if (root->exists && component_exists(m, parent) && (needless || root->scopes.count == 0) &&
        !descends_from(m, parent, root->id)) {
        attach(m, root, parent, op->socket, OVL_KEEP_RELATIVE);
    } else if (root->exists) {
        publish(m, root, PUBLISH_TELEPORT);
        update(m, root);
    }
    if (actor->exists)
        run_hook(m, OVL_EVENT_AFTER_ATTACH, op->actor);
}
