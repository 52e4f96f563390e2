// The convex parts of what blocks a character, and the closed forms for an upright capsule among them.
// All is in the character's frame, where +Z is up.
#pragma once

#include "character/planes.h"
#include "mesh/polytope.h"

typedef struct ovl_box3 {
    ovl_vec3 low, high;
} ovl_box3;

// A capsule whose core goes straight up from `base`. With no length it is a ball.
typedef struct ovl_upright {
    ovl_vec3 base;
    double length, radius;
} ovl_upright;

// Around all the way of its core.
static inline ovl_box3 ovl_swept_core(const ovl_upright *shape, ovl_vec3 move)
{
    ovl_vec3 end = ovl_add(shape->base, move);
    ovl_box3 box = {ovl_lower(shape->base, end), ovl_upper(shape->base, end)};
    box.high.z += shape->length;
    return box;
}

typedef enum ovl_obstacle_kind {
    OVL_OBSTACLE_TRIANGLE,
    OVL_OBSTACLE_POLYTOPE, // a box or a hull
    OVL_OBSTACLE_ROUND     // a sphere or a capsule
} ovl_obstacle_kind;

typedef struct ovl_obstacle {
    ovl_vec3
        outline[3]; // a triangle's corners; otherwise the lowest corner of its bounds, and the highest twice
    uint32_t component, triangle;
    ovl_obstacle_kind kind;
    bool is_character;
    bool is_vast; // too much so for floats
    union {
        struct {
            const ovl_polytope *form;
            const ovl_vec3 *corners;
            const ovl_plane *faces; // outward; likewise
        } solid;
        struct {
            ovl_vec3 ends[2];
            double radius;
        } round;
    };
} ovl_obstacle;

// Where a shape is nearest to an obstacle. The obstacle lies wholly behind the plane there.
typedef struct ovl_proximity {
    double gap;      // negative for a depth
    ovl_vec3 normal; // towards the shape
    ovl_vec3 point;  // on the obstacle
    uint32_t component, triangle;
    bool is_character;
    bool on_face; // and not on an edge, a corner or a curve
    bool pierced; // the shape's core meets it, so the normal is only a likely way out
} ovl_proximity;

void ovl_measure_obstacle(const ovl_obstacle *obstacle, const ovl_upright *shape, ovl_proximity *nearest);

// Whether one face of a polytope shows that the gap is at least `gap` all along a move.
bool ovl_is_behind_a_face(const ovl_obstacle *polytope, const ovl_upright *shape, ovl_vec3 move, double gap);

// Whether a move takes a shape deeper into an obstacle than `slack`, and deeper than it was. If so, `time` is
// when it gets to the plane of `met`. A move along that plane will not be stopped by this obstacle.
bool ovl_cast_at_obstacle(const ovl_obstacle *obstacle, const ovl_upright *shape, ovl_vec3 move, double slack,
                          ovl_proximity *met, double *time);
