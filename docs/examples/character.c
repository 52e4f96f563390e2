// The way is found with casts, and the component is moved once, at the end. The capsule needs no skin:
// it rests right on surfaces, since an `entering` cast is stopped only by what it heads into.
#include "character.h"

#include <math.h>

enum {
    MOST_SLIDES = 6,
    MOST_PUSHES = 8
};

// What the questions of one move share.
typedef struct scout {
    const ovl_world *world;
    const character *self;
    ovl_shape capsule;
    ovl_query_filter blockers;
    ovl_status status; // of the first question to be refused
} scout;

static double dot(ovl_vec3 a, ovl_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static ovl_vec3 plus(ovl_vec3 a, ovl_vec3 b, double times)
{
    return ovl_vec(a.x + b.x * times, a.y + b.y * times, a.z + b.z * times);
}

// What is left of `motion` along a plane, whose normal may have any length.
static ovl_vec3 along(ovl_vec3 motion, ovl_vec3 normal)
{
    return dot(normal, normal) > 0 ? plus(motion, normal, -dot(motion, normal) / dot(normal, normal))
                                   : motion;
}

// Whether a shape is stopped on its way. Either way, the contact's location is where it gets to.
static bool cast(scout *way, ovl_shape shape, ovl_vec3 from, ovl_vec3 motion, ovl_contact *contact)
{
    ovl_cast_def def = ovl_default_cast_def();
    def.entering = true;
    def.start = ovl_shape_at(shape, from);
    def.goal = plus(from, motion, 1);
    def.filter = &way->blockers;
    ovl_cast_hit hit = {.contact.location = from};
    if (way->status == OVL_OK)
        way->status = ovl_cast_nearest(way->world, &def, &hit);
    *contact = hit.contact;
    return hit.component.generation != 0;
}

// Leaves, by the shortest way, each thing that it is more than a hair inside.
static ovl_vec3 push_out(scout *way, ovl_vec3 at)
{
    ovl_near_def def = ovl_default_near_def();
    def.within = -0.001 * way->capsule.size.x;
    def.filter = &way->blockers;
    for (int i = 0; i < MOST_PUSHES; i++) {
        ovl_near_hit inside;
        size_t count;
        def.asking = ovl_shape_at(way->capsule, at);
        way->status = ovl_find_near(way->world, &def, &inside, 1, &count);
        if (way->status != OVL_OK || count == 0)
            break;
        at = plus(at, inside.gap.normal, -inside.gap.distance);
    }
    return at;
}

// On the edge of a stair the contact's normal is steep, so a short ray looks at the surface behind the edge.
static bool is_ground(scout *way, const ovl_contact *contact)
{
    if (contact->normal.z >= way->self->least_ground_z)
        return true;
    double reach = 0.1 * way->capsule.size.x;
    ovl_vec3 above = plus(contact->point, contact->normal, -0.1 * reach);
    above.z += reach;
    ovl_contact tread;
    return contact->normal.z > 0 && cast(way, ovl_sphere(0), above, ovl_vec(0, 0, -2 * reach), &tread) &&
           !tread.penetrating && tread.normal.z >= way->self->least_ground_z;
}

// What is left of a motion along a surface, or along its crease with the last one if it is caught between.
static ovl_vec3 deflect(ovl_vec3 motion, ovl_vec3 normal, ovl_vec3 *last_normal)
{
    motion = along(motion, normal);
    if (dot(motion, *last_normal) < 0)
        motion = along(motion, along(*last_normal, normal));
    *last_normal = normal;
    return motion;
}

// Follows gentle slopes, and slides along anything steeper as if it were upright, so as not to climb it.
// Tells whether it met any such wall.
static bool go_across(scout *way, ovl_vec3 *at, ovl_vec3 motion)
{
    ovl_vec3 last_wall = {0, 0, 0};
    ovl_contact contact;
    for (int i = 0; i < MOST_SLIDES; i++) {
        bool stopped = cast(way, way->capsule, *at, motion, &contact);
        *at = contact.location;
        if (!stopped)
            break;
        motion = ovl_vec(motion.x * (1 - contact.time), motion.y * (1 - contact.time), 0);
        if (contact.normal.z >= way->self->least_ground_z)
            motion.z = -dot(motion, contact.normal) / contact.normal.z;
        else
            motion = deflect(motion, ovl_vec(contact.normal.x, contact.normal.y, 0), &last_wall);
    }
    return dot(last_wall, last_wall) > 0;
}

// Rises or falls, sliding off what is too steep. Tells whether it landed.
static bool go_up_or_down(scout *way, ovl_vec3 *at, double rise)
{
    ovl_vec3 motion = {0, 0, rise}, last_normal = {0, 0, 0};
    ovl_contact contact;
    for (int i = 0; i < MOST_SLIDES; i++) {
        bool stopped = cast(way, way->capsule, *at, motion, &contact);
        *at = contact.location;
        if (!stopped || is_ground(way, &contact))
            return stopped;
        motion = deflect(plus(motion, motion, -contact.time), contact.normal, &last_normal);
    }
    return false;
}

// Goes down to ground that is within `reach` and is no higher than `highest`, if there is any.
static bool step_down(scout *way, ovl_vec3 *at, double reach, double highest)
{
    ovl_contact contact;
    if (!cast(way, way->capsule, *at, ovl_vec(0, 0, -reach), &contact) || contact.point.z > highest ||
        !is_ground(way, &contact))
        return false;
    *at = contact.location;
    return true;
}

// If a wall is in the way, tries going up, across and down instead, as on stairs.
// Tells whether it is still on the ground.
static bool walk(scout *way, ovl_vec3 *at, ovl_vec3 motion)
{
    double step = way->self->step_height + 0.001 * way->capsule.size.x;
    ovl_vec3 start = *at;
    if (go_across(way, at, motion)) {
        ovl_contact raised;
        cast(way, way->capsule, start, ovl_vec(0, 0, step), &raised);
        ovl_vec3 over = raised.location;
        go_across(way, &over, motion);
        double highest = start.z - way->capsule.size.z + step;
        if (dot(plus(over, *at, -1), motion) > 0 && step_down(way, &over, over.z - start.z + step, highest)) {
            *at = over;
            return true;
        }
    }
    return step_down(way, at, step, INFINITY);
}

ovl_status move_character(ovl_world *world, character *self, double x, double y)
{
    ovl_component_info info;
    ovl_transform pose;
    ovl_status status = ovl_get_component(world, self->component, &info);
    if (status != OVL_OK || (status = ovl_get_transform(world, self->component, OVL_POSE, &pose)) != OVL_OK)
        return status;
    scout way = {world, self, info.shape, ovl_default_query_filter(), OVL_OK};
    way.blockers.blockers_of = self->component;

    ovl_vec3 at = push_out(&way, pose.position);
    if (self->grounded && self->rise <= 0) {
        self->grounded = walk(&way, &at, ovl_vec(x, y, 0));
    } else {
        self->grounded = false;
        go_across(&way, &at, ovl_vec(x, y, 0));
    }
    double height = at.z;
    if (!self->grounded)
        self->grounded = go_up_or_down(&way, &at, self->rise - self->gravity);
    self->rise = self->grounded ? 0 : at.z - height;
    return way.status == OVL_OK ? ovl_move_to(world, self->component, at) : way.status;
}
