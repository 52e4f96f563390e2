// The history, as a copy of every component at every remembered step.
#include "model.h"

void set_history(model *m, size_t steps)
{
    m->history = steps;
    while (m->past.count > steps)
        memmove(m->past.items, m->past.items + 1, --m->past.count * sizeof *m->past.items);
}

void remember(model *m)
{
    if (m->history == 0)
        return;
    past_frame frame = {arena_take(m->memory, (size_t)m->component_count, sizeof *frame.bodies),
                        m->component_count};
    for (ident id = 0; id < frame.count; id++) {
        const model_component *c = &m->components[id];
        frame.bodies[id] = (past_body){is_solid(m, c), c->shape, c->geometry, c->body, c->jumps};
    }
    APPEND(m->memory, m->past, frame);
    set_history(m, m->history);
}

bool is_remembered(const model *m, ovl_instant at)
{
    return at.frame >= m->frame - (int64_t)m->past.count && at.frame + (at.fraction > 0) < m->frame;
}

// Null unless it was solid.
static const past_body *body_at(const model *m, ident id, int64_t frame)
{
    const past_frame *then = &m->past.items[m->past.count - (size_t)(m->frame - frame)];
    return id < then->count && then->bodies[id].solid ? &then->bodies[id] : NULL;
}

bool was_solid(const model *m, ident id, ovl_instant at)
{
    return body_at(m, id, at.frame) != NULL;
}

static ovl_vec3 along(ovl_vec3 from, ovl_vec3 to, double share)
{
    return ovl_vec(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
                   from.z + (to.z - from.z) * share);
}

static ovl_quat turned(ovl_quat a, ovl_quat b, double share)
{
    if (a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w)
        return a;
    if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0)
        b = (ovl_quat){-b.x, -b.y, -b.z, -b.w};
    return ovl_normalise((ovl_quat){(1 - share) * a.x + share * b.x, (1 - share) * a.y + share * b.y,
                                    (1 - share) * a.z + share * b.z, (1 - share) * a.w + share * b.w});
}

ovl_volume past_volume(const model *m, ident id, ovl_instant at)
{
    const past_body *from = body_at(m, id, at.frame),
                    *to = at.fraction > 0 ? body_at(m, id, at.frame + 1) : NULL;
    ovl_transform body = from->body;
    if (to && to->jumps == from->jumps)
        body = (ovl_transform){along(body.position, to->body.position, at.fraction),
                               turned(body.rotation, to->body.rotation, at.fraction),
                               along(body.scale, to->body.scale, at.fraction)};
    ovl_volume volume = ovl_make_volume(&from->shape, &body);
    volume.geometry = from->geometry;
    return volume;
}
