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
                 .user_data = c->user_data},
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
    };
}

static bool is_visible(const model *m, const model_component *c, const operation *op)
{
    return is_solid(m, c) && (op->channels >> c->filter.channel & 1U) &&
           c->filter.responses[op->filter.channel] >= op->mode && !contains(&op->ignored, c->actor);
}

meeting_list query(model *m, const operation *op)
{
    ovl_shape shape = op->kind == OP_CAST_RAY ? ovl_sphere(0) : op->shape;
    ovl_transform start = normalised(&op->transform, op->parts);
    ovl_volume probe = ovl_make_volume(&shape, &start);
    ovl_vec3 travel = ovl_sub(op->goal, start.position);
    meeting_list all = {0};
    for (ident id = 0; id < m->component_count; id++) {
        const model_component *c = &m->components[id];
        if (!is_visible(m, c, op))
            continue;
        ovl_volume target = ovl_make_volume(&c->shape, &c->body);
        meeting found = {.other = id, .user_data = c->user_data};
        if (op->kind == OP_OVERLAP_SHAPE ? ovl_intersect(&probe, &target)
                                         : ovl_cast(&probe, travel, &target, &found.contact))
            insert_by_time(m, &all, found);
    }
    return all;
}
