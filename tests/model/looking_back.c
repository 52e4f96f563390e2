// Invents what has to do with the past. It has dice of its own, so a world is otherwise the same without it.
#include "generator.h"

size_t random_history(generator *g)
{
    static const size_t lengths[] = {0, 1, 2, 3, 5, 16, 16};
    return PICK(&g->spare_dice, lengths);
}

// It is aimed at where something was, or most such queries would find only what has never moved.
void maybe_look_back(generator *g, operation *op, unsigned percent)
{
    const model *m = g->model;
    dice *d = &g->spare_dice;
    if (!chance(d, m->past.count > 0 ? percent : 1))
        return;
    op->flags |= PAST;
    op->at.frame = m->frame - 1 - (int64_t)roll(d, m->past.count + chance(d, 10));
    op->at.fraction = op->at.frame == m->frame - 1 && chance(d, 90) ? 0
                      : chance(d, 50)                               ? 0.25 * (double)roll(d, 4)
                                                                    : between(d, 0, 0.999);
    ident target = chance(d, 50) ? PICK(d, g->focus) : (ident)roll(d, (size_t)m->component_count);
    if (!is_remembered(m, op->at) || !was_solid(m, target, op->at))
        return;
    ovl_vec3 place = past_volume(m, target, op->at).position;
    place.x += between(d, -30, 30);
    if (ovl_largest(ovl_abs(place)) < OVL_MAX_COORDINATE)
        *(op->kind >= OP_CAST_SHAPE ? &op->goal : &op->transform.position) = place;
}

operation invent_look_back(generator *g)
{
    if (chance(&g->spare_dice, 2)) {
        operation op = blank_operation(OP_SET_HISTORY);
        op.number = random_history(g);
        return op;
    }
    dice own = g->dice;
    unsigned geometry_percent = g->geometry_percent;
    g->dice = (dice){.state = roll(&g->spare_dice, UINT32_MAX)};
    g->geometry_percent = 0; // making one would change those that the world gets later
    operation op =
        invent(g, (operation_kind)(OP_OVERLAP_SHAPE + roll(&g->dice, OPERATION_KINDS - OP_OVERLAP_SHAPE)));
    g->dice = own;
    g->geometry_percent = geometry_percent;
    if (!has(&op, PAST))
        maybe_look_back(g, &op, 100);
    return op;
}
