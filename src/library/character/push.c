// Getting a character out of the blockers that have moved into it.
//
// It is moved by casts, as in any other part of a walk, so it never goes deeper into anything.
#include "character/walker.h"

enum {
    HUDDLE_RINGS = 3
};

#define DEEPEST_PUSH 16 // in radii; from deeper in, it takes several walks to get out

// It is inside a surface, and not just within its skin.
static bool is_inside(const ovl_walker *self, const ovl_proximity *surface)
{
    return surface->gap < -(OVL_SKIN + 1e-6) * self->radius;
}

// Another character may have a thinner skin, and must not push this one about with that.
static const ovl_proximity *find_pusher(ovl_walker *self)
{
    const ovl_nearby *nearby = ovl_nearby_of(self);
    for (const ovl_proximity *at = nearby->items; at < nearby->items + nearby->count; at++)
        if (at->is_character ? is_inside(self, at) : at->gap < -2 * self->around.slack)
            return at;
    return NULL;
}

// Whether what crushed it has since come so far that the shortest way out is on the wrong side.
static const ovl_proximity *find_overrunning(ovl_walker *self, ovl_vec3 crush_normal)
{
    const ovl_nearby *nearby = ovl_nearby_of(self);
    ovl_component crusher = self->gait->crusher;
    for (const ovl_proximity *at = nearby->items; at < nearby->items + nearby->count; at++)
        if (at->component == crusher.index && is_inside(self, at) &&
            (at->pierced || ovl_dot(at->normal, crush_normal) < 0))
            return at;
    return NULL;
}

static void lift_out_of_floors(ovl_walker *self)
{
    const ovl_nearby *nearby = ovl_nearby_of(self);
    bool is_sunk = false;
    for (const ovl_proximity *at = nearby->items; at < nearby->items + nearby->count; at++)
        is_sunk |= at->gap < -2 * self->around.slack && (at->pierced || ovl_is_gentle(self, at));
    if (!is_sunk)
        return;
    double half_height = self->shape.radius + self->shape.length / 2, time;
    ovl_vec3 lift = ovl_upward(ovl_depth_in_floors(&self->around, &self->shape, half_height, self->least_up));
    ovl_passage passage = {self->shape.base, ovl_add(self->shape.base, lift), OVL_NONE, false};
    ovl_proximity ceiling;
    if (lift.z > 0)
        ovl_go(self, lift, &passage, &ceiling, &time);
}

// Takes the shortest way out of all the planes met so far. Returns false if they leave no room.
static bool squeeze_out(ovl_walker *self)
{
    const ovl_vec3 start = self->shape.base;
    const ovl_proximity *next = find_pusher(self);
    // Walls that nearly face each other would squeeze it out at any speed.
    double depth = next ? ovl_min(-next->gap, DEEPEST_PUSH * self->radius) : 0, time;
    double budget = ovl_max(OVL_MOST_PUSH * self->radius, 1.25 * depth);
    ovl_planes planes; // on its base, from `start`
    planes.count = 0;
    ovl_proximity met;
    while (next && planes.count < OVL_MOST_TURNS) {
        ovl_vec3 gone = ovl_sub(self->shape.base, start), goal = gone;
        planes.items[planes.count++] = (ovl_plane){next->normal, ovl_dot(next->normal, gone) - next->gap};
        if (!ovl_solve_planes(&planes, &goal))
            return false;
        ovl_vec3 move = ovl_sub(goal, gone);
        double length = ovl_length(move);
        bool is_too_far = length > budget;
        if (is_too_far && planes.count > 1)
            return false;
        move = is_too_far ? ovl_scale(move, budget / length) : move;
        bool is_stopped = ovl_go(self, move, NULL, &met, &time);
        if (is_too_far && !is_stopped)
            return true;
        budget -= time * ovl_min(length, budget);
        if (is_stopped && !ovl_is_gentle(self, &met))
            ovl_report_hit(self, &met, false);
        met.gap =
            time > 0 || !is_stopped || met.is_character ? 0 : ovl_min(met.gap + 2 * self->around.slack, 0);
        next = is_stopped ? &met : find_pusher(self);
    }
    return planes.count < OVL_MOST_TURNS;
}

// Characters that have been put inside each other, as at a spawn point, hem each other in. So one looks round
// for the nearest free place that it could reach if it were not for them.
static bool leave_huddle(ovl_walker *self)
{
    const ovl_proximity *pusher = find_pusher(self);
    if (!pusher || !pusher->is_character || !is_inside(self, pusher))
        return false;
    const ovl_passage passage = {.carrier = OVL_NONE, .passes_characters = true};
    const double cosine = 0.8660254037844386, sine = 0.5; // of a twelfth of a turn
    ovl_vec3 way = {1, 0, 0};
    for (int ring = 1; ring <= HUDDLE_RINGS; ring++) {
        for (int turn = 0; turn < 12; turn++) {
            ovl_vec3 move = ovl_scale(way, ring * 2 * self->shape.radius);
            way = (ovl_vec3){cosine * way.x - sine * way.y, sine * way.x + cosine * way.y, 0};
            ovl_upright there = self->shape;
            there.base = ovl_add(there.base, move);
            ovl_proximity met;
            double time;
            if (!ovl_is_anything_within(&self->around, &there, -2 * self->around.slack, true) &&
                !ovl_cast_upright(&self->around, &self->shape, move, &passage, &met, &time))
                return !ovl_go(self, move, &passage, &met, &time);
        }
    }
    return false;
}

static void free_or_crush(ovl_walker *self)
{
    const ovl_scene *scene = self->around.view.scene;
    ovl_gait *gait = self->gait;
    ovl_vec3 crush_normal = ovl_into_frame(self->around.frame, gait->crush_normal);
    bool was_crushed = ovl_is_component(scene, gait->crusher);
    if (find_pusher(self) &&
        (!was_crushed || crush_normal.z >= self->least_up || !find_overrunning(self, crush_normal)))
        lift_out_of_floors(self);
    const ovl_proximity *overrunning = was_crushed ? find_overrunning(self, crush_normal) : NULL;
    if (overrunning) {
        ovl_proximity crusher = *overrunning;
        crusher.normal = crush_normal;
        ovl_report_hit(self, &crusher, true);
        gait->crushed = true;
        return;
    }
    bool has_room = squeeze_out(self) || leave_huddle(self);
    const ovl_nearby *nearby = ovl_nearby_of(self);
    gait->crushed = nearby->count > 0 && is_inside(self, &nearby->items[0]);
    gait->crusher = (ovl_component){0, 0};
    gait->crush_normal = (ovl_vec3){0, 0, 0};
    for (int i = 0; i < nearby->count && is_inside(self, &nearby->items[i]); i++)
        ovl_report_hit(self, &nearby->items[i], true);
    if (gait->crushed && !has_room) {
        gait->crusher = ovl_component_handle(scene, nearby->items[0].component);
        gait->crush_normal = ovl_out_of_frame(self->around.frame, nearby->items[0].normal);
    }
}

// Usually nothing is in its skin, which is quicker to see than what it touches.
void ovl_push_out(ovl_walker *self)
{
    ovl_gait *gait = self->gait;
    if (gait->crushed || gait->crusher.generation != 0 ||
        ovl_is_anything_within(&self->around, &self->shape, -2 * self->around.slack, true))
        free_or_crush(self);
}
