#include "character/surroundings.h"

#define WIDEST_GATHERING 6 // in radii; past it, what is behind is dropped

// Makes sure that all within `gap` of a shape's way has been gathered. The next question will be nearby.
static inline void look_along(ovl_surroundings *self, const ovl_upright *shape, ovl_vec3 move, double gap)
{
    const ovl_box3 core = ovl_swept_core(shape, move);
    ovl_vec3 beyond =
        ovl_upper(ovl_sub(self->gathered.low, core.low), ovl_sub(core.high, self->gathered.high));
    beyond = ovl_upper(beyond, (ovl_vec3){0, 0, 0});
    double spare = self->reach - (shape->radius + gap);
    if (spare >= 0 && ovl_dot(beyond, beyond) <= spare * spare)
        return;
    ovl_box3 both = {ovl_lower(core.low, self->gathered.low), ovl_upper(core.high, self->gathered.high)};
    double reach = shape->radius + gap + self->lookout;
    if (ovl_largest(ovl_sub(both.high, both.low)) * self->per_radius < WIDEST_GATHERING)
        ovl_gather_surroundings(self, &both, ovl_max(reach, self->reach));
    else
        ovl_gather_surroundings(self, &core, reach);
}

// Goes through the obstacles that may come within a gap of a shape on its way.
typedef struct sifting {
    ovl_way way;
    const ovl_walk_room *room;
    const ovl_upright *shape;
    ovl_vec3 move;
    double gap;
    bool moves;
    size_t first, next; // of the obstacles that `passed` has bits for, and of those after
    uint64_t passed;
} sifting;

OVL_SPECIALISED void start_sifting(sifting *self, ovl_surroundings *around, const ovl_upright *shape,
                                   const ovl_vec3 *move, double gap)
{
    self->room = around->room;
    self->shape = shape;
    self->moves = move != NULL;
    self->move = move ? *move : (ovl_vec3){0, 0, 0};
    self->gap = gap;
    self->first = self->next = self->passed = 0;
    look_along(around, shape, self->move, ovl_max(gap, around->slack));
    ovl_make_way(&self->way, shape, self->move, gap, around->per_radius);
}

// Null after the last.
OVL_SPECIALISED const ovl_obstacle *next_obstacle(sifting *self)
{
    const size_t count = self->room->obstacles.count;
    while (self->passed || self->next < count) {
        if (!self->passed) {
            self->first = self->next;
            self->next = ovl_smaller(self->first + 32, count);
            for (size_t i = self->first; i < self->next; i += 4)
                self->passed |= ovl_sift(&self->room->sieves.items[i / 4], &self->way, self->moves)
                                << (i - self->first);
            self->passed &= ((uint64_t)1 << (self->next - self->first)) - 1;
            continue;
        }
        const ovl_obstacle *obstacle =
            &self->room->obstacles.items[self->first + ovl_trailing_zeros((uint32_t)self->passed)];
        self->passed &= self->passed - 1;
        if (obstacle->kind != OVL_OBSTACLE_POLYTOPE ||
            !ovl_is_behind_a_face(obstacle, self->shape, self->move, self->gap))
            return obstacle;
    }
    return NULL;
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
    if (passage->passes_characters)
        return obstacle->is_character;
    if (passage->carrier != OVL_NONE &&
        ovl_is_at_or_under(self->view.scene, obstacle->component, passage->carrier))
        return true;
    return gap_at(obstacle, *shape, passage->from) < -shape->radius / 32 &&
           gap_at(obstacle, *shape, passage->to) >= -shape->radius / 32;
}

bool ovl_cast_upright(ovl_surroundings *self, const ovl_upright *shape, ovl_vec3 move,
                      const ovl_passage *passage, ovl_proximity *met, double *time)
{
    sifting near;
    start_sifting(&near, self, shape, &move, -self->slack);
    bool is_stopped = false;
    *time = 1;
    for (const ovl_obstacle *obstacle; (obstacle = next_obstacle(&near));) {
        ovl_proximity found;
        double when;
        if (!ovl_cast_at_obstacle(obstacle, shape, move, self->slack, &found, &when) || when > *time ||
            (is_stopped && when == *time && !comes_before(self, &found, met)) ||
            (passage && passes(self, obstacle, shape, passage)))
            continue;
        is_stopped = true;
        *met = found;
        *time = when;
    }
    return is_stopped;
}

static inline bool is_nearer(const ovl_surroundings *self, const ovl_proximity *a, const ovl_proximity *b)
{
    return a->gap == b->gap ? comes_before(self, a, b) : a->gap < b->gap;
}

// Surfaces with the same key say the same, as do the many triangles of one wall, unless the shape is in them.
// Rounding to a grid, unlike a tolerance, makes that independent of the order in which they come.
static inline uint64_t key_of(const ovl_surroundings *self, const ovl_proximity *surface)
{
    ovl_vec3 cell = ovl_grow(ovl_scale(surface->normal, 256), 256.5);
    uint64_t owner = surface->gap < -8 * self->slack ? surface->component : OVL_NONE;
    return owner << 32 | (uint32_t)cell.x << 21 | (uint32_t)cell.y << 11 | (uint32_t)cell.z << 1 |
           surface->is_character;
}

static void keep_in_order(const ovl_surroundings *self, ovl_nearby *nearby, const ovl_proximity *found)
{
    int at = 0; // the place that it may take
    while (at < nearby->count && key_of(self, &nearby->items[at]) != key_of(self, found))
        at++;
    at -= at == OVL_MOST_NEARBY;
    if (at < nearby->count && !is_nearer(self, found, &nearby->items[at]))
        return;
    nearby->count += at == nearby->count;
    for (; at > 0 && is_nearer(self, found, &nearby->items[at - 1]); at--)
        nearby->items[at] = nearby->items[at - 1];
    nearby->items[at] = *found;
}

void ovl_find_nearby(ovl_surroundings *self, const ovl_upright *shape, double within, ovl_nearby *nearby)
{
    sifting near;
    start_sifting(&near, self, shape, NULL, within);
    nearby->count = 0;
    for (const ovl_obstacle *obstacle; (obstacle = next_obstacle(&near));) {
        ovl_proximity found;
        ovl_measure_obstacle(obstacle, shape, &found);
        if (found.gap < within)
            keep_in_order(self, nearby, &found);
    }
}

bool ovl_is_anything_within(ovl_surroundings *self, const ovl_upright *shape, double gap,
                            bool counts_characters)
{
    sifting near;
    start_sifting(&near, self, shape, NULL, gap);
    for (const ovl_obstacle *obstacle; (obstacle = next_obstacle(&near));)
        if ((counts_characters || !obstacle->is_character) && gap_at(obstacle, *shape, shape->base) < gap)
            return true;
    return false;
}

double ovl_depth_in_floors(ovl_surroundings *self, const ovl_upright *shape, double most, double least_up)
{
    sifting near;
    start_sifting(&near, self, shape, NULL, 0);
    ovl_upright raised = *shape;
    raised.base.z += most;
    double depth = 0;
    for (const ovl_obstacle *obstacle; (obstacle = next_obstacle(&near));) {
        ovl_proximity top;
        double time;
        if (!obstacle->is_character && gap_at(obstacle, *shape, shape->base) < -self->slack &&
            gap_at(obstacle, raised, raised.base) >= 0 &&
            ovl_cast_at_obstacle(obstacle, &raised, (ovl_vec3){0, 0, -most}, self->slack, &top, &time) &&
            top.normal.z >= least_up)
            depth = ovl_max(depth, most * (1 - time));
    }
    return depth;
}
