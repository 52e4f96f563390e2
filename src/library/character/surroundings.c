#include "character/surroundings.h"

static inline bool is_gathered(const ovl_surroundings *self, const ovl_box3 *box)
{
    return ovl_smallest(ovl_lower(ovl_sub(box->low, self->gathered.low),
                                  ovl_sub(self->gathered.high, box->high))) >= 0;
}

// Returns the box around a shape's way, having gathered what is in it. The next question will be nearby.
static inline ovl_box3 look_along(ovl_surroundings *self, const ovl_upright *shape, ovl_vec3 move,
                                  double margin)
{
    ovl_box3 box = ovl_swept_box(shape, move, margin);
    if (OVL_UNLIKELY(!is_gathered(self, &box)))
        ovl_gather_surroundings(
            self, &(ovl_box3){ovl_grow(box.low, -self->lookout), ovl_grow(box.high, self->lookout)});
    return box;
}

static inline bool may_come_within(const ovl_obstacle *obstacle, const ovl_box3 *box,
                                   const ovl_upright *shape, ovl_vec3 move, double gap)
{
    return ovl_boxes_meet(&obstacle->bounds, box) && !ovl_is_behind_a_face(obstacle, shape, move, gap);
}

// Breaks a tie. Creation order comes last, when it can change only what is reported.
static bool comes_before(const ovl_surroundings *self, const ovl_proximity *a, const ovl_proximity *b)
{
    const double keys[][2] = {
        {b->normal.z, a->normal.z}, {a->normal.x, b->normal.x}, {a->normal.y, b->normal.y},
        {b->point.z, a->point.z},   {a->point.x, b->point.x},   {a->point.y, b->point.y},
        {b->on_face, a->on_face},   {a->pierced, b->pierced},   {a->is_character, b->is_character}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1];
    return a->component != b->component ? ovl_created_before(self->view.scene, a->component, b->component)
                                        : a->triangle < b->triangle;
}

static double gap_at(const ovl_obstacle *obstacle, ovl_upright shape, ovl_vec3 base)
{
    ovl_proximity nearest;
    shape.base = base;
    ovl_measure_obstacle(obstacle, &shape, &nearest);
    return nearest.gap;
}

static bool passes(const ovl_surroundings *self, const ovl_obstacle *obstacle, const ovl_upright *shape,
                   const ovl_passage *passage)
{
    if (passage->carrier != OVL_NONE &&
        ovl_is_at_or_under(self->view.scene, obstacle->component, passage->carrier))
        return true;
    return gap_at(obstacle, *shape, passage->from) < -shape->radius / 32 &&
           gap_at(obstacle, *shape, passage->to) >= -shape->radius / 32;
}

bool ovl_cast_upright(ovl_surroundings *self, const ovl_upright *shape, ovl_vec3 move,
                      const ovl_passage *passage, ovl_proximity *met, double *time)
{
    const ovl_box3 box = look_along(self, shape, move, -self->slack);
    bool is_stopped = false;
    *time = 1;
    for (size_t i = 0; i < self->room->obstacles.count; i++) {
        const ovl_obstacle *obstacle = &self->room->obstacles.items[i];
        ovl_proximity found;
        double when;
        if (!may_come_within(obstacle, &box, shape, move, -self->slack) ||
            !ovl_cast_at_obstacle(obstacle, shape, move, self->slack, &found, &when) || when > *time ||
            (is_stopped && when == *time && !comes_before(self, &found, met)) ||
            (passage && passes(self, obstacle, shape, passage)))
            continue;
        is_stopped = true;
        *met = found;
        *time = when;
    }
    return is_stopped;
}

static void keep_in_order(const ovl_surroundings *self, ovl_nearby *nearby, const ovl_proximity *found)
{
    int at = nearby->count;
    for (; at > 0; at--) {
        const ovl_proximity *other = &nearby->items[at - 1];
        if (found->gap == other->gap ? !comes_before(self, found, other) : found->gap > other->gap)
            break;
        if (at < OVL_MOST_NEARBY)
            nearby->items[at] = *other;
    }
    if (at < OVL_MOST_NEARBY)
        nearby->items[at] = *found;
    nearby->count += nearby->count < OVL_MOST_NEARBY;
}

void ovl_find_nearby(ovl_surroundings *self, const ovl_upright *shape, double within, ovl_nearby *nearby)
{
    const ovl_vec3 still = {0, 0, 0};
    const ovl_box3 box = look_along(self, shape, still, within);
    nearby->count = 0;
    for (size_t i = 0; i < self->room->obstacles.count; i++) {
        const ovl_obstacle *obstacle = &self->room->obstacles.items[i];
        if (!may_come_within(obstacle, &box, shape, still, within))
            continue;
        ovl_proximity found;
        ovl_measure_obstacle(obstacle, shape, &found);
        if (found.gap < within)
            keep_in_order(self, nearby, &found);
    }
}

bool ovl_has_room(ovl_surroundings *self, const ovl_upright *shape)
{
    const ovl_vec3 still = {0, 0, 0};
    const ovl_box3 box = look_along(self, shape, still, 0);
    for (size_t i = 0; i < self->room->obstacles.count; i++) {
        const ovl_obstacle *obstacle = &self->room->obstacles.items[i];
        if (!obstacle->is_character && may_come_within(obstacle, &box, shape, still, 0) &&
            gap_at(obstacle, *shape, shape->base) < 0)
            return false;
    }
    return true;
}

double ovl_depth_in_floors(ovl_surroundings *self, const ovl_upright *shape, double most, double least_up)
{
    const ovl_box3 box = look_along(self, shape, (ovl_vec3){0, 0, 0}, 0);
    ovl_upright raised = *shape;
    raised.base.z += most;
    double depth = 0;
    for (size_t i = 0; i < self->room->obstacles.count; i++) {
        const ovl_obstacle *obstacle = &self->room->obstacles.items[i];
        ovl_proximity top;
        double time;
        if (!obstacle->is_character && ovl_boxes_meet(&obstacle->bounds, &box) &&
            gap_at(obstacle, *shape, shape->base) < -self->slack &&
            gap_at(obstacle, raised, raised.base) >= 0 &&
            ovl_cast_at_obstacle(obstacle, &raised, (ovl_vec3){0, 0, -most}, self->slack, &top, &time) &&
            top.normal.z >= least_up)
            depth = ovl_max(depth, most * (1 - time));
    }
    return depth;
}
