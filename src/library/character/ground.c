// What a character can stand on, and how it goes across that.
//
// A round foot meets the edge of a step at a steep angle, so a normal alone does not say what is ground.
// Ground is a gentle surface, a *ledge* (an edge with room for a foot on top), or a crease between steep
// ones.
#include "character/walker.h"

// A surface whose normal is less upward holds up nothing.
#define LEAST_SUPPORT 1e-3

static inline bool is_touching(const ovl_walker *self, const ovl_proximity *surface)
{
    return surface->gap <= 2 * self->around.slack;
}

static ovl_foothold foothold_on(const ovl_walker *self, const ovl_proximity *surface)
{
    ovl_vec3 normal = surface->normal;
    if (!surface->on_face || !ovl_is_gentle(self, surface) || normal.z == 1)
        return (ovl_foothold){surface->point, 0, 0};
    return (ovl_foothold){surface->point, -normal.x / normal.z, -normal.y / normal.z};
}

static double height_above(const ovl_foothold *foothold, ovl_vec3 point)
{
    ovl_vec3 apart = ovl_sub(point, foothold->point);
    return apart.z - foothold->rise_x * apart.x - foothold->rise_y * apart.y;
}

// With enough to spare for a step of just that height.
static double highest_step(const ovl_walker *self)
{
    return self->settings.step_height + 4 * self->around.slack;
}

// A ball is held so high over the point that it would just clear the steepest ground through it.
static bool is_ledge(ovl_walker *self, const ovl_proximity *surface)
{
    if (surface->on_face || surface->is_character)
        return false;
    double radius = OVL_TREAD * self->radius, height = radius / ovl_max(self->least_up, 0.25);
    return ovl_has_room(&self->around,
                        &(ovl_upright){ovl_add(surface->point, ovl_upward(height)), 0, radius});
}

// Whether what falls away in front of a gently met edge is too steep to be ground, as under a low kerb.
static bool is_kerb(ovl_walker *self, const ovl_proximity *edge)
{
    double distance = OVL_TREAD / 4 * self->radius, sine = self->most_rise * self->least_up;
    ovl_vec3 outward = ovl_unit((ovl_vec3){edge->normal.x, edge->normal.y, 0});
    return ovl_has_room(&self->around,
                        &(ovl_upright){ovl_advance(edge->point, outward, distance), 0, distance * sine});
}

// Whether a steep face is only the front of a step, such as a bevel or a log. A ball goes over it at the
// height of a step and is dropped, and must not land on anything steep.
static bool leads_to_tread(ovl_walker *self, const ovl_proximity *face, double height)
{
    const double radius = OVL_TREAD * self->radius / 2;
    ovl_vec3 base = self->shape.base, inward = ovl_unit((ovl_vec3){-face->normal.x, -face->normal.y, 0});
    ovl_upright ball = {{base.x, base.y, height + radius}, 0, radius};
    ovl_vec3 over = {face->point.x - base.x, face->point.y - base.y, 0};
    ovl_proximity met;
    double time;
    if (ovl_cast_upright(&self->around, &ball, over, NULL, &met, &time))
        return false;
    double rise = height - face->point.z;
    ovl_vec3 beyond =
        ovl_scale(inward, ovl_min(rise / ovl_max(self->most_rise, 0.5), self->radius) + 2 * radius);
    ball.base = ovl_add(ball.base, over);
    ovl_cast_upright(&self->around, &ball, beyond, NULL, &met, &time);
    ball.base = ovl_advance(ball.base, beyond, time);
    return !ovl_cast_upright(&self->around, &ball, ovl_upward(-rise - radius), NULL, &met, &time) ||
           ovl_is_gentle(self, &met) || ovl_dot(met.normal, inward) > 0.5;
}

static bool stand_on(ovl_walker *self, const ovl_proximity *ground, bool scrambling)
{
    self->ground = *ground;
    self->scrambling = scrambling;
    if (!scrambling)
        self->foothold = foothold_on(self, ground);
    return self->is_grounded = true;
}

bool ovl_resume_ground(ovl_walker *self, const ovl_ground *ground)
{
    ovl_proximity *face = &self->ground;
    face->gap = 0;
    face->normal = ovl_into_frame(self->around.frame, ground->normal);
    face->point = ovl_advance(self->shape.base, face->normal, -self->shape.radius);
    face->component = ground->component.index;
    face->triangle = ground->triangle;
    face->on_face = ground->on_face;
    face->is_character = face->pierced = false;
    return face->on_face && ovl_is_gentle(self, face) && stand_on(self, face, false);
}

// Several steep surfaces are ground if they push back on its weight as one gentle one would.
static bool find_crease(ovl_walker *self, const ovl_nearby *nearby, const ovl_proximity *support)
{
    ovl_planes planes;
    planes.count = nearby->count;
    for (int i = 0; i < nearby->count; i++)
        planes.items[i] = (ovl_plane){nearby->items[i].normal, 0};
    ovl_proximity crease = *support;
    crease.normal = ovl_unit(ovl_add(ovl_clip_motion(&planes, ovl_upward(-1)), ovl_upward(1)));
    crease.on_face = crease.is_character = false;
    crease.point.z = ovl_min(crease.point.z, ovl_feet_of(self));
    for (int i = 0; i < nearby->count; i++)
        if (ovl_dot(crease.normal, nearby->items[i].normal) > 1 - 1e-12) // that one bears it all
            return false;
    return ovl_is_gentle(self, &crease) && stand_on(self, &crease, false);
}

static bool can_support(const ovl_walker *self, const ovl_proximity *surface)
{
    const ovl_gait *gait = self->gait;
    bool has_passed_through =
        gait->crusher.generation != 0 && gait->crusher.index == surface->component &&
        ovl_dot(ovl_out_of_frame(self->around.frame, surface->normal), gait->crush_normal) < 0;
    return is_touching(self, surface) && surface->normal.z > LEAST_SUPPORT && !has_passed_through;
}

// A floor that has crushed it against a ceiling holds it up, however far into it that has come.
static bool stand_on_crusher(ovl_walker *self, const ovl_nearby *nearby)
{
    for (int i = 0; i < nearby->count; i++) {
        ovl_proximity floor = nearby->items[i];
        floor.normal = ovl_into_frame(self->around.frame, self->gait->crush_normal);
        floor.point = ovl_advance(self->shape.base, floor.normal, -self->shape.radius);
        floor.on_face = false;
        if (floor.component == self->gait->crusher.index && is_touching(self, &floor) &&
            ovl_is_gentle(self, &floor))
            return stand_on(self, &floor, false);
    }
    return false;
}

bool ovl_find_ground(ovl_walker *self)
{
    const ovl_nearby *nearby = ovl_nearby_of(self);
    if (self->gait->crusher.generation != 0 && stand_on_crusher(self, nearby))
        return true;
    const ovl_proximity *supports[OVL_MOST_NEARBY]; // the most level first, and characters last
    int count = 0;
    for (const ovl_proximity *next = nearby->items; next < nearby->items + nearby->count; next++) {
        if (!can_support(self, next))
            continue;
        int at = count++;
        for (; at > 0 && supports[at - 1]->normal.z - supports[at - 1]->is_character <
                             next->normal.z - next->is_character;
             at--)
            supports[at] = supports[at - 1];
        supports[at] = next;
    }
    for (int i = 0; i < count; i++)
        if (ovl_is_gentle(self, supports[i]) ||
            (supports[i]->point.z <= self->highest_ledge && is_ledge(self, supports[i])))
            return stand_on(self, supports[i], false);
    if (count > 0 && nearby->count > 1 && find_crease(self, nearby, supports[0]))
        return true;
    if (count > 0 && self->scrambling && !supports[0]->is_character &&
        supports[0]->point.z <= self->highest_ledge)
        return stand_on(self, supports[0], true);
    return self->is_grounded = false;
}

// Goes down by at most `depth`, and along what is steep by at most `leeway`, until it is on ground.
// That is seldom far, so it tries a short way first, for which it has gathered enough.
static bool descend(ovl_walker *self, double depth, double leeway)
{
    ovl_planes steep;
    steep.count = 0;
    for (bool is_first = true; steep.count < OVL_MOST_TURNS / 2; is_first = false) {
        double drop = is_first ? ovl_min(depth, leeway) : depth;
        ovl_vec3 move = ovl_clip_motion(&steep, ovl_upward(-drop));
        double aside = ovl_flat_length(move), time;
        ovl_proximity met;
        if (ovl_try_going(self, aside > leeway ? ovl_scale(move, leeway / aside) : move, NULL, &met, &time)) {
            if (ovl_find_ground(self))
                return true;
            steep.items[steep.count++] = (ovl_plane){met.normal, 0};
        } else if (drop == depth) {
            return false;
        }
        leeway -= time * ovl_min(aside, leeway);
        depth -= time * drop;
    }
    return false;
}

void ovl_keep_to_ground(ovl_walker *self, double across)
{
    const ovl_foothold left = self->foothold;
    const ovl_vec3 start = self->shape.base;
    if (ovl_find_ground(self))
        return;
    // On a slope the feet are lower than the foothold, by at most the radius.
    double lowest = left.point.z - highest_step(self) - (across + self->radius) * ovl_min(self->most_rise, 8);
    double depth =
        ovl_feet_of(self) - ovl_max(lowest, left.point.z - highest_step(self) - 8 * across - self->radius);
    self->is_grounded = depth > 0 && descend(self, depth, across + OVL_SKIN * self->radius) &&
                        ovl_min(-height_above(&left, self->ground.point),
                                height_above(&self->foothold, left.point)) <= highest_step(self);
    if (self->is_grounded)
        ovl_touch_since(self, start);
    else
        self->shape.base = start;
}

// Rises enough to go on with `move` over a steep surface, if that is a step from `from`.
static bool step_up(ovl_walker *self, const ovl_proximity *front, ovl_vec3 move, ovl_foothold *from)
{
    double headroom = highest_step(self) - height_above(from, front->point);
    if (front->is_character || front->normal.z < -LEAST_SUPPORT || headroom < 0)
        return false;
    bool is_edge = is_ledge(self, front);
    if (!is_edge && !leads_to_tread(self, front, front->point.z + headroom))
        return false;
    double clearing = front->point.z - ovl_feet_of(self), time;
    double closing = -(move.x * front->normal.x + move.y * front->normal.y);
    double lift = closing < clearing * front->normal.z
                      ? ovl_max(closing, 0) / ovl_max(front->normal.z, LEAST_SUPPORT)
                      : clearing;
    ovl_proximity ceiling;
    if (ovl_go(self, ovl_upward(lift + 4 * self->around.slack), NULL, &ceiling, &time) &&
        time * lift <= self->around.slack)
        return false;
    self->highest_ledge =
        ovl_max(self->highest_ledge, front->point.z + (is_edge ? highest_step(self) : headroom));
    self->scrambling |= !is_edge;
    if (is_edge)
        *from = (ovl_foothold){front->point, 0, 0};
    else // so that the next stride allows the same height
        self->foothold =
            (ovl_foothold){ovl_add(front->point, ovl_upward(headroom - highest_step(self))), 0, 0};
    return true;
}

// The move that keeps to a sloping floor and out of the walls, and seen from above is nearest to `wish`.
static ovl_vec3 steer(ovl_vec3 wish, ovl_vec3 floor, const ovl_vec3 *walls, int wall_count)
{
    double rise_x = -floor.x / floor.z, rise_y = -floor.y / floor.z;
    ovl_planes lines;
    lines.count = 0;
    for (int i = 0; i < wall_count; i++) {
        ovl_vec3 line = {walls[i].x + walls[i].z * rise_x, walls[i].y + walls[i].z * rise_y, 0};
        if (ovl_taxicab_length(line) > 1e-10)
            lines.items[lines.count++] = (ovl_plane){ovl_unit(line), 0};
    }
    ovl_vec3 move = ovl_clip_motion(&lines, wish);
    move.z = rise_x * move.x + rise_y * move.y;
    return move;
}

static bool can_follow(ovl_walker *self, const ovl_proximity *surface, const ovl_foothold *from)
{
    return ovl_is_gentle(self, surface) &&
           (surface->on_face || !self->is_grounded ||
            height_above(from, surface->point) <= highest_step(self) || !is_kerb(self, surface));
}

typedef struct outcome {
    bool has_stepped, met_wall;
} outcome;

static outcome stride(ovl_walker *self, ovl_vec3 wish, bool may_step)
{
    bool has_stepped = false;
    const double length = ovl_flat_length(wish);
    ovl_vec3 floor =
        self->is_grounded && ovl_is_gentle(self, &self->ground) ? self->ground.normal : ovl_upward(1);
    ovl_vec3 walls[OVL_MOST_TURNS];
    int wall_count = 0;
    ovl_foothold highest = self->foothold;
    self->highest_ledge = highest.point.z + highest_step(self);
    self->scrambling = false;
    for (int turn = 0; turn < OVL_MOST_TURNS; turn++) {
        ovl_vec3 move = steer(wish, floor, walls, wall_count);
        ovl_proximity met;
        double time;
        if (ovl_is_zero(move) || !ovl_go(self, move, NULL, &met, &time))
            break;
        wish = ovl_scale(wish, 1 - time);
        if (can_follow(self, &met, &highest)) {
            floor = met.normal;
            highest = foothold_on(self, &met);
            self->highest_ledge = ovl_max(self->highest_ledge, met.point.z + highest_step(self));
            if (!self->is_grounded)
                ovl_report_hit(self, &met, false);
        } else if (may_step && step_up(self, &met, ovl_scale(move, 1 - time), &highest)) {
            has_stepped = true;
            floor = ovl_upward(1);
        } else {
            walls[wall_count++] = met.normal;
            ovl_report_hit(self, &met, false);
        }
    }
    if (self->is_grounded)
        ovl_keep_to_ground(self, length);
    return (outcome){has_stepped, wall_count > 0};
}

// A step may lead nowhere, and leave it to slide back. Then it tries without stepping, and failing that it
// stays where it was. So on the ground it never loses way, and cannot go round in a cycle.
void ovl_go_across(ovl_walker *self, ovl_vec3 wish)
{
    if (!self->is_grounded) {
        self->gait->met_wall |= stride(self, wish, false).met_wall;
        return;
    }
    const ovl_vec3 start = self->shape.base;
    const ovl_proximity ground = self->ground;
    const ovl_foothold foothold = self->foothold;
    const bool scrambling = self->scrambling;
    ovl_hits *hits = &self->around.room->hits;
    const size_t touch_count = self->touches->count, hit_count = hits->count;
    for (bool may_step = true;; may_step = false) {
        outcome went = stride(self, wish, may_step);
        self->gait->met_wall |= went.met_wall;
        double way = ovl_dot(ovl_sub(self->shape.base, start), wish);
        bool is_held_up = scrambling && way < ovl_dot(wish, wish) / 2;
        bool is_stranded = (went.has_stepped || is_held_up) && went.met_wall && !self->is_grounded;
        if (!is_stranded && way >= 0)
            return;
        self->shape.base = start;
        self->ground = ground;
        self->foothold = foothold;
        self->scrambling = scrambling;
        self->is_grounded = true;
        self->touches->count = touch_count;
        if (!went.has_stepped)
            return;
        hits->count = hit_count;
    }
}
