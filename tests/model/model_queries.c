// Questions that change nothing.
#include "model.h"

component_view view_component(model *m, const model_component *c)
{
    const model_actor *actor = &m->actors[c->actor];
    return (component_view){
        .component = c->id,
        .actor = c->actor,
        .root = root_of(m, c->actor),
        .parent = c->parent,
        .info = {.socket = c->socket,
                 .kinematic = c->kinematic,
                 .solid = is_solid(m, c),
                 .lagging = c->lagging,
                 .deferring = is_deferring(c),
                 .scope_depth = (uint32_t)c->scopes.count,
                 .bone_count = (uint32_t)c->bone_count,
                 .shape = c->shape,
                 .filter = c->filter,
                 .user_data = c->user_data,
                 .geometry = c->geometry},
        .actor_info = {.playing = actor->playing,
                       .collision = actor->collision,
                       .self_overlap = actor->self_overlap,
                       .sync = actor->sync,
                       .user_data = actor->user_data},
        .transforms = {c->relative, pose_of(m, c), c->published, c->body},
        .last_socket = socket_frame(c, (int32_t)c->bone_count - 1),
        .overlaps = copy_idents(m->memory, &c->overlaps),
        .children = copy_idents(m->memory, &c->children),
        .actor_components = components_of(m, c->actor),
        .ignores = c->ignores,
        .is_character = c->is_character,
        .character = c->is_character ? view_character(m, c) : (ovl_character_info){0},
        .ground = c->is_character && component_exists(m, c->character.ground) ? c->character.ground : NOBODY,
    };
}

// Ties stay in the order that they were inserted.
static void insert_by_time(model *m, meeting_list *list, meeting item)
{
    size_t at = list->count;
    APPEND(m->memory, *list, item);
    for (; at > 0 && ovl_time_rank(list->items[at - 1].contact.time) > ovl_time_rank(item.contact.time); at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = item;
}

static ovl_volume body_volume(const model *m, const model_component *c)
{
    return m->at ? past_volume(m, c->id, *m->at) : volume_at(c, &c->body);
}

// The normal for a point that met an edge of `target`, given all the others there.
static ovl_vec3 junction_normal(const model *m, const ovl_path *path, const ovl_volume *target,
                                const ovl_meeting *met, const ident_list *seen)
{
    ovl_junction junction;
    ovl_begin_junction(&junction, path->travel, target, met);
    for (size_t i = 0; i < seen->count; i++) {
        ovl_volume other = body_volume(m, &m->components[seen->items[i]]);
        ovl_join(&junction, &other);
    }
    return ovl_junction_normal(&junction);
}

meeting_list meet_each(model *m, const ovl_path *path, const ident_list *seen)
{
    meeting_list all = {0};
    for (size_t i = 0; i < seen->count; i++) {
        const model_component *c = &m->components[seen->items[i]];
        ovl_volume target = body_volume(m, c);
        ovl_meeting met;
        if (!ovl_meet(path, &target, &met))
            continue;
        if (path->entering && met.edge_blur > 0) {
            ovl_vec3 normal = junction_normal(m, path, &target, &met, seen);
            if (!ovl_heads_into(path->travel, normal))
                continue;
            met.contact.normal = met.contact.penetrating ? normal : met.contact.normal;
        }
        insert_by_time(m, &all, (meeting){.other = c->id, .user_data = c->user_data, .contact = met.contact});
    }
    return all;
}

meeting_list cast_among(model *m, const ovl_path *path, const ident_list *seen)
{
    meeting_list all = meet_each(m, path, seen);
    if (all.count == 0 || all.items[0].contact.penetrating)
        return all;
    ovl_volume nearest = body_volume(m, &m->components[all.items[0].other]);
    ovl_meeting met;
    if (ovl_meet(path, &nearest, &met) && met.edge_blur > 0)
        all.items[0].contact.normal = junction_normal(m, path, &nearest, &met, seen);
    return all;
}

static bool is_visible(const model *m, const model_component *c, const operation *op)
{
    return is_solid(m, c) && (!m->at || was_solid(m, c->id, *m->at)) &&
           (op->channels >> c->filter.channel & 1U) && c->filter.responses[op->filter.channel] >= op->mode &&
           !contains(&op->ignored, c->actor);
}

meeting_list query(model *m, const operation *op)
{
    ovl_shape shape = shape_of(op);
    ovl_transform start = normalised(&op->transform, op->parts);
    ovl_volume probe = ovl_make_volume(&shape, &start);
    probe.geometry = op->geometry;
    ovl_vec3 travel = ovl_sub(op->goal, start.position);
    ident_list seen = {0};
    for (ident id = 0; id < m->component_count; id++)
        if (is_visible(m, &m->components[id], op))
            APPEND(m->memory, seen, id);
    if (op->kind >= OP_CAST_SHAPE)
        return cast_among(m, &(ovl_path){&probe, travel, 1, has(op, ON), false}, &seen);

    meeting_list all = {0};
    for (size_t i = 0; i < seen.count; i++) {
        const model_component *c = &m->components[seen.items[i]];
        ovl_volume target = body_volume(m, c);
        ovl_gap gap = {0};
        if (op->kind == OP_NEAR ? ovl_find_gap(&probe, &target, op->length, &gap)
                                : ovl_intersect(&probe, &target))
            APPEND(m->memory, all, ((meeting){c->id, gap_as_contact(&gap), c->user_data}));
    }
    return all;
}
